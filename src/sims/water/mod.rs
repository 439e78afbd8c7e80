//! Shallow water on real or made terrain: floods, tides and tsunamis.

mod exact;
mod first_waves;
mod method;
mod params;
pub(super) mod preview;
mod report;
mod soil;
mod start;
#[cfg(test)]
mod tests;
mod wave_keys;
mod wave_notices;

use std::path::Path;

use glam::{DVec2, Vec2};

use self::exact::{Case, Solution};
use self::params::Params;
use self::soil::{Soil, SoilNotices};
use self::start::InitialWater;
use super::shallow::challenge::{ChallengeKeys, fix_challenge};
use super::shallow::edits::{BUILDING, FAULT, SHAPE};
use super::shallow::instruments::budget;
use super::shallow::instruments::{GAUGE, GAUGE_LINE, PlacedSection, SECTION, depths};
use super::shallow::shore::Shore;
use super::shallow::solver::largest_grid;
use super::shallow::solver::method::{Method, Scheme};
use super::shallow::terrain::grid::Grid;
use super::shallow::terrain::params::Ground;
use super::shallow::tools::{self, Brush};
use super::shallow::town::TownKeys;
use super::shallow::view::ViewParams;
use super::shallow::world::World;
use super::{
    Challenge, Chart, Drawing, Editing, Entry, Fact, Measure, Measuring, Moment, PointValues, Readout, Reporting,
    Saved, Scale, Simulation, Slice, State, Stepping,
};
use crate::Result;
use crate::formats::npy::Array;
use crate::formats::terrain;
use crate::gpu::{Bindings, Commands, Gpu};
use crate::render::{Bounds, Compass, Legend, Mark, Ray, Viewport};
use crate::scene::{Scene, Schema};

/// The density of water, in kilograms per cubic metre.
const DENSITY: f64 = 1000.0;
/// On an ocean's coarse cells, a crest passes a gauge in about ten steps.
const STEPS_THAT_RESOLVE_A_TSUNAMI: u64 = 2;

pub(super) static ENTRY: Entry = Entry {
    schema: Schema {
        simulation: "water",
        params: &[
            Params::declared,
            wave_keys::declared,
            Ground::declared,
            TownKeys::declared,
            ViewParams::declared,
            Brush::declared,
            ChallengeKeys::declared,
        ],
        edits: &[SHAPE, BUILDING, FAULT, GAUGE, GAUGE_LINE, SECTION],
    },
    title: "Shallow water",
    how_it_works: include_str!("../../../assets/how/water.txt"),
    units: ["m", "s"],
    tools: tools::TOOLS,
    controls: &["quality", "view.show", "rain", "manning", "scheme", "view.exaggeration"],
    probe_help: "",
    opens: |path, bytes| {
        let text = include_str!("../../../assets/bare-terrain.toml");
        terrain::is_terrain(path, bytes).then(|| Scene::around_file(&ENTRY.schema, path, "terrain.file", text))
    },
    capacity: |gpu| format!("a grid of up to {0} x {0} cells", largest_grid(gpu).isqrt()),
    load: |gpu, scene| {
        let start = InitialWater::new(gpu, scene)?;
        Ok(Box::new(|gpu, scene| {
            fix_challenge(scene)?;
            Ok(Box::new(Water::start(gpu, scene, start)?))
        }))
    },
};

struct Water {
    params: Params,
    world: World,
    exact: Option<Solution>,
    first_gravity: f32,
    series_notices: Vec<String>,
    soil_notices: SoilNotices,
}

/// The section along the middle of the grid that an exact solution is drawn over.
fn flume(params: &Params, grid: &Grid) -> Option<PlacedSection> {
    let ends = [DVec2::new(0.0, 0.5), DVec2::new(1.0, 0.5)].map(|share| share * grid.extent());
    (params.exact != Case::None).then(|| PlacedSection::new("Flume".into(), ends, grid))
}

