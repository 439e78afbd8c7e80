//! The boids' kernels against their twin. Flocking is chaotic, so each comparison is of one step from the GPU's own
//! state.

use std::f64::consts::TAU;

use glam::{Vec3, vec3};

use super::params::{OBSTACLE, Params};
use super::uniforms::{Boid, Lure, Surroundings, Tally};
use super::{Boids, ENTRY, Setup, reference};
use crate::Result;
use crate::gpu::{Commands, Gpu};
use crate::random::random_words;
use crate::scene::{Scene, Value};
use crate::sims::twin::{Case, Comparison, Twinned};
use crate::sims::{Measuring, Simulation};

/// The error allowed at speeds of at most 1. One neighbour more or fewer changes a velocity by 1e-3 or more.
const TOLERANCE: f64 = 3e-5;
/// The twin looks at every pair of boids, so only a sample is compared in a flock that is larger than this.
const MOST_COMPARED_WHOLE: u32 = 2000;
const SAMPLE_STRIDE: usize = 997;

/// Everything that the extended model adds but the wrapping edges, which take other kernels.
const EXTENDED: &str = "edges=turn min_speed=0.4 noise=0.1 field_of_view=200 roost.pull=3 roost.wander=0.4 \
    roost.flatness=2 gusts.strength=2 predators.count=3 predators.radius=6";

pub(crate) fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for model in ["", EXTENDED] {
        for shared in [false, true] {
            cases.push(scattered_evenly(format!("count=531 search=naive shared_memory={shared} {model}")));
        }
        for sort in ["radix", "counting"] {
            // The paired search sees all round. With eight slices, two threads share each pair.
            let all_round = model.replace(" field_of_view=200", "");
            for slices in [3, 8] {
                cases.push(scattered_evenly(format!("count=531 sort={sort} cell_slices={slices} {all_round}")));
            }
            cases.push(half_in_a_crowd(format!("count=401 sort={sort} {all_round}")));
            for search in ["scattered", "coherent"] {
                let method = format!("search={search} kernel=plain sort={sort} {model}");
                cases.push(scattered_evenly(format!("count=531 {method}")));
                cases.push(scattered_evenly(format!("count=531 shared_memory=true {method}")));
                cases.push(half_in_a_crowd(format!("count=401 cell_width=0.7 {method}")));
            }
        }
    }
    for keys in [
        "count=1",
        "count=2 sort=counting",
        "count=1031 block_size=33 cell_slices=3",
        "count=257 cell_width=0.7 sort=counting",
        "count=257 cohesion.radius=7 alignment.radius=4",
        "count=257 search=naive separation.radius=6 cohesion.radius=0",
        "count=257 search=naive edges=wrap",
        // The boids see further than half way round this world.
        "count=90 half_width=4 edges=wrap cohesion.radius=9 alignment.radius=9",
        "count=257 edges=wrap flat=true min_speed=1 noise=0.4 sort=counting",
    ] {
        cases.push(scattered_evenly(keys.to_owned()));
    }
    let folded = "count=131101 half_width=140 block_size=1 cell_slices=1 sort=counting";
    cases.push(Case::twinned(format!("a folded dispatch: {folded}"), &[1], |gpu| {
        Boids::placed(gpu, folded, |dice| 140.0 * dice)
    }));
    for kernel in ["auto", "plain"] {
        let keys = format!("count=33001 half_width=90 kernel={kernel}");
        cases.push(Case::twinned(format!("a search in many slices: {keys}"), &[1], move |gpu| {
            let mut hurried = gpu.clone();
            hurried.submission_work = hurried.submission_work.min(3_000_000);
            Boids::placed(&hurried, &keys, |dice| 90.0 * dice)
        }));
    }
    for keys in ["count=1501 sort=counting", "count=1501 sort=radix block_size=33"] {
        cases.push(Case::twinned(format!("half in a clump: {keys}"), &[1], move |gpu| {
            let place = |dice: Vec3| if dice.x > 0.0 { 4.0 * dice } else { 20.0 * dice };
            Boids::placed(gpu, &format!("half_width=20 {keys}"), place)
        }));
    }
    cases.extend(nearest_cases());
    cases.push(Case::twinned("obstacles and the pointer", &[1, 8], among_obstacles));
    cases.push(Case::new("a new flock that grows", compare_growing_flock));
    cases
}

