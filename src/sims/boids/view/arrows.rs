//! The three rules as labelled arrows on the followed boid. They are marks, so no boid can hide them.

use glam::{Vec2, Vec3};

use crate::render::{Camera, Mark};

/// The name and colour of each rule. The rings in `view/inspect.wgsl` have the same colours.
pub(super) const RULES: [(&str, [u8; 3]); 3] =
    [("Cohesion", [115, 179, 255]), ("Separation", [255, 107, 128]), ("Alignment", [204, 158, 255])];

// These lengths are fractions of the picture's height.
/// The length of the longest arrow, if it lies across the line of sight. The three arrows share one scale.
const LONGEST_ARROW: f32 = 0.3;
const HEAD_LENGTH: f32 = 0.036;
/// Lines this far apart merge into a solid shape.
const LINE_SPACING: f32 = 0.002;
/// The width and height that a label needs.
const LABEL_ROOM: Vec2 = Vec2::new(0.15, 0.04);

/// The two cameras of a picture. They differ during a ride, when the picture is not drawn with the camera that the rest
/// of the program knows.
#[derive(Clone, Copy)]
pub(super) struct Cameras {
    /// The camera with which marks are painted, and from which the pointer's rays come.
    pub(super) given: Camera,
    pub(super) drawing: Camera,
    pub(super) size: Vec2,
}

/// An arrow and a label for each rule that acts. `steering` has what each of [`RULES`] adds to the velocity.
pub(super) fn marks(steering: [Vec3; 3], &Cameras { given, drawing, size }: &Cameras) -> Vec<Mark> {
    let longest = steering.map(Vec3::length).into_iter().fold(0.0, f32::max);
    let scale = LONGEST_ARROW * size.y * drawing.distance / drawing.focal(size) / longest;
    // The followed boid is always drawn at the camera's centre.
    let tip_of = |change: Vec3| drawing.project(drawing.centre + scale * change, size);
    let acting = steering.into_iter().zip(RULES).filter(|(change, _)| *change != Vec3::ZERO);
    let mut tips: Vec<_> = acting.filter_map(|(change, rule)| Some((tip_of(change)?, rule))).collect();
    tips.sort_by(|(one, _), (other, _)| other.y.total_cmp(&one.y));

    let mark = |pixels: Vec<Vec2>, label: &str, colour| {
        let rays = pixels.into_iter().map(|pixel| given.ray(pixel, size));
        Mark { points: rays.map(|ray| ray.at(ray.focus)).collect(), label: label.to_owned(), colour }
    };
    let (boid, room) = (0.5 * size, LABEL_ROOM * size.y);
    let mut marks: Vec<Mark> =
        tips.iter().map(|&(tip, (_, colour))| mark(solid_arrow(boid, tip, size.y), "", colour)).collect();
    let arrows = marks.len();
    let mut taken: Vec<Vec2> = Vec::new();
    for (tip, (name, colour)) in tips {
        // A label stands above its place, so it is moved aside if it would cover its arrow or the boid there.
        let arrow = tip - boid;
        let is_in_the_way = arrow.y > -room.y && arrow.x.abs() < 0.6 * room.x + arrow.y.max(0.0);
        let place = if is_in_the_way { tip + 0.6 * room.x * arrow.x.signum() * Vec2::X } else { tip };
        // The labels are placed from the bottom up, and one that would cover an earlier one is lifted above it.
        let beside = taken.iter().filter(|other| (other.x - place.x).abs() < room.x);
        let place = place.with_y(beside.fold(place.y, |y, other| y.min(other.y - room.y)));
        taken.push(place);
        // It is painted before the lower labels, so that they cover its line.
        marks.insert(arrows, mark(vec![place, tip], name, colour));
    }
    marks
}

/// One line that fills the shape of an arrow, in a picture of this height. It runs along the shaft three times, and
/// then round ever smaller triangles in the head.
fn solid_arrow(start: Vec2, tip: Vec2, height: f32) -> Vec<Vec2> {
    const TRIANGLES: u8 = 5;
    let along = (tip - start).normalize_or_zero();
    let head = (HEAD_LENGTH * height).min(0.6 * start.distance(tip));
    let (neck, aside, barb) = (tip - head * along, LINE_SPACING * height * along.perp(), 0.4 * head * along.perp());
    let mut line = vec![start - aside, neck - aside, neck, start, start + aside, neck + aside];
    let middle = neck + 0.27 * head * along;
    for triangle in (1..=TRIANGLES).rev() {
        let share = f32::from(triangle) / f32::from(TRIANGLES);
        line.extend([neck + barb, tip, neck - barb, neck].map(|corner| middle.lerp(corner, share)));
    }
    line
}
