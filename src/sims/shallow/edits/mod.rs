//! What a scene's shapes, buildings and faults make of its terrain.
//!
//! The bed is worked out afresh from the terrain after every change, so any edit can be taken away
//! or altered. Only the cells that differ go to the GPU.

mod building;
mod fault;
mod floor_plan;
mod okada;
mod shape;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use self::building::{BUILDING, Building, FLOOD_DEPTH, FOUNDATIONS, PlacedBuilding, Town};
pub(crate) use self::fault::{FAULT, Fault, Rupture, magnitude_of_length};
pub(crate) use self::shape::{COORDINATES, Cover, Earthwork, Form, ROCK, SHAPE, Shape, near_path};
use super::solver::initial::{Basin, BedOutline, split_depth};
use super::solver::uniforms::{Inflow, Touch};
use super::solver::{OUTSIDE, UNSET};
use super::terrain::grid::Grid;
use crate::Result;
use crate::scene::Edit;

/// A terrain together with the shapes and faults that a scene builds on it.
pub(crate) struct EditedTerrain {
    pub(crate) grid: Grid,
    /// The heights before any edit.
    pub(crate) terrain: Arc<Vec<f32>>,
    /// The cells that are no part of the model, in order.
    pub(crate) outside: Arc<[u32]>,
    /// Manning's n for each cell before any edit. This is empty if the whole terrain has the same.
    roughness: Arc<[f32]>,
    town: Arc<Town>,
    /// The houses of generated land, then the scene's buildings, and then those from a file of outlines.
    pub(crate) buildings: Vec<PlacedBuilding>,
    pub(crate) shapes: Vec<(Shape, Arc<Cover>)>,
    /// What each of the shapes has done to the bed.
    pub(crate) earthworks: Vec<Earthwork>,
    /// The cells of the walls that follow the ground.
    pub(crate) wall_cells: Vec<u32>,
    pub(crate) faults: Vec<(Fault, Arc<Rupture>)>,
    /// The bed with its shapes, before any fault slips.
    built: Arc<Vec<f32>>,
    /// The bed with its shapes, after the faults have slipped.
    pub(crate) bed: Arc<Vec<f32>>,
    /// Manning's n for each cell. This is empty if all cells have the same, and none is outside the model.
    manning: Vec<f32>,
    /// For each cell, how far the bed lies above the rock that was built, or infinity. Buildings count as rock. This
    /// is empty if there is neither.
    over_rock: Vec<f32>,
}

impl EditedTerrain {
    /// The terrain with no edits.
    pub(crate) fn none(grid: Grid, heights: Vec<f32>, outside: Arc<[u32]>) -> Self {
        let terrain = Arc::new(heights);
        let (town, buildings, shapes, earthworks, wall_cells, faults, manning, over_rock) = Default::default();
        let [built, bed] = [Arc::clone(&terrain), Arc::clone(&terrain)];
        Self {
            grid,
            terrain,
            outside,
            roughness: Arc::default(),
            town,
            buildings,
            shapes,
            earthworks,
            wall_cells,
            faults,
            built,
            bed,
            manning,
            over_rock,
        }
    }

    /// Gives the terrain buildings of its own, which [`Self::with`] builds together with the edits.
    pub(crate) fn with_town(self, town: Arc<Town>) -> Self {
        Self { town, ..self }
    }

    /// Gives each cell a roughness of its own, or none if `roughness` is empty. [`Self::with`] paints the shapes over it.
    pub(crate) fn set_roughness(&mut self, roughness: Arc<[f32]>) {
        self.roughness = roughness;
    }

    /// The bare terrain on which the same edits would make this `bed`.
    pub(crate) fn under(&self, bed: &[f32], keeps_outside: bool) -> Self {
        let heights = (0..bed.len()).map(|cell| bed[cell] - (self.bed[cell] - self.terrain[cell])).collect();
        let bare =
            Self::none(self.grid, heights, if keeps_outside { Arc::clone(&self.outside) } else { Arc::default() });
        Self { roughness: Arc::clone(&self.roughness), ..bare }.with_town(Arc::clone(&self.town))
    }

