//! The water's exercise of the kernel course.

use super::check::{Kernel, Pair, SIZES, STEPS, basin, method, walls};
use super::solver::method::{Integrator, Method, Scheme};
use crate::sims::Exercise;
use crate::sims::exercise::exercise_files;
use crate::sims::twin::{Case, Twinned};

pub(crate) static WATER_FLUX: Exercise = Exercise {
    name: "water-flux",
    title: "The water's flux",
    summary: "Move water between two cells, and break a dam.",
    simulation: "water",
    files: exercise_files!("7_water_flux.wgsl"),
    hint: "Write U and F as two small functions that return a vec3f. Where the water is faster than its waves, they all \
        run one way: a or b is then 0, and the flux is just F of the upstream side.",
    speed_hint: "Take each square root once, and divide once. The rest of this kernel mostly waits for memory.",
    passes: &["stage 1"],
    keys: "scheme=hll integrator=euler",
    shown: ("stoker", ""),
    timed: ("basin", ["terrain.resolution=2400", "terrain.resolution=900", "terrain.resolution=240"]),
    cases,
};

fn cases() -> Vec<Case> {
    let case = |(name, size, speed_up): (&'static str, _, f32)| {
        Case::new(name, move |gpu| {
            let mut basin = basin(size);
            basin.discharge.iter_mut().for_each(|discharge| *discharge *= speed_up);
            let method =
                Method { scheme: Scheme::Hll, integrator: Integrator::Euler, ..method(Kernel::Tiled, walls()) };
            let mut comparisons = Pair::new(gpu, &basin, method, false)?.compare_after(STEPS)?;
            // A wrong flux also changes the time step and the energy, which would only distract from the cause.
            comparisons.retain(|comparison| comparison.pass == "flow");
            Ok(comparisons)
        })
    };
    [
        ("slow water among islands", SIZES[0], 1.0),
        ("water that is faster than its waves", SIZES[0], 12.0),
        ("a flume of one row", SIZES[1], 1.0),
    ]
    .map(case)
    .into()
}
