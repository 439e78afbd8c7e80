//! How much memory the tests' process holds.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::Window;
use crate::gpu::Gpu;
use crate::gpu::testing::own_gpu;
use crate::session::{CaptureOptions, Destination, Request};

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
pub(crate) struct Memory {
    /// What Shoal and its crates hold.
    pub(crate) heap: f64,
    /// In buffers and textures, where the back end tells. Those that wgpu checks indirect draws in are left out: it pools
    /// as many as were ever in flight at once.
    pub(crate) on_gpu: f64,
    /// The whole process, with the driver and its caches.
    pub(crate) resident: f64,
}

impl Memory {
    pub(crate) fn now(gpu: &Gpu) -> Self {
        let allocations = gpu.device.generate_allocator_report().into_iter().flat_map(|report| report.allocations);
        let ours = allocations.filter(|allocation| !allocation.name.starts_with("(wgpu internal) Indirect"));
        let on_gpu: u64 = ours.map(|allocation| allocation.size).sum();
        Self { heap: HEAP.0.load(Relaxed) as f64 / 1e6, on_gpu: on_gpu as f64 / 1e6, resident: resident_megabytes() }
    }
}

/// Read it just after a scene has been opened, which is when the window returns freed memory to the system.
fn resident_megabytes() -> f64 {
    let (mut system, own) = (sysinfo::System::new().unwrap(), sysinfo::get_current_pid().unwrap());
    system.refresh_processes(sysinfo::ProcessesToUpdate::Some(&[own]), false);
    system.process(own).unwrap().memory() as f64 / 1e6
}

#[test]
#[ignore = "needs the process to itself: scripts/test --slow"]
fn a_picture_of_many_bodies_leaves_little_behind_in_the_driver() {
    let mut window = Window::on(own_gpu(false), "classic", "");
    window.request(Request::SetDrawing(false));
    window.request(Request::SetCaptureOptions(CaptureOptions { size: "3840x2160".into(), ..Default::default() }));
    let [few, many] = ["5000", "250000"].map(|count| {
        window.request(Request::Play(false));
        window.request(Request::Set("count", count.into()));
        window.request(Request::Screenshot(Destination::Clipboard));
        assert_eq!(window.await_message(), "Copied the picture");
        window.request(Request::Open("classic".into()));
        resident_megabytes()
    });
    println!("Resident: {few:.0} MB after a picture of few bodies, and {many:.0} after one of many");
    assert!(many < few + 36.0, "more is kept than fits in one of Mesa's stores of triangles");
}
