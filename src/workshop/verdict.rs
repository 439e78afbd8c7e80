//! Checking edited kernels against their CPU twins, and saying plainly what came of it.

use similar::TextDiff;

use super::Progress;
use crate::bench::{CheckResult, KernelRecord};
use crate::check::{Check, Report, error_in_words};
use crate::gpu::{Gpu, ShaderLibrary, built_in_shader};
use crate::sims::twin::Comparison;
use crate::words::{distinct, grouped};
use crate::{Error, Result};

/// The most quantities that a verdict lists.
const MOST_LISTED: usize = 2;

#[derive(Clone, Debug)]
pub(crate) enum Verdict {
    /// Every edited file has run, and agreed with its twin in this many cases.
    Agrees(usize),
    /// In the case with this name, these quantities are not the twin's.
    Differs(String, Vec<Comparison>),
    /// A case stopped with this error.
    Stopped(String),
    /// Nothing differed, but no case runs these files.
    Unchecked(Vec<String>),
}

/// The check of the shaders that a [`Gpu`] has been given. It ends at the first case that differs.
pub(crate) struct ChangeCheck {
    gpu: Gpu,
    check: Check,
}

impl ChangeCheck {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), check: Check::of_changes(&gpu.shaders) }
    }

    /// Runs the next few cases. An edit that does not compile is an error.
    pub(crate) fn advance(&self) -> Result<Progress<Verdict>> {
        self.check.run_a_round(&self.gpu);
        if let Some(error) = self.gpu.shaders.first_error() {
            return Err(Error::Input(error.in_folder(self.gpu.shaders.folder())));
        }
        let (finished, all) = self.check.progress();
        Ok(match self.check.report(&self.gpu) {
            Some(report) => Progress::Done(Verdict::of(&report)),
            None => Progress::Partly(finished as f32 / all as f32),
        })
    }
}

impl Verdict {
    fn of(report: &Report) -> Self {
        match (report.first_difference(), report.first_failure()) {
            (Some((case, differing)), _) => Self::Differs(case.to_owned(), differing.to_vec()),
            (None, Some(error)) => Self::Stopped(error.to_owned()),
            (None, None) if report.unchecked().is_empty() => Self::Agrees(report.cases()),
            (None, None) => Self::Unchecked(report.unchecked().to_vec()),
        }
    }

    pub(crate) fn has_passed(&self) -> bool {
        matches!(self, Self::Agrees(_))
    }

    pub(crate) fn headline(&self) -> &'static str {
        match self {
            Self::Agrees(_) => "Agrees with the reference",
            Self::Differs(..) => "Differs from the reference",
            Self::Stopped(_) => "The check could not finish",
            Self::Unchecked(_) => "Not checked",
        }
    }

    /// The sentences that follow the headline.
    pub(crate) fn details(&self) -> Vec<String> {
        match self {
            Self::Agrees(cases) => vec![format!("The GPU and the CPU twin give the same result in all {cases} cases.")],
            Self::Differs(case, differing) => {
                // A wrong pass makes the later ones differ too, so only the first is named.
                let of_first_pass = || differing.iter().filter(|comparison| comparison.pass == differing[0].pass);
                let quantities = distinct(of_first_pass().map(|comparison| comparison.quantity));
                let earliest = |quantity| of_first_pass().find(|comparison| comparison.quantity == quantity);
                let listed = quantities.into_iter().take(MOST_LISTED).filter_map(earliest).map(difference_in_words);
                listed.chain([format!("The case was: {case}.")]).collect()
            }
            Self::Stopped(error) => vec![format!("{error}.")],
            Self::Unchecked(files) => vec![format!("No comparison with a CPU twin runs {}.", files.join(" or "))],
        }
    }

    /// The entry for results that were timed with these `shaders`.
    pub(crate) fn record(&self, shaders: &ShaderLibrary, includes_diff: bool) -> KernelRecord {
        KernelRecord {
            changed: shaders.edited().keys().cloned().collect(),
            check: if self.has_passed() { CheckResult::Passed } else { CheckResult::Failed },
            verdict: self.to_string(),
            diff: includes_diff.then(|| diff(shaders)),
        }
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}. {}", self.headline(), self.details().join(" "))
    }
}

fn difference_in_words(comparison: &Comparison) -> String {
    let Comparison { pass, quantity, error, values, differing_values, .. } = comparison;
    let share = format!("{} of {} differ, ", grouped(*differing_values as u64), grouped(*values as u64));
    let size = match (error.is_finite(), *values > 1) {
        (true, true) => format!("{share}by up to {}", error_in_words(*error)),
        (true, false) => format!("off by {}", error_in_words(*error)),
        (false, true) => format!("{share}and some are not numbers (NaN)"),
        (false, false) => "not a number (NaN)".to_owned(),
    };
    format!("Pass \"{pass}\", {quantity}: {size}.")
}

/// The edits as a unified diff against Shoal's own files.
fn diff(shaders: &ShaderLibrary) -> String {
    let of_file = |(path, text): (&String, &String)| {
        let diff = TextDiff::from_lines(built_in_shader(path).unwrap_or_default(), text.as_str());
        diff.unified_diff().header(&format!("a/{path}"), &format!("b/{path}")).to_string()
    };
    shaders.edited().iter().map(of_file).collect()
}
