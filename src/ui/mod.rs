//! The window's panels, in egui. Nothing here knows winit, so the tests drive all of it without a display.
//!
//! A panel is given the session only to read. It makes requests, which [`App::update`] hands over once a frame.

mod adapter_check;
mod buttons;
mod capture_bar;
mod cards;
mod challenge;
mod charts;
mod class;
mod dialog;
mod explainer;
mod file_browser;
mod fonts;
mod gallery;
mod handling;
mod icons;
mod keys_list;
mod lab;
mod layout;
mod lesson_strip;
mod links;
mod measuring;
mod menus;
mod messages;
mod panes;
mod param_control;
mod pen;
mod picture;
mod pointer;
mod presenting;
mod preview;
mod readout;
mod shortcuts;
mod side_panel;
mod state;
#[cfg(test)]
mod tests;
pub(crate) mod theme;
mod tool_rail;
mod top_bar;
mod transport;
mod units;
mod unsaved_offers;
mod widgets;
mod window_capture;
mod workshop;

pub(crate) use self::panes::PaneTextures;
use self::state::PanelContext;
pub(crate) use self::state::UiState;
pub(crate) use self::widgets::show_progress;
use crate::gpu::Gpu;
use crate::render::UiRenderer;
use crate::session::recovery::{Restarted, Suspended};
use crate::session::{Event, Request, Session};
use crate::{Error, Result};

/// A session with its panels.
pub(crate) struct App {
    pub(crate) session: Session,
    pub(crate) state: UiState,
    /// The requests that have been made since the last update.
    pub(crate) requests: Vec<Request>,
    panes: PaneTextures,
    /// A copy of the window for captures, since some systems do not let the window's own pixels be read.
    window_copy: Option<wgpu::TextureView>,
}

impl App {
    pub(crate) fn new(session: Session, state: UiState, panes: PaneTextures) -> Self {
        Self { session, state, requests: Vec::new(), panes, window_copy: None }
    }

    /// Lays out the panels of one frame.
    pub(crate) fn show(&mut self, ui: &mut egui::Ui) {
        let Self { session, state, requests, panes, .. } = self;
        layout::show(ui, &mut PanelContext { session, state, requests, pictures: panes.ids() });
    }

    /// Carries out the frame's requests, advances and draws. Returns whether another frame is needed at once.
    pub(crate) fn update(&mut self, elapsed: f64, renderer: &mut UiRenderer) -> bool {
        self.session.picture_size = self.state.picture_size;
        self.session.pointer = self.state.pointer;
        self.session.insight.wanted = explainer::wanted_insight(&self.state, &self.session);
        let is_busy = self.session.update(std::mem::take(&mut self.requests), elapsed);
        self.follow_events();
        self.panes.follow(&self.session, renderer);
        is_busy || self.state.copied.is_some()
    }

    fn follow_events(&mut self) {
        for event in self.session.take_events() {
            self.state.follow(event, &self.session);
        }
    }

    /// Makes the last changes that were asked for, and keeps the unsaved work. The window is closing.
    pub(crate) fn finish(&mut self) {
        self.session.finish(std::mem::take(&mut self.requests));
    }

    /// Lets go of everything on the device.
    pub(crate) fn suspend(self) -> SuspendedApp {
        let Self { session, mut state, requests, panes, window_copy } = self;
        session.gpu.unless_lost(|| drop((panes, window_copy))).ok();
        state.forget_textures();
        SuspendedApp { session: Suspended::new(session, requests), state }
    }
}

/// What is kept of the app between two devices.
pub(crate) struct SuspendedApp {
    session: Suspended,
    state: UiState,
}

impl SuspendedApp {
    /// Makes all that the app needs on a new device. If that fails, it can be tried on another.
    pub(crate) fn restart(&self, gpu: &Gpu, renderer: &mut UiRenderer) -> Result<(Restarted, PaneTextures)> {
        Ok((self.session.restart(gpu)?, PaneTextures::new(gpu, renderer)?))
    }

    /// The text says how the move went.
    pub(crate) fn resume(mut self, gpu: &Gpu, (restarted, panes): (Restarted, PaneTextures)) -> (App, String) {
        let event = if restarted.refusal.is_some() { Event::SceneReplaced } else { Event::Restarted };
        let (session, outcome) = self.session.resume(gpu, restarted);
        self.state.follow(event, &session);
        (App::new(session, self.state, panes), outcome)
    }

    /// Saves the scene that `error` is about to end, and adds to the error where it was saved.
    pub(crate) fn rescue(&self, error: Error) -> Error {
        self.session.rescue(error)
    }
}
