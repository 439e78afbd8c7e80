//! Shallow water on real or made terrain: floods, tides and tsunamis.

mod gauges;
mod load;
mod params;

use std::path::Path;

use self::gauges::PlacedGauge;
use self::params::{GAUGE, Params};
use super::shallow::setup::{Basin, Side};
use super::shallow::solver::{Solver, largest_grid};
use super::shallow::view::{self, Landscape, Relief, ViewParams};
use super::{Entry, Instrument, Measure, Moment, Scale, Simulation, Slice, Stepping};
use crate::Result;
use crate::formats::file;
use crate::formats::npy::Array;
use crate::formats::terrain::{self, Terrain};
use crate::gpu::{Commands, Gpu};
use crate::render::{Bounds, Legend, Viewport};
use crate::scene::{Scene, Schema};
use crate::words::rounded;

/// Kilograms a cubic metre.
const DENSITY: f64 = 1000.0;

pub(super) static ENTRY: Entry = Entry {
    schema: Schema { simulation: "water", params: &[Params::declared, ViewParams::declared], edits: &[GAUGE] },
    title: "Shallow water",
    tools: &[],
    controls: "quality view.show rain manning scheme view.exaggeration",
    probe_help: "",
    opens: |bytes| {
        terrain::is_terrain(bytes).then_some(("terrain.file", include_str!("../../../assets/bare-terrain.toml")))
    },
    capacity: |gpu| format!("a grid of up to {0} x {0} cells", largest_grid(gpu).isqrt()),
    start: |gpu, scene| Ok(Box::new(Water::start(gpu, scene)?)),
};

struct Water {
    gpu: Gpu,
    params: Params,
    look: ViewParams,
    terrain: Terrain,
    relief: Relief,
    solver: Solver,
    gauges: Vec<PlacedGauge>,
    /// Made when first needed, so that a run without pictures holds none of it.
    landscape: Option<Landscape>,
}

fn relief(basin: &Basin) -> Relief {
    let range = |values: &mut dyn Iterator<Item = f32>| {
        values.map(|value| [value; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    };
    let [lowest, highest] = range(&mut basin.bed.iter().copied()).unwrap_or_default();
    let mut levels =
        basin.bed.iter().zip(basin.depth()).filter(|(_, depth)| **depth > 0.0).map(|(bed, depth)| bed + depth);
    Relief {
        lowest,
        highest,
        deepest: basin.depth().iter().copied().fold(0.0, f32::max),
        surface: range(&mut levels).unwrap_or([lowest, highest]),
    }
}

impl Water {
    fn start(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        let params = Params::read(&scene.settings);
        let method = load::method(&params, None)?;
        let (terrain, basin) = load::basin(gpu, &params)?;
        Ok(Self {
            gpu: gpu.clone(),
            look: ViewParams::read(&scene.settings),
            gauges: gauges::place(scene, &terrain)?,
            solver: Solver::new(gpu, &basin, method, params.arrival_depth)?,
            relief: relief(&basin),
            params,
            terrain,
            landscape: None,
        })
    }
}

impl Simulation for Water {
    fn apply(&mut self, scene: &Scene) -> Result<()> {
        let (params, gauges) = (Params::read(&scene.settings), gauges::place(scene, &self.terrain)?);
        self.solver.reconfigure(load::method(&params, Some((&self.params, &self.solver.method)))?)?;
        (self.params, self.look, self.gauges) = (params, ViewParams::read(&scene.settings), gauges);
        Ok(())
    }

    fn step(&mut self, commands: &mut Commands<'_>) -> Result<Slice> {
        Ok(self.solver.step(commands))
    }

    fn stepping(&self) -> Stepping<'_> {
        Stepping::Adaptive(&self.solver.clock)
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
        let gauge = |gauge: &PlacedGauge| {
            Measure::new(
                &gauge.name,
                &gauge.name,
                Scale::Fitted,
                "The water's level at this gauge, in metres; the bed's where it is dry.",
            )
        };
        whole.into_iter().chain(self.gauges.iter().map(gauge)).collect()
    }

    fn measure(&mut self, commands: &mut Commands<'_>) -> Result<Slice> {
        self.solver.measure(commands)?;
        Ok(Slice { work: 0, is_last: true })
    }

    fn instruments(&self) -> Vec<Instrument<'_>> {
        let depth = |gauge: &PlacedGauge| (self.solver.state(), 4 * gauge.cell as u64..4 * gauge.cell as u64 + 4);
        std::iter::once(self.solver.sums()).chain(self.gauges.iter().map(depth)).collect()
    }

    fn interpret(&mut self, readings: &[f32]) -> Vec<f64> {
        let area = self.terrain.cell[0] * self.terrain.cell[1];
        let levels = self
            .gauges
            .iter()
            .zip(&readings[8..])
            .map(|(gauge, &depth)| f64::from(self.terrain.heights[gauge.cell]) + f64::from(depth));
        [area * f64::from(readings[0]), DENSITY * area * f64::from(readings[1])].into_iter().chain(levels).collect()
    }

    fn facts(&self) -> Vec<(&'static str, serde_json::Value)> {
        vec![("cell_size", self.terrain.cell.to_vec().into())]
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
        let mut maps = fields.iter().filter(|(name, _)| ["depth", "max_depth", "arrival_time"].contains(name));
        maps.try_for_each(|(name, map)| {
            file::write(&folder.join(format!("{name}.tif")), |out| self.terrain.encode_geotiff(&map.values, out))
        })
    }

    fn notices(&self) -> Vec<String> {
        let sides = self.solver.method.sides.iter().zip(self.solver.still_levels()).zip(load::SIDE_NAMES);
        let heights_for_levels = sides.filter_map(|((side, still), name)| match side {
            Side::Wave(series) if 2.0 * series[0][1].abs() < f64::from(still).abs() && (series[0][1] - f64::from(still)).abs() > 0.01 => Some(format!(
                "The wave on the {name} side starts at a level of {} m, and the water there stands at {} m. A wave's series gives levels, not heights above still water.",
                rounded(series[0][1]),
                rounded(still.into())
            )),
            _ => None,
        });
        self.terrain.notices.iter().cloned().chain(heights_for_levels).collect()
    }

    fn bounds(&self) -> Bounds {
        view::bounds(&self.solver.domain, &self.relief, &self.look)
    }

    fn draw(&mut self, commands: &mut Commands<'_>, viewport: &mut Viewport, moment: Moment) -> Result<()> {
        let landscape = self.landscape.take().map_or_else(|| Landscape::new(&self.gpu), Ok)?;
        self.landscape.insert(landscape).draw(
            commands,
            viewport,
            self.solver.bindings(),
            &self.solver.domain,
            &self.relief,
            &self.look,
            moment.time,
        )
    }

    fn legend(&self) -> Option<Legend> {
        self.landscape.as_ref()?.legend(&self.relief, &self.look)
    }
}
