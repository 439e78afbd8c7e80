//! The kernels against their twin. Flocking is chaotic, so each comparison is one step from the
//! GPU's own state.

mod behaviour;
mod picture;
mod searches;

use glam::Vec3;

use super::uniforms::{Surroundings, Tally};
use super::*;
use crate::gpu::testing::{gpu, portable_gpu, random_words};

/// On speeds of at most 1. One neighbour more or fewer changes a velocity by 1e-3 or more.
const TOLERANCE: f64 = 3e-5;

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

/// Boids at the positions that `place` makes of three numbers from -1 to 1, flying at random.
fn placed(gpu: &Gpu, keys: &str, place: impl Fn(Vec3) -> Vec3) -> Boids {
    let setup = Setup::new(&scene(keys), None).unwrap();
    let mut numbers = random_words(11).map(|word| word as f32 / 2f32.powi(31) - 1.0);
    let mut dice = || Vec3::from_array(std::array::from_fn(|_| numbers.next().unwrap()));
    let boids: Vec<Boid> = (0..setup.params.count)
        .map(|id| Boid { position: place(dice()), id, velocity: 0.6 * dice(), rank: 0 })
        .collect();
    Boids::new(gpu, setup, Some(&boids)).unwrap()
}

impl Boids {
    /// Returns how many slices the steps took.
    fn take_steps(&mut self, steps: u32) -> u32 {
        let gpu = self.gpu.clone();
        let mut commands = Commands::new(&gpu);
        let (mut slices, mut taken) = (0, 0);
        while taken < steps {
            taken += u32::from(self.step(&mut commands).unwrap().is_last);
            slices += 1;
            commands.submit();
        }
        gpu.wait(None).unwrap();
        slices
    }

    fn boids(&self) -> Vec<Boid> {
        self.state.read(&self.gpu).unwrap()
    }

    fn surroundings(&self) -> Surroundings {
        self.gpu.read(&self.state.surroundings, 1).unwrap()[0]
    }

    /// In the order of the ids.
    fn tallies(&self) -> Vec<Tally> {
        let boids: Vec<Boid> = self.gpu.read(self.state.boids(), self.state.count).unwrap();
        let mut tallies: Vec<_> = boids
            .iter()
            .map(|boid| boid.id)
            .zip(self.gpu.read::<Tally>(&self.state.tallies, self.state.count).unwrap())
            .collect();
        tallies.sort_by_key(|(id, _)| *id);
        tallies.into_iter().map(|(_, tally)| tally).collect()
    }

    fn measured(&mut self) -> Vec<f64> {
        let gpu = self.gpu.clone();
        let mut commands = Commands::new(&gpu);
        while !self.measure(&mut commands).unwrap().is_last {}
        commands.submit();
        self.interpret(&gpu.read::<f32>(self.instruments()[0].0, 8).unwrap(), 0.0)
    }

    fn assert_step_matches_twin(&mut self, case: &str) {
        self.assert_some_match_twin(case, 1);
    }

    /// Takes a step, and compares every `stride`-th boid.
    fn assert_some_match_twin(&mut self, case: &str, stride: usize) {
        let (before, surroundings) = (self.boids(), self.surroundings());
        self.take_steps(1);
        let (after, tallies) = (self.boids(), self.tallies());
        assert!(after.iter().map(|boid| boid.id).eq(0..self.state.count), "{case}: a boid was lost or doubled");

        let position_tolerance = TOLERANCE + 2.0 * f64::from(f32::EPSILON * self.setup.params.half_width);
        let (mut compared, mut doubtful) = (0, 0);
        for index in (0..before.len()).rev().step_by(stride) {
            let (twin, boid) = (reference::step(&self.setup, &surroundings, &before, index), after[index]);
            if twin.doubtful {
                doubtful += 1;
                continue;
            }
            compared += 1;
            assert_eq!(tallies[index].neighbours, twin.neighbours, "{case}: neighbours of boid {index}");
            assert!(boid.velocity.as_dvec3().distance(twin.velocity) < TOLERANCE, "{case}: {boid:?} against {twin:?}");
            assert!(
                boid.position.as_dvec3().distance(twin.position) < position_tolerance,
                "{case}: {boid:?} against {twin:?}"
            );
        }
        assert!(compared > 10 * doubtful, "{case}: {doubtful} boids were in doubt, and {compared} compared");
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
    let crowd = Source::new("sims/boids/search/crowd.wgsl").variant("storage", "sims/boids/search/coherent.wgsl");
    let rules =
        crowd.variant("model", "sims/boids/model/classic.wgsl").variant("rank", "sims/boids/sort/rank_none.wgsl");
    uniforms::Batch::assert_matches(&rules.set("ONE_RADIUS", true));
}
