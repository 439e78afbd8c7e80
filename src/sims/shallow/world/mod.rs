//! Water on a terrain, with all that is built on it, measured in it and drawn of it.

mod saved;

use std::path::Path;

use glam::Vec3;

use super::buildings::Buildings;
use super::edits::{BUILDING, Building, Cover, EditedTerrain, ROCK, SHAPE, Shape};
use super::instruments::{Instruments, PlacedSection, Reading};
use super::shore::Shore;
use super::solver::initial::{Basin, rim_of};
use super::solver::ledger::Totals;
use super::solver::method::Method;
use super::solver::{Solver, exact_depths};
use super::terrain::grid::Grid;
use super::terrain::params::Ground;
use super::tools::picking::ToolContext;
use super::tools::{Brush, ToolState, templates};
use super::view::{self, Frame, Landscape, Relief, Show, Tracers, ViewParams};
use crate::Result;
use crate::formats::npy::Array;
use crate::formats::terrain::{Gap, Terrain};
use crate::gpu::{Bindings, Commands, Gpu};
use crate::platform::files;
use crate::render::{Bounds, Legend, Mark, Ray, Viewport};
use crate::scene::{Edit, Scene};
use crate::sims::{Editing, Measure, Readout};

/// A world that has been worked out on the CPU, and is not yet on the GPU.
pub(crate) struct Plan {
    /// The terrain without its heights, which have moved to `edited`.
    pub(crate) terrain: Terrain,
    pub(crate) edited: EditedTerrain,
    pub(crate) basin: Basin,
    /// The still-water level at each side, before any fault slipped.
    still_levels: [f64; 4],
}

impl Plan {
    /// `basin` has the terrain's bed. `sea` floods what the edits dig below it.
    pub(crate) fn new(mut terrain: Terrain, mut basin: Basin, scene: &Scene, sea: Option<f64>) -> Result<Self> {
        let outside = terrain.cells_in(Gap::Outside).map(|cell| cell as u32).collect();
        let town = Ground::read(&scene.settings).town(&terrain);
        let bare = EditedTerrain::none(Grid::of(&terrain), std::mem::take(&mut terrain.heights), outside);
        let edited = bare.with_town(town.into()).with(&scene.edits)?;
        edited.build_on(&mut basin, sea);
        let still_levels = basin.still_levels();
        edited.slip_under(&mut basin);
        Ok(Self { terrain, edited, basin, still_levels })
    }
}

pub(crate) struct World {
    pub(crate) gpu: Gpu,
    shore: Shore,
    look: ViewParams,
    brush: Brush,
    edits: Vec<Edit>,
    /// The terrain without its heights, which are in `edited`.
    pub(crate) terrain: Terrain,
    has_terrain_file: bool,
    pub(crate) edited: EditedTerrain,
    /// See [`ToolContext::levels`].
    levels: Vec<f32>,
    pub(crate) relief: Relief,
    pub(crate) solver: Solver,
    pub(crate) instruments: Instruments,
    buildings: Buildings,
    pub(crate) start_volume: f64,
    pub(crate) totals: Totals,
    tool_state: ToolState,
    pouring: Option<(f64, Cover)>,
    pub(crate) tracers: Option<Tracers>,
    /// Made when first needed, so that a run without pictures holds none of it.
    landscape: Option<Landscape>,
}

