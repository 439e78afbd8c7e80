//! The water's state on the GPU, and the passes that advance it.

use glam::{UVec2, uvec2};
use wgpu::BufferUsages as Usage;

use super::domain::Domain;
use super::setup::{Basin, Integrator, KernelChoice, Method, Outline, Scheme, Side};
use super::uniforms::{Flow, Step};
use crate::Result;
use crate::error::bad_input;
use crate::gpu::{Bindings, Class, Commands, Dispatch, Gpu, Source};
use crate::primitives::{GpuClock, Reduce};
use crate::sims::Slice;

const OPERATIONS_PER_CELL_AND_STAGE: u64 = 600;
const TILE: UVec2 = uvec2(32, 8);
/// With its halo, 96 threads: the kernel needs many registers, and small groups pack better.
const STRIP_WIDTH: u32 = 88;
/// Taller strips waste less on their halo, but a small grid needs short ones to fill the card.
const STRIP_HEIGHTS: [u32; 4] = [64, 32, 16, 8];
const STRIPS_TO_FILL_A_CARD: u32 = 1024;
/// How many times faster than it could fall a flow must be to count as blown up.
const BLOWN_UP: f32 = 20.0;

/// The most cells that fit: the state's three planes share a binding.
pub(crate) fn largest_grid(gpu: &Gpu) -> u64 {
    gpu.largest_binding() / 12
}

pub(crate) struct Solver {
    gpu: Gpu,
    pub(crate) domain: Domain,
    outline: Outline,
    pub(crate) method: Method,
    pub(crate) clock: GpuClock,
    buffers: Buffers,
    /// The water is in `buffers.states[current]`.
    current: usize,
    passes: Passes,
    sums: Reduce,
}

struct Buffers {
    domain: wgpu::Buffer,
    flow: wgpu::Buffer,
    datum: wgpu::Buffer,
    step: wgpu::Buffer,
    fastest: wgpu::Buffer,
    ground: wgpu::Buffer,
    states: [wgpu::Buffer; 2],
    peaks: wgpu::Buffer,
}

struct Passes {
    /// A step, for the water on each side.
    steps: [Vec<Dispatch>; 2],
    /// Whether a step leaves the water on the other side.
    swaps: bool,
}

impl Buffers {
    fn bind(&self, side: usize) -> Bindings<'_> {
        let bindings = Bindings::default()
            .with("domain", &self.domain)
            .with("flow", &self.flow)
            .with("datum", &self.datum)
            .with("step", &self.step);
        bindings
            .with("fastest", &self.fastest)
            .with("ground", &self.ground)
            .with("peaks", &self.peaks)
            .with("state", &self.states[side])
    }
}

impl Solver {
    /// Water has arrived in a cell once it is `arrival_depth` deeper than at the start.
    pub(crate) fn new(gpu: &Gpu, basin: &Basin, method: Method, arrival_depth: f32) -> Result<Self> {
        let (domain, outline) = (basin.domain(method.gravity), basin.outline());
        let peaks: Vec<f32> =
            basin.depth().iter().copied().chain(basin.depth().iter().map(|depth| -(depth + arrival_depth))).collect();
        let label = format!("a grid of {} x {}", basin.size.x, basin.size.y);
        let buffers = Buffers {
            domain: gpu.uniform("the grid's shape", &domain)?,
            flow: gpu.uniform("the flow's settings", &Flow::default())?,
            datum: gpu.uniform("the lowest bed", &outline.lowest)?,
            step: gpu.buffer("the step", size_of::<Step>() as u64, Usage::UNIFORM | Usage::STORAGE)?,
            fastest: gpu.storage::<u32>("the fastest signals", 2)?,
            ground: gpu.storage_from(&label, &basin.bed)?,
            states: [gpu.storage_from(&label, &basin.water)?, gpu.storage::<f32>(&label, 3 * domain.cells)?],
            peaks: gpu.storage_from(&label, &peaks)?,
        };
        let clock = GpuClock::new(gpu)?;
        let passes = Passes::new(gpu, &domain, &method, &buffers, &clock)?;
        let sums = Reduce::new(gpu, "sims/shallow/measure.wgsl", domain.cells)?;
        let mut solver = Self { gpu: gpu.clone(), domain, outline, method, clock, buffers, current: 0, passes, sums };
        solver.prime()?;
        Ok(solver)
    }

    /// Carries on by another method. After a failure it carries on as it was.
    pub(crate) fn reconfigure(&mut self, method: Method) -> Result<()> {
        if method != self.method {
            self.passes = Passes::new(&self.gpu, &self.domain, &method, &self.buffers, &self.clock)?;
            self.method = method;
            self.prime()?;
        }
        Ok(())
    }

