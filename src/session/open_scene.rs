//! The scene that the window has open: everything that opening another scene replaces.

use std::collections::VecDeque;
use std::path::PathBuf;

use super::camera::{CameraControl, CameraMove};
use super::lesson::LessonRun;
use super::pictures::{Framing, Pictures};
use super::pointed::{Pointed, Pointer};
use super::resolution::Resolution;
use super::rewind::Rewind;
use super::runs::Runs;
use super::timings::Timings;
use super::undo::{Direction, Undo, Version};
use crate::Result;
use crate::gpu::{Fence, Gpu, PassTimes};
use crate::lesson::{Lesson, is_lesson};
use crate::playback::{Pacer, Playback};
use crate::render::Ray;
use crate::scene::{Edit, Input, Scene, Value};
use crate::sims::{NewValues, REMOVED, Thing, Tool, replacement};

/// The number of samples that the plots reach back over.
const MOST_SAMPLES: usize = 2000;
/// The number of frames that are drawn after a change while paused. By then its results have been read back from the GPU.
const SETTLING_FRAMES: u32 = 6;
/// A frame takes no steps while the GPU has yet to finish those of this many earlier frames. A display lets a program
/// get at most three frames ahead, so this does not slow a GPU that keeps up.
const FRAMES_IN_FLIGHT: usize = 4;

pub(crate) struct OpenScene {
    gpu: Gpu,
    /// The name of the built-in scene or lesson, or the path of its file.
    pub(crate) origin: PathBuf,
    pub(crate) runs: Runs,
    pub(crate) lesson: Option<LessonRun>,
    pub(crate) pacer: Pacer,
    pub(crate) rewind: Rewind,
    pub(crate) undo: Undo,
    pub(crate) camera: CameraControl,
    pub(crate) pictures: Pictures,
    pub(crate) timings: Timings,
    pub(crate) pointed: Pointed,
    /// The tool of the stroke that is under way, and the edits before that stroke.
    stroke: Option<(&'static Tool, Vec<Edit>)>,
    /// The last tool that acted on this run and left no edit, such as a stone. A restart does not repeat what it did.
    pub(super) passing_tool: Option<&'static Tool>,
    settling_frames: u32,
    /// Marks the end of the steps of each frame that the GPU may not have finished.
    frames_in_flight: VecDeque<Fence>,
}

/// The changes to the scene that the requests of one frame add up to. They are applied together, with one rebuild.
pub(super) struct Changes {
    pub(super) assignments: Vec<(&'static str, Input)>,
    pub(super) edits: Vec<Edit>,
    /// The keys among the assignments that undoing sets back.
    undoable_keys: Vec<&'static str>,
    is_stroke: bool,
    is_undoing: bool,
}

fn values_of(scene: &Scene, keys: impl Iterator<Item = &'static str>) -> NewValues {
    keys.filter_map(|key| Some((key, scene.settings.get(key).ok()?.1.clone()))).collect()
}

impl OpenScene {
    pub(super) fn new(gpu: &Gpu, origin: PathBuf, runs: Runs) -> Self {
        let mut pacer = Pacer::default();
        // The player of a challenge builds first, since nothing is refunded after the first step.
        pacer.playing = runs.controlled.simulation().challenge().is_none();
        Self {
            gpu: gpu.clone(),
            origin,
            camera: CameraControl::new(runs.controlled.opening_camera()),
            runs,
            lesson: None,
            pacer,
            rewind: Rewind::new(gpu.tuning().rewind_bytes),
            undo: Undo::default(),
            pictures: Pictures::default(),
            timings: Timings::new(gpu),
            pointed: Pointed::default(),
            stroke: None,
            passing_tool: None,
            settling_frames: SETTLING_FRAMES,
            frames_in_flight: VecDeque::new(),
        }
    }

    /// Opens the scene or the lesson at `origin`, whose first run has been `loaded`.
    pub(super) fn from_loaded(gpu: &Gpu, origin: PathBuf, loaded: Playback) -> Result<Self> {
        if !is_lesson(&origin) {
            return Ok(Self::new(gpu, origin, Runs::single(loaded)));
        }
        // A lesson starts its own runs. Loading has compiled their shaders.
        drop(loaded);
        LessonRun::new(Lesson::open(&origin)?, 0).open(gpu, origin)
    }

