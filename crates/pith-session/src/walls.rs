//! Telling the client, once, that a page asks for a person.

use std::hash::{DefaultHasher, Hash, Hasher};

use pith_browser::tab::Wall;

use crate::{Event, Session};

/// In bytes of text. A smaller page is examined after every change, since a wall may be all that it has. A larger one
/// only when its fields, frames or dialogs change, which keeps an action there as quick as ever.
const SMALL_PAGE: usize = 2000;

/// What was last found in a tab.
#[derive(Default)]
pub(crate) struct Examined {
    /// A hash of what was examined.
    state: u64,
    /// The wall, and the number of its page's document.
    wall: Option<(Wall, u32)>,
}

impl Session {
    /// Adds an event if the call's last capture has a wall that the client has not heard of.
    pub async fn notice_wall(&mut self) {
        let is_free = self.call.unanswered.is_none() && !self.is_handed_over();
        let (Some(tree), Some(open)) = (self.last_look(), self.tabs.get_mut(self.current).filter(|_| is_free)) else {
            return;
        };
        let suspects = tree.root.text_fields_and_frames();
        let mut hasher = DefaultHasher::new();
        let layers: Vec<_> = tree.layers().iter().map(|layer| layer.key).collect();
        let content = (tree.root.size() < SMALL_PAGE).then(|| tree.root.fingerprint());
        (tree.root.key, &suspects, layers, content).hash(&mut hasher);
        if open.examined.state == hasher.finish() {
            return;
        }
        let wall = open.tab.wall(&tree, &suspects).await.map(|wall| (wall, tree.root.key.doc));
        if let Some((wall, _)) = wall.filter(|_| wall != open.examined.wall) {
            self.events.push(Event::Wall(wall));
        }
        open.examined = Examined { state: hasher.finish(), wall };
    }
}
