//! The run that the controls change, and the run that may be shown beside it for comparison.

use super::timings::Timings;
use crate::Result;
use crate::playback::{Pacer, Playback};

/// The compared run may take this many times a frame's usual steps, so that it can catch up.
const CATCHING_UP: f64 = 2.0;

pub(crate) struct Runs {
    pub(crate) controlled: Playback,
    pub(crate) compared: Option<ComparedRun>,
    /// Whether the controlled run is to be split, once its step has ended and its measurements have arrived.
    is_splitting: bool,
}

/// A second run, which is kept at the simulated time of the controlled one.
pub(crate) struct ComparedRun {
    pub(crate) playback: Playback,
    /// Whether it is shown in the left pane.
    pub(crate) is_left: bool,
    /// Whether the controlled run must stand still until this one has caught up.
    is_behind: bool,
    timings: Timings,
}

impl ComparedRun {
    pub(super) fn new(playback: Playback, is_left: bool) -> Self {
        Self { timings: Timings::new(playback.gpu()), playback, is_left, is_behind: false }
    }
}

impl Runs {
    pub(super) fn new(controlled: Playback, compared: Option<ComparedRun>) -> Self {
        Self { controlled, compared, is_splitting: false }
    }

    pub(super) fn single(playback: Playback) -> Self {
        Self::new(playback, None)
    }

    pub(crate) fn left_to_right(&self) -> Vec<&Playback> {
        match &self.compared {
            None => vec![&self.controlled],
            Some(compared) if compared.is_left => vec![&compared.playback, &self.controlled],
            Some(compared) => vec![&self.controlled, &compared.playback],
        }
    }

    /// The controlled run comes first.
    pub(super) fn iter(&self) -> impl Iterator<Item = &Playback> {
        std::iter::once(&self.controlled).chain(self.compared.as_ref().map(|compared| &compared.playback))
    }

    /// The controlled run comes first.
    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Playback> {
        std::iter::once(&mut self.controlled).chain(self.compared.as_mut().map(|compared| &mut compared.playback))
    }

    /// Asks for the run to be split in two, or keeps only the controlled one.
    pub(super) fn split_or_join(&mut self) {
        self.is_splitting = self.compared.take().is_none() && !self.is_splitting;
    }

    /// Goes on with the split that was asked for, if there is one. Returns whether it has now been made.
    pub(super) fn go_on_splitting(&mut self) -> Result<bool> {
        // A split that fails is given up.
        if !std::mem::take(&mut self.is_splitting) {
            return Ok(false);
        }
        let run = &mut self.controlled;
        run.gpu().poll()?;
        if run.is_mid_step() { run.work(1, run.slices_for_a_frame(1)).map(drop) } else { run.collect() }?;
        self.is_splitting = run.is_mid_step() || run.is_reading_back();
        if !self.is_splitting {
            self.compared = Some(ComparedRun::new(run.fork()?, true));
            // The new run measures itself at once, so this one must too, or the two would show different values.
            run.sample_now();
        }
        Ok(!self.is_splitting)
    }

    /// Goes on with any step that is under way, and begins no other. Returns whether every run is between two steps.
    pub(super) fn end_their_steps(&mut self) -> Result<bool> {
        for run in self.iter_mut().filter(|run| run.is_mid_step()) {
            run.gpu().poll()?;
            run.work(1, run.slices_for_a_frame(1))?;
        }
        Ok(!self.iter().any(Playback::is_mid_step))
    }

    /// Gives the controls to the compared run. Each run stays in its pane. Returns whether there was such a run.
    pub(super) fn swap(&mut self) -> Result<bool> {
        let Some(compared) = &mut self.compared else { return Ok(false) };
        self.controlled.probe(None)?;
        std::mem::swap(&mut self.controlled, &mut compared.playback);
        self.controlled.stop_following();
        compared.is_left ^= true;
        compared.timings.settings_changed();
        Ok(true)
    }

    /// Whether the controlled run must stand still, for a split or for the compared run.
    pub(super) fn is_held_up(&self) -> bool {
        self.is_splitting || self.compared.as_ref().is_some_and(|compared| compared.is_behind)
    }

    /// Takes in the times of the compared run's steps, and counts a frame.
    pub(super) fn begin_frame(&mut self, elapsed: f64) {
        if let Some(ComparedRun { playback, timings, .. }) = &mut self.compared {
            timings.begin_frame(playback, elapsed);
        }
    }

    /// The compared run's step may now cost anything.
    pub(super) fn settings_changed(&mut self) {
        if let Some(compared) = &mut self.compared {
            compared.timings.settings_changed();
        }
    }

    /// The seconds to allow for a step of the controlled run, given its `own` cost. If the compared run takes longer to
    /// cover the same simulated time, that sets the pace.
    pub(super) fn step_cost(&self, own: Option<f64>) -> Option<f64> {
        let Some(compared) = &self.compared else { return own };
        let steps = self.controlled.step_length() / compared.playback.step_length();
        Some(own?.max(compared.timings.step_cost()? * steps))
    }

    /// Advances the compared run towards the time of the controlled one, by as much as fits in a frame.
    pub(super) fn catch_up(&mut self, pacer: &Pacer, draw_cost: f64) -> Result<()> {
        let Some(ComparedRun { playback, is_behind, timings, .. }) = &mut self.compared else { return Ok(()) };
        // A run that fails must not hold the other up for ever.
        *is_behind = false;
        if !self.controlled.is_mid_step() {
            let most_steps = CATCHING_UP * pacer.affordable(playback, timings.step_cost(), draw_cost);
            *is_behind = !timings.time_steps(playback, |run| run.follow(&self.controlled, most_steps as u64))?;
        }
        Ok(())
    }
}
