//! The report: `report.md`, and its screenshots beside it.

use std::collections::HashSet;
use std::fmt::Write as _;
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use pith_browser::locator::Locator;
use pith_session::files::{Readers, write_whole};
use pith_view::Secrets;
use pith_view::text::{clip, counted};
use regex::Regex;
use serde::Deserialize;
use serde_json::Value;
use url::Url;

use super::markdown;
use super::plan::{Entry, Plan};
use super::problem::Outcome;

/// The most entries that are listed as not opened, for each reason.
const MOST_UNOPENED: usize = 100;
/// Where a page's text and an address are cut, so that a paragraph used as a label does not swamp the report.
const TEXT_CHARS: usize = 300;
const ADDRESS_CHARS: usize = 200;
/// The most of a page's name that goes into a file's name, which file systems limit.
const FILE_NAME_BYTES: usize = 50;

/// What a page showed.
pub struct Page {
    pub title: String,
    pub address: Url,
    pub view: String,
    pub forms: Vec<Form>,
    pub tables: Vec<Table>,
    pub picture: Option<Vec<u8>>,
    pub notes: Vec<String>,
}

pub struct Table {
    pub name: String,
    pub columns: Vec<String>,
    pub rows: usize,
}

/// A form as `formsWithFields` lists it.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Form {
    id: Option<String>,
    name: Option<String>,
    label: Option<String>,
    action: Option<String>,
    method: Option<String>,
    /// Its fields are in no form.
    loose: bool,
    /// All its fields are in menus.
    chrome: bool,
    fields: Vec<Field>,
    field_count: usize,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Field {
    tag_name: String,
    #[serde(rename = "type")]
    kind: Option<String>,
    role: Option<String>,
    shown_name: Option<String>,
    enabled: bool,
    required: bool,
    options: Vec<String>,
    option_count: usize,
    /// How many more like it its table has.
    repeats: usize,
    steps: Value,
}

/// One page of the report, already in Markdown.
struct Section {
    name: String,
    parent: Option<usize>,
    summary: String,
    body: String,
}

pub struct Report {
    out: PathBuf,
    secrets: Arc<Secrets>,
    /// Whether and as whom the explorer signed in.
    pub sign_in: String,
    heading: String,
    sections: Vec<Section>,
    /// The forms written so far.
    forms: HashSet<String>,
}

impl Report {
    pub fn new(out: &Path, secrets: Arc<Secrets>) -> Self {
        Self {
            out: out.into(),
            secrets,
            sign_in: String::new(),
            heading: String::new(),
            sections: Vec::new(),
            forms: HashSet::new(),
        }
    }

    /// How many pages it has.
    pub fn len(&self) -> usize {
        self.sections.len()
    }

    pub fn hide(&self, text: &str) -> String {
        self.secrets.hide(text).into_owned()
    }

    /// Secrets go before escaping, which would disguise them.
    fn text(&self, raw: &str) -> String {
        markdown::text(&clip(&self.hide(raw), TEXT_CHARS))
    }

    fn code(&self, raw: &str) -> String {
        markdown::code(&self.hide(raw))
    }

    fn save(&self, name: &str, bytes: &[u8]) -> Outcome<PathBuf> {
        let path = self.out.join(name);
        let saved = write_whole(&path, Readers::Usual, |file| file.write_all(bytes));
        saved.map_err(|error| format!("cannot write {} ({error}); give another folder with --out", path.display()))?;
        Ok(path)
    }

    pub fn add_broken(&mut self, entry: &Entry, problem: &str) {
        let body = format!(
            "- Address: {}\n- **Could not be opened:** {}\n",
            self.code(entry.address.as_str()),
            self.text(problem)
        );
        self.sections.push(Section {
            name: self.text(&entry.name()),
            parent: entry.parent,
            summary: "could not be opened".into(),
            body,
        });
    }

