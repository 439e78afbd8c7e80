//! Counting flooded buildings, and drawing them.

use glam::{DVec2, Vec2};

use super::{Covered, House};
use crate::capture::read_picture;
use crate::gpu::Source;
use crate::gpu::testing::{Mirrored, portable_gpu};
use crate::playback::Playback;
use crate::render::Viewport;
use crate::scene::Scene;
use crate::sims::shallow::edits::{BUILDING, Building};

/// A surge runs up a beach of 151 by 83 cells of a metre, whose shoreline is at x = 30.
const BEACH: &str = "simulation = 'water'
    terrain = { extent = [151, 83], resolution = 151 }
    initial.level = 0
    boundary.west.level = 1.2
    shape = [{ form = 'ramp', from = [0, 0], to = [151, 83], bed = -1.5, bed_to = 6.05 }]
    building = [
        { x = 40, y = 2, length = 6, width = 8 },
        { x = 45.5, y = 20.5, length = 0.1, width = 0.1 },
        { x = 90, y = 40, length = 90, width = 6 },
        { x = 36, y = 60, length = 6, width = 6, flood_depth = 5 },
        { x = 140, y = 70, length = 22, width = 26 },
    ]";

fn start(text: &str) -> Playback {
    Playback::new(&portable_gpu(), Scene::parse(text, ".".as_ref()).unwrap()).unwrap()
}

fn flooded(playback: &mut Playback) -> f64 {
    playback.measurements().unwrap().into_iter().find(|(key, _)| key == "buildings_flooded").unwrap().1
}

/// The CPU twin of `assess_damage.wgsl`, for square cells that are `cell` metres wide.
fn flooded_by_the_fields(playback: &Playback, cell: f64) -> f64 {
    let (depths, bed_change) = (playback.field("max_depth").unwrap(), playback.field("bed_change").ok());
    let columns = depths.shape[1];
    let is_flooded = |building: &Building| {
        let half = (0.5 * DVec2::new(building.length, building.width)).max(DVec2::splat(0.5 * cell));
        (0..depths.values.len()).any(|index| {
            let middle = (DVec2::new((index % columns) as f64, (index / columns) as f64) + 0.5) * cell;
            let beyond = (middle - DVec2::new(building.x, building.y)).abs() - half;
            let is_beside = beyond.min_element() < 0.0 && (0.0..cell).contains(&beyond.max_element());
            let dug = bed_change.as_ref().map_or(0.0, |change| -change.values[index]);
            is_beside && (depths.values[index] >= building.flood_depth || dug >= building.foundations)
        })
    };
    BUILDING.among(&playback.scene().edits).map(Building::read).filter(is_flooded).count() as f64
}

#[test]
fn the_struct_matches_its_shader() {
    House::assert_matches(&Source::new("sims/shallow/house.wgsl"));
    let clear_plots = Source::new("sims/shallow/view/clear_plots.wgsl");
    Covered::assert_matches(&clear_plots.variant("heights", "sims/shallow/view/heights/padded.wgsl"));
}

#[test]
fn the_count_agrees_with_the_fields_through_edits_rewinding_and_snapshots() {
    let mut water = start(BEACH);
    let dry = water.snapshot().unwrap();
    let mut counts = Vec::new();
    for time in [0.0, 4.0, 8.0, 10.0, 12.0, 20.0] {
        water.advance_to(time).unwrap();
        counts.push(flooded(&mut water));
        assert_eq!(counts.last(), Some(&flooded_by_the_fields(&water, 1.0)), "at {time} s");
    }
    assert!(counts.is_sorted() && counts[0] == 0.0 && counts[5] == 3.0, "{counts:?}");
    assert!(water.simulation().facts().contains(&("buildings", 5.into())));
    assert_eq!(water.field("max_depth").unwrap().values[2 * 151 + 40], 0.0, "water flows round a building");

    let folder = tempfile::tempdir().unwrap();
    water.save_snapshot(folder.path().join("flood.shoal")).unwrap();
    let mut opened = Playback::new(&portable_gpu(), Scene::open(folder.path().join("flood.shoal")).unwrap()).unwrap();
    assert_eq!(flooded(&mut opened), 3.0);

    let remove_the_first = |scene: &mut Scene| {
        let first = scene.edits.iter().position(|edit| edit.kind == BUILDING.name).unwrap();
        scene.edits.remove(first);
        Ok(())
    };
    water.change(remove_the_first).unwrap();
    assert_eq!(flooded(&mut water), 2.0);
    water.restore(&dry).unwrap();
    assert!(flooded(&mut water) == 0.0 && water.simulation().facts().contains(&("buildings", 5.into())));
}

#[test]
fn on_a_coast_a_building_counts_once_waves_have_dug_under_it() {
    let mut coast = start(
        "simulation = 'coast'
        terrain = { land = 'dune', houses = 'none', resolution = 40 }
        waves = { height = 4.0, period = 10.0, directions = 3, taper = 0.0, at_start = true }
        tide.level = 4.2
        sand.acceleration = 100
        building = [
            { x = 247.5, y = 112.5, length = 15, width = 15, foundations = 0.1, flood_depth = 9 },
            { x = 285, y = 45, length = 15, width = 15 },
        ]",
    );
    assert_eq!(flooded(&mut coast), 0.0);
    let roof = |coast: &Playback| coast.field("bed").unwrap().values[15 * 40 + 32];
    let first_roof = roof(&coast);
    coast.advance(300).unwrap();
    assert_eq!([flooded(&mut coast), flooded_by_the_fields(&coast, 7.5)], [1.0; 2]);
    assert_eq!(roof(&coast), first_roof, "waves do not wear a building away");
}

#[test]
fn a_building_off_the_terrain_is_refused_by_its_number() {
    let scene = Scene::parse(
        "simulation = 'water'
building = [{ x = 5, y = 5 }, { x = 500, y = 5 }]",
        ".".as_ref(),
    );
    let error = Playback::new(&portable_gpu(), scene.unwrap()).unwrap_err().to_string();
    assert!(error.contains("[[building]] number 2") && error.contains("from 0 to 100"), "{error}");
}

#[test]
fn a_roof_is_slate_until_its_house_floods_and_again_after_rewinding() {
    let (gpu, mut water, size) = (portable_gpu(), start(BEACH), [200, 150]);
    // This point is inside the roof of the first house, which stands 6 m high on ground at about 0.6 m.
    let roof = glam::vec3(39.0, 3.0, 7.5);
    let camera = crate::render::Camera { centre: roof, distance: 60.0, pitch: 1.0, ..water.opening_camera() };
    let mut viewport = Viewport::new(&gpu, size, camera).unwrap();
    let mut is_red = |water: &mut Playback| {
        water.draw(&mut viewport, 0.0, None).unwrap();
        let pixel = camera.project(roof, Vec2::new(200.0, 150.0)).unwrap().as_uvec2();
        let picture = read_picture(&gpu, viewport.picture().texture()).unwrap();
        let [red, green, blue, _] = picture.pixels[(pixel.y * size[0] + pixel.x) as usize];
        assert!(red.abs_diff(blue) < 40 || (red > 180 && green < 100), "neither slate nor red: {red} {green} {blue}");
        red > 180 && green < 100
    };
    let dry = water.snapshot().unwrap();
    assert!(!is_red(&mut water));
    water.advance_to(15.0).unwrap();
    assert!(is_red(&mut water));
    water.restore(&dry).unwrap();
    assert!(!is_red(&mut water));
}
