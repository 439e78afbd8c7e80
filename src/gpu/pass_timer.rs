//! The time that each pass takes on the GPU.

use std::collections::VecDeque;
use std::sync::atomic::Ordering;

use web_time::Instant;
use wgpu_profiler::{GpuProfiler, GpuProfilerQuery, GpuProfilerSettings};

use super::{Commands, Dispatch, Gpu, Origin, Span, quirks};

/// Milliseconds for each named pass, in the order that they first ran.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct PassTimes(pub(crate) Vec<(String, f64)>);

impl PassTimes {
    pub(crate) fn add(&mut self, label: &str, milliseconds: f64) {
        match self.0.iter_mut().find(|(name, _)| name == label) {
            Some((_, total)) => *total += milliseconds,
            None => self.0.push((label.to_owned(), milliseconds)),
        }
    }

    /// The mean time of each pass. Laps with no times are left out.
    pub(crate) fn mean(laps: &[Self]) -> Self {
        let timed = laps.iter().filter(|lap| !lap.0.is_empty()).count() as f64;
        let mut mean = Self::default();
        laps.iter().flat_map(|lap| &lap.0).for_each(|(label, milliseconds)| mean.add(label, milliseconds / timed));
        mean
    }

    pub(crate) fn total(&self) -> f64 {
        self.0.iter().map(|(_, milliseconds)| milliseconds).sum()
    }

    pub(crate) fn get(&self, label: &str) -> Option<f64> {
        self.0.iter().find(|(name, _)| name == label).map(|&(_, milliseconds)| milliseconds)
    }
}

/// Times GPU passes. A lap is the group of passes that are reported together, such as one step or one frame. It may
/// span several submissions.
pub(crate) struct PassTimer {
    gpu: Gpu,
    method: Method,
    /// Whether a pass that is timed by the wall clock is run on an idle GPU, and waited for. That is more precise, so
    /// benchmarks do it. A frame must not.
    may_wait: bool,
    /// The kernels that have been timed, each with the name of its pass, in the order that they first ran.
    pub(crate) kernels: Vec<(&'static str, Origin)>,
}

enum Method {
    Timestamps {
        profiler: Box<GpuProfiler>,
        open: Option<GpuProfilerQuery>,
    },
    /// Each pass is submitted alone, which slows the lap.
    WallTime {
        recorded: Option<&'static str>,
        lap: Vec<(&'static str, Span)>,
        ended: VecDeque<Vec<(&'static str, Span)>>,
    },
}

impl Method {
    fn wall_time() -> Self {
        Self::WallTime { recorded: None, lap: Vec::new(), ended: VecDeque::new() }
    }
}

impl PassTimer {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        if gpu.has_sound_timestamps() {
            Self::preferring_timestamps(gpu)
        } else {
            Self { gpu: gpu.clone(), method: Method::wall_time(), may_wait: false, kernels: Vec::new() }
        }
    }

    fn preferring_timestamps(gpu: &Gpu) -> Self {
        let settings =
            GpuProfilerSettings { enable_debug_groups: false, max_num_pending_frames: 4, ..Default::default() };
        let method = match GpuProfiler::new(&gpu.device, settings) {
            Ok(profiler) if gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) => {
                Method::Timestamps { profiler: Box::new(profiler), open: None }
            }
            _ => Method::wall_time(),
        };
        Self { gpu: gpu.clone(), method, may_wait: false, kernels: Vec::new() }
    }

    /// Lets the timer wait for each pass, if it has to use the wall clock.
    pub(crate) fn allow_waiting(&mut self) {
        self.may_wait = true;
    }

    /// Whether passes are timed by the wall clock, because the adapter has no timestamps or gave impossible ones.
    pub(crate) fn uses_wall_time(&self) -> bool {
        matches!(self.method, Method::WallTime { .. })
    }

    pub(super) fn note_kernel(&mut self, Dispatch { label, origin, .. }: &Dispatch) {
        if !self.kernels.iter().any(|(pass, known)| pass == label && known.1 == origin.1) {
            self.kernels.push((label, origin.clone()));
        }
    }

    pub(super) fn begin_pass(
        &mut self,
        label: &'static str,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Option<&GpuProfilerQuery> {
        match &mut self.method {
            Method::Timestamps { profiler, open } => Some(open.insert(profiler.begin_pass_query(label, encoder))),
            Method::WallTime { recorded, .. } => {
                *recorded = Some(label);
                None
            }
        }
    }

    pub(super) fn end_pass(&mut self, encoder: &mut wgpu::CommandEncoder) {
        if let Method::Timestamps { profiler, open } = &mut self.method
            && let Some(query) = open.take()
        {
            profiler.end_query(encoder, query);
        }
    }

    pub(super) fn around_submission(
        &mut self,
        submit: impl FnOnce() -> wgpu::SubmissionIndex,
    ) -> wgpu::SubmissionIndex {
        let Method::WallTime { recorded, lap, .. } = &mut self.method else {
            return submit();
        };
        let Some(label) = recorded.take() else { return submit() };
        let (span, submission) = if self.may_wait {
            self.gpu.drain();
            let (start, submission) = (Instant::now(), submit());
            self.gpu.drain();
            (Span::since(start), submission)
        } else {
            Span::of(&self.gpu, submit)
        };
        lap.push((label, span));
        submission
    }

