//! The list of simulations.

use super::Exercise;
use super::entry::Entry;
use super::twin::Case;
use super::walkthrough::Demonstration;
use crate::Result;
use crate::error::bad_input;

pub(crate) static REGISTRY: &[&Entry] = &[
    &super::boids::ENTRY,
    &super::water::ENTRY,
    &super::coast::ENTRY,
    &super::lattice::ENTRY,
    // The example of docs/extending.md.
    #[cfg(test)]
    &super::heat::ENTRY,
];

/// The simulation whose showcase opens, and whose experiments make a report, when the user names none.
pub(crate) const DEFAULT_SIMULATION: &str = "boids";

/// Makes the cases of `shoal check` for one simulation.
type Cases = fn() -> Vec<Case>;

/// The simulations that have a CPU twin.
pub(crate) static TWINS: &[(&str, Cases)] = &[
    ("boids", super::boids::check::cases),
    ("water", super::shallow::check::cases),
    ("coast", super::coast::check::cases),
    ("lattice", super::lattice::check::cases),
];

/// The algorithm of this simulation that *How it works* can step through, if it has one.
pub(crate) fn walkthrough_of(simulation: &str) -> Option<&'static Demonstration> {
    (simulation == "boids").then_some(&super::boids::walkthrough::SORT)
}

/// The exercises of the kernel course, in order.
pub(crate) fn exercises() -> impl Iterator<Item = &'static Exercise> {
    super::boids::course::EXERCISES.iter().chain([&super::shallow::course::WATER_FLUX])
}

const WATER_FIELDS: &str = "bed depth discharge_x discharge_y level max_depth max_hazard arrival_time";
const COAST_FIELDS: &str = "wave_height wave_angle wave_loss roller_energy suspended_sand bed_change";

/// Whether a run of this simulation may write a field, a map or a section under this name.
pub(crate) fn is_result_file(simulation: &str, name: &str) -> bool {
    let (stem, ending) = name.rsplit_once('.').unwrap_or_default();
    let is_among = |stems: &str| stems.split(' ').any(|own| own == stem);
    let is_section = || stem.strip_prefix("section_").is_some_and(|number| number.parse::<u32>().is_ok());
    match (simulation, ending) {
        ("boids", "npy") => is_among("position velocity"),
        ("water", "npy") => is_among(WATER_FIELDS) || is_among("wave_height mean_current_x mean_current_y"),
        ("water", "tif") => is_among("depth max_depth max_hazard arrival_time wave_height"),
        ("water", "csv") => is_among("flume building_depths") || is_section(),
        ("coast", "npy") => is_among(WATER_FIELDS) || is_among(COAST_FIELDS),
        ("coast", "tif") => is_among("bed bed_change max_depth max_hazard"),
        ("coast", "csv") => is_among("profile building_depths") || is_section(),
        ("lattice", "npy") => is_among("velocity density pressure solid"),
        ("lattice", "vti") => stem == "flow",
        _ => false,
    }
}

pub(crate) fn entry(simulation: &str) -> Result<&'static Entry> {
    let names = || REGISTRY.iter().map(|entry| entry.schema.simulation).collect::<Vec<_>>().join(", ");
    let found = REGISTRY.iter().find(|entry| entry.schema.simulation.eq_ignore_ascii_case(simulation));
    found.copied().ok_or_else(|| bad_input!("there is no simulation \"{simulation}\". Choose one of: {}", names()))
}
