//! Which part of the page an element is in.

use super::Zone;
use crate::Role;
use crate::article::{self, LONG_ARTICLE};
use crate::length::Length;
use crate::tree::{Flags, Node};

/// Where a page's main landmark and its article are.
pub(super) struct Zones<'a> {
    /// From the root down to the article. Empty if there is none.
    article_path: Vec<&'a Node>,
    /// From the root down to the main landmark. Empty if there is none.
    main_path: Vec<&'a Node>,
    page_length: Length,
}

impl<'a> Zones<'a> {
    pub fn new(root: &'a Node, article_path: Vec<&'a Node>, page_length: Length) -> Self {
        // The search stops at frames, whose landmarks are not this page's.
        let found = root.select(&|node| matches!(node.role, Role::Main | Role::Iframe));
        let main = found.into_iter().filter(|node| node.role == Role::Main).max_by_key(|node| node.length());
        let main_path = main.and_then(|main| root.path_to(main.key)).unwrap_or_default();
        Self { article_path, main_path, page_length }
    }

    pub fn article_length(&self) -> Length {
        self.article_path.last().map_or(0, |article| article.length())
    }

    /// The zone that the root is in. On a page with a main landmark, all that is outside it is chrome.
    pub fn outermost(&self) -> Zone {
        if self.main_path.is_empty() { Zone::Main } else { Zone::Chrome }
    }

    /// The zone of a node whose parent is in `outer`.
    pub fn of(&self, node: &Node, outer: Zone) -> Zone {
        if matches!(node.role, Role::Alert | Role::Status) || node.is(Flags::MESSAGE) {
            return Zone::Message;
        }
        if is_dialog_or_popup(node) {
            return Zone::Layer;
        }
        if matches!(outer, Zone::Layer | Zone::Message) {
            return outer;
        }

        let is_node = |other: &&Node| std::ptr::eq(*other, node);
        if self.article_path.last().is_some_and(is_node) {
            return Zone::Article;
        }
        if self.main_path.last().is_some_and(is_node) && outer != Zone::Article {
            return Zone::Main;
        }
        // What holds the content is not beside it, whatever its role or class says.
        if self.article_path.iter().any(is_node) || self.main_path.iter().any(is_node) {
            return outer;
        }

        if node.is(Flags::CONSENT) || is_overlay(node) {
            return Zone::Layer;
        }
        if outer == Zone::Footer || node.role == Role::Contentinfo {
            return Zone::Footer;
        }
        let has_long_article = self.article_length() > LONG_ARTICLE;
        if outer == Zone::Chrome || !article::is_beside(node, self.page_length, has_long_article) {
            return outer;
        }
        // With no main landmark to stand within, navigation is taken to be the site's.
        let is_chrome = outer == Zone::Main && self.main_path.is_empty() && !node.is(Flags::ASIDE);
        if is_chrome { Zone::Chrome } else { Zone::Aside }
    }
}

fn is_dialog_or_popup(node: &Node) -> bool {
    match node.role {
        Role::Dialog | Role::Alertdialog | Role::Tooltip => true,
        Role::Menu | Role::Listbox => node.is(Flags::FLOATING),
        _ => false,
    }
}

/// A fixed header floats too, but it is chrome.
fn is_overlay(node: &Node) -> bool {
    node.is(Flags::FLOATING) && !node.role.is_chrome() && !node.is(Flags::CHROME)
}
