//! What is laid over a terrain: a picture of the ground, a grid such as its roughness, and the outlines of buildings.
//! Each may be in another coordinate system than the terrain, and is brought into the terrain's own.

mod crs;
mod geojson;
mod image;
mod layer;
mod outlines;
mod spelt_out;
#[cfg(test)]
mod tests;
mod warp;

use std::path::Path;

use glam::DVec2;

use self::crs::{Conversion, Crs};
pub(crate) use self::image::read_image;
pub(crate) use self::outlines::{Outline, read_outlines};
pub(crate) use self::warp::DrapedImage;
use super::Terrain;
use crate::formats::{jpeg, tiff};
use crate::platform::Files;
use crate::platform::files::has_ending;

/// How to give a terrain a coordinate system.
const NAME_THE_SYSTEM: &str =
    "Put a .prj file beside the terrain, with the same name, that holds its code such as EPSG:27700";

/// The kinds of file that can only be meant to lie over a terrain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Overlay {
    Image,
    Outlines,
}

impl Overlay {
    /// A PNG or a grey TIFF is neither, because it may be a terrain itself.
    pub(crate) fn of_file(files: &dyn Files, path: &Path) -> Option<Self> {
        if ["geojson", "geojsonl"].iter().any(|ending| has_ending(path, ending)) {
            return Some(Self::Outlines);
        }
        let is_jpeg = files.is_file(path) && files.read_start(path).is_ok_and(|start| jpeg::is_jpeg(&start));
        (is_jpeg || (files.is_file(path) && tiff::is_in_colour(files, path))).then_some(Self::Image)
    }
}

impl Terrain {
    /// The size of the whole grid, in its own coordinates.
    fn span(&self) -> DVec2 {
        DVec2::from(self.step) * glam::UVec2::from(self.size).as_dvec2()
    }

    /// The coordinates of a place that is given in shares of the grid's size, from its south-west corner.
    fn coordinates_at(&self, shares: DVec2) -> DVec2 {
        DVec2::from(self.origin) + shares * self.span()
    }

    /// Undoes [`Self::coordinates_at`].
    fn shares_at(&self, coordinates: DVec2) -> DVec2 {
        let middle = self.coordinates_at(DVec2::splat(0.5));
        let coordinates = if self.is_in_degrees { nearest_turn(coordinates, middle.x) } else { coordinates };
        (coordinates - DVec2::from(self.origin)) / self.span()
    }

    fn crs(&self) -> Option<Crs> {
        Crs::of(&self.projection, self.coordinates_at(DVec2::splat(0.5)))
    }

    fn range_in_words(&self) -> String {
        range_in_words([DVec2::ZERO, DVec2::ONE].map(|corner| self.coordinates_at(corner)))
    }

    /// The direction of true north at the grid's middle, in metres along its x and y. It is the direction of y if the
    /// terrain has no coordinate system.
    pub(crate) fn north(&self) -> DVec2 {
        let true_north = || {
            let (own, degrees) = (self.crs().filter(|_| !self.is_in_degrees)?, Crs::wgs_84());
            let middle = Conversion::between(&own, &degrees).apply(self.coordinates_at(DVec2::splat(0.5)))?;
            let back = Conversion::between(&degrees, &own);
            let way = back.apply(middle)? - back.apply(middle - 1e-3 * DVec2::Y)?;
            (way / DVec2::from(self.step) * DVec2::from(self.cell)).try_normalize()
        };
        true_north().unwrap_or(DVec2::Y)
    }
}

/// The same longitude and latitude, with the longitude moved by whole turns to lie nearest to `longitude`.
fn nearest_turn(place: DVec2, longitude: f64) -> DVec2 {
    place.with_x(place.x - 360.0 * ((place.x - longitude) / 360.0).round())
}

fn could_be_degrees([low, high]: [DVec2; 2]) -> bool {
    low.cmpge(DVec2::new(-360.0, -90.5)).all() && high.cmple(DVec2::new(360.5, 90.5)).all()
}

fn is_within_unit_square(shares: DVec2) -> bool {
    shares.min_element() >= 0.0 && shares.max_element() <= 1.0
}

/// The lowest and the highest corner of the box round some points.
fn bounds(points: impl IntoIterator<Item = DVec2>) -> Option<[DVec2; 2]> {
    points.into_iter().map(|point| [point; 2]).reduce(|[low, high], [point, _]| [low.min(point), high.max(point)])
}

fn range_in_words([low, high]: [DVec2; 2]) -> String {
    let [low, high] = [low, high].map(|corner| corner.as_vec2());
    format!("x from {} to {} and y from {} to {}", low.x, high.x, low.y, high.y)
}
