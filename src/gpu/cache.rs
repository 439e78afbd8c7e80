//! What has been compiled, kept so that another scene need not wait for it, nor the driver make more of it.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use super::Source;
use crate::Result;

/// Every scene together needs fewer, but each block size makes more.
const MOST_KEPT: usize = 256;

/// By source, and the entry point or the use that it was compiled for.
pub(crate) struct Cache<T>(Mutex<HashMap<(Source, &'static str), T>>);

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Cache<T> {
    pub(crate) fn get_or_compile(
        &self,
        source: &Source,
        name: &'static str,
        compile: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let (kept, key) = (|| self.0.lock().unwrap_or_else(PoisonError::into_inner), (source.clone(), name));
        if let Some(compiled) = kept().get(&key) {
            return Ok(compiled.clone());
        }
        let (compiled, mut kept) = (compile()?, kept());
        if kept.len() >= MOST_KEPT {
            kept.clear();
        }
        kept.insert(key, compiled.clone());
        Ok(compiled)
    }
}
