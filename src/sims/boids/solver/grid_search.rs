//! The scattered and coherent searches: sort the boids by cell, then search the cells in reach.

use super::{BatchUniform, Plan, nearest};
use crate::Result;
use crate::gpu::{Bindings, Commands, Dispatch, Gpu, Source};
use crate::primitives::{RadixSort, RowStart};
use crate::sims::Slice;
use crate::sims::boids::params::{Search, Sort};
use crate::sims::boids::state::State;
use crate::sims::boids::uniforms::Batch;

const OPERATIONS_PER_BOID: f32 = 600.0;
const OPERATIONS_PER_CANDIDATE: f32 = 25.0;
/// A search with more is cut into slices.
const MOST_BATCHES_AT_ONCE: u32 = 8;
/// This many threads run in lockstep and share one loop cap, and each may meet its longest run of candidates in a
/// different row.
const THREADS_IN_STEP: u32 = 16;
/// The words before the slots in the WGSL struct `Crowd`.
const CROWD_HEADER: u32 = 4;
/// The entry point that makes the paired search's sorted copy, after either sort.
const SORT_FOR_PAIRS: &str = "sort_for_pairs";

pub(super) struct GridSearch {
    /// One for each parity: the boids are in either of two buffers.
    by_parity: [Passes; 2],
    /// The coherent search reads its sorted copy, so it can write over the boids themselves.
    in_place: bool,
    /// For the paired search: the number of threads that share a pair, and the number of the grid's rows, each of which
    /// may have one boid left without a partner.
    pairing: Option<(u32, u32)>,
    crowd: wgpu::Buffer,
    /// The work beyond which a thread leaves its boid to a team: see `Batch` in `rules.wgsl`.
    crowd_limit: u32,
    /// What is left of a search that is under way.
    unfinished: Option<Batch>,
}

struct Passes {
    prime: Option<Dispatch>,
    sort: Vec<Dispatch>,
    put_back: Option<Dispatch>,
    search: Dispatch,
    search_in_teams: Option<Dispatch>,
}

/// The buffers of one sort.
enum Sorter {
    Radix(RadixSort),
    Counting { cell_counts: wgpu::Buffer, claimed: wgpu::Buffer, order: wgpu::Buffer },
}

impl Sorter {
    fn new(gpu: &Gpu, plan: &Plan) -> Result<Self> {
        let entries = plan.grid.table().entries();
        Ok(match plan.sort {
            Sort::Radix => Self::Radix(RadixSort::new(gpu, "radix sort", plan.count, entries - 1)?),
            Sort::Counting => Self::Counting {
                cell_counts: gpu.storage::<u32>("the grid", entries)?,
                claimed: gpu.storage::<u32>("a counter", 1)?,
                order: gpu.storage::<u32>(
                    "the sorted order",
                    if plan.search == Search::Scattered { plan.count } else { 1 },
                )?,
            },
        })
    }

    fn bind<'a>(&'a self, bindings: Bindings<'a>) -> Bindings<'a> {
        match self {
            Self::Radix(RadixSort { input, output, .. }) => bindings
                .with("keys", &input.keys)
                .with("indices", &input.values)
                .with("sorted_keys", &output.keys)
                .with("order", &output.values),
            Self::Counting { cell_counts, claimed, order } => {
                bindings.with("cell_counts", cell_counts).with("claimed", claimed).with("order", order)
            }
        }
    }

    fn per_boid(
        &self,
        gpu: &Gpu,
        plan: &Plan,
        entry: &'static str,
        label: &'static str,
        bindings: &Bindings<'_>,
    ) -> Result<Dispatch> {
        let path = match (self, entry) {
            (Self::Radix(_), SORT_FOR_PAIRS) => "sims/boids/paired/radix.wgsl",
            (Self::Radix(_), _) => "sims/boids/sort/radix.wgsl",
            (Self::Counting { .. }, SORT_FOR_PAIRS) => "sims/boids/paired/counting.wgsl",
            (Self::Counting { .. }, _) => "sims/boids/sort/counting.wgsl",
        };
        let kernel = gpu.kernel(&Source::new(path).set("BLOCK_SIZE", plan.block_size), entry)?;
        Ok(kernel.bind(gpu, label, bindings)?.threads(plan.count))
    }

