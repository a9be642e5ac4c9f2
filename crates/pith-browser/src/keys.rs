//! The keys of a US keyboard, by the names that Playwright and the DOM give them.

use crate::driver::Input;
use crate::error::{Error, Result};
use crate::keymap::Keymap;

/// The number of the key F1. Those of F2 to F24 follow it.
const F1_NUMBER: u32 = 112;
/// The number of the first key of [`NUMBER_PAD`].
const NUMPAD0_NUMBER: u32 = 96;
/// The number of any key whose text an input method decides.
const COMPOSING_NUMBER: u32 = 229;

/// One key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key {
    /// `KeyboardEvent.key`.
    pub key: String,
    /// `KeyboardEvent.code`.
    pub code: String,
    /// `KeyboardEvent.keyCode`.
    pub number: u32,
}

/// Key, its number, and other names for it.
const NAMED: &[(&str, u32, &str)] = &[
    ("Backspace", 8, ""),
    ("Tab", 9, "\t"),
    ("Enter", 13, "return numpadenter \n \r"),
    ("Shift", 16, "shiftleft shiftright"),
    ("Control", 17, "ctrl controlleft controlright"),
    ("Alt", 18, "option altleft altright"),
    ("Pause", 19, ""),
    ("CapsLock", 20, ""),
    ("Escape", 27, "esc"),
    ("PageUp", 33, "pgup page_up"),
    ("PageDown", 34, "pgdn page_down"),
    ("End", 35, ""),
    ("Home", 36, ""),
    ("ArrowLeft", 37, "left"),
    ("ArrowUp", 38, "up"),
    ("ArrowRight", 39, "right"),
    ("ArrowDown", 40, "down"),
    ("Insert", 45, "ins"),
    ("Delete", 46, "del"),
    ("Meta", 91, "cmd command win super metaleft metaright"),
    ("ContextMenu", 93, ""),
    ("Clear", 12, ""),
    ("PrintScreen", 44, ""),
    ("NumLock", 144, ""),
    ("ScrollLock", 145, ""),
    ("AudioVolumeMute", 173, ""),
    ("AudioVolumeDown", 174, ""),
    ("AudioVolumeUp", 175, ""),
    ("MediaTrackNext", 176, ""),
    ("MediaTrackPrevious", 177, ""),
    ("MediaPlayPause", 179, ""),
    ("AltGraph", 225, ""),
];

/// The keys of the number pad, with Num Lock on, in the order of their numbers: the end of the code, and the character.
const NUMBER_PAD: [(&str, char); 16] = [
    ("0", '0'),
    ("1", '1'),
    ("2", '2'),
    ("3", '3'),
    ("4", '4'),
    ("5", '5'),
    ("6", '6'),
    ("7", '7'),
    ("8", '8'),
    ("9", '9'),
    ("Multiply", '*'),
    ("Add", '+'),
    ("Comma", ','),
    ("Subtract", '-'),
    ("Decimal", '.'),
    ("Divide", '/'),
];

/// Code, number, and the characters without and with Shift.
const PUNCTUATION: &[(&str, u32, [char; 2])] = &[
    ("Space", 32, [' ', ' ']),
    ("Semicolon", 186, [';', ':']),
    ("Equal", 187, ['=', '+']),
    ("Comma", 188, [',', '<']),
    ("Minus", 189, ['-', '_']),
    ("Period", 190, ['.', '>']),
    ("Slash", 191, ['/', '?']),
    ("Backquote", 192, ['`', '~']),
    ("BracketLeft", 219, ['[', '{']),
    ("Backslash", 220, ['\\', '|']),
    ("BracketRight", 221, [']', '}']),
    ("Quote", 222, ['\'', '"']),
];
const SHIFTED_DIGITS: &str = ")!@#$%^&*(";

impl Key {
    /// The key with this name, code or character. For a browser elsewhere, [`Keymap::spell`] the name first.
    pub fn named(name: &str) -> Option<Self> {
        let lower = Keymap::OURS.spell(name).to_lowercase();
        let known = |(key, _, others): &&(&str, u32, &str)| {
            key.to_lowercase() == lower || others.split(' ').any(|other| other == lower)
        };
        if let Some(&(key, number, _)) = NAMED.iter().find(known).filter(|_| !name.is_empty()) {
            let code = match key {
                "Shift" | "Control" | "Alt" | "Meta" if lower.ends_with("right") => format!("{key}Right"),
                "Shift" | "Control" | "Alt" | "Meta" => format!("{key}Left"),
                "Enter" if lower == "numpadenter" => "NumpadEnter".into(),
                "AltGraph" => "AltRight".into(),
                _ => key.into(),
            };
            return Some(Self { key: key.into(), code, number });
        }
        let is_named = |end: &str| lower.strip_prefix("numpad").is_some_and(|rest| rest.eq_ignore_ascii_case(end));
        if let Some((number, (end, character))) = (NUMPAD0_NUMBER..).zip(NUMBER_PAD).find(|(_, (end, _))| is_named(end))
        {
            return Some(Self { key: character.into(), code: format!("Numpad{end}"), number });
        }
        if let Some(number) =
            lower.strip_prefix('f').and_then(|n| n.parse::<u32>().ok()).filter(|n| (1..=24).contains(n))
        {
            return Some(Self { key: name.to_uppercase(), code: name.to_uppercase(), number: F1_NUMBER + number - 1 });
        }
        let by_code = PUNCTUATION.iter().find(|(code, ..)| code.eq_ignore_ascii_case(name)).map(|(.., chars)| chars[0]);
        let bare = ["key", "digit", "numpad"].iter().find_map(|prefix| lower.strip_prefix(prefix)).unwrap_or(name);
        by_code.or_else(|| bare.parse().ok()).map(Self::typing)
    }

