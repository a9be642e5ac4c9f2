//! From a target to one element, and working that element: resolve, wait, act, verify.

mod by_caption;
mod by_description;
mod by_locator;
mod by_name;
mod confirm;
mod enter;
mod leave;
mod operate;
mod resolve;
mod sight;
mod text_part;
mod unlisted;

use pith_browser::locator::Locator;
use pith_browser::tab::Located;
use pith_view::text::inline;
use pith_view::tree::{Key, Node, Tree};
use pith_view::{Role, Safe, named};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::by_description::{Described, Drift};
pub(crate) use self::by_locator::LocatorSearch;
pub(crate) use self::confirm::Entered;
pub(crate) use self::leave::LastField;
pub(crate) use self::resolve::Readiness;
pub use self::sight::{Sight, Sighted, plain_locator};

/// In characters: enough of a selector to know it again in a reply.
const LONGEST_SELECTOR_SHOWN: usize = 80;

/// How an action names an element.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Target {
    /// A ref, a line of a view, a name or a selector.
    Text(String),
    /// A locator object, which matches as in Playwright.
    Locator {
        /// The object.
        locator: Value,
        /// How long it is waited for.
        timeout_ms: Option<u64>,
    },
    /// An element as an earlier visit found it.
    #[serde(skip)]
    Described(Box<Described>),
}

/// The element that a target was found to mean.
#[derive(Clone, Debug)]
pub struct Element {
    /// The element itself, to act on.
    pub key: Key,
    /// Its node in the tree, or the nearest around it.
    pub node: Key,
    /// That node's role.
    pub role: Role,
    /// How a view names it, such as `button "Save"`.
    pub label: Safe,
    /// Its row or card, such as `row "Ann Lee"`, if it is one of several alike.
    pub record: Option<Safe>,
    /// A locator for it alone, if the user asked for code and one reaches it.
    pub locator: Option<Locator>,
}

impl Element {
    /// A node of a tree.
    pub(crate) fn of(node: &Node) -> Self {
        Self {
            key: node.key,
            node: node.key,
            role: node.role,
            label: named::describe(node),
            record: None,
            locator: None,
        }
    }

    /// An element that a locator found. It is named by the `selector` if the tree has no node of its own for it.
    pub fn located(tree: &Tree, found: Located, selector: &str) -> Self {
        let node = tree.root.get(found.node).unwrap_or(&tree.root);
        let mut element = Self { key: found.key, ..Self::of(node) };
        if found.key != found.node && !node.is_control() {
            element.label = inline(selector, LONGEST_SELECTOR_SHOWN);
        }
        element
    }
}
