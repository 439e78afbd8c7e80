//! The device, its limits, and the few things that every kernel needs.

mod adapter;
mod bandwidth;
mod blocking;
mod buffer;
mod cache;
mod commands;
mod compile_error;
mod copy_meter;
mod dispatch_log;
mod fence;
mod kernel;
mod pass_timer;
mod quirks;
mod readback;
mod shader;
pub(crate) mod shader_folder;
mod shader_library;
mod speed;
#[cfg(test)]
pub(crate) mod testing;
mod texture;
mod tuning;
mod volume;
mod watcher;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub use adapter::GpuOptions;
pub(crate) use adapter::{AdapterKind, Tier, choose, full_name, instance, unusable_because};
pub(crate) use bandwidth::{Bandwidth, HOW_BYTES_ARE_COUNTED, PassBytes};
pub(crate) use blocking::*;
pub(crate) use buffer::shader_struct;
use cache::Cache;
pub(crate) use commands::Commands;
pub(crate) use compile_error::CompileError;
pub(crate) use copy_meter::CopyMeter;
pub(crate) use dispatch_log::DispatchLog;
pub(crate) use fence::{Fence, Span};
pub(crate) use kernel::{Bindings, Dispatch, Kernel, Origin, RenderProgram};
pub(crate) use pass_timer::{PassTimer, PassTimes};
pub(crate) use readback::ReadbackRing;
pub(crate) use shader::{Parsed, Source};
pub(crate) use shader_library::{EditedTexts, ShaderLibrary, built_in_shader, embedded_shaders};
pub(crate) use speed::{BusyWork, Speed};
pub(crate) use tuning::Strips;
use tuning::Tuning;
pub(crate) use volume::Volume;
use watcher::Watcher;

use crate::Result;
use crate::error::failure;
use crate::platform::name_adapter;

/// One wgpu device. Clones share it.
#[derive(Clone)]
pub struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) info: Arc<wgpu::AdapterInfo>,
    pub(crate) limits: Arc<wgpu::Limits>,
    /// The most loop iterations that one invocation may make in total, if the driver has such a limit. See `quirks.rs`.
    pub(crate) loop_cap: Option<u32>,
    /// The most vertices that one render pass should draw, if the driver needs such a limit. See `quirks.rs`.
    pub(crate) pass_vertices: Option<u32>,
    /// The most operations to put in one submission. A slow adapter of this kind takes tens of milliseconds for them.
    /// Submissions must stay short because Windows resets a driver that is busy for two seconds.
    pub(crate) submission_work: u64,
    pub(crate) shaders: Arc<ShaderLibrary>,
    dispatch_log: Option<DispatchLog>,
    kernels: Arc<Cache<Kernel>>,
    pub(crate) render_programs: Arc<Cache<RenderProgram>>,
    pipelines_compiled: Arc<AtomicUsize>,
    /// Whether timestamp queries can be used. This is false from the start if they are missing or known to be wrong,
    /// and becomes false when a timer finds them wrong.
    has_sound_timestamps: Arc<AtomicBool>,
    first_fault: Arc<Mutex<Option<String>>>,
    is_lost: Arc<OnceLock<()>>,
    /// It is started when work is first timed without timestamps.
    watcher: Arc<OnceLock<Option<Watcher>>>,
    /// How many more allocations succeed before one is made to fail.
    #[cfg(test)]
    allocations_left: Arc<Mutex<Option<u32>>>,
}

impl Gpu {
    /// Opens a device on the best adapter that `options` allow, with Shoal's own shaders.
    pub(crate) async fn request(options: &GpuOptions) -> Result<Self> {
        let adapter = choose(adapter::find_usable(&instance(None, None), None).await, options)?;
        Self::request_on(&adapter, options).await
    }

