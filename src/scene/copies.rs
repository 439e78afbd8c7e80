//! The copies of a scene's files that a snapshot or a lesson carries, so that it opens the same on any computer.
//!
//! The scene goes on naming its files as its author did. Only the simulation is told where the copies are.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use super::{Applies, Scene};
use crate::Result;
use crate::error::bad_input;
use crate::formats;
use crate::platform::{Disk, files};

/// Copies that have been unpacked. They are removed when the last scene that uses them is dropped.
#[derive(Debug)]
pub(crate) struct Copies {
    folder: files::TempDir,
    /// Each file as the scene names it, and its copy.
    by_original: BTreeMap<PathBuf, PathBuf>,
}

impl Copies {
    /// Writes out `files`, each with its name from [`Packing`].
    pub(crate) fn unpack<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Result<Self> {
        let folder = files::temporary_folder()?;
        for (name, bytes) in files {
            if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
                return Err(bad_input!("this snapshot is damaged (it has a file named {name:?}). Save it again"));
            }
            let path = folder.path().join(name);
            path.parent().map_or(Ok(()), files::make_folder)?;
            files::write(&path, |out| out.write_all(bytes))?;
        }
        Ok(Self { folder, by_original: BTreeMap::new() })
    }

    pub(crate) fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Records that each `copy` replaces its `original`. A copy that is outside the unpacked folder is ignored.
    pub(crate) fn standing_in<'a>(mut self, pairs: impl IntoIterator<Item = (&'a Path, &'a Path)>) -> Self {
        for (original, copy) in pairs.into_iter().filter(|(_, copy)| copy.starts_with(self.folder.path())) {
            self.by_original.insert(original.to_owned(), copy.to_owned());
        }
        self
    }

    /// A notice for each original that still exists but now differs from its copy. An excerpt of a large terrain
    /// cannot be compared with it.
    pub(crate) fn notices(&self) -> Vec<String> {
        let has_changed = |(original, copy): &(&PathBuf, &PathBuf)| {
            files::is_file(original)
                && !files::read_start(copy).is_ok_and(|start| formats::terrain::is_excerpt(&start))
                && (files::length(original) != files::length(copy) || files::read(original) != files::read(copy))
        };
        let notice = |(original, _): (&PathBuf, _)| {
            format!(
                "{} has changed since the snapshot was saved. The snapshot's own copy of it is used.",
                original.file_name().unwrap_or_default().display()
            )
        };
        self.by_original.iter().filter(has_changed).map(notice).collect()
    }
}

/// What goes into a snapshot or a lesson for a scene's files.
pub(crate) struct Packing {
    /// Each file's name in the snapshot, and its current path.
    pub(crate) files: BTreeMap<String, PathBuf>,
    /// The scene's text, with those names.
    pub(crate) scene: String,
}

impl Packing {
    /// The files keep their places relative to each other, because one may name another.
    pub(crate) fn of(scene: &Scene) -> Self {
        Self::under("", scene)
    }

    /// Like [`Self::of`], but every name starts with `prefix`.
    pub(crate) fn under(prefix: &str, scene: &Scene) -> Self {
        let mut scene = scene.reading_copies();
        let paths = scene.files().flat_map(|path| formats::companions(&Disk, path).chain([path.to_owned()]));
        let steps: BTreeMap<PathBuf, Vec<String>> =
            paths.filter(|path| files::is_file(path)).map(|path| (path.clone(), steps_to(&path))).collect();
        let folders = steps.values().map(|steps| &steps[..steps.len() - 1]);
        let shared = folders.reduce(|one, other| &one[..one.iter().zip(other).take_while(|(a, b)| a == b).count()]);
        let name = |steps: &Vec<String>| prefix.to_owned() + &steps[shared.map_or(0, <[_]>::len)..].join("/");
        // The leading dot stops a file whose name looks like a number from being parsed as a number.
        scene.rename_files(|path| steps.get(path).map(|steps| format!("./{}", name(steps)).into()));
        Self { files: steps.iter().map(|(path, steps)| (name(steps), path.clone())).collect(), scene: scene.to_toml() }
    }
}

/// The folders that lead to a file, and then its name. A Windows drive is a folder named by its letter.
fn steps_to(path: &Path) -> Vec<String> {
    let mut steps = Vec::new();
    for part in path.components() {
        let name = part.as_os_str().to_string_lossy();
        match part {
            Component::Prefix(_) => steps.push(name.replace(|letter: char| !letter.is_alphanumeric(), "")),
            Component::Normal(_) => steps.push(name.into_owned()),
            Component::ParentDir => drop(steps.pop()),
            Component::RootDir | Component::CurDir => {}
        }
    }
    steps
}

impl Scene {
    fn rename_files(&mut self, new_name: impl Fn(&Path) -> Option<PathBuf>) {
        let all_settings = self.edits.iter_mut().map(|edit| &mut edit.settings).chain([&mut self.settings]);
        for path in all_settings.flat_map(|settings| settings.files_mut()) {
            if let Some(renamed) = new_name(path) {
                *path = renamed;
            }
        }
    }

    /// The scene to give to a simulation, in which each file that has a copy is replaced by that copy.
    pub(crate) fn reading_copies(&self) -> Self {
        let mut scene = self.clone();
        scene.rename_files(|path| self.copies.as_ref()?.by_original.get(path).cloned());
        scene
    }

    /// If the scene starts from a snapshot, this unsets the files that describe the start. The snapshot has its own
    /// copies of those, and supplies their names when it is read.
    pub(crate) fn leaving_start_files_to_snapshot(&self) -> Result<Self> {
        let mut scene = self.clone();
        if self.common().snapshot.is_some() {
            for (param, value) in self.settings.iter() {
                if !value.files().is_empty() && param.applies == Applies::Restart && param.key != "snapshot" {
                    scene.settings.reset(param.key)?;
                }
            }
        }
        Ok(scene)
    }

    /// Undoes [`Self::reading_copies`].
    pub(crate) fn naming_originals(mut self) -> Self {
        let copies = self.copies.clone();
        self.rename_files(|path| {
            copies.as_ref()?.by_original.iter().find(|(_, copy)| *copy == path).map(|(original, _)| original.clone())
        });
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_never_unpacked_outside_its_folder() {
        let folder = tempfile::tempdir().unwrap();
        let elsewhere = folder.path().join("stray.txt");
        for name in [elsewhere.to_str().unwrap(), "inner/../../stray.txt"] {
            assert!(Copies::unpack([(name, &b"text"[..])]).unwrap_err().to_string().contains("damaged"));
        }
        assert!(!elsewhere.exists());
    }
}
