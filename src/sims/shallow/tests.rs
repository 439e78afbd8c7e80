//! Every kernel against the twin, for every scheme, integrator, block shape and kind of side.

use glam::{uvec2, vec2};

use super::check::{self, Kernel, Pair, SIZES, basin, driven, method, untouched, walls};
use super::solver::Solver;
use super::solver::initial::Basin;
use super::solver::ledger::Totals;
use super::solver::method::{Integrator, KernelChoice, Method, Scheme, Side, constant};
use super::solver::uniforms::{Inflow, Touch};
use crate::gpu::testing::{Mirrored, gpu, portable_gpu};
use crate::gpu::{Gpu, Source};
use crate::primitives::Clock;
use crate::sims::twin::{Twinned, assert_agree};

fn take_steps(gpu: &Gpu, solver: &mut Solver, steps: u32) -> Clock {
    check::take_steps(gpu, solver, steps).unwrap()
}

fn totals(gpu: &Gpu, solver: &Solver) -> Totals {
    check::totals(gpu, solver).unwrap()
}

fn assert_budget_closes(start: &Totals, now: &Totals, case: &str) {
    assert!(check::compare_budget(start, now).agrees(), "{case}: from {start:?} to {now:?}");
}

fn assert_matches_twin(gpu: &Gpu, basin: &Basin, method: &Method) {
    assert_painted_matches_twin(gpu, basin, method, false);
}

fn assert_painted_matches_twin(gpu: &Gpu, basin: &Basin, method: &Method, is_painted: bool) {
    let mut pair = Pair::new(gpu, basin, method.clone(), is_painted).unwrap();
    assert_agree(pair.compare_after(check::STEPS), &format!("{}, {method:?}", basin.size));
}

#[test]
fn every_kernel_matches_the_twin_for_every_kind_of_side_at_awkward_sizes() {
    let [wave, level, discharge, open] = driven();
    let drain = Side::Discharge(vec![[0.0, -0.1]]);
    let all_sides = [
        walls(),
        std::array::from_fn(|_| Side::Periodic),
        [Side::Periodic, Side::Periodic, Side::Wall, Side::Wall],
        [Side::Wall, Side::Wall, Side::Periodic, Side::Periodic],
        driven(),
        [discharge.clone(), open.clone(), level.clone(), wave.clone()],
        [level, wave.clone(), Side::Periodic, Side::Periodic],
        [open, discharge.clone(), wave, drain],
        [Side::Periodic, Side::Periodic, Side::Wall, discharge],
    ];
    for kernel in Kernel::ALL {
        for (sides, size) in all_sides.iter().flat_map(|sides| SIZES.map(|size| (sides, size))) {
            assert_matches_twin(
                &portable_gpu(),
                &basin(size),
                &Method { rain: constant(1e-3), ..method(kernel, sides.clone()) },
            );
        }
    }
}

#[test]
fn every_scheme_and_integrator_matches_the_twin() {
    for scheme in [Scheme::Kp07, Scheme::Split, Scheme::Hll, Scheme::LaxFriedrichs] {
        for integrator in [Integrator::Euler, Integrator::Rk2, Integrator::Rk3] {
            for size in &SIZES[..2] {
                assert_matches_twin(
                    &portable_gpu(),
                    &basin(*size),
                    &Method { scheme, integrator, ..method(Kernel::Tiled, driven()) },
                );
            }
        }
    }
}

#[test]
fn every_block_shape_matches_the_twin() {
    for kernel in Kernel::ALL {
        let closed = [uvec2(1, 1), uvec2(7, 5), uvec2(16, 16), uvec2(120, 2)].map(|block| (block, walls()));
        // Where the grid is not closed, blocks far from its sides take a path of their own.
        for (block, sides) in closed.into_iter().chain([(uvec2(7, 5), driven())]) {
            assert_matches_twin(
                &gpu(),
                &basin(uvec2(131, 35)),
                &Method { block: Some(block), ..method(kernel, sides) },
            );
        }
    }
}

