//! What the desktop lends to a window: its file dialogs, and its other programs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use wgpu::rwh::{HasDisplayHandle, HasWindowHandle, RawWindowHandle};

use super::{Task, system};
use crate::Result;
use crate::error::bad_input;

/// The files that a dialog asks for.
pub(crate) enum Wanted {
    File,
    /// One file, or several that belong together, such as the tiles of a terrain.
    OneOrMoreFiles,
    /// Any number of files with this extension.
    Files(&'static str),
    /// A file to write. The text is a name to suggest.
    NewFile(String),
}

pub(crate) trait NativeWindow: HasWindowHandle + HasDisplayHandle {}

impl<Window: HasWindowHandle + HasDisplayHandle> NativeWindow for Window {}

/// The files that were chosen in the system's dialog, or `None` if the system has no dialog.
pub(crate) type SystemAnswer = Task<Option<Vec<PathBuf>>>;

/// The desktop round the window. The default has no window, and so no dialogs.
#[derive(Clone, Default)]
pub(crate) struct Desktop {
    /// The dialogs belong to this window. Otherwise they could go behind it.
    pub(crate) window: Option<Arc<dyn NativeWindow>>,
}

impl Desktop {
    /// Whether a file can be dropped on the window. Under Wayland, winit is not told of dropped files.
    pub(crate) fn takes_dropped_files(&self) -> bool {
        let handle = self.window.as_ref().and_then(|window| window.window_handle().ok());
        !matches!(handle.map(|handle| handle.as_raw()), Some(RawWindowHandle::Wayland(_)))
    }

    /// Opens a file in the program that the user has chosen for its kind.
    pub(crate) fn open(&self, path: &Path) -> Result<()> {
        let opened = self.window.as_ref().map(|_| system::open_with_its_program(path));
        opened
            .and_then(Result::ok)
            .ok_or_else(|| bad_input!("no program could be started for {}. Open it yourself", path.display()))
    }

    /// A browser has no dialog that gives a file's path.
    #[cfg(target_family = "wasm")]
    pub(crate) fn ask(&self, _title: &str, _wanted: Wanted) -> Option<SystemAnswer> {
        None
    }

    /// Call it on the main thread, since macOS shows dialogs from no other.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn ask(&self, title: &str, wanted: Wanted) -> Option<SystemAnswer> {
        let dialog = rfd::AsyncFileDialog::new().set_parent(self.window.as_deref()?).set_title(title);
        Some(match wanted {
            Wanted::File => wait(dialog.pick_file()),
            Wanted::OneOrMoreFiles => {
                let files = dialog.pick_files();
                wait(async { files.await.unwrap_or_default() })
            }
            Wanted::NewFile(name) => wait(dialog.set_file_name(name).save_file()),
            Wanted::Files(extension) => {
                let files = dialog.add_filter(extension.to_uppercase(), &[extension]).pick_files();
                wait(async { files.await.unwrap_or_default() })
            }
        })
    }
}

/// rfd answers alike whether the user cancelled or there was no dialog to show, so the system is checked first.
#[cfg(not(target_family = "wasm"))]
fn wait<Files>(answer: impl Future<Output = Files> + Send + 'static) -> SystemAnswer
where
    Files: IntoIterator<Item = rfd::FileHandle>,
{
    Task::spawn(|| has_file_dialogs().then(|| pollster::block_on(answer).into_iter().map(PathBuf::from).collect()))
}

/// Windows and macOS always have file dialogs.
#[cfg(not(any(target_os = "linux", target_family = "wasm")))]
fn has_file_dialogs() -> bool {
    true
}

/// A Linux desktop has file dialogs if its portal offers them, or if `zenity` is installed. It may take seconds to tell.
#[cfg(target_os = "linux")]
fn has_file_dialogs() -> bool {
    const PATIENCE: std::time::Duration = std::time::Duration::from_secs(3);
    let ask_the_portal = async {
        let bus = zbus::connection::Builder::session()?.method_timeout(PATIENCE).build().await?;
        let (portal, object) = ("org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop");
        let property = ("org.freedesktop.portal.FileChooser", "version");
        bus.call_method(Some(portal), object, Some("org.freedesktop.DBus.Properties"), "Get", &property).await
    };
    let programs = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&programs).any(|folder| folder.join("zenity").is_file())
        || pollster::block_on(ask_the_portal).is_ok()
}
