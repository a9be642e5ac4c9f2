//! Searching the page, and the lists and grids that draw only a part of themselves.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Tool, about};
use crate::session::{Call, Outcome, Output};
use crate::settings::Group;
use pith_browser::tab::{Swept, Tab};
use pith_view::text::{counted, inline, quote};
use pith_view::tree::{Flags, Key, Node, Tree};
use pith_view::{Budget, Query, Sheet};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Find {
    text: Option<String>,
    regex: Option<String>,
    max_results: Option<usize>,
    filename: Option<String>,
}

impl Find {
    fn query(&self) -> Outcome<Query> {
        let query = match (self.text.as_deref().filter(|text| !text.trim().is_empty()), &self.regex) {
            (Some(text), None) => Query::text(text),
            (None, Some(source)) => Query::regex(source),
            _ => return Err("give either `text` or `regex`".into()),
        };
        Ok(query.map_err(|error| error.to_string())?)
    }
}

impl Tool for Find {
    const ABOUT: About = about(
        "browser_find",
        Group::Minimal,
        Effect::Reads,
        "Search the whole page, folds and grids too. Gives whole rows and lines, with refs.",
    );

    fn check(&self) -> Outcome {
        self.query().map(drop)
    }

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        let query = self.query()?;
        let mut tree = call.look().await?;
        let areas: Vec<Key> = tree.root.select(&|node| node.is(Flags::VIRTUAL)).iter().map(|node| node.key).collect();
        let elsewhere = !areas.is_empty() && call.session.viewer.find(&tree, &tree.root, &query).has_whole_match();
        let (mut rows, before) = (Vec::new(), tree.clone());
        for &area in &areas {
            let drawn = tree.root.get(area).is_some_and(|node| draws_match(node, &query));
            if drawn || !elsewhere {
                rows.extend(search_area(call, area, &query, self.max_results.unwrap_or(1), drawn).await?);
            } else {
                call.session.notices.push(
                    "a long list was searched only as far as it is drawn; browser_read with a query searches it all"
                        .into(),
                );
            }
            tree = call.look().await?;
        }
        call.reply.scrolled.extend((!areas.is_empty()).then(|| (before, tree.clone())));
        let found = call.session.viewer.find(&tree, &tree.root, &query);
        if !found.has_whole_match() || found.total > 1 {
            let paged =
                |node: &Node| node.is_control() && matches!(&*node.name.to_lowercase(), "2" | "page 2" | "next page");
            let paged = tree.root.select(&paged).iter().any(|node| !node.is(Flags::DISABLED));
            call.session.notices.extend(paged.then(|| "a list here has more pages, which were not searched".into()));
        }
        if let Some(name) = &self.filename {
            let text = call.session.viewer.page(Some(&tree), &found.all(), Budget::NONE);
            return call.save_text(name, &[rows.join("\n"), text].join("\n"));
        }
        let sought = quote(&inline(self.text.as_deref().or(self.regex.as_deref()).unwrap_or(""), 80));
        if found.total == 0 && rows.is_empty() {
            call.reply.missed = true;
            call.reply.text(format!("no match for {sought}"));
        }
        // Whole rows say more than the part of them that is drawn, unless that has controls.
        if found.total > 0 && (rows.is_empty() || found.has_controls()) {
            call.reply.outputs.push(Output::Found(tree, found, self.max_results.map(|most| most.max(1))));
        }
        call.reply.outputs.extend(rows.into_iter().map(|rows| Output::Brief(rows, 600)));
        Ok(())
    }
}

/// Whether a row matches, as a person reads it or as a view prints it.
fn row_matches(cells: &[&str], query: &Query) -> bool {
    [" ", " | "].iter().any(|gap| query.matches(&cells.join(gap)))
}

/// Whether the part of an area that is drawn has a match.
fn draws_match(area: &Node, query: &Query) -> bool {
    Sheet::of(area).rows().any(|cells| row_matches(&cells, query))
}

/// Scrolls an area until `wanted` rows have matched, and leaves the last in view. Gives the rows with all their
/// columns, if the page's own lines cannot.
async fn search_area(
    call: &mut Call<'_>,
    area: Key,
    query: &Query,
    wanted: usize,
    drawn: bool,
) -> Outcome<Option<String>> {
    let tab = call.tab().await?;
    let (mut sheet, mut report) = (Sheet::default(), super::read::reporter(call, "searched"));
    let mut enough = |tree: &Tree, share: u32| {
        report(share);
        tree.root.get(area).filter(|node| draws_match(node, query)).is_some_and(|node| {
            sheet.add(node);
            sheet.keep(|cells| row_matches(cells, query));
            wanted <= 1 || sheet.progress().0 >= wanted
        })
    };
    tab.begin().await?;
    let here = drawn && enough(&tab.capture().await?, 0);
    let swept = if here { Swept::Stopped } else { tab.sweep(area, call.last_moment(), true, &mut enough).await? };
    call.session.notices.extend(match swept {
        Swept::Stopped => Some("the long list may have more matches; browser_read with a query gives all".into()),
        Swept::Late(share) => {
            Some(format!("time ran out after {share}% of the long list; filter it, or scroll and search again"))
        }
        Swept::Whole => None,
    });
    if let Some(row) = sheet.first_row().filter(|_| swept == Swept::Stopped && !here) {
        tab.show_row(area, row).await?;
    }
    let widened = widen(&tab, area, query, &mut sheet).await?;
    let partial = widened
        || call
            .look()
            .await?
            .root
            .get(area)
            .is_some_and(|node| !Sheet::of(node).has_all_columns() || !draws_match(node, query));
    let count = sheet.progress().0;
    Ok((count > 0 && (partial || wanted > 1))
        .then(|| format!("{} in full:\n{}", counted(count, "row"), pith_view::text::defuse(&sheet.to_markdown()))))
}

/// Adds to the matching rows in view their columns that are out of sight, and says whether there are such.
async fn widen(tab: &Tab, area: Key, query: &Query, sheet: &mut Sheet) -> Outcome<bool> {
    if sheet.progress().0 == 0 || sheet.has_all_columns() {
        return Ok(false);
    }
    tab.sweep_across(area, &mut |tree| tree.root.get(area).into_iter().for_each(|node| sheet.add(node))).await?;
    sheet.keep(|cells| row_matches(cells, query));
    Ok(true)
}
