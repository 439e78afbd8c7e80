//! When a grid is solved on a sphere, and how it is then measured and picked.

use glam::{Vec2, vec2};

use super::soil::budget;
use super::{act, portable_gpu, start};
use crate::playback::Playback;
use crate::scene::Scene;

/// A sea 100 m deep on 10 by 10 cells, from 10 degrees east and 40 north.
fn sea(degrees: f64, keys: &str) -> crate::Result<Playback> {
    let folder = tempfile::tempdir().unwrap();
    let heading = format!("ncols 10\nnrows 10\nxllcorner 10\nyllcorner 40\ncellsize {}\n", degrees / 10.0);
    std::fs::write(folder.path().join("sea.asc"), heading + &"-100 ".repeat(100)).unwrap();
    let text = format!("simulation = 'water'\nterrain.file = 'sea.asc'\ninitial.level = 0\n{keys}");
    Playback::new(&portable_gpu(), Scene::parse(&text, folder.path())?)
}

#[test]
fn only_a_wide_grid_in_degrees_is_on_a_sphere_unless_the_scene_says_otherwise() {
    for (degrees, keys, is_on_sphere) in [
        (30.0, "", true),
        (0.5, "", false),
        (0.5, "terrain.earth = 'sphere'", true),
        (30.0, "terrain.earth = 'flat'", false),
        (30.0, "terrain.earth = 'flat'\ndispersion = true", false),
    ] {
        let notices =
            sea(degrees, &format!("terrain.units = 'degrees'\n{keys}")).unwrap().simulation().notices().concat();
        assert_eq!(notices.contains("solved on a sphere"), is_on_sphere, "{degrees} {keys}: {notices}");
        assert_eq!(notices.contains("too much for a flat grid"), degrees > 1.0 && !is_on_sphere, "{notices}");
    }
    for (keys, cause) in [
        ("terrain.units = 'metres'\nterrain.earth = 'sphere'", "needs a terrain in longitude and latitude"),
        ("terrain.units = 'degrees'\nboundary = { south = 'periodic', north = 'periodic' }", "cannot be periodic"),
        ("terrain.units = 'degrees'\ndispersion = true", "Set terrain.earth = flat"),
    ] {
        let message = sea(30.0, keys).err().unwrap().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn volumes_on_a_sphere_are_those_of_its_surface() {
    let spring = "[[shape]]\nform = 'circle'\ncentre = [25, 66]\nradius = 3e5\ninflow = 1e8";
    let mut water = sea(30.0, &format!("terrain.units = 'degrees'\nrain = 3600\n{spring}")).unwrap();
    water.advance_to(1000.0).unwrap();
    let area = 6_371_000f64.powi(2) * 30f64.to_radians() * (70f64.to_radians().sin() - 40f64.to_radians().sin());
    let [start, rain, sources, unexplained] = budget(&mut water, ["start", "rain", "sources", "unexplained"]);
    for (found, exact) in [(start, 100.0 * area), (rain, area), (sources, 1e11)] {
        assert!((found / exact - 1.0).abs() < 2e-4, "{found} against {exact}");
    }
    assert!(unexplained.abs() < 1e-6 * start, "{unexplained}");
}

#[test]
fn a_gauge_line_along_a_parallel_measures_the_water_that_crosses_it() {
    let keys = "terrain.units = 'degrees'\ngravity = 1000\nboundary = { south.discharge = 10, north = 'sea' }
        gauge_line = [{ name = 'Line', from = [40, 64], to = [10, 64] }]";
    let mut water = sea(30.0, keys).unwrap();
    water.advance_to(1e5).unwrap();
    let let_in = 10.0 * 6_371_000.0 * 30f64.to_radians() * 40f64.to_radians().cos();
    let (_, found) = water.measurements().unwrap().pop().unwrap();
    assert!((found.abs() / let_in - 1.0).abs() < 0.03, "{found} against {let_in}");
}

#[test]
fn a_gauge_goes_where_the_pointer_meets_the_globe_and_its_pin_stands_there() {
    let mut water =
        start(&portable_gpu(), "terrain = { land = 'pacific', crop = [[150, -20], [-130, 50]], resolution = 20 }");
    let (size, pixel) = (vec2(800.0, 600.0), vec2(560.0, 190.0));
    let camera = water.opening_camera();
    act(&mut water, Some(("gauge", camera.ray(pixel, size))));
    act(&mut water, None);
    let gauge = crate::sims::shallow::instruments::Gauge::read(&water.scene().edits[0].settings);
    assert!((200.0..230.0).contains(&gauge.x) && (25.0..45.0).contains(&gauge.y), "{gauge:?}");
    let pin: Vec2 = camera.project(water.simulation().marks()[0].points[0], size).unwrap();
    assert!(pin.distance(pixel) < 1.0, "{pin}");

    // The camera looks at 190 degrees east and 15 north.
    let ends = [0.5 * size, pixel].map(|pixel| water.simulation().under(&camera.ray(pixel, size)).unwrap()[1]);
    let [a, b, apart] = [15.0, gauge.y, gauge.x - 190.0].map(f64::to_radians);
    let great_circle = 6_371_000.0 * (a.sin() * b.sin() + a.cos() * b.cos() * apart.cos()).acos();
    let measured = water.simulation().distance(ends[0], ends[1]);
    assert!((measured / great_circle - 1.0).abs() < 3e-3, "{measured} against {great_circle}");

    // A ruler that ends at the gauge is as long as it says, and stays on the gauge when the globe turns.
    let ends = [0.5 * size, pixel].map(|pixel| water.simulation().under(&camera.ray(pixel, size)).unwrap());
    let turned = crate::render::Camera { centre: camera.centre + 2e6 * glam::Vec3::X, ..camera };
    let mut viewport = crate::render::Viewport::new(&portable_gpu(), [40, 30], turned).unwrap();
    crate::capture::screenshot(&portable_gpu(), &mut water, &mut viewport, 0.0).unwrap();
    let line: Vec<_> = water.simulation().line_between(ends).into_iter().flatten().collect();
    let length: f32 = line.windows(2).map(|piece| piece[0].distance(piece[1])).sum();
    assert!((f64::from(length) / measured - 1.0).abs() < 1e-3, "{length} against {measured}");
    let end = line[line.len() - 1];
    assert!(end.distance(ends[1][0]) > 1e5 && end.distance(water.simulation().marks()[0].points[0]) < 1e4, "{end}");
}
