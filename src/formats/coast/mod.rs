//! The input files of the coastal models XBeach and XBGPU.

pub(crate) mod grid;
pub(crate) mod keywords;
#[cfg(test)]
mod tests;
pub(crate) mod waves;

use std::path::{Path, PathBuf};

/// A number as Fortran also writes it, such as `1.5d0`.
fn number(word: &str) -> Option<f64> {
    let parsed = super::table::number(word).or_else(|| word.replace(['d', 'D'], "e").parse().ok());
    parsed.filter(|number| number.is_finite())
}

/// Trimmed lines with their numbers, without blank ones and comments.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    super::lines(text).filter(|(_, line)| !line.is_empty() && !line.starts_with(['#', '%', '!', '*']))
}

/// A file that a case names, perhaps as only Windows would find it.
pub(crate) fn named_file(folder: &Path, name: &str) -> PathBuf {
    let path = folder.join(name.trim_matches(['"', '\'']).replace('\\', "/"));
    let beside =
        path.parent().and_then(|parent| Path::new(".").join(parent).read_dir().ok()).into_iter().flatten().flatten();
    let mut alike = beside
        .map(|entry| entry.file_name())
        .filter(|other| other.eq_ignore_ascii_case(path.file_name().unwrap_or_default()));
    alike.next().filter(|_| !path.exists()).map_or_else(|| path.clone(), |name| path.with_file_name(name))
}
