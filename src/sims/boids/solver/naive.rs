//! The naive search, cut into slices of some boids against some candidates.
//!
//! A slice reads the present state and writes elsewhere, so frames can be drawn between slices.

use super::nearest::Neighbours;
use super::{BatchUniform, Plan};
use crate::Result;
use crate::gpu::{Bindings, Commands, Dispatch, Gpu};
use crate::sims::Slice;
use crate::sims::boids::course::{NAIVE_SEARCH, WORKGROUP_MEMORY};
use crate::sims::boids::state::State;
use crate::sims::boids::uniforms::Batch;

const OPERATIONS_PER_PAIR: u64 = 8;
/// This many boids fill the largest GPUs. It also limits the memory that carries their sums from one slice to the next.
const MOST_BOIDS_PER_SLICE: u32 = 1 << 18;
/// The WGSL struct `Seen`.
type Seen = [f32; 12];

pub(super) struct Naive {
    /// One for each parity: the boids are in either of two buffers.
    search: [Dispatch; 2],
    boids_per_slice: u32,
    candidates_per_slice: u32,
    /// Where the next slice starts, and the `hold` of the search that it belongs to.
    next: Batch,
}

impl Naive {
    pub(super) fn new(gpu: &Gpu, plan: &Plan, state: &State, shared: &Bindings<'_>) -> Result<Self> {
        let boids_per_slice = plan.count.min(MOST_BOIDS_PER_SLICE);
        let within_time = gpu.submission_work / OPERATIONS_PER_PAIR / u64::from(boids_per_slice);
        // A thread runs fewer loop iterations than it has candidates, even when it fills a tile alone. The search for
        // nearest neighbours and the course's searches run one for each candidate, and need some more besides.
        let within_cap =
            gpu.loop_cap.unwrap_or(u32::MAX) / if plan.nearest.is_some() || plan.runs_course { 2 } else { 1 };
        let candidates_per_slice = within_time.min(within_cap.min(plan.count).into()).max(1) as u32;
        let carriers = if candidates_per_slice < plan.count { boids_per_slice } else { 1 };

        let tile = if plan.shared_memory {
            "sims/boids/search/naive_shared.wgsl"
        } else {
            "sims/boids/search/naive_direct.wgsl"
        };
        let (source, carried) = match plan.nearest {
            Some(_) => (
                plan.with_rules("sims/boids/nearest/naive.wgsl"),
                gpu.storage::<Neighbours>("the naive search's lists", carriers)?,
            ),
            None => (
                if plan.runs_course {
                    let exercise = if plan.shared_memory { WORKGROUP_MEMORY } else { NAIVE_SEARCH };
                    plan.round_exercise("course/given/naive.wgsl", exercise.skeleton)
                } else {
                    plan.with_rules("sims/boids/search/naive.wgsl").variant("tile", tile)
                },
                gpu.storage::<Seen>("the naive search's sums", carriers)?,
            ),
        };
        let kernel = gpu.kernel(&source.set("BLOCK_SIZE", plan.block_size), "search")?;
        let search = |parity: usize| {
            let bindings =
                state.bind(shared.clone(), parity).with("next", &state.records[1 - parity]).with("carried", &carried);
            kernel.bind(gpu, "search", &bindings)
        };
        Ok(Self { search: [search(0)?, search(1)?], boids_per_slice, candidates_per_slice, next: Batch::default() })
    }

    pub(super) fn abandon(&mut self) {
        self.next = Batch::default();
    }

    pub(super) fn advance(
        &mut self,
        commands: &mut Commands<'_>,
        state: &mut State,
        uniform: &mut BatchUniform,
        whole: Batch,
    ) -> Slice {
        if self.next.hold != whole.hold {
            self.next = whole;
        }
        let Batch { first_boid, first_candidate, .. } = self.next;
        let end_boid = whole.end_boid.min(first_boid + self.boids_per_slice);
        let end_candidate = whole.end_candidate.min(first_candidate + self.candidates_per_slice);
        uniform.set(commands, Batch { first_boid, end_boid, first_candidate, end_candidate, ..whole });
        commands.run(&self.search[state.current].clone().threads(end_boid - first_boid));

        let is_last = end_candidate == whole.end_candidate && end_boid == whole.end_boid;
        self.next = if is_last {
            state.current = 1 - state.current;
            whole
        } else if end_candidate == whole.end_candidate {
            Batch { first_boid: end_boid, ..whole }
        } else {
            Batch { first_boid, first_candidate: end_candidate, ..whole }
        };
        let pairs = u64::from(end_boid - first_boid) * u64::from(end_candidate - first_candidate);
        Slice { work: pairs * OPERATIONS_PER_PAIR, is_last }
    }
}
