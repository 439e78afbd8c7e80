//! The flocking exercises of the kernel course, and the check of each stage that they build.

use std::ops::Range;

use glam::{DVec3, Vec3};

use super::Boids;
use super::solver::course_grid::{PlainGrid, Stages};
use super::uniforms::Boid;
use crate::Result;
use crate::sims::exercise::exercise_files;
use crate::sims::twin::{Case, Comparison};
use crate::sims::{Exercise, ExerciseFiles};

pub(super) const NAIVE_SEARCH: ExerciseFiles = exercise_files!("1_naive_search.wgsl");
pub(super) const CELL_KEYS: ExerciseFiles = exercise_files!("2_cell_keys.wgsl");
pub(super) const CELL_RANGES: ExerciseFiles = exercise_files!("3_cell_ranges.wgsl");
pub(super) const SCATTERED_SEARCH: ExerciseFiles = exercise_files!("4_scattered_search.wgsl");
pub(super) const COHERENT_REORDER: ExerciseFiles = exercise_files!("5_coherent_reorder.wgsl");
pub(super) const WORKGROUP_MEMORY: ExerciseFiles = exercise_files!("6_workgroup_memory.wgsl");

const NAIVE: &str = "search=naive shared_memory=false neighbours.rule=radius";
const TILED: &str = "search=naive shared_memory=true neighbours.rule=radius";
const SCATTERED: &str = "search=scattered sort=radix cell_slices=1 shared_memory=false neighbours.rule=radius";
const COHERENT: &str = "search=coherent sort=radix cell_slices=1 shared_memory=false neighbours.rule=radius";

const SHOWN: (&str, &str) = ("classic", "count=400 half_width=32 view.size=1.9 camera.zoom=1.25");
const TIMED_NAIVELY: (&str, [&str; 3]) = ("classic", ["count=60000", "count=10000", "count=2000"]);
/// These have about six neighbours for each boid.
const TIMED_IN_A_GRID: (&str, [&str; 3]) =
    ("classic", ["count=1000000 half_width=220", "count=200000 half_width=130", "count=8000 half_width=44"]);

