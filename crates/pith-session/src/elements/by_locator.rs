//! Looking for what a locator object matches.

use std::sync::Arc;
use std::time::Duration;

use pith_browser::Error;
use pith_browser::locator::Locator;
use pith_browser::tab::{Matches, Probe, Question};
use pith_view::tree::Tree;
use serde_json::Value;

use super::resolve::{MOST_CANDIDATES, Readiness};
use super::{Element, Target};
use crate::patience::Patience;
use crate::{ActionError, Candidate, Outcome, Session};

/// The search for one locator.
pub(crate) struct LocatorSearch<'a> {
    object: &'a Value,
    locator: Locator,
    pub patience: Patience,
    /// How long a cover is waited for to go. A dialog never goes by itself, so this is short unless the target asks.
    cover_limit: Duration,
}

impl<'a> LocatorSearch<'a> {
    pub fn new(session: &mut Session, target: &'a Target) -> Outcome<Self> {
        let Target::Locator { locator: object, timeout_ms } = target else { return Err(ActionError::NeedsLocator) };
        let locator = Locator::from_object(object)?;
        let patience = session.locator_patience(*timeout_ms);
        let cover_limit = if timeout_ms.is_some() { patience.limit } else { session.action_patience().limit };
        Ok(Self { object, locator, patience, cover_limit: cover_limit.min(patience.limit) })
    }

    /// Asks the page once. `None` if it is between two documents or busy, and there is time to ask again.
    async fn probe(&self, session: &mut Session, question: Question) -> Outcome<Option<Probe>> {
        let is_last = self.patience.is_over();
        session.follow_closing().await;
        match session.tab().await?.probe(&self.locator, question).await {
            Ok(probe) => Ok(Some(probe)),
            Err(Error::Navigated | Error::Gone | Error::Loading | Error::Stuck) if !is_last => Ok(None),
            Err(Error::Script(fault)) => {
                Err(ActionError::LocatorThrew { locator: Box::new(self.object.clone()), fault })
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Asks the page until the answer passes the test or time is up, and gives the last answer.
    pub async fn probe_until(
        &self,
        session: &mut Session,
        question: Question,
        test: impl Fn(&Probe) -> bool,
    ) -> Outcome<Probe> {
        loop {
            let is_last = self.patience.is_over();
            match self.probe(session, question).await? {
                Some(probe) if is_last || test(&probe) => return Ok(probe),
                _ => self.patience.pause().await,
            }
        }
    }

    pub fn no_match(&self) -> ActionError {
        ActionError::NoLocatorMatch { locator: Box::new(self.object.clone()), waited: self.patience.limit }
    }

    /// A fresh capture with the matches in it, of which there is at least one. `None` if they may yet come, or the
    /// only one may yet become ready.
    pub async fn matches(&self, session: &mut Session, readiness: Readiness) -> Outcome<Option<(Arc<Tree>, Matches)>> {
        let is_last = self.patience.is_over();
        let Some(probe) = self.probe(session, Question::State).await? else { return Ok(None) };
        let is_ready = probe.count > 1 || probe.usable || probe.count == 1 && readiness == Readiness::Present;
        if !is_ready && !is_last {
            return Ok(None);
        }
        if probe.count == 0 {
            return Err(self.no_match());
        }
        let tree = session.look().await?;
        match session.tab().await?.locate(tree.root.key.doc, &self.locator).await {
            Ok(matches) if matches.count > 0 => Ok(Some((tree, matches))),
            Ok(_) | Err(Error::Gone) if !is_last => Ok(None),
            Ok(_) => Err(self.no_match()),
            Err(error) => Err(error.into()),
        }
    }

    /// The one element that matches, or `None` if it is worth waiting for.
    pub(super) async fn look(&self, session: &mut Session, readiness: Readiness) -> Outcome<Option<Element>> {
        let Some((tree, matches)) = self.matches(session, readiness).await? else { return Ok(None) };
        if matches.count > 1 {
            let tab = session.tab().await?;
            let mut first = Vec::new();
            for found in matches.first.iter().take(MOST_CANDIDATES) {
                let locator = tab.suggest(found.key).await.ok();
                first.push(Candidate { node: found.node, visible: found.visible, locator });
            }
            let locator = Box::new(self.object.clone());
            return Err(ActionError::AmbiguousLocator { locator, count: matches.count, tree, first });
        }
        let only = matches.first[0];
        let is_covered = readiness == Readiness::Usable && tree.covered.contains(&only.node);
        if is_covered && self.patience.elapsed() < self.cover_limit {
            return Ok(None);
        }
        Ok(Some(Element::located(&tree, only, &self.locator.to_typescript())))
    }
}
