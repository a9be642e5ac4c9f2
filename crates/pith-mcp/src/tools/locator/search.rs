//! From a locator object to what it matches, waiting as long as the call allows.

use std::borrow::Cow;
use std::time::{Duration, Instant};

use pith_browser::Error;
use pith_browser::locator::Locator;
use pith_browser::tab::Located;
use pith_view::text::{defuse, inline};
use pith_view::tree::Tree;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::session::{Call, Failure, Outcome, Target};

const USUAL_TIMEOUT: Duration = Duration::from_secs(30);
const MOST_CANDIDATES: usize = 6;

/// A locator object, as the client sent it.
#[derive(Clone, Deserialize)]
pub struct Given(pub Value);

impl JsonSchema for Given {
    fn schema_name() -> Cow<'static, str> {
        "Locator".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let (text, flag) = (json!({"type": "string"}), json!({"type": "boolean"}));
        json_schema!({
            "type": "object",
            "description": "Kind role reads role and name; the others read value",
            "properties": {
                "kind": {"type": "string", "enum": Locator::kinds().collect::<Vec<_>>()},
                "value": text, "role": text, "name": text, "exact": flag, "hasText": text,
                "nth": {"type": "integer"}, "visible": flag, "frameSelector": text,
            },
            "required": ["kind"],
        })
    }
}

/// What a locator matches now, and the state of its first match.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Probe {
    pub count: usize,
    pub visible: bool,
    /// It can be seen, if only through its label, and is enabled.
    pub usable: bool,
    /// Whatever else the page was asked for.
    pub found: Value,
    /// The page's address and title, if the match is in its main frame.
    pub place: Option<(String, String)>,
}

/// How long a call waits: what it asked for, within its own deadline.
pub fn patience(call: &mut Call<'_>, timeout_ms: Option<u64>) -> Duration {
    let asked = timeout_ms.filter(|&ms| ms > 0).map(Duration::from_millis);
    let asked = asked.or(call.settings().locator_timeout).unwrap_or(USUAL_TIMEOUT);
    let most = call.last_moment().saturating_duration_since(Instant::now());
    if asked > most {
        let advice = "PLAYWRIGHT_MCP_DEFAULT_TIMEOUT_MS raises that";
        call.session.notices.push(format!("one call waits {} s at most; {advice}", most.as_secs()));
    }
    asked.min(most)
}

/// One call's search for a locator.
pub struct Search {
    /// The object without its unset fields, as results repeat it.
    pub echo: Value,
    locator: Locator,
    began: Instant,
    patience: Duration,
    /// How long a cover is waited for to go.
    cover_patience: Duration,
}

