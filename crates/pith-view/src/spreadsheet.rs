//! CSV as spreadsheets read and save it.

mod columns;

use serde_json::{Map, Value};

pub use self::columns::{BadColumns, Columns, column_key, read_columns};

/// What separates the cells of a CSV file. A spreadsheet that saves one again uses the second where a comma marks
/// decimals, and the third for "Unicode text".
pub(crate) const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];

/// A report has a title and a few lines such as its date above its header.
const MOST_TITLE_ROWS: usize = 5;

/// Why a CSV file cannot be read as records.
#[derive(Debug, PartialEq, Eq)]
pub enum BadCsv {
    /// Two columns have this name.
    RepeatedColumn(String),
    /// The row that starts on this line has more cells than there are columns.
    LongRow(u64),
    /// A quote opens in the row on this line, and is never closed.
    OpenQuote(u64),
}

pub(crate) fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes())
}

/// The row in which a quote opens and is never closed. The reader takes the rest of the file for that cell,
/// so it swallows a line that is added too.
fn row_with_open_quote(text: &str, delimiter: u8) -> Option<csv::StringRecord> {
    reader(&format!("{text}\n."), delimiter).into_records().flatten().last().filter(|last| *last != vec!["."])
}

/// The rows below a file's header, as objects by column. Every value is text, and empty rows are left out.
pub fn read_records(text: &str) -> Result<Vec<Value>, BadCsv> {
    // Excel reads, and some programs write, a first line that names the delimiter.
    let text = text.split_once('\n').filter(|(first, _)| first.starts_with("sep=")).map_or(text, |(_, rest)| rest);
    let rows = |delimiter: u8| {
        reader(text, delimiter).into_records().flatten().filter(|row| row.iter().any(|cell| !cell.trim().is_empty()))
    };
    let from_header = |delimiter: u8| {
        let first: Vec<csv::StringRecord> = rows(delimiter).take(MOST_TITLE_ROWS + 1).collect();
        rows(delimiter).skip(title_rows(&first))
    };
    let width = |delimiter: &u8| from_header(*delimiter).next().map_or(0, |header| filled_cells(&header));
    let delimiter = DELIMITERS.into_iter().rev().max_by_key(width).unwrap_or(DELIMITERS[0]);
    if let Some(row) = row_with_open_quote(text, delimiter) {
        return Err(BadCsv::OpenQuote(row.position().map_or(0, csv::Position::line)));
    }
    let mut rows = from_header(delimiter);
    let header = rows.next().unwrap_or_default();
    // Someone who types a file puts a space after each comma.
    let is_spaced = header.len() > 1 && header.iter().skip(1).all(|name| name.starts_with(' '));
    let columns: Vec<&str> = header.iter().map(|name| unguarded(name.trim())).collect();
    let mut names = std::collections::HashSet::new();
    if let Some(repeated) = columns.iter().find(|name| !name.is_empty() && !names.insert(**name)) {
        return Err(BadCsv::RepeatedColumn((*repeated).to_owned()));
    }
    let record = |row: csv::StringRecord| {
        if row.iter().skip(columns.len()).any(|cell| !cell.is_empty()) {
            return Err(BadCsv::LongRow(row.position().map_or(0, csv::Position::line)));
        }
        let mut record = Map::new();
        for (index, &name) in columns.iter().enumerate() {
            let cell = row.get(index).unwrap_or_default();
            let cell = unguarded(if is_spaced { cell.trim_start() } else { cell });
            if !name.is_empty() {
                record.insert(name.into(), cell.into());
            } else if !cell.is_empty() {
                record.insert(format!("column {}", index + 1), cell.into());
            }
        }
        Ok(record.into())
    };
    rows.map(record).collect()
}

fn filled_cells(row: &csv::StringRecord) -> usize {
    row.iter().filter(|cell| !cell.trim().is_empty()).count()
}

