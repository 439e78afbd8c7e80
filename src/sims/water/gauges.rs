//! Gauges, which record the water's level at a place.

use super::params::Gauge;
use crate::Result;
use crate::error::bad_input;
use crate::formats::terrain::Terrain;
use crate::scene::Scene;

/// Names that `series.csv` and `summary.json` use for other things.
const TAKEN: [&str; 8] = ["format", "simulation", "steps", "time", "adapter", "cell_size", "volume", "energy"];

pub(super) struct PlacedGauge {
    pub(super) name: String,
    /// The index of its cell.
    pub(super) cell: usize,
}

pub(super) fn place(scene: &Scene, terrain: &Terrain) -> Result<Vec<PlacedGauge>> {
    let mut placed: Vec<PlacedGauge> = Vec::new();
    for (number, edit) in (1..).zip(&scene.edits) {
        let Gauge { name, x, y } = Gauge::read(&edit.settings);
        let name = name.unwrap_or_else(|| format!("g{number}"));
        if TAKEN.contains(&name.as_str()) || placed.iter().any(|other| other.name == name) {
            return Err(bad_input!("the name \"{name}\" is taken. Give the gauge another"));
        }
        let along = |axis: usize, coordinate: f64| {
            let (cells, start, step) = (f64::from(terrain.size[axis]), terrain.origin[axis], terrain.step[axis]);
            let place = (coordinate - start) / step;
            let outside = || {
                bad_input!(
                    "gauge \"{name}\" is outside the terrain. Give it {} from {start} to {}",
                    ["an x", "a y"][axis],
                    start + cells * step
                )
            };
            (0.0..=cells).contains(&place).then(|| place.min(cells - 1.0) as usize).ok_or_else(outside)
        };
        let cell = along(1, y)? * terrain.size[0] as usize + along(0, x)?;
        placed.push(PlacedGauge { name, cell });
    }
    Ok(placed)
}
