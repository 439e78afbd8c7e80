//! A lock file, by which one window tells the others that it is using some files.

use std::fs::{File, TryLockError};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::Result;
use crate::error::bad_input;
use crate::platform::files;

/// Dropping the lock removes its file. If the program is killed, the system releases the lock and the file stays.
pub(crate) struct Lock(NamedTempFile);

impl Lock {
    /// Makes and locks a file in `folder`, with a new name that has this start and this extension.
    pub(crate) fn new(folder: &Path, prefix: &str, extension: &str) -> Result<Self> {
        let file = tempfile::Builder::new().prefix(prefix).suffix(&format!(".{extension}")).tempfile_in(folder);
        let file = file.map_err(|cause| bad_input!("{}", files::cannot_write(folder, &cause)))?;
        // Some network drives have no locks. The file then looks free to other windows.
        file.as_file().lock().ok();
        Ok(Self(file))
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn is_held(path: &Path) -> bool {
        File::open(path).is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }
}
