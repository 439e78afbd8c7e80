//! Open sea in the west, shoaling into a bay with two headlands, an island and a low town.

use super::town::{self, House};
use super::{Noise, bump, ramp};

pub(super) const EXTENT: [f32; 2] = [3000.0, 2000.0];
const SEA_DEPTH: f32 = 25.0;

/// Roughly how far a place is from the shore; negative at sea.
fn inland(noise: Noise, x: f32, y: f32) -> f32 {
    let headlands = 800.0 * bump(y - 1760.0, 0.0, 300.0) + 620.0 * bump(y - 230.0, 0.0, 260.0);
    let ragged = 25.0 + 150.0 * ramp(300.0, 700.0, (y - 1000.0).abs());
    x - 1900.0 - 130.0 * bump(y - 1000.0, 0.0, 420.0) + headlands + ragged * noise.rough(x / 300.0, y / 300.0, 4)
}

fn ground(noise: Noise, x: f32, y: f32) -> f32 {
    let (u, v) = noise.warp(x, y, 420.0, 110.0);
    let (inland, crags) = (inland(noise, x, y), noise.ridged(u / 520.0, v / 520.0));
    let shelf = if inland < 0.0 {
        let shoaling = -SEA_DEPTH * (1.0 - (inland / 620.0).exp());
        shoaling + (-SEA_DEPTH - shoaling) * ramp(700.0, 0.0, x)
    } else {
        1.8 * (1.0 - (-inland / 45.0).exp()) + 0.007 * inland
    };
    let beyond_plain = ramp(380.0, 820.0, (v - 1000.0).abs()).max(ramp(2480.0, 3050.0, u));
    let hills = beyond_plain * ramp(-90.0, 420.0, inland) * (15.0 + 105.0 * crags);
    let island = bump(u - 950.0, 1.25 * (v - 820.0), 175.0) * (42.0 + 45.0 * crags);
    shelf + hills + island + 0.5 * noise.rough(x / 110.0, y / 110.0, 3)
}

pub(super) fn houses(noise: Noise) -> Vec<House> {
    town::on_streets(noise, EXTENT, |x: f32, y: f32| {
        let ground = ground(noise, x, y);
        (
            ground,
            if (1.7..9.0).contains(&ground) { 1.8 * bump(x - 2200.0, 0.75 * (y - 1000.0), 380.0) - 0.2 } else { 0.0 },
        )
    })
}

pub(super) fn shape(noise: Noise, x: f32, y: f32) -> (f32, f32) {
    let bed = ground(noise, x, y);
    (bed, (-bed).max(0.0))
}
