//! Views: a page, a part of it or a fold, within a budget.

use std::cmp::Reverse;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use crate::budget::{Budget, largest};
use crate::draw::Canvas;
use crate::handles::{Meaning, Span, replace_marks};
use crate::line::{self, origin};
use crate::outline::{Anchor, Item, Kind, Outline, Zone};
use crate::rank;
use crate::text::{defuse, inline, quote};
use crate::tree::{Flags, Key, Node, Tree};
use crate::viewer::{Stale, Viewer};
use crate::{Role, Safe, safe};

/// How to look at a page.
#[derive(Clone, Copy, Debug, Default)]
pub struct Look {
    /// Only this element, in reading order.
    pub target: Option<Key>,
    /// Fold what is nested deeper than this.
    pub depth: Option<usize>,
    /// Use the whole budget, where a first look would stop at what matters.
    pub fill: bool,
    /// Only alerts; the rest is one fold.
    pub glance: bool,
    /// The reader comes from the document with this number, whose chrome need not be shown again.
    pub from: Option<u32>,
}

/// What a fold stands for.
enum Unfolded<'a> {
    Text(u32, usize),
    Control(&'a Tree, &'a Node),
    Lines(&'a Tree, Outline<'a>, Option<Key>, Range<usize>),
}

/// The line that says which page this is.
pub fn page_line(tree: &Tree, budget: Budget) -> Safe {
    let line = |room: usize| {
        let address = inline(&tree.url, if tree.url.starts_with("data:") { room.min(40) } else { room * 2 });
        let scrolled = if tree.scrolled > 0 { format!(" scrolled {}%", tree.scrolled) } else { String::new() };
        format!("page: {} <{address}>{scrolled}", inline(&tree.title, room)).replace("  <", " <")
    };
    let share = Budget { tokens: budget.tokens / 3, bytes: budget.bytes / 3 };
    Safe::vouched(line(largest(120, |room| share.fits(&line(room)))))
}

impl Viewer {
    /// A view of the page.
    pub fn view(&mut self, tree: &Tree, look: Look, budget: Budget) -> Safe {
        let budget = budget.usable();
        if let Some(node) = look.target.and_then(|key| tree.root.get(key)).filter(|_| look.depth.is_none()) {
            if node.is_control() && !line::is_host(node) {
                return self.fit(Some(tree), &self.detail(tree, node), budget);
            }
            let outline = Outline::of(node);
            return self.in_order(tree, &outline, look.target, 0..outline.items.len(), budget);
        }
        let part = look.target.and_then(|key| tree.root.get(key));
        let outline = part.map_or_else(|| Outline::of_page(&tree.root), Outline::of);
        let known =
            if part.is_none() && !look.glance { self.recall_chrome(tree, &outline, look.from) } else { Vec::new() };
        let scores = rank::scores(&outline, tree, &known);
        let wanted = |at: &usize| {
            let item = &outline.items[*at];
            let shallow = look.depth.is_none_or(|depth| outline.ancestors(*at).count() < depth.max(1));
            item.kind != Kind::Group
                && shallow
                && (!look.glance || item.zone == Zone::Message)
                && (scores[*at] > 0 || look.fill || look.depth.is_some())
        };
        let mut order: Vec<usize> = (0..scores.len()).filter(wanted).collect();
        order.sort_by_key(|&at| Reverse(scores[at]));

        let canvas = Canvas::new(&outline, self.pen(tree), &known);
        let anchors = outline.anchors();
        let spans = |start, end| span(tree, part.map(|node| node.key), &anchors, start..end);
        let head = page_line(tree, budget);
        let text = |count: usize| match if look.glance {
            canvas.apart(&order[..count])
        } else {
            canvas.ranked(&order[..count])
        } {
            body if body.is_empty() => format!("{head}\n(nothing to see)"),
            body => format!("{head}\n{body}"),
        };
        let most = canvas.within_reach(order.iter().copied(), budget.reach());
        let count = largest(most, |count| budget.fits(&self.trial(&text(count), &spans)));
        let mut text = text(count);
        // Chrome that a view had no room for has not been seen, and is not "as before" on the next page.
        let shown = known.contains(&true) || order[..count].iter().any(|&at| outline.items[at].zone == Zone::Chrome);
        if part.is_none() && !look.glance && !shown && count < order.len() {
            self.chrome.1.clear();
        }
        if !budget.fits(&self.trial(&text, &spans)) {
            text = canvas.in_order(0..outline.items.len(), 0);
        }
        self.deliver(Some(&tree.root), &text, &spans)
    }

