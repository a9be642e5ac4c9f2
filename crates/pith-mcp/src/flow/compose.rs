//! Making a flow of recorded actions: targets in words, parameters for examples, names for secrets, and expectations.

use std::path::Path;
use std::sync::LazyLock;

use pith_session::files::{real, within};
use pith_session::{Session, Sighted};
use pith_view::Role;
use pith_view::description::Side;
use pith_view::glob::{route, segments};
use pith_view::spreadsheet::column_key;
use regex::Regex;

use super::examples::Examples;
use super::marks::{mark_commits, mark_sign_in};
use super::recording::{Entry, Seen, Selection};
use super::template::{self, Slot, Values, params_in, secret_token, token};
use super::{Aim, Expect, Flow, Problem, Step, Verb, Write, source};

/// The name of the secret that a typed password becomes.
const PASSWORD: &str = "PASSWORD";
/// What the session calls a password that it hides.
const HIDDEN_PASSWORD: &str = "password";
/// A dialog is known by so many of its texts: its title and its question.
const MOST_SUBJECT_TEXTS: usize = 2;

/// The flow for some entries. `working` is the folder from which its file names start.
pub fn compose(selection: &Selection, examples: Values, session: &Session, working: &Path) -> Result<Flow, Problem> {
    let entries = &selection.entries;
    let passwords = Passwords::name(&selection.passwords, &examples, session);
    let values: Values =
        examples.into_iter().filter(|(_, value)| passwords.token_of(value, session).is_none()).collect();
    let mut composer = Composer {
        examples: Examples { values, segments: secret_segments(entries, session), ..Examples::default() },
        entries,
        is_about_values: false,
    };
    let mut steps = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        let mut step = composer.step(index, &passwords, session, working);
        step.keep_secrets(|name| passwords.is_secret(name, session));
        step.change_texts(|text, _| passwords.hide(text, session));
        // What a script waited for may spell a value in a way that is no parameter, such as in a pattern.
        let waits_for_value = entry.step.verb == Verb::Wait && composer.has_value_left(&step);
        steps.push(Step { optional: step.optional || waits_for_value, ..step });
    }
    let hidden = |(name, value): (String, String)| (name, passwords.hide(&value, session));
    let mut flow = Flow { params: composer.examples.values.into_iter().map(hidden).collect(), steps };
    place_numbers(&mut flow);
    check_params(&flow)?;
    let typed: Vec<bool> = entries.iter().map(|entry| entry.is_password).collect();
    mark_sign_in(&mut flow.steps, &typed);
    mark_commits(&mut flow.steps);
    Ok(flow)
}

/// The segments of addresses that hold secrets, which no route may keep.
fn secret_segments(entries: &[Entry], session: &Session) -> Vec<String> {
    let mut addresses = Vec::new();
    for entry in entries {
        addresses.extend(entry.arrived_at.iter().chain(entry.write.iter().map(|write| &write.url)));
        if let Some(Seen::Sighted(sighted)) = &entry.target {
            addresses.extend(&sighted.destination);
        }
    }
    let routes: Vec<String> = addresses.into_iter().map(|address| route(address)).collect();
    let is_secret = |segment: &&str| session.secrets().hide(segment) != *segment || segment.contains("secret%3E");
    routes.iter().flat_map(|route| segments(route)).filter(is_secret).map(String::from).collect()
}

/// Each password that was typed, and the name of the secret that stands for it.
struct Passwords(Values);

impl Passwords {
    fn name(typed: &[String], examples: &Values, session: &Session) -> Self {
        let mut named = Values::new();
        for password in typed.iter().filter(|password| !password.is_empty() && session.reveal(password) == **password) {
            if template::value_of(&named, password).is_some() {
                continue;
            }
            let hidden = session.named_secrets().name_for_field(password).and_then(|token| session.secret_name(token));
            let given = examples.iter().find(|(_, value)| value == password).map(|(name, _)| name.as_str());
            let numbered =
                (1..).map(|number| if number == 1 { PASSWORD.into() } else { format!("{PASSWORD}_{number}") });
            let is_free =
                |name: &String| session.secret_name(name).is_none() && named.iter().all(|(_, own)| own != name);
            let name = hidden.or(given).map(String::from).or_else(|| numbered.into_iter().find(is_free));
            named.extend(name.map(|name| (password.clone(), name)));
        }
        Self(named)
    }

