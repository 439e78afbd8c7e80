//! Procedural land. Each is a function of place, so a finer grid shows the same land in more detail.

mod bay;
mod beaches;
mod flumes;
mod noise;
mod pond;
mod town;
mod valley;

use glam::Vec2;
use rayon::prelude::*;

use self::noise::Noise;
use self::town::House;
use crate::scene::choices;
use crate::sims::shallow::edits::{Building, FLOOD_DEPTH, FOUNDATIONS};

choices! {
    pub(crate) enum Land {
        Flat = ("flat", "Flat basin"),
        Valley = ("valley", "Valley with a breached dam"),
        Reservoir = ("reservoir", "Valley with a whole dam"),
        Bay = ("bay", "Bay with a town"),
        Pond = ("pond", "Garden pond"),
        Bowl = ("bowl", "Parabolic bowl"),
        Bump = ("bump", "Flume with a bump"),
        Beach = ("beach", "Straight beach"),
        Barred = ("barred", "Beach with a bar"),
        Dune = ("dune", "Dune with houses"),
        /// Real relief, which is read and not generated. It comes last, because a coast does not offer it.
        Pacific = ("pacific", "The Pacific Ocean"),
    }
}

choices! {
    /// What the houses of a generated land are.
    pub(crate) enum Houses {
        Blocks = ("blocks", "Blocks of ground"),
        Buildings = ("buildings", "Buildings"),
        None = ("none", "None"),
    }
}

/// The bed and the depth at a place, in metres from the south-west corner.
type Shape = fn(Noise, f32, f32) -> (f32, f32);

impl Land {
    /// The land's shape, and the size in metres that it was designed for.
    fn design(self) -> (Shape, [f32; 2]) {
        match self {
            Self::Flat | Self::Pacific => (|_, _, _| (0.0, 0.0), [100.0; 2]),
            Self::Valley => (|noise, x, y| valley::shape(noise, x, y, true), valley::EXTENT),
            Self::Reservoir => (|noise, x, y| valley::shape(noise, x, y, false), valley::EXTENT),
            Self::Bowl => (flumes::bowl, flumes::BOWL_EXTENT),
            Self::Bump => (flumes::bump, flumes::BUMP_EXTENT),
            Self::Bay => (bay::shape, bay::EXTENT),
            Self::Pond => (pond::shape, pond::EXTENT),
            Self::Beach => (beaches::beach, beaches::BEACH_EXTENT),
            Self::Barred => (beaches::barred, beaches::BARRED_EXTENT),
            Self::Dune => (beaches::dune, beaches::DUNE_EXTENT),
        }
    }

    fn houses(self, noise: Noise) -> Vec<House> {
        match self {
            Self::Valley | Self::Reservoir => valley::houses(noise),
            Self::Bay => bay::houses(noise),
            Self::Dune => beaches::dune_houses(noise),
            Self::Flat | Self::Pond | Self::Bowl | Self::Bump | Self::Beach | Self::Barred | Self::Pacific => {
                Vec::new()
            }
        }
    }

    /// The size in metres that the land was designed for. A flume is given a width here.
    pub(crate) fn extent(self) -> [f64; 2] {
        let [length, width] = self.design().1.map(f64::from);
        [length, width.max(0.1 * length)]
    }
}

/// The bed and the starting depth, row by row from the south. At any extent other than the one that it was designed
/// for, a land is a scale model of itself.
pub(crate) fn make(land: Land, size: [u32; 2], extent: [f64; 2], seed: u32, houses: Houses) -> (Vec<f32>, Vec<f32>) {
    let [columns, rows] = size.map(|side| side as usize);
    let (shape, [width, height]) = land.design();
    let scale = (extent[0] as f32 / width).min(extent[1] as f32 / height);
    let blocks = if houses == Houses::Blocks { land.houses(Noise(seed)) } else { Vec::new() };
    let made = (0..columns * rows).into_par_iter().map(|index| {
        let x = ((index % columns) as f32 + 0.5) / columns as f32 * width;
        let y = ((index / columns) as f32 + 0.5) / rows as f32 * height;
        let (bed, depth) = shape(Noise(seed), x, y);
        let roof = blocks.iter().find(|house| house.covers(x, y)).map(|house| house.roof);
        roof.filter(|&roof| roof > bed).map_or((bed, depth), |roof| (roof, 0.0))
    });
    made.map(|(bed, depth)| (scale * bed, scale * depth)).unzip()
}

