//! The work that explains a simulation, and that is done only while a panel shows it: the bandwidth of a step's passes,
//! and the walkthrough of an algorithm. None of it waits for the GPU.

use super::open_scene::OpenScene;
use super::workers;
use crate::Result;
use crate::gpu::{CopyMeter, Gpu, PassBytes};
use crate::platform::Task;
use crate::sims::{Recording, TrafficCounter, Walkthrough, walkthrough_of};

/// The seconds between two counts of a running step's bytes.
const COUNTING_INTERVAL: f64 = 0.4;

/// What the panels show in this frame.
#[derive(Clone, Copy, Default)]
pub(crate) struct WantedInsight {
    pub(crate) bandwidth: bool,
    /// The seed of the example in the simulation's walkthrough.
    pub(crate) walkthrough: Option<u64>,
}

#[derive(Default)]
pub(crate) struct Insight {
    pub(crate) wanted: WantedInsight,
    /// The bytes of the controlled run's passes. It is empty unless the times of those passes are current too.
    pub(crate) bytes: PassBytes,
    counter: TrafficCounter,
    seconds_until_count: f64,
    copy: CopyState,
    /// The last walkthrough that has arrived, or why it could not be made.
    pub(crate) walkthrough: Option<Result<Walkthrough>>,
    /// The simulation and the seed of the last walkthrough that was begun.
    begun: Option<(&'static str, u64)>,
    making: Option<Making>,
}

/// A copy is timed once for each device.
#[derive(Default)]
enum CopyState {
    #[default]
    Untimed,
    Timing(Box<CopyMeter>),
    /// In gigabytes a second.
    Timed(f64),
    Failed,
}

enum Making {
    /// A worker compiles the kernels, which can take seconds.
    Compiling(Task<Result<Recording>>),
    ReadingBack(Recording),
}

impl Insight {
    /// The gigabytes a second that a plain copy reaches, once that is known.
    pub(crate) fn copy_bandwidth(&self) -> Option<f64> {
        if let CopyState::Timed(bandwidth) = self.copy { Some(bandwidth) } else { None }
    }

    /// Called once a frame. Returns whether another frame is needed.
    pub(super) fn advance(&mut self, gpu: &Gpu, open: &OpenScene, elapsed: f64) -> Result<bool> {
        let was_busy = self.is_busy();
        if was_busy {
            gpu.poll()?;
        }
        if let Err(error) = self.time_a_copy(gpu) {
            // The passes are still shown, without the comparison.
            log::warn!("{error}");
            self.copy = CopyState::Failed;
        }
        if let Some(outcome) = self.make_walkthrough(gpu, open).transpose() {
            self.walkthrough = Some(outcome);
        }
        let has_new_bytes = self.count_bytes(open, elapsed)?;
        Ok(was_busy || self.is_busy() || has_new_bytes)
    }

    fn is_busy(&self) -> bool {
        matches!(self.copy, CopyState::Timing(_)) || self.making.is_some() || self.counter.is_counting()
    }

    fn time_a_copy(&mut self, gpu: &Gpu) -> Result<()> {
        match &mut self.copy {
            CopyState::Untimed if self.wanted.bandwidth => self.copy = CopyState::Timing(CopyMeter::begin(gpu)?.into()),
            CopyState::Timing(meter) => {
                if let Some(bandwidth) = meter.advance()? {
                    self.copy = CopyState::Timed(bandwidth);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Returns whether the bytes have changed.
    fn count_bytes(&mut self, open: &OpenScene, elapsed: f64) -> Result<bool> {
        if !self.wanted.bandwidth || !open.timings.is_step_settled() {
            // New bytes over an old time would give a bandwidth that no step has reached.
            self.bytes = PassBytes::default();
            self.counter = TrafficCounter::default();
            self.seconds_until_count = 0.0;
            return Ok(false);
        }
        if open.pacer.is_busy() {
            self.seconds_until_count -= elapsed;
        }
        if self.seconds_until_count <= 0.0 && !self.counter.is_counting() {
            self.seconds_until_count = COUNTING_INTERVAL;
            self.counter.request(open.runs.controlled.gpu(), open.runs.controlled.simulation())?;
        }
        Ok(self.counter.take()?.map(|bytes| self.bytes = bytes).is_some())
    }

    /// Returns the walkthrough in the frame in which it arrives.
    fn make_walkthrough(&mut self, gpu: &Gpu, open: &OpenScene) -> Result<Option<Walkthrough>> {
        let simulation = open.runs.controlled.scene().simulation();
        let Some((seed, demonstration)) = self.wanted.walkthrough.zip(walkthrough_of(simulation)) else {
            // It is made afresh each time that it is opened, in case a kernel has been edited.
            self.walkthrough = None;
            self.begun = None;
            self.making = None;
            return Ok(None);
        };
        if self.begun.replace((simulation, seed)) != Some((simulation, seed)) {
            let run = demonstration.run;
            self.making = Some(match gpu.can_be_shared_by_threads() {
                true => Making::Compiling(workers::spawn(gpu, move |gpu| run(&gpu, seed))),
                false => Making::ReadingBack(run(gpu, seed)?),
            });
        }
        self.making = match self.making.take() {
            Some(Making::Compiling(mut task)) => match task.try_take() {
                Some(recording) => Some(Making::ReadingBack(recording??)),
                None => Some(Making::Compiling(task)),
            },
            Some(Making::ReadingBack(mut recording)) => match recording.take()? {
                Some(walkthrough) => return Ok(Some(walkthrough)),
                None => Some(Making::ReadingBack(recording)),
            },
            None => None,
        };
        Ok(None)
    }
}