    /// How a text is written that is a password, or the name of a secret.
    fn token_of(&self, text: &str, session: &Session) -> Option<String> {
        session.secret_name(text).or(template::value_of(&self.0, text)).map(secret_token)
    }

    fn is_secret(&self, name: &str, session: &Session) -> bool {
        let is_typed = self.0.iter().any(|(_, own)| own == name || name == HIDDEN_PASSWORD);
        is_typed || session.secret_name(name).is_some()
    }

    /// A script with secrets in place of the literals that are passwords, or the names of secrets.
    fn in_code(&self, code: &str, session: &Session) -> String {
        static KEY: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\\[nrt]").expect("a valid pattern"));
        let token_for = |written: &str| {
            let read = serde_json::from_str::<String>(&format!("\"{}\"", written.replace(r"\'", "'"))).ok();
            self.token_of(read.as_deref().unwrap_or(written), session)
        };
        let mut code = code.to_owned();
        for literal in source::literals(&code.clone()).into_iter().rev() {
            let written = &code[literal.content.clone()];
            // A password may be typed together with the keys that lead to its field and send it.
            let piece = |piece: &str| token_for(piece).unwrap_or_else(|| piece.to_owned());
            let keys = KEY.find_iter(written).map(|key| key.as_str()).chain([""]);
            let in_pieces = || KEY.split(written).zip(keys).map(|(text, key)| piece(text) + key).collect();
            let hidden: String = token_for(written).unwrap_or_else(in_pieces);
            code.replace_range(literal.content, &hidden);
        }
        code
    }

    /// A text without the secrets that are left in it.
    fn hide(&self, text: &str, session: &Session) -> String {
        let name = self.0.first().map_or(PASSWORD, |(_, name)| name);
        session.secrets().hide(text).replace(&secret_token(HIDDEN_PASSWORD), &secret_token(name))
    }
}

struct Composer<'a> {
    examples: Examples,
    entries: &'a [Entry],
    /// The page may depend on the values by now, so that a title with none of them in it may be a record's all the same.
    is_about_values: bool,
}

