//! Text that a teacher wrote, in any script.
//!
//! egui shapes an Arabic or Hebrew word from right to left, but sets the words of a line from left to right. So such
//! text is broken into lines here, and each line's words are put in the order of the Unicode bidirectional algorithm.

use std::ops::Range;
use std::sync::Arc;

use egui::{Align, Color32, FontId, Galley, Layout, Response, Ui};
use unicode_bidi::{BidiClass, ParagraphBidiInfo, bidi_class};

/// Lays text out in lines of at most this width.
pub(in crate::ui) fn layout(ui: &Ui, text: &str, font: FontId, width: f32) -> Arc<Galley> {
    let measure =
        |line: &str| ui.painter().layout_no_wrap(line.to_owned(), font.clone(), Color32::PLACEHOLDER).size().x;
    let lines = |paragraph| in_visual_order(paragraph, |line| measure(line) <= width);
    let ordered = text.split('\n').map(lines).collect::<Vec<_>>().join("\n");
    let mut job = egui::text::LayoutJob::simple(ordered, font, Color32::PLACEHOLDER, width);
    job.halign = if is_right_to_left(text) { Align::Max } else { Align::Min };
    ui.painter().layout_job(job)
}

/// A label that starts at the side where its script does.
pub(in crate::ui) fn label(ui: &mut Ui, text: &str, font: FontId) -> Response {
    let words = layout(ui, text, font, ui.available_width());
    let label = ui.with_layout(Layout::top_down(words.job.halign), |ui| ui.label(words)).inner;
    // A screen reader needs the words in the order that they are read.
    ui.ctx().accesskit_node_builder(label.id, |node| node.set_value(text));
    label
}

fn is_right_to_left(text: &str) -> bool {
    unicode_bidi::get_base_direction(text) == unicode_bidi::Direction::Rtl
}

/// The paragraph as lines that each `fit`, unless it has no right-to-left text.
fn in_visual_order(paragraph: &str, fits: impl Fn(&str) -> bool) -> String {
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