    pub fn add(&mut self, entry: &Entry, page: Page) -> Outcome {
        if self.sections.is_empty() {
            self.heading = format!(
                "# {}\n\n{}",
                self.text(if page.title.is_empty() { "Application" } else { &page.title }),
                self.code(page.address.as_str())
            );
        }
        let mut body =
            format!("- Title: {}\n- Address: {}\n", self.text(&page.title), self.code(page.address.as_str()));
        if !entry.clicks.is_empty() {
            let clicks: Vec<_> = entry.clicks.iter().map(|click| self.code(&click.to_typescript())).collect();
            let _ = writeln!(body, "- Reached by clicking {}", clicks.join(", then "));
        }
        body.extend(page.notes.iter().map(|note| format!("- **Note:** {}\n", self.text(note))));
        if let Some(picture) = &page.picture {
            let file = format!("screenshots/{:02}-{}.png", self.len(), slug(&self.hide(&entry.name())));
            self.save(&file, picture)?;
            let _ = write!(body, "\n![Screenshot]({file})\n");
        }
        let _ = write!(body, "\n{}\n", markdown::block(&self.hide(&without_handles(&page.view))));
        let mut fields = 0;
        for form in &page.forms {
            let text = self.form(form);
            let count = form.fields.iter().filter(|field| field.role.as_deref() != Some("button")).count();
            // The search box and the sign-out button of every page are listed once.
            let is_chrome = form.chrome || count == 0;
            if self.forms.insert(text.clone()) || !is_chrome {
                body += &text;
                fields += count;
            }
        }
        for table in &page.tables {
            body += &self.table(table);
        }
        let holds = [(fields, "field"), (page.tables.len(), "table")]
            .into_iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, noun)| counted(count, noun).into_string());
        let path = self.code(&page.address[url::Position::BeforePath..]);
        let summary = [path]
            .into_iter()
            .chain(holds)
            .chain(page.notes.iter().map(|note| self.text(note)))
            .collect::<Vec<_>>()
            .join(", ");
        self.sections.push(Section { name: self.text(&entry.name()), parent: entry.parent, summary, body });
        Ok(())
    }

    fn form(&self, form: &Form) -> String {
        let name = form
            .label
            .as_ref()
            .or(form.id.as_ref())
            .or(form.name.as_ref())
            .map(|name| format!(": {}", self.text(name)));
        let mut out = if form.loose {
            "\n### Fields outside any form\n\n".into()
        } else {
            format!("\n### Form{}\n\n", name.unwrap_or_default())
        };
        if let Some(method) = &form.method {
            let to = form.action.as_ref().map_or("this page".into(), |action| self.code(action));
            let _ = write!(out, "Sent by {} to {to}.\n\n", self.text(&method.to_uppercase()));
        }
        out.extend(form.fields.iter().map(|field| self.field(field)));
        let unlisted = form.field_count.saturating_sub(form.fields.len());
        if unlisted > 0 {
            out += &format!("- and {}\n", counted(unlisted, "more field"));
        }
        out
    }

    fn field(&self, field: &Field) -> String {
        let name = field.shown_name.as_ref();
        let kind = field
            .kind
            .as_ref()
            .filter(|kind| field.tag_name == "input" && !matches!(&***kind, "text" | "submit" | "button"));
        let mut traits = vec![self.text(kind.or(field.role.as_ref()).unwrap_or(&field.tag_name))];
        if field.required {
            traits.push("required".into());
        }
        if !field.enabled {
            traits.push("disabled".into());
        }
        if field.repeats > 0 {
            traits.push(format!("the first of {} in a table", field.repeats + 1));
        }
        let locator = Locator::from_hops(vec![field.steps.clone()])
            .map_or("no locator reaches it".into(), |locator| self.code(&locator.to_typescript()));
        let mut line =
            format!("- {} ({}): {locator}", name.map_or("Unnamed".into(), |name| self.text(name)), traits.join(", "));
        if !field.options.is_empty() {
            let options: Vec<_> =
                field.options.iter().filter(|option| !option.is_empty()).map(|option| self.text(option)).collect();
            let _ = write!(line, ". Options: {}", options.join("; "));
            line.extend(
                (field.option_count > field.options.len())
                    .then(|| format!("; and {} more", field.option_count - field.options.len())),
            );
        }
        line + "\n"
    }

    fn table(&self, table: &Table) -> String {
        let name = if table.name.is_empty() { String::new() } else { format!(": {}", self.text(&table.name)) };
        let columns: Vec<_> = table
            .columns
            .iter()
            .map(|column| if column.is_empty() { "(unnamed)".into() } else { self.text(column) })
            .collect();
        let columns =
            if columns.is_empty() { "It has no header".into() } else { format!("Columns: {}", columns.join("; ")) };
        format!("\n### Table{name}\n\n{}. {columns}\n", counted(table.rows, "row"))
    }

    /// The sections with their depths, each after the one whose menu leads to it.
    fn in_order(&self, parent: Option<usize>, depth: usize, order: &mut Vec<(usize, usize)>) {
        for (number, _) in self.sections.iter().enumerate().filter(|(_, section)| section.parent == parent) {
            order.push((number, depth));
            self.in_order(Some(number), depth + 1, order);
        }
    }

    /// Writes `report.md` if there is a page for it. `why` says why entries are still waiting.
    pub fn write(&self, plan: &Plan, why: &str) -> Outcome<Option<PathBuf>> {
        if self.sections.is_empty() {
            return Ok(None);
        }
        let mut order = Vec::new();
        self.in_order(None, 0, &mut order);
        let mut text = format!("{}. {}. {}.\n\n", self.heading, self.text(&self.sign_in), counted(self.len(), "page"));
        text += "Each page has a screenshot, a compact view, in which `…` stands for a part left out, and its forms and tables. \
            A form that every page repeats is listed once. Locators are Playwright's, and each matched one element.\n\n## Pages\n\n";
        for (number, &(at, depth)) in (1..).zip(&order) {
            let Section { name, summary, .. } = &self.sections[at];
            let _ = writeln!(
                text,
                "{}- [{name}](#{}): {summary}",
                "  ".repeat(depth.saturating_sub(1)),
                anchor(number, name)
            );
        }
        for (number, &(at, _)) in (1..).zip(&order) {
            let _ = write!(text, "\n## {number}. {}\n\n{}", self.sections[at].name, self.sections[at].body);
        }
        text += &self.unopened(
            "Skipped",
            plan.skipped.iter().map(|(entry, skip)| (entry, format!(": {}", skip.reason()))).collect(),
        );
        text +=
            &self.unopened(&format!("Not opened: {why}"), plan.waiting().map(|entry| (entry, String::new())).collect());
        let earlier = std::fs::read_to_string(self.out.join("report.md")).unwrap_or_default();
        let path = self.save("report.md", text.as_bytes())?;
        self.remove_pictures_of(&earlier, &text);
        Ok(Some(path))
    }

    fn unopened(&self, heading: &str, entries: Vec<(&Entry, String)>) -> String {
        let line = |(entry, reason): &(&Entry, String)| {
            let address = if entry.clicks.is_empty() {
                format!(" {}", self.code(&clip(&self.hide(entry.address.as_str()), ADDRESS_CHARS)))
            } else {
                String::new()
            };
            format!("- {}{address}{reason}\n", self.text(&entry.name()))
        };
        let mut lines: String = entries.iter().take(MOST_UNOPENED).map(line).collect();
        if entries.len() > MOST_UNOPENED {
            lines += &format!("- and {} more\n", entries.len() - MOST_UNOPENED);
        }
        if lines.is_empty() { lines } else { format!("\n## {heading}\n\n{lines}") }
    }

    /// Removes the screenshots that only the report which was replaced had.
    fn remove_pictures_of(&self, earlier: &str, now: &str) {
        static PICTURE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?m)^!\[Screenshot\]\((screenshots/\d+-[a-z0-9-]+\.png)\)$").expect("a valid pattern")
        });
        for found in PICTURE.captures_iter(earlier).filter(|found| !now.contains(&found[0])) {
            let _ = std::fs::remove_file(self.out.join(&found[1]));
        }
    }
}

/// A view without its first line, which the report has already, and without handles, which die with the session.
fn without_handles(view: &str) -> String {
    static REF: LazyLock<Regex> = LazyLock::new(|| Regex::new(r" ?\[e\d+\]").expect("a valid pattern"));
    static FOLD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"…? ?\[\+e\d+\]").expect("a valid pattern"));
    FOLD.replace_all(&REF.replace_all(view.split_once('\n').map_or(view, |(_, rest)| rest), ""), " …").into_owned()
}

fn slug(name: &str) -> String {
    let words: Vec<_> = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() {
        "page".into()
    } else {
        pith_view::text::head(&words.join("-").to_lowercase(), FILE_NAME_BYTES).into()
    }
}

/// The anchor that GitHub and its like give a section's heading.
fn anchor(number: usize, name: &str) -> String {
    let heading = format!("{number} {}", name.replace("&lt;", "").replace("&gt;", "")).to_lowercase();
    heading.chars().filter(|c| c.is_alphanumeric() || " -_".contains(*c)).collect::<String>().replace(' ', "-")
}
