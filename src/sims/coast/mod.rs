//! A sandy coast: wave groups, the currents that they drive, and the sand that both move.

pub(super) mod check;
mod import;
mod load;
mod model;
mod params;
mod reference;
mod report;
mod sea;
mod setup;
#[cfg(test)]
mod tests;
mod traffic;
mod uniforms;

use std::path::Path;
use std::sync::Arc;

use glam::DVec2;

use self::model::{Model, largest_grid};
use self::params::{FlowKeys, GridKeys, Params, SandKeys, TideKeys, WaveKeys};
use self::report::Budget;
use self::setup::Setup;
use self::uniforms::Sand;
use super::shallow::challenge::{ChallengeKeys, fix_challenge};
use super::shallow::edits::{BUILDING, FAULT, ROCK, SHAPE};
use super::shallow::instruments::budget;
use super::shallow::instruments::{GAUGE, GAUGE_LINE, PlacedSection, SECTION};
use super::shallow::shore::Shore;
use super::shallow::terrain::grid::Grid;
use super::shallow::terrain::params::Ground;
use super::shallow::tools::templates;
use super::shallow::tools::{self, Brush};
use super::shallow::town::TownKeys;
use super::shallow::view::{Surf, ViewParams};
use super::shallow::world::World;
use super::{
    Challenge, Chart, Drag, Drawing, Editing, Entry, Fact, Figure, Measure, Measuring, Moment, NewValues, PointValues,
    Readout, Reporting, Saved, Simulation, Slice, State, Stepping, Tool,
};
use crate::Result;
use crate::formats::npy::Array;
use crate::gpu::{Commands, Gpu};
use crate::render::{Bounds, Camera, Compass, Legend, Mark, Ray, Viewport};
use crate::scene::{Edit, Scene, Schema};

const SHORE: Shore = Shore { shader: "sims/coast/shore.wgsl", measures: &report::KEYS };
/// Water has arrived in a cell, for `arrival_time`, once it is this many metres deeper than at the start.
const ARRIVAL_DEPTH: f32 = 0.01;
/// The most drawn crests that pass in a second of real time. At the model's own pace they would flicker.
const CRESTS_A_SECOND: f64 = 0.3;

pub(super) static ENTRY: Entry = Entry {
    schema: Schema {
        simulation: "coast",
        params: &[
            WaveKeys::declared,
            TideKeys::declared,
            SandKeys::declared,
            FlowKeys::declared,
            params::own_defaults,
            Ground::declared,
            GridKeys::declared,
            TownKeys::declared,
            ViewParams::declared,
            Brush::declared,
            ChallengeKeys::declared,
        ],
        edits: &[SHAPE, ROCK, BUILDING, FAULT, GAUGE, GAUGE_LINE, SECTION],
    },
    title: "Waves and sand",
    how_it_works: include_str!("../../../assets/how/coast.txt"),
    units: ["m", "s"],
    tools: tools::COAST_TOOLS,
    controls: &["view.show", "waves.height", "waves.period", "waves.direction", "tide.level"],
    probe_help: "",
    opens: import::case,
    capacity: |gpu| format!("a grid of up to {0} x {0} cells with 12 directions", largest_grid(gpu, 12).isqrt()),
    load: |gpu, scene| {
        let start = load::InitialCoast::new(gpu, scene)?;
        Ok(Box::new(|gpu, scene| {
            fix_challenge(scene)?;
            Ok(Box::new(Coast::start(gpu, scene, start)?))
        }))
    },
};

struct Coast {
    setup: Setup,
    world: World,
    model: Model,
    /// The thickness of the sand in each cell of the terrain, before any edit.
    sand: Vec<f32>,
    budget: Budget,
    /// The time of the latest measurements.
    time: f64,
    duration: Option<f64>,
    pace: Option<f64>,
    /// Warnings about the other program's case that the scene was made from.
    case_notices: Vec<String>,
}

/// The section across the middle of the shore, for a scene that has none of its own.
fn profile(setup: &Setup, grid: &Grid, edits: &[Edit]) -> Option<PlacedSection> {
    let ends = [-0.5, 0.5].map(|way| (DVec2::splat(0.5) + way * setup.shoreline.onshore()) * grid.extent());
    SECTION.among(edits).next().is_none().then(|| PlacedSection::new("Profile".into(), ends, grid))
}

impl Coast {
    fn start(
        gpu: &Gpu,
        scene: &Scene,
        load::InitialCoast { setup, plan, sand, beginning }: load::InitialCoast,
    ) -> Result<Self> {
        let profile = profile(&setup, &plan.edited.grid, &scene.edits);
        let world = World::start(gpu, scene, plan, (setup.method.clone(), ARRIVAL_DEPTH), (SHORE, profile))?;
        let common = scene.common();
        let mut coast = Self {
            model: Model::new(gpu, &setup, &world.solver, &beginning)?,
            budget: Budget::default(),
            time: 0.0,
            duration: common.duration,
            pace: common.pace,
            case_notices: scene.notices.clone(),
            setup,
            world,
            sand,
        };
        coast.note_sea();
        Ok(coast)
    }

