//! What a simulation is, and the data that crosses between one and the rest of the program.

mod boids;
mod challenge;
mod chart;
mod coast;
mod entry;
mod exercise;
mod handling;
#[cfg(test)]
mod heat;
mod lattice;
mod measure;
mod registry;
mod scenes;
mod shader_files;
mod shallow;
mod state;
mod tool;
mod traffic;
pub(crate) mod twin;
mod walkthrough;
mod water;

pub(crate) use challenge::{Challenge, Verdict};
pub(crate) use chart::{Chart, Charted, Curve, Role};
pub(crate) use entry::{Entry, StartFn};
pub(crate) use exercise::{COURSE_FOLDER, Exercise, ExerciseFiles, assignments};
pub(crate) use handling::{Body, Drag, Figure, Grip, NewValues, REMOVED, Thing, replacement};
pub(crate) use measure::{Fact, Measure, Readout, Scale};
pub(crate) use registry::{DEFAULT_SIMULATION, REGISTRY, TWINS, entry, exercises, is_result_file, walkthrough_of};
pub(crate) use scenes::{OVERLAY_KEYS, PLAIN_SCENE, built_in_scene, built_in_scenes, hide_labels, key_of_overlay};
pub(crate) use shader_files::{keys_that_run, main_shader, simulations_using};
pub(crate) use state::{Contents, Part, Saved, State};
pub(crate) use tool::{Inspection, PointValue, PointValues, Tool};
pub(crate) use traffic::{Traffic, TrafficCounter};
pub(crate) use walkthrough::{ArrayView, Numbers, Recording, Stage, Walkthrough};
pub(crate) use water::preview::{CORRECTIONS, Happening, Scenario, Survey, scene_round_terrain};

use std::path::Path;

use self::handling::ball::{self, Ball};
use crate::Result;
use crate::formats::npy::Array;
use crate::gpu::Commands;
use crate::primitives::GpuClock;
use crate::render::{Bounds, Camera, Compass, Legend, Mark, Ray, Viewport};
use crate::scene::{Edit, Scene};

const USUAL_STEPS_PER_SAMPLE: u64 = 10;

/// A simulation with its state on the GPU. It never owns the clock: `Playback` does.
///
/// Every simulation also implements [`Measuring`], [`Reporting`] and [`Drawing`]. [`Editing`] and [`Inspecting`] are
/// optional, and a simulation that has them returns them from the last three methods here.
pub(crate) trait Simulation: Measuring + Reporting + Drawing + Send {
    /// Adopts a scene that differs from the present one only in its edits and in keys that need no restart.
    /// After a failure this is called again with the earlier scene, which must put the simulation right.
    fn apply(&mut self, scene: &Scene) -> Result<()>;

    /// Records the next slice of a step. A long step has many slices, so that frames can be drawn between them.
    fn step(&mut self, commands: &mut Commands<'_>) -> Result<Slice>;

    /// Says how long a time step is.
    fn stepping(&self) -> Stepping<'_>;

    /// The simulated time that passes before there is anything to see. The window runs through it at maximum speed.
    fn start_up_time(&self) -> f64 {
        0.0
    }

    /// Lists everything that a later step or measurement depends on, besides the scene. No step may be under way.
    fn state(&self) -> State<'_>;

    /// Adopts a state that was saved under the scene that the simulation now has.
    fn restore(&mut self, saved: &Saved) -> Result<()>;

    /// Writes into `scene` the choices that were made for this adapter and that the state's layout depends on.
    fn pin(&self, _scene: &mut Scene) -> Result<()> {
        Ok(())
    }

    /// The number of workgroups in the main kernel of a step.
    fn workgroups(&self) -> u32;

    /// The least bytes that the passes of the next step must move. A pass that is left out shows no bandwidth.
    fn traffic(&self) -> Traffic<'_> {
        Traffic::default()
    }

    /// The largest value of a key that this adapter allows, where that is less than the declared maximum.
    fn adapter_limit(&self, _key: &str) -> Option<u32> {
        None
    }

    /// Warnings for the user about how the scene is being run.
    fn notices(&self) -> Vec<String> {
        Vec::new()
    }

