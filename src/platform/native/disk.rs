//! The machine's file system.

use std::io;
use std::path::{Path, PathBuf};

pub(crate) use atomic_write_file::AtomicWriteFile;
pub(crate) use std::fs::File;
pub(in crate::platform) use std::fs::{canonicalize, create_dir_all, metadata, remove_dir, remove_file, rename};
pub(crate) use std::path::absolute;
pub(crate) use tempfile::{TempDir, tempdir};

/// Whether these are the files and folders that the user and their other programs see.
pub(crate) const IS_THE_USERS_DISK: bool = true;
/// What to do about a file that cannot be read.
pub(in crate::platform) const CURE_FOR_READING: &str = "Check its name and folder";
/// The most bytes in a data file that is read whole. The largest grid that Shoal can read fits in this, even as text.
pub(in crate::platform) const LARGEST_DATA: u64 = 4 << 30;
pub(in crate::platform) const CURE_FOR_SIZE: &str = "Crop or coarsen it";

pub(in crate::platform) fn open_atomically(path: &Path) -> io::Result<AtomicWriteFile> {
    AtomicWriteFile::options().read(true).open(path)
}

/// A disk reports a fault as the file is written. Only a browser finds out later.
pub(in crate::platform) fn storage_fault() -> Option<String> {
    None
}

/// Makes an empty file, unless there is a file of that name.
pub(in crate::platform) fn create_new(path: &Path) -> io::Result<()> {
    File::create_new(path).map(drop)
}

pub(in crate::platform) fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    Ok(std::fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect())
}

/// Whether anything has this name, even a broken link.
pub(in crate::platform) fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Windows does not let a file that another program holds open be replaced.
pub(in crate::platform) fn check_replaceable(path: &Path) -> io::Result<()> {
    if cfg!(windows) && path.exists() { File::options().write(true).open(path).map(drop) } else { Ok(()) }
}
