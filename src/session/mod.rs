//! What the window shows and does, apart from how it looks. Nothing here knows egui or winit.
//!
//! The panels can read a [`Session`], but they change it only by making [`Request`]s, which [`Session::update`] carries
//! out once a frame.

mod adapter_check;
mod camera;
mod capture_options;
mod captures;
pub(crate) mod class;
mod insight;
mod lesson;
mod link;
mod loading;
mod messages;
mod open_scene;
mod opening_size;
mod pictures;
mod pointed;
mod preferences;
mod preview;
pub(crate) mod recovery;
mod request;
mod resolution;
mod rewind;
mod runs;
mod sharing;
mod sketch;
mod sweeps;
mod timings;
mod undo;
mod unsaved;
pub(crate) mod workers;
mod workshop;
mod workspace;

use std::path::PathBuf;
use std::time::Duration;

pub(crate) use self::adapter_check::AdapterCheck;
pub(crate) use self::camera::CameraMove;
pub(crate) use self::capture_options::CaptureOptions;
use self::captures::{Captures, Subject};
pub(crate) use self::captures::{Cue, Destination, Recording};
use self::insight::Insight;
pub(crate) use self::insight::WantedInsight;
pub(crate) use self::lesson::LessonRun;
pub(crate) use self::link::is_link;
pub(crate) use self::loading::{Loading, Opening};
pub(crate) use self::messages::{Message, MessageKind};
use self::open_scene::{Changes, OpenScene};
pub(crate) use self::pointed::Pointer;
pub(crate) use self::preferences::{Preferences, Store};
pub(crate) use self::preview::{Corners, Preview, PreviewRequest};
pub(crate) use self::request::{Event, Question, Request};
pub(crate) use self::sharing::Share;
pub(crate) use self::sketch::SketchChange;
pub(crate) use self::sweeps::{ChartChange, SweepOrder, Sweeps};
use self::undo::Direction;
pub(crate) use self::unsaved::{Change, Draft};
pub(crate) use self::workshop::{Activity, Power, Problem, Workshop, WorkshopRequest};
pub(crate) use self::workspace::Workspace;
use crate::capture::PictureReadback;
use crate::check::Check;
use crate::gpu::Gpu;
use crate::platform::{files, heaps};
use crate::playback::Playback;
use crate::sims::key_of_overlay;
use crate::{Error, Result};

pub(crate) struct Session {
    pub(crate) gpu: Gpu,
    pub(crate) open: OpenScene,
    /// The scene that will replace the open one once it has started.
    pub(crate) loading: Option<Loading>,
    pub(crate) check: Option<AdapterCheck>,
    pub(crate) insight: Insight,
    pub(crate) workspace: Workspace,
    /// The size in pixels that the layout leaves for the picture of a run.
    pub(crate) picture_size: [u32; 2],
    /// Where the pointer is, if the values under it are wanted.
    pub(crate) pointer: Option<Pointer>,
    /// The requests that wait for an offline film to end.
    waiting: Vec<Request>,
    /// What has happened since the events were last taken.
    events: Vec<Event>,
}

/// A scene or a lesson that has started, and has no session yet.
pub(crate) struct Started(OpenScene);

impl Started {
    /// Waits for the loading to end.
    pub(crate) fn after(gpu: &Gpu, loading: Loading) -> Result<Self> {
        let origin = loading.opening.scene.clone();
        OpenScene::from_loaded(gpu, origin, loading.finish()?).map(Self)
    }
}

impl Session {
    pub(crate) fn new(gpu: &Gpu, Started(open): Started, workspace: Workspace) -> Self {
        Self {
            gpu: gpu.clone(),
            open,
            loading: None,
            check: None,
            insight: Insight::default(),
            workspace,
            picture_size: [1, 1],
            pointer: None,
            waiting: Vec::new(),
            events: Vec::new(),
        }
    }

    /// The run that the controls change.
    pub(crate) fn playback(&self) -> &Playback {
        &self.open.runs.controlled
    }

    pub(crate) fn message(&self) -> Option<&Message> {
        self.workspace.messages.current.as_ref()
    }

    /// Whether an offline film is driving the run.
    pub(crate) fn is_filming(&self) -> bool {
        self.workspace.captures.film_frame().is_some()
    }

    /// Whether a sweep or a capture is under way.
    pub(crate) fn has_jobs(&self) -> bool {
        self.workspace.sweeps.is_busy() || self.workspace.captures.is_busy()
    }