    /// What a fold holds now. Only the rest of a long result opens without a tree.
    pub fn open(&mut self, tree: Option<&Tree>, handle: &str, budget: Budget) -> Result<Safe, Stale> {
        let budget = budget.usable();
        Ok(match self.unfold(tree, handle)? {
            Unfolded::Text(id, from) => self.go_on(id, from, budget).unwrap_or_default(),
            Unfolded::Control(tree, node) => self.fit(Some(tree), &self.detail(tree, node), budget),
            Unfolded::Lines(tree, outline, scope, range) => self.in_order(tree, &outline, scope, range, budget),
        })
    }

    /// Whether a fold can still be opened.
    pub fn check_fold(&self, tree: Option<&Tree>, handle: &str) -> Result<(), Stale> {
        self.unfold(tree, handle).map(drop)
    }

    fn unfold<'a>(&self, tree: Option<&'a Tree>, handle: &str) -> Result<Unfolded<'a>, Stale> {
        let gone = || Stale::Gone { was: inline(handle.trim_matches(['[', ']', '+']), 20) };
        match (self.meaning(handle)?.1, tree) {
            (Meaning::Text(id, from), _) if self.has_kept(id) => Ok(Unfolded::Text(id, from)),
            (Meaning::Detail(key) | Meaning::Element(key), Some(tree)) => {
                Ok(Unfolded::Control(tree, tree.root.get(key).ok_or_else(gone)?))
            }
            (Meaning::Span(span), Some(tree)) if span.doc == tree.root.key.doc => {
                let outline = match span.scope {
                    Some(key) => Outline::of(tree.root.get(key).ok_or_else(gone)?),
                    None => Outline::of_page(&tree.root),
                };
                let range = locate(&span, &outline.anchors()).ok_or_else(gone)?;
                Ok(Unfolded::Lines(tree, outline, span.scope, range))
            }
            _ => Err(gone()),
        }
    }

    fn in_order(
        &mut self,
        tree: &Tree,
        outline: &Outline,
        scope: Option<Key>,
        range: Range<usize>,
        budget: Budget,
    ) -> Safe {
        let Some(least) = range.clone().position(|at| outline.items[at].kind != Kind::Group) else {
            return "(nothing to see)".into();
        };
        let canvas = Canvas::new(outline, self.pen(tree), &[]);
        let anchors = outline.anchors();
        let spans = |start, end| span(tree, scope, &anchors, start..end);
        let most = canvas.within_reach(range.clone(), budget.reach());
        let count = largest(most, |count| budget.fits(&self.trial(&canvas.in_order(range.clone(), count), &spans)));
        let text = canvas.in_order(range, count.max(least + 1));
        if count > least {
            return self.deliver(Some(&tree.root), &text, &spans);
        }
        // Even one line is too much: it goes on as text, and ends with the fold for the lines after it.
        let text = replace_marks(&text, |mark| match mark {
            crate::handles::Mark::Range(..) => self.deliver(None, &mark.to_string(), &spans).into_string(),
            other => other.to_string(),
        });
        self.fit(Some(tree), &Safe::vouched(text), budget)
    }

    /// All there is to say of one control.
    fn detail(&self, tree: &Tree, node: &Node) -> Safe {
        let mut brief =
            Node { name: crate::text::clip(&node.label(), 100).into(), children: Vec::new(), ..node.clone() };
        brief.flags.remove(Flags::NATIVE);
        let extra = std::mem::take(brief.extra_mut());
        (brief.extra_mut().foreign, brief.extra_mut().detail) = (extra.foreign, extra.detail);
        let mut lines = vec![self.pen(tree).node(&brief)];
        let shown = if node.is_field() { String::new() } else { node.content(usize::MAX) };
        let parts = [("name", &*node.name), ("text", &shown), ("value", &extra.value), ("hint", &extra.placeholder)];
        let new = |&(what, text): &(&str, &str)| match what {
            "name" => *text != *brief.name,
            "text" => *text != *node.name && *text != *brief.name,
            _ => true,
        };
        lines.extend(
            parts
                .into_iter()
                .filter(|part| !part.1.is_empty())
                .filter(new)
                .map(|(what, text)| format!(" {what}: {}", quote(text))),
        );
        lines.extend((!extra.href.is_empty()).then(|| format!(" address: {}", defuse(&extra.href))));
        for option in node.children.iter().filter(|_| node.is(Flags::NATIVE)) {
            lines.push(
                [format!(" {}", quote(&option.name))]
                    .into_iter()
                    .chain(line::states(option).map(str::to_owned))
                    .collect::<Vec<_>>()
                    .join(" "),
            );
        }
        Safe::vouched(lines.join("\n"))
    }

    /// Marks the lines of chrome that the page before had too, and remembers this page's.
    fn recall_chrome(&mut self, tree: &Tree, outline: &Outline, from: Option<u32>) -> Vec<bool> {
        let signature = |item: &Item| {
            let mut hasher = DefaultHasher::new();
            (line::plain(&item.atoms), if item.kind == Kind::Head { &*item.node.name } else { "" }).hash(&mut hasher);
            item.controls().for_each(|node| (address(node, tree), &node.extra().value).hash(&mut hasher));
            hasher.finish()
        };
        let chrome = |item: &Item| matches!(item.zone, Zone::Chrome | Zone::Footer | Zone::Aside);
        let signatures: Vec<Option<u64>> =
            outline.items.iter().map(|item| chrome(item).then(|| signature(item))).collect();
        let now = (origin(&tree.url).to_owned(), signatures.iter().flatten().copied().collect());
        let (site, before) = std::mem::replace(&mut self.chrome, now);
        let Some(from) = from.filter(|_| site == self.chrome.0) else { return Vec::new() };
        // Fields and buttons within the content get new refs on each page, so they are shown again.
        let working = |item: &Item| item.zone == Zone::Aside && item.controls().any(|node| node.role != Role::Link);
        let seen =
            |(item, signature): (&Item, &Option<u64>)| !working(item) && signature.is_some_and(|s| before.contains(&s));
        let known: Vec<bool> = outline.items.iter().zip(&signatures).map(seen).collect();
        let links = outline.items.iter().zip(&known).filter(|(_, known)| **known).flat_map(|(item, _)| item.controls());
        self.carry_over(tree.root.key.doc, from, links);
        known
    }

    /// The line of a view that holds an element, with marks.
    pub fn in_context(&self, tree: &Tree, key: Key) -> Safe {
        let Some(path) = tree.root.path_to(key) else { return Safe::default() };
        let node = path[path.len() - 1];
        let near = || path.iter().rev().take(8);
        let around = near()
            .find(|outer| outer.role == Role::Row)
            .or_else(|| near().find(|outer| outer.sums.size > node.sums.size));
        let mut atoms = Vec::new();
        match around.filter(|outer| node.is_control() && outer.sums.size < 300 && outer.sums.controls <= 12) {
            Some(row) if row.role == Role::Row => row.children.iter().for_each(|cell| {
                atoms.extend((!atoms.is_empty()).then_some(line::Atom::Bar));
                line::gather(cell, &mut atoms);
            }),
            Some(card) => line::gather(card, &mut atoms),
            None => {}
        }
        let holds = atoms.iter().any(|atom| matches!(atom, line::Atom::Node(held) if held.key == key));
        if holds { Safe::vouched(self.pen(tree).atoms(&atoms, true)) } else { self.mention(tree, node) }
    }

    /// An element's role, name and ref, as a mark.
    pub fn mention(&self, tree: &Tree, node: &Node) -> Safe {
        let described = crate::named::describe(node);
        match self.pen(tree).any_handle(node) {
            Some(handle) => safe!("{} {}", described, Safe::vouched(handle)),
            None => described,
        }
    }
}

