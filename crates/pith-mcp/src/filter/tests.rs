use super::*;

fn result(text: &str) -> Value {
    json!({"content": [{"type": "text", "text": text}]})
}

fn text(mut result: Value) -> String {
    first_text(&mut result).unwrap().clone()
}

fn page(address: &str) -> String {
    format!("### Page\n- Page URL: {address}\n- Page Title: Shop\n### Snapshot\n```yaml\n- button \"Go\" [ref=e2]\n```")
}

#[test]
fn an_action_keeps_results_events_and_a_new_address() {
    let mut filter = Filter::new(Options::default());
    filter.result("browser_navigate", None, result(&page("a")));
    let mut click = |address| {
        text(filter.result(
            "browser_click",
            None,
            result(&format!("### Result\n1\n{}\n### Events\n- x", page(address))),
        ))
    };
    assert_eq!(click("a"), "### Result\n1\n### Events\n- x");
    assert_eq!(click("b"), "### Result\n1\n### Page\n- Page URL: b\n- Page Title: Shop\n### Events\n- x");
}

#[test]
fn a_snapshot_that_cannot_be_read_is_asked_for() {
    for link in ["gone/page-1.yml", "Cargo.toml"] {
        let mut filter = Filter::new(Options::default());
        let Step::Call(call) = filter.begin("browser_navigate", Map::new()) else { panic!() };
        let linked = format!("### Result\nok\n### Page\n- Page URL: a\n### Snapshot\n- [Snapshot]({link})");
        let Step::Call(call) = filter.resume(call, result(&linked)) else { panic!("{link} was read") };
        assert_eq!(call.tool(), SNAPSHOT);
        let Step::Done(done) = filter.resume(call, result(&page("a"))) else { panic!() };
        assert_eq!(
            text(done),
            "### Result\nok\n### Page\n- Page URL: a\n- Page Title: Shop\n### Snapshot\nbutton \"Go\" [e2]"
        );
    }
}

#[test]
fn errors_and_unknown_tools_are_only_capped() {
    let mut filter = Filter::new(Options::default());
    let mut failed = result(&page("a"));
    failed["isError"] = true.into();
    assert_eq!(filter.result("browser_click", None, failed.clone()), failed);
    assert_eq!(filter.result("other", None, result(&page("a"))), result(&page("a")));

    let mut long = result(&"é".repeat(60_000));
    long["structuredContent"] = json!({"a": 1});
    let cut = format!("{}\n[TRUNCATED: Response exceeded 102400 bytes (120000 total)]", "é".repeat(51_200));
    assert_eq!(filter.result("other", None, long), result(&cut));
}

#[test]
fn our_arguments_are_read_loosely_and_not_forwarded() {
    let mut filter = Filter::new(Options::default());
    let mut begin = |tool, arguments| filter.begin(tool, serde_json::from_value(arguments).unwrap());
    let Step::Call(call) = begin("browser_type", json!({"text": "", "return_snapshot": "True"})) else { panic!() };
    assert_eq!(json!(call.arguments()), json!({"text": ""}));
    assert!(matches!(call.want, Want::View { .. }));
    let Step::Done(refusal) = begin(SNAPSHOT, json!({"maxChars": "lots"})) else { panic!() };
    assert_eq!(text(refusal), "### Error\n`maxChars` must be a number, not \"lots\"");
}