    /// The same terrain with these edits in place of the present ones. The cells and lifts of unchanged edits are
    /// reused.
    pub(crate) fn with(&self, edits: &[Edit]) -> Result<Self> {
        fn known<K: PartialEq, V>(list: &[(K, Arc<V>)], key: &K) -> Option<Arc<V>> {
            list.iter().find(|(other, _)| other == key).map(|(_, value)| Arc::clone(value))
        }
        let (grid, mut shapes, mut faults) = (self.grid, Vec::new(), Vec::new());
        for kind in [SHAPE, ROCK] {
            for (number, shape) in (1..).zip(kind.among(edits).map(Shape::read)) {
                let cover = known(&self.shapes, &shape).map_or_else(|| shape.cover(&grid).map(Arc::new), Ok);
                shapes
                    .push((shape, cover.map_err(|error| error.at(format_args!("[[{}]] number {number}", kind.name)))?));
            }
        }
        for (number, fault) in (1..).zip(FAULT.among(edits).map(Fault::read)) {
            let rupture = known(&self.faults, &fault).map_or_else(|| fault.rupture(&grid).map(Arc::new), Ok);
            faults.push((fault, rupture.map_err(|error| error.at(format_args!("[[fault]] number {number}")))?));
        }

        let (mut bed, mut manning) = (Arc::clone(&self.terrain), self.roughness.to_vec());
        let (mut earthworks, mut feet) = (Vec::new(), BTreeMap::new());
        for (shape, cover) in &shapes {
            earthworks.push(shape.reshape(&grid, cover, Arc::make_mut(&mut bed).as_mut_slice(), &mut feet));
            if let Some(roughness) = shape.manning {
                manning.resize(grid.cells(), UNSET);
                cover.iter().for_each(|&(cell, _)| manning[cell as usize] = roughness);
            }
        }
        let wall_cells = feet.into_keys().collect();
        let mut over_rock = Vec::new();
        for (rock, cover) in &shapes[SHAPE.among(edits).count()..] {
            over_rock.resize(grid.cells(), f32::INFINITY);
            for cell in cover.iter().map(|&(cell, _)| cell as usize) {
                // Where the ground is above its crest, a wall lies buried.
                over_rock[cell] = over_rock[cell].min(rock.crest.map_or(0.0, |crest| (bed[cell] - crest).max(0.0)));
            }
        }
        let buildings = self.place_buildings(edits, &bed)?;
        for building in &buildings {
            over_rock.resize(grid.cells(), f32::INFINITY);
            let bed = Arc::make_mut(&mut bed);
            for cell in building.cover() {
                bed[cell] = bed[cell].max(building.eaves());
                over_rock[cell] = 0.0;
            }
        }
        for &cell in self.outside.iter() {
            manning.resize(grid.cells(), UNSET);
            manning[cell as usize] = OUTSIDE;
        }
        let built = Arc::clone(&bed);
        for (_, rupture) in &faults {
            Arc::make_mut(&mut bed).iter_mut().zip(&rupture.lift).for_each(|(bed, lift)| *bed += lift);
        }
        let (terrain, outside, town) = (Arc::clone(&self.terrain), Arc::clone(&self.outside), Arc::clone(&self.town));
        Ok(Self {
            grid,
            terrain,
            outside,
            roughness: Arc::clone(&self.roughness),
            town,
            buildings,
            shapes,
            earthworks,
            wall_cells,
            faults,
            built,
            bed,
            manning,
            over_rock,
        })
    }

    fn place_buildings(&self, edits: &[Edit], bed: &[f32]) -> Result<Vec<PlacedBuilding>> {
        let place = |keys: Building| PlacedBuilding::new(keys, &self.grid, bed);
        let placed: Vec<Building> = BUILDING.among(edits).map(Building::read).collect();
        let kept =
            (1..).zip(&self.town.houses).filter(|&(number, _)| placed.iter().all(|keys| keys.replaces != Some(number)));
        let of_scene = (1..).zip(placed.iter().cloned()).filter(|(_, keys)| !keys.is_removed).map(|(number, keys)| {
            place(keys).map_err(|error| error.at(format_args!("[[{}]] number {number}", BUILDING.name)))
        });
        let outlined = self.town.outlined.iter();
        let outlined =
            outlined.map(|(keys, plan)| PlacedBuilding::with_plan(keys.clone(), Arc::clone(plan), &self.grid, bed));
        kept.map(|(_, keys)| place(keys.clone())).chain(of_scene).chain(outlined.map(Ok)).collect()
    }

