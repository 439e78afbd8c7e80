//! Lessons: plain files of steps that set a scene, ask for a prediction, run, and point at a measurement.

mod carried;
mod file;
mod outcome;
pub(crate) mod pages;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};

pub(crate) use self::outcome::{Expect, Finding, Take};
use crate::Result;
use crate::error::bad_input;
use crate::formats;
use crate::gpu::Gpu;
use crate::platform::{Disk, files};
use crate::playback::Playback;
use crate::scene::Scene;

/// The choices of a question are lettered from A to F.
pub(crate) const MOST_CHOICES: usize = 6;

static LESSONS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/lessons");
/// The built-in lessons, in the order that a course might take them.
const BUILT_IN: [&str; 9] = [
    "three-rules",
    "starlings",
    "grid-search",
    "wave-speed",
    "deep-water",
    "warning-time",
    "numerical-diffusion",
    "reynolds",
    "beach-defence",
];

#[derive(Clone, Debug, Default)]
pub(crate) struct Lesson {
    pub(crate) title: String,
    pub(crate) about: String,
    pub(crate) level: Option<Level>,
    /// How long it takes in class.
    pub(crate) minutes: Option<u32>,
    pub(crate) steps: Vec<Step>,
    /// The file that it was read from, or last saved in.
    pub(crate) file: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    Beginner,
    Intermediate,
    Advanced,
}

impl Level {
    pub(crate) const ALL: [Self; 3] = [Self::Beginner, Self::Intermediate, Self::Advanced];

    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Beginner => "Beginner",
            Self::Intermediate => "Intermediate",
            Self::Advanced => "Advanced",
        }
    }
}

/// One step of a lesson. Every step starts its scenes afresh, so a class can go back or skip ahead.
#[derive(Clone, Debug, Default)]
pub(crate) struct Step {
    pub(crate) say: String,
    pub(crate) ask: Option<String>,
    /// The answers that the question offers. With none, the question is open.
    pub(crate) choices: Vec<String>,
    /// The index of the choice that is right.
    pub(crate) correct: Option<usize>,
    /// The name of the built-in scene, or the path of the file, that its scenes began as.
    pub(crate) origin: Option<PathBuf>,
    /// One scene, or two that are shown on the left and on the right.
    pub(crate) scenes: Vec<Scene>,
    /// Names for the left and right scenes, which are shown in place of a list of the edits that differ.
    pub(crate) sides: Option<[String; 2]>,
    /// The simulated time at which the step stops. Without one, it keeps running.
    pub(crate) until: Option<f64>,
    pub(crate) outcome: Option<String>,
    pub(crate) expected: Vec<Expect>,
}

/// The name and the text of each built-in lesson.
pub(crate) fn built_in() -> impl Iterator<Item = (&'static str, &'static str)> {
    BUILT_IN.into_iter().filter_map(|name| Some((name, LESSONS.get_file(format!("{name}.toml"))?.contents_utf8()?)))
}

/// The text of the built-in lesson that has this name.
pub(crate) fn built_in_lesson(name: &Path) -> Option<&'static str> {
    built_in().find(|(own, _)| name.as_os_str() == *own).map(|(_, text)| text)
}

/// Writes the built-in lessons' files to a folder, but never over a file that is there.
pub(crate) fn copy_built_in(folder: &Path) -> Result<()> {
    let path = |name| folder.join(format!("{name}.toml"));
    if let Some(taken) = built_in().map(|(name, _)| path(name)).find(|path| files::exists(path)) {
        return Err(bad_input!(
            "{} is there already, and may have been edited. Choose another folder",
            taken.display()
        ));
    }
    files::make_folder(folder)?;
    built_in().try_for_each(|(name, text)| files::write_text(&path(name), text))
}

/// Whether a name is that of a built-in lesson, or of a file that has steps.
pub(crate) fn is_lesson(name_or_path: &Path) -> bool {
    let has_steps = |text: String| text.lines().any(|line| line.trim().starts_with("[[step]]"));
    let is_text = name_or_path
        .extension()
        .is_some_and(|ending| ["toml", "txt"].iter().any(|text| ending.eq_ignore_ascii_case(text)));
    built_in_lesson(name_or_path).is_some() || (is_text && files::read_text(name_or_path).is_ok_and(has_steps))
}

