//! From a scene's keys and files to what the model takes.

use std::f32::consts::TAU;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DVec2, UVec2, Vec2};

use super::model::{Beginning, largest_grid};
use super::params::{GridKeys, LandSide, Params, SeaSide};
use super::sea::{Sea, Shoreline};
use super::setup::{Setup, method, tides};
use crate::Result;
use crate::error::bad_input;
use crate::formats::coast::grid::{self, Axes};
use crate::formats::terrain::Terrain;
use crate::gpu::Gpu;
use crate::platform::Disk;
use crate::scene::{NumberOrFile, Scene};
use crate::sims::shallow::edits::EditedTerrain;
use crate::sims::shallow::solver::initial::{Basin, side_cells};
use crate::sims::shallow::solver::method::value_at;
use crate::sims::shallow::terrain::params::{Ground, Positive, Room};
use crate::sims::shallow::world::Plan;

/// Metres of sand where no rock is given: more than any storm digs.
const ENDLESS_SAND: f32 = 1000.0;
/// A slope is a cliff if it is this many times steeper than dry sand can stand.
const CLIFF: f32 = 1.5;
/// The ratio of wave height to depth in the surf, for the guess at the waves that a scene may start with.
const SURF_HEIGHT: f32 = 0.45;

/// The values that grid files use for a missing height.
const NO_DATA: [f32; 3] = [999.0, 9999.0, 99999.0];

/// A scene's start, ready for the GPU.
pub(super) struct InitialCoast {
    pub(super) setup: Setup,
    pub(super) plan: Plan,
    /// The thickness of the sand in each cell of the terrain, before any edit.
    pub(super) sand: Vec<f32>,
    pub(super) beginning: Beginning,
}

impl InitialCoast {
    pub(super) fn new(gpu: &Gpu, scene: &Scene) -> Result<Self> {
        let (params, ground) = (Params::read(&scene.settings), Ground::read(&scene.settings));
        let tides = tides(&params)?;
        let tide = value_at(&tides.sea, 0.0) + params.tide.level;
        let (terrain, mut sand) =
            terrain(Room { gpu, cells: largest_grid(gpu, params.waves.directions) }, &ground, &params)?;
        let (size, cell) = (UVec2::from(terrain.size), DVec2::from(terrain.cell).as_vec2());
        if params.sand.cliffs {
            harden_cliffs(&terrain.heights, size, cell * CLIFF * params.sand.dry_slope, &mut sand);
        }
        let shoreline = shoreline(&terrain.heights, size, params.flow.sea, tide as f32);
        if let Some(flag) =
            terrain.heights.iter().find(|height| params.grid.points.is_some() && NO_DATA.contains(&height.abs()))
        {
            return Err(bad_input!("the bed has points of {} m, which stands for no data. Fill them in", flag.abs()));
        }
        let bay = if params.flow.land == LandSide::Bay { value_at(&tides.bay, 0.0) + params.tide.level } else { tide };
        let depths = still_depths(&terrain.heights, &shoreline, [tide, bay]);
        let basin = Basin::at_rest(size, cell, terrain.heights.clone(), depths);
        let plan = Plan::new(terrain, basin, scene, Some(tide))?;
        let sea = Arc::new(Sea::new(&params, &shoreline, None)?);
        let setup = Setup { method: method(&params, &shoreline, &tides)?, params, shoreline, sea, tides: tides.into() };
        let (energy, travel) = first_waves(&setup, &plan.basin);
        let energy = setup.params.waves.at_start.then_some(energy);
        Ok(Self { beginning: Beginning { built: built(&plan.edited, &sand), energy, travel }, setup, plan, sand })
    }
}

/// Each cell's bed, and the thickness of its sand, after the edits.
pub(super) fn built(edited: &EditedTerrain, sand: &[f32]) -> Vec<Vec2> {
    sand.iter().enumerate().map(|(cell, &sand)| Vec2::new(edited.bed[cell], edited.sand(cell, sand))).collect()
}

