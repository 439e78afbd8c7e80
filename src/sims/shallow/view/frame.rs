//! The mapping from the water's metres to the camera's coordinates.

use glam::{Vec2, Vec3};

use super::globe::WHOLE_GLOBE;
use super::{Domain, Relief, Show, ViewParams};
use crate::formats::terrain::EARTH_RADIUS;
use crate::render::Bounds;

/// The domain is never drawn narrower than this fraction of its length, so that a flume of one row can be seen.
const NARROWEST: f32 = 0.08;

/// The camera's x and y run from the south-west corner. Its z is zero at the datum, where maps lie.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    /// The drawn length of one metre along each axis.
    pub(crate) stretch: Vec3,
    /// The height that is drawn at z = 0, which keeps a small pond on a high plateau precise.
    pub(crate) datum: f32,
    /// The domain's width and length as they are drawn.
    pub(crate) extent: Vec2,
}

impl Frame {
    pub(crate) fn new(domain: &Domain, relief: &Relief, params: &ViewParams) -> Self {
        let metres = domain.size.as_vec2() * domain.cell;
        let extent = metres.max(Vec2::splat(NARROWEST * metres.max_element()));
        let datum = relief.sea_level().unwrap_or(0.75 * relief.lowest + 0.25 * relief.top());
        Self { stretch: (extent / metres).extend(params.exaggeration), datum, extent }
    }

    /// The z at which a height in metres is drawn.
    pub(crate) fn z(&self, height: f32) -> f32 {
        (height - self.datum) * self.stretch.z
    }
}

pub(crate) fn bounds(domain: &Domain, relief: &Relief, params: &ViewParams) -> Bounds {
    let is_globe = domain.is_on_sphere() && params.globe;
    let (frame, flat) = (Frame::new(domain, relief, params), params.show != Show::Landscape || is_globe);
    let half = 0.5 * frame.extent;
    // A map fills a picture that is a little wider than it is high.
    let radius = if flat {
        half.y.max(half.x / 1.3).min(if is_globe { WHOLE_GLOBE * EARTH_RADIUS as f32 } else { f32::INFINITY })
    } else {
        half.extend(frame.z(relief.top()).max(-frame.z(relief.lowest))).length()
    };
    // A flume is seen from its side, close enough to fill a wide picture. A narrow one must not cut off its ends.
    let aspect = if domain.size.y == 1 && !flat { 16.0 / 9.0 } else { 1.0 };
    Bounds { centre: half.extend(0.0), radius, aspect, flat }
}
