//! The text of a PDF as a tree, so that it is viewed, searched and read as a page is.

use std::sync::Arc;

use crate::tree::{Key, Node};
use crate::{Role, Secrets};

/// A page's heading is below the level of a title, which a PDF's text does not mark.
const PAGE_HEADING_LEVEL: u32 = 2;
const UNREADABLE: &str = "(the text of this page cannot be read)";
const NO_TEXT: &str = "(this page has no text; it may be a picture)";

/// A root with this key that holds the pages, each under a heading if there are several. `None` is a page whose text
/// could not be read.
pub fn tree_of(key: Key, pages: &[Option<String>], secrets: &Secrets) -> Arc<Node> {
    let block =
        |role: Role, text: &str| Node { children: vec![Node::text(text)], ..Node::new(Key { id: 0, ..key }, role, "") };
    let mut root = Node::new(key, Role::Generic, "");
    for (index, page) in pages.iter().enumerate() {
        if pages.len() > 1 {
            let mut heading = block(Role::Heading, &format!("Page {}", index + 1));
            heading.extra_mut().heading_level = PAGE_HEADING_LEVEL;
            root.children.push(heading.seal());
        }
        let text = match page.as_deref() {
            None => UNREADABLE,
            Some(text) if text.trim().is_empty() => NO_TEXT,
            Some(text) => text,
        };
        for paragraph in paragraphs(text) {
            root.children.push(block(Role::Paragraph, &secrets.hide(&paragraph)).seal());
        }
    }
    root.seal()
}

/// A PDF has only lines. One that starts in lower case is taken to go on with the sentence above it.
fn paragraphs(text: &str) -> Vec<String> {
    let mut paragraphs: Vec<String> = Vec::new();
    let mut may_go_on = false;
    for line in text.lines().map(|line| crate::text::squash(&line.replace(char::is_control, " "))) {
        let is_blank = line.is_empty();
        match paragraphs.last_mut() {
            _ if is_blank => {}
            Some(last) if may_go_on && line.starts_with(char::is_lowercase) => *last += &format!(" {line}"),
            _ => paragraphs.push(line),
        }
        may_go_on = !is_blank;
    }
    paragraphs
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Reading;

    #[test]
    fn wrapped_lines_join_and_pages_without_text_say_so() {
        let pages = [Some("Due in\nthirty days.\nTotal  4\n\nnet".into()), Some(" \n".into()), None];
        let root = tree_of(Key { doc: 1, id: 1 }, &pages, &Secrets::default());
        let first = "## Page 1\n\nDue in thirty days.\n\nTotal 4\n\nnet";
        let expected = format!("{first}\n\n## Page 2\n\n{NO_TEXT}\n\n## Page 3\n\n{UNREADABLE}");
        assert_eq!(*Reading::of(&root, false).text(), *expected);
    }
}
