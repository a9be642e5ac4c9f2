//! One step of a flow, as its file has it, and the action that it stands for.

use pith_browser::driver::{Button, Point};
use pith_browser::tab::{Choice, Click, TextPart};
use pith_session::action::{Direction, Extent, FormField, Keyboard, Operation, Read, Sought, Tabs};
use pith_session::{Action, Target};
use pith_view::glob::has_route;
use pith_view::named::Want;
use serde::{Deserialize, Deserializer, Serialize};

use super::template::{self, Slot, Values};
use super::{Aim, Sent};

/// What a step does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    #[default]
    Open,
    Back,
    Forward,
    Reload,
    Click,
    Hover,
    Drag,
    DragBy,
    Scroll,
    /// As `browser_type`.
    Type,
    /// As a field of `browser_fill_form`, which also picks a suggestion.
    Fill,
    /// As Playwright's `fill`, which only replaces the text.
    Set,
    /// Real keys, after what the field holds.
    Keys,
    /// Some of a field's words.
    Replace,
    SelectText,
    /// At the caret.
    Insert,
    Select,
    Tick,
    Press,
    Hold,
    Release,
    Upload,
    Drop,
    Answer,
    Wait,
    NewTab,
    SwitchTab,
    CloseTab,
    Read,
    Find,
    Evaluate,
    Script,
}

impl Verb {
    /// The keys that such a step must have, and the others that it may.
    pub fn keys(self) -> (&'static [&'static str], &'static [&'static str]) {
        match self {
            Self::Open => (&["url"], &["trackers"]),
            Self::Back | Self::Forward | Self::Reload | Self::CloseTab => (&[], &[]),
            Self::Click => (&["target"], &["button", "double", "modifiers", "force"]),
            Self::Hover => (&["target"], &[]),
            Self::Drag => (&["target", "onto"], &[]),
            Self::DragBy => (&["target"], &["across", "down"]),
            Self::Replace => (&["target", "words", "text"], &["submit"]),
            Self::SelectText => (&["target", "words"], &[]),
            Self::Insert => (&["target", "text"], &["submit"]),
            Self::Scroll => (&[], &["target", "screens", "sideways"]),
            Self::Type => (&["target", "text"], &["submit", "slowly"]),
            Self::Fill | Self::Set | Self::Tick => (&["target", "text"], &[]),
            Self::Keys => (&["text"], &["target"]),
            Self::Select => (&["target"], &["options"]),
            Self::Press => (&["key"], &["target"]),
            Self::Hold | Self::Release => (&["key"], &[]),
            Self::Upload => (&[], &["target", "files"]),
            Self::Drop => (&["target", "files"], &[]),
            Self::Answer => (&["accept"], &["text"]),
            Self::Wait => (&[], &["target", "text", "gone", "seconds"]),
            Self::NewTab => (&[], &["url"]),
            Self::SwitchTab => (&["by"], &[]),
            Self::Read => (&[], &["target", "text", "links", "pages", "file", "append"]),
            Self::Find => (&["text"], &["regex", "most", "pages", "file"]),
            Self::Evaluate => (&["code"], &["target", "file"]),
            Self::Script => (&["code"], &[]),
        }
    }

    /// Its word in a file.
    pub fn word(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().to_owned()
    }

    /// Whether it gives a field a value.
    pub fn enters(self) -> bool {
        matches!(self, Self::Type | Self::Fill | Self::Set | Self::Keys | Self::Select | Self::Tick)
            || matches!(self, Self::Replace | Self::Insert)
    }

    /// Whether what it gives is a result of the flow.
    pub fn reads(self) -> bool {
        matches!(self, Self::Read | Self::Find | Self::Evaluate | Self::Script)
    }

    /// The kind of element that its target is.
    pub fn want(self) -> Want {
        match self {
            Self::Click | Self::Upload => Want::Control,
            Self::Type | Self::Set | Self::Keys | Self::Replace | Self::SelectText | Self::Insert => Want::Text,
            Self::Fill | Self::Tick => Want::Field,
            Self::Select => Want::Choice,
            _ => Want::Any,
        }
    }
}

