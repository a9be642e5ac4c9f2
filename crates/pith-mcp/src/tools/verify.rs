//! Locators and assertions for writing tests. An assertion waits for a while, as Playwright's do.

use std::time::{Duration, Instant};

use pith_browser::locator::Locator;
use pith_view::Query;
use pith_view::named::Want;
use pith_view::text::{clip, counted, defuse, inline, quote};
use pith_view::tree::Node;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{About, Effect, Tool, about};
use crate::session::{Call, Outcome};
use crate::settings::Group;

const fn testing(name: &'static str, description: &'static str) -> About {
    about(name, Group::Testing, Effect::Reads, description)
}

/// The time that an assertion has to come true.
struct Patience(Instant);

impl Patience {
    fn of(call: &Call<'_>) -> Self {
        Self(Instant::now() + call.session.shared.options.timeouts.action)
    }

    /// Pauses before another try, or fails with what is wrong if time is up.
    async fn or_fail(&self, wrong: String) -> Outcome {
        if Instant::now() >= self.0 {
            return Err(wrong.into());
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
        Ok(())
    }
}

fn shown(text: &str) -> String {
    quote(&inline(text, 80))
}

fn shows(call: &Call<'_>, node: &Node, text: &str) -> Outcome<bool> {
    Ok(Query::text(&call.session.shared.secrets.hide(text)).map_err(|error| error.to_string())?.is_in(node))
}

#[derive(Deserialize, JsonSchema)]
pub struct GenerateLocator {
    target: String,
}

impl Tool for GenerateLocator {
    const ABOUT: About =
        testing("browser_generate_locator", "The most stable Playwright locator that matches only this element.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let target = call.target(&self.target, Want::Any).await?;
        match call.tab().await?.suggest(target.key).await {
            Ok(locator) => call.reply.text(defuse(&locator.to_typescript())),
            Err(error) => return Err(call.explain(&target, error).await),
        }
        Ok(())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ElementVisible {
    role: String,
    accessible_name: String,
}

impl Tool for ElementVisible {
    const ABOUT: About =
        testing("browser_verify_element_visible", "Assert that an element with this role and name is visible.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let object = json!({"kind": "role", "role": self.role, "name": self.accessible_name, "visible": true});
        let locator = Locator::from_object(&object).map_err(|_| "give a `role`, such as button")?;
        let (what, patience) =
            (format!("{} {}", inline(&self.role, 30), shown(&self.accessible_name)), Patience::of(call));
        loop {
            call.look().await?;
            let tab = call.tab().await?;
            for doc in tab.documents() {
                let Some(found) = tab.locate(doc, &locator).await.unwrap_or_default().first.first().copied() else {
                    continue;
                };
                if call.settings().replies.codegen {
                    let code = tab.suggest(found.key).await?.to_typescript();
                    call.code(|| format!("expect(page.{code}).toBeVisible()"));
                }
                call.reply.lines.push(format!("{what} is visible"));
                return Ok(());
            }
            patience.or_fail(format!("no {what} is visible; browser_find searches the page")).await?;
        }
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct TextVisible {
    text: String,
}

impl Tool for TextVisible {
    const ABOUT: About = testing("browser_verify_text_visible", "Assert that a text is visible.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let patience = Patience::of(call);
        loop {
            let tree = call.look().await?;
            if shows(call, &tree.root, &self.text)? {
                break;
            }
            patience.or_fail(format!("{} is not visible; browser_find searches the page", shown(&self.text))).await?;
        }
        let literal = call.literal(&self.text);
        call.code(|| format!("expect(page.getByText({literal}).filter({{ visible: true }}).first()).toBeVisible()"));
        call.reply.lines.push(format!("{} is visible", shown(&self.text)));
        Ok(())
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ListVisible {
    target: String,
    items: Vec<String>,
}

impl Tool for ListVisible {
    const ABOUT: About = testing("browser_verify_list_visible", "Assert that a list shows each of these items.");

    fn check(&self) -> Outcome {
        if self.items.is_empty() { Err("`items` is empty".into()) } else { Ok(()) }
    }

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let patience = Patience::of(call);
        let target = loop {
            let target = call.target(&self.target, Want::Any).await?;
            let tree = call.look().await?;
            let list = call.tab().await?.part(&tree, target.key).await?;
            let mut missing = Vec::new();
            for item in &self.items {
                missing.extend((!shows(call, &list, item)?).then(|| shown(item)));
            }
            if missing.is_empty() {
                break target;
            }
            patience
                .or_fail(format!(
                    "{} does not show {}; it shows {}",
                    target.label,
                    missing.join(", "),
                    shown(&list.content(200))
                ))
                .await?;
        };
        for item in &self.items {
            let literal = call.literal(item);
            call.code(|| format!("expect(page.{}).toContainText({literal}, {{ ignoreCase: true }})", target.code));
        }
        call.reply.lines.push(format!("{} shows {}", target.label, counted(self.items.len(), "given item")));
        Ok(())
    }
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Textbox,
    Checkbox,
    Radio,
    Combobox,
    Slider,
}

#[derive(Deserialize, JsonSchema)]
pub struct HasValue {
    #[serde(rename = "type")]
    kind: Kind,
    target: String,
    /// "true" or "false" for a checkbox or radio
    value: String,
}

/// What `compareValue` in the page answers.
#[derive(Deserialize)]
struct Compared {
    same: bool,
    /// What the field shows; nothing for a password.
    shown: Option<String>,
    /// What Playwright's `toHaveValue` would read, if the field is a native one.
    native: Option<String>,
}

impl Tool for HasValue {
    const ABOUT: About = testing("browser_verify_value", "Assert a field's value, or whether it is ticked.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let ticked = match self.kind {
            Kind::Checkbox | Kind::Radio => Some(
                self.value
                    .trim()
                    .to_lowercase()
                    .parse::<bool>()
                    .map_err(|_| "for a checkbox or radio, `value` is \"true\" or \"false\"")?,
            ),
            Kind::Textbox | Kind::Combobox | Kind::Slider => None,
        };
        let (wanted, patience) =
            (ticked.map_or_else(|| Value::from(call.reveal(&self.value)), Value::from), Patience::of(call));
        loop {
            let target = call.target(&self.target, Want::Field).await?;
            let asked = json!({"id": target.key.id, "wanted": wanted});
            let compared: Option<Compared> = call.tab().await?.ask_in(target.key.doc, "compareValue", asked).await?;
            let unfit = || {
                format!(
                    "{} is not {}; check `type` and `target`",
                    target.label,
                    if ticked.is_some() { "something to tick" } else { "a field with a value" }
                )
            };
            let Compared { same, shown: held, native } = compared.ok_or_else(unfit)?;
            let held = held.map(|held| quote(&clip(&call.session.shared.secrets.hide(&held), 200)));
            if same {
                let literal = call.literal(native.as_deref().unwrap_or(&self.value));
                let assertion = match ticked {
                    Some(ticked) => format!("{}toBeChecked()", if ticked { "" } else { "not." }),
                    None if held.is_none() => "not.toHaveValue('')".into(),
                    None => format!("{}({literal})", if native.is_some() { "toHaveValue" } else { "toContainText" }),
                };
                call.code(|| format!("expect(page.{}).{assertion}", target.code));
                call.reply.lines.push(format!("{} is {}", target.label, held.as_deref().unwrap_or("as given")));
                return Ok(());
            }
            let differs =
                held.map_or("holds another password".into(), |held| format!("is {held}, not {}", shown(&self.value)));
            patience.or_fail(format!("{} {differs}", target.label)).await?;
        }
    }
}
