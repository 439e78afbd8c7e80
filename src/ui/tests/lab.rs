//! Sweeps through the lab's controls, and the panels that explain a step.

use super::*;
use crate::bench::Results;
use crate::gpu::testing::count_waits;

impl Window {
    fn rows(&self) -> usize {
        self.session().workspace.sweeps.shown().first().map_or(0, |results| results.rows.len())
    }

    fn run_until(&mut self, is_done: impl Fn(&Session) -> bool) {
        while !is_done(self.session()) {
            assert!(self.frames(1) || is_done(self.session()), "the window has nothing left to do");
        }
        self.frames(2);
    }

    /// The chart in a sweep's folder, once every change has been saved.
    fn saved_chart(&mut self, folder: &str) -> String {
        self.run_until(|session| !session.has_jobs());
        std::fs::read_to_string(self.home.path().join("Shoal").join(folder).join("chart.svg")).unwrap()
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

    window.click("Runs (2)");
    window.click("Overlay Run 1");
    assert!(window.saved_chart("classic-sweep 2").contains("Counting, Run 2"));
    window.click("Run 1 ×");
    window.click("Run 1");
    assert_eq!(window.rows(), kept.rows.len());
    window.click("Run 2");
    window.assert_named_and_reached_by_tab();
    window.click("Hide the side panel");
    assert!(!window.shows("Run the sweep"));
    window.click("Show the side panel");

    let [stored, chart] = [
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/results-format-1.json").into(),
        window.home.path().join("chart.svg"),
    ];
    window.harness.state_mut().requests.extend(["missing.json".into(), stored].map(Request::Open));
    window.choose("Show", "Frames a second");
    window.harness.state_mut().requests.push(Request::Export(chart.clone()));
    window.frames(1);
    let svg = std::fs::read_to_string(chart).unwrap();
    assert!(["Frames a second", "Sort: Counting", "Example GPU"].iter().all(|words| svg.contains(words)));
    assert_eq!(window.saved_chart("classic-sweep 2"), svg, "the saved chart is the one on the screen");
    while window.harness.query_by_label("Chart").is_none() {
        window.frames(1);
    }

    let chart = window.place_of("Chart");
    let is_read = (1..40).any(|row| {
        window.harness.hover_at(chart.lerp_inside([0.92, row as f32 / 40.0]));
        window.frames(2);
        window.harness.query_by_label_contains(" frames a second").is_some()
    });
    assert!(is_read && window.harness.query_by_label_contains("Boids: ").is_some(), "a point gives its value");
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
    let earlier = window.home.path().join("Shoal/last-week");
    std::fs::create_dir_all(&earlier).unwrap();
    std::fs::write(earlier.join("results.json"), include_str!("../../../tests/fixtures/results-format-1.json"))
        .unwrap();
    window.press(Key::L);
    let question = window.place_of("How does the number of boids affect each search?");
    assert!(question.top() < window.place_of("Scaling at constant density").top());
    window.click("Runs (1)");
    window.click("Run 1");
    window.choose("Show", "Bandwidth of each pass");
    assert!(window.rows() == 4 && window.shows("Run 1 is left out, since its bytes were not counted."));
    assert!(!window.session().has_jobs() && !earlier.join("chart.svg").exists(), "looking changes no earlier files");
    window.click("Experiments");
    window.harness.get_by_role_and_label(Role::Button, "Grid size and kernel").click_accesskit();
    window.frames(3);
    assert!(window.shows("Cells across") && window.shows("Write the water report"));
    window.choose("Experiment", "My own sweep of the open scene");
    window.click("Write the boids report");
    while window.rows() == 0 {
        window.frames(1);
    }
    window.click("Cancel");
    let report = std::fs::read_to_string(window.home.path().join("Shoal/boids-report/report.md")).unwrap();
    assert!(report.contains("| 100 | Naive | Without drawing |"), "{report}");

    window.choose("Experiment", "Scaling at constant density");
    assert!(
        ["Boids", "Search", "Write the boids report"].iter().all(|label| window
            .harness
            .query_all_by_label(label)
            .next()
            .is_some())
    );
}

#[test]
fn the_sort_is_stepped_through_by_keyboard_and_passes_show_their_bandwidth_with_no_frame_waiting() {
    let mut window = Window::open("count=500 half_width=12");
    let run_unwaiting = |window: &mut Window, is_done: fn(&Session) -> bool| {
        let session = &mut window.harness.state_mut().session;
        while !is_done(session) {
            let (waits, is_busy) = count_waits(|| session.update(Vec::new(), 1.0 / 60.0));
            assert!(waits == 0 && (is_busy || is_done(session)));
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        window.frames(3);
    };
    window.click("GPU time of each pass");
    run_unwaiting(&mut window, |session| {
        session.insight.copy_bandwidth().is_some() && !session.insight.bytes.0.is_empty()
    });
    assert!(window.shows("A plain copy") && window.shows("10.0 kB"), "500 keys take 20 bytes each");
    window.click("Pause");
    window.request(Request::Set("count", "900".into()));
    assert!(!window.shows("Least bytes"), "the times are those of another flock");

    window.click("Play");
    window.click("How it works");
    window.click("Step through the sort");
    run_unwaiting(&mut window, |session| session.insight.walkthrough.is_some());
    let steps = window.session().playback().steps();
    for (key, words) in [
        (Key::ArrowRight, "Each boid gets the key"),
        (Key::PageDown, "sorts by the low digit"),
        (Key::ArrowLeft, "Each boid gets the key"),
        (Key::End, "The table of cells. Start: [0, "),
        (Key::PageUp, "The sorted copy. Boid: ["),
        (Key::Home, "scattered in memory"),
    ] {
        window.press(key);
        assert!(window.shows(words), "{key:?}");
    }
    window.assert_named_and_reached_by_tab();
    window.click("Next");
    window.click("Pass 2");
    window.click("Back");
    assert!(window.shows("sorts by the low digit") && window.session().playback().steps() == steps);

    let first_place =
        |session: &Session| session.insight.walkthrough.as_ref().unwrap().as_ref().unwrap().things[0].position;
    let before = first_place(window.session());
    window.click("Shuffle");
    window.run_until(|session| first_place(session) != before);
    window.press(Key::Escape);
    assert!(window.shows("The rule") && window.session().open.pacer.playing);
}
