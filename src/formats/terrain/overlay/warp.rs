//! Resampling a picture onto a terrain's own axes.

use glam::{DAffine2, DVec2, UVec2, Vec4};
use rayon::prelude::*;

use super::super::Terrain;
use super::crs::Conversion;
use super::image::check_size;
use super::{bounds, is_within_unit_square, nearest_turn};
use crate::Result;
use crate::formats::block::Block;

/// The most pixels along a side of a draped picture.
const LARGEST_SIDE: f64 = 4096.0;
/// The points along each edge of the picture and of the terrain that are tested, to find where the two overlap.
const EDGE_POINTS: u32 = 512;
/// Coordinates are converted at the corners of this many squares along each side, and interpolated within them.
const SQUARES: u32 = 32;
/// Where that interpolation misses by more than this many pixels, as at the date line, every pixel is converted.
const TOLERANCE: f64 = 0.2;

/// A picture whose rows and columns run along a terrain's axes.
#[derive(Debug, PartialEq)]
pub(crate) struct DrapedImage {
    pub(crate) size: [u32; 2],
    /// Red, green and blue in sRGB, each multiplied by the opacity that follows them. Row 0 is in the south.
    pub(crate) pixels: Vec<[u8; 4]>,
    /// Its south-west and north-east corners, in shares of the terrain's size.
    pub(crate) corners: [DVec2; 2],
}

pub(super) type Rows<'a> = &'a mut dyn FnMut(&[[u8; 4]]);

/// The pixels of a picture.
pub(super) trait Source {
    /// Goes over to a smaller copy of the picture, if there is one that is at least this wide. Returns the size of the
    /// copy that will be read.
    fn narrow_to(&mut self, least_width: f64) -> Result<[u32; 2]>;

    /// Gives `visit` the red, green, blue and opacity of each row of a block, from the top.
    fn read_rows(&mut self, block: Block, visit: Rows<'_>) -> Result<()>;
}

/// How a picture lies on a terrain. A place on either is given in shares of its size.
pub(super) struct Fit<'a> {
    terrain: &'a Terrain,
    /// From the terrain's coordinates to the picture's.
    conversion: Conversion,
    /// From the picture's coordinates to a place on it.
    to_picture: DAffine2,
    /// The longitude of the picture's middle, if its coordinates are degrees.
    middle_longitude: Option<f64>,
    /// The box on the terrain that holds all that the picture covers.
    corners: [DVec2; 2],
}

fn edge_of_unit_square() -> impl Iterator<Item = DVec2> {
    let shares = (0..=EDGE_POINTS).map(|point| f64::from(point) / f64::from(EDGE_POINTS));
    shares.flat_map(|share| [[share, 0.0], [share, 1.0], [0.0, share], [1.0, share]]).map(DVec2::from)
}

impl<'a> Fit<'a> {
    /// A picture that covers the whole terrain. `from_picture` gives the terrain's coordinates of a place on it.
    pub(super) fn whole(terrain: &'a Terrain, from_picture: DAffine2) -> Self {
        let (conversion, corners) = (Conversion::default(), [DVec2::ZERO, DVec2::ONE]);
        Self { terrain, conversion, to_picture: from_picture.inverse(), middle_longitude: None, corners }
    }

    /// A picture in coordinates of its own, unless it misses the terrain.
    pub(super) fn overlap(
        terrain: &'a Terrain,
        conversion: Conversion,
        from_picture: DAffine2,
        is_in_degrees: bool,
    ) -> Option<Self> {
        let back = conversion.reversed();
        let middle_longitude = is_in_degrees.then(|| from_picture.transform_point2(DVec2::splat(0.5)).x);
        let fit = Self { conversion, middle_longitude, ..Self::whole(terrain, from_picture) };
        // The overlap is bounded by the terrain's edge where that is in the picture, and by the picture's edge elsewhere.
        let terrain_edge =
            edge_of_unit_square().filter(|&place| fit.in_picture(place).is_some_and(is_within_unit_square));
        let picture_edge = edge_of_unit_square().filter_map(|spot| {
            let place = terrain.shares_at(back.apply(from_picture.transform_point2(spot))?);
            // Far from its own area, a projection may give a place that is not the same on the way back.
            (is_within_unit_square(place) && fit.in_picture(place)?.distance(spot) < 1e-3).then_some(place)
        });
        let [low, high] = bounds(terrain_edge.chain(picture_edge))?;
        let margin = (high - low) / f64::from(EDGE_POINTS / 4);
        let corners = [low - margin, high + margin].map(|corner| corner.clamp(DVec2::ZERO, DVec2::ONE));
        (margin.min_element() > 1e-9).then_some(Self { corners, ..fit })
    }

