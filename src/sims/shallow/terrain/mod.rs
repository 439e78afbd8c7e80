//! The ground under the water: its grid, the keys that choose it, and the landscapes that are generated.

pub(crate) mod generated;
pub(crate) mod grid;
pub(crate) mod params;
mod shipped;
