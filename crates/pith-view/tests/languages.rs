//! A page is read and ranked alike in any language.

use std::sync::Arc;

use pith_view::tree::{Key, Node, Tree};
use pith_view::{Reading, Role};

/// A page of these elements in order, each holding its text.
fn page(elements: &[(Role, &str)]) -> Tree {
    let element = |id: u32, role: Role, children: Vec<Arc<Node>>| {
        let mut node = Node::new(Key { doc: 1, id }, role, "");
        node.children = children;
        node.seal()
    };
    let mut children = Vec::new();
    for (id, &(role, text)) in (2..).zip(elements) {
        children.push(element(id, role, vec![Node::text(text)]));
    }
    Tree { root: element(1, Role::Main, children), ..Tree::default() }
}

#[test]
fn a_question_finds_its_words_in_other_forms() {
    let tree = page(&[
        (Role::Heading, "Установка"),
        (Role::Paragraph, "Скачайте архив и запустите программу."),
        (Role::Heading, "Хранение"),
        (Role::Paragraph, "Резервные копии хранятся две недели."),
    ]);
    let passages = Reading::main(&tree, false).passages("что будет с резервной копией");
    let passages: Vec<&str> = passages.iter().map(|passage| &**passage).collect();
    assert_eq!(passages, ["## Хранение\nРезервные копии хранятся две недели."]);
}
