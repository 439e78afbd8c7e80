//! The compute passes of one step.

pub(super) mod course_grid;
mod grid_search;
mod naive;
pub(super) mod nearest;

use course_grid::{CourseGrid, Stages};
use grid_search::GridSearch;
use naive::Naive;

use super::course;
use super::grid::Grid;
use super::params::{Edges, Params, Search, Sort};
use super::state::State;
use super::uniforms::Batch;
use crate::Result;
use crate::gpu::{Bindings, Commands, Dispatch, Gpu, Source};
use crate::sims::Slice;

/// Everything that decides which kernels run and what they allocate. While it stays the same, a
/// change of settings is only a write to a uniform.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Plan {
    count: u32,
    search: Search,
    sort: Sort,
    block_size: u32,
    shared_memory: bool,
    /// The number of threads that share each pair, if the search is paired. It is two wherever a block can be split
    /// evenly.
    pair_lanes: Option<u32>,
    /// How many nearest neighbours a boid attends to, if that is the rule.
    nearest: Option<u32>,
    pub(super) grid: Grid,
    /// How many times wider than asked the grid's cells are.
    pub(super) widening: f32,
    one_radius: bool,
    extended: bool,
    sees_across_faces: bool,
    has_blind_spot: bool,
    /// Whether a student's answers to the kernel course run in place of Shoal's own search.
    runs_course: bool,
}

/// Whether these settings use an exercise that has been edited. In the course a boid sees all round, up to a radius.
fn runs_course(gpu: &Gpu, params: &Params) -> bool {
    let used: &[_] = match (params.search, params.shared_memory, params.sort) {
        (Search::Naive, false, _) => &[course::NAIVE_SEARCH],
        (Search::Naive, true, _) => &[course::WORKGROUP_MEMORY],
        (Search::Scattered, false, Sort::Radix) => &[course::CELL_KEYS, course::CELL_RANGES, course::SCATTERED_SEARCH],
        (Search::Coherent, false, Sort::Radix) => &[course::CELL_KEYS, course::CELL_RANGES, course::COHERENT_REORDER],
        _ => &[],
    };
    let sees_plainly = params.nearest().is_none() && params.edges != Edges::Wrap && params.field_of_view >= 360.0;
    sees_plainly && used.iter().any(|files| files.is_edited(&gpu.shaders))
}

impl Plan {
    pub(super) fn new(gpu: &Gpu, params: &Params, extended: bool) -> Result<Self> {
        gpu.check_block_size(params.block_size)?;
        if params.nearest().is_some() {
            nearest::check_count(gpu, params.count)?;
        }
        let (grid, widening) = Grid::new(gpu, params);
        Ok(Self {
            count: params.count,
            search: params.search,
            sort: params.sort,
            block_size: params.block_size,
            shared_memory: params.shared_memory,
            pair_lanes: params.is_paired().then_some(2 - params.block_size % 2),
            nearest: params.nearest(),
            grid,
            widening,
            one_radius: params.has_one_radius(),
            extended,
            sees_across_faces: params.edges == Edges::Wrap,
            has_blind_spot: params.field_of_view < 360.0,
            runs_course: runs_course(gpu, params),
        })
    }

    /// One of the course's given kernels, round the file of an exercise. An exercise counts for each rule separately.
    fn round_exercise(&self, kernel: &'static str, exercise: &'static str) -> Source {
        Self { one_radius: false, ..self.clone() }.with_rules(kernel).variant("exercise", exercise)
    }

    /// A search's shader with the rules' variants chosen.
    fn with_rules(&self, path: &'static str) -> Source {
        let counted = self.search != Search::Naive && self.sort == Sort::Counting;
        let rank = if counted { "sims/boids/sort/rank_counted.wgsl" } else { "sims/boids/sort/rank_none.wgsl" };
        let source = Source::new(path).variant("rank", rank).set("ONE_RADIUS", self.one_radius);
        let source = match self.nearest {
            Some(nearest) => source.set("NEAREST", nearest),
            None => source,
        };
        if self.extended {
            source
                .variant("model", "sims/boids/model/extended.wgsl")
                .set("SEES_ACROSS_FACES", self.sees_across_faces)
                .set("HAS_BLIND_SPOT", self.has_blind_spot)
        } else {
            source.variant("model", "sims/boids/model/classic.wgsl")
        }
    }
}

