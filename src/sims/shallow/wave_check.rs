//! The kernels of dispersive water, wave makers and the boat against their twins, and the averages against exact ones.

use std::f64::consts::TAU;

use glam::{UVec2, Vec2, uvec2, vec2};

use super::check::{Kernel, SIZES, STEPS, compare_budget, driven, method, take_steps, totals, untouched, walls};
use super::solver::Solver;
use super::solver::boat::Hull;
use super::solver::initial::Basin;
use super::solver::ledger::Totals;
use super::solver::method::{Method, Side};
use super::solver::reference::Twin;
use super::solver::uniforms::{Inflow, Touch};
use super::solver::waves::{Spectrum, Waves};
use crate::Result;
use crate::gpu::Gpu;
use crate::primitives::Clock;
use crate::sims::twin::{Case, Comparison, Twinned};

/// The error allowed in depths, discharges and pressures of about 1, after a few steps.
const TOLERANCE: f64 = 2e-5;

pub(super) fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    let periodic = std::array::from_fn(|_| Side::Periodic);
    for (name, sides) in [("walls", walls()), ("periodic sides", periodic), ("driven sides", driven())] {
        cases.extend(SIZES.map(|size| flowing(name, size, dispersive(sides.clone()))));
    }
    let small_strips = Method { block: Some(uvec2(8, 5)), ..dispersive(walls()) };
    cases.push(flowing("many strips", SIZES[0], small_strips));
    cases.push(flowing("wave makers", SIZES[0], dispersive(makers())));
    cases.push(flowing("wave makers", SIZES[1], dispersive(makers())));
    cases.push(flowing("wave makers in plain water", SIZES[0], method(Kernel::Hancock, makers())));
    cases.push(Case::twinned("a boat across a periodic side", &[3 * STEPS], |gpu| {
        let hull = Hull { length: Some(2.1), draught: Some(0.3), speed: Some(1.5) };
        let sides = [Side::Periodic, Side::Periodic, Side::Wall, Side::Wall];
        let mut pair = WavePair::new(gpu, &choppy(SIZES[0]), Method { hull, ..dispersive(sides) })?;
        pair.solver.launch(Some([vec2(0.3, 2.0), Vec2::from_angle(0.4)]))?;
        Ok(pair)
    }));
    cases.push(Case::new("foam", compare_foam));
    cases.push(Case::new("an edit in dispersive water", compare_edit));
    cases.push(Case::new("the averages of a swinging level", compare_averages));
    cases
}

fn flowing(what: &str, size: UVec2, method: Method) -> Case {
    let model = if method.is_dispersive { "dispersion with " } else { "" };
    let name = format!("{model}{what}: {} x {}", size.x, size.y);
    Case::twinned(name, &[STEPS], move |gpu| WavePair::new(gpu, &choppy(size), method.clone()))
}

fn dispersive(sides: [Side; 4]) -> Method {
    Method { is_dispersive: true, ..method(Kernel::Marching, sides) }
}

/// The periods are so short that the waves are eased in within a few steps.
fn makers() -> [Side; 4] {
    let regular = Waves { spectrum: Spectrum::Regular, height: None, period: Some(0.45), direction: 25.0, spread: 0.0 };
    let irregular = Waves { spectrum: Spectrum::Jonswap, direction: -10.0, spread: 12.0, ..regular };
    [Side::Waves(regular), Side::Absorb, Side::Wall, Side::Waves(irregular)]
}

