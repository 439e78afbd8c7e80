//! The data that describes a simulation's tools, what lies under the pointer, and what a probe finds.

use super::measure::Fact;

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

impl std::fmt::Display for PointValues {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        // Adding zero turns -0 into 0.
        let in_words = |PointValue { label, value, unit }: &PointValue| format!("{label} {} {unit}", value + 0.0);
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
