//! The twin of `smooth.wgsl`: the faces of a cell that needs no limiter.

use super::Point;

/// The share of the usual numerical diffusion that is kept between two smooth cells.
pub(super) const UPWINDING: f64 = 0.25;

/// Whether the middle one of three cells, `spacing` metres apart, is smooth.
pub(super) fn is_smooth(three: &[Point], spacing: f64) -> bool {
    let own = three[1];
    let is_close = |value: fn(&Point) -> f64, share: f64| {
        [three[0], three[2]].iter().all(|other| (value(other) - value(&own)).abs() < share * own.h)
    };
    is_close(|point| point.h, 0.25) && (spacing < own.h || is_close(|point| point.h + point.z, 0.05))
}

/// The middle cell's high face if `direction` is 1, and its low face if that is -1.
pub(super) fn face(three: &[Point], direction: f64) -> Point {
    let at = |value: fn(&Point) -> f64| {
        let [before, own, after] = [0, 1, 2].map(|k| value(&three[k]));
        own + (after - 2.0 * own + before) / 12.0 + direction * (after - before) / 4.0
    };
    Point { h: at(|p| p.h), u: at(|p| p.u), v: at(|p| p.v), z: at(|p| p.z) }
}