/// The cases of the nearest-neighbour rule.
fn nearest_cases() -> Vec<Case> {
    let nearest = |keys: &str| format!("neighbours.rule=nearest {keys}");
    let mut cases = Vec::new();
    for model in ["", EXTENDED] {
        cases.push(scattered_evenly(nearest(&format!("count=131 search=naive {model}"))));
        for method in ["search=scattered sort=radix", "search=scattered sort=counting", "sort=radix", "sort=counting"] {
            cases.push(with_stragglers(nearest(&format!("{method} {model}")), None));
        }
    }
    for keys in [
        "count=1",
        "count=2 search=naive",
        "count=7 half_width=8",
        "count=8 half_width=8",
        "count=257 neighbours.count=16 block_size=33 cell_width=0.7 cell_slices=3",
        "count=257 neighbours.count=1 neighbours.first_radius=0.4 separation.radius=6",
        "count=131 field_of_view=40 edges=wrap",
        "count=131 field_of_view=40 edges=wrap search=naive",
        "count=9 half_width=4 edges=wrap",
        "count=131 edges=wrap flat=true neighbours.first_radius=1",
    ] {
        cases.push(scattered_evenly(nearest(keys)));
    }
    for search in ["naive", "scattered", "coherent"] {
        cases.push(with_ties(nearest(&format!("search={search}")), None));
    }
    for search in ["naive", "coherent"] {
        cases.push(with_ties(nearest(&format!("search={search}")), Some(200)));
    }
    cases.push(with_stragglers(nearest("edges=wrap"), Some(8000)));
    cases
}

fn capped(gpu: &Gpu, loop_cap: Option<u32>) -> Gpu {
    loop_cap.map_or_else(|| gpu.clone(), |cap| gpu.clone().with_loop_cap(cap))
}

fn name_with_cap(keys: &str, loop_cap: Option<u32>) -> String {
    name_of(keys) + if loop_cap.is_some() { ", with a loop cap" } else { "" }
}

/// Puts most boids in a clump, some thinly round it, and a few so far away that a team has to search for them.
pub(super) fn clump_and_stragglers(dice: Vec3) -> Vec3 {
    let size = match (1000.0 * dice.x.abs()).fract() {
        0.0..0.03 => 120.0,
        0.03..0.2 => 25.0,
        _ => 7.0,
    };
    size * dice
}

fn with_stragglers(keys: String, loop_cap: Option<u32>) -> Case {
    Case::twinned(format!("stragglers: {}", name_with_cap(&keys, loop_cap)), &[1, 3], move |gpu| {
        Boids::placed(&capped(gpu, loop_cap), &format!("count=211 half_width=120 {keys}"), clump_and_stragglers)
    })
}

/// The boids are on a lattice, so most have several others at exactly the same distance, and some share a place.
fn with_ties(keys: String, loop_cap: Option<u32>) -> Case {
    Case::twinned(format!("ties: {}", name_with_cap(&keys, loop_cap)), &[1], move |gpu| {
        let place = |dice: Vec3| 2.0 * (3.0 * dice).round();
        Boids::placed(&capped(gpu, loop_cap), &format!("count=211 half_width=15 {keys}"), place)
    })
}

/// A case's keys, with those of the extended model in a few words.
fn name_of(keys: &str) -> String {
    let all_round = EXTENDED.replace(" field_of_view=200", "");
    keys.replace(EXTENDED, "in the extended model")
        .replace(&all_round, "in the extended model, seeing all round")
        .trim()
        .to_owned()
}

fn scattered_evenly(keys: String) -> Case {
    Case::twinned(name_of(&keys), &[1, 8], move |gpu| {
        let keys = format!("half_width=15 {keys}");
        let half_width = Params::read(&scene_with(&keys)?.settings).half_width;
        Boids::placed(gpu, &keys, |dice| half_width * dice)
    })
}

/// The crowd's boids are left to teams of threads, as they are on a driver that caps a thread's loops.
fn half_in_a_crowd(keys: String) -> Case {
    Case::twinned(format!("half in a crowd: {}", name_of(&keys)), &[1], move |gpu| {
        let place = |dice: Vec3| if dice.x > 0.0 { 2.0 * dice } else { 20.0 * dice };
        Boids::placed(&gpu.clone().with_loop_cap(800), &format!("half_width=20 {keys}"), place)
    })
}

