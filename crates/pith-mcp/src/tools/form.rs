//! Giving fields their values, whatever kind of widget each is.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Tool, about};
use crate::session::{Call, Outcome, Target};
use crate::settings::Group;
use pith_browser::tab::{Choice, Filled, Kind};
use pith_view::named::Want;
use pith_view::text::{clip, counted, inline, quote};
use std::time::Duration;

/// How a value is entered.
#[derive(Clone, Copy)]
pub struct Entry {
    /// Key by key.
    pub slowly: bool,
    /// As a choice among options, even where it could be typed.
    pub picks: bool,
}

/// Types, chooses or ticks as the field needs, and says what was done.
pub async fn enter(call: &mut Call<'_>, target: &Target, value: &str, entry: Entry) -> Outcome<String> {
    let field = match call.tab().await?.field(target.key).await {
        Ok(field) => field,
        Err(error) => return Err(call.explain(target, error).await),
    };
    let text = call.reveal(value);
    let literal = if field.secret && text == value { "process.env[\"PASSWORD\"]".into() } else { call.literal(value) };
    if field.secret {
        call.session.learn_secret("password", &text);
    }
    call.session.viewer.sets(field.key(target.key.doc));
    let offers = matches!(target.role, "combobox" | "listbox" | "radiogroup" | "group");
    if field.kind == Kind::Toggle {
        let wanted = match &*text.trim().to_lowercase() {
            "true" | "on" | "yes" | "1" | "checked" => true,
            "false" | "off" | "no" | "0" | "unchecked" | "" => false,
            _ if target.role == "radio" => true,
            _ => return Err(format!("{} is ticked or not; give \"true\" or \"false\"", target.label).into()),
        };
        call.act_on(target, async |tab| tab.check(target.key, wanted).await).await?;
        call.code(|| format!("page.{}.setChecked({wanted})", target.code));
        return Ok(format!("{} {}", if wanted { "ticked" } else { "unticked" }, target.label));
    }
    if field.kind == Kind::Select
        || entry.picks && field.kind != Kind::Picker
        || offers && (field.kind == Kind::Other || field.readonly)
    {
        return choose(call, target, &[text]).await;
    }
    let keys = entry.slowly.then_some(Duration::from_millis(10));
    let filled = call.act_on(target, async |tab| tab.fill(target.key, &text, keys).await).await?;
    call.code(|| {
        format!("page.{}.{}({literal})", target.code, if entry.slowly { "pressSequentially" } else { "fill" })
    });
    let key = field.key(target.key.doc);
    let mut shown = text.clone();
    if let Filled::Formatted(held) = filled {
        if text != value {
            call.session.learn_secret(value, &held);
        }
        call.session.notices.push(format!(
            "{} shows it as {}",
            target.label,
            quote(&clip(&call.session.secrets.hide(&held), 100))
        ));
        shown = held;
    }
    if matches!(field.kind, Kind::Text | Kind::Picker | Kind::Rich)
        && let Err(error) = call.tab().await?.confirm(key, &shown).await
    {
        return Err(call.explain(target, error).await);
    }
    let shown = if field.secret && !shown.is_empty() {
        "•••".into()
    } else {
        call.session.shared.secrets.hide(&shown).into_owned()
    };
    call.reply.entered.retain(|(other, _)| *other != key);
    call.reply.entered.push((key, shown));
    Ok(format!("filled {}", target.label))
}

async fn choose(call: &mut Call<'_>, target: &Target, values: &[String]) -> Outcome<String> {
    let choices: Vec<Choice> = values.iter().cloned().map(Choice::Text).collect();
    call.session.viewer.sets(target.node);
    let before = call.last_look().await?;
    let chosen = call.act_on(target, async |tab| tab.choose(target.key, &choices).await).await?;
    if let Ok(after) = call.look().await
        && let Some((was, now)) = before.root.get(target.node).zip(after.root.get(target.node))
        && now.role == "combobox"
        && !now.extra().value.is_empty()
        && now.extra().value == was.extra().value
        && chosen.iter().any(|option| !now.extra().value.contains(option) && !option.contains(&now.extra().value))
        && before.root.size() == after.root.size()
    {
        let value = quote(&clip(&now.extra().value, 60));
        return Err(format!(
            "{} still shows {value}: the page refused the choice, or acted on it and reset",
            target.label
        )
        .into());
    }
    call.code(|| format!("page.{}.selectOption({})", target.code, serde_json::Value::from(chosen.clone())));
    let chosen: Vec<String> = chosen.iter().map(|option| quote(&clip(option, 60))).collect();
    Ok(format!("chose {} in {}", if chosen.is_empty() { "nothing".into() } else { chosen.join(", ") }, target.label))
}

#[derive(Deserialize, JsonSchema)]
pub struct SelectOption {
    target: String,
    values: Vec<String>,
}

impl Tool for SelectOption {
    const ABOUT: About =
        about("browser_select_option", Group::Default, Effect::Acts, "Pick by text in any drop-down or autocomplete.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let target = call.target(&self.target, Want::Choice).await?;
        let done = choose(call, &target, &self.values).await?;
        call.reply.did(done);
        Ok(())
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct FillForm {
    fields: Vec<Field>,
}

#[derive(Deserialize, JsonSchema)]
struct Field {
    target: Option<String>,
    value: String,
    name: Option<String>,
    #[serde(rename = "type")]
    kind: Option<String>,
}

impl Tool for FillForm {
    const ABOUT: About =
        about("browser_fill_form", Group::Default, Effect::Acts, "Fill fields, drop-downs and checkboxes.");

    fn check(&self) -> Outcome {
        let aimed =
            !self.fields.is_empty() && self.fields.iter().all(|field| field.target.is_some() || field.name.is_some());
        if aimed { Ok(()) } else { Err("give `fields`, each with a `target`".into()) }
    }

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let outer = call.reply.progress.clone();
        for (at, field) in self.fields.iter().enumerate() {
            let named = field.target.as_ref().or(field.name.as_ref()).map_or("", |target| target);
            call.reply.progress =
                format!("{outer}{} filled; field {} ({}) failed: ", counted(at, "field"), at + 1, inline(named, 40));
            let picks = field.kind.as_deref() == Some("combobox");
            let target = call.target(named, if picks { Want::Choice } else { Want::Field }).await?;
            // What opens a list and is no field can only be chosen in.
            let opens = matches!(target.role, "button" | "menu")
                && call
                    .reply
                    .tree
                    .as_ref()
                    .and_then(|tree| tree.root.get(target.node))
                    .is_some_and(|node| node.is(pith_view::tree::Flags::COLLAPSED));
            enter(call, &target, &field.value, Entry { slowly: false, picks: picks || opens }).await?;
        }
        call.reply.progress = outer;
        call.reply.did(format!("filled {}", counted(self.fields.len(), "field")));
        Ok(())
    }
}
