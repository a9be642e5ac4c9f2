//! From an action and what came of it to the entries of a recording.

use std::sync::Arc;

use pith_browser::driver::Button;
use pith_browser::locator::Locator;
use pith_browser::tab::{Choice, Property, Queried, TextPart};
use pith_session::action::{Assertion, Call, Direction, Keyboard, Operation, Quantity, Sought, Tabs};
use pith_session::data::Evaluated;
use pith_session::{Action, Data, Done, Element, Event, Performed, Session, Sight, Sighted, Target, edits_text};
use pith_view::description::is_password;

use super::recording::{Entry, Recording, Seen, Unkept};
use super::{Step, Verb, Watch};

/// Gives the lines of a Playwright test for what was performed.
type Coder = fn(&Session, Vec<Performed>) -> Vec<String>;

impl Recording {
    /// Before an action. Gives how the tab stands, unless the action is not to be recorded.
    pub fn prepare(&mut self, action: &Action, session: &mut Session) -> Option<Watch> {
        if self.is_off {
            return None;
        }
        self.catch_up(session);
        session.set_sight(match action {
            Action::On { .. } | Action::FillForm(_) => Sight::Worked,
            Action::Call(call) if call.works_element() => Sight::Worked,
            Action::Read(_) | Action::Evaluate { .. } => Sight::Read,
            _ => Sight::Off,
        });
        Some(Watch::begin(session))
    }

    /// After it. Of an action that failed, only what reached the page is kept.
    pub fn take_down(
        &mut self,
        action: &Action,
        done: &Done,
        is_done: bool,
        watch: Watch,
        session: &mut Session,
        coder: Coder,
    ) {
        let sighted = session.set_sight(Sight::Off);
        let mut entries = match action {
            Action::FillForm(fields) => {
                let filled = if is_done { sighted.len() } else { sighted.len().saturating_sub(1) };
                let entry = |index: usize| {
                    let field = &fields[index];
                    let step = Step { text: Some(field.value.clone()), ..Step::new(Verb::Fill) };
                    worked(step, &sighted[index], performed_for(index, &sighted, &done.performed), session, coder)
                };
                (0..filled.min(fields.len())).map(entry).collect()
            }
            _ if !is_done => Vec::new(),
            Action::Keyboard(Keyboard::Type { .. } | Keyboard::Insert(_)) => {
                done.performed.iter().filter_map(typed).collect()
            }
            Action::Call(call @ Call { elements: Some((target, _)), .. }) if !sighted.is_empty() => {
                self.forget_wait_for(target);
                let mut entry = called(call);
                entry.unkept = None;
                entry.aim_at(&sighted[0], &sighted[0].element);
                vec![entry]
            }
            Action::On { target, operation } => {
                self.forget_wait_for(target);
                Vec::from_iter(on_element(operation, &sighted, &done.performed, session, coder))
            }
            Action::Query { target, property: Property::Nothing, matches: Quantity::AtMostOne } => {
                return self.note_wait(target, done, &watch);
            }
            _ => Vec::from_iter(self.on_page(action, done, sighted.first(), &watch, session)),
        };
        let count = entries.len();
        let mut writes = watch.writes();
        writes.retain(|write| write.is_prompted && !matches!(action, Action::Navigate { .. }));
        writes.sort_by_key(|write| !write.is_page);
        for (index, entry) in entries.iter_mut().enumerate().rev() {
            let since = sighted.get(index).filter(|_| index > 0).map(|field| field.at);
            entry.write = writes.extract_if(.., |write| write.began >= since).collect::<Vec<_>>().into_iter().next();
            entry.began_at = watch.address.clone();
            if index + 1 == count && !entry.step.verb.reads() || entry.step.verb == Verb::Evaluate {
                entry.arrived_at = watch.has_moved(session).then(|| Watch::begin(session).address);
                entry.dialog = session.page_status().dialog.map(|dialog| dialog.message);
                entry.has_opened_tab = done.events.iter().any(|event| matches!(event, Event::PopupFollowed { .. }));
            }
        }
        let is_unanswered = entries.last().and_then(|last| last.write.as_ref()).is_some_and(|write| !write.is_over);
        for entry in entries {
            self.push(entry);
        }
        self.unanswered = is_unanswered.then_some(watch);
    }

