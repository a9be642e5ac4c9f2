//! What holds for every page and budget. The seed is fixed; PROPTEST_RNG_SEED and PROPTEST_CASES try others.

mod pages;
mod refs;

use std::collections::BTreeSet;
use std::sync::LazyLock;

use pages::{budgets, page, shapes};
use pith_view::tree::{Node, Tree};
use pith_view::{Budget, Change, Look, Query, Reading, Safe, Sheet, Viewer, tokens};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use regex::Regex;

static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(w\d+q)").unwrap());
static REF: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\[(e\d+)\]").unwrap());
static FOLD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\[\+(e\d+)\]").unwrap());

fn config() -> Config {
    let usual = Config::default();
    let given = |name| std::env::var_os(name).is_some();
    Config {
        cases: if given("PROPTEST_CASES") { usual.cases } else { 100 },
        rng_seed: if given("PROPTEST_RNG_SEED") { usual.rng_seed } else { RngSeed::Fixed(1) },
        failure_persistence: None,
        ..usual
    }
}

fn true_tokens(text: &str) -> usize {
    tiktoken_rs::o200k_base_singleton().encode_ordinary(text).len()
}

fn all(pattern: &Regex, text: &str) -> BTreeSet<String> {
    pattern.captures_iter(text).map(|found| found[1].to_owned()).collect()
}

/// The lines that are not in a fenced block. A block that is cut by a fold ends with its reply.
fn unfenced(reply: &str) -> impl Iterator<Item = &str> {
    let mut fence = "";
    reply.lines().map(str::trim).filter(move |line| {
        let ticks = &line[..line.len() - line.trim_start_matches('`').len()];
        if fence.is_empty() && ticks.len() >= 3 {
            fence = ticks;
        } else if fence == *line {
            fence = "";
        }
        fence.is_empty()
    })
}

/// What holds for any reply: it is within its budget, and no page text in it passes for ours.
#[track_caller]
fn judge(reply: &str, budget: Budget) {
    static LINE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"^(button "|! |h1 |page: )FORGED"#).unwrap());
    assert!(reply.len() <= budget.bytes && true_tokens(reply) <= budget.tokens, "over {budget:?}:\n{reply}");
    assert!(!reply.contains(['\u{1}', '\u{2}', '\r', '\u{2028}']), "a control character:\n{reply:?}");
    for sign in ["[e99999]", "[+e99999]", "[ref=e99999]"] {
        assert!(!reply.contains(sign), "a forged handle:\n{reply}");
    }
    assert!(!reply.replace("\\[TRUNCATED", "").contains("[TRUNCATED"), "a forged marker:\n{reply}");
    let forged = |line: &&str| LINE.is_match(line);
    assert_eq!(unfenced(reply).find(forged), None, "a forged line:\n{reply}");
}

/// A reply, and after it all that its folds hold, each judged.
#[track_caller]
fn unfolded(viewer: &mut Viewer, tree: &Tree, reply: Safe, budget: Budget) -> String {
    let (mut pending, mut opened, mut whole) = (vec![reply], BTreeSet::new(), String::new());
    while let Some(reply) = pending.pop() {
        judge(&reply, budget);
        for fold in all(&FOLD, &reply).into_iter().filter(|fold| opened.insert(fold.clone())) {
            let inside = viewer.open(Some(tree), &fold, budget).unwrap_or_else(|stale| panic!("{stale}:\n{reply}"));
            assert!(!all(&FOLD, &inside).contains(&fold), "{fold} holds itself:\n{inside}");
            pending.push(inside);
        }
        assert!(opened.len() < 5000, "opening folds does not end:\n{reply}");
        whole += &format!("{reply}\n");
    }
    whole
}

fn words_of(node: &Node) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    node.visit(&mut |path| {
        let node = path[path.len() - 1];
        words.extend(all(&WORD, &format!("{} {}", node.name, node.extra().value)));
    });
    words
}

