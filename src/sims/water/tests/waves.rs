//! Dispersion, wave makers and the boat in a running scene: switching, editing, saving, and what the user is told.

use super::*;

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
    assert!((peak[0] - 0.25).abs() < 0.002 && spectrum.label.starts_with("g1: peak period 4"), "{}", spectrum.label);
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
