//! Reading content, and tables as data.

pub(super) mod pages;
pub(super) mod rows;

use std::sync::Arc;

use pith_view::Query;
use pith_view::pager::{self, List, Next};
use pith_view::table::table_in;
use pith_view::tree::{Flags, Key, Node, Tree};
use pith_view::{Reading, Sheet};

use self::pages::{PageTurner, is_worth_scrolling, list_of, other_pages, pages_left};
use crate::action::{Extent, Read};
use crate::data::{Gap, PagesEnd, Paging, Purpose, Table, WayOn};
use crate::{ActionError, Data, Event, Outcome, Session};

/// A longer question is a sentence, of which no row has every word.
const MOST_WORDS_LOOKED_UP: usize = 3;
/// So many of the tables that a reading has left out are named.
const MOST_TABLES_NAMED: usize = 3;

impl Session {
    pub(crate) async fn read(&mut self, read: &Read) -> Outcome<Data> {
        if let Some(fold) = self.open_fold(read.target.as_ref()).await? {
            return Ok(fold);
        }
        if let Some(pdf) = self.named_pdf(read.target.as_ref()).await? {
            return read_pdf(&pdf, read);
        }
        let (tree, target) = self.subject(read.target.as_ref()).await?;
        if let Some(pdf) = self.shown_pdf(&tree) {
            return read_pdf(&*pdf.map_err(ActionError::Pdf)?, read);
        }
        let node = target.and_then(|target| tree.root.get(target));
        if let Some(editor) = node.filter(|node| node.is_editor()) {
            return Ok(Data::EditorText(self.tab().await?.editor_text(editor.key).await?));
        }
        let within = node.unwrap_or(&tree.root);
        let lists = pager::lists(&tree);
        let is_inside = |list: &&List| within.get(list.node.key).is_some();
        let is_subject =
            |list: &&List| is_inside(list) || table_in(list.node).is_some_and(|table| table.key == within.key);
        let own_lists: Vec<&List> = lists.iter().filter(is_subject).collect();
        let rows = rows_to_read(read, within, &own_lists)?;
        let unseen = rows.and_then(|rows| tree.root.get(rows)).unwrap_or(within).unseen();
        if unseen > 0 {
            self.events.push(Event::Unreached(Gap::Unseen(unseen)));
        }
        if let Some(rows) = rows {
            self.events.extend(other_tables(within, rows).map(Event::Unreached));
            // A table that is not itself what scrolls is read through the box around it.
            let around = list_of(&lists, rows).map(|list| list.node.key);
            return self.read_table(tree.clone(), around.unwrap_or(rows), read).await;
        }

        let mut gaps = unreached_in(within);
        if let Some(list) = within.select(&|node| node.is(Flags::VIRTUAL)).into_iter().max_by_key(|list| list.size()) {
            if read.question.as_ref().is_some_and(|question| may_be_in_undrawn_rows(question, list, within)) {
                let rows = self.read_table(tree.clone(), list.key, read).await?;
                if matches!(rows, Data::Table(Table { words: Some((had, asked)), .. }) if had == asked) {
                    return Ok(rows);
                }
            }
            gaps.push(Gap::ReadAsDrawn(pager::with_ref(list)));
        }
        gaps.extend(own_lists.iter().find_map(|list| other_pages(list, Purpose::Read)));
        self.events.extend(gaps.into_iter().map(Event::Unreached));
        let reading = node.map_or_else(|| Reading::main(&tree, read.links), |node| Reading::of(node, read.links));
        let Some(question) = &read.question else { return Ok(Data::Content(reading)) };
        let mut passages = reading.passages(question);
        if passages.is_empty() {
            passages = Reading::of(within, read.links).passages(question);
        }
        Ok(Data::Passages { question: question.clone(), passages })
    }

