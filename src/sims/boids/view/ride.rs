//! The camera that rides along behind the followed boid.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::Vec3;

use crate::render::Camera;
use crate::sims::boids::params::Params;

/// The camera swings most of the way round to a new heading while the boid flies this many times its body size.
const SWING_SIZES: f32 = 10.0;
/// How far the camera looks down on a boid in level flight, in radians. A flat world needs a steeper view.
const PITCH: f32 = 0.2;
const FLAT_PITCH: f32 = 0.6;
/// The share of the boid's climb or dive that the camera follows.
const CLIMB_SHARE: f32 = 0.6;
/// This widens the field of view: see [`Camera::aspect`].
const WIDE_VIEW: f32 = 2.6;

pub(super) struct Ride {
    /// The given camera when the ride began. The user looks round by turning the camera away from it.
    start: Camera,
    /// The boid's smoothed bearing and climb in radians, once its velocity has been read back.
    heading: Option<(f32, f32)>,
    /// The simulated time of the last picture.
    time: f64,
}

impl Ride {
    pub(super) fn new(start: Camera) -> Self {
        Self { start, heading: None, time: 0.0 }
    }

    /// Swings round behind a boid that has this velocity, and returns the camera for a picture at `time`.
    pub(super) fn camera(&mut self, params: &Params, given: &Camera, velocity: Vec3, time: f64) -> Camera {
        let flown = (time - self.time).abs() as f32 * params.max_speed;
        self.time = time;
        if let Some(direction) = velocity.try_normalize() {
            let (bearing, climb) = (direction.truncate().to_angle(), direction.z.clamp(-1.0, 1.0).asin());
            let share = 1.0 - (-flown / (SWING_SIZES * params.body_size)).exp();
            let (old_bearing, old_climb) = self.heading.unwrap_or((bearing, climb));
            let turn = (bearing - old_bearing + PI).rem_euclid(TAU) - PI;
            self.heading = Some(((old_bearing + share * turn) % TAU, old_climb + share * (climb - old_climb)));
        }
        let (bearing, climb) = self.heading.unwrap_or((self.start.yaw, 0.0));
        let pitch = if params.flat { FLAT_PITCH } else { PITCH } - CLIMB_SHARE * climb;
        Camera {
            centre: given.centre,
            yaw: bearing + given.yaw - self.start.yaw,
            pitch: (pitch + given.pitch - self.start.pitch).clamp(-FRAC_PI_2, FRAC_PI_2),
            distance: params.ride_distance * params.body_size,
            aspect: WIDE_VIEW,
        }
    }
}
