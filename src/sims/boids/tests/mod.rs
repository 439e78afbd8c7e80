//! The kernels against their twin in more cases than `shoal check` has time for, and the flock's behaviour.

mod behaviour;
mod following;
mod nearest;
mod picture;
mod searches;

use glam::Vec3;

use super::uniforms::{Surroundings, Tally};
use super::*;
use crate::gpu::testing::{gpu, portable_gpu};
use crate::sims::twin::assert_agree;

/// The classic model with `keys`, written as `key=value key=value`.
fn scene(keys: &str) -> Scene {
    changed(Scene::defaults(&ENTRY.schema), keys)
}

fn changed(mut scene: Scene, keys: &str) -> Scene {
    scene.set_all(keys.split_whitespace().map(|pair| pair.split_once('=').unwrap())).unwrap();
    scene
}

fn flock(gpu: &Gpu, keys: &str) -> Boids {
    Boids::start(gpu, &mut scene(keys), None).unwrap()
}

fn placed(gpu: &Gpu, keys: &str, place: impl Fn(Vec3) -> Vec3) -> Boids {
    Boids::placed(gpu, keys, place).unwrap()
}

impl Boids {
    fn assert_step_matches_twin(&mut self, case: &str) {
        self.assert_some_match_twin(case, 1);
    }

    /// Takes a step, and compares every `stride`-th boid.
    fn assert_some_match_twin(&mut self, case: &str, stride: usize) {
        assert_agree(self.compare_step(stride), case);
    }
}

#[test]
fn rust_structs_match_their_shaders() {
    use super::view::inspector::{Click, Counts, Focus};
    use crate::gpu::Source;
    use crate::gpu::testing::Mirrored;

    let inspect = Source::new("sims/boids/view/inspect.wgsl").set("SEES_ACROSS_FACES", false);
    for check in [
        Boid::assert_matches,
        Tally::assert_matches,
        Flock::assert_matches,
        Grid::assert_matches,
        Habitat::assert_matches,
    ] {
        check(&inspect);
    }
    for check in [
        Surroundings::assert_matches,
        uniforms::Predator::assert_matches,
        view::Look::assert_matches,
        Focus::assert_matches,
        Click::assert_matches,
        Counts::assert_matches,
    ] {
        check(&inspect);
    }
    state::Population::assert_matches(&Source::new("sims/boids/populate.wgsl"));
    let crowd = Source::new("sims/boids/search/crowd.wgsl").variant("crowd_storage", "sims/boids/search/coherent.wgsl");
    let rules =
        crowd.variant("model", "sims/boids/model/classic.wgsl").variant("rank", "sims/boids/sort/rank_none.wgsl");
    uniforms::Batch::assert_matches(&rules.set("ONE_RADIUS", true));
}
