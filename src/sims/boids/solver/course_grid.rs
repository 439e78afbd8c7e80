//! The grid search as the kernel course builds it: plain cubic cells, each with a start and an end.
//!
//! It runs in place of Shoal's own grid search once one of its exercises has been edited. The model answers stand in for
//! the others.

use glam::{IVec3, Vec3, ivec3};

use super::grid_search::{boids_per_batch, work_per_boid};
use super::{BatchUniform, Plan};
use crate::Result;
use crate::gpu::{Bindings, Commands, Dispatch, Gpu, Source, shader_struct};
use crate::primitives::RadixSort;
use crate::sims::Slice;
use crate::sims::boids::course::{CELL_KEYS, CELL_RANGES, COHERENT_REORDER, SCATTERED_SEARCH};
use crate::sims::boids::grid::Grid;
use crate::sims::boids::params::Search;
use crate::sims::boids::state::State;
use crate::sims::boids::uniforms::{Batch, Boid};

shader_struct! {
    /// Mirrors `course/given/grid.wgsl`.
    pub(in crate::sims::boids) struct PlainGrid {
        origin: Vec3,
        cell_width: f32,
        cells: IVec3,
        cell_count: u32,
    }
}

impl PlainGrid {
    /// Covers the same space as Shoal's own grid, with cells that are wide enough for 27 of them to hold every neighbour.
    fn new(grid: &Grid) -> Self {
        let merged = |cells: i32| (cells + grid.rows_out - 1) / grid.rows_out;
        let cells = ivec3(merged(grid.cells.y), merged(grid.cells.y), merged(grid.cells.z));
        let cell_width = grid.rows_out as f32 / grid.cells_per_unit.y;
        Self { origin: grid.origin, cell_width, cells, cell_count: cells.element_product() as u32 }
    }
}

/// What the stages of a step leave behind, which the course's check reads.
pub(in crate::sims::boids) struct Stages {
    pub(in crate::sims::boids) grid: PlainGrid,
    pub(in crate::sims::boids) sort: RadixSort,
    pub(in crate::sims::boids) cell_start: wgpu::Buffer,
    pub(in crate::sims::boids) cell_end: wgpu::Buffer,
    /// Only the coherent search has these.
    pub(in crate::sims::boids) sorted_boids: Option<wgpu::Buffer>,
}

pub(super) struct CourseGrid {
    pub(super) stages: Stages,
    /// For each parity, the passes that sort the boids and the pass that searches.
    by_parity: [(Vec<Dispatch>, Dispatch); 2],
    /// What is left of a search that is under way.
    unfinished: Option<Batch>,
}

impl CourseGrid {
    pub(super) fn new(gpu: &Gpu, plan: &Plan, state: &State, shared: &Bindings<'_>) -> Result<Self> {
        let (grid, is_coherent) = (PlainGrid::new(&plan.grid), plan.search == Search::Coherent);
        let stages = Stages {
            grid,
            sort: RadixSort::new(gpu, "radix sort", plan.count, grid.cell_count - 1)?,
            cell_start: gpu.storage::<u32>("the grid", grid.cell_count)?,
            cell_end: gpu.storage::<u32>("the grid", grid.cell_count)?,
            sorted_boids: is_coherent.then(|| gpu.storage::<Boid>("the sorted boids", plan.count)).transpose()?,
        };
        let uniform = gpu.uniform("the grid's shape", &grid)?;
        let [keys, ranges] = [CELL_KEYS, CELL_RANGES].map(|files| Source::new(files.in_use(&gpu.shaders)));
        let search = if is_coherent {
            plan.round_exercise("course/given/coherent.wgsl", COHERENT_REORDER.in_use(&gpu.shaders))
        } else {
            plan.round_exercise("course/given/scattered.wgsl", SCATTERED_SEARCH.in_use(&gpu.shaders))
        };

        let passes = |parity: usize| -> Result<(Vec<Dispatch>, Dispatch)> {
            let Stages { sort, cell_start, cell_end, sorted_boids, .. } = &stages;
            let bindings = state
                .bind(shared.clone(), parity)
                .with("grid", &uniform)
                .with("next", &state.records[1 - parity])
                .with("keys", &sort.input.keys)
                .with("indices", &sort.input.values)
                .with("sorted_keys", &sort.output.keys)
                .with("order", &sort.output.values)
                .with("cell_start", cell_start)
                .with("cell_end", cell_end);
            let bindings = sorted_boids.iter().fold(bindings, |bindings, sorted| bindings.with("sorted_boids", sorted));
            let pass = |source: &Source, entry, label, threads| -> Result<Dispatch> {
                let kernel = gpu.kernel(&source.clone().set("BLOCK_SIZE", plan.block_size), entry)?;
                Ok(kernel.bind(gpu, label, &bindings)?.threads(threads))
            };
            let mut sorting = vec![pass(&keys, "write_keys", "cell keys", plan.count)?];
            sorting.extend_from_slice(&sort.dispatches);
            sorting.push(pass(&ranges, "clear_cells", "cell starts", grid.cell_count)?);
            sorting.push(pass(&ranges, "find_cell_ranges", "cell starts", plan.count)?);
            sorting.extend(is_coherent.then(|| pass(&search, "reorder", "reorder", plan.count)).transpose()?);
            Ok((sorting, pass(&search, "search", "search", plan.count)?))
        };
        Ok(Self { by_parity: [passes(0)?, passes(1)?], stages, unfinished: None })
    }

    /// Records the search of one batch of boids. The first batch of a step also sorts them all.
    pub(super) fn advance(
        &mut self,
        commands: &mut Commands<'_>,
        state: &mut State,
        uniform: &mut BatchUniform,
        whole: Batch,
        candidates: f32,
    ) -> Slice {
        let (sorting, search) = &self.by_parity[state.current];
        // The search only reads the present state, so one that was begun for another purpose can be dropped.
        let rest = self.unfinished.take().filter(|rest| rest.hold == whole.hold).unwrap_or_else(|| {
            commands.run_all(sorting);
            whole
        });
        let boids = boids_per_batch(commands.gpu, candidates).min(state.count - rest.first_boid);
        let end_boid = rest.first_boid + boids;
        uniform.set(commands, Batch { end_boid, ..rest });
        commands.run(&search.clone().threads(boids));
        self.unfinished = (end_boid < state.count).then_some(Batch { first_boid: end_boid, ..rest });
        if self.unfinished.is_none() {
            state.current = 1 - state.current;
        }
        Slice { work: work_per_boid(candidates) * u64::from(boids), is_last: self.unfinished.is_none() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::testing::Mirrored;

    #[test]
    fn the_grid_is_laid_out_as_its_shader_expects() {
        PlainGrid::assert_matches(&Source::new(CELL_KEYS.answer));
    }
}
