//! NetCDF, classic or version 4: a variable on two evenly spaced axes, as the CF conventions describe it, or the flat
//! list that early versions of GMT wrote.

use std::fmt::Display;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use netcdf_reader::{
    NcDimension, NcFile, NcOpenOptions, NcSliceInfo, NcSliceInfoElem, NcType, NcVariable, RangeRequestStorage,
};

use super::heights::Scaling;
use super::system::System;
use super::tile::Tile;
use super::units::Unit;
use super::{Placement, Projection, Raster};
use crate::error::bad_input;
use crate::formats::block::Block;
use crate::formats::quantity::{metres_in, words};
use crate::platform::Files;
use crate::{Error, Result};

/// The most cells along one axis of a file.
const LONGEST_AXIS: u64 = 1 << 22;
/// The crate gives eight bytes a cell, so a large block is read in parts of this many cells.
const CELLS_AT_ONCE: u32 = 1 << 24;
/// How far a coordinate may lie from an even spacing, in cells.
const UNEVENNESS: f64 = 0.25;

/// The usual names of a variable of heights, the likeliest first.
const HEIGHTS: &[&str] = &[
    "elevation",
    "z",
    "band1",
    "topo",
    "topography",
    "bathymetry",
    "bathy",
    "rose",
    "altitude",
    "height",
    "elev",
    "dem",
    "bed",
    "depth",
];
const LONGITUDE: &[&str] = &["lon", "long", "longitude"];
const LATITUDE: &[&str] = &["lat", "latitude"];
const WARP: &str = "Warp it to an evenly spaced grid, for example with QGIS or gdalwarp";

pub(super) fn is_netcdf(start: &[u8]) -> bool {
    [b"CDF\x01", b"CDF\x02", b"CDF\x05", b"\x89HDF"].iter().any(|signature| start.starts_with(*signature))
}

fn unreadable(cause: impl Display) -> Error {
    // The crate counts the bytes of a variable that is not in chunks in a `usize`, which in a browser has 32 bits.
    if usize::BITS < 64 && cause.to_string().contains("exceeds platform usize") {
        return bad_input!(
            "this NetCDF file is too large for a browser. Download a smaller region, or use the desktop app"
        );
    }
    bad_input!(
        "this NetCDF file is damaged, or of a kind that cannot be read ({cause}). Download it again, or convert it to GeoTIFF"
    )
}

fn open_file(files: &dyn Files, path: &Path) -> Result<NcFile> {
    // The reader and its position. A sample of a grid takes many small reads that lie close together.
    let stream = Mutex::new((BufReader::new(files.open(path).map_err(unreadable)?), None::<u64>));
    let length = files.length(path);
    let storage = RangeRequestStorage::new(length, move |start, count| {
        if start.saturating_add(count as u64) > length {
            return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
        }
        let (mut stream, mut bytes) = (stream.lock().unwrap_or_else(PoisonError::into_inner), Vec::new());
        bytes.try_reserve_exact(count).map_err(io::Error::from)?;
        bytes.resize(count, 0);
        let (reader, position) = &mut *stream;
        match position.take() {
            Some(position) => reader.seek_relative(start as i64 - position as i64)?,
            None => _ = reader.seek(SeekFrom::Start(start))?,
        }
        reader.read_exact(&mut bytes)?;
        *position = Some(start + count as u64);
        Ok(bytes)
    });
    let options = NcOpenOptions { max_read_bytes: 8 * CELLS_AT_ONCE as usize, ..NcOpenOptions::default() };
    NcFile::from_storage_with_options(Arc::new(storage), options).map_err(unreadable)
}

fn text_of(variable: &NcVariable, attribute: &str) -> String {
    let text = variable.attribute(attribute).and_then(|attribute| attribute.value.as_string());
    text.unwrap_or_default().trim_matches(['\0', ' ']).to_owned()
}

fn numbers_of(variable: &NcVariable, attribute: &str) -> Vec<f64> {
    variable.attribute(attribute).and_then(|attribute| attribute.value.as_f64_vec()).unwrap_or_default()
}

fn is_numeric(variable: &NcVariable) -> bool {
    variable.dtype.is_primitive() && !matches!(variable.dtype, NcType::Char | NcType::String)
}

fn slice(range: std::ops::Range<u64>) -> NcSliceInfoElem {
    thinned_slice(range, 1)
}

