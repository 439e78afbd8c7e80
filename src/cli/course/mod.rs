//! `shoal course`: hands out the kernel exercises, checks one student's answers, and marks those of a class.

mod grade;
mod marking;

use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};

use self::grade::{Grade, Status};
use super::{positive, say};
use crate::Result;
use crate::error::{bad_input, failure};
use crate::gpu::{Gpu, GpuOptions, shader_folder};
use crate::sims::{Exercise, exercises};
use crate::workshop::number_of;

#[derive(Args)]
#[command(group = ArgGroup::new("action"))]
pub(super) struct Options {
    /// Write out the skeletons; files that are already there are kept
    #[arg(long, value_name = "DIR", group = "action")]
    copy: Option<PathBuf>,
    /// Check one student's answers
    #[arg(long, value_name = "DIR", group = "action")]
    check: Option<PathBuf>,
    /// Mark a class: DIR has a folder for each student
    #[arg(long, value_name = "DIR", group = "action")]
    mark: Option<PathBuf>,
    /// Only this exercise, by name or number; give it again for more
    #[arg(long, value_name = "EXERCISE")]
    only: Vec<String>,
    /// Also time each right answer against the original
    #[arg(long, requires = "action", conflicts_with = "copy")]
    time: bool,
    /// Print the results as JSON
    #[arg(long, requires = "check")]
    json: bool,
    /// The table of marks to write
    #[arg(long, value_name = "FILE.csv", default_value = "marks.csv", requires = "mark")]
    out: PathBuf,
    /// Stop an answer that takes longer than this, and go on to the next
    #[arg(long, value_name = "SECONDS", default_value_t = 120.0, value_parser = positive, requires = "mark")]
    limit: f64,
}

pub(super) fn course(options: &Options, gpu: &GpuOptions) -> Result<()> {
    let chosen = chosen(&options.only)?;
    if let Some(folder) = &options.copy {
        let is_chosen = |path: &str| chosen.iter().any(|exercise| exercise.files.skeleton == path);
        return super::kernels::copy(folder, is_chosen, "shoal course --check");
    }
    if let Some(folder) = &options.check {
        return check(folder, &chosen, options, gpu);
    }
    if let Some(folder) = &options.mark {
        return marking::mark(folder, &chosen, options, gpu);
    }
    chosen.iter().try_for_each(|exercise| {
        let Exercise { name, title, files, .. } = exercise;
        say(format_args!("{}  {name:<18}{title:<23}{}", number_of(exercise), files.skeleton))
    })
}

fn chosen(names: &[String]) -> Result<Vec<&'static Exercise>> {
    let named = |name: &String| {
        let found = exercises().find(|exercise| exercise.name == name || number_of(exercise).to_string() == *name);
        let all = || exercises().map(|exercise| exercise.name).collect::<Vec<_>>().join(", ");
        found.ok_or_else(|| bad_input!("there is no exercise \"{name}\". Choose one of: {}", all()))
    };
    if names.is_empty() { Ok(exercises().collect()) } else { names.iter().map(named).collect() }
}

fn check(folder: &Path, chosen: &[&'static Exercise], options: &Options, gpu: &GpuOptions) -> Result<()> {
    shader_folder::check_exists(folder)?;
    let gpu = Gpu::with_own_shaders(gpu)?;
    let mut grades = Vec::new();
    for exercise in chosen {
        let grade = Grade::of(&gpu, folder, exercise, options.time)?;
        if !options.json {
            say(format_args!("{}  {:<18}{}", number_of(exercise), exercise.name, grade.status.name()))?;
            grade.explanation(exercise).lines().try_for_each(|line| say(format!("   {line}").trim_end()))?;
        }
        grades.push(grade);
    }
    if options.json {
        say(format_args!("{:#}", serde_json::json!(grades)))?;
    }
    let first = |status: Status| grades.iter().find(|grade| grade.status == status);
    match (first(Status::DoesNotCompile), first(Status::Failed), first(Status::Passed)) {
        (Some(broken), ..) => Err(bad_input!("{}", broken.details)),
        (_, Some(wrong), _) => Err(failure!("the answer to {} is not right yet", wrong.exercise)),
        (_, _, None) => {
            Err(failure!("{} has no answer yet. Fill in a skeleton from: shoal course --copy DIR", folder.display()))
        }
        _ => Ok(()),
    }
}
