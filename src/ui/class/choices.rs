//! The choices of a lesson's question. A student picks one, and a teacher counts the hands for each.

use egui::accesskit::Role;
use egui::{Align, Align2, DragValue, Layout, Rect, Sense, Stroke, StrokeKind, Ui, UiBuilder, WidgetInfo, vec2};
use lucide_icons::Icon;

use super::{answers, prose};
use crate::lesson::letter;
use crate::session::LessonRun;
use crate::ui::buttons::IconButton;
use crate::ui::state::PanelContext;
use crate::ui::{fonts, theme};

const LEAST_WIDTH: f32 = 150.0;
const LETTER_WIDTH: f32 = 38.0;
const COUNTER_WIDTH: f32 = 84.0;
const MOST_HANDS: u32 = 999;

/// The button that shows and hides the counters.
pub(in crate::ui) fn show_hands_button(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let shows_hands = &mut cx.state.class.shows_hands;
    let button = IconButton::new(Icon::Hand, "Show of hands").shows_label(theme::width(ui) > theme::Width::Narrow);
    let button = ui.add(button.selected(*shows_hands));
    *shows_hands ^= button.on_hover_text("Count the hands for each choice, before the step runs.").clicked();
}

/// As many choices go side by side as there is room for.
pub(in crate::ui) fn show(ui: &mut Ui, cx: &mut PanelContext<'_>, lesson: &LessonRun, size: f32) {
    let (step, mut answers) = (lesson.step(), answers::present(cx, lesson));
    let counter_width = if cx.state.class.shows_hands { COUNTER_WIDTH } else { 0.0 };
    let fitting = ((ui.available_width() / (LEAST_WIDTH + counter_width)) as usize).max(1);
    let columns = step.choices.len().div_ceil(step.choices.len().div_ceil(fitting).max(1)).max(1);
    let width = ((ui.available_width() + theme::GAP) / columns as f32 - theme::GAP).floor();
    let words_width = (width - LETTER_WIDTH - counter_width - theme::GAP).max(20.0);
    let words: Vec<_> =
        step.choices.iter().map(|text| prose::layout(ui, text, fonts::regular(size), words_width)).collect();
    let height = words.iter().map(|words| words.size().y + 12.0).fold(34.0, f32::max);
    let pitch = vec2(width + theme::GAP, height + theme::TIGHT);
    let rows = step.choices.len().div_ceil(columns) as f32;
    let (_, all) = ui.allocate_space(vec2(ui.available_width(), rows * pitch.y - theme::TIGHT));
    let all_hands: u32 = answers.hands.iter().sum();
    let is_answered = lesson.findings.as_ref().is_some_and(|found| found.iter().all(|finding| finding.is_as_expected));

    for (index, words) in words.into_iter().enumerate() {
        let corner = all.min + pitch * vec2((index % columns) as f32, (index / columns) as f32);
        let place = Rect::from_min_size(corner, vec2(width, height));
        let (tile, counter) = place.split_left_right_at_x(place.right() - counter_width);
        let is_chosen = answers.choice == Some(index);
        let is_right = is_answered && step.correct == Some(index);
        // A prediction cannot be made once the result is known.
        let is_open = lesson.findings.is_none() && ui.is_enabled();
        let id = ui.scope_id().with(("choice", index));
        let response = ui.interact(tile, id, if is_open { Sense::click() } else { Sense::hover() });
        let name = format!("{}. {}{}", letter(index), step.choices[index], if is_right { " (right)" } else { "" });
        response.widget_info(|| WidgetInfo::selected(Role::Button, is_open, is_chosen, &name));
        if response.clicked() {
            answers.choice = (!is_chosen).then_some(index);
        }

        let (painter, visuals) = (ui.painter(), ui.visuals());
        let colour = if is_right { theme::success(ui) } else { theme::accent(ui) };
        let is_pointed_at = is_open && response.hovered();
        let fill = if is_pointed_at { visuals.widgets.inactive.bg_fill } else { visuals.window_fill };
        painter.rect_filled(place, theme::CONTROL_RADIUS, fill);
        if counter_width > 0.0 && answers.hands[index] > 0 {
            let bar = place.with_max_x(place.left() + width * answers.hands[index] as f32 / all_hands as f32);
            painter.rect_filled(bar, theme::CONTROL_RADIUS, colour.gamma_multiply(0.3));
        }
        let edge = match response.has_focus() {
            true => Stroke::new(2.0, visuals.strong_text_color()),
            false if is_chosen || is_right => Stroke::new(2.0, colour),
            false => theme::edge(ui),
        };
        painter.rect_stroke(place, theme::CONTROL_RADIUS, edge, StrokeKind::Inside);
        let badge = place.left_center() + vec2(0.5 * LETTER_WIDTH, 0.0);
        let is_filled = is_chosen || is_right;
        painter.circle(badge, 11.0, if is_filled { colour } else { fill }, (1.0, colour));
        let (sign, font) = if is_right {
            (Icon::Check.unicode(), fonts::icons(15.0))
        } else {
            (letter(index), fonts::bold(fonts::BODY))
        };
        painter.text(badge, Align2::CENTER_CENTER, sign, font, if is_filled { theme::on_accent(ui) } else { colour });
        let start = place.left_center() + vec2(LETTER_WIDTH - words.rect.left(), -0.5 * words.size().y);
        painter.galley(start, words, visuals.text_color());

        if counter_width > 0.0 {
            let row = UiBuilder::new().scope_id(id.with("hands")).max_rect(counter);
            count_hands(
                &mut ui.new_child(row.layout(Layout::left_to_right(Align::Center))),
                index,
                &mut answers.hands[index],
            );
        }
    }
    answers::request(cx, lesson, answers);
}

fn count_hands(ui: &mut Ui, index: usize, hands: &mut u32) {
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.spacing_mut().interact_size.x = 44.0;
    ui.spacing_mut().button_padding.x = 6.0;
    let count = ui.add(DragValue::new(hands).range(0..=MOST_HANDS).speed(0.1));
    count.accessible_name(format!("Hands for {}", letter(index))).on_hover_text("Type the number of hands.");
    let name = format!("One more hand for {}", letter(index));
    if ui.add(IconButton::icon_only(Icon::Plus, &name).low()).on_hover_text(&name).clicked() {
        *hands = (*hands + 1).min(MOST_HANDS);
    }
}