fn thinned_slice(range: std::ops::Range<u64>, stride: u32) -> NcSliceInfoElem {
    NcSliceInfoElem::Slice { start: range.start, end: range.end, step: stride.into() }
}

/// Reads a selection that has `count` values.
fn read(file: &NcFile, name: &str, selections: Vec<NcSliceInfoElem>, count: usize) -> Result<Vec<f64>> {
    let array = file.read_variable_slice_as_f64(name, &NcSliceInfo { selections }).map_err(unreadable)?;
    if array.len() != count {
        return Err(unreadable(format_args!("{name} is smaller than its dimensions")));
    }
    Ok(array.iter().copied().collect())
}

fn checked_length(length: u64) -> Result<u32> {
    if !(1..=LONGEST_AXIS).contains(&length) {
        return Err(bad_input!(
            "the grid has {length} cells along one axis, and must have from 1 to {LONGEST_AXIS}. Download it again"
        ));
    }
    Ok(length as u32)
}

/// The coordinates along one dimension.
struct Axis {
    /// The centre of the first cell.
    first: f64,
    /// Negative if the coordinates fall, and `None` if there is only one.
    step: Option<f64>,
    unit: Option<Unit>,
    /// 0 for x and 1 for y, if the file says which it is.
    direction: Option<usize>,
}

/// The direction of a variable of coordinates, and whether it is in degrees.
fn direction_of(variable: &NcVariable) -> (Option<usize>, bool) {
    let units = text_of(variable, "units").to_lowercase();
    let labels = [variable.name.clone(), text_of(variable, "standard_name"), text_of(variable, "long_name")];
    let is_named =
        |names: &[&str]| labels.iter().flat_map(|label| words(label)).any(|word| names.contains(&word.as_str()));
    let is_angle = |names: &[&str], compass: [&str; 2]| {
        (is_named(names) && metres_in(&units).is_none())
            || (units.starts_with("degree") && compass.iter().any(|ending| units.ends_with(ending)))
    };
    let is_plain =
        |letter: &str, word| text_of(variable, "axis").eq_ignore_ascii_case(letter) || is_named(&[letter, word]);
    match [is_angle(LONGITUDE, ["east", "_e"]), is_angle(LATITUDE, ["north", "_n"])].iter().position(|&is| is) {
        Some(direction) => (Some(direction), true),
        None => (
            [is_plain("x", "easting"), is_plain("y", "northing")].iter().position(|&is| is),
            units.starts_with("degree"),
        ),
    }
}

impl Axis {
    fn along(file: &NcFile, variables: &[NcVariable], dimension: &NcDimension) -> Result<Option<Self>> {
        let lies_along = |variable: &&NcVariable| {
            is_numeric(variable) && matches!(&variable.dimensions[..], [own] if own.name == dimension.name)
        };
        let candidates = || variables.iter().filter(lies_along);
        let named = candidates().find(|variable| variable.name == dimension.name);
        let Some(variable) = named.or_else(|| candidates().find(|variable| direction_of(variable).0.is_some())) else {
            return Ok(None);
        };
        let (direction, is_in_degrees) = direction_of(variable);
        let mut centres = read(file, &variable.name, vec![slice(0..dimension.size)], dimension.size as usize)?;
        let scaling = scaling_of(variable);
        centres.iter_mut().for_each(|at| *at = *at * scaling.scale + scaling.offset);
        if is_in_degrees {
            // Longitudes jump by a full circle at the date line.
            for index in 1..centres.len() {
                centres[index] -= 360.0 * ((centres[index] - centres[index - 1]) / 360.0).round();
            }
        }
        let (first, last) = (centres[0], centres[centres.len() - 1]);
        let step = (centres.len() > 1).then(|| (last - first) / (centres.len() - 1) as f64);
        let rounding =
            if variable.dtype == NcType::Float { first.abs().max(last.abs()) * f64::from(f32::EPSILON) } else { 0.0 };
        let is_even = |step: f64| {
            let is_in_place = |(index, at): (u32, &f64)| {
                (at - first - f64::from(index) * step).abs() <= UNEVENNESS * step.abs() + rounding
            };
            step != 0.0 && (0..).zip(&centres).all(is_in_place)
        };
        if !step.is_none_or(is_even) {
            return Err(bad_input!("the coordinates in {} are not evenly spaced. {WARP}", variable.name));
        }
        let unit =
            if is_in_degrees { Some(Unit::Degree) } else { metres_in(&text_of(variable, "units")).map(Unit::Length) };
        Ok(Some(Self { first, step, unit, direction }))
    }
}

