//! The kernels against their twin, and the lattice as the window drives it. `tests/lattice.rs` has the physics.

use glam::{DVec3, Vec3};

use super::check::{BALL, PACK, Pair};
use super::solver::uniforms;
use super::view::Look;
use super::*;
use crate::Playback;
use crate::capture::screenshot;
use crate::gpu::testing::{Mirrored, gpu, own_gpu, portable_gpu};
use crate::render::{Ray, Viewport};
use crate::sims::twin::{Twinned, assert_agree};

fn scene(keys: &str) -> Scene {
    check::scene_with(keys).unwrap()
}

fn start(gpu: &Gpu, keys: &str) -> Lattice {
    Lattice::with_keys(gpu, keys).unwrap()
}

#[test]
fn each_collision_and_each_kind_of_face_follows_the_twin_within_default_limits() {
    for case in check::cases().into_iter().filter(|case| case.needs.is_empty()) {
        assert_agree((case.run)(&portable_gpu()), &case.name);
    }
}

#[test]
fn loading_before_the_marks_arrive_follows_the_twin() {
    let tunnel = "initial = 'inflow'; boundary = { west = 'inlet', east = 'outlet', south = 'wall', north = 'belt' }";
    let gpu = crate::gpu::testing::own_gpu(true).posing_as(wgpu::DeviceType::DiscreteGpu);
    for layout in ["slabs = 2", "storage = 'compact'"] {
        let keys = format!("size = [12, 7, 6]; {layout}; {BALL}; {tunnel}");
        let solids = start(&gpu, &keys).geometry.solids;
        assert!((1..solids.cells() / 10).contains(&(solids.cells() - solids.fluid_cells())));
        let mut pair = Pair::new(&gpu, &keys).unwrap();
        check::BATCHES.iter().for_each(|&steps| assert_agree(pair.compare_after(steps), &keys));
    }
}

#[test]
fn half_precision_is_refused_without_the_feature() {
    let keys = "size = [13, 7, 5]; precision = 'f16'";
    assert!(load(&portable_gpu(), &scene(keys)).is_err_and(|error| error.to_string().contains("f32")));
}

#[test]
fn slabs_and_compact_storage_give_the_uncut_flow_at_every_step() {
    let keys = format!("size = [11, 6, 7]; initial = 'taylor-green'; force = [1e-4, 0, 2e-4]; {PACK}");
    let mut all =
        ["", "slabs = 3", "storage = 'compact'"].map(|layout| start(&portable_gpu(), &format!("{layout}; {keys}")));
    for _ in 0..6 {
        all.iter_mut().for_each(|lattice| lattice.take_steps(1).unwrap());
        let [uncut, cut, compact] = all.each_ref().map(|lattice| lattice.fluid().unwrap());
        assert!(
            [cut, compact].iter().all(|other| other.iter().zip(&uncut).all(|(&a, &b)| check::distance(a, b) < 2e-8))
        );
    }
}

#[test]
fn painting_on_either_step_leaves_the_rest_of_the_flow_alone_and_erasing_leaves_still_fluid() {
    let mut painted = scene("size = [24, 16, 1]; initial = 'taylor-green'");
    let mut lattice = start(&portable_gpu(), "size = [24, 16, 1]; initial = 'taylor-green'");
    let [near, far] = [6 * 24 + 8, 12 * 24 + 20];
    for (steps, tool, x) in [(3, "paint", 8.5), (1, "erase", 8.5), (2, "paint", 9.5)] {
        lattice.take_steps(steps).unwrap();
        let before = lattice.fluid().unwrap();
        lattice.brush.radius = 0.2;
        for y in [5.0, 8.0] {
            let ray = Ray { origin: Vec3::new(x, y, 9.0), direction: Vec3::NEG_Z, focus: 1.0 };
            lattice.use_tool(Some((tool, ray)), &mut painted.edits).unwrap();
        }
        lattice.use_tool(None, &mut painted.edits).unwrap();
        lattice.apply(&painted).unwrap();
        let after = lattice.fluid().unwrap();
        assert_eq!(
            (lattice.geometry.solids.at(near), after[near], after[far]),
            (tool == "paint", (1.0, DVec3::ZERO), before[far])
        );
    }
    assert_eq!(painted.edits.len(), 3);
    // With the links laid right, the new walls neither leak nor make fluid.
    let mass = |lattice: &Lattice| lattice.fluid().unwrap().iter().map(|cell| cell.0).sum::<f64>();
    let before = mass(&lattice);
    lattice.take_steps(41).unwrap();
    assert!((mass(&lattice) - before).abs() < 1e-5 && lattice.reading.force.length() > 1e-4);
}