    /// Ends the current lap. All of its work must have been submitted.
    pub(crate) fn end_lap(&mut self) {
        match &mut self.method {
            Method::Timestamps { profiler, .. } => {
                let mut commands = Commands::new(&self.gpu);
                profiler.resolve_queries(commands.encoder());
                commands.submit();
                if profiler.end_frame().is_err() {
                    self.method = Method::wall_time();
                }
            }
            Method::WallTime { lap, ended, .. } => ended.push_back(std::mem::take(lap)),
        }
    }

    /// The oldest lap whose times have arrived.
    pub(crate) fn take_lap(&mut self) -> Option<PassTimes> {
        let queries = match &mut self.method {
            Method::WallTime { ended, .. } => {
                let mut lap = PassTimes::default();
                for (label, span) in ended.front()? {
                    lap.add(label, span.duration()?.as_secs_f64() * 1e3);
                }
                ended.pop_front();
                return Some(lap);
            }
            // The profiler would panic, and a browser cannot catch that.
            Method::Timestamps { .. } if self.gpu.is_lost() => return None,
            Method::Timestamps { profiler, .. } => {
                profiler.process_finished_frame(self.gpu.queue.get_timestamp_period())?
            }
        };
        let spans = queries.iter().map(|query| (query.label.as_str(), query.time.clone().unwrap_or_default()));
        self.accept_lap(spans)
    }

    /// Turns the spans into a lap. If they cannot be right, the device is timed by the wall clock from now on.
    fn accept_lap<'a>(&mut self, spans: impl Iterator<Item = (&'a str, std::ops::Range<f64>)>) -> Option<PassTimes> {
        let lap = plausible_lap(spans);
        if lap.is_none() {
            self.gpu.has_sound_timestamps.store(false, Ordering::Relaxed);
            self.method = Method::wall_time();
        }
        lap
    }
}

/// Adds up the spans of each pass, which are in seconds. Returns `None` if the timestamps cannot be right.
fn plausible_lap<'a>(spans: impl Iterator<Item = (&'a str, std::ops::Range<f64>)>) -> Option<PassTimes> {
    let spans: Vec<_> = spans.collect();
    let mut lap = PassTimes::default();
    for (label, span) in &spans {
        lap.add(label, (span.end - span.start) * 1e3);
    }
    quirks::are_timestamps_plausible(spans.iter().map(|(_, span)| span)).then_some(lap)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::testing::{count_waits, own_gpu};
    use crate::primitives::RadixSort;

    #[test]
    fn a_lap_has_each_pass_once_in_order_with_and_without_timestamps() {
        for (gpu, may_wait) in [(own_gpu(false), false), (own_gpu(true), false), (own_gpu(true), true)] {
            let mut timer = PassTimer { may_wait, ..PassTimer::preferring_timestamps(&gpu) };
            let [first, second] = ["first", "second"].map(|label| RadixSort::new(&gpu, label, 5000, 255).unwrap());
            let mut commands = Commands::timed(&gpu, Some(&mut timer));
            for sort in [&first, &second, &first] {
                commands.run_all(&sort.dispatches);
                commands.submit();
            }
            drop(commands);
            timer.end_lap();
            gpu.wait(None).unwrap();
            let lap = timer.take_lap().unwrap();
            assert_eq!(lap.0.iter().map(|(label, _)| label).collect::<Vec<_>>(), ["first", "second"]);
            assert!(lap.total() > 0.0);
            assert_eq!(timer.uses_wall_time(), !gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY));
        }
    }

    #[test]
    fn without_timestamps_a_lap_arrives_although_its_owner_neither_waits_nor_polls() {
        let gpu = own_gpu(true);
        let (mut timer, sort) = (PassTimer::new(&gpu), RadixSort::new(&gpu, "sort", 50_000, 255).unwrap());
        let began = Instant::now();
        let (waits, lap) = count_waits(|| {
            let mut commands = Commands::timed(&gpu, Some(&mut timer));
            commands.run_all(&sort.dispatches);
            commands.submit();
            drop(commands);
            timer.end_lap();
            loop {
                assert!(began.elapsed().as_secs() < 60, "the lap never arrived");
                match timer.take_lap() {
                    Some(lap) => break lap,
                    None => std::thread::sleep(std::time::Duration::from_millis(1)),
                }
            }
        });
        assert!(waits == 0 && lap.total() > 0.0 && lap.total() <= 1e3 * began.elapsed().as_secs_f64(), "{lap:?}");
    }

    #[test]
    fn once_timestamps_have_been_found_wrong_no_timer_on_that_device_tries_them_again() {
        let gpu = own_gpu(false);
        gpu.has_sound_timestamps.store(true, Ordering::Relaxed);
        let mut timer = PassTimer::new(&gpu);
        assert!(!timer.uses_wall_time() && timer.accept_lap([("search", 0.0..0.0)].into_iter()).is_none());
        assert!(timer.uses_wall_time() && PassTimer::new(&gpu.clone()).uses_wall_time());
    }

    #[test]
    fn zero_and_backward_timestamps_are_not_believed() {
        assert_eq!(plausible_lap([("a", 0.0..0.0), ("b", 0.0..0.0)].into_iter()), None);
        assert_eq!(plausible_lap([("a", 1.0..2.0), ("b", 3.0..0.0)].into_iter()), None);
        let lap = plausible_lap([("a", 1.0..1.5), ("b", 2.0..2.0), ("a", 3.0..3.25)].into_iter());
        assert_eq!(lap, Some(PassTimes(vec![("a".into(), 750.0), ("b".into(), 0.0)])));
    }
}
