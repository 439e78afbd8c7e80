//! The wave height and the mean current in each cell, as running averages. Mirrors `waves/averages.wgsl`.

use super::Solver;
use crate::Result;
use crate::gpu::{Dispatch, Source, shader_struct};

/// The time constant of each of the two filters, in wave periods.
const PERIODS: f64 = 2.0;
/// Mirrored in `average.wgsl`.
const CELLS_PER_THREAD: u32 = 8;

shader_struct! {
    pub(crate) struct Averages {
        once: [f32; 4],
        twice: [f32; 4],
    }
}

impl Averages {
    /// The root-mean-square height of the waves, in metres.
    pub(crate) fn wave_height(&self) -> f32 {
        (8.0 * self.twice[3].max(0.0)).sqrt()
    }

    /// The mean discharge over the mean depth, along x and y.
    pub(crate) fn current(&self) -> [f32; 2] {
        let [depth, along_x, along_y, _] = self.twice;
        [along_x, along_y].map(|discharge| super::reference::velocity(depth.into(), discharge.into()) as f32)
    }
}

pub(super) struct Averaging {
    /// The time constant in seconds.
    time: wgpu::Buffer,
    /// One for each parity.
    pub(super) update: [Dispatch; 2],
}

impl Solver {
    /// Starts or stops averaging. A run that does not average holds no averages.
    pub(crate) fn set_averaging(&mut self, is_wanted: bool) -> Result<()> {
        if is_wanted == self.averaging.is_some() {
            return Ok(());
        }
        let gpu = &self.gpu;
        let averages =
            is_wanted.then(|| gpu.storage::<Averages>("the waves' averages", self.domain.cells)).transpose()?;
        let start = |averages: &wgpu::Buffer| -> Result<Averaging> {
            let time = gpu.uniform("the averaging time", &0f32)?;
            let kernel = gpu.kernel(&Source::new("sims/shallow/waves/average.wgsl"), "average")?;
            let update = self.for_each_parity(|bindings| {
                let bindings = bindings.with("averages", averages).with("averaging_time", &time);
                Ok(kernel.bind(gpu, "averages", &bindings)?.threads(self.domain.cells.div_ceil(CELLS_PER_THREAD)))
            })?;
            Ok(Averaging { time, update })
        };
        self.averaging = averages.as_ref().map(start).transpose()?;
        self.buffers.averages = averages;
        self.write_averaging_time();
        Ok(())
    }

    /// The period of the longest waves that the sides and the springs make.
    pub(crate) fn longest_made_period(&self) -> Option<f64> {
        let at_sides = self.zones.iter().flatten().filter(|zone| zone.waves.is_some()).map(|zone| zone.period);
        at_sides.chain(self.springs.as_ref().and_then(|springs| springs.longest_period)).reduce(f64::max)
    }

    /// If nothing makes waves, they are taken to be a tenth as long as the grid.
    pub(super) fn write_averaging_time(&self) {
        let Some(averaging) = &self.averaging else { return };
        let length = f64::from((self.domain.size.as_vec2() * self.domain.cell).max_element());
        let guess = || self.method.medium(self.usual_depth()).period(0.1 * length);
        self.gpu.write(&averaging.time, &((PERIODS * self.longest_made_period().unwrap_or_else(guess)) as f32));
    }

    /// Waits for the averages, if any are kept.
    pub(crate) fn read_averages(&self) -> Result<Option<Vec<Averages>>> {
        self.buffers.averages.as_ref().map(|averages| self.gpu.read(averages, self.domain.cells)).transpose()
    }
}
