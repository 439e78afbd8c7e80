//! From a scene's keys and files to the terrain and the water that a run starts with.

use std::path::Path;

use glam::{DVec2, UVec2};

use super::params::{EarthChoice, Params};
use super::soil::Soil;
use super::{first_waves, method};
use crate::Result;
use crate::error::bad_input;
use crate::formats::npy;
use crate::formats::terrain::{Earth, Gap, Terrain, resample};
use crate::gpu::Gpu;
use crate::platform::files;
use crate::scene::Scene;
use crate::sims::shallow::solver::initial::{Basin, side_cells};
use crate::sims::shallow::solver::largest_grid;
use crate::sims::shallow::solver::method::{Method, Side};
use crate::sims::shallow::terrain::generated::Land;
use crate::sims::shallow::terrain::grid::Grid;
use crate::sims::shallow::terrain::params::{Ground, Positive, Room};
use crate::sims::shallow::world::Plan;

const DEFAULT_EXTENT: [f64; 2] = [100.0, 100.0];
/// A depth may change by this share of itself, to make up for the rounding of its bed.
const ROUNDING: f64 = 1e-6;
/// No dry land on Earth is lower than this, in metres.
pub(super) const LOWEST_DRY_LAND: f64 = -450.0;

/// A scene's start, ready for the GPU.
pub(super) struct InitialWater {
    pub(super) params: Params,
    pub(super) method: Method,
    pub(super) plan: Plan,
    pub(super) soil: Soil,
    /// Warnings about the files of the series.
    pub(super) notices: Vec<String>,
}

impl InitialWater {
    pub(super) fn new(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        let params = Params::read(&scene.settings);
        let (mut terrain, mut basin) = basin(gpu, &params, &Ground::read(&scene.settings))?;
        if params.earth == EarthChoice::Sphere && !terrain.is_on_sphere {
            return Err(bad_input!(
                "terrain.earth = sphere needs a terrain in longitude and latitude. Set terrain.earth = auto, or terrain.units = degrees if the file is in degrees"
            ));
        }
        let soil = Soil::read(&params, None, &terrain)?;
        let mut notices = Vec::new();
        let method = method::read(&params, &scene.settings, &Grid::of(&terrain), None, &mut notices)?;
        if params.level.is_none() && params.depth.is_none() {
            let notice = let_the_sea_in(&terrain, &method.sides, &mut basin.depth);
            terrain.notices.extend(notice);
        }
        let mut plan = Plan::new(terrain, basin, scene, params.level)?;
        first_waves::add(&params, &plan.edited.grid, &mut plan.basin)?;
        Ok(Self { plan, params, method, soil, notices })
    }
}

/// The values of a `.npy` file, with row 0 in the south.
struct Field<'a> {
    path: &'a Path,
    size: [u32; 2],
    values: Vec<f64>,
}

impl<'a> Field<'a> {
    fn read(path: &'a Path) -> Result<Self> {
        let decode = |bytes: &[u8]| {
            let array = npy::decode_as(bytes, f64::from)?;
            let size = match array.shape[..] {
                [nx @ (1..)] => [nx as u32, 1],
                [ny @ (1..), nx @ (1..)] => [nx as u32, ny as u32],
                _ => return Err(bad_input!("the array has shape {:?}. Give a grid of shape (ny, nx)", array.shape)),
            };
            match array.values.iter().position(|&value| !(value as f32).is_finite()) {
                Some(index) => Err(bad_input!(
                    "row {}, column {} is not a number. Use 0 for dry cells",
                    index as u32 / size[0],
                    index as u32 % size[0]
                )),
                None => Ok(Self { path, size, values: array.values }),
            }
        };
        decode(&files::read(path)?).map_err(|error| error.at(path.display()))
    }

    fn check_size(&self, [nx, ny]: [u32; 2]) -> Result<()> {
        if self.size == [nx, ny] {
            return Ok(());
        }
        Err(bad_input!(
            "{} has shape ({}, {}), and the terrain has ({ny}, {nx}). Give it the terrain's shape",
            self.path.display(),
            self.size[1],
            self.size[0]
        ))
    }
}

