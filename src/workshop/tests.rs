//! The course's exercises, and the loop of reloading, checking, marking and timing.

use super::*;
use crate::bench::CheckResult;
use crate::gpu::testing::portable_gpu;
use crate::gpu::{Gpu, ShaderLibrary};
use crate::playback::Playback;
use crate::scene::Scene;
use crate::sims::{assignments, exercises, keys_that_run, simulations_using};

const RULES: &str = "sims/boids/rules.wgsl";

fn verdict_of(shaders: ShaderLibrary) -> Verdict {
    let check = ChangeCheck::new(&portable_gpu().with_shaders(shaders));
    finish(|| check.advance(), |_| ()).unwrap()
}

fn first_to_differ(verdict: &Verdict) -> &'static str {
    let Verdict::Differs(_, differing) = verdict else { panic!("{verdict}") };
    differing[0].quantity
}

/// Each mistake replaces a piece of the model answer, and names the first quantity that must then differ.
fn assert_teaches(name: &str, skeleton_differs_in: &str, mistakes: [[&str; 3]; 2]) {
    let exercise = exercises().find(|exercise| exercise.name == name).unwrap();
    let verdict = |text: &str| verdict_of(library_for(exercise, None, text));
    let skeleton = crate::gpu::built_in_shader(exercise.files.skeleton).unwrap();
    assert_eq!(first_to_differ(&verdict(skeleton)), skeleton_differs_in);
    let answer = verdict(exercise.model_answer());
    assert!(answer.has_passed(), "{answer}");
    for [right, wrong, quantity] in mistakes {
        assert!(exercise.model_answer().contains(right), "the answer no longer has {right}");
        assert_eq!(first_to_differ(&verdict(&exercise.model_answer().replace(right, wrong))), quantity, "{wrong}");
    }
}

#[test]
fn the_naive_search_catches_a_boid_that_counts_itself_and_a_rule_with_the_wrong_radius() {
    let mistakes = [["i == index || ", "", "neighbours"], ["radii_squared.z", "radii_squared.x", "velocity"]];
    assert_teaches("naive-search", "neighbours", mistakes);
}

#[test]
fn the_cell_keys_catch_a_forgotten_origin_and_a_cell_that_is_rounded_to_the_nearest() {
    assert_teaches("cell-keys", "key", [[" - grid.origin", "", "key"], ["floor(", "round(", "key"]]);
}

#[test]
fn the_cell_ranges_catch_stale_ranges_and_an_end_that_is_one_short() {
    let clearing = "    cell_start[key] = 0u;\n    cell_end[key] = 0u;\n";
    let mistakes = [[clearing, "", "range of an empty cell"], ["] = slot + 1u", "] = slot", "end of a cell"]];
    assert_teaches("cell-ranges", "start of a cell", mistakes);
}

#[test]
fn the_scattered_search_catches_a_slot_taken_for_an_index_and_cells_beyond_the_grid() {
    let mistakes = [
        ["order[slot] != index", "slot != index", "neighbours"],
        ["min(home + 1, grid.cells - 1)", "home + 1", "boids from beyond 27 cells"],
    ];
    assert_teaches("scattered-search", "neighbours", mistakes);
}

#[test]
fn the_coherent_reorder_catches_a_permutation_the_wrong_way_round_and_a_search_of_the_old_order() {
    let backwards =
        ["sorted_boids[slot] = boids[order[slot]]", "sorted_boids[order[slot]] = boids[slot]", "boid at a slot"];
    assert_teaches(
        "coherent-reorder",
        "boid at a slot",
        [backwards, ["me, sorted_boids[", "me, boids[", "neighbours"]],
    );
}

#[test]
fn the_workgroup_memory_catches_a_missing_barrier_and_a_last_tile_that_is_taken_as_full() {
    let no_barrier = ["workgroupBarrier(); // The tile is full.", "", "neighbours"];
    let mistakes = [no_barrier, ["min(BLOCK_SIZE, end - start)", "BLOCK_SIZE", "neighbours"]];
    assert_teaches("workgroup-memory", "neighbours", mistakes);
}

