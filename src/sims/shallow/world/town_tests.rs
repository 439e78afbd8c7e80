//! A real town's picture, buildings, gauge lines and hazard, through whole runs.

use std::path::Path;

use glam::{DVec2, Vec2, Vec3};

use crate::capture::read_picture;
use crate::formats::png::Picture;
use crate::gpu::Source;
use crate::gpu::testing::{Mirrored, portable_gpu};
use crate::playback::Playback;
use crate::render::{Camera, Viewport};
use crate::scene::Scene;
use crate::sims::shallow::instruments::Crossing;

fn start(text: &str, folder: &Path) -> Playback {
    Playback::new(&portable_gpu(), Scene::parse(&format!("simulation = 'water'\n{text}"), folder).unwrap()).unwrap()
}

fn measured(playback: &mut Playback, key: &str) -> f64 {
    playback.measurements().unwrap().into_iter().find(|(own, _)| own == key).unwrap().1
}

/// The colours that are drawn at these points, seen from straight above the middle of a terrain of this extent.
fn seen_from_above<const COUNT: usize>(
    playback: &mut Playback,
    extent: Vec2,
    points: [Vec3; COUNT],
) -> [[u8; 4]; COUNT] {
    let (gpu, size, quarter) = (portable_gpu(), [171, 131], std::f32::consts::FRAC_PI_2);
    let (centre, distance) = (0.5 * extent.extend(0.0), 2.0 * extent.x);
    let camera = Camera { centre, yaw: quarter, pitch: quarter, distance, aspect: 1.0 };
    let mut viewport = Viewport::new(&gpu, size, camera).unwrap();
    playback.draw(&mut viewport, 0.0, None).unwrap();
    let picture = read_picture(&gpu, viewport.picture().texture()).unwrap();
    points.map(|point| {
        let pixel = camera.project(point, Vec2::new(171.0, 131.0)).unwrap().as_uvec2();
        picture.pixels[(pixel.y * size[0] + pixel.x) as usize]
    })
}

#[test]
fn gauge_lines_measure_the_discharge_of_a_spring_at_any_angle() {
    Crossing::assert_matches(
        &Source::new("sims/shallow/cross_lines.wgsl").variant("coupling", "sims/shallow/coupling/none.wgsl"),
    );
    // A spring of 3 m³/s feeds a winding stream, about two cells wide, that runs east down a slope of 4%.
    let river = "terrain = { extent = [82, 40], resolution = 41 }
        manning = 0.04
        boundary.east = 'sea'
        shape = [
            { form = 'ramp', from = [0, 0], to = [82, 40], bed = 9.3, bed_to = 6 },
            { form = 'line', points = [[0, 10], [20, 10], [40, 30], [60, 15], [82, 20]], width = 9, raise = -2.5, soft = true },
            { form = 'circle', centre = [6, 10], radius = 2, inflow = 3 },
        ]
        gauge_line = [
            { from = [16, 40], to = [16, 0] },
            { from = [19, 31], to = [41, 9], name = 'slanting' },
            { from = [41, 7], to = [63, 37], name = 'reversed' },
            { from = [82, 40], to = [82, 0], name = 'at the side' },
            { from = [70, 38], to = [70.2, 38.1], name = 'on the bank' },
        ]";
    let lines = [("q1", 3.0), ("slanting", 3.0), ("reversed", -3.0), ("at the side", 3.0), ("on the bank", 0.0)];
    // In so narrow a stream, Hancock's fluxes swing from step to step with the order of its sweeps.
    for (scheme, swing) in [("hancock", 0.15), ("kp07", 0.003)] {
        let mut water = start(&format!("scheme = '{scheme}'\n{river}"), ".".as_ref());
        assert_eq!(measured(&mut water, "q1"), 0.0);
        water.advance_to(150.0).unwrap();
        // The first reading follows a step that was cut short. That disturbs the stream, which then settles again.
        let readings = [0, 400, 1].map(|steps| {
            water.advance(steps).unwrap();
            lines.map(|(line, _)| measured(&mut water, line))
        });
        for (number, (line, expected)) in lines.into_iter().enumerate() {
            let found = readings.map(|reading| reading[number]);
            assert!(found.iter().all(|found| (found - expected).abs() < swing), "{scheme}, {line}: {found:?}");
            assert!((found[1].midpoint(found[2]) - expected).abs() < 0.015, "{scheme}, {line}: {found:?}");
        }
    }
}

