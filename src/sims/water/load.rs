//! From a scene's keys and files to what the solver takes.

use std::path::Path;

use glam::{DVec2, UVec2};

use super::params::{Params, PlainSide, Positive, SideKeys, Units};
use crate::Result;
use crate::error::bad_input;
use crate::formats::terrain::{self, Terrain};
use crate::formats::{file, npy, series};
use crate::gpu::Gpu;
use crate::scene::{NumberOrFile, Scene};
use crate::sims::shallow::grid::Grid;
use crate::sims::shallow::land::{self, Land};
use crate::sims::shallow::setup::{Basin, Method, Series, Side};
use crate::sims::shallow::solver::largest_grid;
use crate::sims::shallow::works::Works;
use crate::words::width_by_height;

const DEFAULT_EXTENT: [f64; 2] = [100.0, 100.0];
const DEFAULT_RESOLUTION: u32 = 192;
pub(super) const SIDE_NAMES: [&str; 4] = ["west", "east", "south", "north"];

/// A scene's start, ready for the GPU.
pub(super) struct Start {
    pub(super) params: Params,
    pub(super) method: Method,
    pub(super) terrain: Terrain,
    pub(super) works: Works,
    pub(super) basin: Basin,
    /// At the sides, before any fault slipped.
    pub(super) still_levels: [f32; 4],
}

impl Start {
    pub(super) fn new(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        let params = Params::read(&scene.settings);
        let method = method(&params, None)?;
        let (mut terrain, mut basin) = basin(gpu, &params)?;
        let works = Works::none(Grid::of(&terrain), std::mem::take(&mut terrain.heights)).with(&scene.edits)?;
        works.build_on(&mut basin, params.level);
        let still_levels = basin.still_levels();
        // The faults lift ground and water together.
        basin.bed.clone_from(&works.bed);
        Ok(Self { params, method, terrain, works, basin, still_levels })
    }
}

/// The terrain at the size that is run, and the water on it.
fn basin(gpu: &Gpu, params: &Params) -> Result<(Terrain, Basin)> {
    if params.level.is_some() && params.depth.is_some() {
        return Err(bad_input!("initial.level and initial.depth both give the water. Keep one of them"));
    }
    let [depth, along_x, along_y] = [&params.depth, &params.discharge_x, &params.discharge_y]
        .map(|path| path.as_deref().map(|path| grid(path).map(|grid| (path, grid))).transpose());
    let grids = [depth?, along_x?, along_y?];
    let (source, own_water) = match (&params.file, &grids[0]) {
        (Some(path), _) => (from_file(path, params)?, None),
        (None, Some((_, (size, _)))) if params.land == Land::Flat => {
            let cell = params.extent.map_or([params.cell_size.unwrap_or(1.0); 2], |extent| {
                (DVec2::from(extent) / UVec2::from(*size).as_dvec2()).into()
            });
            (Terrain::from_heights(*size, cell, vec![0.0; size[0] as usize * size[1] as usize]), None)
        }
        (None, _) => made(gpu, params).map(|(terrain, depth)| (terrain, Some(depth)))?,
    };

    let size = run_size(gpu, source.size, params.resolution.filter(|_| own_water.is_none()))?;
    let cells = size[0] as usize * size[1] as usize;
    let mut water = Vec::with_capacity(3 * cells);
    for grid in grids {
        water.extend(match grid {
            None => vec![0.0; cells],
            Some((path, (shape, _))) if shape != source.size => {
                return Err(bad_input!(
                    "{} has shape ({}, {}), and the terrain has ({}, {}). Give it the terrain's shape",
                    path.display(),
                    shape[1],
                    shape[0],
                    source.size[1],
                    source.size[0]
                ));
            }
            Some((_, (shape, values))) if shape == size => values,
            Some((_, (shape, values))) => Terrain::from_heights(shape, source.cell, values).resampled(size).heights,
        });
    }
    let resampled = size != source.size;
    let mut terrain = if resampled { source.resampled(size) } else { source };
    if resampled && params.resolution.is_none() {
        terrain.notices.push(format!(
            "The terrain is more than {} holds, so it runs at {} x {} cells.",
            gpu.name(),
            size[0],
            size[1]
        ));
    }

    match (params.level, &params.depth, own_water) {
        (Some(level), ..) => water
            .iter_mut()
            .zip(&terrain.heights)
            .for_each(|(depth, &bed)| *depth = (level - f64::from(bed)).max(0.0) as f32),
        (None, None, Some(depth)) => water[..cells].copy_from_slice(&depth),
        (None, Some(path), _) if water[..cells].iter().any(|&depth| depth < 0.0) => {
            return Err(bad_input!("{} has negative depths. Use 0 for dry cells", path.display()));
        }
        _ => {}
    }
    let basin =
        Basin { size: size.into(), cell: DVec2::from(terrain.cell).as_vec2(), bed: terrain.heights.clone(), water };
    Ok((terrain, basin))
}

fn from_file(path: &Path, params: &Params) -> Result<Terrain> {
    let units = match params.units {
        Units::Auto => terrain::Units::Auto,
        Units::Metres => terrain::Units::Metres,
        Units::Degrees => terrain::Units::Degrees,
    };
    let options = terrain::Options {
        units,
        cell_size: params.cell_size,
        height_range: params.height_range,
        positive_down: params.positive == Positive::Down,
    };
    terrain::decode(&file::read(path)?, &options).map_err(|error| error.at(path.display()))
}

