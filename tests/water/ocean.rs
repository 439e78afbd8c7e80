//! Water on a sphere: a ring that stays round, and real tsunamis against the buoys that measured them.

use std::f64::consts::TAU;

use shoal::{Playback, Scene};

use super::validation::{GPU, Style, assert_under, data, field, plot};
use super::{G, SEA_SIDES, greatest, start};

const EARTH_RADIUS: f64 = 6_371_000.0;
const OPEN_SIDES: &str = "boundary = { west = 'open', east = 'open', south = 'open', north = 'open' }";

/// The distance in metres and the bearing from one longitude and latitude to another.
fn way(from: [f64; 2], to: [f64; 2]) -> (f64, f64) {
    let ([_, a], [_, b], apart) = (from.map(f64::to_radians), to.map(f64::to_radians), (to[0] - from[0]).to_radians());
    let (east, north) = (b.cos() * apart.sin(), a.cos() * b.sin() - a.sin() * b.cos() * apart.cos());
    let angle = east.hypot(north).atan2(a.sin() * b.sin() + a.cos() * b.cos() * apart.cos());
    (EARTH_RADIUS * angle, east.atan2(north).rem_euclid(TAU))
}

#[test]
fn a_ring_across_the_date_line_stays_round_at_55_degrees_north() {
    const DEPTH: f64 = 4000.0;
    let ([columns, rows], step, centre) = ([176, 100], 1.0 / 6.0, [180.0, 55.0]);
    let corner = [centre[0] - 0.5 * step * columns as f64, centre[1] - 0.5 * step * rows as f64];
    let place =
        |cell: usize| [0, 1].map(|axis| corner[axis] + step * ([cell % columns, cell / columns][axis] as f64 + 0.5));
    let ways: Vec<(f64, f64)> = (0..columns * rows).map(|cell| way(centre, place(cell))).collect();
    let bed = tempfile::Builder::new().suffix(".asc").tempfile().unwrap();
    let heading =
        format!("ncols {columns}\nnrows {rows}\nxllcorner {}\nyllcorner {}\ncellsize {step}\n", corner[0], corner[1]);
    std::fs::write(&bed, heading + &format!("{} ", -DEPTH).repeat(columns * rows)).unwrap();
    let hump: Vec<f64> = ways.iter().map(|(distance, _)| DEPTH + (-(distance / 9e4).powi(2)).exp()).collect();
    let keys = format!("terrain = {{ file = {:?}, units = 'degrees' }}\n{OPEN_SIDES}", bed.path());
    let mut water = start(&keys, columns, &[("initial.depth", &hump)]);
    water.advance_to(3000.0).unwrap();

    // In each of twelve sectors, the ring's radius is the mean distance of its crest, weighted by height squared.
    let (depths, travelled) = (field(&water, "depth"), 3000.0 * (G * DEPTH).sqrt());
    let mut sums = [[0.0; 2]; 12];
    for (&(distance, bearing), depth) in
        ways.iter().zip(depths).filter(|((distance, _), _)| *distance > 0.8 * travelled)
    {
        let ([weighted, weights], weight) =
            (&mut sums[(12.0 * bearing / TAU) as usize % 12], (depth - DEPTH).max(0.0).powi(2));
        (*weighted, *weights) = (*weighted + weight * distance, *weights + weight);
    }
    let radii = sums.map(|[weighted, weights]| weighted / weights);
    let (longest, shortest) = (greatest(radii), -greatest(radii.map(|radius| -radius)));
    assert_under("roundness of a ring at 55 degrees north", longest / shortest - 1.0, 0.02);
    // In linear theory on a plane, that mean lies 42.3 km ahead of the distance that a wave has travelled.
    assert_under("radius of that ring", (longest / (travelled + 42.3e3) - 1.0).abs(), 0.02);
}

#[test]
fn the_pacific_at_rest_stays_at_rest() {
    let mut water = start(&format!("terrain = {{ land = 'pacific', resolution = 140 }}\n{OPEN_SIDES}"), 1, &[]);
    water.advance_to(20_000.0).unwrap();
    let [depths, along_x, along_y] = ["depth", "discharge_x", "discharge_y"].map(|name| field(&water, name));
    let speeds = (0..depths.len()).map(|cell| along_x[cell].hypot(along_y[cell]) / depths[cell].max(1e-3));
    assert_under("current in the Pacific at rest", greatest(speeds), 1e-3);
}

