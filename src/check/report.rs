//! What a check found, as text for a bug report and as JSON.

use std::fmt;
use std::time::Duration;

use serde_json::json;

use crate::gpu::Gpu;
use crate::sims::twin::Comparison;

/// How one case ended.
#[derive(Clone)]
pub(super) enum Outcome {
    Compared(Vec<Comparison>),
    /// The case stopped with this error, such as a shader that the driver refused.
    Failed(String),
    /// The adapter cannot run the case, for this reason. Shoal also refuses the same settings in a scene.
    NotRun(String),
}

#[derive(Clone)]
pub(super) struct Finding {
    pub(super) simulation: &'static str,
    pub(super) case: String,
    pub(super) outcome: Outcome,
}

impl Finding {
    fn differing(&self) -> Vec<Comparison> {
        let Outcome::Compared(comparisons) = &self.outcome else { return Vec::new() };
        comparisons.iter().filter(|comparison| !comparison.agrees()).cloned().collect()
    }

    pub(super) fn is_fault(&self) -> bool {
        matches!(self.outcome, Outcome::Failed(_)) || !self.differing().is_empty()
    }
}

/// One quantity of one pass, over all the cases that compare it.
struct Row {
    simulation: &'static str,
    /// The comparison whose error is the largest share of its tolerance, and its case.
    worst: Comparison,
    worst_case: String,
    cases: usize,
    differing_cases: usize,
}

/// The cases of one simulation that gave no comparison for the same reason.
struct Group {
    simulation: &'static str,
    reason: String,
    cases: Vec<String>,
}

pub(crate) struct Report {
    system: String,
    adapter: String,
    driver: String,
    /// The folder that replaced the built-in shaders, if one did.
    shaders: Option<String>,
    /// The files that differ from Shoal's own, and those of them that no case has run.
    changed: Vec<String>,
    unchecked: Vec<String>,
    /// The name of the first case that differed, and what differed in it.
    first_difference: Option<(String, Vec<Comparison>)>,
    cases: usize,
    seconds: f64,
    rows: Vec<Row>,
    failed: Vec<Group>,
    not_run: Vec<Group>,
}

/// Orders comparisons from the best to the worst.
fn badness(comparison: &Comparison) -> f64 {
    comparison.error / comparison.tolerance.max(1e-30)
}

fn add_to_group(groups: &mut Vec<Group>, simulation: &'static str, reason: String, case: String) {
    match groups.iter_mut().find(|group| group.simulation == simulation && group.reason == reason) {
        Some(group) => group.cases.push(case),
        None => groups.push(Group { simulation, reason, cases: vec![case] }),
    }
}

impl Report {
    pub(super) fn new(gpu: &Gpu, findings: Vec<Finding>, unchecked: Vec<String>, time: Duration) -> Self {
        let system = crate::platform::system_name();
        let mut report = Self {
            system: format!("{system}, {}", std::env::consts::ARCH),
            adapter: gpu.name().to_owned(),
            driver: gpu.driver(),
            shaders: gpu.shaders.folder().map(|folder| folder.display().to_string()),
            changed: gpu.shaders.edited().keys().cloned().collect(),
            unchecked,
            first_difference: findings
                .iter()
                .map(|finding| (finding.case.clone(), finding.differing()))
                .find(|(_, differing)| !differing.is_empty()),
            cases: findings.len(),
            seconds: time.as_secs_f64(),
            rows: Vec::new(),
            failed: Vec::new(),
            not_run: Vec::new(),
        };
        for Finding { simulation, case, outcome } in findings {
            match outcome {
                Outcome::Compared(comparisons) => report.add_comparisons(simulation, &case, &comparisons),
                Outcome::Failed(error) => add_to_group(&mut report.failed, simulation, error, case),
                Outcome::NotRun(reason) => add_to_group(&mut report.not_run, simulation, reason, case),
            }
        }
        report
    }

    fn add_comparisons(&mut self, simulation: &'static str, case: &str, comparisons: &[Comparison]) {
        for (number, first) in comparisons.iter().enumerate() {
            let is_alike = |other: &Comparison| (other.pass, other.quantity) == (first.pass, first.quantity);
            // A case that compares a quantity several times is counted once.
            if comparisons[..number].iter().any(is_alike) {
                continue;
            }
            let alike = comparisons.iter().filter(|other| is_alike(other));
            let worst = alike.max_by(|one, other| badness(one).total_cmp(&badness(other))).unwrap_or(first);
            let found = self.rows.iter().position(|row| row.simulation == simulation && is_alike(&row.worst));
            let index = found.unwrap_or_else(|| {
                let (worst, worst_case) = (worst.clone(), case.to_owned());
                self.rows.push(Row { simulation, worst, worst_case, cases: 0, differing_cases: 0 });
                self.rows.len() - 1
            });
            let row = &mut self.rows[index];
            row.cases += 1;
            row.differing_cases += usize::from(!worst.agrees());
            if badness(worst) > badness(&row.worst) {
                row.worst = worst.clone();
                row.worst_case = case.to_owned();
            }
        }
    }

