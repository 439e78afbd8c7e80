//! The twin of `push` in `waves/sail.wgsl`: the water that a boat pushes aside.

use glam::DVec2;

use super::{Side, Twin};
use crate::sims::shallow::solver::boat::Boat;

const BEAM: f64 = 0.4;

fn draught_at(boat: &Boat, offset: DVec2) -> f64 {
    let (heading, immersion) = (boat.heading.as_dvec2(), f64::from(boat.immersion));
    let within = DVec2::new(offset.dot(heading), offset.dot(heading.perp()) / BEAM) / f64::from(0.5 * boat.length);
    let sunk = immersion * immersion * (3.0 - 2.0 * immersion);
    f64::from(boat.draught) * sunk * (1.0 - within.length_squared()).max(0.0).powi(2)
}

impl Twin {
    /// Comes before a step of length `dt`. `boat` is where that step has brought it.
    pub(crate) fn push_aside(&mut self, boat: &Boat, dt: f64) {
        let (g, spacing) = (self.g(), DVec2::from(self.cell));
        for (cell, water) in self.water.iter_mut().enumerate() {
            let place = (DVec2::new((cell % self.size[0]) as f64, (cell / self.size[0]) as f64) + 0.5) * spacing;
            let mut offset = place - boat.place.as_dvec2();
            for axis in (0..2).filter(|axis| self.method.sides[2 * axis] == Side::Periodic) {
                let length = self.size[axis] as f64 * spacing[axis];
                offset[axis] -= length * (offset[axis] / length).round();
            }
            for axis in 0..2 {
                let half = 0.5 * spacing * DVec2::AXES[axis];
                let slope = (draught_at(boat, offset + half) - draught_at(boat, offset - half)) / spacing[axis];
                water[1 + axis] -= dt * g * water[0] * slope;
            }
        }
    }
}
