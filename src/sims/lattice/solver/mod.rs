//! The lattice's buffers, and the passes of a step.

pub(super) mod layout;
mod memory;
mod traffic;
pub(super) mod uniforms;

use self::layout::Layout;
pub(super) use self::memory::{Memory, SUM_BYTES, Slab};
use self::uniforms::{Flow, Start, kind};
use super::geometry::Geometry;
use super::params::{Collision, Storage};
use super::setup::{Face, Setup};
use crate::Result;
use crate::gpu::{Bindings, Commands, Dispatch, Gpu};
use crate::sims::Slice;

/// The cost of a cell, in the units of `Gpu::submission_work`. A cell's time really goes on memory traffic, which this
/// number stands for.
const OPERATIONS_PER_CELL: u64 = 200;

/// All that decides which kernels a step runs.
#[derive(Clone, Copy, PartialEq)]
struct Plan {
    kinds: [u32; 6],
    collision: Collision,
    is_forced: bool,
    has_eddies: bool,
    /// The sponge's width, and the inlet and the profile that it follows.
    sponge: (u32, Option<usize>, bool),
    is_obstructed: bool,
    is_mostly_fluid: bool,
    block_size: u32,
}

impl Plan {
    fn new(setup: &Setup, geometry: &Geometry, memory: &Memory) -> Self {
        Self {
            kinds: setup.faces.map(kind),
            collision: setup.collision,
            is_forced: setup.force != glam::DVec3::ZERO,
            has_eddies: setup.smagorinsky > 0.0,
            sponge: (setup.sponge, setup.inlet.map(|(side, _)| side), setup.is_parabolic),
            is_obstructed: memory.slabs.len() > 1 || setup.faces != [Face::Periodic; 6] || geometry.porosity() < 1.0,
            is_mostly_fluid: geometry.porosity() > 0.9,
            block_size: setup.block_size,
        }
    }
}

pub(super) struct Solver {
    gpu: Gpu,
    pub(super) memory: Memory,
    plan: Plan,
    /// The passes of an even step and of an odd step.
    passes: [Vec<Dispatch>; 2],
    /// The parity of the next step.
    pub(super) parity: usize,
}

impl Solver {
    pub(super) fn new(gpu: &Gpu, layout: &Layout, setup: &Setup, geometry: &Geometry, start: &Start) -> Result<Self> {
        let memory = Memory::new(gpu, layout, &geometry.solids)?;
        let plan = Plan::new(setup, geometry, &memory);
        let passes = [passes(gpu, &memory, &plan, setup, 0)?, passes(gpu, &memory, &plan, setup, 1)?];
        let solver = Self { gpu: gpu.clone(), memory, plan, passes, parity: 0 };
        gpu.write(&solver.memory.flow, &Flow::new(setup));
        solver.submit(&solver.lay(Some(start))?);
        Ok(solver)
    }

    fn lay(&self, start: Option<&Start>) -> Result<Vec<Dispatch>> {
        let uniform = self.gpu.uniform("the start", start.unwrap_or(&Start::default()))?;
        let lay = |slab: &Slab| {
            let kernel = self
                .gpu
                .kernel(&self.memory.source("sims/lattice/lay.wgsl", slab).set("STARTS", start.is_some()), "lay")?;
            Ok(kernel
                .bind(&self.gpu, "lay", &self.memory.bind(slab, self.parity).with("start", &uniform))?
                .threads(slab.places()))
        };
        self.memory.slabs.iter().map(lay).collect()
    }

    /// Gives each dispatch its own submission, since one slab can be a lot of work.
    fn submit(&self, dispatches: &[Dispatch]) {
        let mut commands = Commands::new(&self.gpu);
        for dispatch in dispatches {
            commands.run(dispatch);
            commands.submit();
        }
    }

    /// Whether the solver can adopt these faces, and perhaps other solids, and keep its present flow.
    pub(super) fn can_follow(&self, setup: &Setup, solids_changed: bool) -> bool {
        let is_periodic = |kinds: [u32; 6]| kinds.map(|own| own == kind(Face::Periodic));
        self.memory.storage == Storage::Full
            || (!solids_changed && is_periodic(self.plan.kinds) == is_periodic(setup.faces.map(kind)))
    }

