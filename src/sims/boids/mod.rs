//! Flocking boids: Reynolds's three rules, with a naive search and two grid searches.

pub(super) mod check;
pub(super) mod course;
mod grid;
mod groups;
mod initial;
mod locator;
mod measure;
mod params;
mod reference;
mod solver;
mod state;
#[cfg(test)]
mod tests;
mod tools;
mod traffic;
mod uniforms;
mod view;
pub(super) mod walkthrough;

use glam::Vec3;

use self::grid::Grid;
use self::locator::Locator;
use self::measure::Measurer;
use self::params::{KernelChoice, MOST_OBSTACLES, OBSTACLE, Obstacle, Params, Search};
use self::solver::{Plan, Purpose, Solver};
use self::state::State;
use self::uniforms::{Boid, Flock, Habitat, Lure};
use self::view::View;
use super::{
    Drawing, Editing, Entry, Inspecting, Inspection, Measure, Measuring, Moment, Part, PointValues, Readout, Reporting,
    Saved, Simulation, Slice, Stepping,
};
use crate::Result;
use crate::error::bad_input;
use crate::formats::npy::Array;
use crate::gpu::{Bindings, Commands, Gpu};
use crate::primitives::Sums;
use crate::render::{Bounds, Legend, Mark, Ray, Viewport};
use crate::scene::{Edit, Scene, Schema};
use crate::words::{grouped, rounded};

pub(super) static ENTRY: Entry = Entry {
    schema: Schema { simulation: "boids", params: &[Params::declared], edits: &[OBSTACLE] },
    title: "Flocking",
    how_it_works: include_str!("../../../assets/how/boids.txt"),
    units: ["", ""],
    tools: tools::TOOLS,
    controls: &["count", "search", "cohesion.weight", "separation.weight", "alignment.weight", "view.colour"],
    probe_help: "Click a boid to follow it, and see its three rules and its search.",
    opens: |_, _| None,
    capacity: |gpu| {
        format!("count up to {}, block_size up to {}", grouped(state::largest_count(gpu)), gpu.largest_workgroup())
    },
    load: |_, scene| {
        let params = Params::read(&scene.settings);
        let boids = params.initial.as_ref().map(|path| initial::load(path, &params)).transpose()?;
        Ok(Box::new(|gpu, scene| Ok(Box::new(Boids::start(gpu, scene, boids)?))))
    },
};

/// Everything that the user has asked for.
#[derive(Clone)]
struct Setup {
    params: Params,
    obstacles: Vec<Obstacle>,
    lure: Option<Lure>,
}

impl Setup {
    fn new(scene: &Scene, lure: Option<Lure>) -> Result<Self> {
        if scene.edits.len() > MOST_OBSTACLES {
            return Err(bad_input!("a scene can have at most {MOST_OBSTACLES} obstacles. Remove one first"));
        }
        let obstacles = scene.edits.iter().map(|edit| Obstacle::read(&edit.settings)).collect();
        let params = Params::read(&scene.settings);
        groups::check_count(&params)?;
        Ok(Self { params, obstacles, lure })
    }

    /// Switches the paired search off if the user has edited a kernel that it would replace, and none of its own.
    fn running_edited_kernels(mut self, gpu: &Gpu) -> Self {
        let is_paired = |path: &str| path.starts_with("sims/boids/paired/");
        let is_plain = |path: &str| {
            let is_exercise = course::EXERCISES.iter().any(|exercise| exercise.files.skeleton == path);
            is_exercise || (path.starts_with("sims/boids/") && !path.contains("/view/"))
        };
        if gpu.shaders.prefers(is_plain) && !gpu.shaders.prefers(is_paired) {
            self.params.kernel = KernelChoice::Plain;
        }
        self
    }

    fn plan(&self, gpu: &Gpu) -> Result<Plan> {
        Plan::new(gpu, &self.params, self.params.is_extended() || !self.obstacles.is_empty() || self.lure.is_some())
    }
}

struct Uniforms {
    flock: wgpu::Buffer,
    grid: wgpu::Buffer,
    habitat: wgpu::Buffer,
}

