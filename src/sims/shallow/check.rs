//! The water's kernels against their twin, and against a lake that must stay at rest.

use glam::{UVec2, uvec2, vec2};

use super::solver::initial::Basin;
use super::solver::ledger::Totals;
use super::solver::method::{Integrator, KernelChoice, Method, Scheme, Side, constant};
use super::solver::reference::{Twin, velocity};
use super::solver::uniforms::{Inflow, Touch};
use super::solver::{OUTSIDE, Solver, UNSET, exact_depths};
use crate::Result;
use crate::gpu::{Commands, Gpu};
use crate::primitives::Clock;
use crate::sims::twin::{Case, Comparison, Twinned};

/// The error allowed in depths and discharges of about 1, after a few steps.
const TOLERANCE: f64 = 2e-5;
/// The number of steps that the tolerance allows for.
pub(super) const STEPS: u32 = 6;
pub(crate) const SIZES: [UVec2; 5] = [uvec2(37, 19), uvec2(67, 1), uvec2(1, 9), uvec2(1, 1), uvec2(2, 3)];
/// A height in metres at which f32 resolves only a quarter of a millimetre, so that a sum in the wrong order shows.
const HIGH_GROUND: f32 = 3000.0;

/// The kernels that take a whole step. The first two run KP07.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kernel {
    Tiled,
    Marching,
    Hancock,
}

impl Kernel {
    pub(super) const ALL: [Self; 3] = [Self::Tiled, Self::Marching, Self::Hancock];
}

pub(crate) fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for kernel in Kernel::ALL {
        let [wave, level, discharge, open] = driven();
        let kinds_of_side = [
            ("walls", walls()),
            ("periodic sides", [Side::Periodic, Side::Periodic, Side::Wall, Side::Wall]),
            ("driven sides", driven()),
            ("driven sides, turned round", [discharge, open, level, wave]),
        ];
        for (name, sides) in kinds_of_side {
            let rainy = Method { rain: constant(1e-3), ..method(kernel, sides) };
            cases.extend(SIZES.map(|size| flowing(name, basin(size), rainy.clone(), false)));
        }
        // This grid is large enough for some blocks to be far from every side, which takes a path of its own.
        let block = Some(if kernel == Kernel::Tiled { uvec2(7, 5) } else { uvec2(120, 64) });
        for (name, sides) in [("painted roughness and walls", walls()), ("painted roughness", driven())] {
            cases.push(flowing(name, basin(uvec2(263, 141)), Method { block, ..method(kernel, sides) }, true));
        }
        let mut high = basin(SIZES[0]);
        high.bed.iter_mut().for_each(|bed| *bed += HIGH_GROUND);
        cases.push(flowing("waves on high ground", high, method(kernel, walls()), false));
        cases.push(Case::new(format!("a lake at rest on high ground, {kernel:?}"), move |gpu| {
            compare_lake(gpu, kernel)
        }));
        cases.push(flowing("puddles on ledges", ledges(), method(kernel, walls()), false));
        for level in [0.0, f64::from(HIGH_GROUND)] {
            cases.push(Case::new(format!("a tiny wave in deep water at {level} m, {kernel:?}"), move |gpu| {
                compare_tiny_wave(gpu, kernel, level)
            }));
        }
        cases.push(storm(kernel));
        cases.push(Case::new(format!("cells outside the model, {kernel:?}"), move |gpu| compare_outside(gpu, kernel)));
    }
    for scheme in [Scheme::Kp07, Scheme::Split, Scheme::Hll, Scheme::LaxFriedrichs] {
        for integrator in [Integrator::Euler, Integrator::Rk2, Integrator::Rk3] {
            let method = Method { scheme, integrator, ..method(Kernel::Tiled, driven()) };
            cases.push(flowing("each scheme", basin(SIZES[0]), method, false));
        }
    }
    let single_cells = Method { block: Some(UVec2::ONE), ..method(Kernel::Tiled, walls()) };
    cases.push(Case::twinned("a folded dispatch: 257 x 257 blocks of one cell", &[1], move |gpu| {
        Pair::new(gpu, &basin(uvec2(257, 257)), single_cells.clone(), false)
    }));
    cases.push(Case::new("springs and edits", compare_springs_and_edits));
    cases.push(Case::new("the flood hazard and a gauge line", super::instruments::check::compare_instruments));
    cases.extend(super::wave_check::cases());
    cases.extend(super::sphere_check::cases());
    cases
}

