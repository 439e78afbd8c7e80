//! Water on a terrain, with all that is built on it, measured in it and drawn of it.

mod pointing;
mod saved;
#[cfg(test)]
mod tests;
mod town;
#[cfg(test)]
mod town_tests;
mod waves;

use std::path::Path;

use super::buildings::Buildings;
use super::challenge::{Referee, STEPS_BETWEEN_READINGS};
use super::edits::{Cover, EditedTerrain, Town};
use super::instruments::{Hazard, Instruments, PlacedSection, PointerReader, Reading, SurfaceReader};
use super::shore::Shore;
use super::solver::initial::Basin;
use super::solver::ledger::Totals;
use super::solver::method::Method;
use super::solver::{Solver, exact_depths};
use super::terrain::grid::Grid;
use super::terrain::params::Ground;
use super::tools::picking::ToolContext;
use super::tools::{Brush, ToolState};
use super::town::{Drape, TownKeys};
use super::view::{self, Frame, Globe, Landscape, Relief, Show, Tracers, ViewParams};
use crate::Result;
use crate::formats::npy::Array;
use crate::formats::terrain::{Gap, Terrain};
use crate::gpu::{Bindings, Commands, Gpu};
use crate::platform::files;
use crate::render::{Bounds, Camera, Legend, Mark, Viewport};
use crate::scene::{Edit, Scene};
use crate::sims::{Challenge, Measure, Readout};

/// A world that has been worked out on the CPU, and is not yet on the GPU.
pub(crate) struct Plan {
    /// The terrain without its heights, which have moved to `edited`.
    pub(crate) terrain: Terrain,
    pub(crate) edited: EditedTerrain,
    pub(crate) basin: Basin,
    /// The still-water level at each side, before any fault slipped.
    still_levels: [f64; 4],
    drape: Drape,
}

impl Plan {
    /// `basin` has the terrain's bed. `sea` floods what the edits dig below it.
    pub(crate) fn new(mut terrain: Terrain, mut basin: Basin, scene: &Scene, sea: Option<f64>) -> Result<Self> {
        let outside = terrain.cells_in(Gap::Outside).map(|cell| cell as u32).collect();
        let keys = TownKeys::read(&scene.settings);
        let town = Town::new(Ground::read(&scene.settings).town(&terrain), &keys, &mut terrain)?;
        let drape = Drape::read(keys.image, &terrain)?;
        let bare = EditedTerrain::none(Grid::of(&terrain), std::mem::take(&mut terrain.heights), outside);
        let edited = bare.with_town(town.into()).with(&scene.edits)?;
        edited.build_on(&mut basin, sea);
        let still_levels = basin.still_levels();
        edited.slip_under(&mut basin);
        Ok(Self { terrain, edited, basin, still_levels, drape })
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
    /// The direction of north, in metres along x and y.
    north: glam::Vec2,
    drape: Drape,
    pub(crate) edited: EditedTerrain,
    /// See [`ToolContext::levels`].
    levels: Vec<f32>,
    pub(crate) relief: Relief,
    pub(crate) solver: Solver,
    pub(crate) instruments: Instruments,
    hazard: Hazard,
    /// The value of the key `hazard`.
    is_hazard_asked_for: bool,
    buildings: Buildings,
    /// The houses of generated land, as things that can be selected.
    presets: Vec<Edit>,
    referee: Option<Referee>,
    pub(crate) start_volume: f64,
    pub(crate) totals: Totals,
    tool_state: ToolState,
    pouring: Option<(f64, Cover)>,
    pub(crate) tracers: Option<Tracers>,
    /// The camera of the last picture, by which a globe is turned.
    camera: Option<Camera>,
    /// These are made when first needed, so that a run without pictures holds none of them.
    landscape: Option<Landscape>,
    surface_reader: Option<SurfaceReader>,
    pointer_reader: Option<PointerReader>,
}

impl World {
    /// `section` is a cross-section that the simulation itself adds before those of the scene.
    pub(crate) fn start(
        gpu: &Gpu,
        scene: &Scene,
        Plan { terrain, edited, basin, still_levels, drape }: Plan,
        (method, arrival_depth): (Method, f32),
        (shore, section): (Shore, Option<PlacedSection>),
    ) -> Result<Self> {
        let look = ViewParams::read(&scene.settings);
        let instruments = Instruments::new(gpu, &edited.grid, &scene.edits, (shore, section), None)?;
        let mut solver = Solver::new(gpu, &basin, method, arrival_depth)?;
        if !scene.edits.is_empty() || !edited.outside.is_empty() {
            solver.rest_at(still_levels)?;
            solver.touch(&edited.painted(), edited.outline())?;
            solver.set_inflows(&edited.inflows(None))?;
            solver.set_outside(&edited.outside)?;
        }
        let level = |cell: usize| if basin.depth[cell] > 0.0 { basin.level(cell) as f32 } else { f32::NEG_INFINITY };
        let levels: Vec<f32> = (0..basin.bed.len()).map(level).collect();
        let volume = basin.depth.iter().enumerate().map(|(cell, depth)| edited.grid.area_of(cell) * depth).sum();
        let mut world = Self {
            gpu: gpu.clone(),
            brush: Brush::read(&scene.settings),
            edits: scene.edits.clone(),
            relief: Relief::new(&solver.bed(), &levels, basin.depth.iter().copied().fold(0.0, f64::max) as f32),
            tracers: look.has_tracers().then(|| Tracers::new(gpu, &solver)).transpose()?,
            buildings: Buildings::new(gpu, &edited, shore)?,
            start_volume: volume,
            totals: Totals { volume, ..Totals::default() },
            has_terrain_file: Ground::read(&scene.settings).file.is_some(),
            north: terrain.north().as_vec2(),
            drape,
            hazard: Hazard::unrecorded(),
            is_hazard_asked_for: false,
            tool_state: ToolState::default(),
            pouring: None,
            camera: None,
            landscape: None,
            surface_reader: None,
            pointer_reader: None,
            presets: edited.presets()?,
            referee: Referee::new(scene, &edited)?,
            shore,
            look,
            terrain,
            edited,
            levels,
            solver,
            instruments,
        };
        world.average_if_needed()?;
        world.record_hazard_if_needed(&TownKeys::read(&scene.settings))?;
        Ok(world)
    }

