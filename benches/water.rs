//! `cargo bench --bench water`: the workloads of `docs/performance.md`, on 4096 x 4096 cells.
//! Words after `--` choose workloads by name. The targets are for an NVIDIA H100.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "benchmarks use files and threads")]

mod table;

use std::error::Error;
use std::path::Path;

const SIDE: u32 = 4096;
const SCENE: &str = "basin.toml";
/// The steps that `shoal bench` takes before it starts timing.
const WARM_UP: u32 = 10;

/// Each run loads the grids again, which takes far longer than its steps.
const RUNS: u32 = 3;

const WORKLOADS: [table::Workload; 3] = [
    ("kp07, tiled", 1.05, 300, "scheme=kp07 kernel=tiled"),
    ("kp07, marching", 0.65, 300, "scheme=kp07 kernel=marching"),
    ("kp07, mostly dry", 0.17, 300, "scheme=kp07 kernel=marching initial.depth=dry.npy"),
];

/// Their targets are in simulated seconds a second. The first sets no key.
const PACES: [table::Workload; 2] =
    [("default pace", 450.0, 300, ""), ("dispersive pace", 30.0, 300, "dispersion=true")];

fn time(folder: &Path, workload: &table::Workload) -> table::Times {
    table::time(SCENE, folder, workload, RUNS)
}

/// Prints how fast simulated time passes over the steps that are timed.
fn print_pace(folder: &Path, workload: &table::Workload) -> Result<(), Box<dyn Error>> {
    let (name, target, steps, keys) = *workload;
    let seconds_after = |steps: u32| -> Result<f64, Box<dyn Error>> {
        let summary = table::shoal("run", SCENE, folder, steps, keys).output()?.stdout;
        Ok(serde_json::from_slice::<serde_json::Value>(&summary)?["time"].as_f64().ok_or("the run gave no time")?)
    };
    let Some([milliseconds, ..]) = time(folder, workload)? else {
        println!("{name:<22}did not run");
        return Ok(());
    };
    let step = (seconds_after(WARM_UP + steps)? - seconds_after(WARM_UP)?) / f64::from(steps);
    let pace = 1e3 * step / milliseconds;
    println!(
        "{name:<22}{milliseconds:>10.4} for steps of {step:.4} s: {pace:.1} simulated seconds a second, target {target}  {}",
        if pace >= target { "met" } else { "missed" }
    );
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let bed = |x: f32, y: f32| (40.0 * x).sin() * (31.0 * y).cos() + 0.2 * (500.0 * x + 300.0 * y).sin();
    let depth = |x: f32, y: f32| 10.0 + 0.5 * (90.0 * x).sin() * (70.0 * y).sin() - bed(x, y);
    table::write_grid(&folder.path().join("bed.npy"), SIDE, bed)?;
    table::write_grid(&folder.path().join("wet.npy"), SIDE, depth)?;
    table::write_grid(&folder.path().join("dry.npy"), SIDE, |x, y| {
        if (x - 0.5).hypot(y - 0.5).powi(2) < 0.1 / std::f32::consts::PI { depth(x, y) } else { 0.0 }
    })?;
    std::fs::write(
        folder.path().join(SCENE),
        "simulation = 'water'\nmanning = 0.03\nterrain = { file = 'bed.npy', cell_size = 2.0 }\ninitial.depth = 'wet.npy'",
    )?;
    table::print_timed_by(&WORKLOADS, |workload| time(folder.path(), workload))?;
    PACES.iter().filter(|pace| table::is_wanted(pace.0)).try_for_each(|pace| print_pace(folder.path(), pace))
}