    /// A script waits for an element by asking for it until it is there.
    fn note_wait(&mut self, target: &Target, done: &Done, watch: &Watch) {
        let Some(Data::Evaluated(Evaluated::Json(answer))) = &done.data else { return };
        let is_visible = serde_json::from_str::<Queried>(answer).is_ok_and(|queried| queried.is_visible);
        let Some(selector) = selector_of(target) else { return };
        let was_visible = self.forget_wait_for(target);
        if is_visible || was_visible {
            let step = Step { gone: !is_visible, ..Step::new(Verb::Wait) };
            let mut entry = Entry::of(step);
            (entry.target, entry.began_at) = (Some(Seen::Selector(selector)), watch.address.clone());
            self.push(entry);
        }
    }

    /// Drops the last entry if it waits for this target, which an action on it does too. Says whether it did.
    fn forget_wait_for(&mut self, target: &Target) -> bool {
        let selector = selector_of(target);
        let is_for_it = self.last_mut().is_some_and(|last| {
            last.step.verb == Verb::Wait
                && matches!(&last.target, Some(Seen::Selector(own)) if Some(own) == selector.as_ref())
        });
        if is_for_it {
            self.drop_last();
        }
        is_for_it
    }

    /// The entry for an action that works no one element; `None` if it changes nothing that a flow repeats.
    fn on_page(
        &mut self,
        action: &Action,
        done: &Done,
        sighted: Option<&Sighted>,
        watch: &Watch,
        session: &Session,
    ) -> Option<Entry> {
        let with_text = |verb, text: &String| Step { text: Some(text.clone()), ..Step::new(verb) };
        let with_key = |verb, key: &String| Step { key: Some(key.clone()), ..Step::new(verb) };
        let opened = done.performed.iter().find_map(|performed| match performed {
            Performed::Navigated(url) => Some(url.to_string()),
            _ => None,
        });
        let step = match action {
            Action::Navigate { trackers, .. } => {
                Step { url: Some(opened?), trackers: *trackers, ..Step::new(Verb::Open) }
            }
            Action::Load { .. } => Step { url: Some(opened?), ..Step::new(Verb::Open) },
            Action::History(Direction::Back) => Step::new(Verb::Back),
            Action::History(Direction::Forward) => Step::new(Verb::Forward),
            Action::Reload => Step::new(Verb::Reload),
            Action::Press(key) if edits_text(key) && is_in_password(session) => return self.key_of_password(key),
            Action::Press(key) => with_key(Verb::Press, key),
            Action::Keyboard(Keyboard::Down(key)) => with_key(Verb::Hold, key),
            Action::Keyboard(Keyboard::Up(key)) => with_key(Verb::Release, key),
            Action::Scroll { screens, sideways } => {
                Step { screens: *screens, sideways: *sideways, ..Step::new(Verb::Scroll) }
            }
            Action::Mouse(_) => return Some(unkept(Unkept::Position)),
            Action::Handover { .. } => {
                self.spoil_script();
                return Some(unkept(Unkept::Person));
            }
            Action::Upload { paths } => Step { files: paths.clone(), ..Step::new(Verb::Upload) },
            Action::AnswerDialog { accept, text } => {
                Step { accept: Some(*accept), text: text.clone(), ..Step::new(Verb::Answer) }
            }
            Action::Wait { text, text_gone, seconds } => {
                let gone = text.is_none() && text_gone.is_some();
                Step { text: text.clone().or(text_gone.clone()), gone, seconds: *seconds, ..Step::new(Verb::Wait) }
            }
            Action::Assert(Assertion::TextVisible(text)) => with_text(Verb::Wait, text),
            Action::Evaluate { source, .. } => Step { code: Some(source.clone()), ..Step::new(Verb::Evaluate) },
            Action::Call(call) => return (!done.performed.is_empty()).then(|| called(call)),
            Action::Find { sought, rows, pages } => {
                let (Sought::Text(text) | Sought::Regex(text)) = sought;
                let (most, pages) = (Some(*rows).filter(|rows| *rows > 1), Some(*pages).filter(|pages| *pages > 1));
                Step { regex: matches!(sought, Sought::Regex(_)), most, pages, ..with_text(Verb::Find, text) }
            }
            // A fold is a part of a reply, and not of the page.
            Action::Read(read) if read.target.is_some() && sighted.is_none() => return None,
            Action::Read(read) => {
                let pages = Some(read.pages).filter(|pages| *pages > 1);
                Step { text: read.question.clone(), links: read.links, pages, ..Step::new(Verb::Read) }
            }
            Action::Tabs(Tabs::New { context: None, .. }) => Step { url: opened, ..Step::new(Verb::NewTab) },
            Action::Tabs(Tabs::Select(index)) if *index != watch.index => {
                Step { by: Some(*index as isize - watch.index as isize), ..Step::new(Verb::SwitchTab) }
            }
            Action::Tabs(Tabs::Close(index)) if index.is_none_or(|index| index == watch.index) => {
                Step::new(Verb::CloseTab)
            }
            _ => {
                let is_setup = |performed: &Performed| {
                    use Performed as P;
                    matches!(performed, P::SetCookie(_) | P::SetKey | P::RestoredState { .. } | P::AddedRoute)
                        || matches!(performed, P::Resized { .. } | P::EmulatedMedia(_) | P::OpenedTab(_))
                };
                self.has_setup |= done.performed.iter().any(is_setup);
                return None;
            }
        };
        let mut entry = Entry::of(step);
        if let Some(sighted) = sighted {
            entry.aim_at(sighted, &sighted.element);
            // What is read changes, so a selector that the client chose for it is better than one by its text.
            if let Some(selector) = selector_of(&sighted.target).filter(|_| !is_named(sighted)) {
                (entry.target, entry.locator, entry.unkept) = (Some(Seen::Selector(selector)), None, None);
            }
        }
        Some(entry)
    }

