//! A flow as a test for `@playwright/test`.
//!
//! The test is first written with the flow's own templates in its literals. [`with_expressions`] then makes those read
//! the row and the environment, so no value is ever pieced into code.

use std::fmt::Write as _;

use pith_session::plain_locator;
use pith_view::Role;
use pith_view::glob::{ANY_SEGMENT, segments};
use serde_json::json;

use crate::flow::source::{self, Kind};
use crate::flow::template::{self, Filter, Part, Slot, Values, params_in, secret_token, token};
use crate::flow::{Aim, Flow, Problem, Step, Verb};
use crate::render::code::{click_call, clicks_at_point, evaluated, selects_by_words};

/// In ms: what the test is given for each step of each row. A script may loop over a whole list.
const TIME_PER_STEP: usize = 5000;
const TIME_PER_SCRIPT: usize = 300_000;
/// In ms: how long an action or an assertion waits. A server may take longer than Playwright's five seconds.
const TIME_TO_ANSWER: usize = 30_000;
/// In ms: how long a banner is given to show.
const TIME_FOR_OPTIONAL: usize = 3000;
/// In ms: the pause before keys that have no target. Playwright cannot know when the page is ready for those.
const PAUSE_BEFORE_KEYS: usize = 500;
/// A message is known by so many of its first words.
const MOST_WORDS: usize = 8;

const FIRST_LINE: &str = "import { expect as usualExpect, test } from '@playwright/test';";
const EACH_ROW: &str = "for (const row of rows)";

/// The functions that a test may need, by how it calls them.
const HELPERS: [(&str, &str); 6] = [
    (
        "followUps(",
        "// Waits for the requests that an answer sets off.\nconst followUps = async (page) => {\n  const next = () => page.waitForEvent('requestfinished', { timeout: 500 }).catch(() => null);\n  for (let count = 0; count < 20 && (await next()); count++);\n};",
    ),
    (
        "secret(",
        "const secret = (name) => {\n  if (!process.env[name]) throw new Error(`Set the variable ${name}`);\n  return process.env[name];\n};",
    ),
    (
        "isTicked(",
        "const isTicked = (value, isRadio) => {\n  if (/^(false|off|no|0|unchecked|)$/i.test(value.trim())) return false;\n  if (isRadio || /^(true|on|yes|1|checked)$/i.test(value.trim())) return true;\n  throw new Error(`${value} is neither true nor false`);\n};",
    ),
    ("inCss(", "const inCss = (text) => text.replace(/[\\\\\"']/g, '\\\\$&').replace(/\\n/g, '\\\\a ');"),
    ("inRegExp(", "const inRegExp = (text) => text.replace(/[\\\\^$.*+?()[\\]{}|]/g, '\\\\$&');"),
    (
        "answerTo(",
        "const answerTo = (page, method, path) =>\n  page.waitForResponse((response) => response.request().method() === method && path.test(response.url()));",
    ),
];

pub fn is_exported_test(text: &str) -> bool {
    text.starts_with(FIRST_LINE)
}

