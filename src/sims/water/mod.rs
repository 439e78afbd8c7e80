//! Shallow water on real or made terrain: floods, tides and tsunamis.

mod exact;
mod load;
mod params;
mod report;
#[cfg(test)]
pub(super) mod tests;

use std::path::Path;

use glam::DVec2;

use self::exact::{Case, Solution};
use self::params::Params;
use super::shallow::grid::Grid;
use super::shallow::instruments::{GAUGE, Instruments, PlacedSection, SECTION};
use super::shallow::ledger::Totals;
use super::shallow::site::Site;
use super::shallow::solver::{Solver, largest_grid};
use super::shallow::tools::{self, Brush, Hand};
use super::shallow::view::{self, Frame, Landscape, Relief, Show, Tracers, ViewParams};
use super::shallow::works::{Cover, FAULT, SHAPE, Shape, Works};
use super::{Chart, Entry, Fact, Instrument, Measure, Moment, Scale, Simulation, Slice, Stepping};
use crate::Result;
use crate::formats::npy::Array;
use crate::formats::terrain::{self, Terrain};
use crate::gpu::{Commands, Gpu};
use crate::render::{Bounds, Legend, Mark, Ray, Viewport};
use crate::scene::{Edit, Scene, Schema};

/// Kilograms a cubic metre.
const DENSITY: f64 = 1000.0;

pub(super) static ENTRY: Entry = Entry {
    schema: Schema {
        simulation: "water",
        params: &[Params::declared, ViewParams::declared, Brush::declared],
        edits: &[SHAPE, FAULT, GAUGE, SECTION],
    },
    title: "Shallow water",
    tools: tools::TOOLS,
    controls: "quality view.show rain manning scheme view.exaggeration",
    probe_help: "",
    opens: |_, bytes| {
        terrain::is_terrain(bytes).then_some(("terrain.file", include_str!("../../../assets/bare-terrain.toml")))
    },
    capacity: |gpu| format!("a grid of up to {0} x {0} cells", largest_grid(gpu).isqrt()),
    load: |gpu, scene| {
        let start = load::Start::new(gpu, scene)?;
        Ok(Box::new(|gpu, scene| Ok(Box::new(Water::start(gpu, scene, start)?))))
    },
};

struct Water {
    gpu: Gpu,
    params: Params,
    look: ViewParams,
    brush: Brush,
    edits: Vec<Edit>,
    /// Its heights have moved to `works`.
    terrain: Terrain,
    works: Works,
    /// See [`Site::levels`].
    levels: Vec<f32>,
    relief: Relief,
    solver: Solver,
    instruments: Instruments,
    exact: Option<Solution>,
    start_volume: f64,
    totals: Totals,
    hand: Hand,
    pouring: Option<(f64, Cover)>,
    tracers: Option<Tracers>,
    /// Made when first needed, so that a run without pictures holds none of it.
    landscape: Option<Landscape>,
}

/// The section along the middle of the grid that an exact solution is drawn over.
fn flume(params: &Params, grid: &Grid) -> Option<PlacedSection> {
    let ends = [DVec2::new(0.0, 0.5), DVec2::new(1.0, 0.5)].map(|share| share * grid.extent());
    (params.exact != Case::None).then(|| PlacedSection::new("Flume".into(), ends, grid))
}

impl Water {
    fn start(gpu: &Gpu, scene: &Scene, start: load::Start) -> Result<Self> {
        let load::Start { params, method, terrain, works, basin, still_levels } = start;
        let (look, flume) = (ViewParams::read(&scene.settings), flume(&params, &works.grid));
        let stations = flume.as_ref().map(|flume| report::stations(flume, &basin.bed, |cell| basin.water[cell]));
        let exact = stations.map_or(Ok(None), |stations| Solution::new(params.exact, &stations, &method))?;
        let instruments = Instruments::new(gpu, &works.grid, &scene.edits, flume, &[])?;
        let mut solver = Solver::new(gpu, &basin, method, params.arrival_depth)?;
        if !scene.edits.is_empty() {
            solver.rest_at(still_levels)?;
            solver.touch(&works.painted(), works.outline())?;
            solver.set_inflows(&works.inflows(None))?;
        }
        let level = |(bed, &depth): (&f32, &f32)| if depth > 0.0 { bed + depth } else { f32::NEG_INFINITY };
        let levels: Vec<f32> = basin.bed.iter().zip(basin.depth()).map(level).collect();
        let volume =
            works.grid.cell.element_product() * basin.depth().iter().map(|&depth| f64::from(depth)).sum::<f64>();
        Ok(Self {
            gpu: gpu.clone(),
            brush: Brush::read(&scene.settings),
            edits: scene.edits.clone(),
            relief: Relief::new(&solver.bed(), &levels, basin.depth()),
            tracers: look.has_tracers().then(|| Tracers::new(gpu, &solver)).transpose()?,
            start_volume: volume,
            totals: Totals { volume, ..Totals::default() },
            hand: Hand::default(),
            pouring: None,
            landscape: None,
            params,
            look,
            terrain,
            works,
            levels,
            solver,
            instruments,
            exact,
        })
    }