#[test]
fn the_hydrograph_of_a_dam_break_is_ritters() {
    let mut water = start(
        "terrain = { extent = [100, 7], resolution = 201 }
        shape = [{ from = [0, 0], to = [50, 7], level = 2 }]
        gauge_line = [{ from = [60.2, 7], to = [60.2, 0] }]",
        ".".as_ref(),
    );
    // The dam and the line stand on the nearest faces of the cells.
    let distance = (121.0 - 101.0) * 100.0 / 201.0;
    let celerity = (9.81f64 * 2.0).sqrt();
    for time in [4.0, 7.0, 10.0] {
        water.advance_to(time).unwrap();
        let depth = (2.0 * celerity - distance / time).powi(2) / (9.0 * 9.81);
        let exact = 7.0 * depth * 2.0 / 3.0 * (celerity + distance / time);
        let found = measured(&mut water, "q1");
        assert!((found / exact - 1.0).abs() < 0.015, "{found} for {exact} at {time} s");
    }
}

const SLOSH: &str = "terrain = { extent = [37, 19], resolution = 37 }
    shape = [{ form = 'circle', centre = [9, 7], radius = 5, level = 2 }]\n";

#[test]
fn the_hazard_is_the_greatest_discharge_of_any_step() {
    let mut water = start(&format!("hazard = true\n{SLOSH}"), ".".as_ref());
    let mut greatest = vec![0f32; 37 * 19];
    for _ in 0..15 {
        water.advance(1).unwrap();
        let [along_x, along_y] = ["discharge_x", "discharge_y"].map(|name| water.field(name).unwrap().values);
        (0..greatest.len()).for_each(|cell| greatest[cell] = greatest[cell].max(along_x[cell].hypot(along_y[cell])));
    }
    let hazard = water.field("max_hazard").unwrap().values;
    assert!(hazard.iter().zip(&greatest).all(|(found, expected)| (found - expected).abs() < 1e-6));
    assert!(greatest.iter().any(|&value| value > 2.0) && water.notices().is_empty());

    let folder = tempfile::tempdir().unwrap();
    let (path, kept) = (folder.path().join("a.shoal"), water.snapshot().unwrap());
    water.save_snapshot(&path).unwrap();
    water.advance(9).and_then(|()| water.restore(&kept)).unwrap();
    let opened = Playback::new(&portable_gpu(), Scene::open(path).unwrap()).unwrap();
    assert!(
        [&water, &opened]
            .iter()
            .all(|run| run.field("max_hazard").unwrap().values == hazard && run.notices().is_empty())
    );
}

#[test]
fn a_run_has_no_hazard_until_it_is_asked_for_and_then_says_that_it_is_late() {
    let mut water = start(SLOSH, ".".as_ref());
    let at_start = water.snapshot().unwrap();
    water.advance(5).unwrap();
    assert!(water.field("max_hazard").is_err());
    assert!(water.simulation().state().parts.iter().all(|part| part.name != "hazard"));

    water.set("view.show", "hazard").unwrap();
    let [flooded, dry] =
        seen_from_above(&mut water, Vec2::new(37.0, 19.0), [[14.0, 7.0, 0.0], [34.0, 16.0, 0.0]].map(Vec3::from));
    assert!(flooded[0].abs_diff(flooded[2]) > 40 && dry[0].abs_diff(dry[2]) < 16, "{flooded:?} {dry:?}");
    water.set("view.show", "depth").unwrap();
    assert!(water.field("max_hazard").is_ok() && water.notices().concat().contains("only since it was asked for"));

    water.restore(&at_start).unwrap();
    assert!(water.field("max_hazard").unwrap().values.iter().all(|&value| value == 0.0) && water.notices().is_empty());
}

#[test]
fn a_picture_is_drawn_where_its_world_file_puts_it_and_changes_while_the_water_runs() {
    let folder = tempfile::tempdir().unwrap();
    let (red, blue) = ([200, 40, 40, 255], [40, 60, 200, 255]);
    let picture =
        Picture { size: [21, 10], pixels: (0..210).map(|index| if index < 105 { red } else { blue }).collect() };
    crate::platform::files::write(&folder.path().join("a.png"), |out| picture.encode(out)).unwrap();
    std::fs::write(folder.path().join("a.pgw"), "2\n0\n0\n-4\n31\n38").unwrap();
    let mut water = start("terrain = { extent = [60, 40], resolution = 23 }", folder.path());
    water.advance(2).unwrap();
    water.set("terrain.image", folder.path().join("a.png").to_str().unwrap()).unwrap();
    assert_eq!(water.steps(), 2);

    let points = [[33.0, 23.0, 0.0], [33.0, 17.0, 0.0], [27.0, 23.0, 0.0]].map(Vec3::from);
    let [north, south, beyond] = seen_from_above(&mut water, Vec2::new(60.0, 40.0), points);
    let is_near = |found: [u8; 4], expected: [u8; 4]| (0..3).all(|part| found[part].abs_diff(expected[part]) < 25);
    assert!(is_near(north, red) && is_near(south, blue) && beyond[1] > beyond[0], "{north:?} {south:?} {beyond:?}");
    water.set("view.show", "depth").unwrap();
    let [north, south, beyond] = seen_from_above(&mut water, Vec2::new(60.0, 40.0), points);
    assert!(north[0] > 2 * north[2] && south[2] > 2 * south[0] && beyond[0].abs_diff(beyond[2]) < 16);
}

