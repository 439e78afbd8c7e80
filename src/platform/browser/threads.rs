//! Threads that take turns.
//!
//! A page has one thread, which must never block. But JavaScript Promise Integration (JSPI) lets WebAssembly put its
//! whole call stack aside until a promise settles. Each of Shoal's threads is such a stack here. It runs until it
//! waits, and then the browser or another of the threads runs. So no thread may wait while it holds a shared `Mutex`.

use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, TryRecvError};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use js_sys::{Function, Promise};
use wasm_bindgen::{JsCast, JsValue};
use web_time::Instant;

use super::{error_scopes, page};

/// How often a thread that waits for a message looks for it.
const LOOKING_INTERVAL: Duration = Duration::from_millis(2);

/// Lets everything else run until the promise has settled.
#[allow(deprecated, reason = "wasm-bindgen marks JSPI as experimental in this way")]
pub(crate) fn wait_for(promise: &Promise) -> io::Result<JsValue> {
    error_scopes::set_aside_during(|| js_sys::futures::jspi_block_on_promise(promise)).map_err(|reason| {
        let message = reason.dyn_ref::<js_sys::Error>().map(|error| String::from(error.message()));
        io::Error::other(message.unwrap_or_else(|| format!("{reason:?}")))
    })
}

/// Wakes a thread by resolving the promise that it waits for.
struct Resolver(Function);

impl Wake for Resolver {
    fn wake(self: Arc<Self>) {
        self.0.call0(&JsValue::UNDEFINED).ok();
    }
}

pub(crate) fn block_on<T>(future: impl Future<Output = T>) -> T {
    let mut future = pin!(future);
    loop {
        let mut waker = Waker::noop().clone();
        let woken = Promise::new(&mut |resolve, _| waker = Arc::new(Resolver(resolve)).into());
        if let Poll::Ready(value) = future.as_mut().poll(&mut Context::from_waker(&waker)) {
            return value;
        }
        wait_for(&woken).ok();
    }
}

/// Waits until the GPU has finished all that has been submitted. A browser's device cannot be polled.
pub(crate) fn wait_for_queue(queue: &wgpu::Queue) {
    let done = Promise::new(&mut |resolve, _| {
        queue.on_submitted_work_done(move || _ = resolve.call0(&JsValue::UNDEFINED));
    });
    wait_for(&done).ok();
}

pub(in crate::platform) fn spawn(_name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    wasm_bindgen_futures::spawn_local(async {
        // The frame that started the work reaches the screen first.
        sleep(Duration::ZERO);
        work();
        page::wake();
    });
    Ok(())
}

pub(crate) fn sleep(time: Duration) {
    wait_for(&page::sleep(1000.0 * time.as_secs_f64())).ok();
}

/// Waits up to `timeout` for a message. `Duration::MAX` waits without limit.
pub(crate) fn receive<T>(receiver: &Receiver<T>, timeout: Duration) -> Result<T, RecvTimeoutError> {
    let began = Instant::now();
    loop {
        match receiver.try_recv() {
            Ok(message) => return Ok(message),
            Err(TryRecvError::Disconnected) => return Err(RecvTimeoutError::Disconnected),
            Err(TryRecvError::Empty) if began.elapsed() >= timeout => return Err(RecvTimeoutError::Timeout),
            Err(TryRecvError::Empty) => sleep(LOOKING_INTERVAL),
        }
    }
}

/// A page has one core.
pub(crate) fn run_on_each_core(_most_threads: usize, work: impl Fn() + Sync) {
    work();
}