/// Rain that changes within the steps, on ground that soaks up some cells' water whole.
fn storm(kernel: Kernel) -> Case {
    Case::twinned(format!("a storm on ground that soaks it up, {kernel:?}"), &[STEPS], move |gpu| {
        let rain = vec![[0.0, 0.0], [0.03, 0.02], [0.035, 0.05], [0.04, 0.0], [0.2, 0.01]];
        let of_cells = (0..SIZES[0].element_product()).map(|cell| 0.01 * (cell % 5) as f32).collect();
        let rates = if kernel == Kernel::Tiled { vec![0.02] } else { of_cells };
        Pair::new(gpu, &basin(SIZES[0]), Method { rain, ..method(kernel, driven()) }, false)?.soaking(&rates)
    })
}

pub(super) fn flowing(what: &str, basin: Basin, method: Method, is_painted: bool) -> Case {
    let Method { kernel, scheme, integrator, .. } = method;
    let name = format!("{what}: {} x {}, {kernel:?}, {scheme:?}, {integrator:?}", basin.size.x, basin.size.y);
    Case::twinned(name, &[STEPS], move |gpu| Pair::new(gpu, &basin, method.clone(), is_painted))
}

/// Uneven ground with dry patches, under water that is moving both ways.
pub(super) fn basin(size: UVec2) -> Basin {
    let places = || (0..size.y).flat_map(|y| (0..size.x).map(move |x| (x as f32, y as f32)));
    let bed: Vec<f32> = places().map(|(x, y)| 0.5 * (0.31 * x).sin() + 0.4 * (0.47 * y + 0.1 * x).sin()).collect();
    let depth: Vec<f32> =
        places().zip(&bed).map(|((x, y), bed)| (0.6 + 0.1 * (0.5 * x - 0.3 * y).cos() - bed).max(0.0)).collect();
    let discharge =
        |phase: f32| places().zip(&depth).map(move |((x, y), depth)| 0.4 * depth * (0.2 * x + 0.3 * y + phase).sin());
    let discharge = discharge(1.0).chain(discharge(2.5)).collect();
    Basin {
        size,
        cell: vec2(0.8, 1.1),
        sphere: None,
        bed,
        depth: depth.into_iter().map(f64::from).collect(),
        discharge,
    }
}

/// Ground that steps up and down from cell to cell, under water that is mostly shallower than the steps.
fn ledges() -> Basin {
    let mut ledges = basin(SIZES[0]);
    for cell in 0..ledges.bed.len() {
        let phase = (cell * cell) as f64;
        ledges.bed[cell] += 0.3 * (0.37 * phase).sin() as f32;
        ledges.set_depth(cell, ledges.depth[cell].min(0.1 + 0.09 * (0.61 * phase).sin()));
    }
    ledges
}

pub(super) fn method(kernel: Kernel, sides: [Side; 4]) -> Method {
    let scheme = if kernel == Kernel::Hancock { Scheme::Hancock } else { Scheme::Kp07 };
    Method {
        scheme,
        integrator: Integrator::Rk2,
        kernel: if kernel == Kernel::Tiled { KernelChoice::Tiled } else { KernelChoice::Marching },
        block: None,
        courant: scheme.safe_courant(),
        is_dispersive: false,
        gravity: 9.81,
        manning: 0.03,
        rain: constant(0.0),
        sides,
        zone_width: None,
        hull: Default::default(),
        coupling: None,
    }
}

pub(super) fn walls() -> [Side; 4] {
    std::array::from_fn(|_| Side::Wall)
}

pub(super) fn driven() -> [Side; 4] {
    let rising = |from: f64| vec![[0.05, from], [0.1, from + 0.05], [0.21, from + 0.02]];
    [Side::Wave(rising(0.7)), Side::Level(rising(0.6)), Side::Discharge(rising(0.2)), Side::Open]
}

