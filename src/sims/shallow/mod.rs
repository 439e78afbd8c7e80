//! The shallow-water solver and its landscape, for any simulation that has water on a grid.

pub(super) mod domain;
pub(super) mod land;
pub(super) mod ledger;
mod passes;
#[cfg(test)]
mod reference;
pub(super) mod setup;
pub(super) mod solver;
#[cfg(test)]
pub(super) mod tests;
pub(super) mod uniforms;
pub(super) mod view;
