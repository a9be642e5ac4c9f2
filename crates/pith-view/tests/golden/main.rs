//! Golden files: what a reader is told of stored captures of our own pages. README.md says how to add and update one.

mod golden;
mod replies;

use std::fs;

use golden::Golden;
use replies::Reply;

/// When set to 1, expected files are written instead of compared.
const UPDATE: &str = "UPDATE_GOLDEN";

/// Runs a check on every golden, and fails with all the problems that it found.
fn check_all(check: impl Fn(&Golden, &[Reply]) -> Vec<String>) {
    let goldens = Golden::all();
    assert!(!goldens.is_empty(), "no goldens were found");
    let problems: Vec<String> = goldens.iter().flat_map(|golden| check(golden, &replies::of(golden))).collect();
    assert!(problems.is_empty(), "\n{}\n", problems.join("\n"));
}

#[test]
fn replies_match_the_expected_files() {
    let update = std::env::var(UPDATE).is_ok_and(|value| value == "1");
    check_all(|golden, replies| {
        let path = golden.folder.join("expected.txt");
        let sections: Vec<String> = replies
            .iter()
            .map(|reply| format!("=== {}: {} tokens\n{}\n", reply.kind, reply.tokens, reply.text))
            .collect();
        let actual = sections.join("\n");
        if update {
            fs::write(&path, &actual).unwrap();
        }
        let problem = match fs::read_to_string(&path) {
            Ok(expected) if expected == actual => return Vec::new(),
            Ok(expected) => format!("differs:\n{}", difference(&expected, &actual)),
            Err(error) => format!("cannot be read: {error}"),
        };
        vec![format!("{} {problem}\nIf the new text is right, run again with {UPDATE}=1.\n", path.display())]
    });
}

#[test]
fn replies_stay_within_their_budgets() {
    check_all(|golden, replies| {
        let mut problems = Vec::new();
        for Reply { kind, text, tokens, most_tokens, most_bytes } in replies {
            if tokens > most_tokens || text.len() > *most_bytes {
                problems.push(format!(
                    "{}: the {kind} has {tokens} tokens and {} bytes; its budget is {most_tokens} and {most_bytes}",
                    golden.folder.display(),
                    text.len(),
                ));
            }
        }
        problems
    });
}

#[test]
fn replies_show_their_facts() {
    check_all(|golden, replies| {
        let mut problems = Vec::new();
        for Reply { kind, text, .. } in replies {
            let facts = golden.facts(kind);
            let mut report = |problem: String| {
                problems.push(format!("{}: the {kind} {problem}", golden.folder.join("case.toml").display()));
            };
            for fact in facts.must_show.iter().filter(|fact| !text.contains(*fact)) {
                report(format!("must show {fact:?}"));
            }
            for fact in facts.must_not_show.iter().filter(|fact| text.contains(*fact)) {
                report(format!("must not show {fact:?}"));
            }
            for fact in facts.known_missing.iter().filter(|fact| text.contains(*fact)) {
                report(format!("now shows {fact:?}; move it from known_missing to must_show"));
            }
        }
        problems
    });
}

/// The lines that only one of the texts has, each with its number there.
fn difference(expected: &str, actual: &str) -> String {
    let mut report = Vec::new();
    for (sign, text, other) in [('-', expected, actual), ('+', actual, expected)] {
        for (index, line) in text.lines().enumerate() {
            if !other.lines().any(|other_line| other_line == line) {
                report.push(format!("{sign}{:>4} {line}", index + 1));
            }
        }
    }
    if report.is_empty() {
        return "the same lines, in another order or number".into();
    }
    report.join("\n")
}
