//! What only style says of a node.

/// A way in which a node is drawn unlike others of its kind. It says what a person sees, and not what that means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "those with no comment are colours")]
pub enum Look {
    /// Its text is heavier.
    Bold,
    /// It stands out by its background, its colour or its border.
    Highlighted,
    /// It is fainter.
    Dimmed,
    Red,
    Orange,
    Yellow,
    Green,
    Blue,
    Purple,
    Grey,
    /// It is a small disc, of the colour that is given before this.
    Dot,
}

impl Look {
    /// What a view calls it.
    pub(crate) fn word(self) -> &'static str {
        self.into()
    }
}
