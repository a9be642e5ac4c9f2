//! What scripts need beside the other actions: properties of a locator's matches, and functions called on them.

use pith_browser::Error;
use pith_browser::locator::Locator;
use pith_browser::tab::{Property, Queried};
use pith_view::Stale;
use pith_view::named::Want;
use serde_json::{Value, json};

use crate::action::{Call, Quantity};
use crate::data::Evaluated;
use crate::elements::Readiness;
use crate::{ActionError, Data, Outcome, Performed, Session, Target};

impl Quantity {
    fn allows(self, count: usize) -> bool {
        match self {
            Self::Any | Self::All => true,
            Self::AtMostOne => count <= 1,
            Self::One => count == 1,
        }
    }
}

impl Session {
    /// A selector for the element that a ref or a name means. A longer selector can start with it.
    pub async fn selector_of(&mut self, text: &str) -> Outcome<String> {
        let element = self.resolve(&Target::Text(text.to_owned()), Want::Any).await?;
        Ok(self.tab().await?.selector_of(element.key))
    }

    async fn locator_of(&mut self, target: &Target) -> Outcome<Locator> {
        match target {
            Target::Text(text) => Ok(Locator::parse(&self.selector_of(text).await?)?),
            Target::Locator { locator, .. } => Ok(Locator::from_object(locator)?),
            Target::Described(_) => {
                let element = self.resolve(target, Want::Any).await?;
                Ok(Locator::parse(&self.tab().await?.selector_of(element.key))?)
            }
        }
    }

    pub(crate) async fn query(&mut self, target: &Target, property: &Property, quantity: Quantity) -> Outcome<Data> {
        if matches!(property, Property::InnerHtml | Property::OuterHtml | Property::Attribute(_)) {
            self.learn_passwords().await?;
        }
        let queried = self.query_matches(target, property, quantity).await?;
        Ok(Data::Evaluated(Evaluated::Json(json!(queried).to_string())))
    }

    async fn query_matches(&mut self, target: &Target, property: &Property, quantity: Quantity) -> Outcome<Queried> {
        let patience = self.action_patience();
        loop {
            let locator = match self.locator_of(target).await {
                Err(ActionError::Stale(Stale::Gone { .. } | Stale::Replaced { .. })) if quantity.allows(0) => {
                    return Ok(Queried::default());
                }
                locator => locator?,
            };
            let tab = self.tab().await?;
            match tab.query(&locator, property, quantity == Quantity::All).await {
                Ok(queried) if quantity.allows(queried.count) => return Ok(queried),
                // This fails, and names the candidates, unless the page has changed meanwhile.
                Ok(_) => drop(self.resolve_when(target, Want::Any, Readiness::Present).await?),
                // The page is between two documents.
                Err(Error::Navigated | Error::Gone | Error::Loading) => drop(tab.arrive().await?),
                Err(error) => return Err(error.into()),
            }
            patience.pause_or(Error::Navigated).await?;
        }
    }

    pub(crate) async fn call_function(&mut self, call: &Call) -> Outcome<Data> {
        let mut elements = None;
        if let Some((target, quantity)) = &call.elements {
            self.query_matches(target, &Property::Nothing, *quantity).await?;
            if call.works_element() {
                // A flow describes the element by its record, as it does for any other input.
                self.resolve_when(target, Want::Any, Readiness::Present).await?;
            }
            elements = Some((self.locator_of(target).await?, *quantity == Quantity::All));
        }
        self.learn_passwords().await?;
        let tab = self.begin_input().await?;
        let elements = elements.as_ref().map(|(locator, of_all)| (locator, *of_all));
        let result = evaluated(tab.call_function(&call.source, call.argument.as_ref(), elements).await)?;
        // Most only read, and then there is nothing to wait for.
        if call.works_element() || tab.is_touched().await {
            let (locator, of_all) = elements.unzip();
            let (source, argument) = (call.source.clone(), call.argument.clone().unwrap_or(Value::Null));
            let called =
                Performed::Called { source, argument, locator: locator.cloned(), of_all: of_all == Some(true) };
            self.complete(&tab, Ok(()), called).await?;
        } else {
            tab.end();
        }
        Ok(Data::Evaluated(result))
    }

    pub(crate) async fn finish_call(&mut self) -> Outcome<Option<Data>> {
        let outcome = self.tab().await?.finish_call().await;
        Ok(outcome.map(evaluated).transpose()?.map(Data::Evaluated))
    }
}

/// What came of a function in the page. Leaving the page, or opening a dialog, is no failure.
pub(super) fn evaluated(outcome: pith_browser::Result<String>) -> Outcome<Evaluated> {
    match outcome {
        Ok(json) => Ok(Evaluated::Json(json)),
        Err(Error::Navigated) => Ok(Evaluated::LeftPage),
        Err(Error::Dialog) => Ok(Evaluated::OpenedDialog),
        Err(Error::Script(thrown)) => Err(ActionError::ScriptThrew(thrown)),
        Err(error) => Err(error.into()),
    }
}
