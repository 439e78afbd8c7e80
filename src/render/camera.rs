//! A camera that orbits a point, with z up. Mirrors `render/camera.wgsl`.

use glam::{Vec2, Vec3};

use crate::gpu::shader_struct;

/// Half of the vertical field of view in radians, for a picture that is wide enough.
const HALF_VIEW: f32 = 0.3;

/// The bounding sphere of a simulation's world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub(crate) centre: Vec3,
    pub(crate) radius: f32,
    /// How far a long world extends to each side, in radii.
    pub(crate) aspect: f32,
    /// Whether the world is flat, in which case the camera starts straight above it.
    pub(crate) flat: bool,
}

/// The line of sight through a point of the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ray {
    pub(crate) origin: Vec3,
    pub(crate) direction: Vec3,
    /// The distance along the ray to the plane through the camera's centre.
    pub(crate) focus: f32,
}

impl Ray {
    pub(crate) fn at(&self, distance: f32) -> Vec3 {
        self.origin + distance * self.direction
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    pub(crate) centre: Vec3,
    /// The bearing of the line of sight, anticlockwise from x, in radians.
    pub(crate) yaw: f32,
    /// How far the camera looks down, in radians.
    pub(crate) pitch: f32,
    pub(crate) distance: f32,
    /// The ratio of width to height of the region that must stay in view. A narrower picture widens the field of view.
    pub(crate) aspect: f32,
}

shader_struct! {
    pub(super) struct Lens {
        eye: Vec3,
        focal: f32,
        right: Vec3,
        near: f32,
        up: Vec3,
        splat_scale: u32,
        forward: Vec3,
        distance: f32,
        size: Vec2,
        small_solids_from: f32,
        _padding: f32,
    }
}

impl Camera {
    /// The distance at which a ball of this radius fills the picture.
    pub(crate) fn distance_to_fit(radius: f32) -> f32 {
        radius / HALF_VIEW.sin()
    }

    /// The camera's right, up and forward directions.
    fn axes(&self) -> [Vec3; 3] {
        let bearing = Vec2::from_angle(self.yaw);
        let forward = (bearing * self.pitch.cos()).extend(-self.pitch.sin());
        let right = (-bearing.perp()).extend(0.0);
        [right, right.cross(forward), forward]
    }

    /// The focal length in pixels for a picture of this size: the pixels that a unit of length covers at a unit of
    /// distance.
    pub(crate) fn focal(&self, size: Vec2) -> f32 {
        0.5 * size.y.min(size.x / self.aspect) / HALF_VIEW.tan()
    }

    pub(super) fn lens(&self, size: Vec2, splat_scale: u32) -> Lens {
        let [right, up, forward] = self.axes();
        let (eye, distance) = (self.centre - self.distance * forward, self.distance);
        Lens {
            eye,
            focal: self.focal(size),
            right,
            near: 2e-3 * distance,
            up,
            splat_scale,
            forward,
            distance,
            size,
            small_solids_from: 0.0,
            _padding: 0.0,
        }
    }

    /// The ray through a point of a picture of this size, measured from its top left corner.
    pub(crate) fn ray(&self, point: Vec2, size: Vec2) -> Ray {
        let lens = self.lens(size, 1);
        let offset = (point - 0.5 * size) / lens.focal;
        let towards = lens.forward + offset.x * lens.right - offset.y * lens.up;
        Ray { origin: lens.eye, direction: towards.normalize(), focus: self.distance * towards.length() }
    }

    /// Where a point appears in a picture of this size, unless it is behind the eye.
    pub(crate) fn project(&self, point: Vec3, size: Vec2) -> Option<Vec2> {
        let lens = self.lens(size, 1);
        let [right, up, ahead] = [lens.right, lens.up, lens.forward].map(|axis| axis.dot(point - lens.eye));
        (ahead > lens.near).then(|| 0.5 * size + Vec2::new(right, -up) * lens.focal / ahead)
    }

