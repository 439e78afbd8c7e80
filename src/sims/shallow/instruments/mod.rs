//! Gauges, gauge lines, sections and the pointer's readings, and the kernel that reads their cells.

pub(crate) mod budget;
pub(super) mod check;
mod gauge;
mod gauge_line;
mod hazard;
mod pointer;
mod section;
mod spectrum;
mod surface;

pub(crate) use self::gauge::{GAUGE, Gauge, PlacedGauge};
use self::gauge::{OTHER_RESULTS, Quantity};
#[cfg(test)]
pub(crate) use self::gauge_line::Crossing;
use self::gauge_line::FaceReader;
pub(crate) use self::gauge_line::{GAUGE_LINE, GaugeLine, PlacedGaugeLine};
pub(crate) use self::hazard::Hazard;
pub(crate) use self::pointer::PointerReader;
pub(crate) use self::section::{PlacedSection, SECTION, Section};
pub(crate) use self::surface::{Surface, SurfaceReader};
use super::shore::Shore;
use super::solver::Solver;
use super::terrain::grid::Grid;
use crate::Result;
use crate::error::bad_input;
use crate::gpu::{Bindings, Commands, Gpu, ReadbackRing, Source, shader_struct};
use crate::primitives::{Clock, GpuClock};
use crate::scene::Edit;
use crate::sims::{Chart, Measure, Readout};

/// Names that `series.csv` and `summary.json` use for other things.
const TAKEN: [&str; 8] = ["format", "simulation", "steps", "time", "adapter", "cell_size", "volume", "energy"];

/// Whether an edit only measures, and so changes nothing of the water.
pub(crate) fn is_instrument(edit: &Edit) -> bool {
    [GAUGE.name, GAUGE_LINE.name, SECTION.name].contains(&edit.kind)
}

shader_struct! {
    /// What is read from one cell.
    pub(crate) struct Reading {
        depth: f32,
        remainder: f32,
        speed: f32,
        bed: f32,
        wave_height: f32,
    }
}

impl Reading {
    fn exact_depth(&self) -> f64 {
        f64::from(self.depth) + f64::from(self.remainder)
    }
}

/// The depth at each reading.
pub(crate) fn depths(readings: &[Reading]) -> Vec<f64> {
    readings.iter().map(Reading::exact_depth).collect()
}

fn as_readings(numbers: &[f32]) -> impl Iterator<Item = Reading> {
    numbers.as_chunks::<5>().0.iter().map(|&members| bytemuck::cast(members))
}

/// A list of cells, and the buffer that their readings go to.
struct CellReader {
    shore: Shore,
    count: u32,
    list: wgpu::Buffer,
    readings: wgpu::Buffer,
}

impl CellReader {
    fn new(gpu: &Gpu, cells: &[u32], shore: Shore) -> Result<Self> {
        let count = cells.len() as u32;
        Ok(Self {
            shore,
            count,
            list: gpu.storage_from("the instruments' cells", cells)?,
            // The kernel reads a cell for every entry of the list, whose length has been rounded up.
            readings: gpu.storage::<Reading>("the instruments' readings", count.max(1).next_multiple_of(4))?,
        })
    }

    /// Leaves the readings in [`Self::readings`]. `water` binds the solver's fields and the shore's.
    fn read(&self, commands: &mut Commands<'_>, water: Bindings<'_>) -> Result<()> {
        let bindings = water.with("cells", &self.list).with("readings", &self.readings);
        let source = Source::new("sims/shallow/read_cells.wgsl").variant("shore", self.shore.shader);
        commands.launch((&source, "read_cells"), "instruments", &bindings, self.count)
    }

    fn readings(&self) -> Readout<'_> {
        (&self.readings, 0..u64::from(self.count) * size_of::<Reading>() as u64)
    }
}