    /// The passes that leave the cell starts, and either the order or the sorted copy.
    fn passes(
        &self,
        gpu: &Gpu,
        plan: &Plan,
        cell_starts: &wgpu::Buffer,
        bindings: &Bindings<'_>,
    ) -> Result<Vec<Dispatch>> {
        let per_boid = |entry, label| self.per_boid(gpu, plan, entry, label, bindings);
        let (table, coherent) = (plan.grid.table(), plan.search == Search::Coherent);
        let reorder = |plain| per_boid(if plan.pair_lanes.is_some() { SORT_FOR_PAIRS } else { plain }, "reorder");
        match self {
            Self::Radix(sort) => {
                let mut passes = vec![per_boid("write_keys", "cell keys")?];
                passes.extend_from_slice(&sort.dispatches);
                passes.push(per_boid("find_cell_starts", "cell starts")?.groups(table.rows));
                passes.extend(coherent.then(|| reorder("reorder")).transpose()?);
                Ok(passes)
            }
            Self::Counting { cell_counts, claimed, .. } => Ok(vec![
                table.scan(gpu, "cell starts", cell_counts, cell_starts, RowStart::Claimed { claimed })?,
                if coherent { reorder("place_boids")? } else { per_boid("place_indices", "place indices")? },
            ]),
        }
    }
}

impl GridSearch {
    pub(super) fn new(gpu: &Gpu, plan: &Plan, state: &State, shared: &Bindings<'_>) -> Result<Self> {
        let in_place = plan.search == Search::Coherent;
        let crowd_limit = plan.nearest.map_or(crowd_limit(gpu), |_| nearest::thread_limit(gpu, plan.count));
        let can_crowd = plan.count > crowd_limit || plan.nearest.is_some();
        let crowd_words = CROWD_HEADER + if can_crowd { plan.count } else { 1 };
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::INDIRECT | wgpu::BufferUsages::COPY_DST;
        let crowd = gpu.buffer("the crowded boids", 4 * u64::from(crowd_words), usage)?;
        let cell_starts = gpu.storage::<u32>("the grid", plan.grid.table().entries())?;
        let sorter = Sorter::new(gpu, plan)?;

        let pulls = gpu.storage::<[f32; 2]>("the boids' pulls", plan.pair_lanes.map_or(1, |_| plan.count))?;

        let (storage, put_back) = match plan.pair_lanes {
            Some(_) => ("sims/boids/paired/storage.wgsl", "sims/boids/paired/put_back.wgsl"),
            None if in_place => ("sims/boids/search/coherent.wgsl", "sims/boids/search/put_back.wgsl"),
            None => ("sims/boids/search/scattered.wgsl", "sims/boids/search/put_back.wgsl"),
        };
        let walk = if plan.shared_memory {
            "sims/boids/search/walk_shared.wgsl"
        } else if plan.grid.rows_out == 1 && !plan.sees_across_faces {
            "sims/boids/search/walk_nine_rows.wgsl"
        } else {
            "sims/boids/search/walk_any_rows.wgsl"
        };
        let [search, teams] = if plan.nearest.is_some() {
            ["sims/boids/nearest/grid_search.wgsl", "sims/boids/nearest/team_search.wgsl"]
                .map(|path| plan.with_rules(path).variant("storage", storage))
        } else {
            let search = match plan.pair_lanes {
                Some(lanes) => plan.with_rules("sims/boids/paired/search.wgsl").set("LANES", lanes),
                None => plan
                    .with_rules("sims/boids/search/grid_search.wgsl")
                    .variant("storage", storage)
                    .variant("walk", walk),
            };
            let teams = plan.with_rules("sims/boids/search/crowd.wgsl").variant("crowd_storage", storage);
            [search.set("LEAVE_CROWDED", can_crowd), teams]
        };
        let search = gpu.kernel(&search.set("BLOCK_SIZE", plan.block_size), "search")?;
        let teams = can_crowd.then(|| gpu.kernel(&teams, "search_in_teams")).transpose()?;

        let passes = |parity: usize| -> Result<Passes> {
            let bindings = sorter
                .bind(state.bind(shared.clone(), parity))
                .with("cell_starts", &cell_starts)
                .with("crowd", &crowd)
                .with("pulls", &pulls);
            let priming = bindings.clone().with("next", &state.records[parity]);
            let bindings = bindings.with("next", &state.records[if in_place { parity } else { 1 - parity }]);
            let prime = || sorter.per_boid(gpu, plan, "count_boids", "cell keys", &priming);
            let put_back = || gpu.kernel(&Source::new(put_back), "put_back")?.bind(gpu, "reorder", &bindings);
            Ok(Passes {
                put_back: in_place.then(put_back).transpose()?.map(|pass| pass.threads(plan.count)),
                prime: (plan.sort == Sort::Counting).then(prime).transpose()?,
                sort: sorter.passes(gpu, plan, &cell_starts, &bindings)?,
                search: search.bind(gpu, "search", &bindings)?,
                search_in_teams: teams
                    .as_ref()
                    .map(|teams| Ok(teams.bind(gpu, "search", &bindings)?.indirect(&crowd)))
                    .transpose()?,
            })
        };
        let pairing = plan.pair_lanes.map(|lanes| (lanes, plan.grid.table().rows));
        Ok(Self { by_parity: [passes(0)?, passes(1)?], in_place, pairing, crowd, crowd_limit, unfinished: None })
    }