pub(super) fn take_steps(gpu: &Gpu, solver: &mut Solver, steps: u32) -> Result<Clock> {
    let mut commands = Commands::new(gpu);
    (0..steps).for_each(|_| _ = solver.step(&mut commands));
    commands.submit();
    Ok(gpu.read(&solver.clock.buffer, 1)?[0])
}

pub(super) fn totals(gpu: &Gpu, solver: &Solver) -> Result<Totals> {
    let mut commands = Commands::new(gpu);
    solver.measure(&mut commands)?;
    commands.submit();
    let [sums, rain] = solver.sums().map(|(buffer, bytes)| gpu.read::<f32>(buffer, bytes.end as u32 / 4));
    Ok(solver.totals(&[sums?, rain?].concat(), solver.domain.cell.element_product().into()))
}

/// The water that rain, infiltration, springs, edits and the sides do not account for, as a share of all the water.
pub(super) fn compare_budget(start: &Totals, now: &Totals) -> Comparison {
    let unexplained = now.volume - start.volume - now.gained();
    let volume = now.volume.max(start.volume).max(f64::MIN_POSITIVE);
    Comparison::new("measure", "water budget", 2e-6, [unexplained / volume])
}

/// An edit that changes nothing.
pub(super) fn untouched(basin: &Basin, cell: usize) -> Touch {
    Touch { cell: cell as u32, bed: basin.bed[cell], manning: UNSET, fill: UNSET, added: 0.0 }
}

/// The solver and its twin, which takes the solver's steps.
pub(super) struct Pair {
    gpu: Gpu,
    solver: Solver,
    twin: Twin,
    start: Totals,
    greatest_depths: Vec<f64>,
    outside: Vec<u32>,
    /// The rate at which each cell's water soaks away. It is empty if none does.
    infiltration: Vec<f32>,
    /// The twin's length for the next step. As on the GPU, water that has just left the model still counts.
    stable_step: f64,
}

impl Pair {
    /// If `is_painted`, three cells in every seven are rougher than the rest.
    pub(super) fn new(gpu: &Gpu, basin: &Basin, method: Method, is_painted: bool) -> Result<Self> {
        let mut solver = Solver::new(gpu, basin, method.clone(), 0.01)?;
        let mut twin = Twin::new(basin, method);
        let painted = (0..basin.bed.len()).filter(|cell| is_painted && cell % 7 < 3);
        let touches: Vec<Touch> = painted.map(|cell| Touch { manning: 0.25, ..untouched(basin, cell) }).collect();
        solver.touch(&touches, basin.outline().bed)?;
        touches.iter().for_each(|touch| twin.manning[touch.cell as usize] = touch.manning.into());
        let greatest_depths = twin.water.iter().map(|water| water[0]).collect();
        Ok(Self {
            gpu: gpu.clone(),
            start: totals(gpu, &solver)?,
            stable_step: twin.stable_step(),
            solver,
            twin,
            greatest_depths,
            outside: Vec::new(),
            infiltration: Vec::new(),
        })
    }

    /// `rates` has one for each cell, or a single one for them all.
    fn soaking(mut self, rates: &[f32]) -> Result<Self> {
        self.solver.set_infiltration(rates)?;
        self.infiltration = rates.iter().copied().cycle().take(self.twin.water.len()).collect();
        Ok(self)
    }

    /// Takes one step, and returns the relative error of its length.
    fn step(&mut self) -> Result<f64> {
        let dt = take_steps(&self.gpu, &mut self.solver, 1)?.time() - self.twin.time;
        let ratio = dt / self.stable_step;
        let rain = self.solver.method.rain_between(self.twin.time, self.twin.time + dt);
        self.twin.step(dt);
        // The kernel finds the speeds before the cells outside are emptied, and no rain falls on those.
        for &cell in &self.outside {
            let depth = &mut self.twin.water[cell as usize][0];
            *depth = (*depth - rain).max(0.0);
        }
        self.stable_step = self.twin.stable_step();
        self.outside.iter().for_each(|&cell| self.twin.water[cell as usize] = [0.0; 3]);
        for (greatest, water) in self.greatest_depths.iter_mut().zip(&self.twin.water) {
            *greatest = greatest.max(water[0]);
        }
        self.infiltration.iter().enumerate().for_each(|(cell, &rate)| self.twin.soak(cell, f64::from(rate) * dt));
        // Water that a side brings in may shorten the step, which the twin does not work out.
        let is_driven = |side: &Side| matches!(side, Side::Level(_) | Side::Discharge(_) | Side::Wave(_));
        let shortest = if self.solver.method.sides.iter().any(is_driven) { 0.501 } else { 1.0 };
        Ok(ratio - ratio.clamp(shortest, 1.0))
    }
}

