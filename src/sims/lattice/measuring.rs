//! Measuring the flow, and ending a run that has converged or blown up.

use super::Lattice;
use super::derived::READINGS_PER_PASSAGE;
use super::instruments::Reading;
use crate::Result;
use crate::gpu::Commands;
use crate::sims::{Ending, Measure, Measuring, Readout, Slice};

impl Measuring for Lattice {
    fn may_converge(&self) -> bool {
        self.params.converge.is_some() && !self.has_converged
    }

    fn steps_between_readings(&self) -> Option<u64> {
        self.coefficients().map(|_| (self.passage() / READINGS_PER_PASSAGE).max(1.0) as u64)
    }

    fn take_ending(&mut self) -> Option<Ending> {
        self.ending.take()
    }

    fn measures(&self) -> Vec<Measure> {
        self.measured().into_iter().map(|(measure, _)| measure).collect()
    }

    fn measure(&mut self, commands: &mut Commands<'_>) -> Result<Slice> {
        self.instruments.run(commands, self.solver.parity);
        Ok(Slice { work: 0, is_last: true })
    }

    fn instruments(&self) -> Vec<Readout<'_>> {
        self.instruments.buffers()
    }

    fn interpret(&mut self, readings: &[f32], time: f64) -> Vec<f64> {
        if !self.has_diverged() {
            self.reading = Reading::new(readings, self.setup.size);
            self.time = time;
            if time == 0.0 {
                // Nothing has bounced off a solid yet, so the populations there say nothing of a force.
                self.reading.force = glam::DVec3::ZERO;
            }
            if self.has_diverged() {
                self.ending = Some(Ending::BlownUp);
            } else {
                self.remember();
                // A run without pictures must update the look here, or the smoke would keep the pace of a fluid at
                // rest.
                self.refresh_look();
            }
        }
        if self.is_too_weak_for_halves() {
            self.ending = Some(Ending::Imprecise);
        }
        if self.may_converge()
            && self.ending.is_none()
            && !self.has_diverged()
            && self.params.converge.is_some_and(|within| self.settling.has_settled(self.changed_at, within))
        {
            self.has_converged = true;
            self.ending = Some(Ending::Converged);
        }
        self.measured().into_iter().map(|(_, value)| if self.has_diverged() { f64::NAN } else { value }).collect()
    }
}
