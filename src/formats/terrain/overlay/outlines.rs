//! The outlines of the buildings that stand on a terrain.

use std::path::Path;

use glam::{DVec2, UVec2, Vec2Swizzles};
use indicatif::HumanBytes;

use super::super::Terrain;
use super::crs::{Conversion, Crs};
use super::geojson::{self, Collection, Feature};
use super::{NAME_THE_SYSTEM, bounds, could_be_degrees, is_within_unit_square, range_in_words};
use crate::Result;
use crate::error::bad_input;
use crate::platform::Files;
use crate::words::grouped;

const LARGEST_FILE: u64 = 512 << 20;
/// The most buildings on one terrain, and the most corners that they may have together.
const MOST_BUILDINGS: usize = 250_000;
const MOST_CORNERS: usize = 4_000_000;
/// An area that is longer than this many metres, or has more corners than this, is not a building.
const LONGEST_BUILDING: f64 = 2000.0;
const MOST_CORNERS_OF_ONE: usize = 2000;
/// Outlines whose coordinates could be degrees, and that are mostly smaller than this, are in degrees.
const SMALL_IN_DEGREES: f64 = 0.005;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Outline {
    /// The two ends of each wall, in metres from the terrain's south-west corner. A place is inside the building if a
    /// line from it to the outside crosses an odd number of walls.
    pub(crate) walls: Vec<[DVec2; 2]>,
    /// The south-west and north-east corners of the box round it.
    pub(crate) corners: [DVec2; 2],
    /// Its height in metres, if the file gives one.
    pub(crate) height: Option<f64>,
    /// What the file calls it. Either may be empty.
    pub(crate) id: String,
    pub(crate) name: String,
}

/// Reads the buildings whose middles are on a terrain. What was left out is added to `notices`.
pub(crate) fn read_outlines(
    files: &dyn Files,
    path: &Path,
    terrain: &Terrain,
    notices: &mut Vec<String>,
) -> Result<Vec<Outline>> {
    if files.length(path) > LARGEST_FILE {
        return Err(bad_input!(
            "{} has {}, and at most {} of GeoJSON can be read. Export the buildings of a smaller area",
            path.display(),
            HumanBytes(files.length(path)),
            HumanBytes(LARGEST_FILE)
        ));
    }
    let (bytes, name) = (files.read(path)?, path.file_name().unwrap_or_default().to_string_lossy());
    let outlines = geojson::decode(path, &bytes).and_then(|collection| place(collection, terrain, &name, notices));
    outlines.map_err(|error| error.at(path.display()))
}

fn place(collection: Collection, terrain: &Terrain, name: &str, notices: &mut Vec<String>) -> Result<Vec<Outline>> {
    let Collection { mut features, system } = collection;
    let in_file = features.len();
    // An export of a whole map has fields and lakes too, and marks its buildings.
    let marks_buildings = features.iter().any(|feature| feature.is_building == Some(true));
    features.retain(|feature| !feature.rings.is_empty() && feature.is_building.unwrap_or(!marks_buildings));
    let range = bounds(features.iter().flat_map(|feature| feature.rings.iter().flatten().copied()))
        .ok_or_else(|| bad_input!("it has no outline of a building. Export the buildings as polygons"))?;
    let conversion = conversion(system.as_deref(), &features, range, terrain)?;
    let (mut outlines, mut others, mut elsewhere) = (Vec::new(), in_file - features.len(), 0);

    let extent = UVec2::from(terrain.size).as_dvec2() * DVec2::from(terrain.cell);
    let in_metres = |&point: &DVec2| Some(terrain.shares_at(conversion.apply(point)?) * extent);
    for Feature { rings, height, id, name, .. } in features {
        let rings: Option<Vec<Vec<DVec2>>> = rings.iter().map(|ring| ring.iter().map(in_metres).collect()).collect();
        let rings = rings.unwrap_or_default();
        let walls_of = |ring: &Vec<DVec2>| (0..ring.len()).map(|at| [ring[at], ring[(at + 1) % ring.len()]]).collect();
        let walls: Vec<[DVec2; 2]> = rings.iter().flat_map::<Vec<_>, _>(walls_of).collect();
        match bounds(rings.into_iter().flatten())
            .filter(|[low, high]| is_within_unit_square(low.midpoint(*high) / extent))
        {
            None => elsewhere += 1,
            Some([low, high]) if !is_building_sized(high - low, walls.len()) => others += 1,
            Some(corners) => outlines.push(Outline { walls, corners, height, id, name }),
        }
    }
    if outlines.len() > MOST_BUILDINGS || outlines.iter().map(|own| own.walls.len()).sum::<usize>() > MOST_CORNERS {
        return Err(bad_input!(
            "{} of its buildings are on the terrain, and at most {} with {} corners can be used. Set terrain.crop to a smaller area",
            grouped(outlines.len() as u64),
            grouped(MOST_BUILDINGS as u64),
            grouped(MOST_CORNERS as u64)
        ));
    }

    if outlines.is_empty() && elsewhere > 0 {
        let is_swapped =
            in_metres(&range[0].midpoint(range[1]).yx()).is_some_and(|at| is_within_unit_square(at / extent));
        notices.push(format!(
            "No building of {name} is on the terrain. They have {}, and the terrain has {}. {}.",
            range_in_words(range),
            terrain.range_in_words(),
            if is_swapped { "Put x or the longitude first" } else { "Export the buildings of the terrain's own area" }
        ));
    } else if elsewhere + others > 0 {
        let [used, elsewhere, others] = [outlines.len(), elsewhere, others].map(|count| grouped(count as u64));
        notices.push(format!(
            "{name}: buildings on the terrain: {used}; off it: {elsewhere}; features that are not outlines of buildings: {others}."
        ));
    }
    notices.extend(conversion.warning(&format!("The buildings of {name}")));
    Ok(outlines)
}

fn is_building_sized(size: DVec2, corners: usize) -> bool {
    size.min_element() > 0.0 && size.max_element() <= LONGEST_BUILDING && corners <= MOST_CORNERS_OF_ONE
}

/// The way from the file's coordinates, which lie in `range`, to the terrain's.
fn conversion(system: Option<&str>, features: &[Feature], range: [DVec2; 2], terrain: &Terrain) -> Result<Conversion> {
    let is_small = |feature: &&Feature| {
        bounds(feature.rings[0].iter().copied())
            .is_some_and(|[low, high]| (high - low).max_element() < SMALL_IN_DEGREES)
    };
    let looks_like_degrees = could_be_degrees(range) && 2 * features.iter().filter(is_small).count() > features.len();
    let own = match system {
        Some(name) if name.ends_with("CRS84") => Crs::wgs_84(),
        Some(name) => {
            name.rsplit([':', '/']).next().and_then(|code| Crs::from_epsg(code.parse().ok()?)).ok_or_else(|| {
                bad_input!(
                    "its coordinate system {name:?} is not known. Export it in longitude and latitude (EPSG:4326)"
                )
            })?
        }
        None if looks_like_degrees => Crs::wgs_84(),
        None => return Ok(Conversion::default()),
    };
    match terrain.crs() {
        Some(of_terrain) => Ok(Conversion::between(&own, &of_terrain)),
        None if own.is_in_degrees() == terrain.is_in_degrees => Ok(Conversion::default()),
        None => Err(bad_input!(
            "its coordinates must be converted, but the terrain has no coordinate system that Shoal knows. {NAME_THE_SYSTEM}, or export the buildings in the terrain's coordinates"
        )),
    }
}
