//! Whether a record whose facts have changed is still the same record.
//!
//! Much turns on whether it has kept an *anchor*: a fact that could name it, and that no record beside it has.

use std::collections::HashMap;

use super::ages::{self, Drift};
use super::facts::{Fact, Kind, are_equal, lacking};
use super::knowledge::Knowledge;
use super::record::all_facts;
use crate::tree::Node;

/// So many texts of a series are searched for one that differs from a record's only in its age.
const MOST_COMPARED: usize = 2000;

/// What all the records of a series say.
#[derive(Default)]
pub(super) struct Series {
    counts: HashMap<Box<str>, usize>,
    /// How many of their facts a digest has shown.
    shown: usize,
}

impl Series {
    pub fn of(series: &Node, knowledge: &Knowledge) -> Self {
        let mut all = Self::default();
        for fact in all_facts(series) {
            all.shown += usize::from(knowledge.was_shown_in(&fact, fact.owner));
            *all.counts.entry(fact.id().into()).or_default() += 1;
        }
        all
    }
}

/// A record as the reader was told it, and what stands in its place now.
pub(super) struct Comparison<'a> {
    pub told: &'a [Fact],
    pub now: &'a [Fact],
    pub series: &'a Series,
    /// Whether the series has as many members as it had.
    pub has_same_length: bool,
    /// Whether this call has worked a control of the record.
    pub was_worked: bool,
    pub knowledge: &'a Knowledge,
    /// The path to the element that the record is in, or in a flat list that its control is in.
    pub path: &'a [&'a Node],
}

impl Comparison<'_> {
    pub fn is_same_record(&self) -> bool {
        if are_equal(self.told, self.now) {
            return true;
        }
        let has_anchor = self.has_anchor();
        let (lost, gained) = self.unexplained(has_anchor);
        if lost.is_empty() && gained.is_empty() {
            return true;
        }
        let lead = self.told.iter().find(|fact| fact.can_name());
        let has_lead = lead.is_some_and(|lead| !lost.iter().any(|fact| fact.id() == lead.id()));
        if self.was_worked && has_lead && (has_anchor || self.now.iter().any(|fact| self.knowledge.is_own(fact))) {
            return true;
        }
        if !gained.is_empty() && gained.iter().all(|fact| self.was_shown(fact)) {
            // When many records change at once, a digest says what is new but not which ref now has it.
            let has_moved = !lost.is_empty() && lost.iter().all(|fact| self.is_elsewhere(fact));
            let own_shown = self.now.iter().filter(|fact| self.knowledge.was_shown_in(fact, fact.owner)).count();
            if has_anchor || lost.is_empty() || !has_moved && (has_lead || self.series.shown <= own_shown) {
                return true;
            }
        }
        // A record may gain a badge or lose one, unless it is then a neighbour that reads as this one did.
        let is_blank = lead.is_some() && !self.now.iter().any(Fact::can_name);
        let has_moved = !has_anchor && lead.is_some() && self.told.iter().all(|fact| self.is_elsewhere(fact));
        (lost.is_empty() || gained.is_empty()) && !is_blank && !has_moved
    }

    /// Whether all that differs is due to time, or to what the reader entered.
    pub fn is_explained(&self) -> bool {
        let (lost, gained) = self.unexplained(false);
        self.told.len() == self.now.len() && lost.is_empty() && gained.is_empty()
    }

    pub fn has_anchor(&self) -> bool {
        let is_kept = |fact: &Fact| self.told.iter().any(|told| told.id() == fact.id());
        self.now.iter().any(|fact| fact.can_name() && is_kept(fact) && !self.is_elsewhere(fact))
    }

    /// Whether it still says what it was first named by, or that at another age.
    pub fn has_kept_name(&self) -> bool {
        let Some(lead) = self.told.iter().find(|fact| fact.can_name()) else { return true };
        self.now.iter().any(|fact| fact.id() == lead.id() || ages::drift(&lead.text, &fact.text).is_some())
    }

    /// Whether another record of the series has the fact.
    fn is_elsewhere(&self, fact: &Fact) -> bool {
        let own = self.now.iter().filter(|own| own.id() == fact.id()).count();
        self.series.counts.get(fact.id()).is_some_and(|&count| count > own)
    }

    /// Whether a digest has shown the fact, in its own element or in a line of one around that.
    fn was_shown(&self, fact: &Fact) -> bool {
        let within = self.path.last().and_then(|member| member.path_to(fact.owner)).unwrap_or_default();
        let mut around = self.path.iter().chain(&within).map(|node| node.key).chain([fact.owner]);
        around.any(|element| self.knowledge.was_shown_in(fact, element))
    }

    /// The facts that went and those that came, other than by time or by the reader's own entries.
    fn unexplained(&self, has_anchor: bool) -> (Vec<&Fact>, Vec<&Fact>) {
        let (mut lost, mut gained) = (lacking(self.told, self.now), lacking(self.now, self.told));
        if lost.is_empty() && gained.is_empty() {
            // Only the order differs, as between "Ann, Bob" and "Bob, Ann" under From and To.
            (lost, gained) = self.told.iter().zip(self.now).filter(|(told, now)| told.id() != now.id()).unzip();
        }
        for own in self.now.iter().filter(|fact| self.knowledge.is_own(fact)) {
            lost.retain(|fact| fact.owner != own.owner);
            gained.retain(|fact| fact.owner != own.owner);
        }
        // An empty field that the page fills has lost nothing.
        lost.retain(|fact| !fact.text.is_empty());
        gained.retain(|new| {
            let origin = lost.iter().position(|old| self.may_become(old, new, has_anchor));
            origin.map(|at| lost.remove(at)).is_none()
        });
        (lost, gained)
    }

    fn may_become(&self, old: &Fact, new: &Fact, has_anchor: bool) -> bool {
        if old.kind != new.kind || new.kind == Kind::Value {
            return false;
        }
        if new.kind != Kind::Text && has_anchor {
            return true;
        }
        if old.moment != new.moment {
            return has_anchor && ages::are_ages(&old.text, &new.text);
        }
        match ages::drift(&old.text, &new.text) {
            Some(Drift::Aged) if self.has_same_length => true,
            Some(_) => has_anchor || self.is_own_anchor(new),
            None => {
                let is_lead = self.now.iter().find(|fact| fact.can_name()).is_some_and(|lead| lead.id() == new.id());
                has_anchor && !is_lead && ages::counts_up(&old.text, &new.text)
            }
        }
    }

    /// Whether a text such as `Ann, 2 minutes ago` names its record by what it says beside its age.
    fn is_own_anchor(&self, fact: &Fact) -> bool {
        let Some(rest) = ages::without_ages(&fact.text).filter(|rest| rest.contains(char::is_alphabetic)) else {
            return false;
        };
        let mut others = self.series.counts.keys().filter(|text| **text != fact.text).take(MOST_COMPARED);
        !self.is_elsewhere(fact) && others.all(|text| ages::without_ages(text).as_ref() != Some(&rest))
    }
}