impl Twinned for Pair {
    fn compare_after(&mut self, steps: u32) -> Result<Vec<Comparison>> {
        let step_errors = (0..steps).map(|_| self.step()).collect::<Result<Vec<_>>>()?;
        let ([_, water, peaks], now) = (self.solver.read()?, totals(&self.gpu, &self.solver)?);
        let expected = &self.twin.water;
        let errors_in = |plane: usize| {
            let found = &water[plane * expected.len()..];
            expected.iter().zip(found).map(move |(expected, &found)| f64::from(found) - expected[plane])
        };
        let peak_errors = self.greatest_depths.iter().zip(&peaks).map(|(expected, &found)| f64::from(found) - expected);
        let cell_area = f64::from(self.solver.domain.cell.element_product());
        let volumes = (0..expected.len()).map(|cell| f64::from(water[cell]) * self.twin.area_of(cell));
        let volume = cell_area * volumes.sum::<f64>();
        let energy = cell_area * self.twin.energy();
        Ok(vec![
            Comparison::new("time step", "length of a step", 1e-3, step_errors),
            Comparison::new("flow", "depth", TOLERANCE, errors_in(0)),
            Comparison::new("flow", "discharge", TOLERANCE, errors_in(1).chain(errors_in(2))),
            Comparison::new("flow", "greatest depth", TOLERANCE, peak_errors),
            Comparison::new("measure", "volume", 2e-6, [now.volume / volume - 1.0]),
            Comparison::new("measure", "energy", TOLERANCE, [now.energy / energy - 1.0]),
            compare_budget(&self.start, &now),
        ])
    }
}

/// A lake with islands, whose exact solution is to stay as it is.
fn compare_lake(gpu: &Gpu, kernel: Kernel) -> Result<Vec<Comparison>> {
    let mut lake = basin(SIZES[0]);
    let (cells, level) = (lake.bed.len(), f64::from(HIGH_GROUND) + 0.4321);
    lake.discharge.fill(0.0);
    for (bed, depth) in lake.bed.iter_mut().zip(&mut lake.depth) {
        *bed += HIGH_GROUND;
        *depth = (level - f64::from(*bed)).max(0.0);
    }
    let mut solver = Solver::new(gpu, &lake, method(kernel, walls()), 0.01)?;
    take_steps(gpu, &mut solver, 200)?;
    let [_, water, _] = solver.read()?;
    let changes = exact_depths(&water).zip(&lake.depth).map(|(now, first)| now - first);
    let speeds = (cells..3 * cells).map(|at| velocity(water[at % cells].into(), water[at].into()));
    Ok(vec![
        Comparison::new("flow", "level of a lake at rest", TOLERANCE, changes),
        Comparison::new("flow", "current in a lake at rest", 1e-3, speeds),
    ])
}

