//! A cache of compiled pipelines. Opening another scene reuses them, which saves time and memory in the driver.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use super::{ShaderLibrary, Source};
use crate::Result;

/// The cache is emptied when it reaches this size. All the scenes together need fewer pipelines, but each new block
/// size adds more.
const CAPACITY: usize = 256;

/// A shader, the entry point or the use that it was compiled for, and the fingerprint of its edited files.
type Key = (Source, &'static str, u64);

pub(crate) struct Cache<T>(Mutex<HashMap<Key, T>>);

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Cache<T> {
    pub(crate) fn get_or_compile(
        &self,
        library: &ShaderLibrary,
        source: &Source,
        name: &'static str,
        compile: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let kept = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (source.clone(), name, library.fingerprint(source)?);
        if let Some(compiled) = kept().get(&key) {
            return Ok(compiled.clone());
        }
        let (compiled, mut kept) = (compile()?, kept());
        if kept.len() >= CAPACITY {
            kept.clear();
        }
        kept.insert(key, compiled.clone());
        Ok(compiled)
    }
}

#[cfg(test)]
impl super::Gpu {
    pub(crate) fn compiled_kernels(&self) -> Vec<(Source, &'static str)> {
        self.kernels.0.lock().unwrap().keys().map(|(source, entry, _)| (source.clone(), *entry)).collect()
    }

    pub(crate) fn forget_compiled(&self) {
        self.kernels.0.lock().unwrap().clear();
        self.render_programs.0.lock().unwrap().clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_compiles_once_and_keeps_only_so_many() {
        let (cache, library) = (Cache::default(), ShaderLibrary::default());
        for number in 0..3 * CAPACITY as u32 {
            let source = Source::new("primitives/scan.wgsl").set("THREADS", number);
            assert_eq!(cache.get_or_compile(&library, &source, "", || Ok(number)).unwrap(), number);
            assert_eq!(cache.get_or_compile(&library, &source, "", || Ok(u32::MAX)).unwrap(), number);
            assert!(cache.0.lock().unwrap().len() <= CAPACITY);
        }
    }
}
