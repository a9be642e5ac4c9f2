//! Going to an address, back and forward.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Tool, about};
use crate::session::{Call, Outcome, Show};
use crate::settings::Group;
use pith_browser::Error;
use pith_browser::tab::Tab;
use pith_view::text::inline;
use url::Url;

#[derive(Deserialize, JsonSchema)]
pub struct Navigate {
    pub url: String,
    /// Don't block trackers
    #[serde(default)]
    pub trackers: bool,
}

impl Tool for Navigate {
    const ABOUT: About = about("browser_navigate", Group::Minimal, Effect::Steers, "Open a URL and view the page.");

    fn check(&self) -> Outcome {
        address(&self.url, true).map(drop)
    }

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let url = address(&self.url, call.settings().folders.unrestricted)?;
        let tab = call.session.tab_to_navigate().await?;
        tab.state().update(|state| state.allow_trackers = self.trackers);
        let code = format!("page.goto({})", call.literal(url.as_str()));
        call.code(|| code);
        go(&tab, &url).await?;
        call.settle(&tab).await?;
        call.reply.show = Show::Arrival;
        Ok(())
    }
}

/// Goes to an address, as far as the arrival of its first bytes.
pub async fn go(tab: &Tab, url: &Url) -> Outcome {
    match tab.navigate(url.as_str()).await {
        Ok(()) | Err(Error::Dialog) => Ok(()),
        Err(Error::Unreachable(reason)) => {
            tab.state().update(|state| {
                state.requests.iter_mut().for_each(|request| request.reported = true);
                state.blocked = [0, 0];
            });
            Err(unreachable(url, &reason).into())
        }
        Err(error) => Err(error.into()),
    }
}

/// The address that a text means. A bare host is `http` if it is local or has a port, and `https` otherwise.
pub fn address(text: &str, files: bool) -> Outcome<Url> {
    let text = text.trim().trim_start_matches('<').trim_end_matches(|c| c == '>' && !text.starts_with("data:"));
    let after_colon = text.split_once(':').map(|(_, rest)| rest.split(['/', '?', '#']).next().unwrap_or(""));
    let has_port = after_colon.is_some_and(|port| port.parse::<u16>().is_ok());
    let url = match Url::parse(text) {
        Ok(url) if !has_port => Ok(url),
        _ if text.contains("://") && !has_port || text.starts_with('/') => Url::parse(text),
        _ => Url::parse(&format!("http://{text}")).map(|mut url| {
            let local = |name: &str| {
                !name.contains('.') || [".localhost", ".test", ".local"].iter().any(|end| name.ends_with(end))
            };
            if url.port().is_none() && url.domain().is_some_and(|name| !local(name)) {
                let _ = url.set_scheme("https");
            }
            url
        }),
    };
    let url = url.map_err(|error| {
        format!("\"{}\" is not an address ({error}); give one such as https://example.com/", inline(text, 100))
    })?;
    match url.scheme() {
        "http" | "https" | "data" => Ok(url),
        "about" if url.path() == "blank" => Ok(url),
        "file" if files => Ok(url),
        "file" => Err("file: addresses are refused; serve the file over http, or start pith with --allow-unrestricted-file-access".into()),
        scheme => Err(format!("{}: addresses are refused; use http, https, data: or about:blank", inline(scheme, 30)).into()),
    }
}

/// Why an address could not be loaded, and what to do.
pub fn unreachable(url: &Url, reason: &str) -> String {
    let advice = [
        ("NAME_NOT_RESOLVED", "there is no such host; check the spelling"),
        ("CONNECTION_REFUSED", "nothing listens there; check the port, and that the server runs"),
        ("BLOCKED_BY_CLIENT", "the user's --allowed-origins or --blocked-origins forbid it, or where it redirects"),
        ("ERR_CERT", "its certificate is not trusted; the user can start pith with --ignore-https-errors"),
        ("ERR_SSL", "it does not speak https; try http://"),
        ("DISCONNECTED", "the network is off"),
        ("PROXY", "the proxy server does not answer; check --proxy-server"),
        ("UNSAFE_PORT", "browsers refuse that port; use another"),
        ("ABORTED", "it sent nothing to show, and the page stays as it was"),
    ];
    let advice = advice
        .into_iter()
        .find(|(sign, _)| reason.contains(sign))
        .map_or("check the address, or try again later", |(_, advice)| advice);
    format!("cannot load {} ({reason}): {advice}", inline(url.as_str(), 150))
}

#[derive(Deserialize, JsonSchema)]
pub struct Back {}

impl Tool for Back {
    const ABOUT: About = about("browser_navigate_back", Group::Default, Effect::Steers, "Go back.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        call.code(|| "page.goBack()".into());
        traverse(call, -1, "there is no earlier page in this tab").await
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Forward {}

impl Tool for Forward {
    const ABOUT: About = about("browser_navigate_forward", Group::Default, Effect::Steers, "Go forward.");

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        call.code(|| "page.goForward()".into());
        traverse(call, 1, "there is no later page in this tab").await
    }
}

async fn traverse(call: &mut Call<'_>, step: i64, none: &str) -> Outcome {
    let tab = call.tab().await?;
    if tab.state().read(|state| state.dialog.is_none()) {
        tab.release().await;
    }
    match tab.traverse(step).await {
        Ok(false) => return Err(format!("{none}; use browser_navigate").into()),
        Err(Error::Dialog)
            if tab.state().read(|state| state.dialog.as_ref().is_some_and(|dialog| dialog.kind == "beforeunload")) => {}
        going => going.map(drop)?,
    }
    call.settle(&tab).await?;
    call.reply.show = Show::Arrival;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::address;

    #[test]
    fn bare_hosts_get_a_scheme_and_other_schemes_are_refused() {
        let read = |text: &str| address(text, false).map(String::from).unwrap_or_else(|_| "refused".into());
        assert_eq!(read("localhost:3000/a?b=http://c"), "http://localhost:3000/a?b=http://c");
        assert_eq!(read(" example.com/x "), "https://example.com/x");
        assert_eq!(read("127.0.0.1"), "http://127.0.0.1/");
        assert_eq!(read("[::1]:80"), "http://[::1]/");
        assert_eq!(read("data:text/html,<p>"), "data:text/html,<p>");
        for text in [
            "javascript:alert(1)",
            "file:///etc/hosts",
            "chrome://version",
            "about:config",
            "view-source:http://a",
            "",
            "/a",
            "a b",
        ] {
            assert_eq!(read(text), "refused", "{text}");
        }
    }
}
