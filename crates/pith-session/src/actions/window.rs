//! Tabs, the viewport and the browser itself.

use pith_browser::options::Viewport;

use crate::action::{MediaChanges, MediaValue, Tabs};
use crate::tabs::NO_TAB;
use crate::{ActionError, Data, Outcome, Performed, Session};

impl Session {
    pub(crate) async fn manage_tabs(&mut self, action: &Tabs) -> Outcome<Option<Data>> {
        self.context().await?;
        self.drop_closed();
        self.follow_tabs();
        match action {
            Tabs::List => {
                self.list_users_tabs().await?;
                return Ok(Some(Data::Tabs(self.tab_summaries())));
            }
            Tabs::New { url, context } => {
                self.new_tab_in(context.as_deref()).await?;
                self.call.performed.push(Performed::OpenedTab(self.current));
                if let Some(url) = url {
                    self.navigate(url, false).await?;
                }
            }
            Tabs::Select(index) => {
                self.check_tab(*index).await?;
                self.borrow_tab(*index).await?;
                self.current = *index;
                self.tabs[self.current].chosen = true;
                self.tabs[self.current].tab.activate().await?;
                self.call.unanswered = None;
                self.call.performed.push(Performed::SelectedTab(*index));
            }
            Tabs::Close(index) => {
                let index = index.unwrap_or(if self.current == NO_TAB { 0 } else { self.current });
                self.check_tab(index).await?;
                self.close_tab(index).await?;
                self.list_users_tabs().await?;
                return Ok(Some(Data::Tabs(self.tab_summaries())));
            }
        }
        Ok(None)
    }

    async fn check_tab(&mut self, index: usize) -> Outcome {
        if index >= self.tabs.len() {
            self.list_users_tabs().await?;
            return Err(ActionError::NoSuchTab { index, tabs: self.tab_summaries() });
        }
        Ok(())
    }

    async fn close_tab(&mut self, index: usize) -> Outcome {
        if self.tabs[index].is_foreign() {
            return Err(ActionError::ForeignTab(index));
        }
        // Chromium drops session cookies with a profile's last tab, which would sign the user out.
        if self.tabs.iter().filter(|open| !open.is_closed()).count() == 1 {
            self.new_tab_in(None).await?;
        }
        self.tabs[index].tab.page().close().await;
        self.drop_closed();
        self.call.performed.push(Performed::ClosedTab(index));
        Ok(())
    }

    pub(crate) async fn resize(&mut self, width: u32, height: u32) -> Outcome {
        let tab = self.begin_input().await?;
        let viewport = Viewport { width, height, ..self.tabs[self.current].viewport };
        self.tabs[self.current].viewport = viewport;
        let resized = tab.guarded(tab.page().set_viewport(viewport)).await;
        self.complete(&tab, resized, Performed::Resized { width, height }).await
    }

    pub(crate) async fn emulate_media(&mut self, changes: &MediaChanges) -> Outcome {
        let tab = self.begin_input().await?;
        let media = &mut self.tabs[self.current].media;
        for (feature, change) in [
            (&mut media.color_scheme, &changes.color_scheme),
            (&mut media.reduced_motion, &changes.reduced_motion),
            (&mut media.forced_colors, &changes.forced_colors),
            (&mut media.contrast, &changes.contrast),
            (&mut media.media, &changes.media),
        ] {
            match change {
                Some(MediaValue::Keyword(keyword)) => *feature = Some(keyword.clone()),
                Some(MediaValue::Default) => *feature = None,
                None => {}
            }
        }
        let media = media.clone();
        let emulated = tab.guarded(tab.page().set_media(&media)).await;
        self.complete(&tab, emulated, Performed::EmulatedMedia(media)).await
    }

    pub(crate) async fn close_browser(&mut self) {
        let was_open = self.leave().await;
        self.call.performed.push(Performed::ClosedBrowser { was_open });
    }
}
