//! The Playwright code for what was really done, for `--codegen`. The lines of all replies, in order, are a script.
//!
//! Playwright must listen for a dialog, a file chooser or a popup before the input that opens it, while the client
//! answers in a later call. The lines therefore keep each promise in a `var`, which may be declared again.

use std::sync::LazyLock;

use pith_browser::driver::{Button, Point};
use pith_browser::locator::Locator;
use pith_browser::tab::{Carried, Click, Comparison, EditedPart, Expected, Gesture, Scrolled, Selecting, TextPart};
use pith_session::action::{Direction, Keyboard, Mouse};
use pith_session::{Data, Done, Element, Event, PageStatus, Performed, Session};
use pith_view::Role;
use regex::Regex;
use serde_json::{Map, Value, json};

use super::performed::media_features;

/// How long a scripted list takes to open or to close, with its animation.
const WIDGET_ANSWERS_MS: u32 = 400;

/// The lines for one action. `before` is how the page stood before it.
pub(super) fn lines(session: &Session, before: &PageStatus, done: &Done) -> Vec<String> {
    let after = session.page_status();
    let mut script = Script { session, lines: Vec::new() };
    let last_input = done
        .performed
        .iter()
        .rposition(|each| !matches!(each, Performed::DeclinedConsent(_) | Performed::Overwrote { .. }));
    for (index, performed) in done.performed.iter().enumerate() {
        let is_last = Some(index) == last_input;
        let is_answer = matches!(performed, Performed::AnsweredDialog { .. });
        let opens_dialog = is_last && after.dialog.is_some() && (before.dialog.is_none() || is_answer);
        let opens_chooser = is_last && after.has_chooser && !before.has_chooser
            || matches!(done.performed.get(index + 1), Some(Performed::Uploaded { input: None, .. }));
        let opens_popup = is_last && done.events.iter().any(|event| matches!(event, Event::PopupFollowed { .. }));

        if is_answer {
            script.line("var dialog = await dialogOpens;");
        }
        for (opens, line) in [
            (opens_dialog && !opens_popup, "var dialogOpens = page.waitForEvent('dialog');"),
            (opens_chooser, "var chooserOpens = page.waitForEvent('filechooser');"),
            (opens_popup, "var popupOpens = page.context().waitForEvent('page');"),
        ] {
            if opens {
                script.line(line);
            }
        }
        script.add(performed);
        if is_answer && !opens_dialog {
            script.line("await heldByDialog;");
        } else if opens_dialog && !is_answer {
            script.hold_last();
        }
        if opens_popup {
            script.line("page = await popupOpens;");
        }
    }
    if let Some(index) = tab_after_closing(done) {
        script.select_tab(index);
    }
    script.lines
}

/// The lines for some input alone, without what waits for the dialogs and the tabs that it opens.
pub fn playwright_lines(session: &Session, performed: Vec<Performed>) -> Vec<String> {
    lines(session, &session.page_status(), &Done { performed, ..Done::default() })
}

/// Whether some lines click at a point of the screen.
pub(super) fn clicks_at_point(lines: &[String]) -> bool {
    lines.iter().any(|line| line.starts_with("await page.mouse.click("))
}

/// Whether some lines that edit a text find their place in it by its words, and not by counting characters.
pub(super) fn selects_by_words(lines: &[String]) -> bool {
    lines.iter().any(|line| line.contains("window.find("))
}

/// The tab that is current now that one has closed.
fn tab_after_closing(done: &Done) -> Option<usize> {
    if let (Some(Performed::ClosedTab(_)), Some(Data::Tabs(tabs))) = (done.performed.last(), &done.data) {
        return tabs.iter().position(|tab| tab.is_current);
    }
    done.events.iter().rev().find_map(|event| match event {
        Event::TabClosed { current } => Some(current.as_ref()?.index),
        _ => None,
    })
}

struct Script<'a> {
    session: &'a Session,
    lines: Vec<String>,
}

