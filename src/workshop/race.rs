//! Timing edited kernels against the original, pass by pass.
//!
//! The versions take turns, and every turn takes the same steps from the same state. A GPU that warms up or is
//! disturbed therefore treats them all alike.

use web_time::Instant;

use super::{Progress, library_for};
use crate::Result;
use crate::gpu::{Gpu, PassTimes};
use crate::playback::{Goal, Playback, Snapshot};
use crate::scene::Scene;
use crate::sims::Exercise;
use crate::words::{distinct, rounded};

/// The turns of each version that count. One more comes first, to warm the GPU up and to choose the number of steps.
const TURNS: usize = 7;
/// A turn takes as many steps as the slowest version needs this many seconds for, up to [`MOST_STEPS`].
const TURN_SECONDS: f64 = 0.04;
const MOST_STEPS: u64 = 100;
/// The most steps of a turn that are taken again, to time their passes.
const MOST_PROFILED_STEPS: u64 = 5;
const WHOLE_STEP: &str = "whole step";

/// The milliseconds of a step in one turn.
struct Turn {
    whole_step: f64,
    passes: PassTimes,
}

struct Version {
    name: &'static str,
    gpu: Gpu,
    /// It is started in its first turn.
    run: Option<Playback>,
    turns: Vec<Turn>,
}

/// The state from which every turn begins.
enum Start {
    /// The start of this scene, which has yet to be loaded.
    Scene(Box<Scene>),
    State(Box<Snapshot>),
}

pub(crate) struct Race {
    /// The user's version comes first, and the original second.
    versions: Vec<Version>,
    start: Start,
    /// The passes that decide the race. If there are none, the whole step does.
    deciding_passes: &'static [&'static str],
    steps: u64,
    /// The seconds that a step of the slowest version took while warming up.
    slowest_step: f64,
    turns_taken: usize,
}

/// The median of some times in milliseconds, and their range without the fastest and the slowest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spread {
    pub(crate) median: f64,
    low: f64,
    high: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Faster,
    /// The two spreads overlap.
    Level,
    Slower,
}

#[derive(Clone, Debug)]
pub(crate) struct RaceResult {
    pub(crate) names: Vec<&'static str>,
    /// Each pass and then the whole step, with its time in each version that has it.
    pub(crate) rows: Vec<(String, Vec<Option<Spread>>)>,
    pub(crate) deciding_passes: &'static [&'static str],
    /// The deciding time of the user's version, and of the original, which is the time to beat.
    pub(crate) own: Spread,
    pub(crate) to_beat: Spread,
}

impl Race {
    /// The shaders of `gpu` against Shoal's own, from the state in `start`.
    pub(crate) fn new(gpu: &Gpu, start: Snapshot) -> Self {
        Self::starting_at(gpu, Start::State(start.into()))
    }

    fn starting_at(gpu: &Gpu, start: Start) -> Self {
        let original = gpu.with_shaders(gpu.shaders.original());
        let versions = vec![Version::new("Yours", gpu.clone()), Version::new("Original", original)];
        Self { versions, start, deciding_passes: &[], steps: 1, slowest_step: 0.0, turns_taken: 0 }
    }

    /// The answer in the shaders of `gpu` against Shoal's own kernel and the model answer, in the exercise's timed scene.
    pub(crate) fn of_exercise(gpu: &Gpu, exercise: &Exercise) -> Result<Self> {
        let mut race = Self::starting_at(gpu, Start::Scene(exercise.timed_scene(gpu)?.into()));
        let model = gpu.with_shaders(library_for(exercise, None, exercise.model_answer()));
        race.versions.push(Version::new("Model answer", model));
        race.deciding_passes = exercise.passes;
        Ok(race)
    }

    /// Does all the compiling, and gives each version the turn that does not count.
    pub(crate) fn warm_up(&mut self) -> Result<()> {
        while self.turns_taken < self.versions.len() {
            self.advance()?;
        }
        Ok(())
    }

