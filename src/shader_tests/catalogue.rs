//! Every shader in every variant, found from the files themselves.

use std::collections::HashMap;
use std::sync::LazyLock;

use wgpu::naga;

use crate::gpu::{Parsed, ShaderLibrary, Source, embedded_shaders};

static TEXTS: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| embedded_shaders().into_iter().collect());

/// A folder, a slot that its files include, and every file that can fill that slot.
const SLOTS: &[(&str, &str, &[&str])] = &[
    (
        "course/given/naive",
        "exercise",
        &[
            "course/1_naive_search.wgsl",
            "course/answers/1_naive_search.wgsl",
            "course/6_workgroup_memory.wgsl",
            "course/answers/6_workgroup_memory.wgsl",
        ],
    ),
    (
        "course/given/scattered",
        "exercise",
        &["course/4_scattered_search.wgsl", "course/answers/4_scattered_search.wgsl"],
    ),
    (
        "course/given/coherent",
        "exercise",
        &["course/5_coherent_reorder.wgsl", "course/answers/5_coherent_reorder.wgsl"],
    ),
    ("primitives/", "row_start", &["primitives/scan_claiming.wgsl", "primitives/scan_separate.wgsl"]),
    (
        "primitives/",
        "terms",
        &[
            "primitives/reduce_array.wgsl",
            "sims/boids/measure_flock.wgsl",
            "sims/boids/measure_milling.wgsl",
            "sims/coast/measure.wgsl",
            "sims/lattice/measure.wgsl",
            "sims/lattice/sum_side.wgsl",
            "sims/shallow/measure.wgsl",
        ],
    ),
    (
        "render/",
        "behind_splats",
        &[
            "sims/boids/view/obstacles.wgsl",
            "sims/lattice/view/plain.wgsl",
            "sims/shallow/view/flat_map.wgsl",
            "sims/shallow/view/globe.wgsl",
            "sims/shallow/view/soften.wgsl",
        ],
    ),
    (
        "render/",
        "layers",
        &["render/layers/none.wgsl", "render/layers/usual.wgsl", "render/layers/with_small_solids.wgsl"],
    ),
    ("render/", "scenery", &["render/backdrop/dusk.wgsl", "render/backdrop/night.wgsl", "render/backdrop/sea.wgsl"]),
    ("sims/", "volume", &["gpu/volume/direct.wgsl", "gpu/volume/staged.wgsl"]),
    (
        "sims/boids/",
        "crowd_storage",
        &["sims/boids/search/coherent.wgsl", "sims/boids/search/scattered.wgsl", "sims/boids/paired/storage.wgsl"],
    ),
    ("sims/boids/", "model", &["sims/boids/model/classic.wgsl", "sims/boids/model/extended.wgsl"]),
    ("sims/boids/", "rank", &["sims/boids/sort/rank_counted.wgsl", "sims/boids/sort/rank_none.wgsl"]),
    ("sims/boids/", "storage", &["sims/boids/search/coherent.wgsl", "sims/boids/search/scattered.wgsl"]),
    ("sims/boids/", "tile", &["sims/boids/search/naive_direct.wgsl", "sims/boids/search/naive_shared.wgsl"]),
    (
        "sims/boids/",
        "walk",
        &[
            "sims/boids/search/walk_any_rows.wgsl",
            "sims/boids/search/walk_nine_rows.wgsl",
            "sims/boids/search/walk_shared.wgsl",
        ],
    ),
    ("sims/lattice/", "precision", &["sims/lattice/precision/f16.wgsl", "sims/lattice/precision/f32.wgsl"]),
    ("sims/lattice/", "storage", &["sims/lattice/storage/compact.wgsl", "sims/lattice/storage/full.wgsl"]),
    ("sims/shallow/", "coupling", &["sims/shallow/coupling/driven.wgsl", "sims/shallow/coupling/none.wgsl"]),
    (
        "sims/shallow/",
        "faces",
        &["sims/shallow/march/limited.wgsl", "sims/shallow/march/ocean.wgsl", "sims/shallow/march/smoothed.wgsl"],
    ),
    ("sims/shallow/", "heights", &["sims/shallow/view/heights/padded.wgsl", "sims/shallow/view/heights/pairs.wgsl"]),
    ("sims/shallow/", "march", &["sims/shallow/march/hancock.wgsl", "sims/shallow/march/kp07.wgsl"]),
    ("sims/shallow/", "shore", &["sims/coast/shore.wgsl", "sims/shallow/view/calm.wgsl"]),
];

