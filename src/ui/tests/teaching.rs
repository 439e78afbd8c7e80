//! Lessons, comparison, the timeline, the instruments, and presenting.

use super::*;
use crate::ui::gallery::LESSONS;
use crate::ui::measuring::Stopwatch;

impl Window {
    pub(crate) fn shows(&self, words: &str) -> bool {
        self.harness.query_all_by_label_contains(words).next().is_some()
    }

    pub(super) fn assert_named_and_reached_by_tab(&mut self) {
        let roles = [Role::Button, Role::CheckBox, Role::ComboBox, Role::Slider, Role::SpinButton, Role::TextInput];
        let controls = |window: &Self, focused: bool| {
            let nodes = window.harness.root().children_recursive().map(|node| node.accesskit_node());
            let nodes = nodes
                .filter(|node| roles.contains(&node.role()) && !node.is_disabled() && (!focused || node.is_focused()));
            nodes.map(|node| (node.id(), node.role(), node.label().unwrap_or_default())).collect::<Vec<_>>()
        };
        let mut unreached = controls(self, false);
        assert!(unreached.len() > 5 && unreached.iter().all(|(.., name)| !name.is_empty()), "{unreached:?}");
        for _ in 0..2 * unreached.len() + 20 {
            self.harness.key_press(Key::Tab);
            self.harness.step();
            let focused = controls(self, true);
            unreached.retain(|(id, ..)| focused.iter().all(|(other, ..)| other != id));
        }
        // Behind the gallery, the panels are out of reach until it closes.
        unreached.retain(|(.., name)| {
            !self.state().gallery.is_open || self.state().gallery.cards.iter().any(|card| card.title == *name)
        });
        assert!(unreached.is_empty(), "{unreached:?}");
        self.harness.ctx.memory_mut(|memory| memory.stop_text_input());
    }

    fn times(&self) -> Vec<f64> {
        self.session().open.runs.left_to_right().iter().map(|run| run.time()).collect()
    }
}

#[test]
fn a_presenters_keys_lead_through_a_lesson_from_question_to_outcome() {
    let mut window = Window::open("count=20");
    window.pick("Why a grid beats the naive search");
    assert!(
        window.shows("Will the two") && window.shows("Step 1 of 4") && !window.shows("The neighbours are the same")
    );
    assert_eq!(window.times(), [0.0, 0.0]);
    window.frames(3);
    let picture_size = window.session().picture_size;
    window.press(Key::PageDown);
    window.press(Key::PageDown);
    while window.frames(1) {}
    window.frames(1);
    assert!(window.times().iter().all(|time| (time - 3.0).abs() < 1e-6), "{:?}", window.times());
    assert!(window.shows("The neighbours are the same") && window.shows("Candidates: 999 on the left"));
    assert!(window.shows("Will the two"), "the question stays beside its answer");
    assert_eq!(window.session().picture_size, picture_size, "the answer had its room from the start");
    window.press(Key::PageUp);
    window.frames(2);
    assert!(!window.shows("The neighbours are the same") && window.times() == [0.0, 0.0]);

    // With the difference taken away, the lesson must not claim its outcome.
    window.request(Request::Set("search", "naive".into()));
    window.click("Run");
    window.click("Hurry");
    while window.frames(1) {}
    window.frames(1);
    assert!(window.shows("did not turn out") && !window.shows("The neighbours are the same"));
    window.click("Next");
    assert!(window.shows("Step 2 of 4"));
    window.click("Leave the lesson");
    assert!(!window.shows("Step 2 of 4") && window.session().message().is_none());
}

#[test]
fn two_copies_share_a_time_name_their_difference_and_rewind_in_bounded_memory() {
    let mut window = Window::open("count=40 half_width=10");
    let bytes = window.session().playback().state_bytes();
    window.harness.state_mut().session.open.rewind.most_bytes = 2 * 5 * bytes;
    window.click("Side by side");
    let positions =
        |window: &Window, side: usize| window.session().open.runs.left_to_right()[side].field("position").unwrap();
    assert!(window.times()[0] > 0.0 && positions(&window, 0) == positions(&window, 1));
    window.request(Request::Set("max_speed", "0.5".into()));
    assert!(window.shows(": 0.5") && window.shows("change the right"));
    for _ in 0..14 {
        window.harness.state_mut().update(1.0, &mut window.renderer);
        let (moments, runs) = (window.session().open.rewind.times().len(), window.session().open.runs.left_to_right());
        assert!((1..5).contains(&moments), "{moments} moments");
        assert_eq!(runs[0].steps(), runs[1].steps());
    }
    window.click("Pause");
    let (end, at_end) = (window.times(), [0, 1].map(|side| positions(&window, side)));
    assert_ne!(at_end[0], at_end[1]);

    window.click("Control the left");
    assert_eq!(window.value("max_speed"), "1");
    window.press(Key::Backspace);
    window.press(Key::Backspace);
    assert!(window.times()[0] < end[0]);
    assert_eq!(
        window.session().open.runs.left_to_right()[0].steps(),
        window.session().open.runs.left_to_right()[1].steps()
    );
    window.request(Request::Rewind(end[0]));
    assert_eq!((window.times(), [0, 1].map(|side| positions(&window, side))), (end, at_end));
    window.request(Request::Set("seed", "7".into()));
    assert_eq!(window.times(), [0.0, 0.0]);
    window.click("Side by side");
    assert_eq!((window.times().len(), window.session().message()), (1, None));
    assert!(!window.frames(8), "a paused window asks for no more frames");
}

