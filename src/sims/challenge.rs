//! The data that says how a challenge stands.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    Undecided,
    Won,
    Lost,
}

/// A goal, a budget and a result. The names of the fields are also those in `summary.json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Challenge {
    /// What the player is asked to do, in the scene's own words.
    pub(crate) goal: String,
    pub(crate) verdict: Verdict,
    /// A sentence or two on why the verdict is what it is.
    pub(crate) reason: String,
    /// What may be built and what has been built, both in `unit`.
    pub(crate) budget: f64,
    pub(crate) spent: f64,
    pub(crate) unit: &'static str,
    pub(crate) buildings: u32,
    /// The number that had flooded by the end of the challenge, or by now if it has not ended.
    pub(crate) buildings_flooded: u32,
    /// The most buildings that may flood in a challenge that is won.
    pub(crate) may_flood: u32,
    /// The simulated seconds that the challenge lasts, and those that remain.
    pub(crate) time_limit: f64,
    pub(crate) time_left: f64,
}
