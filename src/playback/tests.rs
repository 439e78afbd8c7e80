//! Every simulation through snapshots, failed allocations and a lost device.

use super::*;
use crate::formats::npy::Array;
use crate::gpu::testing::{count_waits, gpu, own_gpu, portable_gpu};

/// A small scene of each kind, and a key to change on the way.
const SCENES: [(&str, &str, [&str; 2]); 5] = [
    ("school", "count=150 sort=radix", ["predators.weight", "0.4"]),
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
        let mut scene = Scene::open(&path).unwrap();
        let mut stored = Playback::new(&gpu(), scene.clone()).unwrap();
        let (heading, parts) = crate::formats::snapshot::decode(std::fs::File::open(path).unwrap()).unwrap();
        // The open sea has a mark of whether it has been tuned to its settings, which a restored run clears. No water
        // could soak away in format 1.
        let held_parts = stored.simulation.state().parts.into_iter();
        for part in held_parts.filter(|part| !["open sea", "soaked away"].contains(&&*part.name)) {
            let held = part.to_stored(gpu().read(part.buffer, part.bytes as u32).unwrap());
            let saved = heading.parts.iter().position(|(saved, _)| *saved == part.name).map(|number| &parts[number]);
            assert!(saved.is_some_and(|saved| held.starts_with(saved)), "{name}: {}", part.name);
        }
        scene.set("snapshot", "").unwrap();
        let mut fresh = Playback::new(&gpu(), scene).unwrap();
        fresh.advance(17).unwrap();
        let [stored, fresh] = [&mut stored, &mut fresh].map(after_more_steps);
        assert_eq!(stored.0, 31, "{name} with {keys}");
        // The stored steps were taken before the water's corrections, which tell in single cells at the shore.
        for ((field, stored), (_, fresh)) in stored.2.iter().zip(&fresh.2) {
            let largest = fresh.values.iter().fold(1e-6, |largest, value| value.abs().max(largest));
            let differences = stored.values.iter().zip(&fresh.values).map(|(a, b)| (a - b).abs() / largest);
            let typical = differences.sum::<f32>() / fresh.values.len() as f32;
            assert!(typical < 0.005, "{name}: {field} differs by {typical}");
        }
    }
}

#[test]
fn a_moment_that_was_kept_before_its_time_had_arrived_gets_its_exact_time_without_a_wait() {
    let mut water = open("stoker", "terrain.resolution=40");
    water.advance(3).unwrap();
    water.submit_slices(8, 5).unwrap();
    let moment = water.snapshot().unwrap();
    water.finish().unwrap();
    let exact = (water.steps(), water.time());
    assert!(moment.time() < exact.1);
    water.advance(4).unwrap();
    assert_eq!(count_waits(|| water.restore(&moment)), (0, Ok(())));
    water.finish().unwrap();
    assert_eq!((water.steps(), water.time()), exact);
}

#[test]
fn a_second_run_catches_up_exactly_and_names_how_it_differs() {
    let mut left = open("stoker", "terrain.resolution=40");
    let mut right = left.fork().unwrap();
    right.change(|scene| scene.set_all([("scheme", "hll"), ("gravity", "3")])).unwrap();
    left.advance(9).unwrap();
    left.finish().unwrap();
    while right.time() < left.time() {
        right.follow(&left, 2).and_then(|_| right.finish()).unwrap();
    }
    assert!(right.time() == left.time() && right.steps() < 9);
    assert_eq!(right.differences(&left, None), ["Scheme: First order (HLL)", "Gravity: 3 m/s2"]);
}

/// Fails each allocation of `attempt` in turn, until it needs no more. Returns how many there were.
fn fail_each_allocation(
    playback: &mut Playback,
    attempt: &dyn Fn(&mut Playback) -> Result<()>,
    check: impl Fn(&mut Playback),
) -> u32 {
    let gpu = playback.gpu.clone();
    let succeeds = |&after: &u32| {
        gpu.fail_allocation(Some(after));
        let outcome = attempt(playback);
        gpu.fail_allocation(None);
        outcome
            .map_err(|error| assert!(error.to_string().contains("has no room"), "{error}"))
            .inspect_err(|()| check(playback))
            .is_ok()
    };
    (0..).find(succeeds).unwrap()
}

