//! A grid of some other quantity than height, such as roughness, laid over a terrain.

use std::path::Path;

use glam::{DVec2, UVec2};

use super::super::mosaic::Mosaic;
use super::super::{Options, Placement, Raster, Terrain, Tile, Unit, gaps, open};
use super::crs::{Conversion, Crs};
use super::{bounds, nearest_turn};
use crate::Result;
use crate::error::bad_input;
use crate::formats::png;
use crate::platform::Files;

/// Coordinates are converted at the ends of this many stretches of each row, and interpolated within them.
const STRETCHES: u32 = 64;

/// A value for each cell of a terrain.
pub(crate) struct Layer {
    pub(crate) values: Vec<f32>,
    /// Sentences for the user about everything that was guessed.
    pub(crate) notices: Vec<String>,
}

impl Terrain {
    /// Reads a grid in any terrain format. One with coordinates is placed by them, and any other is stretched over the
    /// terrain. `white` is the value of white in a picture, whose black is 0.
    pub(crate) fn read_layer(&self, files: &dyn Files, path: &Path, white: f64) -> Result<Layer> {
        let is_picture = png::is_png(&files.read_start(path)?);
        let options = Options {
            unit: Some(if self.is_in_degrees { Unit::Degree } else { Unit::METRE }),
            height_unit: Some(1.0),
            positive_down: Some(false),
            height_range: is_picture.then_some([0.0, white]),
            ..Options::default()
        };
        let tiles = open::tiles(files, path, &options)?;
        let at_path = |error: crate::Error| error.at(path.display());
        let places = Places::new(self, &tiles[0].raster);
        let raster = places.part_under(tiles, options).map_err(at_path)?;
        let mut notices = Vec::new();
        if is_picture {
            notices.push(format!("In the picture, black is taken as 0 and white as {white}."));
        }
        let proportions = |[nx, ny]: [u32; 2]| f64::from(nx) / f64::from(ny);
        if raster.placement.is_none() && (proportions(raster.size) / proportions(self.size) - 1.0).abs() > 0.1 {
            let ([nx, ny], [own_x, own_y]) = (raster.size, self.size);
            return Err(at_path(bad_input!(
                "it has {nx} x {ny} cells and no coordinates, so it cannot be laid on a terrain of {own_x} x {own_y}. Give it the terrain's shape, or save it as a GeoTIFF"
            )));
        }

        let mut values = places.means_of(&raster);
        let missing = values.iter().filter(|value| value.is_nan()).count();
        if missing == values.len() {
            return Err(at_path(bad_input!("it has no data under the terrain. Export the terrain's area")));
        }
        if missing > 0 {
            gaps::fill_holes(self.size, &mut values);
            let cells = values.len();
            notices.push(format!("It has no value for {missing} of the {cells} cells, which get the nearest value."));
        }
        let name = path.file_name().unwrap_or_default().display();
        notices.extend(places.conversion.warning("It"));
        Ok(Layer { values, notices: notices.iter().map(|notice| format!("{name}: {notice}")).collect() })
    }
}

/// Where a terrain lies in the coordinates of a layer.
struct Places<'a> {
    terrain: &'a Terrain,
    conversion: Conversion,
    /// The longitude of the terrain's middle, if the layer is in degrees and has been converted to.
    middle_longitude: Option<f64>,
    is_in_degrees: bool,
}

impl<'a> Places<'a> {
    /// Unless both coordinate systems are known, they are taken to be the same.
    fn new(terrain: &'a Terrain, layer: &Raster) -> Self {
        let of_layer = layer.placement.and_then(|placement| Crs::of(&layer.projection, placement.origin.into()));
        let Some((own, its)) = terrain.crs().zip(of_layer) else {
            let (conversion, is_in_degrees) = (Conversion::default(), terrain.is_in_degrees);
            return Self { terrain, conversion, middle_longitude: None, is_in_degrees };
        };
        let (conversion, is_in_degrees) = (Conversion::between(&own, &its), its.is_in_degrees());
        let middle = conversion.apply(terrain.coordinates_at(DVec2::splat(0.5))).filter(|_| is_in_degrees);
        Self { terrain, conversion, middle_longitude: middle.map(|middle| middle.x), is_in_degrees }
    }