/// The terrain at the size that is run, and the water that the scene puts on it.
fn basin(gpu: &Gpu, params: &Params, ground: &Ground) -> Result<(Terrain, Basin)> {
    if params.level.is_some() && params.depth.is_some() {
        return Err(bad_input!("initial.level and initial.depth both give the water. Keep one of them"));
    }
    let [depth, along_x, along_y] = [&params.depth, &params.discharge_x, &params.discharge_y]
        .map(|path| path.as_deref().map(Field::read).transpose());
    let (depth, discharges) = (depth?, [along_x?, along_y?]);
    let room = Room { gpu, cells: largest_grid(gpu) };
    let earth = match params.earth {
        EarthChoice::Auto => Earth::Fitting,
        EarthChoice::Flat => Earth::Flat,
        EarthChoice::Sphere => Earth::Sphere,
    };
    let is_pacific = ground.file.is_none() && ground.land == Land::Pacific;
    let (source, own_water) = match (&ground.file, &depth) {
        (Some(path), _) => (ground.read_file_on(earth, path)?, None),
        (None, _) if is_pacific => (ground.read_pacific(earth)?, None),
        (None, Some(Field { size, values, .. })) if ground.land == Land::Flat => {
            let cell = ground.extent.map_or([ground.cell_size.unwrap_or(1.0); 2], |extent| {
                (DVec2::from(extent) / UVec2::from(*size).as_dvec2()).into()
            });
            (Terrain::from_heights(*size, cell, vec![0.0; values.len()]), None)
        }
        (None, _) => ground.make(room, DEFAULT_EXTENT).map(|(terrain, depth)| (terrain, Some(depth)))?,
    };
    discharges.iter().chain([&depth]).flatten().try_for_each(|grid| grid.check_size(source.size))?;

    let depth_over_bed = depth.map(|depth| unrounded_heights(&source, ground).map(|bed| (depth, bed))).transpose()?;
    let mut terrain = if own_water.is_some() { source } else { ground.fit(room, source)? };
    let sea = (is_pacific && depth_over_bed.is_none()).then_some(0.0);
    if is_pacific && earth != Earth::Flat {
        // Nothing about Shoal's own relief had to be guessed. Only a flat earth, which stretches it, needs a warning.
        terrain.notices.clear();
    }
    let cells = terrain.heights.len();
    let depth = match (params.level.or(sea), depth_over_bed, own_water) {
        (Some(level), ..) => terrain.heights.iter().map(|&bed| (level - f64::from(bed)).max(0.0)).collect(),
        (None, Some((depth, bed)), _) => depths_on(&terrain, &depth, &bed)?,
        (None, None, Some(depth)) => depth.into_iter().map(f64::from).collect(),
        (None, None, None) => vec![0.0; cells],
    };
    let mut discharge = vec![0.0; 2 * cells];
    for (plane, grid) in discharge.chunks_mut(cells).zip(discharges) {
        let values = grid.map(|grid| resample(&grid.values, grid.size, terrain.size)).unwrap_or_default();
        plane.iter_mut().zip(values).for_each(|(discharge, value)| *discharge = value as f32);
    }
    let (size, cell) = (terrain.size.into(), DVec2::from(terrain.cell).as_vec2());
    let basin = Basin { size, cell, sphere: terrain.sphere(), bed: terrain.heights.clone(), depth, discharge };
    Ok((terrain, basin))
}

/// The bed that a grid of depths was worked out over. A `.npy` file may hold it more finely than f32 can.
fn unrounded_heights(source: &Terrain, ground: &Ground) -> Result<Vec<f64>> {
    match ground.file.as_deref() {
        Some([path]) if ground.crop.is_none() && npy::is_npy(&files::read_start(path)?) => {
            let height = if ground.positive == Positive::Down { |depth: f64| -depth } else { f64::from };
            Ok(npy::decode_as(&files::read(path)?, height)?.values)
        }
        _ => Ok(source.heights.iter().map(|&height| height.into()).collect()),
    }
}

/// The given depths on the terrain's cells. Deep water keeps its surface, though the bed under it has been rounded.
fn depths_on(terrain: &Terrain, given: &Field<'_>, unrounded_bed: &[f64]) -> Result<Vec<f64>> {
    if given.values.iter().any(|&depth| depth < 0.0) {
        return Err(bad_input!("{} has negative depths. Use 0 for dry cells", given.path.display()));
    }
    let mut depths = resample(&given.values, given.size, terrain.size);
    let beds = resample(unrounded_bed, given.size, terrain.size).into_iter().zip(&terrain.heights);
    for (depth, (unrounded, &bed)) in depths.iter_mut().zip(beds) {
        let lost = unrounded - f64::from(bed);
        if lost.abs() < ROUNDING * *depth {
            *depth += lost;
        }
    }
    Ok(depths)
}

/// Fills to 0 m every cell that the sea can reach, from the sides that are a sea or have waves, and from any sea that has no data. A
/// hollow that the sea cannot reach stays dry. Returns a warning if this floods any dry ground that the terrain has heights
/// for.
fn let_the_sea_in(terrain: &Terrain, sides: &[Side; 4], depths: &mut [f64]) -> Option<String> {
    let is_sea = |side: &Side| matches!(side, Side::Tide(_)) || side.has_zone();
    let open = side_cells(terrain.size.into()).into_iter().zip(sides).filter(|(_, side)| is_sea(side));
    let sources = open.flat_map(|(cells, _)| cells).chain(terrain.cells_in(Gap::Sea));
    let sea =
        terrain.reached_from(sources, |cell| terrain.heights[cell] < 0.0 && terrain.gap(cell) != Some(Gap::Outside));
    let flooded: Vec<usize> =
        sea.iter().copied().filter(|&cell| terrain.gap(cell).is_none() && depths[cell] == 0.0).collect();
    sea.iter().for_each(|&cell| depths[cell] = depths[cell].max(-f64::from(terrain.heights[cell])));

    let lowest = flooded.iter().map(|&cell| terrain.heights[cell]).reduce(f32::min)?;
    Some(format!(
        "Ground below 0 m that the sea can reach is taken as sea, and starts under water: {} of the {} cells.{}",
        flooded.len(),
        depths.len(),
        cure_for_a_polder(lowest.into())
    ))
}

/// A sentence, after a space, on how to keep dry the ground that goes down to `lowest`. It is empty for a sea bed.
pub(super) fn cure_for_a_polder(lowest: f64) -> String {
    if lowest <= LOWEST_DRY_LAND {
        return String::new();
    }
    format!(" If it is dry land, such as a polder, set initial.level = {}.", lowest.ceil() - 1.0)
}
