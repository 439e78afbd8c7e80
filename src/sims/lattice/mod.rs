//! Lattice Boltzmann flow on D3Q19: a wind tunnel, and the pores of rock.

pub(super) mod check;
mod derived;
mod geometry;
mod handling;
mod history;
mod instruments;
mod params;
mod pointer;
mod published;
mod reference;
mod report;
mod setup;
mod solver;
#[cfg(test)]
mod tests;
mod tools;
mod view;

use std::path::Path;

use glam::UVec3;

use self::derived::READINGS_PER_PASSAGE;
use self::geometry::stroke::{RAKE, Rake, STROKE, Stroke};
use self::geometry::{Geometry, Source, sealed_axis};
use self::history::History;
use self::instruments::{Instruments, Reading};
use self::params::{Initial, Params, Shapes};
use self::pointer::PointerReader;
use self::published::Case;
use self::setup::{Face, Setup, up_axis};
use self::solver::Solver;
use self::solver::layout::{self, Layout};
use self::solver::uniforms::Start;
use self::tools::{Brush, ToolState};
use self::view::{Lines, Look, Painter, Show, ViewParams, Volumes};
use super::{
    Body, Chart, Drag, Drawing, Editing, Ending, Entry, Fact, Figure, Measure, Measuring, Moment, NewValues, Part,
    PointValues, Readout, Reporting, Saved, Simulation, Slice, State, Stepping, Tool,
};
use crate::Result;
use crate::formats::npy::Array;
use crate::formats::{stl, vtk};
use crate::gpu::{Commands, Gpu};
use crate::platform::files;
use crate::render::{Bounds, Camera, Legend, Mark, Ray, Viewport};
use crate::scene::{Edit, Scene, Schema, Value};

const DEFAULT_SIZE: UVec3 = UVec3::splat(64);
/// A stream that starts suddenly sends a sound wave to the inlet, which puts kinks in the smoke. So the smoke waits
/// until the stream has crossed this share of the lattice.
const SMOKE_WAIT: f64 = 0.125;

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
        let is_mesh = stl::is_stl(bytes, files::length(path)) || files::has_ending(path, "stl");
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

impl Lattice {
    fn start(gpu: &Gpu, scene: &mut Scene, (geometry, setup, layout): (Geometry, Setup, Layout)) -> Result<Self> {
        scene.set("size", &Value::Extent(setup.size.into()).to_string())?;
        let params = Params::read(&scene.settings);
        let solver =
            Solver::new(gpu, &layout, &setup, &geometry, &Start::new(params.initial, &setup, geometry.obstacle))?;
        let stream = setup.inlet.filter(|&(_, speed)| params.initial == Initial::Inflow && speed > 0.0);
        let crossing = stream.map_or(0.0, |(side, speed)| f64::from(setup.size[side / 2]) / speed);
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
            steps_until_smoke: (SMOKE_WAIT * crossing) as u64,
            volumes: None,
            painter: None,
        };
        lattice.refresh_volumes(false)?;
        Ok(lattice)
    }

    /// The radius that Paint and Erase reach, in cells.
    fn brush_radius(&self) -> f32 {
        (self.brush.radius * self.setup.size[up_axis(self.setup.size)] as f32).max(1.0)
    }

    fn has_diverged(&self) -> bool {
        self.reading.runaway_cells > 0.0
    }

    /// A flow that has diverged is noise, so only its solids are shown.
    fn shown(&self) -> ViewParams {
        let solids_only = ViewParams { show: Show::Nothing, vortices: false, lines: Lines::None, ..self.view.clone() };
        if self.has_diverged() { solids_only } else { self.view.clone() }
    }

    fn look(&self) -> Look {
        Look::new(&self.gpu, &self.shown(), &self.setup, &self.edits, self.rms_speed())
    }

    /// Brings the volumes up to date with the settings, and makes them if smoke or a picture needs them.
    fn refresh_volumes(&mut self, for_picture: bool) -> Result<()> {
        self.refresh_look();
        if self.volumes.is_none() && (for_picture || self.view.lines == Lines::Smoke) {
            self.volumes = Some(Volumes::new(&self.gpu, &self.solver.memory, self.look())?);
        }
        Ok(())
    }

    fn refresh_look(&mut self) {
        let look = self.look();
        if let Some(volumes) = &mut self.volumes {
            volumes.set_look(&self.gpu, Look { smoke_age: volumes.smoke_age(), ..look });
        }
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

impl Measuring for Lattice {
    fn may_converge(&self) -> bool {
        self.params.converge.is_some() && !self.has_converged
    }

    fn steps_between_readings(&self) -> Option<u64> {
        self.coefficients().map(|_| (self.passage() / READINGS_PER_PASSAGE).max(1.0) as u64)
    }

    fn take_ending(&mut self) -> Option<Ending> {
        self.ending.take()
    }

    fn measures(&self) -> Vec<Measure> {
        self.measured().into_iter().map(|(measure, _)| measure).collect()
    }

    fn measure(&mut self, commands: &mut Commands<'_>) -> Result<Slice> {
        self.instruments.run(commands, self.solver.parity);
        Ok(Slice { work: 0, is_last: true })
    }

    fn instruments(&self) -> Vec<Readout<'_>> {
        self.instruments.buffers()
    }

    fn interpret(&mut self, readings: &[f32], time: f64) -> Vec<f64> {
        if !self.has_diverged() {
            self.reading = Reading::new(readings, self.setup.size);
            self.time = time;
            if time == 0.0 {
                // Nothing has bounced off a solid yet, so the populations there say nothing of a force.
                self.reading.force = glam::DVec3::ZERO;
            }
            if self.has_diverged() {
                self.ending = Some(Ending::BlownUp);
            } else {
                self.remember();
                // A run without pictures must update the look here, or the smoke would keep the pace of a fluid at
                // rest.
                self.refresh_look();
            }
        }
        if self.is_too_weak_for_halves() {
            self.ending = Some(Ending::Imprecise);
        }
        if self.may_converge()
            && self.ending.is_none()
            && !self.has_diverged()
            && self.params.converge.is_some_and(|within| self.settling.has_settled(self.changed_at, within))
        {
            self.has_converged = true;
            self.ending = Some(Ending::Converged);
        }
        self.measured().into_iter().map(|(_, value)| if self.has_diverged() { f64::NAN } else { value }).collect()
    }
}

