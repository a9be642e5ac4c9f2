//! Keeping secrets out of everything that is shown or saved.

use std::borrow::Cow;

use regex::{Captures, Regex, RegexBuilder};

use crate::Safe;
use crate::handles::{CLOSE, OPEN};

/// Replaces secret values with their names, however they are encoded.
#[derive(Clone, Debug, Default)]
pub struct Secrets {
    /// Longest first, so that a secret that holds another is replaced whole.
    values: Vec<(Regex, String)>,
    parameters: Option<Regex>,
}

impl Secrets {
    /// For these names and values, and for the values of these parameters in any address.
    pub fn new(secrets: &[(String, String)], parameters: &[String]) -> Self {
        let mut secrets: Vec<_> = secrets.iter().filter(|(_, value)| !value.trim().is_empty()).collect();
        secrets.sort_by_key(|(_, value)| std::cmp::Reverse(value.len()));
        let compile = |pattern: &str| RegexBuilder::new(pattern).size_limit(usize::MAX).build().ok();
        let value = |(name, value): &(String, String)| {
            Some((
                compile(&value.trim().chars().map(spellings).collect::<String>())?,
                format!("<secret>{name}</secret>"),
            ))
        };
        let names = parameters.iter().map(|name| regex::escape(name)).collect::<Vec<_>>().join("|");
        let parameters =
            (!names.is_empty()).then(|| compile(&format!(r#"([?&#](?i:{names})=)[^&#\s"'<>]+"#))).flatten();
        Self { values: secrets.into_iter().filter_map(value).collect(), parameters }
    }

    /// The text without them.
    pub fn hide<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut text = Cow::from(text);
        for (pattern, name) in &self.values {
            let shown = |found: &Captures| {
                let at = found.get_match().range();
                let covers = |(_, name): &(Regex, String)| {
                    let near = at.end.saturating_sub(name.len())..=at.start;
                    near.into_iter().any(|start| text.as_bytes()[start..].starts_with(name.as_bytes()))
                };
                // A secret that is part of a name of ours is not hidden again there.
                let named = self.values.iter().any(covers);
                if named { found[0].to_owned() } else { name.clone() }
            };
            if let Cow::Owned(hidden) = pattern.replace_all(&text, shown) {
                text = hidden.into();
            }
        }
        if let Some(Cow::Owned(hidden)) =
            self.parameters.as_ref().map(|pattern| pattern.replace_all(&text, "${1}REDACTED"))
        {
            text = hidden.into();
        }
        text
    }

    /// A reply's text without them. Marks stay whole, even if a secret is a number that one of them holds.
    pub fn hide_in(&self, text: &Safe) -> Safe {
        let mut hidden = String::with_capacity(text.len());
        for part in text.split_inclusive(CLOSE) {
            let (words, mark) = part.split_at(part.find(OPEN).unwrap_or(part.len()));
            hidden.push_str(&self.hide(words));
            hidden.push_str(mark);
        }
        Safe::vouched(hidden)
    }
}

/// A pattern for one character as text, an address (encoded once or twice), JSON or HTML may have it.
fn spellings(c: char) -> String {
    if c.is_ascii_alphanumeric() {
        return c.to_string();
    }
    let percent: String = c.to_string().bytes().map(|byte| format!("%(?:25)?(?i:{byte:02x})")).collect();
    let unicode: String = c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!(r"\\u(?i:{unit:04x})")).collect();
    let plain =
        if c.is_whitespace() { r"\s|\+|\\[nrt]|".to_owned() } else { format!(r"\\*{}", regex::escape(&c.to_string())) };
    let named = [('&', "amp"), ('<', "lt"), ('>', "gt"), ('"', "quot"), ('\'', "apos"), ('\u{a0}', "nbsp")];
    let named: String = named.iter().filter(|(sign, _)| *sign == c).map(|(_, name)| format!("{name}|")).collect();
    format!("(?:{percent}|{unicode}|&(?:{named}#0*{0}|#(?i:x0*{0:x}));|{plain})", u32::from(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_hidden_in_every_encoding() {
        let secrets =
            Secrets::new(&[("PW".into(), "a \"b\"/é&".into()), ("S".into(), "secret".into())], &["code".into()]);
        for text in [
            "a \"b\"/é&",
            "a+%22b%22%2F%C3%A9%26",
            "a%20%22b%22/%c3%a9%26",
            r#"a \"b\"\/\u00e9&"#,
            "a &quot;b&#34;&#x2F;é&amp;",
        ] {
            assert_eq!(secrets.hide(&secrets.hide(&format!("x{text}y"))), "x<secret>PW</secret>y");
        }
        assert_eq!(secrets.hide("/back?state=1&code=abc#top"), "/back?state=1&code=REDACTED#top");
    }

    #[test]
    fn hiding_leaves_marks_whole() {
        let secrets = Secrets::new(&[("PIN".into(), "1234".into())], &[]);
        let mark = crate::handles::Mark::Text(1, 1234);
        let hidden = secrets.hide_in(&Safe::vouched(format!("1234 {mark} 1234")));
        assert_eq!(*hidden, format!("<secret>PIN</secret> {mark} <secret>PIN</secret>"));
    }
}
