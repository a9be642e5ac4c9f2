//! The locator tools, and the assertions of `--caps testing`.

use serde_json::{Value, json};

use crate::client::{Client, shows};
use crate::site::{Page, Site};
use crate::terminal::Terminal;

struct Tester {
    client: Client,
    site: Site,
    terminal: Terminal,
}

impl Tester {
    /// A server with these flags, on the first of these pages.
    fn with(flags: &[&str], pages: &[(&str, &str)]) -> Self {
        let (terminal, site) = (Terminal::new(), Site::new(pages));
        let mut tester = Self { client: Client::new(&terminal, &site, flags), site, terminal };
        tester.ok("pageNavigate", json!({"url": tester.site.url(pages[0].0), "waitUntil": "load"}));
        tester
    }

    fn on(body: &str) -> Self {
        Self::with(&["--tools", "locator"], &[("/", body)])
    }

    #[track_caller]
    fn call(&mut self, tool: &str, arguments: Value, fails: bool) -> String {
        let result = self.client.request("tools/call", json!({"name": tool, "arguments": arguments}));
        assert_eq!(result["isError"] == true, fails, "{tool}: {result}");
        result["content"][0]["text"].as_str().unwrap().into()
    }

    #[track_caller]
    fn ok(&mut self, tool: &str, arguments: Value) -> Value {
        serde_json::from_str(&self.call(tool, arguments, false)).unwrap()
    }

    #[track_caller]
    fn refused(&mut self, tool: &str, arguments: Value) -> String {
        self.call(tool, arguments, true)
    }

    #[track_caller]
    fn text(&mut self, of: &str) -> Value {
        self.ok("locatorText", json!({"locator": id(of)}))["text"].take()
    }
}

fn id(value: &str) -> Value {
    json!({"kind": "id", "value": value, "name": null, "nth": null})
}

fn note(result: &Value) -> &str {
    result["note"].as_str().unwrap_or_default()
}

fn table(rows: usize) -> String {
    let rows: String = (0..rows).map(|row| format!("<tr><td>Order {row}<td><button>Open</button>")).collect();
    format!("<table aria-label=Orders><tr><th>Name<th>Action{rows}</table>")
}

#[test]
fn the_list_has_twelve_tools_in_3000_tokens() {
    let (terminal, site) = (Terminal::new(), Site::new(&[]));
    let tools = Client::new(&terminal, &site, &["--tools", "locator"]).request("tools/list", json!({}))["tools"].take();
    assert_eq!(tools.as_array().unwrap().len(), 12);
    assert!(pith_view::tokens::count(&tools.to_string()) <= 3000);
}

#[test]
fn navigation_waits_as_asked_and_reports_the_status() {
    let mut tester = Tester::on("<title>Shop</title>");
    let late = "<p id=a>early</p><script>fetch('/slow').then(r => r.text()).then(() => a.textContent = 'late');\
        new SharedWorker('/worker.js')</script>";
    let script = [("content-type".into(), "text/javascript".into())].into();
    tester.site.serve([
        ("/app".into(), Page { body: late.into(), ..Page::default() }),
        ("/slow".into(), Page { delay: 800, ..Page::default() }),
        ("/worker.js".into(), Page { headers: script, ..Page::default() }),
        ("/endless".into(), Page { endless: true, body: " ".repeat(2000), ..Page::default() }),
    ]);
    tester.ok("pageNavigate", json!({"url": tester.site.url("/app"), "waitUntil": "networkidle"}));
    assert_eq!(tester.text("a"), "late");
    let missing = tester.ok("pageNavigate", json!({"url": tester.site.url("/none")}));
    assert_eq!((&missing["status"], &missing["ok"]), (&json!(404), &json!(false)));
    assert_eq!(
        tester.ok("pageNavigate", json!({"url": tester.site.url("/endless"), "waitUntil": "commit"}))["ok"],
        true
    );
    let endless = json!({"url": tester.site.url("/endless"), "timeoutMs": 2000});
    shows(&tester.refused("pageNavigate", endless), "did not reach \"domcontentloaded\"");
    for url in ["about:blank", "shop.test/orders", "data:text/html,a"] {
        shows(&tester.refused("pageNavigate", json!({"url": url})), "not an absolute http or https address");
    }
}

