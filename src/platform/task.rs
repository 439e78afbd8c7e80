//! Work that runs in the background while its owner goes on.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use super::system::threads;
use crate::error::failure;
use crate::{Error, Result};

/// A function that runs on a thread of its own. Its result can be taken once, and is an error if the function
/// panicked. Dropping the task does not stop the function: it runs to its end, and its result is discarded.
pub(crate) struct Task<T> {
    result: Receiver<Result<T>>,
}

impl<T: Send + 'static> Task<T> {
    /// Starts `work`. Everything that it captured has been dropped by the time its result can be taken. If the
    /// system cannot start a thread, the result is an error that says so.
    pub(crate) fn spawn(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self::try_spawn("worker", work).unwrap_or_else(|cause| {
            let (sender, result) = mpsc::channel();
            sender.send(Err(failure!("cannot start a thread: {cause}"))).ok();
            Self { result }
        })
    }

    /// Like [`Self::spawn`], but names the thread, and returns an error if the system cannot start one.
    pub(crate) fn try_spawn(name: &str, work: impl FnOnce() -> T + Send + 'static) -> io::Result<Self> {
        let (sender, result) = mpsc::channel();
        threads::spawn(name, move || {
            let outcome = catch_unwind(AssertUnwindSafe(work)).map_err(|panic| Error::of_panic(&*panic));
            sender.send(outcome).ok();
        })?;
        Ok(Self { result })
    }

    /// Takes the result without waiting. Returns `None` while the work is running, and after the result was taken.
    pub(crate) fn try_take(&mut self) -> Option<Result<T>> {
        self.result.try_recv().ok()
    }

    /// Like [`Self::try_take`], but waits up to `timeout` for the work to end. `Duration::MAX` waits without limit.
    pub(crate) fn wait_for(&mut self, timeout: Duration) -> Option<Result<T>> {
        threads::receive(&self.result, timeout).ok()
    }
}

/// Whether this thread is unwinding from a panic.
pub(crate) fn is_panicking() -> bool {
    std::thread::panicking()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_result_is_given_once_and_only_when_the_work_has_ended() {
        let (release, released) = mpsc::channel();
        let mut task = Task::spawn(move || released.recv().unwrap());
        assert_eq!(task.try_take(), None);
        assert_eq!(task.wait_for(Duration::from_millis(1)), None);
        release.send(7).unwrap();
        assert_eq!(task.wait_for(Duration::MAX), Some(Ok(7)));
        assert_eq!(task.wait_for(Duration::MAX), None);
    }

    #[test]
    fn a_panic_becomes_an_error_that_gives_its_cause() {
        let mut task = Task::<()>::spawn(|| panic!("out of cheese"));
        assert!(task.wait_for(Duration::MAX).unwrap().unwrap_err().to_string().contains("out of cheese"));
    }
}