/// A step. [`Verb::keys`] says which fields count; `docs/flows.md` describes them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Step {
    #[serde(rename = "do")]
    pub verb: Verb,
    pub url: Option<String>,
    pub target: Option<Aim>,
    pub onto: Option<Aim>,
    pub accept: Option<bool>,
    pub words: Option<String>,
    pub text: Option<String>,
    #[serde(deserialize_with = "one_or_more")]
    pub options: Vec<String>,
    #[serde(deserialize_with = "one_or_more")]
    pub files: Vec<String>,
    pub key: Option<String>,
    pub code: Option<String>,
    pub button: Option<Button>,
    #[serde(deserialize_with = "one_or_more")]
    pub modifiers: Vec<String>,
    pub double: bool,
    pub force: bool,
    pub submit: bool,
    pub slowly: bool,
    pub trackers: bool,
    pub gone: bool,
    pub seconds: Option<f64>,
    pub screens: Option<f64>,
    pub sideways: bool,
    /// In pixels.
    pub across: Option<f64>,
    pub down: Option<f64>,
    /// How many tabs to the right of the current one.
    pub by: Option<isize>,
    pub links: bool,
    pub regex: bool,
    pub most: Option<usize>,
    pub pages: Option<usize>,
    pub file: Option<String>,
    pub append: bool,
    /// It is left out when the session is signed in already.
    pub sign_in: bool,
    /// It is left out when its target is not there.
    pub optional: bool,
    /// It may store something, though no write of its own is known.
    pub commits: bool,
    pub expect: Expect,
    /// The lines of an exported test, where the usual call would not do what pith did.
    #[serde(deserialize_with = "one_or_more")]
    pub playwright: Vec<String>,
}

/// What followed a step when it was recorded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Expect {
    pub write: Option<Write>,
    /// The route of the page that it led to.
    pub address: Option<String>,
    /// The words of the browser's dialog that it opened.
    pub dialog: Option<String>,
    pub new_tab: bool,
    /// Its field suggests options, and kept the text without one of them.
    pub bare_text: bool,
    /// The page's messages.
    #[serde(deserialize_with = "one_or_more")]
    pub says: Vec<String>,
    /// Those of them that looked like errors.
    #[serde(deserialize_with = "one_or_more")]
    pub alerts: Vec<String>,
}

/// A kind of request that may change something, written `POST /save 303`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Write {
    pub method: String,
    pub route: String,
    pub status: Option<u16>,
}

impl Write {
    pub fn is_kind_of(&self, sent: &Sent) -> bool {
        self.method == sent.method && has_route(&sent.url, &self.route)
    }
}

impl TryFrom<String> for Write {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        const FORM: &str = "a write is a method, a route and a status, such as POST /save 303";
        let (method, route, status) = match text.split_whitespace().collect::<Vec<_>>()[..] {
            [method, route] => (method, route, None),
            [method, route, status] => (method, route, Some(status.parse().map_err(|_| FORM)?)),
            _ => return Err(FORM),
        };
        route.starts_with('/').then(|| Self { method: method.to_uppercase(), route: route.into(), status }).ok_or(FORM)
    }
}

impl From<Write> for String {
    fn from(write: Write) -> Self {
        let status = write.status.map(|status| format!(" {status}")).unwrap_or_default();
        format!("{} {}{status}", write.method, write.route)
    }
}

/// A list of texts, or one text alone.
pub(super) fn one_or_more<'de, D: Deserializer<'de>>(given: D) -> Result<Vec<String>, D::Error> {
    let list = match serde_json::Value::deserialize(given)? {
        list @ serde_json::Value::Array(_) => list,
        one => vec![one].into(),
    };
    serde_json::from_value(list).map_err(serde::de::Error::custom)
}

impl Step {
    pub fn new(verb: Verb) -> Self {
        Self { verb, ..Self::default() }
    }

