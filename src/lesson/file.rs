//! A lesson's file, which is TOML: reading it, with errors that name their place, and writing it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::carried::{self, Luggage};
use super::{Expect, Lesson, Level, MOST_CHOICES, Step};
use crate::Result;
use crate::error::{bad_input, failure};
use crate::formats::toml_text;
use crate::platform::files;
use crate::scene::Scene;

/// The format version of this release's lessons. Every earlier version can be read too.
const FORMAT: u32 = 2;

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct LessonFile {
    format: Option<u32>,
    title: String,
    #[serde(default)]
    about: String,
    level: Option<Level>,
    minutes: Option<u32>,
    scene: Option<String>,
    #[serde(default, skip_serializing)]
    set: toml::Table,
    #[serde(default)]
    step: Vec<StepFile>,
    /// The data files that the steps' `run` tables name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    files: BTreeMap<String, String>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct StepFile {
    say: String,
    ask: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    choices: Vec<String>,
    /// Counts from 1.
    correct: Option<usize>,
    scene: Option<String>,
    #[serde(default, skip_serializing)]
    set: toml::Table,
    compare: Option<toml::Table>,
    sides: Option<[String; 2]>,
    until: Option<f64>,
    outcome: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    expect: Vec<Expect>,
    /// One or two whole scenes, in place of `scene`, `set` and `compare`.
    #[serde(default)]
    run: Vec<toml::Table>,
}

impl LessonFile {
    fn parse(text: &str) -> Result<Self> {
        let format = toml_text::format(text);
        if let Some(format) = format.filter(|&format| format > FORMAT.into()) {
            return Err(bad_input!(
                "this lesson has format {format}, from a newer Shoal; this one reads up to format {FORMAT}. Update Shoal"
            ));
        }
        let tables =
            toml::Deserializer::parse(text).map_err(|error| toml_text::syntax_error(text, &error, "lesson"))?;
        Self::deserialize(tables).map_err(|error| {
            let line = toml_text::line_at(text, error.span().unwrap_or_default().start);
            bad_input!("line {line}: {}. docs/lessons.md shows how a lesson is written", error.message().trim_end())
        })
    }
}

impl Lesson {
    /// Reads a lesson's text. Relative file names start from `folder`.
    pub(crate) fn parse(text: &str, folder: &Path) -> Result<Self> {
        let lesson = Self::parse_unfinished(text, folder)?;
        if lesson.steps.is_empty() {
            return Err(bad_input!("the lesson has no step. Add a [[step]]"));
        }
        let check =
            |(number, step): (u32, &Step)| step.check().map_err(|error| error.at(format_args!("step {number}")));
        (1..).zip(&lesson.steps).try_for_each(check)?;
        Ok(lesson)
    }

    /// Reads a lesson that may have come from anyone. No file is read or written for it.
    pub(crate) fn parse_self_contained(text: &str) -> Result<Self> {
        let lesson = LessonFile::parse(text)?;
        if !lesson.files.is_empty() || lesson.step.iter().any(|step| step.run.is_empty()) {
            return Err(bad_input!("its steps must hold whole scenes, and no files. Ask for the lesson as a file"));
        }
        Self::parse(text, Path::new("."))
    }

    /// Reads a lesson that is still being written, and so may not be fit to teach.
    pub(crate) fn parse_unfinished(text: &str, folder: &Path) -> Result<Self> {
        let lesson = LessonFile::parse(text)?;
        let data_folder = if lesson.files.is_empty() { folder.to_owned() } else { carried::unpack(&lesson.files)? };
        let step = |(number, step): (u32, &StepFile)| {
            step.read(&lesson, folder, &data_folder).map_err(|error| error.at(format_args!("step {number}")))
        };
        let steps = (1..).zip(&lesson.step).map(step).collect::<Result<_>>()?;
        let LessonFile { title, about, level, minutes, .. } = lesson;
        Ok(Self { title, about, level, minutes, steps, file: None })
    }

    /// The text of one file that holds the whole lesson, with every data file that its scenes read.
    pub(crate) fn to_portable_toml(&self) -> Result<String> {
        let mut luggage = Luggage::default();
        let lesson = self.to_file(|scene| luggage.pack(scene))?;
        to_text(&LessonFile { files: luggage.into_table(), ..lesson })
    }

    /// The text of a file that is quick to write, and that names data files where they are on this computer.
    pub(crate) fn to_local_toml(&self) -> Result<String> {
        to_text(&self.to_file(|scene| Ok(scene.to_toml()))?)
    }

