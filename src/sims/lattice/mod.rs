//! Lattice Boltzmann flow on D3Q19: a wind tunnel, and the pores of rock.

pub(super) mod check;
mod derived;
mod drawing;
mod geometry;
mod handling;
mod history;
mod instruments;
mod measuring;
mod params;
mod pointer;
mod published;
mod reference;
mod report;
mod results;
mod setup;
mod solver;
#[cfg(test)]
mod tests;
mod tools;
mod view;

use glam::UVec3;

use self::geometry::stroke::{RAKE, STROKE};
use self::geometry::{Geometry, Source, sealed_axis};
use self::history::History;
use self::instruments::{Instruments, Reading};
use self::params::{Initial, Params, Shapes};
use self::pointer::PointerReader;
use self::published::Case;
use self::setup::{Face, Setup};
use self::solver::Solver;
use self::solver::layout::{self, Layout};
use self::solver::uniforms::Start;
use self::tools::{Brush, ToolState};
use self::view::{Lines, Painter, ViewParams, Volumes};
use super::{Editing, Ending, Entry, Part, Saved, Simulation, Slice, State, Stepping};
use crate::Result;
use crate::formats::stl;
use crate::gpu::{Commands, Gpu};
use crate::platform::files;
use crate::scene::{Edit, Scene, Schema, Value};

const DEFAULT_SIZE: UVec3 = UVec3::splat(64);
/// A stream that starts suddenly sends a sound wave to the inlet, which puts kinks in the smoke. So the smoke waits
/// until the stream has crossed this share of the lattice.
const SMOKE_WAIT: f64 = 0.125;
/// After the stream has crossed the lattice this many times, the wake has formed and the first smoke has left.
const START_UP: f64 = 1.25;

pub(super) static ENTRY: Entry = Entry {
    schema: Schema {
        simulation: "lattice",
        params: &[Params::declared, Shapes::declared, params::face_params, ViewParams::declared, Brush::declared],
        edits: &[STROKE, RAKE],
    },
    title: "Wind tunnel and porous rock",
    how_it_works: include_str!("../../../assets/how/lattice.txt"),
    units: ["cells", "steps"],
    tools: tools::TOOLS,
    controls: &["quality", "reynolds", "viscosity", "geometry.body", "view.show", "view.position", "view.lines"],
    probe_help: "",
    opens: |path, bytes| {
        if geometry::is_volume(path, bytes) {
            return Some(Scene::around_file(
                &ENTRY.schema,
                path,
                "geometry.file",
                include_str!("../../../assets/bare-volume.toml"),
            ));
        }
        let is_mesh = stl::is_stl(bytes, files::length(path))
            || files::has_ending(path, "stl")
            || crate::formats::obj::is_obj(path, bytes);
        is_mesh.then(|| {
            Scene::around_file(&ENTRY.schema, path, "geometry.file", include_str!("../../../assets/bare-mesh.toml"))
        })
    },
    capacity: layout::capacity,
    load: |gpu, scene| {
        let loaded = load(gpu, scene)?;
        Ok(Box::new(|gpu, scene| Ok(Box::new(Lattice::start(gpu, scene, loaded)?))))
    },
};

/// The part of starting that needs no GPU.
fn load(gpu: &Gpu, scene: &Scene) -> Result<(Geometry, Setup, Layout)> {
    let (params, shapes) = (Params::read(&scene.settings), Shapes::read(&scene.settings));
    let asked = params.size.map(UVec3::from);
    let (size, fits) = (asked.unwrap_or(DEFAULT_SIZE), |size| layout::check_size(gpu, size, &params));
    let source = Source::read(&shapes, asked, size, &fits)?;
    let size = source.size().unwrap_or(size);
    fits(size)?;
    let geometry = Geometry::new(source, size, shapes, &scene.edits)?;
    let setup = Setup::new(&scene.settings, size, &geometry.outline)?;
    let layout = Layout::new(gpu, &params, &setup, &geometry.solids)?;
    Ok((geometry, setup, layout))
}

struct Lattice {
    gpu: Gpu,
    params: Params,
    view: ViewParams,
    brush: Brush,
    voxel_size: Option<f64>,
    edits: Vec<Edit>,
    geometry: Geometry,
    setup: Setup,
    /// The axis along which the fluid is driven, if the solids leave it no way through.
    sealed: Option<usize>,
    solver: Solver,
    instruments: Instruments,
    /// The latest reading, and its time.
    reading: Reading,
    time: f64,
    drags: History,
    lifts: History,
    strouhals: History,
    /// The history of the quantity that decides whether the flow has converged, and the time at which the flow's
    /// settings last changed.
    settling: History,
    changed_at: f64,
    has_converged: bool,
    ending: Option<Ending>,
    tool_state: ToolState,
    pointer_reader: PointerReader,
    steps_until_smoke: u64,
    /// Made when smoke or a picture first needs them.
    volumes: Option<Volumes>,
    painter: Option<Painter>,
}

