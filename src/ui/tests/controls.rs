//! The controls of the panels and the picture, in each simulation.

use super::*;

#[test]
fn play_pause_step_reset_and_speed_work_by_button_and_by_key() {
    let mut window = Window::open("count=50");
    window.frames(5);
    window.click("Pause");
    let paused_at = window.session().playback().steps();
    assert!(paused_at > 0 && !window.frames(8), "a paused window asks for no frames");
    window.click("Step");
    window.press(Key::ArrowRight);
    assert_eq!(window.session().playback().steps(), paused_at + 2);
    window.press(Key::R);
    assert_eq!(window.session().playback().steps(), 0);

    window.press(Key::Space);
    window.press(Key::ArrowUp);
    assert!(window.session().open.pacer.playing && window.session().open.pacer.speed == Speed::Times(2.0));
    window.click("GPU time of each pass");
    window.click("Vsync");
    window.press(Key::D);
    assert!(!window.state().vsync && !window.session().workspace.is_drawing);
}

#[test]
fn settings_change_in_flight_and_hide_where_they_mean_nothing() {
    let mut window = Window::open("count=300 half_width=15");
    window.open_group("Neighbour search");
    assert!(
        ["Sort", "Cell width", "Cell slices"].iter().all(|label| window
            .harness
            .query_all_by_label(label)
            .next()
            .is_some())
    );
    window.choose("Sort", "Counting");
    assert!(
        window.session().open.timings.step.get("radix sort").is_none()
            && window.session().open.timings.step.get("reorder").is_some()
    );

    let steps = window.session().playback().steps();
    window.choose("Search", "Naive");
    assert!(
        ["Sort", "Cell width", "Cell slices"].iter().all(|label| window
            .harness
            .query_all_by_label(label)
            .next()
            .is_none())
    );
    assert_eq!(window.session().open.timings.step.0.len(), 1, "the naive search is one pass");

    let slider = window.harness.get_by_role_and_label(Role::Slider, "Block size").rect();
    let [middle, end] = [slider.center(), slider.right_center() + vec2(40.0, 0.0)];
    window.drag(PointerButton::Primary, middle, end);
    assert_eq!(window.value("block_size"), "256", "the slider ends at the adapter's limit");
    assert!(window.session().playback().steps() > steps && window.session().message().is_none());
}

#[test]
fn a_notice_waits_until_the_slider_that_causes_it_is_let_go() {
    let mut window = Window::open_scene("surf", "quality=low");
    let slider = |window: &Window| window.harness.get_by_role_and_label(Role::Slider, "Wave height").rect();
    let before = slider(&window);
    window.harness.hover_at(before.center());
    window.button(before.center(), PointerButton::Primary, true);
    window.harness.hover_at(before.right_center());
    window.frames(3);
    assert!(!window.session().playback().notices().is_empty());
    assert_eq!(slider(&window), before);
    window.button(before.right_center(), PointerButton::Primary, false);
    window.frames(2);
    window.harness.get_by_label_contains("would break at once");
}

#[test]
fn a_refused_change_is_explained_and_the_flock_flies_on() {
    let mut window = Window::open("count=50");
    for (request, cure) in [
        (Request::Set("count", "9000000".into()), "largest count"),
        (Request::Open("missing.toml".into()), "missing.toml"),
    ] {
        let steps = window.session().playback().steps();
        window.harness.state_mut().requests.push(request);
        window.frames(3);
        assert!(window.harness.query_by_label_contains(cure).is_some(), "{cure}");
        assert!(window.value("count") == "50" && window.session().playback().steps() > steps);
        // The card finds its place in the frame after its text has changed.
        window.frames(1);
        window.click("Dismiss");
        assert!(window.session().message().is_none());
    }
}

