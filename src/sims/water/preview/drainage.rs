//! Where water runs on a terrain, by the priority-flood method: the ground is flooded inwards from its outlets, lowest
//! cell first, and each cell drains to the neighbour that the flood reached it from.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::site::Site;

pub(super) struct Drainage {
    /// The neighbour that each cell drains to. An outlet has none.
    downstream: Vec<Option<usize>>,
    /// The level to which water must rise in each cell before it is joined to an outlet.
    pub(super) spill_level: Vec<f64>,
    /// The cells that can drain, each after the cell that it drains to.
    order: Vec<usize>,
}

/// A whole number that sorts as the height does.
fn sortable(height: f64) -> i64 {
    (height * 1e6) as i64
}

impl Drainage {
    /// Water passes only through the cells of the model. A cell that it cannot leave has an infinite spill level.
    pub(super) fn towards(site: &Site, outlets: impl Iterator<Item = usize>) -> Self {
        let cells = site.grid.cells();
        let mut drainage =
            Self { downstream: vec![None; cells], spill_level: vec![f64::INFINITY; cells], order: Vec::new() };
        // Cells at the same level are taken in the order in which they were reached, so that a lake drains directly.
        let (mut front, mut reached) = (BinaryHeap::new(), 0..);
        for outlet in outlets {
            if drainage.spill_level[outlet].is_infinite() {
                drainage.spill_level[outlet] = site.height(outlet);
                front.push(Reverse((sortable(site.height(outlet)), reached.next(), outlet)));
            }
        }
        while let Some(Reverse((.., cell))) = front.pop() {
            drainage.order.push(cell);
            for next in site.neighbours(cell) {
                if drainage.spill_level[next].is_infinite() && !site.is_outside(next) {
                    drainage.spill_level[next] = site.height(next).max(drainage.spill_level[cell]);
                    drainage.downstream[next] = Some(cell);
                    front.push(Reverse((sortable(drainage.spill_level[next]), reached.next(), next)));
                }
            }
        }
        drainage
    }

    /// The way down the main valley to an outlet, from a cell that at least this many cells drain through. A way
    /// counts for more the longer it is, and the more water it gathers, so that a bare hillside is not chosen.
    pub(super) fn main_stream(&self, least_catchment: u32) -> Vec<usize> {
        let (mut catchment, mut merit) = (vec![1; self.downstream.len()], vec![0.0; self.downstream.len()]);
        let links = || self.order.iter().filter_map(|&cell| Some((cell, self.downstream[cell]?)));
        links().rev().for_each(|(cell, below)| catchment[below] += catchment[cell]);
        links().for_each(|(cell, below)| merit[cell] = merit[below] + f64::from(catchment[cell]).sqrt());
        let streams = self.order.iter().copied().filter(|&cell| catchment[cell] >= least_catchment);
        let head = streams.max_by(|&a, &b| merit[a].total_cmp(&merit[b]));
        std::iter::successors(head, |&cell| self.downstream[cell]).collect()
    }
}
