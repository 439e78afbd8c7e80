//! Scene files, through the library's public interface.

use std::path::Path;

use proptest::prelude::*;
use shoal::{Error, Scene};

fn parse(text: &str) -> shoal::Result<Scene> {
    Scene::parse(text, Path::new("/scenes"))
}

fn boids(keys: &str) -> shoal::Result<Scene> {
    parse(&format!("simulation = \"boids\"\n{keys}"))
}

#[test]
fn the_defaults_are_the_classic_model() {
    let classic = r#"
        format = 1
        count = 5000
        half_width = 100.0
        seed = 1
        search = "coherent"
        sort = "radix"
        block_size = 128
        cell_width = 1.0
        cell_slices = 4
        shared_memory = false
        max_speed = 1.0
        dt = 0.2
        cohesion = { radius = 5.0, weight = 0.01 }
        separation = { radius = 3.0, weight = 0.1 }
        alignment = { radius = 5.0, weight = 0.1 }
    "#;
    assert_eq!(boids(classic).unwrap().to_toml(), boids("").unwrap().to_toml());
}

#[test]
fn ways_of_typing_a_scene_agree() {
    let clean = boids("count = 20000\nsearch = \"naive\"\ncohesion = { radius = 7.0 }").unwrap().to_toml();
    for keys in [
        "count = 20_000\r\nsearch = 'Naive'\r\ncohesion.radius = 7\r\n",
        "Count = 2e4 # many\n\n\tSEARCH = \"naive\"\n[Cohesion]\nRadius = \"7\"",
    ] {
        assert_eq!(boids(keys).unwrap().to_toml(), clean, "{keys}");
    }
}

#[test]
fn mistakes_are_named_with_their_line_and_cure() {
    for (keys, expected) in [
        ("\ncuont = 5", &["line 3", "\"cuont\"", "\"count\""][..]),
        ("cohesion = { raduis = 1 }", &["cohesion.radius"]),
        ("cohesion = 0.5", &["is a table", "cohesion.weight"]),
        ("[cohesion]\nradius = 4\ncount = 9", &["line 4", "before any table"]),
        ("count = -5", &["count", "whole number from 1"]),
        ("count = 2.5", &["whole number"]),
        ("dt = nan", &["dt cannot be"]),
        ("dt = [1, 2]", &["dt cannot be \"[1, 2]\""]),
        ("dt = 0,2", &["line 2", "decimal point"]),
        ("search = \"grid\"", &["naive | scattered | coherent"]),
        ("search = naive", &["line 2", "quotes"]),
        ("search = “naive”", &["straight quotes"]),
        ("initial = \"C:\\data\\start.npy\"", &["forward slashes"]),
        ("count = 1\ncount = 2", &["line 3", "duplicate"]),
        ("format = 2", &["newer Shoal"]),
        ("[obstacle]\nx = 1", &["[[obstacle]]"]),
        ("[[obstacles]]\nx = 1", &["[[obstacle]]"]),
        ("[[obstacle]]\nradios = 1", &["line 3", "\"radius\""]),
        ("[sizes.vast]\ncount = 1", &["low | medium"]),
    ] {
        let Err(Error::Input(message)) = boids(keys) else { panic!("{keys} was accepted") };
        assert!(expected.iter().all(|part| message.contains(part)), "{keys}: {message}");
    }
    assert!(parse("count = 5").unwrap_err().to_string().contains("simulation = "));
    assert!(parse("simulation = \"birds\"").unwrap_err().to_string().contains("\"boids\""));
}

#[test]
fn a_size_gives_way_to_the_files_own_keys_and_a_missing_one_falls_back() {
    let mut scene =
        boids("seed = 3\n[sizes.low]\ncount = 10\nseed = 9\n[sizes.high]\ncount = 30\ndt = 0.5\nseed = 8").unwrap();
    let has = |scene: &Scene, line: &str| scene.to_toml().lines().any(|written| written == line);
    assert!(has(&scene, "count = 10") && has(&scene, "seed = 3"));
    scene.set("quality", "ultra").unwrap();
    assert!(has(&scene, "count = 30") && has(&scene, "dt = 0.5") && has(&scene, "seed = 3"));
    scene.set("quality", "low").unwrap();
    assert!(has(&scene, "dt = 0.2"), "one size's keys do not linger in another");
}