pub(crate) struct Instruments {
    pub(crate) gauges: Vec<PlacedGauge>,
    pub(crate) lines: Vec<PlacedGaugeLine>,
    pub(crate) sections: Vec<PlacedSection>,
    /// The cells to read: first those of the gauges, and then those of the sections' stations.
    cells: CellReader,
    faces: FaceReader,
    glances: ReadbackRing<()>,
    /// The time of the latest readings, and each section as it then lay, with its readings.
    pub(crate) latest: (f64, Vec<(PlacedSection, Vec<Reading>)>),
}

impl Instruments {
    /// `own` is a cross-section that the simulation itself adds before those of the scene.
    pub(crate) fn new(
        gpu: &Gpu,
        grid: &Grid,
        edits: &[Edit],
        (shore, own): (Shore, Option<PlacedSection>),
        earlier: Option<&Self>,
    ) -> Result<Self> {
        let (earlier, earlier_lines) = earlier.map(|own| (&own.gauges[..], &own.lines[..])).unwrap_or_default();
        let mut gauges: Vec<PlacedGauge> = Vec::new();
        for (number, keys) in GAUGE.among(edits).map(Gauge::read).enumerate() {
            let is_free = |name: &String| gauges.iter().all(|other| other.name != *name);
            let name = keys.name.clone().or_else(|| (number + 1..).map(|number| format!("g{number}")).find(is_free));
            let gauge = PlacedGauge::new(keys, name.unwrap_or_default(), number, grid, earlier)?;
            let is_taken = TAKEN.iter().chain(shore.measures).any(|taken| *taken == gauge.name);
            if is_taken || gauges.iter().any(|other| other.name == gauge.name) {
                return Err(bad_input!("the name \"{}\" is taken. Give the gauge another", gauge.name));
            }
            gauges.push(gauge);
        }
        let mut lines: Vec<PlacedGaugeLine> = Vec::new();
        for (number, keys) in GAUGE_LINE.among(edits).map(GaugeLine::read).enumerate() {
            let is_free = |name: &String| {
                let placed = gauges.iter().map(|gauge| &*gauge.name).chain(lines.iter().map(|line| &*line.name));
                placed
                    .chain(TAKEN)
                    .chain(OTHER_RESULTS)
                    .chain(shore.measures.iter().copied())
                    .all(|taken| taken != name)
            };
            let name = keys.name.clone().or_else(|| (number + 1..).map(|number| format!("q{number}")).find(is_free));
            let name = name.unwrap_or_default();
            if !is_free(&name) {
                return Err(bad_input!("the name \"{name}\" is taken. Give the gauge line another"));
            }
            let colour = crate::render::distinct_colour(number);
            lines.push(PlacedGaugeLine::new(keys, name, colour, grid, earlier_lines)?);
        }
        let placed = SECTION
            .among(edits)
            .enumerate()
            .map(|(number, keys)| PlacedSection::read(&Section::read(keys), number, grid));
        let sections = own.map(Ok).into_iter().chain(placed).collect::<Result<Vec<_>>>()?;
        let stations = sections.iter().flat_map(|section| &section.stations).map(|&(_, cell)| cell);
        let cells: Vec<u32> =
            gauges.iter().map(|gauge| grid.index(gauge.place)).chain(stations).map(|cell| cell as u32).collect();
        Ok(Self {
            gauges,
            faces: FaceReader::new(gpu, &lines)?,
            lines,
            sections,
            cells: CellReader::new(gpu, &cells, shore)?,
            glances: ReadbackRing::default(),
            latest: Default::default(),
        })
    }

    /// Leaves the readings in [`Self::readings`]. `water` binds the solver's fields and the shore's.
    pub(crate) fn read(&self, commands: &mut Commands<'_>, water: Bindings<'_>, solver: &Solver) -> Result<()> {
        self.faces.read(commands, solver)?;
        self.cells.read(commands, water)
    }

    pub(crate) fn readings(&self) -> [Readout<'_>; 2] {
        [self.faces.readings(), self.cells.readings()]
    }

    /// The measures of the gauges, and then of the gauge lines.
    pub(crate) fn measures(&self) -> impl Iterator<Item = Measure> {
        self.gauges.iter().map(PlacedGauge::measure).chain(self.lines.iter().map(PlacedGaugeLine::measure))
    }