    fn to_file(&self, mut text_of: impl FnMut(&Scene) -> Result<String>) -> Result<LessonFile> {
        let step = |(number, step): (u32, &Step)| {
            let table = |scene| text_of(scene)?.parse().map_err(|cause| failure!("{cause}"));
            let run = step.scenes.iter().map(table).collect::<Result<_>>();
            let run = run.map_err(|error| error.at(format_args!("step {number}")))?;
            let Step { say, ask, choices, correct, sides, until, outcome, expected: expect, .. } = step.clone();
            let correct = correct.map(|index| index + 1);
            Ok(StepFile { say, ask, choices, correct, sides, until, outcome, expect, run, ..StepFile::default() })
        };
        let step = (1..).zip(&self.steps).map(step).collect::<Result<_>>()?;
        let Self { title, about, level, minutes, .. } = self.clone();
        let (set, files) = Default::default();
        Ok(LessonFile { format: Some(FORMAT), title, about, level, minutes, scene: None, set, step, files })
    }
}

fn to_text(lesson: &LessonFile) -> Result<String> {
    toml::to_string(lesson).map_err(|cause| failure!("the lesson cannot be written: {cause}"))
}

impl StepFile {
    fn read(&self, lesson: &LessonFile, folder: &Path, data_folder: &Path) -> Result<Step> {
        let (origin, scenes) = if self.run.is_empty() {
            self.named_scenes(lesson, folder).map(|(origin, scenes)| (Some(origin), scenes))?
        } else {
            (None, self.whole_scenes(data_folder)?)
        };
        if self.correct.is_some_and(|number| !(1..=self.choices.len()).contains(&number)) {
            return Err(bad_input!(
                "correct is the number of one of its choices. Give a number from 1 to {}",
                self.choices.len()
            ));
        }
        Ok(Step {
            say: self.say.clone(),
            ask: self.ask.clone(),
            choices: self.choices.clone(),
            correct: self.correct.map(|number| number - 1),
            origin,
            scenes,
            sides: self.sides.clone(),
            until: self.until,
            outcome: self.outcome.clone(),
            expected: self.expect.clone(),
        })
    }

    fn whole_scenes(&self, data_folder: &Path) -> Result<Vec<Scene>> {
        if self.run.len() > 2 || self.scene.is_some() || self.compare.is_some() || !self.set.is_empty() {
            return Err(bad_input!(
                "its [[step.run]] tables are whole scenes. Give it one or two of them, and no scene, set or compare"
            ));
        }
        let read = |keys: &toml::Table| Scene::parse(&keys.to_string(), data_folder);
        self.run.iter().map(|keys| read(keys).map_err(|error| error.at("[[step.run]]"))).collect()
    }

    /// The scene that the step or the lesson names, and the one or two scenes that the step makes of it.
    fn named_scenes(&self, lesson: &LessonFile, folder: &Path) -> Result<(PathBuf, Vec<Scene>)> {
        let name = self.scene.as_ref().or(lesson.scene.as_ref());
        let name = name.ok_or_else(|| bad_input!("it has no scene. Give the step one, or the whole lesson"))?;
        let origin = if name.contains(['.', '/', '\\']) { files::named_from(folder, name) } else { name.into() };
        let mut scene = Scene::open(&origin)?;
        // The lesson's own keys apply only to the lesson's scene, and not to a step that names another.
        let shared = self.scene.is_none().then_some(&lesson.set);
        shared.into_iter().chain([&self.set]).try_for_each(|keys| scene.amend(keys, folder))?;
        let mut scenes = vec![scene];
        if let Some(keys) = &self.compare {
            scenes.push(scenes[0].clone());
            scenes[1].amend(keys, folder)?;
        }
        Ok((origin, scenes))
    }
}

impl Step {
    fn check(&self) -> Result<()> {
        if self.until.is_some_and(|until| !(0.0..=1e12).contains(&until))
            || (self.until.is_none() && !self.expected.is_empty())
        {
            return Err(bad_input!("it needs a time to run to. Give until a number that is not negative"));
        }
        if self.ask.is_none() && !self.choices.is_empty() {
            return Err(bad_input!("it has choices and no question. Give it an ask"));
        }
        if self.choices.len() > MOST_CHOICES {
            return Err(bad_input!("a question can offer at most {MOST_CHOICES} choices. Remove some"));
        }
        self.expected.iter().try_for_each(|expect| expect.check_sides(self.scenes.len()))
    }
}