    /// The keys of a password are one text, so that none of them is written down.
    fn key_of_password(&mut self, key: &str) -> Option<Entry> {
        if let Some(last) = self.last_mut().filter(|last| last.is_password && last.step.verb == Verb::Keys) {
            let mut entry = last.clone();
            self.drop_last();
            entry.step.text.get_or_insert_default().push_str(key);
            return Some(entry);
        }
        let mut entry = Entry::of(Step { text: Some(key.to_owned()), ..Step::new(Verb::Keys) });
        entry.is_password = true;
        Some(entry)
    }
}

impl Entry {
    /// `worked` is the element as the action's own record has it, with the locator of the field itself.
    fn aim_at(&mut self, sighted: &Sighted, worked: &Element) {
        self.target = Some(Seen::Sighted(Box::new(sighted.clone())));
        self.locator = worked
            .locator
            .as_ref()
            .filter(|own| Some(*own) != sighted.plain_locator.as_ref())
            .map(Locator::to_typescript);
        if !is_described(sighted) && sighted.element.locator.is_none() {
            self.unkept = Some(Unkept::NoTarget);
        }
    }
}

fn is_described(sighted: &Sighted) -> bool {
    sighted.sighting.as_ref().is_some_and(|sighting| sighting.single_out(Vec::new()).is_some())
}

fn is_named(sighted: &Sighted) -> bool {
    is_described(sighted) && sighted.sighting.as_ref().is_some_and(|sighting| sighting.name.is_some())
}

fn unkept(why: Unkept) -> Entry {
    let mut entry = Entry::of(Step::new(Verb::Click));
    entry.unkept = Some(why);
    entry
}

/// The entry for a piece of a text that was typed with no target.
fn typed(performed: &Performed) -> Option<Entry> {
    let Performed::Keyboard { keyboard, is_password } = performed else { return None };
    let press = |key: &str| Step { key: Some(key.to_owned()), ..Step::new(Verb::Press) };
    let mut entry = Entry::of(match keyboard {
        Keyboard::Type { text, .. } if text == "\n" || text == "\r" => press("Enter"),
        Keyboard::Type { text, .. } if text == "\t" => press("Tab"),
        Keyboard::Type { text, .. } | Keyboard::Insert(text) => {
            Step { text: Some(text.clone()), ..Step::new(Verb::Keys) }
        }
        Keyboard::Down(_) | Keyboard::Up(_) => return None,
    });
    entry.is_password = *is_password;
    Some(entry)
}