#[test]
fn waiting_follows_the_first_match_and_a_timeout_is_no_error() {
    let mut tester = Tester::on(
        "<p hidden>Ready</p><p>Ready</p><button id=go onclick=\"setTimeout(() => this.remove(), 1500)\">Go</button>",
    );
    let mut wait = |locator: Value, state: &str, timeout: u32| {
        let result = tester.ok("pageWaitForLocator", json!({"locator": locator, "state": state, "timeoutMs": timeout}));
        (result["found"] == true, result["count"].as_u64().unwrap())
    };
    let ready = json!({"kind": "text", "value": "ready"});
    assert_eq!(wait(ready.clone(), "visible", 100), (false, 2));
    assert_eq!(wait(ready.clone(), "attached", 100), (true, 2));
    assert_eq!(wait(ready, "hidden", 100), (true, 2));
    assert_eq!(wait(json!({"kind": "text", "value": "ready", "visible": true}), "visible", 100), (true, 1));
    tester.ok("locatorClick", json!({"locator": id("go")}));
    assert_eq!(tester.ok("pageWaitForLocator", json!({"locator": id("go"), "state": "detached"}))["found"], true);
}

#[test]
fn actions_set_fields_and_text_reads_them_back() {
    let mut tester = Tester::on(
        "<input id=name value=old><input id=code maxlength=3 value=a onkeyup=\"keys.textContent++\"><b id=keys>0</b>\
         <input id=pin type=password title=Secret><select id=size><option value=''>None<option value=l>Large<option value=x>Huge</select>\
         <input type=checkbox id=gift checked><x-card id=card><template shadowrootmode=open><p>Dear <slot></slot></p><p>Bye</p></template>Ada</x-card>",
    );
    let filled = tester.ok("locatorFill", json!({"locator": id("name"), "value": "null"}));
    assert_eq!(
        filled,
        json!({"action": "fill", "locator": {"kind": "id", "value": "name"}, "url": tester.site.url("/"), "title": ""})
    );
    tester.ok("locatorType", json!({"locator": id("code"), "value": "b"}));
    tester.ok("locatorPress", json!({"locator": id("code"), "key": "c"}));
    shows(&tester.refused("locatorType", json!({"locator": id("code"), "text": "d"})), "took none of the keys");
    tester.ok("locatorFill", json!({"locator": id("pin"), "value": "hunter2"}));
    assert_eq!(
        ["name", "code", "keys", "pin", "card"].map(|field| tester.text(field)),
        ["null", "abc", "3", "Secret", "Dear Ada\nBye"]
    );
    for (mut choice, label) in [
        (json!({"value": "l"}), "Large"),
        (json!({"value": "", "index": 2}), "Huge"),
        (json!({"label": "Large"}), "Large"),
        (json!({"value": ""}), "None"),
    ] {
        choice["locator"] = id("size");
        tester.ok("locatorSelectOption", choice);
        assert_eq!(tester.text("size"), label);
    }
    tester.ok("locatorCheck", json!({"locator": id("gift"), "checked": "false"}));
    assert_eq!(tester.ok("locatorInspect", json!({"locator": id("gift")}))["checked"], false);
    let cut = tester.ok("locatorText", json!({"locator": id("card"), "maxChars": 4}));
    assert_eq!((&cut["text"], &cut["truncated"]), (&json!("Dear"), &json!(true)));
    assert!(!tester.terminal.log().contains("hunter2"));
}

#[test]
fn an_action_waits_until_its_element_can_be_used() {
    let mut tester = Tester::on(
        "<button id=pay disabled onclick=\"this.textContent = 'Paid'\">Pay</button><div id=veil style='position:fixed;inset:0'>Wait</div>\
         <script>setTimeout(() => pay.disabled = false, 1500); setTimeout(() => veil.remove(), 3500)</script><button id=off disabled>Off</button>",
    );
    tester.ok("locatorClick", json!({"locator": id("pay")}));
    assert_eq!(tester.text("pay"), "Paid");
    shows(&tester.refused("locatorClick", json!({"locator": id("off"), "timeoutMs": 100})), "is disabled");
}

#[test]
fn a_forced_click_lands_over_a_covered_link_that_wraps() {
    // The middle of the box around both of its lines is on neither.
    let mut tester = Tester::on(
        "<style>i { display: inline-block; width: 50px }</style>\
         <p style=width:200px><i style=width:150px>See</i><a id=terms href=/terms><i>the</i> <i>terms</i></a><p id=out>-</p>\
         <div style='position:fixed;inset:0' onclick='out.textContent = document.elementsFromPoint(event.x, event.y).includes(terms)'></div>",
    );
    tester.ok("locatorClick", json!({"locator": id("terms"), "force": true}));
    assert_eq!(tester.text("out"), "true");
}

