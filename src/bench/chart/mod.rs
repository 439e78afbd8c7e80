//! Charts of results. The window shows the same drawing that is exported.

mod axis;
mod bars;
mod lines;
mod plot;
mod sheet;
mod slope;

use std::path::Path;

use serde::Deserialize;

pub(crate) use axis::Scale;
use plot::Plot;
pub(super) use plot::key_across;
pub(crate) use sheet::{Paper, Reading};

use super::Results;
use crate::Result;
use crate::error::{bad_input, failure};
use crate::formats::png::Picture;
use crate::platform::files;
use crate::render::svg::{fit_for_xml, rasterise};

const SIZE: [u32; 2] = [960, 600];
/// The pixels for each unit of the drawing in an exported PNG.
const SHARPNESS: f32 = 2.0;

/// What a chart shows.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(from = "String")]
pub(crate) enum Quantity {
    #[default]
    Time,
    Rate,
    /// Stacked bars.
    Passes,
    /// A line for each pass, under a level line for a copy.
    Bandwidth,
    Measurement(String),
}

impl From<String> for Quantity {
    fn from(word: String) -> Self {
        match word.as_str() {
            "time" => Self::Time,
            "rate" => Self::Rate,
            "passes" => Self::Passes,
            "bandwidth" => Self::Bandwidth,
            _ => Self::Measurement(word),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Look {
    pub(crate) quantity: Quantity,
    /// The key on the x axis. By default it is the numeric key that has the most values.
    pub(crate) across: Option<String>,
    /// The scales of the x and y axes.
    pub(crate) scales: [Scale; 2],
}

impl Look {
    /// Whether the chart is about each pass of a step, and not about the step as a whole.
    pub(crate) fn is_of_passes(&self) -> bool {
        matches!(self.quantity, Quantity::Passes | Quantity::Bandwidth)
    }
}

pub(crate) struct Chart<'a> {
    /// The first of these decides the title and the keys.
    results: &'a [&'a Results],
    look: &'a Look,
}

impl<'a> Chart<'a> {
    pub(crate) fn new(results: &'a [&'a Results], look: &'a Look) -> Self {
        Self { results, look }
    }

    /// A sentence for each of the results that the chart leaves out, with the reason.
    pub(crate) fn omissions(&self) -> Vec<String> {
        let Some(first) = self.results.first() else { return Vec::new() };
        let key = key_across(first, self.look).filter(|_| self.look.quantity != Quantity::Passes);
        let is_bandwidth = self.look.quantity == Quantity::Bandwidth;
        let omission = |results: &&Results| {
            let is_timed = results.rows.iter().any(|row| row.outcome.is_ok());
            let reason = match key.filter(|key| !results.keys.contains(key)) {
                Some(key) => format!("it does not vary {}", first.labels().title(key)),
                None if is_bandwidth && is_timed && results.counted_passes().is_empty() => {
                    "its bytes were not counted".to_owned()
                }
                None => return None,
            };
            Some(format!("{} is left out, since {reason}.", results.name))
        };
        self.results.iter().filter_map(omission).collect()
    }

    /// A table of the slopes that the chart shows, with a row of headings. It is empty if there are none.
    pub(super) fn slopes(&self) -> Vec<Vec<String>> {
        let first = self.results.first().filter(|_| self.look.quantity != Quantity::Passes);
        let Some((first, key)) = first.and_then(|first| Some((first, key_across(first, self.look)?))) else {
            return Vec::new();
        };
        let labels = first.labels();
        let row = |line: plot::Line| {
            let fit = line.fit?;
            let [from, to] = [&line.points[fit.first], line.points.last()?].map(|end| labels.value(key, &end.swept));
            Some(vec![line.name, format!("{:.2}", fit.slope), format!("{from} to {to}")])
        };
        let rows: Vec<_> = Plot::new(first, self.results, self.look).lines.into_iter().filter_map(row).collect();
        let heading = vec!["Line".to_owned(), "Slope".to_owned(), format!("{} in the fit", labels.title(key))];
        (!rows.is_empty()).then_some(heading).into_iter().chain(rows).collect()
    }

    /// Enlarges a size that is too small for the chart, such as one with many bars.
    fn fitted(&self, [width, height]: [u32; 2]) -> [u32; 2] {
        let least = if self.look.quantity == Quantity::Passes { bars::height(self.results) } else { 380 };
        [width.max(480), height.max(least)]
    }

    pub(super) fn svg(&self, size: [u32; 2], paper: Paper) -> Result<String> {
        self.draw(size, paper).map(|(svg, _)| svg)
    }

    fn draw(&self, size: [u32; 2], paper: Paper) -> Result<(String, Vec<Reading>)> {
        let mut text = String::new();
        let drawn = sheet::draw(&mut text, self.fitted(size), paper, |sheet| match self.look.quantity {
            Quantity::Passes => bars::draw(sheet, self.results),
            _ => lines::draw(sheet, self.results, self.look),
        });
        let readings = drawn.map_err(|cause| failure!("cannot draw the chart: {cause}"))?;
        Ok((fit_for_xml(&text), readings))
    }

    /// Renders the chart with `sharpness` pixels for each unit of `size`, or fewer if a side would exceed
    /// `most_pixels`.
    pub(super) fn picture(&self, size: [u32; 2], sharpness: f32, most_pixels: u32, paper: Paper) -> Result<Picture> {
        self.picture_with_readings(size, sharpness, most_pixels, paper).map(|(picture, _)| picture)
    }

    /// The same picture, with what lies where in it.
    pub(crate) fn picture_with_readings(
        &self,
        size: [u32; 2],
        sharpness: f32,
        most_pixels: u32,
        paper: Paper,
    ) -> Result<(Picture, Vec<Reading>)> {
        let longest = self.fitted(size).into_iter().max().unwrap_or(1);
        let (svg, readings) = self.draw(size, paper)?;
        Ok((rasterise(&svg, sharpness.min(most_pixels as f32 / longest as f32))?, readings))
    }

    /// The picture that is copied or saved.
    pub(crate) fn on_white(&self) -> Result<Picture> {
        self.picture(SIZE, SHARPNESS, 16_384, Paper::WHITE)
    }

    /// Writes the chart as SVG or PNG, according to the file's extension.
    pub(crate) fn write(&self, path: &Path) -> Result<()> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => files::write_text(path, &self.svg(SIZE, Paper::WHITE)?),
            Some("png") => {
                let picture = self.on_white()?;
                files::write(path, |out| picture.encode(out))
            }
            _ => {
                Err(bad_input!("cannot write a chart named {}. Give a name that ends in .svg or .png", path.display()))
            }
        }
    }
}