    /// Starts another step of the lesson, if it has that step. This scene is left as it is.
    pub(super) fn lesson_step(&self, number: usize) -> Result<Option<Self>> {
        let lesson = self.lesson.as_ref().map(|run| &run.lesson).filter(|lesson| number < lesson.steps.len());
        let start = |lesson: &Lesson| LessonRun::new(lesson.clone(), number).open(&self.gpu, self.origin.clone());
        lesson.map(start).transpose()
    }

    pub(super) fn leave_lesson(&mut self) {
        self.lesson = None;
        self.pacer.stop = f64::INFINITY;
    }

    /// The scene's name, without its folder or extension.
    pub(crate) fn name(&self) -> String {
        self.origin.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(crate) fn title(&self) -> String {
        let file_name = || self.origin.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let of_lesson = self.lesson.as_ref().map(|run| run.lesson.title.clone());
        of_lesson.or(self.runs.controlled.scene().common().title).unwrap_or_else(file_name)
    }

    /// The simulated time by which the picture trails the last step.
    pub(super) fn lag(&self) -> f64 {
        self.pacer.lag(&self.runs.controlled)
    }

    /// Begins to collect a frame's changes. `is_stroke` says whether a tool is used or a thing is dragged in this frame.
    pub(super) fn begin_changes(&self, is_stroke: bool) -> Changes {
        let edits = self.runs.controlled.scene().edits.clone();
        Changes { assignments: Vec::new(), edits, undoable_keys: Vec::new(), is_stroke, is_undoing: false }
    }

    pub(super) fn use_tool(&mut self, tool: &'static Tool, ray: Ray, changes: &mut Changes) -> Result<()> {
        self.stroke.get_or_insert_with(|| (tool, changes.edits.clone()));
        self.runs.controlled.use_tool(Some((tool.id, ray)), &mut changes.edits)
    }

    /// Lets go of the tool. Some tools add their edit only now.
    pub(super) fn end_stroke(&mut self, changes: &mut Changes) -> Result<()> {
        self.undo.end_stroke();
        let stroke = self.stroke.take();
        self.runs.controlled.use_tool(None, &mut changes.edits)?;
        if let Some((tool, _)) = stroke.filter(|(_, earlier)| *earlier == changes.edits) {
            self.passing_tool = Some(tool);
        }
        Ok(())
    }

    pub(super) fn undo_or_redo(&mut self, direction: Direction, changes: &mut Changes) {
        let scene = self.runs.controlled.scene();
        let present = |other: &Version| Version {
            edits: changes.edits.clone(),
            keys: values_of(scene, other.keys.iter().map(|(key, _)| *key)),
        };
        if let Some(Version { edits, keys }) = self.undo.go(direction, present) {
            changes.edits = edits;
            changes.assignments.extend(keys.into_iter().map(|(key, value)| (key, Input::Chosen(value))));
            changes.is_undoing = true;
        }
    }

    /// The edit through which a thing is changed, if it has one. A preset gets its edit now.
    pub(super) fn edit_to_change<'a>(&self, thing: Thing, changes: &'a mut Changes) -> Option<&'a mut Edit> {
        let index = match thing {
            Thing::Edit(index) => index,
            Thing::Preset(index) => {
                let preset = self.runs.controlled.simulation().presets().get(index)?;
                replacement(preset, &changes.edits).unwrap_or_else(|| {
                    changes.edits.push(preset.clone());
                    changes.edits.len() - 1
                })
            }
            Thing::Body => return None,
        };
        changes.edits.get_mut(index)
    }

    /// Sets some keys of a thing, in a way that can be undone.
    pub(super) fn set_thing(&self, thing: Thing, values: NewValues, changes: &mut Changes) -> Result<()> {
        if thing == Thing::Body {
            for (key, value) in values {
                if *self.runs.controlled.scene().settings.get(key)?.1 != value {
                    changes.undoable_keys.push(key);
                    changes.assignments.push((key, Input::Chosen(value)));
                }
            }
        } else if let Some(edit) = self.edit_to_change(thing, changes) {
            let mut settings = edit.settings.clone();
            values.into_iter().try_for_each(|(key, value)| settings.set_value(key, value))?;
            edit.settings = settings;
        }
        Ok(())
    }

    pub(super) fn remove(&self, thing: Thing, changes: &mut Changes) -> Result<()> {
        match (thing, self.runs.controlled.simulation().body()) {
            (Thing::Edit(index), _) if index < changes.edits.len() => drop(changes.edits.remove(index)),
            (Thing::Body, Some(body)) => self.set_thing(thing, body.removal, changes)?,
            (Thing::Preset(_), _) => self.set_thing(thing, vec![(REMOVED, Value::Switch(true))], changes)?,
            _ => {}
        }
        Ok(())
    }