    /// Whether a turn takes at most about a second. This is known after the warm-up.
    pub(crate) fn has_short_turns(&self) -> bool {
        self.slowest_step < 0.25
    }

    /// Gives the next version its turn.
    pub(crate) fn advance(&mut self) -> Result<Progress<RaceResult>> {
        let start = match &self.start {
            Start::State(start) => start,
            Start::Scene(scene) => {
                self.start = Start::State(Playback::new(&self.versions[1].gpu, (**scene).clone())?.snapshot()?.into());
                return Ok(Progress::Partly(0.0));
            }
        };
        let count = self.versions.len();
        let (round, place) = (self.turns_taken / count, self.turns_taken % count);
        // A different version goes first in each round.
        self.versions[(round + place) % count].take_turn(start, self.steps)?;
        self.turns_taken += 1;
        if self.turns_taken == count {
            let warm_ups = self.versions.iter_mut().flat_map(|version| version.turns.drain(..));
            self.slowest_step = warm_ups.map(|turn| turn.whole_step / 1e3).fold(0.0, f64::max);
            self.steps = ((TURN_SECONDS / self.slowest_step) as u64).clamp(1, MOST_STEPS);
        }
        let fraction = self.turns_taken as f32 / ((TURNS + 1) * count) as f32;
        Ok(if fraction < 1.0 { Progress::Partly(fraction) } else { Progress::Done(self.result()) })
    }

    fn result(&self) -> RaceResult {
        let turns = self.versions.iter().flat_map(|version| &version.turns);
        let passes = distinct(turns.flat_map(|turn| &turn.passes.0).map(|(pass, _)| pass.clone()));
        let row = |time: &dyn Fn(&Turn) -> Option<f64>| -> Vec<Option<Spread>> {
            self.versions.iter().map(|version| Spread::of(version.turns.iter().filter_map(time).collect())).collect()
        };
        let mut rows: Vec<_> = passes.iter().map(|pass| (pass.clone(), row(&|turn| turn.passes.get(pass)))).collect();
        rows.push((WHOLE_STEP.to_owned(), row(&|turn| Some(turn.whole_step))));
        let deciding = row(&|turn| match self.deciding_passes {
            [] => Some(turn.whole_step),
            passes => passes.iter().map(|pass| turn.passes.get(pass)).sum(),
        });
        let [own, to_beat] = [0, 1].map(|version| deciding[version].unwrap_or(Spread::UNKNOWN));
        let names = self.versions.iter().map(|version| version.name).collect();
        RaceResult { names, rows, deciding_passes: self.deciding_passes, own, to_beat }
    }
}

impl Version {
    fn new(name: &'static str, gpu: Gpu) -> Self {
        Self { name, gpu, run: None, turns: Vec::new() }
    }

    fn take_turn(&mut self, start: &Snapshot, steps: u64) -> Result<()> {
        let run = self.run.take().map_or_else(|| Playback::continuing(&self.gpu, start), Ok)?;
        let run = self.run.insert(run);
        // The first step after a restoring is left out, since it may have buffers to clear.
        let begin = |run: &mut Playback| run.restore(start).and_then(|()| take_steps(run, 1));
        begin(run)?;
        let began = Instant::now();
        take_steps(run, steps)?;
        let whole_step = 1e3 * began.elapsed().as_secs_f64() / steps as f64;

        // Timing each pass slows a step, so the passes are timed separately.
        begin(run)?;
        run.stopwatch.allow_waiting();
        let mut laps = Vec::new();
        for _ in 0..steps.min(MOST_PROFILED_STEPS) {
            run.time_next_step();
            take_steps(run, 1)?;
            laps.extend(run.take_step_times());
        }
        self.turns.push(Turn { whole_step, passes: PassTimes::mean(&laps) });
        Ok(())
    }
}

