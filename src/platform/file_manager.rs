//! Showing a folder in the system's file manager.

use std::path::Path;

use super::system;
use crate::Result;
use crate::error::bad_input;

pub(crate) fn open(folder: &Path) -> Result<()> {
    // A file that has taken the folder's place would be run.
    if !folder.is_dir() {
        return Err(bad_input!("the folder {} is no longer there. Save again", folder.display()));
    }
    system::open_with_its_program(folder)
        .map_err(|cause| bad_input!("no file manager could be started: {cause}. Open {} yourself", folder.display()))
}