    /// Returns whether the changes have restarted the scene.
    pub(super) fn apply(&mut self, changes: Changes) -> Result<bool> {
        let run = &mut self.runs.controlled;
        let earlier_edits = (run.scene().edits != changes.edits).then(|| run.scene().edits.clone());
        if changes.assignments.is_empty() && earlier_edits.is_none() {
            return Ok(false);
        }
        let earlier_keys = values_of(run.scene(), changes.undoable_keys.iter().copied());
        let is_undoable = !changes.is_undoing && (earlier_edits.is_some() || !earlier_keys.is_empty());
        let earlier_bounds = run.simulation().bounds();
        let mut has_restarted = false;
        run.change(|scene| {
            let earlier = scene.clone();
            scene.edits = changes.edits;
            scene.set_all(changes.assignments.iter().cloned())?;
            has_restarted = scene.other_start(&earlier).is_some();
            Ok(())
        })?;
        if is_undoable {
            let edits = earlier_edits.unwrap_or_else(|| run.scene().edits.clone());
            self.undo.remember(Version { edits, keys: earlier_keys }, changes.is_stroke);
        }
        if !changes.assignments.is_empty() {
            self.timings.settings_changed();
        }
        if !self.pacer.playing {
            // No step will come to bring the times, the plots and the colours up to date.
            self.timings.step = PassTimes::default();
            run.keep_series();
        }
        let bounds = run.simulation().bounds();
        if (bounds.flat, bounds.centre) == (earlier_bounds.flat, earlier_bounds.centre) {
            self.camera.current.distance *= bounds.radius / earlier_bounds.radius;
        } else {
            self.camera.make_move(CameraMove::Recentre, run);
        }
        self.keep_drawing();
        if has_restarted {
            self.follow_restart()?;
        }
        Ok(has_restarted)
    }

    pub(super) fn restart(&mut self) -> Result<()> {
        self.runs.controlled.restart()?;
        self.follow_restart()
    }

    /// Puts runs with other kernels in the place of these, in the order of [`Runs::iter`].
    pub(super) fn replace_runs(&mut self, runs: Vec<Playback>, are_at_their_start: bool) {
        self.runs.iter_mut().zip(runs).for_each(|(old, new)| *old = new);
        if are_at_their_start {
            self.rewind.forget();
        }
        self.timings.settings_changed();
        self.runs.settings_changed();
        self.keep_drawing();
    }

    /// The kept moments belong to the run that has ended, and the compared run starts again too.
    fn follow_restart(&mut self) -> Result<()> {
        self.rewind.forget();
        self.passing_tool = None;
        self.runs.iter_mut().skip(1).try_for_each(Playback::restart)
    }

    pub(super) fn split_or_join(&mut self) -> Result<()> {
        self.leave_lesson();
        self.runs.split_or_join();
        self.rewind.forget();
        self.go_on_splitting()
    }

    /// The moments of one run cannot take two runs back.
    fn go_on_splitting(&mut self) -> Result<()> {
        if self.runs.go_on_splitting()? {
            self.rewind.forget();
        }
        Ok(())
    }

    /// Gives the controls to the compared run. Returns whether there was such a run.
    pub(super) fn swap_runs(&mut self) -> Result<bool> {
        let has_swapped = self.runs.swap()?;
        if has_swapped {
            self.rewind.swap_runs();
            self.timings.settings_changed();
            self.undo = Undo::default();
        }
        Ok(has_swapped)
    }

    pub(super) fn go_back_to(&mut self, time: f64) -> Result<()> {
        if self.rewind.go_back(&mut self.runs, time)? {
            self.undo = Undo::default();
            self.pacer.halt();
            self.timings.settings_changed();
            self.runs.settings_changed();
        }
        Ok(())
    }

    /// Has the next few frames drawn even if the scene is paused, since something has changed.
    pub(super) fn keep_drawing(&mut self) {
        self.settling_frames = SETTLING_FRAMES;
    }

    /// Counts a frame, and returns whether the next frame would look different.
    pub(super) fn end_frame(&mut self) -> bool {
        self.settling_frames = self.settling_frames.saturating_sub(1);
        self.is_advancing() || self.settling_frames > 0 || self.camera.is_gliding() || self.pointed.is_waiting()
    }

