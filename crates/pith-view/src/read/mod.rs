//! A page's content as Markdown, whole or as the passages that answer a question.

mod markdown;
mod passages;

use crate::article;
use crate::tree::{Flags, Node, Tree};
use crate::{Role, Safe};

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
        let (root, total) = (&*tree.root, tree.root.sums.size);
        let landmark = root.select(&|node| node.role == Role::Main).into_iter().max_by_key(|node| node.sums.size);
        let working = landmark.unwrap_or(root);
        let article = article::find(root).and_then(|path| path.last().copied());
        let article = article.filter(|node| node.sums.size > 1500 || node.sums.size * 3 > working.sums.size);
        let content = tree.modal().filter(|modal| modal.is(Flags::MODAL)).or(article).unwrap_or(working);
        let beside = |node: &Node| {
            let list_of_links = article.is_some() && article::is_link_box(node);
            let form = article.is_some() && article::is_form(node);
            node.key != content.key
                && (article::is_beside(node, content.sums.size, article.is_some()) || list_of_links || form)
        };
        let mut blocks = markdown::blocks(content, links, &beside);
        let titles = root
            .select(&|node| node.key == content.key || node.role == Role::Heading && node.extra().heading_level == 1);
        let title = titles.into_iter().take_while(|node| node.key != content.key).last();
        if let Some(title) = title.filter(|_| !blocks.iter().any(|block| block.level == 1)) {
            blocks.splice(0..0, markdown::blocks(title, false, &|_| false));
        }
        let kept = content.sums.size
            - content.select(&beside).iter().map(|node| node.sums.size).sum::<u32>().min(content.sums.size);
        Self { blocks, left_out: total.saturating_sub(kept) as usize }
    }

    /// The whole text.
    pub fn text(&self) -> Safe {
        // Each block was defused when it was written.
        Safe::vouched(self.blocks.iter().map(|block| &*block.text).collect::<Vec<_>>().join("\n\n"))
    }

    /// The passages that bear on the question, best first, each under its headings.
    pub fn passages(&self, question: &str) -> Vec<Safe> {
        // Each block was defused when it was written.
        passages::best(&self.blocks, question).into_iter().map(Safe::vouched).collect()
    }
}
