//! Reading content, and tables as data.

use std::time::{Duration, Instant};

use pith_browser::tab::Swept;
use pith_view::tree::{Flags, Node, Tree};
use pith_view::{Reading, Sheet};

use crate::action::{Extent, Read};
use crate::data::{Gap, Table};
use crate::{ActionError, Data, Event, Outcome, Progress, Session};

/// Progress is reported no more often than this, which is as often as a person could follow it.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(500);

impl Session {
    pub(crate) async fn read(&mut self, read: &Read) -> Outcome<Data> {
        if let Some(fold) = self.open_fold(read.target.as_ref()).await? {
            return Ok(fold);
        }
        let (tree, target) = self.subject(read.target.as_ref()).await?;
        let node = target.and_then(|target| tree.root.get(target));
        if let Some(editor) = node.filter(|node| node.is_editor()) {
            return Ok(Data::EditorText(self.tab().await?.editor_text(editor.key).await?));
        }
        let within = node.unwrap_or(&tree.root);
        let tables = within.select(&|node| node.is_table() || node.is(Flags::VIRTUAL)).into_iter();
        let largest = tables.max_by_key(|table| (table.is(Flags::VIRTUAL), table.size()));
        if read.extent == Extent::Table {
            return self.read_table(largest.or(node).ok_or(ActionError::NoTable)?, read).await;
        }
        if let Some(table) = largest {
            let is_most_of_it = table.size() * 2 > within.size();
            let wants_every_row = node.is_some() || read.question.is_some() || read.extent == Extent::Whole;
            let wants_some_rows = node.is_some() && read.question.is_some();
            if is_most_of_it && (table.is(Flags::VIRTUAL) && wants_every_row || wants_some_rows) {
                return self.read_table(table, read).await;
            }
            if table.is(Flags::VIRTUAL) {
                self.events.push(Event::Unreached(Gap::ReadAsDrawn));
            }
        }
        let reading = node.map_or_else(|| Reading::main(&tree, read.links), |node| Reading::of(node, read.links));
        let Some(question) = &read.question else { return Ok(Data::Content(reading)) };
        let mut passages = reading.passages(question);
        if passages.is_empty() {
            passages = Reading::of(within, read.links).passages(question);
        }
        Ok(Data::Passages { question: question.clone(), passages })
    }

    /// Gathers every row and column, scrolling if need be.
    async fn read_table(&mut self, table: &Node, read: &Read) -> Outcome<Data> {
        let mut sheet = Sheet::default();
        let mut swept = Swept::Whole;
        if table.is(Flags::VIRTUAL) {
            let (tab, mut report) = (self.tab().await?, self.progress_reporter(Progress::Read));
            let mut gather = |tree: &Tree, share: u32| {
                report(share);
                if let Some(node) = tree.root.get(table.key) {
                    sheet.add(node);
                }
                false
            };
            tab.begin().await?;
            swept = tab.sweep(table.key, self.call.last_moment(), true, &mut gather).await?;
        } else {
            sheet.add(table);
        }
        let gaps = Vec::from_iter(gap_of(&sheet, table, swept));
        let rows_read = sheet.progress().0;
        let words = read.question.as_ref().map(|words| (sheet.keep_matching(words), words.split_whitespace().count()));
        Ok(Data::Table(Table { sheet, rows_read, words, gaps }))
    }

    /// A function that passes a share, in percent, on to whoever listens for progress.
    pub(super) fn progress_reporter(&self, progress: fn(u32) -> Progress) -> impl FnMut(u32) + Send + use<> {
        let (reporter, mut last) = (self.call.reporter.clone(), None::<Instant>);
        move |share| {
            if let Some(reporter) = &reporter
                && last.is_none_or(|at| at.elapsed() > PROGRESS_INTERVAL)
            {
                last = Some(Instant::now());
                reporter(progress(share));
            }
        }
    }
}

/// What a gathered table lacks, if anything.
fn gap_of(sheet: &Sheet, table: &Node, swept: Swept) -> Option<Gap> {
    let (rows, total) = sheet.progress();
    if let Swept::Late(share) = swept {
        Some(Gap::ReadTimedOut { share, rows, total })
    } else if table.is_table() && rows < total {
        Some(Gap::MissingRows { rows, total })
    } else if !table.is_table() && rows * 10 < total * 9 {
        // A list's total is an estimate from its height, good to a tenth.
        Some(Gap::MergedItems { rows, total })
    } else if !sheet.lines_up() {
        Some(Gap::Misaligned)
    } else if !sheet.has_all_columns() {
        Some(Gap::MissingColumns)
    } else {
        None
    }
}