fn instruments(gpu: &Gpu, solver: &Solver, setup: &Setup, params: &Params) -> Result<Instruments> {
    Instruments::new(gpu, &solver.memory, setup, matches!(params.reference, Case::Channel | Case::Cavity))
}

/// The steps in which a stream that starts suddenly crosses the lattice, or zero if there is no such stream.
fn crossing_time(params: &Params, setup: &Setup) -> f64 {
    let stream = setup.inlet.filter(|&(_, speed)| params.initial == Initial::Inflow && speed > 0.0);
    stream.map_or(0.0, |(side, speed)| f64::from(setup.size[side / 2]) / speed)
}

impl Lattice {
    fn start(gpu: &Gpu, scene: &mut Scene, (geometry, setup, layout): (Geometry, Setup, Layout)) -> Result<Self> {
        scene.set("size", &Value::Extent(setup.size.into()).to_string())?;
        let params = Params::read(&scene.settings);
        let solver =
            Solver::new(gpu, &layout, &setup, &geometry, &Start::new(params.initial, &setup, geometry.obstacle))?;
        let steps_until_smoke = (SMOKE_WAIT * crossing_time(&params, &setup)) as u64;
        let mut lattice = Self {
            gpu: gpu.clone(),
            view: ViewParams::read(&scene.settings),
            brush: Brush::read(&scene.settings),
            voxel_size: Shapes::read(&scene.settings).voxel_size,
            edits: scene.edits.clone(),
            instruments: instruments(gpu, &solver, &setup, &params)?,
            sealed: sealed_axis(&setup, &geometry.solids),
            params,
            geometry,
            setup,
            solver,
            reading: Reading::default(),
            time: 0.0,
            drags: History::default(),
            lifts: History::default(),
            strouhals: History::default(),
            settling: History::default(),
            changed_at: 0.0,
            has_converged: false,
            ending: None,
            tool_state: ToolState::default(),
            pointer_reader: PointerReader::default(),
            steps_until_smoke,
            volumes: None,
            painter: None,
        };
        lattice.refresh_volumes(false)?;
        Ok(lattice)
    }

    fn has_diverged(&self) -> bool {
        self.reading.runaway_cells > 0.0
    }

    /// Gives the solver other faces, settings or solids. After a failure it carries on as it was.
    fn reconfigure(&mut self, params: &Params, setup: &Setup, changed: Option<&Geometry>) -> Result<()> {
        let (gpu, geometry) = (&self.gpu, changed.unwrap_or(&self.geometry));
        if self.solver.can_follow(setup, changed.is_some()) {
            let has_same_openings = setup.faces.map(Face::is_open) == self.setup.faces.map(Face::is_open);
            let new_instruments =
                (!has_same_openings).then(|| instruments(gpu, &self.solver, setup, params)).transpose()?;
            self.solver.follow(setup, geometry, changed.is_some())?;
            if let Some(new_instruments) = new_instruments {
                self.instruments = new_instruments;
            }
        } else {
            let layout = Layout::new(gpu, params, setup, &geometry.solids)?;
            let solver =
                Solver::new(gpu, &layout, setup, geometry, &Start::new(params.initial, setup, geometry.obstacle))?;
            self.instruments = instruments(gpu, &solver, setup, params)?;
            self.solver = solver;
            self.volumes = None;
        }
        self.sealed = sealed_axis(setup, &geometry.solids);
        self.changed_at = self.time;
        self.has_converged = false;
        Ok(())
    }
}

