//! A storm on a plane that soaks up part of it, and ground whose roughness is a grid.

use super::validation::{Style, assert_under, field, plot};
use super::{centres, relative_error, start};

const LENGTH: f64 = 200.0;
const CELLS: usize = 400;
const SLOPE: f64 = 0.01;
const MANNING: f64 = 0.03;
/// Millimetres an hour.
const RAIN: f64 = 100.0;
const INFILTRATION: f64 = 20.0;
const STORM_SECONDS: f64 = 1200.0;

/// The discharge of the kinematic wave, `x` metres down the plane. The storm lasts until the flow is steady.
fn kinematic_discharge(x: f64, time: f64) -> f64 {
    let (conveyance, excess, soaking) = (SLOPE.sqrt() / MANNING, (RAIN - INFILTRATION) / 3.6e6, INFILTRATION / 3.6e6);
    if time <= STORM_SECONDS {
        return (conveyance * (excess * time).powf(5.0 / 3.0)).min(excess * x);
    }
    // Each depth of the steady flow travels on and soaks away. This is how far the one that is now `depth` has come.
    let reached = |depth: f64| {
        let [first, now] = [depth + soaking * (time - STORM_SECONDS), depth].map(|h| conveyance * h.powf(5.0 / 3.0));
        first / excess + (first - now) / soaking
    };
    let depth = (0..10_000).map(|k| 3e-6 * f64::from(k)).find(|&depth| reached(depth) >= x).unwrap();
    conveyance * depth.powf(5.0 / 3.0)
}

fn plane() -> Vec<f64> {
    centres(CELLS, LENGTH).iter().map(|x| SLOPE * (LENGTH - x)).collect()
}

#[test]
fn runoff_from_a_plane_with_infiltration_is_the_kinematic_wave() {
    let storm = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&storm, format!("Time (min),Rain (mm/h)\n0,{RAIN}\n{},0\n", STORM_SECONDS / 60.0)).unwrap();
    let keys = format!(
        "terrain.cell_size = {}\nrain = {:?}\ninfiltration = {INFILTRATION}\nmanning = {MANNING}\nboundary.east.level = -1",
        LENGTH / CELLS as f64,
        storm.path()
    );
    let mut water = start(&keys, CELLS, &[("terrain.file", &plane())]);
    let (cell, times) = (9 * CELLS / 10, (1..=40).map(|minute| 60.0 * f64::from(minute)));
    let discharge = |time: f64| {
        water.advance_to(time).unwrap();
        field(&water, "discharge_x")[cell]
    };
    let found: Vec<f64> = times.clone().map(discharge).collect();
    let exact: Vec<f64> = times.clone().map(|time| kinematic_discharge(centres(CELLS, LENGTH)[cell], time)).collect();
    let curve = |discharges: &[f64]| times.clone().zip(discharges.iter().map(|discharge| 1e3 * discharge)).collect();
    let curves = [("Shoal", Style::Computed, curve(&found)), ("Kinematic wave", Style::Reference, curve(&exact))];
    plot("runoff_with_infiltration", ["Time (s)", "Discharge (l/s per metre)"], &curves);
    assert_under("runoff with infiltration", relative_error(&found, &exact), 0.03);
}

#[test]
fn grids_give_each_cell_its_own_roughness_and_infiltration() {
    let halves = |upper: f64, lower: f64| [vec![upper; CELLS / 2], vec![lower; CELLS / 2]].concat();
    let grids = [("terrain.file", plane()), ("manning", halves(0.02, 0.06)), ("infiltration", halves(40.0, 100.0))];
    let keys = format!("terrain.cell_size = 0.5\nrain = {RAIN}\nboundary.east.level = -1");
    let mut water = start(&keys, CELLS, &grids.each_ref().map(|(key, values)| (*key, &values[..])));
    water.advance_to(2000.0).unwrap();
    // The lower half soaks up its own rain, so it carries just what the upper half sheds.
    let depths = field(&water, "depth");
    for (cell, shedding, manning) in [(100, 50.25, 0.02), (300, 100.0, 0.06)] {
        let normal_depth = (shedding * 60.0 / 3.6e6 * manning / SLOPE.sqrt()).powf(0.6);
        assert_under("depth on a grid of roughness", (depths[cell] / normal_depth - 1.0).abs(), 0.03);
    }
}
