//! The values for each time that a flow is run: those of the call, and those of a file of rows.

use std::path::Path;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use pith_session::Session;
use pith_view::spreadsheet::{column_key, read_columns};

use super::template::{Values, value_of};
use super::{Flow, Problem, RowsFault};
use crate::settings::{line_at, parse_tree, read_text};

/// At a second for each, so many rows take more than a day.
pub const MOST_ROWS: usize = 100_000;
const WORKBOOKS: [&str; 5] = ["xlsx", "xlsm", "xls", "ods", "numbers"];

/// One or more sets of values for a flow's parameters and secrets.
pub struct Rows {
    /// What all have.
    shared: Values,
    columns: Vec<String>,
    cells: Vec<Vec<String>>,
}

impl Rows {
    /// The rows of a file, with `given` for the columns that it lacks. Without a file, `given` is the one row.
    pub fn gather(flow: &Flow, given: &Values, file: Option<&str>, session: &Session) -> Result<Self, Problem> {
        let params: Vec<String> = flow.params.iter().map(|(name, _)| name.clone()).collect();
        let known = [params.clone(), flow.secrets()].concat();
        let mut shared = Values::new();
        for (name, value) in given {
            let own =
                known.iter().find(|own| *own == name).or(known.iter().find(|own| column_key(own) == column_key(name)));
            let own = own.ok_or_else(|| Problem::UnknownParam { name: name.clone(), known: known.clone() })?;
            shared.push((own.clone(), value.clone()));
        }
        let lacking: Values =
            flow.params.iter().filter(|(name, _)| value_of(&shared, name).is_none()).cloned().collect();
        let Some(file) = file else {
            let rows = Self { shared, columns: Vec::new(), cells: vec![Vec::new()] };
            return if lacking.is_empty() { Ok(rows) } else { Err(Problem::MissingParams(lacking)) };
        };
        if params.is_empty() {
            return Err(Problem::NothingForRows);
        }
        // A column is never taken for a secret that the user has named.
        let wanted: Vec<&str> = known
            .iter()
            .filter(|name| params.contains(name) || session.secret_name(name).is_none())
            .map(String::as_str)
            .collect();
        let faulty = |fault| Problem::Rows { file: file.to_owned(), fault };
        let has_ending = |ending: &str| Path::new(file).extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
        if WORKBOOKS.into_iter().any(has_ending) {
            return Err(faulty(RowsFault::Workbook));
        }
        let text = read_text(&session.readable_path(file)?)?;
        if text.trim().is_empty() {
            return Err(faulty(RowsFault::Empty));
        }
        let (header, columns, cells) = if has_ending("json") {
            read_objects(&parse_tree(Path::new(file), &text)?, &text, &wanted).map_err(faulty)?
        } else {
            let read = read_columns(&text, &wanted).map_err(|fault| faulty(RowsFault::Csv(fault)))?;
            (read.header, read.found, read.rows)
        };
        let missing: Vec<String> =
            lacking.into_iter().map(|(name, _)| name).filter(|name| !columns.contains(name)).collect();
        match cells.len() {
            0 => Err(faulty(RowsFault::Empty)),
            _ if !missing.is_empty() => Err(faulty(RowsFault::MissingColumns { missing, header })),
            count if count > MOST_ROWS => Err(faulty(RowsFault::TooMany)),
            _ => Ok(Self { shared, columns, cells }),
        }
    }

    pub fn count(&self) -> usize {
        self.cells.len()
    }

    /// The values of a row. Its own come first, and so count before the shared ones.
    pub fn values(&self, index: usize) -> Values {
        let own = self.columns.iter().cloned().zip(self.cells[index].iter().cloned());
        own.chain(self.shared.iter().filter(|(name, _)| !self.columns.contains(name)).cloned()).collect()
    }

    /// Whether every row has a value for this name.
    pub fn has(&self, name: &str) -> bool {
        self.columns.iter().any(|column| column == name) || value_of(&self.shared, name).is_some()
    }
}

/// The keys of the first object, the wanted names that any object has, and the values of each for those.
type Table = (Vec<String>, Vec<String>, Vec<Vec<String>>);

/// Reads a list of objects, or the one list in an object. A number keeps the digits that it is written with.
fn read_objects(root: &ast::Value, text: &str, wanted: &[&str]) -> Result<Table, RowsFault> {
    let line_of = |value: &dyn Ranged| line_at(text.as_bytes(), value.start());
    let inner: Vec<&ast::Array> = root
        .as_object()
        .into_iter()
        .flat_map(|object| &object.properties)
        .filter_map(|field| field.value.as_array())
        .collect();
    let list = root.as_array().or(inner.first().copied().filter(|_| inner.len() == 1));
    let mut objects = Vec::new();
    for item in &list.ok_or(RowsFault::NotObjects(line_of(root)))?.elements {
        objects.push(item.as_object().ok_or_else(|| RowsFault::NotObjects(line_of(item)))?);
    }
    let is_called = |field: &ast::ObjectProp, name: &str| column_key(field.name.as_str()) == column_key(name);
    let is_found =
        |name: &&&str| objects.iter().any(|object| object.properties.iter().any(|field| is_called(field, name)));
    let columns: Vec<String> = wanted.iter().filter(is_found).map(|&name| name.to_owned()).collect();
    let mut cells = Vec::new();
    for object in objects.iter().filter(|object| !object.properties.is_empty()) {
        let cell = |name: &String| {
            let own: Vec<&ast::Value> =
                object.properties.iter().filter(|field| is_called(field, name)).map(|field| &field.value).collect();
            match own[..] {
                [ast::Value::StringLit(text)] => Ok(text.value.to_string()),
                [ast::Value::NumberLit(number)] => Ok(number.value.to_owned()),
                [ast::Value::BooleanLit(truth)] => Ok(truth.value.to_string()),
                [ast::Value::NullKeyword(_)] => Ok(String::new()),
                _ => Err(RowsFault::NoValue(line_of(*object), name.clone())),
            }
        };
        cells.push(columns.iter().map(cell).collect::<Result<_, _>>()?);
    }
    let keys = objects.first().into_iter().flat_map(|first| &first.properties);
    Ok((keys.map(|field| field.name.as_str().to_owned()).collect(), columns, cells))
}