/// A link's address, without the parts that only repeat where the reader is.
fn address<'a>(node: &'a Node, tree: &Tree) -> &'a str {
    line::relative(&node.extra().href, &tree.url).split('?').next().unwrap_or("")
}

fn span(tree: &Tree, scope: Option<Key>, anchors: &[Anchor], range: Range<usize>) -> Option<Span> {
    Some(Span {
        scope,
        doc: tree.root.key.doc,
        first: *anchors.get(range.start)?,
        last: *anchors.get(range.end.checked_sub(1)?)?,
        before: range.start.checked_sub(1).map(|at| anchors[at]),
        after: anchors.get(range.end).copied(),
    })
}

/// Where a span is now. Its neighbours come first, so that lines added at its ends are part of it.
fn locate(span: &Span, anchors: &[Anchor]) -> Option<Range<usize>> {
    let place = |anchor: Anchor| anchors.iter().position(|&other| other == anchor);
    let start = span.before.map_or(Some(0), |before| Some(place(before)? + 1));
    let end = span.after.map_or(Some(anchors.len()), place);
    let own = (place(span.first), place(span.last).map(|at| at + 1));
    [(start, end), (own.0, end), (start, own.1), own]
        .into_iter()
        .find_map(|(start, end)| Some(start?..end?).filter(|range| !range.is_empty()))
}
