//! The fonts and the order of words for text in any script.
//!
//! egui shapes an Arabic or Hebrew word from right to left, but sets the words of a line from left to right. So such
//! text is broken into lines here, and each line's words are put in the order of the Unicode bidirectional algorithm.

use std::ops::Range;

use egui::epaint::text::{FallbackRequest, FontInsert};
use unicode_bidi::{BidiClass, ParagraphBidiInfo, bidi_class};

/// Finds a font of the system for a character that Shoal's own fonts lack. It serves egui as a font provider.
pub(crate) fn system_font(request: &FallbackRequest<'_>) -> Option<FontInsert> {
    crate::platform::system_fonts()?.font_for(request)
}

/// Text that is not to be wrapped, in the order in which egui must be given it.
pub(crate) fn ordered(text: &str) -> String {
    text.split('\n').map(|line| in_visual_order(line, |_| true)).collect::<Vec<_>>().join("\n")
}

pub(crate) fn has_right_to_left(text: &str) -> bool {
    text.chars().any(is_shaped_backwards)
}

/// Whether the text starts at the right.
pub(crate) fn is_right_to_left(text: &str) -> bool {
    unicode_bidi::get_base_direction(text) == unicode_bidi::Direction::Rtl
}

/// The paragraph as lines that each `fit`, unless it has no right-to-left text.
pub(crate) fn in_visual_order(paragraph: &str, fits: impl Fn(&str) -> bool) -> String {
    let info = ParagraphBidiInfo::new(paragraph, None);
    if !info.has_rtl() {
        return paragraph.to_owned();
    }
    let mut lines: Vec<Range<usize>> = Vec::new();
    let mut end = 0;
    for word in paragraph.split_inclusive(' ') {
        let start = end;
        end += word.len();
        match lines.last_mut() {
            Some(line) if fits(&paragraph[line.start..end]) => line.end = end,
            _ => lines.push(start..end),
        }
    }
    let reorder = |line: Range<usize>| {
        let (levels, runs) = info.visual_runs(line);
        let run = |run: Range<usize>| in_drawing_order(&paragraph[run.clone()], levels[run.start].is_rtl());
        runs.into_iter().map(run).collect::<String>().trim().to_owned()
    };
    lines.into_iter().map(reorder).collect::<Vec<_>>().join("\n")
}

/// Whether the character comes from a font of a right-to-left script. egui itself reverses each stretch of these.
fn is_shaped_backwards(character: char) -> bool {
    ('\u{590}'..='\u{8ff}').contains(&character)
        || ['\u{200c}', '\u{200d}'].contains(&character)
        || matches!(bidi_class(character), BidiClass::R | BidiClass::AL)
}

fn in_drawing_order(run: &str, is_right_to_left: bool) -> String {
    let characters: Vec<char> = run.chars().collect();
    let pieces = characters.chunk_by(|&one, &next| is_shaped_backwards(one) && is_shaped_backwards(next));
    if is_right_to_left {
        pieces.rev().flatten().copied().map(mirrored).collect()
    } else {
        // Arabic digits are read from left to right.
        pieces.flat_map(|piece| piece.iter().rev()).collect()
    }
}

fn mirrored(character: char) -> char {
    let pairs = [['(', ')'], ['[', ']'], ['{', '}'], ['<', '>'], ['«', '»']];
    let other =
        |[open, close]: [char; 2]| (character == open).then_some(close).or((character == close).then_some(open));
    pairs.into_iter().find_map(other).unwrap_or(character)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn right_to_left_words_are_ordered_line_by_line_and_other_text_is_left_alone() {
        assert_eq!(in_visual_order("A *long* wave (10 m) 波", |_| false), "A *long* wave (10 m) 波");
        assert_eq!(in_visual_order("עומק של (40) מטר.", |_| true), ".מטר (40) של עומק");
        assert_eq!(in_visual_order("אחת שתיים שלוש", |line| line.split_whitespace().count() <= 2), "שתיים אחת\nשלוש");
        assert_eq!(in_visual_order("Say שלום עולם now", |_| true), "Say עולם שלום now");
    }
}
