//! The roughness of the ground, and how fast it soaks up water. Each is one number, or a grid.

use super::params::{Params, ROUGHEST};
use crate::Result;
use crate::error::bad_input;
use crate::formats::rain::{HEAVIEST, MM_AN_HOUR};
use crate::formats::terrain::Terrain;
use crate::platform::Disk;
use crate::scene::NumberOrFile;
use crate::sims::shallow::world::World;

/// No real ground has a Manning's n above this, but the classes of a land-cover map do.
const ROUGHEST_REAL: f32 = 1.0;

/// The ground of a scene, as far as it differs from that of an earlier scene.
pub(super) struct Soil {
    /// Manning's n for each cell, which is empty if the scene gives a number.
    roughness: Option<Vec<f32>>,
    /// Metres a second, for each cell or for all.
    infiltration: Option<Vec<f32>>,
    notices: SoilNotices,
}

/// Warnings about the grid of roughness, and about the grid of infiltration.
pub(super) type SoilNotices = [Vec<String>; 2];

impl Soil {
    /// Reads the files that `earlier` did not name.
    pub(super) fn read(params: &Params, earlier: Option<(&Params, &SoilNotices)>, terrain: &Terrain) -> Result<Self> {
        let mut notices = earlier.map(|(_, notices)| notices.clone()).unwrap_or_default();
        let (earlier, [of_roughness, of_infiltration]) = (earlier.map(|(params, _)| params), &mut notices);

        let had_grid = earlier.is_some_and(|earlier| earlier.manning.number().is_none());
        let roughness = match &params.manning {
            given if earlier.is_some_and(|earlier| earlier.manning == *given) => None,
            NumberOrFile::Number(_) => had_grid.then(|| of_roughness.clear()).map(|()| Vec::new()),
            NumberOrFile::File(path) => {
                let layer = terrain.read_layer(&Disk, path, 0.1)?;
                let cure = "Give Manning's n, such as 0.035, in place of each class of land cover";
                check(&layer.values, ROUGHEST, cure).map_err(|error| error.at(path.display()))?;
                *of_roughness = layer.notices;
                if layer.values.iter().any(|&roughness| roughness > ROUGHEST_REAL) {
                    of_roughness.push(format!("The grid of roughness has values over {ROUGHEST_REAL}. {cure}."));
                }
                Some(layer.values)
            }
        };
        let infiltration = match &params.infiltration {
            given if earlier.is_some_and(|earlier| earlier.infiltration == *given) => None,
            NumberOrFile::Number(rate) => {
                of_infiltration.clear();
                Some(vec![*rate as f32])
            }
            NumberOrFile::File(path) => {
                let layer = terrain.read_layer(&Disk, path, 100.0)?;
                check(&layer.values, HEAVIEST, "Give millimetres an hour").map_err(|error| error.at(path.display()))?;
                *of_infiltration = layer.notices;
                Some(layer.values)
            }
        };
        let in_metres = |rates: Vec<f32>| rates.into_iter().map(|rate| (f64::from(rate) * MM_AN_HOUR) as f32).collect();
        Ok(Self { roughness, infiltration: infiltration.map(in_metres), notices })
    }

    pub(super) fn lay_on(self, world: &mut World) -> Result<SoilNotices> {
        self.roughness.map_or(Ok(()), |roughness| world.set_roughness(roughness))?;
        self.infiltration.map_or(Ok(()), |rates| world.solver.set_infiltration(&rates))?;
        Ok(self.notices)
    }
}

fn check(values: &[f32], most: f64, cure: &str) -> Result<()> {
    match values.iter().find(|&&value| !(0.0..=most).contains(&value.into())) {
        Some(value) => Err(bad_input!("it has a value of {value}, which is not from 0 to {most}. {cure}")),
        None => Ok(()),
    }
}
