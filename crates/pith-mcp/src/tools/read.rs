//! Reading content as Markdown, and tables as data.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{About, Effect, Tool, about};
use crate::session::{Call, Outcome, Output};
use crate::settings::Group;
use pith_browser::tab::Swept;
use pith_view::named::Want;
use pith_view::text::{counted, defuse, inline};
use pith_view::tree::{Flags, Node};
use pith_view::{Reading, Sheet};
use std::time::{Duration, Instant};

/// What the passages for a question cost unless more is asked for.
const ANSWER_TOKENS: usize = 600;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Read {
    target: Option<String>,
    query: Option<String>,
    #[serde(default)]
    links: bool,
    #[allow(dead_code, reason = "listed here, and read with the arguments of every tool")]
    max_tokens: Option<usize>,
    filename: Option<String>,
}

impl Tool for Read {
    const ABOUT: About = about(
        "browser_read",
        Group::Minimal,
        Effect::Reads,
        "Read content or a table as Markdown. query: only the passages or rows with those words. A .csv or .json filename saves a whole table.",
    );

    async fn run(self, call: &mut Call<'_>) -> Outcome {
        if let Some(fold) = self.target.as_ref().filter(|target| call.session.viewer.is_fold(target)) {
            return call.open_fold(fold, self.filename.as_deref()).await;
        }
        self.filename.as_deref().map(|name| call.allowed(name)).transpose()?;
        let target = match &self.target {
            Some(target) => Some(call.target(target, Want::Any).await?),
            None => None,
        };
        let tree = if target.is_some() { call.last_look().await? } else { call.look().await? };
        let node = target.as_ref().and_then(|target| tree.root.get(target.node));
        if let Some(editor) = node.filter(|node| node.extra().detail == "editor") {
            let text = call.tab().await?.editor_text(editor.key).await?;
            return call.give(self.filename.as_deref(), &text);
        }
        let format =
            self.filename.as_deref().and_then(|name| name.rsplit_once('.')).map(|(_, ending)| ending.to_lowercase());
        let as_data = matches!(format.as_deref(), Some("csv" | "json"));
        let within = node.unwrap_or(&tree.root);
        let tables = within.select(&|node| node.is_table() || node.is(Flags::VIRTUAL)).into_iter();
        let table = tables.max_by_key(|table| (table.is(Flags::VIRTUAL), table.size()));
        let asked = node.is_some() || self.query.is_some() || self.filename.is_some();
        let dominant = |table: &&Node| {
            table.size() * 2 > within.size()
                && (table.is(Flags::VIRTUAL) && asked || node.is_some() && self.query.is_some())
        };
        match table.filter(|table| as_data || dominant(table)).or(node.filter(|_| as_data)) {
            Some(table) => return self.table(call, table, format.as_deref()).await,
            None if as_data => {
                return Err("the page has no table to save; give a list as `target`, or a .md filename".into());
            }
            None => {}
        }
        if table.is_some_and(|table| table.is(Flags::VIRTUAL)) {
            call.session
                .notices
                .push("a long list is given only as far as it is drawn; read it with a target or a query".into());
        }
        let reading = node.map_or_else(|| Reading::main(&tree, self.links), |node| Reading::of(node, self.links));
        let Some(question) = &self.query else {
            let text = reading.text();
            let rest = (reading.left_out > 200).then(|| {
                format!("\n\n(and about {} words around this; target \"body\" reads all)", reading.left_out / 60 * 10)
            });
            return match &self.filename {
                Some(name) => call.save_text(name, &(text + "\n")),
                None if text.is_empty() => call.give(None, "nothing to read; browser_snapshot shows the controls"),
                None => call.give(None, &(text + &rest.unwrap_or_default())),
            };
        };
        let mut passages = reading.passages(question);
        if passages.is_empty() {
            passages = Reading::of(within, self.links).passages(question);
        }
        match &self.filename {
            _ if passages.is_empty() => {
                call.reply.text(format!("nothing on the page has the words of \"{}\"", inline(question, 80)))
            }
            Some(name) => call.save_text(name, &passages.join("\n\n"))?,
            None => call.reply.outputs.push(Output::Brief(passages.join("\n\n"), ANSWER_TOKENS)),
        }
        Ok(())
    }
}

impl Read {
    /// Gathers every row and column, scrolling if need be.
    async fn table(&self, call: &mut Call<'_>, table: &Node, format: Option<&str>) -> Outcome {
        let mut sheet = Sheet::default();
        let mut swept = Swept::Whole;
        if table.is(Flags::VIRTUAL) {
            let (tab, mut report) = (call.tab().await?, reporter(call, "read"));
            let mut gather = |tree: &pith_view::tree::Tree, share: u32| {
                report(share);
                tree.root.get(table.key).into_iter().for_each(|node| sheet.add(node));
                false
            };
            tab.begin().await?;
            swept = tab.sweep(table.key, call.last_moment(), true, &mut gather).await?;
        } else {
            sheet.add(table);
        }
        call.session.notices.extend(shortfall(&sheet, table, swept).map(|what| format!("incomplete: {what}")));
        let (rows, _) = sheet.progress();
        let mut size = counted(rows, "row");
        if let Some(words) = &self.query {
            let matched = sheet.keep_matching(words);
            let how = if matched < words.split_whitespace().count() {
                format!("{matched} of the words")
            } else {
                "the words".into()
            };
            size = format!("{} of {size} have {how}", sheet.progress().0);
        }
        let Some(name) = &self.filename else {
            call.reply.text(format!("{size}\n{}", defuse(&sheet.to_markdown())));
            return Ok(());
        };
        let text = match format {
            Some("csv") => sheet.to_csv(),
            Some("json") => sheet.to_json(),
            _ => sheet.to_markdown() + "\n",
        };
        let saved = call.save(Some(name), "", false, text.as_bytes())?;
        call.reply.text(format!("saved {saved}: {size}; columns: {}", inline(&sheet.columns().join(", "), 300)));
        Ok(())
    }
}

/// What a gathered table lacks, if anything.
fn shortfall(sheet: &Sheet, table: &Node, swept: Swept) -> Option<String> {
    let (rows, total) = sheet.progress();
    Some(if let Swept::Late(share) = swept {
        format!("time ran out {share}% of the way, with {rows} of {total} rows; filter the table and read the rest")
    } else if table.is_table() && rows < total {
        format!("scrolling reached {rows} of {total} rows; the others may be on further pages")
    } else if !table.is_table() && rows * 10 < total * 9 {
        format!("{rows} different items of about {total}; items with the same text may have been counted as one")
    } else if !sheet.lines_up() {
        "the table is too large to line up, so cells may not be under their columns".into()
    } else if !sheet.has_all_columns() {
        "scrolling did not reach every column".into()
    } else {
        return None;
    })
}

/// Sends progress, as a share in percent, twice a second at most.
pub fn reporter(call: &Call<'_>, verb: &'static str) -> impl FnMut(u32) + Send + use<> {
    let (progress, mut last) = (call.progress.clone(), None::<Instant>);
    move |share| {
        if let Some(progress) =
            progress.as_ref().filter(|_| last.is_none_or(|at| at.elapsed() > Duration::from_millis(500)))
        {
            last = Some(Instant::now());
            progress(&format!("{verb} {share}%"));
        }
    }
}