    /// Explains why the run has blown up, once its clock or its measurements say that it has.
    fn diagnosis(&self) -> String {
        String::new()
    }

    /// A simulation that has tools or edits returns the same object from this and from [`Self::editing_mut`].
    fn editing(&self) -> Option<&dyn Editing> {
        None
    }

    fn editing_mut(&mut self) -> Option<&mut dyn Editing> {
        None
    }

    fn inspecting(&mut self) -> Option<&mut dyn Inspecting> {
        None
    }
}

/// The numbers that are measured on the GPU while a simulation runs. They reach the CPU some frames later.
pub(crate) trait Measuring {
    /// Describes each number that is measured.
    fn measures(&self) -> Vec<Measure>;

    /// Records the next slice of the work of measuring the present state. After the last slice, the buffers of
    /// [`Self::instruments`] hold the readings.
    fn measure(&mut self, commands: &mut Commands<'_>) -> Result<Slice>;

    /// Says where on the GPU [`Self::measure`] leaves its readings.
    fn instruments(&self) -> Vec<Readout<'_>>;

    /// Turns the readings that were taken at `time` into a value for each measure.
    fn interpret(&mut self, readings: &[f32], time: f64) -> Vec<f64>;

    /// Whether a later measurement may find that the run has converged.
    fn may_converge(&self) -> bool {
        false
    }

    /// The steps from one sample of the series to the next, unless the scene says otherwise.
    fn steps_per_sample(&self) -> u64 {
        USUAL_STEPS_PER_SAMPLE
    }

    /// The most steps that may pass between two measurements, if some measure is worked out from earlier readings.
    fn steps_between_readings(&self) -> Option<u64> {
        None
    }

    /// The reason to stop the run, if the latest measurements have shown one. Each reason is returned only once.
    fn take_ending(&mut self) -> Option<Ending> {
        None
    }
}

/// The results of a run, for files, tables and charts.
pub(crate) trait Reporting {
    /// Reads the fields back from the GPU, each with its name. This waits for the GPU.
    fn fields(&self) -> Result<Vec<(&'static str, Array)>>;

    /// What those fields describe, in the plural.
    fn items_name(&self) -> &'static str {
        "cells"
    }

    /// The most boids or cells that one of those fields can describe. By default a field has a value for each cell, or
    /// several.
    fn items_in(&self, field: &Array) -> usize {
        field.values.len()
    }

    /// Reads back the fields for which f32 is too coarse. This waits for the GPU.
    fn precise_fields(&self) -> Result<Vec<(&'static str, Array<f64>)>> {
        Ok(Vec::new())
    }