fn scaling_of(variable: &NcVariable) -> Scaling {
    let number = |name, default| numbers_of(variable, name).first().copied().unwrap_or(default);
    Scaling { scale: number("scale_factor", 1.0), offset: number("add_offset", 0.0) }
}

/// The order of a variable's cells.
#[derive(Clone, Copy)]
enum Order {
    /// Its last two dimensions are y and x, and this many others come before them.
    Rows { leading: usize },
    /// The same, with x before y.
    Columns { leading: usize },
    /// It has one dimension, which runs through rows of this length.
    Flat { width: u64 },
}

/// A variable of heights, and where its cells lie.
struct Grid {
    variable: NcVariable,
    order: Order,
    reversed: [bool; 2],
    raster: Raster,
}

impl Grid {
    /// The early form of GMT, if the file is in it. Its rows start in the north.
    fn flat(file: &NcFile, variables: &[NcVariable]) -> Result<Option<Self>> {
        let listed =
            |name: &str| variables.iter().find(|variable| variable.name == name && variable.dimensions.len() == 1);
        let [Some(variable), Some(x_range), Some(_), Some(_)] = ["z", "x_range", "y_range", "dimension"].map(listed)
        else {
            return Ok(None);
        };
        let pair = |name| read(file, name, vec![slice(0..2)], 2);
        let (counts, ranges) = (pair("dimension")?, [pair("x_range")?, pair("y_range")?]);
        let size = [checked_length(counts[0] as u64)?, checked_length(counts[1] as u64)?];
        if u64::from(size[0]) * u64::from(size[1]) != variable.dimensions[0].size {
            return Err(unreadable("z does not have the size that the file states"));
        }
        // The ranges are those of the outer edges if `node_offset` is 1, and otherwise those of the outer centres.
        let inset = if numbers_of(variable, "node_offset") == [1.0] { 0.0 } else { 0.5 };
        let step = [0, 1].map(|axis| (ranges[axis][1] - ranges[axis][0]) / (f64::from(size[axis]) - 2.0 * inset));
        let placement = Some(Placement { origin: [0, 1].map(|axis| ranges[axis][0] - inset * step[axis]), step });
        let units = text_of(x_range, "units").to_lowercase();
        let is_in_degrees = units.contains("degree") || units.contains("longitude");
        let unit = if is_in_degrees { Some(Unit::Degree) } else { metres_in(&units).map(Unit::Length) };
        let raster = Raster { size, placement, system: System { unit, ..System::default() }, ..Raster::default() };
        Ok(Some(Self {
            variable: variable.clone(),
            order: Order::Flat { width: size[0].into() },
            reversed: [false, true],
            raster,
        }))
    }

    fn on_axes(file: &NcFile, variables: &[NcVariable]) -> Result<Self> {
        let (variable, mut notices) = choose_variable(variables)?;
        let (leading, last_two) = variable.dimensions.split_at(variable.dimensions.len() - 2);
        for dimension in leading.iter().filter(|dimension| dimension.size > 1) {
            notices.push(format!(
                "The file has {} grids along {}, and the first is used.",
                dimension.size, dimension.name
            ));
        }
        let mut size = [checked_length(last_two[1].size)?, checked_length(last_two[0].size)?];
        let mut axes = [Axis::along(file, variables, &last_two[1])?, Axis::along(file, variables, &last_two[0])?];
        let mut order = Order::Rows { leading: leading.len() };
        if matches!(axes.each_ref().map(|axis| axis.as_ref()?.direction), [Some(1), Some(0) | None] | [None, Some(0)]) {
            size.reverse();
            axes.reverse();
            order = Order::Columns { leading: leading.len() };
        }

        let (mut raster, mut reversed) = (Raster { size, notices, ..Raster::default() }, [false; 2]);
        if let [Some(x), Some(y)] = &axes {
            // A single row has square cells.
            let any_step = x.step.or(y.step).unwrap_or(1.0).abs();
            let steps = [x, y].map(|axis| axis.step.unwrap_or(any_step));
            let lowest = |axis: usize| [x, y][axis].first + (steps[axis] * f64::from(size[axis] - 1)).min(0.0);
            let step = steps.map(f64::abs);
            raster.placement = Some(Placement { origin: [0, 1].map(|axis| lowest(axis) - step[axis] / 2.0), step });
            raster.system.unit = x.unit.or(y.unit);
            reversed = steps.map(|step| step < 0.0);
        } else if variables.iter().any(|other| other.dimensions.len() == 2 && direction_of(other).1) {
            return Err(bad_input!("this grid is curved: each cell has a longitude and a latitude of its own. {WARP}"));
        }
        Ok(Self { variable: variable.clone(), order, reversed, raster })
    }