    async fn read_table(&mut self, tree: Arc<Tree>, list: Key, read: &Read) -> Outcome<Data> {
        let (mut sheet, gaps, paging) = if read.pages > 1 {
            let (sheet, gaps, paging) = self.read_pages(PageTurner::new(tree, list), read.pages).await?;
            (sheet, gaps, Some(paging))
        } else {
            let (sheet, gaps) = self.read_one_page(tree, list).await?;
            (sheet, gaps, None)
        };
        let rows_read = sheet.progress().0;
        let words = read.question.as_ref().map(|words| (sheet.keep_matching(words), words.split_whitespace().count()));
        Ok(Data::Table(Table { sheet, rows_read, words, gaps, paging }))
    }

    async fn read_one_page(&mut self, mut tree: Arc<Tree>, key: Key) -> Outcome<(Sheet, Vec<Gap>)> {
        let mut has_grown = false;
        let first = tree.clone();
        if let Some(list) = list_of(&pager::lists(&first), key).filter(|list| is_worth_scrolling(list))
            && let Some(grown) = self.grow(list).await?
        {
            (tree, has_grown) = (grown, true);
        }
        let lists = pager::lists(&tree);
        let node = tree.root.get(key).ok_or(ActionError::NoTable)?;
        let (mut sheet, gap) = self.gather(&tree, node, &lists).await?;
        let mut gaps = Vec::from_iter(gap);
        gaps.extend(note_among_rows(&mut sheet, node, &lists));
        gaps.extend(uncaptured_in(node));
        // Scrolling has shown whether there is more below.
        let has_pages = |list: &&List| list.pager.is_some_and(|pager| !matches!(pager.next, Next::Scroll));
        if has_grown {
            gaps.push(Gap::FurtherPages { purpose: Purpose::Read, way: WayOn::Scroll });
        } else if let Some(list) = list_of(&lists, key).filter(has_pages) {
            gaps.extend(other_pages(list, Purpose::Read));
        }
        Ok((sheet, gaps))
    }

    async fn read_pages(&mut self, mut turner: PageTurner, most: usize) -> Outcome<(Sheet, Vec<Gap>, Paging)> {
        let (mut all, mut last_page, mut gaps) = (Sheet::default(), Sheet::default(), Vec::new());
        let mut began_late = false;
        let end = loop {
            let tree = turner.tree.clone();
            let lists = pager::lists(&tree);
            let pager = list_of(&lists, turner.list).and_then(|list| list.pager);
            began_late |= turner.pages == 1 && pager.is_some_and(|pager| pager.has_earlier);
            let node = tree.root.get(turner.list).ok_or(ActionError::NoTable)?;
            let (mut page, gap) = self.gather(&tree, node, &lists).await?;
            let is_said = gaps.iter().any(|gap| matches!(gap, Gap::NoteAmongRows(_)));
            gaps.extend(note_among_rows(&mut page, node, &lists).filter(|_| !is_said));
            // A grid may state the rows of all its pages.
            gaps.extend(gap.filter(|gap| !matches!(gap, Gap::MissingRows { .. }) && !gaps.contains(gap)));
            gaps.extend(uncaptured_in(node).into_iter().filter(|gap| !gaps.contains(gap)).collect::<Vec<_>>());
            if !page.continues(&last_page) {
                gaps.extend(page.ends_like(&last_page).map(Gap::RepeatedRow).filter(|gap| !gaps.contains(gap)));
                all.extend(last_page);
            }
            last_page = page;
            if let Some(end) = self.turn_page(&mut turner, most).await? {
                break end;
            }
        };
        all.extend(last_page);
        let (rows, total) = all.progress();
        if end == PagesEnd::LastPage && !began_late && rows < total {
            gaps.push(Gap::MissingRows { rows, total });
        }
        gaps.extend(pages_left(&turner, end, began_late, Purpose::Read));
        Ok((all, gaps, Paging { pages: turner.pages, rows, end }))
    }
}

/// Whether a question is a few words to look up, one of which is in the list's drawn rows or nowhere on the page.
fn may_be_in_undrawn_rows(question: &str, list: &Node, within: &Node) -> bool {
    let is_of_rows = |word: &str| Query::text(word).is_ok_and(|word| word.is_in(list) || !word.is_in(within));
    question.split_whitespace().count() <= MOST_WORDS_LOOKED_UP && question.split_whitespace().any(is_of_rows)
}

