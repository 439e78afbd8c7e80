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

#[test]
fn a_chart_and_a_sparkline_are_saved_as_data_and_as_pictures_and_the_message_offers_the_folder() {
    let (mut window, _) = basin_with_a_gauge_at(MIDDLE);
    let folder = window.home.path().join("Shoal");
    for item in ["Save the data as CSV", "Save the picture as SVG", "Save the picture as PNG"] {
        window.click("Export Gauges");
        window.click(item);
        assert!(window.shows("Open folder") && window.session().message().unwrap().folder.as_ref() == Some(&folder));
    }
    let [table, svg] =
        ["csv", "svg"].map(|kind| std::fs::read_to_string(folder.join(format!("basin-Gauges.{kind}"))).unwrap());
    assert!(table.starts_with("\u{feff}Time (s),g1: Water level (m)\n") && table.lines().count() > 2, "{table}");
    assert!([">Gauges<", ">g1<", ">Time (s)<", ">Water level (m)<"].iter().all(|words| svg.contains(words)), "{svg}");
    assert_eq!(window.saved_picture("basin-Gauges.png").size, [1920, 1080]);

    window.click("Plot of Volume");
    window.click("Save the data as CSV");
    assert!(
        std::fs::read_to_string(folder.join("basin-Volume.csv")).unwrap().starts_with("\u{feff}Time (s),Volume (m³)\n")
    );
    window.click("Plot of Volume");
    window.harness.get_by_label("Copy the picture").click();
    assert_eq!(window.await_copied_picture(), [1920, 1080]);

    window.harness.state_mut().session.workspace.folders.documents = Some(folder.join("basin-Volume.csv"));
    window.click("Play");
    window.click("Export Gauges");
    window.click("Save the data as CSV");
    assert!(window.await_message().contains("cannot make the folder") && window.session().open.pacer.playing);
}

#[test]
fn a_click_on_a_chart_sets_a_marker_from_which_an_interval_is_read() {
    let (mut window, _) = basin_with_a_gauge_at(MIDDLE);
    let chart = window.place_of("Chart of Gauges");
    let [early, late] = [0.3, 0.8].map(|share| chart.lerp_inside([share, 0.5]));
    let read = |window: &mut Window, place, [before, after]: [&str; 2]| {
        window.harness.hover_at(place);
        window.frames(3);
        let labels = window.harness.root().children_recursive().filter_map(|node| node.accesskit_node().value());
        labels.filter_map(|label| label.strip_prefix(before)?.strip_suffix(after)?.parse::<f64>().ok()).next()
    };
    let times = [early, late].map(|place| read(&mut window, place, ["Time ", " s"]).unwrap());
    window.drag(PointerButton::Primary, early, early);
    let interval = read(&mut window, late, ["", " s from the marker"]).unwrap();
    assert!((interval / (times[1] - times[0]) - 1.0).abs() < 0.02, "{interval} between {times:?}");
    window.frames(30);
    window.drag(PointerButton::Primary, early, early);
    assert_eq!(read(&mut window, late, ["", " s from the marker"]), None);

    window.frames(30);
    window.drag(PointerButton::Primary, early, early);
    let saved = window.home.path().join("gauged.toml");
    window.request(Request::Save(saved.clone()));
    window.request(Request::Open(saved));
    window.frames(12);
    let middle = window.place_of("Chart of Gauges").center();
    assert!(read(&mut window, middle, ["Time ", " s"]).is_some());
    assert_eq!(read(&mut window, middle, ["", " s from the marker"]), None, "another scene has no marker");
}

#[test]
fn a_photograph_and_outlines_join_the_open_terrain_and_a_gauge_line_gets_a_hydrograph() {
    let fixtures = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let mut window = Window::open_scene(fixtures.join("terrain/alpha.tif").to_str().unwrap(), "view.show=depth");
    for file in ["town/plain.jpg", "town/houses.geojson"] {
        window.request(Request::Open(fixtures.join(file)));
    }
    assert!(window.value("terrain.image").ends_with("plain.jpg"));
    assert!(window.session().playback().simulation().facts().contains(&("buildings", 2.into())));

    window.click("Discharge");
    let picture = window.place_of("Picture");
    let [north, south] = [-60.0, 60.0].map(|down| picture.center() + vec2(0.0, down));
    window.drag(PointerButton::Primary, north, south);
    window.drag(PointerButton::Primary, south, north);
    window.frames(15);
    assert!(window.shows("Chart of Hydrograph"));
    let [one, other] = window.edits() else { panic!("{:?}", window.edits()) };
    let runs_north = |line: &Edit| {
        let ends = ["from", "to"].map(|key| line.settings.get(key).unwrap().1);
        matches!(ends, [crate::scene::Value::Pair(from), crate::scene::Value::Pair(to)] if from[1] < to[1])
    };
    assert_eq!(runs_north(one), runs_north(other), "both count the flow downhill as positive");
}
