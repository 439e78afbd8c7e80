//! The simulation's measurements: the latest value of each in large figures, beside a sparkline with its scale.

use egui::{Align, Align2, Label, Layout, Pos2, Rect, RichText, Sense, Shape, Sides, Ui, UiBuilder, pos2, vec2};
use lucide_icons::Icon;

use crate::playback::Playback;
use crate::session::Session;
use crate::sims::{Measure, Scale};
use crate::ui::charts::{Axis, ChartData, Trace};
use crate::ui::state::PanelContext;
use crate::ui::theme::Width;
use crate::ui::{buttons, fonts, theme, units, widgets};

const ROW_HEIGHT: f32 = 50.0;
/// The share of a row's width that its sparkline takes.
const PLOT_SHARE: f32 = 0.42;
const SCALE_SIZE: f32 = 10.0;

pub(super) fn show(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let (session, playback) = (cx.session, cx.session.playback());
    // These are the measurements that the lesson's step is about.
    let expected = session.open.lesson.iter().flat_map(|lesson| &lesson.step().expected);
    let pointed_at: Vec<&str> = expected.map(|expected| expected.measure.as_str()).collect();
    let is_pointed_at = |measure: &Measure| pointed_at.contains(&measure.key.as_str());
    let mut measures = playback.simulation().measures();
    measures
        .retain(|measure| measure.charted.is_none() && (measure.scale != Scale::Unplotted || is_pointed_at(measure)));
    // A count, such as that of flooded houses, says more to a class than a total of volume or energy.
    measures.sort_by_key(|measure| (!is_pointed_at(measure), !measure.is_count));
    if !measures.is_empty() {
        widgets::section(ui, Some(Icon::Gauge), "Results", true, |ui| {
            for measure in &measures {
                ui.push_id(&measure.key, |ui| show_row(ui, session, measure, is_pointed_at(measure)));
            }
        });
    }
    if let Some((heading, facts)) = playback.simulation().account() {
        widgets::section(ui, Some(Icon::Table), heading, false, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for fact in &facts {
                let value = |ui: &mut Ui| ui.label(fonts::bold_text(&fact.value, fonts::BODY));
                Sides::new().shrink_left().truncate().show(
                    ui,
                    |ui| ui.label(fact.label).on_hover_text(fact.help),
                    value,
                );
            }
        });
    }
}

/// The measure's history, with a trace for each run from left to right.
fn history(ui: &Ui, session: &Session, measure: &Measure) -> ChartData {
    let runs = session.open.runs.left_to_right();
    let sides: &[_] = match runs.len() {
        1 => &[("", theme::accent(ui))],
        _ => &[(", left", theme::left_side(ui)), (", right", theme::accent(ui))],
    };
    let trace = |(run, &(side, colour)): (&&Playback, &(&str, _))| {
        let column = run.simulation().measures().iter().position(|own| own.key == measure.key);
        let points = column.map(|column| run.history(column)).unwrap_or_default();
        Trace { label: format!("{}{side}", measure.label), colour, points, is_joined: true }
    };
    let [_, time_unit] = session.playback().entry.units;
    let axes = [Axis::new("Time", time_unit), Axis::new(&measure.label, measure.unit)];
    ChartData { axes, traces: runs.iter().zip(sides).map(trace).collect() }
}

fn show_row(ui: &mut Ui, session: &Session, measure: &Measure, is_pointed_at: bool) {
    let data = history(ui, session, measure);
    let is_single = data.traces.len() == 1;
    let (_, row) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT + if is_single { 0.0 } else { 10.0 }));
    if is_pointed_at {
        let fill = ui.visuals().selection.bg_fill.gamma_multiply(0.5);
        ui.painter().rect_filled(row.expand2(vec2(6.0, 2.0)), theme::CONTROL_RADIUS, fill);
    }
    let (words, plot) = row.split_left_right_at_fraction(1.0 - PLOT_SHARE);
    let words = words.with_max_x(words.right() - theme::PADDING);
    let words = &mut ui.new_child(UiBuilder::new().max_rect(words).layout(Layout::top_down(Align::Min)));
    words.spacing_mut().item_spacing.y = 0.0;
    words.add(Label::new(RichText::new(&measure.label).weak()).truncate()).on_hover_text(measure.help);
    for trace in &data.traces {
        let (size, colour) =
            if is_single { (fonts::FIGURE, words.visuals().strong_text_color()) } else { (fonts::LARGE, trace.colour) };
        let latest = match trace.points.last() {
            Some(&[_, value]) if measure.is_count => crate::words::grouped(value as u64),
            Some(&[_, value]) if measure.scale == Scale::ZeroToOne => format!("{value:.2}"),
            Some(&[_, value]) if value.is_finite() => units::figure(value),
            _ => "–".to_owned(),
        };
        let size = if latest.chars().count() > 9 || theme::width(words) == Width::Narrow { fonts::LARGE } else { size };
        let mut job = egui::text::LayoutJob::default();
        job.append(&latest, 0.0, egui::TextFormat::simple(fonts::bold(size), colour));
        // This height puts the smaller letters of the unit on the number's baseline.
        let line_height = Some(fonts::BODY + 0.23 * size);
        let unit = egui::TextFormat { line_height, ..egui::TextFormat::simple(fonts::regular(fonts::BODY), colour) };
        job.append(&units::suffix(measure.unit), 0.0, unit);
        words.add(Label::new(job).truncate()).on_hover_text(measure.help);
    }
    sparkline(ui, plot, measure, &data);
}

