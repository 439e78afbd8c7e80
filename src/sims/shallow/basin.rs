//! The bed and the water that a solver starts from, as plain data.

use glam::{UVec2, Vec2};

use super::domain::Domain;

/// The bed and the water at the start, row by row from the south-west.
#[derive(Clone, Debug)]
pub(crate) struct Basin {
    pub(crate) size: UVec2,
    pub(crate) cell: Vec2,
    pub(crate) bed: Vec<f32>,
    /// The planes of depth, discharge x and discharge y.
    pub(crate) water: Vec<f32>,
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
pub(super) struct Outline {
    pub(super) bed: BedOutline,
    pub(super) still_level: [f32; 4],
    /// Of the bed or the water.
    pub(super) highest: f32,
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

impl Basin {
    pub(crate) fn domain(&self, gravity: f32) -> Domain {
        Domain::new(self.size, self.cell, gravity)
    }

    pub(crate) fn depth(&self) -> &[f32] {
        &self.water[..self.bed.len()]
    }

    /// For each side, the mean level of its water, or else its lowest bed.
    pub(crate) fn still_levels(&self) -> [f32; 4] {
        side_cells(self.size).map(|side| {
            let wet = side.clone().filter(|&index| self.water[index] > 0.0);
            let levels: Vec<f64> = wet.map(|index| f64::from(self.bed[index]) + f64::from(self.water[index])).collect();
            let lowest = side.map(|index| self.bed[index]).fold(f32::INFINITY, f32::min);
            if levels.is_empty() { lowest } else { (levels.iter().sum::<f64>() / levels.len() as f64) as f32 }
        })
    }

    pub(super) fn outline(&self) -> Outline {
        let (bed, depth) = (BedOutline::of(&self.bed, self.size, self.cell), self.depth());
        let discharges = self.water[depth.len()..].iter().zip(depth.iter().cycle());
        Outline {
            bed,
            still_level: self.still_levels(),
            highest: self.bed.iter().zip(depth).map(|(bed, depth)| bed + depth).fold(f32::NEG_INFINITY, f32::max),
            fastest: largest(discharges.map(|(discharge, depth)| discharge.abs() / depth.max(1e-5))),
        }
    }
}