    /// Adopts a scene's edits and view settings. Returns whether the edits had changed.
    pub(crate) fn apply(&mut self, scene: &Scene, method: Method, section: Option<PlacedSection>) -> Result<bool> {
        let (gpu, look) = (&self.gpu.clone(), ViewParams::read(&scene.settings));
        let town = TownKeys::read(&scene.settings);
        self.drape_if_changed(&town)?;
        let is_edited = scene.edits != self.edits;
        let prepare = || {
            let (grid, earlier) = (&self.edited.grid, Some(&self.instruments));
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
        let mut raised = 0.0;
        if let Some((edited, mut instruments)) = prepared {
            if self.referee.is_some() {
                raised = edited.raised_since(&self.edited);
            }
            // The edits are stored first, so that after a failure the earlier edits count as a change.
            self.edits.clone_from(&scene.edits);
            self.rebuild(edited)?;
            instruments.carry_on_from(&mut self.instruments)?;
            self.instruments = instruments;
        }
        if let Some(referee) = &mut self.referee {
            referee.review(scene, &self.edited, raised);
        }
        self.look = look;
        self.brush = Brush::read(&scene.settings);
        self.average_if_needed()?;
        self.record_hazard_if_needed(&town)?;
        Ok(is_edited)
    }

    /// Gives each cell a Manning's n of its own, or none if `roughness` is empty.
    pub(crate) fn set_roughness(&mut self, roughness: Vec<f32>) -> Result<()> {
        self.edited.set_roughness(roughness.into());
        self.rebuild(self.edited.with(&self.edits)?)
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
        self.surface_reader.iter_mut().for_each(SurfaceReader::expire);
        self.solver.set_inflows(&inflows)
    }

    pub(crate) fn globe(&self) -> Option<Globe> {
        let frame = Frame::new(&self.solver.domain, &self.relief, &self.look);
        Globe::new(&self.edited.grid, &frame, &self.look, self.camera.as_ref())
    }

    pub(crate) fn tool_context(&self) -> ToolContext<'_> {
        let domain = &self.solver.domain;
        let globe = self.globe();
        ToolContext {
            edited: &self.edited,
            globe,
            levels: &self.levels,
            surface: self.surface_reader.as_ref().and_then(|reader| reader.latest.as_ref()),
            site: self.referee.as_ref().map(|referee| referee.site),
            frame: Frame::new(domain, &self.relief, &self.look),
            is_map: self.look.show != Show::Landscape || globe.is_some(),
            deep: self.relief.deep(domain).into(),
            gravity: domain.gravity.into(),
            is_dispersive: self.solver.method.is_dispersive,
            surf: self.relief.surf.unwrap_or_default(),
        }
    }

    /// Call this after each step. It moves the tracers with the water, and records the hazard.
    pub(crate) fn after_step(&mut self, commands: &mut Commands<'_>) {
        self.referee.iter_mut().for_each(Referee::note_step);
        self.hazard.after_step(commands, &self.solver);
        if let Some(tracers) = &self.tracers {
            tracers.drift(commands, &self.solver);
        }
    }

    /// `shore` binds what the shore's shader reads.
    pub(crate) fn measure(&self, commands: &mut Commands<'_>, shore: Bindings<'_>) -> Result<()> {
        self.solver.measure(commands)?;
        let water = self.solver.bindings().and(shore);
        self.buildings.assess(commands, water.clone())?;
        self.instruments.read(commands, water, &self.solver)
    }

    /// The measures that come from what the scene has placed: its buildings, and then its gauges.
    pub(crate) fn measures(&self) -> impl Iterator<Item = Measure> {
        self.buildings.measure().into_iter().chain(self.instruments.measures())
    }

