use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::step::{Pattern, Role};
use super::*;

fn written(text: &str) -> String {
    Locator::parse(text).unwrap_or_else(|error| panic!("{text}: {error}")).to_typescript()
}

#[test]
fn selectors_mean_what_they_do_in_playwright() {
    for (selector, source) in [
        ("form > .save", "locator('form > .save')"),
        ("css=a[title='a >> b'] >> nth=-1", r"locator('a[title=\'a >> b\']').last()"),
        ("text=Don't go >> visible=true", r"getByText('Don\'t go').filter({ visible: true })"),
        ("'Save'", r#"locator('text="Save"')"#),
        ("text=/a/b/i", r"getByText(/a\/b/i)"),
        ("text=/usr/bin", "getByText('/usr/bin')"),
        ("(//a)[2] >> ..", "locator('xpath=(//a)[2]').locator('xpath=..')"),
        ("id=a.b", r#"locator('[id="a.b"]')"#),
        ("data-test=go", r#"locator('[data-test="go"]')"#),
        (r#"role=button[name="Go"][pressed]"#, "getByRole('button', { name: 'Go', exact: true, pressed: true })"),
        (r#"role=link[name="a.b" i]"#, r"getByRole('link', { name: /^a\.b$/i })"),
        ("role=heading[level=2][include-hidden]", "getByRole('heading', { level: 2, includeHidden: true })"),
        (
            r#"internal:role=checkbox[checked=mixed][name="a"i]"#,
            "getByRole('checkbox', { name: 'a', checked: 'mixed' })",
        ),
        (r#"internal:label="a\"b"s"#, r#"getByLabel('a"b', { exact: true })"#),
        (r#"internal:attr=[alt="Logo"i]"#, "getByAltText('Logo')"),
        (r#"internal:testid=[data-testid="go"s]"#, "getByTestId('go')"),
        (r#"tr >> internal:has="internal:text=\"Ada\"i""#, "locator('tr').filter({ has: page.getByText('Ada') })"),
        ("#f >> internal:control=enter-frame >> b", "locator('#f').contentFrame().locator('b')"),
    ] {
        assert_eq!(written(selector), source);
    }
}

#[test]
fn source_is_read_as_people_write_it() {
    for (given, source) in [
        ("await page\n  .getByRole(\"tab\", {\"name\": `A`,})\n  .nth(1);", "getByRole('tab', { name: 'A' }).nth(1)"),
        (r"getByText('\ud83e\udd80 \u{1F980} \x41\n')", r"getByText('🦀 🦀 A\u000a')"),
        ("getByTitle(/[/]a/i).describe('x')", r"getByTitle(/[\/]a/i)"),
        ("locator('li', { hasNotText: 'x' })", "locator('li').filter({ hasNotText: 'x' })"),
        ("frameLocator('iframe').last().getByText('a')", "locator('iframe').last().contentFrame().getByText('a')"),
        ("frameLocator('#f').owner()", "locator('#f')"),
        (
            "frameLocator('#f').locator('a').or(page.frameLocator('#f').locator('b'))",
            "locator('#f').contentFrame().locator('a').or(page.locator('b'))",
        ),
    ] {
        assert_eq!(written(given), source);
    }
}

#[test]
fn faults_are_named_with_an_example() {
    let nested = "locator('a').and(".repeat(500) + "locator('a')" + &")".repeat(500);
    for (text, cause) in [
        ("", "is empty"),
        ("a >> ", "is empty"),
        ("nth=1", "filters before"),
        ("magic=a", "\"magic\" is none of"),
        ("role=tab[colour=red]", "not by \"colour\""),
        ("getByText('a", "is not closed"),
        ("getByText(name)", "expected text in quotes"),
        ("getByColour('red')", "not \"Colour\""),
        ("getByText('a').click()", "\"click\" is not a method"),
        ("frameLocator('#f')", "names nothing in it"),
        ("locator('a').or(frameLocator('#f').locator('b'))", "same frame"),
        (&nested, "nests more than 16"),
        (&"a".repeat(20_001), "over 20000 bytes"),
    ] {
        let error = Locator::parse(text).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("A right example: "), "{error}");
    }
}

#[test]
fn what_a_control_may_be_called_is_not_explicit() {
    for name in
        ["Save", "#general", ".gitignore", "Next >>", "Home >> Shop", "[edit]", "page.html", "locator", "a = b", "..."]
    {
        assert!(!Locator::is_explicit(name), "{name}");
    }
    for text in
        ["page.getByText('a')", "css=a", "//a", "form >> text=a", "input[name=q]", "a:has-text('b')", "a:visible"]
    {
        assert!(Locator::is_explicit(text), "{text}");
    }
}

#[test]
fn an_object_filters_by_text_then_visibility_then_position() {
    let object = json!({"kind": "ROLE", "role": "row", "name": null, "value": "", "nth": 1, "visible": true,
        "hasText": "Ada", "frameSelector": "#f"});
    let steps = json!([{"kind": "role", "role": "row"}, {"kind": "hasText", "value": {"text": "Ada", "exact": false}},
        {"kind": "visible", "value": true}, {"kind": "nth", "value": 1}]);
    assert_eq!(Locator::from_object(&object).unwrap().hops(), [json!([{"kind": "css", "value": "#f"}]), steps]);
}

#[test]
fn a_faulty_object_is_shown_an_example_of_its_kind() {
    for (object, cause, example) in [
        (json!({"kind": "name", "value": "q"}), "unknown kind \"name\"", "\"role\":\"button\""),
        (json!({"value": "q"}), "no kind", "\"role\":\"button\""),
        (json!({"kind": "label", "name": "q"}), "needs a value", "\"kind\":\"label\""),
        (json!({"kind": "role", "name": "q"}), "needs a role", "\"role\":\"button\""),
        (json!({"kind": "id", "value": "q", "nth": -2}), "whole number from 0", "\"kind\":\"id\""),
        (json!({"kind": "id", "value": "q", "index": 2}), "no field \"index\"", "\"kind\":\"id\""),
    ] {
        let error = Locator::from_object(&object).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains(example), "{error}");
    }
}

#[test]
fn every_example_is_right_and_is_written_back_as_it_was() {
    for kind in Locator::kinds() {
        let mut object: Value = serde_json::from_str(Locator::example_like(&json!({"kind": kind}))).unwrap();
        object["frameSelector"] = json!("#f");
        assert_eq!(Locator::from_object(&object).unwrap().to_object(), Some(object));
    }
}

#[test]
fn no_suggestion_is_no_locator() {
    assert_eq!(Locator::from_hops(vec![json!([])]), None);
    let hops = vec![json!([{"kind": "role", "role": "link", "name": {"text": "Up"}}])];
    assert_eq!(Locator::from_hops(hops).unwrap().to_typescript(), "getByRole('link', { name: 'Up' })");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_page_text_survives_being_written_and_read(text in r#"(?s)([\\'"`/>$(){}\n]|.){0,12}"#, exact: bool) {
        let value = Pattern::text(text.clone(), exact);
        let steps = vec![
            Step::Role(Role::new("button", Some(value.clone()))),
            Step::Has { value: vec![Step::Label { value }] },
            Step::OwnText { value: text },
        ];
        let locator = Locator { hops: vec![steps] };
        prop_assert_eq!(Locator::parse(&locator.to_typescript()), Ok(locator));
    }

    #[test]
    fn what_is_read_can_be_sent_to_a_page_and_back(
        text in r#"(getByRole\(|locator\(|\.nth\(|text=|role=|internal:has=|>>|\\u|name|[a1é"'/\\\[\](){}:,= ]){0,10}"#
    ) {
        if let Ok(locator) = Locator::parse(&text) {
            prop_assert_eq!(Locator::from_hops(locator.hops()), Some(locator));
        }
    }
}
