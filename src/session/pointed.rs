//! Reading the values under the pointer, also while the scene is paused, without waiting for the GPU.

use super::runs::Runs;
use crate::Result;
use crate::gpu::Fence;
use crate::render::Ray;
use crate::sims::PointValues;

/// After a change, the answer to an earlier question may still be on its way. Then the new question is asked, and then
/// its answer is collected.
const ROUND_TRIPS: u32 = 3;
/// Values that were read further than this from the pointer, in radians, are not shown. A slow GPU would otherwise
/// label the new place with the old one's values. It is about a tenth of the picture's height.
const FURTHEST_ANGLE: f32 = 0.06;

/// Where the pointer is over a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pointer {
    pub(crate) ray: Ray,
    /// Whether the picture is that of the controlled run, and not of the compared run.
    pub(crate) is_controlled: bool,
}

#[derive(Default)]
pub(crate) struct Pointed {
    /// The latest values that have arrived.
    pub(crate) values: Option<PointValues>,
    pointer: Option<Pointer>,
    round_trips_left: u32,
    /// Marks the end of the round trip that is under way.
    round_trip: Option<Fence>,
}

impl Pointed {
    /// Call this in every frame. `has_changed` says whether the runs may differ from the last frame's.
    pub(super) fn read(&mut self, runs: &mut Runs, pointer: Option<Pointer>, has_changed: bool) -> Result<()> {
        let run = pointer.and_then(|pointer| runs.iter_mut().nth(usize::from(!pointer.is_controlled)));
        let Some((Pointer { ray, .. }, run)) = pointer.zip(run) else {
            *self = Self::default();
            return Ok(());
        };
        if self.round_trip.take_if(|fence| fence.is_passed()).is_some() {
            self.round_trips_left = self.round_trips_left.saturating_sub(1);
        }
        if std::mem::replace(&mut self.pointer, pointer) != pointer || has_changed {
            self.round_trips_left = ROUND_TRIPS;
            self.round_trip = None;
        }
        self.values = run.values_under(&ray).inspect_err(|_| self.round_trips_left = 0)?;
        self.values.take_if(|values| ray.direction.angle_between(values.point - ray.origin) > FURTHEST_ANGLE);
        if self.is_waiting() && self.round_trip.is_none() {
            self.round_trip = Some(Fence::new(run.gpu()));
        }
        Ok(())
    }

    /// Whether a later frame may have other values to show, even if nothing moves.
    pub(super) fn is_waiting(&self) -> bool {
        self.round_trips_left > 0
    }
}
