//! The time from the window's first frame until its first scene runs.

use std::path::PathBuf;
use std::time::Duration;

use super::surface::{Failures, Graphics};
use crate::error::failure;
use crate::gpu::{AdapterKind, Gpu, full_name};
use crate::platform::dialogs::Desktop;
use crate::platform::folders::Folders;
use crate::session::{Loading, Opening, Preferences, Session, Started, Store, Workspace};
use crate::sims::{DEFAULT_SIMULATION, scene_round_terrain};
use crate::ui::{self, App, PaneTextures, UiState, theme};
use crate::{Error, Result};

pub(super) struct Launch {
    opening: Opening,
    store: Store,
    /// The folder of the preferences and of unsaved work.
    settings: Option<PathBuf>,
    /// The folder of edited kernels that the user has named.
    kernels: Option<PathBuf>,
    /// Why the preferences or a link could not be read, if they could not.
    unread: Option<Error>,
    follows_a_crash: bool,
    /// None until there is a device to load on.
    loading: Option<Loading>,
}

impl Launch {
    /// The preferences and unsaved work are in `folder`.
    pub(super) fn new(
        opening: Opening,
        folder: Option<PathBuf>,
        kernels: Option<PathBuf>,
        follows_a_crash: bool,
    ) -> Self {
        let mut store = Store::default();
        let unread = folder.as_ref().and_then(|folder| store.open(folder.join("preferences.toml")).err());
        Self { opening, store, settings: folder, kernels, unread, follows_a_crash, loading: None }
    }

    pub(super) fn preferences(&self) -> &Preferences {
        &self.store.stored
    }

    /// Opens another scene, or a link, in place of the one that was asked for.
    pub(super) fn open_instead(&mut self, scene: PathBuf) {
        match Opening::of(scene) {
            Ok(opening) => {
                self.opening = opening;
                self.loading = None;
            }
            Err(error) => self.unread = Some(error),
        }
    }

    /// Gives up what was being loaded on a device that has failed.
    pub(super) fn let_go_of_the_device(&mut self) {
        self.loading = None;
    }

    pub(super) fn show(&self, ui: &mut egui::Ui, gpu: &Gpu) {
        theme::follow(ui.ctx(), self.preferences());
        egui::CentralPanel::default().show(ui, |ui| {
            ui.add_space(0.5 * ui.available_height() - 60.0);
            ui.vertical_centered(|ui| {
                ui::show_progress(ui, &self.opening, self.loading.as_ref());
                ui.weak(full_name(&gpu.info));
            });
        });
    }

    /// Loads the scene in the background, and gives the app once it is ready.
    pub(super) fn advance(
        &mut self,
        graphics: &mut Graphics,
        desktop: Desktop,
        failures: &Failures,
    ) -> Result<Option<App>> {
        let Graphics { gpu, renderer, .. } = graphics;
        if self.loading.is_none() {
            let mut preferences = self.store.stored.clone();
            let largest = preferences.opening_size(gpu);
            // If the measurement cannot be saved, the next start only has to make it again.
            self.store.keep(&preferences).unwrap_or_else(|error| log::warn!("{error}"));
            self.loading = Some(Loading::begin(gpu, self.first_scene(), largest));
        }
        let Some(loading) = self.loading.take_if(|loading| loading.is_ready_within(Duration::ZERO)) else {
            return Ok(None);
        };
        let (started, panes, state) =
            (Started::after(gpu, loading)?, PaneTextures::new(gpu, renderer)?, UiState::new(desktop)?);
        let mut session =
            Session::new(gpu, started, Workspace::new(std::mem::take(&mut self.store), Folders::of_user()));
        session.workspace.preferences.note_recent(&session.open.origin);
        if let Some(folder) = &self.settings {
            session.keep_work_in(folder.join("unsaved"));
        }
        session.set_up_workshop(self.settings.as_deref(), self.kernels.take());
        if session.open.origin != self.opening.scene {
            session.preview(&self.opening.scene)?;
        }
        self.report_troubles(gpu, &mut session.workspace, failures);
        Ok(Some(App::new(session, state, panes)))
    }

    /// A terrain that has no keys set for it gets a preview, which is shown over the default scene.
    fn first_scene(&self) -> Opening {
        let Opening { scene, assignments } = self.opening.clone();
        let has_preview = assignments.is_empty() && scene_round_terrain(&scene).is_some();
        Opening { scene: if has_preview { DEFAULT_SIMULATION.into() } else { scene }, assignments }
    }

    /// Tells the user of anything that went wrong on the way to the first scene.
    fn report_troubles(&self, gpu: &Gpu, workspace: &mut Workspace, failures: &Failures) {
        let (info, is_software) = (&gpu.info, gpu.kind() == AdapterKind::Software);
        let now_using = full_name(info);
        if let Some(error) = &self.unread {
            workspace.messages.warn(error);
        }
        if self.follows_a_crash {
            // Software is worth one start, and no more.
            workspace.preferences.back_end = (!is_software).then(|| info.backend.to_str().to_owned());
            let notice = failure!(
                "The last start did not finish, so Shoal is using {now_using}. To go back, choose View, Graphics adapter, The fastest."
            );
            workspace.messages.warn_until_dismissed(&notice);
        }
        if let Some(notice) = failures.notice(&now_using) {
            workspace.messages.warn_until_dismissed(&notice);
        }
    }
}
