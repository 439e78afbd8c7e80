//! The built-in challenges can be won and lost, and no challenge can be won by breaking its rules.

use glam::{Vec2, Vec3, vec2};

use crate::Result;
use crate::gpu::testing::portable_gpu;
use crate::playback::{Goal, Playback};
use crate::render::Ray;
use crate::scene::{Choices, Quality, Scene, Value};
use crate::sims::{Challenge, Verdict, built_in_scenes};

/// A surge runs up a beach, whose shoreline is at x = 20, towards two houses.
const BEACH: &str = "simulation = 'water'
    terrain = { extent = [48, 24] }
    sizes = { low.terrain.resolution = 48, high.terrain.resolution = 72 }
    initial.level = 0
    boundary.west.level = 1.0
    manning = 0.03
    brush.wall_height = 3
    shape = [{ form = 'ramp', from = [0, 0], to = [48, 24], bed = -1, bed_to = 1.4 }]
    building = [{ x = 32, y = 6, length = 4, width = 4 }, { x = 32, y = 18, length = 4, width = 4 }]
    challenge = { goal = 'Save them.', until = 12, budget = 200, site = [[22, 0], [30, 24]], wall_width = 2 }";

fn beach() -> Playback {
    start(Scene::parse(BEACH, ".".as_ref()).unwrap())
}

fn start(scene: Scene) -> Playback {
    Playback::new(&portable_gpu(), scene).unwrap()
}

/// Drags a tool along a path that is seen from straight above.
fn drag(playback: &mut Playback, tool: &str, path: &[Vec2]) -> Result<()> {
    let ray = |place: &Vec2| Ray { origin: place.extend(300.0), direction: Vec3::new(1e-6, 1e-6, -1.0), focus: 300.0 };
    for tool in path.iter().map(|place| Some((tool, ray(place)))).chain([None]) {
        let mut edits = playback.scene().edits.clone();
        playback.use_tool(tool, &mut edits)?;
        change(playback, |scene| scene.edits = edits);
    }
    Ok(())
}

fn change(playback: &mut Playback, change: impl FnOnce(&mut Scene)) {
    let make = |scene: &mut Scene| {
        change(scene);
        Ok(())
    };
    playback.change(make).unwrap();
}

fn walled_beach() -> Playback {
    let mut playback = beach();
    drag(&mut playback, "wall", &[vec2(26.0, 0.2), vec2(26.0, 30.0)]).unwrap();
    playback
}

fn standing(playback: &Playback) -> Challenge {
    playback.simulation().challenge().unwrap()
}

fn play_out(playback: &mut Playback) -> Challenge {
    playback.advance_to(standing(playback).time_limit).unwrap();
    playback.measurements().unwrap();
    standing(playback)
}

fn assert_lost(playback: &mut Playback, because: &str) {
    let result = play_out(playback);
    assert!(result.verdict == Verdict::Lost && result.reason.contains(because), "{because}: {result:?}");
}

/// Plays a built-in challenge twice: once doing nothing, and once with a wall that is drawn as a player would draw it.
fn assert_can_be_lost_and_won(name: &str, quality: Quality) {
    let (tool, height, path): (_, _, &[Vec2]) = match name {
        "save-village" => ("wall", "40", &[vec2(1330.0, 820.0), vec2(1400.0, 1160.0)]),
        "save-town" => {
            ("wall", "12", &[vec2(1850.0, 1520.0), vec2(1850.0, 1290.0), vec2(1975.0, 1200.0), vec2(1975.0, 480.0)])
        }
        "save-dune" => ("seawall", "2", &[vec2(232.0, 0.5), vec2(232.0, 230.0)]),
        _ => panic!("there is no solution to {name} here"),
    };
    let mut scene = Scene::open(name).unwrap();
    scene.set_all([("quality", quality.name()), ("brush.wall_height", height)]).unwrap();
    let mut idle = start(scene.clone());
    let limit = standing(&idle).time_limit;
    while standing(&idle).verdict == Verdict::Undecided {
        idle.advance_to(idle.time() + 0.05 * limit).unwrap();
    }
    let lost = standing(&idle);
    assert!(lost.verdict == Verdict::Lost && lost.buildings_flooded > lost.may_flood, "{name}: {lost:?}");

    let mut defended = start(scene);
    drag(&mut defended, tool, path).unwrap();
    let won = play_out(&mut defended);
    println!("{name} at {quality:?}: {lost:?}, {won:?}");
    assert!(won.verdict == Verdict::Won && won.spent > 0.0 && won.spent < won.budget, "{name}: {won:?}");
}