#[test]
fn an_ambiguous_action_does_nothing_and_offers_locators_that_work() {
    let mut tester = Tester::on(&format!(
        "<p id=out>-</p><div onclick=\"out.textContent = event.target.closest('tr').rowIndex\">{}</div>",
        table(3)
    ));
    let refusal =
        tester.refused("locatorClick", json!({"locator": {"kind": "role", "role": "button", "name": "open"}}));
    shows(&refusal, "3 elements match");
    assert!(!refusal.contains("[e") && tester.text("out") == "-", "{refusal}");
    let line = refusal.lines().find(|line| line.contains("Order 1")).unwrap();
    tester.ok("locatorClick", json!({"locator": &line[line.find('{').unwrap()..]}));
    assert_eq!(tester.text("out"), "2");
}

#[test]
fn bad_locators_are_shown_a_right_example() {
    let mut tester = Tester::on("<select id=s></select>");
    for (arguments, cause, example) in [
        (json!({"locator": {"kind": "name", "value": "a"}}), "must be one of", r#"{"kind":"label""#),
        (json!({"locator": "#s"}), "must be an object", r#"{"kind":"label""#),
        (json!({}), "missing field `locator`", r#"{"kind":"label""#),
        (json!({"locator": {"kind": "role", "name": "a"}}), "needs a role", r#"{"kind":"role""#),
        (json!({"locator": {"kind": "css", "value": "a["}}), "not a valid CSS selector", r#"{"kind":"css""#),
        (json!({"locator": {"kind": "xpath", "value": "//a["}}), "not an XPath", r#"{"kind":"xpath""#),
        (json!({"locator": id("s"), "label": "a"}), "exactly one of", r#""label":"Large""#),
    ] {
        let mut arguments = arguments;
        arguments["index"] = json!(0);
        let refusal = tester.refused("locatorSelectOption", arguments);
        shows(&refusal, cause);
        shows(&refusal, example);
    }
    shows(&tester.refused("locatorText", json!({"locator": id("none"), "timeoutMs": 50})), "nothing matches");
}

#[test]
fn inspection_suggests_a_lasting_locator_in_the_same_frame() {
    let inner = "<label for=mat-input-7>Town</label><input id=mat-input-7 value=Lima disabled>";
    let mut tester = Tester::with(
        &["--tools", "locator"],
        &[("/", "<iframe id=f src=//other.test/inner></iframe>"), ("/inner", inner)],
    );
    assert_eq!(tester.ok("locatorInspect", json!({"locator": id("mat-input-7")}))["count"], 0);
    let facts = tester.ok(
        "locatorInspect",
        json!({"locator": {"kind": "css", "value": "input", "frameSelector": "#f"}, "timeoutMs": 20000}),
    );
    let suggested = json!({"kind": "role", "role": "textbox", "name": "Town", "frameSelector": "#f"});
    assert_eq!(
        ["label", "tagName", "enabled", "suggested"].map(|field| &facts[field]),
        [&json!("Town"), &json!("input"), &json!(false), &suggested]
    );
    assert_eq!(tester.ok("locatorText", json!({"locator": suggested}))["text"], "Lima");
}

#[test]
fn a_snapshot_collapses_tables_and_keeps_to_its_root() {
    let grid = "<div role=grid aria-rowcount=501><div role=row><b role=columnheader>Port</b></div><div role=row><i role=gridcell>Lima</i></div></div>";
    let layout = "<table><tr><td><h2>Laid out</h2><td><a href=/a>Away</a></table>";
    let mut tester = Tester::on(&format!(
        "<h1>Shop</h1><p>Before <span id=part>only <a href=/b>this</a></span> after</p>{}{grid}{layout}<div id=gone hidden>x</div>",
        table(60)
    ));
    let page = tester.ok("pageSnapshot", json!({"includeGrids": true, "maxRows": 2}));
    let snapshot = page["snapshot"].as_str().unwrap();
    shows(snapshot, "- table \"Orders\": 60 rows of Name | Action\n- grid: 500 rows of Port\n");
    shows(snapshot, "- heading \"Laid out\"");
    assert_eq!(page["collapse"]["collapsedCount"], 2);
    let rows = json!([["Order 0", "Open"], ["Order 1", "Open"]]);
    let first = json!({"index": 0, "role": "table", "columnCount": 2, "renderedRowCount": 60, "rowsTruncated": true, "columns": ["Name", "Action"], "rows": rows});
    assert_eq!((&page["grids"]["grids"][0], &page["grids"]["grids"][1]["totalRowCount"]), (&first, &json!(500)));
    shows(note(&page), "raise maxRows");
    shows(
        tester.ok("pageSnapshot", json!({"collapseSnapshot": false}))["snapshot"].as_str().unwrap(),
        "- cell \"Order 59\"",
    );
    assert_eq!(tester.ok("pageSnapshot", json!({"locator": id("part")}))["snapshot"], "- text: only\n- link \"this\"");
    shows(note(&tester.ok("pageSnapshot", json!({"locator": id("gone")}))), "nothing is visible");
}

#[test]
fn a_long_page_loses_its_prose_and_the_cap_keeps_the_json_valid() {
    let body = format!(
        "<main><h1>Essay</h1>{}<p><a href=/a>Source</a><p role=alert>Unsaved</main>{}",
        "<p>Words and words.".repeat(500),
        table(500)
    );
    let mut tester = Tester::with(&["--tools", "locator", "--max-snapshot-size", "3000"], &[("/", &body)]);
    let page = tester.ok("pageSnapshot", json!({}));
    let outline = "- main:\n  - heading \"Essay\" [level=1]\n  - link \"Source\"\n  - alert: Unsaved\n- table \"Orders\": 500 rows of Name | Action";
    assert_eq!(page["snapshot"], outline);
    shows(note(&page), "prose is left out");
    let whole = tester.ok("pageSnapshot", json!({"collapseSnapshot": false, "includeGrids": true, "maxRows": 500}));
    assert!(whole.to_string().len() <= 3000 && whole["grids"]["grids"][0]["rowsTruncated"] == true);
    shows(note(&whole), "rows, snapshot shortened to fit 3000 bytes");
}

#[test]
fn controls_hold_tooltips_and_nothing_that_was_typed() {
    let mut tester = Tester::on(
        "<br><br><form id=pay action=/pay method=post><h2>Pay</h2><input name=hid hidden><label><input type=checkbox> Remind <input id=days> days</label>\
         <textarea id=memo></textarea></form><div id=rich contenteditable>x</div>\
         <button id=bank onmouseenter=\"setTimeout(() => tip.hidden = false, 400)\" onmouseleave=\"tip.hidden = true\">account_balance</button>\
         <button id=bin title=Discard><svg width=9 height=9></svg></button><button id=save title=Saves>Save</button><div id=tip role=tooltip hidden>Banks</div>",
    );
    for field in ["days", "memo", "rich"] {
        tester.ok("locatorFill", json!({"locator": id(field), "value": "private"}));
    }
    let listing =
        tester.ok("pageSnapshot", json!({"includeControls": true, "includeTooltips": true}))["controls"].take();
    assert!(!listing.to_string().contains("private"), "{listing}");
    assert_eq!(
        listing["forms"],
        json!([{"index": 0, "id": "pay", "action": "/pay", "method": "post", "label": "Pay", "controlCount": 4}])
    );
    let column = |listing: &Value, field: &str| {
        listing["controls"].as_array().unwrap().iter().map(|control| control[field].clone()).collect::<Value>()
    };
    assert_eq!(column(&listing, "tooltip"), json!([null, null, null, null, null, "Banks", "Discard", null]));
    assert_eq!(
        (&listing["controls"][0]["visible"], &listing["controls"][1]["label"]),
        (&json!(false), &json!("Remind days"))
    );
    let few = tester.ok("pageSnapshot", json!({"includeControls": true, "maxControls": 2}));
    assert_eq!(column(&few["controls"], "index"), json!([1, 2]));
    shows(note(&few), "6 controls not listed");
}

#[test]
fn a_dialog_is_reported_and_then_answered_by_key_or_dismissed() {
    let mut tester =
        Tester::on("<button id=ask onclick=\"out.textContent = confirm('Sure?')\">Ask</button><p id=out>-");
    let asked = tester.ok("locatorClick", json!({"locator": id("ask")}));
    shows(note(&asked), "confirm dialog \"Sure?\"; locatorPress");
    tester.ok("locatorPress", json!({"locator": id("ask"), "key": "Enter"}));
    assert_eq!(tester.text("out"), "true");
    tester.ok("locatorClick", json!({"locator": id("ask")}));
    let next = tester.ok("locatorText", json!({"locator": id("out")}));
    assert_eq!((&next["text"], note(&next)), (&json!("false"), "the dialog \"Sure?\" was dismissed first"));
}

#[test]
fn both_sets_share_a_page_and_follow_a_popup() {
    let pages = [
        ("/", "<a id=go href=/receipt target=_blank>Go</a>"),
        ("/receipt", "<title>Receipt</title><button>Print</button>"),
    ];
    let mut tester = Tester::with(&["--tools", "browser,locator"], &pages);
    assert_eq!(tester.ok("locatorClick", json!({"locator": id("go")}))["title"], "Receipt");
    shows(&tester.client.ok("snapshot", json!({})), "button \"Print\"");
}

#[test]
fn a_screenshot_stays_in_its_folder_and_overwrites_none() {
    let mut tester = Tester::on("<div style=height:3000px>Tall</div>");
    let names = ["order", "order.png", "../../order"].map(|name| {
        let shot = tester.ok("pageScreenshot", json!({"name": name, "fullPage": name == "order"}));
        let (relative, png) =
            (shot["relativePath"].as_str().unwrap(), std::fs::read(shot["path"].as_str().unwrap()).unwrap());
        assert!(
            png.starts_with(b"\x89PNG")
                && shot["sizeBytes"] == png.len()
                && tester.terminal.path("data").join(relative).exists()
        );
        (relative.to_owned(), u32::from_be_bytes(png[20..24].try_into().unwrap()) > 3000)
    });
    assert_eq!(
        names,
        [("order", true), ("order-2", false), ("_.._order", false)]
            .map(|(name, tall)| (format!("screenshots/{name}.png"), tall))
    );
}

#[test]
fn assertions_hold_and_fail_for_what_is_on_the_page() {
    let body = "<ul aria-label=Fruit><li>Fig<li>Lime<li hidden>Plum</ul><p>Pear</p><button hidden>Undo</button><button id=:r1:>Save all</button>\
        <label>Size <select><option value=l>Large</select></label><label><input type=checkbox checked>Gift</label>\
        <label>PIN <input type=password value=hunter2></label>";
    let (terminal, site) = (Terminal::new(), Site::new(&[("/", body)]));
    let mut client =
        Client::new(&terminal, &site, &["--caps", "testing", "--codegen", "typescript", "--timeout-action", "200"]);
    client.open(&site.url("/"));
    assert_eq!(
        client.ok("generate_locator", json!({"target": "Save all"})),
        "getByRole('button', { name: 'Save all' })"
    );
    let value =
        |kind: &str, target: &str, value: &str| ("value", json!({"type": kind, "target": target, "value": value}));
    let list = |items: [&str; 2]| ("list_visible", json!({"target": "css=ul", "items": items}));
    let button = |name: &str| ("element_visible", json!({"role": "button", "accessibleName": name}));
    let text = |text: &str| ("text_visible", json!({"text": text}));
    for ((tool, arguments), code) in [
        (button("save"), "{ name: 'Save all' })).toBeVisible()"),
        (text("Lime"), "getByText(\"Lime\")"),
        (list(["Fig", "Lime"]), "toContainText(\"Lime\""),
        (value("combobox", "Size", "Large"), "toHaveValue(\"l\")"),
        (value("checkbox", "Gift", "true"), ").toBeChecked()"),
        (value("textbox", "PIN", "hunter2"), "is as given"),
    ] {
        shows(&client.ok(&format!("verify_{tool}"), arguments), code);
    }
    for ((tool, arguments), cause) in [
        (button("Undo"), "no button \"Undo\" is visible"),
        (text("Plum"), "is not visible"),
        (list(["Fig", "Pear"]), "does not show \"Pear\""),
        (value("combobox", "Size", "Small"), "is \"Large\", not \"Small\""),
        (value("checkbox", "Gift", "false"), "is \"true\", not \"false\""),
        (value("checkbox", "Size", "false"), "is not something to tick"),
        (value("textbox", "PIN", "guess"), "holds another password"),
    ] {
        shows(&client.refused(&format!("verify_{tool}"), arguments), cause);
    }
}

#[test]
fn a_bound_secret_is_not_entered_on_another_site() {
    let folder = Terminal::new();
    folder.write("secrets.env", "KEY=mauve-otter-81");
    let secrets = folder.path("secrets.env");
    let flags = ["--tools", "locator", "--secrets", secrets.to_str().unwrap(), "--secret-origins", "KEY=a.test"];
    let mut tester = Tester::with(&flags, &[("/", "<input id=key oninput=\"out.append('typed')\"><p id=out>none</p>")]);
    for (tool, argument) in [("locatorFill", "value"), ("locatorType", "text")] {
        let refusal = tester.refused(tool, json!({"locator": id("key"), argument: "KEY"}));
        assert!(refusal.contains("only for a.test"), "{refusal}");
    }
    assert_eq!(tester.text("out"), "none");
}
