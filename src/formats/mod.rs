//! Readers and writers of file formats, which turn bytes into plain data and back.
//!
//! Nothing here touches the GPU or the disk. A reader that has to open files is given the [`Files`] to open them from.

mod archive;
mod block;
pub(crate) mod coast;
mod dates;
pub(crate) mod foreign;
mod jpeg;
pub(crate) mod npy;
pub(crate) mod obj;
pub(crate) mod patches;
pub(crate) mod png;
pub(crate) mod quantity;
pub(crate) mod rain;
pub(crate) mod raw;
pub(crate) mod series;
pub(crate) mod snapshot;
pub(crate) mod stl;
pub(crate) mod table;
pub(crate) mod terrain;
pub(crate) mod tiff;
pub(crate) mod toml_text;
pub(crate) mod vtk;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use crate::platform::Files;

/// The other files that are read together with this one, such as a terrain's world file.
pub(crate) fn companions(files: &dyn Files, path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    terrain::sidecar_files(files, path).chain(coast::waves::listed_files(files, path))
}

/// A file's bytes as text. A byte-order mark decides the encoding.
pub(crate) fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The trimmed lines of a text with their line numbers, for any style of line ending.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim))
}

/// A file of the reference data, which is not part of the repository.
#[cfg(test)]
pub(crate) fn reference_file(name: &str) -> Vec<u8> {
    let folder = std::env::var("SHOAL_DATA").expect("SHOAL_DATA names the folder of reference data");
    std::fs::read(std::path::Path::new(&folder).join(name)).expect(name)
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    /// Clippy keeps `std::fs` out of this folder. This keeps out the platform's own ways to the disk.
    #[test]
    fn no_reader_reaches_the_disk_by_itself() {
        let allowed = [
            "platform::Files;",
            "platform::files::{Files, Stream};",
            "platform::files::{Files, START};",
            "platform::files::has_ending;",
        ];
        let mut paths = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("src/formats")];
        while let Some(path) = paths.pop() {
            if path.is_dir() {
                paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            } else if path.to_str().is_some_and(|name| name.ends_with(".rs") && !name.ends_with("tests.rs")) {
                let text = std::fs::read_to_string(&path).unwrap();
                for line in text.lines().take_while(|line| *line != "mod tests {") {
                    let is_allowed = !line.contains("platform::") || allowed.iter().any(|item| line.ends_with(item));
                    assert!(is_allowed, "{}: {line}. Take a `&dyn Files` from the caller", path.display());
                }
            }
        }
    }
}