/// A land's houses as buildings, scaled as [`make`] scales the land.
pub(crate) fn buildings(land: Land, extent: [f64; 2], seed: u32) -> Vec<Building> {
    let (shape, designed) = land.design();
    let stretch = glam::DVec2::from(extent) / Vec2::from(designed).as_dvec2();
    let scale = stretch.min_element();
    let building = |House { middle, half, roof }: House| {
        let (ground, _) = shape(Noise(seed), middle.x, middle.y);
        let ([x, y], [length, width]) =
            ((stretch * middle.as_dvec2()).into(), (2.0 * stretch * half.as_dvec2()).into());
        let [height, flood_depth, foundations] =
            [f64::from(roof - ground), FLOOD_DEPTH, FOUNDATIONS].map(|metres| (scale * metres) as f32);
        Building { x, y, length, width, height, flood_depth, foundations, replaces: None, is_removed: false }
    };
    land.houses(Noise(seed)).into_iter().map(building).collect()
}

/// A smooth step from 0 at `from` to 1 at `to`. `to` may be less than `from`.
fn ramp(from: f32, to: f32, at: f32) -> f32 {
    let t = ((at - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// A bump that is 1 at the origin and falls away over `radius`.
fn bump(x: f32, y: f32, radius: f32) -> f32 {
    (-(x * x + y * y) / (radius * radius)).exp()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn make(land: Land, size: [u32; 2], extent: [f64; 2], seed: u32) -> (Vec<f32>, Vec<f32>) {
        super::make(land, size, extent, seed, Houses::Blocks)
    }

    #[test]
    fn a_finer_grid_has_the_same_land_and_another_seed_does_not() {
        for (land, extent) in
            [(Land::Valley, [2400.0, 1600.0]), (Land::Bay, [3000.0, 2000.0]), (Land::Pond, [12.0, 9.0])]
        {
            let (coarse, fine) = (make(land, [24, 16], extent, 1), make(land, [72, 48], extent, 1));
            for (index, bed) in coarse.0.iter().enumerate() {
                let same_place = (3 * (index / 24) + 1) * 72 + 3 * (index % 24) + 1;
                assert!((bed - fine.0[same_place]).abs() < 0.01, "{land:?}, cell {index}");
            }
            assert!(fine.1.iter().all(|&depth| depth >= 0.0) && fine.1.contains(&0.0), "{land:?}");
            assert_ne!(coarse.0, make(land, [24, 16], extent, 2).0, "{land:?}");
        }
    }

    #[test]
    fn the_sea_is_still_and_the_reservoir_stands_clear_of_the_edges() {
        for seed in 0..4 {
            let (bed, depth) = make(Land::Bay, [96, 64], [3000.0, 2000.0], seed);
            assert!(bed.iter().zip(&depth).all(|(bed, &depth)| depth == (-bed).max(0.0)));
            assert!(depth.iter().step_by(96).all(|depth| (22.0..28.0).contains(depth)), "seed {seed}");

            let (_, depth) = make(Land::Valley, [96, 64], [2400.0, 1600.0], seed);
            let mut wet =
                (0..).zip(&depth).filter(|(_, depth)| **depth > 0.0).map(|(index, _)| (index % 96, index / 96));
            assert!(wet.clone().count() > 100, "seed {seed}");
            assert!(wet.all(|(column, row)| (1..32).contains(&column) && (1..63).contains(&row)), "seed {seed}");
        }
    }
}
