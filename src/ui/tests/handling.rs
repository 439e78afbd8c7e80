//! Selecting, dragging and removing things in the picture, and playing a challenge.

use super::*;
use crate::sims::{Figure, Thing, Verdict};
use crate::ui::handling::Pane;

impl Window {
    fn paused(scene: &str, keys: &str) -> Self {
        let mut window = Self::open_scene(scene, keys);
        window.request(Request::Play(false));
        window
    }

    fn pane(&self) -> Pane {
        Pane { place: self.harness.get_by_label("Picture").rect(), camera: self.session().open.camera.current }
    }

    fn figure(&self, thing: Thing) -> Option<Figure> {
        let playback = self.session().playback();
        playback.simulation().figure(&*playback.edit_of(thing)?, &self.pane().camera)
    }

    /// The rectangle round a thing's outline on the screen.
    fn extent_of(&self, thing: Thing) -> egui::Rect {
        let outline = self.figure(thing).unwrap().outline;
        egui::Rect::from_points(&outline.into_iter().filter_map(|point| self.pane().project(point)).collect::<Vec<_>>())
    }

    fn handles_of(&self, thing: Thing) -> Vec<Pos2> {
        self.figure(thing).unwrap().handles.into_iter().filter_map(|point| self.pane().project(point)).collect()
    }

    fn at(&self, x: f32, y: f32) -> Pos2 {
        self.pane().project(glam::vec3(x, y, 0.0)).unwrap()
    }

    fn drag_slowly(&mut self, from: Pos2, by: egui::Vec2) {
        self.harness.hover_at(from);
        self.button(from, PointerButton::Primary, true);
        for share in [0.4, 0.4, 0.7, 1.0] {
            self.harness.hover_at(from + share * by);
            self.frames(1);
        }
        self.button(from + by, PointerButton::Primary, false);
        self.frames(2);
    }

    fn chord(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.frames(2);
    }

