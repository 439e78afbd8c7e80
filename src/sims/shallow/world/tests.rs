//! What the pointer finds and reads, and what pins and walls say.

use glam::{Vec2, Vec3, vec2, vec3};

use crate::gpu::Commands;
use crate::gpu::testing::portable_gpu;
use crate::playback::Playback;
use crate::render::{Ray, Viewport};
use crate::scene::Scene;
use crate::sims::{PointValues, Simulation, entry};

/// A dry plain of 203 by 7 cells of a metre, which fills with water from a block 8 m deep in the west.
const PLAIN: &str = "simulation = 'water'
    terrain = { extent = [203, 7], resolution = 203 }
    shape = [{ from = [0, 0], to = [60, 7], level = 8 }]";

fn scene(text: &str) -> Scene {
    Scene::parse(text, ".".as_ref()).unwrap()
}

fn from_above(place: Vec2) -> Ray {
    Ray { origin: place.extend(150.0), direction: vec3(1e-6, 1e-6, -1.0), focus: 150.0 }
}

/// Where a place on the plain is drawn. So narrow a terrain is drawn wider than it is.
fn on_plain(x: f32) -> Vec2 {
    vec2(x, 0.04 * 203.0)
}

/// Starts a scene without a playback, and takes some steps.
fn after_steps(mut scene: Scene, steps: u32) -> Box<dyn Simulation> {
    let gpu = portable_gpu();
    let start = (entry(scene.simulation()).unwrap().load)(&gpu, &scene).unwrap();
    let mut simulation = start(&gpu, &mut scene).unwrap();
    let mut commands = Commands::new(&gpu);
    for _ in 0..steps {
        while !simulation.step(&mut commands).unwrap().is_last {}
    }
    commands.submit();
    simulation
}

/// Asks as the window would, once a frame, until the answer is about the ray's own point.
fn values_under(simulation: &mut dyn Simulation, ray: &Ray) -> Option<PointValues> {
    let gpu = portable_gpu();
    for _ in 0..2 {
        simulation.values_under(ray).unwrap();
        gpu.wait(Some(gpu.queue.submit([]))).unwrap();
    }
    simulation.values_under(ray).unwrap()
}

fn field(simulation: &dyn Simulation, name: &str) -> Vec<f32> {
    simulation.fields().unwrap().into_iter().find(|(own, _)| *own == name).unwrap().1.values
}

fn value(values: &PointValues, label: &str) -> f32 {
    values.values.iter().find(|value| value.label == label).unwrap_or_else(|| panic!("{values}")).value as f32
}

#[test]
fn the_pointer_reads_the_water_in_the_cell_under_it() {
    let mut water = after_steps(scene(PLAIN), 60);
    assert_eq!(water.values_under(&from_above(on_plain(70.5))).unwrap(), None, "the first call does not wait");
    let wet = values_under(&mut *water, &from_above(on_plain(70.5))).unwrap();
    let [depth, discharge] = ["depth", "discharge_x"].map(|name| field(&*water, name)[3 * 203 + 70]);
    assert!(depth > 1.0 && (value(&wet, "depth") - depth).abs() < 0.006, "{wet}, {depth}");
    assert!((value(&wet, "speed") - discharge / depth).abs() < 0.006, "{wet}");
    assert_eq!(values_under(&mut *water, &from_above(on_plain(200.5))).unwrap().to_string(), "dry, height 0 m");
    assert_eq!(values_under(&mut *water, &from_above(on_plain(230.0))), None);
}

#[test]
fn the_pointer_reads_a_coasts_waves() {
    let text = "simulation = 'coast'\nterrain = { land = 'dune', resolution = 20 }\nwaves.at_start = true";
    let mut coast = after_steps(scene(text), 3);
    let values = values_under(&mut *coast, &from_above(vec2(50.0, 110.0))).unwrap();
    let height = field(&*coast, "wave_height")[7 * 20 + 3];
    assert!(height > 0.1 && (value(&values, "wave height") - height).abs() < 0.006, "{values}, {height}");
}

#[test]
fn the_pointer_reads_a_lattices_fluid_and_nothing_in_a_solid() {
    let mut tunnel = Scene::open("lattice").unwrap();
    tunnel.set("size", "[67, 41, 1]").unwrap();
    let mut lattice = after_steps(tunnel, 31);
    let values = values_under(&mut *lattice, &from_above(vec2(13.5, 26.5))).unwrap();
    let cell = 26 * 67 + 13;
    let speed = Vec3::from_slice(&field(&*lattice, "velocity")[3 * cell..]).length();
    for (label, exact) in [("speed", speed), ("pressure", field(&*lattice, "pressure")[cell])] {
        assert!((value(&values, label) / exact - 1.0).abs() < 0.006, "{values}, {exact}");
    }
    assert_eq!(field(&*lattice, "solid")[20 * 67 + 10], 1.0);
    assert_eq!(values_under(&mut *lattice, &from_above(vec2(10.5, 20.5))), None);
}

/// The height at which a ray from above hits, once pictures have had time to bring the surface back.
fn hit_after_pictures(playback: &mut Playback, place: Vec2) -> f32 {
    let gpu = portable_gpu();
    let mut viewport = Viewport::new(&gpu, [8, 8], playback.opening_camera()).unwrap();
    for _ in 0..3 {
        playback.draw(&mut viewport, 0.0, None).unwrap();
        gpu.wait(Some(gpu.queue.submit([]))).unwrap();
    }
    playback.simulation().under(&from_above(place)).unwrap()[0].z
}