    /// Writes the settings, and finds the speeds that the first step's length comes from.
    fn prime(&mut self) -> Result<()> {
        let (gpu, method, outline) = (&self.gpu, &self.method, &self.outline);
        self.domain.gravity = method.gravity;
        let mut flow = Flow {
            still_level: outline.still_level,
            lowest_bed: outline.lowest_bed,
            steepest: outline.steepest,
            courant: method.courant,
            friction: method.gravity * method.manning * method.manning,
            rain: method.rain,
            ..Flow::default()
        };
        let (mut rows, mut highest, mut fastest) = (0, outline.highest, outline.fastest);
        for (index, side) in method.sides.iter().enumerate() {
            let (kind, series) = side.parts();
            (flow.sides[index], flow.first_row[index], flow.last_row[index]) =
                (kind, rows, rows + series.len() as u32 - 1);
            rows += series.len() as u32;
            let most = series.iter().map(|&[_, value]| value as f32).fold(f32::NEG_INFINITY, f32::max);
            match side {
                Side::Level(_) | Side::Wave(_) => highest = highest.max(most),
                Side::Discharge(_) => fastest = fastest.max((method.gravity * most.abs()).cbrt()),
                Side::Wall | Side::Open | Side::Periodic => {}
            }
        }
        flow.speed_limit = BLOWN_UP * (fastest + (method.gravity * (highest - outline.lowest + 1.0)).sqrt());
        gpu.write(&self.buffers.domain, &self.domain);
        gpu.write(&self.buffers.flow, &flow);

        let mut commands = Commands::new(gpu);
        commands.encoder().clear_buffer(&self.buffers.fastest, 0, None);
        let survey = gpu.kernel(&Source::new("sims/shallow/survey.wgsl"), "survey")?;
        commands.run(&survey.bind(gpu, "survey", &self.bindings())?.threads(self.domain.cells));
        commands.submit();
        Ok(())
    }

    pub(crate) fn step(&mut self, commands: &mut Commands<'_>) -> Slice {
        let dispatches = &self.passes.steps[self.current];
        commands.run_all(dispatches);
        self.current ^= usize::from(self.passes.swaps);
        Slice {
            work: OPERATIONS_PER_CELL_AND_STAGE * u64::from(self.domain.cells) * dispatches.len() as u64,
            is_last: true,
        }
    }

    /// Binds `domain`, `ground`, `state` and `peaks`, among others.
    pub(crate) fn bindings(&self) -> Bindings<'_> {
        self.buffers.bind(self.current)
    }

    /// The level that a wave rides on at each side.
    pub(crate) fn still_levels(&self) -> [f32; 4] {
        self.outline.still_level
    }

    pub(crate) fn state(&self) -> &wgpu::Buffer {
        &self.buffers.states[self.current]
    }

    /// Leaves the sums of `measure.wgsl` in [`Self::sums`].
    pub(crate) fn measure(&self, commands: &mut Commands<'_>) -> Result<()> {
        self.sums.run(commands, "measure", &self.bindings())
    }

    pub(crate) fn sums(&self) -> &wgpu::Buffer {
        &self.sums.total
    }

    /// Waits for the planes of the bed, of the water, and of the greatest depth and arrival time.
    pub(crate) fn read(&self) -> Result<[Vec<f32>; 3]> {
        let planes = |buffer, count: u32| self.gpu.read::<f32>(buffer, count * self.domain.cells);
        Ok([planes(&self.buffers.ground, 1)?, planes(self.state(), 3)?, planes(&self.buffers.peaks, 2)?])
    }
}

impl Passes {
    fn new(gpu: &Gpu, domain: &Domain, method: &Method, buffers: &Buffers, clock: &GpuClock) -> Result<Self> {
        let rows = method.sides.iter().flat_map(|side| side.parts().1).map(|row| row.map(|number| number as f32));
        let series = gpu.storage_from("the sides' series", &rows.collect::<Vec<_>>())?;
        let begin = gpu.kernel(
            &Source::new("sims/shallow/begin_step.wgsl").set("SPLIT", method.scheme == Scheme::Split),
            "begin_step",
        )?;
        let begin =
            begin.bind(gpu, "time step", &buffers.bind(0).with("clock", &clock.buffer).with("series", &series))?;

        let can_march = method.scheme == Scheme::Kp07 && method.integrator == Integrator::Rk2;
        let mut passes = match method.kernel {
            KernelChoice::Marching if !can_march => {
                return Err(bad_input!(
                    "kernel = marching runs only scheme = kp07 with integrator = rk2. Set kernel = auto for the others"
                ));
            }
            KernelChoice::Marching => Self::marching(gpu, domain, method, buffers)?,
            // A block shape that was meant for tiles may not suit strips.
            KernelChoice::Auto if can_march && method.block.is_none() => Self::marching(gpu, domain, method, buffers)?,
            KernelChoice::Auto | KernelChoice::Tiled => Self::tiled(gpu, domain, method, buffers)?,
        };
        passes.steps.iter_mut().for_each(|step| step.insert(0, begin.clone()));
        Ok(passes)
    }

