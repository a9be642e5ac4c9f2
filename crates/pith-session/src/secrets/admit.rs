//! The check before a text that may name secrets is entered: they must be allowed there, and codes must be fresh.

use pith_browser::policy::Pattern;
use pith_browser::tab::Fence;
use url::Url;

use super::Authenticator;
use crate::{ActionError, Outcome, Session};

/// Where a text is about to go.
#[derive(Clone, Copy)]
pub enum Recipient<'a> {
    /// A field of the document with this number.
    Document(u32),
    /// Whatever has the keyboard.
    Keyboard,
    /// The tab's own document.
    Tab,
    /// This address, if it is known.
    Address(Option<&'a Url>),
    /// Every site that a cookie is sent to.
    Cookie {
        /// With a leading dot, subdomains get it too.
        domain: &'a str,
        /// It is sent only over HTTPS.
        secure: bool,
    },
}

impl Recipient<'_> {
    fn is_covered_by(self, site: &Pattern, address: &Url) -> bool {
        match self {
            // A cookie knows no ports.
            Self::Cookie { domain, .. } => {
                Pattern { port: None, ..site.clone() }.matches(address) && (site.subdomains || !domain.starts_with('.'))
            }
            _ => site.matches(address),
        }
    }
}

impl Session {
    /// Fails if a text names a secret that is bound to other sites. To be called before [`Session::reveal`] gives the text
    /// to a page. While the fence is kept, no key goes to another site either.
    pub async fn admit(&mut self, text: &str, to: Recipient<'_>) -> Outcome<Option<Fence>> {
        let named = self.secrets_in(text);
        let mut bound = self.config().secret_origins.clone();
        bound.retain(|(name, _)| named.iter().any(|(each, _)| each == name));
        if !bound.is_empty() {
            let address = Box::pin(self.address_of(to)).await?;
            for (name, sites) in &bound {
                if !address.as_ref().is_some_and(|address| sites.iter().any(|site| to.is_covered_by(site, address))) {
                    let origin = address.map(|address| address.origin()).filter(url::Origin::is_tuple);
                    let origin = origin.map(|origin| origin.ascii_serialization());
                    return Err(ActionError::SecretElsewhere { name: name.clone(), sites: sites.clone(), origin });
                }
            }
        }
        for (name, value) in named {
            if let Some(Ok(authenticator)) = Authenticator::read(&value) {
                let code = authenticator.fresh_code().await;
                self.learn_secret(&name, &code);
                self.codes.insert(name, code);
            }
        }
        if bound.is_empty() || !matches!(to, Recipient::Document(_) | Recipient::Keyboard) {
            return Ok(None);
        }
        Ok(Some(self.tab().await?.fence_text(bound.into_iter().map(|(_, sites)| sites).collect())))
    }

    async fn address_of(&mut self, recipient: Recipient<'_>) -> Outcome<Option<Url>> {
        Ok(match recipient {
            Recipient::Document(doc) => self.tab().await?.document_origin(doc).await?,
            Recipient::Keyboard => self.tab().await?.focused_origin().await?,
            Recipient::Tab => self.tab().await?.origin().await?,
            Recipient::Address(address) => address.cloned(),
            Recipient::Cookie { domain, secure } => {
                let scheme = if secure { "https" } else { "http" };
                Url::parse(&format!("{scheme}://{}", domain.trim_start_matches('.'))).ok()
            }
        })
    }

    /// An address with the secrets that it names, if they are allowed there.
    pub async fn reveal_in_address(&mut self, text: &str) -> Outcome<String> {
        let address = crate::address(&self.reveal(text), self.config().folders.unrestricted).ok();
        match self.admit(text, Recipient::Address(address.as_ref())).await {
            Ok(_) => Ok(self.reveal(text)),
            // A secret may be a part of the host, where it is spelt in ways that are not hidden.
            Err(ActionError::SecretElsewhere { name, sites, origin }) => {
                let origin = origin.filter(|origin| text.starts_with(origin));
                Err(ActionError::SecretElsewhere { name, sites, origin })
            }
            Err(error) => Err(error),
        }
    }
}
