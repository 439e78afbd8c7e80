//! GeoTIFF's keys, which say what a file's coordinates mean.

use super::units::Unit;

/// A coordinate system, kept as it was read so that maps can be written in it. Empty when there is none.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Projection {
    /// Groups of four: a heading, then (key, tag that holds the value or 0, count, value or offset) for each key.
    pub(super) keys: Vec<u16>,
    pub(super) numbers: Vec<f64>,
    pub(super) words: String,
}

const MODEL: u16 = 1024;
const MODEL_PROJECTED: u16 = 1;
const MODEL_GEOGRAPHIC: u16 = 2;
const RASTER: u16 = 1025;
const PIXEL_IS_AREA: u16 = 1;
const PIXEL_IS_POINT: u16 = 2;
const GEOGRAPHIC_SYSTEM: u16 = 2048;
const WGS_84: u16 = 4326;
const PROJECTED_SYSTEM: u16 = 3072;
const WEB_MERCATOR: u16 = 3857;
const LENGTH_UNIT: u16 = 3076;
const FIRST_VERTICAL_KEY: u16 = 4096;
const HEIGHT_UNIT: u16 = 4099;

impl Projection {
    /// Longitude and latitude, for a file in degrees that names no system.
    pub(super) fn wgs_84() -> Self {
        let keys = [
            [1, 1, 0, 3],
            [MODEL, 0, 1, MODEL_GEOGRAPHIC],
            [RASTER, 0, 1, PIXEL_IS_AREA],
            [GEOGRAPHIC_SYSTEM, 0, 1, WGS_84],
        ];
        Self { keys: keys.concat(), ..Self::default() }
    }

    fn position(&self, key: u16) -> Option<usize> {
        let index = self.keys.chunks_exact(4).skip(1).position(|entry| entry[..2] == [key, 0])?;
        Some(4 * (index + 1) + 3)
    }

    fn get(&self, key: u16) -> Option<u16> {
        self.position(key).map(|at| self.keys[at])
    }

    /// Makes the keys describe a grid placed by its corner, and says whether it was placed by a cell's centre.
    pub(super) fn take_pixel_is_point(&mut self) -> bool {
        self.position(RASTER).is_some_and(|at| std::mem::replace(&mut self.keys[at], PIXEL_IS_AREA) == PIXEL_IS_POINT)
    }

    pub(super) fn unit(&self) -> Option<Unit> {
        match (self.get(MODEL), self.get(PROJECTED_SYSTEM)) {
            (Some(MODEL_GEOGRAPHIC), _) => Some(Unit::Degree),
            (_, Some(WEB_MERCATOR)) => Some(Unit::WebMercator),
            (Some(MODEL_PROJECTED), _) | (_, Some(_)) => Some(Unit::Length(self.metres_in(LENGTH_UNIT))),
            (None, None) => self.get(GEOGRAPHIC_SYSTEM).map(|_| Unit::Degree),
            _ => self.get(LENGTH_UNIT).map(|_| Unit::Length(self.metres_in(LENGTH_UNIT))),
        }
    }

    /// The metres in the file's unit of height. Drops a vertical system in other units, as maps are in metres.
    pub(super) fn take_height_unit(&mut self) -> f64 {
        let metres = self.metres_in(HEIGHT_UNIT);
        if metres != 1.0 {
            // The keys are sorted, and the vertical ones come last.
            let count = self.keys.chunks_exact(4).skip(1).take_while(|entry| entry[0] < FIRST_VERTICAL_KEY).count();
            self.keys.truncate(4 * (count + 1));
            self.keys[3] = count as u16;
        }
        metres
    }

    fn metres_in(&self, key: u16) -> f64 {
        // EPSG's codes for the foot, the US survey foot and the kilometre.
        match self.get(key) {
            Some(9002) => 0.3048,
            Some(9003) => 1200.0 / 3937.0,
            Some(9036) => 1000.0,
            _ => 1.0,
        }
    }
}
