//! GeoTIFF's keys, which say what a file's coordinates mean.

use super::system::{Name, System, WGS_84};
use super::units::{EQUATORIAL_RADIUS, INVERSE_FLATTENING, Unit};
use crate::formats::quantity::{FOOT, US_SURVEY_FOOT};

/// A coordinate system, kept as it was read so that maps can be written in it. Empty when there is none.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Projection {
    /// Groups of four: a heading, then (key, tag that holds the value or 0, count, value or offset) for each key.
    pub(super) keys: Vec<u16>,
    pub(super) numbers: Vec<f64>,
    pub(super) words: String,
}

const IN_NUMBERS: u16 = 34736;
const IN_WORDS: u16 = 34737;
pub(super) const USER_DEFINED: u16 = 32767;

const MODEL: u16 = 1024;
const MODEL_PROJECTED: u16 = 1;
const MODEL_GEOGRAPHIC: u16 = 2;
const RASTER: u16 = 1025;
const PIXEL_IS_AREA: u16 = 1;
const PIXEL_IS_POINT: u16 = 2;
const GEOGRAPHIC_SYSTEM: u16 = 2048;
const SEMI_MAJOR_AXIS: u16 = 2057;
const SEMI_MINOR_AXIS: u16 = 2058;
const PROJECTED_SYSTEM: u16 = 3072;
const PROJECTED_CITATION: u16 = 3073;
const METHOD: u16 = 3075;
const METHOD_MERCATOR: u16 = 7;
const METHOD_POLAR_STEREOGRAPHIC: u16 = 15;
const METHOD_EQUIRECTANGULAR: u16 = 17;
const LENGTH_UNIT: u16 = 3076;
const LENGTH_UNIT_SIZE: u16 = 3077;
const STANDARD_PARALLEL: u16 = 3078;
const ORIGIN_LATITUDE: u16 = 3081;
const FALSE_EASTING: u16 = 3082;
const FALSE_NORTHING: u16 = 3083;
const ORIGIN_SCALE: u16 = 3092;
const VERTICAL_SYSTEM: u16 = 4096;
const HEIGHT_UNIT: u16 = 4099;

/// GDAL and ArcGIS write this in a citation, and then the WKT of a system that has no EPSG code.
pub(super) const BEFORE_WKT: &str = "ESRI PE String = ";

/// Text as GeoTIFF can hold it. The keys count its bytes, so each byte stays one byte.
pub(super) fn ascii(text: &str) -> String {
    text.bytes().map(|byte| if byte.is_ascii() && byte != 0 { char::from(byte) } else { '?' }).collect()
}

impl Projection {
    /// Longitude and latitude, for a file in degrees that names no system.
    pub(super) fn wgs_84() -> Self {
        Self::with_keys(MODEL_GEOGRAPHIC, [GEOGRAPHIC_SYSTEM, 0, 1, WGS_84])
    }

    /// The keys for a system that was not read from a GeoTIFF, if it has a name.
    pub(super) fn naming(system: &System) -> Option<Self> {
        Some(match (system.name.as_ref()?, system.unit?) {
            (&Name::Epsg(code), Unit::Length(_)) => Self::with_keys(MODEL_PROJECTED, [PROJECTED_SYSTEM, 0, 1, code]),
            (&Name::Epsg(code), _) => Self::with_keys(MODEL_GEOGRAPHIC, [GEOGRAPHIC_SYSTEM, 0, 1, code]),
            (Name::Wkt(text), _) => {
                let words = format!("{BEFORE_WKT}{}|", ascii(text).replace('|', " "));
                let citation = [PROJECTED_CITATION, IN_WORDS, words.len().try_into().ok()?, 0];
                Self { words, ..Self::with_keys(USER_DEFINED, citation) }
            }
        })
    }

    fn with_keys(model: u16, system: [u16; 4]) -> Self {
        let keys = [[1, 1, 0, 3], [MODEL, 0, 1, model], [RASTER, 0, 1, PIXEL_IS_AREA], system];
        Self { keys: keys.concat(), ..Self::default() }
    }

    /// Where in `keys` a key has its value, or its offset into another tag.
    fn position(&self, key: u16, tag: u16) -> Option<usize> {
        let index = self.keys.chunks_exact(4).skip(1).position(|entry| entry[..2] == [key, tag])?;
        Some(4 * (index + 1) + 3)
    }

    pub(super) fn get(&self, key: u16) -> Option<u16> {
        self.position(key, 0).map(|at| self.keys[at])
    }

    /// The EPSG code of the projected system, if it has one.
    pub(super) fn code(&self) -> Option<u16> {
        self.get(PROJECTED_SYSTEM).filter(|&code| code != USER_DEFINED)
    }

    /// The EPSG code of the system, whether it is projected or geographic.
    pub(crate) fn epsg_code(&self) -> Option<u16> {
        let is_geographic = self.get(MODEL) == Some(MODEL_GEOGRAPHIC);
        self.code().or(self.get(GEOGRAPHIC_SYSTEM).filter(|&code| is_geographic && code != USER_DEFINED))
    }

