//! What a scene's shapes and faults make of its terrain.
//!
//! The bed is worked out afresh from the terrain after every change, so any edit can be taken away
//! or altered. Only the cells that differ go to the GPU.

mod fault;
mod shape;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use self::fault::{FAULT, Fault};
pub(crate) use self::shape::{COORDINATES, Cover, Form, ROCK, SHAPE, Shape, near_path};
use super::basin::{Basin, BedOutline};
use super::grid::Grid;

use super::solver::UNSET;
use super::uniforms::{Inflow, Touch};
use crate::Result;
use crate::scene::Edit;

pub(crate) struct Works {
    pub(crate) grid: Grid,
    terrain: Arc<Vec<f32>>,
    pub(crate) shapes: Vec<(Shape, Arc<Cover>)>,
    pub(crate) faults: Vec<(Fault, Arc<Vec<f32>>)>,
    pub(crate) bed: Arc<Vec<f32>>,
    /// Empty where no shape sets it.
    manning: Vec<f32>,
    /// How far the bed lies above the rock that was built, or infinity. Empty where none was.
    over_rock: Vec<f32>,
}

impl Works {
    /// The terrain as it is.
    pub(crate) fn none(grid: Grid, heights: Vec<f32>) -> Self {
        let terrain = Arc::new(heights);
        let (shapes, faults, manning, over_rock) = Default::default();
        Self { grid, bed: Arc::clone(&terrain), terrain, shapes, faults, manning, over_rock }
    }

    /// The same terrain with these edits. What is known of an unchanged edit is kept.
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
        for fault in FAULT.among(edits).map(Fault::read) {
            let lift = known(&self.faults, &fault).unwrap_or_else(|| Arc::new(fault.lift(&grid)));
            faults.push((fault, lift));
        }

