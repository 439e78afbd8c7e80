//! `cargo bench --bench coast`: the workload of `docs/performance.md`, on 1024 x 1024 cells that are all
//! wet. Its target is eight steps of tiled water on the same grid, which is timed first.

mod table;

use std::error::Error;

const SIDE: u32 = 1024;
const STEPS: u32 = 2000;
const WATER_STEPS: f64 = 8.0;
const TERRAIN: &str = "terrain = { file = 'bed.npy', cell_size = 2.0 }";

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    table::write_grid(&folder.join("bed.npy"), SIDE, |x, y| 7.0 * x - 8.0 + 0.5 * (40.0 * x).sin() * (31.0 * y).cos())?;
    let water = "simulation = 'water'\nmanning = 0.03\ninitial.level = 0.0";
    std::fs::write(folder.join("water.toml"), format!("{water}\n{TERRAIN}"))?;
    let coast = "simulation = 'coast'\nwaves = { height = 3.0, direction = 20.0, taper = 0.0, at_start = true }";
    std::fs::write(folder.join("coast.toml"), format!("{coast}\nsand.acceleration = 10.0\n{TERRAIN}"))?;

    let baseline = table::time("water.toml", folder, &("tiled water", 0.0, STEPS, "kernel=tiled"), table::RUNS)?;
    let [water_step, ..] = baseline.ok_or("the water did not run")?;
    println!("A step of tiled water takes {water_step:.4} ms.");
    table::print("coast.toml", folder, &[("12 directions", WATER_STEPS * water_step, STEPS, "waves.directions=12")])
}
