//! Simulated time kept on the GPU. Mirrors `primitives/clock.wgsl`.

use crate::Result;
use crate::gpu::{Commands, Gpu, shader_struct};

const TICKS_PER_SECOND: f64 = (1u64 << 32) as f64;

shader_struct! {
    pub(crate) struct Clock {
        now: [u32; 2],
        stop: [u32; 2],
        steps: u32,
        natural_step: f32,
        fault: u32,
        _padding: u32,
    }
}

/// Converts seconds to the clock's ticks. A time beyond the clock's range of 136 years is clamped to that range.
fn ticks(seconds: f64) -> [u32; 2] {
    let ticks = (seconds * TICKS_PER_SECOND).round() as u64;
    [ticks as u32, (ticks >> 32) as u32]
}

impl Clock {
    /// Takes the clock from the end of a read-back, where [`GpuClock::reading`] put it.
    pub(crate) fn at_end_of(readings: &[f32]) -> Self {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&readings[readings.len() - size_of::<Self>() / 4..]))
    }

    pub(crate) fn time(&self) -> f64 {
        f64::from(self.now[1]) + f64::from(self.now[0]) / TICKS_PER_SECOND
    }

    pub(crate) fn has_reached(&self, time: f64) -> bool {
        let [low, high] = ticks(time);
        (self.now[1], self.now[0]) >= (high, low)
    }
}

/// A [`Clock`] in a buffer, which kernels advance.
#[derive(Clone)]
pub(crate) struct GpuClock {
    pub(crate) buffer: wgpu::Buffer,
}

impl GpuClock {
    pub(crate) fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self { buffer: gpu.storage_from("the clock", &[Clock { stop: ticks(f64::INFINITY), ..Clock::default() }])? })
    }

    pub(crate) fn reading(&self) -> (&wgpu::Buffer, std::ops::Range<u64>) {
        (&self.buffer, 0..size_of::<Clock>() as u64)
    }

    /// Makes the clock stop at `time`, which must not be in the past. The step that would pass it is shortened to end
    /// on it, and later steps do nothing.
    pub(crate) fn stop_at(&self, gpu: &Gpu, time: f64) {
        gpu.queue.write_buffer(
            &self.buffer,
            std::mem::offset_of!(Clock, stop) as u64,
            bytemuck::bytes_of(&ticks(time)),
        );
    }

    /// Makes the clock stop at the time that `other` has after all the work that has been submitted. That time must not
    /// be in this clock's past.
    pub(crate) fn stop_at_time_of(&self, gpu: &Gpu, other: &Self) {
        let [now, stop] = [std::mem::offset_of!(Clock, now), std::mem::offset_of!(Clock, stop)].map(|at| at as u64);
        let mut commands = Commands::new(gpu);
        commands.encoder().copy_buffer_to_buffer(&other.buffer, now, &self.buffer, stop, size_of::<[u32; 2]>() as u64);
        commands.submit();
    }
}
