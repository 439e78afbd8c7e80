//! Leading the user to what has been saved, with the system's file manager and its other programs.

use std::io;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::error::bad_input;

/// The label of the button that calls [`open`].
pub(crate) const BUTTON: &str = "Open folder";

/// What [`deliver`] and [`open`] are to be given for something that has been saved: a folder, or the folder of a file.
pub(crate) fn place_of(saved: &Path) -> PathBuf {
    let whole = std::path::absolute(saved).unwrap_or_else(|_| saved.to_owned());
    whole.parent().filter(|_| !whole.is_dir()).unwrap_or(&whole).to_owned()
}

/// Gives the user what has been saved. On a desktop they have it already.
pub(crate) fn deliver(_place: &Path) -> Result<()> {
    Ok(())
}

/// The name under which the user will find what has been saved.
pub(crate) fn name_of(saved: &Path) -> String {
    saved.display().to_string()
}

pub(crate) fn open(folder: &Path) -> Result<()> {
    // A file that has taken the folder's place would be run.
    if !folder.is_dir() {
        return Err(bad_input!("the folder {} is no longer there. Save again", folder.display()));
    }
    open_with_its_program(folder)
        .map_err(|cause| bad_input!("no file manager could be started: {cause}. Open {} yourself", folder.display()))
}

pub(in crate::platform) fn open_with_its_program(path: &Path) -> io::Result<()> {
    open::that_detached(path)
}
