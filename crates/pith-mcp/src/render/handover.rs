//! The words for walls, and for the course of a handover.

use pith_browser::tab::Wall;
use pith_session::live::Ending;
use pith_view::{Safe, safe};

use super::voice::{Voice, advised};

impl Voice<'_> {
    pub(super) fn wall(self, wall: Wall) -> Safe {
        match wall {
            Wall::Captcha => advised(
                "the page has a CAPTCHA",
                self.advice("if it is in your way, browser_handover lets the user solve it"),
            ),
            Wall::Code => advised(
                "the page asks for a one-time code",
                self.advice("if you do not have it, browser_handover lets the user enter it"),
            ),
        }
    }

    pub(super) fn handed_over(self, address: &str) -> Safe {
        advised(safe!("ask the user to open {} and to press Done there", Safe::block(address)), self.how_to_wait())
    }

    pub(super) fn person_not_done(self, address: &str, has_texts: bool) -> Safe {
        let cause = safe!("the person is not done at {} yet", Safe::block(address));
        if has_texts {
            return advised(cause, "the text is as you wanted, and working the page now ends the handover");
        }
        advised(cause, self.by_script("wait again with pith.wait()", "wait again with browser_wait_for"))
    }

    fn how_to_wait(self) -> Safe {
        self.by_script("pith.wait() waits for that", "browser_wait_for waits for that")
    }
}

pub(super) fn ended(ending: Ending) -> &'static str {
    match ending {
        Ending::Done => "the person pressed Done",
        Ending::GaveUp => "the person ended the handover, and says that they could not do it",
        Ending::TakenBack => "working the page ended the handover before the person was done; its address is closed",
        Ending::Closed => "the handover ended with the browser, before the person was done",
    }
}
