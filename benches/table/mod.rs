//! Times workloads with `shoal bench`, and prints them beside their targets.

use std::error::Error;
use std::path::Path;
use std::process::{Command, Stdio};

/// Name, target in milliseconds a step, steps, and keys. One whose name ends in "drawn" is drawn.
pub type Workload = (&'static str, f64, u32, &'static str);

/// Runs in `folder`, and leaves the last results there.
pub fn print(scene: &str, folder: &Path, workloads: &[Workload]) -> Result<(), Box<dyn Error>> {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    println!("{:<22}{:>10}{:>10}{:>10}{:>9}", "workload", "ms a step", "fastest", "slowest", "target");
    for &(name, target, steps, keys) in workloads {
        if !wanted.is_empty() && !wanted.iter().any(|word| name.contains(word)) {
            continue;
        }
        let mut shoal = Command::new(env!("CARGO_BIN_EXE_shoal"));
        shoal.current_dir(folder).args(["bench", scene, "--repeats", "5", "--steps", &steps.to_string(), "--out", "."]);
        shoal.args(keys.split(' ').flat_map(|key| ["--set", key])).args(name.ends_with("drawn").then_some("--render"));
        if !shoal.stdout(Stdio::null()).status()?.success() {
            println!("{name:<22}did not run");
            continue;
        }
        let results: serde_json::Value = serde_json::from_slice(&std::fs::read(folder.join("results.json"))?)?;
        let [time, fastest, slowest] = ["ms_per_step", "ms_min", "ms_max"]
            .map(|column| results["results"][0][column].as_f64().unwrap_or(f64::NAN));
        println!(
            "{name:<22}{time:>10.4}{fastest:>10.4}{slowest:>10.4}{target:>9.3}  {}",
            if time <= target { "met" } else { "missed" }
        );
    }
    Ok(())
}
