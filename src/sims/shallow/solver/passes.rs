//! The dispatches of one step, for each kernel, scheme and integrator.

use glam::{UVec2, uvec2};

use super::buffers::Buffers;
use super::dispersion::{self, foam_pass, pressure_pass};
use super::domain::{Domain, Water};
use super::method::{Integrator, KernelChoice, Method, Scheme, Side};
use super::zones::axes_with_zones;
use crate::Result;
use crate::error::bad_input;
use crate::gpu::{Commands, Dispatch, Gpu, Source, Strips};

pub(crate) const TILE: UVec2 = uvec2(32, 8);
/// The instructions that one stage of the tiled kernel takes for a cell.
const OPERATIONS_PER_TILED_STAGE: u64 = 800;
/// Dry strips sleep, but a flood is expected to spread at least this far.
const LEAST_WET_SHARE: f32 = 0.1;

pub(super) struct Passes {
    /// The stages of a step, for each parity.
    pub(super) stages: [Vec<Dispatch>; 2],
    /// Whether a step leaves the water in the other buffer, which flips the parity.
    pub(super) swaps: bool,
    pub(super) workgroups: u32,
    /// The cost of a step, in the units of `Gpu::submission_work`.
    pub(super) operations_per_cell: u64,
    /// The marching kernel's record of which strips are dry, so that it can skip them.
    pub(super) asleep_from: Option<wgpu::Buffer>,
    /// The cells that one workgroup finishes.
    pub(super) block: UVec2,
}

impl Passes {
    /// Whether the passes that were made for one method can also run the other.
    pub(super) fn serve(one: &Method, other: &Method) -> bool {
        let plan = |method: &Method| {
            let sides = (is_closed(method), axes_with_zones(method));
            (method.scheme, method.integrator, method.kernel, method.block, method.is_dispersive, sides)
        };
        plan(one) == plan(other)
    }

    /// `wet_share` is the fraction of the cells that were wet at the start.
    pub(super) fn new(gpu: &Gpu, domain: &Domain, method: &Method, buffers: &Buffers, wet_share: f32) -> Result<Self> {
        let mut passes = Self::of_flow(gpu, domain, method, buffers, wet_share)?;
        for (parity, stages) in passes.stages.iter_mut().enumerate() {
            stages.extend(buffers.zones.passes(
                gpu,
                domain,
                method,
                buffers.bind(parity ^ usize::from(passes.swaps)),
            )?);
        }
        Ok(passes)
    }

    fn of_flow(gpu: &Gpu, domain: &Domain, method: &Method, buffers: &Buffers, wet_share: f32) -> Result<Self> {
        let strip = || {
            let wet_share = if method.heaviest_rain() > 0.0 { 1.0 } else { wet_share };
            method.block.unwrap_or_else(|| strip_shape(gpu, domain, method.scheme, wet_share))
        };
        let can_march = method.scheme == Scheme::Kp07 && method.integrator == Integrator::Rk2;
        match (method.kernel, method.scheme) {
            (KernelChoice::Tiled, Scheme::Hancock) => Err(bad_input!(
                "kernel = tiled does not run scheme = hancock. Set kernel = auto, or choose another scheme"
            )),
            (_, Scheme::Hancock) => Self::marching(gpu, domain, method, buffers, strip()),
            (KernelChoice::Marching, _) if !can_march => Err(bad_input!(
                "kernel = marching runs only scheme = hancock, and kp07 with integrator = rk2. Set kernel = auto for the others"
            )),
            (KernelChoice::Marching, _) => Self::marching(gpu, domain, method, buffers, strip()),
            // A block shape that was meant for tiles may not suit strips, and an edited kernel must be the one that runs.
            (KernelChoice::Auto, _)
                if can_march
                    && method.block.is_none()
                    && !gpu.shaders.prefers(|path| path.ends_with("/tiled.wgsl")) =>
            {
                Self::marching(gpu, domain, method, buffers, strip())
            }
            (KernelChoice::Auto | KernelChoice::Tiled, _) => Self::tiled(gpu, domain, method, buffers),
        }
    }

    /// Makes the marching kernel look at every strip again. Call it after any change to the water that a step did not
    /// make.
    pub(super) fn wake(&self, commands: &mut Commands<'_>) {
        if let Some(asleep_from) = &self.asleep_from {
            commands.encoder().clear_buffer(asleep_from, 0, None);
        }
    }

    fn source(path: &'static str, domain: &Domain, method: &Method, block: UVec2) -> Source {
        let coupling = match method.coupling {
            Some(_) => "sims/shallow/coupling/driven.wgsl",
            None => "sims/shallow/coupling/none.wgsl",
        };
        Source::new(path)
            .keeping_uniforms()
            .variant("coupling", coupling)
            .set("SLOPES", method.scheme.has_slopes())
            .set("LAX_FRIEDRICHS", method.scheme == Scheme::LaxFriedrichs)
            // On a sphere, the water beyond a wall is no mirror image of the water before it.
            .set("CLOSED", is_closed(method) && !domain.is_on_sphere())
            .set("PAINTED", domain.painted)
            .set("WIDTH", block.x)
            .set("HEIGHT", block.y)
    }

