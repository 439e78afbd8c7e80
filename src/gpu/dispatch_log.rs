//! A record of which kernels have really run. A check uses it to know which files it has tested.

use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

use super::{Gpu, Origin, ShaderLibrary};

/// Clones share one record.
#[derive(Clone, Default)]
pub(crate) struct DispatchLog(Arc<Mutex<HashSet<Origin>>>);

impl DispatchLog {
    pub(super) fn note(&self, kernel: &Origin) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(Arc::clone(kernel));
    }

    /// The path of every file that is part of a kernel that has been dispatched.
    pub(crate) fn files(&self, library: &ShaderLibrary) -> BTreeSet<String> {
        let kernels = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kernels.iter().flat_map(|kernel| kernel.0.files(library).unwrap_or_default()).map(|(path, _)| path).collect()
    }
}

impl Gpu {
    /// The same device, which notes in `log` each kernel that it dispatches.
    pub(crate) fn logging_to(&self, log: &DispatchLog) -> Self {
        Self { dispatch_log: Some(log.clone()), ..self.clone() }
    }
}
