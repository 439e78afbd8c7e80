//! A gauge line, which measures the discharge across a river.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{DVec2, IVec2};

use crate::Result;
use crate::error::bad_input;
use crate::formats::series;
use crate::gpu::{Commands, Gpu, Source, shader_struct};
use crate::platform::Disk;
use crate::scene::{EditKind, Param, params};
use crate::sims::shallow::edits::COORDINATES;
use crate::sims::shallow::solver::Solver;
use crate::sims::shallow::solver::method::Scheme;
use crate::sims::shallow::solver::uniforms::Step;
use crate::sims::shallow::terrain::grid::Grid;
use crate::sims::{Charted, Measure, Readout, Scale};
use crate::words::rounded;

params! {
    pub(crate) struct GaugeLine {
        name: Option<String> = Param::text("name").label("Name").help("Its column in series.csv; q1, q2 and so on if unset."),
        from: Option<[f64; 2]> = Param::pair("from", COORDINATES).label("Left bank")
            .help("Its end on the left bank, looking downstream, as x and y in the terrain's coordinates."),
        to: Option<[f64; 2]> = Param::pair("to", COORDINATES).label("Right bank")
            .help("Its end on the right bank. Water that crosses the other way counts as negative."),
        measured: Option<PathBuf> = Param::file("measured").label("Measured series")
            .help("A file of times and discharges that were measured here, to plot beside it."),
        measured_column: Option<u32> = Param::whole("measured_column", None, 1..=10_000).label("Its column")
            .shown(|settings| GaugeLine::read(settings).measured.is_some())
            .help("Which column of that file holds the discharges, counted from 1; the one after the time if unset."),
    }
}

pub(crate) const GAUGE_LINE: EditKind = EditKind { name: "gauge_line", params: GaugeLine::declared };

shader_struct! {
    /// Mirrors `cross_lines.wgsl`, which describes the fields.
    pub(crate) struct Crossing {
        place: IVec2,
        axis: u32,
        width: f32,
    }
}

pub(crate) struct PlacedGaugeLine {
    keys: GaugeLine,
    pub(crate) name: String,
    pub(crate) ends: [DVec2; 2],
    pub(crate) colour: [u8; 3],
    crossings: Vec<Crossing>,
    measured: Arc<[[f64; 2]]>,
    /// The latest discharge and the one of greatest size so far, once there has been a measurement.
    pub(super) now_and_peak: Option<[f64; 2]>,
}

impl PlacedGaugeLine {
    /// If one of the `earlier` lines has the same keys, its measured series is reused and the file is not read again.
    pub(super) fn new(keys: GaugeLine, name: String, colour: [u8; 3], grid: &Grid, earlier: &[Self]) -> Result<Self> {
        let (from, to) = keys.from.zip(keys.to).filter(|(from, to)| from != to).ok_or_else(|| {
            bad_input!("gauge line \"{name}\" needs two different ends, as from = [x, y] and to = [x, y]")
        })?;
        let what = format!("an end of gauge line \"{name}\"");
        let ends = [grid.locate(from, &what)?, grid.locate(to, &what)?];
        let measured = match (earlier.iter().find(|other| other.keys == keys), &keys.measured) {
            (Some(other), _) => Arc::clone(&other.measured),
            (None, None) => Arc::default(),
            (None, Some(path)) => series::read(&Disk, path, keys.measured_column)?.rows.into(),
        };
        let now_and_peak = earlier.iter().find(|other| other.ends == ends).and_then(|other| other.now_and_peak);
        Ok(Self { keys, name, ends, colour, crossings: crossings(ends, grid), measured, now_and_peak })
    }

    pub(crate) fn measure(&self) -> Measure {
        let charted = Charted {
            title: "Hydrograph",
            axes: ["Time (s)", "Discharge (m³/s)"],
            // Unlike the middle, this point also moves when the line is turned round.
            place: self.ends[0].lerp(self.ends[1], 0.25).into(),
            colour: self.colour,
            measured: Arc::clone(&self.measured),
        };
        let help = "The water that crosses this line along its arrow, in cubic metres a second.";
        Measure { charted: Some(charted), unit: "m³/s", ..Measure::new(&self.name, &self.name, Scale::Fitted, help) }
    }

    /// The text on its pin, such as "Bridge: 12.0 m³/s, peak 31.4 m³/s".
    pub(crate) fn pin_label(&self) -> String {
        let Some([now, peak]) = self.now_and_peak else { return self.name.clone() };
        // Still water has a discharge of rounding errors.
        let [now, peak] =
            [now, peak].map(|value| if value.abs() < 1e-6_f64.max(1e-3 * peak.abs()) { 0.0 } else { value });
        format!("{}: {} m³/s, peak {} m³/s", self.name, rounded(now), rounded(peak))
    }

