//! Page text in Markdown, where it must stay text.

use std::sync::LazyLock;

use pith_view::text::squash;
use regex::{Captures, Regex};

/// Text within a line. Nothing in it becomes markup, HTML or a link.
pub fn text(raw: &str) -> String {
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"[\\`*\[\]<>|#~$@]|\b_+|_+\b|&\w+;|&#|://|www\.|^[-+=]|^\d+[.)]").expect("a valid pattern")
    });
    let escape = |c: char| match c {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        _ if c.is_ascii_punctuation() => format!("\\{c}"),
        _ => c.to_string(),
    };
    MARKUP.replace_all(&one_line(raw), |found: &Captures| found[0].chars().map(escape).collect::<String>()).into_owned()
}

/// Text as code within a line.
pub fn code(raw: &str) -> String {
    let text = raw.replace(char::is_control, " ");
    let ticks = ticks_around(&text, 1);
    let gap = if ticks.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{ticks}{gap}{text}{gap}{ticks}")
}

/// Lines as a block of code.
pub fn block(raw: &str) -> String {
    let ticks = ticks_around(raw, 3);
    format!("{ticks}text\n{}\n{ticks}", raw.trim_end())
}

fn one_line(raw: &str) -> String {
    squash(&raw.replace(char::is_control, " "))
}

/// More backticks than the text has in a row.
fn ticks_around(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).max().unwrap_or(0).max(least))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_is_escaped_and_plain_words_are_not() {
        assert_eq!(text("Stock & prices: first_name (2)"), "Stock & prices: first_name (2)");
        assert_eq!(text("<b>\n# ![a](http://x) _i_ &lt;"), r"&lt;b&gt; \# !\[a\](http\:\/\/x) \_i\_ \&lt\;");
        assert_eq!(text("1. a | b"), r"1\. a \| b");
    }

    #[test]
    fn backticks_cannot_end_code() {
        assert_eq!(code("a`\nb"), "`` a` b ``");
        assert_eq!(block("a\n```\n# b\n"), "````text\na\n```\n# b\n````");
    }
}