/// Short waves over an uneven bed, with an island, a cliff, and two currents that meet hard enough to break.
fn choppy(size: UVec2) -> Basin {
    let places = || (0..size.y).flat_map(|y| (0..size.x).map(move |x| (x as f32, y as f32)));
    let height = |(x, y): (f32, f32)| {
        let island = 1.3 * (-0.08 * ((x - 27.0).powi(2) + (y - 12.0).powi(2))).exp();
        let cliff = if (x - 20.0).abs() < 1.5 && y < 3.0 { 1.2 } else { 0.0 };
        -0.2 + 0.12 * (0.31 * x).sin() + 0.1 * (0.47 * y + 0.1 * x).sin() + island + cliff
    };
    let bed: Vec<f32> = places().map(height).collect();
    let depth: Vec<f32> =
        places().zip(&bed).map(|((x, y), bed)| (0.6 + 0.05 * (0.5 * x - 0.3 * y).cos() - bed).max(0.0)).collect();
    let meeting = |x: f32, y: f32| -1.1 * (x - 9.3).tanh() * (-0.02 * ((x - 9.3).powi(2) + (y - 1.0).powi(2))).exp();
    let along_x =
        places().zip(&depth).map(|((x, y), depth)| depth * (0.2 * (0.4 * x + 0.3 * y + 1.0).sin() + meeting(x, y)));
    let along_y = places().zip(&depth).map(|((x, y), depth)| 0.2 * depth * (0.2 * x + 0.5 * y + 2.5).sin());
    let discharge = along_x.chain(along_y).collect();
    Basin {
        size,
        cell: vec2(0.21, 0.26),
        sphere: None,
        bed,
        depth: depth.into_iter().map(f64::from).collect(),
        discharge,
    }
}

/// The solver and its twin, which takes the solver's steps and follows its boat.
struct WavePair {
    gpu: Gpu,
    solver: Solver,
    twin: Twin,
    start: Totals,
}

impl WavePair {
    fn new(gpu: &Gpu, basin: &Basin, method: Method) -> Result<Self> {
        let solver = Solver::new(gpu, basin, method.clone(), 0.01)?;
        Ok(Self { gpu: gpu.clone(), start: totals(gpu, &solver)?, solver, twin: Twin::new(basin, method) })
    }

    fn step(&mut self) -> Result<()> {
        let clock = take_steps(&self.gpu, &mut self.solver, 1)?;
        let dt = clock.time() - self.twin.time;
        if self.solver.boat().is_some() {
            self.twin.push_aside(&self.solver.read_boat()?, dt);
        }
        let before = self.twin.water.clone();
        self.twin.step(dt);
        if self.solver.method.is_dispersive {
            self.twin.press(&before, dt, clock.natural_step.into());
        }
        self.twin.relax(&self.solver.zones, dt);
        Ok(())
    }
}

impl Twinned for WavePair {
    fn compare_after(&mut self, steps: u32) -> Result<Vec<Comparison>> {
        (1..steps).try_for_each(|_| self.step())?;
        // The last step is cut short, and one that takes no time follows it.
        let natural_step = f64::from(self.gpu.read::<Clock>(&self.solver.clock.buffer, 1)?[0].natural_step);
        self.solver.clock.stop_at(&self.gpu, self.twin.time + 0.6 * natural_step);
        self.step()?;
        take_steps(&self.gpu, &mut self.solver, 1)?;
        self.solver.clock.stop_at(&self.gpu, f64::INFINITY);

        let ([_, water, _], (pressures, marks)) = (self.solver.read()?, self.solver.read_pressures()?);
        let (expected, vertical) = (&self.twin.water, &self.twin.vertical);
        let errors_in = |plane: usize| {
            let found = &water[plane * expected.len()..];
            expected.iter().zip(found).map(move |(expected, &found)| f64::from(found) - expected[plane])
        };
        let pressure_errors = pressures.iter().zip(vertical).flat_map(|(found, twin)| {
            found.iter().zip([twin.w.x, twin.w.y, twin.p.x, twin.p.y]).map(|(&found, twin)| f64::from(found) - twin)
        });
        let mark_errors = marks.iter().zip(vertical).map(|(&found, twin)| f64::from(found) - twin.mark);
        let pass = match &self.solver {
            solver if solver.boat().is_some() => "boat",
            solver if solver.zones.iter().any(Option::is_some) => "wave makers",
            _ => "flow",
        };
        Ok(vec![
            Comparison::new(pass, "depth", TOLERANCE, errors_in(0)),
            Comparison::new(pass, "discharge", TOLERANCE, errors_in(1).chain(errors_in(2))),
            Comparison::new("pressure", "pressures", TOLERANCE, pressure_errors),
            Comparison::new("pressure", "breaking marks", TOLERANCE, mark_errors),
            compare_budget(&self.start, &totals(&self.gpu, &self.solver)?),
        ])
    }
}