fn among_obstacles(gpu: &Gpu) -> Result<Boids> {
    let mut scene = scene_with("count=401 half_width=13")?;
    let ball = [("x", -2.0), ("y", 2.0), ("z", 1.0), ("radius", 2.5)];
    scene.edits.push(OBSTACLE.with(ball.map(|(key, number)| (key, Value::Number(number))))?);
    let lure = Lure { point: Vec3::ONE, direction: vec3(0.6, 0.0, 0.8), radius: 3.0, attraction: 2.0, fright: 5.0 };
    Boids::new(gpu, Setup::new(&scene, Some(lure))?, None)
}

fn compare_growing_flock(gpu: &Gpu) -> Result<Vec<Comparison>> {
    let mut flock = Boids::start(gpu, &mut scene_with("count=131 half_width=15")?, None)?;
    flock.take_steps(3)?;
    let kept = flock.boids()?;
    flock.apply(&scene_with("count=333 half_width=15")?)?;
    let expected = |index: usize| match kept.get(index) {
        Some(boid) => boid.position.as_dvec3(),
        None => reference::first_position(&flock.setup.params, index as u32),
    };
    let errors = flock.boids()?.into_iter().enumerate();
    let errors = errors.map(|(index, boid)| boid.position.as_dvec3().distance(expected(index)));
    Ok(vec![Comparison::new("populate", "position", TOLERANCE, errors)])
}

/// The classic model with `keys`, which are written as `key=value key=value`.
fn scene_with(keys: &str) -> Result<Scene> {
    let mut scene = Scene::defaults(&ENTRY.schema);
    scene.set_all(crate::sims::assignments(keys))?;
    Ok(scene)
}

impl Twinned for Boids {
    fn compare_after(&mut self, steps: u32) -> Result<Vec<Comparison>> {
        self.take_steps(steps - 1)?;
        let surroundings = self.surroundings()?;
        let stride = if self.state.count <= MOST_COMPARED_WHOLE { 1 } else { SAMPLE_STRIDE };
        let mut comparisons = self.compare_step(stride)?;
        comparisons.extend(self.compare_surroundings(&surroundings)?);
        comparisons.extend(self.compare_measurements()?);
        Ok(comparisons)
    }
}

impl Boids {
    /// Boids at the positions that `place` makes of three numbers from -1 to 1, flying at random.
    pub(super) fn placed(gpu: &Gpu, keys: &str, place: impl Fn(Vec3) -> Vec3) -> Result<Self> {
        let setup = Setup::new(&scene_with(keys)?, None)?;
        let axes = super::uniforms::axes(&setup.params);
        let mut numbers = random_words(11).map(|word| word as f32 / 2f32.powi(31) - 1.0);
        let mut dice = || axes * Vec3::from_array(std::array::from_fn(|_| numbers.next().unwrap_or_default()));
        let boids: Vec<Boid> = (0..setup.params.count)
            .map(|id| Boid { position: place(dice()), id, velocity: 0.6 * dice(), rank: 0 })
            .collect();
        Self::new(gpu, setup, Some(&boids))
    }

    /// Returns how many slices the steps took.
    pub(super) fn take_steps(&mut self, steps: u32) -> Result<u32> {
        let gpu = self.gpu.clone();
        let mut commands = Commands::new(&gpu);
        let (mut slices, mut taken) = (0, 0);
        while taken < steps {
            taken += u32::from(self.step(&mut commands)?.is_last);
            slices += 1;
            commands.submit();
        }
        gpu.wait(None)?;
        Ok(slices)
    }

    /// The boids, in the order of their ids.
    pub(super) fn boids(&self) -> Result<Vec<Boid>> {
        self.state.read(&self.gpu)
    }

    pub(super) fn surroundings(&self) -> Result<Surroundings> {
        Ok(self.gpu.read(&self.state.surroundings, 1)?[0])
    }

    /// The tallies, in the order of the boids' ids.
    pub(super) fn tallies(&self) -> Result<Vec<Tally>> {
        let boids: Vec<Boid> = self.gpu.read(self.state.boids(), self.state.count)?;
        let tallies: Vec<Tally> = self.gpu.read(&self.state.tallies, self.state.count)?;
        let mut by_id: Vec<_> = boids.iter().map(|boid| boid.id).zip(tallies).collect();
        by_id.sort_by_key(|(id, _)| *id);
        Ok(by_id.into_iter().map(|(_, tally)| tally).collect())
    }

