//! A winding valley that falls to the east, below a reservoir.

use super::town::{self, House};
use super::{Noise, bump, ramp};

pub(super) const EXTENT: [f32; 2] = [2400.0, 1600.0];
const DAM: f32 = 720.0;
const LEVEL: f32 = 96.0;
const VILLAGE: f32 = 1750.0;

/// Where the river runs.
fn river(x: f32) -> f32 {
    let along = (x - DAM) / 215.0;
    800.0 + 190.0 * ramp(-2.5, 2.5, along) * (along - 0.2).sin() + 60.0 * (0.45 * along).sin()
}

/// The distance from the river.
fn aside(x: f32, y: f32) -> f32 {
    let bend = (river(x + 90.0) - river(x - 90.0)) / 180.0;
    (y - river(x)).abs() / (1.0 + 0.6 * bend * bend).sqrt()
}

fn floor(x: f32) -> f32 {
    70.0 - 0.026 * x
}

fn ground(noise: Noise, x: f32, y: f32) -> f32 {
    let (u, v) = noise.warp(x, y, 380.0, 90.0);
    let channel = aside(x, y);
    // The valley widens for the lake and the village, and closes at its head.
    let width = 45.0 + 190.0 * bump(x - 380.0, 0.0, 240.0) + 150.0 * bump(x - VILLAGE, 0.0, 360.0);
    let spurs = 70.0 * noise.rough(u / 210.0, v / 300.0, 3) * ramp(20.0, 200.0, channel);
    let outside = (channel + spurs).hypot(2.0 * (260.0 - x).max(0.0)) - width;
    let rise = 0.45 * ramp(-30.0, 190.0, outside) + 0.55 * ramp(60.0, 520.0, outside);
    let peaks = (95.0 + 215.0 * noise.ridged(u / 560.0, v / 560.0)) * (1.0 - 0.4 * ramp(900.0, 2400.0, x));
    let meadow = 5.0 * ramp(0.0, 220.0, channel) + 1.2 * noise.rough(x / 90.0, y / 90.0, 3);
    floor(x) + meadow - 3.5 * bump(channel, 0.0, 28.0) + rise * peaks
}

pub(super) fn shape(noise: Noise, x: f32, y: f32, breached: bool) -> (f32, f32) {
    let across = y - river(DAM);
    // The dam is an arch that bows upstream.
    let downstream = x - DAM - 0.0012 * across.abs().min(220.0).powi(2);
    let wall = LEVEL + 5.0 - 2.2 * (downstream.abs() - 14.0).max(0.0);
    let breach = floor(DAM) + 6.0 + 2.5 * (across.abs() - 26.0 - 6.0 * noise.smooth(x / 17.0, y / 17.0)).max(0.0);
    let bed = ground(noise, x, y).max(if breached { wall.min(breach) } else { wall });
    (bed, if downstream < 0.0 { (LEVEL - bed).max(0.0) } else { 0.0 })
}

pub(super) fn houses(noise: Noise) -> Vec<House> {
    town::on_streets(noise, EXTENT, |x: f32, y: f32| {
        let (ground, banks) = (ground(noise, x, y), aside(x, y) > 45.0);
        (ground, if banks && ground < floor(x) + 12.0 { 1.3 * bump(x - VILLAGE, 0.0, 260.0) - 0.2 } else { 0.0 })
    })
}