    /// The same, as a place on the screen, for a picture that is shown in this rectangle.
    pub(crate) fn project_into(&self, point: Vec3, picture: egui::Rect) -> Option<egui::Pos2> {
        let offset = self.project(point, Vec2::new(picture.width(), picture.height()))?;
        Some(picture.min + egui::vec2(offset.x, offset.y))
    }

    /// The most pixels that a unit of length can cover in the box from `-corner` to `corner`.
    pub(crate) fn largest_scale(&self, corner: Vec3, size: Vec2) -> f32 {
        let lens = self.lens(size, 1);
        let nearest = -lens.forward.dot(lens.eye) - lens.forward.abs().dot(corner);
        lens.focal / nearest.max(lens.near)
    }

    /// Turns the camera round its centre, for a drag of `drag` in a picture of this size.
    pub(crate) fn orbit(&mut self, drag: Vec2, size: Vec2) {
        let turn = 3.0 * drag / size.min_element();
        self.yaw -= turn.x;
        self.pitch = (self.pitch + turn.y).clamp(-std::f32::consts::FRAC_PI_2, std::f32::consts::FRAC_PI_2);
    }

    /// Moves the camera sideways so that the point at its centre follows the drag.
    pub(crate) fn pan(&mut self, drag: Vec2, size: Vec2) {
        let [right, up, _] = self.axes();
        self.centre += (drag.y * up - drag.x * right) * self.distance / self.focal(size);
    }

    /// Moves the camera `factor` times nearer, but never so near or so far that the world goes out of sight.
    pub(crate) fn zoom(&mut self, factor: f32, bounds: &Bounds) {
        self.distance = (self.distance / factor).clamp(2e-3 * bounds.radius, 30.0 * bounds.radius);
    }
}

#[cfg(test)]
mod tests {
    use glam::{vec2, vec3};

    use super::*;
    use crate::gpu::Source;
    use crate::gpu::testing::Mirrored;

    #[test]
    fn from_above_x_is_right_and_y_is_up_and_panning_keeps_the_world_under_the_pointer() {
        let quarter = std::f32::consts::FRAC_PI_2;
        let mut camera =
            Camera { centre: vec3(1.0, 2.0, 0.0), yaw: quarter, pitch: quarter, distance: 10.0, aspect: 1.0 };
        let size = vec2(800.0, 600.0);
        let under = |camera: &Camera, point| {
            let ray = camera.ray(point, size);
            ray.at(ray.focus)
        };
        let grabbed = under(&camera, vec2(700.0, 100.0));
        assert!(grabbed.x > 1.0 && grabbed.y > 2.0 && grabbed.z.abs() < 1e-5, "{grabbed}");
        camera.pan(vec2(-50.0, 30.0), size);
        assert!(under(&camera, vec2(650.0, 130.0)).abs_diff_eq(grabbed, 1e-5));
        Lens::assert_matches(&Source::new("render/camera.wgsl"));
    }

    #[test]
    fn a_box_looks_largest_at_its_nearest_corner() {
        let (corner, size) = (vec3(3.0, 2.0, 1.0), vec2(800.0, 600.0));
        for (yaw, pitch) in [(0.0, 0.0), (1.0, 0.3), (-2.5, -1.2), (2.0, 1.5)] {
            let camera = Camera { centre: vec3(1.0, -2.0, 0.5), yaw, pitch, distance: 10.0, aspect: 1.0 };
            let scale_at = |bits: u32| {
                let point = corner * Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }));
                let [here, beside] =
                    [point, point + camera.axes()[0]].map(|point| camera.project(point, size).unwrap());
                here.distance(beside)
            };
            let largest = (0..8).map(scale_at).fold(0.0, f32::max);
            assert!((camera.largest_scale(corner, size) / largest - 1.0).abs() < 1e-4, "{camera:?}");
            let inside = Camera { distance: 0.1, centre: Vec3::ZERO, ..camera };
            assert!(inside.largest_scale(corner, size) > 1e3 * largest);
        }
    }
}