/// The values at the bottom and at the top of a sparkline.
fn value_range(measure: &Measure, data: &ChartData) -> [f64; 2] {
    let [least, most] = data.extent(1).unwrap_or([0.0, 1.0]);
    match measure.scale {
        Scale::ZeroToOne => [0.0, 1.0],
        Scale::FromZero => [0.0, round_up(most)],
        Scale::Fitted | Scale::Unplotted if least < most => [least, most],
        Scale::Fitted | Scale::Unplotted => [least - 1e-4, most + 1e-4],
    }
}

/// The next round number, so that a scale seldom changes.
fn round_up(number: f64) -> f64 {
    if number <= 0.0 {
        return 1.0;
    }
    let decade = 10f64.powf(number.log10().floor());
    [1.0, 2.0, 3.0, 5.0].map(|step| step * decade).into_iter().find(|&top| top >= number).unwrap_or(10.0 * decade)
}

/// A figure without the zeros at the end of its decimals.
fn brief(number: f64) -> String {
    let figure = units::figure(number);
    let (digits, power) = figure.split_at(figure.find('×').unwrap_or(figure.len()));
    let digits = if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits };
    format!("{digits}{power}")
}

fn sparkline(ui: &mut Ui, place: Rect, measure: &Measure, data: &ChartData) {
    let response = ui.interact(place, ui.scope_id().with("sparkline"), Sense::click());
    theme::name_picture(&response, &format!("Plot of {}", measure.label));
    let ([bottom, top], [start, end]) = (value_range(measure, data), data.extent(0).unwrap_or_default());
    let (painter, font, weak) = (ui.painter(), fonts::regular(SCALE_SIZE), ui.visuals().weak_text_color());
    let plot = place.with_max_y(place.bottom() - SCALE_SIZE - 2.0);
    let ring = if response.has_focus() { ui.visuals().widgets.active.bg_stroke } else { theme::edge(ui) };
    painter.rect(plot, 4.0, ui.visuals().extreme_bg_color, ring, egui::StrokeKind::Inside);

    let inner = plot.shrink(3.0);
    let to_screen = |[time, value]: [f64; 2]| {
        let shares = [(time - start) / (end - start).max(1e-12), (top - value) / (top - bottom)];
        inner.lerp_inside(shares.map(|share| share.clamp(0.0, 1.0) as f32))
    };
    for trace in &data.traces {
        let line: Vec<Pos2> =
            trace.points.iter().filter(|[_, value]| value.is_finite()).copied().map(to_screen).collect();
        if let Some(&newest) = line.last() {
            painter.circle_filled(newest, 2.5, trace.colour);
        }
        painter.add(Shape::line(line, (1.8, trace.colour)));
    }
    let gutter = vec2(-3.0, 0.0);
    painter.text(plot.left_top() + gutter, Align2::RIGHT_TOP, brief(top), font.clone(), weak);
    painter.text(plot.left_bottom() + gutter, Align2::RIGHT_BOTTOM, brief(bottom), font.clone(), weak);
    let end_label = brief(end) + &units::suffix(&data.axes[0].unit);
    painter.text(pos2(place.left(), place.bottom()), Align2::LEFT_BOTTOM, brief(start), font.clone(), weak);
    painter.text(place.right_bottom(), Align2::RIGHT_BOTTOM, end_label, font, weak);

    // The whole plot is the button, and this sign says so.
    let ink = if response.hovered() { theme::accent(ui) } else { weak };
    painter.text(place.center_bottom(), Align2::CENTER_BOTTOM, Icon::Download.unicode(), fonts::icons(11.0), ink);

    if let Some(pointer) = response.hover_pos() {
        let time = start + (end - start) * f64::from(((pointer.x - inner.left()) / inner.width()).clamp(0.0, 1.0));
        data.show_values_at(ui, &response, plot, time.min(end), to_screen);
    }
    // Either button opens the menu, and so does Enter.
    let toggle = (response.clicked() || response.secondary_clicked()).then_some(egui::SetOpenCommand::Toggle);
    buttons::menu(&response).open_memory(toggle).show(|ui| data.show_menu(ui));
}
