//! What an action read: given as the reply's output, or saved to the file that the client named.

mod append;

use std::sync::Arc;

use pith_browser::state::Request;
use pith_browser::tab::Picture;
use pith_session::data::{Evaluated, Matches, Table};
use pith_session::files::{FileError, Saved};
use pith_session::{ActionError, Data, Outcome, Session};
use pith_view::text::counted;
use pith_view::tree::{Key, Tree};
use pith_view::{Budget, Look, Reading, Safe, Sheet, safe};

use super::gaps::closed_tabs;
use super::report::{Output, Report};
use super::style::Format;
use super::voice::advised;
use super::{Form, RequestPart, Style, logs};
use crate::mcp::Image;

/// What the passages for a question, or the whole rows that match, cost unless more is asked for: a few paragraphs.
const ANSWER_TOKENS: usize = 600;
/// In bytes: an English word and its space. It turns a size into a rough count of words.
const BYTES_PER_WORD: usize = 6;
/// In characters: enough of a table's columns to know what its file holds.
pub(super) const LONGEST_COLUMNS: usize = 300;
/// A picture that is smaller than its subject by less than this is said to be at full size.
const FULL_SIZE: f64 = 0.99;

impl Report {
    pub(super) fn add_data(&mut self, session: &mut Session, style: &Style, data: Data) -> Outcome {
        let (voice, outputs_before) = (self.voice(session), self.outputs.len());
        let mut has_answer = true;
        match data {
            Data::Page { tree, target } => self.add_page(session, style, tree, target)?,
            Data::Fold { handle, tree } => self.add_fold(session, style, handle, tree)?,
            Data::Matches(matches) => {
                // A search that finds nothing leaves the agent in need of the page.
                has_answer = !matches.is_empty();
                self.add_matches(session, style, matches)?;
            }
            Data::Content(reading) => self.add_content(session, style, &reading)?,
            Data::Passages { question, passages } if passages.is_empty() => {
                self.give(safe!("nothing on the page has the words of {}", voice.quoted(&question, 80)));
            }
            Data::Passages { question, passages } => {
                let passages = Safe::join(passages, "\n\n");
                if let Some(code) = absent_code(&question, &passages) {
                    self.asides.push(safe!("none of these passages has {}", voice.quoted(code, 60)));
                }
                match &style.file {
                    Some(name) => self.save(session, style, name, &passages)?,
                    None => self.outputs.push(Output::Brief(passages, ANSWER_TOKENS)),
                }
            }
            Data::Table(table) => self.add_table(session, style, &table)?,
            Data::EditorText(text) | Data::ResponseText(text) => self.add_body(session, style, &text)?,
            Data::Evaluated(Evaluated::Json(json)) => self.add_text(session, style, &json)?,
            Data::Evaluated(Evaluated::LeftPage) => self.give("no result: the page was left"),
            Data::Evaluated(Evaluated::OpenedDialog) => self.give("no result yet: it opened a dialog"),
            Data::Waited(time) => self.confirm(safe!("waited {:.1} s", time.as_secs_f64())),
            Data::WaitedForPerson(time) => self.lines.push(safe!("waited {:.1} s", time.as_secs_f64())),
            Data::Locator(locator) => self.give(Safe::block(&locator.to_typescript())),
            Data::Picture { picture, file, annotations, .. } => {
                self.add_picture(session, style, picture, &file);
                let words = voice.annotations(&annotations);
                self.outputs.extend(annotations.tree.map(|tree| Output::Findings(words, tree)));
            }
            Data::Inspection(found) => self.outputs.push(Output::Findings(voice.inspection(&found), found.tree)),
            Data::Element { tree, at_widths } => {
                self.outputs.push(Output::Findings(voice.element_at_widths(&at_widths, &tree.url), tree));
            }
            Data::Tabs(tabs) => self.give(voice.tabs(&tabs)),
            Data::Cookies(cookies) => self.give(voice.cookies(&cookies)),
            Data::StorageEntries(entries) => self.give(voice.storage_entries(&entries)),
            Data::Routes(routes) => self.give(voice.routes(&routes)),
            Data::Console(log) => {
                let (level, all) =
                    if let Form::Console { level, all } = style.form { (level, all) } else { (None, false) };
                let level = level.unwrap_or(self.settings.replies.console_level);
                self.add_text(session, style, &logs::console(&log, level, all))?;
            }
            Data::Requests(log) => {
                let text = match &style.form {
                    Form::Requests { filter, with_static, all } => {
                        logs::requests(&log, filter.as_ref(), *with_static, *all)
                    }
                    _ => logs::requests(&log, None, false, false),
                };
                self.add_text(session, style, &text)?;
            }
            Data::Request(request) => self.add_request(session, style, &request)?,
            Data::ResponseFile { file, bytes } => {
                self.give(safe!("{}, {} of binary data", voice.saved(&file), counted(bytes, "byte")));
            }
            // Only the locator tools ask for these, and they answer in JSON.
            Data::Loaded { .. } | Data::Reached { .. } | Data::Text { .. } | Data::Facts { .. } | Data::Outline(_) => {}
        }
        self.has_read = has_answer && self.outputs.len() > outputs_before;
        Ok(())
    }

