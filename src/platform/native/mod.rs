//! What Windows, macOS and Linux offer. The folder `browser` has the same names.

pub(crate) mod assets;
pub(super) mod dialogs;
pub(super) mod disk;
pub(crate) mod file_manager;
#[cfg(feature = "mp4")]
pub(crate) mod h264;
pub(super) mod lock;
pub(super) mod threads;

use std::sync::LazyLock;

pub(super) use dirs::{cache_dir, config_dir, document_dir, home_dir, picture_dir, video_dir};
use egui::epaint::text::FontProvider;
use egui_system_font_provider::SystemFontProvider;
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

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

/// A desktop's driver names its adapter itself.
pub(crate) fn name_adapter(info: wgpu::AdapterInfo) -> wgpu::AdapterInfo {
    info
}

/// Where Shoal is on the web, if whoever built or started this program has said so.
pub(crate) fn site_address() -> Option<String> {
    let addresses = std::env::var("SHOAL_SITE").into_iter().chain(option_env!("SHOAL_SITE").map(str::to_owned));
    addresses.into_iter().find(|address| !address.is_empty())
}
