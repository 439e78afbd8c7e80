//! Turns the SVG of a chart into pixels, so that the two forms of a chart look alike.

use resvg::{tiny_skia, usvg};

use crate::Result;
use crate::error::failure;
use crate::formats::png::Picture;

/// Replaces the characters that XML cannot represent with spaces.
pub(crate) fn fit_for_xml(text: &str) -> String {
    let is_barred = |sign: char| (sign.is_control() && sign != '\n') || matches!(sign, '\u{fffe}' | '\u{ffff}');
    text.replace(is_barred, " ")
}

/// Renders a chart with `sharpness` pixels for each unit of its size.
pub(crate) fn rasterise(svg: &str, sharpness: f32) -> Result<Picture> {
    let cannot = |cause: &dyn std::fmt::Display| failure!("cannot draw the chart: {cause}");
    let resolvers = usvg::Resolvers { font: &EmbeddedFont, ..Default::default() };
    let tree = usvg::Tree::from_str(svg, &Default::default(), &resolvers).map_err(|cause| cannot(&cause))?;
    let size = [tree.size().width(), tree.size().height()].map(|side| ((side * sharpness) as u32).max(1));
    let mut pixels = tiny_skia::Pixmap::new(size[0], size[1]).ok_or_else(|| cannot(&"it is too large"))?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(sharpness, sharpness), &mut pixels.as_mut());
    Ok(Picture { size, pixels: pixels.data().as_chunks().0.to_vec() })
}

/// All text is set in the legend's font, so a PNG needs none from the system.
struct EmbeddedFont;

impl usvg::FontResolver for EmbeddedFont {
    fn select_font(&self, _: &usvg::Font) -> Option<usvg::FontKey> {
        Some(usvg::FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &usvg::Font, _: &[usvg::FontKey]) -> Option<usvg::FontKey> {
        None
    }

    fn load(&self, _: usvg::FontKey) -> Option<usvg::FontData> {
        let fonts = egui::FontDefinitions::default();
        let font = fonts.font_data.get(fonts.families.get(&egui::FontFamily::Proportional)?.first()?)?;
        Some(usvg::FontData { data: font.font.clone(), index: font.index })
    }
}
