//! What a browser offers. The folder `native` has the same names. The JavaScript is in `packaging/web/site`.

pub(crate) mod assets;
pub(super) mod dialogs;
pub(super) mod disk;
pub(crate) mod error_scopes;
pub(crate) mod file_manager;
#[cfg(feature = "mp4")]
pub(crate) mod h264;
pub(super) mod lock;
pub(crate) mod page;
pub(super) mod threads;

use std::path::PathBuf;

use egui::epaint::text::FontProvider;

pub(super) use self::{home_dir as document_dir, home_dir as picture_dir, home_dir as video_dir};

/// `files.js` never removes what is in this folder to make room.
pub(super) fn config_dir() -> Option<PathBuf> {
    Some("/settings".into())
}

pub(super) fn cache_dir() -> Option<PathBuf> {
    Some("/cache".into())
}

pub(super) fn home_dir() -> Option<PathBuf> {
    Some("/saved".into())
}

/// WebAssembly can address 4 GiB. Only some browsers say whether the machine has less.
pub(super) fn installed_memory() -> Option<u64> {
    Some((page::memory_in_gibibytes().unwrap_or(4.0).min(4.0) * f64::from(1 << 30)) as u64)
}

pub(crate) fn system_name() -> String {
    page::browser_name()
}

/// A browser does not lend its fonts.
pub(crate) fn system_fonts() -> Option<&'static dyn FontProvider> {
    None
}

/// A browser tells wgpu no name, but does tell the page the adapter's maker and family.
pub(crate) fn name_adapter(info: wgpu::AdapterInfo) -> wgpu::AdapterInfo {
    wgpu::AdapterInfo { name: page::adapter_name(), ..info }
}

/// Where Shoal is on the web.
pub(crate) fn site_address() -> Option<String> {
    Some(page::site_address())
}