    pub(super) fn prime(&self, gpu: &Gpu, state: &State) {
        let mut commands = Commands::new(gpu);
        commands.run_all(self.by_parity[state.current].prime.as_slice());
        commands.submit();
    }

    /// Records a whole search, or one batch of a long one, so that the window stays alive through it.
    pub(super) fn advance(
        &mut self,
        commands: &mut Commands<'_>,
        state: &mut State,
        uniform: &mut BatchUniform,
        whole: Batch,
        candidates: f32,
    ) -> Slice {
        let (gpu, passes) = (commands.gpu, &self.by_parity[state.current]);
        let boids_per_batch = boids_per_batch(gpu, candidates);
        let is_long = state.count.div_ceil(boids_per_batch) > MOST_BATCHES_AT_ONCE;
        let rest = self.unfinished.take().unwrap_or_else(|| {
            commands.run_all(&passes.sort);
            passes.put_back.iter().filter(|_| is_long).for_each(|put_back| commands.run(put_back));
            whole
        });

        let end = if is_long { state.count.min(rest.first_boid + boids_per_batch) } else { state.count };
        for first_boid in (rest.first_boid..end).step_by(boids_per_batch as usize) {
            let end_boid = end.min(first_boid.saturating_add(boids_per_batch));
            uniform.set(commands, Batch { first_boid, end_boid, crowd_limit: self.crowd_limit, ..rest });
            let boids = end_boid - first_boid;
            let threads = self.pairing.map_or(boids, |(lanes, rows)| lanes * (rows + boids.div_ceil(2)));
            commands.run(&passes.search.clone().threads(threads));
            if let Some(teams) = &passes.search_in_teams {
                commands.run(teams);
                commands.encoder().clear_buffer(&self.crowd, 0, Some(4 * u64::from(CROWD_HEADER)));
            }
        }
        self.unfinished = (end < state.count).then_some(Batch { first_boid: end, ..rest });
        if self.unfinished.is_none() && !self.in_place {
            state.current = 1 - state.current;
        }
        // A search that was begun for another purpose has to end first.
        let is_last = self.unfinished.is_none() && rest.hold == whole.hold;
        Slice { work: work_per_boid(candidates) * u64::from(end - rest.first_boid), is_last }
    }
}

/// The operations that a search takes for a boid with this many candidates.
pub(super) fn work_per_boid(candidates: f32) -> u64 {
    (OPERATIONS_PER_BOID + OPERATIONS_PER_CANDIDATE * candidates) as u64
}

/// The boids whose search fits in one submission. It is an even number, which keeps each pair in one batch.
pub(super) fn boids_per_batch(gpu: &Gpu, candidates: f32) -> u32 {
    let fewest = gpu.tuning().fewest_boids_per_batch;
    (gpu.submission_work / work_per_boid(candidates)).clamp(fewest.into(), u32::MAX.into()) as u32 & !1
}

/// The most candidates that one thread can examine within the driver's loop cap.
pub(super) fn crowd_limit(gpu: &Gpu) -> u32 {
    gpu.loop_cap.map_or(u32::MAX, |cap| cap / THREADS_IN_STEP)
}