    /// Saves text, and says where.
    fn save(&mut self, session: &mut Session, style: &Style, name: &str, text: &str) -> Outcome {
        let (file, added) = if style.append {
            (append::text(session, name, style.format(), text)?, " added")
        } else {
            (session.save_text(name, text)?, "")
        };
        self.give(safe!("{}, {}{}", self.voice(session).saved(&file), counted(text.lines().count(), "line"), added));
        Ok(())
    }

    /// Outside text whose lines cannot be taken for ours.
    fn add_text(&mut self, session: &mut Session, style: &Style, text: &str) -> Outcome {
        match &style.file {
            Some(name) => self.save(session, style, name, text)?,
            None => self.give(Safe::block(&session.secrets().hide(text))),
        }
        Ok(())
    }

    /// Outside text of any form, which is therefore fenced.
    fn add_body(&mut self, session: &mut Session, style: &Style, text: &str) -> Outcome {
        match &style.file {
            Some(name) => self.save(session, style, name, text)?,
            None if text.is_empty() => self.give("\"\""),
            None => self.give(Safe::fenced(&session.secrets().hide(text))),
        }
        Ok(())
    }

    fn add_page(&mut self, session: &mut Session, style: &Style, tree: Arc<Tree>, target: Option<Key>) -> Outcome {
        let (depth, whole) = if let Form::View { depth, whole } = style.form { (depth, whole) } else { (None, false) };
        if !whole && style.file.is_none() {
            self.outputs.push(Output::View(tree, Look { target, depth, ..Look::default() }));
            return Ok(());
        }
        let text = session.viewer.whole(&tree, target, depth, true);
        if let Some(name) = &style.file {
            let text = session.viewer.fit(Some(&tree), &text, Budget::NONE);
            return self.save(session, style, name, &format!("{text}\n"));
        }
        self.budget.get_or_insert(Budget::NONE);
        self.outputs.push(Output::Text(safe!("{}\n{}", pith_view::page_line(&tree, Budget::NONE), text), Some(tree)));
        Ok(())
    }

    fn add_fold(&mut self, session: &mut Session, style: &Style, handle: String, tree: Option<Arc<Tree>>) -> Outcome {
        if let Some(name) = &style.file {
            let text = session.viewer.open(tree.as_deref(), &handle, Budget::NONE)?;
            return self.save(session, style, name, &text);
        }
        if matches!(style.form, Form::View { whole: true, .. }) {
            self.budget.get_or_insert(Budget::NONE);
        }
        self.outputs.push(Output::Fold(handle, tree));
        Ok(())
    }

    fn add_matches(&mut self, session: &mut Session, style: &Style, matches: Matches) -> Outcome {
        let voice = self.voice(session);
        let (sought, most) =
            if let Form::Matches { sought, most } = &style.form { (&**sought, *most) } else { ("", None) };
        let is_empty = matches.is_empty();
        let Matches { tree, scrolled_from, lines, rows, gaps, paging } = matches;
        if let Some(paging) = paging {
            self.give(safe!("searched {}", voice.paging(paging)));
        }
        self.asides.extend(gaps.iter().map(|gap| voice.gap(gap)));
        if let Some(before) = scrolled_from {
            self.scrolled.push((before, tree.clone()));
        }
        let in_full = |sheet: &Sheet| {
            safe!("{} in full:\n{}", counted(sheet.progress().0, "row"), Safe::block(&sheet.to_markdown()))
        };
        let rows: Vec<Safe> = rows.iter().map(in_full).collect();
        if let Some(name) = &style.file {
            let lines = session.viewer.fit(Some(&tree), &lines.all(), Budget::NONE);
            return self.save(session, style, name, &Safe::join(rows.into_iter().chain([lines]), "\n"));
        }
        if is_empty {
            self.give(safe!("no match for {}", voice.quoted(sought, 80)));
            self.asides.extend(closed_tabs(&tree));
        }
        // Whole rows say more than the part of them that is drawn, unless that has controls.
        if lines.total > 0 && (rows.is_empty() || lines.has_controls()) {
            self.outputs.push(Output::Found(tree, lines, most.map(|most| most.max(1))));
        }
        self.outputs.extend(rows.into_iter().map(|rows| Output::Brief(rows, ANSWER_TOKENS)));
        Ok(())
    }