/// The test that does a flow once for each of these rows, whose values are templates.
pub fn playwright_test(name: &str, flow: &Flow, rows: &[Values]) -> Result<String, Problem> {
    check_values(flow, rows)?;
    let (is_loop, after_sign_in) = (rows.len() > 1, flow.sign_in_length());
    let time_for = |step: &Step| if step.verb == Verb::Script { TIME_PER_SCRIPT } else { TIME_PER_STEP };
    let time = TIME_TO_ANSWER + flow.steps.iter().map(time_for).sum::<usize>() * rows.len();
    let mut body =
        vec![format!("test.setTimeout({time});"), format!("page.context().setDefaultTimeout({TIME_TO_ANSWER});")];
    let each_row = lines_of(&flow.steps, after_sign_in..flow.steps.len())?;
    if !is_loop {
        body.extend([lines_of(&flow.steps, 0..after_sign_in)?, each_row].concat());
    } else if !flow.has_one_landing() {
        let own = flow.sign_in_steps();
        let opening = lines_of(&flow.steps, 0..own.start)?;
        let sign_in = block("if (row === rows[0])", lines_of(&flow.steps, own)?);
        body.extend(block(EACH_ROW, [opening, sign_in, each_row].concat()));
    } else if after_sign_in > 0 && flow.steps.get(after_sign_in).is_some_and(|first| first.verb != Verb::Open) {
        body.extend(lines_of(&flow.steps, 0..after_sign_in)?);
        body.push("const start = page.url();".into());
        body.extend(block(EACH_ROW, [vec!["if (row !== rows[0]) await page.goto(start);".into()], each_row].concat()));
    } else {
        body.extend([lines_of(&flow.steps, 0..after_sign_in)?, block(EACH_ROW, each_row)].concat());
    }
    let body: Vec<String> = body.iter().map(|line| with_expressions(line)).collect();
    let objects: Vec<String> = rows.iter().map(|row| with_expressions(&object_of(row))).collect();
    let data = match &objects[..] {
        _ if flow.params.is_empty() => String::new(),
        [only] => format!("const row = {only};\n\n"),
        all => format!("const rows = [\n  {},\n];\n\n", all.join(",\n  ")),
    };
    let body = body.join("\n  ");
    let is_used = |(call, _): &&(&str, &str)| body.contains(call) || data.contains(call);
    let helpers: String = HELPERS.iter().filter(is_used).map(|(_, source)| format!("{source}\n\n")).collect();
    let head = format!("{FIRST_LINE}\n\nconst expect = usualExpect.configure({{ timeout: {TIME_TO_ANSWER} }});\n\n");
    Ok(format!("{head}{helpers}{data}test({}, async ({{ page }}) => {{\n  {body}\n}});\n", string_literal(name)))
}

fn block(head: &str, lines: Vec<String>) -> Vec<String> {
    let inner = lines.into_iter().map(|line| format!("  {line}"));
    [format!("{head} {{")].into_iter().chain(inner).chain(["}".into()]).collect()
}

/// Recorded gestures or locators that do not show a parameter would do the example again for any other value.
fn check_values(flow: &Flow, rows: &[Values]) -> Result<(), Problem> {
    let differs = |name: &String| {
        let value = |row| template::value_of(row, name).map(|value| template::fill(value, Slot::Text, &Values::new()));
        rows.iter().any(|row| value(row).as_deref() != template::value_of(&flow.params, name))
    };
    for (number, step) in (1..).zip(&flow.steps) {
        if moves_with(&flow.steps[..number]).iter().any(differs) {
            return Err(Problem::FixedGestures(number));
        }
        let in_target = step.target.as_ref().map(Aim::params).unwrap_or_default();
        let (code, needed) = match step.target.as_ref().and_then(|aim| aim.playwright.as_ref()) {
            _ if !step.playwright.is_empty() => {
                let entered = step
                    .text
                    .iter()
                    .chain(&step.words)
                    .chain(&step.options)
                    .chain(&step.files)
                    .flat_map(|text| params_in(text));
                (step.playwright.concat(), entered.chain(in_target).collect())
            }
            Some(locator) => (locator.clone(), in_target),
            None => continue,
        };
        if needed.iter().any(|name| differs(name) && !params_in(&code).contains(name)) {
            return Err(Problem::FixedGestures(number));
        }
    }
    Ok(())
}

/// If the last of these steps has a point or a place in a text in its lines, the parameters that may move that.
fn moves_with(steps: &[Step]) -> Vec<String> {
    let Some((step, earlier)) = steps.split_last().filter(|(step, _)| !step.playwright.is_empty()) else {
        return Vec::new();
    };
    let counts_characters = step.words.is_some() && !selects_by_words(&step.playwright);
    let own = match &step.words {
        _ if clicks_at_point(&step.playwright) => step.params(),
        Some(words) if counts_characters => params_in(words),
        _ => return Vec::new(),
    };
    let of_record = steps.iter().flat_map(|step| {
        step.target.iter().flat_map(Aim::params).chain(step.url.iter().flat_map(|url| params_in(url)))
    });
    let entered_there = earlier.iter().filter(|other| other.target == step.target).flat_map(Step::params);
    own.into_iter().chain(of_record).chain(entered_there).collect()
}