    /// The key that types a character. One that no key types has no code.
    fn typing(c: char) -> Self {
        let digit = c.to_digit(10).or_else(|| SHIFTED_DIGITS.find(c).map(|at| at as u32));
        let (code, number) = match (digit, PUNCTUATION.iter().find(|(.., chars)| chars.contains(&c))) {
            (Some(digit), _) => (format!("Digit{digit}"), u32::from('0') + digit),
            (_, Some(&(code, number, _))) => (code.into(), number),
            _ if c.is_ascii_alphabetic() => (format!("Key{}", c.to_ascii_uppercase()), c.to_ascii_uppercase().into()),
            _ => (String::new(), 0),
        };
        Self { key: c.into(), code, number }
    }

    fn shifted(self) -> Self {
        let Ok(c) = self.key.parse::<char>() else { return self };
        let digit = c.to_digit(10).and_then(|digit| SHIFTED_DIGITS.chars().nth(digit as usize));
        let mark = PUNCTUATION.iter().find(|(.., chars)| chars[0] == c).map(|(.., chars)| chars[1]);
        Self { key: digit.or(mark).unwrap_or(c.to_ascii_uppercase()).into(), ..self }
    }

    /// The text that it enters.
    pub fn text(&self) -> &str {
        match &*self.key {
            "Enter" => "\r",
            key if key.chars().count() == 1 => key,
            _ => "",
        }
    }
}

/// The events of pressing a key or a chord such as `Control+Shift+A`.
pub fn chord(text: &str) -> Result<Vec<Input>> {
    let (held, last) = match text.strip_suffix("++") {
        Some(held) => (held, "+"),
        None => text.rsplit_once('+').filter(|_| text != "+").unwrap_or(("", text)),
    };
    let key = |name: &str| {
        let unknown = || Error::NoSuchKey(name.to_owned());
        Key::named(name).or_else(|| Key::named(name.trim())).ok_or_else(unknown)
    };
    let mut keys = held.split('+').filter(|name| !name.is_empty()).map(key).collect::<Result<Vec<_>>>()?;
    let shift = keys.iter().any(|key| key.key == "Shift");
    let last = if keys.is_empty() || last.chars().count() > 1 { key(last)? } else { key(&last.to_lowercase())? };
    keys.push(if shift { last.shifted() } else { last });
    let ups = keys.iter().rev().cloned().map(Input::KeyUp);
    Ok(keys.iter().cloned().map(Input::KeyDown).chain(ups).collect())
}

/// The events of typing one character. A letter of any alphabet has a key of its own, as on a keyboard made for it.
pub fn stroke(c: char) -> Vec<Input> {
    let is_letter = c.is_alphanumeric() && c.len_utf16() == 1;
    let key = if is_letter { Some(Key::typing(c)) } else { Key::named(&c.to_string()).filter(|key| key.number != 0) };
    match key.filter(|_| c != '\t') {
        Some(key) => vec![Input::KeyDown(key.clone()), Input::KeyUp(key)],
        None => composed(&c.to_string()),
    }
}

/// The events of entering a text at once, as an on-screen keyboard does: inside the stroke of a key that has no name.
pub fn composed(text: &str) -> Vec<Input> {
    let key = Key { key: "Unidentified".into(), code: String::new(), number: COMPOSING_NUMBER };
    vec![Input::KeyDown(key.clone()), Input::Text(text.into()), Input::KeyUp(key)]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pressed(text: &str) -> Vec<String> {
        let down =
            |input| if let Input::KeyDown(key) = input { Some(format!("{} {}", key.key, key.code)) } else { None };
        chord(text).unwrap().into_iter().filter_map(down).collect()
    }

    #[test]
    fn chords_are_read_as_people_write_them() {
        assert_eq!(pressed("ctrl+A"), ["Control ControlLeft", "a KeyA"]);
        assert_eq!(pressed("Shift+Digit1"), ["Shift ShiftLeft", "! Digit1"]);
        assert_eq!(pressed("Control++"), ["Control ControlLeft", "+ Equal"]);
        assert_eq!(pressed(" "), ["  Space"]);
        assert_eq!(pressed("f"), ["f KeyF"]);
        assert_eq!(pressed("f5"), ["F5 F5"]);
        assert_eq!(pressed("ShiftRight+ArrowRight"), ["Shift ShiftRight", "ArrowRight ArrowRight"]);
        assert_eq!(pressed("Control+NumpadAdd"), ["Control ControlLeft", "+ NumpadAdd"]);
        assert_eq!(Key::named("NumpadDivide").unwrap().number, 111);
        assert!(chord("Hyper").is_err() && chord("").is_err());
    }
}
