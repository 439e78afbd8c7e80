//! The preview of a terrain file, in which the user crops it, corrects it and chooses what happens on it.
//!
//! The open scene is left as it is until the new one has started, so cancelling loses nothing.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::open_scene::Changes;
use super::{Loading, Request, Session};
use crate::Result;
use crate::error::{bad_input, failure};
use crate::formats::terrain::sidecar_files;
use crate::platform::{Disk, Task, Watch};
use crate::scene::{Input, Scene, Value};
use crate::sims::{CORRECTIONS, Happening, OVERLAY_KEYS, Scenario, Survey, key_of_overlay, scene_round_terrain};

const FILES: &str = "terrain.file";
const CROP: &str = "terrain.crop";

/// Two opposite corners, in the terrain's coordinates.
pub(crate) type Corners = [[f64; 2]; 2];

pub(crate) enum PreviewRequest {
    /// Sets one of the keys that correct how the terrain is read.
    Correct(&'static str, Input),
    /// `None` uses the whole terrain.
    Crop(Option<Corners>),
    /// Fills the map with the crop if true, and with the whole terrain if false.
    Zoom(bool),
    RemoveTile(PathBuf),
    Choose(Happening),
    /// Says why something that the user typed cannot be used.
    Refuse(String),
    Start,
    Cancel,
}

/// The survey of one part of the terrain. A worker makes it again whenever the part or a correction changes.
#[derive(Default)]
struct Part {
    /// The scene that was last given to a worker.
    asked: Option<Scene>,
    worker: Option<(Task<Result<Survey>>, Watch)>,
    /// The last survey that succeeded. It is out of date while there is a worker or a problem.
    survey: Option<Arc<Survey>>,
    problem: Option<String>,
}

impl Part {
    /// A part that needs no reading to be the same as this one, or else one that has read nothing.
    fn copy_if_read(&self) -> Self {
        match (&self.worker, &self.problem) {
            (None, None) => Self { asked: self.asked.clone(), survey: self.survey.clone(), ..Self::default() },
            _ => Self::default(),
        }
    }

    fn follow(&mut self, wanted: Scene) {
        if self.asked.as_ref().is_none_or(|asked| asked.settings != wanted.settings) {
            let watch = Watch::default();
            let (files, scene) = (watch.over(Disk), wanted.clone());
            self.worker = Some((Task::spawn(move || Survey::of(&files, &scene)), watch));
            self.asked = Some(wanted);
            self.problem = None;
        }
        if let Some(outcome) = self.worker.as_mut().and_then(|(task, _)| task.try_take()) {
            self.worker = None;
            match outcome.flatten() {
                Ok(survey) => self.survey = Some(Arc::new(survey)),
                Err(error) => self.problem = Some(error.to_string()),
            }
        }
    }
}

pub(crate) struct Preview {
    /// The scene that is put round the terrain, with the user's tiles, corrections and crop.
    pub(crate) scene: Scene,
    /// The part of the terrain that fills the map, if the user has zoomed in.
    pub(crate) zoom: Option<Corners>,
    /// The whole terrain is kept while the map is zoomed in, as it may take long to read.
    whole: Part,
    zoomed: Part,
    cropped: Part,
    chosen: Option<Happening>,
    /// Why the last correction was refused, or why the scene could not start.
    refusal: Option<String>,
    /// Whether that happened in this frame. A click on Start that also ends the typing of a wrong value is then dropped.
    is_newly_refused: bool,
    /// Whether the scene is to start as soon as the crop has been read.
    is_start_wanted: bool,
}

impl Preview {
    /// If `open` is a scene on the same terrain, the preview starts from its tiles, its crop, its corrections and
    /// what lies over it.
    fn new(mut scene: Scene, open: &Scene) -> Result<Self> {
        let open_files = open.settings.get(FILES).map_or(&[][..], |(_, files)| files.files());
        if open.simulation() == scene.simulation() && scene.files().all(|file| open_files.iter().any(|own| own == file))
        {
            for key in CORRECTIONS.into_iter().chain([FILES, CROP]).chain(OVERLAY_KEYS) {
                scene.settings.set_value(key, open.settings.get(key)?.1.clone())?;
            }
        }
        let [whole, zoomed, cropped] = Default::default();
        Ok(Self {
            scene,
            zoom: None,
            whole,
            zoomed,
            cropped,
            chosen: None,
            refusal: None,
            is_newly_refused: false,
            is_start_wanted: false,
        })
    }

    pub(crate) fn files(&self) -> &[PathBuf] {
        self.scene.settings.get(FILES).map_or(&[], |(_, files)| files.files())
    }

    pub(crate) fn crop(&self) -> Option<Corners> {
        match self.scene.settings.get(CROP) {
            Ok((_, Value::Points(corners))) => corners[..].try_into().ok(),
            _ => None,
        }
    }

