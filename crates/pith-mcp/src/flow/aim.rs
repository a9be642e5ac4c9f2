//! The target of a step: how it is written, how it is made from an element that was worked, and how it is repaired.

use pith_browser::locator::{Locator, LocatorError};
use pith_session::{Described, Sighted};
use pith_view::Role;
use pith_view::description::{Anchor, Description, Side, Sighting};
use serde::{Deserialize, Serialize};

use super::examples::Examples;
use super::step::one_or_more;
use super::template::{self, Slot, Values, glob, params_in};

/// In bytes. A shorter value in a row, such as a quantity, may be there by chance.
const SHORTEST_KEY: usize = 3;

/// A target. Its texts are patterns, and its locators are the source of Playwright's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Aim {
    pub role: Option<Role>,
    pub name: Option<String>,
    #[serde(deserialize_with = "one_or_more")]
    pub row: Vec<String>,
    pub column: Option<String>,
    #[serde(deserialize_with = "one_or_more")]
    pub under: Vec<String>,
    pub after: Option<String>,
    pub leads_to: Option<String>,
    /// What finds it where no words do.
    pub selector: Option<String>,
    /// What finds it in an exported test, where its role and name would not.
    pub playwright: Option<String>,
}

impl Aim {
    pub(super) fn texts_mut(&mut self) -> Vec<(&mut String, Slot)> {
        let patterns = self.name.iter_mut().chain(&mut self.row).chain(&mut self.under).chain(&mut self.after);
        let locators = self.selector.iter_mut().chain(&mut self.playwright);
        patterns.map(|text| (text, Slot::Pattern)).chain(locators.map(|text| (text, Slot::Code))).collect()
    }

    /// The parameters that say which element it is.
    pub fn params(&self) -> Vec<String> {
        self.name
            .iter()
            .chain(&self.row)
            .chain(&self.after)
            .chain(&self.selector)
            .flat_map(|text| params_in(text))
            .collect()
    }

    pub fn description(&self) -> Description {
        Description {
            role: self.role.unwrap_or_default(),
            name: self.name.as_deref().map(glob),
            row: self.row.iter().map(|text| glob(text)).collect(),
            column: self.column.clone(),
            under: self.under.iter().map(|text| glob(text)).collect(),
            after: self.after.as_deref().map(glob),
        }
    }

    /// What the session looks for, once it has been filled.
    pub fn described(&self) -> Result<Described, LocatorError> {
        let selector = self.selector.as_deref().map(Locator::parse).transpose()?;
        Ok(Described { description: self.description(), selector, leads_to: self.leads_to.clone() })
    }

    /// The target for an element that was worked. `typed_later` are the parameters that a later step enters.
    pub(super) fn of(sighted: &Sighted, examples: &Examples, typed_later: &[String]) -> Self {
        let Some(sighting) = &sighted.sighting else { return Self::by_selector(sighted, examples) };
        let name = sighting.name.as_ref().map(|name| examples.in_name(name, sighting));
        let mut aim = Self { role: Some(sighting.role), name, ..Self::default() };
        let is_named_by_param = !aim.params().is_empty() && sighting.is_singled_out_by(&[]);
        let keys = if is_named_by_param { Vec::new() } else { key_anchors(sighting, examples, typed_later) };
        // In a row that a parameter chooses, the link with the record's name has another name in each row.
        if sighting.names_record && sighting.role == Role::Link && sighted.destination.is_some() && !keys.is_empty() {
            aim.name = Some("*".into());
        }
        let Some(chosen) = sighting.single_out(keys) else {
            aim.selector = Self::by_selector(sighted, examples).selector;
            return aim;
        };
        for index in chosen {
            aim.add(&sighting.anchors[index], examples);
        }
        aim
    }

    fn by_selector(sighted: &Sighted, examples: &Examples) -> Self {
        let selector = sighted.element.locator.as_ref().map(|locator| examples.in_code(&locator.to_typescript()));
        Self { selector, ..Self::default() }
    }

    fn add(&mut self, anchor: &Anchor, examples: &Examples) {
        let text = examples.in_anchor(&anchor.text);
        match anchor.side {
            Side::Row => {
                if self.row.is_empty() {
                    self.column = anchor.column.clone();
                }
                self.row.push(text);
            }
            Side::Title => self.under.push(text),
            Side::Before => self.after = Some(text),
        }
    }
}

