//! The result of `pageSnapshot`: the page's outline, and on request its controls and its grids.

use std::sync::Arc;

use pith_session::data::{ControlList, Outline};
use pith_view::text::{clip, counted};
use pith_view::tree::{Node, Tree};
use pith_view::{Role, Safe, Sheet, Viewer, safe};
use serde_json::{Value, json};

use super::brief::{Brief, MOST_COLUMNS, data_tables};

/// In bytes: the usual budget of a reply. A collapsed snapshot that is larger loses its prose.
const ROOM_FOR_PROSE: usize = 8000;
/// So many collapsed tables are described. A page with more is a list of cards that are tables.
const MOST_COLLAPSED: usize = 20;

/// How an outline is written.
#[derive(Default)]
pub struct SnapshotForm {
    /// Tables stand on one line each, and long lists of options are cut.
    pub collapses: bool,
    /// So many rows of each table are given, if any are.
    pub grid_rows: Option<usize>,
}

pub(super) fn fields(locator: &Value, form: &SnapshotForm, outline: Outline, notes: &mut Vec<Safe>) -> Value {
    let Outline { part, url, count, controls } = outline;
    if count > 1 {
        notes.push(safe!("{} elements match; this is the first", count));
    }
    let written =
        |root| Viewer::default().whole(&Tree { root, url: url.clone(), ..Tree::default() }, None, None, false);
    let snapshot = if form.collapses { collapsed(&part, written, notes) } else { written(part.clone()) };
    if snapshot.is_empty() {
        notes.push("nothing is visible there; wait for it with pageWaitForLocator".into());
    }
    let tables = data_tables(&part);
    let mut fields = json!({
        "url": null, "title": null, "locator": locator, "matchedCount": count, "note": null,
        "snapshot": snapshot.into_string(),
        "collapse": collapse(if form.collapses { &tables } else { &[] }, form.collapses),
    });
    if let Some(most) = form.grid_rows {
        fields["grids"] = grids(&tables, most, notes);
    } else if form.collapses && !tables.is_empty() {
        notes.push("tables are collapsed: includeGrids gives their rows, collapseSnapshot: false all they hold".into());
    }
    if let Some(ControlList { report, unlisted, unhovered }) = controls {
        if !part.select(&|node| node.role == Role::Iframe).is_empty() {
            notes.push("controls inside iframes are listed only for a locator with frameSelector".into());
        }
        if unlisted > 0 {
            notes.push(safe!("{} not listed: raise maxControls, or give a locator", counted(unlisted, "control")));
        }
        if unhovered > 0 {
            notes.push(safe!("{} not hovered: give a locator around them", counted(unhovered, "icon button")));
        }
        fields["controls"] = report;
    }
    fields
}

fn collapsed(part: &Node, written: impl Fn(Arc<Node>) -> Safe, notes: &mut Vec<Safe>) -> Safe {
    let mut brief = Brief::default();
    let mut snapshot = written(brief.of(part));
    if snapshot.len() > ROOM_FOR_PROSE {
        brief.without_prose = true;
        snapshot = written(brief.of(part));
        notes.push("prose is left out: locatorText reads it".into());
    }
    if brief.cut_options {
        notes.push("long lists of options are cut: collapseSnapshot: false gives them whole".into());
    }
    snapshot
}

fn column_count(table: &Node, sheet: &Sheet) -> usize {
    sheet.columns().len().max(sheet.rows().next().map_or(0, |row| row.len())).max(table.extra().columns as usize)
}

fn collapse(tables: &[&Node], enabled: bool) -> Value {
    let node = |(index, table): (usize, &&Node)| {
        let sheet = Sheet::of(table);
        let columns: Vec<_> =
            sheet.columns().iter().take(MOST_COLUMNS).map(|name| clip(name, 80).into_owned()).collect();
        let count = column_count(table, &sheet);
        json!({
            "index": index, "kind": table.role.as_str(), "name": Some(&*table.name).filter(|name| !name.is_empty()),
            "reason": if table.role == Role::Table { "data table" } else { "grid" }, "directRows": sheet.progress().0,
            "columnCount": count, "columns": columns, "columnsTruncated": !columns.is_empty() && columns.len() < count,
        })
    };
    let nodes: Vec<_> = tables.iter().take(MOST_COLLAPSED).enumerate().map(node).collect();
    json!({"enabled": enabled, "collapsedCount": tables.len(), "nodesTruncated": nodes.len() < tables.len(), "nodes": nodes})
}

fn grids(tables: &[&Node], max_rows: usize, notes: &mut Vec<Safe>) -> Value {
    let (mut is_cut, mut is_partly_drawn) = (false, false);
    let mut grids = Vec::new();
    for (index, table) in tables.iter().enumerate() {
        let sheet = Sheet::of(table);
        let (drawn, total) = sheet.progress();
        let rows: Vec<_> = sheet.rows().take(max_rows).collect();
        is_cut |= drawn > max_rows;
        is_partly_drawn |= total > drawn || !sheet.has_all_columns();
        grids.push(json!({
            "index": index, "role": table.role.as_str(), "columnCount": column_count(table, &sheet),
            "renderedRowCount": drawn, "totalRowCount": (table.extra().rows > 0).then_some(total),
            "rowsTruncated": rows.len() < total, "columns": sheet.columns(), "rows": rows,
        }));
    }
    if is_cut {
        notes.push(safe!("rows past the first {} are left out: raise maxRows", max_rows));
    }
    if is_partly_drawn {
        notes.push("a grid draws only its rows and columns in view: filter or scroll it for others".into());
    }
    json!({"maxRows": max_rows, "gridCount": grids.len(), "grids": grids})
}
