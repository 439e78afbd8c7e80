//! Colours for WGSL.

use std::sync::LazyLock;

use egui::cache::{ComputerMut, FrameCache};
use egui::text::LayoutJob;
use egui::{Color32, FontId, TextFormat, Ui};
use regex_lite::Regex;

pub(super) const FONT: FontId = FontId::monospace(13.0);
const LINE_HEIGHT: f32 = 17.0;

/// Each kind of token: its pattern, and its colour in the dark and in the light theme. The first that matches counts.
const TOKENS: [(&str, [u8; 3], [u8; 3]); 7] = [
    (r"//[^\n]*|/\*(?s:.*?)(?:\*/|$)", [150, 162, 184], [88, 100, 120]),
    (r#"[@#]\w+|"[^"\n]*"|\$\w+"#, [214, 160, 255], [130, 40, 180]),
    (
        r"\b(?:alias|break|case|const|const_assert|continue|continuing|default|discard|else|enable|false|fn|for|if|let|loop|override|return|struct|switch|true|var|while)\b",
        [255, 170, 84],
        [176, 64, 0],
    ),
    (
        r"\b(?:array|atomic|bool|ptr|[fiu](?:16|32)|(?:vec\d|mat\dx\d)[fhiu]?|[A-Z]\w*[a-z]\w*)\b",
        [110, 220, 210],
        [0, 112, 112],
    ),
    (r"\b(?:0x[0-9a-fA-F]+|\d+\.?\d*(?:[eE][-+]?\d+)?)[fhiu]?|\b[A-Z][A-Z0-9_]+\b", [176, 224, 130], [40, 116, 20]),
    (r"\w+\(", [130, 190, 255], [10, 84, 190]),
    (r"\w+", PLAIN[0], PLAIN[1]),
];
const PLAIN: [[u8; 3]; 2] = [[224, 228, 238], [26, 30, 42]];

static PATTERN: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(&TOKENS.map(|(pattern, ..)| format!("({pattern})")).join("|")).ok());

#[derive(Default)]
struct Highlighter;

impl ComputerMut<(&str, bool), LayoutJob> for Highlighter {
    fn compute(&mut self, (code, is_dark): (&str, bool)) -> LayoutJob {
        let (mut job, mut done) = (LayoutJob::default(), 0);
        let mut colour_up_to = |end: usize, dark: [u8; 3], light: [u8; 3]| {
            let [red, green, blue] = if is_dark { dark } else { light };
            let format = TextFormat::simple(FONT, Color32::from_rgb(red, green, blue));
            job.append(
                &code[std::mem::replace(&mut done, end)..end],
                0.0,
                TextFormat { line_height: Some(LINE_HEIGHT), ..format },
            );
        };
        for groups in PATTERN.iter().flat_map(|pattern| pattern.captures_iter(code)) {
            let mut kinds = (1..).zip(TOKENS).filter_map(|(group, kind)| Some((groups.get(group)?, kind)));
            let Some((token, (pattern, dark, light))) = kinds.next() else { continue };
            colour_up_to(token.start(), PLAIN[0], PLAIN[1]);
            // The bracket that shows a name to be a function's is no part of the name.
            colour_up_to(token.end() - usize::from(pattern.ends_with('(')), dark, light);
        }
        colour_up_to(code.len(), PLAIN[0], PLAIN[1]);
        job
    }
}

/// The text with its colours. It is worked out again only when the text or the theme changes.
pub(super) fn highlighted(ui: &Ui, code: &str) -> LayoutJob {
    let key = (code, ui.visuals().dark_mode);
    ui.memory_mut(|memory| memory.caches.cache::<FrameCache<LayoutJob, Highlighter>>().get(key).clone())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::gpu::testing::seeded;

    #[test]
    fn each_kind_of_token_has_its_own_colour() {
        let code = "@compute fn letter(a: vec3f) { 1.5e-3; } // let";
        let job = Highlighter.compute((code, true));
        let kind_of = |token: &str| {
            let start = egui::text::ByteIndex(code.find(token).unwrap());
            let section = job.sections.iter().find(|section| section.byte_range.contains(&start)).unwrap();
            TOKENS.iter().position(|(_, dark, _)| section.format.color.to_array()[..3] == *dark).unwrap()
        };
        assert_eq!(["// let", "@compute", "fn", "vec3f", "e-3", "letter", "(a"].map(kind_of), [0, 1, 2, 3, 4, 5, 6]);
    }

    proptest! {
        #![proptest_config(seeded(64))]
        #[test]
        fn no_character_is_lost_or_changed(code in "[ -~é湖\n/*]{0,60}") {
            prop_assert_eq!(&Highlighter.compute((&code, false)).text[..], &code);
        }
    }
}