    /// Carries out the requests, advances the runs and draws them. Returns whether another frame is needed at once.
    pub(crate) fn update(&mut self, requests: Vec<Request>, elapsed: f64) -> bool {
        self.workspace.messages.count_down(elapsed);
        let had_requests = !requests.is_empty();
        self.carry_out_all(requests);
        self.workspace.unsaved.follow(&self.open, elapsed, &mut self.workspace.messages);
        let is_reading = self.attempt(Self::follow_preview) == Some(true);
        self.attempt(Self::show_loaded_scene);
        self.attempt(|session| session.workspace.keep_preferences());
        let is_lab_open = self.workspace.sweeps.is_lab_open;
        let waits_for_kernels = self.follow_workshop(elapsed);
        if !is_lab_open && !self.is_filming() {
            // The scene stands still behind a preview, so that the user can go back to it as it was.
            if !waits_for_kernels && self.workspace.preview.is_none() {
                self.attempt(|session| {
                    session.open.advance(elapsed).map(|news| session.workspace.messages.pass_on(Ok(news)))
                });
            }
            self.attempt(|session| session.draw(elapsed));
        }
        let pointer = self.pointer.filter(|_| !is_lab_open && !self.is_filming());
        self.attempt(|session| session.open.read_under(pointer));
        let is_checking = self.check.as_mut().is_some_and(AdapterCheck::advance);
        let is_explaining = self.attempt(|session| session.insight.advance(&session.gpu, &session.open, elapsed));
        let has_jobs = self.work_on_jobs() | self.follow_class(elapsed) | (is_explaining == Some(true)) | is_reading;
        if self.is_filming() {
            self.open.keep_drawing();
        }
        let is_moving = self.open.end_frame() && !is_lab_open && self.workspace.preview.is_none();
        is_moving || had_requests || has_jobs || is_checking || self.loading.is_some() || !self.waiting.is_empty()
    }

    /// Draws the runs at `picture_size`, if their pictures are out of date.
    pub(crate) fn draw(&mut self, elapsed: f64) -> Result<()> {
        let size = self.workspace.is_drawing.then_some(self.picture_size);
        self.open.draw(elapsed, size, self.workspace.preferences.hold_frame_rate)
    }

    pub(crate) fn take_events(&mut self) -> Vec<Event> {
        self.events.extend(self.workspace.captures.copied.take().map(Event::PictureCopied));
        std::mem::take(&mut self.events)
    }

    /// Advances sweeps and captures, which go on even while the window is hidden. Returns whether any is left.
    pub(crate) fn work_on_jobs(&mut self) -> bool {
        let of_sweep = self.workspace.sweeps.work();
        let (captures, mut subject) = self.captures();
        let of_captures = captures.work(&mut subject);
        // A file that could not be written is no reason to stop the scene.
        std::iter::once(of_sweep).chain(of_captures).for_each(|news| self.workspace.messages.pass_on(news));
        self.has_jobs()
    }

    /// Makes the last changes that were asked for, ends any stroke, and keeps the unsaved work. The window is closing.
    pub(crate) fn finish(&mut self, mut requests: Vec<Request>) {
        let outlives_the_window = |request: &Request| !matches!(request, Request::Open(_) | Request::Ask(_));
        requests.retain(outlives_the_window);
        self.waiting.retain(outlives_the_window);
        self.carry_out_all(requests);
        // A stroke ends in the first frame that does not continue it.
        self.carry_out_all(Vec::new());
        self.keep_work_now();
        self.attempt(|Self { workspace, .. }| workspace.class.rescue_reports(&workspace.folders.documents));
    }

    /// Keeps unsaved work in this folder from now on, and offers the newest that is there.
    pub(crate) fn keep_work_in(&mut self, folder: PathBuf) {
        self.workspace.class.keep_in(&folder);
        self.workspace.unsaved.keep_in(folder, &self.open, &mut self.workspace.messages);
        self.attempt(|Self { workspace: Workspace { class, folders, messages, .. }, .. }| {
            class.hand_over_reports(&folders.documents, messages)
        });
    }

    /// Whether something would be lost if the window went now, with no time for [`Self::keep_work_now`].
    pub(crate) fn has_unkept_work(&self) -> bool {
        let Workspace { unsaved, class, workshop, .. } = &self.workspace;
        unsaved.has_unkept_work() || class.has_unkept_work() || workshop.folder.has_unwritten_text() || self.has_jobs()
    }

    pub(crate) fn keep_work_now(&mut self) {
        self.workspace.unsaved.write_now(&self.open, &mut self.workspace.messages);
        self.workspace.class.write_now(&mut self.workspace.messages);
        self.attempt(|session| session.workspace.workshop.folder.write_now());
    }

    /// Whether a recording or a screenshot needs a picture of the whole window in this frame.
    pub(crate) fn wants_picture_of_window(&mut self) -> bool {
        let (captures, subject) = self.captures();
        captures.wants_the_window(&subject)
    }

    /// Takes the request for a screenshot of the whole window, if one is due.
    pub(crate) fn take_screenshot_of_window(&mut self) -> Option<Destination> {
        let (captures, subject) = self.captures();
        captures.take_screenshot(&subject, true)
    }

