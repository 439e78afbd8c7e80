//! Polling the device, and every call that blocks its thread until the GPU has answered.

#![allow(clippy::disallowed_methods, reason = "this module holds the calls that block")]

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use bytemuck::Pod;

use super::{Commands, Fence, Gpu, GpuOptions, ReadbackRing, Watcher, adapter};
use crate::Result;
use crate::error::failure;
use crate::platform::{block_on, receive};

/// The most bytes in one upload or download. A transfer takes staging memory for its whole size, and the device is
/// lost if that memory cannot be allocated.
const TRANSFER_CHUNK: u64 = 32 << 20;
/// The bytes from which an allocation is likely to be the one that finds no room.
const LARGE_ALLOCATION: u64 = 8 << 20;

/// Returns the adapters that Shoal can run on, the best first, and a sentence on why each other one is unusable.
pub(crate) fn survey(instance: &wgpu::Instance, surface: Option<&wgpu::Surface<'_>>) -> (Vec<wgpu::Adapter>, String) {
    block_on(adapter::find_usable(instance, surface))
}

#[cfg(not(target_family = "wasm"))]
pub(super) async fn all_adapters(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    instance.enumerate_adapters(wgpu::Backends::all()).await
}

/// A browser offers one adapter. Unless it is asked for the fast one, a laptop gives the one that saves power.
#[cfg(target_family = "wasm")]
pub(super) async fn all_adapters(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let power_preference = wgpu::PowerPreference::HighPerformance;
    let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
    instance.request_adapter(&options).await.into_iter().collect()
}

impl Gpu {
    /// Opens the best adapter that `options` allow, with any edited kernels that they name.
    pub fn new(options: &GpuOptions) -> Result<Self> {
        let shaders = options.shaders()?;
        Ok(Self::with_own_shaders(options)?.with_shaders(shaders))
    }

    /// Opens the best adapter that `options` allow, and takes no notice of edited kernels.
    pub(crate) fn with_own_shaders(options: &GpuOptions) -> Result<Self> {
        block_on(Self::request(options))
    }

    /// Opens a device on an adapter that the caller has chosen.
    pub(crate) fn open(adapter: &wgpu::Adapter, options: &GpuOptions) -> Result<Self> {
        block_on(Self::request_on(adapter, options))
    }

    /// Runs `make`, and returns its result with the first error of this kind that it raised. The driver knows of such an
    /// error at once, so this does not wait for the GPU.
    #[cfg(not(target_family = "wasm"))]
    pub(super) fn catching<T>(&self, kind: wgpu::ErrorFilter, make: impl FnOnce() -> T) -> (T, Option<wgpu::Error>) {
        let scope = self.device.push_error_scope(kind);
        (make(), block_on(scope.pop()))
    }

    /// A browser has to be asked for the error, so there this does wait.
    #[cfg(target_family = "wasm")]
    pub(super) fn catching<T>(&self, kind: wgpu::ErrorFilter, make: impl FnOnce() -> T) -> (T, Option<wgpu::Error>) {
        crate::platform::error_scopes::catching(&self.device, kind, make)
    }

    /// Runs `make`, and returns its result with the error of an allocation that has failed. In a browser, asking about
    /// every small allocation would make scenes slow to open, so a later [`Gpu::check`] reports those.
    pub(super) fn allocating<T>(&self, bytes: u64, make: impl FnOnce() -> T) -> (T, Option<wgpu::Error>) {
        if cfg!(target_family = "wasm") && bytes < LARGE_ALLOCATION {
            return (make(), None);
        }
        self.catching(wgpu::ErrorFilter::OutOfMemory, make)
    }

    /// Waits for one submission to finish, or with `None` until the GPU is idle.
    pub(crate) fn wait(&self, submission: Option<wgpu::SubmissionIndex>) -> Result<()> {
        #[cfg(test)]
        super::testing::count_a_wait();
        #[cfg(target_family = "wasm")]
        crate::platform::page::wait_for_queue(&self.queue);
        self.poll_device(wgpu::PollType::Wait { submission_index: submission, timeout: None })?;
        if let Some(Some(watcher)) = self.watcher.get() {
            watcher.finish_poll();
        }
        Ok(())
    }

