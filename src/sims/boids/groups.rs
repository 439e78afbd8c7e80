//! Counting the separate groups of a small flock. This runs on the CPU, from a copy of the boids.

use glam::Vec3;

use super::params::{Edges, Params};
use crate::Result;
use crate::error::bad_input;
use crate::sims::{Measure, Scale};
use crate::words::grouped;

/// Counting the groups of a larger flock would hold up the window.
const MOST_BOIDS: u32 = 5000;
/// The boids of a group of this size or smaller are stragglers.
const SMALL_GROUP: u32 = 5;

pub(super) fn check_count(params: &Params) -> Result<()> {
    if params.counts_groups() && params.count > MOST_BOIDS {
        return Err(bad_input!(
            "groups can be counted for at most {} boids, and there are {}. Use fewer boids, or set groups.gap = 0",
            grouped(MOST_BOIDS),
            grouped(params.count)
        ));
    }
    Ok(())
}

/// The measures, in the order of [`measure`].
pub(super) fn measures() -> [Measure; 2] {
    [
        Measure::new("groups", "Groups", Scale::FromZero, "The number of separate groups. A lone boid is a group too.")
            .counting(),
        Measure::new(
            "stragglers",
            "Stragglers",
            Scale::FromZero,
            "The number of boids that are alone, or in a group of five or fewer.",
        )
        .counting(),
    ]
}

/// The numbers of groups and of stragglers. Two boids are in the same group if a chain of boids joins them in which
/// every link is shorter than `groups.gap`.
pub(super) fn measure(params: &Params, mut unreached: Vec<Vec3>) -> [f64; 2] {
    let width = 2.0 * params.half_width;
    let is_linked = |one: Vec3, other: Vec3| {
        let apart = (one - other).abs();
        let apart = if params.edges == Edges::Wrap { apart.min(width - apart) } else { apart };
        apart.length_squared() < params.group_gap * params.group_gap
    };
    let (mut groups, mut stragglers) = (0, 0);
    while let Some(first) = unreached.pop() {
        let (mut frontier, mut size) = (vec![first], 0);
        while let Some(member) = frontier.pop() {
            size += 1;
            frontier.extend(unreached.extract_if(.., |other| is_linked(member, *other)));
        }
        groups += 1;
        stragglers += if size <= SMALL_GROUP { size } else { 0 };
    }
    [groups, stragglers].map(f64::from)
}
