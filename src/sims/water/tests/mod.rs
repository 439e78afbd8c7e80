//! Tools, edits and instruments on running water.

mod ocean;
mod soil;
mod waves;

use glam::{Vec2, Vec3, vec2};

use crate::gpu::Gpu;
use crate::gpu::testing::{own_gpu, portable_gpu};
use crate::playback::Playback;
use crate::render::Ray;
use crate::scene::Scene;

/// 48 by 24 cells of a metre, with a sea 2 m deep in the west that shelves up to dry land at x = 24.
const SHORE: &str = "terrain = { extent = [48, 24], resolution = 48 }
    initial.level = 0
    [[shape]]
    form = 'ramp'
    from = [0, 0]
    to = [48, 24]
    bed = -2
    bed_to = 2";

fn start(gpu: &Gpu, keys: &str) -> Playback {
    Playback::new(gpu, Scene::parse(&format!("simulation = 'water'\n{keys}"), ".".as_ref()).unwrap()).unwrap()
}

fn at(water: &Playback, field: &str, x: usize, y: usize) -> f32 {
    water.field(field).unwrap().values[y * 48 + x]
}

/// Seen from straight above, from where the brush reaches 2.1 m and builds 1.26 m high.
fn hold(water: &mut Playback, tool: &str, places: &[Vec2]) {
    let rays = places.iter().map(|place| Ray {
        origin: place.extend(150.0),
        direction: Vec3::new(1e-6, 1e-6, -1.0),
        focus: 150.0,
    });
    rays.for_each(|ray| act(water, Some((tool, ray))));
}

fn act(water: &mut Playback, tool: Option<(&str, Ray)>) {
    let mut edits = water.scene().edits.clone();
    water.use_tool(tool, &mut edits).unwrap();
    water
        .change(|scene| {
            scene.edits = edits;
            Ok(())
        })
        .unwrap();
}

fn stroke(water: &mut Playback, tool: &str, places: &[Vec2]) {
    hold(water, tool, places);
    act(water, None);
}

/// The budget's line for springs and tools, once the budget has been seen to close.
fn poured(water: &mut Playback) -> f64 {
    water.measurements().unwrap();
    let (_, budget) = water.simulation().facts().pop().unwrap();
    let line = |key: &str| budget[key].as_f64().unwrap();
    assert!(line("unexplained").abs() < 1e-5 * line("now"), "{budget}");
    line("sources")
}

#[test]
fn a_painted_sea_wall_keeps_the_land_dry_until_it_is_broken_and_is_saved_with_the_scene() {
    let gpu = portable_gpu();
    // The surge climbs to 1.6 m against the wall, which the brush's usual height would let over.
    let mut water = start(&gpu, &format!("boundary.west.level = 0.6\nmanning = 0.05\nbrush.strength = 1.5\n{SHORE}"));
    stroke(&mut water, "wall", &[vec2(26.0, -3.0), vec2(25.0, 12.0), vec2(26.0, 27.0)]);
    assert_eq!(water.scene().edits.len(), 2, "a stroke is one edit");
    let walled = water.field("bed").unwrap();
    water.advance_to(20.0).unwrap();
    assert!(at(&water, "max_depth", 23, 12) > 0.5 && (0..24).all(|y| at(&water, "max_depth", 28, y) == 0.0));

    let saved = Playback::new(&gpu, Scene::parse(&water.scene().to_toml(), ".".as_ref()).unwrap()).unwrap();
    assert!(saved.field("bed").unwrap() == walled);
    stroke(&mut water, "break", &[vec2(25.0, 12.0)]);
    water.advance_to(30.0).unwrap();
    assert!(at(&water, "max_depth", 28, 12) > 0.05);
    water
        .change(|scene| {
            scene.edits.pop();
            Ok(())
        })
        .unwrap();
    assert!(water.field("bed").unwrap() == walled, "undoing the breach mends the wall");
    assert!(poured(&mut water) < 0.0, "the mended wall took the place of water");
}

