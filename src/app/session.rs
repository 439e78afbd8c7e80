//! What the window shows and does. The UI only makes requests; they are carried out once a frame.

use std::path::PathBuf;

use super::meter::Meter;
use super::{Opening, bar, panel, stage};
use crate::gpu::{Class, Gpu, PassTimes};
use crate::playback::{Pacer, Playback};
use crate::render::{Camera, Ray, UiRenderer, Viewport};
use crate::scene::{Choices, Quality, Scene};
use crate::sims::{self, Inspection, Tool};
use crate::{Error, Result};

/// The samples that the plots reach back over.
const MOST_SAMPLES: usize = 600;
/// Frames drawn after a change while paused, by which time its read-backs have arrived.
const SETTLING_FRAMES: u32 = 6;
/// Seconds for which a refusal is shown.
const MESSAGE_TIME: f64 = 12.0;

pub(super) enum Request {
    Open(PathBuf),
    Set(&'static str, String),
    Restart,
    UseTool(&'static Tool, Ray),
    UndoEdit,
    Probe(Option<Ray>),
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
    /// What went wrong last, and the seconds for which it is still to be shown.
    pub(super) message: Option<(String, f64)>,
    pub(super) vsync: bool,
    pub(super) drawing: bool,
    /// What the picture was last drawn for.
    drawn: Option<(Camera, [u32; 2])>,
    settling: u32,
}

/// Starts a scene at the largest of its sizes that suits the adapter, unless the user chose one.
fn start(gpu: &Gpu, opening: &Opening) -> Result<Playback> {
    let scene = Scene::open(&opening.scene)?;
    let assignments = || opening.assignments.iter().map(|(key, value)| (key.as_str(), value.as_str()));
    let suitable = match gpu.class() {
        _ if scene.common().quality != Quality::Low || assignments().any(|(key, _)| scene.is_sized_by(key)) => {
            Quality::Low
        }
        Class::Software => Quality::Low,
        Class::Integrated => Quality::Medium,
        Class::Discrete => Quality::High,
    };
    let start_at = |quality: Option<Quality>| {
        let mut scene = scene.clone();
        scene.set_all(quality.map(|quality| ("quality", quality.name())).into_iter().chain(assignments()))?;
        Playback::new(gpu, scene)
    };
    let mut larger = scene
        .sizes()
        .rev()
        .map(|(quality, _)| quality)
        .filter(|&quality| (1..=suitable as usize).contains(&(quality as usize)));
    let mut playback = larger.find_map(|quality| start_at(Some(quality)).ok()).map_or_else(|| start_at(None), Ok)?;
    playback.keep_series();
    Ok(playback)
}

impl Session {
    pub(super) fn new(gpu: &Gpu, opening: &Opening, renderer: &mut UiRenderer) -> Result<Self> {
        let playback = start(gpu, opening)?;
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
            vsync: true,
            drawing: true,
            drawn: None,
            settling: SETTLING_FRAMES,
        })
    }

    pub(super) fn show(&mut self, ui: &mut egui::Ui) {
        bar::take_shortcuts(ui.ctx(), self);
        let dropped = ui.input(|input| input.raw.dropped_files.last().map(|file| file.path().to_owned()));
        self.requests.extend(dropped.map(Request::Open));
        egui::Panel::bottom("bar").resizable(false).show(ui, |ui| bar::show(ui, self));
        egui::Panel::left("panel").resizable(false).exact_size(panel::WIDTH).show(ui, |ui| panel::show(ui, self));
        egui::CentralPanel::no_frame().show(ui, |ui| stage::show(ui, self));
    }

    /// Carries out the requests, advances and draws. Says whether another frame is needed at once.
    pub(super) fn update(&mut self, elapsed: f64, renderer: &mut UiRenderer) -> bool {
        self.message = self.message.take().map(|(text, left)| (text, left - elapsed)).filter(|(_, left)| *left > 0.0);
        for outcome in [self.carry_out_requests(), self.advance(elapsed), self.draw(elapsed, renderer)] {
            match outcome {
                Ok(()) => {}
                Err(Error::Input(refusal)) => self.message = Some((refusal, MESSAGE_TIME)),
                Err(Error::Failure(fault)) => {
                    (self.message, self.pacer.playing) = (Some((fault, f64::INFINITY)), false)
                }
            }
        }
        self.settling = self.settling.saturating_sub(1);
        self.pacer.is_busy() || self.settling > 0 || self.glide.is_some()
    }

    fn carry_out_requests(&mut self) -> Result<()> {
        let requests = std::mem::take(&mut self.requests);
        if !requests.iter().any(|request| matches!(request, Request::UseTool(..))) {
            self.playback.simulation.use_tool(None)?;
        }
        if requests.is_empty() {
            return Ok(());
        }
        self.settling = SETTLING_FRAMES;
        let (mut assignments, mut edits) = (Vec::new(), self.playback.scene().edits.clone());
        for request in requests {
            match request {
                Request::Open(scene) => return self.open(scene),
                Request::Set(key, value) => assignments.push((key, value)),
                Request::Restart => self.playback.restart()?,
                Request::UseTool(tool, ray) => edits.extend(self.playback.simulation.use_tool(Some((tool.name, ray)))?),
                Request::UndoEdit => drop(edits.pop()),
                Request::Probe(ray) => self.playback.simulation.probe(ray)?,
            }
        }
        if assignments.is_empty() && edits == self.playback.scene().edits {
            return Ok(());
        }
        let bounds = self.playback.simulation.bounds();
        self.playback.change(|scene| {
            scene.edits = edits;
            scene.set_all(assignments.iter().map(|(key, value)| (*key, value.as_str())))
        })?;
        self.meter.settings_changed();
        if !self.pacer.playing {
            // No step will come to bring the times, the plots and the colours up to date.
            self.meter.step = PassTimes::default();
            self.playback.keep_series();
        }
        if self.playback.simulation.bounds() != bounds {
            self.reset_camera();
        }
        Ok(())
    }

    fn open(&mut self, scene: PathBuf) -> Result<()> {
        let opening = Opening { scene, assignments: Vec::new() };
        self.playback = start(&self.gpu, &opening)?;
        (self.opened, self.tool, self.message, self.pacer, self.meter) =
            (opening.scene, None, None, Pacer::default(), Meter::new(&self.gpu));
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

    fn draw(&mut self, elapsed: f64, renderer: &mut UiRenderer) -> Result<()> {
        self.move_camera(elapsed)?;
        if !self.drawing {
            (self.meter.drawing, self.drawn) = (PassTimes::default(), None);
            return Ok(());
        }
        let wanted = Some((self.viewport.camera, self.picture_size));
        if self.drawn == wanted && self.settling == 0 {
            return Ok(());
        }
        self.drawn = wanted;
        if self.viewport.size() != self.picture_size {
            self.viewport.resize(self.picture_size)?;
            renderer.replace(&self.gpu, self.picture, self.viewport.picture());
        }
        let lag = self.pacer.lag(&self.playback);
        self.meter.draw(&mut self.playback, &mut self.viewport, lag)
    }
}
