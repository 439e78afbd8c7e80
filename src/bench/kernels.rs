//! What results and reports say of the kernels that the user has changed.

use serde::{Deserialize, Serialize};

use super::Results;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum CheckResult {
    /// Every changed file was run by the check, and agreed with the CPU twin.
    Passed,
    Failed,
}

/// The entry `kernels` of `results.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct KernelRecord {
    /// The paths of the changed files, relative to `shaders/`.
    pub(crate) changed: Vec<String>,
    pub(crate) check: CheckResult,
    /// The check's result in words.
    #[serde(default)]
    pub(crate) verdict: String,
    /// The changes as a unified diff, if the user has asked for them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) diff: Option<String>,
}

/// What a chart of these results says of their kernels, if any were changed.
pub(super) fn note_for_a_chart(all: &[&Results]) -> Option<String> {
    let checks: Vec<CheckResult> = all.iter().filter_map(|results| Some(results.kernels.as_ref()?.check)).collect();
    let failed = checks.iter().filter(|check| **check == CheckResult::Failed).count();
    let (count, verdict) = if failed > 0 { (failed, "FAILED") } else { (checks.len(), "passed") };
    let partly = if count < all.len() { "Partly with" } else { "With" };
    (count > 0).then(|| format!("{partly} edited kernels that {verdict} their check"))
}

impl KernelRecord {
    /// A section of a report. The diff is indented, so nothing in it can end its block of code.
    pub(crate) fn markdown(&self) -> String {
        let files: String = self.changed.iter().map(|path| format!("- {}\n", super::report::literal(path))).collect();
        let indented = |diff: &String| diff.lines().map(|line| format!("    {line}\n")).collect::<String>();
        let diff = self.diff.as_ref().map(|diff| format!("The changes are:\n\n{}\n", indented(diff)));
        format!(
            "## Changed kernels\n\n{files}\n{}\n\n{}",
            super::report::literal(&self.verdict),
            diff.unwrap_or_default()
        )
    }
}
