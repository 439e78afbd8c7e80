//! `cargo bench --bench boids`: the workloads of `docs/performance.md`, timed by `shoal bench`.
//! Words after `--` choose workloads by name. The targets are for an NVIDIA H100.

use std::error::Error;
use std::process::{Command, Stdio};

/// Name, target in milliseconds a step, steps, and keys of the classic model.
const WORKLOADS: [(&str, f64, u32, &str); 8] = [
    ("naive", 1.3, 100, "count=50000 search=naive shared_memory=true"),
    ("small", 0.038, 1000, "count=100000 sort=counting"),
    ("million", 0.22, 1000, "count=1000000 half_width=215 sort=counting"),
    ("million, radix sort", 0.30, 1000, "count=1000000 half_width=215 sort=radix"),
    ("scattered", 0.55, 1000, "count=1000000 half_width=215 sort=counting search=scattered"),
    ("dense", 0.50, 1000, "count=1000000 sort=counting cell_slices=16"),
    ("ten million", 1.9, 1000, "count=10000000 half_width=464 sort=counting"),
    ("ten million, drawn", 5.0, 1000, "count=10000000 half_width=464 sort=counting"),
];

fn main() -> Result<(), Box<dyn Error>> {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    println!("{:<22}{:>10}{:>10}{:>10}{:>9}", "workload", "ms a step", "fastest", "slowest", "target");
    for (name, target, steps, keys) in WORKLOADS {
        if !wanted.is_empty() && !wanted.iter().any(|word| name.contains(word)) {
            continue;
        }
        let folder = tempfile::tempdir()?;
        let mut shoal = Command::new(env!("CARGO_BIN_EXE_shoal"));
        shoal.args(["bench", "classic", "--repeats", "5", "--steps", &steps.to_string(), "--out"]).arg(folder.path());
        shoal.args(keys.split(' ').flat_map(|key| ["--set", key])).args(name.ends_with("drawn").then_some("--render"));
        if !shoal.stdout(Stdio::null()).status()?.success() {
            println!("{name:<22}did not run");
            continue;
        }
        let results: serde_json::Value = serde_json::from_slice(&std::fs::read(folder.path().join("results.json"))?)?;
        let [time, fastest, slowest] = ["ms_per_step", "ms_min", "ms_max"]
            .map(|column| results["results"][0][column].as_f64().unwrap_or(f64::NAN));
        println!(
            "{name:<22}{time:>10.4}{fastest:>10.4}{slowest:>10.4}{target:>9.3}  {}",
            if time <= target { "met" } else { "missed" }
        );
    }
    Ok(())
}