#[test]
fn painted_roughness_matches_the_twin() {
    let [wave, level, ..] = driven();
    for kernel in Kernel::ALL {
        for size in [uvec2(131, 35), uvec2(2, 3)] {
            for sides in [walls(), [Side::Periodic, Side::Periodic, wave.clone(), level.clone()]] {
                let method = Method { block: Some(uvec2(16, 8)), ..method(kernel, sides) };
                assert_painted_matches_twin(&portable_gpu(), &basin(size), &method, true);
            }
        }
    }
}

#[test]
fn walls_hold_the_water_that_sloshes_against_them() {
    let gpu = portable_gpu();
    for kernel in Kernel::ALL {
        let frictionless = Method { manning: 0.0, ..method(kernel, walls()) };
        let mut solver = Solver::new(&gpu, &basin(uvec2(9, 7)), frictionless, 0.01).unwrap();
        let start = totals(&gpu, &solver);
        take_steps(&gpu, &mut solver, 2000);
        assert_budget_closes(&start, &totals(&gpu, &solver), &format!("{kernel:?}"));
    }
}

#[test]
fn springs_give_their_discharge_however_deep_the_water_and_drains_stop_when_dry() {
    let (gpu, size) = (portable_gpu(), uvec2(67, 1));
    for (depth, steady, expected) in [(0.0, 0.01, 0.02), (50.0, 1e-4, 2e-4), (1e-4, -1.0, -1e-4)] {
        let pool = Basin::at_rest(size, vec2(2.0, 2.0), vec![0.0; 67], vec![depth; 67]);
        let mut solver = Solver::new(&gpu, &pool, method(Kernel::Hancock, walls()), 0.01).unwrap();
        let start = totals(&gpu, &solver);

        let inflows: Vec<Inflow> = (0..67).map(|cell| Inflow { cell, steady, ..Inflow::default() }).collect();
        solver.set_inflows(&inflows).unwrap();
        solver.clock.stop_at(&gpu, 2.0);
        assert_eq!(take_steps(&gpu, &mut solver, 120).time(), 2.0);
        let now = totals(&gpu, &solver);
        assert!((now.poured / (67.0 * 4.0 * expected) - 1.0).abs() < 0.02, "{depth} m: {now:?}");
        assert_budget_closes(&start, &now, &format!("{depth} m"));
    }
}

#[test]
fn a_touch_changes_its_cells_and_wakes_dry_land() {
    let (gpu, size) = (gpu(), uvec2(61, 43));
    let mut land = Basin::at_rest(size, vec2(1.0, 1.0), vec![0.0; 61 * 43], vec![0.0; 61 * 43]);
    land.depth[0] = 1.0;
    let marching = Method { block: Some(uvec2(7, 5)), ..method(Kernel::Hancock, walls()) };
    let mut solver = Solver::new(&gpu, &land, marching, 0.01).unwrap();
    let (start, far) = (totals(&gpu, &solver), 30 * 61 + 40);
    take_steps(&gpu, &mut solver, 6);
    let touches = [
        Touch { fill: 2.0, ..untouched(&land, far) },
        Touch { fill: 0.5, ..untouched(&land, far + 1) },
        Touch { bed: 3.0, added: -3.0, ..untouched(&land, far + 61) },
    ];
    solver.touch(&touches, land.outline().bed).unwrap();
    let [bed, water, _] = solver.read().unwrap();
    assert_eq!([water[far], water[far + 1], water[far + 61], bed[far + 61]], [2.0, 0.5, 0.0, 3.0]);
    take_steps(&gpu, &mut solver, 10);
    let now = totals(&gpu, &solver);
    assert!(solver.read().unwrap()[1][far - 2] > 0.01 && now.poured == 2.5, "{now:?}");
    assert_budget_closes(&start, &now, "touched");
}