impl Water {
    fn start(gpu: &Gpu, scene: &Scene, start: InitialWater) -> Result<Self> {
        let InitialWater { params, method, plan, soil, notices } = start;
        let (basin, flume) = (&plan.basin, flume(&params, &plan.edited.grid));
        let stations = flume.as_ref().map(|flume| report::stations(flume, &basin.bed, |cell| basin.depth[cell]));
        let exact = stations.map_or(Ok(None), |stations| Solution::new(params.exact, &stations, &method))?;
        let mut world = World::start(gpu, scene, plan, (method, params.arrival_depth), (Shore::CALM, flume))?;
        let soil_notices = soil.lay_on(&mut world)?;
        if let Some(start) = params.boat_start {
            let place = world.edited.grid.locate(start, "boat.start")?.as_vec2();
            world.solver.launch(Some([place, Vec2::from_angle(params.boat_heading.to_radians())]))?;
        }
        Ok(Self { first_gravity: params.gravity, params, world, exact, series_notices: notices, soil_notices })
    }
}

impl Simulation for Water {
    fn apply(&mut self, scene: &Scene) -> Result<()> {
        let params = Params::read(&scene.settings);
        let mut notices = self.series_notices.clone();
        let earlier = Some((&self.params, &self.world.solver.method));
        let method = method::read(&params, &scene.settings, &self.world.edited.grid, earlier, &mut notices)?;
        let soil = Soil::read(&params, Some((&self.params, &self.soil_notices)), &self.world.terrain)?;
        self.world.apply(scene, method, flume(&params, &self.world.edited.grid))?;
        self.soil_notices = soil.lay_on(&mut self.world)?;
        self.params = params;
        self.series_notices = notices;
        Ok(())
    }

    fn step(&mut self, commands: &mut Commands<'_>) -> Result<Slice> {
        let slice = self.world.solver.step(commands);
        self.world.after_step(commands);
        Ok(slice)
    }

    fn stepping(&self) -> Stepping<'_> {
        Stepping::Adaptive(&self.world.solver.clock)
    }

    fn state(&self) -> State<'_> {
        self.world.state()
    }

    fn restore(&mut self, saved: &Saved) -> Result<()> {
        self.world.restore(saved, saved.numbers("bed"))
    }

    fn workgroups(&self) -> u32 {
        self.world.solver.workgroups()
    }

    fn traffic(&self) -> super::Traffic<'_> {
        self.world.solver.traffic()
    }

    fn diagnosis(&self) -> String {
        let Method { scheme, courant, is_dispersive, .. } = self.world.solver.method;
        let cure = match scheme {
            _ if is_dispersive => "Lower it, or turn dispersion off, which is not meant for torrents".to_owned(),
            _ if courant > scheme.safe_courant() => format!("Lower it to {}", scheme.safe_courant()),
            Scheme::Hancock => "Lower it, or set scheme = kp07".to_owned(),
            _ => "Lower it, or choose an integrator with more stages".to_owned(),
        };
        format!(
            "The water was moving impossibly fast, as it does when steps are too long for the scheme. The Courant number (courant) is {courant}. {cure}, and start again"
        )
    }

    fn notices(&self) -> Vec<String> {
        self.warnings()
    }

    fn editing(&self) -> Option<&dyn Editing> {
        Some(&self.world)
    }

    fn editing_mut(&mut self) -> Option<&mut dyn Editing> {
        Some(&mut self.world)
    }
}

impl Measuring for Water {
    fn measures(&self) -> Vec<Measure> {
        let whole = [
            Measure::new("volume", "Volume", Scale::FromZero, "All the water on the grid, in cubic metres.").unit("m³"),
            Measure::new(
                "energy",
                "Energy",
                Scale::FromZero,
                "The water's kinetic energy, and its potential energy above the lowest bed, in joules.",
            )
            .unit("J"),
        ];
        let error = self.exact.as_ref().map(|_| {
            let help = "The mean difference from the exact depth, as a share of the mean depth.";
            Measure::new("exact_error", "Error", Scale::FromZero, help)
        });
        whole.into_iter().chain(self.world.measures()).chain(error).collect()
    }