impl Uniforms {
    fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            flock: gpu.uniform("the flock", &Flock::default())?,
            grid: gpu.uniform("the grid's shape", &Grid::default())?,
            habitat: gpu.uniform("the habitat", &Habitat::default())?,
        })
    }

    fn write(&self, gpu: &Gpu, setup: &Setup, grid: &Grid) {
        gpu.write(&self.flock, &Flock::new(&setup.params));
        gpu.write(&self.grid, grid);
        gpu.write(&self.habitat, &Habitat::new(&setup.params, &setup.obstacles, setup.lure));
    }

    fn bindings(&self) -> Bindings<'_> {
        Bindings::default().with("flock", &self.flock).with("grid", &self.grid).with("habitat", &self.habitat)
    }
}

struct Boids {
    gpu: Gpu,
    setup: Setup,
    uniforms: Uniforms,
    state: State,
    solver: Solver,
    measurer: Measurer,
    /// Whether a search has filled in the tallies since the settings changed.
    tallied: bool,
    /// The size of the box that the flock started in, and the last measured number of candidates per boid. Each gives
    /// an estimate of a step's work, and the larger estimate decides how the step is cut into submissions.
    start_size: Vec3,
    measured_candidates: f32,
    /// The `count` that the scene asked for, where a file overruled it.
    overruled_count: Option<u32>,
    /// Made when first needed, so that a run without pictures holds none of it.
    view: Option<View>,
    locator: Locator,
}

impl Boids {
    fn start(gpu: &Gpu, scene: &mut Scene, from_file: Option<Vec<Boid>>) -> Result<Self> {
        let Some(boids) = from_file else {
            return Self::new(gpu, Setup::new(scene, None)?, None);
        };
        let asked = Params::read(&scene.settings);
        let (count, given) = scene.settings.get("count")?;
        let overruled_count = (*given != count.default && asked.count as usize != boids.len()).then_some(asked.count);
        scene.set("count", &boids.len().to_string())?;
        Ok(Self { overruled_count, ..Self::new(gpu, Setup::new(scene, None)?, Some(&boids))? })
    }

    fn new(gpu: &Gpu, setup: Setup, boids: Option<&[Boid]>) -> Result<Self> {
        let setup = setup.running_edited_kernels(gpu);
        let plan = setup.plan(gpu)?;
        let (state, start_size) = match boids {
            None => (State::random(gpu, &setup.params)?, state::start_size(&setup.params)),
            Some(boids) => {
                let corner = |pick: fn(Vec3, Vec3) -> Vec3| {
                    boids.iter().map(|boid| boid.position).reduce(pick).unwrap_or_default()
                };
                (State::from_boids(gpu, &setup.params, boids)?, corner(Vec3::max) - corner(Vec3::min))
            }
        };
        let uniforms = Uniforms::new(gpu)?;
        uniforms.write(gpu, &setup, &plan.grid);
        let solver = Solver::new(gpu, plan, &state, uniforms.bindings())?;
        solver.prime(gpu, &state);
        let measurer = Measurer::new(gpu, state.count)?;
        Ok(Self {
            gpu: gpu.clone(),
            setup,
            uniforms,
            state,
            solver,
            measurer,
            tallied: false,
            start_size,
            measured_candidates: 0.0,
            overruled_count: None,
            view: None,
            locator: Locator::default(),
        })
    }

    /// Makes all that `setup` needs before changing anything, so that a failure changes nothing.
    fn reconfigure(&mut self, setup: Setup) -> Result<()> {
        let gpu = &self.gpu;
        let setup = setup.running_edited_kernels(gpu);
        let plan = setup.plan(gpu)?;
        let rebuilt = plan != self.solver.plan;
        if rebuilt {
            // If the boids stayed sorted by cell, another search would get the coherent search's advantage.
            let unsort = self.setup.params.search == Search::Coherent && setup.params.search != Search::Coherent;
            let state = if unsort || setup.params.count != self.state.count {
                self.state.resized(gpu, &setup.params)?
            } else {
                self.state.clone()
            };
            let solver = Solver::new(gpu, plan, &state, self.uniforms.bindings())?;
            self.measurer = Measurer::new(gpu, state.count)?;
            // Scale the estimate until it is measured again, so that more boids or a wider search cannot make a batch
            // too long.
            let evenly = |plan: &Plan, count| plan.grid.candidates_within(self.start_size, count);
            self.measured_candidates *= evenly(&solver.plan, state.count) / evenly(&self.solver.plan, self.state.count);
            self.state = state;
            self.solver = solver;
        }
        self.uniforms.write(gpu, &setup, &self.solver.plan.grid);
        if rebuilt {
            self.solver.prime(gpu, &self.state);
        }
        let sight = |params: &Params| (Flock::new(params).radii_squared, params.field_of_view);
        if sight(&setup.params) != sight(&self.setup.params) {
            self.solver.abandon_slices();
        }
        self.setup = setup;
        self.tallied = false;
        Ok(())
    }