    pub(crate) fn records_wave_height(&self) -> bool {
        self.gauges.iter().any(|gauge| gauge.keys.records == Quantity::WaveHeight)
    }

    pub(crate) fn has_spectrum(&self) -> bool {
        self.gauges.iter().any(|gauge| gauge.keys.spectrum)
    }

    /// The charts of the gauges that show a spectrum.
    pub(crate) fn spectra(&self) -> Vec<Chart> {
        let mut charts = Vec::new();
        self.gauges.iter().filter(|gauge| gauge.keys.spectrum).for_each(|gauge| gauge.chart_spectrum(&mut charts));
        charts
    }

    /// Takes in the numbers of [`Self::readings`] at this time. Returns the values of [`Self::measures`], and the
    /// readings along each section.
    pub(crate) fn interpret(&mut self, numbers: &[f32], time: f64) -> (Vec<f64>, Vec<Vec<Reading>>) {
        let (faces, cells) = numbers.split_at(self.faces.count());
        let mut faces = faces.iter().copied();
        let gauges = self.gauges.iter_mut().zip(as_readings(cells)).map(|(gauge, reading)| gauge.record(reading, time));
        let values = gauges.chain(self.lines.iter_mut().map(|line| line.record(&mut faces))).collect();
        (values, self.note_sections(cells, time))
    }

    /// What the pin of each gauge and gauge line shows, for a snapshot.
    pub(crate) fn pins(&self) -> Vec<Option<[f64; 2]>> {
        let of_lines = self.lines.iter().map(|line| line.now_and_peak);
        self.gauges.iter().map(|gauge| gauge.now_and_peak).chain(of_lines).collect()
    }

    pub(crate) fn restore_pins(&mut self, pins: &[Option<[f64; 2]>]) {
        let of_lines = self.lines.iter_mut().map(|line| &mut line.now_and_peak);
        for (number, pin) in self.gauges.iter_mut().map(|gauge| &mut gauge.now_and_peak).chain(of_lines).enumerate() {
            *pin = pins.get(number).copied().flatten();
        }
    }

    /// Returns the readings along each section, and keeps them if they are the latest.
    fn note_sections(&mut self, numbers: &[f32], time: f64) -> Vec<Vec<Reading>> {
        let mut readings = as_readings(numbers).skip(self.gauges.len());
        let along: Vec<Vec<Reading>> =
            self.sections.iter().map(|section| readings.by_ref().take(section.stations.len()).collect()).collect();
        if time >= self.latest.0 {
            self.latest = (time, self.sections.iter().cloned().zip(along.clone()).collect());
        }
        along
    }

    /// Reads the sections once for each picture. The regular measurements come too seldom for their charts to move
    /// smoothly.
    pub(crate) fn glance(&mut self, commands: &mut Commands<'_>, water: Bindings<'_>, clock: &GpuClock) -> Result<()> {
        self.collect_glances()?;
        if self.sections.is_empty() {
            return Ok(());
        }
        self.cells.read(commands, water)?;
        let pieces = [self.cells.readings(), clock.reading()];
        self.glances.gather(commands, &pieces, ())
    }

    fn collect_glances(&mut self) -> Result<()> {
        while let Some(((), readings)) = self.glances.take::<f32>()? {
            self.note_sections(&readings, Clock::at_end_of(&readings).time());
        }
        Ok(())
    }

    /// Drops the readings that are on their way. Call it when time goes back, so that earlier times count as the latest
    /// again.
    pub(crate) fn forget(&mut self) {
        self.glances = ReadbackRing::default();
        self.latest.0 = 0.0;
    }

    /// Shows what `earlier` last read until new readings come, so that a dragged section never blinks.
    pub(crate) fn carry_on_from(&mut self, earlier: &mut Self) -> Result<()> {
        earlier.collect_glances()?;
        self.latest = std::mem::take(&mut earlier.latest);
        self.latest.1.truncate(self.sections.len());
        Ok(())
    }
}
