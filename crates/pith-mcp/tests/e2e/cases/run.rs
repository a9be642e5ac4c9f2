//! Playing a case's steps and judging the replies.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use pith_view::text::clip;
use pith_view::{Budget, tokens};
use regex::Regex;
use serde_json::{Value, json};

use super::format::{Case, Step, Topic};
use crate::client::{Client, Reply};
use crate::site::Site;
use crate::terminal::Terminal;

static HANDLE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\[(?:\+|ref=)?(e\d+)\]").unwrap());
static FOLD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\[\+(e\d+)\]").unwrap());

type Verdict<T = ()> = Result<T, String>;

macro_rules! demand {
    ($holds:expr, $($fault:tt)*) => {
        match $holds {
            true => {}
            false => return Err(format!($($fault)*)),
        }
    };
}

/// A server, its site and its folder.
pub struct Stage {
    client: Client,
    site: Site,
    terminal: Terminal,
    /// What `{name}` stands for.
    names: HashMap<String, String>,
    /// The last calls and replies.
    transcript: Vec<String>,
}

impl Stage {
    pub fn new(topic: &Topic, case: &Case) -> Self {
        let (terminal, site) = (Terminal::new(), Site::new(&[]));
        topic.files.iter().for_each(|(name, text)| terminal.write(name, text));
        let flags: Vec<&str> = topic.flags.iter().chain(case.flags.iter().flatten()).map(|flag| &**flag).collect();
        let names = [("dir".into(), terminal.path("").to_string_lossy().into()), ("site".into(), site.url(""))].into();
        Self { client: Client::new(&terminal, &site, &flags), site, terminal, names, transcript: Vec::new() }
    }

    /// With one new tab, for the next case.
    pub fn cleared(mut self) -> Self {
        self.site.serve([]);
        self.client.ok("tabs", json!({"action": "new"}));
        while self.client.ok("tabs", json!({"action": "list"})).matches(" <").count() > 1 {
            self.client.ok("tabs", json!({"action": "close", "index": 0}));
        }
        self.transcript.clear();
        self
    }

    pub fn play(&mut self, topic: &Topic, case: &Case) -> Verdict {
        let mut pages: HashMap<_, _> = topic.pages.clone().into_iter().chain(case.pages.clone()).collect();
        if let Some(body) = &case.page {
            pages.entry("/".into()).or_default().body = body.clone();
        }
        let opens = pages.contains_key("/") && case.steps[0].tool.as_deref() != Some("navigate");
        self.site.serve(pages);
        let arguments = [("url".into(), "/".into())].into_iter().collect();
        let open = opens.then(|| Step { tool: Some("navigate".into()), arguments, ..Step::default() });
        for step in open.iter().chain(&case.steps) {
            let played = (0..step.repeat.unwrap_or(1)).try_for_each(|_| self.step(step));
            played.map_err(|fault| {
                format!("{fault}\n{}", self.transcript[self.transcript.len().saturating_sub(2)..].join("\n"))
            })?;
        }
        Ok(())
    }

    fn step(&mut self, step: &Step) -> Verdict {
        self.site.state().released.extend(step.release.clone());
        let steps: Vec<&Step> = step.together.iter().chain([step]).collect();
        let arguments: Vec<Value> =
            steps.iter().map(|step| self.filled(&step.arguments.clone().into())).collect::<Verdict<_>>()?;
        let send = |(step, arguments): (&&Step, &Value)| Some(self.client.send(step.tool.as_ref()?, arguments.clone()));
        let ids: Vec<_> = steps.iter().zip(&arguments).map(send).collect();
        for ((step, arguments), id) in steps.into_iter().zip(arguments).zip(ids) {
            let mut reply = id.map(|id| self.client.reply(id)).unwrap_or_default();
            self.note(step.tool.as_deref().unwrap_or_default(), &arguments, &reply);
            demand!(id.is_some() || step.arguments.is_empty(), "arguments without a tool");
            demand!(step.may_fail || !reply.text.contains("has no argument"), "a misspelt argument or expectation");
            let asked = ["maxTokens", "maxChars", "compact"].iter().any(|name| step.arguments.contains_key(*name));
            let usual = if asked { Budget::NONE } else { Budget::default() };
            let budget = step.tokens.map(Budget::tokens).or(step.bytes.map(Budget::bytes)).unwrap_or(usual);
            within(budget, &reply.text)?;
            if step.unfold {
                reply.text = self.unfolded(reply.text, budget)?;
            }
            self.judge_reply(step, &reply)?;
            self.judge_effects(step, &reply)?;
        }
        Ok(())
    }

    fn note(&mut self, tool: &str, arguments: &Value, reply: &Reply) {
        let (arguments, error) = (arguments.to_string(), if reply.is_error { "(error) " } else { "" });
        self.transcript.push(format!("> {tool} {}\n{error}{}", clip(&arguments, 200), clip(&reply.text, 1200)));
        if std::env::var_os("CASE").is_some() {
            println!("{}", self.transcript[self.transcript.len() - 1]);
        }
    }

    fn look(&mut self, tool: &str, arguments: Value) -> Verdict<String> {
        let reply = self.client.attempt(tool, arguments.clone());
        self.note(tool, &arguments, &reply);
        demand!(!reply.is_error, "{tool} failed");
        Ok(reply.text)
    }

