//! Handling an edit that is a ball, which is any edit that has the keys `x`, `y`, `z` and `radius`.

use glam::{Vec2, Vec3};

use super::{Drag, Figure, Grip, NewValues, line, on_plane};
use crate::render::Camera;
use crate::scene::{Edit, Value};
use crate::sims::shallow::terrain::grid::tidy;

/// A closed circle that lies across the direction `facing`.
pub(in crate::sims) fn ring(centre: Vec3, radius: f32, facing: Vec3) -> Vec<Vec3> {
    let (across, up) = facing.normalize_or(Vec3::Z).any_orthonormal_pair();
    let circle = line::circle(glam::DVec2::ZERO, radius.into());
    circle.into_iter().map(|point| centre + point.x as f32 * across + point.y as f32 * up).collect()
}

pub(in crate::sims) struct Ball {
    pub(in crate::sims) centre: Vec3,
    pub(in crate::sims) radius: f32,
}

impl Ball {
    pub(in crate::sims) fn of(edit: &Edit) -> Option<Self> {
        let number = |key| Some(edit.settings.get(key).ok()?.1.as_number()? as f32);
        Some(Self { centre: Vec3::new(number("x")?, number("y")?, number("z")?), radius: number("radius")? })
    }

    /// Its silhouette, with one handle on the right.
    pub(in crate::sims) fn figure(&self, camera: &Camera) -> Figure {
        let eye = camera.ray(Vec2::ZERO, Vec2::ONE).origin;
        let right = (-Vec2::from_angle(camera.yaw).perp()).extend(0.0);
        let outline = ring(self.centre, self.radius, self.centre - eye);
        Figure { outline, handles: vec![self.centre + self.radius * right], moves_live: true }
    }

    /// It moves across the line of sight, and so stays at the same depth in the picture.
    pub(in crate::sims) fn dragged(&self, drag: &Drag) -> NewValues {
        let normal = if drag.is_flat { Vec3::Z } else { drag.rays[0].direction };
        let [Some(from), Some(to)] = drag.rays.map(|ray| on_plane(&ray, self.centre, normal)) else {
            return Vec::new();
        };
        let number = |value: f32| Value::Number(tidy(value.into(), 0.01 * f64::from(self.radius)));
        if drag.grip != Grip::Whole {
            let radius = self.radius + to.distance(self.centre) - from.distance(self.centre);
            return vec![("radius", number(radius.max(0.1 * self.radius)))];
        }
        let axes = ["x", "y", "z"].into_iter().zip((self.centre + to - from).to_array().map(number));
        axes.take(if drag.is_flat { 2 } else { 3 }).collect()
    }
}
