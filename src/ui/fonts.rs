//! The panels' fonts, and their one scale of sizes.
//!
//! The fonts have families of their own. egui's default family is left alone, because the legend and the marks use it
//! both in the window and in captures, which must match pixel for pixel.

use std::sync::Arc;

use egui::epaint::text::VariationCoords;
use egui::{FontData, FontDefinitions, FontFamily, FontId, FontTweak, RichText};
use lucide_icons::{Icon, LUCIDE_FONT_BYTES};

use crate::platform::dialogs::Desktop;
use crate::platform::system_fonts;
use crate::render::scripts::system_font;

/// For captions, scales and the labels under icons.
pub(super) const SMALL: f32 = 12.0;
pub(super) const BODY: f32 = 14.0;
/// For headings, and for what a class reads in a lesson.
pub(super) const LARGE: f32 = 17.0;
/// For results and clocks.
pub(super) const FIGURE: f32 = 22.0;

const INTER: &[u8] = include_bytes!("../../assets/fonts/Inter.ttf");
const REGULAR: &str = "regular";
const BOLD: &str = "bold";
const ICONS: &str = "icons";

pub(super) fn install(context: &egui::Context) {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    let inter = |weight: f32| {
        let coords = VariationCoords::new([(b"wght", weight)]);
        FontData::from_static(INTER).tweak(FontTweak { coords, ..Default::default() })
    };
    // The icons are moved down to the middle of the letters beside them.
    let icons =
        FontData::from_static(LUCIDE_FONT_BYTES).tweak(FontTweak { y_offset_factor: 0.05, ..Default::default() });
    for (name, font) in [(REGULAR, inter(400.0)), (BOLD, inter(600.0)), (ICONS, icons)] {
        fonts.font_data.insert(name.to_owned(), font.into());
        fonts.families.insert(FontFamily::Name(name.into()), [&[name.to_owned()], &fallbacks[..]].concat());
    }
    context.set_fonts(fonts);
}

/// Has text in other scripts, such as Japanese, Arabic or Hindi, drawn with the system's fonts. Only the first call for
/// a context does anything. Without a window no font is borrowed, so a test finds any glyph that Shoal's own lack.
pub(super) fn borrow_from(desktop: &Desktop, context: &egui::Context) {
    let mark = |data: &mut egui::util::IdTypeMap| {
        std::mem::replace(data.get_temp_mut_or_default::<bool>(egui::Id::unique("system fonts")), true)
    };
    if desktop.window.is_some() && !context.data_mut(mark) && system_fonts().is_some() {
        context.add_font_provider(Arc::new(system_font));
    }
}

pub(super) fn regular(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(REGULAR.into()))
}

pub(super) fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(BOLD.into()))
}

pub(super) fn icons(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(ICONS.into()))
}

pub(super) fn bold_text(text: impl Into<String>, size: f32) -> RichText {
    RichText::new(text).font(bold(size))
}

pub(super) fn icon_text(icon: Icon, size: f32) -> RichText {
    RichText::new(icon.unicode()).font(icons(size))
}
