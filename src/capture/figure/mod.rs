//! A simulation's chart outside the window: in a file, on the clipboard, or under the picture of a video.

mod gather;
mod layout;
mod output;

use egui::{Color32, Painter, Pos2, Rect, vec2};

pub(crate) use self::gather::gather_charts;
pub(crate) use self::layout::{colour_of, round_interval, tick_label};
use crate::Result;
use crate::formats::png::Picture;
use crate::render::svg::rasterise;
use crate::sims::{Chart, Curve};

/// The size of a chart that stands alone, and of its text.
const SHEET: egui::Vec2 = vec2(960.0, 540.0);
const SHEET_TEXT: f32 = 18.0;
/// The pixels for each unit of the sheet in a PNG.
const SHARPNESS: f32 = 2.0;
const DARK_PAPER: Color32 = Color32::from_rgb(19, 22, 31);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Figure {
    pub(crate) title: String,
    /// A live figure, such as an error.
    pub(crate) note: String,
    /// The labels of x and y, with their units.
    pub(crate) axes: [String; 2],
    pub(crate) curves: Vec<Curve>,
}

impl From<Chart> for Figure {
    fn from(Chart { title, axes, curves, note }: Chart) -> Self {
        Self { title, note, axes: axes.map(str::to_owned), curves }
    }
}

impl Figure {
    /// The chart on white, for slides and for print.
    pub(crate) fn svg(&self) -> String {
        output::svg(SHEET, &layout::lay_out(self, Rect::from_min_size(Pos2::ZERO, SHEET), SHEET_TEXT, Color32::WHITE))
    }

    pub(crate) fn picture(&self) -> Result<Picture> {
        rasterise(&self.svg(), SHARPNESS)
    }

    /// Paints the chart on a dark ground, with text that suits its size.
    pub(super) fn paint(&self, painter: &Painter, place: Rect) {
        let em = (place.height() / 14.0).min(place.width() / 22.0).clamp(6.0, 60.0).round();
        output::paint(&painter.with_clip_rect(place), layout::lay_out(self, place, em, DARK_PAPER));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sims::Role;

    fn figure(label: &str, points: &[[f64; 2]]) -> Figure {
        let curves = vec![Curve::new(label, Role::Computed([200, 0, 0]), points.to_vec())];
        Figure {
            title: label.to_owned(),
            note: String::new(),
            axes: ["Time (s)", "Depth (m)"].map(String::from),
            curves,
        }
    }

    #[test]
    fn a_name_stays_text_and_the_axes_have_their_units() {
        let name = "</text><script>alert(\"&\")</script>\u{1}";
        let svg = figure(name, &[[0.0, 1.0], [10.0, 3.0]]).svg();
        let document = roxmltree::Document::parse(&svg).unwrap();
        let texts: Vec<&str> = document.descendants().filter_map(|node| node.text()).collect();
        assert!(!document.descendants().any(|node| node.has_tag_name("script")));
        for wanted in [name.replace('\u{1}', " ").as_str(), "Time (s)", "Depth (m)", "10", "3.0"] {
            assert!(texts.contains(&wanted), "{wanted} is not among {texts:?}");
        }
    }

    #[test]
    fn tiny_and_huge_ticks_have_a_power_of_ten() {
        let ticks = [(0.0015, 5e-4), (4e-14, 1e-14), (1.5e-7, 5e-8), (0.0, 1e-14), (2e9, 1e9)];
        let labels = ticks.map(|(value, step)| tick_label(value, step, [0.0, value]));
        assert_eq!(labels, ["0.0015", "4e-14", "1.5e-7", "0", "2e9"]);
    }

    #[test]
    fn a_curve_is_drawn_whatever_its_values() {
        let red_pixels = |points: &[[f64; 2]]| {
            let picture = rasterise(&figure("", points).svg(), 0.5).unwrap();
            picture.pixels.iter().filter(|[red, green, ..]| *red > 150 && *green < 120).count()
        };
        assert_eq!(red_pixels(&[]), 0);
        assert!(red_pixels(&[[0.0, 2.0], [1.0, 2.0]]) > 300, "a level line");
        assert!(red_pixels(&[[0.0, 1e-30], [1e20, 2e-30], [2e20, f64::NAN], [3e20, f64::INFINITY]]) > 100);
    }
}
