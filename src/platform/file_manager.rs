//! Showing a folder in the system's file manager.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::Result;
use crate::error::bad_input;
use crate::platform::{Task, files};

const OPENER: &str = cfg_select! {
    windows => "explorer",
    target_os = "macos" => "open",
    _ => "xdg-open",
};

pub(crate) fn open(folder: &Path) -> Result<()> {
    // An opener would run a file, and would take a relative name that starts with a hyphen for an option.
    let Some(whole) = std::path::absolute(folder).ok().filter(|whole| files::is_folder(whole)) else {
        return Err(bad_input!("the folder {} is no longer there. Save again", folder.display()));
    };
    let started = Command::new(OPENER).arg(&whole).stdin(Stdio::null()).stdout(Stdio::null()).spawn();
    let mut opener = started
        .map_err(|cause| bad_input!("cannot start {OPENER}: {cause}. Open {} in a file manager", whole.display()))?;
    // Its exit status says nothing, since Explorer's is never zero.
    drop(Task::spawn(move || opener.wait()));
    Ok(())
}