#[test]
fn the_water_flux_catches_a_pressure_without_its_half_and_wave_speeds_that_are_not_limited_by_zero() {
    let unlimited =
        ["max(max(left.u + celerity.x, right.u + celerity.y), 0.0)", "max(left.u + celerity.x, right.u + celerity.y)"];
    let [right, wrong] = unlimited;
    assert_teaches("water-flux", "depth", [["0.5 * g", "g", "depth"], [right, wrong, "depth"]]);
}

fn small_flock(keys: &str) -> Scene {
    let mut scene = Scene::open("classic").unwrap();
    scene.set_all(assignments("count=200 half_width=14").chain(assignments(keys))).unwrap();
    scene
}

/// The main file of each kernel in a step.
fn kernels_of(gpu: &Gpu, scene: &Scene) -> Vec<&'static str> {
    let mut run = Playback::new(gpu, scene.clone()).unwrap();
    run.time_next_step();
    run.advance(1).unwrap();
    run.kernels().iter().map(|(_, kernel)| kernel.0.path()).collect()
}

#[test]
fn an_edit_selects_its_kernel_in_place_of_the_tuned_one_for_the_original_too() {
    let (gpu, scene) = (portable_gpu(), small_flock(""));
    let search = |shaders: ShaderLibrary| *kernels_of(&gpu.with_shaders(shaders), &scene).last().unwrap();
    let edit = |path| ShaderLibrary::with_change(path, "//", "// Edited.");
    let [paired, plain] = ["sims/boids/paired/search.wgsl", "sims/boids/search/grid_search.wgsl"];
    assert_eq!([ShaderLibrary::default(), edit(RULES), edit(RULES).original()].map(search), [paired, plain, plain]);
    assert_eq!([edit("sims/boids/paired/radix.wgsl"), edit("sims/boids/view/look.wgsl")].map(search), [paired; 2]);
}

#[test]
fn a_flipped_rule_differs_and_is_marked_at_just_the_boids_that_it_moves() {
    let flipped = || ShaderLibrary::with_change(RULES, "separation -= offset", "separation += offset");
    let verdict = verdict_of(flipped());
    assert_eq!(first_to_differ(&verdict), "velocity");
    let record = verdict.record(&flipped(), true);
    assert_eq!((record.changed, record.check), (vec![RULES.to_owned()], CheckResult::Failed));
    assert!(record.diff.unwrap().contains("\n+            (*seen).separation += offset;\n"));

    let gpu = portable_gpu().with_shaders(flipped());
    let mut run = Playback::new(&gpu, small_flock("search=naive")).unwrap();
    let positions = run.field("position").unwrap().values;
    let positions: Vec<glam::Vec3> = positions.chunks(3).map(glam::Vec3::from_slice).collect();
    let is_crowded =
        |id: &u32| positions.iter().filter(|other| other.distance(positions[*id as usize]) < 3.0).count() > 1;
    let crowded: Vec<u32> = (0..200).filter(is_crowded).collect();
    let differences = Differences::find(&gpu, &run.snapshot().unwrap()).unwrap();
    assert!((20..180).contains(&crowded.len()));
    assert_eq!(differences, Differences { marked: crowded.clone(), differing: crowded.len(), compared: 200 });

    run.locate(&crowded).unwrap();
    gpu.wait(None).unwrap();
    assert_eq!(run.locate(&crowded).unwrap(), crowded.iter().map(|&id| positions[id as usize]).collect::<Vec<_>>());
}

#[test]
fn a_wrong_flux_is_marked_at_the_cells_beside_the_dam() {
    let exercise = exercises().last().unwrap();
    let gpu =
        portable_gpu().with_shaders(library_for(exercise, None, &exercise.model_answer().replace("+ spreading", "")));
    let mut scene = Scene::open(exercise.shown_scene().0).unwrap();
    scene.set_all(exercise.shown_scene().1).unwrap();
    let mut run = Playback::new(&gpu, scene).unwrap();
    let differences = Differences::find(&gpu, &run.snapshot().unwrap()).unwrap();
    assert_eq!((&differences.marked[..], differences.compared), (&[174, 175][..], 400));
    assert!(run.locate(&differences.marked).unwrap().iter().all(|place| (place.x - 70.0).abs() < 0.3));
}

