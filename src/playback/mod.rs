//! A simulation with its clock, edits and measurements. `Playback` is the only thing that advances time, and the
//! window, `run` and `bench` all drive one. The calls that wait for the GPU are in `blocking.rs`.

mod blocking;
mod comparison;
mod output;
mod pacer;
mod picture;
mod pointing;
mod sampling;
mod snapshot;
#[cfg(test)]
mod tests;
mod timeline;

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub(crate) use output::{SERIES_FILE, tidy_time};
pub(crate) use pacer::{DEFAULT_STEP_RATE, Pacer, Speed};
pub(crate) use sampling::Sample;
use sampling::SampleTag;
pub(crate) use snapshot::Snapshot;
pub(crate) use timeline::Goal;
use timeline::Timeline;

use crate::Result;
use crate::error::failure;
use crate::gpu::{Commands, Gpu, PassTimer, PassTimes, ReadbackRing};
use crate::scene::Scene;
use crate::sims::{self, Ending, Entry, Simulation, StartFn, Stepping};
use crate::words::rounded;

/// Small submissions let the GPU start while later steps are still being recorded.
const SLICES_PER_SUBMISSION: u32 = 16;

/// A scene with its files read. Loading submits nothing to the GPU.
pub(crate) struct Loaded {
    scene: Scene,
    entry: &'static Entry,
    start: StartFn,
    /// The snapshot to continue from. If there is one, `start` starts the snapshot's own scene.
    snapshot: Option<Snapshot>,
}

impl Loaded {
    pub(crate) fn new(gpu: &Gpu, mut scene: Scene) -> Result<Self> {
        let entry = sims::entry(scene.simulation())?;
        let snapshot = scene.common().snapshot.map(|path| Snapshot::read(&path, &mut scene)).transpose()?;
        let start = (entry.load)(gpu, &snapshot.as_ref().map_or(&scene, |snapshot| &snapshot.scene).reading_copies())?;
        Ok(Self { scene, entry, start, snapshot })
    }
}

/// A running scene.
pub struct Playback {
    gpu: Gpu,
    scene: Scene,
    /// Warnings about files that differ from their copies in the snapshot that this run came from.
    snapshot_notices: Vec<String>,
    pub(crate) entry: &'static Entry,
    simulation: Box<dyn Simulation>,
    timeline: Timeline,
    /// Whether some slices of a step have run, but not its last slice.
    mid_step: bool,
    /// The latest submissions of the calls that wait.
    in_flight: VecDeque<wgpu::SubmissionIndex>,
    pub(crate) series: VecDeque<Sample>,
    /// When the next sample is due, if a series is being kept.
    next_sample: Option<Goal>,
    /// The step at which the simulation next needs a measurement for its own use. It is `None` while the run is only
    /// being timed.
    next_reading: Option<u64>,
    samples: ReadbackRing<SampleTag>,
    /// Whether the latest sample decides something: that the run has converged, or a challenge's verdict.
    is_sample_decisive: bool,
    pub(crate) stopwatch: PassTimer,
    /// Whether the next step, or the one under way, is timed pass by pass.
    timing: bool,
    /// Why the run has stopped. While this is set, no step is taken.
    ending: Option<Ending>,
    /// Whether the run is known not to be ahead of the one that it follows, counting every step that was launched.
    is_trailing: bool,
    /// Another thread sets this flag to stop the run. No step is begun after that.
    stop: Arc<AtomicBool>,
}

impl Playback {
    /// Starts a scene at time zero, or from its snapshot.
    pub fn new(gpu: &Gpu, scene: Scene) -> Result<Self> {
        Self::start(gpu, Loaded::new(gpu, scene)?)
    }

    pub(crate) fn start(gpu: &Gpu, Loaded { scene, entry, start, snapshot }: Loaded) -> Result<Self> {
        let Some(snapshot) = snapshot else { return Self::at_zero(gpu, scene, entry, start) };
        let mut playback = Self::at_zero(gpu, snapshot.scene.clone(), entry, start)?;
        playback.restore(&snapshot)?;
        if (&scene.settings, &scene.edits) != (&snapshot.scene.settings, &snapshot.scene.edits) {
            playback.change(|own| {
                *own = scene.clone();
                Ok(())
            })?;
        }
        Ok(playback)
    }

    fn at_zero(gpu: &Gpu, scene: Scene, entry: &'static Entry, start: StartFn) -> Result<Self> {
        let mut scene = scene.reading_copies();
        let simulation = start(gpu, &mut scene)?;
        gpu.check()?;
        Ok(Self {
            gpu: gpu.clone(),
            snapshot_notices: scene.copies.as_ref().map(|copies| copies.notices()).unwrap_or_default(),
            scene: scene.naming_originals(),
            entry,
            timeline: Timeline::new(&simulation.stepping()),
            simulation,
            mid_step: false,
            in_flight: VecDeque::new(),
            series: VecDeque::new(),
            next_sample: None,
            next_reading: None,
            samples: ReadbackRing::default(),
            is_sample_decisive: false,
            stopwatch: PassTimer::new(gpu),
            timing: false,
            ending: None,
            is_trailing: false,
            stop: Arc::default(),
        })
    }