    /// The coordinates of a place that is given in shares of the terrain's size. They are NaN if it has none.
    fn at(&self, shares: DVec2) -> DVec2 {
        let place = self.conversion.apply(self.terrain.coordinates_at(shares)).unwrap_or(DVec2::NAN);
        // The west and east sides of a grid that goes round the earth must stay a whole turn apart.
        let spread = if self.terrain.is_in_degrees { (shares.x - 0.5) * self.terrain.span().x } else { 0.0 };
        self.middle_longitude.map_or(place, |middle| nearest_turn(place, middle + spread))
    }

    /// Reads no more of some tiles than lies under the terrain.
    fn part_under(&self, mut tiles: Vec<Tile>, options: Options) -> Result<Raster> {
        let Some(Placement { step, .. }) = tiles[0].raster.placement else { return tiles.remove(0).read_whole() };
        let shares = || (0..=STRETCHES).map(|end| f64::from(end) / f64::from(STRETCHES));
        let mesh = shares().flat_map(|y| shares().map(move |x| self.at(DVec2::new(x, y))));
        let elsewhere = || {
            bad_input!(
                "it does not lie under the terrain, or its tiles do not fit. If the two are in different coordinate systems, give each a .prj file that holds its code, such as EPSG:27700"
            )
        };
        let [low, high] = bounds(mesh.filter(|place| place.is_finite())).ok_or_else(elsewhere)?;
        // A crop keeps the cells whose middles it holds, so it must reach half a cell beyond the terrain.
        let (low, mut span) = (low - 0.5 * DVec2::from(step), high - low + DVec2::from(step));
        if self.is_in_degrees {
            span.x = span.x.min(360.0);
        }
        let unit = Some(if self.is_in_degrees { Unit::Degree } else { Unit::METRE });
        let options = Options { crop: Some([low.into(), (low + span).into()]), unit, ..options };
        Mosaic::plan(&mut tiles, &options).map_err(|_| elsewhere())?.assemble(tiles, &options)
    }

