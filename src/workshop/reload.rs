//! Starting a scene with edited kernels. The new run is tried out before it takes over, so that the last good kernels go
//! on running if anything is wrong with it.

use std::collections::BTreeSet;
use std::time::Duration;

use web_time::Instant;

use crate::Result;
use crate::error::bad_input;
use crate::gpu::Gpu;
use crate::playback::Playback;
use crate::render::Viewport;
use crate::scene::Scene;
use crate::words::rounded;

/// Windows resets a driver that is busy with one piece of work for this long.
const LONGEST_SLICE: Duration = Duration::from_secs(2);
/// A slice that is too long is put down to the edit only if the original takes less than this share of its time.
const ORIGINALS_SHARE: f32 = 0.05;

/// A run of `scene` at its start, with the shaders of `gpu`. Its steps, its measurements and its picture have all been
/// tried, so they have nothing left to compile.
pub(crate) fn start_with_edits(gpu: &Gpu, scene: &Scene) -> Result<Playback> {
    gpu.trying(|| {
        let mut run = Playback::new(gpu, scene.clone())?;
        let start = run.snapshot()?;
        run.time_next_step();
        let time = time_a_slice(&mut run)?;
        if time > LONGEST_SLICE {
            let mut original = Playback::new(&gpu.with_shaders(gpu.shaders.original()), scene.clone())?;
            if time_a_slice(&mut original)? < time.mul_f32(ORIGINALS_SHARE) {
                let seconds = rounded(time.as_secs_f64());
                return Err(bad_input!(
                    "The kernel kept the GPU busy for {seconds} s. Look for a loop that never ends"
                ));
            }
        }
        run.keep_series();
        run.restore(&start)?;
        run.work_waiting(0, 2)?;
        run.draw(&mut Viewport::new(gpu, [16, 9], run.opening_camera())?, 0.0, None)?;
        run.finish()?;
        // The trial's times include the driver's compiling.
        while run.take_step_times().is_some() {}
        run.restore(&start).map(|()| run)
    })
}

/// The paths of the files that go into the kernels of a step. There are none until a step has been timed.
pub(crate) fn files_of_a_step(run: &Playback) -> BTreeSet<String> {
    let files = run.kernels().iter().flat_map(|(_, kernel)| kernel.0.files(&run.gpu().shaders).unwrap_or_default());
    files.map(|(path, _)| path).collect()
}

/// Works for two slices, and returns the time of the second. A driver may still be compiling during the first.
fn time_a_slice(run: &mut Playback) -> Result<Duration> {
    let mut time = Duration::ZERO;
    for _ in 0..2 {
        let began = Instant::now();
        let worked = run.work_waiting(1, 1).and_then(|_| run.finish());
        // A kernel that makes the run blow up has still compiled, and the check will say what is wrong with it.
        if !run.has_blown_up() {
            worked?;
        }
        time = began.elapsed();
    }
    Ok(time)
}