    fn source(path: &'static str, method: &Method, block: UVec2) -> Source {
        Source::new(path)
            .set("SLOPES", matches!(method.scheme, Scheme::Kp07 | Scheme::Split))
            .set("LAX_FRIEDRICHS", method.scheme == Scheme::LaxFriedrichs)
            .set("CLOSED", method.sides.iter().all(|side| matches!(side, Side::Wall | Side::Periodic)))
            .set("WIDTH", block.x)
            .set("HEIGHT", block.y)
    }

    fn marching(gpu: &Gpu, domain: &Domain, method: &Method, buffers: &Buffers) -> Result<Self> {
        // A processor has few cores to fill, and pays for every idle thread.
        let (width, enough) =
            if gpu.class() == Class::Software { (56, 8) } else { (STRIP_WIDTH, STRIPS_TO_FILL_A_CARD) };
        let mut shapes = STRIP_HEIGHTS.into_iter().map(|height| uvec2(width, height));
        let block =
            method.block.or_else(|| shapes.find(|&block| blocks(domain, block) >= enough)).unwrap_or(uvec2(width, 8));
        let kernel = gpu.kernel(&Self::source("sims/shallow/marching.wgsl", method, block), "step_strip")?;

        let asleep_from = gpu.storage::<u32>("the strips", blocks(domain, block))?;
        let step = |side: usize| -> Result<Vec<Dispatch>> {
            let bindings = buffers.bind(side).with("next", &buffers.states[1 - side]).with("asleep_from", &asleep_from);
            Ok(vec![kernel.bind(gpu, "flow", &bindings)?.groups(blocks(domain, block))])
        };
        Ok(Self { steps: [step(0)?, step(1)?], swaps: true })
    }

    fn tiled(gpu: &Gpu, domain: &Domain, method: &Method, buffers: &Buffers) -> Result<Self> {
        // Each stage reads one state and writes another: 0 is the step's start, and 1 and 2 are spare.
        // Then come its twelfths and its moment.
        let stages: &[(usize, usize, u32, u32)] = match method.integrator {
            Integrator::Euler => &[(0, 1, 12, 0)],
            Integrator::Rk2 => &[(0, 1, 12, 0), (1, 0, 6, 1)],
            Integrator::Rk3 => &[(0, 1, 12, 0), (1, 2, 3, 1), (2, 0, 8, 2)],
        };
        let sweeps: &[u32] = if method.scheme == Scheme::Split { &[1, 2] } else { &[0] };
        let third = gpu.storage::<f32>("the third stage", if stages.len() == 3 { 3 * domain.cells } else { 1 })?;
        let block = method.block.unwrap_or(TILE);
        let sweep_swaps = method.integrator == Integrator::Euler;

        let step = |mut side: usize| -> Result<Vec<Dispatch>> {
            let mut dispatches = Vec::new();
            for &sweep in sweeps {
                let states = [&buffers.states[side], &buffers.states[1 - side], &third];
                for (number, &(from, to, twelfths, moment)) in stages.iter().enumerate() {
                    let ends_step = sweep != 1 && number + 1 == stages.len();
                    let source = Self::source("sims/shallow/tiled.wgsl", method, block)
                        .set("TWELFTHS", twelfths)
                        .set("IN_PLACE", to == 0);
                    let kernel = gpu.kernel(
                        &source.set("MOMENT", moment).set("SWEEP", sweep).set("ENDS_STEP", ends_step),
                        "stage",
                    )?;
                    // A buffer that is written cannot also be bound for reading.
                    let start = states[if to == 0 { from } else { 0 }];
                    let bindings =
                        buffers.bind(side).with("state", states[from]).with("next", states[to]).with("start", start);
                    dispatches.push(
                        kernel
                            .bind(gpu, ["stage 1", "stage 2", "stage 3"][number], &bindings)?
                            .groups(blocks(domain, block)),
                    );
                }
                side ^= usize::from(sweep_swaps);
            }
            Ok(dispatches)
        };
        Ok(Self { steps: [step(0)?, step(1)?], swaps: sweep_swaps && sweeps.len() == 1 })
    }
}

fn blocks(domain: &Domain, block: UVec2) -> u32 {
    domain.size.x.div_ceil(block.x) * domain.size.y.div_ceil(block.y)
}