#[test]
fn the_pointer_moves_the_camera_follows_a_boid_and_places_obstacles() {
    let mut window = Window::open("count=900 half_width=15");
    let opening = window.session().open.camera.current;
    window.drag(PointerButton::Primary, MIDDLE, MIDDLE + vec2(60.0, 0.0));
    window.drag(PointerButton::Secondary, MIDDLE, MIDDLE + vec2(0.0, 30.0));
    window.harness.event(Event::Zoom(2.0));
    window.frames(1);
    let moved = window.session().open.camera.current;
    assert!(
        moved.yaw < opening.yaw && moved.centre != opening.centre && moved.distance < opening.distance,
        "{moved:?}"
    );
    window.click("Recentre");
    assert_eq!(window.session().open.camera.current, opening);

    window.drag(PointerButton::Primary, MIDDLE, MIDDLE);
    window.frames(3);
    assert!(window.harness.query_by_label("True neighbours").is_some());
    window.press(Key::Escape);
    assert!(
        window.session().open.camera.inspection.is_none()
            && window.session().open.camera.current.centre == opening.centre
    );

    window.click("Obstacle");
    window.drag(PointerButton::Primary, MIDDLE, MIDDLE);
    assert_eq!(window.session().playback().scene().edits.len(), 1);
    window.click("Undo");
    assert!(window.session().playback().scene().edits.is_empty());
}

#[test]
fn a_basin_is_built_by_typing_and_painting_then_undone_saved_and_opened_again() {
    let mut window = Window::open_scene("basin", "terrain.resolution=30 view.show=depth");
    window.click("Pause");
    window.type_in("Length, width", "30, 20");
    window.click("+ Box");
    window.type_in("To corner", "20, 15");
    window.type_in("Bed", "2,5");
    let built = |window: &Window| window.session().playback().field("bed").unwrap().values.iter().sum::<f32>();
    assert_eq!(built(&window), 8.0 * 7.0 * 2.5);
    window.type_in("Bed", "high");
    assert!(window.harness.query_by_label_contains("bed cannot be").is_some() && built(&window) == 140.0);

    window.click("Wall");
    window.drag(PointerButton::Primary, MIDDLE - vec2(180.0, 120.0), MIDDLE - vec2(180.0, -120.0));
    assert!(window.edits().len() == 2 && built(&window) > 145.0);
    let (folder, walled) = (tempfile::tempdir().unwrap(), built(&window));
    window.harness.state_mut().requests.push(Request::Save(folder.path().join("flume")));
    window.frames(2);
    window.click("Undo");
    assert_eq!(built(&window), 140.0, "one undo takes a whole stroke");
    window.click("Remove");
    window.click("Undo");
    assert_eq!(built(&window), 140.0, "a removal can be undone");

    window.harness.state_mut().requests.push(Request::Open(folder.path().join("flume.toml")));
    window.frames(3);
    assert!(window.edits().len() == 2 && built(&window) == walled);
}

#[test]
fn sides_are_chosen_from_a_list_and_instruments_get_charts() {
    let mut window = Window::open_scene("basin", "terrain.resolution=30 view.show=depth");
    window.open_group("Boundaries");
    window.choose("West", "Periodic");
    assert_eq!(window.value("boundary.east"), "periodic");
    window.choose("West", "Held level");
    window.type_in("Held level", "1.5");
    assert_eq!([window.value("boundary.west.level"), window.value("boundary.east")], ["1.5", "wall"]);
    for name in ["Section", "Gauge"] {
        window.click(name);
        window.drag(PointerButton::Primary, MIDDLE, MIDDLE + vec2(if name == "Gauge" { 0.0 } else { 90.0 }, 0.0));
    }
    window.frames(3);
    assert!(["Section 1", "Gauges"].iter().all(|title| window.harness.query_by_label(title).is_some()));
    assert_eq!(window.session().message(), None);
}