/// The anchors in an element's row that show parameters, by which the row is then chosen.
fn key_anchors(sighting: &Sighting, examples: &Examples, typed_later: &[String]) -> Vec<usize> {
    let mut keys: Vec<(usize, Vec<String>)> = Vec::new();
    let mut in_row: Vec<usize> =
        (0..sighting.anchors.len()).filter(|&index| sighting.anchors[index].side == Side::Row).collect();
    // A cell that is the value comes before one that mentions it.
    in_row.sort_by_key(|&index| sighting.anchors[index].text.len());
    for index in in_row {
        let params = params_in(&examples.in_anchor(&sighting.anchors[index].text));
        if params.iter().any(|name| keys.iter().all(|(_, known)| !known.contains(name))) {
            keys.push((index, params));
        }
    }
    keys.sort();
    // A row may show the value that is about to be entered in it. That is no key, unless there is no other.
    let lasting = keys.iter().filter(|(_, params)| params.iter().any(|name| !typed_later.contains(name)));
    let lasting: Vec<usize> = lasting.map(|(index, _)| *index).collect();
    if !lasting.is_empty() {
        return lasting;
    }
    let could_be_key =
        |index: &usize| sighting.anchors[*index].text.len() >= SHORTEST_KEY && sighting.is_singled_out_by(&[*index]);
    keys.iter().map(|(index, _)| *index).find(could_be_key).into_iter().collect()
}

/// What comes of giving a step another element.
#[derive(Debug, PartialEq)]
pub enum Repair {
    /// This target finds it, and asks all that the old one did of its row, its titles and where it leads.
    Lasting(Box<Aim>),
    /// Only what is peculiar to these values tells it from others, so the flow stays as it is.
    ForThisRow,
    /// The old name had a parameter, and this element's does not show its value.
    OtherRecord,
}

/// The target for the element that a client has given in place of `old`, with these values.
pub fn repair(old: &Aim, sighted: &Sighted, values: &Values) -> Repair {
    let used = old.params();
    let examples = Examples::known(values.iter().filter(|(name, _)| used.contains(name)).cloned().collect());
    let mut aim = Aim { after: None, selector: None, playwright: None, ..old.clone() };
    if sighted.element.locator != sighted.plain_locator {
        aim.playwright = Aim::by_selector(sighted, &examples).selector;
    }
    if let Some(sighting) = &sighted.sighting {
        (aim.role, aim.name) =
            (Some(sighting.role), sighting.name.as_ref().map(|name| examples.in_name(name, sighting)));
        let anchor_of = |side: Side, pattern: &String| {
            let wanted = glob(&template::fill(pattern, Slot::Pattern, values));
            sighting.anchors.iter().position(|anchor| anchor.side == side && wanted.matches(&anchor.text))
        };
        aim.row.retain(|text| anchor_of(Side::Row, text).is_some());
        // A title that was reworded is checked from now on as it reads now.
        aim.under.retain(|text| anchor_of(Side::Title, text).is_some());
        if aim.under.len() < old.under.len() {
            let innermost = sighting.anchors.iter().rfind(|anchor| anchor.side == Side::Title);
            let titles = sighting.subject.iter().take(old.under.len()).chain(innermost.map(|title| &title.text));
            let all_values = Examples { keys: used.clone(), ..Examples::known(values.clone()) };
            let titles =
                titles.map(|title| all_values.in_sentence(title, true)).filter(|title| !old.under.contains(title));
            aim.under.extend(titles.take(old.under.len() - aim.under.len()).collect::<Vec<_>>());
        }
        if aim.under.len() < old.under.len() {
            return Repair::ForThisRow;
        }
        let rows = aim.row.iter().filter_map(|text| anchor_of(Side::Row, text));
        let kept: Vec<usize> = rows.chain(aim.under.iter().filter_map(|text| anchor_of(Side::Title, text))).collect();
        // A row that was renamed, or that now has the value which the name had, is still named.
        let mut wanted = kept.clone();
        if aim.row.is_empty() && (!old.row.is_empty() || aim.params().len() < used.len()) {
            wanted.extend(key_anchors(sighting, &examples, &[]));
            let first_in_row = sighting.anchors.iter().position(|anchor| anchor.side == Side::Row);
            wanted.extend(first_in_row.filter(|_| wanted.len() == kept.len()));
        }
        match sighting.single_out(wanted.clone()) {
            _ if !used.is_empty() && !sighting.is_singled_out_by(&wanted) => {
                let shows_values = used.iter().all(|name| aim.params().contains(name));
                return if shows_values { Repair::ForThisRow } else { Repair::OtherRecord };
            }
            Some(chosen) => chosen[kept.len()..].iter().for_each(|&index| aim.add(&sighting.anchors[index], &examples)),
            None => aim.selector = Aim::by_selector(sighted, &examples).selector,
        }
    } else {
        (aim.role, aim.name, aim.selector) = (None, None, Aim::by_selector(sighted, &examples).selector);
    }
    match &sighted.sighting {
        _ if used.iter().any(|name| !aim.params().contains(name)) => Repair::OtherRecord,
        Some(sighting) if aim.selector.is_some() || sighting.single_out(Vec::new()).is_some() => {
            Repair::Lasting(Box::new(aim))
        }
        None if aim.selector.is_some() => Repair::Lasting(Box::new(aim)),
        _ => Repair::ForThisRow,
    }
}
