use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};

use super::*;
use crate::handles::Mark;

fn named(value: &str) -> Secrets {
    Secrets::new(&[("S".into(), value.into())], &[])
}

fn in_reply(secrets: &Secrets, text: &str) -> String {
    secrets.hide_in(&Safe::vouched(text)).into_string()
}

#[test]
fn a_secret_is_hidden_in_every_encoding() {
    let secrets = Secrets::new(&[("PW".into(), "a \"b\"/é&".into()), ("S".into(), "secret".into())], &["code".into()]);
    for text in [
        "a \"b\"/é&",
        "a+%22b%22%2F%C3%A9%26",
        "a%20%22b%22/%c3%a9%26",
        r#"a \"b\"\/\u00e9&"#,
        r#"a ""b""/é&"#,
        "a &quot;b&#34;&#x2F;é&amp;",
    ] {
        assert_eq!(secrets.hide(&secrets.hide(&format!("x{text}y"))), "x<secret>PW</secret>y");
    }
    assert_eq!(secrets.hide("/back?state=1&code=abc#top"), "/back?state=1&code=REDACTED#top");
}

#[test]
fn base64_is_hidden_at_any_alignment() {
    let value = "tr?ut~~>>heron-9";
    for user in ["a", "ab", "abc"] {
        let plain = format!("{user}:{value}");
        let standard = STANDARD.encode(&plain);
        let in_address: String = url::form_urlencoded::byte_serialize(standard.as_bytes()).collect();
        for token in [standard.replace('/', "\\/"), standard, in_address, URL_SAFE_NO_PAD.encode(&plain)] {
            assert_eq!(named(value).hide(&format!("Basic {token}")).matches("<secret>S").count(), 1, "{token}");
            let bare = named(value).hide(&token).replace("<secret>S</secret>", "").replace("%3D", "");
            assert!(bare.len() <= 6, "{bare} is left of {token}");
        }
    }
    assert_eq!(named("125").hide(&format!("Basic {}", STANDARD.encode("sam:125"))), "Basic <secret>S</secret>");
    assert_eq!(named("125").hide("Basic c2FtOjEyNg== Basic plan"), "Basic c2FtOjEyNg== Basic plan");
}

#[test]
fn a_short_secret_leaves_other_numbers_alone() {
    let others = "Order 741250, 125 kg, total 1250.00, ?a=125.5";
    assert_eq!(named("125").hide(others), others);
    assert_eq!(named("125").hide("a=1&code=125"), "a=1&code=<secret>S</secret>");
    assert_eq!(named("125").name_for_field("125"), Some("<secret>S</secret>"));

    let others = "147110, 4711.50, 1,4711, 4711-03-01, A4711";
    assert_eq!(named("4711").hide(others), others);
    assert_eq!(named("4711").hide("PIN 4711. q=a%204711"), "PIN <secret>S</secret>. q=a%20<secret>S</secret>");
}

#[test]
fn our_notation_is_never_hidden() {
    let reply = format!("table [e1234] 1234 rows {} button \"2\" [level=2] box=2,2", Mark::Text(1, 1234));
    for value in ["1234", "e1234", "2", "rows", "button"] {
        assert_eq!(in_reply(&named(value), &reply), reply);
    }
    assert_eq!(in_reply(&named("1234"), r#""pin"="1234""#), r#""pin"="<secret>S</secret>""#);
}

#[test]
fn a_secret_that_a_cut_fell_in_is_hidden() {
    let (secrets, filler) = (named("plum heron/77"), "x".repeat(200));
    for end in ["plum her", "plum%20heron%2", "plum+he"] {
        assert_eq!(secrets.hide_in_cut(&format!("{filler}{end}")), format!("{filler}<secret>S</secret>"));
    }
    assert_eq!(secrets.hide_in_cut("a plum"), "a plum");
}

#[test]
fn the_starts_of_a_password_are_hidden_if_it_was_typed_by_keys() {
    let secrets = Secrets::default().with(&[Arc::new(Secret::keyed("S", "Hunter2-made"))]);
    assert_eq!(
        secrets.hide("Hunter Hunter2 Hunter2-ma Hunter25").replace("<secret>S</secret>", "*"),
        "Hunter * * Hunter25"
    );
}

#[test]
fn files_stay_well_formed() {
    let secrets = named("\"ab\",\ncd\"");
    let csv = "Key,Note\n\"\"\"ab\"\",\ncd\"\"\",\"x, y\"\n";
    assert_eq!(secrets.hide_in_file("t.csv", csv), "Key,Note\n<secret>S</secret>,\"x, y\"\n");
    let json = r#"[{"Key": "\"ab\",\ncd\"", "n": 1}]"#;
    assert_eq!(secrets.hide_in_file("t.json", json), r#"[{"Key": "<secret>S</secret>", "n": 1}]"#);
    assert_eq!(named("4711").hide_in_file("t.json", "[4711, 47110]"), r#"["<secret>S</secret>", 47110]"#);
    assert_eq!(named("nine-lives").hide_in_file("t.json", r#"["\nine-lives"]"#), r#"["\nine-lives"]"#);
}