    /// Tells the view and the tools what sea to expect.
    fn note_sea(&mut self) {
        let (sea, params) = (&self.setup.sea, &self.setup.params);
        let mean_recorded = sea.mean_recorded();
        let energy = sea.states.iter().map(|state| state.energy).fold(0.0, f32::max);
        let energy = if sea.record.is_empty() { energy } else { mean_recorded };
        let time_scale = f64::from(params.time_scale());
        let true_rate = 1.0 / (time_scale * f64::from(sea.states[0].period));
        self.world.relief.surf = Some(Surf {
            tide: self.setup.tide_at(self.time) as f32,
            wave_height: 4.0 * (energy / params.flow.gravity).sqrt(),
            time_scale,
            crest_rate: self.pace.map_or(true_rate, |pace| true_rate.min(CRESTS_A_SECOND / pace)),
        });
    }
}

impl Simulation for Coast {
    fn apply(&mut self, scene: &Scene) -> Result<()> {
        let setup = self.setup.with(Params::read(&scene.settings))?;
        let prepared = self.model.prepare(&setup, !Arc::ptr_eq(&setup.sea, &self.setup.sea), &self.world.solver)?;
        let profile = profile(&setup, &self.world.edited.grid, &scene.edits);
        let is_edited = self.world.apply(scene, setup.method.clone(), profile)?;
        self.model.adopt(prepared, &setup);
        if is_edited {
            // Painted roughness moves the ground to another buffer.
            self.model.adopt(self.model.prepare(&setup, false, &self.world.solver)?, &setup);
            self.model.rebuild(&self.world.solver, Some(&load::built(&self.world.edited, &self.sand)))?;
        }
        self.setup = setup;
        self.duration = scene.common().duration;
        self.pace = scene.common().pace;
        self.note_sea();
        Ok(())
    }

    fn step(&mut self, commands: &mut Commands<'_>) -> Result<Slice> {
        let slice = self.model.step(commands, &mut self.world.solver);
        self.world.after_step(commands);
        Ok(slice)
    }

    fn stepping(&self) -> Stepping<'_> {
        Stepping::Adaptive(&self.world.solver.clock)
    }

    fn state(&self) -> State<'_> {
        let (mut state, shoreline) = (self.world.state(), self.setup.shoreline);
        state.parts.extend(self.model.parts());
        state.notes["first_sea"] = vec![shoreline.bed, shoreline.tide].into();
        state
    }

    fn restore(&mut self, saved: &Saved) -> Result<()> {
        [self.setup.shoreline.bed, self.setup.shoreline.tide] = saved.note("first_sea")?;
        let first_bed = saved.numbers::<Sand>("sand").map(|cells| cells.iter().map(|sand| sand.first_bed).collect());
        self.world.restore(saved, first_bed)?;
        saved.fill(&self.world.gpu, &self.model.parts())?;
        self.model.write_settings(&self.setup);
        Ok(())
    }

    fn workgroups(&self) -> u32 {
        self.world.solver.workgroups()
    }

    fn traffic(&self) -> super::Traffic<'_> {
        traffic::traffic(&self.setup, &self.world.solver)
    }

    fn diagnosis(&self) -> String {
        let Params { flow, sand, .. } = &self.setup.params;
        format!(
            "The water was moving impossibly fast. Lower courant from {} or sand.acceleration from {}, and start again",
            flow.courant, sand.acceleration
        )
    }

    fn notices(&self) -> Vec<String> {
        self.warnings()
    }

    fn editing(&self) -> Option<&dyn Editing> {
        Some(self)
    }

    fn editing_mut(&mut self) -> Option<&mut dyn Editing> {
        Some(self)
    }
}

impl Measuring for Coast {
    fn measures(&self) -> Vec<Measure> {
        report::measures().into_iter().chain(self.world.measures()).collect()
    }

    fn measure(&mut self, commands: &mut Commands<'_>) -> Result<Slice> {
        self.model.measure(commands, &self.world.solver)?;
        self.world.measure(commands, self.model.bindings())?;
        Ok(Slice { work: 0, is_last: true })
    }

