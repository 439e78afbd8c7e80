//! A student's report, kept beside the preferences until they save it. So neither a crash nor a closed page loses it.

use std::path::{Path, PathBuf};

use crate::Result;
use crate::platform::folders::{free_path, safe_name};
use crate::platform::{Lock, files};

/// The ending of the empty file beside a report, on which its window holds a lock.
const LOCK: &str = "lock";

/// The file in which a window keeps one report. Other windows leave it alone until this is dropped.
pub(super) struct KeptReport(Lock);

impl KeptReport {
    pub(super) fn create(folder: &Path, name: &str) -> Result<Self> {
        files::make_folder(folder)?;
        Lock::new(folder, &format!("{}.", safe_name(name)), LOCK).map(Self)
    }

    fn path(&self) -> PathBuf {
        self.0.path().with_extension("html")
    }

    pub(super) fn write(&self, html: &str) -> Result<()> {
        files::write_text(&self.path(), html)
    }

    pub(super) fn remove(self) {
        files::discard(&self.path());
    }
}

/// The reports in this folder that no window is writing.
pub(super) fn left_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths = files::list(folder).unwrap_or_default();
    paths.retain(|path| files::has_ending(path, "html") && !Lock::is_held(&path.with_extension(LOCK)));
    paths
}

/// Moves a report that was left to Shoal's folder among the user's documents, and returns its new path.
pub(super) fn hand_over(kept: &Path, documents: &Option<PathBuf>) -> Result<PathBuf> {
    let path = free_path(documents, &kept.file_prefix().unwrap_or_default().to_string_lossy(), "html")?;
    // The two folders may be on different disks, where a file cannot be renamed.
    let html = files::read(kept)?;
    files::write(&path, |out| out.write_all(&html))?;
    files::discard(kept);
    files::discard(&kept.with_extension(LOCK));
    Ok(path)
}
