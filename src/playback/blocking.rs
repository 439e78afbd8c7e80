//! Advancing a playback for a command or a program. These are loops round the calls that a frame makes, and they wait
//! for the GPU wherever a frame would return.

use super::{Goal, Playback, SLICES_PER_SUBMISSION};
use crate::Result;
use crate::error::failure;

/// This many submissions keep the GPU busy, and are few enough that progress is reported truly and a stop is prompt.
const SUBMISSIONS_IN_FLIGHT: usize = 4;
const STEPS_PER_GUESS: u64 = 128;

impl Playback {
    /// Takes this many steps.
    pub fn advance(&mut self, steps: u64) -> Result<()> {
        self.next_reading.get_or_insert(0);
        self.pursue(&[Goal::Steps(self.steps().saturating_add(steps))], &|_| ())
    }

    /// Advances to `time`: exactly where the step is adaptive, and otherwise to the first step that
    /// is not before it.
    pub fn advance_to(&mut self, time: f64) -> Result<()> {
        self.next_reading.get_or_insert(0);
        self.pursue(&[Goal::Time(time)], &|_| ())
    }

    /// Advances until the first of the goals is reached or the run converges, and calls `progress` along the way.
    pub(crate) fn pursue(&mut self, goals: &[Goal], progress: &dyn Fn(&Self)) -> Result<()> {
        while let Some(steps @ 1..) = goals.iter().map(|&goal| self.timeline.steps_to(goal)).min()
            && !self.has_converged()
            && (self.mid_step || !self.is_told_to_stop())
        {
            if self.fixed_step().is_none() {
                let stop = goals.iter().filter_map(Goal::time).fold(f64::INFINITY, f64::min);
                // Steps that the GPU skips at a stop are not counted, so many more than are needed would never end.
                let to_deadline = self.deadline().map_or(u64::MAX, |time| self.timeline.steps_to(Goal::Time(time)));
                let guess = steps.min(to_deadline).min(STEPS_PER_GUESS);
                self.stopping_at(stop, guess, |playback, steps| playback.work_waiting(steps, u32::MAX))?;
                self.finish()?;
            } else {
                self.work_waiting(steps, SLICES_PER_SUBMISSION)?;
            }
            progress(self);
        }
        Ok(())
    }

    /// Does the same as [`Self::work`], but waits for each decisive sample, and whenever the GPU falls behind.
    pub(crate) fn work_waiting(&mut self, steps: u64, slices: u32) -> Result<u32> {
        let (end, mut done) = (self.steps().saturating_add(steps), 0);
        loop {
            if self.is_awaiting_decision() {
                self.finish()?;
            }
            let Some((submitted, submission)) = self.submit_slices(end, slices - done)? else { break };
            done += submitted;
            self.in_flight.push_back(submission);
            if self.in_flight.len() > SUBMISSIONS_IN_FLIGHT {
                self.gpu.wait(self.in_flight.pop_front())?;
            }
            self.collect()?;
        }
        self.collect().map(|()| done)
    }

    /// Waits until the GPU has done everything, and the series is complete.
    pub(crate) fn finish(&mut self) -> Result<()> {
        self.samples.settle(&self.gpu)?;
        self.timeline.settle(&self.gpu)?;
        self.collect()
    }

    /// Waits for the measurements of the present state, by their names in `summary.json`.
    pub fn measurements(&mut self) -> Result<Vec<(String, f64)>> {
        let kept = self.next_sample.is_some();
        self.pursue(&[Goal::Steps(self.steps() + u64::from(self.mid_step))], &|_| ())?;
        self.next_sample = Some(Goal::Steps(0));
        self.work_waiting(0, u32::MAX)?;
        self.finish()?;
        let sample = if kept { self.series.back().cloned() } else { self.series.pop_back() };
        self.next_sample = self.next_sample.filter(|_| kept);
        let values = sample.ok_or_else(|| failure!("the measurements never arrived from the GPU"))?.values;
        Ok(self.simulation.measures().into_iter().map(|measure| measure.key).zip(values).collect())
    }
}
