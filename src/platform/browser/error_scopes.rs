//! Catching the GPU's errors for one thread alone.
//!
//! On a desktop, each thread has its own stack of error scopes. In a browser, the device has one stack for all of
//! them. So a thread closes its scopes whenever it waits, and opens them again when it goes on.

use std::cell::RefCell;
use std::pin::Pin;

use super::threads::block_on;

type Verdict = Pin<Box<dyn Future<Output = Option<wgpu::Error>>>>;

struct Scope {
    device: wgpu::Device,
    kind: wgpu::ErrorFilter,
    /// None while the thread waits.
    open: Option<wgpu::ErrorScopeGuard>,
    /// One for each time that the scope has been closed.
    verdicts: Vec<Verdict>,
}

thread_local! {
    /// The scopes of the thread that is running, with the innermost last.
    static SCOPES: RefCell<Vec<Scope>> = RefCell::default();
}

impl Scope {
    fn open(&mut self) {
        self.open = Some(self.device.push_error_scope(self.kind));
    }

    fn close(&mut self) {
        self.verdicts.extend(self.open.take().map(|guard| Box::pin(guard.pop()) as Verdict));
    }
}

/// Runs `make`, and returns its result with the first error of this kind that it raised.
pub(crate) fn catching<T>(
    device: &wgpu::Device,
    kind: wgpu::ErrorFilter,
    make: impl FnOnce() -> T,
) -> (T, Option<wgpu::Error>) {
    let mut scope = Scope { device: device.clone(), kind, open: None, verdicts: Vec::new() };
    scope.open();
    SCOPES.with_borrow_mut(|scopes| scopes.push(scope));
    let made = make();
    let mut scope = SCOPES.with_borrow_mut(Vec::pop).expect("every call leaves the stack as it found it");
    scope.close();
    (made, scope.verdicts.into_iter().find_map(block_on))
}

pub(super) fn set_aside_during<T>(wait: impl FnOnce() -> T) -> T {
    let mut scopes = SCOPES.take();
    scopes.iter_mut().rev().for_each(Scope::close);
    let outcome = wait();
    scopes.iter_mut().for_each(Scope::open);
    SCOPES.set(scopes);
    outcome
}
