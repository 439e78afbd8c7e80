//! Charts of results. The window shows the same drawing that is exported.

mod axis;
mod bars;
mod lines;
mod sheet;

use std::path::Path;

use serde::Deserialize;

pub(crate) use axis::Scale;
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
    Measurement(String),
}

impl From<String> for Quantity {
    fn from(word: String) -> Self {
        match word.as_str() {
            "time" => Self::Time,
            "rate" => Self::Rate,
            "passes" => Self::Passes,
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
        let key = self.results.first().and_then(|first| lines::key_across(first, self.look));
        let Some(key) = key.filter(|_| self.look.quantity != Quantity::Passes) else { return Vec::new() };
        let lacking = self.results.iter().filter(|results| !results.keys.contains(key));
        lacking.map(|results| format!("{} is left out, since it does not sweep {key}.", results.name)).collect()
    }

    /// Enlarges a size that is too small for the chart, such as one with many bars.
    fn fitted(&self, [width, height]: [u32; 2]) -> [u32; 2] {
        let least = if self.look.quantity == Quantity::Passes { bars::height(self.results) } else { 300 };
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
