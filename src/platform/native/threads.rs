//! The operating system's threads.

use std::io;

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

pub(crate) use pollster::block_on;

pub(in crate::platform) fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    std::thread::Builder::new().name(name.into()).spawn(work).map(drop)
}

/// Waits up to `timeout` for a message. `Duration::MAX` waits without limit.
pub(crate) fn receive<T>(receiver: &Receiver<T>, timeout: Duration) -> Result<T, RecvTimeoutError> {
    receiver.recv_timeout(timeout)
}

pub(crate) fn sleep(time: Duration) {
    std::thread::sleep(time);
}

/// Runs `work` once on each core, but on at most `most_threads` of them, and waits until every call has returned.
/// Unlike a task, the work may borrow from its caller.
pub(crate) fn run_on_each_core(most_threads: usize, work: impl Fn() + Sync) {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        for _ in 1..cores.min(most_threads) {
            scope.spawn(&work);
        }
        work();
    });
}
