//! Where the text of a shader file comes from: the user's edits, or the program.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use include_dir::{Dir, include_dir};

use super::{CompileError, Source, shader_folder};
use crate::error::failure;
use crate::{Error, Result};

static EMBEDDED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/shaders");

/// The texts that take the place of built-in files, by their paths relative to `shaders/`.
pub(crate) type EditedTexts = BTreeMap<String, String>;

/// One version of every shader file. It never changes: an edit makes a new library, and
/// [`Gpu::with_shaders`](super::Gpu::with_shaders) gives the same device with that library. The default is Shoal's own.
#[derive(Default)]
pub(crate) struct ShaderLibrary {
    /// The folder that the edits came from, which messages name.
    folder: Option<PathBuf>,
    edited: EditedTexts,
    /// The files that are to run in place of any tuned kernel. These are the edited ones, or their originals.
    preferred: BTreeSet<String>,
    fingerprints: Mutex<HashMap<Source, u64>>,
    first_error: Arc<OnceLock<CompileError>>,
}

impl ShaderLibrary {
    pub(crate) fn with_edits(folder: Option<&Path>, edited: EditedTexts) -> Self {
        let preferred = edited.keys().cloned().collect();
        Self { folder: folder.map(Path::to_owned), edited, preferred, ..Self::default() }
    }

    /// Shoal's shaders, with the changes that are in `folder`. A file with a syntax error is refused.
    pub(crate) fn from_folder(folder: &Path) -> Result<Self> {
        shader_folder::check_exists(folder)?;
        let library = Self::with_edits(Some(folder), shader_folder::read(folder)?);
        library.check_syntax().map(|()| library)
    }

    /// Shoal's own texts, with the same choice of kernels as this library makes. An edit is timed against this.
    pub(crate) fn original(&self) -> Self {
        Self { preferred: self.preferred.clone(), ..Self::default() }
    }

    /// This library without the edits under one of its folders. Errors in the two are reported together.
    pub(crate) fn without_edits_in(&self, subfolder: &str) -> Self {
        let mut edited = self.edited.clone();
        edited.retain(|path, _| !path.starts_with(subfolder));
        Self { first_error: Arc::clone(&self.first_error), ..Self::with_edits(self.folder(), edited) }
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    pub(crate) fn edited(&self) -> &EditedTexts {
        &self.edited
    }

    pub(crate) fn is_edited(&self, path: &str) -> bool {
        self.edited.contains_key(path)
    }

    /// Whether a file that `is_wanted` accepts is to run in place of any tuned kernel.
    pub(crate) fn prefers(&self, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.preferred.iter().any(|path| is_wanted(path))
    }

    pub(super) fn text(&self, path: &str) -> Result<&str> {
        let text = self.edited.get(path).map(String::as_str).or_else(|| built_in_shader(path));
        text.ok_or_else(|| failure!("there is no shader {path}"))
    }

    /// A hash of the edited files that go into a shader, or 0 if none does. It is part of the cache's key, so a shader
    /// that no edit reaches keeps the very pipeline that it had.
    pub(super) fn fingerprint(&self, source: &Source) -> Result<u64> {
        if self.edited.is_empty() {
            return Ok(0);
        }
        let known = || self.fingerprints.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&fingerprint) = known().get(source) {
            return Ok(fingerprint);
        }
        let mut edits = source.files(self)?;
        edits.retain(|(path, _)| self.is_edited(path));
        let mut hasher = DefaultHasher::new();
        edits.hash(&mut hasher);
        let fingerprint = if edits.is_empty() { 0 } else { hasher.finish() };
        known().insert(source.clone(), fingerprint);
        Ok(fingerprint)
    }

    /// Refuses an edited file that cannot be parsed, whether or not any kernel that is about to run includes it.
    pub(crate) fn check_syntax(&self) -> Result<()> {
        let mut errors = self.edited.iter().filter_map(|(path, text)| CompileError::in_syntax(path, text));
        errors.next().map_or(Ok(()), |error| Err(self.refuse(error)))
    }