impl Simulation for Lattice {
    fn apply(&mut self, scene: &Scene) -> Result<()> {
        let (params, shapes, view) =
            (Params::read(&scene.settings), Shapes::read(&scene.settings), ViewParams::read(&scene.settings));
        let (voxel_size, changed) = (shapes.voxel_size, self.geometry.changed(shapes, &scene.edits)?);
        let setup = Setup::new(&scene.settings, self.setup.size, &changed.as_ref().unwrap_or(&self.geometry).outline)?;
        // A stroke outside the lattice, or one that erases fluid, must not disturb the flow.
        let other_solids = changed.as_ref().filter(|new| new.solids != self.geometry.solids);
        let solids_changed = other_solids.is_some();
        if solids_changed || setup != self.setup {
            self.reconfigure(&params, &setup, other_solids)?;
        }
        if let Some(volumes) =
            self.volumes.as_ref().filter(|_| (view.lines, view.line_count) != (self.view.lines, self.view.line_count))
        {
            volumes.clear_smoke(&self.gpu);
        }
        self.has_converged &= params.converge == self.params.converge;
        if let Some(geometry) = changed {
            self.geometry = geometry;
        }
        self.params = params;
        self.setup = setup;
        self.view = view;
        self.voxel_size = voxel_size;
        self.brush = Brush::read(&scene.settings);
        self.edits = scene.edits.clone();
        self.refresh_volumes(false)?;
        if solids_changed {
            if let Some(painter) = &mut self.painter {
                painter.solids_changed();
            }
            if let Some(volumes) = &self.volumes {
                volumes.round_solids(&self.gpu, &self.solver.memory)?;
            }
        }
        Ok(())
    }

    fn step(&mut self, commands: &mut Commands<'_>) -> Result<Slice> {
        let slice = self.solver.step(commands);
        if self.steps_until_smoke > 0 {
            self.steps_until_smoke -= 1;
        } else if let Some(volumes) = self.volumes.as_mut().filter(|_| self.view.lines == Lines::Smoke) {
            volumes.carry_smoke(commands, self.solver.parity);
        }
        Ok(slice)
    }

    fn stepping(&self) -> Stepping<'_> {
        Stepping::Fixed(1.0)
    }

    fn start_up_time(&self) -> f64 {
        START_UP * crossing_time(&self.params, &self.setup)
    }

    fn state(&self) -> State<'_> {
        let slabs = self.solver.memory.slabs.iter().enumerate();
        let slabs = slabs.map(|(number, slab)| Part::whole(format!("slab {number}"), &slab.populations));
        let smoke = self.volumes.iter().map(|volumes| Part::optional("smoke", &volumes.smoke));
        let notes = serde_json::json!({
            "is_odd": self.solver.parity == 1,
            "changed_at": self.changed_at,
            "steps_until_smoke": self.steps_until_smoke,
            "histories": [&self.drags, &self.lifts, &self.strouhals, &self.settling],
        });
        State { parts: slabs.chain(smoke).collect(), notes }
    }

    fn restore(&mut self, saved: &Saved) -> Result<()> {
        let (is_odd, changed_at, histories): (bool, _, _) =
            (saved.note("is_odd")?, saved.note("changed_at")?, saved.note("histories")?);
        saved.fill(&self.gpu, &self.state().parts)?;
        [self.drags, self.lifts, self.strouhals, self.settling] = histories;
        self.solver.parity = is_odd.into();
        self.changed_at = changed_at;
        // In the snapshots of an earlier release, the smoke did not wait.
        self.steps_until_smoke = saved.note("steps_until_smoke").unwrap_or(0);
        self.has_converged = false;
        self.reading.runaway_cells = 0.0;
        self.ending = None;
        Ok(())
    }

    fn pin(&self, scene: &mut Scene) -> Result<()> {
        scene.set("slabs", &self.solver.memory.slabs.len().to_string())
    }

    fn workgroups(&self) -> u32 {
        self.solver.workgroups()
    }

    fn traffic(&self) -> super::Traffic<'_> {
        self.solver.traffic(self.geometry.fluid_cells)
    }

    fn diagnosis(&self) -> String {
        if self.is_too_weak_for_halves() {
            return "In f16 a step's push is partly rounded away, so this flow has stalled short of its true speed. Set precision = f32".into();
        }
        let cure = if self.setup.speed.is_none() {
            "Lower the force or the pressure drop, or raise the viscosity"
        } else if self.setup.inlet.is_some() && self.geometry.outline.has_solids && self.geometry.obstacle.is_none() {
            "The fluid is much faster in the pores than at the inlet. Lower the inflow"
        } else if self.setup.smagorinsky < 0.1 {
            "Lower the Reynolds number, or set smagorinsky = 0.17 with collision = regularised"
        } else {
            "Lower the inflow, give the fluid more room round the solids, or add a sponge"
        };
        format!(
            "Somewhere the fluid outran the lattice's speed of sound, which the method cannot follow. {cure}, and start again"
        )
    }

    fn notices(&self) -> Vec<String> {
        self.geometry.notices.iter().cloned().chain(self.cautions()).collect()
    }

    fn adapter_limit(&self, key: &str) -> Option<u32> {
        (key == "block_size").then(|| self.gpu.largest_workgroup())
    }

    fn editing(&self) -> Option<&dyn Editing> {
        Some(self)
    }

    fn editing_mut(&mut self) -> Option<&mut dyn Editing> {
        Some(self)
    }
}
