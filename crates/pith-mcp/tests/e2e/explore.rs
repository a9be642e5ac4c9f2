//! `pith explore`.

use crate::client::{server, shows};
use crate::site::{Page, Site};
use crate::terminal::{Ran, Terminal, ran};

const PASSWORD: &str = "s3cret_*word";
const USER: [(&str, &str); 2] = [("USERNAME", "sam"), ("PASSWORD", PASSWORD)];

const SIGN_IN: &str = "<title>Sign in</title><form onsubmit=\"event.preventDefault(); \
    if (u.value == 'sam' && p.value == 's3cret_*word') { document.cookie = 'in=1'; location = '/' } else no.hidden = false\">\
    <input id=u name=login><input id=p type=password><button>Enter</button></form><p id=no role=alert hidden>Wrong password";

const MENU: &str = "<script>if (!document.cookie) location = '/login'</script><nav><ul>
    <li><a href=/orders>Orders</a><li><a href=/broken>Broken</a><li><a href=/account>Account</a>
    <li><a href=# onclick=\"this.nextSibling.hidden = false\">Stock</a><ul hidden><li><a href=/shelves>Shelves</a></ul>
    <li><button aria-expanded=false onclick=\"this.nextSibling.innerHTML = `<li><button onclick='location = &quot;/sales&quot;'>Sales</button>`\">Reports</button><ul></ul>
    <li><button onclick=\"document.forms.tidy.submit()\">Housekeeping</button><li><button onclick=\"location = '//other.test/partner'\">Partner</button>
    <li><button onclick=\"if (confirm('Sure?')) fetch('/forbidden')\">Year end</button><li><button onclick=\"fetch('/forbidden')\">Delete everything</button>
    <li><a href=/forbidden?1>Sign out</a><li><a href=/forbidden/purge>Tidy</a><li><a href=/forbidden?2 data-method=post>Renew</a>
    <li><a href=/away>Manual</a><li><button onclick=\"fetch('/forbidden', {method: 'DELETE'})\">Spring clean</button>
    <li><a href=//other.test/help>Help</a><li><form id=tidy method=post action=/forbidden><button>Nightly job</button></form></ul></nav>";

fn explore(terminal: &Terminal, site: &Site, flags: &[&str], variables: &[(&str, &str)]) -> Ran {
    let mut command = server(terminal, site, &[&["explore"], flags].concat());
    ran(command.envs(variables.iter().map(|(name, value)| (format!("LIVE_APPLICATION_{name}"), value))))
}

fn shop() -> Site {
    let orders = "<title>Orders <img src=x> [a](b)</title><form aria-label=Filter><label>Town <input id=:r1: required></label>\
        <select id=state aria-label=State><option>Open<option>Paid</select></form>\
        <table><tr><th>No.<th>A | B<tr><td>1<td>```<tr><td>2<td># x</table>";
    let account = format!(
        "<title>Account</title><p>Your password is {PASSWORD}<form action=/forbidden><input type=password><button>Go on</button></form>"
    );
    let pages = [
        ("/", "<title>Shop</title><h1>Welcome</h1>"),
        ("/orders", orders),
        ("/account", &account),
        ("/shelves", "<h1>Shelves</h1>"),
        ("/sales", "<h1>Sales</h1>"),
    ];
    let pages = pages.map(|(path, main)| (path, format!("{MENU}<main>{main}</main>")));
    let site =
        Site::new(&pages.iter().map(|(path, body)| (*path, &**body)).chain([("/login", SIGN_IN)]).collect::<Vec<_>>());
    site.state().pages.insert("/broken".into(), Page { dropped: true, ..Page::default() });
    let headers = [("location".into(), "http://other.test/manual".into())].into();
    site.state().pages.insert("/away".into(), Page { status: Some(302), headers, ..Page::default() });
    site
}

fn headings(report: &str) -> Vec<&str> {
    report.lines().filter_map(|line| line.strip_prefix("## ")?.split_once(". ")).map(|(_, name)| name).collect()
}

