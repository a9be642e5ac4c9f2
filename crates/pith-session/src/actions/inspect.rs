//! Inspecting the page or one element, at one width or several.

mod logs;

use std::collections::{HashMap, HashSet};

use pith_browser::state::Level;
use pith_browser::tab::{Audit, Finding, FindingKind, Loading, Tab};

use crate::development::Inspected;
use crate::inspection::{Cause, ElementAtWidth, Fault, Inspection, Problem};
use crate::{Data, Outcome, Session, Target};

/// The rule behind a finding is looked for for so many, which is as many as a reply shows.
const MOST_RULES: usize = 10;
/// What was found is remembered for so many pages of a tab.
const MOST_PAGES: usize = 10;

impl Session {
    pub(crate) async fn inspect(&mut self, target: Option<&Target>, widths: &[u32]) -> Outcome<Data> {
        let tab = self.tab().await?;
        self.look().await?;
        let is_updated = tab.state().read(|state| state.hot.document == Some(state.documents));
        let loading = if target.is_some() || is_updated { Loading::default() } else { tab.audit_loading().await? };
        let trial = tab.trial(self.viewport()).await?;
        let widths = if widths.is_empty() { vec![trial.size().0] } else { widths.to_vec() };
        let (mut elements, mut problems, mut gaps) = (Vec::new(), Vec::new(), Audit::default());
        let tried: Outcome = async {
            for &width in &widths {
                trial.resize(width).await?;
                match target {
                    Some(target) => elements.push(self.inspect_element(&tab, target, width).await?),
                    None => audit_at(&tab, width, &mut problems, &mut gaps).await?,
                }
            }
            Ok(())
        }
        .await;
        let ended = trial.end().await;
        tried?;
        ended?;
        let tree = self.look().await?;
        if target.is_some() {
            return Ok(Data::Element { tree, at_widths: elements });
        }

        self.find_causes(|message| message.level == Level::Error).await;
        problems.extend(with_identities(loading.findings, &[]));
        let told = &mut self.tabs[self.current].told;
        let outdated =
            tab.state().read(|state| logs::add_problems(state, &mut problems, &mut told.logs_inspected, &self.secrets));
        problems.sort_by_key(|problem| problem.fault.rank());
        let mut inspection = Inspection {
            tree,
            widths,
            problems,
            fixed: Vec::new(),
            not_again: outdated,
            is_repeat: false,
            times: loading.times,
            unlisted: gaps.unlisted,
            unjudged: gaps.unjudged,
            is_partial: gaps.is_partial,
        };
        compare(&mut inspection, &mut told.inspected);
        Ok(Data::Inspection(Box::new(inspection)))
    }

    async fn inspect_element(&mut self, tab: &Tab, target: &Target, width: u32) -> Outcome<ElementAtWidth> {
        let (key, matches) = self.resolve_even_hidden(target).await?;
        let layout = tab.layout(key).await?;
        let placing = ["z-index".to_owned(), "position".to_owned()];
        let hiding = layout.hidden.as_ref().and_then(|hidden| Some((hidden.by.key()?, &hidden.properties[..])));
        let question = hiding.or(layout.cover.as_ref().and_then(|cover| Some((cover.key()?, &placing[..]))));
        let cause = tab.deciding_rules(question.as_slice()).await.pop().flatten();
        Ok(ElementAtWidth { width, matches, layout, cause, rules: tab.rules(key).await })
    }
}

/// Adds what is wrong at the width that the viewport now has.
async fn audit_at(tab: &Tab, width: u32, problems: &mut Vec<Problem>, gaps: &mut Audit) -> Outcome {
    let audit = tab.audit().await?;
    gaps.unlisted = gaps.unlisted.max(audit.unlisted);
    gaps.unjudged = gaps.unjudged.max(audit.unjudged);
    gaps.is_partial |= audit.is_partial;
    let known: HashMap<String, usize> =
        problems.iter().zip(0..).map(|(problem, index)| (problem.identity.clone(), index)).collect();
    let before = problems.len();
    for problem in with_identities(audit.findings, &[width]) {
        match known.get(&problem.identity) {
            Some(&index) => problems[index].widths.push(width),
            None => problems.push(problem),
        }
    }

    // Which rule wins depends on the width, so it is asked now.
    let (mut groups, mut asked, mut indexes) = (HashSet::new(), Vec::new(), Vec::new());
    for (index, problem) in problems.iter().enumerate().skip(before) {
        if let Fault::Page(finding) = &problem.fault
            && let Some(blame) = &finding.blame
            && asked.len() < MOST_RULES
            && groups.insert(&finding.group)
        {
            asked.push(blame.question());
            indexes.push(index);
        }
    }
    let rules = tab.deciding_rules(&asked).await;
    for (index, rule) in indexes.into_iter().zip(rules) {
        problems[index].cause = rule.map(|rule| Cause::Rule(Box::new(rule)));
    }
    Ok(())
}

/// An element is known again by its selector and its words, since a reload or an update may make it anew.
fn with_identities(findings: Vec<Finding>, widths: &[u32]) -> Vec<Problem> {
    let mut counts: HashMap<String, usize> = HashMap::new();
    let problem = |finding: Finding| {
        let element = finding.element.as_ref().map(|element| (&element.selector, &element.words));
        // Other details, such as colours, may change while the fault stays.
        let detail = matches!(finding.kind, FindingKind::Picture | FindingKind::Overlay).then_some(&finding.detail);
        let name = format!("{:?} {element:?} {detail:?}", finding.kind);
        let alike = counts.entry(name.clone()).or_default();
        *alike += 1;
        let identity = format!("{name} {alike}");
        Problem { fault: Fault::Page(Box::new(finding)), cause: None, widths: widths.to_vec(), is_new: false, identity }
    };
    findings.into_iter().map(problem).collect()
}

/// Notes what is new and what is fixed since the page was last inspected, and remembers this inspection in its place.
fn compare(now: &mut Inspection, inspected: &mut Vec<Inspected>) {
    let mut kept = Inspected { url: now.tree.url.clone(), widths: now.widths.clone(), problems: Vec::new() };
    if let Some(index) = inspected.iter().position(|earlier| earlier.url == kept.url) {
        let earlier = inspected.remove(index);
        now.is_repeat = true;
        let known: HashSet<&String> = earlier.problems.iter().map(|problem| &problem.identity).collect();
        for problem in &mut now.problems {
            let was_tried =
                problem.widths.is_empty() || problem.widths.iter().any(|width| earlier.widths.contains(width));
            problem.is_new = was_tried && !known.contains(&problem.identity);
        }
        let present: HashSet<String> =
            now.problems.iter().chain(&now.not_again).map(|it| it.identity.clone()).collect();
        // Past the limit, what is not listed may still be there.
        let is_whole = now.unlisted == 0 && !now.is_partial;
        for mut problem in earlier.problems.into_iter().filter(|problem| !present.contains(&problem.identity)) {
            if problem.fault.is_event() {
                now.not_again.push(problem);
                continue;
            }
            if is_whole && problem.widths.iter().any(|width| now.widths.contains(width)) {
                now.fixed.push(problem.clone());
            }
            problem.widths.retain(|width| !now.widths.contains(width));
            if !problem.widths.is_empty() {
                kept.problems.push(problem);
            }
        }
        kept.widths.extend(earlier.widths.into_iter().filter(|width| !now.widths.contains(width)));
    }
    kept.problems.extend(now.problems.iter().cloned());
    inspected.push(kept);
    inspected.drain(..inspected.len().saturating_sub(MOST_PAGES));
}