    fn search(&mut self, commands: &mut Commands<'_>, purpose: Purpose) -> Slice {
        let candidates =
            self.solver.plan.grid.candidates_within(self.start_size, self.state.count).max(self.measured_candidates);
        let candidates = candidates.max(solver::nearest::least_candidates(&self.setup.params));
        let slice = self.solver.advance(commands, &mut self.state, purpose, candidates);
        self.tallied |= slice.is_last;
        slice
    }

    /// The view, with all that it reads.
    fn view(&mut self) -> Result<(&mut View, Bindings<'_>)> {
        let params = &self.setup.params;
        let view = match self.view.take() {
            Some(view) => view.refitted(&self.gpu, params)?,
            None => View::new(&self.gpu, params)?,
        };
        Ok((self.view.insert(view), self.state.bind(self.uniforms.bindings(), self.state.current)))
    }
}

impl Simulation for Boids {
    fn apply(&mut self, scene: &Scene) -> Result<()> {
        self.reconfigure(Setup::new(scene, self.setup.lure)?)
    }

    fn step(&mut self, commands: &mut Commands<'_>) -> Result<Slice> {
        Ok(self.search(commands, Purpose::Step))
    }

    fn stepping(&self) -> Stepping<'_> {
        Stepping::Fixed(self.setup.params.dt)
    }

    fn state(&self) -> super::State<'_> {
        let parts =
            vec![Part::whole("boids", self.state.boids()), Part::whole("surroundings", &self.state.surroundings)];
        super::State { parts, notes: serde_json::Value::Null }
    }

    fn restore(&mut self, saved: &Saved) -> Result<()> {
        // The old solver has sorted other boids, and may be part way through a search.
        let solver = Solver::new(&self.gpu, self.solver.plan.clone(), &self.state, self.uniforms.bindings())?;
        saved.fill(&self.gpu, &self.state().parts)?;
        solver.prime(&self.gpu, &self.state);
        self.solver = solver;
        self.tallied = false;
        Ok(())
    }

    fn workgroups(&self) -> u32 {
        self.state.count.div_ceil(self.setup.params.block_size)
    }

    fn traffic(&self) -> super::Traffic<'_> {
        traffic::traffic(&self.setup.params, &self.solver.plan.grid)
    }

    fn notices(&self) -> Vec<String> {
        let params = &self.setup.params;
        let widening = self.solver.plan.widening;
        let widened = (widening > 1.0 && params.search != Search::Naive).then(|| {
            format!("Grid cells are {} times wider than asked, since narrower ones would take too much memory. The flock is the same.", rounded(widening.into()))
        });
        let overruled = self.overruled_count.map(|asked| {
            format!("The initial file has {} boids, so count = {asked} is not used.", grouped(params.count))
        });
        widened.into_iter().chain(overruled).collect()
    }

    fn adapter_limit(&self, key: &str) -> Option<u32> {
        match key {
            "count" => Some(state::largest_count(&self.gpu)),
            "block_size" => Some(self.gpu.largest_workgroup()),
            _ => None,
        }
    }

    fn editing(&self) -> Option<&dyn Editing> {
        Some(self)
    }

    fn editing_mut(&mut self) -> Option<&mut dyn Editing> {
        Some(self)
    }

    fn inspecting(&mut self) -> Option<&mut dyn Inspecting> {
        Some(self)
    }
}

impl Measuring for Boids {
    fn measures(&self) -> Vec<Measure> {
        let mut measures = measure::measures();
        if self.setup.params.counts_groups() {
            measures.extend(groups::measures());
        }
        measures
    }

    fn measure(&mut self, commands: &mut Commands<'_>) -> Result<Slice> {
        let slice =
            if self.tallied { Slice { work: 0, is_last: true } } else { self.search(commands, Purpose::Survey) };
        if slice.is_last {
            self.measurer.run(commands, self.state.bind(self.uniforms.bindings(), self.state.current))?;
        }
        Ok(slice)
    }

