//! A coarse copy of the present surface on the CPU, so that the pointer finds flood water and moved sand at once.

use std::sync::Arc;

use glam::UVec2;

use super::{CellReader, Reading};
use crate::Result;
use crate::gpu::{Bindings, Commands, Gpu, ReadbackRing};
use crate::sims::shallow::shore::Shore;

/// The most samples along each side. Only the changes are this coarse: the terrain and its edits are known exactly.
const MOST_SAMPLES: u32 = 192;
/// While the run moves, the surface is read back once in this many pictures.
const PICTURES_BETWEEN_READS: u32 = 8;

/// Which cells are sampled: the middle one of each square of `stride` cells.
#[derive(Clone, Copy)]
struct Sampling {
    size: UVec2,
    stride: UVec2,
    samples: UVec2,
}

impl Sampling {
    fn new(size: UVec2) -> Self {
        let stride = size.map(|side| side.div_ceil(MOST_SAMPLES));
        Self { size, stride, samples: (size + stride - 1) / stride }
    }

    fn cell_of(&self, sample: UVec2) -> u32 {
        let cell = (sample * self.stride + self.stride / 2).min(self.size - 1);
        cell.y * self.size.x + cell.x
    }
}

pub(crate) struct Surface {
    sampling: Sampling,
    readings: Vec<Reading>,
    /// The bed that the edits had made when the readings were taken.
    edited_bed: Arc<Vec<f32>>,
}

pub(crate) struct SurfaceSample {
    /// How far waves have raised the bed.
    pub(crate) bed_change: f32,
    pub(crate) depth: f32,
    pub(crate) level: f32,
}

impl Surface {
    /// The sample that stands for the cell in this column and row.
    pub(crate) fn near(&self, cell: UVec2) -> SurfaceSample {
        let sample = cell / self.sampling.stride;
        let Reading { bed, depth, .. } = self.readings[(sample.y * self.sampling.samples.x + sample.x) as usize];
        let bed_change = bed - self.edited_bed[self.sampling.cell_of(sample) as usize];
        SurfaceSample { bed_change, depth, level: bed + depth }
    }
}

pub(crate) struct SurfaceReader {
    sampling: Sampling,
    cells: CellReader,
    arriving: ReadbackRing<Arc<Vec<f32>>>,
    /// The run's time at the last picture, and at the last read-back that was asked for.
    drawn_at: f64,
    read_at: Option<f64>,
    pictures_since_read: u32,
    pub(crate) latest: Option<Surface>,
}

impl SurfaceReader {
    pub(crate) fn new(gpu: &Gpu, size: UVec2, shore: Shore) -> Result<Self> {
        let sampling = Sampling::new(size);
        let row = |y: u32| (0..sampling.samples.x).map(move |x| sampling.cell_of(UVec2::new(x, y)));
        let cells: Vec<u32> = (0..sampling.samples.y).flat_map(row).collect();
        Ok(Self {
            sampling,
            cells: CellReader::new(gpu, &cells, shore)?,
            arriving: ReadbackRing::default(),
            drawn_at: 0.0,
            read_at: None,
            pictures_since_read: 0,
            latest: None,
        })
    }

    /// Call this for each picture. It asks for a new copy when one is due, and never waits.
    pub(crate) fn refresh(
        &mut self,
        commands: &mut Commands<'_>,
        water: Bindings<'_>,
        edited_bed: &Arc<Vec<f32>>,
        time: f64,
    ) -> Result<()> {
        self.collect()?;
        let is_paused = std::mem::replace(&mut self.drawn_at, time) == time;
        self.pictures_since_read = self.pictures_since_read.saturating_add(1);
        let is_due = match self.read_at {
            None => true,
            Some(read_at) => read_at != time && (is_paused || self.pictures_since_read >= PICTURES_BETWEEN_READS),
        };
        if is_due && self.arriving.is_empty() {
            self.cells.read(commands, water)?;
            self.arriving.gather(commands, &[self.cells.readings()], Arc::clone(edited_bed))?;
            self.read_at = Some(time);
            self.pictures_since_read = 0;
        }
        Ok(())
    }

    /// Takes in the copy that has arrived, if one has.
    pub(crate) fn collect(&mut self) -> Result<()> {
        while let Some((edited_bed, readings)) = self.arriving.take()? {
            self.latest = Some(Surface { sampling: self.sampling, readings, edited_bed });
        }
        Ok(())
    }

    /// Has the next picture read the surface again. Call it when the water has changed other than by a step.
    pub(crate) fn expire(&mut self) {
        self.read_at = None;
    }
}