    fn measure(&mut self, commands: &mut Commands<'_>) -> Result<Slice> {
        self.world.measure(commands, Bindings::default())?;
        Ok(Slice { work: 0, is_last: true })
    }

    fn instruments(&self) -> Vec<Readout<'_>> {
        self.world.readouts().into()
    }

    fn steps_per_sample(&self) -> u64 {
        let has_maker = self.world.solver.method.sides.iter().any(|side| side.waves().is_some());
        match self.world.edited.grid.sphere {
            _ if has_maker => self.world.steps_that_resolve_waves(),
            Some(_) => STEPS_THAT_RESOLVE_A_TSUNAMI,
            None => super::USUAL_STEPS_PER_SAMPLE,
        }
    }

    fn steps_between_readings(&self) -> Option<u64> {
        self.world.steps_between_readings()
    }

    fn interpret(&mut self, readings: &[f32], time: f64) -> Vec<f64> {
        let (placed, sections) = self.world.interpret(readings, time);
        let error = |exact: Vec<f64>| exact::error(&depths(&sections[0]), &exact);
        let error = self.exact.as_ref().map(|_| self.exact_depths(time).map_or(f64::NAN, error));
        let whole = [self.world.totals.volume, DENSITY * self.world.totals.energy];
        whole.into_iter().chain(placed).chain(error).collect()
    }
}

impl Reporting for Water {
    fn facts(&self) -> Vec<(&'static str, serde_json::Value)> {
        [self.world.facts(), vec![("budget", budget::as_json(&self.budget()))]].concat()
    }

    fn account(&self) -> Option<(&'static str, Vec<Fact>)> {
        Some(("Water budget (m³)", budget::as_facts(&self.budget())))
    }

    fn challenge(&self) -> Option<Challenge> {
        self.world.challenge()
    }

    fn charts(&self) -> Vec<Chart> {
        [self.section_charts(), self.world.instruments.spectra()].concat()
    }

    fn fields(&self) -> Result<Vec<(&'static str, Array)>> {
        self.world.fields()
    }

    fn precise_fields(&self) -> Result<Vec<(&'static str, Array<f64>)>> {
        Ok(vec![("level", self.world.level()?)])
    }

    fn export(&self, fields: &[(&'static str, Array)], folder: &Path) -> Result<()> {
        self.write_files(fields, folder)
    }
}

impl Drawing for Water {
    fn bounds(&self) -> Bounds {
        self.world.bounds()
    }

    fn draw(&mut self, commands: &mut Commands<'_>, viewport: &mut Viewport, moment: Moment) -> Result<()> {
        self.world.draw(commands, viewport, Bindings::default(), moment.time)
    }

    fn legend(&self) -> Option<Legend> {
        self.world.legend()
    }

    fn compass(&self, middle: &Ray) -> Option<Compass> {
        self.world.compass(middle)
    }

    fn under(&self, ray: &Ray) -> Option<[glam::Vec3; 2]> {
        self.world.under(ray)
    }

    fn distance(&self, from: glam::Vec3, to: glam::Vec3) -> f64 {
        self.world.edited.grid.distance(from.truncate().as_dvec2(), to.truncate().as_dvec2())
    }

    fn line_between(&self, ends: [[glam::Vec3; 2]; 2]) -> Vec<Option<glam::Vec3>> {
        self.world.line_between(ends)
    }

    fn is_globe(&self) -> bool {
        self.world.globe().is_some()
    }

    fn values_under(&mut self, ray: &Ray) -> Result<Option<PointValues>> {
        self.world.values_under(ray, Bindings::default())
    }

    fn locate(&mut self, cells: &[u32]) -> Result<Vec<glam::Vec3>> {
        Ok(self.world.locate(cells))
    }

    fn marks(&self) -> Vec<Mark> {
        self.world.marks()
    }
}
