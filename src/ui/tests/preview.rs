//! The preview that opening a terrain shows.

use std::path::{Path, PathBuf};

use super::*;
use crate::session::Preview;

const MAP: &str = "Relief map of the terrain";

pub(super) fn terrain(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/terrain").join(name)
}

impl Window {
    /// A small flock, with these files dropped on it together.
    fn previewing(files: &[PathBuf]) -> Self {
        let mut window = Self::open("count=31");
        window.harness.state_mut().requests.extend(files.iter().cloned().map(Request::Open));
        window.await_preview();
        window
    }

    /// Runs until the preview, if there is one, has read all that it needs.
    pub(super) fn await_preview(&mut self) {
        self.frames(1);
        while self.session().workspace.preview.as_ref().is_some_and(|preview| preview.progress().is_some()) {
            std::thread::sleep(std::time::Duration::from_millis(150));
            self.frames(1);
        }
        self.frames(3);
    }

    fn preview(&self) -> &Preview {
        self.session().workspace.preview.as_ref().unwrap()
    }

    /// Drags between two places on the map, each given as shares of the way east and south.
    fn drag_on_map(&mut self, from: [f32; 2], to: [f32; 2]) {
        let room = self.harness.get_by_label(MAP).rect().shrink(theme::PADDING);
        let shape = egui::Vec2::from(self.preview().mapped().unwrap().extent.map(|side| side as f32));
        let map = egui::Rect::from_center_size(room.center(), shape * (room.size() / shape).min_elem());
        self.drag(PointerButton::Primary, map.lerp_inside(from), map.lerp_inside(to));
        self.await_preview();
    }

    fn type_and_wait(&mut self, label: &str, text: &str) {
        self.type_in(label, text);
        self.await_preview();
    }

    fn start_previewed(&mut self) {
        self.click("Start");
        self.await_preview();
        assert!(self.session().workspace.preview.is_none(), "{:?}", self.preview().problem());
    }

    fn bed_shape(&self) -> Vec<u64> {
        self.session().playback().field("bed").unwrap().shape.iter().map(|&count| count as u64).collect()
    }
}

/// Writes an ESRI grid whose heights rise to the east.
fn write_grid(path: &Path, [nx, ny]: [u32; 2], [x, y]: [i32; 2], cell: u32) {
    let row: String = (0..nx).map(|column| format!("{} ", 10 * column + 5)).collect();
    let rows = vec![row; ny as usize].join("\n");
    std::fs::write(path, format!("ncols {nx}\nnrows {ny}\nxllcorner {x}\nyllcorner {y}\ncellsize {cell}\n{rows}\n"))
        .unwrap();
}

#[test]
fn a_terrain_is_cropped_corrected_and_started_with_a_river() {
    let mut window = Window::previewing(&[terrain("surfer.grd")]);
    assert!(window.shows("40 × 30") && window.shows("200 m to 376 m"));
    assert!(window.shows("its coordinates are taken as metres") && !window.shows("terrain.units"));
    let [[west, south], _] = window.preview().whole().unwrap().corners;

    window.drag_on_map([0.75, 0.0], [0.25, 0.8]);
    assert_eq!(window.preview().crop(), Some([[west + 100.0, south + 60.0], [west + 300.0, south + 300.0]]));
    window.drag_on_map([0.75, 0.5], [0.85, 0.9]);
    window.drag_on_map([0.5, 0.5], [0.4, 0.6]);
    assert_eq!(window.preview().crop(), Some([[west + 60.0, south + 30.0], [west + 300.0, south + 270.0]]));
    window.type_and_wait("East", &(west + 400.0).to_string());
    window.choose("Heights in", "Feet");
    window.await_preview();
    assert!(window.shows("34 × 24") && !window.shows("376 m"));

    window.click("A tsunami");
    assert!(window.shows("There is too little sea here"));
    assert!(window.harness.get_by_label("Start").accesskit_node().is_disabled());
    window.click("A river");
    let drafts = window.home.path().join("unsaved");
    window.harness.state_mut().session.keep_work_in(drafts);
    window.start_previewed();
    assert_eq!((window.bed_shape(), window.value("rain")), (vec![24, 34], "0".to_owned()));
    assert!(window.session().playback().field("bed").unwrap().values.iter().all(|&bed| bed < 115.0));
    assert_eq!(window.edits().iter().map(|edit| edit.kind).collect::<Vec<_>>(), ["shape", "gauge"]);
    assert!(window.session().workspace.unsaved.has_changes());

    window.request(Request::Open(terrain("surfer.grd")));
    window.await_preview();
    assert!(window.shows("34 × 24"), "opening it again goes on from the same crop");
}

