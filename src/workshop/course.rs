//! Running one exercise of the course on its own.

use std::path::Path;

use crate::gpu::ShaderLibrary;
use crate::sims::{Exercise, exercises};

/// Shoal's own shaders, with `answer` as the file of one exercise. No other edit can then help or hinder that answer.
pub(crate) fn library_for(exercise: &Exercise, folder: Option<&Path>, answer: &str) -> ShaderLibrary {
    ShaderLibrary::with_edits(folder, [(exercise.files.skeleton.to_owned(), answer.to_owned())].into())
}

/// An exercise's place in the course, counted from 1.
pub(crate) fn number_of(exercise: &Exercise) -> usize {
    1 + exercises().take_while(|earlier| earlier.name != exercise.name).count()
}