fn made(gpu: &Gpu, params: &Params) -> Result<(Terrain, Vec<f32>)> {
    let extent = DVec2::from(params.extent.unwrap_or(DEFAULT_EXTENT));
    let resolution = params.resolution.or(params.cell_size.map(|cell| (extent.max_element() / cell).round() as u32));
    let size = fitting(gpu, extent, resolution.unwrap_or(DEFAULT_RESOLUTION))?;
    let (bed, depth) = land::make(params.land, size, extent.into(), params.seed);
    Ok((Terrain::from_heights(size, (extent / UVec2::from(size).as_dvec2()).into(), bed), depth))
}

/// The grid in these proportions with `resolution` cells along its longer side.
fn scaled(proportions: DVec2, resolution: u32) -> UVec2 {
    (proportions / proportions.max_element() * f64::from(resolution)).round().as_uvec2().max(UVec2::ONE)
}

fn fits(gpu: &Gpu, size: UVec2) -> bool {
    size.as_u64vec2().element_product() <= largest_grid(gpu)
}

fn largest_resolution(gpu: &Gpu, proportions: DVec2) -> u32 {
    let estimate = (largest_grid(gpu) as f64 * proportions.max_element() / proportions.min_element())
        .sqrt()
        .min(largest_grid(gpu) as f64) as u32;
    (1..=estimate).rev().find(|&resolution| fits(gpu, scaled(proportions, resolution))).unwrap_or(1)
}

fn fitting(gpu: &Gpu, proportions: DVec2, resolution: u32) -> Result<[u32; 2]> {
    let size = scaled(proportions, resolution);
    if !fits(gpu, size) {
        let largest = largest_resolution(gpu, proportions);
        return Err(bad_input!(
            "a grid of {} x {} does not fit {}. The largest terrain.resolution that fits is {largest}",
            size.x,
            size.y,
            gpu.name()
        ));
    }
    Ok(size.into())
}

/// A resolution that does not fit is refused; a file that does not is resampled.
fn run_size(gpu: &Gpu, source: [u32; 2], resolution: Option<u32>) -> Result<[u32; 2]> {
    let proportions = UVec2::from(source).as_dvec2();
    match resolution {
        Some(resolution) => fitting(gpu, proportions, resolution),
        None if fits(gpu, source.into()) => Ok(source),
        None => fitting(gpu, proportions, largest_resolution(gpu, proportions)),
    }
}

/// The size and values of a `.npy` grid.
fn grid(path: &Path) -> Result<([u32; 2], Vec<f32>)> {
    let decode = |bytes: &[u8]| {
        let array = npy::decode(bytes)?;
        let size = match array.shape[..] {
            [nx @ (1..)] => [nx as u32, 1],
            [ny @ (1..), nx @ (1..)] => [nx as u32, ny as u32],
            _ => return Err(bad_input!("the array has shape {:?}. Give a grid of shape (ny, nx)", array.shape)),
        };
        match array.values.iter().position(|value| !value.is_finite()) {
            Some(index) => Err(bad_input!(
                "row {}, column {} is not a number. Use 0 for dry cells",
                index as u32 / size[0],
                index as u32 % size[0]
            )),
            None => Ok((size, array.values)),
        }
    };
    decode(&file::read(path)?).map_err(|error| error.at(path.display()))
}

/// `earlier` spares the files from being read again whenever a slider moves.
pub(super) fn method(params: &Params, earlier: Option<(&Params, &Method)>) -> Result<Method> {
    let sides = match earlier {
        Some((before, method)) if before.sides() == params.sides() => method.sides.clone(),
        _ => {
            let [west, east, south, north] = params.sides().map(side);
            [west?, east?, south?, north?]
        }
    };
    if let Some(lone) = (0..4).find(|&index| sides[index] == Side::Periodic && sides[index ^ 1] != Side::Periodic) {
        return Err(bad_input!(
            "boundary.{} is periodic, so boundary.{} must be periodic too",
            SIDE_NAMES[lone],
            SIDE_NAMES[lone ^ 1]
        ));
    }
    Ok(Method {
        scheme: params.scheme,
        integrator: params.integrator,
        kernel: params.kernel,
        block: params.block_size.as_deref().map(block).transpose()?,
        courant: params.courant,
        gravity: params.gravity,
        manning: params.manning,
        rain: (params.rain / 3.6e6) as f32,
        sides,
    })
}

fn side((plain, [level, discharge, wave]): SideKeys<'_>) -> Result<Side> {
    let load = |given: &NumberOrFile| -> Result<Series> {
        match given {
            // Two rows, so that a wave of constant level never stops.
            NumberOrFile::Number(value) => Ok(vec![[0.0, *value], [1e30, *value]]),
            NumberOrFile::File(path) => series::decode(&file::read(path)?).map_err(|error| error.at(path.display())),
        }
    };
    Ok(match (level, discharge, wave, plain) {
        (Some(level), ..) => Side::Level(load(level)?),
        (_, Some(discharge), ..) => Side::Discharge(load(discharge)?),
        (_, _, Some(wave), _) => Side::Wave(load(wave)?),
        (.., PlainSide::Wall) => Side::Wall,
        (.., PlainSide::Open) => Side::Open,
        (.., PlainSide::Periodic) => Side::Periodic,
    })
}

fn block(text: &str) -> Result<UVec2> {
    width_by_height(text, 1..=1024).map(UVec2::from).ok_or_else(|| {
        bad_input!("block_size cannot be \"{text}\". It takes a width and a height from 1 to 1024, such as 32x8")
    })
}