impl Lesson {
    pub(crate) fn open(name_or_path: &Path) -> Result<Self> {
        if let Some(text) = built_in_lesson(name_or_path) {
            return Self::parse(text, Path::new("."));
        }
        let folder = name_or_path.parent().unwrap_or(name_or_path);
        let lesson = Self::parse(&files::read_text(name_or_path)?, folder);
        Ok(Self { file: Some(name_or_path.to_owned()), ..lesson.map_err(|error| error.at(name_or_path.display()))? })
    }

    /// Its level and its length, as in "Beginner · 20 min · 5 steps".
    pub(crate) fn facts(&self) -> String {
        let level = self.level.map(|level| level.label().to_owned());
        let minutes = self.minutes.map(|minutes| format!("{minutes} min"));
        let steps = format!("{} step{}", self.steps.len(), if self.steps.len() == 1 { "" } else { "s" });
        [level, minutes, Some(steps)].into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }

    /// The lesson without the fields that its writer has left blank.
    pub(crate) fn tidied(&self) -> Self {
        let title = Some(self.title.trim()).filter(|title| !title.is_empty()).unwrap_or("My lesson").to_owned();
        Self { title, steps: self.steps.iter().map(Step::tidied).collect(), ..self.clone() }
    }

    /// Refuses an output that would replace the lesson's own file, or a file that one of its steps reads.
    pub(crate) fn protect_from(&self, output: &Path) -> Result<()> {
        let Some(target) = files::resolved(output) else { return Ok(()) };
        let data = self.steps.iter().flat_map(|step| &step.scenes).flat_map(Scene::files);
        let data = data.flat_map(|path| formats::companions(&Disk, path).chain([path.to_owned()]));
        let origins = self.steps.iter().filter_map(|step| step.origin.clone());
        let scene_files = origins.filter(|origin| crate::sims::built_in_scene(origin).is_none());
        if data.chain(scene_files).chain(self.file.clone()).any(|path| files::resolved(&path).as_ref() == Some(&target))
        {
            return Err(bad_input!(
                "that would replace {}, which the lesson reads. Give another name",
                output.display()
            ));
        }
        Ok(())
    }
}

/// The letter of the choice with this index.
pub(crate) fn letter(choice: usize) -> char {
    ('A'..='Z').nth(choice).unwrap_or('?')
}

impl Step {
    fn tidied(&self) -> Self {
        let is_written = |text: &String| !text.trim().is_empty();
        let ask = self.ask.clone().filter(is_written);
        let kept: Vec<usize> = (0..self.choices.len()).filter(|&index| is_written(&self.choices[index])).collect();
        Self {
            // Choices wait for a prediction, as a question does.
            ask: ask.or_else(|| (!kept.is_empty()).then(|| "What will happen?".to_owned())),
            choices: kept.iter().map(|&index| self.choices[index].clone()).collect(),
            correct: kept.iter().position(|&index| Some(index) == self.correct),
            sides: self.sides.clone().filter(|sides| self.scenes.len() == 2 && sides.iter().any(is_written)),
            outcome: self.outcome.clone().filter(is_written),
            expected: if self.until.is_some() { self.expected.clone() } else { Vec::new() },
            ..self.clone()
        }
    }

    /// The choice that is right, with its letter.
    pub(crate) fn correct_choice(&self) -> Option<String> {
        self.correct.and_then(|index| Some(format!("{}. {}", letter(index), self.choices.get(index)?)))
    }

    /// Checks each expectation against the runs of this step's scenes.
    pub(crate) fn findings(&self, runs: &[&Playback]) -> Result<Vec<Finding>> {
        self.expected.iter().map(|expect| expect.find(runs)).collect()
    }

    /// Starts a run of each of this step's scenes.
    pub(crate) fn start(&self, gpu: &Gpu) -> Result<Vec<Playback>> {
        let mut runs: Vec<Playback> =
            self.scenes.iter().map(|scene| Playback::new(gpu, scene.clone())).collect::<Result<_>>()?;
        runs.iter_mut().for_each(Playback::keep_series);
        Ok(runs)
    }

    /// Runs this step without a window, and checks its expectations.
    pub(crate) fn play(&self, gpu: &Gpu) -> Result<Vec<Finding>> {
        let mut runs = self.start(gpu)?;
        for run in &mut runs {
            run.advance_to(self.until.unwrap_or_default())?;
            run.measurements()?;
        }
        self.findings(&runs.iter().collect::<Vec<_>>())
    }
}