/// A string in single quotes, which may be a template.
pub fn string_literal(text: &str) -> String {
    let json = json!(text).to_string();
    let inner = json[1..json.len() - 1].replace("\\\"", "\"").replace('\'', r"\'");
    format!("'{}'", inner.replace('\u{2028}', r"\u2028").replace('\u{2029}', r"\u2029"))
}

fn list_of(texts: &[String]) -> String {
    match texts {
        [only] => string_literal(only),
        all => format!("[{}]", all.iter().map(|text| string_literal(text)).collect::<Vec<_>>().join(", ")),
    }
}

fn is_identifier(name: &str) -> bool {
    name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn object_of(row: &Values) -> String {
    let field = |(name, value): &(String, String)| {
        let key = if is_identifier(name) { name.clone() } else { string_literal(name) };
        format!("{key}: {}", string_literal(value))
    };
    format!("{{ {} }}", row.iter().map(field).collect::<Vec<_>>().join(", "))
}

/// Code in whose literals parameters and secrets have become expressions.
fn with_expressions(code: &str) -> String {
    let (mut out, mut end) = (String::new(), 0);
    for literal in source::literals(code).into_iter().filter(|literal| literal.kind != Kind::Comment) {
        let (content, kind) = (literal.content, literal.kind);
        let parts = template::parts(&code[content.clone()]);
        let has_values = parts.iter().any(|part| !matches!(part, Part::Text(_))) && content.end < code.len();
        let written = |part: &Part| match part {
            Part::Text(text) if has_values && kind != Kind::Template => text.replace('`', r"\`").replace("${", r"\${"),
            Part::Text(text) => text.clone(),
            value if kind == Kind::Regex => format!("${{inRegExp({})}}", expression_of(value)),
            value => format!("${{{}}}", expression_of(value)),
        };
        let inner: String = parts.iter().map(written).collect();
        if !has_values || kind == Kind::Template {
            out += &(code[end..content.start].to_owned() + &inner);
            end = content.end;
            continue;
        }
        out += &code[end..content.start - 1];
        end = content.end + 1;
        out += &match &parts[..] {
            _ if kind == Kind::Regex => {
                let flags: String = code[end..].chars().take_while(char::is_ascii_lowercase).collect();
                end += flags.len();
                format!("new RegExp(String.raw`{inner}`, '{flags}')")
            }
            [only] => expression_of(only),
            _ => format!("`{inner}`"),
        };
    }
    out + &code[end..]
}

fn expression_of(part: &Part) -> String {
    let (name, filter) = match part {
        Part::Text(text) => return string_literal(text),
        Part::Secret(name) => return format!("secret({})", string_literal(name)),
        Part::Param(name, filter) => (name, filter),
    };
    let value = if is_identifier(name) { format!("row.{name}") } else { format!("row[{}]", string_literal(name)) };
    match filter {
        Some(Filter::Url) => format!("encodeURIComponent({value})"),
        Some(Filter::Css) => format!("inCss({value})"),
        Some(Filter::Raw) | None => value,
    }
}

/// A template with each of its texts changed, and with `filter` on the parameters that have none.
fn rewritten(text: &str, filter: Option<Filter>, change: impl Fn(&str) -> String) -> String {
    let written = |part| match part {
        Part::Text(text) => change(&text),
        Part::Param(name, own) => token(&name, own.or(filter)),
        Part::Secret(name) => secret_token(&name),
    };
    template::parts(text).into_iter().map(written).collect()
}

fn in_regex(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        let _ = match c {
            c if r"\^$.*+?()[]{}|/".contains(c) => write!(escaped, "\\{c}"),
            // A page may have no space between two elements where a reader sees one.
            c if c.is_whitespace() => write!(escaped, r"\s*"),
            c => write!(escaped, "{c}"),
        };
    }
    escaped
}