/// The terrain at the size that is run, and the sand in each of its cells.
fn terrain(room: Room<'_>, ground: &Ground, params: &Params) -> Result<(Terrain, Vec<f32>)> {
    let read = |paths: &[PathBuf], positive: Positive| match (params.grid.points, paths) {
        (None, _) => Ground { positive, ..ground.clone() }.read_file(paths),
        (Some(_), [path]) if ground.crop.is_none() => bare_grid(path, &params.grid, positive),
        (Some(_), _) => Err(bad_input!(
            "a grid with terrain.points cannot be cropped or joined. Give one file, and no terrain.crop"
        )),
    };
    let (terrain, source_size) = match &ground.file {
        Some(path) => read(path, ground.positive).and_then(|source| Ok((source.size, ground.fit(room, source)?))),
        None => ground.make(room, ground.land.extent()).map(|(terrain, _)| (terrain.size, terrain)),
    }
    .map(|(size, terrain)| (terrain, size))?;
    let sand = match &params.sand.thickness {
        None => vec![ENDLESS_SAND; terrain.heights.len()],
        Some(NumberOrFile::Number(thickness)) => vec![*thickness as f32; terrain.heights.len()],
        Some(NumberOrFile::File(path)) => {
            let layer = read(std::slice::from_ref(path), Positive::Up)?;
            let ([nx, ny], [wanted_x, wanted_y], name) = (layer.size, source_size, path.display());
            if layer.size != source_size {
                return Err(bad_input!("{name} has {nx} x {ny} cells. Give it the terrain's {wanted_x} x {wanted_y}"));
            }
            if layer.heights.iter().any(|&thickness| thickness < 0.0) {
                return Err(bad_input!("{name} has a negative thickness of sand. Use 0 for bare rock"));
            }
            layer.resampled(terrain.size).heights
        }
    };
    Ok((terrain, sand))
}

fn bare_grid(path: &Path, keys: &GridKeys, positive: Positive) -> Result<Terrain> {
    let points = keys.points.filter(|points| points.iter().all(|count| count.fract() == 0.0));
    let points = points.ok_or_else(|| bad_input!("terrain.points takes two whole numbers"))?.map(|count| count as u32);
    let (mut values, mut notices) = grid::read(&Disk, path, points)?;
    if positive == Positive::Down {
        // Subtracting from zero, unlike negating, does not turn 0.0 into -0.0.
        values.iter_mut().for_each(|value| *value = 0.0 - *value);
    }
    let axes = match (&keys.x_file, keys.spacing) {
        (Some(x_file), _) => Axes::read(&Disk, x_file, keys.y_file.as_deref(), points)?,
        (None, Some(spacing)) => Axes::even(points, spacing),
        (None, None) => return Err(bad_input!("terrain.points needs terrain.spacing = [dx, dy], or terrain.x_file")),
    };
    let mut terrain = axes.regular(&values, keys.origin.unwrap_or_default());
    terrain.notices.append(&mut notices);
    Ok(terrain)
}

/// Takes the sand off every cell that stands more than `drop` above a neighbour along x or y.
fn harden_cliffs(bed: &[f32], size: UVec2, drop: Vec2, sand: &mut [f32]) {
    let nx = size.x as usize;
    let along_x = (1..bed.len()).filter(|cell| cell % nx != 0).map(|cell| (cell - 1, cell, drop.x));
    for (one, other, drop) in along_x.chain((nx..bed.len()).map(|cell| (cell - nx, cell, drop.y))) {
        if (bed[one] - bed[other]).abs() > drop {
            sand[if bed[one] > bed[other] { one } else { other }] = 0.0;
        }
    }
}

