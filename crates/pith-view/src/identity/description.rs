//! An element in words that outlast its page: a role, a name, and its row or section.
//!
//! A [`Sighting`] holds all that could be said of an element when it was worked. A [`Description`] says enough of that
//! to find it on another day.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fmt;

use super::ages;
use super::record::is_record_role;
use super::surroundings::{Cell, RecordReader, Standing, standings};
use crate::Role;
use crate::glob::{Glob, route, segments};
use crate::named::{is_wrapper, leads_alike};
use crate::text::loose;
use crate::tree::{Detail, FieldKind, Flags, Key, Node, Tree};

/// In bytes. A longer name is a summary of a record, with its dates and sizes.
const LONGEST_NAME: usize = 120;
/// A control with no name and more parts than this is a card, and not an icon with a word.
const MOST_PARTS_OF_NAME: usize = 2;
/// An element is compared with so many others of its name. Every action pays for that, and a replay compares all.
const MOST_RIVALS: usize = 500;
/// So many other elements show which part of a name or an address is a record's own.
const MOST_PEERS: usize = 20;

/// What an element must be.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Description {
    /// Its role.
    pub role: Role,
    /// Its name; any, if it is known by its row alone.
    pub name: Option<Glob>,
    /// Texts that its row or card shows.
    pub row: Vec<Glob>,
    /// The column of the first of those, if the table has such a column.
    pub column: Option<String>,
    /// Titles that it stands under: headings, and the names of dialogs and groups.
    pub under: Vec<Glob>,
    /// The text that comes last before it.
    pub after: Option<Glob>,
}

/// What a page has of a description.
#[derive(Debug, PartialEq, Eq)]
pub enum Finding {
    /// The elements that fit it; at least one.
    Fitting(Vec<Key>),
    /// One that would fit stands under these other titles.
    UnderOther(Key, Vec<String>),
    /// None fits. These have its role and name, those with the likest rows first.
    Missing(Vec<Key>),
}

impl Description {
    /// Whether a node has its role and its name.
    pub fn is_named_so(&self, node: &Node) -> bool {
        let has_role = node.role == self.role || node.role.is_text_box() && self.role.is_text_box();
        has_role
            && match &self.name {
                Some(name) => name.matches(&name_of(node)),
                None => node.role != Role::Generic || node.is_control(),
            }
    }

    /// Looks for it in a page.
    pub fn find(&self, tree: &Tree) -> Finding {
        self.narrow(standings(tree, &|node| self.is_named_so(node)))
    }

    /// The same among some elements, whatever their roles and names.
    pub fn find_among(&self, tree: &Tree, keys: &[Key]) -> Finding {
        self.narrow(standings(tree, &|node| keys.contains(&node.key)))
    }

    fn narrow(&self, named: Vec<Standing>) -> Finding {
        let mut reader = RecordReader::default();
        let follows = |standing: &Standing| {
            self.after.as_ref().is_none_or(|after| standing.text_before().is_some_and(|text| after.matches(&text)))
        };
        let placed: Vec<&Standing> =
            named.iter().filter(|standing| follows(standing) && self.is_in_row(standing, &mut reader)).collect();
        let is_under = |standing: &&Standing| {
            let titles = if self.under.is_empty() { Vec::new() } else { standing.titles() };
            self.under.iter().all(|wanted| titles.iter().any(|title| wanted.matches(title)))
        };
        let mut fitting: Vec<&Standing> = placed.iter().copied().filter(is_under).collect();
        if fitting.is_empty() {
            return match placed[..] {
                [only] => Finding::UnderOther(only.node().key, only.titles()),
                _ => Finding::Missing(self.likest(&named, &mut reader)),
            };
        }
        let nodes: Vec<&Node> = fitting.iter().map(|standing| standing.node()).collect();
        fitting.retain(|standing| !is_wrapper(standing.node(), &nodes));
        // Links to one address are one link, unless they are in two rows of which one was meant.
        let first = fitting[0];
        let mut record = |standing: &Standing| reader.record(&standing.path).map(|record| record.key);
        let own_record = record(first);
        let is_same_link = |other: &&Standing| {
            leads_alike(first.node(), other.node()) && (self.row.is_empty() || record(other) == own_record)
        };
        if fitting.iter().all(is_same_link) {
            fitting.truncate(1);
        }
        Finding::Fitting(fitting.iter().map(|standing| standing.node().key).collect())
    }

    fn is_in_row(&self, standing: &Standing, reader: &mut RecordReader) -> bool {
        let Some((first, others)) = self.row.split_first() else { return true };
        let cells = reader.cells(&standing.path, self.name.is_none());
        let headers = reader.headers_around(&standing.path);
        let column = self.column.as_deref().map(loose);
        let column = column.filter(|column| headers.iter().any(|(_, header)| loose(header) == *column));
        let is_in_column = |header: &Option<String>| {
            column.as_ref().zip(header.as_ref()).is_none_or(|(column, header)| loose(header) == *column)
        };
        cells.iter().any(|(text, header)| first.matches(text) && is_in_column(header))
            && others.iter().all(|wanted| cells.iter().any(|(text, _)| wanted.matches(text)))
    }