/// One entry point of one variant, with a value for each override.
pub(crate) struct Stage {
    pub(crate) shader: Parsed,
    pub(crate) kind: naga::ShaderStage,
    pub(crate) entry: String,
}

/// Every file that has an entry point, with every choice for its slots.
pub(crate) fn sources() -> Vec<Source> {
    let roots =
        embedded_shaders().into_iter().filter(|(_, text)| text.contains("@compute") || text.contains("@vertex"));
    let fills_a_slot = |path: &str| SLOTS.iter().any(|(_, _, choices)| choices.contains(&path));
    let variants = |(path, _): (&'static str, _)| match path.starts_with("course/") {
        true if fills_a_slot(path) => Vec::new(),
        // The course has a grid of its own, and no counting sort.
        true => with_slots_filled(
            Source::new(path).variant("rank", "sims/boids/sort/rank_none.wgsl"),
            vec![path],
            vec!["rank"],
        ),
        false => with_slots_filled(Source::new(path), vec![path], Vec::new()),
    };
    roots.flat_map(variants).collect()
}

/// Follows the includes of the `unread` files, and branches at each slot that is not yet among the `filled`.
fn with_slots_filled(source: Source, mut unread: Vec<&'static str>, filled: Vec<&'static str>) -> Vec<Source> {
    while let Some(path) = unread.pop() {
        let text = *TEXTS.get(path).expect(path);
        let includes = || text.lines().filter_map(|line| line.strip_prefix("#include ")).map(str::trim);
        let Some(slot) = includes().filter_map(|target| target.strip_prefix('$')).find(|slot| !filled.contains(slot))
        else {
            unread.extend(includes().filter(|target| !target.starts_with('$')).map(|target| target.trim_matches('"')));
            continue;
        };
        let (_, _, choices) = SLOTS
            .iter()
            .find(|(folder, name, _)| path.starts_with(folder) && *name == slot)
            .unwrap_or_else(|| panic!("{path} includes ${slot}. Add that slot and its files to SLOTS"));
        let fill_with = |&choice: &&'static str| {
            let unread = [&unread[..], &[path, choice]].concat();
            with_slots_filled(source.clone().variant(slot, choice), unread, [&filled[..], &[slot]].concat())
        };
        return choices.iter().flat_map(fill_with).collect();
    }
    vec![source]
}

/// The stages of a source: once with every switch off, and once with every switch on.
pub(crate) fn stages(source: &Source) -> Vec<Stage> {
    stages_in(&ShaderLibrary::default(), source)
}

pub(super) fn stages_in(library: &ShaderLibrary, source: &Source) -> Vec<Stage> {
    let ir = Parsed::from_library(library, source).unwrap_or_else(|error| panic!("{error}")).ir;
    let is_switch = |constant: &naga::Override| ir.types[constant.ty].inner.scalar() == Some(naga::Scalar::BOOL);
    let unset = || ir.overrides.iter().map(|(_, constant)| constant).filter(|constant| constant.init.is_none());
    let settings: &[bool] = if unset().any(is_switch) { &[false, true] } else { &[false] };
    let mut stages = Vec::new();
    for &is_on in settings {
        let specialised = unset().fold(source.clone(), |source, constant| {
            let name = constant.name.clone().expect("overrides have names").leak();
            source.set(name, if is_switch(constant) { is_on.into() } else { typical_value(name, is_on) })
        });
        for point in &ir.entry_points {
            let shader = Parsed::from_library(library, &specialised).unwrap();
            stages.push(Stage { shader, kind: point.stage, entry: point.name.clone() });
        }
    }
    stages
}

/// A size, or for any other override the first of its choices or a later one.
fn typical_value(name: &str, takes_later_choice: bool) -> u32 {
    match name {
        "BLOCK_SIZE" | "BATCH" => 128,
        "WIDTH" => 16,
        "HEIGHT" | "DEPTH" | "BINS" | "TWELFTHS" => 8,
        "PLAIN_VERTICES" | "DETAILED_VERTICES" | "PORTION_VERTICES" => 36,
        "STATES" => 2,
        "SHARES" => 3,
        "NEAREST" => 1 + 15 * u32::from(takes_later_choice),
        "LANES" => 1 + u32::from(takes_later_choice),
        _ => takes_later_choice.into(),
    }
}
