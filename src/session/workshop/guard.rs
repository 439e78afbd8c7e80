//! Noticing that Shoal ended badly while edited kernels were on the GPU, so that the next start does not run them again.
//!
//! An endless loop can freeze the whole program, which then has no chance to write anything. So a lock file exists for
//! as long as edited kernels may run. If a later start finds one that nobody holds, that run did not end well.

use std::path::PathBuf;
use std::sync::Arc;

use crate::platform::{Lock, files};

const LOCK_EXTENSION: &str = "running";
/// This file exists from a bad ending until the user switches the edited kernels on again.
const SWITCHED_OFF: &str = "switched-off";

#[derive(Default)]
pub(super) struct CrashGuard {
    /// `None` where nothing is to be written.
    folder: Option<PathBuf>,
    lock: Option<Arc<Lock>>,
}

impl CrashGuard {
    /// Also returns whether a run with edited kernels has ended badly since the last start.
    pub(super) fn in_folder(folder: PathBuf) -> (Self, bool) {
        let mut abandoned = files::list(&folder).unwrap_or_default();
        abandoned.retain(|file| files::has_ending(file, LOCK_EXTENSION) && !Lock::is_held(file));
        let guard = Self { folder: Some(folder), lock: None };
        if !abandoned.is_empty() {
            guard.note_switched_off(true);
        }
        abandoned.iter().for_each(|file| files::discard(file));
        (guard, !abandoned.is_empty())
    }

    pub(super) fn is_switched_off(&self) -> bool {
        self.folder.as_ref().is_some_and(|folder| files::exists(&folder.join(SWITCHED_OFF)))
    }

    pub(super) fn note_switched_off(&self, is_off: bool) {
        match self.folder.as_ref().map(|folder| folder.join(SWITCHED_OFF)) {
            Some(file) if is_off => files::write_text(&file, "").unwrap_or_else(|error| log::warn!("{error}")),
            Some(file) => files::discard(&file),
            None => {}
        }
    }

    /// Call this before edited kernels reach the GPU.
    pub(super) fn arm(&mut self) {
        if let Some(folder) = self.folder.as_ref().filter(|_| self.lock.is_none()) {
            let lock = files::make_folder(folder).and_then(|()| Lock::new(folder, "kernels-", LOCK_EXTENSION));
            self.lock = lock.inspect_err(|error| log::warn!("{error}")).ok().map(Arc::new);
        }
    }

    pub(super) fn disarm(&mut self) {
        self.lock = None;
    }

    /// The lock file stays for as long as this value is held.
    pub(super) fn lock(&self) -> Option<Arc<Lock>> {
        self.lock.clone()
    }

    /// Leaves the lock file behind when the program ends.
    pub(super) fn leave_as_crashed(&self) {
        std::mem::forget(self.lock());
    }
}
