//! Turns a golden's captures into replies. No other file of this test uses pith-view.

use pith_view::tree::{Key, Tree};
use pith_view::{Budget, Change, Look, Reading, Room, Safe, Secrets, Viewer, capture, tokens};

use crate::golden::{Capture, Golden};

/// What the server allows a view or a reading by default.
const USUAL: Budget = Budget { tokens: 2000, bytes: 8000 };
/// Less than most of the pages need, so that the order of ranking shows.
const SMALL: Budget = Budget { tokens: 250, ..USUAL };
/// The server's default for a digest, less the room that it keeps for saying what was done.
const DIGEST: Budget = Budget { tokens: 370, ..USUAL };
/// What it allows the view that stands in for a digest when an action has replaced the page.
const NEW_PAGE: Budget = Budget { tokens: 1400, ..USUAL };

/// One text that a reader is given, with its cost and its budget.
pub struct Reply {
    /// Its heading in `expected.txt`, and its table in `case.toml`.
    pub kind: &'static str,
    pub text: String,
    pub tokens: usize,
    pub most_tokens: usize,
    pub most_bytes: usize,
}

/// The view, small view and reading of the loaded page, and the digest of the action.
pub fn of(golden: &Golden) -> Vec<Reply> {
    let (before, after) = (tree(&golden.before), tree(&golden.after));

    // The digest goes to the reader that had the view, so their refs agree.
    let mut viewer = Viewer::default();
    let view = viewer.view(&before, Look::default(), USUAL);
    let entered = match golden.typed() {
        Some(text) => vec![(after.focus.expect("the field that was typed in has the focus"), text.to_owned())],
        None => Vec::new(),
    };
    let digest_budget = if golden.has_long_digest() { NEW_PAGE } else { DIGEST };
    let digest = match viewer.digest(&before, &after, &entered, Room { usual: DIGEST, most: NEW_PAGE }) {
        Change::Nothing => reply("digest", "(no change)".into(), DIGEST),
        Change::Lines(lines) => reply("digest", viewer.fit(Some(&after), &lines, USUAL), digest_budget),
        Change::Page => {
            let look = Look { from: Some(before.root.key.doc), ..Look::default() };
            reply("digest", viewer.view(&after, look, NEW_PAGE), NEW_PAGE)
        }
    };

    let small_view = Viewer::default().view(&before, Look::default(), SMALL);
    let reading = Viewer::default().fit(Some(&before), &Safe::block(&Reading::main(&before, false).text()), USUAL);
    let mut replies = vec![
        reply("view", view, USUAL),
        reply("small_view", small_view, SMALL),
        digest,
        reply("reading", reading, USUAL),
    ];
    if let Some(question) = golden.question() {
        replies.push(reply("answer", Safe::join(Reading::main(&before, false).passages(question), "\n\n"), USUAL));
    }
    replies
}

fn reply(kind: &'static str, text: Safe, budget: Budget) -> Reply {
    Reply {
        kind,
        tokens: tokens::count(&text),
        text: text.into_string(),
        most_tokens: budget.tokens,
        most_bytes: budget.bytes,
    }
}

fn tree(stored: &Capture) -> Tree {
    // No action leaves its page, so both captures are of one document.
    let doc = 1;
    let key = |&id: &u32| Key { doc, id };
    let root = capture::parse(&stored.records, doc, None, &Secrets::default());
    Tree {
        root: root.unwrap_or_else(|error| panic!("{}: {error}", stored.path.display())),
        title: stored.title.clone(),
        url: stored.url.clone(),
        focus: (stored.focus != 0).then(|| key(&stored.focus)),
        in_view: stored.in_view.iter().map(key).collect(),
        covered: stored.covered.iter().map(key).collect(),
        scrolled: stored.scrolled,
        ..Tree::default()
    }
}
