//! The system's file dialogs.

use std::path::PathBuf;

use crate::platform::Task;
use crate::platform::dialogs::{NativeWindow, SystemAnswer, Wanted};

pub(in crate::platform) fn ask(parent: &dyn NativeWindow, title: &str, wanted: Wanted) -> SystemAnswer {
    let dialog = rfd::AsyncFileDialog::new().set_parent(parent).set_title(title);
    match wanted {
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
    }
}

/// rfd answers alike whether the user cancelled or there was no dialog to show, so the system is checked first.
fn wait<Files>(answer: impl Future<Output = Files> + Send + 'static) -> SystemAnswer
where
    Files: IntoIterator<Item = rfd::FileHandle>,
{
    Task::spawn(|| has_file_dialogs().then(|| pollster::block_on(answer).into_iter().map(PathBuf::from).collect()))
}

/// Windows and macOS always have file dialogs.
#[cfg(not(target_os = "linux"))]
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
