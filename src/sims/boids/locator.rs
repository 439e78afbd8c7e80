//! Following a list of boids by their ids, without waiting for the GPU.

use glam::{Vec3, Vec4};

use crate::Result;
use crate::gpu::{Bindings, Commands, Gpu, ReadbackRing, Source};

/// Fills the list of ids to the size of its buffer. No boid has this id.
const NO_BOID: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Locator {
    arriving: ReadbackRing<()>,
    latest: Vec<Vec3>,
}

impl Locator {
    /// Asks where the boids with these `ids` are, and returns the latest answer that has arrived. The ids must be in
    /// rising order. `flock` binds the `count` boids.
    pub(super) fn locate(&mut self, gpu: &Gpu, flock: Bindings<'_>, count: u32, ids: &[u32]) -> Result<Vec<Vec3>> {
        while let Some(((), places)) = self.arriving.take::<Vec4>()? {
            self.latest = places.into_iter().filter(|place| place.w > 0.0).map(Vec4::truncate).collect();
        }
        let mut ids = ids.to_vec();
        ids.resize(ids.len().next_multiple_of(4), NO_BOID);
        let wanted_ids = gpu.storage_from("the ids of the marked boids", &ids)?;
        let places = gpu.storage::<Vec4>("the places of the marked boids", ids.len() as u32)?;
        let bindings = flock.with("wanted_ids", &wanted_ids).with("places", &places);
        let mut commands = Commands::new(gpu);
        commands.launch((&Source::new("sims/boids/view/locate.wgsl"), "locate"), "locate", &bindings, count)?;
        self.arriving.gather(&mut commands, &[(&places, 0..places.size())], ())?;
        commands.submit();
        Ok(self.latest.clone())
    }
}
