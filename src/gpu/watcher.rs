//! A thread that polls the device while work is being timed by the wall clock, so that the window's thread need not.

#![allow(clippy::disallowed_methods, reason = "this thread polls without taking the errors of the window's thread")]

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use web_time::Instant;

use super::Fence;
use crate::platform::{Task, sleep};

/// Between two polls the thread sleeps for this fraction of the time that it has watched the fence. So a time is
/// about this precise, and a long pass costs few polls.
const PRECISION: f64 = 0.03;

pub(super) struct Watcher {
    /// Dropping this sender ends the thread.
    fences: Option<Sender<Fence>>,
    /// The thread holds this lock during each poll.
    polling: Arc<Mutex<()>>,
    task: Mutex<Task<()>>,
}

impl Watcher {
    /// Returns `None` if the system cannot start a thread.
    pub(super) fn start(device: wgpu::Device) -> Option<Self> {
        let ((fences, to_watch), polling) = (mpsc::channel::<Fence>(), Arc::new(Mutex::new(())));
        let lock = Arc::clone(&polling);
        // A poll that waits would hold a lock in wgpu which the window needs in order to present a frame.
        let poll_finds_work = move || {
            let _polling = lock.lock().unwrap_or_else(PoisonError::into_inner);
            let polled = catch_unwind(AssertUnwindSafe(|| device.poll(wgpu::PollType::Poll)));
            // A device that is idle or lost will pass no more fences.
            matches!(polled, Ok(Ok(status)) if !status.is_queue_empty())
        };
        let watch = move || {
            for fence in to_watch {
                let began = Instant::now();
                while !fence.is_passed() && poll_finds_work() && !fence.is_passed() {
                    sleep(began.elapsed().mul_f64(PRECISION));
                }
            }
        };
        Some(Self { fences: Some(fences), polling, task: Task::try_spawn("GPU watcher", watch).ok()?.into() })
    }

    pub(super) fn watch(&self, fence: &Fence) {
        if let Some(fences) = &self.fences {
            fences.send(fence.clone()).ok();
        }
    }

    /// Returns once the thread has delivered every read-back that its current poll has found.
    pub(super) fn finish_poll(&self) {
        drop(self.polling.lock());
    }
}

impl Drop for Watcher {
    /// The thread must let go of the device before another is opened, and before the program ends.
    fn drop(&mut self) {
        self.fences = None;
        self.task.get_mut().unwrap_or_else(PoisonError::into_inner).wait_for(Duration::MAX);
    }
}
