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
        files::keep_text(&self.path(), html)
    }

    pub(super) fn remove(self) {
        files::discard(&self.path());
    }
}

/// Moves the reports in `folder` that no window is writing to Shoal's folder among the user's documents. Returns the path of
/// the report, or of a new folder if there are several, since a browser may refuse a second download.
pub(super) fn hand_over(folder: &Path, documents: &Option<PathBuf>) -> Result<Option<PathBuf>> {
    let mut left = files::list(folder).unwrap_or_default();
    left.retain(|path| files::has_ending(path, "html") && !Lock::is_held(&path.with_extension(LOCK)));
    let name_of = |kept: &Path| kept.file_prefix().unwrap_or_default().to_string_lossy().into_owned();
    match &left[..] {
        [] => Ok(None),
        [kept] => {
            let path = free_path(documents, &name_of(kept), "html")?;
            move_report(kept, &path).map(|()| Some(path))
        }
        several => {
            let folder = free_path(documents, "reports", "")?;
            files::make_folder(&folder)?;
            for (number, kept) in (1..).zip(several) {
                move_report(kept, &folder.join(format!("{number} {}.html", name_of(kept))))?;
            }
            Ok(Some(folder))
        }
    }
}

/// The two places may be on different disks, where a file cannot be renamed.
fn move_report(kept: &Path, path: &Path) -> Result<()> {
    let html = files::read(kept)?;
    files::write(path, |out| out.write_all(&html))?;
    files::discard(kept);
    files::discard(&kept.with_extension(LOCK));
    Ok(())
}