impl World {
    /// `section` is a cross-section that the simulation itself adds before those of the scene.
    pub(crate) fn start(
        gpu: &Gpu,
        scene: &Scene,
        Plan { terrain, edited, basin, still_levels }: Plan,
        (method, arrival_depth): (Method, f32),
        (shore, section): (Shore, Option<PlacedSection>),
    ) -> Result<Self> {
        let look = ViewParams::read(&scene.settings);
        let instruments = Instruments::new(gpu, &edited.grid, &scene.edits, (shore, section), &[])?;
        let mut solver = Solver::new(gpu, &basin, method, arrival_depth)?;
        if !scene.edits.is_empty() || !edited.outside.is_empty() {
            solver.rest_at(still_levels)?;
            solver.touch(&edited.painted(), edited.outline())?;
            solver.set_inflows(&edited.inflows(None))?;
            solver.set_outside(edited.outside.len() as u32, &rim_of(edited.grid.size, &edited.outside))?;
        }
        let level = |cell: usize| if basin.depth[cell] > 0.0 { basin.level(cell) as f32 } else { f32::NEG_INFINITY };
        let levels: Vec<f32> = (0..basin.bed.len()).map(level).collect();
        let volume = edited.grid.cell.element_product() * basin.depth.iter().sum::<f64>();
        Ok(Self {
            gpu: gpu.clone(),
            brush: Brush::read(&scene.settings),
            edits: scene.edits.clone(),
            relief: Relief::new(&solver.bed(), &levels, basin.depth.iter().copied().fold(0.0, f64::max) as f32),
            tracers: look.has_tracers().then(|| Tracers::new(gpu, &solver)).transpose()?,
            buildings: Buildings::new(gpu, &edited, shore)?,
            start_volume: volume,
            totals: Totals { volume, ..Totals::default() },
            has_terrain_file: Ground::read(&scene.settings).file.is_some(),
            tool_state: ToolState::default(),
            pouring: None,
            landscape: None,
            shore,
            look,
            terrain,
            edited,
            levels,
            solver,
            instruments,
        })
    }

    /// Adopts a scene's edits and view settings. Returns whether the edits had changed.
    pub(crate) fn apply(&mut self, scene: &Scene, method: Method, section: Option<PlacedSection>) -> Result<bool> {
        let (gpu, look) = (&self.gpu.clone(), ViewParams::read(&scene.settings));
        let is_edited = scene.edits != self.edits;
        let prepare = || {
            let (grid, earlier) = (&self.edited.grid, &self.instruments.gauges);
            Ok((
                self.edited.with(&scene.edits)?,
                Instruments::new(gpu, grid, &scene.edits, (self.shore, section), earlier)?,
            ))
        };
        let prepared: Option<(EditedTerrain, Instruments)> = is_edited.then(prepare).transpose()?;
        if look.has_tracers() != self.tracers.is_some() {
            self.tracers = look.has_tracers().then(|| Tracers::new(gpu, &self.solver)).transpose()?;
        }
        self.solver.reconfigure(method)?;
        if let Some((edited, mut instruments)) = prepared {
            // The edits are stored first, so that after a failure the earlier edits count as a change.
            self.edits.clone_from(&scene.edits);
            self.rebuild(edited)?;
            instruments.carry_on_from(&mut self.instruments)?;
            self.instruments = instruments;
        }
        self.look = look;
        self.brush = Brush::read(&scene.settings);
        Ok(is_edited)
    }

    fn rebuild(&mut self, edited: EditedTerrain) -> Result<()> {
        let (touches, inflows) = (edited.changes_from(&self.edited), edited.inflows(self.pouring.as_ref()));
        let mut buildings = Buildings::new(&self.gpu, &edited, self.shore)?;
        if !touches.is_empty() {
            self.solver.touch(&touches, edited.outline())?;
            self.relief.dug_to(self.solver.bed().lowest);
        }
        buildings.carry_on_from(&self.buildings);
        self.buildings = buildings;
        self.edited = edited;
        self.solver.set_inflows(&inflows)
    }