    /// Writes the simulation's other result files, such as maps. `fields` is what [`Self::fields`] returned.
    fn export(&self, _fields: &[(&'static str, Array)], _folder: &Path) -> Result<()> {
        Ok(())
    }

    /// The entries of `summary.json` besides the measurements.
    fn facts(&self) -> Vec<(&'static str, serde_json::Value)> {
        Vec::new()
    }

    /// A small table of the latest figures, with its heading.
    fn account(&self) -> Option<(&'static str, Vec<Fact>)> {
        None
    }

    /// How the challenge stood at the last measurement, if the scene is one.
    fn challenge(&self) -> Option<Challenge> {
        None
    }

    /// Charts of the state as it was at the last picture or measurement.
    fn charts(&self) -> Vec<Chart> {
        Vec::new()
    }
}

/// The picture of a simulation, and what is written over it.
pub(crate) trait Drawing {
    /// The region that the camera should frame.
    fn bounds(&self) -> Bounds;

    /// Draws a picture without changing the state.
    fn draw(&mut self, commands: &mut Commands<'_>, viewport: &mut Viewport, moment: Moment) -> Result<()>;

    /// Whether a picture shows something that was read back from an earlier picture, so that one alone would lack it.
    fn draws_from_read_back(&self) -> bool {
        false
    }

    fn legend(&self) -> Option<Legend> {
        None
    }

    /// The scale bar and the north arrow, if the picture has them. `middle` is the ray through the picture's middle.
    fn compass(&self, _middle: &Ray) -> Option<Compass> {
        None
    }

    /// The lines and labels that are drawn over the picture.
    fn marks(&self) -> Vec<Mark> {
        Vec::new()
    }

    /// Where some of the boids or cells are drawn. `items` are their indices in [`Reporting::fields`], in rising order.
    /// It never waits for the GPU, so for things that move, call it in every frame: it gives the latest places to arrive.
    fn locate(&mut self, _items: &[u32]) -> Result<Vec<glam::Vec3>> {
        Ok(Vec::new())
    }

    /// A sentence that a viewer needs in order to read the picture correctly.
    fn caption(&self) -> Option<&'static str> {
        None
    }

    /// The point that a ray hits: first where it is drawn, and then in the coordinates that a ruler measures.
    fn under(&self, ray: &Ray) -> Option<[glam::Vec3; 2]> {
        Some([ray.at(ray.focus); 2])
    }

    /// What a ruler reads between two points that [`Self::under`] gave in its coordinates.
    fn distance(&self, from: glam::Vec3, to: glam::Vec3) -> f64 {
        from.distance(to).into()
    }

    /// Where a ruler between two points that [`Self::under`] gave is drawn now. A point that is hidden is `None`.
    fn line_between(&self, ends: [[glam::Vec3; 2]; 2]) -> Vec<Option<glam::Vec3>> {
        ends.map(|[drawn, _]| Some(drawn)).into()
    }

    /// Whether the world is drawn as a globe, which a drag turns in place of the camera.
    fn is_globe(&self) -> bool {
        false
    }

    /// Asks for the values where a ray hits, and returns the latest that have arrived. It never waits for the GPU, so
    /// call it in every frame in which the pointer is over the picture. It gives `None` if the ray hits nothing that
    /// has values, and until the first answer arrives. By default the values are the coordinates of the point.
    fn values_under(&mut self, ray: &Ray) -> Result<Option<PointValues>> {
        Ok(PointValues::of_place(ray, &self.bounds()))
    }
}

/// Changing a simulation's world with the pointer's tools, and describing the edits that result.
pub(crate) trait Editing {
    /// Uses the tool that has this [`Tool::id`] along a ray, or with `None` releases the tool. A lasting change is
    /// made to `edits`, which then come back through [`Simulation::apply`].
    fn use_tool(&mut self, tool: Option<(&str, Ray)>, edits: &mut Vec<Edit>) -> Result<()>;

    /// Named edits that suit this world. The user adds one, and then types in its numbers.
    fn templates(&self) -> Result<Vec<(&'static str, Edit)>> {
        Ok(Vec::new())
    }

    /// A title for an edit, where the name of its kind does not say enough.
    fn edit_title(&self, _edit: &Edit) -> Option<&'static str> {
        None
    }

    /// What an edit amounts to, such as a wall's height above the ground and its volume.
    fn edit_facts(&self, _edit: &Edit) -> Vec<Fact> {
        Vec::new()
    }

    /// Whether the tool with this [`Tool::id`] may be used in this scene. If not, [`Self::use_tool`] refuses it.
    fn allows_tool(&self, _id: &str) -> bool {
        true
    }

    /// Whether this key of the group "Tools" has any effect on the tool with this [`Tool::id`].
    fn tool_has_option(&self, _id: &str, _key: &str) -> bool {
        true
    }

    /// The marks that point out a selected edit that has no [`Self::figure`].
    fn edit_marks(&self, _edit: &Edit) -> Vec<Mark> {
        Vec::new()
    }

    /// The outline of what a tool would act on along a ray. By default it is a ring of the tool's [`Tool::reach`].
    fn tool_outline(&self, tool: &Tool, ray: &Ray) -> Option<Mark> {
        Some(Mark::line(ball::ring(ray.at(ray.focus), tool.reach? * ray.focus, ray.direction)))
    }

    /// Where the pointer can take hold of an edit, or `None` if it cannot be moved. By default, an edit that has the
    /// keys `x`, `y`, `z` and `radius` is a ball, and no other edit can be moved.
    fn figure(&self, edit: &Edit, camera: &Camera) -> Option<Figure> {
        Some(Ball::of(edit)?.figure(camera))
    }

    /// The values that a drag gives to some keys of an edit. `edit` is as it was when the drag began.
    fn dragged(&self, edit: &Edit, drag: &Drag) -> NewValues {
        Ball::of(edit).map(|ball| ball.dragged(drag)).unwrap_or_default()
    }

    /// The things that come with the world, such as the houses of generated land. Each is given as the edit that would
    /// take its place, which has the keys [`handling::REPLACES`] and [`REMOVED`].
    fn presets(&self) -> &[Edit] {
        &[]
    }

    /// The thing that the scene's own keys place in the world, if the pointer can move it.
    fn body(&self) -> Option<Body> {
        None
    }
}

/// Following one thing that the user has clicked on.
pub(crate) trait Inspecting {
    /// Starts to inspect whatever lies on a ray, or with `None` stops.
    fn probe(&mut self, ray: Option<Ray>) -> Result<()>;