#[test]
fn a_tunnel_is_painted_raked_given_other_faces_and_exported() {
    let mut window = Window::open_scene("lattice", "size=48x24 sponge=4");
    window.click("Pause");
    let solid = |window: &Window| window.session().playback().field("solid").unwrap().values.iter().sum::<f32>();
    let cylinder = solid(&window);
    for tool in ["Paint", "Rake", "Rake"] {
        window.click(tool);
        window.drag(PointerButton::Primary, MIDDLE - vec2(0.0, 150.0), MIDDLE - vec2(-40.0, 230.0));
    }
    assert!(window.edits().len() == 2 && solid(&window) > cylinder + 5.0);
    window.open_group("Boundaries");
    window.choose("South", "Sliding wall");
    window.type_in("Sliding wall", "0.05, 0, 0");
    assert_eq!([window.value("boundary.south.slide"), window.value("boundary.north")], ["[0.05, 0, 0]", "wall"]);

    window.click("File");
    window.click("Export fields");
    let vtk = std::fs::read(window.home.path().join("Shoal/lattice-fields/flow.vti")).unwrap();
    assert!(window.await_message().contains("lattice-fields") && vtk.len() > 6 * 4 * 48 * 24);
}

#[test]
fn any_size_and_every_scene_can_be_shown() {
    let mut window = Window::open("count=50");
    for (name, scene) in crate::sims::built_in_scenes().unwrap() {
        window.pick(&scene.common().title.unwrap());
        assert_eq!((window.session().open.origin.to_str(), window.session().message()), (Some(name), None));
        let is_challenge = window.session().playback().simulation().challenge().is_some();
        assert_eq!(window.session().open.pacer.playing, !is_challenge, "{name}");
        window.request(Request::Play(false));
    }
    for size in [vec2(1.0, 1.0), vec2(20.0, 900.0), vec2(20_000.0, 60.0), vec2(333.0, 41.0)] {
        window.harness.set_size(size);
        window.frames(2);
        assert_eq!(window.session().message(), None, "{size}");
    }
}

#[test]
fn the_picture_keeps_a_pixel_for_each_of_the_screens_when_the_scale_changes() {
    let mut window = Window::open("count=50");
    window.is_painted = true;
    window.click("Pause");
    for scale in [1.25, 0.3, 1.0] {
        window.harness.input_mut().viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point =
            Some(scale);
        window.frames(3);
        assert_eq!(window.harness.ctx.pixels_per_point(), scale);
        // Screen readers are given places in pixels.
        let place = window.harness.get_by_label("Picture").accesskit_node().bounding_box().unwrap();
        assert_eq!(
            window.session().open.pictures.viewports[0].size(),
            [place.width(), place.height()].map(|side| side.round() as u32)
        );
        window.session().gpu.check().unwrap();
    }
}

#[test]
fn every_control_has_words_that_can_be_shown_and_a_slider_within_its_range() {
    let window = Window::open("count=1");
    for entry in REGISTRY {
        let (scene, edits) =
            (Scene::defaults(&entry.schema), entry.schema.edits.iter().flat_map(|kind| (kind.params)()));
        for param in scene.settings.iter().map(|(param, _)| param).chain(edits) {
            let words = [param.label, param.help, param.unit].concat();
            assert!(
                window.harness.ctx.fonts_mut(|fonts| fonts.has_glyphs(&super::super::fonts::regular(14.0), &words)),
                "{}",
                param.key
            );
            assert!(param.help.ends_with('.'), "{}", param.key);
            for end in param.slider.iter().flat_map(|slider| [slider.range.start(), slider.range.end()]) {
                assert!(
                    matches!(param.kind, Kind::Whole(_) | Kind::Number(_) | Kind::NumberOrFile(_))
                        && param.parse(&end.to_string(), ".".as_ref()).is_ok(),
                    "{}",
                    param.key
                );
            }
        }
    }
}

#[test]
fn the_example_simulation_is_in_the_picker_with_its_controls() {
    let mut window = Window::open("count=1");
    window.pick("Heat on a plate");
    window.type_in("Rate", "0.25");
    assert!(window.value("rate") == "0.25" && window.session().playback().series.back().unwrap().values[0] <= 1.0);
    assert!(window.session().playback().steps() > 0 && window.harness.query_by_label("Plot of Corner").is_some());
}
