//! The roles that a tree can hold, and their families.

use std::collections::HashSet;
use std::sync::LazyLock;

const ROLES: &str = "text generic iframe alert alertdialog application article banner blockquote button caption cell \
    checkbox code columnheader combobox complementary contentinfo definition deletion dialog feed figure form grid \
    gridcell group heading img link list listbox listitem log main menu menubar menuitem menuitemcheckbox \
    menuitemradio meter navigation note option paragraph progressbar radio radiogroup region row rowgroup rowheader \
    search searchbox separator slider spinbutton status switch tab table tablist tabpanel term textbox toolbar tooltip \
    tree treegrid treeitem canvas video audio";

/// The role of this name; one that means nothing to a reader is `generic`.
pub fn known(role: &str) -> &'static str {
    static KNOWN: LazyLock<HashSet<&str>> = LazyLock::new(|| ROLES.split(' ').collect());
    KNOWN.get(role).copied().unwrap_or("generic")
}

/// Whether the word is a role.
pub fn is_known(word: &str) -> bool {
    known(word) == word
}

/// Takes a typed or chosen value.
pub fn is_field(role: &str) -> bool {
    matches!(role, "textbox" | "searchbox" | "combobox" | "spinbutton" | "slider")
}

/// Is ticked or not.
pub fn is_toggle(role: &str) -> bool {
    matches!(role, "checkbox" | "radio" | "switch" | "menuitemcheckbox" | "menuitemradio")
}

/// Can be acted on.
pub fn is_control(role: &str) -> bool {
    matches!(role, "link" | "button" | "tab" | "menuitem" | "option" | "treeitem") || is_field(role) || is_toggle(role)
}

/// Belongs to the site more than to the page.
pub fn is_chrome(role: &str) -> bool {
    matches!(role, "banner" | "navigation" | "contentinfo" | "complementary")
}

/// Is worth a line even when it has no name.
pub fn is_region(role: &str) -> bool {
    is_chrome(role)
        || matches!(role, "main" | "dialog" | "alertdialog" | "iframe" | "menu" | "listbox" | "tree" | "feed" | "log")
}

/// A cell of any kind.
pub fn is_cell(role: &str) -> bool {
    matches!(role, "cell" | "gridcell" | "columnheader" | "rowheader")
}
