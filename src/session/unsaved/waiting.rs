//! When a change is written to its draft.

/// A draft is written once the work has been left alone for this many seconds, so that a drag is not slowed.
pub(crate) const QUIET_TIME: f64 = 0.5;
/// It is written after this many seconds even if the changes go on.
const LONGEST_WAIT: f64 = 5.0;

/// Seconds since the first and the latest of the changes that are not written yet.
#[derive(Clone, Copy, Default)]
pub(crate) struct Waiting {
    since_first: f64,
    since_latest: f64,
}

impl Waiting {
    pub(crate) fn count(&mut self, elapsed: f64) {
        self.since_first += elapsed;
        self.since_latest += elapsed;
    }

    pub(crate) fn note_change(&mut self) {
        self.since_latest = 0.0;
    }

    pub(crate) fn is_due(self) -> bool {
        self.since_latest >= QUIET_TIME || self.since_first >= LONGEST_WAIT
    }
}