    fn marching(gpu: &Gpu, domain: &Domain, method: &Method, buffers: &Buffers, block: UVec2) -> Result<Self> {
        let (march, operations_per_cell) = match method.scheme {
            Scheme::Hancock => ("sims/shallow/march/hancock.wgsl", 500),
            _ => ("sims/shallow/march/kp07.wgsl", 780),
        };
        // A second path slows kp07 down, and a software driver is slow to compile it.
        let has_one_path =
            method.scheme != Scheme::Hancock || (gpu.tuning().runs_both_branches && method.block.is_none());
        let faces = match method.is_dispersive {
            true => "sims/shallow/march/smoothed.wgsl",
            false if domain.is_on_sphere() => "sims/shallow/march/ocean.wgsl",
            false => "sims/shallow/march/limited.wgsl",
        };
        let source = Self::source("sims/shallow/marching.wgsl", domain, method, block)
            .variant("march", march)
            .variant("faces", faces)
            .set("ONE_PATH", has_one_path);
        let kernel = gpu.kernel(&source, "step_strip")?;
        let asleep_from = gpu.storage::<u32>("the strips", blocks(domain, block))?;
        let step = |parity: usize| -> Result<Vec<Dispatch>> {
            let bindings =
                buffers.bind(parity).with("next", &buffers.states[1 - parity]).with("asleep_from", &asleep_from);
            let flow = |bindings| Ok(kernel.bind(gpu, "flow", bindings)?.groups(blocks(domain, block)));
            let Some(dispersion) = &buffers.dispersion else { return Ok(vec![flow(&bindings)?]) };
            let hydrostatic = bindings.clone().with("next", &dispersion.stepped);
            let foam = foam_pass(gpu, domain, &buffers.bind(1 - parity));
            [flow(&hydrostatic), pressure_pass(gpu, domain, block, &bindings), foam].into_iter().collect()
        };
        Ok(Self {
            stages: [step(0)?, step(1)?],
            swaps: true,
            workgroups: blocks(domain, block),
            operations_per_cell: operations_per_cell
                + u64::from(method.is_dispersive) * dispersion::OPERATIONS_PER_CELL,
            asleep_from: Some(asleep_from),
            block,
        })
    }

    fn tiled(gpu: &Gpu, domain: &Domain, method: &Method, buffers: &Buffers) -> Result<Self> {
        // Each stage is (from, to, twelfths, moment). It reads the state `from` and writes the state `to`, where 0 is
        // the step's start and 1 and 2 are spare. `twelfths` is the weight of the stage's Euler step against the step's
        // start, in twelfths. `moment` is when the boundaries are sampled: 0 at the step's start, 1 at its end and 2 in
        // its middle.
        let stages: &[(usize, usize, u32, u32)] = match method.integrator {
            Integrator::Euler => &[(0, 1, 12, 0)],
            Integrator::Rk2 => &[(0, 1, 12, 0), (1, 0, 6, 1)],
            Integrator::Rk3 => &[(0, 1, 12, 0), (1, 2, 3, 1), (2, 0, 8, 2)],
        };
        let sweeps: &[u32] = if method.scheme == Scheme::Split { &[1, 2] } else { &[0] };
        let third = gpu.storage::<Water>("the third stage", if stages.len() == 3 { domain.cells } else { 1 })?;
        let block = method.block.unwrap_or(TILE);
        let sweep_swaps = method.integrator == Integrator::Euler;

        let step = |mut parity: usize| -> Result<Vec<Dispatch>> {
            let mut dispatches = Vec::new();
            for &sweep in sweeps {
                let states = [&buffers.states[parity], &buffers.states[1 - parity], &third];
                for (number, &(from, to, twelfths, moment)) in stages.iter().enumerate() {
                    let ends_step = sweep != 1 && number + 1 == stages.len();
                    let weight = stages[number + 1..].iter().fold(twelfths, |weight, later| weight * later.2 / 12);
                    let source = Self::source("sims/shallow/tiled.wgsl", domain, method, block)
                        .set("TWELFTHS", twelfths)
                        .set("WEIGHT", weight)
                        .set("ONE_PATH", gpu.tuning().runs_both_branches)
                        .set("IN_PLACE", to == 0);
                    let kernel = gpu.kernel(
                        &source.set("MOMENT", moment).set("SWEEP", sweep).set("ENDS_STEP", ends_step),
                        "stage",
                    )?;
                    // A buffer that is written cannot also be bound for reading.
                    let start = states[if to == 0 { from } else { 0 }];
                    let bindings =
                        buffers.bind(parity).with("state", states[from]).with("next", states[to]).with("start", start);
                    dispatches.push(
                        kernel
                            .bind(gpu, ["stage 1", "stage 2", "stage 3"][number], &bindings)?
                            .groups(blocks(domain, block)),
                    );
                }
                parity ^= usize::from(sweep_swaps);
            }
            Ok(dispatches)
        };
        Ok(Self {
            stages: [step(0)?, step(1)?],
            swaps: sweep_swaps && sweeps.len() == 1,
            workgroups: blocks(domain, block),
            operations_per_cell: OPERATIONS_PER_TILED_STAGE * (sweeps.len() * stages.len()) as u64,
            asleep_from: None,
            block,
        })
    }
}

/// The tallest strips that keep the adapter busy, or else the shortest.
fn strip_shape(gpu: &Gpu, domain: &Domain, scheme: Scheme, wet_share: f32) -> UVec2 {
    let Strips { threads, heights, enough } = gpu.tuning().water_strips;
    let halo = if scheme == Scheme::Hancock { 2 } else { 4 };
    let width = threads - 2 * halo;
    let awake = |height: u32| blocks(domain, uvec2(width, height)) as f32 * wet_share.max(LEAST_WET_SHARE);
    // Hancock's halo is thinner, so its strips gain nothing beyond 48 rows.
    let tallest = heights.iter().filter(|&&height| height <= 24 * halo).find(|&&height| awake(height) >= enough as f32);
    uvec2(width, *tallest.unwrap_or(&heights[heights.len() - 1]))
}

fn blocks(domain: &Domain, block: UVec2) -> u32 {
    domain.size.x.div_ceil(block.x) * domain.size.y.div_ceil(block.y)
}

fn is_closed(method: &Method) -> bool {
    method.sides.iter().all(|side| side.is_wall() || *side == Side::Periodic)
}
