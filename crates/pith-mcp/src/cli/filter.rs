//! `pith filter`: another server's tree, compact.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{ArgMatches, Command, CommandFactory, FromArgMatches};
use pith_view::foreign::{self, MAX_INPUT, TreeOptions};

use super::{Failure, Outcome};
use crate::filter::{Options, linked_snapshot};

/// Print a Playwright reply or snapshot, or a Stagehand tree, compact
#[derive(Debug, clap::Parser)]
#[command(name = "filter")]
struct Args {
    /// The file to read; standard input if it is - or left out
    file: Option<PathBuf>,
    /// Print the input as it is
    #[arg(long, conflicts_with = "max_tokens")]
    raw: bool,
    /// Cut names at this length; 0 keeps them whole
    #[arg(long, value_name = "CHARS", default_value_t = TreeOptions::default().max_name)]
    max_name: usize,
    /// Text shorter than this goes if the field beside it has it in its name
    #[arg(long, value_name = "CHARS", default_value_t = TreeOptions::default().min_text)]
    min_text: usize,
    /// Never print more than this, the mark of the cut included
    #[arg(long, value_name = "CHARS", value_parser = positive)]
    max_chars: Option<usize>,
    /// Fold a tree that costs more than this
    #[arg(long, value_name = "TOKENS", value_parser = positive)]
    max_tokens: Option<usize>,
    /// Open a fold that the same input and --max-tokens gave; repeat it for a fold within that one
    #[arg(long, value_name = "HANDLE", requires = "max_tokens")]
    open: Vec<String>,
}

fn positive(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|count| *count > 0).ok_or("give a whole number above 0")
}

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error("cannot read {0}: {1}")]
    Read(String, io::Error),
    #[error("{0} is over the limit of {MAX_INPUT} bytes; filter a part of the page")]
    TooLarge(String),
    #[error("{0}; give the input and --max-tokens that showed it, after an --open for each fold around it")]
    Fold(#[from] foreign::Unknown),
    #[error("cannot write: {0}")]
    Write(io::Error),
}

pub fn command() -> Command {
    Args::command()
}

pub fn run(matches: &ArgMatches) -> Outcome {
    match filter(&Args::from_arg_matches(matches).unwrap_or_else(|error| error.exit())) {
        Ok(()) => Ok(ExitCode::SUCCESS),
        Err(Error::Write(error)) if error.kind() == io::ErrorKind::BrokenPipe => Ok(ExitCode::SUCCESS),
        Err(error @ Error::Write(_)) => Err(Failure::System(error.to_string())),
        Err(error) => Err(Failure::Usage(error.to_string())),
    }
}

fn filter(args: &Args) -> Result<(), Error> {
    let file = args.file.as_deref().filter(|file| *file != Path::new("-"));
    let bytes = read(file)?;
    let print = |bytes: &[u8]| io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()).map_err(Error::Write);
    if args.raw && args.max_chars.is_none_or(|max| bytes.len() <= max) {
        return print(&bytes);
    }
    // Malformed text is not refused, since a tree cut short, as by `head -c`, can end inside a character.
    let text = crate::settings::decode(&bytes).text;
    if let (true, Some(max)) = (args.raw, args.max_chars) {
        return print(foreign::cap_chars(&text, max).as_bytes());
    }
    let mut options = TreeOptions::default();
    (options.max_name, options.min_text) = (args.max_name, args.min_text);
    (options.max_chars, options.max_tokens) = (args.max_chars, args.max_tokens);
    let folders = [Path::new("."), file.and_then(Path::parent).unwrap_or(Path::new("."))];
    let text = foreign::inline_snapshot(&text, |link| linked_snapshot(link, &folders));
    let compact = foreign::filter(&text, &options, &args.open)?;
    let passed = || match args.max_chars {
        Some(max) => foreign::cap_chars(&text, max),
        None => pith_view::text::cap(&text, Options::default().max_snapshot_size),
    };
    print(compact.map_or_else(passed, Into::into).as_bytes())
}

fn read(file: Option<&Path>) -> Result<Vec<u8>, Error> {
    let name = || file.map_or("standard input".into(), |file| file.display().to_string());
    let mut bytes = Vec::new();
    let outcome = match file {
        Some(file) => {
            std::fs::File::open(file).and_then(|file| file.take(MAX_INPUT as u64 + 1).read_to_end(&mut bytes))
        }
        None => io::stdin().take(MAX_INPUT as u64 + 1).read_to_end(&mut bytes),
    };
    let length = outcome.map_err(|error| Error::Read(name(), error))?;
    if length > MAX_INPUT { Err(Error::TooLarge(name())) } else { Ok(bytes) }
}
