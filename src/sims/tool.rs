//! The data that describes a simulation's tools, what lies under the pointer, and what a probe finds.

use super::handling::on_plane;
use super::measure::Fact;
use super::shallow::terrain::grid::tidy;
use crate::render::{Bounds, Ray};

/// Something that the pointer can do to the world.
#[derive(Debug)]
pub(crate) struct Tool {
    /// What `use_tool` is given to say which tool is meant. The user never sees it.
    pub(crate) id: &'static str,
    /// The text on the tool's button.
    pub(crate) label: &'static str,
    pub(crate) help: &'static str,
    /// Whether the tool acts for as long as the button is down. Otherwise it acts once for each click.
    pub(crate) held: bool,
    /// The radius that the tool acts within, as a share of its distance from the eye, if that never changes.
    pub(crate) reach: Option<f32>,
}

/// The values at one point of the picture. As text they read like "depth 2.7 m, speed 1.4 m/s".
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PointValues {
    /// Where the point is drawn. The pointer may have moved on since it was there.
    pub(crate) point: glam::Vec3,
    /// The most telling value comes first.
    pub(crate) values: Vec<PointValue>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PointValue {
    pub(crate) label: &'static str,
    /// The value, already rounded to the digits that are worth showing.
    pub(crate) value: f64,
    pub(crate) unit: &'static str,
}

impl PointValues {
    /// The coordinates of the place that a ray points at, if that is within the bounds. In a world that is not flat,
    /// the place is as far away as the point that the camera turns round.
    pub(super) fn of_place(ray: &Ray, bounds: &Bounds) -> Option<Self> {
        let point = if bounds.flat { on_plane(ray, bounds.centre, glam::Vec3::Z)? } else { ray.at(ray.focus) };
        let offset = (point - bounds.centre) / bounds.radius;
        let is_inside =
            if bounds.flat { offset.x.abs() <= bounds.aspect && offset.y.abs() <= 1.0 } else { offset.length() <= 1.0 };
        let resolution = 0.002 * f64::from(ray.focus);
        let value = |(label, along): (_, f32)| PointValue { label, value: tidy(along.into(), resolution), unit: "" };
        let axes = ["x", "y", "z"].into_iter().zip(point.to_array()).take(if bounds.flat { 2 } else { 3 });
        is_inside.then(|| Self { point, values: axes.map(value).collect() })
    }
}

impl PointValue {
    /// Such as "2.7 m".
    pub(crate) fn amount(&self) -> String {
        // Adding zero turns -0 into 0.
        format!("{} {}", self.value + 0.0, self.unit).trim_end().to_owned()
    }
}

impl std::fmt::Display for PointValues {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let in_words = |value: &PointValue| format!("{} {}", value.label, value.amount());
        self.values.iter().map(in_words).collect::<Vec<_>>().join(", ").fmt(f)
    }
}

/// The answer to a probe.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Inspection {
    pub(crate) title: String,
    /// The centre and radius of the ball round the inspected thing, which the camera should frame.
    pub(crate) centre: glam::Vec3,
    pub(crate) radius: f32,
    pub(crate) facts: Vec<Fact>,
    /// The keys that have no effect while the inspection lasts.
    pub(crate) overrules: &'static [&'static str],
}
