//! A grid of longitude and latitude, taken as a part of a sphere and not as a flat map.

use super::Terrain;

/// The earth's mean radius, in metres.
pub(crate) const EARTH_RADIUS: f64 = 6_371_000.0;
/// How fast the earth turns, in radians a second.
pub(crate) const EARTH_SPIN: f64 = 7.292e-5;
/// Rows nearer to a pole than this many degrees of latitude narrow no further, or the time step would shrink to
/// nothing. Mirrored in `domain.wgsl`.
pub(super) const FARTHEST_LATITUDE: f64 = 80.0;

/// The shape that the earth is taken to have under a grid in degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Earth {
    #[default]
    Flat,
    Sphere,
    /// A sphere under a wide grid, and flat under any other.
    Fitting,
}

/// The latitudes of a grid's rows. A position is given in rows from the south side, so the first row's middle is 0.5.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sphere {
    /// The latitude of the south side, and the angle from one row to the next, in radians.
    pub(crate) south: f64,
    pub(crate) row_angle: f64,
    pub(crate) rows: u32,
}

impl Sphere {
    /// The latitude in radians that the water feels.
    pub(crate) fn latitude_at(&self, rows: f64) -> f64 {
        (self.south + rows * self.row_angle).clamp(-FARTHEST_LATITUDE.to_radians(), FARTHEST_LATITUDE.to_radians())
    }

    pub(crate) fn middle_cosine(&self) -> f64 {
        self.latitude_at(0.5 * f64::from(self.rows)).cos()
    }

    /// The width of a cell, as a share of its width at the middle latitude.
    pub(crate) fn width_at(&self, rows: f64) -> f64 {
        self.latitude_at(rows).cos() / self.middle_cosine()
    }

    /// The least width of any row.
    pub(crate) fn narrowest(&self) -> f64 {
        self.width_at(0.5).min(self.width_at(f64::from(self.rows) - 0.5))
    }
}

impl Terrain {
    pub(crate) fn sphere(&self) -> Option<Sphere> {
        let [south, row_angle] = [self.origin[1], self.step[1]].map(f64::to_radians);
        self.is_on_sphere.then_some(Sphere { south, row_angle, rows: self.size[1] })
    }
}
