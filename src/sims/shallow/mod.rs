//! The shallow-water solver and its landscape, for any simulation that has water on a grid.
//!
//! | Module | Job |
//! |---|---|
//! | `terrain` | The grid, the terrain's keys, and the generated landscapes |
//! | `solver` | The water on the GPU, its schemes and boundary conditions, and its CPU twin |
//! | `edits` | The shapes, buildings and faults that a scene builds on the terrain |
//! | `buildings` | The buildings on the GPU, and which of them have flooded |
//! | `town` | The keys for a real town's photograph, buildings and hazard |
//! | `challenge` | The rules of a challenge, and its result |
//! | `course` | The kernel course's exercise on the flux |
//! | `instruments` | Gauges, gauge lines, cross-sections, the hazard and budgets |
//! | `tools` | What the pointer does |
//! | `view` | The landscape and the maps |
//! | `world` | All of these together, which water and the coast each hold one of |

pub(super) mod buildings;
pub(super) mod challenge;
pub(super) mod check;
pub(super) mod course;
pub(super) mod edits;
pub(super) mod instruments;
pub(super) mod shore;
pub(super) mod solver;
mod sphere_check;
pub(super) mod terrain;
#[cfg(test)]
mod tests;
pub(super) mod tools;
pub(super) mod town;
pub(super) mod view;
mod wave_check;
pub(super) mod world;
