//! Outlining and dragging a thick line that lies in a plane, such as a wall or a painted stroke.

use std::f64::consts::{PI, TAU};

use glam::DVec2;

use super::Grip;

/// A line is outlined from about this many points, so that the outline can follow the land.
const OUTLINE_POINTS: usize = 48;
const CAP_POINTS: u32 = 8;

/// A circle that ends where it starts.
pub(in crate::sims) fn circle(centre: DVec2, radius: f64) -> Vec<DVec2> {
    let point = |step: usize| DVec2::from_angle(TAU * (step % OUTLINE_POINTS) as f64 / OUTLINE_POINTS as f64);
    (0..=OUTLINE_POINTS).map(|step| centre + radius * point(step)).collect()
}

fn length_of(path: &[DVec2]) -> f64 {
    path.windows(2).map(|ends| ends[0].distance(ends[1])).sum()
}

/// The same path with more points along its long pieces. It has no point twice in a row.
pub(in crate::sims) fn subdivided(path: &[DVec2]) -> Vec<DVec2> {
    let spacing = length_of(path) / OUTLINE_POINTS as f64;
    let mut points: Vec<DVec2> = path.first().copied().into_iter().collect();
    for ends in path.windows(2).filter(|ends| ends[0] != ends[1]) {
        let pieces = (ends[0].distance(ends[1]) / spacing).ceil() as u32;
        points.extend((1..pieces).map(|piece| ends[0].lerp(ends[1], f64::from(piece) / f64::from(pieces))));
        points.push(ends[1]);
    }
    points
}

/// Everything within `radius` of a path. The path has at least one point.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::sims) struct ThickLine {
    pub(in crate::sims) path: Vec<DVec2>,
    pub(in crate::sims) radius: f64,
}

/// A point at the edge of a thick line, and the point of its path that it lies beside.
#[derive(Clone, Copy)]
pub(in crate::sims) struct EdgePoint {
    pub(in crate::sims) place: DVec2,
    pub(in crate::sims) beside: DVec2,
}

impl ThickLine {
    fn ends(&self) -> [DVec2; 2] {
        [self.path[0], self.path[self.path.len() - 1]]
    }

    /// Its edge, which ends where it starts.
    pub(in crate::sims) fn outline(&self) -> Vec<EdgePoint> {
        let mut path = subdivided(&self.path);
        if path.len() == 1 {
            let points = circle(path[0], self.radius).into_iter();
            return points.map(|place| EdgePoint { place, beside: path[0] }).collect();
        }
        let mut edge = Vec::new();
        // One side and the cap after it are traced, and then the same again on the way back.
        for _ in 0..2 {
            let last = path.len() - 1;
            let left =
                |at: usize| (path[(at + 1).min(last)] - path[at.saturating_sub(1)]).normalize_or(DVec2::X).perp();
            let turned = |step| DVec2::from_angle(-PI * f64::from(step) / f64::from(CAP_POINTS)).rotate(left(last));
            let offsets = (0..last).map(|at| (at, left(at))).chain((0..CAP_POINTS).map(|step| (last, turned(step))));
            edge.extend(offsets.map(|(at, out)| EdgePoint { place: path[at] + self.radius * out, beside: path[at] }));
            path.reverse();
        }
        // On the inside of a bend, some of those points lie within the line.
        let stride = path.len().div_ceil(2 * OUTLINE_POINTS);
        edge.retain(|point| path.iter().step_by(stride).all(|own| own.distance(point.place) >= 0.95 * self.radius));
        edge.extend(edge.first().copied());
        edge
    }

    /// The handle for its width, and then one at each end unless the line is a dot or a ring.
    pub(in crate::sims) fn handles(&self) -> Vec<EdgePoint> {
        let (foot, out) = self.foot_of_width_handle();
        let ends = self.ends().into_iter().filter(|_| self.ends()[0] != self.ends()[1]);
        let width = EdgePoint { place: foot + self.radius * out, beside: foot };
        std::iter::once(width).chain(ends.map(|end| EdgePoint { place: end, beside: end })).collect()
    }

    /// A point of its path, and the direction to the side there. It leaves the middle free for moving the whole line.
    fn foot_of_width_handle(&self) -> (DVec2, DVec2) {
        let path = subdivided(&self.path);
        let at = path.len().div_ceil(4).min(path.len() - 1);
        (path[at], (path[at] - path[at.saturating_sub(1)]).normalize_or(DVec2::NEG_Y).perp())
    }

    /// Dragging one end stretches and turns the whole line about the other end, so that it keeps its shape.
    pub(in crate::sims) fn dragged(&self, grip: Grip, shift: DVec2) -> Self {
        let moved = |move_point: &dyn Fn(DVec2) -> DVec2| Self {
            path: self.path.iter().map(|&point| move_point(point)).collect(),
            radius: self.radius,
        };
        match grip {
            Grip::Whole => moved(&|point| point + shift),
            Grip::Handle(0) => {
                let radius = (self.radius + shift.dot(self.foot_of_width_handle().1)).max(0.1 * self.radius);
                Self { radius, ..self.clone() }
            }
            Grip::Handle(handle) => {
                let [held, pivot] = [1, 0].map(|offset| self.ends()[(handle + offset) % 2]);
                let (before, after) = (held - pivot, held + shift - pivot);
                // This is `after / before` in complex numbers.
                let factor = DVec2::new(before.dot(after), before.perp_dot(after)) / before.length_squared();
                if factor.is_finite() { moved(&|point| pivot + factor.rotate(point - pivot)) } else { self.clone() }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::dvec2;

    use super::*;

    #[test]
    fn each_handle_follows_the_pointer_and_the_line_keeps_its_shape() {
        let line = ThickLine { path: vec![dvec2(0.0, 0.0), dvec2(6.0, 0.0), dvec2(6.0, 2.0)], radius: 1.0 };
        let shift = dvec2(0.0, 3.0);
        for (handle, before) in line.handles().into_iter().enumerate() {
            let dragged = line.dragged(Grip::Handle(handle), shift);
            assert!(dragged.handles()[handle].place.distance(before.place + shift) < 1e-9, "handle {handle}");
            let [long, short] = [0, 1].map(|at| dragged.path[at + 1] - dragged.path[at]);
            assert!(long.perp().distance(3.0 * short) < 1e-9, "handle {handle}");
        }
    }

    #[test]
    fn an_outline_is_closed_and_stays_a_radius_from_the_path() {
        let line = ThickLine { path: vec![dvec2(0.0, 0.0), dvec2(6.0, 0.0), dvec2(6.0, 6.0)], radius: 2.0 };
        let (outline, path) = (line.outline(), subdivided(&line.path));
        assert_eq!(outline[0].place, outline[outline.len() - 1].place);
        for point in outline {
            let distance = path.iter().map(|own| own.distance(point.place)).fold(f64::INFINITY, f64::min);
            assert!((1.9..2.001).contains(&distance), "{}", point.place);
        }
    }
}