    /// Adds what the attributes say of the coordinate system and of the heights.
    fn describe(&mut self, variables: &[NcVariable]) {
        let Self { variable, raster, .. } = self;
        let mapping = variables.iter().find(|other| other.name == text_of(variable, "grid_mapping"));
        let holders = mapping.into_iter().chain([&*variable]);
        let mut texts =
            holders.flat_map(|holder| ["crs_wkt", "spatial_ref", "esri_pe_string"].map(|name| text_of(holder, name)));
        let own_unit = raster.system.unit;
        if let Some(system) = texts.find_map(|text| System::from_text(&text)) {
            // The axes may be in another unit than the system, such as kilometres.
            if own_unit.zip(system.unit).is_none_or(|(own, other)| own.is_nearly(other)) {
                raster.projection = Projection::naming(&system).unwrap_or_default();
                raster.system = System { unit: system.unit.or(own_unit), ..system };
            }
        }
        let circles_the_globe =
            |place: Placement| (place.step[0] * f64::from(raster.size[0]) - 360.0).abs() <= 1.01 * place.step[0];
        if raster
            .placement
            .is_some_and(|place| circles_the_globe(place) && place.origin[1] < 0.0 && place.origin[1] >= -91.0)
        {
            raster.looks_like_degrees = Some(true);
        }
        raster.system.height_unit = metres_in(&text_of(variable, "units")).or(raster.system.height_unit);
        raster.notices.extend(scaling_of(variable).notice());
    }
}

/// The variable that is likeliest to hold heights, with a notice if there was a choice.
fn choose_variable(variables: &[NcVariable]) -> Result<(&NcVariable, Vec<String>)> {
    let is_bounds = |name: &str| variables.iter().any(|other| text_of(other, "bounds") == name);
    let is_coordinate = |name: &str| LONGITUDE.iter().chain(LATITUDE).any(|own| own.eq_ignore_ascii_case(name));
    let is_grid = |variable: &&NcVariable| {
        is_numeric(variable)
            && variable.dimensions.len() >= 2
            && !is_bounds(&variable.name)
            && !is_coordinate(&variable.name)
    };
    let grids: Vec<&NcVariable> = variables.iter().filter(is_grid).collect();
    let rank = |variable: &NcVariable| {
        let described = words(
            &[variable.name.clone(), text_of(variable, "standard_name"), text_of(variable, "long_name")].join(" "),
        );
        let by_name = HEIGHTS.iter().position(|name| name.eq_ignore_ascii_case(&variable.name));
        by_name.or_else(|| {
            HEIGHTS.iter().position(|name| described.iter().any(|word| word == name)).map(|rank| HEIGHTS.len() + rank)
        })
    };
    let names = grids.iter().map(|variable| variable.name.as_str()).collect::<Vec<_>>().join(", ");
    let likeliest =
        grids.iter().filter_map(|&variable| Some((rank(variable)?, variable))).min_by_key(|(rank, _)| *rank);
    match (&grids[..], likeliest) {
        ([], _) => Err(bad_input!(
            "this NetCDF file has no variable with two dimensions. Give a file that holds a grid of heights"
        )),
        (&[only], Some(_)) => Ok((only, Vec::new())),
        (&[only], None) => Ok((only, vec![format!("The file's only grid, {names}, is taken as the height.")])),
        (_, Some((_, chosen))) => {
            Ok((chosen, vec![format!("Of the variables {names}, {} is taken as the height.", chosen.name)]))
        }
        (_, None) => Err(bad_input!(
            "none of the variables {names} is named as a height. Name one elevation, or export it by itself, for example with QGIS"
        )),
    }
}

