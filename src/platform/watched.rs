//! Files whose reading another thread can follow and stop.

use std::ffi::OsString;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use super::files::{Files, Stream};

#[derive(Default)]
struct Shared {
    bytes_read: AtomicU64,
    is_stopped: AtomicBool,
}

/// Follows the reading of some files. Once it has been dropped, every read of them fails, which ends the work early.
#[derive(Default)]
pub(crate) struct Watch(Arc<Shared>);

/// Some files, or one open file, under a [`Watch`].
pub(crate) struct Watched<Inner> {
    inner: Inner,
    shared: Arc<Shared>,
}

impl Watch {
    pub(crate) fn over<Inner: Files>(&self, files: Inner) -> Watched<Inner> {
        Watched { inner: files, shared: Arc::clone(&self.0) }
    }

    pub(crate) fn bytes_read(&self) -> u64 {
        self.0.bytes_read.load(Ordering::Relaxed)
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.0.is_stopped.store(true, Ordering::Relaxed);
    }
}

impl<Inner: Files> Files for Watched<Inner> {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Stream>> {
        Ok(Box::new(Watched { inner: self.inner.open(path)?, shared: Arc::clone(&self.shared) }))
    }

    fn length(&self, path: &Path) -> u64 {
        self.inner.length(path)
    }

    fn is_file(&self, path: &Path) -> bool {
        self.inner.is_file(path)
    }

    fn exists(&self, path: &Path) -> bool {
        self.inner.exists(path)
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        self.inner.names_in(folder)
    }
}

impl<Inner: Read> Read for Watched<Inner> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.shared.is_stopped.load(Ordering::Relaxed) {
            return Err(io::Error::other("the reading was stopped"));
        }
        let count = self.inner.read(buffer)?;
        self.shared.bytes_read.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}

impl<Inner: Seek> Seek for Watched<Inner> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.inner.seek(position)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn reading_is_counted_and_fails_once_the_watch_is_dropped() {
        let (watch, path) = (Watch::default(), Path::new("hill.asc"));
        let files = watch.over(BTreeMap::from([(path.to_owned(), vec![7; 100])]));
        assert_eq!(files.read(path).unwrap().len(), 100);
        assert_eq!(watch.bytes_read(), 100);
        drop(watch);
        assert!(files.read(path).is_err());
    }
}