    fn site(&self) -> Site<'_> {
        let domain = &self.solver.domain;
        Site {
            works: &self.works,
            levels: &self.levels,
            frame: Frame::new(domain, &self.relief, &self.look),
            is_map: self.look.show != Show::Landscape,
            deep: self.relief.deep(domain).into(),
            gravity: domain.gravity.into(),
        }
    }

    fn rebuild(&mut self, works: Works) -> Result<()> {
        let (touches, inflows) = (works.changes_from(&self.works), works.inflows(self.pouring.as_ref()));
        if !touches.is_empty() {
            self.solver.touch(&touches, works.outline())?;
            self.relief.dug_to(self.solver.bed().lowest);
        }
        self.works = works;
        self.solver.set_inflows(&inflows)
    }
}

impl Simulation for Water {
    fn apply(&mut self, scene: &Scene) -> Result<()> {
        let (gpu, params, look) = (&self.gpu.clone(), Params::read(&scene.settings), ViewParams::read(&scene.settings));
        let method = load::method(&params, Some((&self.params, &self.solver.method)))?;
        let edited = || {
            let (grid, earlier) = (&self.works.grid, &self.instruments.gauges);
            Ok((
                self.works.with(&scene.edits)?,
                Instruments::new(gpu, grid, &scene.edits, flume(&params, grid), earlier)?,
            ))
        };
        let edited: Option<(Works, Instruments)> = (scene.edits != self.edits).then(edited).transpose()?;
        if look.has_tracers() != self.tracers.is_some() {
            self.tracers = look.has_tracers().then(|| Tracers::new(gpu, &self.solver)).transpose()?;
        }
        self.solver.reconfigure(method)?;
        if let Some((works, mut instruments)) = edited {
            self.rebuild(works)?;
            instruments.carry_on_from(&mut self.instruments)?;
            (self.instruments, self.edits) = (instruments, scene.edits.clone());
        }
        (self.params, self.look, self.brush) = (params, look, Brush::read(&scene.settings));
        Ok(())
    }

    fn step(&mut self, commands: &mut Commands<'_>) -> Result<Slice> {
        let slice = self.solver.step(commands);
        self.tracers.iter().for_each(|tracers| tracers.drift(commands, &self.solver));
        Ok(slice)
    }

