//! The houses that come with generated land.

use glam::Vec2;

use super::Noise;

/// The metres from one street to the next. Streets are wider than a cell of the coarsest grids, so water gets in.
const BLOCK: f32 = 62.5;

/// A house, in the metres that its land was designed in.
#[derive(Clone, Copy)]
pub(super) struct House {
    pub(super) middle: Vec2,
    /// Half of its size along x and y.
    pub(super) half: Vec2,
    /// The height of the top of its walls.
    pub(super) roof: f32,
}

impl House {
    pub(super) fn covers(&self, x: f32, y: f32) -> bool {
        (x - self.middle.x).abs() <= self.half.x && (y - self.middle.y).abs() <= self.half.y
    }
}

/// Houses on a grid of streets. `plot` gives the ground at a block's middle, and how likely it is to be built on.
pub(super) fn on_streets(noise: Noise, extent: [f32; 2], plot: impl Fn(f32, f32) -> (f32, f32)) -> Vec<House> {
    let [columns, rows] = extent.map(|side| (side / BLOCK).ceil() as i32);
    let house = |(column, row): (i32, i32)| {
        let [chance, width, length, storeys] = noise.dice(column, row);
        let middle = (Vec2::new(column as f32, row as f32) + 0.5) * BLOCK;
        let (ground, likelihood) = plot(middle.x, middle.y);
        let half = 11.0 + 10.0 * Vec2::new(width, length);
        (chance < likelihood).then_some(House { middle, half, roof: ground + 7.0 + 7.0 * storeys.powi(3) })
    };
    (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row))).filter_map(house).collect()
}
