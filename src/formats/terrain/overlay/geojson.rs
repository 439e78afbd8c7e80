//! The areas in a GeoJSON file, with what their properties say of a building.

use std::path::Path;

use glam::DVec2;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::Result;
use crate::error::bad_input;
use crate::formats::quantity::{FOOT, metres_in};
use crate::formats::{foreign, text};

/// The height of one storey, in metres.
const STOREY: f64 = 3.0;
/// No building is higher than this many metres, so a larger number is a mark for something else.
const HIGHEST: f64 = 1000.0;
/// Sequences of GeoJSON texts may have this character before each.
const RECORD_SEPARATOR: char = '\u{1e}';
const CONVERT: &str = "Convert it to GeoJSON, for example with QGIS or ogr2ogr";

/// A closed line. Its last point is joined to its first, and does not repeat it.
pub(super) type Ring = Vec<DVec2>;

/// One feature. It is made from the feature's JSON as soon as that has been parsed, which is then dropped.
#[derive(Default, Deserialize)]
#[serde(from = "Value")]
pub(super) struct Feature {
    /// The outer rings and the holes of all of its parts.
    pub(super) rings: Vec<Ring>,
    /// Whether its property `building` says that it is one. It is `None` without that property.
    pub(super) is_building: Option<bool>,
    /// Its height in metres.
    pub(super) height: Option<f64>,
    pub(super) id: String,
    pub(super) name: String,
    /// Whether its coordinates are not the lists of numbers that its type needs.
    is_damaged: bool,
}

/// One JSON object at the top of a file: a collection, a single feature, or a bare geometry.
#[derive(Deserialize)]
struct Document {
    features: Option<Vec<Feature>>,
    crs: Option<Value>,
    /// The Overpass server's own JSON has this list, and ArcGIS's has the next.
    elements: Option<IgnoredAny>,
    #[serde(rename = "spatialReference")]
    spatial_reference: Option<IgnoredAny>,
    #[serde(flatten)]
    rest: serde_json::Map<String, Value>,
}

pub(super) struct Collection {
    pub(super) features: Vec<Feature>,
    /// The name of the coordinate system, which older files and QGIS give.
    pub(super) system: Option<String>,
}

pub(super) fn decode(path: &Path, bytes: &[u8]) -> Result<Collection> {
    let text = text(bytes);
    let text = if text.contains(RECORD_SEPARATOR) { text.replace(RECORD_SEPARATOR, " ").into() } else { text };
    match (text.trim_start().chars().next(), foreign::kind_of(path, bytes)) {
        (Some('{'), _) => {}
        (None, _) => return Err(bad_input!("this file is empty. Export the buildings again")),
        (Some('<'), _) => return Err(bad_input!("this is XML, such as an OSM or a KML file. {CONVERT}")),
        (_, Some(kind)) if foreign::is_binary(bytes) => return Err(bad_input!("this is {kind}. {CONVERT}")),
        _ => return Err(bad_input!("this is not GeoJSON, which starts with {{. {CONVERT}")),
    }
    let mut collection = Collection { features: Vec::new(), system: None };
    for document in serde_json::Deserializer::from_str(&text).into_iter::<Document>() {
        let document = document.map_err(|cause| {
            bad_input!("this GeoJSON is damaged ({cause}). Correct it, or export the buildings again")
        })?;
        if document.features.is_none() && document.elements.is_some() {
            return Err(bad_input!(
                "this is the raw data of OpenStreetMap. In Overpass Turbo, choose Export and GeoJSON"
            ));
        }
        if document.spatial_reference.is_some() {
            return Err(bad_input!("this is the JSON of ArcGIS. {CONVERT}"));
        }
        let named = document.crs.as_ref().and_then(|crs| crs["properties"]["name"].as_str());
        collection.system = named.map(str::to_owned).or(collection.system);
        collection.features.extend(document.features.unwrap_or_else(|| vec![Value::Object(document.rest).into()]));
    }
    match collection.features.iter().position(|feature| feature.is_damaged) {
        Some(index) => Err(bad_input!(
            "the coordinates of feature number {} are not lists of numbers as its type needs. Correct them, or export the buildings again",
            index + 1
        )),
        None => Ok(collection),
    }
}