    /// The survey of the whole terrain.
    pub(crate) fn whole(&self) -> Option<&Arc<Survey>> {
        self.whole.survey.as_ref()
    }

    /// The survey that fills the map.
    pub(crate) fn mapped(&self) -> Option<&Arc<Survey>> {
        self.zoomed.survey.as_ref().or(self.whole())
    }

    /// The part of the terrain that will be run.
    fn used(&self) -> &Part {
        if self.crop().is_some() { &self.cropped } else { &self.whole }
    }

    /// The latest survey of the part that will be run, unless that part cannot be read.
    pub(crate) fn survey(&self) -> Option<&Arc<Survey>> {
        self.used().survey.as_ref().or(self.whole()).filter(|_| self.used().problem.is_none())
    }

    pub(crate) fn problem(&self) -> Option<&str> {
        self.refusal.as_deref().or(self.used().problem.as_deref())
    }

    /// The bytes that have been read so far, while any part is being read.
    pub(crate) fn progress(&self) -> Option<u64> {
        let workers = [&self.whole, &self.zoomed, &self.cropped].into_iter().flat_map(|part| &part.worker);
        workers.map(|(_, watch)| watch.bytes_read()).max()
    }

    pub(crate) fn happening(&self) -> Happening {
        self.chosen.or(self.survey().map(|survey| survey.likeliest)).unwrap_or(Happening::Rain)
    }

    pub(crate) fn scenario(&self) -> Option<&Scenario> {
        self.survey()?.scenario(self.happening()).ok()
    }

    fn set_files(&mut self, mut files: Vec<PathBuf>) -> Result<()> {
        let value = if files.len() == 1 { Value::File(files.remove(0)) } else { Value::Files(files) };
        self.zoom = None;
        self.scene.settings.set_value(FILES, value)?;
        self.set_crop(None)
    }

    fn add_tile(&mut self, scene: &Scene) -> Result<()> {
        let new = scene.files().map(Path::to_owned).filter(|file| !self.files().contains(file));
        let files: Vec<PathBuf> = self.files().iter().cloned().chain(new).collect();
        self.refusal = None;
        if files.len() > self.files().len() { self.set_files(files) } else { Ok(()) }
    }

    fn set_crop(&mut self, crop: Option<Corners>) -> Result<()> {
        self.scene.settings.set_value(CROP, crop.map_or(Value::Unset, |corners| Value::Points(corners.into())))
    }

    fn correct(&mut self, key: &'static str, input: Input) -> Result<()> {
        let cell_size = |scene: &Scene| scene.settings.get("terrain.cell_size").ok()?.1.as_number();
        let before = cell_size(&self.scene).unwrap_or(1.0);
        self.scene.settings.take_input(key, input)?;
        // The corners of a file without coordinates are in metres, so they follow the size of its cells.
        if self.whole().is_some_and(|whole| !whole.has_coordinates) {
            let scale = cell_size(&self.scene).unwrap_or(1.0) / before;
            let scaled = |corners: Corners| corners.map(|corner| corner.map(|metres| metres * scale));
            self.zoom = self.zoom.map(scaled);
            self.set_crop(self.crop().map(scaled))?;
        }
        Ok(())
    }

    fn change(&mut self, request: PreviewRequest) -> Result<()> {
        match request {
            PreviewRequest::Correct(key, input) => self.correct(key, input)?,
            PreviewRequest::Crop(crop) => {
                self.set_crop(crop)?;
                self.zoom = self.zoom.filter(|_| crop.is_some());
            }
            PreviewRequest::Zoom(is_in) => {
                self.zoom = self.crop().filter(|_| is_in);
                self.zoomed = self.cropped.copy_if_read();
            }
            PreviewRequest::RemoveTile(tile) => {
                self.set_files(self.files().iter().filter(|file| **file != tile).cloned().collect())?;
            }
            PreviewRequest::Choose(happening) => self.chosen = Some(happening),
            PreviewRequest::Refuse(reason) => return Err(bad_input!("{reason}")),
            PreviewRequest::Start => self.is_start_wanted = true,
            PreviewRequest::Cancel => {}
        }
        Ok(())
    }

    /// Has the workers read what has changed, and takes what they have finished.
    fn read_on(&mut self) -> Result<()> {
        let crop = self.crop();
        let cropped_to = |corners: Option<Corners>| {
            let mut scene = self.scene.clone();
            let value = corners.map_or(Value::Unset, |corners| Value::Points(corners.into()));
            scene.settings.set_value(CROP, value).map(|()| scene)
        };
        self.whole.follow(cropped_to(None)?);
        for (part, corners) in [(&mut self.zoomed, self.zoom), (&mut self.cropped, crop)] {
            match corners {
                Some(_) => part.follow(cropped_to(corners)?),
                None => *part = Part::default(),
            }
        }
        Ok(())
    }

