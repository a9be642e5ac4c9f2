//! Keeping a JSON result under the size cap by shortening its largest fields, so that it stays JSON.

use std::collections::BTreeSet;

use pith_view::text::head;
use serde_json::Value;

/// A string is not cut below this many bytes.
const SHORTEST: usize = 24;
/// Fields that say when their neighbour is incomplete.
const FLAGS: [(&str, &str); 4] =
    [("text", "truncated"), ("rows", "rowsTruncated"), ("nodes", "nodesTruncated"), ("columns", "columnsTruncated")];

/// The result as compact JSON of at most `max` bytes (0 is any size), or as near to that as its fixed parts allow.
pub fn fit(mut result: Value, max: usize) -> String {
    let earlier = result["note"].as_str().map(|note| format!(". {}", head(note, max / 4))).unwrap_or_default();
    let mut shortened = BTreeSet::new();
    loop {
        let text = result.to_string();
        let excess = if max == 0 { 0 } else { text.len().saturating_sub(max) };
        let Some(field) = (excess > 0).then(|| shorten(&mut result, excess)).flatten() else { return text };
        shortened.insert(field);
        let fields = shortened.iter().cloned().collect::<Vec<_>>().join(", ");
        result["note"] = format!(
            "{fields} shortened to fit {max} bytes; use a narrower locator, or raise --max-snapshot-size{earlier}"
        )
        .into();
    }
}

fn weight(value: &Value) -> usize {
    value.to_string().len()
}

/// Takes up to half off the heaviest part that can be shortened, and gives the name of its field.
fn shorten(value: &mut Value, excess: usize) -> Option<String> {
    match value {
        Value::String(text) if text.len() > SHORTEST => {
            let kept = head(text, text.len().saturating_sub(excess + "…".len()).max(text.len() / 2));
            let kept = kept.rfind('\n').filter(|&end| end * 5 >= kept.len() * 4).map_or(kept, |end| &kept[..=end]);
            *text = format!("{kept}…");
            Some(String::new())
        }
        Value::Array(items) if !items.is_empty() => {
            let weights: Vec<usize> = items.iter().map(weight).collect();
            let total: usize = weights.iter().sum();
            let outsized = weights.iter().position(|&weight| weight * 2 > total);
            outsized.and_then(|at| shorten(&mut items[at], excess)).or_else(|| {
                let mut left = excess.min(total / 2).max(1);
                while left > 0 && items.pop().is_some() {
                    left = left.saturating_sub(weights[items.len()] + 1);
                }
                Some(String::new())
            })
        }
        Value::Object(fields) => {
            let mut names: Vec<String> =
                fields.keys().filter(|name| !matches!(&***name, "note" | "path" | "relativePath")).cloned().collect();
            names.sort_by_cached_key(|name| std::cmp::Reverse(weight(&fields[name])));
            let (name, inner) =
                names.into_iter().find_map(|name| shorten(&mut fields[&name], excess).map(|inner| (name, inner)))?;
            let flag = FLAGS.iter().find(|(field, _)| *field == name && inner.is_empty());
            flag.and_then(|(_, flag)| fields.get_mut(*flag)).into_iter().for_each(|flag| *flag = true.into());
            Some(if inner.is_empty() { name } else { inner })
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_result_fits_stays_json_and_says_what_it_lost(text in "[a\"é🦀\n]{0,3000}", rows in 0..200usize, max in 300..6000usize) {
            let rows = vec![["one", "two"]; rows];
            let whole = json!({"snapshot": text, "grids": [{"rowsTruncated": false, "rows": rows}]});
            let fitted = fit(whole.clone(), max);
            prop_assert!(fitted.len() <= max);
            let fitted: Value = serde_json::from_str(&fitted).unwrap();
            let note = fitted["note"].as_str().unwrap_or("");
            let lost_rows = fitted["grids"][0]["rows"] != whole["grids"][0]["rows"];
            prop_assert_eq!(note.contains("snapshot shortened"), fitted["snapshot"] != whole["snapshot"]);
            prop_assert_eq!(note.contains("rows"), lost_rows);
            prop_assert_eq!(&fitted["grids"][0]["rowsTruncated"], &json!(lost_rows));
        }
    }
}