/// A regular expression for the start of a text that fits a pattern.
fn text_regex(pattern: &str) -> String {
    let start = if params_in(pattern).is_empty() {
        pattern.split(' ').take(MOST_WORDS).collect::<Vec<_>>().join(" ")
    } else {
        pattern.into()
    };
    let glob = template::glob(&start);
    let pieces = glob.pieces().iter().map(|piece| piece.trim()).filter(|piece| !piece.is_empty());
    format!("/{}/is", pieces.map(|piece| rewritten(piece, None, in_regex)).collect::<Vec<_>>().join(".*"))
}

/// A regular expression for an address with this route.
fn route_regex(route: &str) -> String {
    let segment = |segment: &&str| match *segment {
        ANY_SEGMENT => r"\/[^/?#]+".to_owned(),
        fragment if fragment.starts_with('#') => format!(r"\/?(\?[^#]*)?{}", in_regex(fragment)),
        own => format!(r"\/{}", in_regex(own)),
    };
    format!(r"/\/\/[^/]*{}\/?([?#]|$)/", segments(route).iter().map(segment).collect::<String>())
}

fn locator_of(aim: &Aim, number: usize) -> Result<String, Problem> {
    let source = aim.playwright.clone().or(aim.selector.clone()).or_else(|| plain_locator(&aim.description()));
    let source = source.ok_or(Problem::NoCode(number))?;
    let is_call = source.starts_with("getBy") || source.starts_with("locator(") || source.starts_with("frameLocator(");
    Ok(if is_call { format!("page.{source}") } else { format!("page.locator({})", string_literal(&source)) })
}

/// The lines for some steps. Playwright must listen for a dialog or a chooser before the step that opens it.
fn lines_of(steps: &[Step], range: std::ops::Range<usize>) -> Result<Vec<String>, Problem> {
    let follows = |step: &Step| step.verb == Verb::Answer || step.verb == Verb::Upload && step.target.is_none();
    let (mut lines, mut index) = (Vec::new(), range.start);
    for group in steps[range].chunk_by(|_, next| follows(next)) {
        let (step, number) = (&group[0], index + 1);
        let numbered = || (number..).zip(group);
        let is_key = |step: &Step| step.target.is_none() && matches!(step.verb, Verb::Press | Verb::Keys | Verb::Hold);
        if is_key(step) && index > 0 && !is_key(&steps[index - 1]) {
            lines.push(format!("await page.waitForTimeout({PAUSE_BEFORE_KEYS});"));
        }
        let of_record = step.target.iter().flat_map(|aim| &aim.under).filter(|title| !params_in(title).is_empty());
        let is_new = |title: &&String| {
            steps[..index].last().and_then(|last| last.target.as_ref()).is_none_or(|aim| !aim.under.contains(title))
        };
        lines.extend(
            of_record
                .filter(is_new)
                .map(|title| format!("await expect(page.locator('body')).toContainText({});", text_regex(title))),
        );
        lines.extend(dialog_listener(group).map(|listener| format!("{listener};")));
        for (number, step) in numbered() {
            lines.extend(listeners(step, number));
        }
        for (number, step) in numbered() {
            lines.extend(actions(step, number)?);
        }
        for (number, step) in numbered() {
            lines.extend(assertions(step, number));
        }
        index += group.len();
    }
    Ok(lines)
}

/// What answers the dialogs of these steps, one after the other.
fn dialog_listener(steps: &[Step]) -> Option<String> {
    let first = steps.iter().position(|step| step.verb == Verb::Answer)?;
    let answer = match (steps[first].accept, &steps[first].text) {
        (Some(false), _) => "dialog.dismiss()".into(),
        (_, Some(text)) => format!("dialog.accept({})", string_literal(text)),
        (_, None) => "dialog.accept(dialog.defaultValue())".into(),
    };
    Some(match dialog_listener(&steps[first + 1..]) {
        Some(next) => format!("page.once('dialog', (dialog) => {{ {next}; return {answer}; }})"),
        None => format!("page.once('dialog', (dialog) => {answer})"),
    })
}

