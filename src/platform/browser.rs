//! Takes the place of `native.rs` in a browser, which has no files or folders, and does not tell how much memory it has.

use std::io;
use std::path::{Path, PathBuf};

use egui::epaint::text::FontProvider;

pub(super) use self::{
    no_folder as cache_dir, no_folder as config_dir, no_folder as document_dir, no_folder as home_dir,
    no_folder as picture_dir, no_folder as video_dir,
};

/// A file or a folder. A browser can make neither, so this type has no values.
#[derive(Debug)]
pub(crate) enum NoFile {}

pub(crate) type AtomicWriteFile = NoFile;
pub(crate) type NamedTempFile = NoFile;
pub(crate) type TempDir = NoFile;

impl NoFile {
    pub(crate) fn path(&self) -> &Path {
        match *self {}
    }

    pub(super) fn commit(self) -> io::Result<()> {
        match self {}
    }
}

impl io::Write for NoFile {
    fn write(&mut self, _bytes: &[u8]) -> io::Result<usize> {
        match *self {}
    }

    fn flush(&mut self) -> io::Result<()> {
        match *self {}
    }
}

fn refuse() -> io::Result<NoFile> {
    Err(io::Error::new(io::ErrorKind::Unsupported, "a browser cannot write files"))
}

pub(super) fn open_atomically(_path: &Path) -> io::Result<AtomicWriteFile> {
    refuse()
}

pub(super) fn new_locked_file(_folder: &Path, _prefix: &str, _suffix: &str) -> io::Result<NamedTempFile> {
    refuse()
}

pub(super) fn tempdir() -> io::Result<TempDir> {
    refuse()
}

pub(super) fn no_folder() -> Option<PathBuf> {
    None
}

pub(super) fn installed_memory() -> Option<u64> {
    None
}

pub(crate) fn system_name() -> String {
    "a web browser".to_owned()
}

/// A browser does not lend its fonts.
pub(crate) fn system_fonts() -> Option<&'static dyn FontProvider> {
    None
}

pub(super) fn open_with_its_program(_path: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
