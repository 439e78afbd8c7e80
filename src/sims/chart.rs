//! Charts as plain data.

use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Chart {
    pub(crate) title: String,
    /// The labels of x and y, with their units.
    pub(crate) axes: [&'static str; 2],
    /// Later curves are drawn over earlier ones.
    pub(crate) curves: Vec<Curve>,
    /// A live figure, such as an error.
    pub(crate) note: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Curve {
    pub(crate) label: String,
    /// What has been measured of the curve, such as its peak. Unlike the label, this may change in every frame.
    pub(crate) figures: String,
    pub(crate) role: Role,
    pub(crate) points: Vec<[f64; 2]>,
}

impl Curve {
    pub(crate) fn new(label: impl Into<String>, role: Role, points: Vec<[f64; 2]>) -> Self {
        Self { label: label.into(), figures: String::new(), role, points }
    }

    /// What a legend says of the curve.
    pub(crate) fn caption(&self) -> String {
        if self.figures.is_empty() { self.label.clone() } else { format!("{}: {}", self.label, self.figures) }
    }
}

/// What a curve stands for, which decides how it looks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Ground,
    Water,
    /// The exact or published answer.
    Reference,
    /// The exact or published answer, known at only a few places.
    Points,
    Computed([u8; 3]),
    /// Data from a laboratory or the field, in the colour of the curve that it is compared with.
    Measured([u8; 3]),
}

/// How a measure is charted against time. Measures with the same axes share a chart.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Charted {
    /// The title of the chart.
    pub(crate) title: &'static str,
    /// The labels of the time axis and of the measure's own, with their units.
    pub(crate) axes: [&'static str; 2],
    /// Where the measure is taken. If it moves, its history is dropped.
    pub(crate) place: [f64; 2],
    pub(crate) colour: [u8; 3],
    /// Times and values from a laboratory or the field, to draw beside the measure.
    pub(crate) measured: Arc<[[f64; 2]]>,
}