    /// Opens a device on this adapter, with Shoal's own shaders. [`Gpu::open`] is the blocking form.
    pub(crate) async fn request_on(adapter: &wgpu::Adapter, options: &GpuOptions) -> Result<Self> {
        let info = name_adapter(adapter.get_info());
        let (required_features, required_limits) = options.capabilities(adapter);
        let descriptor = wgpu::DeviceDescriptor {
            required_features,
            required_limits,
            // Small buffers share blocks of memory, and a block is freed only when its last buffer is. With the default
            // blocks of up to 256 MB, a small scene would go on holding hundreds of megabytes after a large one. 4 MB
            // is the smallest block that the allocator makes.
            memory_hints: wgpu::MemoryHints::Manual { suballocated_device_memory_block_size: 4 << 20..4 << 20 },
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(|cause| {
            failure!("{} would not start: {cause}. Update its driver, or pick another with --adapter", info.name)
        })?;

        let (first_fault, is_lost) = (Arc::new(Mutex::new(None)), Arc::new(OnceLock::new()));
        let (fault, loss) = (Arc::clone(&first_fault), Arc::clone(&is_lost));
        device.on_uncaptured_error(Arc::new(move |error| {
            fault.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error.to_string());
        }));
        device.set_device_lost_callback(move |_, why| {
            log::warn!("the device was lost: {why}");
            loss.set(()).ok();
        });

        let has_timestamps =
            device.features().contains(wgpu::Features::TIMESTAMP_QUERY) && !quirks::has_late_timestamps(&info);
        Ok(Self {
            limits: Arc::new(device.limits()),
            loop_cap: quirks::loop_cap(&info),
            pass_vertices: quirks::pass_vertices(&info),
            submission_work: Tuning::of(AdapterKind::of(&info)).submission_work,
            info: Arc::new(info),
            device,
            queue,
            shaders: Arc::default(),
            dispatch_log: None,
            kernels: Arc::default(),
            render_programs: Arc::default(),
            pipelines_compiled: Arc::default(),
            has_sound_timestamps: Arc::new(has_timestamps.into()),
            first_fault,
            is_lost,
            watcher: Arc::default(),
            #[cfg(test)]
            allocations_left: Arc::default(),
        })
    }

    /// The adapter's name, as `shoal info` lists it.
    pub fn name(&self) -> &str {
        &self.info.name
    }

    /// The same device, with other shaders. What was started on this one goes on with the shaders that it had.
    pub(crate) fn with_shaders(&self, shaders: impl Into<Arc<ShaderLibrary>>) -> Self {
        Self { shaders: shaders.into(), ..self.clone() }
    }

    /// The same device, made to split its work as if the driver ended a thread's loops after `iterations`.
    pub(crate) fn with_loop_cap(self, iterations: u32) -> Self {
        Self { loop_cap: Some(iterations), ..self }
    }

    /// The same device, with the [`Tuning`] of another kind of adapter. Its `submission_work` stays the same.
    pub(crate) fn posing_as(self, device_type: wgpu::DeviceType) -> Self {
        Self { info: wgpu::AdapterInfo { device_type, ..(*self.info).clone() }.into(), ..self }
    }

    pub(crate) fn kind(&self) -> AdapterKind {
        AdapterKind::of(&self.info)
    }

    /// The number of pipelines compiled since the device was opened.
    pub(crate) fn pipelines_compiled(&self) -> usize {
        self.pipelines_compiled.load(Ordering::Relaxed)
    }

    /// Whether timestamp queries can be used. Without them, a pass is submitted alone and timed by the wall clock.
    pub(crate) fn has_sound_timestamps(&self) -> bool {
        self.has_sound_timestamps.load(Ordering::Relaxed)
    }

    /// The back end, the driver and its version.
    pub fn driver(&self) -> String {
        let wgpu::AdapterInfo { backend, driver, driver_info, .. } = &*self.info;
        format!("{}, {driver} {driver_info}", adapter::name_of_back_end(*backend))
            .trim_end_matches([',', ' '])
            .to_owned()
    }

    /// Whether the device has been lost, which can happen after sleep or a driver reset. A lost device never comes
    /// back.
    pub(crate) fn is_lost(&self) -> bool {
        self.is_lost.get().is_some()
    }

    fn loss(&self) -> crate::Error {
        failure!(
            "{} was lost: it was reset, went to sleep or ran out of memory. Try again, or a smaller size",
            self.name()
        )
    }

    /// wgpu and egui panic on a lost device. This turns those panics, and no others, into an error.
    pub(crate) fn unless_lost<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
            self.drain();
            if self.is_lost() { self.loss() } else { resume_unwind(panic) }
        })
    }

    /// Does work with kernels that the user has edited. If wgpu refuses any of it, the error is returned here, and does
    /// not reach the other work on this device.
    pub(crate) fn trying<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let (outcome, refusal) = self.catching(wgpu::ErrorFilter::Validation, || self.unless_lost(work));
        let Some(refusal) = refusal.filter(|_| !self.is_lost()) else { return outcome? };
        let cause = format!("{} refuses to run the kernel: {refusal}", self.name());
        Err(match self.shaders.edited().first_key_value() {
            Some((path, text)) => self.shaders.refuse(CompileError::at_change(path, text, &cause)),
            None => crate::Error::Failure(cause),
        })
    }

    /// Reports the first GPU error since the last check.
    pub(crate) fn check(&self) -> Result<()> {
        if self.is_lost() {
            return Err(self.loss());
        }
        match self.first_fault.lock().unwrap_or_else(PoisonError::into_inner).take() {
            Some(fault) => Err(failure!("{} reported an error: {fault}", self.name())),
            None => Ok(()),
        }
    }
}

impl std::fmt::Debug for Gpu {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Gpu").field(&self.name()).finish()
    }
}
