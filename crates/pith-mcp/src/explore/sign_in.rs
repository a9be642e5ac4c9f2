//! Signing in: the one form that the explorer submits.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use pith_browser::tab::{Settled, SignInForm};
use pith_session::Recipient;
use pith_view::Role;
use pith_view::text::{clip, quote};
use pith_view::tree::{Flags, Node};
use regex::Regex;
use url::Url;

use super::plan::{Seen, page_key};
use super::problem::{Outcome, Problem};
use super::visit::Visitor;

/// How long a form may stay on the page after it was sent: without a sign of work, and with one.
const QUIET_WAIT: Duration = Duration::from_secs(4);
const BUSY_WAIT: Duration = Duration::from_secs(20);
/// How often the page is looked at meanwhile.
const LOOK_INTERVAL: Duration = Duration::from_millis(150);
/// How much of a refusal is read, and how much is quoted: a sentence or two.
const MESSAGE_BYTES: usize = 300;
const MESSAGE_CHARS: usize = 200;
/// In bytes. A page with less text than this, which speaks of a failed sign-in, is about nothing else.
const SHORT_PAGE: usize = 400;

#[derive(Clone)]
pub struct Credentials {
    pub username: String,
    pub password: String,
}

/// Where the explorer first signed in. No other form is ever given the password: it may be one that deletes the account.
pub struct SignInPage {
    form: SignInForm,
    title: String,
    key: String,
}

fn failed(why: &str) -> Problem {
    format!("the sign-in failed: {why}. Check LIVE_APPLICATION_USERNAME and LIVE_APPLICATION_PASSWORD").into()
}

impl Visitor<'_> {
    async fn form(&mut self) -> Outcome<Option<SignInForm>> {
        Ok(self.tab().await?.sign_in_form().await?)
    }

    /// Opens the application, signs in if there are credentials and a form for them, and says whether it did.
    pub async fn enter(&mut self, start: &Url) -> Outcome<bool> {
        self.load(start).await?;
        let menus: Vec<Seen> = self.tab().await?.menu_entries().await?;
        let mut form = self.form().await?;
        if self.credentials.is_none() && form.is_some() && Seen::are_few(&menus) {
            let how = "set LIVE_APPLICATION_USERNAME and LIVE_APPLICATION_PASSWORD, or give --username and --password";
            return Err(format!("the application asks to sign in: {how}").into());
        }
        let mut by_link = false;
        if self.credentials.is_some()
            && form.is_none()
            && let Some(link) = self.tab().await?.sign_in_link().await?
        {
            self.click(&link).await?;
            (form, by_link) = (self.form().await?, true);
        }
        let Some(form) = form.filter(|_| self.credentials.is_some()) else {
            return match self.status().await? {
                _ if by_link => {
                    Err("the sign-in failed: the page behind its link has no form for a user name and a password"
                        .into())
                }
                Some(status) => Err(format!("{start} answered {status}; check the address").into()),
                None => Ok(false),
            };
        };
        let (title, key) = (self.session.look().await?.title.clone(), page_key(&self.address().await?));
        let is_elsewhere = key != page_key(start);
        self.sign_in_page = Some(SignInPage { form, title, key });
        self.sign_in().await?;
        // The sign-in may not lead back to the page that was asked for.
        if is_elsewhere && start.path() != "/" && page_key(&self.address().await?) != page_key(start) {
            self.reach(start).await?;
        }
        Ok(true)
    }

    /// Whether the page is the sign-in again, though another was asked for.
    pub(super) async fn is_signed_out(&mut self, asked: &Url) -> Outcome<bool> {
        let (form, (_, title)) = (self.form().await?, self.tab().await?.place().await?);
        let title = self.session.secrets().hide(&title);
        Ok(self.sign_in_page.as_ref().is_some_and(|page| {
            Some(&page.form) == form.as_ref()
                && page.title == title
                && (page.key != page_key(asked) || asked.path() == "/")
        }))
    }

    /// Fills in and sends the form on the page, and then its second step if it asks for the user alone.
    pub(super) async fn sign_in(&mut self) -> Outcome {
        let Some(Credentials { username, password }) = self.credentials.clone() else { return Ok(()) };
        for _ in 0..2 {
            let form = self.form().await?.ok_or_else(|| failed("no field for the password came up"))?;
            let mut last = None;
            for (field, text) in [(&form.user, &username), (&form.password, &password)] {
                let Some(field) = field else { continue };
                let target =
                    self.find(field).await?.ok_or_else(|| failed("its form changed while it was filled in"))?;
                // A credential that is also a bound secret keeps to that secret's sites.
                let _fence = match self.session.bound_name_of(text).map(str::to_owned) {
                    Some(name) => self.session.admit(&name, Recipient::Document(target.key.doc)).await?,
                    None => None,
                };
                self.work(&target, async |tab| tab.fill(target.key, text, None).await).await?;
                last = Some(target);
            }
            let before = self.messages().await?;
            match (&form.submit, last) {
                (Some(button), _) => self.click(button).await?,
                (None, Some(field)) => self.work(&field, async |tab| tab.press_on(field.key, "Enter").await).await?,
                (None, None) => break,
            }
            self.wait_for_verdict(&form, &before).await?;
            if form.password.is_some() {
                return self.check_arrival().await;
            }
        }
        Err(failed("no field for the password came up"))
    }

    /// Waits for a form that was sent to go. It is a failure if it stays.
    async fn wait_for_verdict(&mut self, sent: &SignInForm, before: &[String]) -> Outcome {
        let began = Instant::now();
        loop {
            self.come_to_rest().await?;
            if self.form().await?.is_none_or(|form| form.password != sent.password) {
                return Ok(());
            }
            let messages = self.messages().await?;
            let tab = self.tab().await?;
            let pending = tab.state().read(|state| {
                state.navigating
                    || state.requests.iter().any(|request| request.method == "POST" && request.ended.is_none())
            });
            let limit = if pending || tab.settle().await.is_ok_and(|settled| settled != Settled::Quiet) {
                BUSY_WAIT
            } else {
                QUIET_WAIT
            };
            if began.elapsed() > limit {
                let said = messages.iter().find(|message| !before.contains(message)).or(messages.first());
                return Err(failed(
                    &said.map_or("its form is still there".into(), |said| format!("the page says {}", quote(said))),
                ));
            }
            tokio::time::sleep(LOOK_INTERVAL).await;
        }
    }

    async fn messages(&mut self) -> Outcome<Vec<String>> {
        let tree = self.session.look().await?;
        let messages = tree.root.select(&|node: &Node| node.role == Role::Alert || node.is(Flags::MESSAGE));
        Ok(messages
            .into_iter()
            .map(|node| clip(&node.content(MESSAGE_BYTES), MESSAGE_CHARS).into_owned())
            .filter(|text| !text.is_empty())
            .collect())
    }

    /// The form has gone; what came in its place may still be a refusal.
    async fn check_arrival(&mut self) -> Outcome {
        static REFUSAL: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r"(?i)\b(invalid|incorrect|wrong|bad) (user|log|e-?mail|password|credentials)|(login|log.in|sign.in|authentication) failed|access denied|two.factor|verification code|one.time (code|password)";
            Regex::new(pattern).expect("a valid pattern")
        });
        let text = self.session.look().await?.root.content(SHORT_PAGE);
        if text.len() < SHORT_PAGE && REFUSAL.is_match(&text) {
            return Err(failed(&format!("the page says {}", quote(&clip(&text, MESSAGE_CHARS)))));
        }
        self.status().await?.map_or(Ok(()), |status| Err(failed(&format!("the server answered {status}"))))
    }
}