    pub(super) fn measured(&mut self) -> Result<Vec<f64>> {
        let gpu = self.gpu.clone();
        let mut commands = Commands::new(&gpu);
        while !self.measure(&mut commands)?.is_last {}
        commands.submit();
        let mut readings = Vec::new();
        for (buffer, bytes) in self.instruments() {
            readings.extend(gpu.read::<f32>(buffer, bytes.end as u32 / 4)?);
        }
        Ok(self.interpret(&readings, 0.0))
    }

    /// Takes a step, and compares every `stride`-th boid.
    pub(super) fn compare_step(&mut self, stride: usize) -> Result<Vec<Comparison>> {
        let (before, surroundings) = (self.boids()?, self.surroundings()?);
        self.take_steps(1)?;
        let (after, tallies) = (self.boids()?, self.tallies()?);
        let misplaced = (0..).zip(&after).filter(|(id, boid)| boid.id != *id).count();

        let outcomes = (0..before.len()).rev().step_by(stride);
        let (doubtful, sure): (Vec<_>, Vec<_>) = outcomes
            .map(|index| (index, reference::step(&self.setup, &surroundings, &before, index)))
            .partition(|(_, twin)| twin.doubtful);
        let searched = |quantity, tolerance, error: &dyn Fn(usize, &reference::Outcome) -> f64| {
            Comparison::new("search", quantity, tolerance, sure.iter().map(|(index, twin)| error(*index, twin)))
        };
        let position_tolerance = TOLERANCE + 2.0 * f64::from(f32::EPSILON * self.setup.params.half_width);
        Ok(vec![
            Comparison::new("reorder", "boids lost or doubled", 0.0, [misplaced as f64]),
            searched("neighbours", 0.0, &|index, twin| f64::from(tallies[index].neighbours.abs_diff(twin.neighbours))),
            searched("velocity", TOLERANCE, &|index, twin| after[index].velocity.as_dvec3().distance(twin.velocity)),
            searched("position", position_tolerance, &|index, twin| {
                after[index].position.as_dvec3().distance(twin.position)
            }),
            // A boid with a neighbour exactly at a radius cannot be judged, so check that there are few such boids.
            Comparison::new("search", "share not judged", 0.1, [doubtful.len() as f64 / sure.len() as f64]),
        ])
    }

    /// Compares the predators, the roost and the gusts with what they should be one step after `before`.
    pub(super) fn compare_surroundings(&self, before: &Surroundings) -> Result<Vec<Comparison>> {
        if self.setup.params.predators == 0 {
            return Ok(Vec::new());
        }
        let (params, after) = (&self.setup.params, self.surroundings()?);
        let pairs = before.predators.iter().zip(after.predators).take(params.predators as usize);
        let errors = pairs.flat_map(|(was, is)| {
            let (position, velocity) =
                reference::chase(params, was.position.as_dvec3(), was.velocity.as_dvec3(), is.sighting.as_dvec3());
            [is.position.as_dvec3().distance(position), is.velocity.as_dvec3().distance(velocity)]
        });
        let turns = [after.roost_phases - before.roost_phases, after.gust_phases - before.gust_phases];
        let phase_errors = turns.into_iter().zip(reference::phase_changes(params)).map(|(turn, expected)| {
            (turn.as_dvec3() - expected).map(|error| error - TAU * (error / TAU).round()).length()
        });
        Ok(vec![
            Comparison::new("surroundings", "predators", TOLERANCE, errors),
            Comparison::new("surroundings", "roost and gusts", 1e-6, phase_errors),
        ])
    }

    /// Measures the flock as the window does after a change, with a search that must leave every boid as it is.
    fn compare_measurements(&mut self) -> Result<[Comparison; 3]> {
        let before = self.boids()?;
        self.tallied = false;
        let (measured, after) = (self.measured()?, self.boids()?);
        let moved = before.iter().zip(&after).map(|(was, is)| f64::from(was.position.distance(is.position)));
        let [polarization, milling] = reference::order(&before);
        let neighbours: f64 = self.tallies()?.iter().map(|tally| f64::from(tally.neighbours)).sum();
        let mean_neighbours = neighbours / before.len() as f64;
        let relative_error = (measured[2] - mean_neighbours) / mean_neighbours.max(1.0);
        Ok([
            Comparison::new("measure", "boids moved", 0.0, moved),
            Comparison::new("measure", "order", 1e-5, [measured[0] - polarization, measured[1] - milling]),
            Comparison::new("measure", "mean neighbours", 1e-5, [relative_error]),
        ])
    }
}