#[test]
fn a_side_is_one_thing_and_setting_another_replaces_it() {
    let water = |keys: &str| parse(&format!("simulation = 'water'\n[boundary]\n{keys}"));
    let mut scene = water("west = { wave = 'in.txt' }\neast = 'open'").unwrap();
    scene.set("boundary.west", "open").unwrap();
    scene.set("boundary.east.level", "2").unwrap();
    assert_eq!(scene.to_toml(), water("west = 'open'\neast = { level = 2.0 }").unwrap().to_toml());
    assert!(water("west = { level = 1, discharge = 2 }").unwrap_err().to_string().contains("only one thing"));
}

#[test]
fn a_sides_waves_are_one_table_whose_keys_change_one_at_a_time() {
    let water = |keys: &str| parse(&format!("simulation = 'water'\n[boundary]\n{keys}"));
    let mut scene = water("west = { level = 2 }").unwrap();
    scene.set("boundary.west.waves.height", "0.04").unwrap();
    scene.set("boundary.west.waves.period", "2").unwrap();
    let written = scene.to_toml();
    assert_eq!(written, water("west = { waves = { period = 2.0, height = 0.04 } }").unwrap().to_toml());
    assert_eq!(parse(&written).unwrap().to_toml(), written);
    scene.set("boundary.west", "absorb").unwrap();
    assert_eq!(scene.to_toml(), water("west = 'absorb'").unwrap().to_toml());
    for (keys, expected) in [
        ("west = { level = 1, waves = { height = 2 } }", "only one thing"),
        ("west = { waves = 0.04 }", "boundary.west.waves.height"),
        ("west = { waves = { hieght = 1 } }", "boundary.west.waves.height"),
    ] {
        assert!(water(keys).unwrap_err().to_string().contains(expected), "{keys}");
    }
}

/// Never change these files: every release must read them the same way.
#[test]
fn scenes_of_format_1_open_whole() {
    fn assert_within(stored: &toml::Table, opened: &toml::Table) {
        for (key, value) in stored.iter().filter(|(key, _)| *key != "format") {
            match (value, &opened[key]) {
                (toml::Value::Table(stored), toml::Value::Table(opened)) => assert_within(stored, opened),
                (toml::Value::Array(stored), toml::Value::Array(opened)) if stored[0].is_table() => {
                    assert_eq!(stored.len(), opened.len(), "{key}");
                    stored.iter().zip(opened).for_each(|(stored, opened)| {
                        assert_within(stored.as_table().unwrap(), opened.as_table().unwrap())
                    });
                }
                (stored, opened) => assert_eq!(stored, opened, "{key}"),
            }
        }
    }
    for text in [
        include_str!("fixtures/boids-format-1.toml"),
        include_str!("fixtures/water-format-1.toml"),
        include_str!("fixtures/water-edits-format-1.toml"),
        include_str!("fixtures/coast-format-1.toml"),
        include_str!("fixtures/lattice-format-1.toml"),
    ] {
        assert_within(&text.parse().unwrap(), &parse(text).unwrap().to_toml().parse().unwrap());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(565), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_written_scene_reads_back_the_same(count in 1..1_000_000u32, radius in 0.0..50.0f64, title in "\\PC{1,20}", x in -1e3..1e3f64) {
        let mut scene = boids(&format!("initial = 'a b/é.csv'\n[[obstacle]]\nx = {x:?}")).unwrap();
        for (key, value) in [("count", count.to_string()), ("cohesion.radius", radius.to_string()), ("title", title)] {
            scene.set(key, &value).unwrap();
        }
        prop_assert_eq!(parse(&scene.to_toml()).unwrap().to_toml(), scene.to_toml());
    }

    #[test]
    fn damage_gives_a_scene_or_a_message(at: prop::sample::Index, cut in 0..9usize, insert in "[\\[\\]{}=.,\"'#\né0-9a-z-]{0,4}") {
        let text = include_str!("../assets/scenes/boids.toml");
        let at = at.index(text.len() - cut);
        let damaged = [&text[..at], &insert, &text[at + cut..]].concat();
        if let Err(error) = parse(&damaged) {
            prop_assert!(matches!(&error, Error::Input(message) if message.contains("line") || message.contains("simulation")), "{}", error);
        }
    }
}
