//! Sweeps, through the lab's controls.

use super::*;
use crate::bench::Results;

impl Window {
    fn rows(&self) -> usize {
        self.session().workspace.sweeps.own.first().map_or(0, |results| results.rows.len())
    }
}

#[test]
fn a_sweep_is_started_cancelled_and_finished_and_the_scene_comes_back_as_it_was() {
    let mut window = Window::open("count=200 half_width=12");
    window.click("Lab");
    let state = |window: &Window| {
        let (playback, open) = (window.session().playback(), &window.session().open);
        (
            playback.field("position").unwrap().values,
            playback.scene().to_toml(),
            open.camera.current,
            open.pacer.playing,
        )
    };
    let before = state(&window);
    window.choose("Add a parameter", "Flock: Boids");
    window.type_in("Boids", "many");
    window.click("Run the sweep");
    assert!(window.await_message().contains("count cannot be \"many\""));

    window.type_in("Boids", &("50, 9e6".to_owned() + &", 60".repeat(200)));
    window.type_in("Timed steps", "4");
    window.click("Run the sweep");
    while window.rows() < 2 {
        window.frames(1);
    }
    window.click("Cancel");
    assert!(window.await_message().contains("classic-sweep") && !window.session().has_jobs());
    let kept = Results::read(&window.home.path().join("Shoal/classic-sweep")).unwrap();
    assert!(kept.rows.len() == window.rows() && kept.rows[1].outcome.as_ref().unwrap_err().contains("does not fit"));

    window.type_in("Boids", "50, 100");
    window.choose("Add a parameter", "Neighbour search: Sort");
    window.click("Run the sweep");
    assert!(window.await_message().starts_with("Finished"));
    assert_eq!((window.rows(), window.saved()), (4, vec!["classic-sweep".into(), "classic-sweep 2".into()]));

    let [stored, chart] = [
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/results-format-1.json").into(),
        window.home.path().join("chart.svg"),
    ];
    window.harness.state_mut().requests.extend(["missing.json".into(), stored].map(Request::Open));
    window.choose("Show", "Frames a second");
    window.harness.state_mut().requests.push(Request::Export(chart.clone()));
    window.frames(1);
    let svg = std::fs::read_to_string(chart).unwrap();
    assert!(["frames a second", "sort = counting", "Example GPU"].iter().all(|words| svg.contains(words)));
    while window.harness.query_by_label("Chart").is_none() {
        window.frames(1);
    }

    let chart = window.place_of("Chart");
    let is_read = (1..40).any(|row| {
        window.harness.hover_at(chart.lerp_inside([0.92, row as f32 / 40.0]));
        window.frames(2);
        window.harness.query_by_label_contains(" frames a second").is_some()
    });
    assert!(is_read && window.harness.query_by_label_contains("count = ").is_some(), "a point gives its value");
    window.drag(PointerButton::Secondary, chart.center(), chart.center());
    window.harness.get_by_label("Copy the picture").click();
    assert_eq!(window.await_copied_picture(), [1920, 1200]);

    assert!(state(&window) == before);
    let steps = window.session().playback().steps();
    window.click("Back to the scene");
    assert!(window.session().playback().steps() > steps);
}

#[test]
fn a_report_starts_with_one_click_and_a_ready_experiment_fills_in_the_form() {
    let mut window = Window::open("count=20");
    window.press(Key::L);
    window.harness.get_by_role_and_label(Role::Button, "Grid size and kernel").click_accesskit();
    window.frames(3);
    assert!(window.shows("Write the water report"));
    window.choose("Experiment", "My own sweep of the open scene");
    window.click("Write the boids report");
    while window.rows() == 0 {
        window.frames(1);
    }
    window.click("Cancel");
    let report = std::fs::read_to_string(window.home.path().join("Shoal/boids-report/report.md")).unwrap();
    assert!(report.contains("| 100 | naive | false |"), "{report}");

    window.choose("Experiment", "Grid size and kernel");
    assert!(
        ["Cells across", "Write the water report"].iter().all(|label| window
            .harness
            .query_all_by_label(label)
            .next()
            .is_some())
    );
}
