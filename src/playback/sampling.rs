//! Taking a run's measurements, and keeping them as a series.

use super::{Goal, Playback};
use crate::Result;
use crate::gpu::{Commands, ReadbackRing};
use crate::primitives::Clock;
use crate::sims::{Ending, Measure, Stepping};

/// The measurements at one time.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sample {
    pub(crate) time: f64,
    pub(crate) values: Vec<f64>,
}

/// What is known of measurements while they are on their way from the GPU.
#[derive(Clone, Copy)]
pub(super) struct SampleTag {
    /// This is `None` if the time is read back together with the measurements.
    time: Option<f64>,
    is_for_series: bool,
}

impl Playback {
    /// Updates the series after the list of measures has changed. A measure that is still taken keeps its history, and
    /// a new measure has NaN for its past.
    pub(super) fn follow_measures(&mut self, earlier: &[Measure]) {
        let columns: Vec<Option<usize>> =
            self.simulation.measures().iter().map(|new| earlier.iter().position(|old| old.continues_as(new))).collect();
        for sample in &mut self.series {
            sample.values =
                columns.iter().map(|column| column.map_or(f64::NAN, |column| sample.values[column])).collect();
        }
        // Readings that are still on their way came from the old instruments, so they are dropped.
        self.samples = ReadbackRing::default();
    }

    /// Whether the next slice of work is part of a measurement.
    pub(crate) fn is_sample_due(&self) -> bool {
        (self.is_series_due() || self.is_reading_due()) && !self.mid_step
    }

    /// The time limit of a challenge that has yet to be judged there. However the run is driven, it is measured at
    /// exactly this time before it goes on. A run that is only being timed has no deadline.
    pub(crate) fn deadline(&self) -> Option<f64> {
        let challenge = self.next_reading.and_then(|_| self.simulation.challenge())?;
        (challenge.time_left > 0.0).then_some(challenge.time_limit)
    }

    fn is_at_deadline(&self) -> bool {
        self.deadline().is_some_and(|deadline| self.has_reached(Goal::Time(deadline)))
    }

    /// Whether a sample that may end the run or judge it is on its way. No step is taken until it has arrived, so that
    /// the outcome is the same every time.
    pub(super) fn is_awaiting_decision(&self) -> bool {
        self.is_sample_decisive && !self.samples.is_empty()
    }

    fn is_series_due(&self) -> bool {
        self.next_sample.is_some_and(|due| self.has_reached(due) || self.is_at_deadline())
    }

    fn is_reading_due(&self) -> bool {
        self.next_reading.is_some_and(|due| self.steps() >= due || self.is_at_deadline())
            && self.simulation.steps_between_readings().is_some()
    }

    pub(super) fn sample(&mut self, commands: &mut Commands<'_>) -> Result<u64> {
        let is_for_series = self.is_series_due();
        let slice = self.simulation.measure(commands)?;
        if slice.is_last {
            let mut instruments = self.simulation.instruments();
            if let Stepping::Adaptive(clock) = self.simulation.stepping() {
                instruments.push(clock.reading());
            }
            self.samples.gather(
                commands,
                &instruments,
                SampleTag { time: self.fixed_step().map(|_| self.time()), is_for_series },
            )?;
            self.is_sample_decisive = self.simulation.may_converge() || self.is_at_deadline();
            if let Some(gap) = self.simulation.steps_between_readings() {
                self.next_reading = self.next_reading.map(|_| (self.steps() / gap + 1) * gap);
            }
            let common = self.scene.common();
            let gap = common.series_steps.map_or(self.simulation.steps_per_sample(), u64::from);
            let next = common
                .series_interval
                .and_then(|interval| self.timeline.next_multiple(interval))
                .unwrap_or(Goal::Steps((self.steps() / gap + 1) * gap));
            self.next_sample = self.next_sample.map(|due| if is_for_series { next } else { due });
        }
        Ok(slice.work)
    }

    /// Adds the samples that have arrived to the series. Of two samples at the same time, the later one is kept.
    pub(crate) fn collect(&mut self) -> Result<()> {
        while let Some((SampleTag { time, is_for_series }, readings)) = self.samples.take::<f32>()? {
            let time = time.unwrap_or_else(|| Clock::at_end_of(&readings).time());
            let values = self.simulation.interpret(&readings, time);
            if is_for_series {
                self.series.pop_back_if(|last| last.time == time);
                self.thin_series();
                self.series.push_back(Sample { time, values });
            }
        }
        let ending = self.timeline.collect()?.then_some(Ending::BlownUp).or(self.simulation.take_ending());
        self.ending = ending.or(self.ending);
        if ending.is_some() && self.has_blown_up() { Err(self.blow_up()) } else { Ok(()) }
    }

    /// Keeps only the first sample in each `series_interval`. This is needed for adaptive steps, which are sampled by
    /// their count and not by time.
    fn thin_series(&mut self) {
        if let (None, Some(interval)) = (self.fixed_step(), self.scene.common().series_interval) {
            let before_last = self.series.iter().nth_back(1).map(|sample| (sample.time / interval).floor());
            self.series.pop_back_if(|last| before_last == Some((last.time / interval).floor()));
        }
    }

    /// The times and values of one measure, from when it was first taken.
    pub(crate) fn history(&self, column: usize) -> Vec<[f64; 2]> {
        self.series
            .iter()
            .map(|sample| [sample.time, sample.values[column]])
            .filter(|[_, value]| value.is_finite())
            .collect()
    }

    /// Starts to keep a series of measurements. The first sample is due now.
    pub(crate) fn keep_series(&mut self) {
        self.next_sample = Some(Goal::Steps(0));
        self.next_reading.get_or_insert(0);
    }

    /// Makes the next sample due now, if a series is being kept.
    pub(crate) fn sample_now(&mut self) {
        self.next_sample = self.next_sample.map(|_| Goal::Steps(0));
    }

    /// The latest values in the series, by their names in `summary.json`.
    pub(crate) fn last_measurements(&self) -> Vec<(String, f64)> {
        let values = self.series.back().map(|sample| sample.values.clone()).unwrap_or_default();
        self.simulation.measures().into_iter().map(|measure| measure.key).zip(values).collect()
    }
}
