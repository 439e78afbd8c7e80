//! Opening a scene on a worker while the window goes on drawing, at the largest size that suits the adapter.

use std::path::PathBuf;
use std::time::Duration;

use super::workers;
use crate::Result;
use crate::error::failure;
use crate::gpu::Gpu;
use crate::lesson::{self, Lesson};
use crate::platform::Task;
use crate::playback::{Loaded, Playback};
use crate::render::Viewport;
use crate::scene::{Choices, Quality, Scene};

/// A scene, and the keys set for it on the command line.
#[derive(Clone, Debug)]
pub(crate) struct Opening {
    pub(crate) scene: PathBuf,
    pub(crate) assignments: Vec<(String, String)>,
}

/// What a worker is to open.
#[derive(Clone)]
struct Order {
    opening: Opening,
    /// The scene that a preview has made, which is then used in place of the file's own.
    made: Option<Scene>,
}

/// How far a worker can take a scene.
enum Prepared {
    Started(Box<Playback>),
    /// With the size that was chosen for it, if one was. Only the window's own thread may start it on this device.
    Read(Box<(Loaded, Option<Quality>)>),
}

pub(crate) struct Loading {
    pub(crate) opening: Opening,
    pub(super) is_of_preview: bool,
    order: Order,
    worker: Task<Result<Prepared>>,
    /// What the worker gave, once it has ended. The outer error means that it panicked.
    outcome: Option<Result<Result<Prepared>>>,
    gpu: Gpu,
    /// The device's count of pipelines when the loading began.
    compiled_before: usize,
}

impl Order {
    /// At the largest size that loads and is below `too_large`, unless the user chose one.
    fn load(&self, gpu: &Gpu, too_large: usize) -> Result<(Loaded, Option<Quality>)> {
        let scene = self.made.clone().map_or_else(|| Scene::open(&self.opening.scene), Ok)?;
        let assignments = || self.opening.assignments.iter().map(|(key, value)| (key.as_str(), value.as_str()));
        let is_chosen = scene.states_its_size || assignments().any(|(key, _)| scene.is_sized_by(key));
        let load_at = |quality: Option<Quality>| {
            let mut scene = scene.clone();
            scene.set_all(quality.map(|quality| ("quality", quality.name())).into_iter().chain(assignments()))?;
            Ok((Loaded::new(gpu, scene)?, quality))
        };
        let sizes = scene.sizes().rev().map(|(quality, _)| quality);
        let mut larger = sizes.filter(|&quality| !is_chosen && (1..too_large).contains(&(quality as usize)));
        larger.find_map(|quality| load_at(Some(quality)).ok()).map_or_else(|| load_at(None), Ok)
    }

    /// Reads the files of the scene, or of a lesson's first scene.
    fn read(&self, gpu: &Gpu, largest: Quality) -> Result<(Loaded, Option<Quality>)> {
        if lesson::is_lesson(&self.opening.scene) {
            return Ok((Loaded::new(gpu, Lesson::open(&self.opening.scene)?.steps[0].scenes[0].clone())?, None));
        }
        self.load(gpu, largest as usize + 1)
    }

    /// Starts the run, and draws it once so that its first frame has no shader to compile. A size that finds no room
    /// gives way to a smaller one.
    fn start(&self, gpu: &Gpu, (mut loaded, mut quality): (Loaded, Option<Quality>)) -> Result<Playback> {
        let mut playback = loop {
            match (Playback::start(gpu, loaded), quality) {
                (Err(_), Some(too_large)) => (loaded, quality) = self.load(gpu, too_large as usize)?,
                (started, _) => break started?,
            }
        };
        playback.keep_series();
        playback.draw(&mut Viewport::new(gpu, [16, 9], playback.opening_camera())?, 0.0, None)?;
        Ok(playback)
    }

    fn prepare(&self, gpu: &Gpu, largest: Quality) -> Result<Prepared> {
        let read = self.read(gpu, largest)?;
        if gpu.can_be_shared_by_threads() {
            Ok(Prepared::Started(Box::new(self.start(gpu, read)?)))
        } else {
            Ok(Prepared::Read(Box::new(read)))
        }
    }
}

impl Loading {
    /// Unless the user chose a size, the scene opens at one that is no larger than `largest`.
    pub(crate) fn begin(gpu: &Gpu, opening: Opening, largest: Quality) -> Self {
        Self::of(gpu, Order { opening, made: None }, largest)
    }

    /// Does the same for a scene that has been made for the file at `origin`.
    pub(super) fn begin_with(gpu: &Gpu, origin: PathBuf, made: Scene, largest: Quality) -> Self {
        let opening = Opening { scene: origin, assignments: Vec::new() };
        Self::of(gpu, Order { opening, made: Some(made) }, largest)
    }

    fn of(gpu: &Gpu, order: Order, largest: Quality) -> Self {
        let (wanted, compiled_before) = (order.clone(), gpu.pipelines_compiled());
        Self {
            opening: order.opening.clone(),
            is_of_preview: order.made.is_some(),
            order,
            worker: workers::spawn(gpu, move |gpu| wanted.prepare(&gpu, largest)),
            outcome: None,
            gpu: gpu.clone(),
            compiled_before,
        }
    }

    /// The number of pipelines that have been compiled for the scene so far.
    pub(crate) fn compiled(&self) -> usize {
        self.gpu.pipelines_compiled() - self.compiled_before
    }

    /// Waits up to `timeout` for the worker, and returns whether it has ended.
    pub(crate) fn is_ready_within(&mut self, timeout: Duration) -> bool {
        self.outcome = self.outcome.take().or_else(|| self.worker.wait_for(timeout));
        self.outcome.is_some()
    }

    /// Waits for the run.
    pub(super) fn finish(mut self) -> Result<Playback> {
        self.is_ready_within(Duration::MAX);
        let scene = self.opening.scene.display();
        let broken = || failure!("{scene} could not be opened. Please report this, with the file");
        match self.outcome.and_then(Result::ok).ok_or_else(broken)?? {
            Prepared::Started(playback) => Ok(*playback),
            Prepared::Read(read) => self.order.start(&self.gpu, *read),
        }
    }
}