#[test]
fn cancelling_leaves_the_scene_as_it_was_and_shortcuts_wait() {
    let mut window = Window::previewing(&[terrain("gebco.nc")]);
    let steps = window.session().playback().steps();
    window.press(Key::R);
    window.retype("West", "oops");
    window.press(Key::Enter);
    assert!(window.shows("West cannot be \"oops\""));
    window.retype("West", "12");
    window.press(Key::Escape);
    assert!(window.preview().crop().is_none() && window.session().playback().steps() == steps);
    window.press(Key::Escape);
    window.frames(5);
    assert!(window.session().workspace.preview.is_none());
    assert!(window.value("count") == "31" && window.session().playback().steps() > steps);
}

#[test]
fn tiles_that_come_together_are_joined_and_one_that_does_not_fit_can_be_left_out() {
    let folder = tempfile::tempdir().unwrap();
    let [west, east, odd, prj] = ["west.asc", "east.asc", "odd.asc", "west.prj"].map(|name| folder.path().join(name));
    write_grid(&west, [12, 9], [1000, 2000], 5);
    write_grid(&east, [8, 9], [1060, 2000], 5);
    write_grid(&odd, [8, 9], [1100, 2000], 7);
    std::fs::write(&prj, "EPSG:32632").unwrap();
    let mut window = Window::previewing(&[prj, west, east]);
    assert!(window.shows("20 × 9") && window.shows("EPSG:32632") && window.session().message().is_none());

    window.request(Request::Open(odd));
    window.await_preview();
    assert!(window.shows("west.asc has cells of 5 by 5, and odd.asc has cells of 7 by 7"));
    window.click("Leave out odd.asc");
    window.await_preview();
    window.start_previewed();
    assert_eq!((window.bed_shape(), window.value("rain")), (vec![9, 20], "100".to_owned()));
}

#[test]
fn a_crop_crosses_the_date_line_when_it_is_typed_and_when_it_is_dragged() {
    let folder = tempfile::tempdir().unwrap();
    let globe = folder.path().join("globe.asc");
    // Its last column repeats its first, as in many global grids.
    write_grid(&globe, [73, 36], [-180, -90], 5);
    std::fs::write(globe.with_extension("prj"), "EPSG:4326").unwrap();
    let mut window = Window::previewing(&[globe]);
    window.type_and_wait("South", "20 S");
    assert!(window.shows("72 × 22"));
    for (side, typed) in [("West", "160"), ("East", "150° W"), ("North", "10,0")] {
        window.type_and_wait(side, typed);
    }
    assert_eq!(window.preview().crop(), Some([[160.0, -20.0], [210.0, 10.0]]));
    assert!(window.shows("10 × 6"));
    window.click("Zoom to the crop");
    window.await_preview();
    assert_eq!(window.preview().mapped().unwrap().corners, [[160.0, -20.0], [210.0, 10.0]]);

    window.click("Use all of it");
    window.click("Turn the globe");
    window.drag_on_map([63.0 / 73.0 - 0.25, 0.25], [81.0 / 73.0 - 0.25, 0.5]);
    assert_eq!(window.preview().crop(), Some([[135.0, 0.0], [225.0, 45.0]]));
    window.start_previewed();
    assert_eq!(window.bed_shape(), [9, 18]);
}

#[test]
fn a_file_that_cannot_be_read_says_why_and_cannot_be_started() {
    let mut window = Window::previewing(&[terrain("lerc.tif")]);
    assert!(window.shows("lerc.tif: this TIFF is compressed with LERC"));
    window.press(Key::Enter);
    window.frames(3);
    assert_eq!(window.value("count"), "31");
    // The buttons stay in sight in a small window.
    window.harness.set_size(vec2(500.0, 400.0));
    window.frames(3);
    window.click("Cancel");
    assert!(window.session().workspace.preview.is_none());
}

#[test]
#[ignore = "slow without a GPU: scripts/test --slow"]
fn several_tiles_are_picked_in_the_file_dialog_with_a_key_held() {
    let mut window = Window::open("count=31");
    write_grid(&window.home.path().join("a.asc"), [4, 3], [0, 0], 5);
    write_grid(&window.home.path().join("b.asc"), [4, 3], [0, 15], 5);
    window.ask(Question::Open);
    window.click("a.asc");
    window.frames(40);
    window.harness.get_by_label("b.asc").click_modifiers(Modifiers::COMMAND);
    window.frames(3);
    window.click("Open");
    window.await_preview();
    assert!(window.shows("4 × 6"));
}

#[test]
fn a_photograph_and_outlines_that_are_dropped_with_their_terrain_lie_on_it_when_it_starts() {
    let files = ["../town/plain.jpg", "../town/plain.jgw", "alpha.tif", "../town/houses.geojson"].map(terrain);
    let mut window = Window::previewing(&files);
    assert_eq!(window.preview().files().len(), 1);
    window.request(Request::Preview(crate::session::PreviewRequest::Start));
    window.await_preview();
    assert!(window.value("terrain.image").ends_with("plain.jpg"));
    assert!(window.session().playback().simulation().facts().contains(&("buildings", 2.into())));
}
