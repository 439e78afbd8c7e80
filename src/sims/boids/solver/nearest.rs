//! What the searches need to know about the nearest-neighbour rule, whose kernels are in `nearest/`.

use crate::Result;
use crate::error::bad_input;
use crate::gpu::Gpu;
use crate::sims::boids::params::{MOST_NEAREST, Params};
use crate::words::grouped;

/// The WGSL type `Neighbours`.
pub(in crate::sims::boids) type Neighbours = [[u32; 3]; MOST_NEAREST];

/// The threads that search the whole flock for one boid. Mirrors `nearest/team.wgsl`.
const TEAM: u32 = 128;
/// A thread may always take this many loop iterations, unless the driver allows fewer.
const LEAST_THREAD_LIMIT: u32 = 8192;
/// About how many candidates a boid that sees all round examines for each neighbour that it needs.
const CANDIDATES_PER_NEIGHBOUR: f32 = 10.0;

/// The most loop iterations that one thread spends on a boid before it leaves the boid to a team. A team examines the
/// whole flock, so the limit grows with the flock.
pub(in crate::sims::boids) fn thread_limit(gpu: &Gpu, count: u32) -> u32 {
    (count / 16).next_power_of_two().max(LEAST_THREAD_LIMIT).min(super::grid_search::crowd_limit(gpu))
}

/// Refuses a flock that a team could not examine within the driver's loop cap.
pub(super) fn check_count(gpu: &Gpu, count: u32) -> Result<()> {
    match gpu.loop_cap.map(|cap| cap / 2 * TEAM).filter(|&largest| count > largest) {
        None => Ok(()),
        Some(largest) => Err(bad_input!(
            "count = {} is too many for neighbours.rule = nearest on {}. The largest count that works is {largest}",
            grouped(count),
            gpu.name()
        )),
    }
}

/// About how many candidates a boid has at least, in however sparse a flock. A narrow view takes a wide search.
pub(in crate::sims::boids) fn least_candidates(params: &Params) -> f32 {
    let share_in_view = (params.field_of_view.to_radians() / 4.0).sin().powi(2).max(1e-12);
    let estimate = |nearest: u32| CANDIDATES_PER_NEIGHBOUR * nearest as f32 / share_in_view;
    params.nearest().map_or(0.0, estimate).min(params.count as f32)
}