#[test]
fn settings_that_cannot_work_are_refused_with_their_cure() {
    let tunnel = "boundary = { west = 'inlet', east = 'outlet' }";
    for (keys, cure) in [
        (format!("inflow = 0.5; {tunnel}"), "set reynolds"),
        (format!("reynolds = 1e5; {tunnel}"), "smagorinsky = 0.17"),
        ("reynolds = 100".into(), "needs a speed"),
        ("boundary.top = 'wall'".into(), "Make boundary.bottom"),
        ("boundary = { west = 'inlet', east = 'wall' }".into(), "no way out"),
        ("boundary = { bottom = 'wall', top.slide = [0, 0, 0.1] }".into(), "z part"),
        ("size = [2000, 2000, 2000]".into(), "largest cube"),
        ("size = [200, 200, 200]; slabs = 2".into(), "slabs = 5"),
        ("size = [8, 8, 2]; slabs = 3".into(), "2 layers"),
        ("geometry = { body = 'sphere', scale = 9 }".into(), "every cell is solid"),
    ] {
        let refusal = load(&portable_gpu(), &scene(&keys)).err().expect(&keys).to_string();
        assert!(refusal.contains(cure), "{refusal}");
    }
}

#[test]
fn a_run_that_diverges_stops_and_one_that_converges_stops_at_the_same_step_however_it_is_driven() {
    let gpu = own_gpu(true);
    let mut runaway = Playback::new(&gpu, scene("size = [4, 4, 1]; force = [0.01, 0, 0]")).unwrap();
    runaway.keep_series();
    let message = runaway.advance(5000).and_then(|()| runaway.finish()).unwrap_err().to_string();
    assert!(message.contains("blew up") && message.contains("Lower the force") && runaway.steps() < 5000, "{message}");
    assert!(runaway.advance(1).is_err() && runaway.simulation().legend().is_none());

    let steps = [7, 100_000].map(|stride| {
        let keys =
            "size = [2, 6, 1]; force = [1e-5, 0, 0]; converge = 1e-4; boundary = { south = 'wall', north = 'wall' }";
        let mut channel = Playback::new(&gpu, scene(keys)).unwrap();
        channel.keep_series();
        while !channel.has_converged() {
            channel.advance(stride).unwrap();
        }
        let (_, permeability) = channel.measurements().unwrap().remove(0);
        // The mean of a parabola over six cell centres.
        assert!((permeability / (3.0 + 1.0 / 24.0) - 1.0).abs() < 2e-4, "{permeability}");
        channel.steps()
    });
    assert_eq!(steps[0], steps[1]);
}

#[test]
fn a_permeability_that_cannot_be_trusted_is_warned_of() {
    let tunnel = "boundary = { west = 'inlet', east = 'outlet' }";
    for (keys, warning) in [
        ("force = [1e-5, 0, 0]; geometry = { body = 'cylinder', scale = 1.5 }".to_owned(), Some("along x")),
        (format!("sponge = 3; {tunnel}"), Some("sponge = 0")),
        (format!("sponge = 3; geometry.body = 'cylinder'; {tunnel}"), None),
    ] {
        let notices = start(&portable_gpu(), &format!("size = [30, 8, 1]; {keys}")).notices();
        assert!(warning.map_or(notices.is_empty(), |words| notices.concat().contains(words)), "{keys}: {notices:?}");
    }
}

#[test]
fn a_sample_that_is_one_fifth_pore_takes_under_half_the_memory_in_compact_storage() {
    let bytes = |layout: &str| {
        start(&gpu(), &format!("size = [32, 32, 32]; geometry = {{ body = 'pack', porosity = 0.2 }}; {layout}"))
            .solver
            .memory
            .bytes()
    };
    let (full, compact) = (bytes(""), bytes("storage = 'compact'"));
    assert!(
        2 * compact < full && full < 81 * 32 * 32 * 32 && bytes("precision = 'f16'") < 43 * 32 * 32 * 32,
        "{compact} of {full}"
    );
}

fn picture(playback: &mut Playback) -> Vec<[u8; 4]> {
    let camera = playback.opening_camera();
    screenshot(
        &portable_gpu(),
        playback,
        &mut crate::render::Viewport::new(&portable_gpu(), [96, 64], camera).unwrap(),
        0.0,
    )
    .unwrap()
    .pixels
}