    /// The place on the picture that shows a place on the terrain.
    fn in_picture(&self, place: DVec2) -> Option<DVec2> {
        let coordinates = self.conversion.apply(self.terrain.coordinates_at(place))?;
        let coordinates = self.middle_longitude.map_or(coordinates, |middle| nearest_turn(coordinates, middle));
        Some(self.to_picture.transform_point2(coordinates))
    }

    /// The same for a place in the box of [`Self::corners`], given in squares. It is NaN if there is none.
    fn at_squares(&self, squares: DVec2) -> DVec2 {
        let [low, high] = self.corners;
        self.in_picture(low + (high - low) * squares / f64::from(SQUARES)).unwrap_or(DVec2::NAN)
    }

    /// Reads the pixels that lie on the terrain, from a picture of this size.
    pub(super) fn drape(&self, source: &mut dyn Source, full_size: [u32; 2]) -> Result<DrapedImage> {
        let full_size = UVec2::from(full_size).as_dvec2();
        let squares = || (0..SQUARES * SQUARES).map(|square| UVec2::new(square % SQUARES, square / SQUARES).as_dvec2());
        let mesh: Vec<[DVec2; 4]> = squares()
            .map(|square| [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|corner| self.at_squares(square + corner)))
            .collect();
        // The median is not misled by the squares that cross the date line.
        let pixels_along = |corner: usize| {
            let mut lengths: Vec<f64> = mesh.iter().map(|own| ((own[corner] - own[0]) * full_size).length()).collect();
            lengths.retain(|length| length.is_finite());
            lengths.sort_by(f64::total_cmp);
            lengths.get(lengths.len() / 2).map_or(1.0, |length| f64::from(SQUARES) * length)
        };
        let needed = DVec2::new(pixels_along(1), pixels_along(2));
        let surplus = (needed.max_element() / LARGEST_SIDE).max(1.0);
        // Every square gets a pixel, so that the edge of a very coarse picture is still in its place.
        let size = (needed / surplus).round().as_uvec2().max(UVec2::splat(SQUARES));

        let source_size = UVec2::from(source.narrow_to(full_size.x / surplus)?);
        let scale = source_size.as_dvec2();
        let [low, high] = bounds(mesh.iter().flatten().copied().filter(|spot| spot.is_finite())).unwrap_or_default();
        let margin = (high - low) * scale / f64::from(SQUARES) + 1.0;
        let start = (low * scale - margin).as_uvec2().min(source_size - 1);
        let end = (high * scale + margin).ceil().as_uvec2().clamp(start + 1, source_size);
        let block = Block { start: start.into(), size: (end - start).into() };
        check_size(block.size)?;
        let shrunk = Shrunk::read(source, block, (surplus * scale.x / full_size.x).round().max(1.0) as u32)?;

        let interpolated = |[a, b, c, d]: [DVec2; 4], at: DVec2| a.lerp(b, at.x).lerp(c.lerp(d, at.x), at.y);
        let is_smooth = |(square, &corners): (DVec2, &[DVec2; 4])| {
            let miss = interpolated(corners, DVec2::splat(0.5)) - self.at_squares(square + 0.5);
            (miss * full_size).length() < TOLERANCE * surplus
        };
        let are_smooth: Vec<bool> = squares().zip(&mesh).map(is_smooth).collect();
        let mut pixels = vec![[0; 4]; size.element_product() as usize];
        pixels.par_chunks_mut(size.x as usize).enumerate().for_each(|(y, row)| {
            for (x, pixel) in row.iter_mut().enumerate() {
                let squares = (DVec2::new(x as f64, y as f64) + 0.5) / size.as_dvec2() * f64::from(SQUARES);
                let square = squares.y as usize * SQUARES as usize + squares.x as usize;
                let spot = match are_smooth[square] {
                    true => interpolated(mesh[square], squares.fract()),
                    false => self.at_squares(squares),
                };
                if spot.is_finite() && is_within_unit_square(spot) {
                    *pixel = shrunk.sample(spot * scale - start.as_dvec2());
                }
            }
        });
        Ok(DrapedImage { size: size.into(), pixels, corners: self.corners })
    }
}

