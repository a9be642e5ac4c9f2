//! `pageSnapshot`: the page's outline, and on request its controls, their tooltips and its grids.

use std::time::Instant;

use pith_browser::driver::{Input, Point};
use pith_browser::tab::Tab;
use pith_view::text::{clip, counted};
use pith_view::tree::{Key, Node, Tree};
use pith_view::{Sheet, Viewer};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::answer::answer;
use super::brief::{Brief, MOST_COLUMNS, data_tables};
use super::search::{Given, Search};
use crate::session::{Call, Outcome};
use crate::settings::Group;
use crate::tools::{About, Effect, Tool, about};

/// A collapsed snapshot over this many bytes loses its prose.
const ROOM_FOR_PROSE: usize = 8000;
const MOST_COLLAPSED: usize = 20;
const MOST_HOVERS: usize = 40;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Snapshot {
    locator: Option<Given>,
    /// false: the whole tree
    collapse_snapshot: Option<bool>,
    /// Forms and controls, with ids and labels
    #[serde(default)]
    include_controls: bool,
    /// Hover icon buttons for their tooltips
    #[serde(default)]
    include_tooltips: bool,
    /// Rows of tables and grids
    #[serde(default)]
    include_grids: bool,
    /// Default 80
    max_controls: Option<usize>,
    /// Default 50
    max_rows: Option<usize>,
    timeout_ms: Option<u64>,
}

impl Tool for Snapshot {
    const ABOUT: About = about(
        "pageSnapshot",
        Group::LocatorPage,
        Effect::Reads,
        "Outline the page, or the part that a locator matches: headings, landmarks, links and controls, each table on \
         one line. On a single-page app, call pageWaitForLocator first. For one value, use locatorText.",
    );
    const EXAMPLE: &str = r#"{"locator":{"kind":"css","value":"main"},"includeControls":true}"#;

    async fn run(mut self, call: &mut Call<'_>) -> Outcome {
        let locator = self.locator.take().unwrap_or_else(|| Given(json!({"kind": "css", "value": "body"})));
        let search = Search::new(call, locator, self.timeout_ms)?;
        answer(call, async move |call| {
            let found = search.in_tree(call, |_| true).await?;
            let root = found.first[0].key;
            let part = call.tab().await?.part(&found.tree, root).await?;
            let notes = &mut call.session.notices;
            notes.extend((found.count > 1).then(|| format!("{} elements match; this is the first", found.count)));
            let mut fields =
                json!({"url": null, "title": null, "locator": search.echo, "matchedCount": found.count, "note": null});
            let tables = data_tables(&part);
            let collapses = self.collapse_snapshot.unwrap_or(true);
            let written = |root| {
                Viewer::default().whole(
                    &Tree { root, url: found.tree.url.clone(), ..Tree::default() },
                    None,
                    None,
                    false,
                )
            };
            let snapshot = if collapses { collapsed(&part, written, notes) } else { written(part.clone()) };
            notes.extend(
                snapshot.is_empty().then(|| "nothing is visible there; wait for it with pageWaitForLocator".into()),
            );
            fields["snapshot"] = snapshot.into();
            fields["collapse"] = collapse(if collapses { &tables } else { &[] }, collapses);
            if self.include_grids {
                fields["grids"] = grids(&tables, self.max_rows.unwrap_or(50), notes);
            } else if collapses && !tables.is_empty() {
                notes.push(
                    "tables are collapsed: includeGrids gives their rows, collapseSnapshot: false all they hold".into(),
                );
            }
            if self.include_controls || self.include_tooltips {
                if !part.select(&|node| node.role == "iframe").is_empty() {
                    notes.push("controls inside iframes are listed only for a locator with frameSelector".into());
                }
                fields["controls"] =
                    controls(call, root, self.max_controls.unwrap_or(80), self.include_tooltips).await?;
            }
            Ok(fields)
        })
        .await
    }
}