/// Runs a scene, plots each buoy beside its record, and returns the time and the height of its highest crest.
fn crests(scene: Scene, title: &str, until: f64, records: &[(&str, &str)]) -> Vec<(f64, f64)> {
    let mut water = Playback::new(&GPU, scene).unwrap();
    let mut levels = vec![Vec::new(); records.len()];
    for time in (1..=(until / 20.0) as u32).map(|k| 20.0 * f64::from(k)) {
        water.advance_to(time).unwrap();
        let measures = water.measurements().unwrap();
        for (levels, (buoy, _)) in levels.iter_mut().zip(records) {
            levels.push((time, measures.iter().find(|(name, _)| name.ends_with(buoy)).unwrap().1));
        }
    }
    let crest = |(computed, (buoy, file)): (Vec<(f64, f64)>, &(&str, &str))| {
        let text = std::fs::read_to_string(data(file)).unwrap();
        let row = |line: &str| {
            let mut numbers = line.split_whitespace().map(|number| number.parse::<f64>().ok());
            numbers.next()?.zip(numbers.next()?)
        };
        // The first minutes of a record show the shaking of the sea bed.
        let measured = text.lines().filter_map(row).filter(|(time, _)| (1200.0..until).contains(time)).collect();
        let (time, height) = computed.iter().copied().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
        println!("{title}, DART {buoy}: {height:.3} m at {time} s");
        let curves = [("Shoal", Style::Computed, computed), ("Measured", Style::Reference, measured)];
        plot(&format!("{title} at DART {buoy}"), ["Time (s)", "Water level (m)"], &curves);
        (time, height)
    };
    levels.into_iter().zip(records).map(crest).collect()
}

/// Crops a scene to its fault and its buoys. `cells` along its longer side are 5 minutes each.
fn on_five_minutes(mut scene: Scene, crop: &str, cells: u32) -> Scene {
    scene.set("terrain.crop", crop).unwrap();
    scene.set("terrain.resolution", &cells.to_string()).unwrap();
    scene
}

#[test]
#[ignore = "slow without a GPU, and needs the reference data: scripts/test --slow"]
fn the_tsunami_of_chile_has_the_crest_that_its_buoy_measured() {
    let scene = on_five_minutes(Scene::open("chile").unwrap(), "[[-92, -43], [-70.05, -14.05]]", 348);
    let (time, height) = crests(scene, "Chile", 12_800.0, &[("32412", "water/chile2010/32412_notide.txt")])[0];
    assert!((0.15..=0.25).contains(&height), "{height} m");
    assert_under("time of Chile's crest, in seconds", (time - 11_760.0).abs(), 400.0);
}

#[test]
#[ignore = "slow without a GPU, and needs the reference data: scripts/test --slow"]
fn the_tsunami_of_tohoku_is_near_what_its_four_buoys_measured() {
    let files = ["21418", "21401", "21413", "21419"].map(|buoy| (buoy, format!("water/tohoku2011/{buoy}_notide.txt")));
    let records = files.each_ref().map(|(buoy, file)| (*buoy, file.as_str()));
    let shipped = Scene::open("tohoku").unwrap();
    let (text, patches) = (include_str!("../../assets/scenes/tohoku.toml"), data("water/tohoku2011/tohoku_ucsb.txt"));
    let gauges = &text[text.find("[[gauge]]").unwrap()..];
    let whole_model = format!(
        "simulation = 'water'\nterrain.land = 'pacific'\n{SEA_SIDES}\n[[fault]]\npatches = {patches:?}\n{gauges}"
    );
    let whole_model = Scene::parse(&whole_model, std::path::Path::new(".")).unwrap();
    for (scene, title) in [(shipped, "Tohoku"), (whole_model, "Tohoku with 190 patches")] {
        let found = crests(on_five_minutes(scene, "[[139, 29], [157.95, 45.95]]", 228), title, 5900.0, &records);
        let measured = [(1956.0, 1.87), (3996.0, 0.66), (4836.0, 0.77), (5376.0, 0.54)];
        for ((time, height), (measured_time, measured_height)) in found.into_iter().zip(measured) {
            assert_under("time of a crest of Tohoku", (time / measured_time - 1.0).abs(), 0.12);
            assert_under("its height", (height / measured_height - 1.0).abs(), 0.4);
        }
    }
}