    pub(crate) fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// The simulation, to read. Only the playback may advance or change it.
    pub(crate) fn simulation(&self) -> &(dyn Simulation + 'static) {
        &*self.simulation
    }

    /// The scene as it now stands.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Warnings for the user about how the scene is being run.
    pub(crate) fn notices(&self) -> Vec<String> {
        [self.snapshot_notices.clone(), self.simulation.notices()].concat()
    }

    /// The steps taken since the start.
    pub fn steps(&self) -> u64 {
        self.timeline.steps()
    }

    /// The simulated time since the start.
    pub fn time(&self) -> f64 {
        self.timeline.time()
    }

    /// The length of every step, unless the GPU chooses each.
    pub(crate) fn fixed_step(&self) -> Option<f64> {
        self.timeline.fixed_step()
    }

    /// The length of the last step that the CPU has heard of, or zero before there is one.
    pub(crate) fn step_length(&self) -> f64 {
        self.timeline.step_length()
    }

    pub(crate) fn has_reached(&self, goal: Goal) -> bool {
        self.timeline.steps_to(goal) == 0
    }

    /// Changes a key while the scene runs. Only keys that describe the start restart it, and a
    /// change that is refused leaves everything as it was.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        self.change(|scene| scene.set(key, value))
    }

    /// Makes any number of changes to the keys and edits, with one rebuild.
    pub(crate) fn change(&mut self, change: impl FnOnce(&mut Scene) -> Result<()>) -> Result<()> {
        let mut scene = self.scene.clone();
        change(&mut scene)?;
        if let Some(key) = scene.other_start(&self.scene) {
            if key != "snapshot" {
                scene.set("snapshot", "")?;
            }
            return self.restart_with(scene);
        }
        let measures = self.simulation.measures();
        self.simulation.apply(&scene.reading_copies()).inspect_err(|_| self.take_back())?;
        self.timeline.retime(&self.simulation.stepping());
        if self.simulation.measures() != measures || scene.edits != self.scene.edits {
            self.follow_measures(&measures);
        }
        // Times that are still on their way would describe the old settings.
        (self.scene, self.stopwatch, self.timing) = (scene, PassTimer::new(&self.gpu), false);
        self.gpu.check()
    }

    /// Undoes whatever part of a failed change took effect. If that fails too, the first error is still the one to
    /// report.
    fn take_back(&mut self) {
        self.simulation.apply(&self.scene.reading_copies()).ok();
    }

    /// Goes back to the start, keeping the keys and edits.
    pub fn restart(&mut self) -> Result<()> {
        self.restart_with(self.scene.clone())
    }

    fn restart_with(&mut self, scene: Scene) -> Result<()> {
        let next_sample = self.next_sample.map(|_| Goal::Steps(0));
        let next_reading = self.next_reading.map(|_| 0);
        *self = Self { next_sample, next_reading, ..Self::new(&self.gpu, scene)? };
        Ok(())
    }

    /// Does the same as [`Self::work`], but never goes past the time `stop`.
    pub(crate) fn work_until(&mut self, stop: f64, steps: u64, slices: u32) -> Result<u32> {
        self.stopping_at(stop, steps, |playback, steps| playback.work(steps, slices))
    }

    /// Gives `work` as many of these steps as it may take, and keeps it from going past the time `stop` or a deadline.
    fn stopping_at(&mut self, stop: f64, steps: u64, work: impl FnOnce(&mut Self, u64) -> Result<u32>) -> Result<u32> {
        let stop = self.deadline().map_or(stop, |deadline| deadline.min(stop));
        // A step that is under way may always be finished.
        let steps_left = self.timeline.steps_to(Goal::Time(stop)).max(self.mid_step.into());
        let Stepping::Adaptive(clock) = self.simulation.stepping() else { return work(self, steps.min(steps_left)) };
        // The CPU can only guess how many steps reach that time, so the GPU's clock does the stopping.
        let clock = clock.clone();
        clock.stop_at(&self.gpu, stop);
        self.timeline.expect_stop(stop);
        let worked = work(self, if self.has_reached(Goal::Time(stop)) { steps.min(steps_left) } else { steps });
        clock.stop_at(&self.gpu, f64::INFINITY);
        worked
    }

    /// Works towards `steps` more steps, and takes any samples that fall due, for at most `slices` slices. Returns the
    /// number of slices that were done. It never waits, and so it ends early at a decisive sample.
    pub(crate) fn work(&mut self, steps: u64, slices: u32) -> Result<u32> {
        let (end, mut done) = (self.steps().saturating_add(steps), 0);
        self.collect()?;
        while let Some((submitted, _)) = self.submit_slices(end, slices - done)? {
            done += submitted;
            self.collect()?;
        }
        Ok(done)
    }

    /// The most slices that a frame gives to these steps and their samples. A step that has many slices gets only a few
    /// of them in each frame, so that the window stays responsive.
    pub(crate) fn slices_for_a_frame(&self, steps: u64) -> u32 {
        if self.mid_step { 2 } else { 2 * steps as u32 + 1 }
    }

    /// Makes one submission of at most `slices` slices, going no further than step `end`. Returns the number of its
    /// slices and its index, or `None` if there is nothing to do for now.
    fn submit_slices(&mut self, end: u64, slices: u32) -> Result<Option<(u32, wgpu::SubmissionIndex)>> {
        let gpu = self.gpu.clone();
        let mut commands = Commands::new(&gpu);
        let (mut done, mut total_work) = (0, 0);
        while done < slices.min(SLICES_PER_SUBMISSION) && !self.is_awaiting_decision() {
            let work = if self.is_sample_due() {
                self.sample(&mut commands)?
            } else if self.steps() < end && self.has_blown_up() {
                self.submit(&mut commands)?;
                return Err(self.blow_up());
            } else if self.steps() < end && !self.has_converged() && (self.mid_step || !self.is_told_to_stop()) {
                self.step(&mut commands)?
            } else {
                break;
            };
            done += 1;
            total_work += work;
            // The next slice is likely to be as long as this one.
            if total_work + work > gpu.submission_work * gpu.tuning().longest_slices_per_submission {
                break;
            }
        }
        (done > 0).then(|| Ok((done, self.submit(&mut commands)?))).transpose()
    }

    fn step(&mut self, commands: &mut Commands<'_>) -> Result<u64> {
        let slice = if self.timing {
            commands.submit();
            let mut timed = Commands::timed(&self.gpu, Some(&mut self.stopwatch));
            let slice = self.simulation.step(&mut timed);
            timed.submit();
            slice?
        } else {
            self.simulation.step(commands)?
        };
        self.mid_step = !slice.is_last;
        if slice.is_last {
            self.timeline.count_step();
            if std::mem::take(&mut self.timing) {
                self.stopwatch.end_lap();
            }
        }
        Ok(slice.work)
    }

    fn submit(&mut self, commands: &mut Commands<'_>) -> Result<wgpu::SubmissionIndex> {
        self.timeline.request_clock(commands, &self.simulation.stepping())?;
        Ok(commands.submit())
    }

    fn blow_up(&self) -> crate::Error {
        let what = if self.ending == Some(Ending::Imprecise) { "lost its precision" } else { "blew up" };
        failure!("the run {what} at time {}, and has stopped. {}", rounded(self.time()), self.simulation.diagnosis())
    }

    /// Whether a measurement or the time is still on its way from the GPU.
    pub(crate) fn is_reading_back(&self) -> bool {
        !self.samples.is_empty() || self.timeline.is_reading_back()
    }

    /// Asks for the next whole step to be timed pass by pass.
    pub(crate) fn time_next_step(&mut self) {
        self.timing |= !self.mid_step;
    }

    pub(crate) fn take_step_times(&mut self) -> Option<PassTimes> {
        self.stopwatch.take_lap()
    }

    /// The kernels of the steps that were timed since the settings last changed, each with the name of its pass.
    pub(crate) fn kernels(&self) -> &[(&'static str, crate::gpu::Origin)] {
        &self.stopwatch.kernels
    }

    /// Ends the run at the present step once the flag is set.
    pub(crate) fn stop_when(&mut self, flag: Arc<AtomicBool>) {
        self.stop = flag;
    }

    pub(crate) fn is_told_to_stop(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    /// Whether the run has stopped because its numbers can no longer be trusted.
    pub(crate) fn has_blown_up(&self) -> bool {
        matches!(self.ending, Some(Ending::BlownUp | Ending::Imprecise))
    }

    pub(crate) fn has_converged(&self) -> bool {
        self.ending == Some(Ending::Converged)
    }

    /// Lets a run that has converged continue. Returns whether it had converged.
    pub(crate) fn go_past_convergence(&mut self) -> bool {
        self.ending.take_if(|ending| *ending == Ending::Converged).is_some()
    }

    pub(crate) fn is_mid_step(&self) -> bool {
        self.mid_step
    }
}

impl std::fmt::Debug for Playback {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Playback")
            .field("simulation", &self.scene.simulation())
            .field("steps", &self.steps())
            .finish_non_exhaustive()
    }
}
