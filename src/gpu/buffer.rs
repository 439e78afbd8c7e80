//! Buffers. Their sizes are checked against the limits, and running out of memory is an error and not a panic.

use bytemuck::Pod;
use indicatif::HumanBytes;
use wgpu::BufferUsages as Usage;

use super::{AdapterKind, Gpu};
use crate::Result;
use crate::error::bad_input;
use crate::platform::memory;

/// Declares the Rust half of a WGSL struct. Tests compare its offsets with the shader's.
macro_rules! shader_struct {
    ($(#[$meta:meta])* $vis:vis struct $name:ident { $($(#[$doc:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$meta])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        $vis struct $name { $($(#[$doc])* pub(crate) $field: $type,)* }

        #[cfg(test)]
        impl $crate::gpu::testing::Mirrored for $name {
            const NAME: &str = stringify!($name);
            const OFFSETS: &[(&str, usize)] = &[$((stringify!($field), std::mem::offset_of!($name, $field)),)*];
        }
    };
}
pub(crate) use shader_struct;

/// The share of the machine's memory that an integrated GPU may use. Windows and Linux allow about half, and Metal
/// recommends about two thirds. Beyond that the system pages, or the device is lost.
const INTEGRATED_SHARE: f64 = if cfg!(target_os = "macos") { 2.0 / 3.0 } else { 0.5 };

/// See [`Gpu::most_in_memory`].
fn most_in(installed: u64, kind: AdapterKind, on_gpu: u64, on_host: u64) -> u64 {
    let fitting = |memory: u64, bytes: u64| memory.checked_div(bytes).unwrap_or(u64::MAX);
    match kind {
        AdapterKind::Discrete => fitting(installed, on_host),
        AdapterKind::Integrated => {
            fitting(installed, on_gpu + on_host).min(fitting((INTEGRATED_SHARE * installed as f64) as u64, on_gpu))
        }
        AdapterKind::Software => fitting(installed, on_gpu + on_host),
    }
}

impl Gpu {
    /// The bytes that one storage binding can hold.
    pub(crate) fn largest_binding(&self) -> u64 {
        // Some back ends count a binding's bytes in 32 bits.
        self.limits.max_storage_buffer_binding_size.min(self.limits.max_buffer_size).min(u32::MAX.into())
    }

    /// How many items fit in the machine's main memory, if each takes `on_gpu` bytes on the GPU and `on_host` bytes on
    /// the CPU. Only a discrete GPU has separate memory. Check this before allocating, because a system that runs out
    /// of memory kills the program with no error to catch.
    pub(crate) fn most_in_memory(&self, on_gpu: u64, on_host: u64) -> u64 {
        most_in(memory::installed(), self.kind(), on_gpu, on_host)
    }

    /// Refuses a `block_size` that one workgroup cannot have.
    pub(crate) fn check_block_size(&self, threads: u32) -> Result<()> {
        match self.largest_workgroup() {
            largest if threads <= largest => Ok(()),
            largest => {
                Err(bad_input!("block_size = {threads} is more than {} allows. The largest is {largest}", self.name()))
            }
        }
    }

    /// The most threads that a one-dimensional workgroup can have.
    pub(crate) fn largest_workgroup(&self) -> u32 {
        self.limits.max_compute_invocations_per_workgroup.min(self.limits.max_compute_workgroup_size_x)
    }

    /// Runs `make`, turning a failed allocation into an error.
    pub(super) fn allocate<T>(&self, label: &str, bytes: u64, make: impl FnOnce() -> T) -> Result<T> {
        let (made, error) = self.allocating(bytes, make);
        let has_failed = error.is_some();
        #[cfg(test)]
        let has_failed = has_failed || self.is_due_to_fail();
        if has_failed {
            return Err(bad_input!(
                "{} has no room for {label} ({}). Choose a smaller size, or close other programs that use the GPU",
                self.name(),
                HumanBytes(bytes)
            ));
        }
        Ok(made)
    }

    /// A zeroed buffer with exactly these usages.
    pub(crate) fn buffer(&self, label: &str, bytes: u64, usage: Usage) -> Result<wgpu::Buffer> {
        let largest = if usage.contains(Usage::STORAGE) { self.largest_binding() } else { self.limits.max_buffer_size };
        if bytes > largest {
            return Err(bad_input!(
                "{label} would take {}, and one buffer on {} holds at most {}. Choose a smaller size",
                HumanBytes(bytes),
                self.name(),
                HumanBytes(largest)
            ));
        }
        // The size is a positive multiple of 16 bytes, the size of a `vec4`, so that any WGSL array can bind the
        // buffer.
        let size = bytes.max(1).next_multiple_of(16);
        let descriptor = wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
        self.allocate(label, size, || self.device.create_buffer(&descriptor))
    }

    /// A zeroed storage buffer for `len` values.
    pub(crate) fn storage<T: Pod>(&self, label: &str, len: u32) -> Result<wgpu::Buffer> {
        let bytes = u64::from(len) * size_of::<T>() as u64;
        self.buffer(label, bytes, Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST)
    }

    /// A storage buffer that holds `values`.
    pub(crate) fn storage_from<T: Pod>(&self, label: &str, values: &[T]) -> Result<wgpu::Buffer> {
        let buffer = self.storage::<T>(label, values.len() as u32)?;
        self.upload(&buffer, values)?;
        Ok(buffer)
    }

    /// A uniform buffer that holds `value`.
    pub(crate) fn uniform<T: Pod>(&self, label: &str, value: &T) -> Result<wgpu::Buffer> {
        let buffer = self.buffer(label, size_of::<T>() as u64, Usage::UNIFORM | Usage::STORAGE | Usage::COPY_DST)?;
        self.write(&buffer, value);
        Ok(buffer)
    }

    /// Overwrites the start of a buffer. The write takes effect before any command of the next submission.
    pub(crate) fn write<T: Pod>(&self, buffer: &wgpu::Buffer, value: &T) {
        self.queue.write_buffer(buffer, 0, bytemuck::bytes_of(value));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_integrated_gpu_gets_only_its_share_of_the_memory() {
        let most = |kind, on_host| most_in(12_000, kind, 10, on_host);
        assert_eq!(most(AdapterKind::Integrated, 0), if cfg!(target_os = "macos") { 800 } else { 600 });
        assert_eq!([AdapterKind::Integrated, AdapterKind::Software].map(|kind| most(kind, 30)), [300; 2]);
        assert_eq!([most(AdapterKind::Software, 0), most(AdapterKind::Discrete, 30)], [1200, 400]);
    }
}
