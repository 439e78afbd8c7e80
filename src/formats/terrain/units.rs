//! From a file's coordinates to cells in metres.

use glam::DVec2;

use super::map_scale::MapScale;
use super::sphere::{EARTH_RADIUS, Earth, FARTHEST_LATITUDE};
use super::{DEFAULT_CELL_SIZE, Options, Placement, Projection, Raster, Terrain, range};
use crate::Result;
use crate::error::bad_input;

/// The unit of a file's coordinates.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Unit {
    /// A length of this many metres.
    Length(f64),
    Degree,
    /// A grad or a second of arc, for example.
    OtherAngle,
}

impl Unit {
    pub(crate) const METRE: Self = Self::Length(1.0);

    pub(super) fn of_radians(radians: f64) -> Self {
        if (radians.to_degrees() - 1.0).abs() < 1e-5 { Self::Degree } else { Self::OtherAngle }
    }

    /// Whether two units are the same, taking the foot and the US survey foot as one.
    pub(super) fn is_nearly(self, other: Self) -> bool {
        match (self, other) {
            (Self::Length(own), Self::Length(other)) => (own / other - 1.0).abs() < 1e-5,
            _ => self == other,
        }
    }
}

/// The WGS 84 ellipsoid.
pub(super) const EQUATORIAL_RADIUS: f64 = 6_378_137.0;
pub(super) const INVERSE_FLATTENING: f64 = 298.257_223_563;
const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_14;
/// The error in a cell's width, at the grid's edge, above which the user is warned.
const TOLERABLE_STRETCH: f64 = 0.05;
/// A grid that spans this many degrees along either axis is wide.
const WIDE: f64 = 5.0;

/// Gives a raster without gaps its cell size.
pub(super) fn measure(raster: Raster, options: &Options) -> Result<Terrain> {
    let Raster {
        size,
        values: heights,
        placement,
        system,
        mut projection,
        mut notices,
        looks_like_degrees,
        uses_cell_size,
        ..
    } = raster;
    let Some(Placement { origin, step }) = placement else {
        if options.unit.is_some_and(|unit| unit != Unit::METRE) {
            notices.push("terrain.units is not used, because the file has no coordinates.".into());
        }
        if options.cell_size.is_none() {
            notices.push(format!(
                "The file has no cell size, so {DEFAULT_CELL_SIZE} m is used. Set terrain.cell_size to change that."
            ));
        }
        let cell = [options.cell_size.unwrap_or(DEFAULT_CELL_SIZE); 2];
        return Ok(Terrain { size, heights, notices, ..Terrain::from_heights([0; 2], cell, Vec::new()) });
    };
    if options.cell_size.is_some() && !uses_cell_size {
        notices.push("terrain.cell_size is not used, because the file has a cell size of its own.".into());
    }

    let extent = Extent::of(Placement { origin, step }, size);
    let unit = options.unit.or(system.unit).unwrap_or_else(|| {
        let looks_like_degrees = looks_like_degrees.unwrap_or_else(|| extent.looks_like_degrees(&heights));
        let (unit, name, other) = match (looks_like_degrees, extent.fits_the_globe()) {
            (true, _) => (Unit::Degree, "degrees", "metres"),
            (false, true) => (Unit::METRE, "metres", "degrees"),
            (false, false) => (Unit::METRE, "metres", "feet"),
        };
        let keys = format!("set terrain.units, for example to \"{other}\"");
        notices.push(if options.height_unit.or(system.height_unit).is_some() {
            format!("The file does not state the unit of its coordinates, so they are taken as {name}. If that is wrong, {keys}.")
        } else {
            format!("The file does not state its units, so its coordinates are taken as {name} and its heights as metres. If that is wrong, {keys}, or terrain.height_units.")
        });
        unit
    });

    let south_middle_north = [0.0, 0.5, 1.0].map(|share| origin[1] + share * extent.span[1]);
    let is_wide = extent.span[0].max(extent.span[1]) >= WIDE || stretch_warning(south_middle_north).is_some();
    let is_on_sphere =
        unit == Unit::Degree && (options.earth == Earth::Sphere || (options.earth == Earth::Fitting && is_wide));
    let metres_in_unit = match unit {
        Unit::Length(metres) => {
            let middle = metres * (DVec2::from(origin) + 0.5 * DVec2::from(extent.span));
            // A unit that the scene gives is a length on the ground.
            let map_projection = system.map_projection.filter(|_| options.unit.is_none());
            match map_projection.and_then(|map| MapScale::of(&map, middle, metres * extent.span[1])) {
                Some(scale) => {
                    notices.extend(scale.latitudes.and_then(stretch_warning));
                    scale.ground_metres.map(|scale| scale * metres)
                }
                None => [metres; 2],
            }
        }
        Unit::Degree => {
            if !extent.fits_the_globe() {
                return Err(bad_input!(
                    "the grid starts at ({}, {}) and spans {} by {}, which cannot be longitude and latitude. Put longitude first, or set terrain.units = \"metres\"",
                    origin[0],
                    origin[1],
                    extent.span[0],
                    extent.span[1]
                ));
            }
            if projection.keys.is_empty() {
                projection = Projection::wgs_84();
            }
            if is_on_sphere {
                notices.extend(pole_warning(south_middle_north));
                let middle = south_middle_north[1].clamp(-FARTHEST_LATITUDE, FARTHEST_LATITUDE);
                [middle.to_radians().cos(), 1.0].map(|share| share * EARTH_RADIUS.to_radians())
            } else {
                notices.extend(stretch_warning(south_middle_north));
                metres_in_degree(south_middle_north[1])
            }
        }
        Unit::OtherAngle => {
            return Err(bad_input!("its coordinates are angles other than degrees. Reproject it to degrees or metres"));
        }
    };
    let cell = [0, 1].map(|axis| step[axis] * metres_in_unit[axis]);
    if !(cell.iter().all(|&side| side > 0.0 && (side as f32).is_normal()) && origin.iter().all(|at| at.is_finite())) {
        return Err(bad_input!(
            "the grid has cells of {:e} by {:e} m from ({:e}, {:e}), which is no place on the ground. Correct its coordinates",
            cell[0],
            cell[1],
            origin[0],
            origin[1]
        ));
    }
    if is_on_sphere {
        notices.push(format!(
            "The grid is solved on a sphere. At its middle, a cell is {:.0} m from west to east and {:.0} m from south to north.",
            cell[0], cell[1]
        ));
    } else if cell != step {
        notices.push(format!(
            "On the ground, a cell is {:.2} m from west to east and {:.2} m from south to north.",
            cell[0], cell[1]
        ));
    }
    Ok(Terrain {
        size,
        heights,
        gaps: Vec::new(),
        cell,
        origin,
        step,
        is_in_degrees: unit == Unit::Degree,
        is_on_sphere,
        projection,
        notices,
    })
}

