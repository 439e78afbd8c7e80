//! Which cells are solid: a file's, a built-in body's, and those that have been painted.

mod bodies;
mod file;
mod mesh;
mod passage;
mod solids;
mod split;
pub(super) mod stroke;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use glam::{Affine3A, Mat3, UVec3, Vec3};

pub(super) use self::file::{Source, is_volume};
pub(super) use self::passage::sealed_axis;
pub(super) use self::solids::Solids;
use self::stroke::{STROKE, Stroke};
use super::params::{Body, Shapes};
use super::setup::{Outline, up_axis};
use crate::Result;
use crate::error::bad_input;
use crate::scene::Edit;

#[derive(Clone)]
pub(super) struct Geometry {
    source: Arc<Source>,
    pub(super) shapes: Shapes,
    strokes: Vec<Stroke>,
    unpainted: Arc<Solids>,
    /// The solids with every stroke but the last, which is painted again for each move of the pointer.
    settled: Arc<Solids>,
    pub(super) solids: Arc<Solids>,
    pub(super) notices: Vec<String>,
    pub(super) fluid_cells: u64,
    /// What the flow meets, unless the solids are a porous sample or there are none.
    pub(super) obstacle: Option<Obstacle>,
    pub(super) outline: Outline,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Obstacle {
    pub(super) centre: Vec3,
    pub(super) length: f64,
    /// The reference area of the drag and lift coefficients, for a flow along each axis.
    pub(super) areas: [f64; 3],
}

/// From a body's own frame, with x downstream, z up and a length of 1, to the lattice's cells.
pub(super) fn placement(shapes: &Shapes, size: UVec3) -> Affine3A {
    let (extent, up) = (size.as_vec3(), up_axis(size));
    let mut centre = 0.5 * extent;
    (centre.x, centre[up]) = (shapes.along * extent.x, shapes.up * extent[up]);
    let upright = if up == 2 { Mat3::IDENTITY } else { Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y) };
    let is_round = shapes.file.is_none() && matches!(shapes.body, Body::Cylinder | Body::Sphere);
    let [yaw, angle, roll] =
        [shapes.yaw, shapes.angle, shapes.roll].map(|degrees| if is_round { 0.0 } else { degrees.to_radians() });
    let turn = Mat3::from_rotation_z(yaw) * Mat3::from_rotation_y(angle) * Mat3::from_rotation_x(roll);
    Affine3A::from_mat3_translation(upright * turn * (shapes.scale * extent[up]), centre)
}

impl Geometry {
    pub(super) fn new(source: Source, size: UVec3, shapes: Shapes, edits: &[Edit]) -> Result<Self> {
        Self::build(Arc::new(source), size, shapes, edits, None)
    }

    /// The geometry for other keys and edits, or `None` if they give the same solids.
    pub(super) fn changed(&self, shapes: Shapes, edits: &[Edit]) -> Result<Option<Self>> {
        let is_same_shape = Shapes { voxel_size: self.shapes.voxel_size, ..shapes.clone() } == self.shapes;
        if is_same_shape && STROKE.among(edits).map(Stroke::read).eq(self.strokes.iter().cloned()) {
            return Ok(None);
        }
        Self::build(Arc::clone(&self.source), self.solids.size, shapes, edits, is_same_shape.then_some(self)).map(Some)
    }

    fn build(
        source: Arc<Source>,
        size: UVec3,
        shapes: Shapes,
        edits: &[Edit],
        same_shape: Option<&Self>,
    ) -> Result<Self> {
        let place = placement(&shapes, size);
        let (unpainted, notices) = match same_shape {
            Some(earlier) => (Arc::clone(&earlier.unpainted), earlier.notices.clone()),
            None => {
                let (mut solids, mut notices) = source.solids(size, &place)?;
                notices.extend(bodies::add(&mut solids, &shapes, &place)?);
                (Arc::new(solids), notices)
            }
        };
        let strokes: Vec<Stroke> = STROKE.among(edits).map(Stroke::read).collect();
        let paint = |under: &Arc<Solids>, strokes: &[Stroke]| {
            let mut solids = Arc::clone(under);
            strokes.iter().for_each(|stroke| stroke.paint(Arc::make_mut(&mut solids)));
            solids
        };
        let (older, newest) = strokes.split_at(strokes.len().saturating_sub(1));
        let settled = match same_shape {
            Some(earlier) if earlier.strokes.split_last().is_some_and(|(_, own)| own == older) => {
                Arc::clone(&earlier.settled)
            }
            _ => paint(&unpainted, older),
        };
        let solids = paint(&settled, newest);
        let fluid_cells = solids.fluid_cells();
        if fluid_cells == 0 {
            return Err(bad_input!(
                "every cell is solid, so nothing can flow. Check geometry.threshold, geometry.solid and geometry.scale"
            ));
        }
        let is_sample = shapes.body == Body::Pack || source.is_sample();
        let obstacle =
            (!is_sample && fluid_cells < solids.cells()).then(|| obstacle(&solids, &shapes, &source, &place));
        // Painting must not change the viscosity that a Reynolds number gives.
        let body_length = match source.as_ref() {
            _ if shapes.body != Body::None => Some(place.x_axis.length().into()),
            Source::Mesh(_) => Some(place.x_axis.length().into()),
            Source::Cells { .. } if !is_sample => Some(unpainted.shadow().height).filter(|&height| height > 0.0),
            Source::Cells { .. } | Source::None => None,
        };
        let outline = Outline {
            has_solids: fluid_cells < solids.cells(),
            body_length,
            open_cells: std::array::from_fn(|side| solids.fluid_cells_in_face(side)),
        };
        Ok(Self { source, shapes, strokes, unpainted, settled, solids, notices, fluid_cells, obstacle, outline })
    }

    pub(super) fn has_mesh(&self) -> bool {
        matches!(*self.source, Source::Mesh(_))
    }

    pub(super) fn porosity(&self) -> f64 {
        self.fluid_cells as f64 / self.solids.cells() as f64
    }
}

fn obstacle(solids: &Solids, shapes: &Shapes, source: &Source, place: &Affine3A) -> Obstacle {
    let (size, length) = (solids.size, f64::from(place.x_axis.length()));
    let span = if size.z == 1 { 1.0 } else { f64::from(shapes.span) * f64::from(size.y) };
    let area = match shapes.body {
        Body::Sphere if size.z > 1 => 0.25 * std::f64::consts::PI * length * length,
        Body::Sphere | Body::Cylinder | Body::Plate | Body::Wing => length * span,
        Body::None | Body::Pack => {
            let shadow = solids.shadow();
            let length = if matches!(source, Source::Mesh(_)) { length } else { shadow.height };
            return Obstacle { centre: shadow.centre, length, areas: shadow.areas };
        }
    };
    Obstacle { centre: place.translation.into(), length, areas: [area; 3] }
}
