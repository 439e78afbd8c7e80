//! What follows from a reading: drag and lift, permeability, and how often vortices are shed.

use glam::DVec3;

use super::Lattice;
use super::params::Precision;
use super::setup::{Face, inward, up_axis};

/// Shedding is judged, and forces are charted, over the time that the flow takes to travel this many body lengths.
const PASSAGES: f64 = 30.0;

/// A vortex is shed every four to seven passages, so this many readings follow each swing of the lift closely.
pub(super) const READINGS_PER_PASSAGE: f64 = 4.0;
/// The fraction of a value that rounding to f16 loses on average, and the largest relative error that is accepted from
/// it.
const HALF_ROUNDING: f64 = 1.0 / 4096.0;
const LARGEST_STALL: f64 = 0.02;
/// A flow that changes by less than this share has stopped gaining speed.
const STEADY: f64 = 1e-3;
/// Once a flow changes by less than this share, the pressure waves from its start have died down.
const NEARLY_STEADY: f64 = 0.02;
/// The user is told when the density changes along the flow by more than this fraction.
const NOTABLE_COMPRESSION: f64 = 0.05;

impl Lattice {
    /// The drag and lift coefficients, where there is an inflow and a body in it.
    pub(super) fn coefficients(&self) -> Option<[f64; 2]> {
        let ((side, speed), body) = self.setup.inlet.zip(self.geometry.obstacle)?;
        let up = up_axis(self.setup.size);
        let ways = [inward(side), DVec3::AXES[if side / 2 == up { 0 } else { up }]];
        Some(ways.map(|way| self.reading.force.dot(way) / (0.5 * speed * speed * body.areas[side / 2])))
    }

    /// The fall in pressure and the mass flux, along the axis that is open at both ends.
    pub(super) fn through_flow(&self) -> Option<(usize, f64, f64)> {
        let axis = self.setup.through_axis()?;
        let [low, high] = [0, 1].map(|end| self.reading.faces[2 * axis + end]);
        Some((axis, low.mean_pressure - high.mean_pressure, low.inflow))
    }

    /// The fraction by which the density differs between the two open ends, if it is large and the flow is nearly steady.
    pub(super) fn notable_compression(&self) -> Option<f64> {
        let (_, drop, _) = self.through_flow()?;
        let fraction = 3.0 * drop.abs();
        (fraction > NOTABLE_COMPRESSION && self.settling.has_settled(self.changed_at, NEARLY_STEADY))
            .then_some(fraction)
    }

    /// The force and the pressure gradient together, and the mean density, where they drive the flow.
    fn drive(&self) -> Option<(DVec3, f64)> {
        let Some((axis, drop, _)) = self.through_flow().filter(|_| self.coefficients().is_none()) else {
            return Some((self.setup.force, 1.0)).filter(|(force, _)| *force != DVec3::ZERO);
        };
        // The conditions act at the centres of the first and last cells.
        let gradient = DVec3::AXES[axis] * drop / f64::from(self.setup.size[axis] - 1);
        let mean_pressure = self.reading.faces[2 * axis].mean_pressure - 0.5 * drop;
        Some((self.setup.force + gradient, 1.0 + 3.0 * mean_pressure))
    }

    /// The permeability by Darcy's law, in cells squared.
    pub(super) fn permeability(&self) -> Option<f64> {
        let ((drive, density), mean_velocity) =
            (self.drive()?, self.reading.velocity_sum / self.geometry.solids.cells() as f64);
        Some(if drive == DVec3::ZERO {
            0.0
        } else {
            density * self.setup.viscosity * mean_velocity.dot(drive) / drive.length_squared()
        })
    }

    pub(super) fn rms_speed(&self) -> f64 {
        (self.reading.squared_speed_sum / self.geometry.fluid_cells as f64).sqrt()
    }

    /// Whether f16 is too coarse for this flow. The push in one step is the speed times the viscosity over the
    /// permeability, and a flow stops gaining speed once what is left of that push is lost in rounding. Where the flow
    /// keeps changing, or an inlet sets its speed, rounding evens out.
    pub(super) fn is_too_weak_for_halves(&self) -> bool {
        let stall = |permeability: f64| HALF_ROUNDING * permeability / self.setup.viscosity;
        let has_set_speed = self.setup.faces.iter().any(|face| matches!(face, Face::Velocity(_) | Face::Flux(_)));
        let steady_within = self.params.converge.unwrap_or_default().max(STEADY);
        self.params.precision == Precision::F16
            && !has_set_speed
            && self.permeability().is_some_and(|found| stall(found) > LARGEST_STALL)
            && self.settling.has_settled(self.changed_at, steady_within)
    }

    /// The number of steps that the flow takes to pass the body.
    pub(super) fn passage(&self) -> f64 {
        self.setup.length / self.setup.speed.unwrap_or(f64::INFINITY)
    }

    /// The time from which the wake is looked at.
    pub(super) fn recently(&self) -> f64 {
        let passage = self.passage();
        // The start is a jolt that would dwarf the rest.
        (self.time - PASSAGES * passage).max((0.25 * self.time).min(0.25 * PASSAGES * passage))
    }

    pub(super) fn strouhal(&self) -> f64 {
        self.lifts.frequency(self.recently()) * self.setup.length / self.setup.speed.unwrap_or(f64::INFINITY)
    }

    /// Adds the latest reading to the histories.
    pub(super) fn remember(&mut self) {
        if let Some([drag, lift]) = self.coefficients() {
            self.drags.push(self.time, drag);
            self.lifts.push(self.time, lift);
            self.strouhals.push(self.time, self.strouhal());
        }
        self.settling.push(self.time, self.permeability().unwrap_or(self.rms_speed()));
    }
}