    fn instruments(&self) -> Vec<Readout<'_>> {
        let boids = (self.state.boids(), 0..u64::from(self.state.count) * size_of::<Boid>() as u64);
        std::iter::once(self.measurer.readout()).chain(self.setup.params.counts_groups().then_some(boids)).collect()
    }

    fn interpret(&mut self, readings: &[f32], _time: f64) -> Vec<f64> {
        let measured = measure::Measured::from_readings(readings);
        if self.setup.params.search != Search::Naive {
            self.measured_candidates = measured.candidates as f32;
        }
        let mut values = measured.values();
        if self.setup.params.counts_groups() {
            let boids = readings[size_of::<Sums>() / 4..].chunks_exact(size_of::<Boid>() / 4);
            values.extend(groups::measure(&self.setup.params, boids.map(Vec3::from_slice).collect()));
        }
        values
    }
}

impl Reporting for Boids {
    fn fields(&self) -> Result<Vec<(&'static str, Array)>> {
        let boids = self.state.read(&self.gpu)?;
        let field = |part: fn(&Boid) -> Vec3| Array {
            shape: vec![boids.len(), 3],
            values: boids.iter().flat_map(|boid| part(boid).to_array()).collect(),
        };
        Ok(vec![("position", field(|boid| boid.position)), ("velocity", field(|boid| boid.velocity))])
    }

    fn items_name(&self) -> &'static str {
        "boids"
    }

    fn items_in(&self, field: &Array) -> usize {
        field.shape[0]
    }
}

impl Drawing for Boids {
    fn bounds(&self) -> Bounds {
        let Params { half_width, flat, .. } = self.setup.params;
        Bounds { centre: Vec3::ZERO, radius: half_width * if flat { 0.98 } else { 1.72 }, aspect: 1.0, flat }
    }

    fn draw(&mut self, commands: &mut Commands<'_>, viewport: &mut Viewport, moment: Moment) -> Result<()> {
        let (view, flock) = self.view()?;
        view.draw(commands, viewport, flock, moment)
    }

    fn draws_from_read_back(&self) -> bool {
        self.setup.params.rides || self.view.as_ref().is_some_and(View::is_following)
    }

    fn under(&self, ray: &Ray) -> Option<[Vec3; 2]> {
        let drawn = self.view.as_ref().map_or(*ray, |view| view.as_drawn(*ray));
        Some([ray.at(ray.focus), drawn.at(drawn.focus)])
    }

    fn values_under(&mut self, ray: &Ray) -> Result<Option<PointValues>> {
        let drawn = self.view.as_ref().map_or(*ray, |view| view.as_drawn(*ray));
        let values = PointValues::of_place(&drawn, &self.bounds());
        Ok(values.map(|values| if drawn == *ray { values } else { PointValues { point: ray.at(ray.focus), ..values } }))
    }

    fn legend(&self) -> Option<Legend> {
        view::legend(&self.setup.params, self.view.as_ref().is_some_and(View::shows_search))
    }

    fn locate(&mut self, ids: &[u32]) -> Result<Vec<Vec3>> {
        // A ride is drawn with a camera of its own.
        if self.setup.params.rides {
            return Ok(Vec::new());
        }
        let flock = self.state.bind(self.uniforms.bindings(), self.state.current);
        self.locator.locate(&self.gpu, flock, self.state.count, ids)
    }

    fn marks(&self) -> Vec<Mark> {
        self.view.as_ref().map_or(Vec::new(), View::marks)
    }
}

impl Editing for Boids {
    fn use_tool(&mut self, tool: Option<(&str, Ray)>, edits: &mut Vec<Edit>) -> Result<()> {
        let tool = tool.map(|(id, ray)| (id, self.view.as_ref().map_or(ray, |view| view.as_drawn(ray))));
        let (lure, edit) = tool.map_or(Ok((None, None)), |(id, ray)| tools::effect(id, &ray, &self.setup.params))?;
        if lure != self.setup.lure {
            self.reconfigure(Setup { lure, ..self.setup.clone() })?;
        }
        edits.extend(edit);
        Ok(())
    }
}

impl Inspecting for Boids {
    fn probe(&mut self, ray: Option<Ray>) -> Result<()> {
        let gpu = self.gpu.clone();
        let (view, flock) = self.view()?;
        view.probe(&gpu, flock, ray)
    }

    fn inspection(&mut self) -> Result<Option<Inspection>> {
        self.view.as_mut().map_or(Ok(None), |view| view.inspection(&self.setup.params))
    }
}
