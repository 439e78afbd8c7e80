//! Benchmarks, with their results, charts and reports.
//!
//! A sweep times a scene for each value of one or more keys. Each combination of values is a point, and a `Trial` times
//! one point. A point may have a run-up: the untimed steps that take it to the step at which timing starts. A `Job`
//! works through the points of one sweep, or of the ready-made experiments in a report.

pub(crate) mod chart;
mod experiment;
mod job;
mod kernels;
mod labels;
mod output;
mod plan;
mod report;
mod results;
mod tables;
#[cfg(test)]
mod tests;
mod trial;

pub(crate) use experiment::{Experiment, experiments};
pub(crate) use job::Job;
pub(crate) use kernels::{CheckResult, KernelRecord};
pub(crate) use output::{RESULT_FILES, write_chart};
pub(crate) use plan::{Conditions, Method, Plan, Sweep};
pub(crate) use report::FILE as REPORT_FILE;
pub(crate) use results::{Results, Row};
pub(crate) use tables::WHY_UNMEASURED;