    fn unfolded(&mut self, mut text: String, budget: Budget) -> Verdict<String> {
        let (mut opened, mut from) = (HashSet::new(), 0);
        while let Some((fold, end)) =
            FOLD.captures_at(&text, from).map(|found| (found[1].to_owned(), found.get_match().end()))
        {
            from = end;
            demand!(opened.len() < 300, "opening folds does not end");
            if opened.insert(fold.clone()) {
                let inside = self.look("snapshot", json!({"target": fold}))?;
                within(Budget { tokens: budget.tokens.max(2000), ..Budget::NONE }, &inside)?;
                text += &format!("\n{inside}");
            }
        }
        Ok(text)
    }

    fn named(&self, text: &str) -> String {
        self.names.iter().fold(text.to_owned(), |text, (name, value)| text.replace(&format!("{{{name}}}"), value))
    }

    fn filled(&mut self, value: &Value) -> Verdict<Value> {
        Ok(match value {
            Value::String(text) => match text.strip_prefix("{ref ").and_then(|rest| rest.strip_suffix('}')) {
                Some(words) => match handle_after(&self.look("snapshot", json!({}))?, words) {
                    Err(_) => handle_after(&self.look("find", json!({"text": words}))?, words)?.into(),
                    found => found?.into(),
                },
                None => self.named(text).into(),
            },
            Value::Array(items) => items.iter().map(|item| self.filled(item)).collect::<Verdict<_>>()?,
            Value::Object(fields) => {
                let field = |(name, field): (&String, &Value)| match field.as_str() {
                    Some(path) if name == "url" && path.starts_with('/') => {
                        Ok((name.clone(), self.site.url(path).into()))
                    }
                    _ => Ok((name.clone(), self.filled(field)?)),
                };
                fields.iter().map(field).collect::<Verdict<_>>()?
            }
            other => other.clone(),
        })
    }

    fn judge_reply(&mut self, step: &Step, reply: &Reply) -> Verdict {
        let text = &reply.text;
        demand!(step.may_fail || reply.is_error == step.error, "error should be {}", step.error);
        let image = reply.image.as_ref().map(|(kind, _)| kind);
        demand!(image == step.image.as_ref(), "the image is {image:?}");
        for (name, words) in &step.keep {
            self.names.insert(name.clone(), handle_after(text, words)?);
        }
        for (texts, wanted) in [(&step.has, true), (&step.lacks, false)] {
            for words in texts.all().iter().map(|words| self.named(words)) {
                demand!(
                    text.contains(&words) == wanted,
                    "the reply {} {words:?}",
                    if wanted { "lacks" } else { "shows" }
                );
            }
        }
        for (patterns, wanted) in [(&step.matches, true), (&step.never, false)] {
            for pattern in patterns.all() {
                let found = Regex::new(pattern).unwrap().is_match(text);
                demand!(found == wanted, "the reply {} {pattern}", if wanted { "does not match" } else { "matches" });
            }
        }
        Ok(())
    }

    fn judge_effects(&self, step: &Step, reply: &Reply) -> Verdict {
        let read =
            |name: &str| Some(String::from_utf8_lossy(&std::fs::read(self.terminal.path(name)).ok()?).into_owned());
        for event in step.logged.all() {
            let logged = || self.site.state().logged.clone();
            demand!(soon(|| logged().contains(event)), "the page never logged {event:?}, only {:?}", logged());
        }
        for address in step.requested.all() {
            demand!(soon(|| self.site.state().requested.contains(address)), "{address} was not requested");
        }
        if !step.unlogged.all().is_empty() || !step.unrequested.all().is_empty() {
            std::thread::sleep(Duration::from_millis(150));
        }
        for event in step.unlogged.all() {
            demand!(!self.site.state().logged.contains(event), "the page logged {event:?}");
        }
        for address in step.unrequested.all() {
            demand!(!self.site.state().requested.contains(address), "{address} was requested");
        }
        for words in step.saved.all() {
            let mut files = reply.text.split([' ', '\n', ',', ';', ':']).filter_map(read);
            demand!(files.any(|text| text.contains(words)), "the reply names no file that holds {words:?}");
        }
        for (name, pattern) in &step.wrote {
            let text = read(name).ok_or(format!("there is no {name}"))?;
            demand!(
                Regex::new(pattern).unwrap().is_match(&text),
                "{name} does not match {pattern}:\n{}",
                clip(&text, 600)
            );
        }
        for name in step.absent.all() {
            demand!(!self.terminal.path(name).exists(), "{name} exists");
        }
        Ok(())
    }
}

fn within(budget: Budget, text: &str) -> Verdict {
    demand!(budget.fits(text), "{} tokens and {} bytes are over {budget:?}", tokens::count(text), text.len());
    Ok(())
}

fn soon(holds: impl Fn() -> bool) -> bool {
    let began = Instant::now();
    while !holds() && began.elapsed() < Duration::from_secs(8) {
        std::thread::sleep(Duration::from_millis(10));
    }
    holds()
}

/// The first ref or fold after the words on their line. A whole quoted name wins over a part.
fn handle_after(text: &str, words: &str) -> Verdict<String> {
    let after =
        |words: &str| text.lines().find_map(|line| Some(HANDLE.captures(line.split_once(words)?.1)?[1].to_owned()));
    after(&format!("\"{words}\"")).or_else(|| after(words)).ok_or(format!("no ref follows {words:?}"))
}