/// A message's pattern with a gap for what it quotes, which is the name of a record.
fn without_quotations(pattern: &str) -> String {
    static QUOTED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(["“„«「‘]|\B')[^"“”„«»「」‘’']+(["”“»」’]|'\B)"#).expect("a valid pattern"));
    QUOTED.replace_all(pattern, "${1}*${2}").into_owned()
}

/// Whether a parameter is called like the field of an entry.
fn is_called_like(param: &str, entry: &Entry) -> bool {
    let Some(Seen::Sighted(sighted)) = &entry.target else { return false };
    let field = column_key(sighted.sighting.as_ref().and_then(|sighting| sighting.name.as_deref()).unwrap_or_default());
    !field.is_empty() && (field.contains(&column_key(param)) || column_key(param).contains(&field))
}

fn enters(entry: &Entry, value: &str) -> bool {
    entry.step.verb.enters() && entry.step.text.iter().chain(&entry.step.options).any(|text| text == value)
}

impl Composer<'_> {
    fn step(&mut self, index: usize, passwords: &Passwords, session: &Session, working: &Path) -> Step {
        let entry = &self.entries[index];
        let mut step = entry.step.clone();
        for file in step.files.iter_mut().chain(&mut step.file) {
            // A client may know its root by a link to it.
            let absolute = Some(Path::new(file)).filter(|path| path.is_absolute());
            if let Some(relative) = absolute.and_then(|path| within(working, path).or(within(working, &real(path)))) {
                *file = relative.to_string_lossy().into_owned();
            }
        }
        let secret = step.text.as_ref().filter(|text| entry.is_password || session.secret_name(text).is_some());
        let secret = secret.and_then(|text| passwords.token_of(text, session));
        let own = self.examples_for(entry);
        let is_search = matches!(step.verb, Verb::Find | Verb::Read | Verb::Wait);
        for (text, slot) in step.own_texts_mut() {
            *text = match slot {
                Slot::Regex => own.in_regex(text),
                Slot::Text if is_search && entry.step.text.as_ref() == Some(&*text) => own.in_sought(text),
                Slot::Address => own.in_address(text),
                Slot::Code => own.in_code(&passwords.in_code(text, session)),
                Slot::Text | Slot::Pattern => own.in_text(text),
            };
        }
        step.text = secret.or(step.text);
        step.target = entry.target.as_ref().map(|seen| self.aim(seen, index));
        step.onto = entry.onto.as_ref().map(|seen| self.aim(seen, index));
        if let Some(aim) = step.target.as_mut().filter(|aim| aim.selector.is_none()) {
            aim.playwright = entry.locator.as_ref().map(|locator| self.examples.in_code(locator));
        }
        if let (Some(aim), Some(Seen::Sighted(sighted))) = (&mut step.target, &entry.target) {
            self.guard(aim, sighted, entry);
            step.optional = self.is_dismissal(index, sighted) && aim.params().is_empty();
        }
        self.learn(&step, entry);
        Step { expect: self.expect(entry), ..step }
    }

    /// The examples that may stand in an entry. A value that several fields were given belongs to the one that is called
    /// like its parameter, if that cannot be told from the value itself.
    fn examples_for(&self, entry: &Entry) -> Examples {
        self.examples.only(|name, value| {
            let has_twin = self.examples.values.iter().any(|(other, same)| other != name && same == value);
            let is_common = has_twin || entry.step.verb == Verb::Tick || value.parse::<u8>().is_ok();
            let has_own_field = self.entries.iter().any(|other| enters(other, value) && is_called_like(name, other));
            !(is_common && has_own_field && enters(entry, value)) || is_called_like(name, entry)
        })
    }

    fn aim(&mut self, seen: &Seen, index: usize) -> Aim {
        let sighted = match seen {
            Seen::Selector(source) => return Aim { selector: Some(self.examples.in_code(source)), ..Aim::default() },
            Seen::Sighted(sighted) => sighted,
        };
        let is_typed_later = |value: &str| self.entries[index..].iter().any(|later| enters(later, value));
        let typed_later = self.examples.values.iter().filter(|(_, value)| is_typed_later(value));
        let aim = Aim::of(sighted, &self.examples, &typed_later.map(|(name, _)| name.clone()).collect::<Vec<_>>());
        if let Some(sighting) = sighted.sighting.as_ref().filter(|_| !aim.params().is_empty()) {
            let own = sighting.anchors.iter().enumerate();
            let own = own.filter(|(index, anchor)| anchor.side == Side::Row && !sighting.is_common(*index));
            self.examples.data.extend(own.map(|(_, anchor)| anchor.text.clone()));
            self.examples.data.extend(sighting.name.clone().filter(|_| sighting.names_record));
            self.examples.segments.extend(sighting.own_segment.clone());
        }
        aim
    }

    /// Adds what says that an element still means what it did: where it leads, and what it stands under.
    fn guard(&self, aim: &mut Aim, sighted: &Sighted, entry: &Entry) {
        let is_sent = entry.step.verb == Verb::Click || entry.step.submit;
        let is_followed = entry.arrived_at.is_some() || entry.write.is_some();
        aim.leads_to = sighted
            .destination
            .as_ref()
            .filter(|_| is_sent && is_followed)
            .map(|address| self.examples.route_of(address));

        let Some(sighting) = sighted.sighting.as_ref().filter(|_| aim.under.is_empty()) else { return };
        let pattern = |title: &String| self.examples.in_sentence(title, true);
        let is_fixed = sighting.is_in_dialog || !self.is_about_values;
        if is_fixed && (entry.write.is_some() || entry.dialog.is_some()) {
            let subject = sighting.subject.iter().take(MOST_SUBJECT_TEXTS).map(pattern);
            aim.under.extend(subject.filter(|title| title.contains(char::is_alphabetic)));
        }
        if aim.under.iter().all(|title| params_in(title).is_empty()) {
            let titles = sighting.anchors.iter().filter(|anchor| anchor.side == Side::Title);
            aim.under.extend(titles.map(|title| pattern(&title.text)).find(|title| !params_in(title).is_empty()));
        }
    }

    /// Whether an entry only closes what a page shows to a new visitor: a banner, or a dialog that no one asked for.
    fn is_dismissal(&self, index: usize, sighted: &Sighted) -> bool {
        let entry = &self.entries[index];
        let Some(sighting) = sighted.sighting.as_ref().filter(|_| entry.step.verb == Verb::Click) else { return false };
        let before = self.entries[..index].iter().rfind(|earlier| earlier.step.verb != Verb::Wait);
        let has_just_arrived =
            before.is_some_and(|before| before.arrived_at.is_some() || before.step.verb == Verb::Open);
        let does_nothing_else = entry.write.is_none() && entry.arrived_at.is_none() && sighting.role == Role::Button;
        let next = self.entries[index + 1..].iter().find_map(|later| match &later.target {
            Some(Seen::Sighted(sighted)) => sighted.sighting.as_ref(),
            _ => None,
        });
        let closes_dialog = sighting.is_in_dialog && next.is_some_and(|next| !next.is_in_dialog);
        sighting.is_in_consent || closes_dialog && has_just_arrived && does_nothing_else
    }

    fn learn(&mut self, step: &Step, entry: &Entry) {
        let in_targets = step.target.iter().chain(&step.onto).flat_map(Aim::params);
        self.examples.keys.extend(in_targets.chain(step.url.iter().flat_map(|url| params_in(url))));
        self.examples.used.extend(step.params());
        let has_sent_values = !self.examples.used.is_empty() && (entry.arrived_at.is_some() || entry.write.is_some());
        self.is_about_values |= has_sent_values || !self.examples.keys.is_empty();
    }

    fn expect(&self, entry: &Entry) -> Expect {
        let sentence = |text: &str| {
            let pattern = without_quotations(&self.examples.in_sentence(text, false));
            // A pattern of gaps alone would let any message pass.
            if pattern.contains(char::is_alphabetic) { pattern } else { self.examples.in_anchor(text) }
        };
        let mut expect = Expect {
            write: entry.write.as_ref().map(|write| Write {
                method: write.method.clone(),
                route: self.examples.route_of(&write.url),
                status: write.status,
            }),
            // Where an address leads depends on being signed in, which the next step finds out.
            address: entry
                .arrived_at
                .as_ref()
                .filter(|_| entry.step.url.is_none())
                .map(|address| self.examples.route_of(address)),
            dialog: entry.dialog.as_deref().map(|text| self.examples.in_sentence(text, true)),
            new_tab: entry.has_opened_tab,
            bare_text: entry.has_bare_text,
            ..Expect::default()
        };
        for message in entry.messages.iter().filter(|message| message.is_error || entry.write.is_some()) {
            let (list, pattern) =
                (if message.is_error { &mut expect.alerts } else { &mut expect.says }, sentence(&message.text));
            if !list.contains(&pattern) {
                list.push(pattern);
            }
        }
        expect
    }

    fn has_value_left(&self, step: &Step) -> bool {
        let selector = step.target.as_ref().and_then(|aim| aim.selector.as_deref()).unwrap_or_default();
        let key = column_key(&template::fill(selector, Slot::Text, &Values::new()));
        self.examples
            .values
            .iter()
            .map(|(_, value)| column_key(value))
            .any(|value| !value.is_empty() && key.contains(&value))
    }
}

