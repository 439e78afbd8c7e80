//! Sizes and budgets that suit each kind of adapter. They trade speed against detail and memory. What a driver needs
//! in order to work at all is in `quirks.rs`.

use super::{AdapterKind, Gpu};

/// The settings for one kind of adapter.
pub(crate) struct Tuning {
    /// The starting value of [`Gpu::submission_work`].
    pub(super) submission_work: u64,
    /// A submission of several slices may hold this many times the work of the longest slice. On a fast GPU, the pause
    /// between two submissions is a few percent of one such slice.
    pub(crate) longest_slices_per_submission: u64,
    /// Whether the adapter pays for both sides of a branch, as a CPU does when it runs threads in vector lanes. A
    /// kernel then gains nothing from a faster second path, or from loading values that it may not need.
    pub(crate) runs_both_branches: bool,
    /// Whether the adapter lowers its clock speed when it is idle. See [`BusyWork`](super::BusyWork).
    pub(crate) slows_when_idle: bool,
    /// The threads that scan one row of a table, or `None` to follow the row's length.
    pub(crate) scan_threads_per_row: Option<u32>,
    /// The seconds of a frame that steps may take at maximum speed, or `None` for the same time as at any other speed.
    pub(crate) step_budget_at_maximum_speed: Option<f64>,
    /// The bytes of GPU memory that the states kept for rewinding may take.
    pub(crate) rewind_bytes: u64,
    /// The size of each buffer in the copy that measures bandwidth. The two must be larger than the caches.
    pub(super) copied_bytes: u64,

    /// The fewest boids in one batch of a grid search.
    pub(crate) fewest_boids_per_batch: u32,
    /// The size in pixels from which a boid is drawn as a mesh and not as a splat.
    pub(crate) smallest_body_pixels: f32,

    pub(crate) water_strips: Strips,
    /// The most nodes along one side of the height map from which the landscape is drawn.
    pub(crate) landscape_nodes_per_side: u32,
    /// Whether the landscape is drawn with four rays for each pixel, in place of one.
    pub(crate) supersamples_landscape: bool,

    /// The most texels in each 3D texture of the lattice's view.
    pub(crate) lattice_view_texels: u32,
}

/// How the shallow-water marching kernel divides the grid into strips, each of which is one workgroup.
pub(crate) struct Strips {
    /// A strip has one thread for each of its columns, including the columns of its halo.
    pub(crate) threads: u32,
    /// The heights in rows to choose from, tallest first. Taller strips waste less on their halo. Shorter strips fill
    /// the adapter on a small grid, and follow the outline of a flood more closely.
    pub(crate) heights: &'static [u32],
    /// The number of strips that keeps the whole adapter busy.
    pub(crate) enough: u32,
}

const DISCRETE: Tuning = Tuning {
    submission_work: 40_000_000_000,
    longest_slices_per_submission: 4,
    runs_both_branches: false,
    slows_when_idle: true,
    scan_threads_per_row: None,
    step_budget_at_maximum_speed: None,
    rewind_bytes: 512 << 20,
    copied_bytes: 256 << 20,
    // A smaller batch would leave most of the GPU idle, and finish no sooner.
    fewest_boids_per_batch: 4096,
    smallest_body_pixels: 2.5,
    water_strips: Strips { threads: 128, heights: &[64, 48, 32, 16, 8, 4], enough: 320 },
    landscape_nodes_per_side: 2048,
    supersamples_landscape: true,
    lattice_view_texels: 1 << 25,
};

const INTEGRATED: Tuning = Tuning {
    submission_work: 5_000_000_000,
    longest_slices_per_submission: 1,
    rewind_bytes: 128 << 20,
    copied_bytes: 64 << 20,
    landscape_nodes_per_side: 1024,
    supersamples_landscape: false,
    lattice_view_texels: 1 << 22,
    ..DISCRETE
};

const SOFTWARE: Tuning = Tuning {
    submission_work: 400_000_000,
    runs_both_branches: true,
    slows_when_idle: false,
    // Barriers are expensive on a CPU, and cheapest when the whole workgroup fits in one vector register.
    scan_threads_per_row: Some(8),
    // A software adapter takes about this long just to paint the controls, which no timer sees.
    step_budget_at_maximum_speed: Some(0.15),
    copied_bytes: 32 << 20,
    fewest_boids_per_batch: 64,
    // Triangles cost far more than splats on a CPU.
    smallest_body_pixels: 4.0,
    // A CPU has few cores to fill, and pays for every idle thread.
    water_strips: Strips { threads: 64, heights: &[64, 32, 16, 8], enough: 8 },
    landscape_nodes_per_side: 512,
    ..INTEGRATED
};

impl Tuning {
    pub(super) fn of(kind: AdapterKind) -> &'static Self {
        match kind {
            AdapterKind::Discrete => &DISCRETE,
            AdapterKind::Integrated => &INTEGRATED,
            AdapterKind::Software => &SOFTWARE,
        }
    }
}

impl Gpu {
    pub(crate) fn tuning(&self) -> &'static Tuning {
        Tuning::of(self.kind())
    }
}
