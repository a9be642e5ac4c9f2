//! A page is read and ranked alike in any language.

use std::sync::Arc;

use pith_view::tree::{Key, Node, Tree};
use pith_view::{Budget, Look, Reading, Role, Viewer};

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

#[test]
fn a_record_shows_all_its_buttons_in_any_script() {
    // Each makes a description too short for a long article, and in the last two scripts of over 1,800 bytes.
    for (sentence, action) in [
        ("The order was packed on Monday and leaves the warehouse as soon as it is paid for. ", "Change status"),
        ("Заказ собран в понедельник и покинет склад сразу после того, как его оплатят. ", "Изменить статус"),
        ("ご注文の商品は月曜日に梱包されており、お支払いの確認が取れ次第、倉庫から発送されます。", "状態を変更"),
    ] {
        let mut children = Vec::new();
        let mut description = Node::new(Key { doc: 1, id: 2 }, Role::Paragraph, "");
        description.children.push(Node::text(&sentence.repeat(16)));
        children.push(description.seal());
        for id in 10..30 {
            // A heading over each keeps the buttons from being one long list, which is cut in any language.
            let mut heading = Node::new(Key { doc: 1, id: id + 100 }, Role::Heading, "");
            heading.children.push(Node::text(&id.to_string()));
            children.push(heading.seal());
            children.push(Node::new(Key { doc: 1, id }, Role::Button, action).seal());
        }
        let mut main = Node::new(Key { doc: 1, id: 1 }, Role::Main, "");
        main.children = children;
        let tree = Tree { root: main.seal(), in_view: [Key { doc: 1, id: 2 }].into(), ..Tree::default() };
        let view = Viewer::default().view(&tree, Look::default(), Budget::default());
        assert_eq!(view.matches(action).count(), 20, "{view}");
    }
}