/// A field that has its value already may send nothing, so its write is not waited for.
fn awaits_write(step: &Step) -> bool {
    !step.optional
        && (!step.verb.enters() || step.submit)
        && step.expect.write.as_ref().is_some_and(|write| write.status.is_some())
}

fn listeners(step: &Step, number: usize) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(write) = step.expect.write.as_ref().filter(|_| awaits_write(step)) {
        lines.push(format!(
            "const answer{number} = answerTo(page, {}, {});",
            string_literal(&write.method),
            route_regex(&write.route)
        ));
    }
    if step.expect.new_tab {
        lines.push(format!("const tab{number} = page.context().waitForEvent('page');"));
    }
    if step.verb == Verb::Upload && step.target.is_none() {
        lines.push(format!("const chooser{number} = page.waitForEvent('filechooser');"));
    }
    lines
}

fn assertions(step: &Step, number: usize) -> Vec<String> {
    let (expect, mut lines) = (&step.expect, Vec::new());
    let status = expect.write.as_ref().and_then(|write| write.status).filter(|_| awaits_write(step));
    lines.extend(status.map(|status| format!("expect((await answer{number}).status()).toBe({status});")));
    if expect.new_tab {
        lines.push(format!("page = await tab{number};"));
    }
    if let Some(route) = expect.address.as_ref().filter(|route| route.starts_with('/') && !step.optional) {
        lines.push(format!("await expect(page).toHaveURL({});", route_regex(route)));
        lines.push("await page.waitForLoadState();".into());
    }
    if let Some(message) = expect.says.iter().chain(&expect.alerts).next().filter(|_| status.is_some()) {
        lines.push(format!("await expect(page.locator('body')).toContainText({});", text_regex(message)));
    } else if status.is_some_and(|status| status >= 300) {
        lines.push(
            r"await expect(page.getByRole('alert').filter({ hasText: /\S/, visible: true })).toHaveCount(0);".into(),
        );
    }
    // A page that stays may go on to load what the write has changed, and draw itself anew.
    if status.is_some_and(|status| status < 300) && expect.address.is_none() {
        lines.push("await followUps(page);".into());
    }
    lines
}

