//! Dispersion, wave makers and the boat in a running scene: switching, editing, saving, and what the user is told.

use super::*;
use crate::gpu::testing::{Dice, setting};
use crate::scene::Param;

/// A sea 2 m deep, on the grid of [`SHORE`].
const SEA: &str = "terrain = { extent = [48, 24], resolution = 48 }\ninitial.level = 2";

fn state_of(water: &Playback) -> [Vec<f32>; 3] {
    ["depth", "discharge_x", "wave_height"].map(|name| water.field(name).unwrap().values)
}

#[test]
fn a_snapshot_goes_on_exactly_as_its_run_does_with_waves_breaking_and_a_boat_afloat() {
    let (gpu, folder) = (portable_gpu(), tempfile::tempdir().unwrap());
    let waves = "boundary.west.waves = { spectrum = 'jonswap', height = 0.8, period = 3, direction = 20 }";
    let mut water = start(&gpu, &format!("dispersion = true\nboat.length = 5\n{waves}\n{SHORE}"));
    stroke(&mut water, "boat", &[vec2(8.0, 6.0)]);
    water.advance(131).unwrap();
    let path = folder.path().join("waves.shoal");
    water.save_snapshot(&path).unwrap();
    let mut reopened = Playback::new(&gpu, Scene::open(&path).unwrap()).unwrap();
    let mut forked = water.fork().unwrap();
    let states = [&mut water, &mut reopened, &mut forked].map(|run| {
        run.advance(25).unwrap();
        state_of(run)
    });
    assert!(states[0][2].iter().any(|&height| height > 0.1));
    assert!(states[0] == states[1] && states[0] == states[2]);
}

#[test]
fn dispersion_and_the_waves_change_during_a_run_and_the_budget_closes_through_every_edit() {
    let waves = "boundary.west.waves = { height = 0.3, period = 4 }";
    let mut water = start(&portable_gpu(), &format!("{waves}\nrain = 500\n{SHORE}"));
    for (key, value, tool) in [
        ("dispersion", "true", "stone"),
        ("boundary.west.waves.period", "2.5", "wall"),
        ("boundary.west.waves.direction", "-30", "dig"),
        ("dispersion", "false", "roughen"),
        ("dispersion", "true", "break"),
        ("boundary.west", "absorb", "stone"),
    ] {
        let (time, depths) = (water.time(), water.field("depth").unwrap());
        water.set(key, value).unwrap();
        assert!(water.time() == time && water.field("depth").unwrap() == depths, "{key} changed the water");
        stroke(&mut water, tool, &[vec2(16.0, 8.0), vec2(18.0, 14.0)]);
        water.advance(25).unwrap();
        poured(&mut water);
    }
}

#[test]
fn a_film_of_rain_on_a_quay_stays_slow_beside_deep_waves() {
    let flume = "terrain = { extent = [48, 1], resolution = 48 }\ninitial = { level = 4, stone = [30, 0.5, 3] }";
    let quay = "shape = [{ form = 'box', from = [40, -1], to = [49, 2], crest = 5.5 }]";
    let mut water = start(&portable_gpu(), &format!("dispersion = true\nrain = 1000\nmanning = 0.1\n{flume}\n{quay}"));
    water.advance_to(4.0).unwrap();
    let [depth, discharge] = ["depth", "discharge_x"].map(|name| water.field(name).unwrap().values[40]);
    assert!(depth > 1e-4 && (discharge / depth).abs() < 1.0, "{discharge} in {depth}");
}

#[test]
fn a_boat_sails_to_the_pointer_and_left_alone_stays_off_the_shore() {
    let mut water = start(&portable_gpu(), &format!("boat = {{ length = 4, speed = 2, draught = 0.3 }}\n{SEA}"));
    let hollow = |water: &Playback| {
        let depths = water.field("depth").unwrap().values;
        let cell = (0..depths.len()).min_by(|&one, &other| depths[one].total_cmp(&depths[other])).unwrap();
        vec2((cell % 48) as f32, (cell / 48) as f32) + 0.5
    };
    hold(&mut water, "boat", &[vec2(8.0, 6.0), vec2(30.0, 17.0)]);
    water.advance_to(30.0).unwrap();
    assert!(hollow(&water).distance(vec2(30.0, 17.0)) < 1.5, "{}", hollow(&water));
    act(&mut water, None);
    let mut last = hollow(&water);
    for time in [36.0, 42.0, 48.0, 54.0, 60.0] {
        water.advance_to(time).unwrap();
        assert!(hollow(&water).distance(last) > 4.0, "it has stopped at {last} by {time} s");
        last = hollow(&water);
    }
    assert!(water.scene().edits.is_empty());
}