pub(crate) static EXERCISES: [Exercise; 6] = [
    Exercise {
        name: "naive-search",
        title: "The naive search",
        summary: "Test every boid against every other.",
        simulation: "boids",
        files: NAIVE_SEARCH,
        hint: "Compare dot(offset, offset) with the squared radii, and you need no square root. Each rule has a radius \
            of its own. A boid is at no distance from itself, so skip i == index.",
        speed_hint: "Nearly every boid is out of sight, so make that test first and alone. The original tests sixteen \
            boids with one branch.",
        passes: &["search"],
        keys: NAIVE,
        shown: SHOWN,
        timed: TIMED_NAIVELY,
        cases: || cases(NAIVE),
    },
    Exercise {
        name: "cell-keys",
        title: "Cell keys",
        summary: "Find the grid cell of each boid.",
        simulation: "boids",
        files: CELL_KEYS,
        hint: "Measure the position from grid.origin, divide it by the cell's width, and round down with \
            vec3i(floor(...)). A step along y skips a row of cells, and a step along z skips a whole layer. Turn the \
            key into a u32 with u32(...).",
        speed_hint: "This kernel waits for memory, so any right answer takes about as long. Read only the position.",
        passes: &["cell keys"],
        keys: SCATTERED,
        shown: SHOWN,
        timed: TIMED_IN_A_GRID,
        cases: || cases(SCATTERED),
    },
    Exercise {
        name: "cell-ranges",
        title: "Cell start and end",
        summary: "Find each cell's boids in the sorted order.",
        simulation: "boids",
        files: CELL_RANGES,
        hint: "A cell starts at a slot whose key differs from the one before it, and ends after a slot whose key differs \
            from the next. The first and the last slot have no such neighbour. No slot writes to an empty cell, so \
            clear_cells must.",
        speed_hint: "Clearing takes time for every cell, however few boids there are. The original clears nothing: it \
            finds each cell's start by a binary search.",
        passes: &["cell starts"],
        keys: SCATTERED,
        shown: SHOWN,
        timed: TIMED_IN_A_GRID,
        cases: || cases(SCATTERED),
    },
    Exercise {
        name: "scattered-search",
        title: "The scattered search",
        summary: "Test only the boids in the 27 nearest cells.",
        simulation: "boids",
        files: SCATTERED_SEARCH,
        hint: "Loop over z, y and x from home - 1 to home + 1, but stay within 0 and grid.cells - 1. A slot is not an \
            index: look it up in order, and skip your own index.",
        speed_hint: "Put x in the innermost loop, because cells along x are side by side in memory. Skip any cell that \
            is wholly out of sight.",
        passes: &["search"],
        keys: SCATTERED,
        shown: SHOWN,
        timed: TIMED_IN_A_GRID,
        cases: || cases(SCATTERED),
    },
    Exercise {
        name: "coherent-reorder",
        title: "The coherent reorder",
        summary: "Put neighbours side by side in memory.",
        simulation: "boids",
        files: COHERENT_REORDER,
        hint: "Each thread fetches the boid that belongs at its own slot. After that, a slot is an index into \
            sorted_boids, so the search needs neither order nor boids.",
        speed_hint: "Compare your whole step with that of exercise 4: the reorder costs one pass, and the search repays \
            it. Try two slots in each turn of the loop.",
        passes: &["reorder", "search"],
        keys: COHERENT,
        shown: SHOWN,
        timed: TIMED_IN_A_GRID,
        cases: || cases(COHERENT),
    },
    Exercise {
        name: "workgroup-memory",
        title: "Workgroup memory",
        summary: "Share the loading between threads.",
        simulation: "boids",
        files: WORKGROUP_MEMORY,
        hint: "Each tile needs two barriers: one after it is filled, and one after it is read, so that no thread refills \
            it too soon. Only min(BLOCK_SIZE, end - start) of its boids are real, and tile[k] is boid start + k.",
        speed_hint: "Keep only the positions in the tile, and load a whole boid only if it is in sight. Then a tile can \
            be longer, with fewer barriers.",
        passes: &["search"],
        keys: TILED,
        shown: SHOWN,
        timed: TIMED_NAIVELY,
        cases: || cases(TILED),
    },
];

/// The steps after which a case is compared. By the second comparison some cells have emptied.
const COMPARED_STEPS: [u32; 2] = [1, 12];
/// A boid that is this near to a side of its cell, in cell widths, may get the key of either cell.
const DOUBT: f64 = 1e-4;

fn cases(search: &'static str) -> Vec<Case> {
    let case = |(name, keys, half_width, is_hurried): (&'static str, &'static str, f32, bool)| {
        Case::new(name, move |gpu| {
            let mut gpu = gpu.clone();
            if is_hurried {
                gpu.submission_work = 200_000;
            }
            let keys = format!("{search} half_width={half_width} dt=1 {keys}");
            Boids::placed(&gpu, &keys, |dice| half_width * dice)?.compare_as_exercise()
        })
    };
    [
        ("a flock of 301 boids", "count=301", 17.0, false),
        ("three different radii", "count=257 cohesion.radius=4 separation.radius=6 alignment.radius=2.5", 13.0, false),
        ("a world of two cells each way", "count=37", 4.0, false),
        ("one boid alone", "count=1", 17.0, false),
        ("a step that is split between dispatches", "count=301", 17.0, true),
    ]
    .map(case)
    .into()
}

impl Boids {
    /// Stops at the first step that differs, because the steps after a wrong one tell nothing.
    fn compare_as_exercise(&mut self) -> Result<Vec<Comparison>> {
        let (mut comparisons, mut taken) = (Vec::new(), 0);
        for step in COMPARED_STEPS {
            self.take_steps(step - 1 - taken)?;
            taken = step;
            let before: Vec<Boid> = self.gpu.read(self.state.boids(), self.state.count)?;
            let of_the_step = self.compare_step(1)?;
            if let Some(stages) = self.solver.course_stages() {
                comparisons.extend(self.compare_stages(stages, &before)?);
            }
            comparisons.extend(of_the_step);
            if !comparisons.iter().all(Comparison::agrees) {
                break;
            }
        }
        Ok(comparisons)
    }

