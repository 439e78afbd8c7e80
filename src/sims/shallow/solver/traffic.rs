//! The least bytes that the water's passes must move. The passes that work only on the sides or on a few cells are not
//! counted.

use std::mem::offset_of;

use glam::{UVec2, uvec2};

use super::Solver;
use super::dispersion::Pressures;
use super::domain::Water;
use super::method::{Integrator, Scheme, Side};
use super::uniforms::Step;
use crate::sims::Traffic;

const WATER: u64 = size_of::<Water>() as u64;
const BED: u64 = 4;
/// The greatest depth and the arrival time, which the end of a step reads. It seldom writes them.
const PEAKS: u64 = 8;
/// A cell's breaking mark, in dispersive water.
const MARK: u64 = 4;
/// A force from the coast, or the fluxes that are left for it.
const EXCHANGED: u64 = 8;

impl Solver {
    pub(crate) fn traffic(&self) -> Traffic<'_> {
        let mut traffic = match &self.passes.asleep_from {
            Some(asleep_from) => self.marching_traffic(asleep_from),
            None => self.tiled_traffic(),
        };
        if self.soak.is_some() {
            // Only wet cells are written back.
            traffic.add("infiltration", self.domain.cells, WATER);
        }
        traffic
    }

    fn tiled_traffic(&self) -> Traffic<'_> {
        let stages = match self.method.integrator {
            Integrator::Euler => &["stage 1"][..],
            Integrator::Rk2 => &["stage 1", "stage 2"],
            Integrator::Rk3 => &["stage 1", "stage 2", "stage 3"],
        };
        let sweeps = if self.method.scheme == Scheme::Split { 2 } else { 1 };
        let exchanged = if self.method.coupling.is_some() { EXCHANGED } else { 0 };
        let mut traffic = Traffic::default();
        for (number, stage) in stages.iter().enumerate() {
            // A later stage also reads the water at the step's start, and the fluxes so far.
            let earlier = if number > 0 { WATER + exchanged } else { 0 };
            let peaks = if number + 1 == stages.len() { PEAKS } else { 0 };
            traffic.add(stage, self.domain.cells, sweeps * (2 * WATER + BED + 2 * exchanged + earlier) + peaks);
        }
        traffic
    }

    /// The marching kernel skips dry strips, so only the cells of the others count. This mirrors `may_get_water` in
    /// `marching.wgsl`, but for rain, which soon wets every strip anyway.
    fn marching_traffic<'a>(&'a self, asleep_from: &'a wgpu::Buffer) -> Traffic<'a> {
        let (size, block) = (self.domain.size, self.passes.block);
        let strips = (size + block - 1) / block;
        let is_poured_on = self.springs.as_ref().is_some_and(|springs| springs.strongest > 0.0);
        let lets_water_in = self.method.sides.each_ref().map(|side| !side.is_wall() && *side != Side::Open);
        let is_at_inlet = move |strip: UVec2| {
            let at_side = [strip.x == 0, strip.x + 2 >= strips.x, strip.y == 0, strip.y + 2 >= strips.y];
            at_side.into_iter().zip(lets_water_in).any(|(is_at_side, lets_in)| is_at_side && lets_in)
        };
        let launch = offset_of!(Step, launch) as u64;
        let readouts =
            vec![(&self.buffers.step, launch..launch + 4), (asleep_from, 0..4 * u64::from(strips.element_product()))];
        let marks = if self.method.is_dispersive { MARK } else { 0 };
        let mut traffic = Traffic::read_back("flow", readouts, move |words| {
            let next_launch = words[0].wrapping_add(1);
            let cells = (0..).zip(&words[1..]).filter_map(|(index, &asleep_from)| {
                let strip = uvec2(index % strips.x, index / strips.x);
                let is_awake = is_poured_on || is_at_inlet(strip) || asleep_from == 0 || next_launch < asleep_from;
                is_awake.then(|| u64::from(block.min(size - strip * block).element_product()))
            });
            cells.sum::<u64>() * (2 * WATER + BED + PEAKS + marks)
        });
        if self.method.is_dispersive {
            traffic.add("pressure", self.domain.cells, 3 * WATER + BED + 2 * (size_of::<Pressures>() as u64 + MARK));
        }
        traffic
    }
}
