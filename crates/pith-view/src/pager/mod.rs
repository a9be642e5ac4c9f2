//! Finding a page's lists, whether they have further pages, and the control that leads to the next.

mod address;
mod controls;
mod counter;
mod lists;
mod other_pages;
#[cfg(test)]
mod tests;
mod words;

pub use self::other_pages::{list_behind_dialog, may_be_on_other_page};
use crate::handles::Mark;
use crate::tree::{Node, Tree};
use crate::{Safe, named};

/// A table, a list or a run of alike cards.
pub struct List<'a> {
    /// What holds its rows.
    pub node: &'a Node,
    /// The rows that it draws, without headers.
    pub items: Vec<&'a Node>,
    /// It is a large part of the page's content.
    pub is_main: bool,
    /// How it is divided into pages, if it is.
    pub pager: Option<Pager<'a>>,
    /// It is a table whose last row holds its pager.
    pub ends_in_pager: bool,
}

/// Where a list stands among its pages.
#[derive(Clone, Copy, Debug)]
pub struct Pager<'a> {
    /// The way on.
    pub next: Next<'a>,
    /// There are pages before this one.
    pub has_earlier: bool,
    /// The control that leads to the page before, if one is known.
    pub previous: Option<&'a Node>,
}

impl<'a> Pager<'a> {
    /// One of which only the way on is known.
    fn leading(next: Next<'a>) -> Self {
        Self { next, has_earlier: false, previous: None }
    }

    /// The way to the earlier rows.
    pub fn back(&self) -> Next<'a> {
        if self.has_earlier { self.previous.map_or(Next::Unknown, Next::Control) } else { Next::End }
    }
}

/// The way to a list's further rows.
#[derive(Clone, Copy, Debug)]
pub enum Next<'a> {
    /// This control shows them, in place of these rows or below them.
    Control(&'a Node),
    /// It may load them when it is scrolled to its end.
    Scroll,
    /// There are other pages, but no control is known to lead to the next.
    Unknown,
    /// This is the last page.
    End,
}

/// The page's largest lists, largest first.
pub fn lists(tree: &Tree) -> Vec<List<'_>> {
    let survey = lists::Survey::of(&tree.root);
    let mut lists = Vec::new();
    for run in &survey.runs {
        let is_main = survey.is_main(run);
        let beside = |pieces| controls::Beside { pieces, run, is_main, url: &tree.url };
        let in_last_row = beside(survey.in_last_row(run)).sure_pager();
        let pager = in_last_row
            .or_else(|| beside(survey.after(run)).pager_below())
            .or_else(|| beside(survey.before(run)).sure_pager());
        let ends_in_pager = in_last_row.is_some();
        lists.push(List { node: run.node, items: run.items.clone(), is_main, pager, ends_in_pager });
    }
    lists
}

/// A control as a view names it, with the mark of its ref.
pub fn with_ref(control: &Node) -> Safe {
    Safe::vouched(format!("{} {}", named::describe(control), Mark::Ref(control.key)))
}