        let (mut bed, mut manning) = (Arc::clone(&self.terrain), Vec::new());
        for (shape, cover) in &shapes {
            shape.reshape(&grid, cover, Arc::make_mut(&mut bed).as_mut_slice());
            if let Some(roughness) = shape.manning {
                manning.resize(grid.cells(), UNSET);
                cover.iter().for_each(|&(cell, _)| manning[cell as usize] = roughness);
            }
        }
        let mut over_rock = Vec::new();
        for (rock, cover) in &shapes[SHAPE.among(edits).count()..] {
            over_rock.resize(grid.cells(), f32::INFINITY);
            for cell in cover.iter().map(|&(cell, _)| cell as usize) {
                // Where the ground is above its crest, a wall lies buried.
                over_rock[cell] = over_rock[cell].min(rock.crest.map_or(0.0, |crest| (bed[cell] - crest).max(0.0)));
            }
        }
        for (_, lift) in &faults {
            Arc::make_mut(&mut bed).iter_mut().zip(lift.iter()).for_each(|(bed, lift)| *bed += lift);
        }
        Ok(Self { grid, terrain: Arc::clone(&self.terrain), shapes, faults, bed, manning, over_rock })
    }

    pub(crate) fn outline(&self) -> BedOutline {
        BedOutline::of(&self.bed, self.grid.size, self.grid.cell.as_vec2())
    }

    /// The sand in a cell whose terrain has this much: shapes add and dig sand, and rock takes its place.
    pub(crate) fn sand(&self, cell: usize, in_terrain: f32) -> f32 {
        let heaped = self.bed[cell] - self.lift(cell) - self.terrain[cell];
        (in_terrain + heaped).max(0.0).min(self.over_rock.get(cell).copied().unwrap_or(f32::INFINITY))
    }

    fn lift(&self, cell: usize) -> f32 {
        self.faults.iter().map(|(_, lift)| lift[cell]).sum()
    }

    /// A touch that gives a cell its bed and roughness, and leaves its water.
    pub(crate) fn touch(&self, cell: usize) -> Touch {
        let manning = self.manning.get(cell).copied().unwrap_or(UNSET);
        Touch { cell: cell as u32, bed: self.bed[cell], manning, fill: UNSET, added: 0.0 }
    }

    /// The depths that shapes fill cells to, the later shapes last.
    fn fillings<'a>(&'a self, wanted: impl Fn(&Shape) -> bool + 'a) -> impl Iterator<Item = (usize, f32)> + 'a {
        let levels = self.shapes.iter().filter(move |(shape, _)| wanted(shape));
        levels.filter_map(|(shape, cover)| Some((shape.level?, cover))).flat_map(move |(level, cover)| {
            cover.iter().map(move |&(cell, _)| {
                (cell as usize, (level - self.bed[cell as usize] + self.lift(cell as usize)).max(0.0))
            })
        })
    }

    /// Builds on a basin that has the terrain's bed. Its water keeps its level, and `sea` floods
    /// what is dug below it. The faults have yet to slip.
    pub(crate) fn build_on(&self, basin: &mut Basin, sea: Option<f64>) {
        let cells = self.grid.cells();
        for cell in (0..cells).filter(|&cell| self.bed[cell] != self.terrain[cell]) {
            let (before, built) = (basin.water[cell], self.bed[cell] - self.lift(cell));
            let kept = if before > 0.0 { before - (built - self.terrain[cell]) } else { 0.0 };
            let after = sea.map_or(kept, |sea| (sea - f64::from(built)) as f32).max(0.0);
            (basin.bed[cell], basin.water[cell]) = (built, after);
            (1..3).for_each(|plane| {
                basin.water[plane * cells + cell] *= if after < before { after / before } else { 1.0 }
            });
        }
        for (cell, depth) in self.fillings(|_| true) {
            (basin.water[cell], basin.water[cells + cell], basin.water[2 * cells + cell]) = (depth, 0.0, 0.0);
        }
    }

    /// What a solver that started from this bed still lacks.
    pub(crate) fn painted(&self) -> Vec<Touch> {
        (0..self.manning.len()).map(|cell| self.touch(cell)).filter(|touch| touch.manning != UNSET).collect()
    }

    /// What turns `earlier` into this while the water flows. Ground that is built takes the place of
    /// water; water falls into what is dug, and rides on a fault.
    pub(crate) fn changes_from(&self, earlier: &Self) -> Vec<Touch> {
        let fillings: BTreeMap<usize, f32> =
            self.fillings(|shape| earlier.shapes.iter().all(|(old, _)| old != shape)).collect();
        let mut fillings = fillings.into_iter().peekable();
        let change = |cell: usize| {
            let (now, before) = (self.touch(cell), earlier.touch(cell));
            let fill = fillings.next_if(|&(filled, _)| filled == cell).map(|(_, depth)| depth);
            (now != before || fill.is_some()).then(|| {
                let built = (now.bed - self.lift(cell)) - (before.bed - earlier.lift(cell));
                Touch { fill: fill.unwrap_or(UNSET), added: -built.max(0.0), ..now }
            })
        };
        (0..self.grid.cells()).filter_map(change).collect()
    }

    /// The springs, drains and wave makers, with `pouring` in cubic metres a second on top.
    pub(crate) fn inflows(&self, pouring: Option<&(f64, Cover)>) -> Vec<Inflow> {
        let lasting = self.shapes.iter().filter_map(|(shape, cover)| Some((shape.inflow?, shape.period, &**cover)));
        let mut inflows = BTreeMap::new();
        for (discharge, period, cover) in lasting.chain(pouring.map(|(discharge, cover)| (*discharge, None, cover))) {
            let area =
                self.grid.cell.element_product() * cover.iter().map(|&(_, weight)| f64::from(weight)).sum::<f64>();
            for &(cell, weight) in cover {
                let inflow = inflows.entry(cell).or_insert(Inflow { cell, ..Inflow::default() });
                let rate = (discharge / area) as f32 * weight;
                match period {
                    // Where wave makers overlap, the later one holds.
                    Some(period) => (inflow.swing, inflow.frequency) = (rate, period.recip() as f32),
                    None => inflow.steady += rate,
                }
            }
        }
        inflows.into_values().collect()
    }
}