    /// Waits until the GPU is idle, and leaves any error for the next [`Gpu::check`]. A destroyed device reports that
    /// it is lost only once it is idle.
    pub(super) fn drain(&self) {
        #[cfg(test)]
        super::testing::count_a_wait();
        catch_unwind(AssertUnwindSafe(|| self.device.poll(wgpu::PollType::wait_indefinitely()))).ok();
    }

    /// Has the passing of a fence noticed promptly. Where no other thread may use the device, this one has to wait.
    pub(super) fn watch(&self, fence: &Fence) {
        // A browser calls back by itself.
        if cfg!(target_family = "wasm") {
            return;
        }
        let start = || self.can_be_shared_by_threads().then(|| Watcher::start(self.device.clone())).flatten();
        match self.watcher.get_or_init(start) {
            Some(watcher) => watcher.watch(fence),
            None => self.drain(),
        }
    }

    /// Overwrites the start of a buffer with any amount of data. This waits only between two chunks of a large upload.
    pub(crate) fn upload<T: Pod>(&self, buffer: &wgpu::Buffer, values: &[T]) -> Result<()> {
        let chunks = bytemuck::cast_slice::<T, u8>(values).chunks(TRANSFER_CHUNK as usize);
        for (index, chunk) in (0..).zip(chunks) {
            if index > 0 {
                self.wait(None)?;
            }
            self.queue.write_buffer(buffer, index * TRANSFER_CHUNK, chunk);
            self.queue.submit([]);
        }
        self.poll()
    }

    /// Reads the first `len` values of a buffer, and waits for them. Use it for files and tests, never for a frame.
    pub(crate) fn read<T: Pod>(&self, buffer: &wgpu::Buffer, len: u32) -> Result<Vec<T>> {
        let size = size_of::<T>() as u64;
        let (total, chunk) = (u64::from(len) * size, TRANSFER_CHUNK / size * size);
        let (mut ring, mut commands) = (ReadbackRing::default(), Commands::new(self));
        let mut values = Vec::with_capacity(len as usize);
        for start in (0..total).step_by(chunk as usize) {
            ring.gather(&mut commands, &[(buffer, start..total.min(start + chunk))], ())?;
            values.extend(ring.wait_for::<T>(&mut commands)?);
        }
        Ok(values)
    }

    /// Delivers the read-backs that have arrived, without waiting.
    pub(crate) fn poll(&self) -> Result<()> {
        self.poll_device(wgpu::PollType::Poll)
    }

    /// Does the same as [`Self::poll`], but leaves any error for the next [`Gpu::check`].
    pub(super) fn poll_quietly(&self) {
        catch_unwind(AssertUnwindSafe(|| self.device.poll(wgpu::PollType::Poll))).ok();
    }

    /// Polls the device, and then reports any error that it has raised.
    fn poll_device(&self, how: wgpu::PollType) -> Result<()> {
        if self.is_lost() {
            return Err(self.loss());
        }
        let polled = self.unless_lost(|| self.device.poll(how))?.inspect_err(|_| self.drain());
        self.check()?;
        polled.map(drop).map_err(|cause| failure!("{} stopped answering: {cause}", self.name()))
    }
}

impl<Tag> ReadbackRing<Tag> {
    /// Waits until the GPU is idle and every read-back has arrived. All of them must have been submitted.
    pub(crate) fn settle(&self, gpu: &Gpu) -> Result<()> {
        gpu.wait(None)?;
        // Another thread that polls the same device may still be delivering them.
        for pending in &self.pending {
            let Err(_disconnected) = receive(&pending.mapping, Duration::MAX);
        }
        Ok(())
    }

    /// Submits `commands` and waits for the oldest read-back.
    pub(crate) fn wait_for<T: Pod>(&mut self, commands: &mut Commands<'_>) -> Result<Vec<T>> {
        commands.submit();
        self.settle(commands.gpu)?;
        let (_, values) = self.take()?.ok_or_else(|| failure!("a read-back from the GPU never arrived"))?;
        Ok(values)
    }
}