    pub(super) fn number(&self, key: u16) -> Option<f64> {
        self.numbers.get(usize::from(self.keys[self.position(key, IN_NUMBERS)?])).copied()
    }

    /// Makes the keys describe a grid placed by its corner, and says whether it was placed by a cell's centre.
    pub(super) fn take_pixel_is_point(&mut self) -> bool {
        let at = self.position(RASTER, 0);
        at.is_some_and(|at| std::mem::replace(&mut self.keys[at], PIXEL_IS_AREA) == PIXEL_IS_POINT)
    }

    /// What the keys state. A vertical system is dropped from them unless it counts metres upwards, as maps do.
    pub(super) fn take_system(&mut self) -> System {
        let cited = self.words.split_once(BEFORE_WKT).and_then(|(_, rest)| System::from_text(rest.split('|').next()?));
        let vertical = self.get(VERTICAL_SYSTEM).and_then(System::from_epsg).or(cited.clone()).unwrap_or_default();
        // Some programs name a system in metres and give feet as its unit, and others do the reverse. Both mean feet.
        let height_units = [self.metres_in(HEIGHT_UNIT), vertical.height_unit];
        let stated = || height_units.into_iter().flatten();
        let height_unit = stated().find(|&metres| metres != 1.0).or(stated().next());
        if vertical.is_depth || height_unit.is_some_and(|metres| metres != 1.0) {
            self.drop_vertical_keys();
        }
        System { height_unit, is_depth: vertical.is_depth, ..self.horizontal_system(cited) }
    }

    fn drop_vertical_keys(&mut self) {
        // The keys are sorted, and the vertical ones come last.
        let count = self.keys.chunks_exact(4).skip(1).take_while(|entry| entry[0] < VERTICAL_SYSTEM).count();
        self.keys.truncate(4 * (count + 1));
        if let Some(stated_count) = self.keys.get_mut(3) {
            *stated_count = count as u16;
        }
    }

    fn horizontal_system(&self, cited: Option<System>) -> System {
        let (model, code) = (self.get(MODEL), self.get(PROJECTED_SYSTEM));
        let geographic_code = self.get(GEOGRAPHIC_SYSTEM);
        if model == Some(MODEL_GEOGRAPHIC) || (model.or(code).is_none() && geographic_code.is_some()) {
            let unit = geographic_code.and_then(System::from_epsg).and_then(|system| system.unit);
            return System { unit: unit.or(Some(Unit::Degree)), ..System::default() };
        }
        let named = code.and_then(System::from_epsg).or(cited).unwrap_or_default();
        let own_size = self.number(LENGTH_UNIT_SIZE).filter(|&metres| metres > 0.0);
        let own_unit = self.metres_in(LENGTH_UNIT).or(own_size);
        System {
            unit: own_unit.map(Unit::Length).or(named.unit),
            map_projection: named.map_projection.or_else(|| self.spelt_out_projection(own_unit.unwrap_or(1.0))),
            ..System::default()
        }
    }

    /// The PROJ string of a projection that is given by its parameters and has no code, if that projection distorts
    /// distances.
    fn spelt_out_projection(&self, metres_in_unit: f64) -> Option<String> {
        let scale = self.number(ORIGIN_SCALE).unwrap_or(1.0);
        let method = match (self.get(METHOD)?, self.number(STANDARD_PARALLEL)) {
            (METHOD_MERCATOR, Some(parallel)) => format!("merc +lat_ts={parallel}"),
            (METHOD_MERCATOR, None) => format!("merc +k_0={scale}"),
            (METHOD_EQUIRECTANGULAR, parallel) => format!("eqc +lat_ts={}", parallel.unwrap_or(0.0)),
            (METHOD_POLAR_STEREOGRAPHIC, _) => {
                let parallel = self.number(ORIGIN_LATITUDE)?;
                format!("stere +lat_0={} +lat_ts={parallel} +k_0={scale}", 90f64.copysign(parallel))
            }
            _ => return None,
        };
        let equatorial = self.number(SEMI_MAJOR_AXIS).unwrap_or(EQUATORIAL_RADIUS);
        let polar = self.number(SEMI_MINOR_AXIS).unwrap_or(equatorial * (1.0 - 1.0 / INVERSE_FLATTENING));
        let [x, y] = [FALSE_EASTING, FALSE_NORTHING].map(|key| metres_in_unit * self.number(key).unwrap_or(0.0));
        Some(format!("+proj={method} +x_0={x} +y_0={y} +a={equatorial} +b={polar}"))
    }

    /// The size of the unit whose EPSG code a key holds.
    pub(super) fn metres_in(&self, key: u16) -> Option<f64> {
        match self.get(key)? {
            1025 => Some(0.001),
            1033 => Some(0.01),
            9001 => Some(1.0),
            9002 => Some(FOOT),
            9003 => Some(US_SURVEY_FOOT),
            9014 => Some(6.0 * FOOT),
            9036 => Some(1000.0),
            _ => None,
        }
    }
}
