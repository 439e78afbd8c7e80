//! Finding out when the GPU has finished some work, without waiting for it.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use web_time::Instant;

use super::Gpu;

/// A mark in the GPU's queue. The GPU passes it when it has finished everything that was submitted before it.
#[derive(Clone)]
pub(crate) struct Fence {
    passed: Arc<OnceLock<Instant>>,
}

impl Fence {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let passed = Arc::new(OnceLock::new());
        let shared = Arc::clone(&passed);
        gpu.queue.on_submitted_work_done(move || _ = shared.set(Instant::now()));
        Self { passed }
    }

    /// A fence whose time is noted promptly, and not only at the next frame's poll.
    fn watched(gpu: &Gpu) -> Self {
        let fence = Self::new(gpu);
        gpu.watch(&fence);
        fence
    }

    /// Whether a poll of the device has found that the GPU is past this mark.
    pub(crate) fn is_passed(&self) -> bool {
        self.passed.get().is_some()
    }
}

/// The time that some submissions take by the wall clock, from when the GPU is free to begin them.
pub(crate) struct Span {
    start: Fence,
    end: Fence,
}

impl Span {
    /// Times all that `submit` gives to the GPU.
    pub(crate) fn of<T>(gpu: &Gpu, submit: impl FnOnce() -> T) -> (Self, T) {
        let start = Fence::watched(gpu);
        // If the GPU is idle, this passes the first fence at once. Any error is left for the next check.
        gpu.poll_quietly();
        let submitted = submit();
        (Self { start, end: Fence::watched(gpu) }, submitted)
    }

    /// The span of work that began at `start`, and that the caller has just finished waiting for.
    pub(super) fn since(start: Instant) -> Self {
        let [start, end] = [start, Instant::now()].map(|time| Fence { passed: Arc::new(time.into()) });
        Self { start, end }
    }

    /// This is `None` until the GPU has finished the work.
    pub(crate) fn duration(&self) -> Option<Duration> {
        Some(self.end.passed.get()?.saturating_duration_since(*self.start.passed.get()?))
    }
}