#[test]
fn the_ruler_and_the_stopwatch_measure_the_simulated_world() {
    let mut window = Window::open("count=5 flat=true");
    window.click("Stopwatch");
    window.frames(5);
    window.click("Pause");
    let Stopwatch::Since(start) = window.state().stopwatch else { panic!("it is not running") };
    window.click("Stop");
    assert!(start > 0.0 && window.state().stopwatch == Stopwatch::Stopped(window.times()[0] - start));

    window.click("Ruler");
    let (camera, place) = (window.session().open.camera.current, window.harness.get_by_label("Picture").rect());
    let [from, to] = [glam::vec3(-30.0, 0.0, 0.0), glam::vec3(0.0, 40.0, 0.0)].map(|point| {
        let point = camera.project(point, glam::vec2(place.width(), place.height())).unwrap();
        place.min + vec2(point.x, point.y)
    });
    for (pos, pressed) in [(from, true), (to, false)] {
        window.harness.event(Event::PointerMoved(pos));
        window.harness.event(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
        window.frames(2);
    }
    let length = window.state().ruler.length.unwrap();
    assert!((length - 50.0).abs() < 0.2 && window.session().open.camera.current == camera, "{length}");
}

#[test]
fn a_saved_scene_keeps_its_camera_and_a_snapshot_its_moment_and_both_are_recent() {
    let mut window = Window::open("count=30");
    window.click("Pause");
    window.harness.key_press_modifiers(Modifiers::SHIFT, Key::ArrowLeft);
    window.press(Key::I);
    let (camera, times) = (window.session().open.camera.current, window.times());
    let opening = window.session().playback().opening_camera();
    assert!(camera.yaw != opening.yaw && camera.distance < opening.distance);
    window.request(Request::Save(window.home.path().join("turned")));
    window.request(Request::SaveSnapshot(window.home.path().join("moment")));
    for (file, least_time) in [("turned.toml", 0.0), ("moment.shoal", times[0])] {
        window.click("File");
        window.click(file);
        let (reopened, start) = (window.session().open.camera.current, window.session().open.rewind.times()[0]);
        assert!(window.session().open.origin.ends_with(file) && start == least_time, "{file}: {start}");
        assert!(
            (reopened.yaw - camera.yaw).sin().abs() < 1e-4 && (reopened.distance / camera.distance - 1.0).abs() < 1e-4
        );
    }
}

#[test]
fn how_it_works_lists_the_passes_and_shows_the_wgsl_that_runs() {
    let mut window = Window::open("count=30");
    window.click("How it works");
    window.frames(3);
    let (pass, origin) = window.session().playback().kernels()[0].clone();
    assert!(window.shows(&format!("1. {pass}")));
    window.click(origin.1);
    assert!(window.shows(&format!("fn {}(", origin.1)));
    for entry in REGISTRY {
        let (text, font) = (entry.how_it_works.replace('\n', " "), egui::FontId::monospace(14.0));
        assert!(
            window
                .harness
                .ctx
                .fonts_mut(|fonts| text.chars().all(|letter| letter.is_ascii() || fonts.has_glyph(&font, letter))),
            "{}",
            entry.title
        );
    }
}

#[test]
fn presenting_hides_the_panels() {
    let mut window = Window::open("count=5");
    window.click("Pause");
    window.click("Scenes and lessons");
    let cards = &window.state().gallery.cards;
    assert_eq!(
        cards.iter().filter(|card| card.texture.is_none()).map(|card| card.name).collect::<Vec<_>>(),
        ["heat"],
        "only the example has no picture"
    );
    window.click(LESSONS);
    window.assert_named_and_reached_by_tab();
    window.click("Close");
    window.press(Key::F);
    assert!(!window.shows("Reset") && window.shows("Picture"));
    window.press(Key::Questionmark);
    assert!(window.shows("Rewind by one moment"));
    window.click("Close");
    window.press(Key::Escape);
    window.click("View");
    window.click("Light theme");
    assert!(!window.harness.ctx.global_style().visuals.dark_mode);
}

#[test]
fn every_control_of_every_simulation_and_of_the_lab_has_a_name_and_is_reached_by_tab() {
    let scenes = [
        ("school", "count=5"),
        ("tsunami", "terrain.resolution=20"),
        ("drift", "terrain.resolution=24"),
        ("wing", "size=24x12 sponge=2"),
    ];
    for (name, keys) in scenes {
        let mut window = Window::open_scene(name, keys);
        window.press(Key::Space);
        window.press(Key::D);
        window.harness.set_size(vec2(1400.0, 5000.0));
        let templates = window.session().playback().simulation().templates().unwrap();
        if let Some((_, edit)) = templates.into_iter().next() {
            window.request(Request::AddEdit(edit));
            window.harness.state_mut().state.select(Some(crate::sims::Thing::Edit(0)));
        }
        window.click("Build and place");
        window.click("GPU time of each pass");
        window.harness.run_steps(20);
        window.assert_named_and_reached_by_tab();
        window.click("All settings");
        let groups = window.session().playback().scene().settings.iter().filter_map(|(param, _)| param.group);
        for group in crate::words::distinct(groups) {
            window.harness.query_all_by_role_and_label(Role::Button, group).for_each(|header| header.click_accesskit());
        }
        window.harness.run_steps(3);
        window.assert_named_and_reached_by_tab();
        window.harness.state_mut().session.workspace.sweeps.is_lab_open = true;
        window.harness.run_steps(2);
        window.assert_named_and_reached_by_tab();
    }
}
