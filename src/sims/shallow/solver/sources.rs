//! Where water enters or leaves inside the grid: springs and drains, infiltration, and cells outside the model.

use super::Solver;
use super::initial::rim_of;
use super::ledger::{self, POURERS};
use super::uniforms::Inflow;
use crate::Result;
use crate::gpu::{Dispatch, Source};

pub(super) struct Springs {
    /// One for each parity.
    pub(super) pour: [Dispatch; 2],
    /// The greatest speed at which any spring raises the water in its cell.
    pub(super) strongest: f32,
    /// The sum of the speeds at which the springs raise their cells. Drains are left out.
    pub(super) total: f32,
    /// The longest period of those that swing.
    pub(super) longest_period: Option<f64>,
}

impl Solver {
    /// Replaces every spring and drain. No cell may be listed twice.
    pub(crate) fn set_inflows(&mut self, inflows: &[Inflow]) -> Result<()> {
        let (gpu, mut springs) = (&self.gpu, None);
        if !inflows.is_empty() {
            let list = gpu.storage_from("the springs and drains", inflows)?;
            let listed = gpu.uniform("their count", &(inflows.len() as u32))?;
            let kernel = gpu.kernel(&Source::new("sims/shallow/pour.wgsl"), "pour")?;
            let pour = self.for_each_parity(|bindings| {
                let bindings = bindings.with("inflows", &list).with("listed", &listed);
                Ok(kernel.bind(gpu, "springs", &bindings)?.threads(POURERS.min(inflows.len() as u32)))
            })?;
            let strongest = inflows.iter().map(|inflow| inflow.steady + inflow.swing.abs()).fold(0.0, f32::max);
            let total = inflows.iter().map(|inflow| inflow.steady.max(0.0)).sum();
            let swinging = inflows.iter().filter(|inflow| inflow.swing != 0.0 && inflow.frequency > 0.0);
            let longest_period = swinging.map(|inflow| f64::from(inflow.frequency).recip()).reduce(f64::max);
            springs = Some(Springs { pour, strongest, total, longest_period });
        }
        self.springs = springs;
        self.prime()
    }

    /// Sets how fast water soaks away, in metres a second: one rate for each cell, or a single one for them all.
    pub(crate) fn set_infiltration(&mut self, rates: &[f32]) -> Result<()> {
        let gpu = &self.gpu;
        let soak = || {
            let source = Source::new("sims/shallow/soak.wgsl").set("HAS_ONE_RATE", rates.len() == 1);
            let (rates, kernel) = (gpu.storage_from("the rates of infiltration", rates)?, gpu.kernel(&source, "soak")?);
            self.for_each_parity(|bindings| {
                let soak = kernel.bind(gpu, "infiltration", &bindings.with("rates", &rates))?;
                Ok(soak.threads(ledger::soakers(&self.domain)))
            })
        };
        self.soak = rates.iter().any(|&rate| rate > 0.0).then(soak).transpose()?;
        Ok(())
    }

    /// Lets water leave through these cells, which touches have marked as [`super::OUTSIDE`].
    pub(crate) fn set_outside(&mut self, outside: &[u32]) -> Result<()> {
        let gpu = &self.gpu;
        let spill = || {
            let rim = &rim_of(self.domain.size, outside);
            let (list, listed) =
                (gpu.storage_from("the model's rim", rim)?, gpu.uniform("its length", &(rim.len() as u32))?);
            let kernel = gpu.kernel(&Source::new("sims/shallow/spill.wgsl"), "spill")?;
            self.for_each_parity(|bindings| {
                let bindings = bindings.with("rim", &list).with("listed", &listed);
                Ok(kernel.bind(gpu, "outflow", &bindings)?.threads(2 * self.domain.size.element_sum()))
            })
        };
        self.spill = (!outside.is_empty()).then(spill).transpose()?;
        self.domain.outside = outside.len() as u32;
        self.area = self.domain.area() - outside.iter().map(|&cell| self.domain.area_of(cell)).sum::<f64>();
        self.prime()
    }
}