    fn differing(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| !row.worst.agrees())
    }

    pub(crate) fn has_passed(&self) -> bool {
        self.failed.is_empty() && self.differing().next().is_none() && self.unchecked.is_empty()
    }

    pub(crate) fn cases(&self) -> usize {
        self.cases
    }

    pub(crate) fn unchecked(&self) -> &[String] {
        &self.unchecked
    }

    pub(crate) fn first_difference(&self) -> Option<(&str, &[Comparison])> {
        self.first_difference.as_ref().map(|(case, differing)| (case.as_str(), differing.as_slice()))
    }

    /// The error of the first case that could not run.
    pub(crate) fn first_failure(&self) -> Option<&str> {
        self.failed.first().map(|group| group.reason.as_str())
    }

    /// The result in one sentence. It names each pass that differs from its twin, with that pass's worst error.
    pub(crate) fn verdict(&self) -> String {
        if self.has_passed() {
            return format!("Every kernel agrees with its CPU twin on {}", self.adapter);
        }
        let is_worst_of_pass = |row: &Row| {
            let same_pass = |other: &&Row| (other.simulation, other.worst.pass) == (row.simulation, row.worst.pass);
            let worst =
                self.differing().filter(same_pass).max_by(|a, b| badness(&a.worst).total_cmp(&badness(&b.worst)));
            worst.is_some_and(|worst| std::ptr::eq(worst, row))
        };
        let differing =
            self.differing().filter(|row| is_worst_of_pass(row)).map(|Row { simulation, worst, .. }| {
                format!(
                    "{simulation}, pass \"{}\", is off by {} in {}",
                    worst.pass,
                    error_in_words(worst.error),
                    worst.quantity
                )
            });
        let mut stopped: Vec<_> =
            self.failed.iter().map(|group| format!("{} could not run", group.simulation)).collect();
        stopped.dedup();
        stopped.extend(self.unchecked.iter().map(|path| format!("no comparison with a CPU twin runs {path}")));
        format!("The check failed on {}: {}", self.adapter, differing.chain(stopped).collect::<Vec<_>>().join("; "))
    }

    pub(crate) fn json(&self) -> serde_json::Value {
        let comparisons = self.rows.iter().map(|row| {
            json!({
                "simulation": row.simulation,
                "pass": row.worst.pass,
                "quantity": row.worst.quantity,
                "passed": row.worst.agrees(),
                "error": row.worst.error,
                "tolerance": row.worst.tolerance,
                "worst_case": row.worst_case,
                "cases": row.cases,
                "differing_cases": row.differing_cases,
            })
        });
        let listed = |groups: &[Group]| -> serde_json::Value {
            let entry =
                |group: &Group| json!({ "simulation": group.simulation, "reason": group.reason, "cases": group.cases });
            groups.iter().map(entry).collect()
        };
        json!({
            "passed": self.has_passed(),
            "version": env!("CARGO_PKG_VERSION"),
            "system": self.system,
            "adapter": self.adapter,
            "driver": self.driver,
            "shaders": self.shaders,
            "changed": self.changed,
            "unchecked": self.unchecked,
            "cases": self.cases,
            "seconds": self.seconds,
            "comparisons": comparisons.collect::<Vec<_>>(),
            "could_not_run": listed(&self.failed),
            "not_run": listed(&self.not_run),
        })
    }
}

pub(crate) fn error_in_words(value: f64) -> String {
    match value {
        0.0 => "0".to_owned(),
        f64::INFINITY => "NaN".to_owned(),
        _ if value.fract() == 0.0 && value < 1e12 => crate::words::grouped(value as u64),
        _ if value >= 0.01 => crate::words::rounded(value),
        _ => format!("{value:.1e}"),
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "Shoal {} on {}", env!("CARGO_PKG_VERSION"), self.system)?;
        writeln!(out, "Adapter: {}\nDriver:  {}", self.adapter, self.driver)?;
        if let Some(folder) = &self.shaders {
            writeln!(out, "Shaders: those in {folder}, in place of Shoal's own")?;
            writeln!(
                out,
                "Changed: {}",
                if self.changed.is_empty() { "none".into() } else { self.changed.join(", ") }
            )?;
        }
        writeln!(out, "Cases:   {} in {:.1} s\n", self.cases, self.seconds)?;
        let mut line = |[simulation, pass, quantity, cases, error, allowed, verdict]: [&str; 7]| {
            writeln!(out, "{simulation:<12}{pass:<14}{quantity:<26}{cases:>5}{error:>13}{allowed:>9}  {verdict}")
        };
        line(["Simulation", "Pass", "Quantity", "Cases", "Worst error", "Allowed", "Result"])?;
        for Row { simulation, worst, cases, .. } in &self.rows {
            let [cases, error, allowed] =
                [cases.to_string(), error_in_words(worst.error), error_in_words(worst.tolerance)];
            let verdict = if worst.agrees() { "ok" } else { "DIFFERS" };
            line([simulation, worst.pass, worst.quantity, &cases, &error, &allowed, verdict])?;
        }
        for Row { simulation, worst, worst_case, cases, differing_cases } in self.differing() {
            let Comparison { pass, quantity, .. } = worst;
            writeln!(
                out,
                "\n{simulation}, pass \"{pass}\": {quantity} differs in {differing_cases} of {cases} cases."
            )?;
            writeln!(out, "  The worst is off by {}: {worst_case}", error_in_words(worst.error))?;
        }
        for (groups, what) in [(&self.failed, "Could not run"), (&self.not_run, "Not run")] {
            for Group { simulation, reason, cases } in groups {
                writeln!(out, "\n{what}: {} of the cases of {simulation}, because {reason}", cases.len())?;
                writeln!(out, "  The first is: {}", cases[0])?;
            }
        }
        write!(out, "\n{}.", self.verdict())
    }
}