impl From<Value> for Feature {
    fn from(json: Value) -> Self {
        let (geometry, properties) = (json.get("geometry").unwrap_or(&json), &json["properties"]);
        // Some converters keep OpenStreetMap's tags in an object of their own.
        let all = || [properties, &properties["tags"]].into_iter().filter_map(Value::as_object).flatten();
        let property = |names: &[&str]| {
            let is_named = |key: &str| names.iter().any(|name| name.eq_ignore_ascii_case(key));
            all().filter(|(key, _)| is_named(key)).find_map(|(_, value)| as_text(value))
        };
        let is_building = property(&["building"]).map(|kind| !matches!(kind.to_lowercase().as_str(), "no" | "false"));
        let plausible = |metres: &f64| (0.0..HIGHEST).contains(metres) && *metres > 0.0;
        let height = property(&["height", "building:height"]).and_then(|text| length(&text)).filter(plausible);
        let storeys = property(&["building:levels", "building_levels", "levels", "num_floors"]);
        let height = height.or_else(|| Some(STOREY * leading_number(&storeys?)?.0).filter(plausible));
        let id = as_text(&json["id"]).or_else(|| property(&["id", "@id", "osm_id", "osm_way_id"])).unwrap_or_default();
        let mut rings = Vec::new();
        let is_damaged = add_rings(geometry, is_building == Some(true), &mut rings).is_none();
        Self { rings, is_building, height, id, name: property(&["name"]).unwrap_or_default(), is_damaged }
    }
}

fn as_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        Value::Null | Value::Array(_) | Value::Object(_) => None,
    }
}

/// The number that a text starts with, and the rest of the text.
fn leading_number(text: &str) -> Option<(f64, &str)> {
    let rest = text.trim_start_matches(|sign: char| sign.is_ascii_digit() || sign == '.' || sign == ',');
    Some((text[..text.len() - rest.len()].replace(',', ".").parse().ok()?, rest.trim_start()))
}

/// The metres in a length as OpenStreetMap's mappers write it: `12`, `12,5 m`, `40 ft` or `7'4"`.
fn length(text: &str) -> Option<f64> {
    let (number, unit) = leading_number(text)?;
    Some(match unit.strip_prefix('\'') {
        Some(inches) => FOOT * (number + leading_number(inches.trim_start()).map_or(0.0, |(inches, _)| inches / 12.0)),
        None => number * metres_in(unit).unwrap_or(1.0),
    })
}

/// Adds a geometry's rings, and returns `None` if it is damaged. Points have none, and neither have lines, unless they
/// are closed and `takes_lines` is set.
fn add_rings(geometry: &Value, takes_lines: bool, rings: &mut Vec<Ring>) -> Option<()> {
    let coordinates = &geometry["coordinates"];
    let is_closed = || coordinates.as_array().is_some_and(|points| points.first() == points.last());
    let lines: Vec<&Value> = match geometry["type"].as_str().unwrap_or_default().to_lowercase().as_str() {
        "polygon" => coordinates.as_array()?.iter().collect(),
        "multipolygon" => {
            let parts: Option<Vec<_>> = coordinates.as_array()?.iter().map(Value::as_array).collect();
            parts?.into_iter().flatten().collect()
        }
        "linestring" if takes_lines && is_closed() => vec![coordinates],
        "geometrycollection" => {
            return geometry["geometries"].as_array()?.iter().try_for_each(|part| add_rings(part, takes_lines, rings));
        }
        _ => Vec::new(),
    };
    for line in lines {
        let point = |point: &Value| Some(DVec2::new(point.get(0)?.as_f64()?, point.get(1)?.as_f64()?));
        let mut ring = line.as_array()?.iter().map(point).collect::<Option<Ring>>()?;
        ring.dedup();
        if ring.first() == ring.last() {
            ring.pop();
        }
        rings.extend((ring.len() >= 3).then_some(ring));
    }
    Some(())
}
