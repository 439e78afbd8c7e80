//! The four measurements of a flock.

use glam::Vec3;

use crate::Result;
use crate::gpu::{Bindings, Commands, Gpu};
use crate::primitives::{Reduce, Sums};
use crate::sims::{Measure, Readout, Scale};

/// The measures, in the order of [`Measured::values`].
pub(super) fn measures() -> Vec<Measure> {
    vec![
        Measure::new(
            "polarization",
            "Polarization",
            Scale::ZeroToOne,
            "1 when all fly the same way, and near 0 when their headings cancel.",
        ),
        Measure::new(
            "milling",
            "Milling",
            Scale::ZeroToOne,
            "1 when all circle the flock's centre the same way round.",
        ),
        Measure::new(
            "neighbours",
            "Neighbours",
            Scale::FromZero,
            "The mean number of boids that a boid attends to: those within its largest radius, or its nearest few.",
        ),
        Measure::new(
            "candidates",
            "Candidates",
            Scale::FromZero,
            "The mean number of boids that a boid's search examines to find its neighbours.",
        ),
    ]
}

/// Two sums over the boids: milling needs the centre that the first one finds.
pub(super) struct Measurer {
    flock: Reduce,
    milling: Reduce,
}

impl Measurer {
    pub(super) fn new(gpu: &Gpu, count: u32) -> Result<Self> {
        Ok(Self {
            flock: Reduce::new(gpu, "sims/boids/measure_flock.wgsl", count)?,
            milling: Reduce::new(gpu, "sims/boids/measure_milling.wgsl", count)?,
        })
    }

    pub(super) fn run(&self, commands: &mut Commands<'_>, bindings: Bindings<'_>) -> Result<()> {
        self.flock.run(commands, "measure", &bindings)?;
        self.milling.run(commands, "measure", &bindings.with("flock_sums", &self.flock.total))
    }

    pub(super) fn readout(&self) -> Readout<'_> {
        (&self.milling.total, 0..size_of::<Sums>() as u64)
    }
}

pub(super) struct Measured {
    polarization: f64,
    milling: f64,
    neighbours: f64,
    pub(super) candidates: f64,
}

impl Measured {
    /// Reads the sums of `measure_milling.wgsl`. They include the number of boids, since the flock may have been
    /// resized while they were on their way.
    pub(super) fn from_readings(sums: &[f32]) -> Self {
        let mean = |sum: f32| f64::from(sum) / f64::from(sums[7]);
        // Rounding can take a perfectly ordered flock just past 1.
        Self {
            polarization: mean(sums[4]).min(1.0),
            milling: mean(Vec3::from_slice(sums).length()).min(1.0),
            neighbours: mean(sums[5]),
            candidates: mean(sums[6]),
        }
    }

    pub(super) fn values(&self) -> Vec<f64> {
        vec![self.polarization, self.milling, self.neighbours, self.candidates]
    }
}