fn actions(step: &Step, number: usize) -> Result<Vec<String>, Problem> {
    if !step.playwright.is_empty() {
        return Ok(step.playwright.clone());
    }
    let target = step.target.as_ref().map(|aim| locator_of(aim, number)).transpose()?;
    let it = target.as_deref().unwrap_or("page.locator('body')");
    let literal = |text: &Option<String>| string_literal(text.as_deref().unwrap_or_default());
    let (text, key) = (literal(&step.text), literal(&step.key));
    let url = step.url.as_ref().map(|url| string_literal(&rewritten(url, Some(Filter::Url), template::verbatim)));
    let code = step.code.as_deref().unwrap_or_default();
    let visible_text = format!("page.getByText({text}).filter({{ visible: true }}).first()");
    let mut calls = match step.verb {
        Verb::Open => vec![format!("page.goto({})", url.unwrap_or_default())],
        Verb::Back => vec!["page.goBack()".into()],
        Verb::Forward => vec!["page.goForward()".into()],
        Verb::Reload => vec!["page.reload()".into()],
        Verb::Click if step.optional => {
            vec![format!("{it}.click({{ timeout: {TIME_FOR_OPTIONAL} }}).catch(() => {{}})")]
        }
        Verb::Click => vec![format!("{it}.{}", click_call(&step.click()))],
        Verb::Hover => vec![format!("{it}.hover()")],
        Verb::Drag => {
            let goal = step.onto.as_ref().map(|aim| locator_of(aim, number)).transpose()?;
            vec![format!("{it}.dragTo({})", goal.unwrap_or_default())]
        }
        Verb::Scroll => {
            let (edge, side) = if step.sideways { ("left", "Width") } else { ("top", "Height") };
            let distance =
                step.screens.map_or(format!("area.scroll{side}"), |screens| format!("{screens} * area.client{side}"));
            let area = target.as_deref().unwrap_or("page.locator(':root')");
            vec![format!("{area}.evaluate((area) => area.scrollBy({{ {edge}: {distance} }}))")]
        }
        Verb::Type if step.slowly => vec![format!("{it}.clear()"), format!("{it}.pressSequentially({text})")],
        Verb::Type | Verb::Fill | Verb::Set => vec![format!("{it}.fill({text})")],
        Verb::Keys if target.is_some() => vec![format!("{it}.pressSequentially({text})")],
        Verb::Keys => vec![format!("page.keyboard.type({text})")],
        Verb::Select => vec![format!("{it}.selectOption({})", list_of(&step.options))],
        Verb::Tick => vec![match step.text.as_deref() {
            Some("true") => format!("{it}.check()"),
            Some("false") => format!("{it}.uncheck()"),
            _ if step.target.as_ref().is_some_and(|aim| aim.role == Some(Role::Radio)) => {
                format!("{it}.setChecked(isTicked({text}, true))")
            }
            _ => format!("{it}.setChecked(isTicked({text}))"),
        }],
        Verb::Press if target.is_some() => vec![format!("{it}.press({key})")],
        Verb::Press => vec![format!("page.keyboard.press({key})")],
        Verb::Hold => vec![format!("page.keyboard.down({key})")],
        Verb::Release => vec![format!("page.keyboard.up({key})")],
        Verb::Upload if target.is_some() => vec![format!("{it}.setInputFiles({})", list_of(&step.files))],
        Verb::Upload => vec![format!("(await chooser{number}).setFiles({})", list_of(&step.files))],
        Verb::Drop => vec![format!("{it}.drop({{ files: {} }})", list_of(&step.files))],
        Verb::Answer => Vec::new(),
        Verb::DragBy | Verb::Replace | Verb::SelectText | Verb::Insert => return Err(Problem::NoCode(number)),
        Verb::Wait if step.optional => Vec::new(),
        Verb::Wait if target.is_none() && step.text.is_none() => {
            vec![format!("page.waitForTimeout({})", step.seconds.unwrap_or_default() * 1000.0)]
        }
        Verb::Wait => {
            let assertion = if step.gone { "toBeHidden" } else { "toBeVisible" };
            vec![format!("expect({}).{assertion}()", target.as_ref().unwrap_or(&visible_text))]
        }
        Verb::NewTab => {
            let opening = url.map(|url| format!("await page.goto({url});"));
            return Ok(["page = await page.context().newPage();".into()].into_iter().chain(opening).collect());
        }
        Verb::SwitchTab => {
            let by = step.by.unwrap_or(0);
            return Ok(vec![format!("page = page.context().pages()[page.context().pages().indexOf(page) + {by}];")]);
        }
        Verb::CloseTab => {
            let next = format!("const opener{number} = await page.opener();");
            return Ok(vec![
                next,
                "await page.close();".into(),
                format!("page = opener{number} ?? page.context().pages().at(-1);"),
            ]);
        }
        Verb::Read | Verb::Find => return Ok(vec![reading(step, it, &text)]),
        Verb::Evaluate => {
            let subject = target.as_deref().unwrap_or("page");
            return Ok(vec![evaluation(subject, code)]);
        }
        Verb::Script => return script(code, number),
    };
    if step.submit {
        calls.push(format!("{it}.press('Enter')"));
    }
    Ok(calls.iter().map(|call| format!("await {call};")).collect())
}

/// What a flow gives as its result, a test prints.
fn reading(step: &Step, it: &str, text: &str) -> String {
    match step.verb {
        Verb::Find if step.regex => {
            let written = |part| match part {
                Part::Text(text) => string_literal(&template::verbatim(&text)),
                value => format!("inRegExp({})", expression_of(&value)),
            };
            let parts: Vec<String> =
                template::parts(step.text.as_deref().unwrap_or_default()).into_iter().map(written).collect();
            let source = format!("[{}].join('').replace(/^\\/|\\/\\w*$/g, '')", parts.join(", "));
            format!("console.log(await page.getByText(new RegExp({source}, 'i')).allInnerTexts());")
        }
        Verb::Find => format!("console.log(await page.getByText({text}).allInnerTexts());"),
        _ => format!("console.log(await {it}.innerText());"),
    }
}

