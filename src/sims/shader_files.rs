//! Which simulations use a shader file, and with which settings. The workshop chooses what to check and to offer by this.

use super::{TWINS, exercises};

/// The simulations whose solvers may include a shader file.
pub(crate) fn simulations_using(path: &str) -> Vec<&'static str> {
    let all = TWINS.iter().map(|(simulation, _)| *simulation);
    match path.split('/').collect::<Vec<_>>()[..] {
        ["render" | "course", ..] | ["sims", _, "view", ..] => Vec::new(),
        ["sims", "shallow", "coupling", "driven.wgsl" | "exchange.wgsl"] => vec!["coast"],
        ["sims", "shallow", ..] => vec!["water", "coast"],
        ["sims", folder, ..] => all.filter(|simulation| *simulation == folder).collect(),
        ["gpu" | "primitives", ..] => all.collect(),
        _ => Vec::new(),
    }
}

/// The shader file that holds the heart of a simulation's model.
pub(crate) fn main_shader(simulation: &str) -> &'static str {
    match simulation {
        "water" => "sims/shallow/scheme.wgsl",
        "coast" => "sims/coast/waves.wgsl",
        "lattice" => "sims/lattice/collide.wgsl",
        _ => "sims/boids/rules.wgsl",
    }
}

/// The files that only some settings run, by the start of their paths, with those settings. The first match counts.
const KEYS_THAT_RUN: &[(&str, &str)] = &[
    ("sims/boids/nearest/naive", "neighbours.rule=nearest search=naive"),
    ("sims/boids/nearest/", "neighbours.rule=nearest search=coherent"),
    ("sims/boids/search/naive_shared", "neighbours.rule=radius search=naive shared_memory=true"),
    ("sims/boids/search/naive", "neighbours.rule=radius search=naive shared_memory=false"),
    ("sims/boids/search/scattered", "search=scattered"),
    ("sims/boids/search/in_place", "search=scattered"),
    ("sims/boids/search/walk_shared", "neighbours.rule=radius search=coherent shared_memory=true"),
    ("sims/boids/search/walk_any_rows", "neighbours.rule=radius search=coherent shared_memory=false cell_width=0.5"),
    ("sims/boids/search/", "neighbours.rule=radius search=coherent kernel=plain shared_memory=false cell_width=1"),
    ("sims/boids/paired/radix", "neighbours.rule=radius search=coherent kernel=auto sort=radix"),
    ("sims/boids/paired/counting", "neighbours.rule=radius search=coherent kernel=auto sort=counting"),
    ("sims/boids/paired/", "neighbours.rule=radius search=coherent kernel=auto shared_memory=false cell_width=1"),
    ("sims/boids/sort/radix", "search=coherent kernel=plain sort=radix"),
    ("sims/boids/sort/rank_none", "sort=radix"),
    ("sims/boids/sort/", "search=coherent kernel=plain sort=counting"),
    ("sims/boids/model/extended", "edges=turn"),
    ("sims/shallow/tiled", "scheme=kp07 kernel=tiled"),
    ("sims/shallow/march/kp07", "scheme=kp07 integrator=rk2 kernel=marching"),
    ("sims/shallow/march", "scheme=hancock integrator=auto kernel=auto"),
    ("sims/shallow/hancock", "scheme=hancock integrator=auto kernel=auto"),
    ("sims/lattice/precision/f16", "precision=f16"),
    ("sims/lattice/precision/f32", "precision=f32"),
    ("sims/lattice/storage/compact", "storage=compact"),
    ("sims/lattice/storage/full", "storage=full"),
];

/// The keys that make a scene of this simulation run a shader file, if only some settings do.
pub(crate) fn keys_that_run(simulation: &str, path: &str) -> Option<&'static str> {
    let of_exercise = exercises().find(|exercise| exercise.files.skeleton == path && exercise.simulation == simulation);
    let is_own = simulations_using(path).first() == Some(&simulation);
    let listed = KEYS_THAT_RUN.iter().find(|(start, _)| is_own && path.starts_with(start));
    of_exercise.map(|exercise| exercise.keys).or(listed.map(|(_, keys)| *keys))
}