    /// The scene to start, once the user has asked for it and its terrain has been read.
    fn take_scene_to_start(&mut self) -> Option<Scene> {
        let is_due = self.used().worker.is_none() && std::mem::take(&mut self.is_start_wanted);
        self.scenario().filter(|_| is_due).map(|scenario| scenario.scene.clone())
    }

    /// Whether the user has joined, cropped or corrected anything, which would be work to do again.
    fn has_work(&self) -> bool {
        let is_changed = |key| self.scene.settings.get(key).is_ok_and(|(param, value)| *value != param.default);
        self.files().len() > 1 || CORRECTIONS.into_iter().chain([CROP]).chain(OVERLAY_KEYS).any(is_changed)
    }
}

impl Session {
    /// Shows the preview if the file is a terrain, and says whether it is. A preview that is already open takes the
    /// file as another tile.
    pub(crate) fn preview(&mut self, path: &Path) -> Result<bool> {
        let Some(scene) = scene_round_terrain(path) else { return Ok(false) };
        self.loading = None;
        match &mut self.workspace.preview {
            Some(preview) => preview.add_tile(&scene)?,
            none => *none = Some(Preview::new(scene, self.open.runs.controlled.scene())?),
        }
        Ok(true)
    }

    /// Gives a photograph or the outlines of buildings to the terrain that is being previewed, or else to the open scene.
    pub(super) fn lay_over_terrain(&mut self, key: &'static str, path: &Path, changes: &mut Changes) -> Result<()> {
        let (name, input) =
            (path.file_name().unwrap_or_default().display(), Input::Typed(path.to_string_lossy().into()));
        if let Some(preview) = &mut self.workspace.preview {
            preview.correct(key, input)?;
            self.workspace.messages.tell(format!("{name} will lie on the terrain once it starts."));
        } else if self.playback().scene().settings.get(key).is_ok() {
            changes.assignments.push((key, input));
        } else {
            return Err(bad_input!("{name} can only be laid over a terrain. Open the terrain first"));
        }
        Ok(())
    }

    /// Leaves out each request to open a file, such as a `.prj`, that is read together with a terrain anyway. What
    /// lies over a terrain is moved to the end, so that the terrain is opened first.
    pub(super) fn leave_out_sidecars(&self, requests: &mut Vec<Request>) {
        let opened =
            requests.iter().filter_map(|request| if let Request::Open(path) = request { Some(path) } else { None });
        let opened: Vec<&PathBuf> = opened.collect();
        if opened.is_empty() {
            return;
        }
        let terrains = opened.into_iter().chain(self.workspace.preview.iter().flat_map(Preview::files));
        let sidecars: Vec<PathBuf> = terrains.flat_map(|path| sidecar_files(&Disk, path)).collect();
        requests.retain(|request| !matches!(request, Request::Open(path) if sidecars.contains(path)));
        requests.sort_by_cached_key(|request| matches!(request, Request::Open(path) if key_of_overlay(path).is_some()));
    }

    pub(super) fn carry_out_in_preview(&mut self, request: PreviewRequest) {
        let Some(preview) = &mut self.workspace.preview else { return };
        if let PreviewRequest::Cancel = request {
            self.workspace.preview = None;
            self.loading = None;
        } else if !preview.is_newly_refused {
            preview.refusal = preview.change(request).err().map(|error| error.to_string());
            preview.is_newly_refused = preview.refusal.is_some();
        }
    }

    /// Reads what the preview needs, and starts its scene when that is due. Returns whether it is still reading.
    pub(super) fn follow_preview(&mut self) -> Result<bool> {
        let Some(preview) = &mut self.workspace.preview else { return Ok(false) };
        preview.is_newly_refused = false;
        preview.read_on()?;
        if let Some(scene) = preview.take_scene_to_start() {
            let origin = preview.files().first().cloned().ok_or_else(|| failure!("the preview has no file"))?;
            let largest = self.workspace.preferences.opening_size(&self.gpu);
            self.loading = Some(Loading::begin_with(&self.gpu, origin, scene, largest));
        }
        Ok(preview.progress().is_some())
    }

    /// Opens the scene of a preview. If it could not start, the preview stays open and says why.
    pub(super) fn show_previewed_scene(&mut self, loading: Loading) {
        let has_work = self.workspace.preview.as_ref().is_some_and(Preview::has_work);
        match (self.show_scene_of(loading), &mut self.workspace.preview) {
            (Err(error), Some(preview)) => preview.refusal = Some(error.to_string()),
            (Ok(()), _) if has_work => self.workspace.unsaved.note_unsaved_settings(),
            _ => {}
        }
    }
}