    fn likest(&self, named: &[Standing], reader: &mut RecordReader) -> Vec<Key> {
        let wanted = loose(&self.row.iter().flat_map(Glob::pieces).cloned().collect::<Vec<_>>().join(" "));
        let mut ranked: Vec<&Standing> = named.iter().collect();
        ranked.sort_by_cached_key(|standing| {
            let texts: Vec<String> = reader.cells(&standing.path, true).into_iter().map(|(text, _)| text).collect();
            let shown = loose(&texts.join(" "));
            Reverse(wanted.split(' ').filter(|word| shown.contains(word)).count())
        });
        ranked.iter().map(|standing| standing.node().key).collect()
    }
}

/// `link "Edit" in row "Ann Lee"`.
impl fmt::Display for Description {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", if self.role == Role::Generic { "element" } else { self.role.as_str() })?;
        let parts = [("", self.name.as_slice()), (" in row", &self.row), (" under", &self.under)];
        for (words, texts) in parts.into_iter().chain([(" after", self.after.as_slice())]) {
            for (index, text) in texts.iter().enumerate() {
                write!(out, "{} \"{text}\"", if index == 0 { words } else { "," })?;
            }
        }
        Ok(())
    }
}

fn name_of(node: &Node) -> String {
    match &*node.label() {
        "" => node.extra().placeholder.clone(),
        label => label.to_owned(),
    }
}

fn wraps(outer: &Standing, inner: &Standing) -> bool {
    inner.path[..inner.path.len() - 1].iter().any(|node| node.key == outer.node().key)
}

/// Where a text stands that tells an element from others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    /// In its row or card.
    Row,
    /// Over it.
    Title,
    /// Just before it.
    Before,
}

/// A text around an element.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Anchor {
    /// Where it stands.
    pub side: Side,
    /// What it says.
    pub text: String,
    /// The header of its column.
    pub column: Option<String>,
}

/// An element as it stood when it was worked.
#[derive(Clone, Debug, Default)]
pub struct Sighting {
    /// Its role.
    pub role: Role,
    /// Its name, unless all that it has for one is its data.
    pub name: Option<String>,
    /// The texts around it.
    pub anchors: Vec<Anchor>,
    /// What its dialog asks, or else the title of its page.
    pub subject: Vec<String>,
    /// For each other element of its role and name, a bit for each anchor that it has too.
    rivals: HashSet<u64>,
    /// The names of some others of its role in other rows, or of the other options.
    pub peers: Vec<String>,
    /// The segment of its address in which it differs from the links of other rows.
    pub own_segment: Option<String>,
    /// Its name is the first text of its record, and no other record has it.
    pub names_record: bool,
    /// It is in a row of a table.
    pub is_in_table: bool,
    /// It is in a dialog.
    pub is_in_dialog: bool,
    /// It is in a banner that asks for consent.
    pub is_in_consent: bool,
}

impl Sighting {
    /// Takes an element down. One that `is_read` is not named by its content, which is what changes.
    pub fn of(tree: &Tree, key: Key, is_read: bool) -> Option<Self> {
        let node = tree.root.get(key)?;
        let name = name_of(node);
        let is_card = node.name.is_empty() && !node.is_field() && node.children.len() > MOST_PARTS_OF_NAME;
        let is_data = is_read && node.name.is_empty() || is_card || is_record_role(node.role);
        let name = (!is_data && name.len() <= LONGEST_NAME).then_some(name);
        let alike = Description { role: node.role, name: name.as_deref().map(Glob::exact), ..Description::default() };
        let named = standings(tree, &|other| alike.is_named_so(other));
        let own = named.iter().find(|standing| standing.node().key == key)?;

        let mut reader = RecordReader::default();
        let anchors = anchors_of(own, name.is_none(), &mut reader);
        let is_rival = |other: &&Standing| {
            other.node().key != key && !leads_alike(node, other.node()) && !wraps(own, other) && !wraps(other, own)
        };
        let shared = |other: &Standing| {
            let theirs = anchors_of(other, name.is_none(), &mut reader);
            let bit = |(index, anchor)| u64::from(theirs.contains(anchor)) << index;
            anchors.iter().enumerate().map(bit).sum()
        };
        let rivals = named.iter().filter(is_rival).take(MOST_RIVALS).map(shared).collect();

        let record = reader.record(&own.path);
        let peers = peers_of(&own.path, record.unwrap_or(node));
        let first_text = reader.cells(&own.path, true).into_iter().next().map(|(text, _)| text);
        let names_record = name.is_some() && first_text == name && named.len() == 1;
        Some(Self {
            role: node.role,
            name,
            names_record,
            anchors,
            subject: own.subject(),
            rivals,
            own_segment: own_segment(node, &peers),
            peers: peers.iter().map(|peer| name_of(peer)).filter(|name| name.len() <= LONGEST_NAME).collect(),
            is_in_table: record.is_some_and(|record| record.role == Role::Row),
            is_in_dialog: own.dialog().is_some(),
            is_in_consent: own.path.iter().any(|outer| outer.is(Flags::CONSENT)),
        })
    }

