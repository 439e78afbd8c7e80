//! What the window shows and does. The UI only makes requests; they are carried out once a frame.

use std::path::PathBuf;

use super::dialog::{Dialog, Question, add_missing_ending};
use super::folders::{Folders, free_path};
use super::lab::{self, Lab};
use super::meter::Meter;
use super::opening::{Loading, Opening};
use super::studio::Studio;
use super::{bar, charts, panel, stage};
use crate::formats::file;
use crate::gpu::{Gpu, PassTimes};
use crate::playback::{Pacer, Playback};
use crate::render::{Camera, Ray, UiRenderer, Viewport};
use crate::scene::{Edit, Scene};
use crate::sims::{self, Inspection, Tool};
use crate::{Error, Result};

/// The samples that the plots reach back over.
const MOST_SAMPLES: usize = 2000;
/// Frames drawn after a change while paused, by which time its read-backs have arrived.
const SETTLING_FRAMES: u32 = 6;
/// Seconds for which a refusal is shown.
pub(super) const MESSAGE_TIME: f64 = 12.0;

pub(super) enum Request {
    Open(PathBuf),
    Set(&'static str, String),
    Restart,
    UseTool(&'static Tool, Ray),
    AddEdit(Edit),
    SetEdit(usize, &'static str, String),
    RemoveEdit(usize),
    UndoEdit,
    Probe(Option<Ray>),
    Ask(Question),
    Save(PathBuf),
    SaveFields,
    /// The lab's results or chart.
    Export(PathBuf),
}

impl Request {
    fn concerns_files(&self) -> bool {
        matches!(self, Self::Open(_) | Self::Ask(_) | Self::Save(_) | Self::SaveFields | Self::Export(_))
    }
}

/// Something that the user is told, for a while.
#[derive(Debug, PartialEq)]
pub(super) struct Message {
    pub(super) text: String,
    pub(super) is_bad: bool,
    pub(super) seconds_left: f64,
}

pub(super) struct Session {
    pub(super) gpu: Gpu,
    pub(super) playback: Playback,
    pub(super) pacer: Pacer,
    pub(super) meter: Meter,
    pub(super) viewport: Viewport,
    pub(super) picture: egui::TextureId,
    /// The size in pixels that the layout left for the picture.
    pub(super) picture_size: [u32; 2],
    /// The built-in scenes, and the name or path of the open one.
    pub(super) gallery: Vec<(&'static str, Scene)>,
    pub(super) opened: PathBuf,
    pub(super) requests: Vec<Request>,
    /// With none, the pointer moves the camera and probes.
    pub(super) tool: Option<&'static Tool>,
    pub(super) inspection: Option<Inspection>,
    /// The camera to go back to after an inspection.
    overview: Option<Camera>,
    /// The distance that the camera is easing towards.
    pub(super) glide: Option<f32>,
    pub(super) message: Option<Message>,
    /// The scene that will take this one's place once its files are read.
    pub(super) loading: Option<Loading>,
    dialog: Option<Dialog>,
    /// The edits as they were before each change, for undoing.
    pub(super) earlier_edits: Vec<Vec<Edit>>,
    /// Whether the stroke under way is among those yet, so that one undo takes all of it.
    stroke_is_noted: bool,
    /// The edit whose keys are unfolded.
    pub(super) typing_over: Option<usize>,
    pub(super) lab: Lab,
    pub(super) studio: Studio,
    pub(super) folders: Folders,
    pub(super) vsync: bool,
    pub(super) drawing: bool,
    /// What the picture was last drawn for.
    drawn: Option<(Camera, [u32; 2])>,
    settling: u32,
}

impl Session {
    pub(super) fn new(gpu: &Gpu, opening: &Opening, renderer: &mut UiRenderer) -> Result<Self> {
        let playback = Loading::begin(gpu, opening.clone()).start(gpu)?;
        let viewport = Viewport::new(gpu, [1, 1], playback.opening_camera())?;
        Ok(Self {
            gpu: gpu.clone(),
            playback,
            pacer: Pacer::default(),
            meter: Meter::new(gpu),
            picture: renderer.register(gpu, viewport.picture()),
            picture_size: [1, 1],
            viewport,
            gallery: sims::built_in_scenes()?,
            opened: opening.scene.clone(),
            requests: Vec::new(),
            tool: None,
            inspection: None,
            overview: None,
            glide: None,
            message: None,
            loading: None,
            dialog: None,
            earlier_edits: Vec::new(),
            stroke_is_noted: false,
            typing_over: None,
            lab: Lab::new()?,
            studio: Studio::default(),
            folders: Folders::of_user(),
            vsync: true,
            drawing: true,
            drawn: None,
            settling: SETTLING_FRAMES,
        })
    }

    pub(super) fn show(&mut self, ui: &mut egui::Ui) {
        bar::take_shortcuts(ui.ctx(), self);
        ui.input(|input| {
            self.requests.extend(input.raw.dropped_files.iter().map(|file| Request::Open(file.path().to_owned())));
        });
        if self.dialog.is_some() {
            ui.ctx().request_repaint_after_secs(0.1);
        }
        self.studio.hand_over_clipboard(ui.ctx());
        if self.lab.is_open {
            lab::show(ui, self);
        } else {
            self.show_scene(ui);
        }
    }

    fn show_scene(&mut self, ui: &mut egui::Ui) {
        egui::Panel::bottom("bar").resizable(false).show(ui, |ui| bar::show(ui, self));
        egui::Panel::left("panel").resizable(false).exact_size(panel::WIDTH).show(ui, |ui| {
            ui.add_enabled_ui(!self.studio.is_filming(), |ui| panel::show(ui, self));
        });
        let charts = charts::gather(&self.playback);
        if !charts.is_empty() && ui.available_width() >= charts::LEAST_WIDTH * charts.len() as f32 {
            let strip = egui::Panel::bottom("charts").resizable(true).default_size(0.32 * ui.available_height());
            strip.min_size(90.0).show(ui, |ui| charts::show(ui, charts));
        }
        egui::CentralPanel::no_frame().show(ui, |ui| stage::show(ui, self));
    }

    /// Carries out the requests, advances and draws. Says whether another frame is needed at once.
    pub(super) fn update(&mut self, elapsed: f64, renderer: &mut UiRenderer) -> bool {
        self.message.take_if(|message| {
            message.seconds_left -= elapsed;
            message.seconds_left <= 0.0
        });
        let mut outcomes = vec![self.carry_out_requests(), self.take_over()];
        if !self.lab.is_open && !self.studio.is_filming() {
            outcomes.extend([self.advance(elapsed), self.draw(elapsed, renderer)]);
        }
        outcomes.into_iter().for_each(|outcome| self.report(outcome));
        let is_working = self.work_on_jobs();
        if let Some(frame) = self.studio.film_frame() {
            renderer.replace(&self.gpu, self.picture, frame, true);
            self.drawn = None;
        }
        self.settling = self.settling.saturating_sub(1);
        let is_moving = self.pacer.is_busy() || self.settling > 0 || self.glide.is_some();
        is_working || self.loading.is_some() || !self.requests.is_empty() || (is_moving && !self.lab.is_open)
    }

    /// Advances sweeps and captures, which go on even while the window is hidden. Says whether any is left.
    pub(super) fn work_on_jobs(&mut self) -> bool {
        let mut news = vec![self.lab.work()];
        news.extend(self.work_on_captures());
        for item in news {
            match item {
                Ok(Some(text)) => self.tell(text),
                Ok(None) => {}
                // A file that could not be written is no reason to stop the scene.
                Err(error) => self.warn(&error, f64::INFINITY),
            }
        }
        self.lab.is_running() || self.studio.is_busy()
    }

    fn report(&mut self, outcome: Result<()>) {
        let Err(error) = outcome else { return };
        let is_fault = matches!(error, Error::Failure(_));
        self.pacer.playing &= !is_fault;
        self.warn(&error, if is_fault { f64::INFINITY } else { MESSAGE_TIME });
    }

    pub(super) fn warn(&mut self, error: &Error, seconds_left: f64) {
        self.message = Some(Message { text: error.to_string(), is_bad: true, seconds_left });
    }

    pub(super) fn tell(&mut self, text: String) {
        self.message = Some(Message { text, is_bad: false, seconds_left: MESSAGE_TIME });
    }

    fn carry_out_requests(&mut self) -> Result<()> {
        if self.studio.is_filming() {
            // The film owns the run until it is over, and files wait for that.
            self.requests.retain(Request::concerns_files);
            return Ok(());
        }
        let mut requests = std::mem::take(&mut self.requests);
        requests.extend(self.dialog.take_if(|dialog| dialog.is_answered()).into_iter().flat_map(Dialog::requests));
        let (mut assignments, mut edits) = (Vec::new(), self.playback.scene().edits.clone());
        let is_stroke = requests.iter().any(|request| matches!(request, Request::UseTool(..)));
        if !is_stroke {
            self.playback.simulation.use_tool(None, &mut edits)?;
            self.stroke_is_noted = false;
        }
        let mut is_undoing = false;
        for request in requests {
            self.settling = SETTLING_FRAMES;
            match request {
                Request::Open(path) if lab::is_results(&path) => {
                    // One bad file among a class's must not keep the others off the chart.
                    self.lab.overlay(&path).unwrap_or_else(|error| self.warn(&error, MESSAGE_TIME))
                }
                Request::Export(path) => {
                    self.lab.export(&path)?;
                    self.tell(format!("Saved {}", path.display()));
                }
                Request::Open(scene) => {
                    self.loading = Some(Loading::begin(&self.gpu, Opening { scene, assignments: Vec::new() }))
                }
                Request::Ask(question) => _ = self.dialog.get_or_insert_with(|| Dialog::ask(question)),
                Request::Save(path) => self.save(path)?,
                Request::SaveFields => self.save_fields()?,
                Request::Set(key, value) => assignments.push((key, value)),
                Request::Restart => self.playback.restart()?,
                Request::UseTool(tool, ray) => self.playback.simulation.use_tool(Some((tool.name, ray)), &mut edits)?,
                Request::AddEdit(edit) => edits.push(edit),
                Request::SetEdit(index, key, value) => {
                    edits.get_mut(index).map_or(Ok(()), |edit| edit.set(key, &value))?
                }
                Request::RemoveEdit(index) => {
                    edits = (0..).zip(edits).filter(|(other, _)| *other != index).map(|(_, edit)| edit).collect()
                }
                Request::UndoEdit => {
                    edits = self.earlier_edits.pop().unwrap_or(edits);
                    is_undoing = true;
                }
                Request::Probe(ray) => self.playback.simulation.probe(ray)?,
            }
        }
        let earlier = Some(&self.playback.scene().edits).filter(|earlier| **earlier != edits).cloned();
        if assignments.is_empty() && earlier.is_none() {
            return Ok(());
        }
        self.change(&assignments, edits)?;
        if let Some(earlier) = earlier.filter(|_| !is_undoing && !self.stroke_is_noted) {
            self.earlier_edits.push(earlier);
            self.stroke_is_noted = is_stroke;
        }
        Ok(())
    }

    fn change(&mut self, assignments: &[(&'static str, String)], edits: Vec<Edit>) -> Result<()> {
        let before = self.playback.simulation.bounds();
        self.playback.change(|scene| {
            scene.edits = edits;
            scene.set_all(assignments.iter().map(|(key, value)| (*key, value.as_str())))
        })?;
        self.settling = SETTLING_FRAMES;
        if !assignments.is_empty() {
            self.meter.settings_changed();
        }
        if !self.pacer.playing {
            // No step will come to bring the times, the plots and the colours up to date.
            self.meter.step = PassTimes::default();
            self.playback.keep_series();
        }
        let after = self.playback.simulation.bounds();
        if (after.flat, after.centre) == (before.flat, before.centre) {
            self.viewport.camera.distance *= after.radius / before.radius;
        } else {
            self.reset_camera();
        }
        Ok(())
    }

    /// The open scene's name without its folder or extension.
    pub(super) fn scene_name(&self) -> String {
        self.opened.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn save(&mut self, mut path: PathBuf) -> Result<()> {
        add_missing_ending(&mut path, "toml");
        self.playback.scene().save(&path)?;
        self.tell(format!("Saved the scene as {}", path.display()));
        Ok(())
    }

    fn save_fields(&mut self) -> Result<()> {
        let folder = free_path(&self.folders.documents, &(self.scene_name() + " fields"), "")?;
        file::make_folder(&folder)?;
        self.playback.write_fields(&folder)?;
        self.playback.write_series(&folder)?;
        self.tell(format!("Saved the fields and the latest measurements in {}", folder.display()));
        Ok(())
    }

    /// Starts the scene that was being loaded, once it is ready.
    fn take_over(&mut self) -> Result<()> {
        let Some(loading) = self.loading.take_if(|loading| loading.is_ready() && !self.studio.is_filming()) else {
            return Ok(());
        };
        let scene = loading.opening.scene.clone();
        self.playback = loading.start(&self.gpu)?;
        (self.opened, self.tool, self.message, self.typing_over) = (scene, None, None, None);
        (self.pacer, self.meter, self.earlier_edits) = (Pacer::default(), Meter::new(&self.gpu), Vec::new());
        self.reset_camera();
        Ok(())
    }

    pub(super) fn reset_camera(&mut self) {
        (self.viewport.camera, self.overview, self.glide) = (self.playback.opening_camera(), None, None);
    }

    fn advance(&mut self, elapsed: f64) -> Result<()> {
        self.gpu.poll()?;
        if self.pacer.is_busy() {
            self.settling = SETTLING_FRAMES;
        }
        self.meter.advance(&mut self.playback, &mut self.pacer, elapsed)?;
        if self.playback.go_past_convergence() {
            self.pacer.playing = false;
            self.tell(format!(
                "The flow has converged after {} steps, so it is paused.",
                crate::words::grouped(self.playback.steps())
            ));
        }
        let surplus = self.playback.series.len().saturating_sub(MOST_SAMPLES);
        self.playback.series.drain(..surplus);
        Ok(())
    }

    /// Keeps the camera on what is being inspected, and takes it back afterwards.
    fn move_camera(&mut self, elapsed: f64) -> Result<()> {
        let earlier = std::mem::replace(&mut self.inspection, self.playback.simulation.inspection()?);
        let camera = &mut self.viewport.camera;
        if let Some(inspection) = &self.inspection {
            self.overview.get_or_insert(*camera);
            camera.centre = inspection.centre;
            if earlier.is_none() {
                self.glide = Some(Camera::distance_to_fit(inspection.radius));
            }
        } else if let Some(overview) = self.overview.take() {
            (*camera, self.glide) = (Camera { distance: camera.distance, ..overview }, Some(overview.distance));
        }
        if let Some(goal) = self.glide {
            camera.distance *= (goal / camera.distance).powf(1.0 - (-6.0 * elapsed as f32).exp());
            if (camera.distance / goal - 1.0).abs() < 0.01 {
                (camera.distance, self.glide) = (goal, None);
            }
        }
        Ok(())
    }

    pub(super) fn draw(&mut self, elapsed: f64, renderer: &mut UiRenderer) -> Result<()> {
        self.move_camera(elapsed)?;
        if !self.drawing {
            (self.meter.drawing, self.drawn) = (PassTimes::default(), None);
            return Ok(());
        }
        let wanted = Some((self.viewport.camera, self.picture_size));
        if self.drawn == wanted && self.settling == 0 {
            return Ok(());
        }
        if std::mem::replace(&mut self.drawn, wanted).is_none() || self.viewport.size() != self.picture_size {
            self.viewport.resize(self.picture_size)?;
            renderer.replace(&self.gpu, self.picture, self.viewport.picture(), false);
        }
        let lag = self.pacer.lag(&self.playback);
        self.meter.draw(&mut self.playback, &mut self.viewport, lag)
    }
}