    /// Compares what each stage of the last step has made with what it should make of the stage before it. `before` has
    /// the boids as that step found them in memory.
    fn compare_stages(&self, stages: &Stages, before: &[Boid]) -> Result<Vec<Comparison>> {
        let (gpu, count, grid) = (&self.gpu, self.state.count, &stages.grid);
        let keys: Vec<u32> = gpu.read(&stages.sort.output.keys, count)?;
        let order: Vec<u32> = gpu.read(&stages.sort.output.values, count)?;
        let mut indices = order.clone();
        indices.sort_unstable();
        let lost = (0..count).map(|index| f64::from(indices.binary_search(&index).is_err()));
        let mut comparisons = vec![Comparison::new("cell keys", "index", 0.0, lost)];
        if !comparisons[0].agrees() {
            return Ok(comparisons);
        }
        let in_order = || order.iter().map(|&index| &before[index as usize]);
        let key_errors = in_order().zip(&keys).filter_map(|(boid, &key)| Some(f64::from(key) - key_of(grid, boid)?));
        comparisons.push(Comparison::new("cell keys", "key", 0.0, key_errors));

        let starts: Vec<u32> = gpu.read(&stages.cell_start, grid.cell_count)?;
        let ends: Vec<u32> = gpu.read(&stages.cell_end, grid.cell_count)?;
        let (empty, filled): (Vec<_>, Vec<_>) = (0..grid.cell_count)
            .map(|key| (slots_of(&keys, key), [starts[key as usize], ends[key as usize]].map(f64::from)))
            .partition(|(slots, _)| slots.is_empty());
        let of_ranges = |quantity, cells: &[(Range<usize>, [f64; 2])], error: fn(&Range<usize>, [f64; 2]) -> f64| {
            Comparison::new("cell starts", quantity, 0.0, cells.iter().map(|(slots, found)| error(slots, *found)))
        };
        comparisons.extend([
            of_ranges("start of a cell", &filled, |slots, [start, _]| start - slots.start as f64),
            of_ranges("end of a cell", &filled, |slots, [_, end]| end - slots.end as f64),
            of_ranges("range of an empty cell", &empty, |_, [start, end]| (end - start).max(0.0)),
        ]);

        if let Some(sorted_boids) = &stages.sorted_boids {
            let sorted: Vec<Boid> = gpu.read(sorted_boids, count)?;
            let differs = |(found, wanted): (&Boid, &Boid)| f64::from(Boid { rank: wanted.rank, ..*found } != *wanted);
            comparisons.push(Comparison::new(
                "reorder",
                "boid at a slot",
                0.0,
                sorted.iter().zip(in_order()).map(differs),
            ));
        }
        // A search that looks at every boid would find the same neighbours, but is no grid search.
        let tallies = self.tallies()?;
        let is_near = |me: Vec3, other: &Boid| (other.position - me).abs().max_element() <= 2.0 * grid.cell_width;
        let excess = before.iter().filter_map(|me| {
            let near = before.iter().filter(|other| is_near(me.position, other)).count() as u32;
            Some(f64::from(tallies.get(me.id as usize)?.candidates.saturating_sub(near)))
        });
        comparisons.push(Comparison::new("search", "boids from beyond 27 cells", 0.0, excess));
        Ok(comparisons)
    }
}

/// The key of a boid's cell, unless rounding could put the boid in another.
fn key_of(grid: &PlainGrid, boid: &Boid) -> Option<f64> {
    let place = (boid.position - grid.origin).as_dvec3() / f64::from(grid.cell_width);
    let cells = grid.cells.as_dvec3();
    let is_sure = (place - place.round()).abs().min_element() > DOUBT;
    is_sure.then(|| place.floor().dot(DVec3::new(1.0, cells.x, cells.x * cells.y)))
}

fn slots_of(sorted_keys: &[u32], key: u32) -> Range<usize> {
    sorted_keys.partition_point(|&other| other < key)..sorted_keys.partition_point(|&other| other <= key)
}
