//! `shoal lessons`: lists the built-in lessons, copies them, and checks that a lesson turns out as it says.

use std::path::PathBuf;

use clap::Args;

use super::say;
use crate::Result;
use crate::error::failure;
use crate::gpu::{Gpu, GpuOptions};
use crate::lesson::{self, Lesson};

#[derive(Args)]
pub(super) struct Options {
    /// Write the built-in lessons to this folder, to edit
    #[arg(long, value_name = "DIR", conflicts_with = "check")]
    copy: Option<PathBuf>,
    /// Play a lesson, by its name or its file, without a window, and compare each outcome with what it expects
    #[arg(long, value_name = "LESSON")]
    check: Option<PathBuf>,
}

pub(super) fn lessons(options: &Options, gpu: &GpuOptions) -> Result<()> {
    if let Some(name) = &options.check {
        return check(&Lesson::open(name)?, &Gpu::new(gpu)?);
    }
    options.copy.as_deref().map_or(Ok(()), lesson::copy_built_in)?;
    lesson::built_in().try_for_each(|(name, _)| say(format_args!("{name:<22}{}", Lesson::open(name.as_ref())?.title)))
}

fn check(lesson: &Lesson, gpu: &Gpu) -> Result<()> {
    let mut surprises = 0;
    for (number, step) in (1..).zip(&lesson.steps) {
        for finding in step.play(gpu).map_err(|error| error.at(format_args!("step {number}")))? {
            let verdict = if finding.is_as_expected { "as expected" } else { "NOT as expected" };
            say(format_args!("Step {number}: {}, {verdict}", finding.words))?;
            surprises += u32::from(!finding.is_as_expected);
        }
    }
    if surprises == 0 {
        Ok(())
    } else {
        Err(failure!("{surprises} of the lesson's expectations were not met. Change them, or its scenes"))
    }
}