#[test]
fn skipping_dry_strips_changes_nothing_as_a_flood_spreads_and_the_kernel_changes() {
    let (gpu, size) = (gpu(), uvec2(61, 43));
    let mut flood = Basin::at_rest(size, vec2(1.0, 1.0), vec![0.0; 61 * 43], vec![0.0; 61 * 43]);
    (0..5).for_each(|row| flood.depth[row * 61..][..6].fill(2.0));
    let marching = Method { block: Some(uvec2(7, 5)), ..method(Kernel::Marching, walls()) };
    let tiled = Method { kernel: KernelChoice::Tiled, ..marching.clone() };
    let [mut changing, mut plain] =
        [&marching, &tiled].map(|method| Solver::new(&gpu, &flood, method.clone(), 0.01).unwrap());
    for next in [&tiled, &marching, &marching] {
        take_steps(&gpu, &mut changing, 45);
        take_steps(&gpu, &mut plain, 45);
        let [[_, found, _], [_, expected, _]] = [&changing, &plain].map(|solver| solver.read().unwrap());
        assert!(found.iter().zip(&expected).all(|(found, expected)| (found - expected).abs() < 1e-4));
        changing.reconfigure(next.clone()).unwrap();
    }
    let [_, water, peaks] = changing.read().unwrap();
    let arrival = &peaks[61 * 43..];
    assert!(water[15] > 0.01 && water[61 * 43 - 1] == 0.0, "the flood has crossed strips, and left others dry");
    assert!(0.0 < arrival[8] && arrival[8] < arrival[15] && arrival[60] < 0.0);
}

#[test]
fn skipping_dry_strips_changes_nothing_in_a_hancock_flood() {
    let (gpu, size) = (gpu(), uvec2(61, 43));
    let mut flood = Basin::at_rest(size, vec2(1.0, 1.0), vec![0.0; 61 * 43], vec![0.0; 61 * 43]);
    (0..5).for_each(|row| flood.depth[row * 61..][..6].fill(2.0));
    let [in_strips, whole] = [uvec2(3, 2), size].map(|block| {
        let method = Method { block: Some(block), ..method(Kernel::Hancock, walls()) };
        let mut solver = Solver::new(&gpu, &flood, method, 0.01).unwrap();
        take_steps(&gpu, &mut solver, 40);
        let [_, water, _] = solver.read().unwrap();
        water
    });
    assert!(in_strips.iter().zip(&whole).all(|(found, expected)| (found - expected).abs() < 1e-4));
    assert!(whole[15] > 0.01 && whole[61 * 43 - 1] == 0.0, "the flood has crossed strips, and left others dry");
}

#[test]
fn the_last_step_ends_on_the_stop_and_later_ones_change_nothing() {
    let gpu = portable_gpu();
    for kernel in Kernel::ALL {
        let mut solver =
            Solver::new(&gpu, &basin(SIZES[0]), Method { rain: constant(1e-3), ..method(kernel, driven()) }, 0.01)
                .unwrap();
        solver.clock.stop_at(&gpu, 0.7);
        let stopped = take_steps(&gpu, &mut solver, 20);
        let fields = solver.read().unwrap();
        assert!((stopped.time() - 0.7).abs() < 1e-9 && (3..20).contains(&stopped.steps), "{stopped:?}");
        assert_eq!(take_steps(&gpu, &mut solver, 3), stopped);
        assert!(solver.read().unwrap() == fields);
    }
}

#[test]
fn rust_structs_match_their_shaders() {
    let source = Source::new("sims/shallow/begin_step.wgsl").set("SPLIT", false);
    for check in [
        super::solver::domain::Domain::assert_matches,
        super::solver::uniforms::Flow::assert_matches,
        super::solver::uniforms::Step::assert_matches,
        Clock::assert_matches,
    ] {
        check(&source);
    }
    Inflow::assert_matches(&Source::new("sims/shallow/pour.wgsl"));
    Touch::assert_matches(&Source::new("sims/shallow/touch.wgsl"));
    super::solver::boat::Boat::assert_matches(&Source::new("sims/shallow/waves/boat.wgsl"));
    super::solver::averages::Averages::assert_matches(&Source::new("sims/shallow/waves/averages.wgsl"));
}
