//! Water on a sphere against its twin, and against an ocean that must stay at rest.

use glam::{UVec2, uvec2, vec2};

use super::check::{self, Kernel, SIZES, compare_budget, flowing, method, take_steps, totals, untouched, walls};
use super::solver::initial::Basin;
use super::solver::method::{Method, Side, constant};
use super::solver::reference::{Twin, velocity};
use super::solver::uniforms::{Inflow, Touch};
use super::solver::{OUTSIDE, Solver, exact_depths};
use crate::Result;
use crate::formats::terrain::{EARTH_RADIUS, Sphere};
use crate::gpu::Gpu;
use crate::sims::twin::{Case, Comparison};

pub(super) fn cases() -> Vec<Case> {
    let kinds_of_side = [
        ("walls on a sphere", walls()),
        ("all round a sphere", [Side::Periodic, Side::Periodic, Side::Open, Side::Wall]),
        ("driven sides on a sphere", check::driven()),
    ];
    let mut cases = Vec::new();
    for (name, sides) in kinds_of_side {
        let rainy = Method { rain: constant(1e-3), ..method(Kernel::Marching, sides) };
        cases.extend([SIZES[0], SIZES[2], SIZES[4]].map(|size| flowing(name, tiny_cap(size), rainy.clone(), false)));
    }
    cases.push(Case::new("a tsunami and a current on a turning sphere", compare_tsunami));
    cases.push(Case::new("an ocean at rest", compare_rest));
    cases.push(Case::new("the budget of springs, edits and infiltration on a sphere", compare_sources));
    cases
}

/// Shores and currents on rows that narrow far faster than the earth's, up to beyond the farthest latitude.
fn tiny_cap(size: UVec2) -> Basin {
    let sphere = Sphere { south: -0.3, row_angle: 1.75 / f64::from(size.y.max(9)), rows: size.y };
    Basin { sphere: Some(sphere), ..check::basin(size) }
}

/// A sea at rest on cells of half a degree from 15 degrees north, with ridges and an island. It is large enough for
/// some strips to be far from every side.
fn ocean() -> (Basin, Method) {
    let size = uvec2(131, 53);
    let sphere = Sphere { south: 15f64.to_radians(), row_angle: 0.5f64.to_radians(), rows: size.y };
    let height = (EARTH_RADIUS * sphere.row_angle) as f32;
    let bed_at = |cell: u32| {
        let place = uvec2(cell % size.x, cell / size.x).as_vec2();
        let island = 5000.0 * (-place.distance_squared(vec2(90.0, 20.0)) / 30.0).exp();
        island - 4000.0 + 700.0 * (0.3 * place.x).sin() * (0.23 * place.y).cos()
    };
    let bed: Vec<f32> = (0..size.element_product()).map(bed_at).collect();
    let depth = bed.iter().map(|&bed| f64::from(-bed).max(0.0)).collect();
    let flat = Basin::at_rest(size, vec2(height * sphere.middle_cosine() as f32, height), bed, depth);
    let sides = [Side::Open, Side::Wall, Side::Open, Side::Open];
    (Basin { sphere: Some(sphere), ..flat }, Method { block: Some(uvec2(24, 16)), ..method(Kernel::Marching, sides) })
}

/// In these steps the earth's spin turns the current by a twentieth of a radian.
fn compare_tsunami(gpu: &Gpu) -> Result<Vec<Comparison>> {
    let (mut basin, method) = ocean();
    let cells = basin.bed.len();
    for cell in 0..cells {
        let place = uvec2(cell as u32 % basin.size.x, cell as u32 / basin.size.x).as_vec2();
        let hump = (-place.distance_squared(vec2(40.0, 30.0)) / 60.0).exp();
        basin.depth[cell] *= 1.0 + 2.5e-4 * f64::from(hump);
        basin.discharge[cell] = 0.05 * hump * basin.depth[cell] as f32;
    }
    let (mut solver, mut twin) = (Solver::new(gpu, &basin, method.clone(), 0.01)?, Twin::new(&basin, method));
    let mut step_errors = Vec::new();
    for _ in 0..12 {
        let dt = take_steps(gpu, &mut solver, 1)?.time() - twin.time;
        step_errors.push(dt / twin.stable_step() - 1.0);
        twin.step(dt);
    }
    let [_, water, _] = solver.read()?;
    let depths = exact_depths(&water).zip(&twin.water).map(|(found, expected)| found - expected[0]);
    let currents = (cells..3 * cells).map(|at| {
        let expected = twin.water[at % cells];
        velocity(expected[0], f64::from(water[at]) - expected[at / cells])
    });
    Ok(vec![
        Comparison::new("time step", "length of a step", 1e-3, step_errors),
        Comparison::new("flow", "level of a tsunami", 2e-5, depths),
        Comparison::new("flow", "current of a tsunami", 1e-6, currents),
    ])
}

fn compare_rest(gpu: &Gpu) -> Result<Vec<Comparison>> {
    let (basin, method) = ocean();
    let (cells, mut solver) = (basin.bed.len(), Solver::new(gpu, &basin, method, 0.01)?);
    take_steps(gpu, &mut solver, 100)?;
    let [_, water, _] = solver.read()?;
    let changes = exact_depths(&water).zip(&basin.depth).map(|(now, first)| now - first);
    let speeds = (cells..3 * cells).map(|at| velocity(water[at % cells].into(), water[at].into()));
    Ok(vec![
        Comparison::new("flow", "level of an ocean at rest", 2e-5, changes),
        Comparison::new("flow", "current in an ocean at rest", 1e-3, speeds),
    ])
}

/// Every kernel that adds or takes water must weigh it by the area of its cell.
fn compare_sources(gpu: &Gpu) -> Result<Vec<Comparison>> {
    let basin = tiny_cap(SIZES[0]);
    let sides = [Side::Absorb, Side::Wall, Side::Open, Side::Open];
    let method = Method { rain: constant(1e-2), zone_width: Some(4.0), ..method(Kernel::Marching, sides) };
    let mut solver = Solver::new(gpu, &basin, method, 0.01)?;
    let (start, outside) = (totals(gpu, &solver)?, [17 * 37 + 20, 17 * 37 + 21]);
    let mut touches = outside.map(|cell| Touch { manning: OUTSIDE, ..untouched(&basin, cell as usize) }).to_vec();
    touches.push(Touch { fill: 2.0, ..untouched(&basin, 16 * 37 + 9) });
    solver.touch(&touches, basin.outline().bed)?;
    solver.set_outside(&outside)?;
    solver.set_inflows(&[Inflow { cell: 15 * 37 + 30, steady: 1.0, ..Inflow::default() }])?;
    solver.set_infiltration(&[0.02])?;
    take_steps(gpu, &mut solver, 20)?;
    Ok(vec![compare_budget(&start, &totals(gpu, &solver)?)])
}