/// What a search is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Step,
    /// Fill in the tallies, and leave the boids where they are.
    Survey,
}

/// The uniform that tells a search which share of the step to do.
struct BatchUniform {
    buffer: wgpu::Buffer,
    written: Batch,
}

impl BatchUniform {
    fn set(&mut self, commands: &mut Commands<'_>, batch: Batch) {
        if batch != self.written {
            // Submit first, or the write would take effect before the work that is already recorded.
            commands.submit();
            commands.gpu.write(&self.buffer, &batch);
            self.written = batch;
        }
    }
}

enum Searcher {
    Naive(Naive),
    Grid(Box<GridSearch>),
    Course(Box<CourseGrid>),
}

pub(super) struct Solver {
    pub(super) plan: Plan,
    batch: BatchUniform,
    searcher: Searcher,
    move_surroundings: Option<Dispatch>,
}

impl Solver {
    /// `uniforms` binds `flock`, `grid` and `habitat`.
    pub(super) fn new(gpu: &Gpu, plan: Plan, state: &State, uniforms: Bindings<'_>) -> Result<Self> {
        let batch = BatchUniform { buffer: gpu.uniform("the batch", &Batch::default())?, written: Batch::default() };
        let shared = uniforms.with("batch", &batch.buffer);
        let searcher = match plan.search {
            Search::Naive => Searcher::Naive(Naive::new(gpu, &plan, state, &shared)?),
            _ if plan.runs_course => Searcher::Course(Box::new(CourseGrid::new(gpu, &plan, state, &shared)?)),
            Search::Scattered | Search::Coherent => {
                Searcher::Grid(Box::new(GridSearch::new(gpu, &plan, state, &shared)?))
            }
        };
        let surroundings = || {
            let kernel = gpu.kernel(&Source::new("sims/boids/model/surroundings.wgsl"), "move_surroundings")?;
            kernel.bind(gpu, "surroundings", &state.bind(shared.clone(), 0))
        };
        let move_surroundings = plan.extended.then(surroundings).transpose()?;
        Ok(Self { plan, batch, searcher, move_surroundings })
    }

    /// Makes the state ready for this solver. Call it once, after the uniforms have been written.
    pub(super) fn prime(&self, gpu: &Gpu, state: &State) {
        if let Searcher::Grid(search) = &self.searcher {
            search.prime(gpu, state);
        }
    }

    /// Records the next slice of a search. `candidates` is about how many a boid has in a grid.
    pub(super) fn advance(
        &mut self,
        commands: &mut Commands<'_>,
        state: &mut State,
        purpose: Purpose,
        candidates: f32,
    ) -> Slice {
        let whole = Batch {
            end_boid: state.count,
            end_candidate: state.count,
            hold: (purpose == Purpose::Survey).into(),
            ..Batch::default()
        };
        let slice = match &mut self.searcher {
            Searcher::Naive(search) => search.advance(commands, state, &mut self.batch, whole),
            Searcher::Grid(search) => search.advance(commands, state, &mut self.batch, whole, candidates),
            Searcher::Course(search) => search.advance(commands, state, &mut self.batch, whole, candidates),
        };
        if let Some(dispatch) = self.move_surroundings.as_ref().filter(|_| slice.is_last && purpose == Purpose::Step) {
            commands.run(dispatch);
        }
        slice
    }

    /// What the stages of the last step have left behind, if the course's grid search took it.
    pub(super) fn course_stages(&self) -> Option<&Stages> {
        if let Searcher::Course(search) = &self.searcher { Some(&search.stages) } else { None }
    }

    /// Forgets a half-done search, whose sums no longer hold.
    pub(super) fn abandon_slices(&mut self) {
        if let Searcher::Naive(search) = &mut self.searcher {
            search.abandon();
        }
    }
}
