//! Keeping simulated time in step with the wall clock, whatever the monitor's rate.

use super::{Goal, Playback};
use crate::Result;

/// Steps per second at normal speed, for a scene that sets no pace.
pub(crate) const DEFAULT_STEP_RATE: f64 = 60.0;
/// A frame that takes more seconds than this was a stall, and the lost time is not made up.
const LONGEST_FRAME: f64 = 0.25;
/// The GPU time that steps may take in a frame, in seconds, unless drawing takes longer.
const STEP_BUDGET: f64 = 0.02;
const MOST_STEPS_PER_FRAME: f64 = 2000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Speed {
    /// A multiple of the scene's pace.
    Times(f64),
    /// As many steps as fit in a frame.
    Maximum,
}

#[derive(Debug)]
pub(crate) struct Pacer {
    pub(crate) playing: bool,
    was_playing: bool,
    pub(crate) speed: Speed,
    /// No step goes past this time.
    pub(crate) stop: f64,
    /// The number of steps by which the wall clock is ahead of the simulation. From -1 to 0, the picture lies between
    /// two steps.
    owed: f64,
    /// Whether the last frame took fewer steps than the clock asked for.
    pub(crate) overloaded: bool,
    /// Whether the last frame hurried through the simulation's start-up.
    pub(crate) is_skipping_start_up: bool,
}

impl Default for Pacer {
    fn default() -> Self {
        Self {
            playing: true,
            was_playing: true,
            speed: Speed::Times(1.0),
            stop: f64::INFINITY,
            owed: 0.0,
            overloaded: false,
            is_skipping_start_up: false,
        }
    }
}

impl Pacer {
    /// Pauses, and takes one step.
    pub(crate) fn single_step(&mut self) {
        self.playing = false;
        self.owed = 1.0;
    }

    /// Pauses on the last step taken.
    pub(crate) fn halt(&mut self) {
        self.playing = false;
        self.owed = 0.0;
    }

    /// Whether a frame would still change something.
    pub(crate) fn is_busy(&self) -> bool {
        self.playing || self.owed > 0.0
    }

    fn present_speed(&self) -> Speed {
        if self.is_skipping_start_up { Speed::Maximum } else { self.speed }
    }

    /// Whether the run is in a start-up that should be hurried through. A user who has slowed the run wants to see the
    /// start-up, and a run that has a stop, such as a lesson's step, is an experiment that is watched as a whole.
    fn should_skip_start_up(&self, playback: &Playback) -> bool {
        let is_slowed = matches!(self.speed, Speed::Times(factor) if factor < 1.0);
        self.playing && !is_slowed && self.stop.is_infinite() && playback.time() < playback.simulation.start_up_time()
    }

    /// The number of steps for a frame that comes `elapsed` seconds after the last. Steps beyond `affordable` are
    /// dropped and not carried over, so an overload slows the simulation and never builds up.
    fn plan(&mut self, elapsed: f64, steps_per_second: f64, affordable: f64) -> u64 {
        // The frame on which play begins follows a pause, and no steps are owed for the pause.
        if std::mem::replace(&mut self.was_playing, self.playing) && self.playing {
            self.owed += match self.present_speed() {
                Speed::Times(factor) => elapsed.min(LONGEST_FRAME) * factor * steps_per_second,
                Speed::Maximum => affordable + 1.0,
            };
        } else {
            // Steps that a check for convergence held back are not taken after a pause.
            self.owed = self.owed.min(1.0);
        }
        self.overloaded = self.owed > affordable && self.present_speed() != Speed::Maximum;
        self.owed = self.owed.min(affordable);
        self.owed.ceil() as u64
    }

    /// The most steps for one frame, given the seconds that a step and a picture last took on the GPU.
    pub(crate) fn affordable(&self, playback: &Playback, step_cost: Option<f64>, draw_cost: f64) -> f64 {
        let budget = match (self.present_speed(), playback.gpu.tuning().step_budget_at_maximum_speed) {
            (Speed::Maximum, Some(budget)) => budget,
            _ => STEP_BUDGET,
        };
        step_cost.map_or(1.0, |cost| (budget.max(draw_cost) / cost).floor().clamp(1.0, MOST_STEPS_PER_FRAME))
    }

    /// Advances for one frame, by at most `affordable` steps.
    pub(crate) fn frame(&mut self, playback: &mut Playback, elapsed: f64, affordable: f64) -> Result<()> {
        let step_length = playback.step_length();
        let steps_per_second = playback
            .scene()
            .common()
            .pace
            .filter(|_| step_length > 0.0)
            .map_or(DEFAULT_STEP_RATE, |pace| pace / step_length);
        self.is_skipping_start_up = self.should_skip_start_up(playback);
        let steps = self.plan(elapsed, steps_per_second, affordable);

        let (before, slices) = (playback.steps(), playback.slices_for_a_frame(steps));
        let worked = playback.work_until(self.stop, steps, slices);
        self.owed -= playback.steps().saturating_sub(before) as f64;
        if playback.has_reached(Goal::Time(self.stop)) {
            self.halt();
        }
        worked.map(drop)
    }

    /// Where the run would be after this many seconds, if the GPU kept up.
    pub(crate) fn goal_after(&self, playback: &Playback, seconds: f64) -> Goal {
        let seconds = seconds * if let Speed::Times(factor) = self.speed { factor } else { 1.0 };
        match playback.scene().common().pace {
            Some(pace) => Goal::Time(playback.time() + pace * seconds),
            None => Goal::Steps(playback.steps() + (DEFAULT_STEP_RATE * seconds).round() as u64),
        }
    }

    /// How far the picture should be behind the last step, in simulated time.
    pub(crate) fn lag(&self, playback: &Playback) -> f64 {
        (-self.owed).clamp(0.0, 1.0) * playback.fixed_step().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps_in_ten_seconds(frames_per_second: u32, affordable: f64) -> u64 {
        let mut pacer = Pacer::default();
        let frame = |_| {
            let steps = pacer.plan(1.0 / f64::from(frames_per_second), 60.0, affordable);
            pacer.owed -= steps as f64;
            steps
        };
        (0..10 * frames_per_second).map(frame).sum()
    }

    #[test]
    fn simulated_time_follows_the_clock_at_any_frame_rate() {
        for rate in [7, 30, 60, 144, 1000] {
            assert!(steps_in_ten_seconds(rate, 100.0).abs_diff(600) <= 1, "{rate} frames a second");
        }
    }

    #[test]
    fn overload_slows_the_simulation_and_leaves_no_debt() {
        assert_eq!(steps_in_ten_seconds(10, 2.0), 200);
        let mut pacer = Pacer::default();
        pacer.owed -= pacer.plan(60.0, 60.0, 3.0) as f64;
        assert!(pacer.overloaded);
        assert_eq!(pacer.plan(0.01, 60.0, 100.0), 1);
    }
}