#[test]
fn the_pointer_finds_flood_water_and_moved_sand() {
    let mut water = Playback::new(&portable_gpu(), scene(PLAIN)).unwrap();
    let start = water.snapshot().unwrap();
    let dry = hit_after_pictures(&mut water, on_plain(71.5));
    water.advance(60).unwrap();
    let (rise, depth) =
        (hit_after_pictures(&mut water, on_plain(71.5)) - dry, water.field("depth").unwrap().values[680]);
    assert!(depth > 1.0 && (rise - depth).abs() < 1e-3, "{rise}, {depth}");
    water.restore(&start).unwrap();
    assert_eq!(hit_after_pictures(&mut water, on_plain(71.5)), dry);

    let mut storm = Scene::open("save-dune").unwrap();
    storm.set_all([("terrain.resolution", "30"), ("view.exaggeration", "1")]).unwrap();
    let (mut coast, dune) = (Playback::new(&portable_gpu(), storm).unwrap(), vec2(235.0, 109.0));
    let top = |coast: &Playback| {
        ["bed", "depth"].map(|name| coast.field(name).unwrap().values[11 * 30 + 23]).iter().sum::<f32>()
    };
    let before = (hit_after_pictures(&mut coast, dune), top(&coast));
    coast.advance(300).unwrap();
    let (drawn, fallen) = (before.0 - hit_after_pictures(&mut coast, dune), before.1 - top(&coast));
    assert!(fallen > 0.1 && (drawn - fallen).abs() < 0.02, "{drawn}, {fallen}");
}

fn press(playback: &mut Playback, tool: Option<(&str, Vec2)>) {
    let mut edits = playback.scene().edits.clone();
    playback.use_tool(tool.map(|(id, place)| (id, from_above(place))), &mut edits).unwrap();
    let adopt = |scene: &mut Scene| {
        scene.edits = edits;
        Ok(())
    };
    playback.change(adopt).unwrap();
}

#[test]
fn a_gauge_on_dry_land_records_depth_and_its_pin_shows_its_peak_until_rewinding() {
    let mut water = Playback::new(&portable_gpu(), scene(PLAIN)).unwrap();
    for x in [20.5, 70.5] {
        press(&mut water, Some(("gauge", on_plain(x))));
    }
    water.keep_series();
    water.measurements().unwrap();
    let start = water.snapshot().unwrap();
    let labels = |water: &Playback| water.simulation().marks().into_iter().map(|mark| mark.label).collect::<Vec<_>>();
    let at_first = ["g1: level 8.00 m, peak 8.00 m", "g2: depth 0.00 m, peak 0.00 m"];
    assert_eq!(labels(&water), at_first);
    water.advance_to(22.0).and_then(|()| water.measurements()).unwrap();
    let depths: Vec<f64> = water.history(3).into_iter().map(|[_, depth]| depth).collect();
    let (now, peak) = (depths[depths.len() - 1], depths.iter().copied().fold(0.0, f64::max));
    assert!(peak > now + 0.3, "{now}, {peak}");
    assert_eq!(labels(&water)[1], format!("g2: depth {now:.2} m, peak {peak:.2} m"));
    water.restore(&start).unwrap();
    assert_eq!(labels(&water), at_first);
}

#[test]
fn a_wall_follows_the_ground_and_tells_its_height_and_volume() {
    let slope = "simulation = 'water'\nterrain = { extent = [40, 40], resolution = 40 }\nbrush.wall_height = 2.5
        shape = [{ form = 'ramp', from = [0, 0], to = [40, 40], bed = 90, bed_to = 100 }]";
    let mut land = Playback::new(&portable_gpu(), scene(slope)).unwrap();
    let ground = land.field("bed").unwrap().values;
    let rises = |land: &Playback| -> Vec<f32> {
        land.field("bed").unwrap().values.iter().zip(&ground).map(|(bed, ground)| bed - ground).collect()
    };
    for x in [5.0, 35.0] {
        press(&mut land, Some(("wall", vec2(x, 20.5))));
    }
    let volume: f32 = rises(&land).iter().sum();
    let outline = land.simulation().marks().pop().unwrap();
    assert_eq!(outline.label, format!("2.5 m high, {volume:.0} m³"));
    assert!(outline.points.len() > 20 && outline.points.first() == outline.points.last());
    press(&mut land, None);
    assert!(land.simulation().marks().is_empty());
    let facts = land.simulation().editing().unwrap().edit_facts(&land.scene().edits[1]);
    let values: Vec<String> = facts.into_iter().map(|fact| fact.value).collect();
    assert_eq!(values, ["2.50 m", "30.0 m", &format!("{volume:.1} m³")]);

    for y in [5.0, 35.0] {
        press(&mut land, Some(("wall", vec2(20.5, y))));
    }
    // The second wall crosses the first, and does not climb over it.
    assert!(rises(&land).iter().all(|&rise| rise == 0.0 || (rise - 2.5).abs() < 1e-4));
    assert!(rises(&land)[20 * 40 + 6] > 2.0 && rises(&land)[20 * 40 + 34] > 2.0);
}