    /// Its own texts in which parameters may stand, without those of its targets and of what follows it.
    pub(super) fn own_texts_mut(&mut self) -> Vec<(&mut String, Slot)> {
        let slot = if self.regex { Slot::Regex } else { Slot::Text };
        let texts = self.words.iter_mut().chain(&mut self.options).chain(&mut self.files).chain(&mut self.file);
        let code = self.code.iter_mut().chain(&mut self.playwright).map(|code| (code, Slot::Code));
        self.url
            .iter_mut()
            .map(|url| (url, Slot::Address))
            .chain(self.text.iter_mut().map(|text| (text, slot)))
            .chain(texts.map(|text| (text, Slot::Text)))
            .chain(code)
            .collect()
    }

    /// Changes every text in which parameters may stand.
    pub(super) fn change_texts(&mut self, mut change: impl FnMut(&str, Slot) -> String) {
        let mut apply = |(text, slot): (&mut String, Slot)| *text = change(text, slot);
        self.own_texts_mut().into_iter().for_each(&mut apply);
        self.target.iter_mut().chain(&mut self.onto).flat_map(Aim::texts_mut).for_each(&mut apply);
        let Expect { dialog, says, alerts, .. } = &mut self.expect;
        dialog.iter_mut().chain(says).chain(alerts).map(|text| (text, Slot::Pattern)).for_each(apply);
    }

    /// Every text in which parameters may stand.
    pub fn texts(&self) -> Vec<(String, Slot)> {
        let mut texts = Vec::new();
        self.clone().change_texts(|text, slot| {
            texts.push((text.to_owned(), slot));
            String::new()
        });
        texts
    }

    /// The parameters that stand in it.
    pub fn params(&self) -> Vec<String> {
        self.texts().iter().flat_map(|(text, _)| template::params_in(text)).collect()
    }

    /// The step with values in place of its parameters.
    pub fn filled(&self, values: &Values) -> Self {
        let mut step = self.clone();
        step.change_texts(|text, slot| template::fill(text, slot, values));
        step
    }

    /// Makes plain text of what only looks like a secret, since its name does not pass the test.
    pub fn keep_secrets(&mut self, is_secret: impl Fn(&str) -> bool) {
        // A script's source is its author's, who may name a secret that only a later run has.
        let source = self.code.take_if(|_| self.verb == Verb::Script);
        self.change_texts(|text, _| template::with_secrets(text, &is_secret));
        self.code = source.or(self.code.take());
    }

    /// A parameter whose value would lead one of its files out of the folder that it names.
    pub fn climbing_param(&self, values: &Values) -> Option<String> {
        let climbs = |path: String| path.split(['/', '\\']).filter(|part| *part == "..").count();
        let harmless: Values = values.iter().map(|(name, _)| (name.clone(), "x".to_owned())).collect();
        let file = self.files.iter().chain(&self.file).find(|file| {
            climbs(template::fill(file, Slot::Text, values)) > climbs(template::fill(file, Slot::Text, &harmless))
        })?;
        let has_dot = |name: &String| template::value_of(values, name).is_some_and(|value| value.contains('.'));
        let params = template::params_in(file);
        params.iter().find(|name| has_dot(name)).or(params.first()).cloned()
    }

    /// Whether it presses something, as the step does that sends a form.
    pub fn presses(&self) -> bool {
        matches!(self.verb, Verb::Click | Verb::Press | Verb::Answer | Verb::Drag) || self.submit
    }

    /// Whether it gives the application something that this might store. Signing in does not count.
    pub fn is_input(&self) -> bool {
        let gives = self.verb.enters() || matches!(self.verb, Verb::Upload | Verb::Drop | Verb::DragBy);
        !self.sign_in && !self.optional && (gives || self.presses())
    }

    /// Whether it may store something, so that it must not be done twice. Signing in does not count.
    pub fn may_store(&self) -> bool {
        !self.sign_in && (self.commits || self.expect.write.is_some())
    }

