//! Asking about what a locator matches: its state, text, facts and outline.

use std::time::{Duration, Instant};

use pith_browser::driver::{Input, Point};
use pith_browser::locator::Locator;
use pith_browser::tab::{Controls, Probe, Question, Tab};
use pith_view::tree::Key;
use serde_json::{Value, json};

use crate::action::{ControlsWanted, ElementState, ProbeQuestion};
use crate::data::{ControlList, Outline};
use crate::elements::{LocatorSearch, Readiness};
use crate::{Data, Outcome, Session, Target};

/// So many more characters are fetched than are wanted, so that a secret at the cut is still recognised.
const CUT_MARGIN: usize = 2000;
/// So many icon buttons are hovered, at about a quarter of a second each.
const MOST_HOVERS: usize = 40;
/// No hover starts this close to the call's end: it waits twice for the page, which may take the settle timeout.
const HOVER_MARGIN: Duration = Duration::from_secs(8);
/// In bytes: enough of a layer's text for any tooltip.
const LONGEST_TOOLTIP: usize = 160;

impl ElementState {
    fn holds(self, probe: &Probe) -> bool {
        match self {
            Self::Visible => probe.visible,
            Self::Hidden => !probe.visible,
            Self::Attached => probe.count > 0,
            Self::Detached => probe.count == 0,
        }
    }
}

impl Session {
    pub(crate) async fn probe(&mut self, target: &Target, question: ProbeQuestion) -> Outcome<Data> {
        let search = LocatorSearch::new(self, target)?;
        match question {
            ProbeQuestion::Reaches(state) => {
                let probe = search.probe_until(self, Question::State, |probe| state.holds(probe)).await?;
                Ok(Data::Reached { count: probe.count, reached: state.holds(&probe) })
            }
            ProbeQuestion::Text(most) => {
                // A character is one or two of JavaScript's units.
                let units = most.saturating_add(CUT_MARGIN).saturating_mul(2);
                let probe = search.probe_until(self, Question::Text(units), |probe| probe.count > 0).await?;
                if probe.count == 0 {
                    return Err(search.no_match());
                }
                let whole = self.secrets.hide(probe.found.as_str().unwrap_or_default());
                let text: String = whole.chars().take(most).collect();
                Ok(Data::Text {
                    count: probe.count,
                    is_cut: text.len() < whole.len(),
                    text,
                    place: probe.place.clone(),
                })
            }
            ProbeQuestion::Facts => {
                // That nothing matches is an answer, and is waited out only on request.
                let waits = matches!(target, Target::Locator { timeout_ms: Some(_), .. });
                let probe = search.probe_until(self, Question::Facts, |probe| probe.count > 0 || !waits).await?;
                let Value::Object(mut facts) = probe.found else {
                    return Ok(Data::Facts { count: probe.count, facts: Default::default(), suggested: None });
                };
                let suggested = facts.shift_remove("suggested").and_then(|steps| Locator::from_hops(vec![steps]));
                Ok(Data::Facts { count: probe.count, facts, suggested })
            }
        }
    }

    pub(crate) async fn outline(&mut self, target: &Target, controls: Option<ControlsWanted>) -> Outcome<Data> {
        let search = LocatorSearch::new(self, target)?;
        let (tree, matches) = loop {
            match search.matches(self, Readiness::Present).await? {
                Some(found) => break found,
                None => search.patience.pause().await,
            }
        };
        let (tab, root) = (self.tab().await?, matches.first[0].key);
        let part = tab.part(&tree, root).await?;
        let controls = match controls {
            Some(wanted) => Some(list_controls(&tab, root, wanted, self.call.last_moment() - HOVER_MARGIN).await?),
            None => None,
        };
        Ok(Data::Outline(Outline { part, url: tree.url.clone(), count: matches.count, controls }))
    }
}

async fn list_controls(tab: &Tab, root: Key, wanted: ControlsWanted, until: Instant) -> Outcome<ControlList> {
    let Controls { mut report, icons } = tab.controls(root, wanted.most, wanted.tooltips).await?;
    let unlisted = (report["controlCount"].as_u64().unwrap_or(0) as usize).saturating_sub(wanted.most);
    let mut unhovered = icons.len();
    for &(place, id) in icons.iter().take(MOST_HOVERS) {
        if Instant::now() > until {
            break;
        }
        // One that is covered or gone has no tooltip to show.
        report["controls"][place]["tooltip"] = json!(tooltip(tab, Key { doc: root.doc, id }).await.ok().flatten());
        unhovered -= 1;
    }
    if !icons.is_empty() {
        point_away(tab).await?;
    }
    Ok(ControlList { report, unlisted, unhovered })
}

async fn point_away(tab: &Tab) -> pith_browser::Result<()> {
    tab.begin().await?;
    tab.input(&[Input::Move(Point { x: 0.0, y: 0.0 })]).await?;
    tab.settle().await.map(drop)
}

/// The text that appears while the pointer is on a button.
async fn tooltip(tab: &Tab, button: Key) -> pith_browser::Result<Option<String>> {
    point_away(tab).await?;
    let before = shown_tips(tab, button).await?;
    tab.begin().await?;
    tab.hover(button).await?;
    tab.settle().await?;
    match shown_tips(tab, button).await?.into_iter().find(|tip| !tip.is_empty() && !before.contains(tip)) {
        None => tab.title_of(button).await,
        appeared => Ok(appeared),
    }
}

async fn shown_tips(tab: &Tab, button: Key) -> pith_browser::Result<Vec<String>> {
    let mut tips = tab.tooltips(button).await?;
    // A tooltip that says nowhere what it is still floats over the page.
    let tree = tab.capture().await?;
    let layers = tree.layers().into_iter().filter(|layer| layer.get(button).is_none());
    tips.extend(layers.map(|layer| layer.content(LONGEST_TOOLTIP)));
    Ok(tips)
}