impl Script<'_> {
    fn line(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    fn call(&mut self, expression: impl AsRef<str>) {
        self.line(format!("await {};", expression.as_ref()));
    }

    /// The last call does not end until its dialog is answered, so it is awaited only then.
    fn hold_last(&mut self) {
        if let Some(last) = self.lines.last_mut()
            && let Some(call) = last.strip_prefix("await ")
        {
            *last = format!("var heldByDialog = {call}");
        }
    }

    /// Calls a method of an element's locator. Where none reaches it, the script stops rather than go on without it.
    fn on_locator(&mut self, locator: Option<&Locator>, expression: impl FnOnce(&str) -> String) {
        match locator {
            Some(locator) => self.call(expression(&format!("page.{}", locator.to_typescript()))),
            None => self.line("throw new Error('No locator reaches this element');"),
        }
    }

    fn on(&mut self, element: &Element, method: impl AsRef<str>) {
        self.on_locator(element.locator.as_ref(), |it| format!("{it}.{}", method.as_ref()));
    }

    fn expect(&mut self, locator: Option<&Locator>, assertion: impl AsRef<str>) {
        self.on_locator(locator, |it| format!("expect({it}).{}", assertion.as_ref()));
    }

    fn select_tab(&mut self, index: usize) {
        self.line(format!("page = page.context().pages()[{index}];"));
    }

    /// A text as a literal. A secret is read from the environment.
    fn text(&self, text: &str) -> String {
        match self.session.secret_name(text) {
            Some(name) => format!("process.env[{}]", json!(name)),
            None => json!(text).to_string(),
        }
    }

    fn typed(&self, text: &str, is_password: bool) -> String {
        if is_password && self.session.secret_name(text).is_none() {
            return "process.env[\"PASSWORD\"]".into();
        }
        self.text(text)
    }

    fn add(&mut self, performed: &Performed) {
        use Performed as P;
        match performed {
            P::Navigated(url) => self.call(format!("page.goto({})", json!(url.as_str()))),
            P::Traversed(Direction::Back) => self.call("page.goBack()"),
            P::Traversed(Direction::Forward) => self.call("page.goForward()"),
            P::Reloaded => self.call("page.reload()"),
            P::Clicked { element, click } => self.on(element, click_call(click)),
            P::OpenedSection(element) | P::DeclinedConsent(element) => self.on(element, "click()"),
            P::Hovered(element) => self.on(element, "hover()"),
            P::Dragged { from, to, carried } => self.drag(from, to, *carried),
            P::DraggedBy { element, by, carried } => self.drag_by(element, *by, *carried),
            P::Dropped { element, paths, data } => {
                let data: Map<String, Value> = data.iter().map(|(kind, text)| (kind.clone(), json!(text))).collect();
                self.on(element, format!("drop({})", json!({"files": paths, "data": data})));
            }
            P::Scrolled { reached: Scrolled::Stuck, .. } | P::Overwrote { .. } => {}
            P::Scrolled { element, screens, sideways, reached: Scrolled::Answered } => {
                self.wheel(element.as_ref(), screens.unwrap_or(1.0), *sideways);
            }
            P::EditedPart { element, part, edited, is_password } => self.edit_part(element, part, edited, *is_password),
            P::Scrolled { element, screens, sideways, .. } => self.scroll(element.as_ref(), *screens, *sideways),
            P::Filled { element, gestures, .. } | P::Chose { element, gestures, is_native: false, .. }
                if !gestures.is_empty() =>
            {
                self.gestures(element, gestures);
            }
            P::Filled { element, text, slowly, is_password, .. } => {
                let text = self.typed(text, *is_password);
                if *slowly {
                    self.on(element, "clear()");
                    self.on(element, format!("pressSequentially({text})"));
                } else {
                    self.on(element, format!("fill({text})"));
                }
            }
            P::TypedKeys { element, text, is_password, .. } => {
                self.on(element, format!("pressSequentially({})", self.typed(text, *is_password)));
            }
            P::Chose { element, options, is_native: true, .. } => {
                self.on(element, format!("selectOption({})", json!(options)))
            }
            // The scripted list already held the options.
            P::Chose { .. } => {}
            // Playwright refuses to press an input that has no size, or that lies under what is painted for it.
            P::Ticked { element, ticked, is_restyled: true } => {
                let click = "document.activeElement?.blur(); box.focus(); box.click();";
                self.on(element, format!("evaluate((box) => {{ if (box.checked !== {ticked}) {{ {click} }} }})"));
            }
            P::Ticked { element, ticked, .. } => self.on(element, format!("setChecked({ticked})")),
            P::Pressed { element: Some(element), chord } => self.on(element, format!("press({})", json!(chord))),
            P::Pressed { element: None, chord } => self.call(format!("page.keyboard.press({})", json!(chord))),
            P::Keyboard { keyboard, is_password } => self.call(match keyboard {
                Keyboard::Type { text, .. } => format!("page.keyboard.type({})", self.typed(text, *is_password)),
                Keyboard::Insert(text) => format!("page.keyboard.insertText({})", self.typed(text, *is_password)),
                Keyboard::Down(key) => format!("page.keyboard.down({})", json!(key)),
                Keyboard::Up(key) => format!("page.keyboard.up({})", json!(key)),
            }),
            P::Called { source, argument, locator, of_all } => {
                let subject =
                    locator.as_ref().map(|locator| format!(".{}", locator.to_typescript())).unwrap_or_default();
                let method = if *of_all { "evaluateAll" } else { "evaluate" };
                // The source may have several lines, and this is one.
                self.call(format!("page{subject}.{method}(eval({}), {argument})", json!(format!("({source}\n)"))));
            }
            P::Mouse(mouse) => self.mouse(mouse),
            P::Uploaded { input: Some(input), paths } => self.on(input, format!("setInputFiles({})", json!(paths))),
            P::Uploaded { input: None, paths } => self.call(format!("(await chooserOpens).setFiles({})", json!(paths))),
            P::AnsweredDialog { accepted: false, .. } => self.call("dialog.dismiss()"),
            P::AnsweredDialog { text: Some(text), .. } => self.call(format!("dialog.accept({})", self.text(text))),
            P::AnsweredDialog { text: None, .. } => self.call("dialog.accept(dialog.defaultValue())"),
            P::Paused(time) => self.call(format!("page.waitForTimeout({})", time.as_millis())),
            P::AwaitedText { text, present } => {
                let state = if *present { "visible" } else { "hidden" };
                self.call(format!("{}.waitFor({{ state: '{state}' }})", self.visible_text(text)));
            }
            P::Evaluated { element: Some(element), source } => {
                self.on(element, format!("evaluate({})", evaluated(source)))
            }
            P::Evaluated { element: None, source } => self.call(format!("page.evaluate({})", evaluated(source))),
            P::SawElement { locator, .. } => self.expect(locator.as_ref(), "toBeVisible()"),
            P::SawText(text) => self.call(format!("expect({}).toBeVisible()", self.visible_text(text))),
            P::SawItems { list, items } => {
                for item in items {
                    let assertion = format!("toContainText({}, {{ ignoreCase: true }})", self.text(item));
                    self.expect(list.locator.as_ref(), assertion);
                }
            }
            P::SawValue { field, expected, comparison } => {
                self.expect(field.locator.as_ref(), self.value_assertion(expected, comparison));
            }
            P::OpenedTab(_) => self.line("page = await page.context().newPage();"),
            P::SelectedTab(index) => self.select_tab(*index),
            P::ClosedTab(index) => self.call(format!("page.context().pages()[{index}].close()")),
            P::Resized { width, height } => {
                self.call(format!("page.setViewportSize({{ width: {width}, height: {height} }})"))
            }
            P::EmulatedMedia(media) => {
                let features = media_features(media).map(|(name, value)| (name.to_owned(), json!(value)));
                self.call(format!("page.emulateMedia({})", Value::from(Map::from_iter(features))));
            }
            P::SetOffline(offline) => self.call(format!("page.context().setOffline({offline})")),
            // These prepare or observe the browser, which a test does in its own way.
            P::Highlighted(_) | P::RemovedHighlight | P::ClosedBrowser { .. } | P::StartedTrace => {}
            P::SavedTrace { .. } | P::SavedPdf(_) | P::SavedState { .. } | P::RestoredState { .. } => {}
            P::SetCookie(_) | P::RemovedCookies(_) | P::SetKey | P::RemovedKey { .. } | P::ClearedStorage => {}
            P::AddedRoute | P::RemovedRoutes(_) => {}
        }
    }

    /// Presses an element and holds it.
    fn lift(&mut self, element: &Element, carried: Carried) {
        self.on(element, "hover()");
        self.call("page.mouse.down()");
        if !carried.hold.is_zero() {
            self.call(format!("page.waitForTimeout({})", carried.hold.as_millis()));
        }
    }

    fn drag_by(&mut self, element: &Element, by: Point, carried: Carried) {
        self.lift(element, carried);
        let end = format!("box.x + box.width / 2 + {}, box.y + box.height / 2 + {}", by.x, by.y);
        self.on(element, format!("boundingBox().then((box) => page.mouse.move({end}, {{ steps: 5 }}))"));
        self.call("page.mouse.up()");
    }

    fn wheel(&mut self, element: Option<&Element>, screens: f64, sideways: bool) {
        match element {
            Some(element) => self.on(element, "hover()"),
            None => self.call("page.locator('body').hover({ force: true })"),
        }
        let distance = if sideways {
            format!("{screens} * page.viewportSize().width, 0")
        } else {
            format!("0, {screens} * page.viewportSize().height")
        };
        self.call(format!("page.mouse.wheel({distance})"));
    }

    fn edit_part(&mut self, element: &Element, part: &TextPart, edited: &EditedPart, is_password: bool) {
        self.on(element, "evaluate((el) => (el.querySelector('[contenteditable=true],textarea') ?? el).focus())");
        for selecting in &edited.moves {
            match selecting {
                Selecting::Keys { chord, times: 1 } => self.call(format!("page.keyboard.press({})", json!(chord))),
                Selecting::Keys { chord, times } => {
                    self.line(format!(
                        "for (let n = 0; n < {times}; n++) await page.keyboard.press({});",
                        json!(chord)
                    ));
                }
                Selecting::Offsets { start, end } => {
                    self.call(format!("page.evaluate(() => document.activeElement.setSelectionRange({start}, {end}))"));
                }
                Selecting::Occurrence { words, number } => {
                    let find = format!("for (let n = 0; n < {number}; n++) window.find({}, true);", json!(words));
                    self.on(element, format!("evaluate((el) => {{ getSelection().collapse(el, 0); {find} }})"));
                }
            }
        }
        match part.text() {
            None => {}
            Some("") => self.call("page.keyboard.press(\"Backspace\")"),
            Some(text) => self.call(format!("page.keyboard.insertText({})", self.typed(text, is_password))),
        }
    }

    /// `dragTo` neither holds the element nor begins the drag before it scrolls to the goal, and moves only once.
    fn drag(&mut self, from: &Element, to: &Element, carried: Carried) {
        self.lift(from, carried);
        self.on(from, "hover({ position: { x: 1, y: 1 }, force: true })");
        self.on(to, "hover({ force: true })");
        self.on(to, "hover({ force: true })");
        self.call("page.mouse.up()");
    }

    fn visible_text(&self, text: &str) -> String {
        format!("page.getByText({}).filter({{ visible: true }}).first()", self.text(text))
    }

    fn value_assertion(&self, expected: &Expected, comparison: &Comparison) -> String {
        match (expected, &comparison.native) {
            (Expected::Ticked(true), _) => "toBeChecked()".into(),
            (Expected::Ticked(false), _) => "not.toBeChecked()".into(),
            // A password.
            _ if comparison.shown.is_none() => "not.toHaveValue('')".into(),
            (Expected::Text(text), Some(_)) if self.session.secret_name(text).is_some() => {
                format!("toHaveValue({})", self.text(text))
            }
            (_, Some(native)) => format!("toHaveValue({})", json!(native)),
            (Expected::Text(text), None) => format!("toContainText({})", self.text(text)),
        }
    }

    fn gestures(&mut self, widget: &Element, gestures: &[Gesture]) {
        // A drop-down or a radio button is drawn over its input, and Playwright takes that for a cover.
        let is_drawn_over = widget.role == Role::Combobox || matches!(gestures, [Gesture::Click(_)]);
        let opener = gestures.first().filter(|_| is_drawn_over);
        for (index, gesture) in gestures.iter().enumerate() {
            // Playwright cannot know that a list has yet to open or to close, unless it clicks something in or under it.
            let is_click = |gesture: &Gesture| matches!(gesture, Gesture::Click(_));
            let is_key = matches!(gesture, Gesture::Keys(_) | Gesture::Focus { .. });
            let follows = |last: &Gesture| is_click(last) != is_click(gesture) && !is_key;
            if Some(gesture) == opener || gestures[..index].last().is_some_and(follows) {
                self.call(format!("page.waitForTimeout({WIDGET_ANSWERS_MS})"));
            }
            match gesture {
                Gesture::Click(element) if Some(gesture) == opener => {
                    self.on_locator(element.as_ref(), |it| format!("{it}.click({{ force: true }})"));
                }
                Gesture::Click(element) => self.on_locator(element.as_ref(), |it| format!("{it}.click()")),
                Gesture::PressEvents(element) => {
                    let types = "['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']";
                    let event =
                        "new PointerEvent(type, { bubbles: true, composed: true, pointerType: 'mouse', detail: 1 })";
                    self.on_locator(element.as_ref(), |it| {
                        format!("{it}.evaluate((el) => {types}.forEach((type) => el.dispatchEvent({event})))")
                    });
                }
                Gesture::ClickAt(at) => self.call(format!("page.mouse.click({}, {})", at.x, at.y)),
                Gesture::Focus { element, selected } => {
                    let method = if *selected { "selectText" } else { "focus" };
                    self.on_locator(element.as_ref(), |it| format!("{it}.{method}()"));
                }
                Gesture::Blur => self.call("page.evaluate(() => document.activeElement?.blur())"),
                Gesture::Press(chord) => self.call(format!("page.keyboard.press({})", json!(chord))),
                Gesture::Keys(text) => self.call(format!("page.keyboard.type({})", json!(text))),
            }
        }
    }

    fn scroll(&mut self, element: Option<&Element>, screens: Option<f64>, sideways: bool) {
        let side = if sideways { "Width" } else { "Height" };
        let distance = screens.map_or(format!("area.scroll{side}"), |screens| format!("{screens} * area.client{side}"));
        let edge = if sideways { "left" } else { "top" };
        let method = format!("evaluate((area) => area.scrollBy({{ {edge}: {distance} }}))");
        match element {
            Some(element) => self.on(element, method),
            None => self.call(format!("page.locator(':root').{method}")),
        }
    }

    fn mouse(&mut self, mouse: &Mouse) {
        let calls = match mouse {
            Mouse::Move(to) => vec![format!("move({}, {})", to.x, to.y)],
            Mouse::Click { at, button, count, hold_ms } => {
                let mut options = button_option(*button);
                if *count > 1 {
                    options.push(format!("clickCount: {count}"));
                }
                if *hold_ms > 0.0 {
                    options.push(format!("delay: {hold_ms}"));
                }
                let comma = if options.is_empty() { "" } else { ", " };
                vec![format!("click({}, {}{comma}{})", at.x, at.y, object(&options))]
            }
            Mouse::Drag { from, to } => vec![
                format!("move({}, {})", from.x, from.y),
                "down()".into(),
                format!("move({}, {}, {{ steps: 5 }})", to.x, to.y),
                "up()".into(),
            ],
            Mouse::Down(button) => vec![format!("down({})", object(&button_option(*button)))],
            Mouse::Up(button) => vec![format!("up({})", object(&button_option(*button)))],
            Mouse::Wheel { across, down } => vec![format!("wheel({across}, {down})")],
        };
        for call in calls {
            self.call(format!("page.mouse.{call}"));
        }
    }
}

