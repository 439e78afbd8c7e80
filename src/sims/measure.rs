//! The data that describes what a simulation measures.

use std::ops::Range;

use super::chart::Charted;

/// A buffer, and the range of its bytes in which measuring leaves some readings.
pub(crate) type Readout<'a> = (&'a wgpu::Buffer, Range<u64>);

/// One number that a simulation measures.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Measure {
    /// Its column in `series.csv` and its key in `summary.json`.
    pub(crate) key: String,
    pub(crate) label: String,
    pub(crate) help: &'static str,
    /// Empty for a count or a ratio.
    pub(crate) unit: &'static str,
    pub(crate) scale: Scale,
    /// Whether it counts things, and so is written as a whole number.
    pub(crate) is_count: bool,
    /// A measure that has this gets a full chart. Any other gets a small plot.
    pub(crate) charted: Option<Charted>,
}

/// The range that a measure is plotted over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scale {
    ZeroToOne,
    FromZero,
    /// The range of the measure's values, for a measure to which zero is not special.
    Fitted,
    /// The measure is only written to files.
    Unplotted,
}

impl Measure {
    pub(super) fn new(key: &str, label: &str, scale: Scale, help: &'static str) -> Self {
        Self { key: key.to_owned(), label: label.to_owned(), help, unit: "", scale, is_count: false, charted: None }
    }

    pub(super) fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    pub(super) fn counting(self) -> Self {
        Self { is_count: true, ..self }
    }

    /// Whether `later` measures the same thing.
    pub(crate) fn continues_as(&self, later: &Self) -> bool {
        let source = |measure: &Self| measure.charted.as_ref().map(|charted| (charted.axes, charted.place));
        self.key == later.key && source(self) == source(later)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fact {
    pub(crate) label: &'static str,
    pub(crate) value: String,
    pub(crate) help: &'static str,
    /// The colour that stands for this fact in the picture.
    pub(crate) colour: Option<[u8; 3]>,
}
