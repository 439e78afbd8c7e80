//! Following one boid, and counting its search: see `view/inspect.wgsl`.

use glam::Vec3;

use super::facts::describe;
use crate::Result;
use crate::gpu::{Bindings, Commands, Gpu, ReadbackRing, Source, shader_struct};
use crate::render::Ray;
use crate::sims::Inspection;
use crate::sims::boids::params::{Edges, MOST_NEAREST, Params, Search};
use crate::sims::boids::solver::nearest::{Neighbours, thread_limit};

/// These mirror `view/focus.wgsl` and `view/inspect.wgsl`.
const NOBODY: u32 = u32::MAX;
const ROW_WORDS: usize = 21;
/// This is passed in place of a [`Search`] when the coherent search runs its paired kernel.
pub(super) const PAIRED: u32 = 3;
pub(super) const FOLLOWED: [u8; 3] = [255, 255, 255];
pub(super) const NEIGHBOUR: [u8; 3] = [64, 242, 217];
pub(super) const CANDIDATE: [u8; 3] = [255, 166, 38];
pub(super) const STRANGER: [u8; 3] = [64, 71, 94];
pub(super) const CELL: [u8; 3] = [242, 204, 128];

/// The workgroups that share the search for the followed boid's neighbours, in a small flock and in a large one.
const FEW_SHARES: u32 = 3;
const MANY_SHARES: u32 = 512;
const MOST_BOIDS_FOR_FEW_SHARES: u32 = 1 << 15;
/// This mirrors `view/steering.wgsl` and `nearest/team.wgsl`.
const THREADS_PER_SHARE: u32 = 128;

/// How far from the pointer a boid may be, as an angle: about ten points of a laptop's screen.
const TOLERANCE: f32 = 0.011;

shader_struct! {
    pub(in crate::sims::boids) struct Focus {
        position: Vec3,
        id: u32,
        velocity: Vec3,
        index: u32,
        partner: Vec3,
        has_partner: u32,
        cohesion: Vec3,
        neighbours: u32,
        separation: Vec3,
        round: u32,
        alignment: Vec3,
        is_left_to_team: u32,
        nearest: [[f32; 4]; MOST_NEAREST],
    }
}

impl Focus {
    /// What cohesion, separation and alignment will add to the boid's velocity in the next step.
    pub(super) fn steering(&self) -> [Vec3; 3] {
        [self.cohesion, self.separation, self.alignment]
    }
}

shader_struct! {
    pub(in crate::sims::boids) struct Click {
        origin: Vec3,
        tolerance: f32,
        direction: Vec3,
        _padding: u32,
    }
}

shader_struct! {
    pub(in crate::sims::boids) struct Counts {
        best_score: u32,
        candidates: u32,
        links: u32,
        jumps: u32,
        cells: u32,
        cells_in_block: u32,
        slices: u32,
        rows: [u32; ROW_WORDS],
    }
}

/// What one read-back brings.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Report {
    pub(super) focus: Focus,
    pub(super) counts: Counts,
}

pub(super) struct Inspector {
    focus: wgpu::Buffer,
    counts: wgpu::Buffer,
    /// What each share of the flock adds to the followed boid's rules. It is made when a boid is first followed.
    shares: Option<wgpu::Buffer>,
    /// Each report is tagged with the search that it counted, or with `None` if it only says which boid a click found.
    reports: ReadbackRing<Option<Search>>,
    /// The id of the boid that is followed.
    followed: Option<u32>,
    latest: Option<(Search, Report)>,
}

fn source(gpu: &Gpu, params: &Params) -> Source {
    Source::new("sims/boids/view/inspect.wgsl")
        .set("SEES_ACROSS_FACES", params.edges == Edges::Wrap)
        .set("BY_NEAREST", params.nearest().is_some())
        .set("THREAD_LIMIT", params.nearest().map_or(0, |_| thread_limit(gpu, params.count)))
        .set("SHOWS_SEARCH", !params.rides)
}

/// The kernels that work out the three rules. The extended model sees as the classic one does when its keys are off.
fn steering_source(params: &Params, shares: u32) -> Source {
    let source = match params.nearest() {
        Some(nearest) => Source::new("sims/boids/view/nearest_steering.wgsl").set("NEAREST", nearest),
        None => Source::new("sims/boids/view/steering.wgsl"),
    };
    source
        .variant("model", "sims/boids/model/extended.wgsl")
        .variant("rank", "sims/boids/sort/rank_none.wgsl")
        .set("SEES_ACROSS_FACES", params.edges == Edges::Wrap)
        .set("ONE_RADIUS", false)
        .set("SHARES", shares)
}