/// A sea at 1 m stands on a beach that rises by 1 in 20 from 0 m in the west, so it is 0.3 m deep at x = 14.
const TOWN: &str = "terrain = { extent = [61, 47], resolution = 61, buildings = 'town.geojson' }
    initial.level = 1
    shape = [{ form = 'ramp', from = [0, 0], to = [61, 47], bed = 0, bed_to = 3.05 }]\n";

fn write_town(folder: &Path) {
    let ring = |corners: &[[f64; 2]]| serde_json::json!(corners);
    let square = |[x, y]: [f64; 2], side: f64| ring(&[[x, y], [x + side, y], [x + side, y + side], [x, y + side]]);
    let houses = [
        ("diamond", vec![ring(&[[12.2, 10.0], [20.0, 2.2], [27.8, 10.0], [20.0, 17.8]])]),
        ("=shed", vec![square([5.1, 5.1], 0.7)]),
        ("dry shed", vec![square([16.1, 20.1], 0.7)]),
        ("court", vec![square([36.0, 24.0], 18.0), square([41.0, 29.0], 8.0)]),
        ("behind the line", vec![square([15.0, 30.0], 6.0)]),
    ];
    let features = houses.map(|(name, rings)| {
        serde_json::json!({ "properties": { "name": name }, "geometry": { "type": "Polygon", "coordinates": rings } })
    });
    std::fs::write(folder.join("town.geojson"), serde_json::json!({ "features": features }).to_string()).unwrap();
}

#[test]
fn outlines_block_their_own_cells_and_flood_by_the_open_ground_beside_them() {
    let folder = tempfile::tempdir().unwrap();
    write_town(folder.path());
    let mut water = start(TOWN, folder.path());
    let bed = water.field("bed").unwrap().values;
    for (index, &height) in bed.iter().enumerate() {
        let place = DVec2::new((index % 61) as f64, (index / 61) as f64) + 0.5;
        let from = |x: f64, y: f64| (place - DVec2::new(x, y)).abs();
        let is_inside = from(20.0, 10.0).element_sum() < 7.8
            || (4.0..9.0).contains(&from(45.0, 33.0).max_element())
            || from(18.0, 33.0).max_element() < 3.0;
        assert_eq!(height > 6.0, is_inside, "{place}");
    }
    assert!(water.notices().concat().contains("do not block the water: 2 of 5"));
    assert!(water.simulation().facts().contains(&("buildings", 5.into())));
    assert_eq!(measured(&mut water, "buildings_flooded"), 2.0);

    // Water in the closed courtyard does not count.
    let pond = "[{ from = [41, 29], to = [49, 37], level = 4 }, {";
    let mut ponded = start(&TOWN.replace("[{", pond), folder.path());
    assert!(ponded.field("max_depth").unwrap().values[33 * 61 + 45] > 1.0);
    assert_eq!(measured(&mut ponded, "buildings_flooded"), 2.0);

    water.write_fields(folder.path()).unwrap();
    let table = std::fs::read_to_string(folder.path().join("building_depths.csv")).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|row| row.split(',').collect()).collect();
    let flooded: Vec<&str> = rows.iter().filter(|row| row[5] == "1").map(|row| row[1]).collect();
    assert_eq!(flooded, ["diamond", "'=shed"]);
    assert!((rows[4][4].parse::<f64>().unwrap() - 0.275).abs() < 1e-5, "{table}");
}

#[test]
fn outlines_are_drawn_with_their_holes_and_turn_red_in_the_landscape_and_on_a_map() {
    let folder = tempfile::tempdir().unwrap();
    write_town(folder.path());
    let mut water = start(TOWN, folder.path());
    let is_red = |[red, green, ..]: [u8; 4]| red > 180 && green < 100;
    // They are the diamond, a corner of the box round it, the court's roof and its courtyard.
    let places = [[20.0, 10.0], [26.5, 16.5], [38.5, 33.0], [45.0, 33.0]].map(Vec2::from);
    let mut seen = |show: &str, roofs: f32| {
        water.set("view.show", show).unwrap();
        let points = [0, 1, 2, 3].map(|at| places[at].extend(if at % 2 == 0 { roofs } else { 0.0 }));
        seen_from_above(&mut water, Vec2::new(61.0, 47.0), points)
    };
    let [diamond, corner, roof, courtyard] = seen("landscape", 7.0);
    assert!(is_red(diamond) && !is_red(corner), "{diamond:?} {corner:?}");
    assert!(roof[2] >= roof[0] && courtyard[1] > courtyard[0], "{roof:?} {courtyard:?}");
    let [diamond, corner, roof, courtyard] = seen("depth", 0.0);
    assert!(is_red(diamond) && !is_red(corner) && roof[2] > 190 && courtyard[2] < 170, "{roof:?} {courtyard:?}");
}
