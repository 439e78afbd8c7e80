//! The memory traffic of a step. Each simulation counts its own, by the rule in
//! [`HOW_BYTES_ARE_COUNTED`](crate::gpu::HOW_BYTES_ARE_COUNTED).

use super::{Readout, Simulation};
use crate::Result;
use crate::gpu::{Commands, Gpu, PassBytes, ReadbackRing};

/// Turns words that were read back from the GPU into the bytes of a pass.
type Count = Box<dyn FnOnce(&[u32]) -> u64 + Send>;

/// The bytes that the passes of the next step must move.
#[derive(Default)]
pub(crate) struct Traffic<'a> {
    known: PassBytes,
    /// A pass that skips some of its work, with the words that say how much.
    skipping: Option<(&'static str, Vec<Readout<'a>>, Count)>,
}

impl<'a> Traffic<'a> {
    /// Counts `bytes_each` more for each of `items`, such as boids or cells.
    pub(super) fn add(&mut self, pass: &str, items: impl Into<u64>, bytes_each: u64) {
        self.known.add(pass, items.into() * bytes_each);
    }

    /// The traffic of one pass whose work only the GPU knows. `count` is given the words of the readouts, joined.
    pub(super) fn read_back(
        pass: &'static str,
        readouts: Vec<Readout<'a>>,
        count: impl FnOnce(&[u32]) -> u64 + Send + 'static,
    ) -> Self {
        Self { known: PassBytes::default(), skipping: Some((pass, readouts, Box::new(count))) }
    }
}

/// Finds a simulation's traffic without waiting for the GPU.
#[derive(Default)]
pub(crate) struct TrafficCounter {
    counted: Option<PassBytes>,
    ring: ReadbackRing<(PassBytes, &'static str, Count)>,
}

impl TrafficCounter {
    /// Asks for the bytes of the simulation's next step. An edited kernel may move anything, so it gets no count.
    pub(crate) fn request(&mut self, gpu: &Gpu, simulation: &dyn Simulation) -> Result<()> {
        let is_edited = !gpu.shaders.edited().is_empty();
        let Traffic { known, skipping } = if is_edited { Traffic::default() } else { simulation.traffic() };
        match skipping {
            None => self.counted = Some(known),
            Some((pass, readouts, count)) => {
                let mut commands = Commands::new(gpu);
                self.ring.gather(&mut commands, &readouts, (known, pass, count))?;
                commands.submit();
            }
        }
        Ok(())
    }

    /// Whether an answer has yet to be taken.
    pub(crate) fn is_counting(&self) -> bool {
        self.counted.is_some() || !self.ring.is_empty()
    }

    /// The bytes that were asked for, if they have arrived.
    pub(crate) fn take(&mut self) -> Result<Option<PassBytes>> {
        let Some(((mut bytes, pass, count), words)) = self.ring.take::<u32>()? else { return Ok(self.counted.take()) };
        bytes.add(pass, count(&words));
        Ok(Some(bytes))
    }

    /// The bytes of the simulation's next step. This waits for the GPU.
    pub(crate) fn count_now(gpu: &Gpu, simulation: &dyn Simulation) -> Result<PassBytes> {
        let mut counter = Self::default();
        counter.request(gpu, simulation)?;
        counter.ring.settle(gpu)?;
        Ok(counter.take()?.unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::testing::own_gpu;
    use crate::playback::Playback;
    use crate::scene::Scene;

    /// A run after some steps, and the bytes of its next step. Every pass that is counted must be one that runs.
    fn counted(gpu: &Gpu, name: &str, keys: &str) -> (Playback, PassBytes) {
        let mut scene = Scene::open(name).unwrap();
        scene.set_all(keys.split(' ').filter_map(|pair| pair.split_once('='))).unwrap();
        let mut run = Playback::new(gpu, scene).unwrap();
        run.time_next_step();
        run.advance(6).unwrap();
        let bytes = TrafficCounter::count_now(gpu, run.simulation()).unwrap();
        assert!(bytes.0.iter().all(|(pass, _)| run.kernels().iter().any(|(ran, _)| ran == pass)), "{name}: {bytes:?}");
        (run, bytes)
    }

    fn cells(run: &Playback, field: &str, keep: fn(f32) -> bool) -> u64 {
        run.field(field).unwrap().values.into_iter().filter(|&value| keep(value)).count() as u64
    }

    #[test]
    fn a_flock_counts_each_of_its_passes_until_a_kernel_is_edited() {
        let gpu = own_gpu(true);
        // This grid has 5 x 5 rows of 24 keys, which take two digits.
        let (run, bytes) = counted(&gpu, "classic", "count=100 half_width=12 kernel=plain");
        let passes = ["cell keys", "radix sort", "cell starts", "reorder", "search"];
        assert_eq!(passes.map(|pass| bytes.get(pass).unwrap()), [2000, 2 * (2000 + 4096), 2400, 6800, 6800]);
        let (_, bytes) = counted(&gpu, "classic", "count=100 half_width=12 search=scattered sort=counting");
        assert_eq!((bytes.0.len(), bytes.get("search")), (3, Some(7200)));

        let gpu = gpu.with_shaders(crate::gpu::ShaderLibrary::with_change("sims/boids/rules.wgsl", "-=", "+="));
        assert_eq!(TrafficCounter::count_now(&gpu, run.simulation()), Ok(PassBytes::default()));
    }

    #[test]
    fn water_counts_only_the_strips_that_are_awake() {
        let gpu = own_gpu(true);
        let (pond, bytes) = counted(&gpu, "basin", "terrain.resolution=37");
        assert_eq!(bytes.get("flow"), Some(44 * cells(&pond, "depth", |_| true)));
        let (valley, bytes) = counted(&gpu, "dam", "terrain.resolution=200 block_size=12x8 kernel=marching");
        let (wet, all) = (cells(&valley, "depth", |depth| depth > 0.0), cells(&valley, "depth", |_| true));
        assert!((44 * wet..44 * all).contains(&bytes.get("flow").unwrap()), "{bytes:?}, {wet} of {all} cells");
    }

    #[test]
    fn a_coast_counts_its_directions_and_a_lattice_its_fluid() {
        let gpu = own_gpu(true);
        let (coast, bytes) = counted(&gpu, "drift", "terrain.resolution=24 waves.directions=7");
        let per_cell = |pass| bytes.get(pass).unwrap() / cells(&coast, "depth", |_| true);
        assert_eq!(["waves", "stage 1", "stage 2"].map(per_cell), [68 + 16 * 7, 52, 84]);

        let (tunnel, bytes) = counted(&gpu, "lattice", "size=24x12 sponge=2 reynolds=20");
        let fluid = cells(&tunnel, "solid", |solid| solid == 0.0);
        assert!(fluid < 24 * 12 && bytes.get("collide") == Some(152 * fluid + 4 * 24 * 12), "{bytes:?}");
    }
}