    pub(crate) fn tool_context(&self) -> ToolContext<'_> {
        let domain = &self.solver.domain;
        ToolContext {
            edited: &self.edited,
            levels: &self.levels,
            frame: Frame::new(domain, &self.relief, &self.look),
            is_map: self.look.show != Show::Landscape,
            deep: self.relief.deep(domain).into(),
            gravity: domain.gravity.into(),
            surf: self.relief.surf.unwrap_or_default(),
        }
    }

    pub(crate) fn under(&self, ray: &Ray) -> Option<[Vec3; 2]> {
        let context = self.tool_context();
        let (place, _) = context.under(ray, &self.edited.bed)?;
        Some([context.drawn(&self.edited.bed, place), place.as_vec2().extend(0.0)])
    }

    /// Moves the tracers with the water. Call it after each step.
    pub(crate) fn drift(&self, commands: &mut Commands<'_>) {
        if let Some(tracers) = &self.tracers {
            tracers.drift(commands, &self.solver);
        }
    }

    /// `shore` binds what the shore's shader reads.
    pub(crate) fn measure(&self, commands: &mut Commands<'_>, shore: Bindings<'_>) -> Result<()> {
        self.solver.measure(commands)?;
        let water = self.solver.bindings().and(shore);
        self.buildings.assess(commands, water.clone())?;
        self.instruments.read(commands, water)
    }

    /// The measures that come from what the scene has placed: its buildings, and then its gauges.
    pub(crate) fn measures(&self) -> impl Iterator<Item = Measure> {
        self.buildings.measure().into_iter().chain(self.instruments.gauges.iter().map(|gauge| gauge.measure()))
    }

    /// The world's entries in `summary.json`, besides its measures.
    pub(crate) fn facts(&self) -> Vec<(&'static str, serde_json::Value)> {
        let buildings = (self.buildings.count > 0).then(|| ("buildings", self.buildings.count.into()));
        [("cell_size", self.terrain.cell.to_vec().into())].into_iter().chain(buildings).collect()
    }

    pub(crate) fn readouts(&self) -> [Readout<'_>; 3] {
        [self.solver.sums(), self.buildings.readings(), self.instruments.readings()]
    }

    /// Takes in the numbers of [`Self::readouts`]. Returns the values of [`Self::measures`], and the readings along
    /// each section.
    pub(crate) fn interpret(&mut self, readings: &[f32], time: f64) -> (Vec<f64>, Vec<Vec<Reading>>) {
        let (sums, rest) = readings.split_at(Totals::READINGS);
        let (damage, cells) = rest.split_at(self.buildings.reading_count());
        self.buildings.interpret(damage);
        self.totals = Totals::new(sums, &self.solver.domain, self.edited.grid.cell.element_product());
        self.relief.note(&self.totals);
        let flooded = (self.buildings.count > 0).then_some(self.buildings.flooded.into());
        (
            flooded.into_iter().chain(self.instruments.values(cells)).collect(),
            self.instruments.note_sections(cells, time),
        )
    }

    /// A field with the grid's shape.
    pub(crate) fn field(&self, values: impl IntoIterator<Item = f32>) -> Array {
        let [nx, ny] = self.terrain.size.map(|side| side as usize);
        Array { shape: vec![ny, nx], values: values.into_iter().collect() }
    }

    pub(crate) fn fields(&self) -> Result<Vec<(&'static str, Array)>> {
        let [bed, water, peaks] = self.solver.read()?;
        let cells = bed.len();
        let planes = std::iter::once(&bed[..]).chain(water.chunks(cells).take(3)).chain(peaks.chunks(cells));
        let names = ["bed", "depth", "discharge_x", "discharge_y", "max_depth", "arrival_time"];
        let value = |name: &str, value: f32| if name == "arrival_time" && value < 0.0 { -1.0 } else { value };
        let field = |(name, plane): (_, &[f32])| (name, self.field(plane.iter().map(|&raw| value(name, raw))));
        Ok(names.into_iter().zip(planes).map(field).collect())
    }

    /// The height of the surface, or of the bed where it is dry.
    pub(crate) fn level(&self) -> Result<Array<f64>> {
        let [bed, water, _] = self.solver.read()?;
        let values = bed.iter().zip(exact_depths(&water)).map(|(&bed, depth)| f64::from(bed) + depth).collect();
        Ok(Array { shape: self.field([]).shape, values })
    }

    /// Warnings about the terrain, and about edits that do nothing.
    pub(crate) fn notices(&self) -> Vec<String> {
        [self.terrain.notices.clone(), self.edited.warnings(&self.edits)].concat()
    }

    /// Writes the named fields as GeoTIFF maps that lie where the terrain does. They have no data outside the model.
    pub(crate) fn write_maps(&self, fields: &[(&'static str, Array)], names: &[&str], folder: &Path) -> Result<()> {
        fields.iter().filter(|(name, _)| names.contains(name)).try_for_each(|(name, map)| {
            let mut values = map.values.clone();
            self.edited.outside.iter().for_each(|&cell| values[cell as usize] = f32::NAN);
            files::write(&folder.join(format!("{name}.tif")), |out| self.terrain.encode_geotiff(&values, out))
        })
    }

    pub(crate) fn bounds(&self) -> Bounds {
        view::bounds(&self.solver.domain, &self.relief, &self.look)
    }

    pub(crate) fn draw(
        &mut self,
        commands: &mut Commands<'_>,
        viewport: &mut Viewport,
        shore: Bindings<'_>,
        time: f64,
    ) -> Result<()> {
        let water = self.solver.bindings().and(shore);
        self.instruments.glance(commands, water.clone(), &self.solver.clock)?;
        let landscape = self.landscape.take().map_or_else(|| Landscape::new(&self.gpu, self.shore), Ok)?;
        let water = match &self.tracers {
            Some(tracers) => tracers.bind(water),
            None => water,
        };
        let (domain, relief) = (&self.solver.domain, &self.relief);
        self.landscape.insert(landscape).draw(
            commands,
            viewport,
            water,
            &self.buildings,
            domain,
            relief,
            &self.look,
            time,
        )
    }

    pub(crate) fn legend(&self) -> Option<Legend> {
        self.landscape.as_ref()?.legend()
    }

    pub(crate) fn marks(&self) -> Vec<Mark> {
        let context = self.tool_context();
        let placed = if self.look.labels { context.marks(&self.instruments) } else { Vec::new() };
        let houses = if context.is_map { context.footprints(&self.buildings.is_flooded) } else { Vec::new() };
        houses.into_iter().chain(placed).chain(self.tool_state.mark(&context)).collect()
    }

    /// Does the work of [`Editing::use_tool`]. Returns whether any cell was given the bed of [`Self::edited`] again.
    pub(crate) fn apply_tool(&mut self, tool: Option<(&str, Ray)>, edits: &mut Vec<Edit>) -> Result<bool> {
        let mut tool_state = std::mem::take(&mut self.tool_state);
        let context = self.tool_context();
        let (splash, pouring) = (tool_state.act(tool, &context, &self.brush, edits)?, tool_state.pouring(&context));
        self.tool_state = tool_state;
        if !splash.is_empty() {
            self.solver.touch(&splash, self.solver.bed())?;
        }
        if pouring != self.pouring {
            self.solver.set_inflows(&self.edited.inflows(pouring.as_ref()))?;
            self.pouring = pouring;
        }
        Ok(!splash.is_empty())
    }
}

impl Editing for World {
    fn use_tool(&mut self, tool: Option<(&str, Ray)>, edits: &mut Vec<Edit>) -> Result<()> {
        self.apply_tool(tool, edits).map(drop)
    }

    fn templates(&self) -> Result<Vec<(&'static str, Edit)>> {
        templates::common(&self.tool_context())
    }

    fn edit_title(&self, edit: &Edit) -> Option<&'static str> {
        (edit.kind == SHAPE.name).then(|| Shape::read(&edit.settings).title())
    }

    fn edit_marks(&self, edit: &Edit) -> Vec<Mark> {
        if edit.kind == BUILDING.name {
            return vec![self.tool_context().building_pin(&Building::read(&edit.settings))];
        }
        let is_shape = [SHAPE.name, ROCK.name].contains(&edit.kind);
        if is_shape { self.tool_context().outline(&Shape::read(&edit.settings)) } else { Vec::new() }
    }
}
