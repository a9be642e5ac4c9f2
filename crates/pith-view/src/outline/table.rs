//! The lines of a table: its summary with its columns, and a line for each row.

use super::build::Builder;
use super::{Cost, Kind, line_cost};
use crate::Role;
use crate::line::{self, Piece, gather};
use crate::table::{Layout, Part, Row};
use crate::text::counted;
use crate::tree::{Detail, Flags, Holds, Node};

/// A row that costs more than this has whole paragraphs in its cells. They get lines of their own, which can fold.
const MAX_ONE_LINE_ROW: Cost = 1440;

impl<'a> Builder<'a> {
    pub(super) fn add_table(&mut self, node: &'a Node) {
        let layout = Layout::of(node);
        if !layout.is_data(node) {
            self.add_children(node);
            return;
        }
        for caption in layout.others.iter().filter(|other| other.role == Role::Caption) {
            self.add_block(caption, false);
        }
        // Above the names of its columns, a grid may have a row for groups of them, which is empty.
        let has_names = |row: &Row| row.cells.iter().any(|cell| cell.node.size() > 0);
        let header_at = layout.rows.iter().take_while(|row| row.header).position(has_names).unwrap_or(0);
        let header = layout.rows.get(header_at).filter(|row| row.header).and_then(row_line);
        let has_header = header.is_some();
        let rows = layout.rows.iter().enumerate().filter(|(at, _)| !has_header || *at != header_at).map(|(_, row)| row);
        let at = self.push(Kind::Table, node, header.unwrap_or_default());
        self.items[at].summary = summary(node, &layout);
        self.items[at].member_noun = Some("row");
        self.within(at, |builder| {
            for row in rows {
                builder.add_row(row);
            }
        });
        for other in layout.others.iter().filter(|other| other.role != Role::Caption) {
            self.add_block(other, false);
        }
    }

    fn add_row(&mut self, row: &Row<'a>) {
        if let Some(pieces) = row_line(row) {
            if line::shows(&pieces) {
                self.push(Kind::Row, row.node, pieces);
            }
            return;
        }
        let at = self.push(Kind::Group, row.node, Vec::new());
        self.within(at, |builder| {
            for cell in row.cells.iter().filter(|cell| cell.part == Part::Own) {
                builder.add_block(cell.node, false);
            }
        });
    }
}

fn summary(node: &Node, layout: &Layout) -> String {
    let columns = node.extra().columns as usize;
    let drawn_columns = layout.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let mut summary = counted(layout.total(node), "row").into_string();
    if columns > drawn_columns {
        summary += &format!(", {columns} columns ({} out of sight)", columns - drawn_columns);
    }
    if node.is(Flags::VIRTUAL) {
        summary += &format!(", {} drawn; find and read reach all", counted(layout.body().len(), "row"));
    }
    summary
}

/// A row as one line, unless it is too much for one.
fn row_line<'a>(row: &Row<'a>) -> Option<Vec<Piece<'a>>> {
    let mut pieces = Vec::with_capacity(row.cells.len() * 2);
    if row.node.is_control() || line::stands_out(row.node) || row.node.is(Flags::EXPANDED | Flags::COLLAPSED) {
        pieces.push(Piece::Node(row.node));
    }
    // Its one cell is its name, as in a tree that is marked up as a grid.
    if row.node.is_control() && row.cells.len() == 1 && !line::is_host(row.node) {
        return Some(pieces);
    }
    let end = row.cells.iter().rposition(|cell| cell.part != Part::Beside).map_or(0, |last| last + 1);
    for (column, cell) in row.cells[..end].iter().enumerate() {
        if cell.node.holds(Holds::TABLE | Holds::FRAME | Holds::LAYER) {
            return None;
        }
        if column > 0 {
            pieces.push(Piece::Bar);
        }
        match cell.part {
            Part::Own => {
                gather(cell.node, &mut pieces);
                let detail = &cell.node.extra().detail;
                if !cell.node.is_control() && *detail != Detail::None {
                    pieces.push(Piece::Note(detail));
                }
            }
            Part::Below => pieces.push(Piece::Echo(cell.node)),
            Part::Beside => {}
        }
    }
    if line_cost(&pieces) <= MAX_ONE_LINE_ROW { Some(pieces) } else { None }
}