    /// The world's entries in `summary.json`, besides its measures.
    pub(crate) fn facts(&self) -> Vec<(&'static str, serde_json::Value)> {
        let buildings = (self.buildings.count > 0).then(|| ("buildings", self.buildings.count.into()));
        let challenge = self.challenge().map(|challenge| ("challenge", serde_json::json!(challenge)));
        [("cell_size", self.terrain.cell.to_vec().into())].into_iter().chain(buildings).chain(challenge).collect()
    }

    pub(crate) fn challenge(&self) -> Option<Challenge> {
        self.referee.as_ref().map(Referee::standing)
    }

    pub(crate) fn steps_between_readings(&self) -> Option<u64> {
        let for_challenge = self.referee.as_ref().map(|_| STEPS_BETWEEN_READINGS);
        for_challenge.into_iter().chain(self.instruments.has_spectrum().then(|| self.steps_that_resolve_waves())).min()
    }

    pub(crate) fn readouts(&self) -> [Readout<'_>; 5] {
        let ([sums, rain], [faces, cells]) = (self.solver.sums(), self.instruments.readings());
        [sums, rain, self.buildings.readings(), faces, cells]
    }

    /// Takes in the numbers of [`Self::readouts`]. Returns the values of [`Self::measures`], and the readings along
    /// each section.
    pub(crate) fn interpret(&mut self, readings: &[f32], time: f64) -> (Vec<f64>, Vec<Vec<Reading>>) {
        let (sums, rest) = readings.split_at(Totals::READINGS);
        let (damage, instruments) = rest.split_at(self.buildings.reading_count());
        self.buildings.interpret(damage);
        if let Some(referee) = &mut self.referee {
            referee.note_reading(self.buildings.flooded, time);
        }
        self.totals = self.solver.totals(sums, self.edited.grid.cell.element_product());
        self.relief.note(&self.totals);
        let flooded = (self.buildings.count > 0).then_some(self.buildings.flooded.into());
        let (values, sections) = self.instruments.interpret(instruments, time);
        (flooded.into_iter().chain(values).collect(), sections)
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
        Ok(names.into_iter().zip(planes).map(field).chain(self.wave_fields()?).chain(self.hazard_field()?).collect())
    }

    /// The height of the surface, or of the bed where it is dry.
    pub(crate) fn level(&self) -> Result<Array<f64>> {
        let [bed, water, _] = self.solver.read()?;
        let values = bed.iter().zip(exact_depths(&water)).map(|(&bed, depth)| f64::from(bed) + depth).collect();
        Ok(Array { shape: self.field([]).shape, values })
    }

    /// Warnings about the terrain, and about edits that do nothing.
    pub(crate) fn notices(&self) -> Vec<String> {
        [self.terrain.notices.clone(), self.edited.warnings(&self.edits), self.town_notices()].concat()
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
        self.camera = Some(viewport.camera);
        let (water, globe) = (self.solver.bindings().and(shore), self.globe());
        self.instruments.glance(commands, water.clone(), &self.solver.clock)?;
        let new_reader = || SurfaceReader::new(&self.gpu, self.edited.grid.size, self.shore);
        let reader = self.surface_reader.take().map_or_else(new_reader, Ok)?;
        self.surface_reader.insert(reader).refresh(commands, water.clone(), &self.edited.bed, time)?;
        let new_landscape = || Landscape::new(&self.gpu, self.shore, self.drape.image.as_ref());
        let landscape = self.landscape.take().map_or_else(new_landscape, Ok)?;
        if self.look.show == Show::Landscape || self.buildings.has_outlines {
            self.buildings.assess(commands, water.clone())?;
        }
        let water = match self.hazard.buffer().filter(|_| self.look.show == Show::Hazard) {
            Some(hazard) => water.with("peaks", hazard),
            None => water,
        };
        self.relief.has_late_hazard = self.hazard.is_late();
        let water = match &self.tracers {
            Some(tracers) => tracers.bind(water),
            None => water,
        };
        self.relief.note_rain(self.solver.method.heaviest_rain());
        self.relief.note_waves(&self.solver);
        let (domain, relief) = (&self.solver.domain, &self.relief);
        let landscape = self.landscape.insert(landscape);
        if let Some(globe) = globe {
            return landscape.draw_globe(commands, viewport, water, (domain, relief, &self.look), &globe, time);
        }
        landscape.draw(commands, viewport, water, &self.buildings, domain, relief, &self.look, time)
    }

    pub(crate) fn legend(&self) -> Option<Legend> {
        self.landscape.as_ref()?.legend()
    }

    pub(crate) fn marks(&self) -> Vec<Mark> {
        // Marks stand on the surface as it started, so that they neither bob nor depend on when a read-back arrives.
        let context = ToolContext { surface: None, ..self.tool_context() };
        let placed = if self.look.labels { context.marks(&self.instruments) } else { Vec::new() };
        let houses = if context.is_map { context.footprints(&self.buildings.is_flooded) } else { Vec::new() };
        houses
            .into_iter()
            .chain(self.zone_marks(&context))
            .chain(placed)
            .chain(self.tool_state.mark(&context))
            .collect()
    }
}
