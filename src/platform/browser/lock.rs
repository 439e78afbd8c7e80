//! A lock file, by which one tab tells the others that it is using some files.

use std::path::{Path, PathBuf};

use wasm_bindgen::prelude::*;

use super::disk::{self, key};
use crate::Result;
use crate::platform::files;

#[wasm_bindgen(raw_module = "./files.js")]
extern "C" {
    fn lock(path: &str);
    fn unlock(path: &str);
    #[wasm_bindgen(js_name = isLocked)]
    fn is_locked(path: &str) -> bool;
}

/// Dropping the lock removes its file, and so does leaving the page. If the tab is killed, the file stays.
pub(crate) struct Lock(PathBuf);

impl Lock {
    /// Makes and locks a file in `folder`, with a new name that has this start and this extension.
    pub(crate) fn new(folder: &Path, prefix: &str, extension: &str) -> Result<Self> {
        let path = folder.join(format!("{prefix}{}.{extension}", disk::unique_word()));
        lock(&key(&path));
        files::write_text(&path, "").map(|()| Self(path))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }

    pub(crate) fn is_held(path: &Path) -> bool {
        is_locked(&key(path))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        files::discard(&self.0);
        unlock(&key(&self.0));
    }
}
