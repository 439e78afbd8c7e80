//! The card that says what the colours of a picture mean.

use egui::{Align2, Color32, FontId, Painter, Rect, pos2, vec2};

use super::Palette;

const SMALLEST_TEXT: f32 = 6.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Legend {
    /// The name of the quantity, with its unit.
    pub(crate) title: String,
    pub(crate) palette: Palette,
    /// The labels are evenly spaced along a continuous colour map. For separate colours there is one under each.
    pub(crate) labels: Vec<String>,
}

/// The legend's place and the height of its text, unless the picture is too small for text that can be read.
pub(super) fn card_in(picture: Rect) -> Option<(Rect, f32)> {
    // The text stays at a comfortable size until the card would take half of the width or a fifth of the height.
    let largest = (picture.width() / 42.0).min(picture.height() / 25.0).floor();
    let em = (picture.height() / 52.0).clamp(11.0, 80.0).round().min(largest);
    let card = Rect::from_min_size(picture.left_bottom() + vec2(em, -6.2 * em), vec2(21.0 * em, 5.2 * em));
    (em >= SMALLEST_TEXT).then_some((card, em))
}

impl Legend {
    /// Paints the legend in the bottom left corner of a picture, scaled with the picture.
    pub(crate) fn paint(&self, painter: &Painter, picture: Rect) {
        let Some((card, em)) = card_in(picture) else { return };
        painter.rect_filled(card, 0.5 * em, Color32::from_black_alpha(200));
        let bar = Rect::from_min_size(card.min + vec2(em, 2.2 * em), vec2(19.0 * em, 0.9 * em));
        painter.text(
            bar.left_top() - vec2(0.0, 0.4 * em),
            Align2::LEFT_BOTTOM,
            &self.title,
            FontId::proportional(em),
            Color32::WHITE,
        );

        let (blocks, continuous) = match &self.palette {
            Palette::Kinds(kinds) => (kinds.len(), false),
            Palette::Amount | Palette::Depth | Palette::Diverging | Palette::Glow | Palette::Sea | Palette::Cycle => {
                (128, true)
            }
        };
        let along = |fraction: f32| egui::lerp(bar.x_range(), fraction);
        let mut mesh = egui::Mesh::default();
        for (index, colour) in self.palette.colours(blocks).enumerate() {
            let [left, right] = [index, index + 1].map(|edge| along(edge as f32 / blocks as f32));
            mesh.add_colored_rect(Rect::from_x_y_ranges(left..=right, bar.y_range()), colour);
        }
        painter.add(mesh);

        let last = self.labels.len().saturating_sub(1);
        for (index, label) in self.labels.iter().enumerate() {
            let (fraction, anchor) = match index {
                _ if !continuous => ((index as f32 + 0.5) / blocks as f32, Align2::CENTER_TOP),
                0 => (0.0, Align2::LEFT_TOP),
                _ if index == last => (1.0, Align2::RIGHT_TOP),
                _ => (index as f32 / last as f32, Align2::CENTER_TOP),
            };
            painter.text(
                pos2(along(fraction), bar.bottom() + 0.3 * em),
                anchor,
                label,
                FontId::proportional(0.9 * em),
                Color32::from_gray(225),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_legend_covers_at_most_a_ninth_of_a_picture() {
        for size in [[320.0, 180.0], [640.0, 360.0], [260.0, 900.0], [900.0, 160.0], [1280.0, 720.0], [7680.0, 4320.0]]
        {
            let picture = Rect::from_min_size(pos2(40.0, 30.0), size.into());
            let (card, _) = card_in(picture).unwrap();
            assert!(picture.contains_rect(card) && card.area() < picture.area() / 9.0, "{size:?}");
        }
        assert_eq!(card_in(Rect::from_min_size(pos2(0.0, 0.0), vec2(160.0, 90.0))), None);
    }
}
