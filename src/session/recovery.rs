//! Carrying a session over to a new device, and saving its scene when nothing else can be done.
//!
//! Direct3D 12 gives no new device while anything of a lost one is held. So the whole session is dropped first, and
//! only what the user would miss is kept.

use std::path::{Path, PathBuf};

use super::camera::CameraControl;
use super::lesson::LessonRun;
use super::open_scene::OpenScene;
use super::runs::{ComparedRun, Runs};
use super::undo::Undo;
use super::{Request, Session, Started, Workspace};
use crate::gpu::Gpu;
use crate::platform::file_manager;
use crate::platform::folders::{Folders, free_path};
use crate::playback::{Pacer, Playback};
use crate::render::Camera;
use crate::scene::Scene;
use crate::sims::PLAIN_SCENE;
use crate::{Error, Result};

/// What is kept of a session between two devices. Nothing in it may hold anything of a device.
pub(crate) struct Suspended {
    scene: Scene,
    /// The scene of the compared run, and whether it is on the left.
    compared: Option<(Scene, bool)>,
    origin: PathBuf,
    camera: Camera,
    lesson: Option<LessonRun>,
    undo: Undo,
    pacer: Pacer,
    /// The requests that were waiting for a film to end.
    waiting: Vec<Request>,
    /// What became of a sweep that was running.
    sweep_news: Option<String>,
    /// Whether a handout was being made.
    was_printing: bool,
    /// What became of the edited kernels, if they were switched off.
    kernel_news: Option<&'static str>,
    workspace: Workspace,
}

/// The runs of a suspended session, started again on a new device.
pub(crate) struct Restarted {
    open: OpenScene,
    /// Why the scene gave way to a small one, if it did.
    pub(crate) refusal: Option<Error>,
}

impl Suspended {
    /// Saves any recording and the finished points of any sweep, and lets go of the device. Of the `requests` that
    /// were not carried out, those that concern files are kept.
    pub(crate) fn new(mut session: Session, requests: Vec<Request>) -> Self {
        session.waiting.extend(requests.into_iter().filter(Request::concerns_files));
        session.keep_work_now();
        let Session { gpu, open, loading, insight, mut workspace, waiting, .. } = session;
        // wgpu may panic over anything of a lost device, and that must not cost the scene.
        gpu.unless_lost(|| workspace.captures.wrap_up()).ok();
        let was_printing = workspace.class.printing.is_some();
        gpu.unless_lost(|| workspace.class.let_go_of_the_device()).ok();
        let kernel_news =
            gpu.unless_lost(|| workspace.workshop.let_go_of_the_device(gpu.is_lost())).unwrap_or_default();
        let has_sweep = workspace.sweeps.job().is_some();
        let cancelled = has_sweep.then(|| gpu.unless_lost(|| workspace.sweeps.cancel()).flatten());
        let suspended = Self {
            scene: open.runs.controlled.scene().clone(),
            compared: open.runs.compared.as_ref().map(|run| (run.playback.scene().clone(), run.is_left)),
            origin: open.origin,
            camera: open.camera.overview(),
            lesson: open.lesson,
            undo: open.undo,
            pacer: open.pacer,
            waiting,
            sweep_news: cancelled.map(|outcome| outcome.map_or_else(|error| error.to_string(), |news| news.text)),
            was_printing,
            kernel_news,
            workspace,
        };
        let on_the_device = (open.runs, open.pictures, open.timings, open.rewind, loading, insight);
        gpu.unless_lost(|| drop(on_the_device)).ok();
        suspended
    }

    /// Starts each run again on `gpu`, or else a small scene. An error means that not even that runs there.
    pub(crate) fn restart(&self, gpu: &Gpu) -> Result<Restarted> {
        let start_both = || -> Result<Runs> {
            let controlled = start(gpu, &self.scene)?;
            let compared =
                self.compared.as_ref().map(|(scene, is_left)| Ok(ComparedRun::new(start(gpu, scene)?, *is_left)));
            Ok(Runs::new(controlled, compared.transpose()?))
        };
        Ok(match start_both() {
            Ok(runs) => Restarted { open: OpenScene::new(gpu, self.origin.clone(), runs), refusal: None },
            Err(refusal) => {
                let runs = Runs::single(start(gpu, &Scene::open(PLAIN_SCENE)?)?);
                Restarted { open: OpenScene::new(gpu, PLAIN_SCENE.into(), runs), refusal: Some(refusal) }
            }
        })
    }

    /// Makes a session of the new runs and all that was kept. The text says how the move went.
    pub(crate) fn resume(mut self, gpu: &Gpu, Restarted { mut open, refusal }: Restarted) -> (Session, String) {
        let mut outcome = match refusal {
            Some(refusal) => {
                self.workspace.unsaved.let_go();
                self.waiting.clear();
                format!("The scene cannot start again: {}", self.rescue(refusal))
            }
            None => {
                open.camera = CameraControl::new(self.camera);
                open.lesson = self.lesson;
                open.undo = self.undo;
                open.pacer = self.pacer;
                "The scene has started again, with its settings and edits.".to_owned()
            }
        };
        for news in self.kernel_news.into_iter().chain(self.sweep_news.as_deref()) {
            outcome = format!("{outcome} {news}");
        }
        if self.was_printing {
            outcome += " The handout was not finished, so make it again.";
        }
        self.workspace.messages.dismiss();
        let mut session = Session::new(gpu, Started(open), self.workspace);
        session.waiting = self.waiting;
        session.keep_work_now();
        (session, outcome)
    }

    /// Saves the scene that `error` is about to end, and adds to the error where it was saved.
    pub(crate) fn rescue(&self, error: Error) -> Error {
        save_with_error(&self.scene, &self.origin, &self.workspace.folders, error)
    }
}

/// Saves the scene that `error` is about to end, and adds to the error where it was saved.
pub(crate) fn rescue(session: &Session, error: Error) -> Error {
    session.workspace.workshop.note_a_crash();
    save_with_error(session.playback().scene(), &session.open.origin, &session.workspace.folders, error)
}

fn save_with_error(scene: &Scene, origin: &Path, folders: &Folders, error: Error) -> Error {
    let name = format!("{} rescued", origin.file_stem().unwrap_or_default().display());
    let path = free_path(&folders.documents, &name, "toml");
    Error::Failure(
        match path.and_then(|path| scene.save(&path).and_then(|()| file_manager::deliver(&path)).map(|()| path)) {
            Ok(path) => format!("{error}. Its settings and edits are saved in {}", file_manager::name_of(&path)),
            Err(unsaved) => format!("{error}. The scene could not be saved: {unsaved}"),
        },
    )
}

fn start(gpu: &Gpu, scene: &Scene) -> Result<Playback> {
    let mut run = Playback::new(gpu, scene.clone())?;
    run.keep_series();
    Ok(run)
}
