//! Sandy shores that face a sea in the west.

use std::f32::consts::TAU;

use glam::Vec2;

use super::town::House;
use super::{Noise, bump, ramp};

pub(super) const BEACH_EXTENT: [f32; 2] = [384.0, 576.0];
pub(super) const DUNE_EXTENT: [f32; 2] = [300.0, 225.0];
pub(super) const BARRED_EXTENT: [f32; 2] = [384.0, 480.0];

/// The concave profile that waves give a beach (Dean's), with a straight foreshore. It levels off at `deepest`.
fn shoreface(offshore: f32, steepness: f32, deepest: f32) -> f32 {
    if offshore < 0.0 {
        return -0.05 * offshore;
    }
    let depth = (steepness * offshore.powf(2.0 / 3.0)).min(0.05 * offshore);
    -depth / (1.0 + (depth / deepest).powi(6)).powf(1.0 / 6.0)
}

/// Hummocks from 0 to about 1.
fn hummocks(noise: Noise, x: f32, y: f32) -> f32 {
    0.5 + 0.55 * noise.rough(x / 42.0, y / 55.0, 3)
}

/// A beach whose shoreline is at `shore`, backed by low dunes.
fn backed(noise: Noise, x: f32, y: f32, shore: f32, deepest: f32) -> f32 {
    let dunes = ramp(shore + 38.0, shore + 62.0, x) * (1.0 + 4.5 * hummocks(noise, x, y));
    shoreface(shore - x, 0.17, deepest).min(2.2) + dunes
}

fn with_sea(bed: f32) -> (f32, f32) {
    (bed, (-bed).max(0.0))
}

pub(super) fn beach(noise: Noise, x: f32, y: f32) -> (f32, f32) {
    with_sea(backed(noise, x, y, 290.0, 7.0))
}

/// A bar that two channels cut. The shore repeats from north to south.
pub(super) fn barred(noise: Noise, x: f32, y: f32) -> (f32, f32) {
    let channels = bump(y - 125.0, 0.0, 26.0) + bump(y - 350.0, 0.0, 30.0);
    let crest = 195.0 + 8.0 * (2.0 * TAU * y / BARRED_EXTENT[1]).cos();
    let bar = 2.2 * bump(x - crest, 0.0, 34.0) * (1.0 - channels);
    with_sea(backed(noise, x, y, 290.0, 7.0) + bar)
}

/// The row of houses on the dune.
pub(super) fn dune_houses(noise: Noise) -> Vec<House> {
    const PLOT: f32 = 37.5;
    let house = |row: i32| {
        let [setback, width, length, height] = noise.dice(0, row);
        House {
            middle: Vec2::new(249.0 + 22.0 * setback, (row as f32 + 0.5) * PLOT),
            half: Vec2::new(4.5 + 2.0 * width, 6.0 + 3.0 * length),
            roof: 12.6 + 1.2 * height,
        }
    };
    (0..(DUNE_EXTENT[1] / PLOT) as i32).map(house).collect()
}

/// A narrow beach under a high dune.
pub(super) fn dune(noise: Noise, x: f32, y: f32) -> (f32, f32) {
    let foot = 222.0 + 5.0 * noise.smooth(0.5, y / 60.0);
    let ridge = 6.2 + 2.6 * hummocks(noise, x, y);
    let top = ridge + (7.0 + 0.8 * hummocks(noise, x, y) - ridge) * ramp(foot + 14.0, foot + 28.0, x);
    let beach = shoreface(180.0 - x, 0.2, 7.0).min(2.3);
    let ground = beach + (top - beach) * ramp(foot - 2.0, foot + 15.0, x);
    with_sea(ground)
}
