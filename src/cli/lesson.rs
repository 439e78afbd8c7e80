//! `shoal lessons`: lists the built-in lessons, copies them, checks that a lesson turns out as it says, and makes its
//! handout.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use super::{progress_bar, say};
use crate::Result;
use crate::error::failure;
use crate::gpu::{Gpu, GpuOptions};
use crate::lesson::pages::Handout;
use crate::lesson::{self, Lesson};
use crate::platform::files;
use crate::session::class::Printing;

#[derive(Args)]
pub(super) struct Options {
    /// Write the built-in lessons to this folder, to edit
    #[arg(long, value_name = "DIR", conflicts_with = "check")]
    copy: Option<PathBuf>,
    /// Play a lesson, by its name or its file, without a window, and compare each outcome with what it expects
    #[arg(long, value_name = "LESSON")]
    check: Option<PathBuf>,
    /// Make a lesson's handout, with pictures and room for answers, as one HTML file to print
    #[arg(long, value_name = "LESSON", requires = "out", conflicts_with_all = ["copy", "check"])]
    handout: Option<PathBuf>,
    /// The file for the handout
    #[arg(long, value_name = "FILE.html", requires = "handout")]
    out: Option<PathBuf>,
    /// Make the handout's answer key. This plays each step to its end
    #[arg(long, requires = "handout")]
    answers: bool,
}

pub(super) fn lessons(options: &Options, gpu: &GpuOptions) -> Result<()> {
    if let Some(name) = &options.check {
        return check(&Lesson::open(name)?, &Gpu::new(gpu)?);
    }
    if let (Some(name), Some(out)) = (&options.handout, &options.out) {
        let kind = if options.answers { Handout::AnswerKey } else { Handout::Questions };
        return handout(Lesson::open(name)?, kind, out, gpu);
    }
    options.copy.as_deref().map_or(Ok(()), lesson::copy_built_in)?;
    lesson::built_in().try_for_each(|(name, _)| say(format_args!("{name:<22}{}", Lesson::open(name.as_ref())?.title)))
}

fn handout(lesson: Lesson, kind: Handout, out: &Path, gpu: &GpuOptions) -> Result<()> {
    out.parent().map_or(Ok(()), files::make_folder)?;
    let mut printing = Printing::new(lesson, kind, out.to_owned()).map_err(|error| error.at("--out"))?;
    let (gpu, bar) = (Gpu::new(gpu)?, progress_bar(1000).with_message("Drawing"));
    while !printing.advance(&gpu, Duration::from_millis(200))? {
        bar.set_position((1000.0 * printing.progress()) as u64);
    }
    bar.finish_and_clear();
    say(format_args!("Saved {}. Open it in a browser to print it", out.display()))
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
