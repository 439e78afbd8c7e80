//! The sort of a small flat flock by cell, run by the simulation's own kernels and read back after each of them.

mod stages;
#[cfg(test)]
mod tests;

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, ivec3, vec2};

use super::grid::Grid;
use super::uniforms::{Boid, Flock};
use crate::Result;
use crate::gpu::{Bindings, Commands, Gpu, ReadbackRing, Source};
use crate::primitives::RadixSort;
use crate::random::random_words;
use crate::sims::walkthrough::{Demonstration, Placed, Recording};

pub(in crate::sims) static SORT: Demonstration = Demonstration { invitation: "Step through the sort", run };

const BOIDS: u32 = 30;
const COLUMNS: u32 = 6;
const ROWS: u32 = 4;
/// The keys in a row of cells. So small a grid would otherwise have keys of one digit, and its sort only one pass. With
/// this length a key's low digit is its column, and its high digit is its row.
const ROW_LENGTH: u32 = RadixSort::RADIX;
/// The flock's default, so that the kernels have usually been compiled already.
const BLOCK_SIZE: u32 = 128;

/// The places in a cell at which a boid may be. The picture can show boids there clearly: apart from each other, from
/// the cell's sides, and from the label in its corner.
const SEATS: [Vec2; 3] = [vec2(0.72, 0.27), vec2(0.25, 0.58), vec2(0.68, 0.75)];

/// Boids near seats that are chosen at random, so that a cell has from none to three.
fn scatter(seed: u64) -> Vec<Placed> {
    let mut words = random_words(seed << 32);
    let cells = (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| vec2(column as f32, row as f32)));
    let mut seats: Vec<Vec2> = cells.flat_map(|cell| SEATS.map(|seat| cell + seat)).collect();
    seats.sort_by_cached_key(|_| words.next());
    let mut noise = || words.next().unwrap_or_default() as f32 / u32::MAX as f32 - 0.5;
    let place = |seat: Vec2| Placed {
        position: seat + 0.08 * vec2(noise(), noise()),
        heading: Vec2::from_angle(0.2 * TAU * (noise() - 0.2)),
    };
    seats.into_iter().take(BOIDS as usize).map(place).collect()
}

/// Reads back, in this order: the keys and indices as they are first written and after each radix pass, the table of
/// cell starts, and the reordered positions with their ids.
fn run(gpu: &Gpu, seed: u64) -> Result<Recording> {
    let placed = scatter(seed);
    let boid = |(id, boid): (u32, &Placed)| Boid {
        position: boid.position.extend(0.0),
        id,
        velocity: boid.heading.extend(0.0),
        rank: 0,
    };
    let grid = Grid {
        row_length: ROW_LENGTH,
        cells: ivec3(COLUMNS as i32, ROWS as i32, 1),
        cells_per_unit: Vec3::ONE,
        ..Grid::default()
    };
    let entries = grid.table().entries();
    let boids = gpu.storage_from("a small flock", &(0..).zip(&placed).map(boid).collect::<Vec<_>>())?;
    let flock = gpu.uniform("the flock", &Flock { count: BOIDS, ..Flock::default() })?;
    let grid = gpu.uniform("the grid's shape", &grid)?;
    let sort = RadixSort::new(gpu, "radix sort", BOIDS, entries - 1)?;
    let cell_starts = gpu.storage::<u32>("the grid", entries)?;
    let half_records = || gpu.storage::<[u32; 4]>("a small flock", BOIDS);
    let (positions, velocities) = (half_records()?, half_records()?);
    let bindings = Bindings::default()
        .with("flock", &flock)
        .with("grid", &grid)
        .with("boids", &boids)
        .with("keys", &sort.input.keys)
        .with("indices", &sort.input.values)
        .with("sorted_keys", &sort.output.keys)
        .with("order", &sort.output.values)
        .with("cell_starts", &cell_starts)
        .with("sorted_positions", &positions)
        .with("sorted_velocities", &velocities);
    let source = Source::new("sims/boids/sort/radix.wgsl").set("BLOCK_SIZE", BLOCK_SIZE);
    let kernel = |entry| gpu.kernel(&source, entry)?.bind(gpu, "walkthrough", &bindings);
    let write_keys = [kernel("write_keys")?.threads(BOIDS)];
    let (find_starts, reorder) = (kernel("find_cell_starts")?.groups(ROWS), kernel("reorder")?.threads(BOIDS));

    let (mut commands, mut ring) = (Commands::new(gpu), ReadbackRing::default());
    let mut read = |commands: &mut Commands<'_>, buffer: &wgpu::Buffer, words: u32| {
        ring.gather(commands, &[(buffer, 0..4 * u64::from(words))], ())
    };
    for (dispatches, pairs) in std::iter::once((&write_keys[..], &sort.input)).chain(sort.passes()) {
        commands.run_all(dispatches);
        read(&mut commands, &pairs.keys, BOIDS)?;
        read(&mut commands, &pairs.values, BOIDS)?;
    }
    commands.run(&find_starts);
    read(&mut commands, &cell_starts, entries)?;
    commands.run(&reorder);
    read(&mut commands, &positions, 4 * BOIDS)?;
    commands.submit();
    Ok(Recording::new(ring, Box::new(move |arrays| stages::narrate(placed, arrays))))
}