/// How many of a file's first rows are a title above its header: they have one cell, and the header has several names.
fn title_rows(first: &[csv::StringRecord]) -> usize {
    let Some(at) = first.iter().position(|row| filled_cells(row) > 1) else { return 0 };
    let has_names = first[at].iter().all(|cell| cell.trim().parse::<f64>().is_err());
    // A spreadsheet pads a title with empty cells. Else two cells may be one value with a comma, as `Lee, Ann` is.
    let is_title = first[0].len() > 1 || filled_cells(&first[at]) > 2;
    if has_names && is_title { at } else { 0 }
}

/// Objects become rows under a header of all their keys. An array is a row as it is, and anything else a row of one cell.
pub fn write_records(records: &[Value]) -> String {
    let text = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    let keys = records.iter().filter_map(Value::as_object).flat_map(Map::keys);
    let columns: Map<String, Value> = keys.map(|key| (key.clone(), Value::Null)).collect();
    let mut rows: Vec<Vec<String>> = Vec::new();
    if !columns.is_empty() {
        rows.push(columns.keys().cloned().collect());
    }
    for record in records {
        rows.push(match record {
            Value::Object(_) => columns.keys().map(|column| text(&record[column])).collect(),
            Value::Array(cells) => cells.iter().map(text).collect(),
            one => vec![text(one)],
        });
    }
    write_csv(rows.iter().map(|row| row.iter().map(String::as_str).collect()), DELIMITERS[0])
}

/// A cell that a spreadsheet would run as a formula gets a leading `'`.
pub(crate) fn write_csv<'a>(rows: impl Iterator<Item = Vec<&'a str>>, delimiter: u8) -> String {
    // Naming `;` as the sign of a comment has cells with one quoted, so that no spreadsheet starts a formula there.
    let mut writer =
        csv::WriterBuilder::new().flexible(true).delimiter(delimiter).comment(Some(b';')).from_writer(Vec::new());
    let guarded = |text: &str| if is_formula(text) { format!("'{text}") } else { text.to_owned() };
    for row in rows {
        writer.write_record(row.into_iter().map(guarded)).expect("writing to memory cannot fail");
    }
    let bytes = writer.into_inner().expect("writing to memory cannot fail");
    String::from_utf8(bytes).expect("the cells are text")
}

fn is_formula(text: &str) -> bool {
    let is_number = text.chars().skip(1).all(|c| c.is_ascii_digit() || matches!(c, '.' | ',' | '%'));
    text.starts_with(['=', '@', '＝', '＠']) || text.starts_with(['+', '-', '＋', '－']) && !is_number
}

fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(cell)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn records_come_back_as_they_were_written() {
        let records = [json!({"Name": "Lee; \"Ann\"", "Note": "=1+1"}), json!({"Name": "Bo", "Note": "one,\ntwo"})];
        let text = write_records(&records);
        assert!(text.contains("'=1+1"), "{text}");
        assert_eq!(read_records(&text).unwrap(), records);
    }

    #[test]
    fn a_file_that_a_spreadsheet_saved_reads_like_a_clean_one() {
        for text in [
            "Name;Sum\nAnn;1,5\n;\n",
            "sep=;\n\nName ;Sum;;\nAnn;1,5;;\n",
            "Name\tSum\nAnn\t1,5",
            "Sums of May;\n;\nName;Sum\nAnn;1,5",
            "Name; Sum\nAnn; 1,5",
        ] {
            assert_eq!(read_records(text).unwrap(), [json!({"Name": "Ann", "Sum": "1,5"})], "{text:?}");
        }
    }

    #[test]
    fn a_cell_that_would_be_lost_is_an_error() {
        assert_eq!(read_records("A,B\n1,2\n3,4,5\n"), Err(BadCsv::LongRow(3)));
        assert_eq!(read_records("Name\nLee, Ann\n"), Err(BadCsv::LongRow(2)));
        assert_eq!(read_records("A,B\n1,\"2\n3,4\n"), Err(BadCsv::OpenQuote(2)));
        assert_eq!(read_records("A,A\n1,2\n"), Err(BadCsv::RepeatedColumn("A".into())));
    }
}
