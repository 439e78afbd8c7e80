//! The bed and the water that a solver starts from, as plain data.

use glam::{UVec2, Vec2};

use super::domain::{Domain, Water};
use crate::formats::terrain::Sphere;

/// The bed and the water at the start, row by row from the south-west.
#[derive(Clone, Debug)]
pub(crate) struct Basin {
    pub(crate) size: UVec2,
    pub(crate) cell: Vec2,
    pub(crate) sphere: Option<Sphere>,
    pub(crate) bed: Vec<f32>,
    /// Depths are f64 because in f32 a deep sea over an uneven bed would not be level.
    pub(crate) depth: Vec<f64>,
    /// The planes of discharge along x and along y.
    pub(crate) discharge: Vec<f32>,
}

/// What the solver and the view need to know of a bed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BedOutline {
    pub(super) steepest: Vec2,
    pub(super) lowest_at_side: [f32; 4],
    pub(crate) lowest: f32,
    pub(crate) highest: f32,
}

/// What the solver needs to remember of a basin.
#[derive(Clone, Debug)]
pub(crate) struct Outline {
    pub(crate) bed: BedOutline,
    pub(super) still_level: [f64; 4],
    /// The mean depth of the wet cells at each side, and of all wet cells. Each is 0 if there are none.
    pub(crate) depth_at_side: [f64; 4],
    pub(super) mean_depth: f64,
    /// The greatest height of the bed or the water.
    pub(crate) highest: f32,
    pub(super) fastest: f32,
}

fn largest(values: impl Iterator<Item = f32>) -> f32 {
    values.fold(0.0, f32::max)
}

/// The cells along the west, east, south and north sides.
pub(crate) fn side_cells(size: UVec2) -> [impl Iterator<Item = usize> + Clone; 4] {
    let [nx, ny] = size.to_array().map(|side| side as usize);
    [(0, nx, ny), (nx - 1, nx, ny), (0, 1, nx), (nx * (ny - 1), 1, nx)]
        .map(|(first, stride, count)| (0..count).map(move |k| first + k * stride))
}

/// The `outside` cells that water can reach in one step, from the model's cells or from a side of the grid.
pub(super) fn rim_of(size: UVec2, outside: &[u32]) -> Vec<u32> {
    // Three stages carry water three cells along each axis.
    const REACH: u32 = 3;
    let mut is_outside = vec![false; size.element_product() as usize];
    outside.iter().for_each(|&cell| is_outside[cell as usize] = true);
    let is_reached = |&cell: &u32| {
        let (x, y) = (cell % size.x, cell / size.x);
        let has_inside =
            |row: u32| is_outside[(row * size.x + x - REACH) as usize..][..=2 * REACH as usize].contains(&false);
        x.min(y) < REACH || x + REACH >= size.x || y + REACH >= size.y || (y - REACH..=y + REACH).any(has_inside)
    };
    outside.iter().copied().filter(is_reached).collect()
}

impl BedOutline {
    pub(crate) fn of(bed: &[f32], size: UVec2, cell: Vec2) -> Self {
        let nx = size.x as usize;
        let along_x = largest(bed.chunks(nx).flat_map(|row| row.windows(2)).map(|pair| (pair[1] - pair[0]).abs()));
        let along_y = largest(bed.iter().zip(&bed[nx..]).map(|(south, north)| (north - south).abs()));
        Self {
            steepest: Vec2::new(along_x, along_y) / cell,
            lowest_at_side: side_cells(size).map(|side| side.map(|index| bed[index]).fold(f32::INFINITY, f32::min)),
            lowest: bed.iter().copied().fold(f32::INFINITY, f32::min),
            highest: bed.iter().copied().fold(f32::NEG_INFINITY, f32::max),
        }
    }
}

/// Splits a depth into its value as f32 and the remainder that makes it exact again.
pub(crate) fn split_depth(depth: f64) -> [f32; 2] {
    [depth as f32, (depth - f64::from(depth as f32)) as f32]
}

impl Basin {
    pub(crate) fn at_rest(size: UVec2, cell: Vec2, bed: Vec<f32>, depth: Vec<f64>) -> Self {
        Self { size, cell, sphere: None, discharge: vec![0.0; 2 * bed.len()], bed, depth }
    }

    pub(crate) fn domain(&self, gravity: f32) -> Domain {
        let flat = Domain::new(self.size, self.cell, gravity);
        self.sphere.map_or(flat, |sphere| flat.on(sphere))
    }

    /// The height of the water, or of the bed where it is dry.
    pub(crate) fn level(&self, cell: usize) -> f64 {
        f64::from(self.bed[cell]) + self.depth[cell]
    }

    /// Changes a cell's depth. Water that is added is at rest, and water that is removed takes its momentum with it.
    pub(crate) fn set_depth(&mut self, cell: usize, depth: f64) {
        let before = std::mem::replace(&mut self.depth[cell], depth);
        if depth < before {
            [cell, self.bed.len() + cell].into_iter().for_each(|slot| self.discharge[slot] *= (depth / before) as f32);
        }
    }

    /// The contents of `state` in `domain.wgsl`.
    pub(crate) fn state(&self) -> Vec<Water> {
        let (along_x, along_y) = self.discharge.split_at(self.depth.len());
        let water = |cell: usize| {
            let [depth, remainder] = split_depth(self.depth[cell]);
            [depth, along_x[cell], along_y[cell], remainder]
        };
        (0..self.depth.len()).map(water).collect()
    }

    /// For each side, the mean level of its water, or its lowest bed if it is dry.
    pub(crate) fn still_levels(&self) -> [f64; 4] {
        side_cells(self.size).map(|side| {
            let levels: Vec<f64> =
                side.clone().filter(|&cell| self.depth[cell] > 0.0).map(|cell| self.level(cell)).collect();
            let lowest = side.map(|cell| self.bed[cell]).fold(f32::INFINITY, f32::min);
            if levels.is_empty() { lowest.into() } else { levels.iter().sum::<f64>() / levels.len() as f64 }
        })
    }

    fn mean_wet_depth(&self, cells: impl Iterator<Item = usize>) -> f64 {
        let wet = cells.map(|cell| self.depth[cell]).filter(|&depth| depth > 0.0);
        let (sum, count) = wet.fold((0.0, 0.0), |(sum, count), depth| (sum + depth, count + 1.0));
        sum / f64::max(count, 1.0)
    }

    pub(crate) fn outline(&self) -> Outline {
        let discharges = self.discharge.iter().zip(self.depth.iter().cycle());
        Outline {
            bed: BedOutline::of(&self.bed, self.size, self.cell),
            still_level: self.still_levels(),
            depth_at_side: side_cells(self.size).map(|side| self.mean_wet_depth(side)),
            mean_depth: self.mean_wet_depth(0..self.bed.len()),
            highest: (0..self.bed.len()).map(|cell| self.level(cell) as f32).fold(f32::NEG_INFINITY, f32::max),
            fastest: largest(discharges.map(|(discharge, depth)| discharge.abs() / depth.max(1e-5) as f32)),
        }
    }
}
