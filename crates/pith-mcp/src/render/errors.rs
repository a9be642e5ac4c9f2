//! Why an action failed, and what to do next. The matches are exhaustive, so a new error needs its words too.

use std::sync::Arc;

use pith_browser::policy::Pattern;
use pith_browser::{Error, NetworkError, NetworkErrorKind};
use pith_session::action::{Direction, LoadStage};
use pith_session::files::{FULLEST_OUTPUT, FileError};
use pith_session::{ActionError, BadAddress, Target};
use pith_view::text::counted;
use pith_view::tree::Tree;
use pith_view::{Safe, safe};

use super::voice::{Reader, Voice, advised};

/// How a reader with only the locator tools answers a dialog.
pub(super) const ANSWER_BY_KEY: &str =
    "locatorPress with the key Enter accepts it; Escape, or any other call, dismisses it";

/// How a script names an element.
pub(super) const SCRIPT_LOCATORS: &str =
    "write one such as page.getByRole('button', {name: 'Save'}) or page.locator('#save')";

/// A failure in words.
#[derive(Default)]
pub struct Explanation {
    pub cause: Safe,
    /// The next step; empty if there is none that the reader could take.
    pub advice: Safe,
    /// Lines that follow, such as candidates, each after a line break.
    pub details: Safe,
    /// The page that its marks are about.
    pub tree: Option<Arc<Tree>>,
}

impl Explanation {
    pub(super) fn new(cause: impl Into<Safe>, advice: impl Into<Safe>) -> Self {
        Self { cause: cause.into(), advice: advice.into(), ..Self::default() }
    }

    /// All of it as one text.
    pub fn text(&self) -> Safe {
        safe!("{}{}", advised(self.cause.clone(), self.advice.clone()), self.details)
    }
}

fn say(cause: impl Into<Safe>, advice: impl Into<Safe>) -> Explanation {
    Explanation::new(cause, advice)
}

