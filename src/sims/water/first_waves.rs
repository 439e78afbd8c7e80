//! The waves that a run can start with: solitary waves, and the splash of a stone.

use super::params::Params;
use crate::Result;
use crate::error::bad_input;
use crate::sims::shallow::solver::initial::Basin;
use crate::sims::shallow::terrain::grid::Grid;
use crate::sims::shallow::tools::splash;

/// A solitary wave starts this many of its half-widths from its side, where it has fallen to a thousandth of its height.
const CLEARANCE: f64 = 4.0;

pub(super) fn add(params: &Params, grid: &Grid, basin: &mut Basin) -> Result<()> {
    let depths = basin.outline().depth_at_side;
    for (side, name, height) in [(0, "west", params.solitary_west), (1, "east", params.solitary_east)] {
        if height > 0.0 {
            if depths[side] == 0.0 {
                return Err(bad_input!("a solitary wave needs water at the {name} side. Set initial.level"));
            }
            add_solitary_wave(basin, grid, side, [height, depths[side], params.gravity.into()]);
        }
    }
    params.stone.map_or(Ok(()), |stone| add_stone(basin, grid, stone))
}

/// Serre's solitary wave, in the west if `side` is 0 and in the east if it is 1.
fn add_solitary_wave(basin: &mut Basin, grid: &Grid, side: usize, [height, depth, gravity]: [f64; 3]) {
    let half_width = depth * (4.0 * (depth + height) / (3.0 * height)).sqrt();
    let (length, inward) = (grid.extent().x, [1.0, -1.0][side]);
    let crest = side as f64 * length + inward * (CLEARANCE * half_width).min(0.3 * length);
    for cell in 0..grid.cells() {
        if basin.depth[cell] > 0.0 {
            let elevation = height / ((grid.middle(cell).x - crest) / half_width).cosh().powi(2);
            basin.depth[cell] += elevation;
            basin.discharge[cell] += (inward * (gravity * (depth + height)).sqrt() * elevation) as f32;
        }
    }
}

fn add_stone(basin: &mut Basin, grid: &Grid, [x, y, radius]: [f64; 3]) -> Result<()> {
    let middle = grid.locate([x, y], "initial.stone")?;
    if radius <= 0.0 {
        return Err(bad_input!("the third number of initial.stone is its radius. Make it more than 0"));
    }
    // A deeper hollow would break as it fills, and make a single bore in place of many rings.
    let hollow = (0.7 * radius).min(0.3 * basin.depth[grid.index(middle)]);
    for (cell, rise) in splash(grid, middle, radius, hollow) {
        basin.set_depth(cell, (basin.depth[cell] + rise.min(basin.depth[cell])).max(0.0));
    }
    Ok(())
}
