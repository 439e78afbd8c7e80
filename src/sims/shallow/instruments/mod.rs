//! Gauges, sections and the pointer's readings, and the kernel that reads their cells.

pub(crate) mod budget;
mod gauge;
mod pointer;
mod section;
mod spectrum;
mod surface;

use self::gauge::Quantity;
pub(crate) use self::gauge::{GAUGE, Gauge, PlacedGauge};
pub(crate) use self::pointer::PointerReader;
pub(crate) use self::section::{PlacedSection, SECTION, Section};
pub(crate) use self::surface::{Surface, SurfaceReader};
use super::shore::Shore;
use super::terrain::grid::Grid;
use crate::Result;
use crate::error::bad_input;
use crate::gpu::{Bindings, Commands, Gpu, ReadbackRing, Source, shader_struct};
use crate::primitives::{Clock, GpuClock};
use crate::scene::Edit;
use crate::sims::{Chart, Readout};

/// Names that `series.csv` and `summary.json` use for other things.
const TAKEN: [&str; 8] = ["format", "simulation", "steps", "time", "adapter", "cell_size", "volume", "energy"];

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
    pub(crate) sections: Vec<PlacedSection>,
    /// The cells to read: first those of the gauges, and then those of the sections' stations.
    cells: CellReader,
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
        earlier: &[PlacedGauge],
    ) -> Result<Self> {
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
            sections,
            cells: CellReader::new(gpu, &cells, shore)?,
            glances: ReadbackRing::default(),
            latest: Default::default(),
        })
    }

    /// Leaves the readings in [`Self::readings`]. `water` binds the solver's fields and the shore's.
    pub(crate) fn read(&self, commands: &mut Commands<'_>, water: Bindings<'_>) -> Result<()> {
        self.cells.read(commands, water)
    }

    pub(crate) fn readings(&self) -> Readout<'_> {
        self.cells.readings()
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

    /// Each gauge's value in the readings of this time.
    pub(crate) fn values(&mut self, numbers: &[f32], time: f64) -> Vec<f64> {
        self.gauges.iter_mut().zip(as_readings(numbers)).map(|(gauge, reading)| gauge.record(reading, time)).collect()
    }

    /// What each gauge's pin shows, for a snapshot.
    pub(crate) fn pins(&self) -> Vec<Option<[f64; 2]>> {
        self.gauges.iter().map(|gauge| gauge.now_and_peak).collect()
    }

    pub(crate) fn restore_pins(&mut self, pins: &[Option<[f64; 2]>]) {
        for (number, gauge) in self.gauges.iter_mut().enumerate() {
            gauge.now_and_peak = pins.get(number).copied().flatten();
        }
    }

    /// Returns the readings along each section, and keeps them if they are the latest.
    pub(crate) fn note_sections(&mut self, numbers: &[f32], time: f64) -> Vec<Vec<Reading>> {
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
        self.read(commands, water)?;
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