    fn instruments(&self) -> Vec<Readout<'_>> {
        std::iter::once((self.model.sums(), 0..4 * Budget::READINGS as u64)).chain(self.world.readouts()).collect()
    }

    fn steps_between_readings(&self) -> Option<u64> {
        self.world.steps_between_readings()
    }

    fn interpret(&mut self, readings: &[f32], time: f64) -> Vec<f64> {
        let (sums, water) = readings.split_at(Budget::READINGS);
        let (placed, _) = self.world.interpret(water, time);
        self.budget = Budget::new(sums, &self.world.edited.grid, &self.setup);
        self.time = time;
        if let Some(surf) = &mut self.world.relief.surf {
            surf.tide = self.setup.tide_at(time) as f32;
        }
        self.budget.values().into_iter().chain([self.world.totals.volume]).chain(placed).collect()
    }
}

impl Reporting for Coast {
    fn facts(&self) -> Vec<(&'static str, serde_json::Value)> {
        [self.world.facts(), vec![("sand_budget", budget::as_json(&self.budget.lines()))]].concat()
    }

    fn account(&self) -> Option<(&'static str, Vec<Fact>)> {
        Some(("Sand budget (m³)", budget::as_facts(&self.budget.lines())))
    }

    fn challenge(&self) -> Option<Challenge> {
        self.world.challenge()
    }

    fn charts(&self) -> Vec<Chart> {
        [self.section_charts(), self.world.instruments.spectra()].concat()
    }

    fn fields(&self) -> Result<Vec<(&'static str, Array)>> {
        self.all_fields()
    }

    fn precise_fields(&self) -> Result<Vec<(&'static str, Array<f64>)>> {
        Ok(vec![("level", self.world.level()?)])
    }

    fn export(&self, fields: &[(&'static str, Array)], folder: &Path) -> Result<()> {
        self.write_files(fields, folder)
    }
}

impl Drawing for Coast {
    fn caption(&self) -> Option<&'static str> {
        let caption =
            "Single crests are an illustration. The model gives their height and direction, and where they break.";
        (!self.world.tool_context().is_map).then_some(caption)
    }

    fn bounds(&self) -> Bounds {
        self.world.bounds()
    }

    fn draw(&mut self, commands: &mut Commands<'_>, viewport: &mut Viewport, moment: Moment) -> Result<()> {
        self.world.draw(commands, viewport, self.model.bindings(), moment.time)
    }

    fn legend(&self) -> Option<Legend> {
        self.world.legend()
    }

    fn compass(&self, middle: &Ray) -> Option<Compass> {
        let turn = glam::Vec2::from_angle(-self.setup.params.grid.rotation.to_radians() as f32);
        self.world.compass(middle).map(|compass| Compass { north: turn.rotate(compass.north), ..compass })
    }

    fn under(&self, ray: &Ray) -> Option<[glam::Vec3; 2]> {
        self.world.under(ray)
    }

    fn line_between(&self, ends: [[glam::Vec3; 2]; 2]) -> Vec<Option<glam::Vec3>> {
        self.world.line_between(ends)
    }

    fn values_under(&mut self, ray: &Ray) -> Result<Option<PointValues>> {
        self.world.values_under(ray, self.model.bindings())
    }

    fn locate(&mut self, cells: &[u32]) -> Result<Vec<glam::Vec3>> {
        Ok(self.world.locate(cells))
    }

    fn marks(&self) -> Vec<Mark> {
        self.world.marks()
    }
}

impl Editing for Coast {
    fn templates(&self) -> Result<Vec<(&'static str, Edit)>> {
        let rock = ("Wall of rock", templates::rock(&self.world.tool_context())?);
        Ok(std::iter::once(rock).chain(self.world.templates()?).collect())
    }

    fn edit_title(&self, edit: &Edit) -> Option<&'static str> {
        self.world.edit_title(edit)
    }

    fn edit_facts(&self, edit: &Edit) -> Vec<Fact> {
        self.world.facts_about(edit)
    }

    fn allows_tool(&self, id: &str) -> bool {
        self.world.allows_tool(id)
    }

    fn edit_marks(&self, edit: &Edit) -> Vec<Mark> {
        self.world.edit_marks(edit)
    }

    fn tool_has_option(&self, id: &str, key: &str) -> bool {
        self.world.tool_has_option(id, key)
    }

    fn tool_outline(&self, tool: &Tool, ray: &Ray) -> Option<Mark> {
        self.world.tool_outline(tool, ray)
    }

    fn figure(&self, edit: &Edit, camera: &Camera) -> Option<Figure> {
        self.world.figure(edit, camera)
    }

    fn presets(&self) -> &[Edit] {
        self.world.presets()
    }

    fn dragged(&self, edit: &Edit, drag: &Drag) -> NewValues {
        self.world.dragged(edit, drag)
    }

    fn use_tool(&mut self, tool: Option<(&str, Ray)>, edits: &mut Vec<Edit>) -> Result<()> {
        if self.world.apply_tool(tool, edits)? { self.model.rebuild(&self.world.solver, None) } else { Ok(()) }
    }
}
