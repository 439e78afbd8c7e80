//! Where errors go: to the terminal, or after a double-click on Windows to a dialog.

/// Closes the console if Windows opened one just for this program, as it does on a double-click, and says so.
#[cfg(windows)]
pub(super) fn close_if_unshared() -> bool {
    use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};
    let mut processes = [0; 2];
    // SAFETY: the length is that of the array, and the standard library ignores writes to a closed console.
    unsafe { GetConsoleProcessList(processes.as_mut_ptr(), processes.len() as u32) == 1 && FreeConsole() != 0 }
}

#[cfg(not(windows))]
pub(super) fn close_if_unshared() -> bool {
    false
}

pub(super) fn show_in_a_dialog(error: &crate::Error) {
    let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("Shoal");
    dialog.set_description(format!("Shoal has stopped: {error}")).show();
}
