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
        let opened = self.window.as_ref().map(|_| system::file_manager::open_with_its_program(path));
        opened
            .and_then(Result::ok)
            .ok_or_else(|| bad_input!("no program could be started for {}. Open it yourself", path.display()))
    }

    /// Call it on the main thread, since macOS shows dialogs from no other.
    pub(crate) fn ask(&self, title: &str, wanted: Wanted) -> Option<SystemAnswer> {
        Some(system::dialogs::ask(self.window.as_deref()?, title, wanted))
    }
}