#[test]
fn each_tool_does_what_its_name_says_and_the_budget_still_closes() {
    let (gpu, sea, land) = (portable_gpu(), vec2(8.5, 12.5), vec2(36.5, 12.5));
    let after = |tool: &str, places: &[Vec2], held: bool| {
        let mut water = start(&gpu, SHORE);
        if held {
            hold(&mut water, tool, places)
        } else {
            stroke(&mut water, tool, places)
        }
        water.advance(12).unwrap();
        (poured(&mut water), water)
    };
    let (_, still) = after("gauge", &[sea], false);
    let [sea_bed, land_bed] = [8, 36].map(|x| at(&still, "bed", x, 12));
    let current = |water: &Playback| water.field("discharge_x").unwrap().values.into_iter().fold(0.0, f32::max);
    assert!(current(&still) < 1e-4 && still.simulation().marks()[0].label.starts_with("g1: level"));

    let (gained, rippled) = after("stone", &[sea], false);
    assert!(gained.abs() < 0.2 && current(&rippled) > 0.1 && rippled.scene().edits.len() == 1, "{gained}");
    assert_eq!(after("stone", &[vec2(44.0, 12.0)], false).0, 0.0, "a stone on dry land makes no water");
    let (gained, mut pouring) = after("pour", &[land], true);
    assert!(gained > 0.5 && at(&pouring, "depth", 36, 12) > 0.01);
    act(&mut pouring, None);
    pouring.advance(5).unwrap();
    assert!((poured(&mut pouring) - gained).abs() < 1e-5, "letting go stops it");
    assert!(
        after("drain", &[sea], true).0 < -0.5
            && after("outlet", &[sea], false).0 < -0.5
            && after("spring", &[land], false).0 > 0.1
    );
    assert!(at(&after("raise", &[land], false).1, "bed", 36, 12) > land_bed + 1.0);
    assert!(at(&after("house", &[land], false).1, "bed", 36, 12) > land_bed + 0.5);
    assert!(at(&after("dig", &[land], false).1, "bed", 36, 12) < land_bed - 0.5);
    assert!(
        current(&after("waves", &[sea], false).1) > 0.05
            && current(&after("waves", &[vec2(8.0, 2.0), vec2(8.0, 22.0)], false).1) > 0.05
    );

    let (gained, shaken) = after("quake", &[vec2(6.0, 2.0), vec2(6.0, 22.0)], false);
    assert!(gained.abs() < 1e-3 && at(&shaken, "bed", 8, 12) > sea_bed + 0.2 && current(&shaken) > 0.1, "{gained}");
    let (_, cut) = after("section", &[vec2(0.0, 12.0), vec2(48.0, 12.0)], false);
    let [surface, bed] = &cut.simulation().charts()[0].curves[..] else { panic!("a section has two curves") };
    assert!(surface.points[..24].iter().all(|point| point[1].abs() < 1e-4) && surface.points[24..] == bed.points[24..]);
}

#[test]
fn a_belt_of_mangroves_holds_a_wave_back() {
    let depths = [false, true].map(|planted| {
        let mut water = start(&portable_gpu(), &format!("boundary.west.wave = 0.5\n{SHORE}"));
        if planted {
            stroke(&mut water, "roughen", &[vec2(24.0, 0.0), vec2(24.0, 24.0)]);
        }
        water.advance_to(12.0).unwrap();
        at(&water, "max_depth", 30, 12)
    });
    assert!(depths[0] > 0.1 && depths[1] < 0.7 * depths[0], "{depths:?}");
}

