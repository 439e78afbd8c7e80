//! The device, its limits, and the few things that every kernel needs.

mod adapter;
mod buffer;
mod commands;
mod kernel;
mod readback;
mod shader;
mod stopwatch;
#[cfg(test)]
pub(crate) mod testing;
mod texture;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

pub use adapter::GpuOptions;
pub(crate) use adapter::{Class, full_name, instance, unusable_because};
pub(crate) use buffer::shader_struct;
pub(crate) use commands::Commands;
pub(crate) use kernel::{Bindings, Dispatch, Kernel, Origin};
pub(crate) use readback::ReadbackRing;
pub(crate) use shader::{Program, Source};
pub(crate) use stopwatch::{PassTimes, Stopwatch};

use crate::Result;
use crate::error::failure;

/// Mesa's software driver ends an invocation's loops after this many iterations in all, silently.
const SOFTWARE_LOOP_CAP: u32 = 65_535;

/// One wgpu device. Clones share it.
#[derive(Clone)]
pub struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) info: Arc<wgpu::AdapterInfo>,
    pub(crate) limits: Arc<wgpu::Limits>,
    /// The loop iterations that one invocation may make in all, where the driver has such a cap.
    pub(crate) loop_cap: Option<u32>,
    /// Operations in a submission of tens of milliseconds on a weak adapter of this class.
    /// Windows resets a driver that stays busy for two seconds.
    pub(crate) submission_work: u64,
    kernels: Arc<Mutex<HashMap<(Source, &'static str), Kernel>>>,
    first_fault: Arc<Mutex<Option<String>>>,
}

impl Gpu {
    /// Opens the best adapter that `options` allow.
    pub fn new(options: &GpuOptions) -> Result<Self> {
        Self::open(&adapter::choose(&instance(None), options, None)?, options)
    }

    /// Opens the best adapter that can draw to `surface`.
    pub(crate) fn for_surface(
        instance: &wgpu::Instance,
        surface: &wgpu::Surface<'_>,
        options: &GpuOptions,
    ) -> Result<(Self, wgpu::Adapter)> {
        let adapter = adapter::choose(instance, options, Some(surface))?;
        Ok((Self::open(&adapter, options)?, adapter))
    }

    fn open(adapter: &wgpu::Adapter, options: &GpuOptions) -> Result<Self> {
        let info = adapter.get_info();
        let (required_features, required_limits) = options.capabilities(adapter);
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features,
            required_limits,
            ..Default::default()
        }))
        .map_err(|cause| {
            failure!("{} would not start: {cause}. Update its driver, or pick another with --adapter", info.name)
        })?;

        let first_fault = Arc::new(Mutex::new(None));
        let slot = Arc::clone(&first_fault);
        let note = move |fault: String| {
            slot.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(fault);
        };
        let note_loss = note.clone();
        device.on_uncaptured_error(Arc::new(move |error| note(error.to_string())));
        device.set_device_lost_callback(move |_, why| note_loss(format!("the device was lost. {why}")));

        let class = Class::of(&info);
        Ok(Self {
            limits: Arc::new(device.limits()),
            loop_cap: (class == Class::Software).then_some(SOFTWARE_LOOP_CAP),
            submission_work: match class {
                Class::Software => 400_000_000,
                Class::Integrated => 5_000_000_000,
                Class::Discrete => 40_000_000_000,
            },
            info: Arc::new(info),
            device,
            queue,
            kernels: Arc::default(),
            first_fault,
        })
    }

    /// The adapter's name, as `shoal info` lists it.
    pub fn name(&self) -> &str {
        &self.info.name
    }

    pub(crate) fn class(&self) -> Class {
        Class::of(&self.info)
    }

    /// See [`Source::branching_on_uniforms`], whose cure needs more storage buffers than WebGPU promises.
    fn recompiles_for_uniforms(&self) -> bool {
        self.class() == Class::Software && self.limits.max_storage_buffers_per_shader_stage >= 16
    }

    /// The back end, the driver and its version.
    pub fn driver(&self) -> String {
        format!("{:?}, {} {}", self.info.backend, self.info.driver, self.info.driver_info).trim_end().to_owned()
    }

    /// Reports the first GPU error since the last check.
    pub(crate) fn check(&self) -> Result<()> {
        match self.first_fault.lock().unwrap_or_else(PoisonError::into_inner).take() {
            Some(fault) => Err(failure!("{} reported an error: {fault}", self.name())),
            None => Ok(()),
        }
    }

    /// Waits for one submission, or with `None` until the GPU is idle.
    pub(crate) fn wait(&self, submission: Option<wgpu::SubmissionIndex>) -> Result<()> {
        self.pump(wgpu::PollType::Wait { submission_index: submission, timeout: None })
    }

    /// Delivers the read-backs that have arrived, without waiting.
    pub(crate) fn poll(&self) -> Result<()> {
        self.pump(wgpu::PollType::Poll)
    }

    fn pump(&self, how: wgpu::PollType) -> Result<()> {
        let polled = self.device.poll(how);
        self.check()?;
        polled.map(drop).map_err(|cause| failure!("{} stopped answering: {cause}", self.name()))
    }
}

impl std::fmt::Debug for Gpu {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Gpu").field(&self.name()).finish()
    }
}
