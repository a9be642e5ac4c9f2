//! What the explorer asks of a page: its menus, forms and way of signing in.

use std::collections::HashSet;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};

use super::Tab;
use crate::error::Result;
use crate::locator::Locator;

/// What a page says outside its menus.
#[derive(Debug, Deserialize)]
pub struct Gist {
    /// Its headings, joined.
    pub headings: String,
    /// The words of its text.
    pub words: HashSet<String>,
}

/// The parts of a sign-in form. One of two steps lacks some.
#[derive(Clone, Debug, PartialEq)]
pub struct SignInForm {
    /// The field for the user's name.
    pub user: Option<Locator>,
    /// The field for the password.
    pub password: Option<Locator>,
    /// The button that sends it.
    pub submit: Option<Locator>,
}

fn locator_of(steps: &Value) -> Option<Locator> {
    Locator::from_hops(vec![steps.clone()])
}

impl Tab {
    async fn survey<T: DeserializeOwned>(&self, method: &str) -> Result<T> {
        self.ask(method, json!({"options": self.locate_options()})).await
    }

    /// The page's sign-in form, if it has one.
    pub async fn sign_in_form(&self) -> Result<Option<SignInForm>> {
        let parts: Option<Value> = self.survey("signInForm").await?;
        Ok(parts.map(|parts| SignInForm {
            user: locator_of(&parts["user"]),
            password: locator_of(&parts["password"]),
            submit: locator_of(&parts["submit"]),
        }))
    }

    /// The link that leads to the sign-in, if the page has one.
    pub async fn sign_in_link(&self) -> Result<Option<Locator>> {
        Ok(locator_of(&self.survey("signInLink").await?))
    }

    /// The entries of the page's menus, each read into the explorer's own type.
    pub async fn menu_entries<Entry: DeserializeOwned>(&self) -> Result<Vec<Entry>> {
        self.survey("menuEntries").await
    }

    /// The page's forms with their fields, each read into the explorer's own type.
    pub async fn forms<Form: DeserializeOwned>(&self) -> Result<Vec<Form>> {
        self.survey("forms").await
    }

    /// What the page says outside its menus.
    pub async fn gist(&self) -> Result<Gist> {
        self.survey("gist").await
    }

    /// Keeps the page from submitting a form at the next click.
    pub async fn hold_still(&self) -> Result<()> {
        self.survey::<IgnoredAny>("holdStill").await.map(drop)
    }

    /// Follows the page's own link to an address, as a router needs, and says whether there is one.
    pub async fn follow_link(&self, address: &str) -> Result<bool> {
        self.ask("follow", address.into()).await
    }
}
