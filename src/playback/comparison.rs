//! Keeping a second run at the time of the first, and naming how the two differ.

use super::{Goal, Playback};
use crate::Result;
use crate::scene::{Kind, Value};
use crate::sims::Stepping;

impl Playback {
    /// Takes at most `most_steps` steps towards the time of `leader`, and never waits. Returns whether it took all the
    /// steps that it expects to need. With adaptive steps that is a guess, and a later call makes up for a wrong one.
    pub(crate) fn follow(&mut self, leader: &Self, most_steps: u64) -> Result<bool> {
        self.collect()?;
        self.go_past_convergence();
        self.is_trailing |= self.timeline.is_time_exact() && self.time() <= leader.time();
        let launched = self.timeline.launched();
        // A run must not be drawn past its own deadline by the leader's clock.
        let may_share_clock = self.deadline().is_none_or(|deadline| leader.deadline() == Some(deadline));
        let clocks = match (self.simulation.stepping(), leader.simulation.stepping()) {
            (Stepping::Adaptive(own), Stepping::Adaptive(leaders)) if may_share_clock => Some((own.clone(), leaders)),
            _ => None,
        };
        let time = if clocks.is_some() { leader.timeline.expected_time() } else { leader.time() };
        let needed = self.steps_expected_until(time);
        let (steps, slices) = (needed.min(most_steps), self.slices_for_a_frame(needed.min(most_steps)));
        if let Some((own, leaders)) = clocks.filter(|_| self.is_trailing) {
            // Only the GPU knows the leader's present time, so it copies that from one clock to the other.
            own.stop_at_time_of(&self.gpu, leaders);
            self.timeline.expect_stop(time);
            let worked = self.work(steps, slices);
            own.stop_at(&self.gpu, f64::INFINITY);
            worked?;
        } else {
            self.work_until(time, steps, slices)?;
        }
        Ok(self.timeline.launched() - launched >= needed)
    }

    /// Tells a run that has been following another that it may now get ahead of it.
    pub(crate) fn stop_following(&mut self) {
        self.is_trailing = false;
    }

    /// The number of steps that should reach `time`, beyond those that have been launched.
    fn steps_expected_until(&self, time: f64) -> u64 {
        let gap = time - self.timeline.expected_time();
        let steps = if !self.is_trailing {
            // An adaptive clock must not be stopped at a time that it may have passed.
            0
        } else if self.timeline.is_time_exact() {
            self.timeline.steps_to(Goal::Time(time))
        } else if gap > 0.0 && self.step_length() > 0.0 {
            ((gap / self.step_length()).ceil() as u64).max(1)
        } else {
            0
        };
        steps.max(self.mid_step.into())
    }

    /// This run's value of each setting that differs in the other run, in the words of the controls. If `name` is
    /// given, it is listed in place of the edits that differ.
    pub(crate) fn differences(&self, other: &Self, name: Option<&str>) -> Vec<String> {
        let (own, theirs) = (self.scene(), other.scene());
        let settings = own.settings.iter().zip(theirs.settings.iter()).filter(|((_, own), (_, theirs))| own != theirs);
        let settings = settings.map(|((param, value), _)| {
            // A model without units of its own names only the kind of quantity.
            let unit = if ["length", "time"].iter().any(|kind| param.unit.contains(kind)) { "" } else { param.unit };
            let words = match (&param.kind, value) {
                (Kind::Choice(choices), Value::Choice(name)) => {
                    choices.iter().find(|choice| choice.name == *name).map_or(*name, |choice| choice.label).to_owned()
                }
                (_, Value::Unset) => "not set".to_owned(),
                (_, Value::Switch(on)) => if *on { "on" } else { "off" }.to_owned(),
                (_, Value::File(_) | Value::Files(_)) => value.file_names(),
                (_, Value::Number(number)) => format!("{} {unit}", *number as f32),
                (_, Value::Whole(whole)) => format!("{} {unit}", crate::words::grouped(*whole)),
                _ => format!("{value} {unit}"),
            };
            format!("{}: {}", param.label, words.trim_end())
        });
        let edits = own.edits.iter().filter(|edit| name.is_none() && !theirs.edits.contains(edit));
        let edits =
            edits.map(|edit| format!("With {}", self.simulation.edit_title(edit).unwrap_or(edit.kind).to_lowercase()));
        crate::words::distinct(name.map(str::to_owned).into_iter().chain(settings).chain(edits))
    }
}
