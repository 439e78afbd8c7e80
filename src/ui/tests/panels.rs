//! The top bar, the rail of tools, the side panel and the gallery.

use super::*;
use crate::ui::shortcuts::{self, Action};

#[test]
fn one_click_switches_the_simulation_and_a_second_lists_its_scenes() {
    let mut window = Window::open("count=5");
    window.click("Heat simulation");
    assert_eq!(window.session().playback().scene().simulation(), "heat");
    window.click("Heat simulation");
    assert!(window.state().gallery.is_open && !window.shows("Murmuration"));
}

#[test]
fn the_gallery_is_searched_by_any_of_its_words() {
    let mut window = Window::open("count=5");
    window.press(Key::G);
    window.search_the_gallery("STARLINGS roost");
    assert!(window.shows("Murmuration") && !window.shows("Two slits"));
    window.search_the_gallery("zebra");
    assert!(window.shows("No scene or lesson has those words"));
    window.click("Tunnel");
    assert!(window.shows("The Reynolds number") && window.shows("Porous rock") && !window.shows("Murmuration"));
}

#[test]
fn a_setting_is_found_by_searching_and_shows_its_unit() {
    let mut window = Window::open_scene("basin", "terrain.resolution=20 view.show=depth");
    window.click("All settings");
    assert!(!window.shows("Gravity"));
    window.type_in("Search the settings", "gravity");
    assert!(!window.shows("Boundaries"));
    window.type_in("Gravity", "1,62");
    assert_eq!(window.value("gravity"), "1.62");
    let field = window.harness.get_by_role_and_label(Role::SpinButton, "Gravity");
    assert_eq!(field.value().as_deref(), Some("1.62 m/s²"));
}

#[test]
fn a_slider_whose_key_is_not_set_says_so_and_can_be_typed_in() {
    let mut window = Window::open_scene("stoker", "terrain.resolution=40");
    let shown = |window: &Window| window.harness.get_by_role_and_label(Role::SpinButton, "Courant number").value();
    assert_eq!(shown(&window).as_deref(), Some("not set"));
    window.type_in("Courant number", "0.2");
    assert_eq!((window.value("courant"), shown(&window)), ("0.2".into(), Some("0.2".into())));
}

#[test]
fn the_first_screen_has_a_hint_and_the_tool_that_the_scene_suggests() {
    let mut window = Window::open_scene("dam", "terrain.resolution=20 view.show=depth");
    window.click("Pause");
    assert!(window.shows("Drag to look round") && !window.shows("Wall tool"));
    window.drag(PointerButton::Primary, MIDDLE, MIDDLE + vec2(20.0, 0.0));
    assert!(!window.shows("Drag to look round"));

    let in_side_panel = window.harness.query_all_by_label("Brush size").count();
    window.click("Break tool");
    assert!(window.harness.query_all_by_label("Brush size").count() > in_side_panel);
    assert_eq!(window.state().tool.unwrap().id, "break");
    window.type_in("Brush size", "2");
    assert_eq!(window.value("brush.size"), "2");
    assert!(!window.shows("Brush strength"), "a breach is cut to the ground at any strength");
    window.click("Gauge");
    assert!(
        window.shows("Click to place a gauge")
            && window.harness.query_all_by_label("Brush size").count() == in_side_panel
    );
}

#[test]
fn a_tooltip_names_the_key_that_does_the_same() {
    let mut window = Window::open("count=5");
    window.click("Pause");
    window.harness.hover_at(window.place_of("Scare").center());
    window.frames(50);
    let key = shortcuts::keys_for(&window.harness.ctx, Action::Tool(2)).unwrap();
    assert!(window.shows(&format!("Shortcut: {key}")));
    window.press(Key::from_name(&key).unwrap());
    assert_eq!(window.state().tool.unwrap().label, "Scare");

    window.harness.ctx.set_os(egui::os::OperatingSystem::Mac);
    window.click("Keys");
    assert!(window.shows("Cmd+Z") && window.shows("Right-drag") && !window.shows("Ctrl"));
}

#[test]
fn in_a_low_window_a_lessons_words_move_to_the_side_panel() {
    let mut window = Window::open("count=5");
    window.pick("Why a grid beats the naive search");
    let question = |window: &Window| window.harness.get_by_label_contains("Will the two").rect();
    assert!(question(&window).bottom() < window.place_of("Picture").top());
    window.harness.set_size(vec2(1050.0, 590.0));
    window.frames(3);
    assert!(
        question(&window).left() > window.place_of("Picture").right() && window.place_of("Picture").height() > 400.0
    );
}

#[test]
fn the_font_has_arrows_powers_greek_and_vietnamese() {
    let window = Window::open("count=1");
    let text = "→ ← ⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁄ ρ ν Sóng thần ở vịnh";
    assert!(window.harness.ctx.fonts_mut(|fonts| fonts.has_glyphs(&crate::ui::fonts::regular(14.0), text)));
}

#[test]
fn the_bars_fit_a_small_laptop_with_large_text_too() {
    let mut window = Window::open_scene("drift", "terrain.resolution=24");
    window.press(Key::Space);
    window.press(Key::D);
    // The last is the narrowest for which the bars are made.
    for size in
        [vec2(1366.0, 768.0), vec2(1366.0, 768.0) / 1.3, vec2(1240.0, 700.0), vec2(900.0, 600.0), vec2(720.0, 500.0)]
    {
        window.harness.set_size(size);
        window.frames(4);
        let screen = egui::Rect::from_min_size(Pos2::ZERO, size);
        for label in ["Keys", "Play", "Undo", "All settings", "GPU time of each pass"] {
            assert!(screen.contains_rect(window.place_of(label)), "{label} at {size}");
        }
    }
}

#[test]
fn typing_in_the_gallery_searches_it_and_enter_opens_the_best_match() {
    let mut window = Window::open("count=20 search=naive");
    window.click("Scenes and lessons");
    window.harness.event(Event::Text("three rules".into()));
    window.frames(1);
    window.press(Key::Enter);
    window.frames(2);
    assert_eq!(window.session().open.name(), "three-rules");
}