    /// Continues with another setup. After a failure the solver continues as it was.
    pub(super) fn follow(&mut self, setup: &Setup, geometry: &Geometry, solids_changed: bool) -> Result<()> {
        let (gpu, plan) = (&self.gpu, Plan::new(setup, geometry, &self.memory));
        let links_changed = solids_changed || (plan.kinds, plan.sponge) != (self.plan.kinds, self.plan.sponge);
        let lay = if links_changed { self.lay(None)? } else { Vec::new() };
        if plan != self.plan {
            self.passes = [passes(gpu, &self.memory, &plan, setup, 0)?, passes(gpu, &self.memory, &plan, setup, 1)?];
        }
        if solids_changed {
            gpu.upload(&self.memory.solids, &geometry.solids.words)?;
        }
        gpu.write(&self.memory.flow, &Flow::new(setup));
        self.plan = plan;
        self.submit(&lay);
        Ok(())
    }

    pub(super) fn step(&mut self, commands: &mut Commands<'_>) -> Slice {
        let (collisions, rest) = self.passes[self.parity].split_at(self.memory.slabs.len());
        let mut work = 0;
        for (collision, slab) in collisions.iter().zip(&self.memory.slabs) {
            if work > self.gpu.submission_work {
                commands.submit();
                work = 0;
            }
            commands.run(collision);
            work += OPERATIONS_PER_CELL * u64::from(slab.cells);
        }
        commands.run_all(rest);
        self.parity ^= 1;
        Slice { work, is_last: true }
    }

    pub(super) fn workgroups(&self) -> u32 {
        self.memory.slabs.iter().map(|slab| slab.cells.div_ceil(self.plan.block_size)).sum()
    }
}

/// The passes of a step: each slab's collision, then the halos, then the faces. After them every cell has all its
/// incoming populations.
fn passes(gpu: &Gpu, memory: &Memory, plan: &Plan, setup: &Setup, parity: usize) -> Result<Vec<Dispatch>> {
    gpu.check_block_size(plan.block_size)?;
    let (slabs, mut passes) = (&memory.slabs, Vec::new());
    for slab in slabs {
        let source = memory
            .unmarked_source("sims/lattice/collide.wgsl", slab)
            .keeping_uniforms()
            .set("OBSTRUCTED", plan.is_obstructed)
            // A processor only pays for loading twice.
            .set("LOADS_EARLY", plan.is_mostly_fluid && !gpu.tuning().runs_both_branches)
            .set("BLOCK_SIZE", plan.block_size)
            .set("COLLISION", plan.collision as u32)
            .set("SPONGED", setup.sponge > 0)
            .set("FORCED", plan.is_forced)
            .set("SMAGORINSKY", plan.has_eddies);
        passes.push(
            gpu.kernel(&source, "collide")?.bind(gpu, "collide", &memory.bind(slab, parity))?.threads(slab.cells),
        );
    }
    let next = 1 - parity;
    for entry in ["pack", "unpack"].into_iter().filter(|_| slabs.len() > 1) {
        for (number, slab) in slabs.iter().enumerate() {
            let [below, above] = [slabs.len() - 1, 1].map(|onwards| &slabs[(number + onwards) % slabs.len()].packed);
            let bindings = memory
                .bind(slab, next)
                .with("packed", &slab.packed)
                .with("from_below", below)
                .with("from_above", above);
            let kernel =
                gpu.kernel(&memory.source("sims/lattice/halo.wgsl", slab).set("AXIS", memory.axis as u32), entry)?;
            passes.push(kernel.bind(gpu, "halos", &bindings)?.threads(2 * slab.side_cells(2 * memory.axis)));
        }
    }
    // Open faces go last, so that they win on an edge that two faces share.
    let sliding = (0..6).filter(|&side| matches!(setup.faces[side], Face::Sliding(_)));
    for side in sliding.chain((0..6).filter(|&side| setup.faces[side].is_open())) {
        let sums = gpu.buffer("a face's sums", SUM_BYTES * slabs.len() as u64, wgpu::BufferUsages::STORAGE)?;
        if matches!(setup.faces[side], Face::Flux(_)) {
            passes.extend(memory.sum(gpu, "flux", Some(side), next, (&sums, 0))?);
        }
        for slab in slabs.iter().filter(|slab| slab.touches(side, setup.size)) {
            let source =
                memory.source("sims/lattice/face.wgsl", slab).set("SIDE", side as u32).set("KIND", plan.kinds[side]);
            let bindings: Bindings<'_> = memory.bind(slab, next).with("side_sums", &sums);
            passes.push(gpu.kernel(&source, "set_face")?.bind(gpu, "faces", &bindings)?.threads(slab.side_cells(side)));
        }
    }
    Ok(passes)
}
