//! Timing one scene.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::Timing;
use crate::Result;
use crate::error::bad_input;
use crate::gpu::{Gpu, PassTimes, Stopwatch};
use crate::playback::Playback;
use crate::render::Viewport;
use crate::scene::Scene;

/// How many steps, spread over a run, are timed pass by pass.
const PROFILED_STEPS: u64 = 20;
/// Slices between two looks at the clock and the progress bar.
const SLICES_PER_LOOK: u32 = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Method {
    pub(crate) warm_up: u64,
    pub(crate) steps: u64,
    pub(crate) repeats: u32,
    /// The size of the picture that every step draws, if it does.
    pub(crate) render: Option<[u32; 2]>,
    /// The seconds that one point may take.
    pub(crate) budget: Option<f64>,
}

impl Method {
    /// The steps of one point: the repeats, and one more run for the passes.
    pub(crate) fn total_steps(&self) -> u64 {
        (self.warm_up + self.steps).saturating_mul(u64::from(self.repeats) + 1)
    }
}

/// Times a scene, telling `progress` of the steps as they are taken.
///
/// Each repeat starts from the scene's start, warms up, and is timed from its first submission until
/// the GPU is idle. Timing passes slows a step, so that is done in a run of its own.
pub(crate) fn measure(
    gpu: &Gpu,
    scene: &Scene,
    swept: &[String],
    method: &Method,
    progress: &dyn Fn(u64),
) -> Result<Timing> {
    let started = Instant::now();
    let mut viewport = None;
    let mut repeats = Vec::new();
    for _ in 0..method.repeats {
        let mut run = Run::warmed_up(gpu, scene, method, &mut viewport, started, progress)?;
        if let Some(overruled) = run
            .playback
            .scene()
            .settings
            .differences(&scene.settings)
            .find(|param| swept.iter().any(|key| key == param.key))
        {
            return Err(bad_input!("a file in the scene decides {}, so it cannot be swept", overruled.key));
        }
        let start = Instant::now();
        run.advance(method.steps)?;
        run.playback.finish()?;
        repeats.push(start.elapsed().as_secs_f64() * 1e3 / method.steps as f64);
    }
    let mut run = Run::warmed_up(gpu, scene, method, &mut viewport, started, progress)?;
    let passes = run.profile(gpu, method.steps)?;
    Ok(Timing {
        notices: run.playback.simulation.notices(),
        ..Timing::new(repeats, passes, run.playback.stopwatch.uses_wall_time())
    })
}

struct Run<'a> {
    playback: Playback,
    viewport: Option<&'a mut Viewport>,
    started: Instant,
    budget: Option<f64>,
    progress: &'a dyn Fn(u64),
}

impl<'a> Run<'a> {
    fn warmed_up(
        gpu: &Gpu,
        scene: &Scene,
        method: &Method,
        viewport: &'a mut Option<Viewport>,
        started: Instant,
        progress: &'a dyn Fn(u64),
    ) -> Result<Self> {
        let playback = Playback::new(gpu, scene.clone())?;
        if let (Some(size), None) = (method.render, &viewport) {
            *viewport = Some(Viewport::new(gpu, size, playback.opening_camera())?);
        }
        let mut run = Self { playback, viewport: viewport.as_mut(), started, budget: method.budget, progress };
        run.advance(method.warm_up)?;
        run.playback.finish()?;
        Ok(run)
    }

    fn advance(&mut self, steps: u64) -> Result<()> {
        if self.viewport.is_none() {
            return self.step(steps);
        }
        (0..steps).try_for_each(|_| self.step(1).and_then(|()| self.draw(None)))
    }

    fn step(&mut self, steps: u64) -> Result<()> {
        let end = self.playback.steps() + steps;
        while self.playback.steps() < end {
            let before = self.playback.steps();
            // Under a budget, the first steps go a slice at a time, in case each is long.
            let wary = self.budget.is_some() && before < 2;
            self.playback.work(end - before, if wary { 1 } else { SLICES_PER_LOOK })?;
            if wary {
                self.playback.finish()?;
            }
            (self.progress)(self.playback.steps() - before);
            if let Some(budget) = self.budget.filter(|&budget| {
                Duration::try_from_secs_f64(budget).is_ok_and(|budget| self.started.elapsed() > budget)
            }) {
                self.playback.finish()?;
                return Err(bad_input!("over the time budget of {budget} s"));
            }
        }
        Ok(())
    }

    fn draw(&mut self, stopwatch: Option<&mut Stopwatch>) -> Result<()> {
        self.viewport.as_deref_mut().map_or(Ok(()), |viewport| self.playback.draw(viewport, 0.0, stopwatch))
    }

    /// The mean time of each pass, over steps spread evenly through the run.
    fn profile(&mut self, gpu: &Gpu, steps: u64) -> Result<PassTimes> {
        let mut drawing = Stopwatch::new(gpu);
        let profiled = steps.min(PROFILED_STEPS);
        let mut laps: [Vec<PassTimes>; 2] = Default::default();
        for index in 0..profiled {
            let stretch = steps * (index + 1) / profiled - steps * index / profiled;
            self.step(stretch / 2)?;
            self.playback.time_next_step();
            self.step(1)?;
            self.draw(Some(&mut drawing))?;
            self.step(stretch - 1 - stretch / 2)?;
            self.playback.finish()?;
            laps[0].extend(self.playback.take_step_times());
            laps[1].extend(drawing.take_lap());
        }
        let mut means = PassTimes::default();
        for laps in &laps {
            laps.iter()
                .flat_map(|lap| &lap.0)
                .for_each(|(label, milliseconds)| means.add(label, milliseconds / laps.len() as f64));
        }
        Ok(means)
    }
}