    /// The action of a filled step, of which a reading has this extent. `None` for a script, and where a replay must
    /// first see how the tabs or the page stand.
    pub fn action(&self, target: Option<Target>, onto: Option<Target>, extent: Extent) -> Option<Action> {
        let text = self.text.clone().unwrap_or_default();
        let key = self.key.clone().unwrap_or_default();
        let (screens, sideways, pages) = (self.screens, self.sideways, self.pages.unwrap_or(1));
        let on = |operation| Some(Action::On { target: target.clone()?, operation });
        let edit = |part| on(Operation::EditPart { part, submit: self.submit });
        let action = match self.verb {
            Verb::Open => Action::Navigate { url: self.url.clone()?, trackers: self.trackers },
            Verb::Back => Action::History(Direction::Back),
            Verb::Forward => Action::History(Direction::Forward),
            Verb::Reload => Action::Reload,
            Verb::Click => on(Operation::Click(self.click()))?,
            Verb::Hover => on(Operation::Hover)?,
            Verb::Drag => on(Operation::DragTo(onto?))?,
            Verb::Scroll => on(Operation::Scroll { screens, sideways }).unwrap_or(Action::Scroll { screens, sideways }),
            Verb::Type | Verb::Tick => on(Operation::Enter { value: text, slowly: self.slowly, submit: self.submit })?,
            Verb::Fill => Action::FillForm(vec![FormField { target: target?, value: text, is_choice: false }]),
            Verb::DragBy => {
                on(Operation::DragBy(Point { x: self.across.unwrap_or(0.0), y: self.down.unwrap_or(0.0) }))?
            }
            Verb::Replace => edit(TextPart::Replace { words: self.words.clone()?, text })?,
            Verb::SelectText => edit(TextPart::Select(self.words.clone()?))?,
            Verb::Insert => edit(TextPart::Insert(text))?,
            Verb::Set => on(Operation::Fill(text))?,
            Verb::Keys => on(Operation::TypeKeys { text: text.clone(), delay_ms: 0 })
                .unwrap_or(Action::Keyboard(Keyboard::Type { text, delay_ms: 0 })),
            Verb::Select => on(Operation::Choose(self.options.iter().cloned().map(Choice::Text).collect()))?,
            Verb::Press => on(Operation::Press(key.clone())).unwrap_or(Action::Press(key)),
            Verb::Hold => Action::Keyboard(Keyboard::Down(key)),
            Verb::Release => Action::Keyboard(Keyboard::Up(key)),
            Verb::Upload => on(Operation::Upload { paths: self.files.clone() })
                .unwrap_or(Action::Upload { paths: self.files.clone() }),
            Verb::Drop => on(Operation::Drop { paths: self.files.clone(), data: Vec::new() })?,
            Verb::Answer => Action::AnswerDialog { accept: self.accept?, text: self.text.clone() },
            Verb::Wait if target.is_none() => {
                let (text, text_gone) = if self.gone { (None, self.text.clone()) } else { (self.text.clone(), None) };
                Action::Wait { text, text_gone, seconds: self.seconds }
            }
            Verb::NewTab => Action::Tabs(Tabs::New { url: self.url.clone(), context: None }),
            Verb::CloseTab => Action::Tabs(Tabs::Close(None)),
            Verb::Read => Action::Read(Read { target, question: self.text.clone(), links: self.links, extent, pages }),
            Verb::Find => {
                let sought = if self.regex { Sought::Regex(text) } else { Sought::Text(text) };
                Action::Find { sought, rows: self.most.unwrap_or(1), pages }
            }
            Verb::Evaluate => Action::Evaluate { source: self.code.clone()?, target },
            Verb::Wait | Verb::SwitchTab | Verb::Script => return None,
        };
        Some(action)
    }

    pub fn click(&self) -> Click {
        let (button, modifiers) = (self.button.unwrap_or_default(), self.modifiers.clone());
        Click { button, double: self.double, modifiers, force: self.force, hold_ms: 0 }
    }
}
