//! The solver's buffers on the GPU, and the names by which its kernels bind them.

use super::dispersion::DispersionBuffers;
use super::method::Method;
use super::zones::ZoneBuffers;
use crate::Result;
use crate::gpu::{Bindings, Dispatch, Gpu, Source};
use crate::primitives::GpuClock;

#[derive(Clone)]
pub(super) struct Buffers {
    pub(super) domain: wgpu::Buffer,
    pub(super) flow: wgpu::Buffer,
    pub(super) datum: wgpu::Buffer,
    pub(super) step: wgpu::Buffer,
    pub(super) fastest: wgpu::Buffer,
    pub(super) ledger: wgpu::Buffer,
    /// The tallies of the water that has soaked away.
    pub(super) soaked: wgpu::Buffer,
    pub(super) ground: wgpu::Buffer,
    pub(super) states: [wgpu::Buffer; 2],
    pub(super) peaks: wgpu::Buffer,
    pub(super) exchange: wgpu::Buffer,
    pub(super) zones: ZoneBuffers,
    pub(super) boat: wgpu::Buffer,
    pub(super) dispersion: Option<DispersionBuffers>,
    pub(super) averages: Option<wgpu::Buffer>,
    /// A few zeros, which the view reads in place of the foam and the averages of a run that has none.
    pub(super) nothing: wgpu::Buffer,
}

impl Buffers {
    /// Binds every buffer, with the water taken from `states[parity]`.
    pub(super) fn bind(&self, parity: usize) -> Bindings<'_> {
        let bindings = Bindings::default()
            .with("domain", &self.domain)
            .with("flow", &self.flow)
            .with("datum", &self.datum)
            .with("step", &self.step)
            .with("fastest", &self.fastest)
            .with("ledger", &self.ledger)
            .with("soaked", &self.soaked)
            .with("ground", &self.ground)
            .with("peaks", &self.peaks)
            .with("exchange", &self.exchange)
            .with("boat", &self.boat)
            .with("averages", self.averages.as_ref().unwrap_or(&self.nothing))
            .with("state", &self.states[parity]);
        match &self.dispersion {
            Some(dispersion) => dispersion.bind(bindings, parity),
            None => bindings.with("foam", &self.nothing),
        }
    }

    /// The dispatch that finds a step's length.
    pub(super) fn begin(&self, gpu: &Gpu, method: &Method, clock: &GpuClock) -> Result<Dispatch> {
        let rows = method.sides.iter().enumerate().flat_map(|(number, side)| {
            let datum = f64::from(method.datum(number));
            side.parts().1.iter().map(move |&[time, value]| [time as f32, (value - datum) as f32])
        });
        let rows = rows.chain(method.rain.iter().map(|row| row.map(|number| number as f32)));
        let series = gpu.storage_from("the series of the sides and the rain", &rows.collect::<Vec<_>>())?;
        let source = Source::new("sims/shallow/begin_step.wgsl").set("SPLIT", method.scheme.is_split());
        let bindings = self.bind(0).with("clock", &clock.buffer).with("series", &series);
        gpu.kernel(&source, "begin_step")?.bind(gpu, "time step", &bindings)
    }
}