/// A hump, and waves from the sides, that are all less than f32 can add to the depth. The sea stands at `level`, over a
/// bed so rough that neighbouring depths differ threefold.
fn compare_tiny_wave(gpu: &Gpu, kernel: Kernel, level: f64) -> Result<Vec<Comparison>> {
    const HEIGHT: f64 = 1e-4;
    let (size, cells) = (SIZES[0], SIZES[0].element_product() as usize);
    // Along the sides the water is deeper than any step, so that no rounding decides which limiter applies there.
    let is_inner = |cell: usize| (1..36).contains(&(cell % 37)) && (1..18).contains(&(cell / 37));
    let depth = |cell: usize| if is_inner(cell) { 3100.0 + 1700.0 * (1.9 * cell as f64).sin() } else { 4800.3 };
    let bed: Vec<f32> = (0..cells).map(|cell| (level - depth(cell)) as f32).collect();
    let surface = |cell: usize| level + HEIGHT * (0.3 * (cell % 37) as f64 + 0.4 * (cell / 37) as f64).sin();
    let depth = (0..cells).map(|cell| surface(cell) - f64::from(bed[cell])).collect();
    let rising = vec![[0.0, level], [20.0, level + HEIGHT]];
    let sides = [Side::Wave(rising.clone()), Side::Level(rising.clone()), Side::Tide(rising), Side::Wall];
    let mut pair =
        Pair::new(gpu, &Basin::at_rest(size, vec2(2000.0, 2500.0), bed, depth), method(kernel, sides), false)?;
    (0..20).try_for_each(|_| pair.step().map(drop))?;
    let [bed, water, _] = pair.solver.read()?;
    let levels = bed.iter().zip(exact_depths(&water)).map(|(&bed, depth)| f64::from(bed) + depth);
    let errors = levels.enumerate().map(|(cell, found)| (found - pair.twin.level(cell)) / HEIGHT);
    Ok(vec![Comparison::new("flow", "shape of a tiny wave", 1e-4, errors)])
}

/// Checks the cells outside the model. The twin has no such cells, so its water there is removed after each step.
fn compare_outside(gpu: &Gpu, kernel: Kernel) -> Result<Vec<Comparison>> {
    let mut clipped = basin(SIZES[0]);
    let outside: Vec<u32> = (0..SIZES[0].element_product()).filter(|cell| cell % 37 + cell / 37 > 30).collect();
    outside.iter().for_each(|&cell| clipped.set_depth(cell as usize, 0.0));
    let mut pair = Pair::new(gpu, &clipped, Method { rain: constant(1e-2), ..method(kernel, walls()) }, false)?;
    let marks: Vec<Touch> =
        outside.iter().map(|&cell| Touch { manning: OUTSIDE, ..untouched(&clipped, cell as usize) }).collect();
    pair.solver.touch(&marks, clipped.outline().bed)?;
    pair.solver.set_outside(&outside)?;
    pair.outside = outside;
    pair.compare_after(STEPS)
}

/// One step of these springs adds about the least that f32 can add to such deep water, so it must go into the depth's
/// remainder.
fn compare_springs_and_edits(gpu: &Gpu) -> Result<Vec<Comparison>> {
    const CELLS: usize = 67;
    let (depth, rise_per_second, seconds) = (50.0, 1e-4, 2.0);
    let (swing, frequency) = (5e-4, 0.125);
    let pool = Basin::at_rest(uvec2(CELLS as u32, 1), vec2(2.0, 2.0), vec![0.0; CELLS], vec![depth; CELLS]);
    let mut solver = Solver::new(gpu, &pool, method(Kernel::Tiled, walls()), 0.01)?;
    let start = totals(gpu, &solver)?;
    let spring = |cell| Inflow { cell, steady: rise_per_second, swing, frequency };
    solver.set_inflows(&(0..CELLS as u32).map(spring).collect::<Vec<_>>())?;
    solver.clock.stop_at(gpu, seconds);
    take_steps(gpu, &mut solver, 120)?;
    let [_, poured, _] = solver.read()?;
    let turning = std::f64::consts::TAU * f64::from(frequency);
    let level = depth + f64::from(rise_per_second) * seconds + f64::from(swing) * (turning * seconds).sin() / turning;
    let rises = exact_depths(&poured).map(|found| found - level);

    let touches = [Touch { fill: 2.0, ..untouched(&pool, 5) }, Touch { bed: 3.0, added: -3.0, ..untouched(&pool, 66) }];
    solver.touch(&touches, pool.outline().bed)?;
    let [bed, edited, _] = solver.read()?;
    let edit_errors = [edited[5] - 2.0, edited[66] - (poured[66] - 3.0), bed[66] - 3.0, edited[6] - poured[6]];
    Ok(vec![
        Comparison::new("springs", "level", 2e-7, rises),
        Comparison::new("edit", "depth and bed", 0.0, edit_errors.map(f64::from)),
        compare_budget(&start, &totals(gpu, &solver)?),
    ])
}