impl Reporting for Lattice {
    fn facts(&self) -> Vec<(&'static str, serde_json::Value)> {
        self.summary()
    }

    fn account(&self) -> Option<(&'static str, Vec<Fact>)> {
        Some(("Lattice units", self.units()))
    }

    fn charts(&self) -> Vec<Chart> {
        self.live_charts()
    }

    fn fields(&self) -> Result<Vec<(&'static str, Array)>> {
        let (solids, cells) = (&self.geometry.solids, self.geometry.solids.cells() as usize);
        let (mut velocity, mut density, mut pressure) =
            (Vec::with_capacity(3 * cells), Vec::with_capacity(cells), Vec::with_capacity(cells));
        instruments::read_fluid(&self.gpu, &self.solver.memory, self.solver.parity, |part| {
            velocity.extend(part.iter().flat_map(|fluid| fluid.velocity.to_array()));
            density.extend(part.iter().map(|fluid| 1.0 + fluid.excess));
            pressure.extend(part.iter().map(|fluid| fluid.excess / 3.0));
        })?;
        let shape = [solids.size.z, solids.size.y, solids.size.x].map(|side| side as usize);
        let scalar = |values| Array { shape: shape.to_vec(), values };
        Ok(vec![
            ("velocity", Array { shape: [&shape[..], &[3]].concat(), values: velocity }),
            ("density", scalar(density)),
            ("pressure", scalar(pressure)),
            ("solid", scalar((0..cells).map(|cell| solids.at(cell).into()).collect())),
        ])
    }

    fn export(&self, fields: &[(&'static str, Array)], folder: &Path) -> Result<()> {
        files::write(&folder.join("flow.vti"), |out| vtk::write_image(out, fields, self.voxel_size.unwrap_or(1.0)))
    }
}

impl Drawing for Lattice {
    fn bounds(&self) -> Bounds {
        view::bounds(self.setup.size)
    }

    fn draw(&mut self, commands: &mut Commands<'_>, viewport: &mut Viewport, _: Moment) -> Result<()> {
        self.refresh_volumes(true)?;
        let (shown, painter) = (self.shown(), self.painter.take().map_or_else(|| Painter::new(&self.gpu), Ok)?);
        let painter = self.painter.insert(painter);
        if let Some(volumes) = &self.volumes {
            painter.draw(commands, viewport, volumes, &shown, self.solver.parity)?;
        }
        Ok(())
    }

    fn legend(&self) -> Option<Legend> {
        self.look().legend(&self.shown())
    }

    fn values_under(&mut self, ray: &Ray) -> Result<Option<PointValues>> {
        self.read_under(ray)
    }

    fn locate(&mut self, cells: &[u32]) -> Result<Vec<glam::Vec3>> {
        let size = self.setup.size;
        let corner = |cell: u32| glam::uvec3(cell % size.x, cell / size.x % size.y, cell / (size.x * size.y));
        Ok(cells.iter().map(|&cell| corner(cell).as_vec3() + 0.5).collect())
    }

    fn marks(&self) -> Vec<Mark> {
        let rake = Rake::placed(&self.edits);
        rake.map(|ends| Mark { points: ends.to_vec(), label: String::new(), colour: [255; 3] }).into_iter().collect()
    }
}

impl Editing for Lattice {
    fn edit_title(&self, edit: &Edit) -> Option<&'static str> {
        (edit.kind == STROKE.name).then(|| if Stroke::read(&edit.settings).erase { "Erased" } else { "Painted" })
    }

    fn tool_outline(&self, tool: &Tool, ray: &Ray) -> Option<Mark> {
        self.brush_outline(tool, ray)
    }

    fn figure(&self, edit: &Edit, _: &Camera) -> Option<Figure> {
        self.figure_of(edit)
    }

    fn dragged(&self, edit: &Edit, drag: &Drag) -> NewValues {
        self.keys_after(edit, drag).unwrap_or_default()
    }

    fn body(&self) -> Option<Body> {
        self.movable_body()
    }

    fn use_tool(&mut self, tool: Option<(&str, Ray)>, edits: &mut Vec<Edit>) -> Result<()> {
        let Some((id, ray)) = tool else {
            self.tool_state.let_go();
            return Ok(());
        };
        self.tool_state.draw(id, &ray, self.view.plane(self.setup.size), self.brush_radius(), edits)
    }
}
