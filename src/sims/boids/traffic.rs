//! The least bytes that each pass of a flock's step must move.

use super::grid::Grid;
use super::params::{Params, Search, Sort};
use super::uniforms::{Boid, Tally};
use crate::primitives::RadixSort;
use crate::sims::Traffic;

/// A key, an index, a rank or an entry of the table of cells.
const WORD: u64 = 4;
const POSITION: u64 = 12;
const RECORD: u64 = size_of::<Boid>() as u64;
/// What the paired search's sorted copy adds to a boid: see `paired/layout.wgsl`.
const PULL: u64 = 12;

pub(super) fn traffic(params: &Params, grid: &Grid) -> Traffic<'static> {
    let (boids, entries) = (params.count, grid.table().entries());
    let pull = if params.is_paired() { PULL } else { 0 };
    let mut traffic = Traffic::default();
    // A search reads each boid but for its rank, and writes the moved boid and its tally. Its candidates are the same
    // boids again, so they add nothing.
    traffic.add("search", boids, (RECORD - WORD) + pull + RECORD + size_of::<Tally>() as u64);
    if params.search == Search::Naive {
        return traffic;
    }
    // The radix sort writes every cell's start, and the counting sort reads every cell's count.
    traffic.add("cell starts", entries, WORD);
    if params.sort == Sort::Radix {
        traffic.add("cell keys", boids, POSITION + 2 * WORD);
        traffic.add("radix sort", 1_u32, RadixSort::bytes_moved(boids, entries - 1));
    }
    if params.search == Search::Coherent {
        // The radix sort's order says where each boid comes from. In a counting sort the boid's own rank says where it
        // goes. The paired copy keeps no rank.
        let order = if params.sort == Sort::Radix { WORD } else { 0 };
        let sorted = if params.is_paired() { RECORD - WORD + PULL } else { RECORD };
        let unread_rank = if params.is_paired() && params.sort == Sort::Radix { WORD } else { 0 };
        traffic.add("reorder", boids, order + RECORD - unread_rank + sorted);
    } else {
        traffic.add("search", boids, WORD);
        if params.sort == Sort::Counting {
            traffic.add("place indices", boids, POSITION + 2 * WORD);
        }
    }
    traffic
}
