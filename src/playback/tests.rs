//! Snapshots of every simulation: in memory, in files, and as stored by the first release.

use std::time::Duration;

use super::*;
use crate::formats::npy::Array;
use crate::gpu::testing::{gpu, portable_gpu};

/// A small scene of each kind, and a key to change on the way.
const SCENES: [(&str, &str, [&str; 2]); 5] = [
    ("school", "count=150", ["predators.weight", "0.4"]),
    ("classic", "count=200 half_width=12 search=scattered", ["count", "150"]),
    ("tsunami", "terrain.resolution=30", ["rain", "500"]),
    ("drift", "terrain.resolution=24 waves.directions=7 block_size=16x4", ["tide.level", "0.4"]),
    ("lattice", "size=24x12 sponge=2 slabs=2 reynolds=20", ["reynolds", "30"]),
];

fn open(name: &str, keys: &str) -> Playback {
    let mut scene = Scene::open(name).unwrap();
    scene.set_all(keys.split(' ').filter_map(|pair| pair.split_once('='))).unwrap();
    let mut playback = Playback::new(&portable_gpu(), scene).unwrap();
    playback.keep_series();
    playback
}

/// All that a user could read of it some steps later.
fn after_more_steps(playback: &mut Playback) -> (u64, f64, Vec<(&'static str, Array)>, String) {
    playback.advance(14).unwrap();
    let measurements = format!("{:?} {:?}", playback.measurements().unwrap(), playback.simulation.facts());
    (playback.steps(), tidy_time(playback.time()), playback.simulation.fields().unwrap(), measurements)
}

#[test]
fn a_restored_run_goes_on_exactly_as_the_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("moment.shoal");
    for (name, keys, [key, value]) in SCENES {
        let mut unbroken = open(name, keys);
        unbroken.advance(8).unwrap();
        unbroken.set(key, value).unwrap();
        unbroken.advance(9).unwrap();
        unbroken.save_snapshot(&path).unwrap();
        let (moment, mut fork) = (unbroken.snapshot().unwrap(), unbroken.fork().unwrap());
        let expected = after_more_steps(&mut unbroken);

        let mut from_file = Playback::new(&portable_gpu(), Scene::open(&path).unwrap()).unwrap();
        assert_eq!((from_file.steps(), from_file.series.len()), (17, 2), "{name}");
        from_file.keep_series();
        assert!(after_more_steps(&mut from_file) == expected, "{name}, from a file");
        from_file.restart().unwrap();
        assert_eq!(from_file.steps(), 17, "{name} starts again from its snapshot");
        assert!(after_more_steps(&mut fork) == expected, "{name}, forked");

        unbroken.set(key, &Scene::open(name).unwrap().settings.get(key).unwrap().1.to_string()).unwrap();
        unbroken.advance(3).unwrap();
        unbroken.restore(&moment).unwrap();
        assert!(after_more_steps(&mut unbroken) == expected, "{name}, rewound");
    }
}

#[test]
fn a_snapshot_takes_other_live_keys_but_not_another_start() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut flock) = (folder.path().join("flock.shoal"), open("classic", "count=40"));
    flock.advance(5).unwrap();
    flock.save_snapshot(&path).unwrap();
    let resumed = |key, value| {
        let mut scene = Scene::open(&path).unwrap();
        scene.set(key, value).and_then(|()| Playback::new(&portable_gpu(), scene))
    };
    let mut fewer = resumed("count", "30").unwrap();
    assert_eq!(fewer.field("position").unwrap().values, flock.field("position").unwrap().values[..90]);
    assert!(resumed("seed", "2").unwrap_err().to_string().contains("seed describes the start"));
    fewer.set("seed", "2").unwrap();
    assert_eq!(fewer.steps(), 0, "in a running scene, another start leaves the snapshot");
}

/// Never change these files: every release must go on from them. Each has taken 17 steps.
#[test]
fn snapshots_of_format_1_open_whole() {
    for (name, keys, _) in [0, 2, 3, 4].map(|index| SCENES[index]) {
        let path = format!("{}/tests/fixtures/{name}-format-1.shoal", env!("CARGO_MANIFEST_DIR"));
        let mut scene = Scene::open(path).unwrap();
        let mut stored = Playback::new(&gpu(), scene.clone()).unwrap();
        scene.set("snapshot", "").unwrap();
        let mut fresh = Playback::new(&gpu(), scene).unwrap();
        fresh.advance(17).unwrap();
        let [stored, fresh] = [&mut stored, &mut fresh].map(after_more_steps);
        assert_eq!(stored.0, 31, "{name} with {keys}");
        for ((field, stored), (_, fresh)) in stored.2.iter().zip(&fresh.2) {
            let largest = fresh.values.iter().fold(1e-6, |largest, value| value.abs().max(largest));
            assert!(
                stored.values.iter().zip(&fresh.values).all(|(a, b)| (a - b).abs() < 0.01 * largest),
                "{name}: {field}"
            );
        }
    }
}

#[test]
fn a_second_run_catches_up_exactly_and_names_how_it_differs() {
    let mut left = open("stoker", "terrain.resolution=40");
    let mut right = left.fork().unwrap();
    right.change(|scene| scene.set_all([("scheme", "hll"), ("gravity", "3")])).unwrap();
    left.advance(9).unwrap();
    while !right.catch_up(left.time(), Duration::ZERO).unwrap() {}
    assert!(right.time() == left.time() && right.steps() < 9);
    assert_eq!(right.differences(&left, None), ["Scheme: First order (HLL)", "Gravity: 3 m/s2"]);
}
