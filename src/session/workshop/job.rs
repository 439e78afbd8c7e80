//! Work with edited kernels, done piece by piece in the background.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use super::guard::CrashGuard;
use crate::Result;
use crate::error::failure;
use crate::gpu::Gpu;
use crate::platform::Task;
use crate::session::workers;
use crate::workshop::Progress;

type Piece<T> = Box<dyn FnMut() -> Result<Option<T>> + Send>;

/// Dropping it cancels the pieces that have not begun.
pub(super) struct Job<T> {
    place: Place<T>,
    shared: Arc<Shared>,
}

enum Place<T> {
    Worker(Task<Result<T>>),
    /// Each frame does one piece.
    Frames(Piece<T>),
}

#[derive(Default)]
struct Shared {
    is_cancelled: AtomicBool,
    /// The bits of the fraction that is done.
    fraction: AtomicU32,
}

impl<T: Send + 'static> Job<T> {
    /// Does the work on a worker, if the device allows that.
    pub(super) fn begin(
        gpu: &Gpu,
        guard: &CrashGuard,
        piece: impl FnMut() -> Result<Progress<T>> + Send + 'static,
    ) -> Self {
        Self::begin_in(false, gpu, guard, piece)
    }

    /// If `in_frames`, each frame does one piece and waits for it. The guard stays on for as long as a piece may be
    /// running, even if the job is cancelled.
    pub(super) fn begin_in(
        in_frames: bool,
        gpu: &Gpu,
        guard: &CrashGuard,
        mut piece: impl FnMut() -> Result<Progress<T>> + Send + 'static,
    ) -> Self {
        let shared = Arc::<Shared>::default();
        let (progress, device, lock) = (Arc::clone(&shared), gpu.clone(), guard.lock());
        let mut piece = move || {
            let _held = &lock;
            if progress.is_cancelled.load(Ordering::Relaxed) {
                return Err(failure!("the work was cancelled"));
            }
            Ok(match device.unless_lost(&mut piece)?? {
                Progress::Done(outcome) => Some(outcome),
                Progress::Partly(fraction) => {
                    progress.fraction.store(fraction.to_bits(), Ordering::Relaxed);
                    None
                }
            })
        };
        if in_frames || !gpu.can_be_shared_by_threads() {
            return Self { place: Place::Frames(Box::new(piece)), shared };
        }
        let to_the_end = move |_| loop {
            if let Some(outcome) = piece()? {
                return Ok(outcome);
            }
        };
        Self { place: Place::Worker(workers::spawn(gpu, to_the_end)), shared }
    }

    /// A job of one piece.
    pub(super) fn once(gpu: &Gpu, guard: &CrashGuard, work: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        let mut work = Some(work);
        Self::begin(gpu, guard, move || work.take().ok_or_else(|| failure!("the work is done"))?().map(Progress::Done))
    }

    pub(super) fn is_in_frames(&self) -> bool {
        matches!(self.place, Place::Frames(_))
    }

    pub(super) fn fraction(&self) -> f32 {
        f32::from_bits(self.shared.fraction.load(Ordering::Relaxed))
    }

    /// Call this once a frame. When the job in `slot` has ended, this empties the slot and returns the outcome.
    pub(super) fn outcome(slot: &mut Option<Self>) -> Option<Result<T>> {
        let outcome = match &mut slot.as_mut()?.place {
            Place::Worker(task) => task.try_take()?.flatten(),
            Place::Frames(piece) => piece().transpose()?,
        };
        *slot = None;
        Some(outcome)
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.shared.is_cancelled.store(true, Ordering::Relaxed);
    }
}