    /// Does the work of `Editing::presets`.
    pub(crate) fn presets(&self) -> Result<Vec<Edit>> {
        (1..).zip(&self.town.houses).map(|(number, house)| house.as_preset(number)).collect()
    }

    /// What a shape has done to the bed, if it is one of [`Self::shapes`].
    pub(crate) fn earthwork_of(&self, shape: &Shape) -> Option<Earthwork> {
        self.shapes.iter().position(|(own, _)| own == shape).map(|number| self.earthworks[number])
    }

    /// The cubic metres by which shapes and buildings stand higher here than in `earlier`.
    pub(crate) fn raised_since(&self, earlier: &Self) -> f64 {
        let rises = self.built.iter().zip(earlier.built.iter()).map(|(now, before)| f64::from(now - before).max(0.0));
        rises.enumerate().map(|(cell, rise)| self.grid.area_of(cell) * rise).sum()
    }

    /// How far the faults have lifted a cell.
    pub(crate) fn lift(&self, cell: usize) -> f32 {
        self.bed[cell] - self.built[cell]
    }

    /// A warning for each edit that does nothing. `edits` must be the list that this was made from.
    pub(crate) fn warnings(&self, edits: &[Edit]) -> Vec<String> {
        let (x, y) = (self.grid.span(0), self.grid.span(1));
        let shapes = [SHAPE, ROCK]
            .into_iter()
            .flat_map(|kind| (1..=kind.among(edits).count()).map(move |number| (kind.name, number)));
        let covers_nothing = |cover: &Cover| cover.iter().all(|&(cell, _)| self.is_outside(cell as usize));
        let shapes = shapes.zip(&self.shapes).filter(|(_, (_, cover))| covers_nothing(cover)).map(|((kind, number), _)| {
            format!(
                "[[{kind}]] number {number} covers no cell of the model, so it does nothing. It is smaller than a cell, or lies off the terrain, whose x runs {x}, and whose y runs {y}."
            )
        });
        let faults = (1..).zip(&self.faults).filter(|(_, (_, rupture))| !rupture.lies_under(&self.grid)).map(|(number, _)| {
            format!("[[fault]] number {number} lies off the terrain, so it lifts little or nothing. The terrain's x runs {x}, and its y runs {y}.")
        });
        let unused = (1..)
            .zip(&self.faults)
            .filter_map(|(number, (fault, _))| Some(format!("[[fault]] number {number} {}.", fault.unused_keys()?)));
        shapes.chain(faults).chain(unused).collect()
    }

    pub(crate) fn outline(&self) -> BedOutline {
        BedOutline::of(&self.bed, self.grid.size, self.grid.cell.as_vec2())
    }

    /// The thickness of sand in a cell whose bare terrain has `in_terrain` of it. Shapes add and dig sand, and rock
    /// replaces it.
    pub(crate) fn sand(&self, cell: usize, in_terrain: f32) -> f32 {
        let heaped = self.built[cell] - self.terrain[cell];
        (in_terrain + heaped).max(0.0).min(self.over_rock.get(cell).copied().unwrap_or(f32::INFINITY))
    }

    /// The part of the faults' lift that the bed is too coarse to hold in f32. It goes into the water's depth instead,
    /// so that the surface rises by the whole lift.
    fn lift_left_out(&self, cell: usize) -> f64 {
        let lift: f64 = self.faults.iter().map(|(_, rupture)| f64::from(rupture.lift[cell])).sum();
        f64::from(self.built[cell]) + lift - f64::from(self.bed[cell])
    }

    pub(crate) fn is_outside(&self, cell: usize) -> bool {
        self.manning.get(cell) == Some(&OUTSIDE)
    }

    /// A touch that gives a cell its bed and roughness, and leaves its water unchanged.
    pub(crate) fn touch(&self, cell: usize) -> Touch {
        let manning = self.manning.get(cell).copied().unwrap_or(UNSET);
        Touch { cell: cell as u32, bed: self.bed[cell], manning, fill: UNSET, added: 0.0 }
    }

