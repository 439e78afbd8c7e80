//! The least bytes that a lattice's collision must move. The passes that work only on faces are not counted.

use super::Solver;
use super::layout::{DIRECTIONS, LINKS};
use crate::sims::Traffic;
use crate::sims::lattice::params::Storage;

/// A cell's marks, or an entry of the table of neighbours.
const WORD: u64 = 4;

impl Solver {
    pub(crate) fn traffic(&self, fluid_cells: u64) -> Traffic<'static> {
        let mut traffic = Traffic::default();
        // A fluid cell reads and writes each of its populations. A solid cell needs none.
        traffic.add("collide", fluid_cells, 2 * DIRECTIONS * self.memory.precision.bytes());
        if self.plan.is_obstructed {
            self.memory.slabs.iter().for_each(|slab| traffic.add("collide", slab.cells, WORD));
        }
        if self.memory.storage == Storage::Compact {
            traffic.add("collide", fluid_cells, LINKS.len() as u64 * WORD);
        }
        traffic
    }
}