    /// Reads the values under the pointer, if it is over a picture.
    pub(super) fn read_under(&mut self, pointer: Option<Pointer>) -> Result<()> {
        self.pointed.read(&mut self.runs, pointer, self.settling_frames > 0)
    }

    /// Pauses a challenge at its time limit, so that the picture shows what the verdict says. It may then go on.
    fn pause_at_deadline(&mut self) {
        let deadline = self.runs.controlled.deadline().unwrap_or(f64::INFINITY);
        if std::mem::replace(&mut self.pacer.stop, deadline).is_finite() && deadline.is_infinite() {
            self.pacer.halt();
        }
    }

    fn is_advancing(&self) -> bool {
        self.pacer.is_busy() || self.runs.is_held_up()
    }

    /// Takes the steps of one frame. Returns what to tell the user, if the run has converged.
    pub(super) fn advance(&mut self, elapsed: f64) -> Result<Option<String>> {
        self.gpu.poll()?;
        if self.is_advancing() {
            self.keep_drawing();
        }
        self.timings.begin_frame(&mut self.runs.controlled, elapsed);
        self.runs.begin_frame(elapsed);
        self.runs.controlled.collect()?;
        self.frames_in_flight.retain(|frame| !frame.is_passed());
        let is_gpu_behind = self.frames_in_flight.len() >= FRAMES_IN_FLIGHT;
        if !is_gpu_behind {
            self.take_steps(elapsed)?;
            self.frames_in_flight.push_back(Fence::new(&self.gpu));
        }
        if let Some(lesson) = &mut self.lesson {
            lesson.watch(&mut self.runs, &mut self.pacer)?;
        } else {
            self.pause_at_deadline();
        }
        let is_measuring = self.lesson.as_ref().is_some_and(|lesson| lesson.is_measuring);
        if is_measuring || self.runs.iter().any(Playback::is_reading_back) {
            self.keep_drawing();
        } else if is_gpu_behind && self.settling_frames > 0 {
            // The work that was left out of this frame needs another.
            self.settling_frames += 1;
        }
        // A lesson's outcome is measured over the whole of its step, so no sample is dropped until that ends.
        if self.pacer.stop.is_infinite() {
            for run in self.runs.iter_mut() {
                run.series.drain(..run.series.len().saturating_sub(MOST_SAMPLES));
            }
        }
        if !self.runs.controlled.go_past_convergence() {
            return Ok(None);
        }
        self.pacer.halt();
        let steps = crate::words::grouped(self.runs.controlled.steps());
        Ok(Some(format!("The flow has converged after {steps} steps, so it is paused.")))
    }

    /// Gives the GPU the steps of the controlled run, and then those that keep the compared run at the same time.
    fn take_steps(&mut self, elapsed: f64) -> Result<()> {
        self.go_on_splitting()?;
        let draw_cost = self.timings.drawing.total() / 1e3;
        if !self.runs.is_held_up() {
            if self.pacer.is_busy() {
                self.rewind.remember(&self.runs, elapsed);
            }
            let step_cost = self.runs.step_cost(self.timings.step_cost());
            let affordable = self.pacer.affordable(&self.runs.controlled, step_cost, draw_cost);
            self.timings.time_steps(&mut self.runs.controlled, |run| self.pacer.frame(run, elapsed, affordable))?;
        }
        if self.settling_frames > 0 { self.runs.catch_up(&self.pacer, draw_cost) } else { Ok(()) }
    }

    /// Moves the camera, and draws the pictures if they are out of date. With no `size`, drawing is turned off.
    pub(super) fn draw(&mut self, elapsed: f64, size: Option<[u32; 2]>, holds_frame_rate: bool) -> Result<()> {
        self.camera.follow(self.runs.controlled.inspection()?, elapsed);
        if self.settling_frames > 0 || size.is_none() {
            self.pictures.mark_stale();
        }
        let Some(size) = size else {
            self.timings.drawing = PassTimes::default();
            return Ok(());
        };
        if !holds_frame_rate {
            self.pictures.resolution = Resolution::default();
        } else if self.pacer.playing {
            let milliseconds = self.timings.drawing.total() * self.runs.iter().count() as f64;
            self.pictures.resolution.adapt(elapsed, self.timings.frames_per_second, milliseconds);
        }
        let framing = Framing { camera: self.camera.current, size, lag: self.lag(), is_playing: self.pacer.playing };
        self.pictures.draw(&self.gpu, &mut self.runs, &mut self.timings, framing)
    }
}