    /// Has a screenshot of the whole window copied or saved once its pixels have arrived.
    pub(crate) fn await_screenshot(&mut self, readback: PictureReadback, destination: Destination) {
        let (captures, subject) = self.captures();
        captures.await_screenshot(&subject, readback, destination);
    }

    /// Gives up the screenshot that was asked for, and tells the user why the window could not be captured.
    pub(crate) fn abandon_screenshot(&mut self, cause: &Error) {
        self.workspace.captures.screenshot = None;
        self.workspace.messages.warn_until_dismissed(cause);
    }

    fn captures(&mut self) -> (&mut Captures, Subject<'_>) {
        let Workspace { captures, folders, sketch, sweeps, .. } = &mut self.workspace;
        let (gpu, picture_size) = (&self.gpu, self.picture_size);
        (
            captures,
            Subject { gpu, scene: &mut self.open, folders, sketch, is_lab_open: sweeps.is_lab_open, picture_size },
        )
    }

    /// Tells the user if the work fails. A fault that is not in their input also pauses the scene.
    fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let error = match work(self) {
            Ok(value) => return Some(value),
            Err(error) => error,
        };
        if matches!(error, Error::Failure(_)) && !self.gpu.is_lost() {
            self.open.pacer.playing = false;
            self.workspace.messages.warn_until_dismissed(&error);
        } else {
            self.workspace.messages.warn(&error);
        }
        None
    }

    fn carry_out_all(&mut self, new: Vec<Request>) {
        let mut requests = std::mem::take(&mut self.waiting);
        requests.extend(new);
        self.leave_out_sidecars(&mut requests);
        if self.is_filming() {
            self.waiting = requests.extract_if(.., |request| request.concerns_files()).collect();
            requests.retain(|request| !request.changes_the_run());
        }
        let is_stroke = requests.iter().any(|request| matches!(request, Request::UseTool(..) | Request::Drag(..)));
        let mut changes = self.open.begin_changes(is_stroke);
        // A film takes no changes, so a stroke that was under way when it began ends after it.
        if !is_stroke && !self.is_filming() {
            self.attempt(|session| session.open.end_stroke(&mut changes));
        }
        let mut is_run_replaced = false;
        for request in requests {
            if is_run_replaced && request.changes_the_run() {
                continue;
            }
            is_run_replaced |= request.replaces_the_run();
            if request.changes_the_run() || request.concerns_files() {
                self.open.keep_drawing();
            }
            self.attempt(|session| session.carry_out(request, &mut changes));
        }
        if !is_run_replaced && !self.is_filming() && self.attempt(|session| session.open.apply(changes)) == Some(true) {
            self.events.push(Event::Restarted);
        }
    }

    /// Changes to the scene are only added to `changes`.
    fn carry_out(&mut self, request: Request, changes: &mut Changes) -> Result<()> {
        let Self { gpu, open, workspace, .. } = self;
        let run = &mut open.runs.controlled;
        match request {
            Request::Set(key, value) => changes.assignments.push((key, value)),
            Request::UseTool(tool, ray) => open.use_tool(tool, ray, changes)?,
            Request::AddEdit(edit) => changes.edits.push(edit),
            Request::SetEdit(thing, key, value) => {
                if let Some(edit) = open.edit_to_change(thing, changes) {
                    edit.settings.take_input(key, value)?;
                }
            }
            Request::Drag(thing, values) => open.set_thing(thing, values, changes)?,
            Request::Remove(thing) => open.remove(thing, changes)?,
            Request::UndoEdit => open.undo_or_redo(Direction::Undo, changes),
            Request::RedoEdit => open.undo_or_redo(Direction::Redo, changes),
            Request::Probe(ray) => run.probe(ray)?,

            Request::Play(is_playing) => open.pacer.playing = is_playing,
            Request::SingleStep => open.pacer.single_step(),
            Request::SetSpeed(speed) => open.pacer.speed = speed,
            Request::Restart => open.restart().map(|()| self.events.push(Event::Restarted))?,
            Request::Rewind(time) => open.go_back_to(time)?,
            Request::SplitOrJoin => open.split_or_join()?,
            Request::ControlTheOther => self.swap_runs()?,
            Request::GoToLessonStep(number) => self.go_to_lesson_step(number)?,
            Request::LeaveLesson => open.leave_lesson(),
            Request::Class(request) => self.carry_out_for_class(request)?,

            Request::MoveCamera(movement) => open.camera.make_move(movement, run),
            Request::SetDrawing(is_drawing) => workspace.is_drawing = is_drawing,

            Request::Ask(question) => self.events.push(Event::FileWanted(question)),
            Request::Open(path) if files::has_ending(&path, "json") && !is_link(&path.to_string_lossy()) => {
                workspace.in_lab(|sweeps, folders| sweeps.overlay(&path, folders))
            }
            Request::Open(path) if let Some(key) = key_of_overlay(&path) => {
                self.lay_over_terrain(key, &path, changes)?
            }
            Request::Open(path) => self.begin_to_open(path)?,
            Request::Preview(request) => self.carry_out_in_preview(request),
            Request::CopyLink => self.events.push(Event::LinkCopied(link::to(open)?)),
            Request::Save(path) => workspace.save_scene(open, path)?,
            Request::SaveSnapshot(path) => workspace.save_snapshot(open, path)?,
            Request::SaveFields => workspace.save_fields(open)?,
            Request::CopyLessons => workspace.copy_lessons()?,
            Request::HideOffer(path) => workspace.unsaved.hide_offer(&path),

            Request::ShowLab(is_open) => workspace.sweeps.show_lab(is_open, &workspace.folders),
            Request::StartSweep(order) => {
                workspace.messages.dismiss();
                let timed = workspace.workshop.for_the_lab(gpu)?;
                workspace.in_lab(|sweeps, folders| sweeps.start_sweep(timed, folders, *order));
            }
            Request::StartReport(simulation) => {
                workspace.messages.dismiss();
                let timed = workspace.workshop.for_the_lab(gpu)?;
                workspace.in_lab(|sweeps, folders| sweeps.start_report(timed, folders, simulation));
            }
            Request::CancelSweep => workspace.cancel_sweep(),
            Request::ChangeChart(change) => workspace.sweeps.change_chart(change),
            Request::Export(path) => workspace.export_results(path)?,

            Request::Workshop(request) => self.carry_out_in_workshop(request)?,

            Request::Sketch(change) => workspace.sketch.change(change),
            Request::Share(share) => workspace.share(share, &open.name()),
            Request::Screenshot(destination) => workspace.captures.screenshot = Some(destination),
            Request::Record(cue) => workspace.captures.cue = Some(cue),
            Request::SetCaptureOptions(options) => workspace.captures.options = options,

            Request::SetPreferences(preferences) => workspace.preferences = preferences,
            Request::CheckAdapter => {
                // The scene would compete with the check for the GPU.
                open.pacer.playing = false;
                self.check = Some(AdapterCheck::begin(gpu, Check::new(&[])?));
            }
            Request::CloseCheck => self.check = None,
            Request::Refuse(error) => workspace.messages.warn(&error),
            Request::DismissMessage => workspace.messages.dismiss(),
        }
        Ok(())
    }

    /// A terrain gets a preview first.
    fn begin_to_open(&mut self, name_or_link: PathBuf) -> Result<()> {
        let opening = Opening::of(name_or_link)?;
        if !self.preview(&opening.scene)? {
            let largest = self.workspace.preferences.opening_size(&self.gpu);
            self.loading = Some(Loading::begin(&self.gpu, opening, largest));
        }
        Ok(())
    }

    fn swap_runs(&mut self) -> Result<()> {
        if self.open.swap_runs()? {
            self.workspace.unsaved.swap_runs();
            self.events.push(Event::RunsSwapped);
        }
        Ok(())
    }

    /// A step that cannot start leaves everything as it was.
    fn go_to_lesson_step(&mut self, number: usize) -> Result<()> {
        if let Some(step) = self.open.lesson_step(number)? {
            self.replace_scene(step);
        }
        Ok(())
    }

    /// Opens the scene that was being loaded, once it is ready.
    fn show_loaded_scene(&mut self) -> Result<()> {
        let is_free = !self.is_filming();
        let Some(loading) = self.loading.take_if(|loading| is_free && loading.is_ready_within(Duration::ZERO)) else {
            return Ok(());
        };
        if loading.is_of_preview {
            self.show_previewed_scene(loading);
            return Ok(());
        }
        self.show_scene_of(loading)
    }

    fn show_scene_of(&mut self, loading: Loading) -> Result<()> {
        // The draft is read first, since keeping the work that it replaces may push it out of its folder.
        let draft = self.workspace.unsaved.draft_at(&loading.opening.scene);
        self.replace_scene(Started::after(&self.gpu, loading)?.0);
        let Workspace { unsaved, preferences, messages, .. } = &mut self.workspace;
        if let Some(draft) = draft {
            unsaved.take_up(draft, &mut self.open, messages);
        } else {
            preferences.note_recent(&self.open.origin);
            unsaved.offer_for(&self.open.origin);
        }
        unsaved.follow(&self.open, 0.0, messages);
        Ok(())
    }

    fn replace_scene(&mut self, scene: OpenScene) {
        self.workspace.unsaved.let_go();
        self.workspace.messages.dismiss();
        self.workspace.sketch = Default::default();
        self.workspace.preview = None;
        self.workspace.workshop.work.forget_scene();
        self.open = scene;
        self.events.push(Event::SceneReplaced);
        heaps::give_back();
    }
}