fn collapsed(part: &Node, written: impl Fn(std::sync::Arc<Node>) -> String, notes: &mut Vec<String>) -> String {
    let mut brief = Brief::default();
    let mut snapshot = written(brief.of(part));
    if snapshot.len() > ROOM_FOR_PROSE {
        brief.without_prose = true;
        snapshot = written(brief.of(part));
        notes.push("prose is left out: locatorText reads it".into());
    }
    notes.extend(
        brief.cut_options.then(|| "long lists of options are cut: collapseSnapshot: false gives them whole".into()),
    );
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
            "index": index, "kind": table.role, "name": Some(&*table.name).filter(|name| !name.is_empty()),
            "reason": if table.role == "table" { "data table" } else { "grid" }, "directRows": sheet.progress().0,
            "columnCount": count, "columns": columns, "columnsTruncated": !columns.is_empty() && columns.len() < count,
        })
    };
    let nodes: Vec<_> = tables.iter().take(MOST_COLLAPSED).enumerate().map(node).collect();
    json!({"enabled": enabled, "collapsedCount": tables.len(), "nodesTruncated": nodes.len() < tables.len(), "nodes": nodes})
}

fn grids(tables: &[&Node], max_rows: usize, notes: &mut Vec<String>) -> Value {
    let (mut cut, mut undrawn) = (false, false);
    let grid = |(index, table): (usize, &&Node)| {
        let sheet = Sheet::of(table);
        let (drawn, total) = sheet.progress();
        let rows: Vec<_> = sheet.rows().take(max_rows).collect();
        cut |= drawn > max_rows;
        undrawn |= total > drawn || !sheet.has_all_columns();
        json!({
            "index": index, "role": table.role, "columnCount": column_count(table, &sheet), "renderedRowCount": drawn,
            "totalRowCount": (table.extra().rows > 0).then_some(total), "rowsTruncated": rows.len() < total,
            "columns": sheet.columns(), "rows": rows,
        })
    };
    let grids: Vec<_> = tables.iter().enumerate().map(grid).collect();
    notes.extend(cut.then(|| format!("rows past the first {max_rows} are left out: raise maxRows")));
    notes.extend(
        undrawn.then(|| "a grid draws only its rows and columns in view: filter or scroll it for others".into()),
    );
    json!({"maxRows": max_rows, "gridCount": grids.len(), "grids": grids})
}

#[derive(Deserialize)]
struct Controls {
    report: Value,
    /// The place in the list, and the id, of each button that shows only an icon.
    icons: Vec<(usize, u32)>,
}

async fn controls(call: &mut Call<'_>, root: Key, max: usize, tooltips: bool) -> Outcome<Value> {
    let tab = call.tab().await?;
    let ask = json!({"id": root.id, "max": max, "tooltips": tooltips});
    let Controls { mut report, icons } = tab.ask_in(root.doc, "controls", ask).await?;
    let unlisted = report["controlCount"].as_u64().unwrap_or(0).saturating_sub(max as u64) as usize;
    if unlisted > 0 {
        call.session
            .notices
            .push(format!("{} not listed: raise maxControls, or give a locator", counted(unlisted, "control")));
    }
    let enough = call.last_moment() - std::time::Duration::from_secs(8);
    for (done, &(place, id)) in icons.iter().enumerate() {
        if done == MOST_HOVERS || Instant::now() > enough {
            call.session.notices.push(format!(
                "{} not hovered: give a locator around them",
                counted(icons.len() - done, "icon button")
            ));
            break;
        }
        // One that is covered or gone has no tooltip to show.
        report["controls"][place]["tooltip"] = json!(tooltip(&tab, Key { doc: root.doc, id }).await.ok().flatten());
    }
    if !icons.is_empty() {
        point_away(&tab).await?;
    }
    Ok(report)
}

async fn point_away(tab: &Tab) -> pith_browser::Result<()> {
    tab.begin().await?;
    tab.input(&[Input::Move(Point { x: 0.0, y: 0.0 })]).await?;
    tab.settle().await.map(drop)
}

/// The text that appears while the pointer rests on a button.
async fn tooltip(tab: &Tab, button: Key) -> pith_browser::Result<Option<String>> {
    let shown = async || -> pith_browser::Result<Vec<String>> {
        let mut tips: Vec<String> = tab.ask_in(button.doc, "tooltips", button.id.into()).await?;
        // A tooltip that says nowhere what it is still floats over the page.
        tips.extend(
            tab.capture()
                .await?
                .layers()
                .into_iter()
                .filter(|layer| layer.get(button).is_none())
                .map(|layer| layer.content(160)),
        );
        Ok(tips)
    };
    point_away(tab).await?;
    let before = shown().await?;
    tab.begin().await?;
    tab.hover(button).await?;
    tab.settle().await?;
    match shown().await?.into_iter().find(|tip| !tip.is_empty() && !before.contains(tip)) {
        None => tab.ask_in(button.doc, "titleOf", button.id.into()).await,
        appeared => Ok(appeared),
    }
}