/// Takes steps without measuring, and waits until the GPU is idle.
fn take_steps(run: &mut Playback, steps: u64) -> Result<()> {
    run.pursue(&[Goal::Steps(run.steps() + steps)], &|_| ())?;
    run.finish()
}

impl Spread {
    const UNKNOWN: Self = Self { median: f64::NAN, low: f64::NAN, high: f64::NAN };

    fn of(mut times: Vec<f64>) -> Option<Self> {
        times.sort_by(f64::total_cmp);
        let (median, left_out) = (*times.get(times.len() / 2)?, usize::from(times.len() > 3));
        Some(Self { median, low: times[left_out], high: times[times.len() - 1 - left_out] })
    }

    /// Half of the range, in percent of the median.
    pub(crate) fn percent(&self) -> f64 {
        50.0 * (self.high - self.low) / self.median.max(f64::MIN_POSITIVE)
    }
}

impl std::fmt::Display for Spread {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} ms ± {:.0}%", rounded(self.median), self.percent())
    }
}

impl RaceResult {
    pub(crate) fn standing(&self) -> Standing {
        match (self.own.high < self.to_beat.low, self.own.low > self.to_beat.high) {
            (true, _) => Standing::Faster,
            (_, true) => Standing::Slower,
            _ => Standing::Level,
        }
    }

    /// Whether this row is part of the time that decides the race.
    pub(crate) fn is_deciding(&self, row: &str) -> bool {
        self.deciding_passes.contains(&row) || (self.deciding_passes.is_empty() && row == WHOLE_STEP)
    }

    pub(crate) fn headline(&self) -> String {
        let ratio = self.own.median / self.to_beat.median;
        match self.standing() {
            Standing::Faster => format!("{} times as fast as the original", rounded(1.0 / ratio)),
            Standing::Level => "As fast as the original, within the spread".to_owned(),
            Standing::Slower => format!("Takes {} times as long as the original", rounded(ratio)),
        }
    }

    /// A sentence with the two times that decide the race.
    pub(crate) fn times_in_words(&self) -> String {
        let what = if self.deciding_passes.is_empty() { "a step".into() } else { self.deciding_passes.join(" and ") };
        format!(
            "For {what}, the time to beat is {} ms and yours is {} ms.",
            rounded(self.to_beat.median),
            rounded(self.own.median)
        )
    }

    /// The result with its table, as Markdown that also reads well in a terminal.
    pub(crate) fn markdown(&self) -> String {
        let line = |first: &str, cells: Vec<String>| {
            format!("| {first:<14}|{}\n", cells.iter().map(|cell| format!(" {cell:>18} |")).collect::<String>())
        };
        let cell = |time: &Option<Spread>| time.map(|time| time.to_string()).unwrap_or_default();
        let rows: String = self.rows.iter().map(|(pass, times)| line(pass, times.iter().map(cell).collect())).collect();
        let heading = line("Pass", self.names.iter().map(|name| name.to_string()).collect());
        let rule = line(&"-".repeat(13), vec![format!("{}:", "-".repeat(17)); self.names.len()]);
        format!("{}. {}\n\n{heading}{rule}{rows}", self.headline(), self.times_in_words())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_disturbed_turn_decides_nothing_and_overlapping_spreads_are_level() {
        let standing = |own: [f64; 7], to_beat: [f64; 7]| {
            let [own, to_beat] = [own, to_beat].map(|times| Spread::of(times.into()).unwrap());
            RaceResult { names: Vec::new(), rows: Vec::new(), deciding_passes: &[], own, to_beat }.standing()
        };
        let (quick, slow) = ([1.0, 1.1, 9.0, 1.0, 1.2, 1.1, 1.0], [2.0, 2.1, 2.0, 0.5, 2.2, 2.0, 2.1]);
        assert_eq!([standing(quick, slow), standing(slow, quick)], [Standing::Faster, Standing::Slower]);
        assert_eq!(standing(quick, quick.map(|time| time + 0.1)), Standing::Level);
    }
}