    /// For each of the terrain's cells, the mean of the raster's cells whose middles it holds, or else the one under its
    /// own middle.
    fn means_of(&self, raster: &Raster) -> Vec<f32> {
        let [own_size, size] = [self.terrain.size, raster.size].map(|size| UVec2::from(size).as_dvec2());
        let in_raster = |shares: DVec2| match raster.placement {
            Some(Placement { origin, step }) => (self.at(shares) - DVec2::from(origin)) / DVec2::from(step),
            None => shares * size,
        };
        let [along_x, along_y] = DVec2::AXES.map(|axis| {
            let half_a_cell = 0.5 * axis / own_size;
            in_raster(0.5 + half_a_cell) - in_raster(0.5 - half_a_cell)
        });
        let widths = (along_x * along_x + along_y * along_y).map(f64::sqrt);
        let mean_round = |middle: DVec2| {
            let [columns, rows] = [0, 1].map(|axis| {
                let ends = match widths[axis] > 1.0 {
                    true => [-0.5, 0.5].map(|side| (middle[axis] + side * widths[axis]).round()),
                    false => [middle[axis], middle[axis] + 1.0],
                };
                let [start, end] = ends.map(|end| end.clamp(0.0, size[axis]) as usize);
                start..end
            });
            let cells = rows.flat_map(|row| &raster.values[row * raster.size[0] as usize..][columns.clone()]);
            let known = cells.filter(|value| !value.is_nan());
            let (sum, count) = known.fold((0.0, 0.0), |(sum, count), &value| (sum + f64::from(value), count + 1.0));
            (sum / count) as f32
        };
        let of_row = |row: u32| {
            let y = (f64::from(row) + 0.5) / own_size.y;
            let end = |end: u32| in_raster(DVec2::new(f64::from(end) / f64::from(STRETCHES), y));
            let ends: Vec<DVec2> = (0..=STRETCHES).map(end).collect();
            (0..self.terrain.size[0]).map(move |column| {
                let along = (f64::from(column) + 0.5) / own_size.x * f64::from(STRETCHES);
                ends[along as usize].lerp(ends[along as usize + 1], along.fract())
            })
        };
        (0..self.terrain.size[1]).flat_map(of_row).map(mean_round).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::formats::terrain::read_files;

    /// A layer on a terrain of 4 by 2 cells of 10 m, whose corner is at (100, 200).
    fn layer(file: &str) -> Result<Layer> {
        let terrain = Terrain { origin: [100.0, 200.0], ..Terrain::from_heights([4, 2], [10.0; 2], vec![0.0; 8]) };
        let files = BTreeMap::from([("cover.asc".into(), file.as_bytes().to_vec())]);
        terrain.read_layer(&files, Path::new("cover.asc"), 1.0)
    }

    fn grid([nx, ny]: [u32; 2], [x, y]: [u32; 2], cell: u32, rows: &str) -> String {
        format!("ncols {nx}\nnrows {ny}\nxllcorner {x}\nyllcorner {y}\ncellsize {cell}\nNODATA_value -9999\n{rows}")
    }

    #[test]
    fn a_coarser_or_a_finer_grid_is_placed_by_its_coordinates() {
        let coarse = layer(&grid([4, 2], [80, 190], 20, "9 3 4 9\n9 1 2 9")).unwrap();
        assert_eq!((coarse.values, coarse.notices), (vec![1.0, 1.0, 2.0, 2.0, 3.0, 3.0, 4.0, 4.0], vec![]));
        let fine = layer(&grid([8, 4], [100, 200], 5, &"1 3 2 2 0 8 5 -9999\n".repeat(4))).unwrap();
        assert_eq!(fine.values, [2.0, 2.0, 4.0, 5.0, 2.0, 2.0, 4.0, 5.0]);
    }

    #[test]
    fn cells_that_the_grid_misses_get_the_nearest_value_with_a_notice() {
        let half = layer(&grid([2, 2], [120, 200], 10, "3 4\n1 2")).unwrap();
        assert_eq!(half.values, [1.0, 1.0, 1.0, 2.0, 3.0, 3.0, 3.0, 4.0]);
        assert!(half.notices[0].starts_with("cover.asc: It has no value for 4 of the 8"), "{:?}", half.notices);
    }

    /// On the meridian of 9 degrees east, 46 degrees north is at (500000, 5094047.5) in UTM zone 32.
    #[test]
    fn a_grid_in_degrees_is_brought_onto_a_projected_terrain() {
        let quarters = "ncols 2\nnrows 2\nxllcorner 8.9\nyllcorner 45.9\ncellsize 0.1\n3 4\n1 2";
        let files = [
            ("land.asc", grid([4, 2], [499_980, 5_094_038], 10, "1 2 3 4\n5 6 7 8")),
            ("land.prj", "EPSG:32632".into()),
            ("cover.asc", quarters.into()),
            ("cover.prj", "EPSG:4326".into()),
        ];
        let files = BTreeMap::from(files.map(|(name, text)| (name.into(), text.into_bytes())));
        let terrain = read_files(&files, &["land.asc".into()], &Options::default()).unwrap();
        let layer = terrain.read_layer(&files, Path::new("cover.asc"), 1.0).unwrap();
        assert_eq!((layer.values, layer.notices), (vec![1.0, 1.0, 2.0, 2.0, 3.0, 3.0, 4.0, 4.0], vec![]));
    }

    #[test]
    fn a_grid_of_another_place_is_refused() {
        let message = layer(&grid([2, 2], [900, 900], 10, "3 4\n1 2")).err().unwrap().to_string();
        assert!(message.contains("does not lie under the terrain"), "{message}");
    }
}
