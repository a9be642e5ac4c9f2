//! Telling which steps of a new flow sign in, and which may store something though no write was seen.

use pith_view::Role;

use super::{Step, Verb};

/// Signing in takes so many fields at most: an organisation, a user and a password. A longer form is the task itself.
const MOST_SIGN_IN_FIELDS: usize = 3;

fn types_secret(step: &Step) -> bool {
    step.verb.enters() && step.text.as_ref().is_some_and(|text| text.starts_with("<secret>"))
}

fn has_role(step: &Step, role: Role) -> bool {
    step.target.as_ref().is_some_and(|aim| aim.role == Some(role))
}

/// Marks the first steps if they sign in. `is_password` says for each step whether it types into a password field.
pub(super) fn mark_sign_in(steps: &mut [Step], is_password: &[bool]) {
    let credentials = [is_password.iter().position(|is| *is), steps.iter().position(types_secret)];
    let length = credentials.into_iter().flatten().find_map(|typed| sign_in_length(steps, typed));
    steps.iter_mut().take(length.unwrap_or(0)).for_each(|step| step.sign_in = true);
}

/// How many steps sign in with the secret that the step with this index types: they send it among a few fields, do
/// nothing else, and are not the whole flow.
fn sign_in_length(steps: &[Step], typed: usize) -> Option<usize> {
    let is_answered = |step: &Step| {
        (!step.verb.enters() || step.submit) && (step.expect.write.is_some() || step.expect.address.is_some())
    };
    let is_last = |index: &usize| {
        is_answered(&steps[*index])
            || steps[*index].presses() && steps.get(index + 1).is_some_and(|next| next.verb == Verb::Open)
    };
    let length = (typed..steps.len()).find(is_last)? + 1;
    let own = &steps[..length];
    let fields = own.iter().filter(|step| step.verb.enters() && step.verb != Verb::Tick).count();
    let has_values = own
        .iter()
        .any(|step| step.verb != Verb::Open && !step.params().is_empty() || step.verb.reads() && step.commits);
    // A second secret sets a new password. One that comes first is the user's name.
    let has_other_secret = own[typed + 1..].iter().any(types_secret);
    let is_plain = fields <= MOST_SIGN_IN_FIELDS && !has_values && !has_other_secret && !acts(&own[..typed]);
    (is_plain && length < steps.len()).then_some(length)
}

/// Whether the steps before a password write something, so that it only confirms what they began. Closing a banner does
/// not count, nor does a first page that asks who is signing in.
fn acts(before: &[Step]) -> bool {
    let names_user = |step: &Step| {
        let is_mail = |text: &String| text.contains('@') && !text.contains(char::is_whitespace);
        types_secret(step) || step.verb.enters() && step.text.as_ref().is_some_and(is_mail)
    };
    let sends_user = |index: usize| before[index.saturating_sub(1)..=index].iter().any(names_user);
    (0..before.len()).any(|index| before[index].expect.write.is_some() && !before[index].optional && !sends_user(index))
}

/// A flow that was seen to make no write stores in some other way, unless it only looks something up. It does so with
/// the button that follows its last value, or with its last press.
pub(super) fn mark_commits(steps: &mut [Step]) {
    let is_press = |step: &Step| step.is_input() && step.presses();
    let Some(last) = steps.iter().rposition(is_press) else { return };
    let is_value = |step: &Step| step.is_input() && (step.verb.enters() || !step.files.is_empty());
    let is_query = |step: &Step| has_role(step, Role::Searchbox);
    let last_value = steps.iter().rposition(|step| is_value(step) && !is_query(step));
    let reads = steps.iter().any(|step| step.verb.reads() && !step.sign_in);
    if steps.iter().any(Step::may_store) || reads && last_value.is_none() {
        return;
    }
    steps[last].commits = true;
    let sends = |step: &&mut Step| {
        is_press(step) && (step.submit || has_role(step, Role::Button) || step.key.as_deref() == Some("Enter"))
    };
    if let Some(sending) = last_value.and_then(|value| steps[value..].iter_mut().find(sends)) {
        sending.commits = true;
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Aim, Expect};
    use super::*;

    const SECRET: &str = "<secret>PASSWORD</secret>";

    fn on(verb: Verb, role: Role) -> Step {
        Step { target: Some(Aim { role: Some(role), ..Aim::default() }), ..Step::new(verb) }
    }

    fn enter(text: &str) -> Step {
        Step { text: Some(text.into()), ..on(Verb::Type, Role::Textbox) }
    }

    fn post() -> Step {
        let write = "POST /x 303".to_owned().try_into().ok();
        Step { expect: Expect { write, ..Expect::default() }, ..on(Verb::Click, Role::Button) }
    }

    fn signing_in(first: &[Step]) -> usize {
        let mut steps = [&[Step::new(Verb::Open)][..], first, &[Step::new(Verb::Read)]].concat();
        let is_password: Vec<bool> = steps.iter().map(|step| step.text.as_deref() == Some(SECRET)).collect();
        mark_sign_in(&mut steps, &is_password);
        steps.iter().filter(|step| step.sign_in).count()
    }

    #[test]
    fn a_password_that_confirms_or_is_changed_does_not_sign_in() {
        assert_eq!(signing_in(&[post(), enter(SECRET), post()]), 0);
        assert_eq!(signing_in(&[enter("No longer needed"), post(), enter(SECRET), post()]), 0);
        assert_eq!(signing_in(&[enter(SECRET), enter(SECRET), post()]), 0);
    }

    #[test]
    fn a_user_may_be_a_secret_or_be_sent_first() {
        assert_eq!(signing_in(&[enter("<secret>USER</secret>"), enter(SECRET), post()]), 4);
        assert_eq!(signing_in(&[enter("ann@a.test"), post(), enter(SECRET), post()]), 5);
    }

    #[test]
    fn a_value_is_taken_to_be_stored_though_the_flow_reads() {
        let commits = |mut steps: Vec<Step>| {
            steps.push(Step::new(Verb::Read));
            mark_commits(&mut steps);
            steps.iter().map(|step| step.commits).collect::<Vec<_>>()
        };
        let (save, away) = (on(Verb::Click, Role::Button), on(Verb::Click, Role::Link));
        assert_eq!(commits(vec![enter("7"), save, away.clone()]), [false, true, true, false]);
        assert_eq!(commits(vec![on(Verb::Type, Role::Searchbox), away]), [false; 3]);
    }
}
