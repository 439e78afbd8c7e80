//! Carrying a session over to a new device, and saving its scene when nothing else can be done.

use super::folders::free_path;
use super::meter::Meter;
use super::rewind::Rewind;
use super::session::Session;
use crate::gpu::Gpu;
use crate::playback::Playback;
use crate::render::{UiRenderer, Viewport};
use crate::scene::Scene;
use crate::{Error, Result};

impl Session {
    /// Starts each run again on `gpu`, with its settings, edits and camera, and says how that went. A scene
    /// that will not start there is saved, and gives way to a small one.
    pub(super) fn move_to(&mut self, gpu: &Gpu, renderer: &mut UiRenderer) -> Result<String> {
        self.studio.wrap_up();
        let news = self.lab.is_running().then(|| self.lab.cancel().unwrap_or_else(|error| error.to_string()));
        self.lab.board.forget_picture();
        self.gallery.cards.iter_mut().for_each(|card| card.texture = None);

        self.viewport = Viewport::new(gpu, [1, 1], self.viewport.camera)?;
        self.pictures = [(); 2].map(|()| renderer.register(gpu, self.viewport.picture()));
        (self.gpu, self.meter, self.rewind) = (gpu.clone(), Meter::new(gpu), Rewind::new(gpu.class()));
        (self.loading, self.stopwatch, self.detail) = Default::default();
        self.redraw();

        let outcome = match self.start_runs_again() {
            Ok(()) => "The scene has started again, with its settings and edits.".to_owned(),
            Err(error) => {
                let error = self.rescue(error);
                self.replace_run(start(gpu, &Scene::open("classic")?)?);
                self.opened = "classic".into();
                format!("The scene cannot start again: {error}")
            }
        };
        Ok([outcome].into_iter().chain(news).collect::<Vec<_>>().join(" "))
    }

    fn start_runs_again(&mut self) -> Result<()> {
        self.playback = start(&self.gpu, self.playback.scene())?;
        if let Some(other) = &mut self.other {
            other.playback = start(&self.gpu, other.playback.scene())?;
            other.viewport = Viewport::new(&self.gpu, [1, 1], self.viewport.camera)?;
        }
        Ok(())
    }

    /// Saves the scene that `error` is about to end, and adds where.
    pub(super) fn rescue(&self, error: Error) -> Error {
        let path = free_path(&self.folders.documents, &(self.scene_name() + " rescued"), "toml");
        Error::Failure(match path.and_then(|path| self.playback.scene().save(&path).map(|()| path)) {
            Ok(path) => format!("{error}. Its settings and edits are saved in {}", path.display()),
            Err(unsaved) => format!("{error}. The scene could not be saved: {unsaved}"),
        })
    }
}

fn start(gpu: &Gpu, scene: &Scene) -> Result<Playback> {
    let mut run = Playback::new(gpu, scene.clone())?;
    run.keep_series();
    Ok(run)
}