fn is_in_password(session: &Session) -> bool {
    let tree: Option<Arc<_>> = session.last_look();
    tree.is_some_and(|tree| tree.focus.and_then(|focus| tree.root.get(focus)).is_some_and(is_password))
}

/// The source of the locator that a target is, unless it is none or starts from a ref.
fn selector_of(target: &Target) -> Option<String> {
    let locator = match target {
        Target::Locator { locator, .. } => Locator::from_object(locator).ok()?,
        Target::Text(text) if Locator::is_explicit(text) || text.starts_with(['#', '.']) || text == "body" => {
            Locator::parse(text).ok()?
        }
        _ => return None,
    };
    Some(locator.to_typescript()).filter(|source| !source.contains("internal:element="))
}

/// A function of a script that changed the page.
fn called(call: &Call) -> Entry {
    let element = if call.elements.is_some() { "element" } else { "" };
    let code = match &call.argument {
        Some(argument) => {
            let comma = if element.is_empty() { "" } else { ", " };
            format!("({element}) => ({})({element}{comma}{argument})", call.source)
        }
        None => call.source.clone(),
    };
    let mut entry = Entry::of(Step { code: Some(code), ..Step::new(Verb::Evaluate) });
    match &call.elements {
        Some((_, Quantity::All)) => entry.unkept = Some(Unkept::Other),
        Some((target, _)) => {
            entry.target = selector_of(target).map(Seen::Selector);
            entry.unkept = entry.target.is_none().then_some(Unkept::NoTarget);
        }
        None => {}
    }
    entry
}

/// What was performed for one field of a form. The opening of its section comes before it was found.
fn performed_for<'a>(index: usize, sighted: &[Sighted], performed: &'a [Performed]) -> &'a [Performed] {
    let start_of = |index: usize| {
        let found = sighted.get(index).map_or(performed.len(), |field| field.performed_before.min(performed.len()));
        found
            - performed[..found]
                .iter()
                .rev()
                .take_while(|earlier| matches!(earlier, Performed::OpenedSection(_)))
                .count()
    };
    performed.get(start_of(index)..start_of(index + 1)).unwrap_or_default()
}

fn on_element(
    operation: &Operation,
    sighted: &[Sighted],
    performed: &[Performed],
    session: &Session,
    coder: Coder,
) -> Option<Entry> {
    let with_text = |verb, text: &str| Step { text: Some(text.to_owned()), ..Step::new(verb) };
    let step = match operation {
        Operation::Click(click) if click.hold_ms > 0 => return Some(unkept(Unkept::Other)),
        Operation::Click(click) => Step {
            button: Some(click.button).filter(|button| *button != Button::Left),
            double: click.double,
            modifiers: click.modifiers.clone(),
            force: click.force,
            ..Step::new(Verb::Click)
        },
        Operation::Hover => Step::new(Verb::Hover),
        Operation::Reach(_) => return None,
        Operation::DragTo(_) => Step::new(Verb::Drag),
        Operation::Drop { data, .. } if !data.is_empty() => return Some(unkept(Unkept::Other)),
        Operation::Drop { paths, .. } => Step { files: paths.clone(), ..Step::new(Verb::Drop) },
        Operation::Scroll { screens, sideways } => {
            Step { screens: *screens, sideways: *sideways, ..Step::new(Verb::Scroll) }
        }
        Operation::Enter { value, slowly, submit } => {
            Step { slowly: *slowly, submit: *submit, ..with_text(Verb::Type, value) }
        }
        Operation::DragBy(by) => Step { across: Some(by.x), down: Some(by.y), ..Step::new(Verb::DragBy) },
        Operation::EditPart { part, submit } => match part {
            TextPart::Select(words) => Step { words: Some(words.clone()), ..Step::new(Verb::SelectText) },
            TextPart::Replace { words, text } => {
                Step { words: Some(words.clone()), submit: *submit, ..with_text(Verb::Replace, text) }
            }
            TextPart::Insert(text) => Step { submit: *submit, ..with_text(Verb::Insert, text) },
        },
        Operation::Fill(value) => with_text(Verb::Set, value),
        Operation::TypeKeys { text, .. } => with_text(Verb::Keys, text),
        Operation::Choose(choices) => Step { options: options_of(choices, performed), ..Step::new(Verb::Select) },
        Operation::Tick(wanted) => with_text(Verb::Tick, &wanted.to_string()),
        Operation::Press(key) => Step { key: Some(key.clone()), ..Step::new(Verb::Press) },
        Operation::Upload { paths } => Step { files: paths.clone(), ..Step::new(Verb::Upload) },
    };
    let mut entry = worked(step, sighted.first()?, performed, session, coder);
    if let (Operation::DragTo(_), [_, .., goal]) = (operation, sighted) {
        entry.onto = Some(Seen::Sighted(Box::new(goal.clone())));
    }
    // A password that is entered key by key is as much a password.
    if let Some(key) = entry.step.key.take_if(|key| edits_text(key) && is_in_password(session)) {
        (entry.step, entry.is_password) = (with_text(Verb::Keys, &key), true);
    }
    Some(entry)
}