#[test]
fn a_gauge_shows_the_period_and_the_height_of_the_waves() {
    let sides = "boundary = { west.waves = { height = 0.02, period = 4 }, east = 'absorb' }";
    let gauges = "gauge = [{ x = 24, y = 0.5, spectrum = true }, { x = 24, y = 0.5, records = 'wave_height' }]";
    let flume = "terrain = { extent = [48, 1], resolution = 48 }\ninitial.level = 2";
    let mut water = start(&portable_gpu(), &format!("{sides}\n{gauges}\n{flume}"));
    water.keep_series();
    water.advance_to(80.0).unwrap();
    let height = water.measurements().unwrap().pop().unwrap().1;
    assert!((height / 0.02 - 1.0).abs() < 0.05, "{height}");
    let spectrum = water.simulation().charts().remove(0).curves.remove(0);
    let peak = spectrum.points.iter().max_by(|one, other| one[1].total_cmp(&other[1])).unwrap();
    assert!(
        (peak[0] - 0.25).abs() < 0.002 && spectrum.caption().starts_with("g1: peak period 4"),
        "{}",
        spectrum.caption()
    );
}

#[test]
fn waves_that_cannot_be_made_as_asked_get_a_message_with_the_cure() {
    let gpu = portable_gpu();
    let notices = |keys: &str| start(&gpu, &format!("dispersion = true\n{keys}\n{SEA}")).notices().join(" ");
    assert_eq!(notices("boundary.west.waves = { height = 0.1, period = 4.5 }"), "");
    for (keys, expected) in [
        ("boundary.west.waves.period = 2", "only 6.1 cells, so they will fade as they travel. Cells of 0.3 m"),
        ("boundary.north.waves = { height = 3, period = 4.5 }", "They are made 1.2 m high"),
        ("boundary.west.waves.period = 30", "boundary.zone_width"),
        ("boat = { start = [9, 9], speed = 1 }", "boat's wake"),
        ("scheme = 'hll'\ncourant = 0.9", "does not use the scene's scheme or courant"),
    ] {
        assert!(notices(keys).contains(expected), "{keys}: {}", notices(keys));
    }
    let mut coarse = start(&gpu, &format!("dispersion = true\nboundary.west.waves.period = 2\n{SEA}"));
    let advice = coarse.notices().concat();
    let resolution = advice.split("terrain.resolution = ").nth(1).and_then(|rest| rest.split(',').next()).unwrap();
    coarse.set("terrain.resolution", resolution).unwrap();
    assert_eq!(coarse.notices(), [""; 0]);
}

/// Moves a slider of the water, its waves or its boat to anywhere in its range. Returns what was done.
fn slide(water: &mut Playback, dice: &mut Dice) -> String {
    let settings = &water.scene().settings;
    let is_physical = |param: &&Param| param.group.is_some_and(|group| ["Wa", "Bo", "To"].contains(&&group[..2]));
    let params = settings.iter().map(|(param, _)| param).filter(is_physical).filter(|param| (param.shown)(settings));
    let sliders: Vec<_> = params.filter_map(|param| Some((param.key, param.slider.clone()?))).collect();
    let ((key, slider), share) = (dice.pick(&sliders), dice.below(101) as f64 / 100.0);
    let (low, high) = slider.range.into_inner();
    let value = if slider.logarithmic { low * (high / low).powf(share) } else { low + (high - low) * share };
    water.set(key, &value.to_string()).unwrap();
    format!("{key} = {value}")
}

/// Drags any tool across the picture. Returns what was done.
fn drag(water: &mut Playback, dice: &mut Dice) -> String {
    let (tool, camera) = (water.entry.tools[dice.below(water.entry.tools.len())].id, water.opening_camera());
    let pixels = [(); 2].map(|()| vec2(20.0 + dice.below(60) as f32, 30.0 + dice.below(50) as f32));
    for pixel in pixels {
        act(water, Some((tool, camera.ray(pixel, Vec2::splat(100.0)))));
        water.advance(10).unwrap();
    }
    act(water, None);
    format!("{tool} along {pixels:?}")
}

#[test]
#[ignore = "slow without a GPU: scripts/test --slow"]
fn no_tool_or_slider_blows_dispersive_water_up() {
    let (gpu, mut failures) = (portable_gpu(), Vec::new());
    let names = ["pond", "tank", "surf", "harbour", "solitons", "bore", "boat", "slits", "dam", "tsunami"];
    for seed in 0..setting("SHOAL_ROUGH_PLAYS", names.len() as u64) {
        let (mut dice, name) = (Dice::new(seed), names[seed as usize % names.len()]);
        let mut scene = Scene::open(name).unwrap();
        scene.set("dispersion", "true").unwrap();
        let (mut water, mut done) = (Playback::new(&gpu, scene).unwrap(), Vec::new());
        let played = (0..25).try_for_each(|_| {
            done.push(if dice.below(3) == 0 { slide(&mut water, &mut dice) } else { drag(&mut water, &mut dice) });
            water.advance(100).and_then(|()| water.measurements()).map(drop)
        });
        failures.extend(played.err().map(|error| format!("{name}, seed {seed}, after {done:?}: {error}")));
    }
    assert!(failures.is_empty(), "{failures:#?}");
}
