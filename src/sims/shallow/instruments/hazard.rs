//! The flood hazard: the greatest depth times speed that each cell has had.

use crate::Result;
use crate::gpu::{Commands, Dispatch, Gpu, Source};
use crate::sims::shallow::solver::Solver;
use crate::sims::{Part, Saved};

const PART: &str = "hazard";
const WHOLE_NOTE: &str = "hazard_is_whole";

struct Recording {
    greatest: wgpu::Buffer,
    /// One for each parity.
    track: [Dispatch; 2],
}

/// It holds nothing on the GPU, and adds no work to a step, until it is asked to record.
pub(crate) struct Hazard {
    recording: Option<Recording>,
    /// Whether every step since the start has been recorded.
    is_whole: bool,
    is_at_start: bool,
}

impl Hazard {
    pub(crate) fn unrecorded() -> Self {
        Self { recording: None, is_whole: true, is_at_start: true }
    }

    /// Starts to record from the water as it now is, unless the hazard is being recorded already.
    pub(crate) fn record(&mut self, gpu: &Gpu, solver: &Solver) -> Result<()> {
        if self.recording.is_some() {
            return Ok(());
        }
        let greatest = gpu.storage::<f32>("the flood hazard", solver.domain.cells)?;
        let kernel = gpu.kernel(&Source::new("sims/shallow/track_hazard.wgsl"), "track_hazard")?;
        let track = solver.for_each_parity(|bindings| {
            Ok(kernel.bind(gpu, "hazard", &bindings.with("hazard", &greatest))?.threads(solver.domain.cells))
        })?;
        let mut commands = Commands::new(gpu);
        commands.run(&track[solver.parity()]);
        commands.submit();
        self.recording = Some(Recording { greatest, track });
        Ok(())
    }

    /// Drops the record. A later one starts afresh.
    pub(crate) fn stop(&mut self) {
        self.recording = None;
        self.is_whole = self.is_at_start;
    }

    pub(crate) fn after_step(&mut self, commands: &mut Commands<'_>, solver: &Solver) {
        self.is_at_start = false;
        match &self.recording {
            Some(recording) => commands.run(&recording.track[solver.parity()]),
            None => self.is_whole = false,
        }
    }

    /// One value for each cell, in square metres a second.
    pub(crate) fn buffer(&self) -> Option<&wgpu::Buffer> {
        self.recording.as_ref().map(|recording| &recording.greatest)
    }

    /// Whether it is being recorded, but was not from the start.
    pub(crate) fn is_late(&self) -> bool {
        self.recording.is_some() && !self.is_whole
    }

    pub(crate) fn part(&self) -> Option<Part<'_>> {
        self.buffer().map(|greatest| Part::optional(PART, greatest))
    }

    pub(crate) fn add_note(&self, notes: &mut serde_json::Value) {
        notes[WHOLE_NOTE] = self.is_whole.into();
    }

    /// Call this once the solver has its saved water. If the saved state has no hazard, a recording starts afresh.
    pub(crate) fn restore(&mut self, gpu: &Gpu, solver: &Solver, saved: &Saved) -> Result<()> {
        let was_recording = self.recording.take().is_some();
        self.is_whole = saved.note(WHOLE_NOTE).unwrap_or(false);
        self.is_at_start = false;
        if was_recording || saved.parts.iter().any(|(name, _)| name == PART) {
            self.record(gpu, solver)?;
        }
        saved.fill(gpu, self.part().as_slice())
    }
}
