//! Screenshots with refs drawn on them, or compared with an earlier one.

use base64::prelude::{BASE64_STANDARD, Engine};
use pith_browser::tab::{Picture, Tab};
use pith_view::Budget;
use pith_view::named::reference;

use crate::action::{EarlierPicture, Screenshot};
use crate::files::FileError;
use crate::inspection::Annotations;
use crate::{ActionError, Outcome, Session};

/// More labels than these would hide the page.
const MOST_LABELS: usize = 200;
/// In megabytes: a screenshot of a very long page.
const LARGEST_PICTURE_MB: u64 = 30;

impl Session {
    /// The picture to compare with, in base64. It is read before the new one may take its file.
    pub(super) fn earlier_picture(&self, earlier: &EarlierPicture) -> Outcome<String> {
        let name = match earlier {
            EarlierPicture::File(name) => name,
            EarlierPicture::Last => {
                let last = self.tabs.get(self.current).and_then(|open| open.told.picture.clone());
                return last.ok_or(ActionError::NoEarlierPicture);
            }
        };
        let path = self.readable_paths(std::slice::from_ref(name))?.remove(0);
        let read = std::fs::metadata(&path).and_then(|found| {
            if found.len() > LARGEST_PICTURE_MB << 20 {
                Err(std::io::ErrorKind::FileTooLarge.into())
            } else {
                std::fs::read(&path)
            }
        });
        let bytes = read.map_err(|error| FileError::Unreadable { name: name.clone(), cause: error.to_string() })?;
        Ok(BASE64_STANDARD.encode(bytes))
    }

    /// Compares a new picture and draws on it, as far as that is asked for, and keeps it for the next comparison.
    pub(super) async fn annotate(
        &mut self,
        tab: &Tab,
        screenshot: &Screenshot,
        earlier: Option<String>,
        picture: &mut Picture,
    ) -> Outcome<Annotations> {
        let mut annotations = Annotations::default();
        if let Some(earlier) = earlier {
            annotations.tree = Some(self.look().await?);
            annotations.difference =
                Some(tab.compare_pictures(&earlier, picture).await?.ok_or(ActionError::NotAPicture)?);
        }
        self.tabs[self.current].told.picture = Some(picture.base64.clone());
        if screenshot.draws_refs {
            let had_boxes = std::mem::replace(&mut self.call.boxes, true);
            let tree = self.look().await;
            self.call.boxes = had_boxes;
            let tree = tree?;
            let mut controls = tab.controls_in(picture, &tree).await?;
            let unlabelled = controls.split_off(controls.len().min(MOST_LABELS)).len();
            // The picture tells the client of these refs, so they get their numbers now.
            let marks = pith_view::Safe::join(controls.iter().map(|(key, _)| reference(*key)), " ");
            let refs = self.viewer.fit(Some(&tree), &marks, Budget::NONE);
            let texts = refs.split(' ').map(|text| text.trim_matches(['[', ']']).to_owned());
            let labels: Vec<(String, [f64; 4])> = texts.zip(controls.iter().map(|(_, area)| *area)).collect();
            tab.label_picture(picture, &labels).await?;
            annotations.labelled = Some((controls.into_iter().map(|(key, _)| key).collect(), unlabelled));
            annotations.tree = Some(tree);
        }
        Ok(annotations)
    }
}
