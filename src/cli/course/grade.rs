//! Finding one student's answer to one exercise, and judging it.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::cli::kernels::with_a_bar;
use crate::error::bad_input;
use crate::gpu::{Gpu, shader_folder};
use crate::sims::Exercise;
use crate::workshop::{ChangeCheck, Race, library_for};
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Status {
    Passed,
    Failed,
    DoesNotCompile,
    /// The file is missing, or is still the skeleton.
    NotAttempted,
    TimedOut,
    Crashed,
}

impl Status {
    pub(super) fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().to_owned()
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Grade {
    pub(super) exercise: String,
    pub(super) status: Status,
    pub(super) details: String,
    /// The milliseconds of the exercise's passes in the answer and in the original, if they were timed.
    pub(super) ms: Option<f64>,
    pub(super) ms_to_beat: Option<f64>,
    #[serde(skip)]
    table_of_times: Option<String>,
}

/// The file of an exercise and its text, unless it is missing or unchanged. Students hand their files in at any depth.
pub(super) fn find_answer(folder: &Path, exercise: &Exercise) -> Result<Option<(PathBuf, String)>> {
    let mut answers: Vec<(PathBuf, String)> = Vec::new();
    let name = Path::new(exercise.files.skeleton).file_name().unwrap_or_default();
    for file in shader_folder::shader_files(folder) {
        if file.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name)) {
            let text = shader_folder::read_file(&file)?;
            if shader_folder::is_changed(exercise.files.skeleton, &text)
                && answers.iter().all(|(_, other)| *other != text)
            {
                answers.push((file, text));
            }
        }
    }
    if let [(one, _), (other, _), ..] = &answers[..] {
        return Err(bad_input!("{} and {} are two different answers. Remove one", one.display(), other.display()));
    }
    Ok(answers.pop())
}

impl Grade {
    pub(super) fn new(exercise: &Exercise, status: Status, details: impl ToString) -> Self {
        let (exercise, details) = (exercise.name.to_owned(), details.to_string());
        Self { exercise, status, details, ms: None, ms_to_beat: None, table_of_times: None }
    }

    /// Checks the answer in `folder`, and if `is_timed` times it too. Only a fault of the machine is an error.
    pub(super) fn of(gpu: &Gpu, folder: &Path, exercise: &Exercise, is_timed: bool) -> Result<Self> {
        let (file, text) = match find_answer(folder, exercise) {
            Ok(Some(answer)) => answer,
            Ok(None) => return Ok(Self::new(exercise, Status::NotAttempted, "")),
            Err(error) => return Ok(Self::new(exercise, Status::Failed, error)),
        };
        if text.lines().any(|line| line.contains("#include") && line.contains("answers")) {
            return Ok(Self::new(exercise, Status::Failed, "It includes a model answer."));
        }
        let gpu = gpu.with_shaders(library_for(exercise, None, &text));
        let check = ChangeCheck::new(&gpu);
        let verdict = match gpu.shaders.check_syntax().and_then(|()| with_a_bar("Checking", || check.advance())) {
            Ok(verdict) => verdict,
            Err(Error::Input(message)) => {
                let message = message.replacen(exercise.files.skeleton, &file.to_string_lossy(), 1);
                return Ok(Self::new(exercise, Status::DoesNotCompile, message));
            }
            Err(error) => return Err(error),
        };
        let mut grade =
            Self::new(exercise, if verdict.has_passed() { Status::Passed } else { Status::Failed }, &verdict);
        if is_timed && verdict.has_passed() {
            let mut race = Race::of_exercise(&gpu, exercise)?;
            let result = with_a_bar("Timing", || race.advance())?;
            grade.ms = Some(result.own.median);
            grade.ms_to_beat = Some(result.to_beat.median);
            grade.table_of_times = Some(result.markdown());
        }
        Ok(grade)
    }

    /// What a student is told under the status.
    pub(super) fn explanation(&self, exercise: &Exercise) -> String {
        match (self.status, &self.table_of_times) {
            (Status::Failed, _) => format!("{}\nHint: {}", self.details, exercise.hint),
            (_, Some(table)) => format!("{}\n{table}\n", self.details),
            (_, None) => self.details.clone(),
        }
    }
}