    fn add_content(&mut self, session: &mut Session, style: &Style, reading: &Reading) -> Outcome {
        let mut text = reading.text();
        let around = (reading.left_out > 0).then(|| {
            let words = counted(reading.left_out.div_ceil(BYTES_PER_WORD), "word");
            safe!("about {} around this; target \"body\" reads all", words)
        });
        match (&style.file, around) {
            (Some(name), around) => {
                self.asides.extend(around.map(|around| safe!("not saved: {}", around)));
                return self.save(session, style, name, &format!("{text}\n"));
            }
            (None, None) if text.is_empty() => {
                text = advised("nothing to read", self.voice(session).advice("browser_snapshot shows the controls"))
            }
            (None, None) => {}
            (None, Some(around)) if text.is_empty() => text = safe!("no main content, and {}", around),
            (None, Some(around)) => text.push(safe!("\n\n(and {})", around)),
        }
        self.give(text);
        Ok(())
    }

    fn add_table(&mut self, session: &mut Session, style: &Style, table: &Table) -> Outcome {
        let (voice, sheet) = (self.voice(session), &table.sheet);
        self.asides.extend(table.gaps.iter().map(|gap| voice.gap(gap)));
        let read = counted(table.rows_read, "row");
        let mut size = match table.words {
            None => table.paging.map_or(read, |paging| voice.paging(paging)),
            Some((had, asked)) if had < asked => safe!("{} of {} have {} of the words", sheet.progress().0, read, had),
            Some(_) => safe!("{} of {} have the words", sheet.progress().0, read),
        };
        if let Some(paging) = table.paging.filter(|_| table.words.is_some()) {
            self.give(safe!("read {}", voice.paging(paging)));
        }
        let Some(name) = &style.file else {
            self.give(safe!("{}\n{}", size, Safe::block(&sheet.to_markdown())));
            return Ok(());
        };
        let file = match (style.format(), style.append) {
            (Format::Csv, false) => session.save_text(name, &sheet.to_csv())?,
            (Format::Json, false) => session.save_text(name, &sheet.to_json())?,
            (Format::Text, false) => session.save_text(name, &(sheet.to_markdown() + "\n"))?,
            (Format::Text, true) => {
                size = safe!("added {}", size);
                append::text(session, name, Format::Text, &(sheet.to_markdown() + "\n"))?
            }
            (format, true) => {
                let (file, had) = append::rows(session, name, format, sheet)?;
                size = safe!("added {}; it now has {}", size, counted(had + sheet.progress().0, "row"));
                file
            }
        };
        let voice = self.voice(session);
        let mut words = safe!("{}: {}", voice.saved(&file), size);
        if !sheet.columns().is_empty() {
            words.push(safe!("; columns: {}", voice.inline(&sheet.columns().join(", "), LONGEST_COLUMNS)));
        }
        self.give(words);
        Ok(())
    }

    fn add_request(&mut self, session: &mut Session, style: &Style, request: &Request) -> Outcome {
        match style.form {
            Form::Request(RequestPart::RequestHeaders) => {
                self.add_text(session, style, &logs::headers(&request.headers))
            }
            Form::Request(RequestPart::ResponseHeaders) => {
                self.add_text(session, style, &logs::headers(&request.response_headers))
            }
            Form::Request(RequestPart::RequestBody) => {
                self.add_body(session, style, request.body.as_ref().ok_or(ActionError::NoRequestBody)?)
            }
            _ => self.add_text(session, style, &logs::request(request)),
        }
    }

    fn add_picture(&mut self, session: &Session, style: &Style, picture: Picture, file: &Result<Saved, FileError>) {
        let voice = self.voice(session);
        let mut words = match file {
            Ok(file) => voice.saved(file),
            Err(error) => safe!("not saved: {}", voice.file_error(error).text()),
        };
        if picture.scale < FULL_SIZE {
            words.push(safe!(", scaled to {:.0}%; a `filename` saves it at full size", picture.scale * 100.0));
        }
        if let Some(height) = picture.cut_at {
            words.push(safe!(", cut at {} px; scroll, or give a `target`, for the rest", height));
        }
        self.give(words);
        let mime = ["image/png", "image/jpeg", "image/webp"].into_iter().find(|mime| mime.ends_with(picture.format));
        self.image = mime.filter(|_| style.file.is_none()).map(|mime| Image { mime, base64: picture.base64 });
    }
}

/// A word of the question with a digit, such as `TG-137`, that the passages lack. They may have matched on `TG` alone.
fn absent_code<'a>(question: &'a str, passages: &str) -> Option<&'a str> {
    let passages = passages.to_lowercase();
    let mut words = question.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    words.find(|word| word.contains(char::is_numeric) && !passages.contains(&word.to_lowercase()))
}
