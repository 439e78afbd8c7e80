//! A shaded relief map: the land tinted by its height and the sea by its depth, lit from the north-west.

use glam::{DVec2, DVec3};

use super::site::{Site, range};
use crate::formats::png::Picture;
use crate::formats::terrain::resample;

/// A small terrain is enlarged to this many pixels along its longer side, so that its shore is drawn smoothly.
const LEAST_PIXELS: u32 = 640;
/// The colours of the land from its lowest to its highest, and of the sea from its shore to its deepest, in sRGB.
const LAND: [[u8; 3]; 5] = [[104, 156, 96], [168, 190, 118], [222, 204, 142], [176, 140, 106], [244, 242, 238]];
const SEA: [[u8; 3]; 3] = [[156, 210, 230], [70, 138, 196], [26, 62, 124]];
/// Slopes are drawn as if the usual one were this steep, so that low land and mountains both show their shapes.
const USUAL_SLOPE: f64 = 0.45;

fn tint(colours: &[[u8; 3]], share: f64) -> DVec3 {
    let along = share.clamp(0.0, 1.0) * (colours.len() - 1) as f64;
    let [below, above] = [along.floor(), along.ceil()].map(|index| DVec3::from(colours[index as usize].map(f64::from)));
    below.lerp(above, along.fract())
}

/// How brightly each cell is lit. Level ground has 1.
fn lighting(site: &Site) -> Vec<f64> {
    let [nx, ny] = site.terrain.size.map(|count| count as usize);
    let slope = |cell: usize| {
        let along = |at: usize, count: usize, step: usize| {
            let (before, after) = (usize::from(at > 0), usize::from(at + 1 < count));
            (site.height(cell + after * step) - site.height(cell - before * step)) / (before + after).max(1) as f64
        };
        DVec2::new(along(cell % nx, nx, 1), along(cell / nx, ny, nx)) / site.grid.cell
    };
    let slopes: Vec<DVec2> = (0..nx * ny).map(slope).collect();
    let usual = (slopes.iter().map(|slope| slope.length_squared()).sum::<f64>() / slopes.len() as f64).sqrt();
    let (stretch, sun) = (USUAL_SLOPE / usual.max(1e-12), DVec3::new(-1.0, 1.0, 1.4).normalize());
    slopes.into_iter().map(|slope| (-stretch * slope).extend(1.0).normalize().dot(sun).max(0.0) / sun.z).collect()
}

/// Ground that is outside the model is transparent.
pub(super) fn picture(site: &Site) -> Picture {
    let from = site.terrain.size;
    let size = from.map(|count| count * LEAST_PIXELS.div_ceil(from[0].max(from[1])));
    let marks = |is_marked: &dyn Fn(usize) -> bool| {
        resample(&(0..site.grid.cells()).map(|cell| u8::from(is_marked(cell))).collect::<Vec<_>>(), from, size)
    };
    let (sea, outside) = (marks(&|cell| site.is_sea[cell]), marks(&|cell| site.is_outside(cell)));
    let (heights, light) = (resample(&site.terrain.heights, from, size), resample(&lighting(site), from, size));
    let ([lowest, highest], deepest) = (range(site.land().map(|cell| site.terrain.heights[cell])), site.deepest());
    // A deep hollow must not use up the colours of the land above the sea.
    let lowest = if highest > site.level() { lowest.max(site.level()) } else { lowest };
    let colour = |pixel: usize| {
        let depth = site.level() - heights[pixel];
        let colour = match pixel {
            _ if outside[pixel] > 0.5 => return [0; 4],
            _ if sea[pixel] > 0.0 && depth > 0.0 => tint(&SEA, (depth / deepest).sqrt()) * (0.7 + 0.3 * light[pixel]),
            _ => {
                let share = if highest > lowest { (heights[pixel] - lowest) / (highest - lowest) } else { 0.0 };
                tint(&LAND, share.max(0.0).powf(0.75)) * (0.3 + 0.65 * light[pixel])
            }
        };
        [colour.x as u8, colour.y as u8, colour.z as u8, u8::MAX]
    };
    let [width, height] = size.map(|count| count as usize);
    let from_the_north = (0..height).rev().flat_map(|row| row * width..(row + 1) * width);
    Picture { size, pixels: from_the_north.map(colour).collect() }
}
