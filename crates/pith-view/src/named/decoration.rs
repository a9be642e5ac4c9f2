//! What a page adds to a name, and a person leaves out when saying it. All texts here are in lower case.

use std::sync::LazyLock;

use regex::Regex;

/// A number as a badge shows it: `35`, `1,204`, `1.2k`, `99+`.
const COUNT: &str = r"\d[\d.,]*[km]?\+?";
/// The keys that are held in a shortcut, as English, German, French and Spanish keyboards call them.
const MODIFIER: &str =
    "ctrl|control|cmd|command|alt|option|opt|shift|meta|win|super|mod|strg|umschalt|umschalttaste|maj|mayús";
/// The keys that have a word for a name.
const NAMED_KEY: &str =
    r"f\d\d?|enter|return|esc|escape|del|delete|entf|backspace|tab|space|home|end|up|down|left|right";

/// A name without the marks of a label and without differences of typesetting: `* Bill to / ship to :` is
/// `bill to/ship to`.
pub(super) fn unmarked(name: &str) -> String {
    let is_required_mark = |c: char| matches!(c, '*' | '＊' | '∗' | '✱') || c.is_whitespace();
    let is_tight = |c: char| matches!(c, '/' | '&' | '(' | ')' | ',' | '?' | '!');
    let bare = name.trim_start_matches(is_required_mark).trim_end_matches(|c| is_required_mark(c) || ":：".contains(c));
    let mut plain = String::with_capacity(bare.len());
    for c in bare.chars() {
        if is_tight(c) && plain.ends_with(' ') {
            plain.pop();
        }
        match c {
            ' ' if plain.ends_with(is_tight) => {}
            '’' | '‘' => plain.push('\''),
            '“' | '”' => plain.push('"'),
            '–' | '—' | '‑' => plain.push('-'),
            c => plain.push(c),
        }
    }
    plain
}

/// The name with ever less decoration: a shortcut, symbols at its ends and, `with_counts`, a number at either end.
pub(super) fn barer_forms(name: &str, with_counts: bool) -> Vec<&str> {
    static SHORTCUT: LazyLock<Regex> = LazyLock::new(|| {
        // Some modifiers are ordinary words too, as in `Delete option 1`, so a space after those starts no chord.
        let first = format!(r"(?:{MODIFIER})\s*[-+]\s*|(?:ctrl|cmd|strg)\s+|[⌘⌥⇧⌃]\s*\+?\s*");
        let chord = format!(r"(?:{first})(?:{first}|(?:{MODIFIER})\s+)*(?:{NAMED_KEY}|\S)");
        let alone = format!(r"(?:\s|\b){chord}|\s(?:f\d\d?|esc)");
        let in_brackets = format!(r"\s*[(\[](?:{chord}|{NAMED_KEY}|[a-z])[)\]]");
        Regex::new(&format!("(?:{alone}|{in_brackets})$")).expect("a valid pattern")
    });
    // An ASCII sign that touches a word belongs to it, as in `C++` and `.env`. Before a number, any sign does.
    static SYMBOLS: LazyLock<Regex> = LazyLock::new(|| {
        let (sign, picture) = (r"[^\p{L}\p{N}\s]", r"[[^\p{L}\p{N}\p{M}\s]\u{fe0f}--\p{ASCII}]");
        let pattern = format!(
            r"^(?:(?:{sign}+\s|{picture}+)+)(?<rest>\p{{L}}.*)$|^(?<start>.+?)(?:\s{sign}+|{picture}+|\.\.\.)$"
        );
        Regex::new(&pattern).expect("a valid pattern")
    });
    static COUNTS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!(r"\s{COUNT}$|\s*[(\[（]\s*{COUNT}\s*[)\]）]$|^{COUNT}\s")).expect("a valid pattern")
    });
    fn without<'a>(pattern: &Regex, name: &'a str) -> Option<&'a str> {
        let found = pattern.find(name)?;
        Some(if found.end() == name.len() { &name[..found.start()] } else { &name[found.end()..] })
    }
    fn without_symbols(name: &str) -> Option<&str> {
        let parts = SYMBOLS.captures(name)?;
        parts.name("rest").or(parts.name("start")).map(|part| part.as_str())
    }

    let (mut forms, mut form, mut may_have_count) = (Vec::new(), name, with_counts);
    loop {
        let mut barer = without(&SHORTCUT, form).or_else(|| without_symbols(form));
        if barer.is_none() && std::mem::take(&mut may_have_count) {
            barer = without(&COUNTS, form);
        }
        let Some(barer) = barer.map(str::trim).filter(|barer| barer.contains(char::is_alphabetic)) else {
            return forms;
        };
        forms.push(barer);
        form = barer;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_and_typesetting_do_not_count() {
        for (shown, said) in
            [("* customer :", "customer"), ("bill / ship", "bill/ship"), ("客户：", "客户"), ("don’t ask", "don't ask")]
        {
            assert_eq!(unmarked(shown), unmarked(said));
        }
    }

    #[test]
    fn decoration_is_taken_off() {
        for (shown, said) in [
            ("issues 35", "issues"),
            ("inbox (1,204)", "inbox"),
            ("12 open", "open"),
            ("export ctrl-e", "export"),
            ("save as… ⇧⌘s", "save as"),
            ("search⌘k", "search"),
            ("speichern strg + s", "speichern"),
            ("edit [alt+shift+e]", "edit"),
            ("palette ctrl shift p", "palette"),
            ("rename f2", "rename"),
            ("保存(s)", "保存"),
            ("+ new order", "new order"),
            ("🗑️ bin 3", "bin"),
            ("next ›", "next"),
            ("more▾", "more"),
        ] {
            assert!(barer_forms(shown, true).contains(&said), "{shown}: {:?}", barer_forms(shown, true));
        }
    }

    #[test]
    fn words_are_never_decoration() {
        for name in ["delete account", "delete 3 files", "delete (forever)", "c++", ".env", "prod2", "- 5", "cobalt b"]
        {
            assert_eq!(barer_forms(name, true), [""; 0], "{name}");
        }
        assert_eq!(barer_forms("delete option 1", true), ["delete option"]);
        assert_eq!(barer_forms("end shift b", true), [""; 0]);
        assert_eq!(barer_forms("order 35", false), [""; 0]);
    }
}
