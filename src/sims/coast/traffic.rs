//! The least bytes that the passes of a coast's step must move. Only what every cell needs in every step is counted, so
//! the extra reads of a wet cell and of a moving bed are left out.

use super::setup::Setup;
use crate::sims::Traffic;
use crate::sims::shallow::solver::Solver;

/// Each count below is the number of f32 values that a kernel reads for a cell, plus the number that it writes.
const VALUE: u64 = 4;

pub(super) fn traffic<'a>(setup: &Setup, solver: &'a Solver) -> Traffic<'a> {
    let mut traffic = solver.traffic();
    let mut add = |pass, read: u64, written: u64| traffic.add(pass, solver.domain.cells, VALUE * (read + written));
    // Each bin of directions holds the energy of the waves and of their rollers.
    let spectrum = 2 * u64::from(setup.sea.fan.bins);

    // `disperse` turns the depth into two speeds.
    add("waves", 1, 2);
    // `move_waves` reads the depth and the spectrum. It writes the spectrum, `Waves`, four stresses and a drift.
    add("waves", 1 + spectrum, spectrum + 4 + 4 + 1);
    // `move_crests` reads the angle, the crests' speed and their time of travel, and writes that time.
    add("waves", 3, 1);
    // `push_water` reads the depth, the discharges and the stresses, and writes a force.
    add("wave forces", 3 + 4, 2);
    // `stir_bed` reads the water, three values of `Waves` and the crests' speed, and writes the water.
    add("friction", 4 + 3 + 1, 4);
    if setup.params.sand.transport {
        // It then also writes `Stirred`.
        add("friction", 0, 8);
        // `carry_sand` reads `Stirred`, the bed, two fluxes and three values of `Sand`, and writes `Sent`.
        add("sand", 8 + 1 + 2 + 3, 8);
        // `move_bed` reads the suspended parts of `Sent` and of `Stirred`, and writes the suspended sand.
        add("sand", 4 + 1, 1);
    }
    traffic
}
