//! The folder that holds the user's edits. The editor in the window and any outside editor both work on it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::gpu::{EditedTexts, built_in_shader, embedded_shaders, shader_folder};
use crate::platform::{Task, files};
use crate::sims::{COURSE_FOLDER, exercises};

/// Typed text is written once the typing has paused for this many seconds.
const QUIET_TIME: f64 = 0.4;
/// The seconds between two looks at the folder. Reading it needs no help from the system, so it also works on network
/// drives, and with editors that save by replacing the file.
const WATCH_INTERVAL: f64 = 0.2;

/// The path and the text of each file that is offered for editing. Of the course, these are only the skeletons.
pub(crate) fn editable_shaders() -> Vec<(&'static str, &'static str)> {
    let is_skeleton = |path: &str| exercises().any(|exercise| exercise.files.skeleton == path);
    let mut shaders = embedded_shaders();
    shaders.retain(|(path, _)| !path.starts_with(COURSE_FOLDER) || is_skeleton(path));
    shaders.sort_unstable();
    shaders
}

/// Writes those of the editable shaders that `is_wanted` accepts into `folder`. A file that is already there is kept.
/// Returns the numbers of files that were written and that were kept.
pub(crate) fn copy_shaders(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<(usize, usize)> {
    let wanted = editable_shaders().into_iter().filter(|(path, _)| is_wanted(path));
    let (kept, missing): (Vec<_>, Vec<_>) = wanted.partition(|(path, _)| files::exists(&folder.join(path)));
    missing.iter().try_for_each(|(path, text)| shader_folder::write(folder, path, text))?;
    Ok((missing.len(), kept.len()))
}

pub(crate) struct KernelFolder {
    path: PathBuf,
    /// Whether the user has named it, with `--kernels` or `SHOAL_SHADERS`.
    is_named: bool,
    /// The texts that differ from Shoal's own, as they were last typed or read.
    texts: EditedTexts,
    /// The files whose latest text has yet to be written.
    unwritten: BTreeSet<String>,
    /// The seconds until those are written. It is infinite after a failure, until the user acts again.
    until_writing: f64,
    until_reading: f64,
    reading: Option<Task<Result<EditedTexts>>>,
}

impl KernelFolder {
    /// Neither reads nor makes the folder yet.
    pub(crate) fn new(path: PathBuf) -> Self {
        let (texts, unwritten) = Default::default();
        Self { path, is_named: false, texts, unwritten, until_writing: 0.0, until_reading: 0.0, reading: None }
    }

    pub(crate) fn named(path: PathBuf) -> Self {
        Self { is_named: true, ..Self::new(path) }
    }

    pub(crate) fn is_named(&self) -> bool {
        self.is_named
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// The user's text of a file, or else Shoal's own.
    pub(crate) fn text(&self, file: &str) -> &str {
        self.texts.get(file).map(String::as_str).or_else(|| built_in_shader(file)).unwrap_or_default()
    }

    /// The paths of the files that differ from Shoal's own.
    pub(crate) fn changed(&self) -> impl Iterator<Item = &str> {
        self.texts.iter().filter(|(file, text)| shader_folder::is_changed(file, text)).map(|(file, _)| file.as_str())
    }

    pub(crate) fn is_changed(&self, file: &str) -> bool {
        self.texts.get(file).is_some_and(|text| shader_folder::is_changed(file, text))
    }

    /// Takes a text from the editor. It is written when the typing pauses.
    pub(crate) fn set_text(&mut self, file: &str, text: String) {
        self.texts.insert(file.to_owned(), text);
        self.unwritten.insert(file.to_owned());
        self.until_writing = QUIET_TIME;
        // A reading that is under way would bring the older text back.
        self.reading = None;
    }

    /// Gives a file its original text again. Returns the path of a copy of the user's text.
    pub(crate) fn restore_original(&mut self, file: &str) -> Result<PathBuf> {
        let names = (1..).map(|number| format!("{file}.{number}.bak"));
        let backup =
            names.take(1000).find(|name| !files::exists(&self.path.join(name))).unwrap_or(format!("{file}.bak"));
        shader_folder::write(&self.path, &backup, self.text(file))?;
        self.set_text(file, built_in_shader(file).unwrap_or_default().to_owned());
        Ok(self.path.join(backup))
    }

    /// Makes sure that the folder has this file, for an outside editor. Returns the file's path.
    pub(crate) fn put_on_disk(&mut self, file: &str) -> Result<PathBuf> {
        self.write_now()?;
        copy_shaders(&self.path, |path| path == file)?;
        Ok(self.path.join(file))
    }

    pub(crate) fn has_unwritten_text(&self) -> bool {
        !self.unwritten.is_empty()
    }

    /// Writes all that has been typed.
    pub(crate) fn write_now(&mut self) -> Result<()> {
        self.until_writing = f64::INFINITY;
        while let Some(file) = self.unwritten.first() {
            shader_folder::write(&self.path, file, self.text(file))?;
            self.unwritten.pop_first();
        }
        Ok(())
    }

    /// The edits as they are on disk, once all that has been typed is written. Only these are ever compiled.
    pub(crate) fn saved_edits(&mut self) -> Result<EditedTexts> {
        self.write_now()?;
        self.reading = None;
        let read = shader_folder::read(&self.path)?;
        self.take_in(read.clone());
        Ok(read)
    }

    /// Returns whether the folder held anything new.
    fn take_in(&mut self, mut read: EditedTexts) -> bool {
        // A reading leaves out a file that has only new blank space, which the user may be about to type after.
        let is_only_spaced = |(file, text): &(&String, &String)| !shader_folder::is_changed(file, text);
        for (file, text) in self.texts.iter().filter(is_only_spaced) {
            read.entry(file.clone()).or_insert_with(|| text.clone());
        }
        std::mem::replace(&mut self.texts, read) != self.texts
    }

    /// Call this once a frame. It writes what has been typed, and if `is_watched` it reads the folder now and then.
    /// Returns whether another program has changed a file.
    pub(crate) fn follow(&mut self, elapsed: f64, is_watched: bool) -> Result<bool> {
        if !self.unwritten.is_empty() {
            self.until_writing -= elapsed;
            return if self.until_writing <= 0.0 { self.write_now().map(|()| false) } else { Ok(false) };
        }
        self.until_reading -= elapsed;
        if is_watched && self.until_reading <= 0.0 && self.reading.is_none() {
            let path = self.path.clone();
            self.reading = Some(Task::spawn(move || shader_folder::read(&path)));
            self.until_reading = WATCH_INTERVAL;
        }
        let Some(read) = self.reading.as_mut().and_then(Task::try_take) else { return Ok(false) };
        self.reading = None;
        // A file cannot always be read while an editor is saving it. The next reading will find it.
        Ok(read.flatten().is_ok_and(|read| self.take_in(read)))
    }
}
