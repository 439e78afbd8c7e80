//! Reading the cell under the pointer, without waiting for the GPU.

use glam::Vec3;

use super::{CellReader, Reading};
use crate::Result;
use crate::gpu::{Bindings, Commands, Gpu, ReadbackRing};
use crate::sims::shallow::shore::Shore;
use crate::sims::shallow::terrain::grid::tidy;
use crate::sims::{PointValue, PointValues};

/// The cell that was asked about.
#[derive(Clone, Copy)]
struct Question {
    drawn_at: Vec3,
    /// Its bed as the edits had made it, before any sand moved.
    edited_bed: f32,
}

pub(crate) struct PointerReader {
    cell: CellReader,
    arriving: ReadbackRing<Question>,
    latest: Option<(Question, Reading)>,
}

impl PointerReader {
    pub(crate) fn new(gpu: &Gpu, shore: Shore) -> Result<Self> {
        // The list is left as zeros, because an upload would wait for the GPU.
        let list = gpu.storage::<u32>("the cell under the pointer", 1)?;
        let cell = CellReader { shore, count: 1, list, readings: gpu.storage::<Reading>("its reading", 4)? };
        Ok(Self { cell, arriving: ReadbackRing::default(), latest: None })
    }

    /// Asks for a cell's reading, unless an earlier one is still on its way.
    pub(crate) fn ask(
        &mut self,
        gpu: &Gpu,
        water: Bindings<'_>,
        cell: usize,
        bed: &[f32],
        drawn_at: Vec3,
    ) -> Result<()> {
        while let Some((question, readings)) = self.arriving.take::<Reading>()? {
            self.latest = Some((question, readings[0]));
        }
        if self.arriving.is_empty() {
            gpu.write(&self.cell.list, &(cell as u32));
            let mut commands = Commands::new(gpu);
            self.cell.read(&mut commands, water)?;
            self.arriving.gather(
                &mut commands,
                &[self.cell.readings()],
                Question { drawn_at, edited_bed: bed[cell] },
            )?;
            commands.submit();
        }
        Ok(())
    }

    /// The latest answer, with its numbers rounded to `resolution`.
    pub(crate) fn values(&self, resolution: f64) -> Option<PointValues> {
        let (question, reading) = self.latest?;
        let value = |label, value: f64, unit| PointValue { label, value: tidy(value, resolution), unit };
        let (depth, bed) = (reading.exact_depth(), f64::from(reading.bed));
        let is_coast = self.cell.shore != Shore::CALM;
        let mut values = Vec::new();
        if depth > 0.5 * resolution {
            values.push(value("depth", depth, "m"));
            values.push(value("speed", reading.speed.into(), "m/s"));
            values.push(value("level", bed + depth, "m"));
            let has_waves = is_coast || f64::from(reading.wave_height) > 0.5 * resolution;
            values.extend(has_waves.then(|| value("wave height", reading.wave_height.into(), "m")));
        } else {
            values.push(value("dry, height", bed, "m"));
        }
        let change = bed - f64::from(question.edited_bed);
        if is_coast && change.abs() > resolution {
            values.push(value(if change < 0.0 { "sand lost" } else { "sand gained" }, change.abs(), "m"));
        }
        Some(PointValues { point: question.drawn_at, values })
    }
}
