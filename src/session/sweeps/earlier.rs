//! The sweeps that were saved before this window opened.

use std::path::{Path, PathBuf};

use crate::bench::{REPORT_FILE, Results};
use crate::platform::files;

/// Only this many of the newest are listed. *Compare with…* opens any other.
const MOST_LISTED: usize = 30;

/// The results in the folders of `library` and in those of its reports, oldest first. A folder whose results cannot be
/// read is no sweep's, or is one that *Compare with…* will explain.
pub(super) fn read_all(library: &Path) -> Vec<(PathBuf, Results)> {
    let within = |folder: &Path| files::list(folder).unwrap_or_default();
    let sweeps_of =
        |folder: PathBuf| if files::is_file(&folder.join(REPORT_FILE)) { within(&folder) } else { vec![folder] };
    let dated = |folder: PathBuf| Some((files::last_written(&folder.join("results.json"))?, folder));
    let mut folders: Vec<_> = within(library).into_iter().flat_map(sweeps_of).filter_map(dated).collect();
    folders.sort();
    let newest = folders.split_off(folders.len().saturating_sub(MOST_LISTED));
    newest.into_iter().filter_map(|(_, folder)| Results::read(&folder).ok().map(|results| (folder, results))).collect()
}