/// A function that runs an agent's source, which may also be an expression or statements.
pub(super) fn evaluated(source: &str) -> String {
    static FUNCTION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s)^(async\b\s*)?(function\b.*\}$|(\([^()]*\)|[\w$]+)\s*=>)").expect("a valid pattern")
    });
    let source = source.trim().trim_end_matches(';');
    // A reply gives each call on one line, so a script with line breaks or comments goes in a string.
    let needs_lines = source.contains('\n') || source.contains("//");
    let end = if needs_lines { "\n" } else { "" };
    let function = if FUNCTION.is_match(source) {
        format!("{source}{end}")
    } else if source.starts_with('{') && source.ends_with('}') && !source.contains(';') {
        format!("async () => ({source}{end})")
    } else {
        format!("async () => {{ {source}{end} }}")
    };
    if needs_lines { format!("eval({})", json!(format!("({function})"))) } else { function }
}

pub(super) fn click_call(click: &Click) -> String {
    let mut options = button_option(click.button);
    if !click.modifiers.is_empty() {
        options.push(format!("modifiers: {}", json!(click.modifiers)));
    }
    if click.force {
        options.push("force: true".into());
    }
    if click.hold_ms > 0 {
        options.push(format!("delay: {}", click.hold_ms));
    }
    format!("{}({})", if click.double { "dblclick" } else { "click" }, object(&options))
}

fn button_option(button: Button) -> Vec<String> {
    match button {
        Button::Left => Vec::new(),
        Button::Right => vec!["button: 'right'".into()],
        Button::Middle => vec!["button: 'middle'".into()],
    }
}

/// An object with these members, or nothing if there are none.
fn object(members: &[String]) -> String {
    if members.is_empty() { String::new() } else { format!("{{ {} }}", members.join(", ")) }
}
