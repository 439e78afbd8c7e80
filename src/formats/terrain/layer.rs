//! A grid of some other quantity than height, such as roughness, laid over a terrain.

use std::ops::Range;
use std::path::Path;

use super::mosaic::Mosaic;
use super::{Options, Placement, Raster, Terrain, Unit, gaps, open};
use crate::Result;
use crate::error::bad_input;
use crate::formats::png;
use crate::platform::Files;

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
        let raster = self.part_under(tiles, options).map_err(at_path)?;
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

        let mut values = self.means_of(&raster);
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
        Ok(Layer { values, notices: notices.iter().map(|notice| format!("{name}: {notice}")).collect() })
    }

    /// Reads no more of some tiles than lies under the terrain.
    fn part_under(&self, mut tiles: Vec<super::Tile>, options: Options) -> Result<Raster> {
        let Some(Placement { step, .. }) = tiles[0].raster.placement else { return tiles.remove(0).read_whole() };
        let other_system = "Reproject it to the terrain's coordinate system, for example with QGIS or gdalwarp";
        if let Some((own, its)) = self.projection.code().zip(tiles[0].raster.projection.code())
            && own != its
            && !(self.is_in_degrees && tiles[0].raster.system.unit == Some(Unit::Degree))
        {
            return Err(bad_input!("it is in EPSG:{its}, and the terrain is in EPSG:{own}. {other_system}"));
        }
        // A crop keeps the cells whose middles it holds, so it must reach half a cell beyond the terrain.
        let low = [0, 1].map(|axis| self.origin[axis] - 0.5 * step[axis]);
        let mut span = [0, 1].map(|axis| self.step[axis] * f64::from(self.size[axis]) + step[axis]);
        if self.is_in_degrees {
            span[0] = span[0].min(360.0);
        }
        let options = Options { crop: Some([low, [low[0] + span[0], low[1] + span[1]]]), ..options };
        let mosaic = Mosaic::plan(&mut tiles, &options)
            .map_err(|_| bad_input!("it does not lie under the terrain, or its tiles do not fit. {other_system}"))?;
        mosaic.assemble(tiles, &options)
    }

    /// For each cell, the mean of the raster's cells whose middles it holds, or else the one under its own middle.
    fn means_of(&self, raster: &Raster) -> Vec<f32> {
        let stretched = || Placement {
            origin: self.origin,
            step: [0, 1].map(|axis| self.step[axis] * f64::from(self.size[axis]) / f64::from(raster.size[axis])),
        };
        let Placement { origin, step } = raster.placement.unwrap_or_else(stretched);
        let [columns, rows] = [0, 1].map(|axis| {
            let in_raster = |cells: f64| (self.origin[axis] + cells * self.step[axis] - origin[axis]) / step[axis];
            let under = |cell: u32| {
                let [low, middle, high] = [0.0, 0.5, 1.0].map(|share| in_raster(f64::from(cell) + share));
                let ends = if high - low > 1.0 { [low.round(), high.round()] } else { [middle, middle + 1.0] };
                let [start, end] = ends.map(|end| end.clamp(0.0, raster.size[axis].into()) as usize);
                start..end
            };
            (0..self.size[axis]).map(under).collect::<Vec<_>>()
        });
        let mean = |columns: &Range<usize>, rows: &Range<usize>| {
            let cells = rows.clone().flat_map(|row| &raster.values[row * raster.size[0] as usize..][columns.clone()]);
            let known = cells.filter(|value| !value.is_nan());
            let (sum, count) = known.fold((0.0, 0.0), |(sum, count), &value| (sum + f64::from(value), count + 1.0));
            (sum / count) as f32
        };
        rows.iter().flat_map(|rows| columns.iter().map(|columns| mean(columns, rows))).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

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

    #[test]
    fn a_grid_of_another_place_is_refused() {
        let message = layer(&grid([2, 2], [900, 900], 10, "3 4\n1 2")).err().unwrap().to_string();
        assert!(message.contains("does not lie under the terrain"), "{message}");
    }
}