impl Voice<'_> {
    /// The cause of a failure and the next step.
    pub fn explain(self, error: &ActionError) -> Explanation {
        use ActionError as E;
        match error {
            E::Browser(error) => self.browser_error(error),
            E::File(error) => self.file_error(error),
            E::BadAddress(error) => self.bad_address(error),
            E::TimedOut(allowance) => {
                say(safe!("not finished after {} s", allowance.as_secs()), "look at the page before you try again")
            }

            E::EmptyTarget => say("`target` is empty", "give a ref such as e3, or the control's name"),
            E::TargetTooLong => say("`target` is too long", "give a ref or a name"),
            E::Stale(stale) => self.stale(stale),
            E::InOtherTab { handle, tab } => say(
                safe!("{} is in tab {}", self.inline(handle, 20), tab),
                self.advice("select that with browser_tabs first"),
            ),
            E::NoMatch { name, want, tree, miss } => self.no_match(name, *want, tree, miss),
            E::Ambiguous { name, count, tree, first } => self.ambiguous(name, *count, tree, first),
            E::BadLocator(error) if self.reader == Reader::Script => say(Safe::block(error.problem()), SCRIPT_LOCATORS),
            E::Drifted { element, described, drift } => self.drifted(element, described, drift),
            E::BadLocator(error) => say(Safe::block(&error.to_string()), ""),
            E::LocatorThrew { locator, fault } => self.locator_threw(locator, fault),
            E::NeedsLocator => say(
                "this needs a locator",
                self.by_script(SCRIPT_LOCATORS, r#"give an object such as {"kind":"text","value":"Save"}"#),
            ),
            E::NoLocatorMatch { locator, waited } => say(
                safe!("nothing matches {} after {} ms", self.locator_object(locator), waited.as_millis()),
                self.by_script(
                    "browser_snapshot shows what is there",
                    "pageSnapshot shows what is there; inside an iframe, add frameSelector",
                ),
            ),
            E::AmbiguousLocator { locator, count, tree, first } => self.ambiguous_locator(locator, *count, tree, first),

            E::Detached(element) => {
                say(safe!("{} left the page before it could be used", element.label), "name it again")
            }
            E::Covered { element, tree, by, text } => self.covered(element, tree.as_ref(), *by, text),
            E::Unusable { element, why } => self.unusable(&element.label, why),
            E::NeedsTrueOrFalse(element) => {
                say(safe!("{} is ticked or not", element.label), r#"give "true" or "false""#)
            }
            E::ChoiceRefused { element, shows } => {
                let cause = safe!("{} still shows {}", element.label, self.quoted(shows, 60));
                say(safe!("{}: the page refused the choice, or acted on it and reset", cause), "")
            }
            E::TextUndone { element, holds } => {
                let cause = safe!("{} is now holding {}", element.label, self.held(holds));
                say(safe!("{}: the page undid or changed what was entered", cause), "")
            }
            E::TickUndone { element, wanted } => {
                let state = if *wanted { "not ticked" } else { "ticked" };
                say(safe!("{} is {} again: the page undid the change", element.label, state), "")
            }
            E::InField { index, target, cause } => self.in_field(*index, target, cause),
            E::SecretElsewhere { name, sites, origin } => self.secret_elsewhere(name, sites, origin.as_deref()),
            E::TypingTooSlow => say(
                "typing this would take longer than a call may",
                self.by_script("lower `delay`, or use fill", "lower delayMs, or use locatorFill"),
            ),
            E::WriteUnanswered { method, url, waited } => say(
                safe!(
                    "{} had no answer after {} s, and going on might lose it",
                    self.request_name(method, url),
                    waited.as_secs()
                ),
                "nothing more was done; see whether it was saved before you go on",
            ),

            E::Unreachable { url, error } => self.unreachable(url, error),
            E::NotLoaded { until, waited } => say(
                safe!("the page is open, but did not reach \"{}\" in {} ms", stage_name(*until), waited.as_millis()),
                self.by_script(
                    "wait for what you need with a locator's waitFor()",
                    "wait for what you need with pageWaitForLocator",
                ),
            ),
            E::NoHistory(Direction::Back) => {
                say("there is no earlier page in this tab", self.advice("use browser_navigate"))
            }
            E::NoHistory(Direction::Forward) => {
                say("there is no later page in this tab", self.advice("use browser_navigate"))
            }
            E::NoSuchTab { index, tabs } if *index < tabs.len() => Explanation {
                details: safe!(":\n{}", self.tabs(tabs)),
                ..say(safe!("tab {} had not been listed, so nothing was done; choose from these", index), "")
            },
            E::NoSuchTab { index, tabs } => {
                Explanation { details: safe!(":\n{}", self.tabs(tabs)), ..say(safe!("there is no tab {}", index), "") }
            }
            E::ForeignTab(index) => {
                say(safe!("tab {} is the user's own, and pith closes only what it opened", index), "")
            }
            E::TabTaken(index) => {
                say(safe!("another agent is working in tab {}", index), "open its address in a new tab instead")
            }
            E::TabAsleep(tab) => say(
                safe!(
                    "tab {} does not answer; it is asleep, or a dialog or a script holds it: {}",
                    tab.index,
                    self.tab(tab)
                ),
                "ask the user to click on that tab, or open its address in a new one",
            ),
            E::TabGone(index) => {
                say(safe!("tab {} has closed since it was listed", index), self.by_tools("see browser_tabs", ""))
            }
            E::TooManyTabs => say(
                safe!("{} tabs is the limit", pith_browser::state::MOST_TABS),
                self.advice("close some with browser_tabs"),
            ),
            E::TooManyContexts => say("too many isolated contexts", "use one again"),

            E::NoDialog => say("no alert, confirm or prompt is open", "for a dialog in the page, click its button"),
            E::NoChooser => say("no file chooser is open", "give the upload button as `target`"),
            E::OneFileOnly => say("this chooser takes one file", "give one path"),
            E::ScriptThrew(thrown) => say(safe!("the script threw {}", self.thrown(thrown)), ""),
            E::BadPattern(error) => say(Safe::block(&error.to_string()), ""),
            E::TextNotAwaited { text, present, waited } => {
                let state = if *present { "not on the page" } else { "still on the page" };
                let cause = safe!("{} is {} after {} s", self.quoted(text, 80), state, waited.as_secs());
                say(cause, "give a longer `time`, or look at the page")
            }
            E::NoLiveView(why) => say(
                safe!("the live view cannot listen on 127.0.0.1: {}", self.inline(why, 120)),
                "the user can start pith with --headed and work its window",
            ),
            E::Unmet(unmet) => self.unmet(unmet),
            E::NoTable => say("the page has no table to save", "give a list as `target`, or a .md filename"),

            E::NoSuchRequest(number) => {
                say(safe!("there is no request {}", number), self.advice("browser_network_requests gives the numbers"))
            }
            E::NoRequestBody => say("it has no body, or one of files or over 16 KB", ""),
            E::BodyGone => say("the browser no longer has that body", "make the request again"),
            E::BrokenFile => say("the browser sent a broken file", "try again"),
            E::Pdf(error) => {
                let (cause, advice) = self.pdf_error(*error);
                say(cause, advice)
            }
            E::NoSite => say("no site is open", "give a `domain`"),
            E::CookieRefused => {
                say("the browser did not keep the cookie", "`expires` must be ahead, and sameSite None needs `secure`")
            }
            E::NoWebStorage(thrown) => say(
                safe!("the page's storage cannot be used ({})", self.thrown(thrown)),
                "open a page of the site first",
            ),
            E::BadStorageState(fault) => say(self.inline(fault, 400), ""),
            E::TooManyRoutes(most) => {
                say(safe!("{} routes is the limit", most), self.advice("remove some with browser_unroute"))
            }
            E::NoEarlierPicture => {
                say("this tab has had no screenshot yet", "take one without `compare`, or name a file")
            }
            E::NotAPicture => say("the file to compare with is no picture", "name one that a screenshot saved"),
            E::NoTrace => say("no trace is running", self.advice("start one with browser_start_tracing")),
        }
    }

    /// What a script threw. The message and the start of its stack are within this length.
    fn thrown(self, thrown: &str) -> Safe {
        self.inline(thrown, 600)
    }

    fn in_field(self, index: usize, target: &Target, cause: &ActionError) -> Explanation {
        let name = match target {
            Target::Text(text) => self.inline(text, 40),
            Target::Locator { locator, .. } => self.locator_object(locator),
            Target::Described(described) => self.inline(&described.to_string(), 80),
        };
        let inner = self.explain(cause);
        let cause = match index {
            // `pith.form` sets each field as a step of its own, and the steps are counted already.
            0 if self.reader == Reader::Script => safe!("at field {}: {}", name, inner.cause),
            _ => safe!("{} filled; field {} ({}) failed: {}", counted(index, "field"), index + 1, name, inner.cause),
        };
        Explanation { cause, ..inner }
    }

    pub(super) fn browser_error(self, error: &Error) -> Explanation {
        match error {
            Error::Launch(words) | Error::Invalid(words) => say(Safe::block(words), ""),
            Error::Ended if self.is_guest => say(
                "the browser has closed, or has ended the connection",
                self.by_tools(
                    "once it runs again, browser_navigate connects anew",
                    "once it runs again, pageNavigate connects anew",
                ),
            ),
            Error::Ended => say(
                "the browser has ended, and its pages with it",
                self.by_tools("browser_navigate starts a new one", "pageNavigate starts a new one"),
            ),
            Error::Crashed => say(
                "the page has crashed, and what was entered on it is lost",
                self.by_tools("browser_navigate loads it again", "pageNavigate loads it again"),
            ),
            Error::Closed => say("the tab has closed", self.by_tools("see browser_tabs", "")),
            Error::Dialog => {
                say("a dialog is open", self.by_tools("answer it with browser_handle_dialog", ANSWER_BY_KEY))
            }
            Error::InputBlocked => say(
                "a prompt of the browser (for an application or a passkey) keeps input from the page",
                "open the page in a new tab",
            ),
            Error::KeyboardStrayed => say(
                "the keyboard moved to a site that the secret is not for, so typing stopped",
                "look at the page before you try again",
            ),
            Error::Stuck => say(
                "the page is not answering (it is slow, or a script is stuck)",
                self.by_tools(
                    "wait with browser_wait_for, or leave it with browser_navigate",
                    "try again, or leave it with pageNavigate",
                ),
            ),
            Error::Loading => say(
                "the server has not answered yet",
                self.by_tools(
                    "wait with browser_wait_for, or leave with browser_navigate",
                    "wait with pageWaitForLocator, or leave with pageNavigate",
                ),
            ),
            Error::Navigated => say("the page was replaced meanwhile", "look at it again"),
            Error::Gone => say("the element has left the page", "find it again"),
            Error::Unreachable(error) => say(self.network_error(error), ""),
            Error::Covered { .. } => say("it is covered by something else", "close that first"),
            Error::Unusable(why) => self.unusable(&"it".into(), why),
            Error::NoSuchKey(name) => self.no_such_key(name),
            Error::AmbiguousFrame(count) => {
                say(safe!("the frame's selector matches {} elements", count), "narrow it to one iframe")
            }
            Error::Script(thrown) => say(self.thrown(thrown), ""),
            Error::Unsupported(what) => {
                say(safe!("{} is not supported with this browser", *what), "use Chromium for it")
            }
            Error::Protocol(said) => say(safe!("the browser refused: {}", self.inline(said, 300)), ""),
        }
    }

    fn secret_elsewhere(self, name: &str, sites: &[Pattern], origin: Option<&str>) -> Explanation {
        let sites = self.inline(&sites.iter().map(Pattern::to_string).collect::<Vec<_>>().join(", "), 200);
        let here = origin.map_or("a place whose origin cannot be told".into(), |origin| self.inline(origin, 100));
        say(
            safe!("the secret {} is only for {}, so it was not given to {}", self.inline(name, 60), sites, here),
            "use it there; only the user can change --secret-origins",
        )
    }

    fn no_such_key(self, name: &str) -> Explanation {
        let forms =
            "use a character, a name such as Enter, Tab, Escape or ArrowDown, or a chord such as ControlOrMeta+A";
        let for_text = self.by_tools(". For text, use browser_type", ". For text, use locatorFill");
        say(safe!("there is no key {}", self.quoted(name, 40)), safe!("{}{}", forms, for_text))
    }

    pub(super) fn network_error(self, error: &NetworkError) -> Safe {
        match error.kind {
            NetworkErrorKind::NoAnswer(waited) => safe!("no answer in {} ms", waited.as_millis()),
            NetworkErrorKind::Cors => self.cors(&error.code),
            _ => self.inline(&error.code, 80),
        }
    }

    /// A request by its method and its address without the query.
    pub(super) fn request_name(self, method: &str, url: &str) -> Safe {
        let without_query = url.split_once('?').map_or(url, |(start, _)| start);
        safe!("{} {}", self.inline(method, 10), self.inline(without_query, 100))
    }

    fn unreachable(self, url: &str, error: &NetworkError) -> Explanation {
        use NetworkErrorKind as Kind;
        let (meaning, advice) = match error.kind {
            Kind::UnknownHost => ("there is no such host", "check the spelling"),
            Kind::Refused => ("nothing listens there", "check the port, and that the server runs"),
            Kind::Blocked => ("the user's --allowed-origins or --blocked-origins forbid it, or where it redirects", ""),
            Kind::Certificate => {
                ("its certificate is not trusted", "the user can start pith with --ignore-https-errors")
            }
            Kind::Tls => ("it does not speak https", "try http://"),
            Kind::Offline => ("the network is off", ""),
            Kind::Proxy => ("the proxy server does not answer", "check --proxy-server"),
            Kind::UnsafePort => ("browsers refuse that port", "use another"),
            Kind::Aborted => ("it sent nothing to show, and the page stays as it was", ""),
            Kind::NoAnswer(_) | Kind::Cors | Kind::Other => ("check the address, or try again later", ""),
        };
        say(safe!("cannot load {} ({}): {}", self.inline(url, 150), self.network_error(error), meaning), advice)
    }

    fn bad_address(self, error: &BadAddress) -> Explanation {
        match error {
            BadAddress::Malformed { text, fault } => say(
                safe!("{} is not an address ({})", self.quoted(text, 100), Safe::block(&fault.to_string())),
                "give one such as https://example.com/",
            ),
            BadAddress::File => say(
                "file: addresses are refused",
                "serve the file over http, or start pith with --allow-unrestricted-file-access",
            ),
            BadAddress::Scheme(scheme) => say(
                safe!("{}: addresses are refused", self.inline(scheme, 30)),
                "use http, https, data: or about:blank",
            ),
        }
    }

    pub(super) fn file_error(self, error: &FileError) -> Explanation {
        match error {
            FileError::BadName => say("the file name is empty or not valid", "give one such as notes.md"),
            FileError::Outside { name, working } => say(
                safe!("{} is outside the working folder {}", self.inline(name, 200), self.path(working)),
                "use a path inside it, or start pith with --allow-unrestricted-file-access",
            ),
            FileError::Unreadable { name, cause } => say(
                safe!("cannot read {} ({})", self.inline(name, 200), self.inline(cause, 200)),
                "give the path of a file",
            ),
            FileError::Unwritable { path, cause } => say(
                safe!("cannot write {} ({})", self.path(path), self.inline(cause, 200)),
                "free some space, or use another folder",
            ),
            FileError::UnwritableData { path, cause } => say(
                safe!("cannot write {} ({})", self.path(path), self.inline(cause, 200)),
                "set PLAYWRIGHT_MCP_DATA_DIR to another folder",
            ),
            FileError::NotAdded { name, why } => {
                let (cause, advice) = self.not_added(why);
                say(safe!("nothing was added to {}: {}", self.inline(name, 200), cause), advice)
            }
            FileError::OutputFull(folder) => say(
                safe!("{} holds over {} GB", self.path(folder), FULLEST_OUTPUT >> 30),
                "empty it, or set --output-max-size",
            ),
        }
    }

    /// A failure as a plain sentence, for a reader who has no refs.
    pub fn plainly(self, error: &ActionError) -> String {
        self.secrets.hide_in(&self.explain(error).text()).unmarked().into_string()
    }

    /// Whether this reader can use refs.
    pub(super) fn has_refs(self) -> bool {
        !matches!(self.reader, Reader::LocatorTools | Reader::Person)
    }
}

fn stage_name(stage: LoadStage) -> &'static str {
    match stage {
        LoadStage::Commit => "commit",
        LoadStage::DomContentLoaded => "domcontentloaded",
        LoadStage::Load => "load",
        LoadStage::NetworkIdle => "networkidle",
    }
}

#[cfg(test)]
mod tests {
    use pith_view::{Secrets, Viewer};

    use super::*;

    fn explained(reader: Reader, error: impl Into<ActionError>) -> String {
        let secrets = Secrets::new(&[("KEY".into(), "0123456789abcdef".into())], &[]);
        Voice { reader, secrets: &secrets, viewer: &Viewer::default(), is_guest: false }.plainly(&error.into())
    }

    #[test]
    fn advice_names_only_tools_that_the_reader_has() {
        let cause = "the server has not answered yet";
        let by_locator = format!("{cause}; wait with pageWaitForLocator, or leave with pageNavigate");
        assert_eq!(explained(Reader::LocatorTools, Error::Loading), by_locator);
        assert_eq!(explained(Reader::Person, Error::Loading), cause);
        assert_eq!(explained(Reader::LocatorTools, Error::Closed), "the tab has closed");
    }

    #[test]
    fn a_secret_goes_before_its_text_is_cut() {
        let said = explained(Reader::BrowserTools, Error::NoSuchKey(format!("{}0123456789abcdef", "x".repeat(30))));
        assert!(!said.contains("0123"), "{said}");
    }
}
