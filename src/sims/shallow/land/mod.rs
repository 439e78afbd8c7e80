//! Procedural land. Each is a function of place, so a finer grid shows the same land in more detail.

mod bay;
mod flumes;
mod noise;
mod pond;
mod town;
mod valley;

use self::noise::Noise;
use crate::scene::choices;

choices! {
    pub(crate) enum Land {
        Flat = ("flat", "Flat basin"),
        Valley = ("valley", "Valley with a breached dam"),
        Reservoir = ("reservoir", "Valley with a whole dam"),
        Bay = ("bay", "Bay with a town"),
        Pond = ("pond", "Garden pond"),
        Bowl = ("bowl", "Parabolic bowl"),
        Bump = ("bump", "Flume with a bump"),
    }
}

/// The bed and the depth at a place, in metres from the south-west corner.
type Shape = fn(Noise, f32, f32) -> (f32, f32);

/// The bed and the starting depth, row by row from the south. At another extent than it was made
/// for, a land is a scale model of itself.
pub(crate) fn make(land: Land, size: [u32; 2], extent: [f64; 2], seed: u32) -> (Vec<f32>, Vec<f32>) {
    let [columns, rows] = size.map(|side| side as usize);

    let (shape, [width, height]): (Shape, _) = match land {
        Land::Flat => return (vec![0.0; columns * rows], vec![0.0; columns * rows]),
        Land::Valley => (|noise, x, y| valley::shape(noise, x, y, true), valley::EXTENT),
        Land::Reservoir => (|noise, x, y| valley::shape(noise, x, y, false), valley::EXTENT),
        Land::Bowl => (flumes::bowl, flumes::BOWL_EXTENT),
        Land::Bump => (flumes::bump, flumes::BUMP_EXTENT),
        Land::Bay => (bay::shape, bay::EXTENT),
        Land::Pond => (pond::shape, pond::EXTENT),
    };
    let scale = (extent[0] as f32 / width).min(extent[1] as f32 / height);
    let made = super::in_parallel(columns * rows, |index| {
        let x = ((index % columns) as f32 + 0.5) / columns as f32 * width;
        let y = ((index / columns) as f32 + 0.5) / rows as f32 * height;
        shape(Noise(seed), x, y)
    });
    made.into_iter().map(|(bed, depth)| (scale * bed, scale * depth)).unzip()
}

/// From 0 at `from` smoothly to 1 at `to`, which may be the smaller.
fn ramp(from: f32, to: f32, at: f32) -> f32 {
    let t = ((at - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// 1 at no offset, and falling away over `radius`.
fn bump(x: f32, y: f32, radius: f32) -> f32 {
    (-(x * x + y * y) / (radius * radius)).exp()
}

#[cfg(test)]
mod tests {
    use super::*;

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
