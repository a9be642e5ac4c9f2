//! `pith explore`: signs in to an application, opens its menu entries and writes a report. It only looks.

mod caution;
mod markdown;
mod plan;
mod problem;
mod report;
mod sign_in;
mod visit;

use std::collections::HashSet;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use pith_browser::tab::Gist;
use pith_session::Session;
use pith_view::text::inline;
use url::Url;

use self::plan::{Entry, Plan, page_key};
use self::problem::Outcome;
use self::report::Report;
pub use self::sign_in::Credentials;
use self::visit::{Visitor, is_another_page};

/// The longest that one entry may take.
const ENTRY_LIMIT: Duration = Duration::from_secs(40);
/// Entries that only open a submenu, or lead to a known page, are tried up to so many times for each one allowed.
const TRIES_PER_ENTRY: usize = 4;
/// Tries are allowed for so many more entries, so that a small limit is not spent on submenus alone.
const SPARE_ENTRIES: usize = 5;
/// The longest line of progress. It names an entry, whose text is the page's.
const PROGRESS_CHARS: usize = 200;

/// What to explore.
pub struct Job {
    pub url: Url,
    pub credentials: Option<Credentials>,
    /// The most menu entries to report, beside the start page.
    pub max_entries: usize,
    pub out: PathBuf,
}

/// Explores until done or until `stop`, and gives the report's path and whether it was stopped.
pub async fn explore(
    session: &mut Session,
    job: &Job,
    stop: impl Future<Output = ()>,
) -> Outcome<(Option<PathBuf>, bool)> {
    let mut report = Report::new(&job.out, session.secrets().clone());
    let (mut visitor, mut plan) = (Visitor::new(session, job.credentials.clone()), Plan::new(&job.url));
    let stopped = tokio::select! {
        outcome = tour(&mut visitor, job, &mut plan, &mut report) => outcome.map(|()| false)?,
        () = stop => true,
    };
    let why = if stopped {
        "the run was interrupted".into()
    } else {
        format!("past the limit of {} (--max-menu-items)", job.max_entries)
    };
    Ok((report.write(&plan, &why)?, stopped))
}

async fn tour(visitor: &mut Visitor<'_>, job: &Job, plan: &mut Plan, report: &mut Report) -> Outcome {
    let progress = |report: &Report, line: &str| {
        drop(writeln!(std::io::stderr(), "{}", inline(&report.hide(line), PROGRESS_CHARS)))
    };
    progress(report, &format!("Opening {}", job.url));
    let signed_in = visitor.enter(&job.url).await?;
    report.sign_in = match (&job.credentials, signed_in) {
        (Some(credentials), true) => format!("Signed in as {}", credentials.username),
        (Some(_), false) => "Not signed in: no sign-in form was found".into(),
        (None, _) => "Not signed in".into(),
    };
    progress(report, &report.sign_in);
    let start = Entry::start(visitor.address().await?);
    *plan = Plan::new(&start.address);
    let mut tour = Tour { visitor, plan, report, addresses: HashSet::new(), gists: Vec::new() };
    tour.record(&start).await?;
    for _ in 0..(job.max_entries + SPARE_ENTRIES).saturating_mul(TRIES_PER_ENTRY) {
        let number = tour.report.len();
        if number > job.max_entries {
            break;
        }
        let Some(entry) = tour.plan.next() else { break };
        let late = |_| Err(format!("not finished after {} s", ENTRY_LIMIT.as_secs()).into());
        let problem = tokio::time::timeout(ENTRY_LIMIT, tour.try_entry(&entry)).await.unwrap_or_else(late).err();
        let problem = problem.map(|problem| problem.cause(tour.visitor.session));
        if let Some(problem) = &problem {
            tour.report.add_broken(&entry, problem);
        }
        if tour.report.len() > number {
            let problem = problem.map(|problem| format!(": {problem}")).unwrap_or_default();
            let total = (number + tour.plan.waiting().len()).min(job.max_entries);
            progress(tour.report, &format!("[{number}/{total}] {}{problem}", entry.name()));
        }
    }
    Ok(())
}

struct Tour<'a, 'b> {
    visitor: &'a mut Visitor<'b>,
    plan: &'a mut Plan,
    report: &'a mut Report,
    /// The pages in the report, by address and by what they say.
    addresses: HashSet<String>,
    gists: Vec<Gist>,
}

impl Tour<'_, '_> {
    /// Opens an entry, and reports its page if that is a new one.
    async fn try_entry(&mut self, entry: &Entry) -> Outcome {
        let before = match self.visitor.open(entry).await {
            Err(_) if self.visitor.held_back().await?.iter().any(|(method, _)| method == "GET") => {
                self.plan.skipped.push((entry.clone(), caution::Skip::OtherSite));
                return Ok(());
            }
            opened => opened?,
        };
        let here = self.visitor.address().await?;
        if here.origin() != entry.address.origin() {
            self.plan.skipped.push((entry.clone(), caution::Skip::OtherSite));
            return Ok(());
        }
        // A click that changes only the query may have set a filter.
        let stays =
            before.is_some() && here.path() == entry.address.path() && here.fragment() == entry.address.fragment();
        if !stays && !self.addresses.contains(&page_key(&here)) {
            return self.record(entry).await;
        }
        // A click may show another page at the same address, or more of the menu.
        let Some(before) = before else { return Ok(()) };
        let after = self.visitor.tab().await?.gist().await?;
        if is_another_page(&after, &before) && self.gists.iter().all(|gist| is_another_page(&after, gist)) {
            return self.record(entry).await;
        }
        self.plan.add_submenu(entry, self.visitor.tab().await?.menu_entries().await?);
        Ok(())
    }

    async fn record(&mut self, entry: &Entry) -> Outcome {
        let page = self.visitor.describe().await?;
        self.addresses.insert(page_key(&page.address));
        self.gists.push(self.visitor.tab().await?.gist().await?);
        self.plan.add_menus(entry, self.report.len(), &page.address, self.visitor.tab().await?.menu_entries().await?);
        self.report.add(entry, page)
    }
}
