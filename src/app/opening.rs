//! Opening a scene while the old one runs on, at the largest size that suits the adapter.

use std::path::PathBuf;
use std::thread::JoinHandle;

use crate::Result;
use crate::error::failure;
use crate::gpu::{Class, Gpu};
use crate::playback::{Loaded, Playback};
use crate::scene::{Choices, Quality, Scene};

/// A scene, and the keys set for it on the command line.
#[derive(Clone, Debug)]
pub(crate) struct Opening {
    pub(crate) scene: PathBuf,
    pub(crate) assignments: Vec<(String, String)>,
}

pub(super) struct Loading {
    pub(super) opening: Opening,
    /// Gives the size that it chose, if it chose one.
    worker: JoinHandle<Result<(Loaded, Option<Quality>)>>,
}

impl Opening {
    /// At the largest size that loads and is below `too_large`, unless the user chose one.
    fn load(&self, gpu: &Gpu, too_large: usize) -> Result<(Loaded, Option<Quality>)> {
        let scene = Scene::open(&self.scene)?;
        let assignments = || self.assignments.iter().map(|(key, value)| (key.as_str(), value.as_str()));
        let is_chosen = scene.common().quality != Quality::Low || assignments().any(|(key, _)| scene.is_sized_by(key));
        let load_at = |quality: Option<Quality>| {
            let mut scene = scene.clone();
            scene.set_all(quality.map(|quality| ("quality", quality.name())).into_iter().chain(assignments()))?;
            Ok((Loaded::new(gpu, scene)?, quality))
        };
        let sizes = scene.sizes().rev().map(|(quality, _)| quality);
        let mut larger = sizes.filter(|&quality| !is_chosen && (1..too_large).contains(&(quality as usize)));
        larger.find_map(|quality| load_at(Some(quality)).ok()).map_or_else(|| load_at(None), Ok)
    }
}

impl Loading {
    pub(super) fn begin(gpu: &Gpu, opening: Opening) -> Self {
        let too_large = match gpu.class() {
            Class::Software => Quality::Medium,
            Class::Integrated => Quality::High,
            Class::Discrete => Quality::Ultra,
        };
        let (gpu, wanted) = (gpu.clone(), opening.clone());
        Self { opening, worker: std::thread::spawn(move || wanted.load(&gpu, too_large as usize)) }
    }

    pub(super) fn is_ready(&self) -> bool {
        self.worker.is_finished()
    }

    /// Waits for the files, and starts the scene. A size that finds no room gives way to a smaller one.
    pub(super) fn start(self, gpu: &Gpu) -> Result<Playback> {
        let broken =
            |_| failure!("{} could not be read. Please report this, with the file", self.opening.scene.display());
        let (mut loaded, mut quality) = self.worker.join().map_err(broken)??;
        loop {
            match (Playback::start(gpu, loaded), quality) {
                (Err(_), Some(too_large)) => (loaded, quality) = self.opening.load(gpu, too_large as usize)?,
                (started, _) => {
                    let mut playback = started?;
                    playback.keep_series();
                    return Ok(playback);
                }
            }
        }
    }
}