impl Inspector {
    pub(super) fn new(gpu: &Gpu) -> Result<Self> {
        let (focus, counts) =
            (gpu.storage::<Focus>("the followed boid", 1)?, gpu.storage::<Counts>("the followed boid's counts", 1)?);
        Ok(Self { focus, counts, shares: None, reports: ReadbackRing::default(), followed: None, latest: None })
    }

    pub(super) fn is_following(&self, params: &Params) -> bool {
        self.followed.is_some_and(|id| id < params.count)
    }

    pub(super) fn bind<'a>(&'a self, bindings: Bindings<'a>) -> Bindings<'a> {
        bindings.with("focus", &self.focus).with("counts", &self.counts)
    }

    pub(super) fn stop(&mut self) {
        self.followed = None;
        self.latest = None;
        self.reports = ReadbackRing::default();
    }

    /// Follows the first boid, unless another is followed already.
    pub(super) fn follow_somebody(&mut self, gpu: &Gpu, params: &Params) {
        if !self.is_following(params) {
            self.stop();
            self.followed = Some(0);
            gpu.write(&self.focus, &Focus::default());
        }
    }

    /// The followed boid as it was in the latest picture that has been read back.
    pub(super) fn latest(&self) -> Option<&Focus> {
        self.latest.as_ref().map(|(_, report)| &report.focus)
    }

    /// Chooses the boid on a ray. A miss keeps the one that is followed.
    pub(super) fn pick(&mut self, gpu: &Gpu, params: &Params, bindings: Bindings<'_>, ray: &Ray) -> Result<()> {
        if self.followed.is_none() {
            gpu.write(&self.focus, &Focus { id: NOBODY, ..Focus::default() });
        }
        let click = gpu.uniform(
            "a click",
            &Click { origin: ray.origin, tolerance: TOLERANCE, direction: ray.direction, _padding: 0 },
        )?;
        let mut commands = Commands::new(gpu);
        commands.encoder().clear_buffer(&self.counts, 0, None);
        run(
            &mut commands,
            params,
            &self.bind(bindings).with("click", &click),
            &[("aim", params.count), ("choose", params.count)],
        )?;
        self.request_report(&mut commands, None)?;
        commands.submit();
        Ok(())
    }

    /// Moves the camera to the boid, works out its three rules, and outlines and counts its search.
    pub(super) fn follow(
        &mut self,
        commands: &mut Commands<'_>,
        params: &Params,
        bindings: Bindings<'_>,
    ) -> Result<()> {
        commands.encoder().clear_buffer(&self.counts, 0, None);
        let partial = match self.shares.clone() {
            Some(buffer) => buffer,
            None => commands.gpu.storage::<Neighbours>("the followed boid's neighbours", MANY_SHARES)?,
        };
        let bindings = self.bind(bindings).with("shares", &partial);
        run(commands, params, &bindings, &[("locate", params.count), ("follow", 1)])?;
        let shares = if params.count > MOST_BOIDS_FOR_FEW_SHARES { MANY_SHARES } else { FEW_SHARES };
        let steering = steering_source(params, shares);
        commands.launch((&steering, "share_sums"), "inspect", &bindings, shares * THREADS_PER_SHARE)?;
        commands.launch((&steering, "add_shares"), "inspect", &bindings, 1)?;
        run(commands, params, &bindings, &[("count_search", params.count), ("outline_search", 1)])?;
        self.shares = Some(partial);
        self.request_report(commands, Some(params.search))
    }

    fn request_report(&mut self, commands: &mut Commands<'_>, search: Option<Search>) -> Result<()> {
        self.reports.gather(
            commands,
            &[(&self.focus, 0..size_of::<Focus>() as u64), (&self.counts, 0..size_of::<Counts>() as u64)],
            search,
        )
    }

    /// Takes in the reports that have arrived.
    pub(super) fn collect(&mut self, params: &Params) -> Result<()> {
        while let Some((search, reports)) = self.reports.take::<Report>()? {
            self.followed = Some(reports[0].focus.id).filter(|&id| id != NOBODY);
            self.latest = search.map(|search| (search, reports[0])).or(self.latest);
        }
        if self.followed.is_some() && !self.is_following(params) {
            self.stop();
        }
        Ok(())
    }

    pub(super) fn inspection(&mut self, params: &Params) -> Result<Option<Inspection>> {
        self.collect(params)?;
        Ok(self.latest.map(|(search, report)| describe(params, search, &report)))
    }
}

fn run(
    commands: &mut Commands<'_>,
    params: &Params,
    bindings: &Bindings<'_>,
    kernels: &[(&'static str, u32)],
) -> Result<()> {
    for &(entry, threads) in kernels {
        commands.launch((&source(commands.gpu, params), entry), "inspect", bindings, threads)?;
    }
    Ok(())
}