    /// Adds up the discharges of its own faces, which it takes from the front of `faces`.
    pub(super) fn record(&mut self, faces: &mut impl Iterator<Item = f32>) -> f64 {
        // Adding zero turns -0 into 0.
        let now = faces.take(self.crossings.len()).map(f64::from).sum::<f64>() + 0.0;
        let peak = self.now_and_peak.map(|[_, peak]| peak).filter(|peak| peak.abs() > now.abs());
        self.now_and_peak = Some([now, peak.unwrap_or(now)]);
        now
    }
}

/// The faces that make a staircase along a line, between the corners of cells that are nearest to its ends. No water
/// can pass such a staircase without crossing a face, and there is always at least one.
fn crossings([from, to]: [DVec2; 2], grid: &Grid) -> Vec<Crossing> {
    let [from, to] = [from, to].map(|end| end / grid.cell);
    let [mut corner, mut last] = [from, to].map(|end| end.round().as_ivec2());
    let along = to - from;
    if corner == last {
        let axis = along.abs().max_position();
        let low = (from.midpoint(to)[axis] as i32).min(grid.size[axis] as i32 - 1);
        (corner[axis], last[axis]) = if along[axis] > 0.0 { (low, low + 1) } else { (low + 1, low) };
    }
    let mut crossings = Vec::new();
    while corner != last {
        let ways = [IVec2::X, IVec2::Y].map(|axis| axis * (last - corner).signum());
        let miss = |way: &IVec2| along.perp_dot((corner + *way).as_dvec2() - from).abs();
        let way = ways.into_iter().filter(|&way| way != IVec2::ZERO).min_by(|a, b| miss(a).total_cmp(&miss(b)));
        let way = way.unwrap_or(last - corner);
        let sides = grid.cell * DVec2::new(grid.width_at(corner.as_dvec2() * grid.cell), 1.0);
        // The line runs from the left bank to the right, so downstream is a quarter turn anticlockwise from it.
        let width = way.perp().element_sum() as f32 * way.as_dvec2().abs().dot(sides) as f32;
        crossings.push(Crossing { place: corner.min(corner + way), axis: u32::from(way.x != 0), width });
        corner += way;
    }
    crossings
}

/// The faces of all of the gauge lines, and the buffer that their discharges go to.
pub(super) struct FaceReader {
    count: u32,
    crossings: wgpu::Buffer,
    discharges: wgpu::Buffer,
    /// The settings of the time step whose fluxes are found.
    whole_step: wgpu::Buffer,
}

impl FaceReader {
    pub(super) fn new(gpu: &Gpu, lines: &[PlacedGaugeLine]) -> Result<Self> {
        let crossings: Vec<Crossing> = lines.iter().flat_map(|line| line.crossings.iter().copied()).collect();
        let count = crossings.len() as u32;
        Ok(Self {
            count,
            crossings: gpu.storage_from("the gauge lines", &crossings)?,
            discharges: gpu.storage::<f32>("the gauge lines' discharges", count)?,
            whole_step: gpu.uniform("the gauge lines' time step", &<Step as bytemuck::Zeroable>::zeroed())?,
        })
    }

    /// Leaves the discharges in [`Self::readings`].
    pub(super) fn read(&self, commands: &mut Commands<'_>, solver: &Solver) -> Result<()> {
        if self.count == 0 {
            return Ok(());
        }
        let lengthen = (&Source::new("sims/shallow/whole_step.wgsl"), "lengthen_step");
        commands.launch(lengthen, "instruments", &solver.bindings().with("whole", &self.whole_step), 1)?;
        let source = Source::new("sims/shallow/cross_lines.wgsl")
            .variant("coupling", "sims/shallow/coupling/none.wgsl")
            .set("SLOPES", solver.method.scheme.has_slopes())
            .set("LAX_FRIEDRICHS", solver.method.scheme == Scheme::LaxFriedrichs)
            .set("CLOSED", false)
            .set("PAINTED", solver.domain.painted)
            .set("IS_HANCOCK", solver.method.scheme == Scheme::Hancock);
        let bindings = solver.bindings().with("crossings", &self.crossings).with("discharges", &self.discharges);
        commands.launch((&source, "cross_lines"), "instruments", &bindings.with("step", &self.whole_step), self.count)
    }

    pub(super) fn count(&self) -> usize {
        self.count as usize
    }

    pub(super) fn readings(&self) -> Readout<'_> {
        (&self.discharges, 0..4 * u64::from(self.count))
    }
}