#[test]
fn the_village_is_lost_by_doing_nothing_and_saved_by_a_second_dam() {
    assert_can_be_lost_and_won("save-village", Quality::Low);
}

#[test]
fn the_town_is_lost_by_doing_nothing_and_saved_by_a_sea_wall() {
    assert_can_be_lost_and_won("save-town", Quality::Low);
}

#[test]
fn the_houses_on_the_dune_are_lost_by_doing_nothing_and_saved_by_rock() {
    assert_can_be_lost_and_won("save-dune", Quality::Low);
}

#[test]
#[ignore = "takes minutes on a software adapter: scripts/test --slow"]
fn every_challenge_can_be_lost_and_won_at_its_larger_sizes() {
    let is_challenge = |(_, scene): &(&str, Scene)| {
        scene.settings.get(super::params::GOAL).is_ok_and(|(_, goal)| *goal != Value::Unset)
    };
    for (name, scene) in built_in_scenes().unwrap().into_iter().filter(is_challenge) {
        for (quality, _) in scene.sizes().skip(1) {
            assert_can_be_lost_and_won(name, quality);
        }
    }
}

#[test]
fn a_challenge_is_undecided_until_its_time_is_up_and_then_stays_won() {
    assert_lost(&mut beach(), "2 of 2 buildings flooded");
    let mut playback = walled_beach();
    playback.advance_to(5.0).and_then(|()| playback.measurements()).unwrap();
    let early = standing(&playback);
    // The wall is 24 m long, 2 m wide and 3 m high.
    assert!(early.verdict == Verdict::Undecided && (early.spent - 144.0).abs() < 0.01, "{early:?}");
    assert!((early.time_left - 7.0).abs() < 1e-4, "{early:?}");
    let won = play_out(&mut playback);
    assert!(won.verdict == Verdict::Won && won.time_left == 0.0, "{won:?}");
    let facts = playback.simulation().facts();
    assert_eq!(facts.iter().find(|(key, _)| *key == "challenge").unwrap().1["verdict"], "won");

    change(&mut playback, |scene| _ = scene.edits.pop());
    playback.advance_to(25.0).unwrap();
    assert!(playback.measurements().unwrap().contains(&("buildings_flooded".into(), 2.0)));
    assert_eq!(standing(&playback), won);
}

#[test]
fn a_run_that_passes_the_time_limit_is_judged_exactly_there() {
    let mut flooding = beach();
    let mut last_dry_time = 0.0;
    while flooding.measurements().unwrap().contains(&("buildings_flooded".into(), 0.0)) {
        last_dry_time = flooding.time();
        flooding.advance(1).unwrap();
    }
    let close_call = || {
        let text = BEACH.replace("until = 12", &format!("until = {last_dry_time}"));
        start(Scene::parse(&text, ".".as_ref()).unwrap())
    };
    let (mut by_time, mut by_steps, mut follower) = (close_call(), close_call(), close_call());
    by_time.advance_to(12.0).unwrap();
    by_steps.advance(flooding.steps() + 30).unwrap();
    assert_eq!(by_steps.steps(), flooding.steps() + 30);
    follower.keep_series();
    while !follower.has_reached(Goal::Time(12.0)) {
        follower.follow(&by_time, 50).and_then(|_| follower.finish()).unwrap();
    }
    for mut run in [by_time, by_steps, follower] {
        assert!(run.measurements().unwrap().contains(&("buildings_flooded".into(), 2.0)));
        assert_eq!((standing(&run).verdict, standing(&run).buildings_flooded), (Verdict::Won, 0));
    }
}

