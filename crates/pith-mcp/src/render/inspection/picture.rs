//! What comes with a screenshot: how it differs from an earlier one, and whose refs are drawn on it.

use pith_browser::tab::{Difference, Region};
use pith_session::inspection::Annotations;
use pith_view::text::counted;
use pith_view::{Safe, safe};

use super::Voice;
use super::element::area;

impl Voice<'_> {
    pub(in crate::render) fn annotations(self, annotations: &Annotations) -> Safe {
        let mut lines =
            annotations.difference.as_ref().map(|difference| self.difference(difference)).unwrap_or_default();
        if let Some((labelled, unlabelled)) = &annotations.labelled {
            let mut line = safe!("refs are drawn on {}", counted(labelled.len(), "control"));
            if *unlabelled > 0 {
                line.push(safe!(", and not on the last {}", unlabelled));
            }
            lines.push(line);
        }
        Safe::join(lines, "\n")
    }

    fn difference(self, difference: &Difference) -> Vec<Safe> {
        let count = difference.regions.len() + difference.unlisted;
        let mut head = match count {
            0 => "no pixel has changed".into(),
            _ => {
                safe!("{} changed, {:.1}% of the pixels", counted(count, "region"), (difference.share * 100.0).max(0.1))
            }
        };
        if let Some([[old_width, old_height], [width, height]]) = difference.sizes {
            head.push(safe!(
                " in what both pictures cover: it was {}x{}, and is {}x{}",
                old_width,
                old_height,
                width,
                height
            ));
        }
        let line = |region: &Region| {
            let elements = Safe::join(region.elements.iter().map(|element| self.mention(element)), ", ");
            safe!("- {}{}{}", area(region.area), if elements.is_empty() { "" } else { ": " }, elements)
        };
        let more = (difference.unlisted > 0).then(|| safe!("- {} smaller", difference.unlisted));
        std::iter::once(head).chain(difference.regions.iter().map(line)).chain(more).collect()
    }
}
