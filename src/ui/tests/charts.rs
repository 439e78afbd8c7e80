//! The drawer of charts and the sparklines: where they lie, and reading and copying their values.

use super::*;

/// A paused basin with a gauge in hand, after enough steps for a curve.
fn basin_with_a_gauge_at(place: Pos2) -> (Window, egui::Rect) {
    let mut window = Window::open_scene("basin", "terrain.resolution=20 view.show=depth initial.level=1.25 pace=100");
    window.click("Gauge");
    let picture = window.place_of("Picture");
    window.drag(PointerButton::Primary, place, place);
    window.frames(30);
    window.click("Pause");
    window.frames(15);
    (window, picture)
}

impl Window {
    pub(super) fn place_of(&self, label: &str) -> egui::Rect {
        self.harness.get_by_label(label).rect()
    }
}

#[test]
fn the_first_gauge_slides_the_drawer_over_the_picture_and_only_docking_shrinks_it() {
    let (mut window, picture) = basin_with_a_gauge_at(MIDDLE);
    let (chart, legend) = (window.place_of("Chart of Gauges"), window.place_of("g1"));
    assert!(window.place_of("Picture") == picture && picture.contains_rect(chart));
    assert!(legend.bottom() <= chart.top(), "the legend hides no data");
    window.assert_named_and_reached_by_tab();

    window.click("Larger charts");
    assert!(window.place_of("Chart of Gauges").height() > 2.0 * chart.height());
    window.click("Smaller charts");
    window.click("Dock the charts");
    assert!(window.place_of("Picture").bottom() < chart.top());
    window.click("Hide charts");
    assert!(window.place_of("Picture") == picture && !window.shows("Chart of Gauges"));
}

#[test]
fn the_drawer_waits_while_the_pointer_works_where_it_would_open() {
    let mut window = Window::open_scene("basin", "terrain.resolution=20 view.show=depth");
    window.click("Pause");
    window.click("Gauge");
    window.request(Request::MoveCamera(crate::session::CameraMove::Zoom(8.0)));
    let low = window.place_of("Picture").lerp_inside([0.4, 0.75]);
    for place in [low, low + vec2(30.0, 0.0)] {
        window.drag(PointerButton::Primary, place, place);
        window.frames(15);
    }
    assert!(window.edits().len() == 2 && !window.shows("Chart of Gauges"));
    window.harness.hover_at(MIDDLE);
    window.frames(15);
    assert!(window.place_of("Chart of Gauges").contains(low + vec2(0.0, 100.0)));
}

#[test]
fn a_scene_that_opens_with_a_chart_keeps_its_whole_picture_in_sight() {
    let mut window = Window::open_scene("stoker", "terrain.resolution=40");
    window.frames(10);
    let chart = window.harness.get_by_label_contains("Chart of").rect();
    assert!(window.place_of("Picture").bottom() < chart.top());
}

#[test]
fn a_chart_and_a_sparkline_give_the_values_under_the_pointer_and_copy_them_with_units() {
    let (mut window, _) = basin_with_a_gauge_at(MIDDLE);
    let chart = window.place_of("Chart of Gauges").center();
    assert!(!window.shows("1.25 m"));
    window.harness.hover_at(chart);
    window.frames(3);
    assert!(window.shows("1.25 m"));

    window.drag(PointerButton::Secondary, chart, chart);
    window.harness.get_by_label("Copy the data").click();
    let table = window.await_copied_text();
    let (heading, rows) = table.split_once('\n').unwrap();
    assert_eq!(heading, "Time (s)\tg1: Water level (m)");
    let level = |row: &str| row.split_once('\t').unwrap().1.parse::<f64>().unwrap();
    assert!(rows.lines().count() > 1 && rows.lines().all(|row| (level(row) - 1.25).abs() < 1e-5), "{table}");
    window.frames(3);
    assert!(window.shows("Copied the data"));

    let volumes = |window: &Window| window.harness.query_all_by_label("Volume").count();
    let before = volumes(&window);
    window.harness.hover_at(window.place_of("Plot of Volume").center());
    window.frames(3);
    assert_eq!(volumes(&window), before + 1);
    window.harness.get_by_label("Plot of Volume").focus();
    window.frames(1);
    window.press(Key::Enter);
    window.harness.get_by_label("Copy the data").click();
    assert!(window.await_copied_text().starts_with("Time (s)\tVolume (m³)\n"));
}

#[test]
fn full_screen_keeps_the_charts_and_the_clock_and_its_edges_bring_the_controls_back() {
    let (mut window, _) = basin_with_a_gauge_at(MIDDLE);
    window.click("Present");
    window.harness.hover_at(MIDDLE);
    window.frames(3);
    let (screen, clock) = (window.place_of("Picture"), format!("{:.1} s", window.session().playback().time()));
    assert!(window.shows("Chart of Gauges") && window.shows(&clock) && !window.shows("Play") && !window.shows("Ruler"));

    window.harness.hover_at(screen.left_center() + vec2(2.0, 0.0));
    window.frames(3);
    window.click("Ruler");
    assert!(window.state().ruler.is_in_hand);
    window.harness.hover_at(screen.center_bottom() - vec2(0.0, 2.0));
    window.frames(3);
    window.click("Play");
    assert!(window.session().open.pacer.playing && window.place_of("Picture") == screen && !window.shows("Ruler"));
    window.click("Leave full screen");
    assert!(!window.state().is_presenting);
}