#[test]
fn it_reports_every_menu_entry_and_changes_nothing() {
    let (terminal, site) = (Terminal::new(), shop());
    let ran = explore(&terminal, &site, &[], &[USER[0], USER[1], ("URL", &site.url("/")), ("MAX_MENU_ITEMS", "")]);
    assert_eq!((ran.code, ran.out.trim()), (Some(0), "pith-report/report.md"), "{ran:?}");
    shows(&ran.err, "] Orders\n");
    let report = terminal.read("pith-report/report.md");
    assert_eq!(headings(&report), ["Start page", "Orders", "Broken", "Account", "Stock › Shelves", "Reports › Sales"]);
    for words in [
        r"- Title: Orders &lt;img src=x&gt; \[a\](b)",
        "- Town (textbox, required): `getByRole('textbox', { name: 'Town' })`",
        "- State (combobox): `locator('#state')`. Options: Open; Paid",
        r"2 rows. Columns: No.; A \| B",
        "````text\n",
        "**Could not be opened:**",
        "It shows a secret, so no screenshot was taken",
        "/forbidden?1`: signs out",
        "- Delete everything: may change something",
        "/help`: leaves the site",
        "/away`: leaves the site",
    ] {
        shows(&report, words);
    }
    assert!(std::fs::read(terminal.path("pith-report/screenshots/01-orders.png")).unwrap().starts_with(b"\x89PNG"));
    assert!(![report, ran.err, terminal.log()].concat().contains("s3cret"));
    let requested = site.state().requested.clone();
    assert!(
        !requested.iter().any(|request| request.contains("forbidden") || request.contains("other.test")),
        "{requested:?}"
    );

    // A flag wins over its variable, and a second run leaves no picture of the first behind.
    explore(&terminal, &site, &[&site.url("/"), "--max-menu-items", "1"], &[USER[0], USER[1], ("MAX_MENU_ITEMS", "9")]);
    let report = terminal.read("pith-report/report.md");
    assert_eq!(headings(&report), ["Start page", "Orders"]);
    shows(&report, "## Not opened: past the limit of 1 (--max-menu-items)\n\n- Broken");
    assert_eq!(terminal.path("pith-report/screenshots").read_dir().unwrap().count(), 2);
}

#[test]
fn a_single_page_app_with_a_two_step_sign_in_and_no_addresses_is_explored() {
    let app = "<title>App</title><div id=app></div><script>
        const show = (html) => app.innerHTML = html, page = (name) => view.innerHTML = `<h1>${name}</h1>`;
        const menu = `<aside><div style=cursor:pointer onclick=\"page('Leads')\">Leads</div>
          <div role=button onclick=\"more.innerHTML = more.innerHTML ? '' : inner\">More</div><div id=more></div>
          <a href=/deals onclick=\"event.preventDefault(); history.pushState(0, '', this.href); page('Deals')\">Deals</a></aside><main id=view><h1>Home</h1></main>`;
        const inner = `<a onclick=\"page('Goals')\">Goals</a> <a onclick=\"page('Teams')\">Teams</a>`;
        const second = `<input type=password aria-label=Password><button onclick=\"history.pushState(0, '', '/'); show(menu)\">Log in</button>`;
        setTimeout(() => show(`<h1>Sign in</h1><input type=email aria-label=Mail><button onclick=show(second)>Next</button>`), 700);
        </script>";
    let (terminal, site) = (Terminal::new(), Site::new(&[("/", app), ("/deals", app)]));
    let ran = explore(&terminal, &site, &[&site.url("/"), "--out", "a b"], &USER);
    assert_eq!(ran.code, Some(0), "{ran:?}");
    let report = terminal.read("a b/report.md");
    assert_eq!(headings(&report), ["Start page", "Leads", "More › Goals", "More › Teams", "Deals"]);
    shows(&report, "h1 Deals");
}

#[test]
fn a_failed_sign_in_or_a_missing_variable_is_said_plainly() {
    let (terminal, site) = (Terminal::new(), shop());
    let url = site.url("/");
    for (flags, variables, code, words) in [
        (&[][..], &[][..], 2, "set LIVE_APPLICATION_URL"),
        (&[&*url], &[USER[0]], 2, "set LIVE_APPLICATION_PASSWORD"),
        (&[&*url], &[("MAX_MENU_ITEMS", "many")], 2, "takes a whole number"),
        (&[&*url], &[("HEADLESS", "maybe")], 2, "takes true or false"),
        (&["file:///"], &[], 2, "must be http or https"),
        (&[&*url], &[], 1, "asks to sign in"),
        (&[&*site.url("/none")], &[], 1, "answered HTTP 404"),
        (&[&*url, "--password", "guess-1"], &USER, 1, "the sign-in failed: the page says \"Wrong password\""),
    ] {
        let ran = explore(&terminal, &site, flags, variables);
        assert_eq!(ran.code, Some(code), "{ran:?}");
        shows(&ran.err, words);
        assert!(!terminal.path("pith-report").exists() && !ran.err.contains("guess-1"));
    }
}

#[test]
fn a_password_that_is_bound_to_another_site_is_not_typed() {
    let (terminal, site) = (Terminal::new(), shop());
    terminal.write("secrets.env", format!("SHOP={PASSWORD}"));
    let flags = ["--secrets", "secrets.env", "--secret-origins", "SHOP=a.test"];
    let ran = explore(&terminal, &site, &flags, &[USER[0], USER[1], ("URL", &site.url("/"))]);
    assert_eq!(ran.code, Some(1), "{ran:?}");
    shows(&ran.err, "the secret SHOP is only for a.test");
}
