//! Threads that use the window's device while the window goes on drawing.

use std::sync::{PoisonError, RwLock};

use crate::gpu::Gpu;
use crate::platform::Task;

/// Each worker holds this for reading while it runs.
static AT_WORK: RwLock<()> = RwLock::new(());

/// Gives `work` the device on a thread of its own. It may submit or compile only if the device can be shared by threads.
pub(crate) fn spawn<T: Send + 'static>(gpu: &Gpu, work: impl FnOnce(Gpu) -> T + Send + 'static) -> Task<T> {
    let shared = gpu.clone();
    Task::spawn(move || {
        let _at_work = AT_WORK.read().unwrap_or_else(PoisonError::into_inner);
        work(shared)
    })
}

#[allow(dead_code, reason = "only a browser's window asks")]
pub(crate) fn are_at_work() -> bool {
    AT_WORK.try_write().is_err()
}

/// A driver may crash if the program ends while it is compiling a shader, so this comes before the end.
pub(crate) fn wait_for_all() {
    drop(AT_WORK.write());
}
