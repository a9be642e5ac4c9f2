//! A page's content as Markdown, whole or as the passages that answer a question.

mod markdown;
mod passages;
mod relevance;
mod rows;
mod sections;
mod terms;

use crate::article;
use crate::length::Length;
use crate::tree::{Flags, Node, Tree};
use crate::{Role, Safe};

/// An article longer than this is the content, however much stands around it.
const CERTAIN_ARTICLE: Length = 1500;
/// A shorter one must be more than one part in so many of the main landmark. If it is less, it is only the
/// description on a record or a product.
const ARTICLE_SHARE_DIVISOR: usize = 3;

/// A page's content, in blocks.
pub struct Reading {
    blocks: Vec<markdown::Block>,
    /// Bytes of the page's text that are not in it.
    pub left_out: usize,
}

impl Reading {
    /// All of one element.
    pub fn of(node: &Node, links: bool) -> Self {
        Self { blocks: markdown::blocks(node, links, &|_| false), left_out: 0 }
    }

    /// The main content: the article if the page has one, else all but the site's chrome.
    pub fn main(tree: &Tree, links: bool) -> Self {
        let root = &*tree.root;
        let landmarks = root.select(&|node| node.role == Role::Main);
        let main = landmarks.into_iter().max_by_key(|node| node.length()).unwrap_or(root);
        let article = article_of(root, main);
        let modal = tree.covering_modal().filter(|modal| modal.is(Flags::MODAL));
        let content = modal.or(article).unwrap_or(main);

        let has_article = article.is_some();
        let sections = sections::of_manual(content);
        let is_left_out = |node: &Node| {
            if node.key == content.key || sections.contains(&node.key) {
                return false;
            }
            let interrupts_article = has_article && (article::is_link_box(node) || article::is_short_form(node));
            interrupts_article || article::is_beside(node, content.length(), has_article)
        };
        let mut blocks = markdown::blocks(content, links, &is_left_out);
        let has_title = blocks.iter().any(|block| block.level == 1);
        if !has_title && let Some(title) = title_before(root, content) {
            blocks.splice(0..0, markdown::blocks(title, false, &|_| false));
        }

        let left_out_within: usize = content.select(&is_left_out).iter().map(|node| node.size()).sum();
        let kept = content.size().saturating_sub(left_out_within);
        Self { blocks, left_out: root.size().saturating_sub(kept) }
    }

    /// The whole text.
    pub fn text(&self) -> Safe {
        // Each block was defused when it was written.
        Safe::vouched(self.blocks.iter().map(|block| &*block.text).collect::<Vec<_>>().join("\n\n"))
    }

    /// The passages that bear on the question, best first, each under its headings.
    pub fn passages(&self, question: &str) -> Vec<Safe> {
        // Each block was defused when it was written.
        relevance::best(&passages::split(&self.blocks, question), question).into_iter().map(Safe::vouched).collect()
    }
}

/// The page's article, if it is large enough to stand for the page.
fn article_of<'a>(root: &'a Node, main: &Node) -> Option<&'a Node> {
    let article = sections::with_other_sections(&article::find(root)?)?;
    let is_content = article.length() > CERTAIN_ARTICLE || article.length() * ARTICLE_SHARE_DIVISOR > main.length();
    is_content.then_some(article)
}

/// The last top heading before the content.
fn title_before<'a>(root: &'a Node, content: &Node) -> Option<&'a Node> {
    let is_top_heading = |node: &Node| node.role == Role::Heading && node.extra().heading_level == 1;
    let in_order = root.select(&|node| node.key == content.key || is_top_heading(node));
    in_order.into_iter().take_while(|node| node.key != content.key).last()
}
