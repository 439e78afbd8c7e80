//! The earth as a ball, for water on a sphere.
//!
//! The camera is that of a flat map. The globe touches the map's plane at the point that the camera looks at, and shows
//! the same place there. So panning turns the globe, and zooming stops short of its surface.

use std::f64::consts::TAU;

use glam::{DMat3, DVec2, DVec3, Vec2, Vec3};

use super::{Frame, ViewParams};
use crate::Result;
use crate::formats::png::Pixels;
use crate::formats::terrain::EARTH_RADIUS;
use crate::gpu::{Bindings, Gpu, shader_struct};
use crate::platform::assets;
use crate::render::{Camera, Ray};
use crate::sims::shallow::terrain::grid::Grid;

/// The radius of a flat map's bounds, in the earth's radii, at which the camera sees the whole globe.
pub(super) const WHOLE_GLOBE: f32 = 0.79;
/// The camera faces no latitude beyond this, in radians.
const NEAR_POLE: f64 = 1.55;
const PIECES_OF_AN_ARC: u8 = 64;

shader_struct! {
    struct GlobeLook {
        centre: Vec3,
        radius: f32,
        east: Vec3,
        interval: f32,
        north: Vec3,
        sea_level: f32,
        up: Vec3,
        _padding: f32,
        middle: Vec2,
        span: Vec2,
    }
}

/// Where the globe stands for one camera, and how it is turned.
#[derive(Clone, Copy)]
pub(crate) struct Globe {
    grid: Grid,
    centre: DVec3,
    eye: DVec3,
    /// Turns the picture's axes into the earth's own, which have z through the north pole and x through longitude 0.
    turn: DMat3,
}

fn outward(angles: DVec2) -> DVec3 {
    (DVec2::from_angle(angles.x) * angles.y.cos()).extend(angles.y.sin())
}

impl Globe {
    /// Returns `None` unless the water is drawn on a globe. With no camera yet, it faces the middle of the grid.
    pub(crate) fn new(grid: &Grid, frame: &Frame, params: &ViewParams, camera: Option<&Camera>) -> Option<Self> {
        grid.sphere.filter(|_| params.globe)?;
        let touching = camera.map_or((0.5 * frame.extent).extend(0.0), |camera| camera.centre).as_dvec3();
        let facing = grid.angles(touching.truncate() / frame.stretch.truncate().as_dvec2());
        let up = outward(DVec2::new(facing.x, facing.y.clamp(-NEAR_POLE, NEAR_POLE)));
        let east = DVec3::Z.cross(up).normalize();
        let eye = camera.map(|camera| camera.ray(Vec2::ZERO, Vec2::ONE).origin.as_dvec3());
        Some(Self {
            grid: *grid,
            centre: touching - EARTH_RADIUS * DVec3::Z,
            eye: eye.unwrap_or(touching + 3.0 * EARTH_RADIUS * DVec3::Z),
            turn: DMat3::from_cols(east, up.cross(east), up),
        })
    }

    pub(crate) fn drawn(&self, place: DVec2) -> Vec3 {
        self.surface_towards(outward(self.grid.angles(place)))
    }

    /// The point of the surface in a direction of the earth's own axes.
    fn surface_towards(&self, direction: DVec3) -> Vec3 {
        (self.centre + EARTH_RADIUS * (self.turn.transpose() * direction)).as_vec3()
    }

    /// The shortest way between two places, with `None` for each point that is on the far side.
    pub(crate) fn great_circle(&self, places: [DVec2; 2]) -> Vec<Option<Vec3>> {
        let [from, to] = places.map(|place| outward(self.grid.angles(place)));
        let point = |piece: u8| self.surface_towards(from.slerp(to, f64::from(piece) / f64::from(PIECES_OF_AN_ARC)));
        (0..=PIECES_OF_AN_ARC).map(point).map(|point| self.shows(point).then_some(point)).collect()
    }

    /// Whether a point of the surface is on the side that the camera sees.
    pub(crate) fn shows(&self, point: Vec3) -> bool {
        (point.as_dvec3() - self.centre).dot(self.eye - point.as_dvec3()) > 0.0
    }

    /// The place that a ray hits, which may lie beyond the grid, and its distance along the ray.
    pub(crate) fn under(&self, ray: &Ray) -> Option<(DVec2, f32)> {
        let (eye, direction) = (ray.origin.as_dvec3() - self.centre, ray.direction.as_dvec3().normalize());
        let to_nearest = -eye.dot(direction);
        let distance = to_nearest - (EARTH_RADIUS.powi(2) - (eye + to_nearest * direction).length_squared()).sqrt();
        let own = self.turn * (eye + distance * direction);
        let [middle, span] = self.middle_and_span();
        let mut within = DVec2::new(own.y.atan2(own.x), own.z.atan2(own.truncate().length())) - middle;
        within.x -= TAU * (within.x / TAU).round();
        (distance > 0.0).then(|| ((0.5 + within / span) * self.grid.extent(), distance as f32))
    }

    /// The longitude and latitude of the grid's middle, and the angles that it spans, in radians.
    fn middle_and_span(&self) -> [DVec2; 2] {
        let [low, high] = [DVec2::ZERO, self.grid.extent()].map(|corner| self.grid.angles(corner));
        [low.midpoint(high), high - low]
    }
}

/// What `globe.wgsl` reads.
pub(super) struct GlobeBuffers {
    look: wgpu::Buffer,
    earth: wgpu::Buffer,
}

impl GlobeBuffers {
    pub(super) fn new(gpu: &Gpu) -> Result<Self> {
        let relief = Pixels::decode(&assets::read("ocean/earth.png")?, |_| Ok(()))?;
        let bytes: Vec<u8> = relief.brightness().map(|level| (255.0 * level).round() as u8).collect();
        Ok(Self {
            look: gpu.uniform("the globe's look", &GlobeLook::default())?,
            earth: gpu.storage_from("the earth's relief", &bytes)?,
        })
    }

    /// `interval` is the seconds between lines of equal travel time.
    pub(super) fn write(&self, gpu: &Gpu, globe: &Globe, sea_level: f32, interval: f32) {
        let [east, north, up] = [0, 1, 2].map(|axis| globe.turn.col(axis).as_vec3());
        let [middle, span] = globe.middle_and_span().map(|angles| angles.as_vec2());
        let (centre, radius) = (globe.centre.as_vec3(), EARTH_RADIUS as f32);
        let look = GlobeLook { centre, radius, east, interval, north, sea_level, up, _padding: 0.0, middle, span };
        gpu.write(&self.look, &look);
    }

    pub(super) fn bind<'a>(&'a self, bindings: Bindings<'a>) -> Bindings<'a> {
        bindings.with("globe", &self.look).with("earth", &self.earth)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::Source;
    use crate::gpu::testing::Mirrored;

    #[test]
    fn the_struct_matches_its_shader() {
        let develop = Source::new("render/develop.wgsl").variant("layers", "render/layers/none.wgsl");
        let globe = develop.variant("behind_splats", "sims/shallow/view/globe.wgsl");
        GlobeLook::assert_matches(&globe.variant("shore", "sims/shallow/view/calm.wgsl"));
    }
}
