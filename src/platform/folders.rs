//! Where the window saves what it makes without asking for a name.

use std::path::{Path, PathBuf};

use super::system::disk;
use super::{files, system};
use crate::Result;
use crate::error::{bad_input, failure};

/// At four bytes each, these and a number fit any file system's 255.
const MOST_CHARACTERS: usize = 48;

/// The user's own folders, where the system names them.
#[derive(Clone)]
pub(crate) struct Folders {
    pub(crate) pictures: Option<PathBuf>,
    pub(crate) videos: Option<PathBuf>,
    pub(crate) documents: Option<PathBuf>,
}

impl Folders {
    pub(crate) fn of_user() -> Self {
        Self { pictures: system::picture_dir(), videos: system::video_dir(), documents: system::document_dir() }
    }
}

/// The folder for Shoal's preferences and unsaved work.
pub(crate) fn settings() -> Option<PathBuf> {
    Some(system::config_dir()?.join("shoal"))
}

/// The folder for files that Shoal can make again.
pub(crate) fn cache() -> Option<PathBuf> {
    Some(system::cache_dir()?.join("shoal"))
}

pub(crate) fn home() -> Option<PathBuf> {
    system::home_dir()
}

/// The first of these folders that exists, or else the home folder, the current one or the root.
pub(crate) fn first_that_exists(wanted: impl IntoIterator<Item = Option<PathBuf>>) -> PathBuf {
    let folders = wanted.into_iter().chain([home(), std::env::current_dir().ok()]);
    folders.flatten().find(|folder| files::is_folder(folder)).unwrap_or_else(|| "/".into())
}

/// Keeps other windows from choosing the name of a file that does not appear until it is whole.
pub(crate) struct Claim(PathBuf);

fn marker(path: &Path) -> PathBuf {
    path.with_file_name(format!(".{}.claimed", path.file_name().unwrap_or_default().display()))
}

impl Claim {
    pub(crate) fn new(path: &Path) -> Result<Self> {
        let marker = marker(path);
        disk::create_new(&marker).map_err(|cause| bad_input!("{}", files::cannot_write(path, &cause)))?;
        Ok(Self(marker))
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        files::discard(&self.0);
    }
}

/// Shoal's own folder within one of the user's, or else within the home folder. It may not exist yet.
pub(crate) fn shoal_folder(library: &Option<PathBuf>) -> Option<PathBuf> {
    Some(library.clone().or_else(system::home_dir)?.join("Shoal"))
}

/// A name that nothing has yet, in a folder that now exists.
pub(crate) fn free_path(library: &Option<PathBuf>, scene: &str, extension: &str) -> Result<PathBuf> {
    let folder =
        shoal_folder(library).ok_or_else(|| failure!("there is no home folder to save in. Set HOME to one"))?;
    files::make_folder(&folder)?;
    let name = safe_name(scene);
    let (mut path, mut number) = (folder.join(&name).with_extension(extension), 1);
    while disk::is_taken(&path) || files::exists(&marker(&path)) {
        number += 1;
        path = folder.join(format!("{name} {number}")).with_extension(extension);
    }
    Ok(path)
}

/// Gives a bare name the extension of `example`, unless that would replace a file: a dialog has asked about replacing only
/// the name that was typed.
pub(crate) fn with_extension_of(path: PathBuf, example: &str) -> PathBuf {
    let extended = path.with_extension(example.rsplit('.').next().unwrap_or_default());
    if path.extension().is_none() && !files::exists(&extended) { extended } else { path }
}

/// The name's words, joined by hyphens.
pub(crate) fn safe_name(scene: &str) -> String {
    let words: Vec<_> = scene
        .split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|word| !word.is_empty())
        .collect();
    let name: String = words.join("-").chars().take(MOST_CHARACTERS).collect();
    // Windows takes these for devices, whatever their extension.
    let is_device = matches!(
        name.to_ascii_lowercase().as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
    );
    if name.is_empty() || is_device { format!("scene{name}") } else { name }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_safe_and_never_those_of_earlier_captures() {
        let names = ["dam-break", "../a/b: c?.v2", "Mývatn 湖", "...", "NUL"].map(safe_name);
        assert_eq!(names, ["dam-break", "a-b-c-v2", "Mývatn-湖", "scene", "sceneNUL"]);

        let home = tempfile::tempdir().unwrap();
        let save = |scene: &str, extension| {
            let path = free_path(&Some(home.path().to_owned()), scene, extension).unwrap();
            files::write_text(&path, "").unwrap();
            path.strip_prefix(home.path().join("Shoal")).unwrap().to_str().unwrap().to_owned()
        };
        let saved = ["mp4", "mp4", "", "mp4", ""].map(|extension| save("dam break", extension));
        assert_eq!(saved, ["dam-break.mp4", "dam-break 2.mp4", "dam-break", "dam-break 3.mp4", "dam-break 2"]);
        save(&"𠮷".repeat(300), "mp4");

        let claim = Claim::new(&home.path().join("Shoal/pond.gif")).unwrap();
        assert_eq!(save("pond", "gif"), "pond 2.gif");
        drop(claim);
        assert_eq!(save("pond", "gif"), "pond.gif");
    }
}
