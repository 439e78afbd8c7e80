//! What Windows, macOS and Linux offer, and a browser does not. `browser.rs` has the same names.

use std::io;
use std::path::Path;
use std::sync::LazyLock;

pub(crate) use atomic_write_file::AtomicWriteFile;
pub(super) use dirs::{cache_dir, config_dir, document_dir, home_dir, picture_dir, video_dir};
use egui::epaint::text::FontProvider;
use egui_system_font_provider::SystemFontProvider;
use sysinfo::{MemoryRefreshKind, RefreshKind, System};
pub(crate) use tempfile::{NamedTempFile, TempDir, tempdir};

pub(super) fn open_atomically(path: &Path) -> io::Result<AtomicWriteFile> {
    AtomicWriteFile::options().read(true).open(path)
}

/// Makes and locks a file in `folder`, with a new name that has this start and this end.
pub(super) fn new_locked_file(folder: &Path, prefix: &str, suffix: &str) -> io::Result<NamedTempFile> {
    let file = tempfile::Builder::new().prefix(prefix).suffix(suffix).tempfile_in(folder)?;
    // Some network drives have no locks. The file then looks free to other windows.
    file.as_file().lock().ok();
    Ok(file)
}

pub(super) fn installed_memory() -> Option<u64> {
    static INSTALLED: LazyLock<Option<u64>> = LazyLock::new(|| {
        let wanted = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
        System::new_with_specifics(wanted).ok().map(|system| system.total_memory()).filter(|&bytes| bytes > 0)
    });
    *INSTALLED
}

/// The name and version of the operating system.
pub(crate) fn system_name() -> String {
    System::long_os_version().unwrap_or_else(|_| std::env::consts::OS.to_owned())
}

/// Finds a font of the system for each character that Shoal's own fonts lack. The first call begins to list the
/// fonts in the background.
pub(crate) fn system_fonts() -> Option<&'static dyn FontProvider> {
    static FONTS: LazyLock<SystemFontProvider> = LazyLock::new(SystemFontProvider::new);
    Some(&*FONTS)
}

pub(super) fn open_with_its_program(path: &Path) -> io::Result<()> {
    open::that_detached(path)
}