fn shoreline(bed: &[f32], size: UVec2, chosen: SeaSide, tide: f32) -> Shoreline {
    let mean = |heights: &mut dyn Iterator<Item = f32>| {
        let sums: DVec2 = heights.map(|height| DVec2::new(height.into(), 1.0)).sum();
        (sums.y > 0.0).then(|| (sums.x / sums.y) as f32)
    };
    let sides = side_cells(size).map(|cells| cells.map(|cell| bed[cell]));
    let whole = |side: usize| mean(&mut sides[side].clone()).unwrap_or_default();
    // The long sides of a flume are not where its waves come from.
    let deepest =
        || (0..4).filter(|side| size[side / 2] > 1).min_by(|&a, &b| whole(a).total_cmp(&whole(b))).unwrap_or(0);
    let side = (chosen as usize).checked_sub(1).unwrap_or_else(deepest);
    let under_water = mean(&mut sides[side].clone().filter(|&height| height < tide));
    Shoreline { side, bed: under_water.unwrap_or_else(|| whole(side)), tide, grid: size }
}

/// The cells of each line that runs inland from the sea side.
fn lines_inland(shoreline: &Shoreline) -> impl Iterator<Item = Vec<usize>> {
    let (size, side) = (shoreline.grid, shoreline.side);
    let stride = [1, -1, size.x as isize, -(size.x as isize)][side];
    let line =
        move |first: usize| (0..size[side / 2] as isize).map(|step| first.wrapping_add_signed(step * stride)).collect();
    side_cells(size)[side].clone().map(line)
}

/// The depths of still water. On each line inland, the sea fills the cells up to the highest point. If that point is
/// dry, the bay fills the cells behind it.
fn still_depths(bed: &[f32], shoreline: &Shoreline, [sea, bay]: [f64; 2]) -> Vec<f64> {
    let mut depths = vec![0.0; bed.len()];
    for line in lines_inland(shoreline) {
        let crest = (0..line.len()).max_by(|&a, &b| bed[line[a]].total_cmp(&bed[line[b]])).unwrap_or_default();
        let is_barrier = f64::from(bed[line[crest]]) > sea.max(bay);
        for (step, cell) in line.into_iter().enumerate() {
            depths[cell] = (if is_barrier && step > crest { bay } else { sea } - f64::from(bed[cell])).max(0.0);
        }
    }
    depths
}

/// A guess at each cell's wave energy, and at the time since its crest left the sea side, as if the
/// contours were straight.
fn first_waves(Setup { sea, shoreline, params, .. }: &Setup, basin: &Basin) -> (Vec<f32>, Vec<f32>) {
    let (state, gravity, axis) = (&sea.states[0], params.flow.gravity, shoreline.side / 2);
    let deep_speed = gravity * state.period / TAU;
    // Eckart's estimate, with the floor of `crests.wgsl`.
    let speed = |depth: f32| (deep_speed * (TAU * depth / (deep_speed * state.period)).tanh().sqrt()).max(2.0);
    let way = Vec2::from_angle(state.angle).rotate(shoreline.onshore().as_vec2());
    let slowness_along = way[1 - axis] / speed((shoreline.tide - shoreline.bed).max(0.0));

    let (mut energies, mut travel) = (vec![0.0; basin.bed.len()], vec![0.0; basin.bed.len()]);
    let mean_energy = sea.mean_energy(state);
    for (row, line) in lines_inland(shoreline).enumerate() {
        let along = (row as f32 - 0.5 * basin.size[1 - axis] as f32) * basin.cell[1 - axis];
        let (mut energy, mut time) = (mean_energy, slowness_along * along);
        for cell in line {
            energy = energy.min(gravity * (SURF_HEIGHT * basin.depth[cell] as f32).powi(2) / 8.0);
            (energies[cell], travel[cell]) = (energy, time);
            time +=
                basin.cell[axis] * (speed(basin.depth[cell] as f32).powi(-2) - slowness_along.powi(2)).max(0.0).sqrt();
        }
    }
    (energies, travel)
}
