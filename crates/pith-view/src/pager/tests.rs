use std::sync::Arc;

use super::*;
use crate::Role;
use crate::tree::{Flags, Key};

const ADDRESS: &str = "https://shop.test/parts?kind=hinge";

/// A piece of a pager in short: `text`, `[button]` or `[link](address)`, with `!` before it if it is disabled and
/// `*` if it is current.
fn piece(short: &str) -> Arc<Node> {
    let written = short.trim_start_matches(['!', '*']);
    let Some((name, address)) = written.strip_prefix('[').and_then(|rest| rest.split_once(']')) else {
        return Node::text(written);
    };
    let mut node = Node::new(Key::default(), if address.is_empty() { Role::Button } else { Role::Link }, name);
    if !address.is_empty() {
        node.extra_mut().href = address.trim_matches(['(', ')']).replace('~', ADDRESS);
    }
    node.flags.set(Flags::DISABLED, short.starts_with('!'));
    node.flags.set(Flags::CURRENT, short.starts_with('*'));
    node.seal()
}

fn holding(role: Role, children: Vec<Arc<Node>>) -> Arc<Node> {
    Node { children, ..Node::new(Key::default(), role, "") }.seal()
}

/// Where the pieces below a list of ten lead: the name of a control, or what else is known.
fn way_on(pieces: &[&str]) -> String {
    way(pieces, |pager| pager.next)
}

fn way(pieces: &[&str], choose: fn(Pager<'_>) -> Next<'_>) -> String {
    let item = |number| holding(Role::Listitem, vec![Node::text(&format!("Brass hinge, size {number}"))]);
    let list = holding(Role::List, (0..10).map(item).collect());
    let below = holding(Role::Generic, pieces.iter().map(|short| piece(short)).collect());
    let tree = Tree { root: holding(Role::Generic, vec![list, below]), url: ADDRESS.into(), ..Tree::default() };
    match lists(&tree)[0].pager.map(choose) {
        Some(Next::Control(control)) => control.name.to_string(),
        Some(other) => format!("{other:?}"),
        None => "no pager".into(),
    }
}

#[test]
fn a_pager_gives_the_control_that_leads_on() {
    for (pieces, expected) in [
        (&["[1]", "*[2]", "[3]", "…", "[9]"][..], "3"),
        (&["1", "[2](~&p=2)", "[3](~&p=3)"], "2"),
        (&["[«]", "[1]", "[2]", "*[3]", "![»]"], "End"),
        (&["[1]", "[2]", "[3]"], "Unknown"),
        (&["*[1]", "[2]", "[3]", "[Next 5 Pages]", "[10]", "[›]"], "2"),
        (&["31 to 40 of 40", "[Previous]", "[3]", "*[4]", "[Next]"], "End"),
        (&["![Go to previous page]", "*[page 1]", "[Go to page 2]", "[Go to next page]"], "Go to next page"),
        (&["![‹]", "[›]", "[»]"], "›"),
        (&["![chevron right icon]", "[chevron left icon]"], "chevron left icon"),
        (&["![]", "[]"], ""),
        (&["![Nyuma]", "Ukurasa 1 / 6", "[Mbele]"], "Mbele"),
        (&["[Nyuma]", "11–20 kati ya 57", "[Mbele]"], "Mbele"),
        (&["[Previous]", "41 to 50 of 50", "[Next]"], "End"),
        (&["57件中 1～10件"], "Unknown"),
        (&["[Endelea](~&ukurasa=2)"], "Endelea"),
        (&["[Endelea](~&start=10)"], "Endelea"),
        (&["[Zur nächsten Seite]"], "Zur nächsten Seite"),
        (&["[下一页]"], "下一页"),
        (&["[Показать ещё 10]"], "Показать ещё 10"),
        (&["[もっと見る]"], "もっと見る"),
    ] {
        assert_eq!(way_on(pieces), expected, "{pieces:?}");
    }
}

#[test]
fn a_pager_gives_the_control_that_leads_back() {
    for (pieces, expected) in [
        (&["[1]", "[2]", "*[3]"][..], "2"),
        (&["*[1]", "[2]", "[3]"], "End"),
        (&["[«]", "[‹]", "![›]", "![»]"], "‹"),
        (&["[Previous page]", "[Previous 5 pages]", "![Next page]"], "Previous page"),
        (&["[Nyuma]", "41–50 kati ya 50", "![Mbele]"], "Nyuma"),
        (&["[previous 50](~&before=x7)", "next 50"], "previous 50"),
    ] {
        assert_eq!(way(pieces, |pager| pager.back()), expected, "{pieces:?}");
    }
}

#[test]
fn other_controls_below_a_list_are_no_pager() {
    for pieces in [
        &["![Delete]", "[Add]"][..],
        &["[Back]", "[Next step]"],
        &["[Next: Installing](https://shop.test/install)"],
        &["[Learn more]"],
        &["[Show more options]"],
        &["[See more](https://shop.test/offers)"],
        &["*[Step 1]", "[Step 2]", "[Step 3]"],
        &["[1](~#note-1)", "[2](~#note-2)"],
        &["[10]", "*[25]", "[50]"],
        &["[Brass](~&metal=1)", "[Zinc](~&metal=2)"],
        &["Updated 01/10/2024", "![Undo]", "[Save]"],
        &["Showing 1–10 of 10", "![Previous]", "![Next]"],
        &["1", "2", "3"],
    ] {
        assert_eq!(way_on(pieces), "no pager", "{pieces:?}");
    }
}
