//! What the keys for editing are on the system that the browser runs on, which need not be ours.

use std::borrow::Cow;

use crate::System;

/// The bits of the keys that are held, as CDP counts them.
const ALT: u32 = 1;
const CONTROL: u32 = 2;
const META: u32 = 4;
pub(crate) const SHIFT: u32 = 8;

/// The chords that move the caret on a Mac. With Shift, each extends the selection instead.
const MAC_MOVES: &[(u32, &str, &str)] = &[
    (META, "ArrowUp", "moveToBeginningOfDocument"),
    (META, "ArrowDown", "moveToEndOfDocument"),
    (META, "ArrowLeft", "moveToLeftEndOfLine"),
    (META, "ArrowRight", "moveToRightEndOfLine"),
    (ALT, "ArrowUp", "moveParagraphBackward"),
    (ALT, "ArrowDown", "moveParagraphForward"),
    (ALT, "ArrowLeft", "moveWordLeft"),
    (ALT, "ArrowRight", "moveWordRight"),
    (CONTROL, "ArrowLeft", "moveToLeftEndOfLine"),
    (CONTROL, "ArrowRight", "moveToRightEndOfLine"),
    (CONTROL, "KeyA", "moveToBeginningOfParagraph"),
    (CONTROL, "KeyE", "moveToEndOfParagraph"),
    (CONTROL, "KeyB", "moveBackward"),
    (CONTROL, "KeyF", "moveForward"),
    (CONTROL, "KeyP", "moveUp"),
    (CONTROL, "KeyN", "moveDown"),
    (CONTROL | ALT, "KeyB", "moveWordBackward"),
    (CONTROL | ALT, "KeyF", "moveWordForward"),
];

/// A Mac's other chords for editing.
const MAC_EDITS: &[(u32, &str, &str)] = &[
    (META, "KeyA", "selectAll"),
    (META, "KeyC", "copy"),
    (META, "KeyX", "cut"),
    (META, "KeyV", "paste"),
    (META, "KeyZ", "undo"),
    (META | SHIFT, "KeyZ", "redo"),
    (META, "Backspace", "deleteToBeginningOfLine"),
    (ALT, "Backspace", "deleteWordBackward"),
    (ALT, "Delete", "deleteWordForward"),
    (CONTROL, "KeyD", "deleteForward"),
    (CONTROL, "KeyH", "deleteBackward"),
    (CONTROL, "KeyK", "deleteToEndOfParagraph"),
    (CONTROL, "KeyT", "transpose"),
    (CONTROL, "KeyY", "yank"),
];

/// A system's conventions for shortcuts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keymap {
    /// Windows and Linux, where shortcuts are held with Control.
    Pc,
    /// macOS, where they are held with Meta.
    Mac,
}

impl Keymap {
    /// That of the system that we run on.
    pub const OURS: Self = if matches!(System::HERE, System::Mac) { Self::Mac } else { Self::Pc };

    /// That of a browser with this user agent or `navigator.platform`.
    pub fn of(system: &str) -> Self {
        if system.contains("Macintosh") || system.starts_with("Mac") { Self::Mac } else { Self::Pc }
    }

    /// A key or a chord with `ControlOrMeta` made definite. With it, a Mac reaches the ends of a text by the arrows.
    pub fn spell(self, chord: &str) -> Cow<'_, str> {
        let is_either = |name: &str| name.trim().eq_ignore_ascii_case("ControlOrMeta");
        if !chord.split('+').any(is_either) {
            return chord.into();
        }
        let definite = |name| match self {
            Self::Pc if is_either(name) => "Control",
            Self::Mac if is_either(name) => "Meta",
            Self::Mac if name.eq_ignore_ascii_case("Home") => "ArrowUp",
            Self::Mac if name.eq_ignore_ascii_case("End") => "ArrowDown",
            _ => name,
        };
        chord.split('+').map(definite).collect::<Vec<_>>().join("+").into()
    }

    /// The editing command that Chromium must be sent with a key. On a Mac the system makes commands of chords, and keys
    /// that come over the protocol do not pass through it.
    pub(crate) fn command(self, held: u32, code: &str) -> Option<String> {
        if self == Self::Pc {
            return None;
        }
        let find = |table: &[(u32, &str, &'static str)], held: u32| {
            table.iter().find(|entry| (entry.0, entry.1) == (held, code)).map(|entry| entry.2)
        };
        let ending = if held & SHIFT == 0 { "" } else { "AndModifySelection" };
        let moved = find(MAC_MOVES, held & !SHIFT).map(|command| format!("{command}{ending}"));
        moved.or_else(|| find(MAC_EDITS, held).map(str::to_owned))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINUX: &str = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 Chrome/156.0.0.0";
    const WINDOWS: &str = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 Chrome/156.0.0.0";
    const MAC: &str = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/537.36 Chrome/156.0.0.0";

    #[test]
    fn windows_and_linux_hold_control_and_need_no_commands() {
        for keymap in [LINUX, WINDOWS, "Linux x86_64", "Win32"].map(Keymap::of) {
            assert_eq!(keymap.spell("ControlOrMeta+a"), "Control+a");
            assert_eq!(keymap.spell("controlormeta+Shift+End"), "Control+Shift+End");
            assert_eq!(keymap.spell("ControlOrMeta++"), "Control++");
            assert_eq!((keymap.command(CONTROL, "KeyA"), keymap.command(META, "KeyA")), (None, None));
        }
    }

    #[test]
    fn a_mac_holds_meta_and_reaches_the_ends_by_the_arrows() {
        for keymap in [MAC, "MacIntel"].map(Keymap::of) {
            assert_eq!(keymap.spell("ControlOrMeta"), "Meta");
            assert_eq!(keymap.spell("ControlOrMeta+End"), "Meta+ArrowDown");
            assert_eq!(keymap.spell("ControlOrMeta+Shift+Home"), "Meta+Shift+ArrowUp");
            assert_eq!(keymap.spell("Control+End"), "Control+End");
        }
    }

    #[test]
    fn a_mac_is_sent_the_commands_of_its_chords() {
        for (held, code, command) in [
            (META, "KeyA", Some("selectAll")),
            (CONTROL, "KeyA", Some("moveToBeginningOfParagraph")),
            (META, "ArrowDown", Some("moveToEndOfDocument")),
            (META | SHIFT, "ArrowUp", Some("moveToBeginningOfDocumentAndModifySelection")),
            (META | SHIFT, "KeyZ", Some("redo")),
            (META, "Backspace", Some("deleteToBeginningOfLine")),
            (META | SHIFT, "KeyA", None),
            (0, "ArrowDown", None),
        ] {
            assert_eq!(Keymap::Mac.command(held, code).as_deref(), command, "{held} {code}");
        }
    }
}
