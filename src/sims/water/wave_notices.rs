//! Warnings about waves that the grid or the water cannot carry as they were asked for.

use std::f64::consts::TAU;

use crate::sims::shallow::solver::Solver;
use crate::sims::shallow::solver::method::SIDE_NAMES;
use crate::sims::shallow::solver::waves::{Waves, Zone};
use crate::sims::shallow::terrain::grid::tidy;

/// A wave of this many cells keeps its height, and one of fewer than `FEWEST_CELLS` does not.
const ENOUGH_CELLS: f64 = 20.0;
const FEWEST_CELLS: f64 = 14.0;
/// Above this wave number times the depth, dispersive waves travel more than 2% too fast.
const DEEPEST: f64 = 15.0;

pub(super) fn of(solver: &Solver) -> Vec<String> {
    let of_side = |side: usize| {
        let (name, asked) = (SIDE_NAMES[side], solver.method.sides[side].waves()?);
        Some(match &solver.zones[side] {
            Some(zone) => of_maker(solver, side, asked, zone),
            None => {
                vec![format!("The grid is too narrow for waves from the {name}. It needs at least 3 cells that way.")]
            }
        })
    };
    let wake = solver.boat().filter(|boat| solver.method.is_dispersive && boat.cruising_speed > 0.0).and_then(|boat| {
        let wavelength = TAU * f64::from(boat.cruising_speed.powi(2) / solver.method.gravity);
        too_coarse(solver, "The waves of the boat's wake", wavelength, "a higher boat.speed")
    });
    (0..4).filter_map(of_side).flatten().chain(wake).collect()
}

fn of_maker(solver: &Solver, side: usize, asked: Waves, zone: &Zone) -> Vec<String> {
    let waves = format!("The waves from the {}", SIDE_NAMES[side]);
    let Some(made) = &zone.waves else {
        return vec![format!("{waves} cannot be made, because that side is dry. Set initial.level.")];
    };
    let (length, depth) = (brief(zone.wavelength), brief(zone.depth));
    let too_high = asked.height.filter(|&height| height > made.height).map(|_| {
        format!(
            "{waves} would break at once, being {length} m long in {depth} m of water. They are made {} m high.",
            brief(made.height)
        )
    });
    let turned = ((made.direction - asked.direction).abs() > 1.0).then(|| {
        format!(
            "{waves} travel at {:.0} degrees, the nearest angle at which they fit across the grid.",
            made.direction.round() + 0.0
        )
    });
    let width = f64::from(zone.width as f32 * solver.domain.cell[side / 2]);
    let cramped = (width < 0.7 * zone.wavelength).then(|| {
        format!(
            "{waves} are {length} m long, and their zone is only {} m wide, so they will be too low and will reflect. Use a shorter period, a longer grid or a greater boundary.zone_width.",
            brief(width)
        )
    });
    let too_deep = (solver.method.is_dispersive && TAU * zone.depth > DEEPEST * zone.wavelength).then(|| {
        format!(
            "{waves} are so short for the depth that they will travel too fast. Water {} m deep is still deep to them, and would give their true speed.",
            brief(zone.wavelength)
        )
    });
    let coarse = too_coarse(solver, &waves, zone.wavelength, "a longer period");
    [coarse, too_high, turned, cramped, too_deep].into_iter().flatten().collect()
}

fn too_coarse(solver: &Solver, waves: &str, wavelength: f64, other_cure: &str) -> Option<String> {
    let domain = &solver.domain;
    let cell = f64::from(if domain.size.y == 1 { domain.cell.x } else { domain.cell.max_element() });
    let (cells, wanted) = (wavelength / cell, wavelength / ENOUGH_CELLS);
    (cells < FEWEST_CELLS).then(|| {
        format!(
            "{waves} are {} m long, which is only {} cells, so they will fade as they travel. Cells of {} m would carry them: set terrain.resolution = {}, or choose {other_cure}.",
            brief(wavelength),
            brief(cells),
            brief(wanted),
            (f64::from(domain.size.max_element()) * cell / wanted).ceil()
        )
    })
}

/// A number with two or three significant digits.
fn brief(number: f64) -> String {
    tidy(number, 0.05 * number.max(1e-12)).to_string()
}
