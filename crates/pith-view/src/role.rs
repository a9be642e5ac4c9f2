//! The roles that a tree can hold, and their families.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};

/// What kind of thing a node is: an ARIA role, or one of the few that ARIA lacks. It is written in lower case.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Display, EnumString, IntoStaticStr, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[allow(missing_docs, reason = "ARIA defines the roles that have no comment")]
pub enum Role {
    /// A run of text.
    Text,
    /// An element whose role means nothing to a reader.
    #[default]
    Generic,
    /// A frame, which holds another document.
    Iframe,
    Alert,
    Alertdialog,
    Application,
    Article,
    Banner,
    Blockquote,
    Button,
    Caption,
    Cell,
    Checkbox,
    Code,
    Columnheader,
    Combobox,
    Complementary,
    Contentinfo,
    Definition,
    Deletion,
    Dialog,
    Feed,
    Figure,
    Form,
    Grid,
    Gridcell,
    Group,
    Heading,
    Img,
    Link,
    List,
    Listbox,
    Listitem,
    Log,
    Main,
    Menu,
    Menubar,
    Menuitem,
    Menuitemcheckbox,
    Menuitemradio,
    Meter,
    Navigation,
    Note,
    Option,
    Paragraph,
    Progressbar,
    Radio,
    Radiogroup,
    Region,
    Row,
    Rowgroup,
    Rowheader,
    Search,
    Searchbox,
    Separator,
    Slider,
    Spinbutton,
    Status,
    Switch,
    Tab,
    Table,
    Tablist,
    Tabpanel,
    Term,
    Textbox,
    Toolbar,
    Tooltip,
    Tree,
    Treegrid,
    Treeitem,
    /// A `<canvas>`.
    Canvas,
    /// A `<video>`.
    Video,
    /// An `<audio>`.
    Audio,
}

impl Role {
    /// The role of this lower-case name.
    pub fn parse(name: &str) -> Option<Self> {
        name.parse().ok()
    }

    /// The role of this name, or [`Role::Generic`] if there is none.
    pub fn or_generic(name: &str) -> Self {
        Self::parse(name).unwrap_or(Self::Generic)
    }

    /// Its lower-case name.
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// Takes free text.
    pub fn is_text_box(self) -> bool {
        matches!(self, Self::Textbox | Self::Searchbox)
    }

    /// Takes a typed or chosen value.
    pub fn is_field(self) -> bool {
        matches!(self, Self::Combobox | Self::Spinbutton | Self::Slider) || self.is_text_box()
    }

    /// Is ticked or not.
    pub fn is_toggle(self) -> bool {
        matches!(self, Self::Checkbox | Self::Radio | Self::Switch | Self::Menuitemcheckbox | Self::Menuitemradio)
    }

    /// An item of a menu, of any kind.
    pub fn is_menu_item(self) -> bool {
        matches!(self, Self::Menuitem | Self::Menuitemcheckbox | Self::Menuitemradio)
    }

    /// Can be acted on.
    pub fn is_control(self) -> bool {
        matches!(self, Self::Link | Self::Button | Self::Tab | Self::Menuitem | Self::Option | Self::Treeitem)
            || self.is_field()
            || self.is_toggle()
    }

    /// Belongs to the site more than to the page.
    pub fn is_chrome(self) -> bool {
        matches!(self, Self::Banner | Self::Navigation | Self::Contentinfo | Self::Complementary)
    }

    /// A dialog of either kind.
    pub fn is_dialog(self) -> bool {
        matches!(self, Self::Dialog | Self::Alertdialog)
    }

    /// Is worth a line even when it has no name.
    pub fn is_region(self) -> bool {
        matches!(self, Self::Main | Self::Iframe | Self::Menu | Self::Listbox | Self::Tree | Self::Feed | Self::Log)
            || self.is_chrome()
            || self.is_dialog()
    }

    /// Has rows and columns.
    pub fn is_table(self) -> bool {
        matches!(self, Self::Table | Self::Grid | Self::Treegrid)
    }

    /// A cell of any kind.
    pub fn is_cell(self) -> bool {
        matches!(self, Self::Cell | Self::Gridcell | Self::Columnheader | Self::Rowheader)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_role_has_one_name_everywhere() {
        let role = Role::Menuitemcheckbox;
        assert_eq!((role.as_str(), &*role.to_string()), ("menuitemcheckbox", "menuitemcheckbox"));
        assert_eq!(serde_json::to_value(role).unwrap(), "menuitemcheckbox");
        assert_eq!(Role::parse("menuitemcheckbox"), Some(role));
        assert_eq!((Role::parse("Button"), Role::or_generic("marquee")), (None, Role::Generic));
    }
}
