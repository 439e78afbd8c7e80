//! How much memory the tests' process holds.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::gpu::Gpu;

struct Counting(AtomicUsize);

// SAFETY: every call is passed on unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.0.fetch_add(layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        self.0.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static HEAP: Counting = Counting(AtomicUsize::new(0));

/// In megabytes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Memory {
    /// What Shoal and its crates hold.
    pub(super) heap: f64,
    /// In buffers and textures, where the back end tells. Those that wgpu checks indirect draws in are left out: it pools
    /// as many as were ever in flight at once.
    pub(super) on_gpu: f64,
    /// The whole process, with the driver and its caches.
    pub(super) resident: f64,
}

impl Memory {
    pub(super) fn now(gpu: &Gpu) -> Self {
        let allocations = gpu.device.generate_allocator_report().into_iter().flat_map(|report| report.allocations);
        let ours = allocations.filter(|allocation| !allocation.name.starts_with("(wgpu internal) Indirect"));
        let on_gpu: u64 = ours.map(|allocation| allocation.size).sum();
        Self { heap: HEAP.0.load(Relaxed) as f64 / 1e6, on_gpu: on_gpu as f64 / 1e6, resident: resident_megabytes() }
    }
}

fn resident_megabytes() -> f64 {
    // This allocator would otherwise keep what has been freed.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes no pointers.
    unsafe {
        libc::malloc_trim(0);
    }
    let (mut system, own) = (sysinfo::System::new().unwrap(), sysinfo::get_current_pid().unwrap());
    system.refresh_processes(sysinfo::ProcessesToUpdate::Some(&[own]), false);
    system.process(own).unwrap().memory() as f64 / 1e6
}
