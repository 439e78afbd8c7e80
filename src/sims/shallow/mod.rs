//! Shallow water.

mod domain;
mod land;
mod view;