/// A function runs in the page, which has neither the row, the environment nor the helpers. So they go there with it.
fn evaluation(subject: &str, code: &str) -> String {
    let (mut data, mut secrets) = (Vec::new(), Vec::new());
    for part in template::parts(code) {
        match &part {
            Part::Text(_) => {}
            Part::Param(..) => data = vec!["row".to_owned()],
            Part::Secret(name) => secrets.push(format!("{}: {}", string_literal(name), expression_of(&part))),
        }
    }
    if data.is_empty() && secrets.is_empty() {
        return format!("await {subject}.evaluate({});", evaluated(code));
    }
    // The expressions come first, since a function of several lines is then put into a string.
    let function = template::verbatim(&evaluated(&with_expressions(code)));
    let is_needed = |(call, _): &&(&str, &str)| ["inCss(", "inRegExp("].contains(call) && function.contains(call);
    let mut helpers: String = HELPERS.iter().filter(is_needed).map(|(_, source)| format!("{source} ")).collect();
    if !secrets.is_empty() {
        secrets.sort();
        secrets.dedup();
        helpers += "const secret = (name) => secrets[name]; ";
        data.push(format!("secrets: {{ {} }}", secrets.join(", ")));
    }
    let (first, element) = if subject == "page" { ("", "") } else { ("element, ", "element") };
    let in_page = format!("({first}{{ row, secrets }}) => {{ {helpers}return ({function})({element}); }}");
    format!("await {subject}.evaluate({in_page}, {{ {} }});", data.join(", "))
}

fn script(code: &str, number: usize) -> Result<Vec<String>, Problem> {
    let plain = template::fill(code, Slot::Text, &Values::new());
    if source::code_of(&plain).split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == "pith") {
        return Err(Problem::NeedsPith(number));
    }
    let code = code.trim().trim_start_matches("export default").trim_start().trim_end_matches(';');
    let head = source::code_of(code);
    let before_arrow = head.split("=>").next().filter(|start| start.len() < head.len()).unwrap_or_default();
    let arguments = before_arrow.trim_start_matches("async").trim();
    let is_arrow =
        arguments.starts_with('(') && arguments.ends_with(')') || !arguments.is_empty() && is_identifier(arguments);
    let is_function = is_arrow || head.trim_start_matches("async").trim_start().starts_with("function");
    let function = if is_function { code.to_owned() } else { format!("async (page) => {{\n{code}\n}}") };
    Ok(vec![format!("console.log(await ({function}\n  )(page));")])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_or_an_offset_suits_only_the_record_that_it_was_recorded_on() {
        let row = |id: &str| vec![("id".to_owned(), id.to_owned())];
        let open = Step { url: Some("http://a.test/{{id}}".into()), ..Step::new(Verb::Open) };
        for (verb, words, line) in [
            (Verb::Fill, None, "await page.mouse.click(40, 90);"),
            (
                Verb::SelectText,
                Some("old"),
                "await page.evaluate(() => document.activeElement.setSelectionRange(4, 7));",
            ),
        ] {
            let step = Step { words: words.map(String::from), playwright: vec![line.into()], ..Step::new(verb) };
            let flow = Flow { params: row("7"), steps: vec![open.clone(), step] };
            assert!(check_values(&flow, &[row("7")]).is_ok());
            assert!(matches!(check_values(&flow, &[row("7"), row("8")]), Err(Problem::FixedGestures(2))));
        }
    }

    #[test]
    fn parameters_and_secrets_become_expressions() {
        assert_eq!(
            with_expressions(
                r"f('{{who}}', '`a` {{due date|url}}', /^{{who}}\b/i, `x${y}<secret>KEY</secret>`, '{{!z}}')"
            ),
            r"f(row.who, `\`a\` ${encodeURIComponent(row['due date'])}`, new RegExp(String.raw`^${inRegExp(row.who)}\b`, 'i'), `x${y}${secret('KEY')}`, '{{z}}')"
        );
    }
}
