//! Why a flow cannot be saved, run or exported, and what to do next.

use pith_view::spreadsheet::BadColumns;
use pith_view::text::counted;
use pith_view::{Safe, safe};

use super::LONGEST_TEXT;
use crate::flow::{Flaw, LONGEST_NAME, MOST_ROWS, Problem, RowsFault, Unkept, VERSION};
use crate::render::Voice;

/// In characters: a path, and a parser's message.
const LONGEST_FAULT: usize = 400;
/// So many flows or columns are named.
const MOST_NAMED: usize = 20;

impl Voice<'_> {
    pub fn flow_problem(self, problem: &Problem) -> Safe {
        use Problem as P;
        let name = |text: &str| self.inline(text, LONGEST_TEXT);
        match problem {
            P::BadName(given) => {
                let rule = safe!("use up to {} letters, digits, spaces, - and _", LONGEST_NAME);
                safe!("a flow cannot be called {}; {}", self.quoted(given, LONGEST_TEXT), rule)
            }
            P::NoSuchFlow { name: given, others } if others.is_empty() => {
                safe!("there is no flow {}, nor any other in pith-flows; do the task once, then save it", name(given))
            }
            P::NoSuchFlow { name: given, others } => {
                safe!("there is no flow {}; there are {}", name(given), self.names(others.iter().take(MOST_NAMED)))
            }
            P::Exists(file) => {
                safe!("{} is there already, and was kept; give another name, or overwrite:true", self.path(file))
            }
            P::File(error) => self.file_error(error).text(),
            P::Unreadable(error) => self.inline(&error.to_string(), LONGEST_FAULT),
            P::Broken { file, line, flaw } => safe!("{}, line {}: {}", self.path(file), line, self.flaw(flaw)),
            P::EditedMeanwhile(file) => safe!("{} was changed while it ran", self.path(file)),

            P::NothingRecorded => {
                "nothing has been done that a flow could repeat; do the task first, then save it".into()
            }
            P::NothingToSkip { number, count } => {
                safe!("`skip` has {}, and the numbers go from 1 to {}", number, count)
            }
            P::Unrepeatable { number, why } => {
                let why = match why {
                    Unkept::Position => "used the mouse by position",
                    Unkept::NoTarget => "worked an element that nothing would find again",
                    Unkept::Person => "handed the tab to a person",
                    Unkept::Other => "can be repeated only by a script that is saved whole",
                };
                safe!(
                    "nothing was saved: step {} {}; leave it out with skip:[{}], or do the task in another way",
                    number,
                    why,
                    number
                )
            }
            P::NoWholeScript => {
                "no script can be kept whole: it must have run to its end as it is written, and without refs".into()
            }
            P::BadParamName(given) => {
                safe!(
                    "a parameter cannot be called {}; start with a letter, and use digits, spaces, - and _",
                    self.quoted(given, LONGEST_TEXT)
                )
            }
            P::BadValue(param) => safe!("the example for {} is empty; give the value that you used", name(param)),
            P::Unused { name: param, twin: Some(twin) } => safe!(
                "nothing was saved: {} and {} have the same example; call them like their fields, or do the task with other values",
                name(param),
                name(twin)
            ),
            P::Unused { name: param, twin: None } => {
                safe!(
                    "nothing was saved: the example for {} is in no step; give it as it was typed, chosen or shown",
                    name(param)
                )
            }

            P::UnknownParam { name: param, known } if known.is_empty() => {
                safe!("the flow has no parameter {}, nor any other", name(param))
            }
            P::UnknownParam { name: param, known } => {
                safe!("the flow has no parameter {}; it has {}", name(param), self.names(known))
            }
            P::MissingParams(missing) => {
                let example = |(param, value): &(String, String)| {
                    safe!("{} (such as {})", name(param), self.quoted(value, LONGEST_TEXT))
                };
                safe!(
                    "nothing was done; give `params` or `rows` with {}",
                    Safe::join(missing.iter().map(example), ", ")
                )
            }
            P::MissingSecret(secret) => {
                safe!(
                    "nothing was done: the flow needs the secret {}; put it in the file of --secrets, or give it in `params`",
                    name(secret)
                )
            }
            P::NothingForRows => "the flow has no parameters for rows to fill; save it with `params`".into(),
            P::Rows { file, fault } => {
                safe!("nothing was done: {} {}", self.path(file.as_ref()), self.rows_fault(fault))
            }
            P::ResultsOverRows => "`filename` is the file to write, and would replace the rows; give another".into(),
            P::NoStoringStep(file) => safe!(
                "nothing was done: no step is known to store, so a dry run would do them all; if one stores, give it commits = true in {}, and otherwise run without dryRun",
                self.path(file)
            ),
            P::Busy => "nothing was done: another run is doing these rows; wait for its end".into(),
            P::BrokenJournal { file, line } => safe!(
                "nothing was done: {}, line {}, is damaged or from a newer pith; restart:true sends every row again",
                self.path(file),
                line
            ),

            P::LeavesFolder(param, number) => {
                safe!("the value of {} in row {} leads out of its folder; correct it", name(param), number)
            }
            P::NeedsPith(number) => safe!(
                "the script of step {} uses pith.…, which Playwright lacks; save the flow with whole:false to export its actions",
                number
            ),
            P::FixedGestures(number) => {
                safe!(
                    "the code for step {} suits only the value that was recorded; export the flow with that value",
                    number
                )
            }
            P::NoCode(number) => {
                safe!("no code is known for step {}; give it its lines as `playwright` in the flow's file", number)
            }
        }
    }

    fn flaw(self, flaw: &Flaw) -> Safe {
        let name = |text: &str| self.inline(text, LONGEST_TEXT);
        match flaw {
            Flaw::Syntax(words) => self.inline(words, LONGEST_FAULT),
            Flaw::NoVersion => safe!("it must begin with version = {}", VERSION),
            Flaw::Version(version) if *version > VERSION => {
                safe!("it is of version {}, and this pith reads version {}; update pith", version, VERSION)
            }
            Flaw::Version(version) => safe!("there is no version {}; write version = {}", version, VERSION),
            Flaw::NoSteps => "it has no [[step]]".into(),
            Flaw::UnknownKey(key, None) => safe!("a flow has version, [params] and [[step]], and no {}", name(key)),
            Flaw::UnknownKey(key, Some(verb)) => {
                let (needed, allowed) = verb.keys();
                let keys = needed.iter().chain(allowed).chain(&["expect"]);
                safe!("{} takes no {}; it takes {}", name(&verb.word()), name(key), self.names(keys))
            }
            Flaw::MissingKey(key) => safe!("this step needs `{}`", *key),
            Flaw::BadParam(param) => {
                safe!("the parameter {} needs a plain name, and a text as its example", name(param))
            }
            Flaw::Undeclared(param) => {
                safe!("{} is not under [params]; for that text itself, put ! after the two braces", name(param))
            }
            Flaw::EmptyTarget => "a target needs a role or a selector".into(),
        }
    }

    fn rows_fault(self, fault: &RowsFault) -> Safe {
        let name = |text: &str| self.inline(text, LONGEST_TEXT);
        let listed = |names: &[String]| self.names(names.iter().take(MOST_NAMED));
        match fault {
            RowsFault::Csv(BadColumns::NoHeader(first)) => safe!(
                "has no header that names a parameter of the flow, with commas, semicolons or tabs; its first row is {}",
                listed(first)
            ),
            RowsFault::Csv(BadColumns::Repeated(column)) => safe!("has two columns for {}; rename one", name(column)),
            RowsFault::Csv(BadColumns::LongRow(line)) => {
                safe!("has more cells on line {} than in its header; quote cells that hold the delimiter", line)
            }
            RowsFault::Csv(BadColumns::ShortRow(line, column)) => {
                safe!("has no cell for {} on line {}; complete that line, or remove it", name(column), line)
            }
            RowsFault::Csv(BadColumns::OpenQuote(line)) => safe!("has a quote on line {} that is never closed", line),
            RowsFault::MissingColumns { missing, header } => safe!(
                "lacks {} for {}; it has {}. Rename one, or give the value in `params`",
                counted(missing.len(), "column"),
                listed(missing),
                listed(header)
            ),
            RowsFault::Empty => "has no rows".into(),
            RowsFault::TooMany => safe!("has over {} rows; split it", MOST_ROWS),
            RowsFault::Workbook => "is a workbook; save it as CSV".into(),
            RowsFault::NotObjects(line) => safe!("is not a list of objects on line {}", line),
            RowsFault::NoValue(line, param) => {
                safe!("needs one text or number for {} in the object on line {}", name(param), line)
            }
        }
    }
}