/// A PDF is all content, and has no rows.
fn read_pdf(pdf: &Node, read: &Read) -> Outcome<Data> {
    if read.extent == Extent::Table {
        return Err(ActionError::NoTable);
    }
    let reading = Reading::of(pdf, false);
    Ok(match &read.question {
        Some(question) => Data::Passages { question: question.clone(), passages: reading.passages(question) },
        None => Data::Content(reading),
    })
}

/// The table or list to read as rows, if the subject is to be read so. `lists` are those in it, largest first.
fn rows_to_read(read: &Read, within: &Node, lists: &[&List]) -> Outcome<Option<Key>> {
    let has_target = read.target.is_some();
    let tables = within.select(&|node| node.is_table() || node.is(Flags::VIRTUAL)).into_iter();
    let table = tables.max_by_key(|table| (table.is(Flags::VIRTUAL), table.size()));
    let is_most_of_it = |node: &Node| node.size() * 2 > within.size();
    let list = lists.iter().find(|list| if has_target { is_most_of_it(list.node) } else { list.is_main });
    let paged = lists.iter().find(|list| list.pager.is_some()).map(|list| list.node);
    let rows = table.or(list.map(|list| list.node));
    if read.pages > 1
        && let Some(rows) = paged.or(rows)
    {
        return Ok(Some(rows.key));
    }
    if read.extent == Extent::Table {
        let rows = rows.or(paged).or(has_target.then_some(within));
        return Ok(Some(rows.ok_or(ActionError::NoTable)?.key));
    }
    let wants_every_row = has_target || read.question.is_some() || read.extent == Extent::Whole;
    let wants_some_rows = has_target && read.question.is_some();
    let is_wanted = |table: &&Node| table.is(Flags::VIRTUAL) && wants_every_row || wants_some_rows;
    Ok(table.filter(|table| is_most_of_it(table)).filter(is_wanted).map(|table| table.key))
}

/// Names a row that is no record. If that is the table's only row, it is taken out.
fn note_among_rows(sheet: &mut Sheet, table: &Node, lists: &[List]) -> Option<Gap> {
    let mut notes = Sheet::notes_in(table);
    if list_of(lists, table.key).is_some_and(|list| list.ends_in_pager) {
        notes.pop();
    }
    let first = notes.into_iter().find(|note| !note.is_empty())?;
    if sheet.progress().0 > 1 {
        return Some(Gap::NoteAmongRows(first));
    }
    sheet.drop_last_row();
    Some(Gap::NoteForRows(first))
}

/// The tables with rows in a part of the page, beside the one that is read.
fn other_tables(within: &Node, read: Key) -> Option<Gap> {
    let read = within.get(read)?;
    let is_other = |table: &&Node| read.get(table.key).is_none() && table.get(read.key).is_none();
    let tables = within.select(&Sheet::is_data).into_iter().filter(is_other);
    let others: Vec<_> =
        tables.map(|table| (table, Sheet::count_rows(table).1)).filter(|(_, rows)| *rows > 0).collect();
    let named = others.iter().take(MOST_TABLES_NAMED).map(|(table, rows)| (pager::with_ref(table), *rows));
    (!others.is_empty()).then(|| Gap::OtherTables { count: others.len(), first: named.collect() })
}

/// What no look at this part of the page can reach: rows that a table states and hides, and parts not captured.
pub(super) fn unreached_in(within: &Node) -> Vec<Gap> {
    let mut gaps = Vec::from_iter(uncaptured_in(within));
    for table in within.select(&|node| node.is_table() || node.is(Flags::VIRTUAL)) {
        if !table.is(Flags::VIRTUAL) && table.extra().rows > 0 {
            let (rows, total) = Sheet::count_rows(table);
            if rows < total {
                gaps.push(Gap::MissingRows { rows, total });
            }
        }
    }
    gaps
}

fn uncaptured_in(within: &Node) -> Option<Gap> {
    let parts = within.select(&|node| node.is(Flags::PARTIAL));
    let frames = parts.iter().filter(|part| part.role == pith_view::Role::Iframe).count();
    (!parts.is_empty()).then_some(Gap::Uncaptured { frames, has_other_parts: frames < parts.len() })
}
