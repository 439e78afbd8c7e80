//! An exercise of the kernel course: a skeleton that a student fills in, and how the result is checked and timed.
//!
//! The skeleton is a file under `shaders/course/`. It takes the place of Shoal's own kernel once it has been edited.

use super::twin::Case;
use crate::Result;
use crate::gpu::{AdapterKind, Gpu, ShaderLibrary, built_in_shader};
use crate::scene::Scene;

/// Every file of the course is in this folder of `shaders/`.
pub(crate) const COURSE_FOLDER: &str = "course/";

/// A skeleton and its model answer, by their paths relative to `shaders/`.
#[derive(Clone, Copy)]
pub(crate) struct ExerciseFiles {
    pub(crate) skeleton: &'static str,
    pub(crate) answer: &'static str,
}

/// The [`ExerciseFiles`] that have this file name.
macro_rules! exercise_files {
    ($name:literal) => {
        $crate::sims::ExerciseFiles { skeleton: concat!("course/", $name), answer: concat!("course/answers/", $name) }
    };
}
pub(super) use exercise_files;

impl ExerciseFiles {
    pub(super) fn is_edited(self, shaders: &ShaderLibrary) -> bool {
        shaders.is_edited(self.skeleton)
    }

    /// The student's file if there is one. Otherwise the model answer stands in, so that the other stages can run.
    pub(super) fn in_use(self, shaders: &ShaderLibrary) -> &'static str {
        if self.is_edited(shaders) { self.skeleton } else { self.answer }
    }
}

pub(crate) struct Exercise {
    /// Its name on the command line.
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    /// What the student does, in one short sentence.
    pub(crate) summary: &'static str,
    pub(crate) simulation: &'static str,
    pub(crate) files: ExerciseFiles,
    pub(crate) hint: &'static str,
    /// What to try once the answer is right, to make it faster.
    pub(crate) speed_hint: &'static str,
    /// The passes whose times add up to the exercise's time.
    pub(crate) passes: &'static [&'static str],
    /// The keys that make a scene run the exercise, written as `key=value key=value`.
    pub(crate) keys: &'static str,
    /// The built-in scene that the student watches, and more keys for it.
    pub(super) shown: (&'static str, &'static str),
    /// The built-in scene that is timed, and its size on a discrete, an integrated and a software adapter.
    pub(super) timed: (&'static str, [&'static str; 3]),
    pub(crate) cases: fn() -> Vec<Case>,
}

/// Splits keys that are written as `key=value key=value`.
pub(crate) fn assignments(keys: &str) -> impl Iterator<Item = (&str, &str)> {
    keys.split_whitespace().filter_map(|pair| pair.split_once('='))
}

impl Exercise {
    pub(crate) fn model_answer(&self) -> &'static str {
        built_in_shader(self.files.answer).unwrap_or_default()
    }

    /// The name of the scene that the student watches, and the keys to set in it.
    pub(crate) fn shown_scene(&self) -> (&'static str, impl Iterator<Item = (&'static str, &'static str)> + use<>) {
        (self.shown.0, assignments(self.keys).chain(assignments(self.shown.1)))
    }

    /// A scene that is large enough to time on this adapter.
    pub(crate) fn timed_scene(&self, gpu: &Gpu) -> Result<Scene> {
        let (name, [discrete, integrated, software]) = self.timed;
        let size = match gpu.kind() {
            AdapterKind::Discrete => discrete,
            AdapterKind::Integrated => integrated,
            AdapterKind::Software => software,
        };
        let mut scene = Scene::open(name)?;
        scene.set_all(assignments(self.keys).chain(assignments(size)))?;
        Ok(scene)
    }
}