#[test]
fn changing_the_scene_loses_even_after_a_restart_or_saving() {
    for (key, value) in [
        ("boundary.west.level", "0"),
        ("gravity", "0.1"),
        ("terrain.resolution", "12"),
        ("challenge.budget", "9999"),
        ("challenge.until", "1"),
        ("challenge.may_flood", "2"),
    ] {
        let mut playback = walled_beach();
        playback.set(key, value).and_then(|()| playback.restart()).unwrap();
        assert_lost(&mut playback, key);
        let saved = playback.scene().to_toml_with_sizes(None).unwrap();
        assert_lost(&mut start(Scene::parse(&saved, ".".as_ref()).unwrap()), key);
    }
    let mut playback = beach();
    change(&mut playback, |scene| scene.edits.retain(|edit| edit.kind != "building"));
    playback.restart().unwrap();
    assert_lost(&mut playback, "changed or removed");

    let mut honest = walled_beach();
    drag(&mut honest, "gauge", &[vec2(5.0, 5.0)]).unwrap();
    for (key, value) in [("quality", "high"), ("view.show", "depth"), ("pace", "3"), ("series_interval", "1000")] {
        honest.set(key, value).unwrap();
    }
    let saved = Scene::parse(&honest.scene().to_toml(), ".".as_ref()).unwrap();
    assert_eq!(play_out(&mut start(saved)).verdict, Verdict::Won);
}

#[test]
fn a_rule_that_was_broken_for_a_moment_is_remembered_until_rewinding() {
    let mut playback = walled_beach();
    playback.advance(5).unwrap();
    let before = playback.snapshot().unwrap();
    playback.set("manning", "5").and_then(|()| playback.advance(5)).unwrap();
    playback.set("manning", "0.03").unwrap();

    let folder = tempfile::tempdir().unwrap();
    playback.save_snapshot(folder.path().join("run.shoal")).unwrap();
    assert_lost(&mut start(Scene::open(folder.path().join("run.shoal")).unwrap()), "Roughness (manning)");
    assert_lost(&mut playback, "Roughness (manning)");
    playback.restore(&before).unwrap();
    assert_eq!(play_out(&mut playback).verdict, Verdict::Won);
}

#[test]
fn a_wall_that_is_removed_is_refunded_only_before_the_start() {
    for (steps, verdict) in [(0, Verdict::Won), (3, Verdict::Lost)] {
        let mut playback = walled_beach();
        playback.advance(steps).unwrap();
        drag(&mut playback, "wall", &[vec2(23.0, 0.2), vec2(23.0, 30.0)]).unwrap();
        assert!(standing(&playback).reason.contains("the budget is 200 m³"), "{:?}", standing(&playback));
        change(&mut playback, |scene| _ = scene.edits.pop());
        assert_eq!(play_out(&mut playback).verdict, verdict, "after {steps} steps");
    }
}

#[test]
fn only_earth_of_the_given_width_may_be_moved_and_only_on_the_site() {
    let mut playback = beach();
    for tool in ["drain", "outlet", "stone", "break", "roughen", "quake", "house"] {
        assert!(!playback.simulation().editing().unwrap().allows_tool(tool));
        assert!(drag(&mut playback, tool, &[vec2(25.0, 12.0)]).unwrap_err().to_string().contains("in a challenge"));
    }
    drag(&mut playback, "wall", &[vec2(10.0, 5.0), vec2(10.0, 20.0)]).unwrap();
    assert_eq!(playback.scene().edits, beach().scene().edits, "a stroke off the site builds nothing");

    for (key, value, because) in [
        ("width", "0.5", "at least 2 m wide"),
        ("points", "[[5, 0], [5, 24]]", "inside the marked line"),
        ("inflow", "-50", "Only lines of earth"),
        ("level", "-9", "Only lines of earth"),
    ] {
        let mut playback = walled_beach();
        change(&mut playback, |scene| scene.edits.last_mut().unwrap().settings.take_input(key, value.into()).unwrap());
        assert_lost(&mut playback, because);
    }
}

#[test]
fn an_incomplete_challenge_is_refused_with_its_cure() {
    for (keys, cure) in [
        ("goal = 'Win.'", "challenge.budget"),
        ("goal = 'Win.', until = 5, budget = 1", "[[building]]"),
        ("goal = 'Win.', until = 5, budget = 1, site = [[0, 0]]", "two opposite corners"),
    ] {
        let scene = Scene::parse(&format!("simulation = 'water'\nchallenge = {{ {keys} }}"), ".".as_ref()).unwrap();
        let error = Playback::new(&portable_gpu(), scene).unwrap_err().to_string();
        assert!(error.contains(cure), "{error}");
    }
}
