//! Some columns of a CSV file, by their names. Knowing the names finds the header below a title, and the delimiter.

use csv::StringRecord;

use super::{DELIMITERS, reader, row_with_open_quote, unguarded};

/// The header is sought among so many rows. A report has a few lines of title above it.
const SEARCHED_ROWS: usize = 50;

/// Why the columns cannot be read. A line counts from 1.
#[derive(Debug, PartialEq, Eq)]
pub enum BadColumns {
    /// No row names any of them. This is the first row.
    NoHeader(Vec<String>),
    /// Two columns have this name.
    Repeated(String),
    /// The row on this line has more cells than the header.
    LongRow(u64),
    /// The row on this line ends before this column.
    ShortRow(u64, String),
    /// A quote opens in the row on this line, and is never closed.
    OpenQuote(u64),
}

/// The cells below a header.
#[derive(Debug, PartialEq, Eq)]
pub struct Columns {
    /// All the names in the header.
    pub header: Vec<String>,
    /// The names that were asked for and that it has.
    pub found: Vec<String>,
    /// For each row that is not empty, its cells in those columns.
    pub rows: Vec<Vec<String>>,
}

/// A column's name as names are compared: `Due date`, `due_date` and `dueDate` are one.
pub fn column_key(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Reads the columns with these names, as far as the file has them. Cells lose the white space at their ends.
pub fn read_columns(text: &str, wanted: &[&str]) -> Result<Columns, BadColumns> {
    let keys: Vec<String> = wanted.iter().map(|name| column_key(name)).collect();
    let mut headers = Vec::new();
    for delimiter in DELIMITERS {
        for (index, row) in rows(text, delimiter).take(SEARCHED_ROWS).enumerate() {
            let named = keys.iter().filter(|key| row.iter().any(|cell| column_key(cell) == **key)).count();
            let width = row.iter().filter(|cell| !cell.trim().is_empty()).count();
            headers.push(((named, width), delimiter, index));
        }
    }
    let most_named = headers.iter().map(|((named, _), ..)| *named).max().unwrap_or(0);
    if most_named == 0 {
        let firsts = DELIMITERS.into_iter().filter_map(|delimiter| rows(text, delimiter).next());
        let first = firsts.max_by_key(StringRecord::len).unwrap_or_default();
        return Err(BadColumns::NoHeader(first.iter().map(String::from).collect()));
    }
    // A title may be one of the names, and the header is then the wider row.
    let best = headers.iter().map(|(fit, ..)| *fit).max();
    headers.retain(|(fit, ..)| Some(*fit) == best);
    headers.dedup_by_key(|(_, delimiter, _)| *delimiter);
    // A header of one column shows no delimiter, so it is one that parts none of the rows.
    let mut readings = headers.iter().map(|&(_, delimiter, index)| read_below(text, delimiter, index, wanted));
    let first = readings.next().unwrap_or(Err(BadColumns::NoHeader(Vec::new())));
    first.or_else(|fault| readings.find(Result::is_ok).unwrap_or(Err(fault)))
}

fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    reader(text, delimiter).into_records().flatten().filter(|row| row.iter().any(|cell| !cell.trim().is_empty()))
}

fn read_below(text: &str, delimiter: u8, header_index: usize, wanted: &[&str]) -> Result<Columns, BadColumns> {
    let line_of = |row: &StringRecord| {
        let start = row.position().map_or(0, |position| position.byte() as usize);
        // A row's position is that of the empty lines before it.
        let start = text.len() - text[start..].trim_start_matches('\n').len();
        1 + text[..start].matches('\n').count() as u64
    };
    if let Some(row) = row_with_open_quote(text, delimiter) {
        return Err(BadColumns::OpenQuote(line_of(&row)));
    }
    let mut rows = rows(text, delimiter).skip(header_index);
    let header = rows.next().unwrap_or_default();
    let mut places = Vec::new();
    for &name in wanted {
        let mut own = (0..header.len()).filter(|&place| column_key(&header[place]) == column_key(name));
        places.extend(own.next().map(|place| (name, place)));
        if own.next().is_some() {
            return Err(BadColumns::Repeated(name.to_owned()));
        }
    }
    let mut cells = Vec::new();
    // Files that were joined, or a report in pages, repeat the header.
    for row in rows.filter(|row| *row != header) {
        if row.iter().skip(header.len()).any(|cell| !cell.trim().is_empty()) {
            return Err(BadColumns::LongRow(line_of(&row)));
        }
        let cell = |&(name, place): &(&str, usize)| match row.get(place) {
            Some(cell) => Ok(as_text(cell.trim()).to_owned()),
            None => Err(BadColumns::ShortRow(line_of(&row), name.to_owned())),
        };
        cells.push(places.iter().map(cell).collect::<Result<_, _>>()?);
    }
    Ok(Columns {
        header: header.iter().map(String::from).collect(),
        found: places.iter().map(|&(name, _)| name.to_owned()).collect(),
        rows: cells,
    })
}

/// A cell without what only makes a spreadsheet keep it as text: `="007"`, or `'` before a formula.
fn as_text(cell: &str) -> &str {
    let quoted = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).filter(|text| !text.contains('"'));
    quoted.unwrap_or(unguarded(cell))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<Vec<String>>, BadColumns> {
        read_columns(text, &["person", "due_date"]).map(|columns| columns.rows)
    }

    #[test]
    fn a_file_that_a_spreadsheet_saved_reads_like_a_clean_one() {
        for text in [
            "person,due_date\n\"Lee, Ann\",1.5\n",
            "Raises, 2025;;\n;;\nNote;Due Date;PERSON \n\"two\nlines\";1.5;Lee, Ann\n;;\n",
            "sep=\t\nperson\tdueDate\n Lee, Ann \t=\"1.5\"\nperson\tdueDate",
        ] {
            assert_eq!(read(text).unwrap(), [["Lee, Ann", "1.5"]], "{text:?}");
        }
        assert_eq!(read("Person\nLee, Ann\n").unwrap(), [["Lee, Ann"]]);
    }

    #[test]
    fn what_could_be_misread_is_an_error() {
        assert_eq!(read("person,due date\n\nLee, Ann,3\n"), Err(BadColumns::LongRow(3)));
        assert_eq!(read("person,due date\nAnn,3\nBo\n"), Err(BadColumns::ShortRow(3, "due_date".into())));
        assert_eq!(read("person,due date\nAnn,\"3\nBo,4\n"), Err(BadColumns::OpenQuote(2)));
        assert_eq!(read("person,Person,due date\n"), Err(BadColumns::Repeated("person".into())));
        assert_eq!(read("Ann;3\n"), Err(BadColumns::NoHeader(vec!["Ann".into(), "3".into()])));
    }
}