    fn stepping(&self) -> Stepping<'_> {
        Stepping::Adaptive(&self.solver.clock)
    }

    fn workgroups(&self) -> u32 {
        self.solver.workgroups()
    }

    fn diagnosis(&self) -> String {
        let cure = if self.params.courant > 0.45 {
            "Lower it to 0.45"
        } else {
            "Lower it, or choose an integrator with more stages"
        };
        format!(
            "The water was moving impossibly fast, as it does when steps are too long for the scheme. The Courant number (courant) is {}. {cure}, and start again",
            self.params.courant
        )
    }

    fn measures(&self) -> Vec<Measure> {
        let whole = [
            Measure::new("volume", "Volume", Scale::FromZero, "All the water on the grid, in cubic metres."),
            Measure::new(
                "energy",
                "Energy",
                Scale::FromZero,
                "The water's kinetic energy, and its potential energy above the lowest bed, in joules.",
            ),
        ];
        let error = self.exact.as_ref().map(|_| {
            let help = "The mean difference from the exact depth, as a share of the mean depth.";
            Measure::new("exact_error", "Error", Scale::FromZero, help)
        });
        whole.into_iter().chain(self.instruments.gauges.iter().map(|gauge| gauge.measure())).chain(error).collect()
    }

    fn measure(&mut self, commands: &mut Commands<'_>) -> Result<Slice> {
        self.solver.measure(commands)?;
        self.instruments.read(commands, &self.solver)?;
        Ok(Slice { work: 0, is_last: true })
    }

    fn instruments(&self) -> Vec<Instrument<'_>> {
        vec![self.solver.sums(), self.instruments.readings()]
    }

    fn interpret(&mut self, readings: &[f32], time: f64) -> Vec<f64> {
        let (sums, cells) = readings.split_at(Totals::READINGS);
        self.totals = Totals::new(sums, &self.solver.domain, self.works.grid.cell.element_product());
        self.relief.note(&self.totals);
        let depths = self.instruments.note_depths(cells, time);
        let error = self
            .exact
            .as_ref()
            .map(|_| self.exact_depths(time).map_or(f64::NAN, |exact| exact::error(&depths[0], &exact)));
        let whole = [self.totals.volume, DENSITY * self.totals.energy];
        whole.into_iter().chain(self.instruments.values(cells, &self.works.bed)).chain(error).collect()
    }

    fn facts(&self) -> Vec<(&'static str, serde_json::Value)> {
        vec![("cell_size", self.terrain.cell.to_vec().into()), ("budget", self.budget_as_json())]
    }

    fn account(&self) -> Option<(&'static str, Vec<Fact>)> {
        Some(("Water budget (m³)", self.budget()))
    }

    fn charts(&self) -> Vec<Chart> {
        self.section_charts()
    }

    fn fields(&self) -> Result<Vec<(&'static str, Array)>> {
        let [bed, water, peaks] = self.solver.read()?;
        let cells = bed.len();
        let planes = std::iter::once(&bed[..]).chain(water.chunks(cells)).chain(peaks.chunks(cells));
        let shape = vec![self.terrain.size[1] as usize, self.terrain.size[0] as usize];
        let names = ["bed", "depth", "discharge_x", "discharge_y", "max_depth", "arrival_time"];
        let value = |name: &str, value: f32| if name == "arrival_time" && value < 0.0 { -1.0 } else { value };
        Ok(names
            .into_iter()
            .zip(planes)
            .map(|(name, plane)| {
                (name, Array { shape: shape.clone(), values: plane.iter().map(|&raw| value(name, raw)).collect() })
            })
            .collect())
    }

    fn export(&self, fields: &[(&'static str, Array)], folder: &Path) -> Result<()> {
        self.write_files(fields, folder)
    }

    fn notices(&self) -> Vec<String> {
        self.warnings()
    }

    fn bounds(&self) -> Bounds {
        view::bounds(&self.solver.domain, &self.relief, &self.look)
    }

    fn draw(&mut self, commands: &mut Commands<'_>, viewport: &mut Viewport, moment: Moment) -> Result<()> {
        self.instruments.glance(commands, &self.solver)?;
        let landscape = self.landscape.take().map_or_else(|| Landscape::new(&self.gpu), Ok)?;
        let water = self.tracers.iter().fold(self.solver.bindings(), |bindings, tracers| tracers.bind(bindings));
        self.landscape.insert(landscape).draw(
            commands,
            viewport,
            water,
            &self.solver.domain,
            &self.relief,
            &self.look,
            moment.time,
        )
    }

    fn legend(&self) -> Option<Legend> {
        self.landscape.as_ref()?.legend()
    }

    fn marks(&self) -> Vec<Mark> {
        let site = self.site();
        let placed = if self.look.labels { site.marks(&self.instruments) } else { Vec::new() };
        placed.into_iter().chain(self.hand.mark(&site)).collect()
    }

    fn templates(&self) -> Result<Vec<(&'static str, Edit)>> {
        tools::templates(&self.site())
    }

    fn edit_title(&self, edit: &Edit) -> Option<&'static str> {
        (edit.kind == SHAPE.name).then(|| Shape::read(&edit.settings).title())
    }

    fn edit_marks(&self, edit: &Edit) -> Vec<Mark> {
        if edit.kind == SHAPE.name { self.site().outline(&Shape::read(&edit.settings)) } else { Vec::new() }
    }

    fn use_tool(&mut self, tool: Option<(&str, Ray)>, edits: &mut Vec<Edit>) -> Result<()> {
        let mut hand = std::mem::take(&mut self.hand);
        let site = self.site();
        let (splash, pouring) = (hand.act(tool, &site, &self.brush, edits)?, hand.pouring(&site));
        self.hand = hand;
        if !splash.is_empty() {
            self.solver.touch(&splash, self.solver.bed())?;
        }
        if pouring != self.pouring {
            self.solver.set_inflows(&self.works.inflows(pouring.as_ref()))?;
            self.pouring = pouring;
        }
        Ok(())
    }
}