#[test]
fn gauges_record_what_they_are_asked_to_and_keep_their_history_when_another_is_placed() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("lab.csv"), "time;a;b\r\n0;1,5;20\r\n1;2,5;30\r\n").unwrap();
    let measured =
        format!("measured = {:?}\nmeasured_column = 3\nmeasured_scale = 0.01", folder.path().join("lab.csv"));
    let gauges = ["level", "depth", "speed"]
        .map(|records| format!("\n[[gauge]]\nx = 6.5\ny = 3.5\nrecords = '{records}'\n{measured}"));
    let mut water = start(&portable_gpu(), &format!("boundary.west.wave = 0.3\n{SHORE}{}", gauges.concat()));
    water.keep_series();
    water.advance(40).unwrap();
    let found: Vec<f64> = water.measurements().unwrap().into_iter().skip(2).map(|(_, value)| value).collect();
    let [bed, depth, discharge] = ["bed", "depth", "discharge_x"].map(|field| f64::from(at(&water, field, 6, 3)));
    assert!(
        discharge > 0.1 && found.iter().zip([bed + depth, depth, discharge / depth]).all(|(a, b)| (a - b).abs() < 1e-5),
        "{found:?}"
    );
    assert_eq!(water.simulation().measures()[2].charted.as_ref().unwrap().measured[..], [[0.0, 0.2], [1.0, 0.3]]);

    let history = water.history(3);
    stroke(&mut water, "gauge", &[vec2(3.0, 3.0)]);
    assert!(history.len() > 3 && water.history(3) == history && water.history(5).is_empty());
}

#[test]
fn tracers_drift_with_the_current() {
    let gpu = portable_gpu();
    let keys =
        "view = { show = 'depth', tracers = true, contours = false }\nterrain = { extent = [48, 24], resolution = 48 }
        initial.level = 1\nboundary = { west.discharge = 0.5, east = 'open' }";
    let scene = Scene::parse(&format!("simulation = 'water'\n{keys}"), ".".as_ref()).unwrap();
    let mut water = super::Water::start(&gpu, &scene, super::start::InitialWater::new(&gpu, &scene).unwrap()).unwrap();
    let run = |water: &mut super::Water, until: f64| {
        water.world.solver.clock.stop_at(&gpu, until);
        let mut commands = crate::gpu::Commands::new(&gpu);
        (0..400).for_each(|_| _ = super::Simulation::step(water, &mut commands).unwrap());
        commands.submit();
        water.world.tracers.as_ref().unwrap().read(&gpu)
    };
    let (before, after) = (run(&mut water, 18.0), run(&mut water, 19.0));
    let [_, state, _] = water.world.solver.read().unwrap();
    let speed = state[48 * 24 + 10] / state[10];
    let lived_on: Vec<Vec2> = before.iter().zip(&after).filter(|(a, b)| a.1 == b.1).map(|(a, b)| b.0 - a.0).collect();
    assert!(
        speed > 0.4 && lived_on.len() > 5000 && lived_on.iter().all(|moved| moved.abs_diff_eq(speed * Vec2::X, 0.01)),
        "{speed}"
    );
}

#[test]
#[cfg_attr(target_os = "macos", ignore = "Metal does not report its memory")]
fn switching_scenes_frees_the_old_ones_memory() {
    let gpu = own_gpu(true);
    let in_use = || {
        gpu.wait(Some(gpu.queue.submit([]))).unwrap();
        gpu.device.generate_allocator_report().expect("Vulkan and DirectX report their memory").total_allocated_bytes
    };
    let small = || Playback::new(&gpu, Scene::open("classic").unwrap()).unwrap();
    let mut playback = small();
    let before = in_use();
    drop(std::mem::replace(&mut playback, start(&gpu, "terrain.resolution = 1000\ninitial.level = 1")));
    playback.advance(1).unwrap();
    let bytes_a_cell = in_use() / 1_000_000;
    assert!(bytes_a_cell == 44, "{bytes_a_cell}");
    drop(std::mem::replace(&mut playback, small()));
    assert!(in_use() <= before + 100_000, "{} after {before}", in_use());
}

#[test]
fn an_edit_refuses_a_value_of_the_wrong_kind_or_outside_its_range() {
    use crate::scene::Value;
    let refused = [
        ("radius", Value::Number(-1.0)),
        ("radius", Value::Number(f64::NAN)),
        ("radius", Value::Switch(true)),
        ("centre", Value::Pair([0.0, f64::INFINITY])),
        ("points", Value::Points(Vec::new())),
        ("form", Value::Choice("star")),
        ("form", Value::Unset),
    ];
    for (key, value) in refused {
        let error = super::SHAPE.with([(key, value)]).unwrap_err().to_string();
        assert!(error.starts_with(&format!("{key} cannot be")), "{error}");
    }
}