/// New ground and new water lose their pressures. Water that is only pushed down, as by a stone, keeps them.
fn compare_edit(gpu: &Gpu) -> Result<Vec<Comparison>> {
    let basin = choppy(SIZES[0]);
    let mut solver = Solver::new(gpu, &basin, dispersive(walls()), 0.01)?;
    take_steps(gpu, &mut solver, 3)?;
    let (mut expected, _) = solver.read_pressures()?;
    let [raised, filled, splashed] = [557, 558, 559].map(|cell| untouched(&basin, cell));
    let touches = [Touch { bed: 0.1, ..raised }, Touch { fill: 0.5, ..filled }, Touch { added: -0.1, ..splashed }];
    solver.touch(&touches, basin.outline().bed)?;
    expected[557..559].fill([0.0; 4]);
    let (found, _) = solver.read_pressures()?;
    let errors =
        found.as_flattened().iter().zip(expected.as_flattened()).map(|(found, expected)| f64::from(found - expected));
    Ok(vec![Comparison::new("edit", "pressures", 0.0, errors)])
}

/// Two currents meet hard enough to break. After one step there is foam between them, and none far from them.
fn compare_foam(gpu: &Gpu) -> Result<Vec<Comparison>> {
    let mut solver = Solver::new(gpu, &choppy(SIZES[1]), dispersive(walls()), 0.01)?;
    take_steps(gpu, &mut solver, 1)?;
    let part = solver.parts().into_iter().find(|part| part.name == "foam");
    let foam = part.map_or(Ok(vec![f32::NAN; 67]), |part| gpu.read::<f32>(part.buffer, 67))?;
    let errors = std::iter::once(foam[9] - 1.0).chain(foam[30..].iter().copied());
    Ok(vec![Comparison::new("foam", "amount of foam", 1e-6, errors.map(f64::from))])
}

/// Springs raise and lower a whole periodic channel together, under a steady discharge.
fn compare_averages(gpu: &Gpu) -> Result<Vec<Comparison>> {
    const CELLS: usize = 5;
    let (depth, amplitude, period, discharge) = (1.0, 0.002, 4.0, 0.25);
    let mut channel = Basin::at_rest(uvec2(CELLS as u32, 1), vec2(0.5, 0.5), vec![0.0; CELLS], vec![depth; CELLS]);
    channel.discharge[..CELLS].fill(discharge);
    let sides = [Side::Periodic, Side::Periodic, Side::Wall, Side::Wall];
    let mut solver = Solver::new(gpu, &channel, Method { manning: 0.0, ..method(Kernel::Hancock, sides) }, 0.01)?;
    let swing = (amplitude * TAU / period) as f32;
    let spring = |cell| Inflow { cell, steady: 0.0, swing, frequency: period.recip() as f32 };
    solver.set_inflows(&(0..CELLS as u32).map(spring).collect::<Vec<_>>())?;
    solver.set_averaging(true)?;
    take_steps(gpu, &mut solver, 560)?;
    let (averages, [_, water, _]) = (solver.read_averages()?.unwrap_or_default(), solver.read()?);
    let heights = averages.iter().map(|cell| f64::from(cell.wave_height()) / (2.0 * amplitude) - 1.0);
    // Falling water takes its momentum with it, so the discharge has dwindled. The mean lags by four periods.
    let expected = f64::from(water[CELLS]) * (1.0 + 4.0 * 2.0 * amplitude);
    let currents = averages.iter().map(|cell| f64::from(cell.current()[0]) / expected - 1.0);
    Ok(vec![
        Comparison::new("averages", "wave height", 0.01, heights),
        Comparison::new("averages", "mean current", 0.01, currents),
    ])
}