    fn has(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// Moves, resizes and removes a thing, and then takes each of those back with one undo, and makes it again.
    fn put_through_its_paces(&mut self, thing: Thing) {
        let scene = |window: &Self| window.session().playback().scene().to_toml();
        let (camera, place, shift) = (self.pane().camera, self.extent_of(thing), vec2(24.0, -18.0));
        let mut versions = vec![scene(self)];
        self.drag(PointerButton::Primary, place.center(), place.center());
        assert_eq!((self.state().selected(), scene(self)), (Some(thing), versions[0].clone()), "a click only selects");

        self.drag_slowly(place.center(), shift);
        let moved = self.extent_of(thing);
        assert!(moved.center().distance(place.center() + shift) < 2.0, "{thing:?}: from {place} to {moved}");
        versions.push(scene(self));
        if let Some(&handle) = self.handles_of(thing).last() {
            let outwards = 20.0 * (handle - moved.center()).normalized();
            self.drag_slowly(handle, outwards);
            let now = *self.handles_of(thing).last().unwrap();
            assert!(now.distance(handle + outwards) < 4.0, "{thing:?}: its handle went from {handle} to {now}");
            versions.push(scene(self));
        }
        let count = self.session().playback().things().count();
        self.press(Key::Delete);
        assert_eq!(self.session().playback().things().count(), count - 1);
        versions.push(scene(self));

        for version in versions.iter().rev().skip(1) {
            self.chord(Modifiers::COMMAND, Key::Z);
            assert_eq!(scene(self), *version, "{thing:?}");
        }
        for (step, version) in versions.iter().skip(1).enumerate() {
            match step {
                0 => self.chord(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z),
                1 => self.chord(Modifiers::COMMAND, Key::Y),
                _ => self.click("Redo"),
            }
            assert_eq!(scene(self), *version, "{thing:?}");
        }
        assert!(!self.session().open.undo.can_redo());
        assert_eq!((self.pane().camera, self.session().message()), (camera, None));
    }
}

fn scene_file(text: &str) -> (tempfile::TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    std::fs::write(&path, text).unwrap();
    (folder, path.to_str().unwrap().to_owned())
}

#[test]
fn everything_on_the_land_is_moved_resized_and_removed_with_one_undo_for_each() {
    let (_folder, path) = scene_file(
        "simulation = 'water'\nterrain = { extent = [60, 60], resolution = 30 }\nview.show = 'depth'\ninitial.level = 1
        shape = [
            { form = 'line', points = [[6, 40], [6, 50]], width = 3, height = 2 },
            { from = [20, 40], to = [28, 48], bed = 0.5 },
            { form = 'circle', centre = [44, 44], radius = 4, manning = 0.1 },
            { form = 'polygon', points = [[6, 22], [14, 22], [14, 30], [6, 30]], raise = 0.2 },
        ]
        building = [{ x = 26, y = 26, length = 8, width = 6 }]
        fault = [{ x = 44, y = 26, length = 10, width = 4, depth = 1, slip = 0.1 }]
        gauge = [{ x = 10, y = 10 }]
        section = [{ from = [24, 10], to = [40, 10] }]",
    );
    let mut window = Window::paused(&path, "");
    assert_eq!(window.edits().len(), 8);
    for _ in 0..8 {
        window.put_through_its_paces(Thing::Edit(0));
    }
}

#[test]
fn an_obstacle_a_stroke_a_rake_and_a_body_are_handled_in_the_same_way() {
    let mut window = Window::paused("classic", "count=20");
    window.click("Obstacle");
    window.drag(PointerButton::Primary, MIDDLE, MIDDLE);
    window.click("Look");
    window.put_through_its_paces(Thing::Edit(0));

    let mut window = Window::paused("lattice", "size=48x24 sponge=4");
    for tool in ["Paint", "Rake"] {
        window.click(tool);
        window.drag(PointerButton::Primary, window.at(30.0, 6.0), window.at(30.0, 14.0));
        window.click("Look");
        window.put_through_its_paces(Thing::Edit(0));
    }
    window.put_through_its_paces(Thing::Body);
}

#[test]
fn a_large_shape_lets_the_camera_turn_until_it_is_selected_and_escape_gives_up_a_drag() {
    let (_folder, path) = scene_file(
        "simulation = 'water'\nterrain = { extent = [60, 60], resolution = 20 }\nview.show = 'depth'
        shape = [{ from = [0, 0], to = [60, 60], bed = 0.5 }]",
    );
    let mut window = Window::paused(&path, "");
    let (edits, camera) = (window.edits().to_vec(), window.pane().camera);
    window.drag_slowly(MIDDLE, vec2(30.0, 0.0));
    assert!(window.edits() == edits && window.pane().camera != camera);

    window.drag(PointerButton::Primary, MIDDLE, MIDDLE);
    assert!(window.state().selected() == Some(Thing::Edit(0)) && window.has("1,800 m³"));
    window.button(MIDDLE, PointerButton::Primary, true);
    window.harness.hover_at(MIDDLE + vec2(40.0, 0.0));
    window.frames(1);
    window.press(Key::Escape);
    window.button(MIDDLE + vec2(40.0, 0.0), PointerButton::Primary, false);
    assert!(window.edits() == edits && window.state().selected().is_none());
}

#[test]
fn each_tool_has_an_outline_round_the_pointer_and_only_the_options_that_affect_it() {
    let scenes = [
        ("classic", "count=5"),
        ("lattice", "size=48x24 sponge=4"),
        ("basin", "terrain.resolution=30 view.show=depth"),
    ];
    for (name, keys) in scenes {
        let mut window = Window::paused(name, keys);
        let pointer = window.pane().place.center() + vec2(20.0, 10.0);
        for tool in window.session().playback().entry.tools {
            window.harness.state_mut().state.choose_tool(Some(tool));
            window.harness.hover_at(pointer);
            window.frames(2);
            let ray = window.state().tool_ray.expect(tool.id);
            let outline = window.session().playback().simulation().tool_outline(tool, &ray).expect(tool.id);
            let points: Vec<Pos2> = outline.points.iter().filter_map(|&point| window.pane().project(point)).collect();
            let ring = egui::Rect::from_points(&points);
            assert!(ring.center().distance(pointer) < 2.0 && ring.width() > 4.0, "{}: {ring}", tool.id);
            assert_eq!(window.has("Wall height"), tool.id == "wall", "{}", tool.id);
        }
    }
}

#[test]
fn a_drag_is_whole_even_if_a_slow_frame_holds_all_of_its_moves_and_its_release() {
    let mut window = Window::paused("basin", "terrain.resolution=30 view.show=depth");
    let flick = |window: &mut Window, from: Pos2, to: Pos2| {
        window.harness.hover_at(from);
        window.button(from, PointerButton::Primary, true);
        let release = Event::PointerButton {
            pos: to,
            button: PointerButton::Primary,
            pressed: false,
            modifiers: Modifiers::NONE,
        };
        window.harness.input_mut().events.extend([Event::PointerMoved(to), release, Event::PointerMoved(from)]);
        window.frames(3);
    };
    window.click("Wall");
    flick(&mut window, MIDDLE, MIDDLE + vec2(100.0, 0.0));
    let wall = window.extent_of(Thing::Edit(0));
    assert!(wall.width() > 100.0, "{wall}");
    window.click("Look");
    flick(&mut window, wall.center(), wall.center() + vec2(0.0, 50.0));
    assert!((window.extent_of(Thing::Edit(0)).center().y - wall.center().y - 50.0).abs() < 2.0);
}

#[test]
fn the_values_under_the_pointer_are_shown_beside_it_until_it_leaves() {
    let mut window = Window::paused("basin", "terrain.resolution=30 view.show=depth initial.level=1.25");
    window.harness.hover_at(MIDDLE);
    while window.frames(1) {}
    assert!(window.has("depth 1.25 m"));
    window.harness.hover_at(pos2(900.0, 20.0));
    window.frames(1);
    assert!(!window.has("depth 1.25 m"));
}

#[test]
fn a_challenge_opens_paused_is_lost_and_is_then_won_with_a_wall_that_stays_on_the_site() {
    let (_folder, path) = scene_file(
        "simulation = 'water'\nterrain = { extent = [48, 24], resolution = 24 }\nview.show = 'depth'
        initial.level = 0\nboundary.west.level = 1.0\nbrush.wall_height = 3\npace = 60
        shape = [{ form = 'ramp', from = [0, 0], to = [48, 24], bed = -1, bed_to = 1.4 }]
        building = [{ x = 32, y = 6, length = 4, width = 4 }, { x = 32, y = 18, length = 4, width = 4 }]
        challenge = { goal = 'Save them.', until = 12, budget = 400, site = [[20, 0], [27, 24]], wall_width = 2 }",
    );
    let mut window = Window::open_scene(&path, "");
    assert!(window.session().playback().steps() == 0 && window.has("Save them.") && window.has("0 of 400 m³"));
    assert!(window.harness.get_by_label("Drain").accesskit_node().is_disabled());
    window.press(Key::Num2);
    assert!(window.state().tool.is_none(), "a tool that is refused cannot be chosen by its key either");
    assert_eq!(window.figure(Thing::Edit(1)), None, "the houses cannot be dragged out of harm's way");

    let play = |window: &mut Window| {
        window.click("Start the test");
        while window.frames(1) {}
        let time = window.session().playback().time();
        assert!((time - 12.0).abs() < 1e-4, "the verdict is that of the time limit, not of {time} s");
        window.session().playback().simulation().challenge().unwrap().verdict
    };
    assert!(play(&mut window) == Verdict::Lost && window.has("Challenge lost") && window.has("0 of 2, need 2"));
    window.click("Try again");
    assert!(window.session().playback().steps() == 0 && !window.has("Challenge lost"));

    window.click("Wall");
    window.drag(PointerButton::Primary, window.at(23.0, 0.2), window.at(23.0, 25.0));
    window.click("Look");
    window.drag_slowly(window.at(23.0, 6.0), window.at(40.0, 6.0) - window.at(23.0, 6.0));
    assert!(window.extent_of(Thing::Edit(3)).center().distance(window.at(27.0, 12.0)) < 2.0);
    window.chord(Modifiers::COMMAND, Key::Z);
    window.assert_named_and_reached_by_tab();
    window.click("Redo");
    assert!(play(&mut window) == Verdict::Won && window.has("Challenge won!") && window.has("2 of 2, need 2"));
}

#[test]
fn the_first_screen_leads_to_the_challenges() {
    let mut window = Window::paused("classic", "count=5");
    window.click("Challenges");
    assert!(window.has("Save the town") && window.has("Save the houses on the dune"));
    window.click("Save the village");
    assert!(window.session().open.name() == "save-village" && window.has("Start the test"));
}

#[test]
fn the_dam_keeps_its_size_menu_when_it_is_saved_and_opened_again() {
    let mut window = Window::paused("dam", "");
    window.request(Request::Ask(Question::Save(String::new())));
    window.request(Request::Open(window.home.path().join("saved.toml")));
    assert_eq!(window.session().open.name(), "saved");
    assert_eq!(window.session().playback().scene().sizes().count(), 4);
    assert!(window.harness.query_by_role_and_label(Role::ComboBox, "Size").is_some());
}

#[test]
fn a_house_of_generated_land_is_selected_moved_and_removed() {
    let mut window = Window::paused("dam", "terrain.resolution=48");
    let count = |window: &Window| {
        window.session().playback().simulation().facts().into_iter().find(|(key, _)| *key == "buildings").unwrap().1
    };
    let (houses, picture) = (window.session().playback().simulation().presets().len(), window.pane().place);
    let off_centre = |&house: &Thing| window.extent_of(house).center().distance(picture.center()) as u32;
    let house = (0..houses).map(Thing::Preset).min_by_key(off_centre).unwrap();
    let place = window.extent_of(house).center();
    window.drag(PointerButton::Primary, place, place);
    assert!(window.state().selected() == Some(house) && window.edits().is_empty());

    window.drag_slowly(place, vec2(30.0, 0.0));
    assert!(window.extent_of(house).center().x > place.x + 15.0 && count(&window) == houses);
    window.type_in("Height", "9");
    let heights: Vec<_> =
        window.edits().iter().map(|edit| edit.settings.get("height").unwrap().1.to_string()).collect();
    assert_eq!(heights, ["9"]);
    window.click("Remove");
    assert!(window.figure(house).is_none() && count(&window) == houses - 1);
    (0..3).for_each(|_| window.chord(Modifiers::COMMAND, Key::Z));
    assert!(window.edits().is_empty() && count(&window) == houses);
}
