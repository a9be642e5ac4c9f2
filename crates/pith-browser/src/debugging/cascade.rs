//! Which of the CSS declarations that match an element win.

use std::collections::HashSet;

use super::Place;

/// The inherited properties that decide how a text looks and whether it shows.
const INHERITED: [&str; 9] = [
    "color",
    "font",
    "line-height",
    "letter-spacing",
    "text-align",
    "text-transform",
    "white-space",
    "visibility",
    "pointer-events",
];

/// One `name: value` of a rule.
#[derive(Clone, Debug, Default)]
pub struct Declaration {
    /// The property.
    pub name: String,
    /// As it is written, with any `!important`.
    pub value: String,
    /// It is `!important`.
    pub is_important: bool,
    /// The properties that it sets: itself, unless it is a shorthand.
    pub longhands: Vec<String>,
    /// It decides at least one of those.
    pub wins: bool,
}

/// Where a rule stands in a stylesheet as the browser has it.
#[derive(Clone, Debug, Default)]
pub struct Sheet {
    /// The address of the stylesheet, or of the page that holds it. Empty for one that a script has made.
    pub url: String,
    /// The file that a development server says it made the stylesheet from.
    pub made_from: Option<String>,
    /// The address of its source map.
    pub map: Option<String>,
    /// The line at which the stylesheet starts in its page.
    pub first_line: u32,
    /// The rule's line and column in the stylesheet, from 0.
    pub at: (u32, u32),
}

/// A rule that matches an element or one around it.
#[derive(Clone, Debug, Default)]
pub struct Rule {
    /// The selector that matches; `None` for a `style` attribute.
    pub selector: Option<String>,
    /// The media and container queries around it.
    pub conditions: Vec<String>,
    /// Its cascade layer.
    pub layer: Vec<String>,
    /// How many levels above the element the one is that it matches.
    pub distance: usize,
    /// In the order that they are written.
    pub declarations: Vec<Declaration>,
    /// Where the browser has it.
    pub sheet: Option<Sheet>,
    /// Where it was written.
    pub place: Option<Place>,
    /// That line counts in what the server made of the file, for lack of a source map.
    pub is_line_as_served: bool,
}

/// Marks the declarations that win, and drops those that have no bearing on the element. The rules come nearest
/// element first, and for each element strongest first.
pub fn decide(rules: &mut Vec<Rule>) {
    let mut decided = HashSet::new();
    for of_element in rules.chunk_by_mut(|a, b| a.distance == b.distance) {
        let inline = of_element.iter().take_while(|rule| rule.selector.is_none()).count();
        let (attribute, others) = of_element.split_at_mut(inline);
        // Among important declarations, the order of the layers is reversed.
        let layers = others.chunk_by_mut(|a, b| a.layer == b.layer).rev();
        for rule in attribute.iter_mut().chain(layers.flatten()) {
            claim(rule, true, &mut decided);
        }
        for rule in of_element {
            claim(rule, false, &mut decided);
        }
    }
    let is_inherited = |name: &str| INHERITED.iter().any(|start| name.starts_with(start));
    let bears = |rule: &Rule, it: &Declaration| rule.distance == 0 || it.wins && is_inherited(&it.name);
    let all = || rules.iter().flat_map(|rule| rule.declarations.iter().map(move |declaration| (rule, declaration)));
    let mut used: Vec<String> = all()
        .filter(|(rule, it)| it.wins && !it.name.starts_with("--") && bears(rule, it))
        .flat_map(|(_, it)| variables_in(&it.value))
        .collect();
    // A variable may be made of others.
    let mut next = 0;
    while let Some(name) = used.get(next).cloned() {
        next += 1;
        let inner = all().filter(|(_, it)| it.wins && it.name == name).flat_map(|(_, it)| variables_in(&it.value));
        let new: Vec<String> = inner.filter(|inner| !used.contains(inner)).collect();
        used.extend(new);
    }
    for rule in rules.iter_mut() {
        let mut declarations = std::mem::take(&mut rule.declarations);
        declarations
            .retain(|it| if it.name.starts_with("--") { it.wins && used.contains(&it.name) } else { bears(rule, it) });
        rule.declarations = declarations;
    }
    rules.retain(|rule| !rule.declarations.is_empty());
}

fn claim(rule: &mut Rule, important: bool, decided: &mut HashSet<String>) {
    for declaration in rule.declarations.iter_mut().rev().filter(|declaration| declaration.is_important == important) {
        // An inherited value is that of the element above, whose own rule says where it comes from.
        let passes_on = declaration.value == "inherit";
        for longhand in &declaration.longhands {
            let own = format!("{} {longhand}", rule.distance);
            if !decided.contains(longhand) && decided.insert(own) {
                declaration.wins = true;
                decided.extend((!passes_on).then(|| longhand.clone()));
            }
        }
    }
}

/// The names in each `var(--name)` of a value.
fn variables_in(value: &str) -> Vec<String> {
    let name = |rest: &str| rest.split([',', ')']).next().map(|name| name.trim().to_owned());
    value.split("var(").skip(1).filter_map(name).collect()
}

/// The rule that decides the first of these properties that any decides, with that declaration alone.
pub fn deciding(rules: &[Rule], properties: &[String]) -> Option<Rule> {
    properties.iter().find_map(|property| {
        let sets = |it: &&Declaration| {
            it.wins && it.value != "inherit" && (it.name == *property || it.longhands.contains(property))
        };
        // A rule for every element is a reset, and no element's own mistake.
        let mut particular = rules.iter().filter(|rule| rule.selector.as_deref() != Some("*"));
        particular.find_map(|rule| {
            let declaration = rule.declarations.iter().find(sets)?;
            Some(Rule { declarations: vec![declaration.clone()], ..rule.clone() })
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rule(layer: &str, distance: usize, declarations: &[(&str, &str)]) -> Rule {
        let declaration = |&(name, value): &(&str, &str)| Declaration {
            name: name.into(),
            value: value.into(),
            is_important: value.ends_with("!important"),
            longhands: vec![name.into()],
            wins: false,
        };
        let declarations = declarations.iter().map(declaration).collect();
        Rule { selector: Some("p".into()), layer: vec![layer.into()], distance, declarations, ..Rule::default() }
    }

    fn winners(mut rules: Vec<Rule>) -> Vec<String> {
        decide(&mut rules);
        rules.into_iter().flat_map(|rule| rule.declarations).filter(|it| it.wins).map(|it| it.value).collect()
    }

    #[test]
    fn an_earlier_layer_wins_only_when_it_is_important() {
        let later = rule("later", 0, &[("color", "red !important"), ("top", "1px")]);
        let earlier = rule("earlier", 0, &[("color", "blue !important"), ("top", "2px")]);
        assert_eq!(winners(vec![later, earlier]), ["1px", "blue !important"]);
    }

    #[test]
    fn only_what_is_inherited_or_used_comes_from_above() {
        let own = rule("", 0, &[("color", "inherit")]);
        let above = rule("", 1, &[("color", "var(--ink)"), ("top", "1px"), ("--ink", "var(--grey)")]);
        let root = rule("", 2, &[("color", "black"), ("--grey", "#ccc"), ("--other", "0")]);
        assert_eq!(winners(vec![own, above, root]), ["inherit", "var(--ink)", "var(--grey)", "#ccc"]);
    }
}