#[test]
fn a_file_that_no_case_runs_has_not_passed() {
    for path in ["sims/boids/view/colour.wgsl", "render/develop.wgsl", "course/given/flux.wgsl"] {
        let shaders = || ShaderLibrary::with_change(path, "//", "// Edited.");
        let verdict = verdict_of(shaders());
        assert!(matches!(&verdict, Verdict::Unchecked(files) if files == &[path]), "{verdict}");
        assert_eq!(verdict.record(&shaders(), false).check, CheckResult::Failed);
    }
}

#[test]
fn a_kernel_that_the_device_refuses_is_reported_and_leaves_the_device_usable() {
    let exercise = exercises().nth(1).unwrap();
    for (right, wrong, words) in [
        ("fn write_keys", "fn keys_of", "write_keys"),
        ("indices", "indexes", "`indexes`, which nothing provides"),
        ("keys: array<u32>", "keys: array<u32, 99999>", "refuses to run"),
    ] {
        let gpu =
            portable_gpu().with_shaders(library_for(exercise, None, &exercise.model_answer().replace(right, wrong)));
        let Err(crate::Error::Input(message)) = start_with_edits(&gpu, &small_flock(exercise.keys)) else {
            panic!("{wrong}")
        };
        assert!(message.starts_with("course/2_cell_keys.wgsl:") && message.contains(words), "{message}");
        gpu.check().unwrap();
    }
}

#[test]
fn a_race_times_each_pass_of_both_versions_from_the_same_state() {
    let exercise = exercises().nth(4).unwrap();
    let gpu = portable_gpu().with_shaders(library_for(exercise, None, exercise.model_answer()));
    let mut race = Race::new(&gpu, Playback::new(&gpu, small_flock(exercise.keys)).unwrap().snapshot().unwrap());
    let result = finish(|| race.advance(), |_| ()).unwrap();
    let passes: Vec<&str> = result.rows.iter().map(|(pass, _)| pass.as_str()).collect();
    assert_eq!(passes, ["cell keys", "radix sort", "cell starts", "reorder", "search", "whole step"]);
    assert!(result.rows.iter().flat_map(|(_, times)| times).all(|time| time.is_some_and(|time| time.median > 0.0)));
    assert_eq!(result.rows[5].1, [Some(result.own), Some(result.to_beat)]);
}

#[test]
fn the_model_answer_for_the_flux_damps_dispersive_waves_no_more_than_shoals_own_flux() {
    let exercise = exercises().find(|exercise| exercise.name == "water-flux").unwrap();
    let answer = format!("{}\n// Edited.", exercise.model_answer());
    let gpus = [portable_gpu(), portable_gpu().with_shaders(library_for(exercise, None, &answer))];
    let [own, of_answer] = gpus.map(|gpu| {
        let mut scene = Scene::open("pond").unwrap();
        scene.set_all([("terrain.resolution", "96")]).unwrap();
        let mut pond = Playback::new(&gpu, scene).unwrap();
        pond.advance_to(1.0).unwrap();
        pond.field("depth").unwrap().values
    });
    let worst = own.iter().zip(&of_answer).map(|(own, of_answer)| (own - of_answer).abs()).fold(0.0, f32::max);
    assert!(worst < 1e-5, "the depths differ by {worst} m");
}

#[test]
fn every_scene_and_key_that_the_workshop_offers_exists() {
    for exercise in exercises() {
        let (name, keys) = exercise.shown_scene();
        Scene::open(name).unwrap().set_all(keys).unwrap();
        for kind in [wgpu::DeviceType::DiscreteGpu, wgpu::DeviceType::IntegratedGpu, wgpu::DeviceType::Cpu] {
            assert_eq!(
                exercise.timed_scene(&portable_gpu().posing_as(kind)).unwrap().simulation(),
                exercise.simulation
            );
        }
    }
    for (path, _) in editable_shaders() {
        let Some(&simulation) = simulations_using(path).first() else { continue };
        let mut scene = Scene::defaults(&crate::sims::entry(simulation).unwrap().schema);
        scene.set_all(assignments(keys_that_run(simulation, path).unwrap_or_default())).expect(path);
        assert!(crate::gpu::built_in_shader(crate::sims::main_shader(simulation)).is_some());
    }
}
