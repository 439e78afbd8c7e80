//! Getting numbers off the lattice: sums, two lines through its middle, and whole fields.

use glam::{DVec3, UVec3, Vec3, Vec4};

use super::setup::{Setup, up_axis};
use super::solver::{Memory, SUM_BYTES};
use crate::Result;
use crate::gpu::{Commands, Dispatch, Gpu, shader_struct};
use crate::sims::Readout;

/// The number of sets of sums: one for the whole lattice, and then one for each face.
const SUMS: u64 = 7;
/// The number of a field's cells that are read back at once.
const CELLS_PER_READ: u32 = 1 << 21;

shader_struct! {
    pub(super) struct Run {
        first: u32,
        stride: u32,
        count: u32,
        offset: u32,
    }
}

shader_struct! {
    pub(super) struct Fluid {
        velocity: Vec3,
        excess: f32,
    }
}

/// What is measured over the fluid cells of one face.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FaceReading {
    pub(super) mean_pressure: f64,
    pub(super) inflow: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Reading {
    pub(super) velocity_sum: DVec3,
    pub(super) squared_speed_sum: f64,
    /// The force of the fluid on the solids.
    pub(super) force: DVec3,
    pub(super) runaway_cells: f64,
    pub(super) faces: [FaceReading; 6],
    /// The velocities through the middle: along x, and upwards.
    pub(super) lines: [Vec<Vec3>; 2],
}

pub(super) struct Instruments {
    lines: wgpu::Buffer,
    sums: wgpu::Buffer,
    /// The passes that take the readings, for each parity.
    passes: [Vec<Dispatch>; 2],
}

fn lines(size: UVec3) -> [Run; 2] {
    let (strides, middle, up) = (UVec3::new(1, size.x, size.x * size.y), size / 2, up_axis(size));
    [(0, 0), (up, size.x)].map(|(axis, offset)| Run {
        first: middle.dot(strides) - middle[axis] * strides[axis],
        stride: strides[axis],
        count: size[axis],
        offset,
    })
}

/// The passes that copy a run of cells to `listed`.
pub(super) fn list(
    gpu: &Gpu,
    memory: &Memory,
    parity: usize,
    run: &Run,
    listed: &wgpu::Buffer,
) -> Result<Vec<Dispatch>> {
    let uniform = gpu.uniform("a run of cells", run)?;
    let dispatch = |slab| {
        let bindings = memory.bind(slab, parity).with("run", &uniform).with("listed", listed);
        Ok(gpu
            .kernel(&memory.source("sims/lattice/read.wgsl", slab), "list_fluid")?
            .bind(gpu, "measure", &bindings)?
            .threads(run.count))
    };
    memory.slabs.iter().map(dispatch).collect()
}

/// Waits for every cell's fluid, and gives it in order, a part at a time.
pub(super) fn read_fluid(gpu: &Gpu, memory: &Memory, parity: usize, mut take: impl FnMut(&[Fluid])) -> Result<()> {
    let cells = memory.size.element_product();
    let listed = gpu.storage::<Fluid>("a field", cells.min(CELLS_PER_READ))?;
    for first in (0..cells).step_by(CELLS_PER_READ as usize) {
        let (run, mut commands) =
            (Run { first, stride: 1, count: CELLS_PER_READ.min(cells - first), offset: 0 }, Commands::new(gpu));
        commands.run_all(&list(gpu, memory, parity, &run, &listed)?);
        commands.submit();
        take(&gpu.read(&listed, run.count)?);
    }
    Ok(())
}

impl Instruments {
    pub(super) fn new(gpu: &Gpu, memory: &Memory, setup: &Setup, reads_lines: bool) -> Result<Self> {
        let (size, part) = (memory.size, SUM_BYTES * memory.slabs.len() as u64);
        let lines_buffer = gpu.storage::<Fluid>("the profiles", size.x + size[up_axis(size)])?;
        let sums = gpu.storage::<u8>("the lattice's sums", (SUMS * part) as u32)?;
        let passes = |parity: usize| -> Result<Vec<Dispatch>> {
            let mut passes = memory.sum(gpu, "measure", None, parity, (&sums, 0))?;
            for side in (0..6).filter(|&side| setup.faces[side].is_open()) {
                passes.extend(memory.sum(gpu, "measure", Some(side), parity, (&sums, (1 + side as u64) * part))?);
            }
            for run in lines(size).iter().filter(|_| reads_lines) {
                passes.extend(list(gpu, memory, parity, run, &lines_buffer)?);
            }
            Ok(passes)
        };
        Ok(Self { passes: [passes(0)?, passes(1)?], lines: lines_buffer, sums })
    }

    pub(super) fn run(&self, commands: &mut Commands<'_>, parity: usize) {
        commands.run_all(&self.passes[parity]);
    }

    pub(super) fn buffers(&self) -> Vec<Readout<'_>> {
        [&self.lines, &self.sums].map(|buffer| (buffer, 0..buffer.size())).to_vec()
    }
}

impl Reading {
    /// The readings may be from before the number of slabs last changed.
    pub(super) fn new(readings: &[f32], size: UVec3) -> Self {
        let (cells, sums) = readings.split_at(4 * (size.x + size[up_axis(size)]) as usize);
        let velocities: Vec<Vec3> = cells.chunks(4).map(Vec3::from_slice).collect();
        let total = |part: &[f32], first: usize| {
            part.chunks(SUM_BYTES as usize / 4)
                .map(|slab| Vec4::from_slice(&slab[first..]).as_dvec4())
                .sum::<glam::DVec4>()
        };
        let parts: Vec<&[f32]> = sums.chunks(sums.len() / SUMS as usize).collect();
        let face = |side: usize| {
            let [cells, _, excess, inflow] = total(parts[1 + side], 0).to_array();
            FaceReading { mean_pressure: excess / (3.0 * cells.max(1.0)), inflow }
        };
        let (motion, on_solids) = (total(parts[0], 0), total(parts[0], 4));
        let (along, upwards) = velocities.split_at(size.x as usize);
        Self {
            velocity_sum: motion.truncate(),
            squared_speed_sum: motion.w,
            force: on_solids.truncate(),
            runaway_cells: on_solids.w,
            faces: std::array::from_fn(face),
            lines: [along.to_vec(), upwards.to_vec()],
        }
    }
}
