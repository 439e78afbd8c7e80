//! What the pointer does to the flock.

use glam::Vec3;

use super::params::{OBSTACLE, Params};
use super::uniforms::Lure;
use crate::Result;
use crate::render::Ray;
use crate::scene::{Edit, Value};
use crate::sims::Tool;

const ATTRACT: &str = "attract";
const SCARE: &str = "scare";
/// The radii of a lure and of a new obstacle, as shares of their distance from the eye.
const LURE_REACH: f32 = 0.09;
const OBSTACLE_REACH: f32 = 0.035;

pub(super) const TOOLS: &[Tool] = &[
    Tool {
        id: ATTRACT,
        label: "Attract",
        held: true,
        reach: Some(LURE_REACH),
        help: "Hold the button down, and boids fly to the pointer.",
    },
    Tool {
        id: SCARE,
        label: "Scare",
        held: true,
        reach: Some(LURE_REACH),
        help: "Hold the button down, and boids flee from under the pointer.",
    },
    Tool {
        id: "obstacle",
        label: "Obstacle",
        held: false,
        reach: Some(OBSTACLE_REACH),
        help: "Click to place a ball that boids must fly round; zoom in for a smaller one.",
    },
];

/// What a tool does along a ray. Its reach is a share of the picture, whatever the zoom.
pub(super) fn effect(tool: &str, ray: &Ray, params: &Params) -> Result<(Option<Lure>, Option<Edit>)> {
    let to_plane = -ray.origin.z / ray.direction.z;
    let distance = if params.flat && to_plane.is_finite() && to_plane > 0.0 { to_plane } else { ray.focus };
    let direction = if params.flat { Vec3::Z } else { ray.direction };
    let lure = Lure { point: ray.at(distance), direction, radius: LURE_REACH * distance, ..Lure::default() };
    let inside = lure.point.clamp(Vec3::splat(-params.half_width), Vec3::splat(params.half_width));
    Ok(match tool {
        ATTRACT => (Some(Lure { point: inside, attraction: 4.0, ..lure }), None),
        SCARE => (Some(Lure { fright: 40.0, ..lure }), None),
        _ => {
            let radius = (OBSTACLE_REACH * distance).min(0.5 * params.half_width).max(1e-4);
            let keys = [("x", inside.x), ("y", inside.y), ("z", inside.z), ("radius", radius)];
            (None, Some(OBSTACLE.with(keys.map(|(key, number)| (key, Value::from_f32(number))))?))
        }
    })
}