/// Reads every `stride`th column and row of a block, in the file's order, as the numbers that its cells stand for.
fn read_block(file: &NcFile, variable: &NcVariable, order: Order, block: Block, stride: u32) -> Result<Vec<f32>> {
    let numbers = |name| numbers_of(variable, name);
    // A mark may have been written more finely than the cells are.
    let marks: Vec<f32> =
        [numbers("_FillValue"), numbers("missing_value")].concat().into_iter().map(|mark| mark as f32).collect();
    let valid = numbers("valid_range");
    let lowest = valid.first().or(numbers("valid_min").first()).map_or(f32::MIN, |&limit| limit as f32);
    let highest = valid.get(1).or(numbers("valid_max").first()).map_or(f32::MAX, |&limit| limit as f32);
    // The classic format has no unsigned types, so an attribute marks them.
    let wrap = match variable.dtype {
        NcType::Byte if text_of(variable, "_Unsigned") == "true" => 256.0,
        NcType::Short if text_of(variable, "_Unsigned") == "true" => 65_536.0,
        _ => 0.0,
    };
    let value = |stored: f64| {
        let value = (if stored < 0.0 { stored + wrap } else { stored }) as f32;
        let is_valid = wrap > 0.0 || (lowest..=highest).contains(&value);
        if marks.contains(&(stored as f32)) || marks.contains(&value) || !is_valid { f32::NAN } else { value }
    };

    let ([width, all_rows], columns) = (block.thinned_size(stride), block.range(0));
    let mut values = Vec::with_capacity(width * all_rows);
    let rows_at_once = if let Order::Flat { .. } = order { 1 } else { CELLS_AT_ONCE / width as u32 };
    let rows_spanned = rows_at_once.saturating_mul(stride).min(block.size[1]);
    let slice = |range| thinned_slice(range, stride);
    for first in block.range(1).step_by(rows_spanned as usize) {
        let rows = first..block.range(1).end.min(first + u64::from(rows_spanned));
        let height = (rows.end - rows.start).div_ceil(stride.into()) as usize;
        let after = |leading, last_two: [_; 2]| {
            (0..leading).map(|_| NcSliceInfoElem::Index(0)).chain(last_two.map(slice)).collect()
        };
        let selections = match order {
            Order::Rows { leading } => after(leading, [rows, columns.clone()]),
            Order::Columns { leading } => after(leading, [columns.clone(), rows]),
            Order::Flat { width } => vec![slice(first * width + columns.start..first * width + columns.end)],
        };
        let stored = read(file, &variable.name, selections, width * height)?;
        if let Order::Columns { .. } = order {
            values.extend((0..stored.len()).map(|cell| value(stored[cell % width * height + cell / width])));
        } else {
            values.extend(stored.into_iter().map(value));
        }
    }
    scaling_of(variable).apply(&mut values);
    Ok(values)
}

pub(super) fn open(files: &dyn Files, path: &Path) -> Result<Tile> {
    let file = open_file(files, path)?;
    let variables = file.variables().map_err(unreadable)?;
    let mut grid = Grid::flat(&file, variables)?.map_or_else(|| Grid::on_axes(&file, variables), Ok)?;
    grid.describe(variables);
    let Grid { variable, order, reversed, mut raster } = grid;

    let names = words(&format!("{} {}", variable.name, text_of(&variable, "standard_name")));
    match text_of(&variable, "positive").to_lowercase().as_str() {
        "up" => raster.system.is_depth = false,
        "down" => raster.system.is_depth = true,
        // Many files call negative heights depths, so the middle row decides.
        _ if names.iter().any(|word| word == "depth") => {
            let middle = Block { start: [0, raster.size[1] / 2], size: [raster.size[0], 1] };
            raster.system.is_depth =
                super::heights::are_mostly_positive(&read_block(&file, &variable, order, middle, 1)?);
            if !raster.system.is_depth {
                raster.notices.push(format!(
                    "The variable {} is mostly negative, so it is read as heights unless terrain.positive is \"down\".",
                    variable.name
                ));
            }
        }
        _ => {}
    }
    Ok(Tile::in_file(raster, reversed, move |block, stride| read_block(&file, &variable, order, block, stride)))
}
