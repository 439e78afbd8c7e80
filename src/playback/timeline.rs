//! Counting steps and time, whether a step's length is fixed or found on the GPU.

use super::Playback;
use crate::Result;
use crate::gpu::{Commands, Gpu, ReadbackRing};
use crate::primitives::Clock;
use crate::sims::Stepping;

/// Times that differ by this fraction of a step are the same, since 3 × 0.1 is not 0.3.
const STEP_ROUNDING: f64 = 1e-6;

/// A point that a run is to reach, counted from its start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Goal {
    Steps(u64),
    Time(f64),
}

impl Goal {
    pub(super) fn time(&self) -> Option<f64> {
        if let Self::Time(time) = *self { Some(time) } else { None }
    }

    pub(crate) fn fraction_done(self, playback: &Playback) -> f64 {
        match self {
            Self::Steps(steps) => playback.steps() as f64 / steps as f64,
            Self::Time(time) => playback.time() / time,
        }
    }
}

pub(super) struct Timeline {
    /// The number of steps that were recorded, including any that the GPU then skipped.
    launched: u64,
    kind: Kind,
}

enum Kind {
    /// `epoch` is the step and the time at which the length last changed. Time is counted from there, so that rounding
    /// errors do not add up.
    Fixed {
        length: f64,
        epoch: (u64, f64),
    },
    Adaptive(Reported),
}

/// What the CPU knows of a clock that runs on the GPU.
struct Reported {
    /// The clock as it was last read back, a few frames ago.
    clock: Clock,
    /// The number of steps that the GPU skipped.
    undone: u64,
    /// Each report is tagged with the number of steps launched before it.
    reports: ReadbackRing<u64>,
    /// The time that the steps since the last report cannot have passed.
    stop: f64,
}

impl Reported {
    fn new(clock: Clock) -> Self {
        Self { clock, undone: 0, reports: ReadbackRing::default(), stop: f64::INFINITY }
    }
}

/// Where a run was when a snapshot was taken.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub(super) steps: u64,
    pub(super) time: f64,
    /// An adaptive clock as it was last read back. A snapshot file has none here. The exact clock is always part of the
    /// saved state.
    pub(super) clock: Option<Clock>,
}

impl Timeline {
    pub(super) fn new(stepping: &Stepping<'_>) -> Self {
        let kind = match *stepping {
            Stepping::Fixed(length) => Kind::Fixed { length, epoch: (0, 0.0) },
            Stepping::Adaptive(_) => Kind::Adaptive(Reported::new(Clock::default())),
        };
        Self { launched: 0, kind }
    }

    pub(super) fn position(&self) -> Position {
        let clock = if let Kind::Adaptive(reported) = &self.kind { Some(reported.clock) } else { None };
        Position { steps: self.steps(), time: self.time(), clock }
    }

    /// Continues from a restored state. Only an adaptive clock that came from a file is waited for.
    pub(super) fn resume(&mut self, gpu: &Gpu, stepping: &Stepping<'_>, position: Position) -> Result<()> {
        let Position { steps, time, clock } = position;
        *self = match (stepping, clock) {
            (&Stepping::Fixed(length), _) => {
                Self { launched: steps, kind: Kind::Fixed { length, epoch: (steps, time) } }
            }
            (Stepping::Adaptive(_), Some(clock)) => {
                Self { launched: steps, kind: Kind::Adaptive(Reported::new(clock)) }
            }
            (Stepping::Adaptive(clock), None) => {
                let clock: Clock = gpu.read(&clock.buffer, 1)?[0];
                Self { launched: clock.steps.into(), kind: Kind::Adaptive(Reported::new(clock)) }
            }
        };
        if !self.is_time_exact() {
            let mut commands = Commands::new(gpu);
            self.request_clock(&mut commands, stepping)?;
            commands.submit();
        }
        Ok(())
    }

    /// Takes account of a change in the length of a fixed step.
    pub(super) fn retime(&mut self, stepping: &Stepping<'_>) {
        if let Stepping::Fixed(length) = *stepping
            && self.fixed_step() != Some(length)
        {
            self.kind = Kind::Fixed { length, epoch: (self.launched, self.time()) };
        }
    }

    pub(super) fn count_step(&mut self) {
        self.launched += 1;
    }

    pub(super) fn launched(&self) -> u64 {
        self.launched
    }