    /// The first error that an edited file has caused, with its place.
    pub(crate) fn first_error(&self) -> Option<&CompileError> {
        self.first_error.get()
    }

    /// Reports an error that the user's edits have caused, and that the user can therefore mend.
    pub(super) fn refuse(&self, error: CompileError) -> Error {
        let message = error.in_folder(self.folder());
        self.first_error.set(error).ok();
        Error::Input(message)
    }

    /// Reports an error in a shader that consists of these `files`. If one of them is edited, the error is the user's.
    pub(super) fn report<'a>(&self, mut error: CompileError, mut files: impl Iterator<Item = &'a str>) -> Error {
        if !self.is_edited(&error.place.file) {
            let Some((path, text)) = files.find_map(|path| self.edited.get_key_value(path)) else {
                return Error::Failure(error.in_folder(None));
            };
            error = error.blamed_on_change(path, text);
        }
        self.refuse(error)
    }

    /// Lays a failure that has no line of its own on the first change to the shader, if it has been changed.
    pub(super) fn blame(&self, source: &Source, error: Error) -> Error {
        let files = source.files(self).unwrap_or_default();
        match (&error, files.iter().find(|(path, _)| self.is_edited(path))) {
            (Error::Failure(cause), Some((path, text))) => self.refuse(CompileError::at_change(path, text, cause)),
            _ => error,
        }
    }
}

/// The text of a file under `shaders/`, as it was built into the program.
pub(crate) fn built_in_shader(path: &str) -> Option<&'static str> {
    EMBEDDED.get_file(path)?.contents_utf8()
}

/// The path and the text of every file under `shaders/`, as it was built into the program.
pub(crate) fn embedded_shaders() -> Vec<(&'static str, &'static str)> {
    fn within(folder: &'static Dir<'static>) -> Vec<(&'static str, &'static str)> {
        let here = folder.files().filter_map(|file| Some((file.path().to_str()?, file.contents_utf8()?)));
        here.chain(folder.dirs().flat_map(within)).collect()
    }
    within(&EMBEDDED)
}

#[cfg(test)]
impl ShaderLibrary {
    /// Shoal's shaders, with one piece of one file replaced.
    pub(crate) fn with_change(path: &str, from: &str, to: &str) -> Self {
        let text = built_in_shader(path).expect(path);
        assert!(text.contains(from), "{path} no longer has {from}");
        Self::with_edits(None, [(path.to_owned(), text.replacen(from, to, 1))].into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::testing::own_gpu;
    use crate::gpu::{Bindings, Commands, Gpu};

    #[test]
    fn each_library_runs_its_own_text_and_shares_the_pipelines_that_it_has_not_changed() {
        let (gpu, path) = (own_gpu(true), "gpu/speed.wgsl");
        let streamed = |gpu: &Gpu| {
            let values = gpu.storage::<[f32; 4]>("values", 1).unwrap();
            let bindings = Bindings::default().with("values", &values);
            let mut commands = Commands::new(gpu);
            commands.launch((&Source::new(path), "stream"), "stream", &bindings, 1).unwrap();
            commands.submit();
            gpu.read::<f32>(&values, 1).unwrap()[0]
        };
        let text = "@group(0) @binding(0) var<storage, read_write> values: array<f32>;
            @compute @workgroup_size(1) fn stream() { values[0] = 7.0; }";
        let edited = gpu.with_shaders(ShaderLibrary::with_edits(None, [(path.into(), text.into())].into()));
        let edited_elsewhere = gpu.with_shaders(ShaderLibrary::with_change("sims/boids/rules.wgsl", "-=", "+="));
        assert_eq!([&gpu, &edited, &gpu, &edited_elsewhere].map(streamed), [1.0, 7.0, 1.0, 1.0]);
        assert_eq!(gpu.pipelines_compiled(), 2);
    }
}