/// The height of a cell in metres, without regard to how a map distorts it.
pub(super) fn rough_cell_size(raster: &Raster, options: &Options) -> f64 {
    match (raster.placement, options.unit.or(raster.system.unit)) {
        (None, _) => options.cell_size.unwrap_or(DEFAULT_CELL_SIZE),
        (Some(Placement { step, .. }), Some(Unit::Degree)) => step[1] * metres_in_degree(0.0)[1],
        (Some(Placement { step, .. }), Some(Unit::Length(metres))) => step[1] * metres,
        (Some(Placement { step, .. }), _) => step[1],
    }
}

/// Guesses whether a grid that states no unit is in degrees.
pub(super) fn looks_like_degrees(placement: Placement, size: [u32; 2], heights: &[f32]) -> bool {
    Extent::of(placement, size).looks_like_degrees(heights)
}

struct Extent {
    origin: [f64; 2],
    step: [f64; 2],
    span: [f64; 2],
}

impl Extent {
    fn of(Placement { origin, step }: Placement, size: [u32; 2]) -> Self {
        Self { origin, step, span: [0, 1].map(|axis| step[axis] * f64::from(size[axis])) }
    }

    fn fits_the_globe(&self) -> bool {
        // A cell centred on a pole overhangs it.
        let within = |axis: usize, limit: f64| {
            let limit = limit + 0.51 * self.step[axis];
            self.origin[axis] >= -limit && self.origin[axis] + self.span[axis] <= limit
        };
        // Longitudes may go on past 360, as in a global grid that starts at 20 degrees east.
        let goes_once_round = (0.0..360.0).contains(&self.origin[0]) && self.span[0] <= 360.0 + 1.01 * self.step[0];
        (within(0, 360.0) || goes_once_round) && within(1, 90.0)
    }

    /// Guesses whether the coordinates are degrees. A wave tank's coordinates are also within the range of longitude
    /// and latitude. But if a map in degrees is read as metres, it is taller than it is long, or is tiny and far from
    /// the origin. A tank is neither.
    fn looks_like_degrees(&self, heights: &[f32]) -> bool {
        let [lowest, highest] = range(heights);
        // A tank's walls are cells that all have the same great height, so they are left out of its relief.
        let has_walls = heights.iter().filter(|&&height| height == highest).count() > 1;
        let below_walls = heights.iter().copied().filter(|&height| !has_walls || height < highest);
        let relief = f64::from(below_walls.fold(lowest, f32::max) - lowest);
        let [length, step] = [self.span, self.step].map(|[x, y]| x.max(y));
        let distance = self.origin[0].hypot(self.origin[1]);
        let is_map = if distance <= step {
            relief > 100.0 * length
        } else {
            relief > length || (step < 0.01 && distance > 10.0 * length)
        };
        self.fits_the_globe() && step < 1.0 && is_map
    }
}

/// The length of a degree of longitude and of latitude.
pub(super) fn metres_in_degree(latitude: f64) -> [f64; 2] {
    let (sin, cos) = latitude.to_radians().sin_cos();
    let w = (1.0 - ECCENTRICITY_SQUARED * sin * sin).sqrt();
    [cos / w, (1.0 - ECCENTRICITY_SQUARED) / w.powi(3)].map(|radius| (EQUATORIAL_RADIUS * radius).to_radians())
}

fn pole_warning([south, _, north]: [f64; 3]) -> Option<String> {
    (north.max(-south) > FARTHEST_LATITUDE + 0.5).then(|| {
        format!(
            "Beyond {FARTHEST_LATITUDE} degrees of latitude the cells narrow no further, so waves there are not right. Crop the terrain short of the pole."
        )
    })
}

fn stretch_warning([south, middle, north]: [f64; 3]) -> Option<String> {
    let error = |edge: f64| (edge.to_radians().cos() / middle.to_radians().cos() - 1.0).abs();
    let worst = error(south).max(error(north));
    (worst > TOLERABLE_STRETCH).then(|| {
        format!(
            "The terrain spans {:.1} degrees of latitude, too much for a flat grid: distances from west to east are wrong by up to {:.0}% at its edge. Crop it, or reproject it to metres.",
            north - south,
            100.0 * worst
        )
    })
}