/// The options as they were asked for, or by their texts if that was by a position or a hidden value.
fn options_of(choices: &[Choice], performed: &[Performed]) -> Vec<String> {
    let text_of = |choice: &Choice| match choice {
        Choice::Text(text) | Choice::Label(text) => Some(text.clone()),
        Choice::Value(_) | Choice::Index(_) => None,
    };
    let chosen = performed.iter().find_map(|performed| match performed {
        Performed::Chose { options, .. } => Some(options.clone()),
        _ => None,
    });
    choices.iter().map(text_of).collect::<Option<_>>().or(chosen).unwrap_or_default()
}

/// The entry for a step on an element. Its verb becomes the one that says what the element turned out to take.
fn worked(step: Step, sighted: &Sighted, performed: &[Performed], session: &Session, coder: Coder) -> Entry {
    use Performed as P;
    let own: Vec<Performed> =
        performed.iter().filter(|each| !matches!(each, P::DeclinedConsent(_) | P::Overwrote { .. })).cloned().collect();
    let before_enter = if step.submit { &own[..own.len().saturating_sub(1)] } else { &own[..] };
    let mut entry = Entry::of(step);
    let step = &mut entry.step;
    let usual = match before_enter {
        [P::Filled { element, gestures, slowly, .. }] if gestures.is_empty() && *slowly == step.slowly => Some(element),
        [P::Chose { element, is_native: true, options, .. }]
            if !step.submit && (options.len() == 1 || step.text.is_none()) =>
        {
            step.options.extend(step.text.take());
            (step.verb, step.slowly) = (Verb::Select, false);
            Some(element).filter(|_| step.options == *options)
        }
        [P::Ticked { element, is_restyled, .. }] if !step.submit => {
            (step.verb, step.slowly) = (Verb::Tick, false);
            Some(element).filter(|_| !is_restyled)
        }
        [P::Clicked { element, .. } | P::Hovered(element) | P::TypedKeys { element, .. }] => Some(element),
        [P::Pressed { element, .. } | P::Uploaded { input: element, .. }] => element.as_ref(),
        _ => None,
    };
    let types_password = |each: &P| {
        matches!(each, P::Filled { is_password: true, .. } | P::TypedKeys { is_password: true, .. })
            || matches!(each, P::EditedPart { is_password: true, .. })
    };
    entry.is_password = own.iter().any(types_password);
    let is_secret = entry.is_password || entry.step.text.as_ref().is_some_and(|text| session.reveal(text) != *text);
    if usual.is_none() && !is_secret && sighted.element.locator.is_some() {
        entry.step.playwright = coder(session, own.clone());
    }
    entry.aim_at(sighted, usual.unwrap_or(&sighted.element));
    entry.locator.take_if(|_| !entry.step.playwright.is_empty());
    entry
}
