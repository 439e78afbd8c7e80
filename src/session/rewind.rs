//! Snapshots that are taken as the runs go, in bounded memory, so that the user can go back to them.

use super::runs::Runs;
use crate::Result;
use crate::playback::{Playback, Snapshot};

const MOST_MOMENTS: u64 = 48;
/// With room for fewer moments than this, none is kept.
const FEWEST_MOMENTS: u64 = 3;
/// The seconds of play between snapshots. It doubles each time that they fill their memory.
const FIRST_INTERVAL: f64 = 1.0;

pub(crate) struct Rewind {
    /// For each moment, a snapshot of each run, the controlled one first.
    moments: Vec<Vec<Snapshot>>,
    /// The index of the moment that the runs were taken back to, until they go on from it.
    pub(crate) at: Option<usize>,
    /// The GPU memory that the snapshots may take.
    pub(crate) most_bytes: u64,
    interval: f64,
    since_last: f64,
}

impl Rewind {
    pub(super) fn new(most_bytes: u64) -> Self {
        Self { moments: Vec::new(), at: None, most_bytes, interval: FIRST_INTERVAL, since_last: 0.0 }
    }

    /// The simulated time of each moment, the earliest first.
    pub(crate) fn times(&self) -> Vec<f64> {
        self.moments.iter().map(|moment| moment[0].time()).collect()
    }

    pub(super) fn forget(&mut self) {
        *self = Self::new(self.most_bytes);
    }

    pub(super) fn swap_runs(&mut self) {
        self.moments.iter_mut().for_each(|moment| moment.reverse());
    }

    /// Takes a snapshot if one is due. Call it before each frame that advances the runs.
    pub(super) fn remember(&mut self, runs: &Runs, elapsed: f64) {
        if let Some(at) = self.at.take() {
            self.moments.truncate(at + 1);
        }
        self.since_last += elapsed.min(FIRST_INTERVAL);
        if (self.moments.is_empty() || self.since_last >= self.interval) && !runs.iter().any(Playback::is_mid_step) {
            self.take_moment(runs, 1);
        }
    }

    /// Takes the runs back to the last moment that is not after `time`. Returns whether there was such a moment.
    pub(super) fn go_back(&mut self, runs: &mut Runs, time: f64) -> Result<bool> {
        if self.at.is_none() && !runs.iter().any(Playback::is_mid_step) {
            // This lets the slider come back to the present.
            self.take_moment(runs, 0);
        }
        let Some(at) = self.moments.iter().rposition(|moment| moment[0].time() <= time) else { return Ok(false) };
        for (run, snapshot) in runs.iter_mut().zip(&self.moments[at]) {
            run.restore(snapshot)?;
        }
        self.at = Some(at);
        Ok(true)
    }

    /// Leaves room for `spare` more moments. Rewinding is a convenience, so it gives way when memory runs out.
    fn take_moment(&mut self, runs: &Runs, spare: usize) {
        let bytes: u64 = runs.iter().map(Playback::state_bytes).sum();
        let room = (self.most_bytes / bytes.max(1)).min(MOST_MOMENTS);
        if room < FEWEST_MOMENTS {
            return self.forget();
        }
        while self.moments.len() + spare >= room as usize {
            self.thin();
        }
        self.since_last = 0.0;
        match runs.iter().map(Playback::snapshot).collect() {
            Ok(moment) => self.moments.push(moment),
            Err(_) => {
                self.moments.clear();
                self.most_bytes /= 2;
            }
        }
    }

    /// Keeps every second moment, so that the rest still span the whole run.
    fn thin(&mut self) {
        self.moments = std::mem::take(&mut self.moments).into_iter().step_by(2).collect();
        self.interval *= 2.0;
    }
}