impl Search {
    pub fn new(call: &mut Call<'_>, Given(mut echo): Given, timeout_ms: Option<u64>) -> Outcome<Self> {
        let locator = Locator::from_object(&echo).map_err(|error| error.to_string())?;
        echo.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null() && value != ""));
        let patience = patience(call, timeout_ms);
        let cover_patience = if timeout_ms.is_some() { patience } else { call.session.shared.options.timeouts.action };
        Ok(Self { echo, locator, began: Instant::now(), patience, cover_patience: cover_patience.min(patience) })
    }

    /// Asks the page until the answer passes the test or time is up, and gives the last answer.
    /// `want` says what `probe` in `inspect-api.js` is to add about the first match.
    pub async fn until(&self, call: &mut Call<'_>, want: Value, test: impl Fn(&Probe) -> bool) -> Outcome<Probe> {
        loop {
            let late = self.began.elapsed() >= self.patience;
            call.follow_closing().await;
            match call.tab().await?.ask_about(&self.locator, "probe", &want).await {
                Ok(probe) => {
                    let probe = probe.unwrap_or_default();
                    if late || test(&probe) {
                        return Ok(probe);
                    }
                }
                Err(Error::Navigated | Error::Gone | Error::Loading | Error::Stuck) if !late => {}
                Err(Error::Script(fault)) => {
                    let fault = fault.trim_start_matches("Error: ");
                    return Err(format!("{fault}. A right example: {}", Locator::example_like(&self.echo)).into());
                }
                Err(error) => return Err(error.into()),
            }
            tokio::time::sleep((self.began.elapsed() / 4).clamp(Duration::from_millis(10), Duration::from_millis(100)))
                .await;
        }
    }

    /// As [`Search::until`], where no match at all is a failure.
    pub async fn some(&self, call: &mut Call<'_>, want: Value, test: impl Fn(&Probe) -> bool) -> Outcome<Probe> {
        let probe = self.until(call, want, |probe| probe.count > 0 && test(probe)).await?;
        if probe.count > 0 {
            return Ok(probe);
        }
        let advice = "pageSnapshot shows what is there; inside an iframe, add frameSelector";
        Err(format!("nothing matches {} after {} ms; {advice}", self.shown(), self.patience.as_millis()).into())
    }

    /// A fresh capture, and the first matches in it, of which there is at least one.
    pub async fn in_tree(&self, call: &mut Call<'_>, test: impl Fn(&Probe) -> bool) -> Outcome<Found> {
        loop {
            self.some(call, Value::Null, &test).await?;
            let tree = call.look().await?;
            match call.tab().await?.locate(tree.root.key.doc, &self.locator).await {
                Ok(matches) if matches.count > 0 => {
                    return Ok(Found { tree, count: matches.count, first: matches.first });
                }
                Ok(_) | Err(Error::Gone) if self.began.elapsed() < self.patience => {}
                Ok(_) => return Err(Error::Gone.into()),
                Err(error) => return Err(error.into()),
            }
        }
    }

    /// The one element that matches, once it can be used or time is up. With `force` it need only be there.
    pub async fn only(&self, call: &mut Call<'_>, force: bool) -> Outcome<Target> {
        loop {
            let found = self.in_tree(call, |probe| force || probe.count > 1 || probe.usable).await?;
            if found.count > 1 {
                return Err(self.ambiguous(call, &found).await);
            }
            if force
                || !found.tree.covered.contains(&found.first[0].node)
                || self.began.elapsed() >= self.cover_patience
            {
                return Ok(Target::located(&found.tree, found.first[0], &self.echo.to_string()));
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }

    async fn ambiguous(&self, call: &mut Call<'_>, found: &Found) -> Failure {
        let advice = "nothing was done. Use one of these locators, or narrow yours with exact or hasText, not nth";
        let mut words = format!("{} elements match {}; {advice}:", found.count, self.shown());
        let listed = &found.first[..found.first.len().min(MOST_CANDIDATES)];
        let contexts: Vec<_> =
            listed.iter().map(|each| call.session.viewer.in_context(&found.tree, each.node)).collect();
        for (each, context) in listed.iter().zip(&contexts) {
            // A row or card that holds several of them tells none apart.
            let line = match found.tree.root.get(each.node).filter(|_| each.visible) {
                Some(node) if contexts.iter().filter(|other| *other == context).count() > 1 => {
                    pith_view::named::describe(node)
                }
                Some(_) => context.clone(),
                None => "hidden".into(),
            };
            let suggested = match call.tab().await {
                Ok(tab) => tab.suggest(each.key).await.ok().and_then(|locator| locator.to_object()),
                Err(failure) => return failure,
            };
            words += &format!(
                "\n {} {}",
                line.trim(),
                suggested.map(|object| defuse(&object.to_string()).into_owned()).unwrap_or_default()
            );
        }
        words.extend((found.count > MOST_CANDIDATES).then(|| format!("\n and {} more", found.count - MOST_CANDIDATES)));
        words.into()
    }

    /// The locator object for steps that the page suggested, in the frame that was searched.
    pub fn suggestion(&self, steps: Value) -> Value {
        let Some(mut object) = Locator::from_hops(vec![steps]).and_then(|locator| locator.to_object()) else {
            return Value::Null;
        };
        object["frameSelector"] = self.echo["frameSelector"].clone();
        object
    }

    fn shown(&self) -> String {
        inline(&self.echo.to_string(), 300)
    }
}

/// Matches, with the capture that their nodes are in.
pub struct Found {
    pub tree: std::sync::Arc<Tree>,
    pub count: usize,
    pub first: Vec<Located>,
}