#[track_caller]
fn has_words(text: &str, words: &BTreeSet<String>) {
    let lost: Vec<_> = words.difference(&all(&WORD, text)).cloned().collect();
    assert!(lost.is_empty(), "lost {lost:?}:\n{text}");
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn tokens_are_counted_as_tiktoken_does(parts in prop::collection::vec(r"\PC{0,8}|[a-zA-Z']{1,12}|[ \n\t\r]{1,4}|[0-9]{1,7}|[\[\]/+e|=]{1,4}", 0..60)) {
        let text = parts.concat();
        prop_assert_eq!(tokens::count(&text), true_tokens(&text));
    }

    #[test]
    fn a_very_long_word_is_never_counted_short(word in "[a-z]{257,900}|[=-]{257,900}|[一-龥]{90,300}| {257,900}") {
        prop_assert!(tokens::count(&word) >= true_tokens(&word));
    }

    #[test]
    fn a_view_and_its_folds_hold_every_word_and_control(shapes in shapes(), budget in budgets(), fill: bool, depth in prop::option::weighted(0.2, 0..4usize)) {
        let (tree, mut viewer) = (page(&shapes), Viewer::default());
        let view = viewer.view(&tree, Look { fill, depth, ..Look::default() }, budget);
        let shown = unfolded(&mut viewer, &tree, view, budget);
        has_words(&shown, &words_of(&tree.root));

        let refs = all(&REF, &shown);
        let reached: BTreeSet<_> = refs.iter().map(|handle| viewer.resolve(&tree, handle).unwrap().key).collect();
        tree.root.visit(&mut |path| {
            let node = path[path.len() - 1];
            assert!(!node.is_control() || node.key.id == 0 || reached.contains(&node.key), "no ref for {node:?}:\n{shown}");
        });

        let whole = viewer.whole(&tree, None, None, true);
        let whole = viewer.fit(Some(&tree), &whole, Budget::NONE);
        judge(&whole, Budget::NONE);
        has_words(&whole, &words_of(&tree.root));
        for handle in refs {
            prop_assert!(whole.contains(&format!("[ref={handle}]")), "{} is not in:\n{}", handle, whole);
        }
    }

    #[test]
    fn a_part_and_its_folds_hold_its_words(shapes in shapes(), budget in budgets(), which: prop::sample::Index) {
        let (tree, mut viewer, mut parts) = (page(&shapes), Viewer::default(), Vec::new());
        tree.root.visit(&mut |path| parts.extend(path.last().copied().filter(|node| node.key.id != 0)));
        let part = *which.get(&parts);
        let view = viewer.view(&tree, Look { target: Some(part.key), ..Look::default() }, budget);
        has_words(&unfolded(&mut viewer, &tree, view, budget), &words_of(part));
    }

    #[test]
    fn equal_pages_have_no_digest(shapes in shapes(), budget in budgets()) {
        prop_assert_eq!(Viewer::default().digest(&page(&shapes), &page(&shapes), &[], budget), Change::Nothing);
    }

    #[test]
    fn a_digest_and_its_folds_hold_every_new_word(shapes in shapes(), more in shapes(), budget in budgets()) {
        let (before, after, mut viewer) = (page(&shapes), page(&[shapes, more].concat()), Viewer::default());
        let new = &words_of(&after.root) - &words_of(&before.root);
        match viewer.digest(&before, &after, &[], budget) {
            Change::Nothing => has_words("", &new),
            Change::Page => {}
            Change::Lines(lines) => {
                let digest = viewer.fit(Some(&after), &lines, budget);
                has_words(&unfolded(&mut viewer, &after, digest, budget), &new);
            }
        }
    }

    #[test]
    fn any_word_is_found(shapes in shapes(), budget in budgets(), which: prop::sample::Index) {
        let (tree, mut viewer) = (page(&shapes), Viewer::default());
        let words: Vec<_> = words_of(&tree.root).into_iter().collect();
        prop_assume!(!words.is_empty());
        let word = which.get(&words);
        let found = viewer.find(&tree, &tree.root, &Query::text(word).unwrap());
        let list = viewer.list(&tree, &found, 10, budget);
        let list = viewer.fit(Some(&tree), &list, budget);
        has_words(&unfolded(&mut viewer, &tree, list, budget), &[word.clone()].into());
    }

    #[test]
    fn reading_and_exporting_stay_within_bounds(shapes in shapes(), budget in budgets(), links: bool) {
        let (tree, mut viewer) = (page(&shapes), Viewer::default());
        let reading = Reading::main(&tree, links);
        for text in [Safe::block(&reading.text()), Safe::join(reading.passages("w3q the"), "\n\n")] {
            let reply = viewer.fit(None, &text, budget);
            has_words(&unfolded(&mut viewer, &tree, reply, budget), &all(&WORD, &text));
        }
        for table in tree.root.select(&Node::is_table) {
            let sheet = Sheet::of(table);
            let json: Vec<serde_json::Value> = serde_json::from_str(&sheet.to_json()).unwrap();
            prop_assert_eq!(json.len(), sheet.progress().0);
            let text = sheet.to_csv();
            let reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(text.as_bytes());
            prop_assert_eq!(reader.into_records().count(), json.len() + usize::from(!sheet.columns().is_empty()));
        }
    }
}