/// Makes a parameter of a number in a script's code, if its example stands nowhere else and that number is there once.
fn place_numbers(flow: &mut Flow) {
    let used: Vec<String> = flow.steps.iter().flat_map(Step::params).collect();
    for (name, value) in flow.params.iter().filter(|(name, value)| !used.contains(name) && value.parse::<f64>().is_ok())
    {
        let Ok(number) = Regex::new(&format!(r"[^\w.$]({})(?:[^\w.]|$)", regex::escape(value))) else { continue };
        let mut places = Vec::new();
        for (index, step) in flow.steps.iter().enumerate() {
            let code = source::code_of(step.code.as_deref().unwrap_or_default());
            places.extend(number.captures_iter(&code).filter_map(|found| Some((index, found.get(1)?.range()))));
        }
        if let [(index, place)] = &places[..]
            && let Some(code) = &mut flow.steps[*index].code
        {
            code.replace_range(place.clone(), &as_number(name));
        }
    }
}

/// How a parameter stands in a script's code where its example was a number.
pub fn as_number(param: &str) -> String {
    format!("Number('{}')", token(param, None))
}

/// Whether a text is a number that JavaScript would write with the same digits, but for zeros that end a fraction.
pub fn stays_number(text: &str) -> bool {
    let short = if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text };
    text.parse::<f64>().is_ok_and(|number| number.is_finite() && number.to_string() == short)
}

fn check_params(flow: &Flow) -> Result<(), Problem> {
    let used: Vec<String> = flow.steps.iter().flat_map(Step::params).collect();
    let Some((name, value)) = flow.params.iter().find(|(name, _)| !used.contains(name)) else { return Ok(()) };
    let twin = flow.params.iter().find(|(other, same)| other != name && same == value).map(|(other, _)| other.clone());
    Err(Problem::Unused { name: name.clone(), twin })
}