    /// The latest facts about the thing that is being inspected.
    fn inspection(&mut self) -> Result<Option<Inspection>>;
}

/// The methods of [`Editing`] and [`Inspecting`] for any simulation. They do nothing where it lacks the trait.
impl dyn Simulation {
    pub(crate) fn use_tool(&mut self, tool: Option<(&str, Ray)>, edits: &mut Vec<Edit>) -> Result<()> {
        self.editing_mut().map_or(Ok(()), |editing| editing.use_tool(tool, edits))
    }

    pub(crate) fn templates(&self) -> Result<Vec<(&'static str, Edit)>> {
        self.editing().map_or(Ok(Vec::new()), Editing::templates)
    }

    pub(crate) fn edit_title(&self, edit: &Edit) -> Option<&'static str> {
        self.editing()?.edit_title(edit)
    }

    pub(crate) fn edit_marks(&self, edit: &Edit) -> Vec<Mark> {
        self.editing().map_or(Vec::new(), |editing| editing.edit_marks(edit))
    }

    pub(crate) fn edit_facts(&self, edit: &Edit) -> Vec<Fact> {
        self.editing().map_or(Vec::new(), |editing| editing.edit_facts(edit))
    }

    pub(crate) fn allows_tool(&self, tool: &Tool) -> bool {
        self.editing().is_none_or(|editing| editing.allows_tool(tool.id))
    }

    pub(crate) fn tool_has_option(&self, tool: &Tool, key: &str) -> bool {
        self.editing().is_none_or(|editing| editing.tool_has_option(tool.id, key))
    }

    pub(crate) fn tool_outline(&self, tool: &Tool, ray: &Ray) -> Option<Mark> {
        self.editing()?.tool_outline(tool, ray)
    }

    pub(crate) fn figure(&self, edit: &Edit, camera: &Camera) -> Option<Figure> {
        self.editing()?.figure(edit, camera)
    }

    pub(crate) fn dragged(&self, edit: &Edit, drag: &Drag) -> NewValues {
        self.editing().map_or(Vec::new(), |editing| editing.dragged(edit, drag))
    }

    pub(crate) fn body(&self) -> Option<Body> {
        self.editing()?.body()
    }

    pub(crate) fn presets(&self) -> &[Edit] {
        self.editing().map_or(&[], Editing::presets)
    }

    pub(crate) fn probe(&mut self, ray: Option<Ray>) -> Result<()> {
        self.inspecting().map_or(Ok(()), |inspecting| inspecting.probe(ray))
    }

    pub(crate) fn inspection(&mut self) -> Result<Option<Inspection>> {
        self.inspecting().map_or(Ok(None), Inspecting::inspection)
    }
}

/// A piece of work that is short enough for one submission.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slice {
    /// Roughly, in the operations of `Gpu::submission_work`.
    pub(crate) work: u64,
    pub(crate) is_last: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Converged,
    BlownUp,
    /// The precision that was chosen cannot give a right result.
    Imprecise,
}

/// How long a step is.
pub(crate) enum Stepping<'a> {
    Fixed(f64),
    /// The GPU finds each step's length, and keeps the time.
    Adaptive(&'a GpuClock),
}

/// The instant that a picture shows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    /// The time of the state.
    pub(crate) time: f64,
    /// How far before that the picture is, so that motion is smooth between steps.
    pub(crate) lag: f64,
}