#[test]
fn each_part_of_the_picture_shows_and_none_changes_the_flow() {
    let keys = format!(
        "size = [20, 12, 12]; reynolds = 60; initial = 'inflow'; slabs = 2; view.show = 'none'; {BALL}; boundary = {{ west = 'inlet', east = 'outlet' }}"
    );
    let [mut plain, mut shown] = [(); 2].map(|()| Playback::new(&portable_gpu(), scene(&keys)).unwrap());
    let mut pictures = vec![picture(&mut shown)];
    for (key, value) in [
        ("lines", "smoke"),
        ("vortices", "true"),
        ("cut", "true"),
        ("lines", "streamlines"),
        ("show", "speed"),
        ("show", "pressure"),
        ("show", "vorticity"),
        ("axis", "z"),
        ("position", "0.8"),
    ] {
        shown.advance(30).unwrap();
        pictures.push(picture(&mut shown));
        shown.set(&format!("view.{key}"), value).unwrap();
        shown.advance(if value == "smoke" { 60 } else { 0 }).unwrap();
        let changed =
            picture(&mut shown).iter().zip(&pictures[pictures.len() - 1]).filter(|(now, before)| now != before).count();
        assert!(changed > 20, "view.{key} = {value} changes {changed} pixels");
    }
    plain.advance(shown.steps()).unwrap();
    assert!(plain.field("velocity") == shown.field("velocity"));
}

#[test]
fn surfaces_drawn_in_portions_are_those_drawn_at_once() {
    let keys =
        format!("size = [20, 12, 12]; initial = 'inflow'; view = {{ lines = 'streamlines', show = 'speed' }}; {BALL}");
    let [at_once, in_portions] = [None, Some(3 * 101)].map(|vertices| {
        let gpu = portable_gpu().with_pass_vertices(vertices);
        let mut playback = Playback::new(&gpu, scene(&keys)).unwrap();
        let mut viewport = Viewport::new(&gpu, [96, 64], playback.opening_camera()).unwrap();
        screenshot(&gpu, &mut playback, &mut viewport, 0.0).unwrap()
    });
    assert!(at_once == in_portions);
}

#[test]
fn smoke_drifts_in_a_forced_flow_that_is_drawn_only_at_its_end() {
    let keys =
        "size = [48, 32, 1]; force = [2e-4, 0, 0]; view.show = 'none'; view.lines = 'smoke'; view.line_count = 8";
    let mut drifting = Playback::new(&portable_gpu(), scene(keys)).unwrap();
    let mut still = Playback::new(&portable_gpu(), scene(keys)).unwrap();
    drifting.keep_series();
    drifting.advance(600).unwrap();
    let changed = picture(&mut drifting).iter().zip(picture(&mut still)).filter(|(now, before)| *now != before).count();
    assert!(changed > 200, "{changed}");
}

#[test]
fn a_slice_has_the_colours_of_its_legend() {
    let keys = "size = [8, 8, 1]; viscosity = 2; inflow = 0.1; boundary = { south = 'wall', north = 'belt' }";
    let mut shear = Playback::new(&portable_gpu(), scene(keys)).unwrap();
    shear.advance(300).unwrap();
    let (legend, middle) = (shear.simulation().legend().unwrap(), picture(&mut shear)[32 * 96 + 48]);
    let [red, green, blue, _] = legend.palette.stops::<3>()[1];
    let expected = egui::Color32::from(egui::Rgba::from_rgb(red, green, blue)).to_array();
    assert!(
        legend.labels[1] == "0.05" && middle.iter().zip(expected).all(|(ours, theirs)| ours.abs_diff(theirs) < 5),
        "{middle:?}"
    );
}

#[test]
fn the_uniforms_match_their_shaders() {
    let lattice = start(&portable_gpu(), "size = [2, 2, 2]");
    let source = |path| lattice.solver.memory.source(path, &lattice.solver.memory.slabs[0]);
    let (lay, read) = (source("sims/lattice/lay.wgsl").set("STARTS", true), source("sims/lattice/read.wgsl"));
    [
        uniforms::Face::assert_matches,
        uniforms::Flow::assert_matches,
        uniforms::Slab::assert_matches,
        Start::assert_matches,
    ]
    .iter()
    .for_each(|check| check(&lay));
    instruments::Run::assert_matches(&read);
    instruments::Fluid::assert_matches(&read);
    Look::assert_matches(&source("sims/lattice/view/fields.wgsl"));
}