    pub(super) fn steps(&self) -> u64 {
        match self.kind {
            Kind::Fixed { .. } => self.launched,
            Kind::Adaptive(Reported { undone, .. }) => self.launched - undone,
        }
    }

    pub(super) fn time(&self) -> f64 {
        match &self.kind {
            Kind::Fixed { length, epoch } => epoch.1 + (self.launched - epoch.0) as f64 * length,
            Kind::Adaptive(Reported { clock, .. }) => clock.time(),
        }
    }

    /// The number of steps that have been launched, and that [`Self::time`] does not include yet.
    fn unreported_steps(&self) -> u32 {
        match &self.kind {
            Kind::Fixed { .. } => 0,
            Kind::Adaptive(Reported { clock, .. }) => (self.steps() as u32).wrapping_sub(clock.steps),
        }
    }

    pub(super) fn is_time_exact(&self) -> bool {
        self.unreported_steps() == 0
    }

    /// Notes that the GPU is to stop the next steps at about this time.
    pub(super) fn expect_stop(&mut self, time: f64) {
        if let Kind::Adaptive(reported) = &mut self.kind {
            reported.stop = time;
        }
    }

    /// A guess at the time after every step that has been launched.
    pub(super) fn expected_time(&self) -> f64 {
        match (&self.kind, self.unreported_steps()) {
            (Kind::Adaptive(Reported { stop, .. }), steps @ 1..) => {
                (self.time() + f64::from(steps) * self.step_length()).min(*stop).max(self.time())
            }
            _ => self.time(),
        }
    }

    pub(super) fn fixed_step(&self) -> Option<f64> {
        if let Kind::Fixed { length, .. } = self.kind { Some(length) } else { None }
    }

    pub(super) fn step_length(&self) -> f64 {
        match &self.kind {
            Kind::Fixed { length, .. } => *length,
            Kind::Adaptive(Reported { clock, .. }) => clock.natural_step.into(),
        }
    }

    /// The number of steps to the goal, which is zero once it is reached. If the goal is a time and the steps are
    /// adaptive, this is a guess.
    pub(super) fn steps_to(&self, goal: Goal) -> u64 {
        match (goal, &self.kind) {
            (Goal::Steps(steps), _) => steps.saturating_sub(self.steps()),
            (Goal::Time(time), Kind::Fixed { length, .. }) => {
                ((time - self.time()) / length - STEP_ROUNDING).ceil() as u64
            }
            (Goal::Time(time), Kind::Adaptive(Reported { clock, .. })) if clock.has_reached(time) => 0,
            (Goal::Time(_), Kind::Adaptive(Reported { clock, .. })) if clock.steps == 0 => 1,
            (Goal::Time(time), Kind::Adaptive(_)) => (((time - self.time()) / self.step_length()).ceil() as u64).max(1),
        }
    }

    /// The next time that is a multiple of `interval`. It is `None` for adaptive steps, whose times are not known
    /// ahead.
    pub(super) fn next_multiple(&self, interval: f64) -> Option<Goal> {
        let length = self.fixed_step()?;
        let interval = interval.max(length);
        Some(Goal::Time((((self.time() + 2.0 * STEP_ROUNDING * length) / interval).floor() + 1.0) * interval))
    }

    pub(super) fn request_clock(&mut self, commands: &mut Commands<'_>, stepping: &Stepping<'_>) -> Result<()> {
        match (&mut self.kind, stepping) {
            (Kind::Adaptive(Reported { reports, .. }), Stepping::Adaptive(clock)) => {
                reports.gather(commands, &[clock.reading()], self.launched)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn is_reading_back(&self) -> bool {
        matches!(&self.kind, Kind::Adaptive(Reported { reports, .. }) if !reports.is_empty())
    }

    pub(super) fn settle(&self, gpu: &Gpu) -> Result<()> {
        if let Kind::Adaptive(Reported { reports, .. }) = &self.kind { reports.settle(gpu) } else { Ok(()) }
    }

    /// Takes in the clock's reports that have arrived, and returns whether the latest one shows a fault.
    pub(super) fn collect(&mut self) -> Result<bool> {
        let Kind::Adaptive(Reported { clock, undone, reports, .. }) = &mut self.kind else { return Ok(false) };
        let mut faulted = false;
        while let Some((launched, report)) = reports.take::<Clock>()? {
            *clock = report[0];
            // The GPU counts in 32 bits.
            *undone = (launched as u32).wrapping_sub(clock.steps).into();
            faulted = clock.fault != 0;
        }
        Ok(faulted)
    }
}
