//! Turns the SVG of a chart into pixels, so that the two forms of a chart look alike.

use std::sync::Mutex;

use egui::epaint::text::{FallbackRequest, FontInsert};
use resvg::{tiny_skia, usvg};

use super::scripts::system_font;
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
    let fonts = ChartFonts::default();
    let resolvers = usvg::Resolvers { font: &fonts, ..Default::default() };
    let tree = usvg::Tree::from_str(svg, &Default::default(), &resolvers).map_err(|cause| cannot(&cause))?;
    let size = [tree.size().width(), tree.size().height()].map(|side| ((side * sharpness) as u32).max(1));
    let mut pixels = tiny_skia::Pixmap::new(size[0], size[1]).ok_or_else(|| cannot(&"it is too large"))?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(sharpness, sharpness), &mut pixels.as_mut());
    Ok(Picture { size, pixels: pixels.data().as_chunks().0.to_vec() })
}

/// Text is set in the legend's font, which has the key 0. A character that it lacks comes from a font of the system.
#[derive(Default)]
struct ChartFonts {
    /// The fonts of the system that have been needed, whose keys count from 1.
    borrowed: Mutex<Vec<FontInsert>>,
}

impl usvg::FontResolver for ChartFonts {
    fn select_font(&self, _: &usvg::Font) -> Option<usvg::FontKey> {
        Some(usvg::FontKey(0))
    }

    fn select_fallback(&self, character: char, _: &usvg::Font, _: &[usvg::FontKey]) -> Option<usvg::FontKey> {
        let font =
            system_font(&FallbackRequest { cluster: &character.to_string(), family: &egui::FontFamily::Proportional })?;
        let mut borrowed = self.borrowed.lock().ok()?;
        let index = borrowed.iter().position(|known| known.name == font.name).unwrap_or(borrowed.len());
        if index == borrowed.len() {
            borrowed.push(font);
        }
        Some(usvg::FontKey(1 + index as u64))
    }

    fn load(&self, usvg::FontKey(key): usvg::FontKey) -> Option<usvg::FontData> {
        let face = |font: &egui::FontData| usvg::FontData { data: font.font.clone(), index: font.index };
        if let Some(index) = key.checked_sub(1) {
            return Some(face(&self.borrowed.lock().ok()?.get(index as usize)?.data));
        }
        let fonts = egui::FontDefinitions::default();
        Some(face(fonts.font_data.get(fonts.families.get(&egui::FontFamily::Proportional)?.first()?)?))
    }
}
