//! All the words that a client reads about what a session did, read and met.
//!
//! A [`Report`] gathers the results of a call's actions, and [`Report::into_reply`] fits them into one budget. The
//! locator tools answer in JSON instead, which [`json`] writes.

mod advice;
mod causes;
mod code;
mod element_errors;
mod errors;
mod events;
mod flow;
mod gaps;
mod handover;
mod inspection;
pub mod json;
mod listings;
mod logs;
mod pdf;
mod performed;
mod readings;
mod reply;
mod report;
mod script;
mod style;
pub mod transcript;
mod voice;

pub use code::playwright_lines;
pub use events::Notice;
pub use flow::{Outcome, RowResult, Standing, is_exported_test, playwright_test, string_literal};
pub use report::{Report, StepPlace};
pub use script::{NO_TARGET_TO_CORRECT, NOTHING_TO_RESUME};
pub use style::{Form, RequestPart, Style};
pub use voice::{Reader, Voice};

use pith_session::Progress;

/// How far a long action has got, for a progress notification.
pub fn progress(progress: Progress) -> String {
    match progress {
        Progress::Searched(share) => format!("searched {share}%"),
        Progress::Read(share) => format!("read {share}%"),
        Progress::AwaitingApproval => "waiting: in the browser, click Allow under \"Allow remote debugging?\"".into(),
    }
}