    /// How many kinds of others have its role, its name and these of its anchors.
    fn rivals_with(&self, chosen: &[usize]) -> usize {
        self.rivals.iter().filter(|shared| chosen.iter().all(|index| *shared >> index & 1 == 1)).count()
    }

    /// Whether its role, its name and these of its anchors fit no other element.
    pub fn is_singled_out_by(&self, chosen: &[usize]) -> bool {
        self.rivals_with(chosen) == 0
    }

    /// Whether every other element of its role and name has this anchor too.
    pub fn is_common(&self, anchor: usize) -> bool {
        !self.rivals.is_empty() && self.rivals_with(&[anchor]) == self.rivals.len()
    }

    /// These anchors and as few more as single it out; `None` if none do. Words come before numbers, which change.
    pub fn single_out(&self, mut chosen: Vec<usize>) -> Option<Vec<usize>> {
        let is_age = |anchor: &Anchor| ages::are_ages(&anchor.text, &anchor.text);
        // A record's first text is its name, even with a number in it.
        let is_name =
            |anchor: &Anchor| self.anchors.first() == Some(anchor) && anchor.text.starts_with(char::is_alphabetic);
        let is_lasting =
            |anchor: &Anchor| (is_name(anchor) || !anchor.text.contains(char::is_numeric)) && !is_age(anchor);
        // The only row of a list is not the only one tomorrow, and a card with no name has nothing else.
        let needs_row =
            self.name.is_none() && self.role != Role::Table || self.is_in_table && self.role == Role::Button;
        if chosen.is_empty() && needs_row && self.rivals.is_empty() {
            chosen.extend(self.anchors.iter().position(|anchor| anchor.side == Side::Row && is_lasting(anchor)));
        }
        while !self.is_singled_out_by(&chosen) {
            let left_with = |index: usize| self.rivals_with(&[&chosen[..], &[index]].concat());
            let helps = |index: &usize| left_with(*index) < self.rivals_with(&chosen);
            let rank = |index: &usize| {
                let anchor = &self.anchors[*index];
                (is_age(anchor), anchor.side == Side::Before, left_with(*index) > 0, anchor.side, !is_lasting(anchor))
            };
            let best = (0..self.anchors.len()).filter(helps).min_by_key(rank)?;
            chosen.push(best);
        }
        Some(chosen)
    }
}

/// Whether a node is a field for a password.
pub fn is_password(node: &Node) -> bool {
    matches!(node.extra().detail, Detail::Field { kind: Some(FieldKind::Password), .. })
}

fn anchors_of(standing: &Standing, with_own: bool, reader: &mut RecordReader) -> Vec<Anchor> {
    let plain = |side: Side| move |text: String| Anchor { side, text, column: None };
    let in_row = |(text, column): Cell| Anchor { side: Side::Row, text, column };
    let anchors = reader.cells(&standing.path, with_own).into_iter().map(in_row);
    let anchors = anchors.chain(standing.titles().into_iter().map(plain(Side::Title)));
    anchors.chain(standing.text_before().map(plain(Side::Before))).take(u64::BITS as usize).collect()
}

/// The elements of the same role in the siblings of an element's record.
fn peers_of<'a>(path: &[&'a Node], record: &Node) -> Vec<&'a Node> {
    let (Some(node), Some(depth)) = (path.last(), path.iter().position(|outer| outer.key == record.key)) else {
        return Vec::new();
    };
    let siblings = path[depth.saturating_sub(1)].children.iter();
    let siblings = siblings.filter(|other| other.role == record.role && other.key != record.key).take(MOST_PEERS);
    siblings.flat_map(|other| other.select(&|inner| inner.role == node.role)).take(MOST_PEERS).collect()
}

fn own_segment(link: &Node, peers: &[&Node]) -> Option<String> {
    let own = route(&link.extra().href);
    let own = segments(&own);
    peers.iter().find_map(|peer| {
        let theirs = route(&peer.extra().href);
        let theirs = segments(&theirs);
        let differing: Vec<_> = own.iter().zip(&theirs).filter(|(own, theirs)| own != theirs).collect();
        match differing[..] {
            [(segment, _)] if own.len() == theirs.len() => Some((*segment).to_owned()),
            _ => None,
        }
    })
}