/// A block of a picture, in which each square of `by` by `by` pixels has been averaged into one.
struct Shrunk {
    by: u32,
    size: UVec2,
    /// Each colour has been multiplied by the opacity, so that transparent pixels do not tint their neighbours.
    pixels: Vec<[u8; 4]>,
}

impl Shrunk {
    fn read(source: &mut dyn Source, block: Block, by: u32) -> Result<Self> {
        let size = UVec2::from(block.size).map(|side| side.div_ceil(by));
        let mut pixels = Vec::with_capacity(size.element_product() as usize);
        let (mut sums, mut rows) = (vec![(Vec4::ZERO, 0.0); size.x as usize], 0u32);
        source.read_rows(block, &mut |row| {
            for ((sum, count), some) in sums.iter_mut().zip(row.chunks(by as usize)) {
                for colour in some.iter().map(|pixel| Vec4::from(pixel.map(f32::from))) {
                    *sum += colour.with_w(255.0) * colour.w;
                }
                *count += 255.0 * some.len() as f32;
            }
            rows += 1;
            if rows.is_multiple_of(by) || rows == block.size[1] {
                pixels.extend(sums.iter().map(|&(sum, count)| rounded(sum / count)));
                sums.fill((Vec4::ZERO, 0.0));
            }
        })?;
        Ok(Self { by, size, pixels })
    }

    /// The colour at a place that is given in the block's own pixels, by bilinear interpolation.
    fn sample(&self, place: DVec2) -> [u8; 4] {
        let place = (place / f64::from(self.by) - 0.5).clamp(DVec2::ZERO, (self.size - 1).as_dvec2());
        let (first, share) = (place.as_uvec2(), place.fract().as_vec2());
        let last = (first + 1).min(self.size - 1);
        let at = |x: u32, y: u32| Vec4::from(self.pixels[(y * self.size.x + x) as usize].map(f32::from));
        let along_row = |y: u32| at(first.x, y).lerp(at(last.x, y), share.x);
        rounded(along_row(first.y).lerp(along_row(last.y), share.y))
    }
}

fn rounded(colour: Vec4) -> [u8; 4] {
    (colour + 0.5).to_array().map(|part| part as u8)
}

impl DrapedImage {
    /// The picture at half of its size, for drawing it from far away.
    pub(crate) fn halved(&self) -> Self {
        let old = UVec2::from(self.size);
        let size = (old / 2).max(UVec2::ONE);
        let mean = |index: u32| {
            // With an odd number of pixels the squares are spread evenly, so that the picture does not shift.
            let middle = (UVec2::new(index % size.x, index / size.x).as_vec2() + 0.5) / size.as_vec2() * old.as_vec2();
            let [first, last] = [-0.5, 0.5].map(|side| (middle + side).as_uvec2().min(old - 1));
            let at = |x: u32, y: u32| Vec4::from(self.pixels[(y * old.x + x) as usize].map(f32::from));
            rounded(0.25 * (at(first.x, first.y) + at(last.x, first.y) + at(first.x, last.y) + at(last.x, last.y)))
        };
        let pixels = (0..size.element_product()).into_par_iter().map(mean).collect();
        Self { size: size.into(), pixels, corners: self.corners }
    }
}
