//! What a capture says of a node beyond its role and flags.

use std::fmt;

use crate::Role;
use crate::tree::Flags;

/// A fact that only one kind of node has. It displays as a view words it, which may include the page's own text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Detail {
    /// There is none.
    #[default]
    None,
    /// Of a form control.
    Field {
        /// Its kind, where the role does not tell.
        kind: Option<FieldKind>,
        /// The message with which its value was refused.
        validation: Option<String>,
    },
    /// Of a column's header.
    Column {
        /// The order that the column gives the rows.
        sort: Option<Sort>,
        /// Whether it hides some rows.
        filtered: bool,
    },
    /// A numbered list counts down.
    Reversed,
    /// The language of a block of code.
    Language(String),
}

/// A kind of form control that has no role of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
#[allow(missing_docs, reason = "those with no comment are types of `<input>`")]
pub enum FieldKind {
    Password,
    File,
    Date,
    Time,
    Month,
    Week,
    DatetimeLocal,
    Color,
    /// A `<select>` that takes several options.
    Multiple,
    /// A code editor.
    Editor,
}

/// The order of a sorted column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumString)]
pub enum Sort {
    /// Smallest first.
    #[strum(serialize = "asc")]
    Ascending,
    /// Largest first.
    #[strum(serialize = "desc")]
    Descending,
}

impl Detail {
    /// Reads the `d` field of a captured element. `decode` is applied to the parts that are the page's own text.
    pub(crate) fn parse(text: &str, role: Role, flags: Flags, decode: &impl Fn(&str) -> String) -> Self {
        let known = match role {
            _ if text.is_empty() => Some(Self::None),
            Role::List if text == "reversed" => Some(Self::Reversed),
            Role::Columnheader => Self::parse_column(text),
            _ if flags.contains(Flags::PRE) && !role.is_field() => None,
            _ => Self::parse_field(text, decode),
        };
        known.unwrap_or_else(|| Self::Language(decode(text)))
    }

    /// Reads `sorted asc, filtered`, or either half.
    fn parse_column(text: &str) -> Option<Self> {
        let (mut sort, mut filtered) = (None, false);
        for part in text.split(", ") {
            match part {
                "filtered" => filtered = true,
                _ => sort = Some(part.strip_prefix("sorted ")?.parse().ok()?),
            }
        }
        Some(Self::Column { sort, filtered })
    }

    /// Reads `date (message)`, or either half.
    fn parse_field(text: &str, decode: &impl Fn(&str) -> String) -> Option<Self> {
        let (kind, validation) = match text.split_once('(') {
            Some((kind, rest)) => (kind.trim_end(), Some(decode(rest.strip_suffix(')').unwrap_or(rest)))),
            None => (text, None),
        };
        let kind = if kind.is_empty() { None } else { Some(kind.parse().ok()?) };
        Some(Self::Field { kind, validation })
    }

    /// The language of a block of code; empty for anything else.
    pub(crate) fn language(&self) -> &str {
        match self {
            Self::Language(language) => language,
            _ => "",
        }
    }
}

impl fmt::Display for Detail {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::None
            | Self::Field { kind: None, validation: None }
            | Self::Column { sort: None, filtered: false } => Ok(()),
            Self::Field { kind: Some(kind), validation: None } => write!(out, "{kind}"),
            Self::Field { kind: Some(kind), validation: Some(message) } => write!(out, "{kind} ({message})"),
            Self::Field { kind: None, validation: Some(message) } => write!(out, "({message})"),
            Self::Column { sort: Some(sort), filtered: false } => write!(out, "sorted {sort}"),
            Self::Column { sort: Some(sort), filtered: true } => write!(out, "sorted {sort}, filtered"),
            Self::Column { sort: None, filtered: true } => out.write_str("filtered"),
            Self::Reversed => out.write_str("reversed"),
            Self::Language(language) => out.write_str(language),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_is_typed_and_displays_as_it_was_sent() {
        let field = |kind, message: Option<&str>| Detail::Field { kind, validation: message.map(str::to_owned) };
        for (role, text, detail) in [
            (Role::Textbox, "editor", field(Some(FieldKind::Editor), None)),
            (
                Role::Textbox,
                "datetime-local (Too (far) on)",
                field(Some(FieldKind::DatetimeLocal), Some("Too (far) on")),
            ),
            (Role::Textbox, "(editor)", field(None, Some("editor"))),
            (Role::Button, "file", field(Some(FieldKind::File), None)),
            (Role::Columnheader, "sorted asc", Detail::Column { sort: Some(Sort::Ascending), filtered: false }),
            (
                Role::Columnheader,
                "sorted desc, filtered",
                Detail::Column { sort: Some(Sort::Descending), filtered: true },
            ),
            (Role::Columnheader, "filtered", Detail::Column { sort: None, filtered: true }),
            (Role::List, "reversed", Detail::Reversed),
        ] {
            assert_eq!(Detail::parse(text, role, Flags::empty(), &str::to_owned), detail);
            assert_eq!(detail.to_string(), text);
        }
        assert_eq!(Detail::parse("editor", Role::Generic, Flags::PRE, &str::to_owned).language(), "editor");
    }
}