#[test]
fn a_failed_allocation_anywhere_in_a_change_leaves_the_run_as_it_was() {
    let wall = "[[shape]]\nfrom = [100.0, 100.0]\nto = [160.0, 200.0]\nraise = 2.0\nmanning = 0.1\ninflow = 1.0";
    let changes = [
        (SCENES[0], ["count = 90", "sort = 'counting'", "seed = 2"]),
        (SCENES[2], ["scheme = 'hll'\nview.tracers = true\nboundary.east = 'open'", wall, "terrain.resolution = 20"]),
        (SCENES[3], ["waves.height = 1.0", wall, "terrain.resolution = 20"]),
        (SCENES[4], ["collision = 'bgk'", "[[stroke]]\npoints = [[15.0, 6.0]]", "size = [20, 12, 1]"]),
    ];
    let gpu = own_gpu(true);
    for ((name, keys, _), changes) in changes {
        let mut playback = Playback::new(&gpu, open(name, keys).scene).unwrap();
        for change in changes {
            playback.advance(3).unwrap();
            // Water that a wall has pushed aside does not come back.
            let kept = |playback: &Playback| {
                let mut fields = playback.simulation.fields().unwrap();
                fields.retain(|(field, _)| change != wall || *field == "bed");
                (playback.scene.to_toml(), playback.steps(), fields)
            };
            let (before, keys) = (kept(&playback), change.parse().unwrap());
            let attempt = |playback: &mut Playback| playback.change(|scene| scene.amend(&keys, ".".as_ref()));
            let check = |playback: &mut Playback| assert!(kept(playback) == before, "{name}: {change}");
            assert!(fail_each_allocation(&mut playback, &attempt, check) > 0, "{name}: {change}");
        }
        let draw = |playback: &mut Playback| {
            let mut viewport = crate::render::Viewport::new(&gpu, [16, 9], playback.opening_camera())?;
            playback.draw(&mut viewport, 0.0, None).and_then(|()| playback.measurements().map(drop))
        };
        assert!(fail_each_allocation(&mut playback, &draw, |playback| playback.advance(1).unwrap()) > 0);
    }
}

#[test]
fn a_lost_device_is_an_error_to_a_program_and_never_a_panic() {
    for (name, keys, [key, value]) in SCENES {
        let (gpu, folder) = (own_gpu(true), tempfile::tempdir().unwrap());
        let mut playback = Playback::new(&gpu, open(name, keys).scene).unwrap();
        playback.advance(2).unwrap();
        gpu.device.destroy();
        let outcomes = [
            playback.advance(500),
            playback.set(key, value),
            playback.measurements().map(drop),
            playback.save_snapshot(folder.path().join("lost.shoal")),
            playback.restart(),
        ];
        assert!(
            outcomes.iter().all(|outcome| outcome.as_ref().is_err_and(|error| error.to_string().contains("was lost"))),
            "{outcomes:?}"
        );
    }
}

#[test]
fn a_moment_taken_while_pouring_beside_a_wave_maker_can_be_gone_back_to() {
    let keys = "initial.level = 0.3\nterrain.resolution = 48\nshape = [{ from = [2, 0], to = [9, 50], inflow = 0.2, period = 9 }]";
    let scene = Scene::parse(&format!("simulation = 'water'\n{keys}"), ".".as_ref()).unwrap();
    let mut tank = Playback::new(&crate::gpu::testing::gpu(), scene).unwrap();
    let ray = tank.opening_camera().ray(glam::Vec2::splat(50.0), glam::Vec2::splat(100.0));
    tank.simulation.use_tool(Some(("pour", ray)), &mut Vec::new()).unwrap();
    tank.advance(3).unwrap();
    let (moment, depth) = (tank.snapshot().unwrap(), tank.field("depth").unwrap());
    tank.advance(3).unwrap();
    tank.restore(&moment).unwrap();
    assert_eq!(tank.field("depth").unwrap(), depth);
}

#[test]
fn a_crowded_flock_steps_in_slices_and_is_whole_between_them() {
    for keys in ["search=coherent sort=counting", "search=coherent sort=radix", "search=scattered sort=counting"] {
        let mut unsliced = open("classic", &format!("count=1500 half_width=6 {keys}"));
        let gpu = Gpu::with_budgets(unsliced.gpu.loop_cap, 1).posing_as(wgpu::DeviceType::Cpu);
        let mut sliced = Playback::new(&gpu, unsliced.scene.clone()).unwrap();
        sliced.work(1, 9).unwrap();
        let apart = |a: &Playback, b: &Playback| {
            let [a, b] = [a, b].map(|run| run.field("position").unwrap().values);
            a.iter().zip(b).map(|(a, b)| (a - b).abs().min(12.0 - (a - b).abs())).fold(0.0, f32::max)
        };
        assert!(sliced.is_mid_step() && apart(&sliced, &unsliced) <= 0.201, "{keys}: no boid is lost or moved twice");
        [&mut sliced, &mut unsliced].into_iter().for_each(|run| run.advance(2).unwrap());
        assert!(apart(&sliced, &unsliced) < 1e-3, "{keys}");
    }
}

#[test]
fn a_tunnel_hurries_through_its_start_up_unless_it_is_slowed_or_has_a_stop() {
    let mut tunnel = open("lattice", "size=24x12 sponge=2 reynolds=20 pace=100");
    let mut steps_in_a_frame = |pacer: &mut Pacer| {
        let before = tunnel.steps();
        pacer.frame(&mut tunnel, 0.02, 150.0).unwrap();
        tunnel.steps() - before
    };
    let (mut slowed, mut stopping, mut usual) = (Pacer::default(), Pacer::default(), Pacer::default());
    slowed.speed = Speed::Times(0.5);
    stopping.stop = 1000.0;
    assert_eq!([&mut slowed, &mut stopping].map(&mut steps_in_a_frame), [1, 2]);
    // The stream crosses the tunnel in 240 steps, so the start-up takes 300.
    assert_eq!([(); 3].map(|()| steps_in_a_frame(&mut usual)), [150, 150, 2]);
}