    /// The cells that shapes fill with water, each with its depth before the faults slip. Later shapes come last.
    fn fillings<'a>(&'a self, wanted: impl Fn(&Shape) -> bool + 'a) -> impl Iterator<Item = (usize, f64)> + 'a {
        let levels = self.shapes.iter().filter(move |(shape, _)| wanted(shape));
        levels.filter_map(|(shape, cover)| Some((shape.level?, cover))).flat_map(move |(level, cover)| {
            let cells = cover.iter().map(|&(cell, _)| cell as usize).filter(|&cell| !self.is_outside(cell));
            cells.map(move |cell| (cell, (level - f64::from(self.built[cell])).max(0.0)))
        })
    }

    /// Builds the shapes on a basin that has the terrain's bed. Its water keeps its level, and `sea` floods
    /// what is dug below it.
    pub(crate) fn build_on(&self, basin: &mut Basin, sea: Option<f64>) {
        for cell in (0..self.grid.cells()).filter(|&cell| self.built[cell] != self.terrain[cell]) {
            let level = sea.or((basin.depth[cell] > 0.0).then(|| basin.level(cell)));
            basin.set_depth(cell, level.map_or(0.0, |level| (level - f64::from(self.built[cell])).max(0.0)));
            basin.bed[cell] = self.built[cell];
        }
        let emptied = self.outside.iter().map(|&cell| (cell as usize, 0.0));
        for (cell, depth) in self.fillings(|_| true).chain(emptied) {
            basin.set_depth(cell, 0.0);
            basin.set_depth(cell, depth);
        }
    }

    /// Lets the faults slip under a basin that has been built on. They lift ground and water together.
    pub(crate) fn slip_under(&self, basin: &mut Basin) {
        basin.bed.clone_from(&self.bed);
        for (cell, depth) in basin.depth.iter_mut().enumerate().filter(|_| !self.faults.is_empty()) {
            *depth += self.lift_left_out(cell).clamp(-*depth, *depth);
        }
    }

    /// The touches that set roughness and mark outside cells, which a solver that started from this bed still lacks.
    pub(crate) fn painted(&self) -> Vec<Touch> {
        (0..self.manning.len()).map(|cell| self.touch(cell)).filter(|touch| touch.manning != UNSET).collect()
    }

    /// The touches that turn `earlier` into this terrain while the water flows. New ground displaces water. Water falls
    /// into what is dug, and is lifted by a fault.
    pub(crate) fn changes_from(&self, earlier: &Self) -> Vec<Touch> {
        let fillings: BTreeMap<usize, f64> =
            self.fillings(|shape| earlier.shapes.iter().all(|(old, _)| old != shape)).collect();
        let mut fillings = fillings.into_iter().peekable();
        let change = |cell: usize| {
            let now = self.touch(cell);
            if let Some((_, depth)) = fillings.next_if(|&(filled, _)| filled == cell) {
                let [fill, added] = split_depth(depth + self.lift_left_out(cell).clamp(-depth, depth));
                return Some(Touch { fill, added, ..now });
            }
            let displaced = f64::from((self.built[cell] - earlier.built[cell]).max(0.0));
            let added = (self.lift_left_out(cell) - earlier.lift_left_out(cell) - displaced) as f32;
            (now != earlier.touch(cell) || added != 0.0).then_some(Touch { added, ..now })
        };
        (0..self.grid.cells()).filter_map(change).collect()
    }

    /// The inflows of the springs, drains and wave makers. `pouring` adds the pointer's, in cubic metres per second.
    pub(crate) fn inflows(&self, pouring: Option<&(f64, Cover)>) -> Vec<Inflow> {
        let lasting = self.shapes.iter().filter_map(|(shape, cover)| Some((shape.inflow?, shape.period, &**cover)));
        let mut inflows = BTreeMap::new();
        for (discharge, period, cover) in lasting.chain(pouring.map(|(discharge, cover)| (*discharge, None, cover))) {
            let area: f64 =
                cover.iter().map(|&(cell, weight)| self.grid.area_of(cell as usize) * f64::from(weight)).sum();
            for &(cell, weight) in cover.iter().filter(|&&(cell, _)| !self.is_outside(cell as usize)) {
                let inflow = inflows.entry(cell).or_insert(Inflow { cell, ..Inflow::default() });
                let rate = (discharge / area) as f32 * weight;
                match period {
                    // Where wave makers overlap, the later one wins.
                    Some(period) => (inflow.swing, inflow.frequency) = (rate, period.recip() as f32),
                    None => inflow.steady += rate,
                }
            }
        }
        inflows.into_values().collect()
    }
}
