//! The bandwidth of a plain copy from one buffer to another, which is about the most that an adapter's memory gives.

use super::{Bindings, Commands, Dispatch, Gpu, PassTimer, Source};
use crate::Result;
use crate::error::failure;

/// A lap has more copies until it lasts this many milliseconds, so that the cost of starting it hardly counts.
const LONG_LAP: f64 = 8.0;
/// The measurement ends when the laps add up to this many milliseconds, or when there have been `MOST_LAPS`.
const MEASURING_TIME: f64 = 100.0;
/// The first lap may have to clear the buffers, so there are always some more.
const FEWEST_LAPS: u32 = 3;
const MOST_LAPS: u32 = 24;
const MOST_COPIES_PER_LAP: u32 = 256;

type Value = [u32; 4];

/// A measurement that is under way. It times the copy as a simulation's passes are timed, and never waits for the GPU.
pub(crate) struct CopyMeter {
    gpu: Gpu,
    copy: Dispatch,
    /// The bytes that one copy reads and writes.
    bytes: u64,
    timer: PassTimer,
    copies_per_lap: u32,
    laps: u32,
    milliseconds: f64,
    /// In gigabytes a second. The best lap counts, because other work can only make a lap slower.
    best: f64,
}

impl CopyMeter {
    pub(crate) fn begin(gpu: &Gpu) -> Result<Self> {
        let values = (gpu.tuning().copied_bytes.min(gpu.largest_binding()) / size_of::<Value>() as u64) as u32;
        let buffer = || gpu.storage::<Value>("the measurement of its bandwidth", values);
        let mut meter = Self {
            gpu: gpu.clone(),
            copy: copy(gpu, &buffer()?, &buffer()?, values)?,
            bytes: 2 * u64::from(values) * size_of::<Value>() as u64,
            timer: PassTimer::new(gpu),
            copies_per_lap: 1,
            laps: 0,
            milliseconds: 0.0,
            best: 0.0,
        };
        meter.submit_lap();
        Ok(meter)
    }

    fn submit_lap(&mut self) {
        let mut commands = Commands::timed(&self.gpu, Some(&mut self.timer));
        (0..self.copies_per_lap).for_each(|_| commands.run(&self.copy));
        commands.submit();
        drop(commands);
        self.timer.end_lap();
    }

    /// Takes in the last lap if it has ended, and starts the next. Returns the gigabytes a second once they are known.
    pub(crate) fn advance(&mut self) -> Result<Option<f64>> {
        self.gpu.poll()?;
        let had_timestamps = !self.timer.uses_wall_time();
        let Some(lap) = self.timer.take_lap() else {
            if had_timestamps && self.timer.uses_wall_time() {
                // The timer has thrown the lap away, because its timestamps were impossible.
                self.submit_lap();
            }
            return Ok(None);
        };
        if lap.total() > 0.0 {
            self.best = self.best.max((self.bytes * u64::from(self.copies_per_lap)) as f64 / lap.total() / 1e6);
        }
        self.laps += 1;
        self.milliseconds += lap.total();
        if self.laps == MOST_LAPS || (self.laps >= FEWEST_LAPS && self.milliseconds >= MEASURING_TIME) {
            return if self.best > 0.0 { Ok(Some(self.best)) } else { Err(failure!("a copy could not be timed")) };
        }
        if lap.total() < LONG_LAP {
            self.copies_per_lap = (2 * self.copies_per_lap).min(MOST_COPIES_PER_LAP);
        }
        self.submit_lap();
        Ok(None)
    }

    /// Makes a whole measurement, and waits for it. Returns gigabytes a second.
    pub(crate) fn measure(gpu: &Gpu) -> Result<f64> {
        let mut meter = Self::begin(gpu)?;
        loop {
            gpu.wait(None)?;
            if let Some(bandwidth) = meter.advance()? {
                return Ok(bandwidth);
            }
        }
    }
}

fn copy(gpu: &Gpu, original: &wgpu::Buffer, duplicate: &wgpu::Buffer, values: u32) -> Result<Dispatch> {
    let bindings = Bindings::default().with("original", original).with("duplicate", duplicate);
    Ok(gpu.kernel(&Source::new("gpu/copy.wgsl"), "copy_values")?.bind(gpu, "copy", &bindings)?.threads(values))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::testing::{portable_gpu, random_words};

    #[test]
    fn the_copy_moves_every_byte_that_it_is_credited_with() {
        let gpu = portable_gpu();
        let words: Vec<u32> = random_words(3).take(4 * 333).collect();
        let original = gpu.storage_from("the original", &words).unwrap();
        let duplicate = gpu.storage::<Value>("the duplicate", 333).unwrap();
        let mut commands = Commands::new(&gpu);
        commands.run(&copy(&gpu, &original, &duplicate, 333).unwrap());
        commands.submit();
        assert_eq!(gpu.read::<u32>(&duplicate, 4 * 333).unwrap(), words);
    }
}
