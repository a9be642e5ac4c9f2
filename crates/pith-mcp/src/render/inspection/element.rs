//! One element: its box, why it cannot be seen, and the CSS rules that win.

use pith_browser::debugging::{Declaration, Rule};
use pith_browser::tab::{Hidden, Layout, WhyHidden};
use pith_session::inspection::ElementAtWidth;
use pith_view::{Safe, safe};

use super::{LONGEST_SELECTOR, Voice};

/// In characters, of a declaration and of a rule's selector or condition. Longer ones are lists of fonts or data.
const LONGEST_DECLARATION: usize = 70;
const LONGEST_RULE_SELECTOR: usize = 100;
/// So many of the problems in an element are named.
const MOST_FINDINGS: usize = 3;

/// `120x40 at 16,80`.
pub(super) fn area([x, y, width, height]: [f64; 4]) -> Safe {
    // Adding zero turns a negative zero into a plain one.
    let [x, y, width, height] = [x, y, width, height].map(|length| length.round() + 0.0);
    safe!("{}x{} at {},{}", width, height, x, y)
}

impl Voice<'_> {
    /// An element's box and state at each width. Its styles come after all of those, since they may be folded: first
    /// those that differ between the widths, and then the others.
    pub(in crate::render) fn element_at_widths(self, all: &[ElementAtWidth], page: &str) -> Safe {
        let at = |one: &ElementAtWidth| if all.len() > 1 { safe!("at {}px: ", one.width) } else { Safe::default() };
        let mut lines = Vec::new();
        for one in all {
            let mut head = safe!("{}{}", at(one), self.box_line(&one.layout));
            if one.matches > 1 {
                head.push(safe!(" (the first of {} matches)", one.matches));
            }
            lines.push(head);
            lines.extend(self.state_lines(one, page));
        }
        let styles: Vec<Vec<Safe>> = all.iter().map(|one| self.style_lines(one)).collect();
        let is_everywhere = |line: &&Safe| styles.iter().all(|at_width| at_width.contains(line));
        for (one, own) in all.iter().zip(&styles) {
            lines.extend(own.iter().filter(|line| !is_everywhere(line)).map(|line| safe!("{}{}", at(one), line)));
        }
        lines.extend(styles.iter().take(1).flatten().filter(is_everywhere).cloned());
        let rules = all.iter().flat_map(|one| one.rules.iter().flatten().chain(&one.cause));
        lines.extend(self.lines_as_served(rules));
        Safe::join(lines, "\n")
    }

    fn box_line(self, layout: &Layout) -> Safe {
        let mut line = self.mention(&layout.element);
        if layout.area != [0.0; 4] {
            line.push(safe!(" {}", area(layout.area)));
        }
        if layout.hidden.is_none() && layout.cover.is_none() {
            line.push(if layout.is_in_viewport { ", visible" } else { ", outside the viewport until scrolled to" });
        }
        if !layout.takes_clicks {
            line.push(", takes no clicks");
        }
        line
    }

    fn state_lines(self, one: &ElementAtWidth, page: &str) -> Vec<Safe> {
        let layout = &one.layout;
        let hidden = layout.hidden.as_ref().map(|hidden| self.hidden(hidden, layout));
        let state = hidden.or(layout.cover.as_ref().map(|cover| safe!("covered by {}", self.mention(cover))));
        let cause = one.cause.as_ref().map(|rule| safe!("; {}", self.rule(rule, true))).unwrap_or_default();
        let mut lines = Vec::from_iter(state.map(|state| safe!("{}{}", state, cause)));
        lines.extend(
            layout.findings.iter().take(MOST_FINDINGS).map(|finding| safe!("- {}", self.finding(finding, page))),
        );
        if layout.findings.len() > MOST_FINDINGS {
            lines.push(safe!("- {} more problems in it", layout.findings.len() - MOST_FINDINGS));
        }
        lines
    }

    fn hidden(self, hidden: &Hidden, layout: &Layout) -> Safe {
        let is_own = hidden.by.key() == layout.element.key();
        let by = if is_own { "it".into() } else { safe!("{} around it", self.wordless(&hidden.by)) };
        let why = match hidden.why {
            WhyHidden::Display => "has display: none",
            WhyHidden::Attribute => "has the hidden attribute",
            WhyHidden::Opacity => "has opacity: 0",
            WhyHidden::Visibility => "has visibility: hidden",
            WhyHidden::Collapsed => "is closed",
            WhyHidden::Unslotted => "has no slot for it",
            WhyHidden::Tucked => "is shrunk to nothing, clipped away or moved off the page",
            WhyHidden::Empty => "has no width or no height",
            WhyHidden::Clipped => "cuts it off",
            WhyHidden::OffPage => "lies outside the page",
        };
        safe!("hidden: {} {}", by, why)
    }

    fn style_lines(self, one: &ElementAtWidth) -> Vec<Safe> {
        let computed =
            one.layout.computed.iter().map(|(name, value)| self.inline(&format!("{name}: {value}"), LONGEST_SELECTOR));
        let contrast = one.layout.contrast.as_ref().map(|contrast| self.contrast(contrast.ratio, &contrast.colours));
        let mut lines = vec![safe!("computed: {}", Safe::join(computed.chain(contrast), "; "))];
        let rules = match &one.rules {
            Ok(rules) => rules,
            Err(error) => {
                lines.push(safe!("no CSS rules: {}", self.browser_error(error).text()));
                return lines;
            }
        };
        let having = |wins: bool, is_own: bool| {
            let chosen = move |rule: &&Rule| {
                (rule.distance == 0) == is_own && rule.declarations.iter().any(|it| it.wins == wins)
            };
            rules.iter().filter(chosen).map(move |rule| self.rule(rule, wins))
        };
        lines.extend(having(true, true));
        if rules.iter().all(|rule| rule.distance > 0) {
            lines.push("no rule of the page matches it".into());
        }
        lines.extend(having(false, true).map(|rule| safe!("overridden: {}", rule)));
        lines.extend(having(true, false).map(|rule| safe!("inherited: {}", rule)));
        lines
    }

    /// `.bar .buy {color: crimson} theme.css:3`, with the declarations that win or with those that lose.
    pub(super) fn rule(self, rule: &Rule, wins: bool) -> Safe {
        let declaration = |it: &Declaration| self.inline(&format!("{}: {}", it.name, it.value), LONGEST_DECLARATION);
        let declarations = Safe::join(rule.declarations.iter().filter(|it| it.wins == wins).map(declaration), "; ");
        let selector =
            rule.selector.as_ref().map_or("style attribute".into(), |it| self.inline(it, LONGEST_RULE_SELECTOR));
        let mut words = safe!("{} {{{}}}", selector, declarations);
        for condition in &rule.conditions {
            words.push(safe!(" if {}", self.inline(condition, LONGEST_RULE_SELECTOR)));
        }
        if let Some(place) = &rule.place {
            words.push(safe!(" {}", self.place(place)));
        }
        words
    }
}
