//! One full-sized chart. Its legend lies above the plot, where it hides no data.

use std::ops::RangeInclusive;

use egui::accesskit;
use egui::{Align2, Color32, Label, RectAlign, RichText, Sense, Shape, Sides, Ui, WidgetInfo, vec2};
use egui_plot::{
    AxisHints, GridInput, GridMark, Line, LineStyle, MarkerShape, Plot, PlotPoint, PlotTransform, PlotUi, Points,
};
use lucide_icons::Icon;

use super::data::{Axis, ChartData, Trace};
use crate::capture::{self, Figure};
use crate::render::scripts::ordered;
use crate::sims::{Chart, Curve, Role};
use crate::ui::buttons::{self, IconButton};
use crate::ui::{fonts, theme, units};

const AXIS_LABEL_HEIGHT: f32 = 14.0;

pub(super) fn show(ui: &mut Ui, Chart { title, axes, curves, note }: Chart, scene_number: u32) {
    let id = egui::Id::unique(("chart", scene_number, &title, axes));
    ui.spacing_mut().item_spacing.y = 2.0;
    let menu_button = heading(ui, &title, &note);
    let curves = ui.horizontal_wrapped(|ui| legend(ui, id, axes[1], curves)).inner;
    let trace = |curve: &Curve| Trace {
        label: curve.label.clone(),
        colour: colour_of(ui, curve.role),
        points: curve.points.clone(),
        is_joined: curve.role != Role::Points,
    };
    let data = ChartData { axes: axes.map(Axis::from_label), traces: curves.iter().map(trace).collect() };

    let [lowest, highest] = data.extent(1).unwrap_or_default();
    let floor = lowest - 0.08 * (highest - lowest);
    let mut plot = styled(ui, Plot::new(id)).height((ui.available_height() - AXIS_LABEL_HEIGHT).max(1.0));
    if lowest == highest {
        plot = plot.include_y(lowest - 0.01).include_y(lowest + 0.01);
    }
    // Before the run has begun, time must not reach back past zero.
    if data.traces.iter().all(|trace| trace.points.len() < 2) {
        plot = plot.include_x(0.0).include_x(1.0);
    }
    let draw_all = |plot: &mut PlotUi<'_>| {
        data.traces.iter().zip(&curves).for_each(|(trace, curve)| draw(plot, trace, curve.role, floor as f32));
    };
    ui.style_mut().text_styles.insert(egui::TextStyle::Body, fonts::regular(fonts::SMALL));
    let shown = plot.show(ui, draw_all);
    ui.reset_style();
    let (response, frame) = (&shown.response, *shown.transform.frame());
    theme::name_picture(response, &format!("Chart of {title}"));
    let (under, weak) = (egui::pos2(frame.center().x, ui.max_rect().bottom() + 2.0), ui.visuals().weak_text_color());
    ui.painter().text(under, Align2::CENTER_BOTTOM, axes[0], fonts::regular(fonts::SMALL), weak);

    read_under_pointer(ui, id, &data, response, &shown.transform);
    let figure = || Figure::from(Chart { title: title.clone(), axes, curves: curves.clone(), note: note.clone() });
    response.context_menu(|ui| data.show_menu_of(ui, figure));
    buttons::menu(&menu_button).show(|ui| data.show_menu_of(ui, figure));
}

/// Gives the values under the pointer. A click sets a marker, from which the interval to the pointer is then given too,
/// and a click on the marker removes it.
fn read_under_pointer(
    ui: &Ui,
    chart: egui::Id,
    data: &ChartData,
    response: &egui::Response,
    transform: &PlotTransform,
) {
    let (id, frame) = (chart.with("marker"), *transform.frame());
    let to_screen = |[x, y]: [f64; 2]| transform.position_from_point(&PlotPoint::new(x, y));
    let mut marker: Option<f64> = ui.data(|data| data.get_temp(id)).flatten();
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) {
        let is_on_marker = marker.is_some_and(|x| (to_screen([x, 0.0]).x - pointer.x).abs() < 6.0);
        marker = (!is_on_marker).then(|| transform.value_from_position(pointer).x);
        ui.data_mut(|data| data.insert_temp(id, marker));
    }
    if let Some(across) = marker.map(|x| to_screen([x, 0.0]).x) {
        let ends = frame.y_range();
        let line = [ends.min, ends.max].map(|y| egui::pos2(across, y));
        ui.painter_at(frame).extend(Shape::dashed_line(&line, (1.5, ui.visuals().strong_text_color()), 5.0, 3.0));
    }
    let Some(x) = response.hover_pos().map(|pointer| transform.value_from_position(pointer).x) else { return };
    let footnote = match marker {
        Some(marker) => {
            let interval = units::quantity((x - marker).abs(), &data.axes[0].unit);
            fonts::bold_text(format!("{interval} from the marker"), fonts::BODY)
        }
        None => RichText::new("Click to measure from here.").small().weak(),
    };
    // The values must not cover the interval that is being measured.
    let side = if marker.is_some_and(|marker| marker < x) { RectAlign::RIGHT } else { RectAlign::LEFT };
    data.show_values_and_footnote_at(ui, response, frame, x, to_screen, (Some(footnote), side));
}

/// Returns the button of the chart's menu.
fn heading(ui: &mut Ui, title: &str, note: &str) -> egui::Response {
    let words = |ui: &mut Ui| {
        ui.label(fonts::bold_text(ordered(title), fonts::BODY));
        ui.label(fonts::bold_text(note, fonts::BODY).color(theme::accent(ui)));
    };
    let name = format!("Export {title}");
    let is_wide = ui.available_width() > 400.0;
    let menu = |ui: &mut Ui| {
        ui.add(IconButton::new(Icon::Download, "Export").shows_label(is_wide).low()).accessible_name(&name)
    };
    Sides::new()
        .shrink_left()
        .truncate()
        .show(ui, words, menu)
        .1
        .on_hover_text("Copy or save this chart, as data or as a picture.")
}

/// Names the upright axis and each curve. A click on a name hides its curve. Returns the curves that are shown.
fn legend(ui: &mut Ui, chart: egui::Id, axis: &str, mut curves: Vec<Curve>) -> Vec<Curve> {
    ui.spacing_mut().item_spacing = vec2(2.0, 0.0);
    if !axis.is_empty() {
        ui.add(Label::new(RichText::new(axis).small().weak()).extend());
        ui.add_space(theme::GAP);
    }
    curves.retain(|curve| {
        let id = chart.with(("hidden curve", &curve.label));
        let is_shown = !ui.data(|data| data.get_temp(id)).unwrap_or(false);
        if !curve.label.is_empty() && legend_entry(ui, curve, is_shown).clicked() {
            ui.data_mut(|data| data.insert_temp(id, is_shown));
        }
        is_shown
    });
    curves
}

fn legend_entry(ui: &mut Ui, curve: &Curve, is_shown: bool) -> egui::Response {
    let caption = curve.caption();
    let words = RichText::new(ordered(&caption)).font(fonts::regular(fonts::SMALL)).color(Color32::PLACEHOLDER);
    let (cut, room) = (Some(egui::TextWrapMode::Truncate), ui.max_rect().width() - 32.0);
    let words = egui::WidgetText::from(words).into_galley(ui, cut, room, egui::TextStyle::Small);
    let (place, response) = ui.allocate_exact_size(vec2(words.size().x + 32.0, 20.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(accesskit::Role::CheckBox, true, is_shown, &caption));
    let strength = if is_shown { 1.0 } else { 0.35 };
    let ink = buttons::paint_background(ui, &response, false).gamma_multiply(strength);
    let (painter, colour) = (ui.painter(), colour_of(ui, curve.role).gamma_multiply(strength));
    let sample = [4.0, 22.0].map(|along| place.left_center() + vec2(along, 0.0));
    match curve.role {
        Role::Points => _ = painter.circle_filled(sample[0].lerp(sample[1], 0.5), 3.5, colour),
        Role::Reference | Role::Measured(_) => painter.extend(Shape::dashed_line(&sample, (2.5, colour), 4.0, 3.0)),
        Role::Ground | Role::Water | Role::Computed(_) => _ = painter.line_segment(sample, (4.0, colour)),
    }
    let whole = if words.elided { format!("{}\n", ordered(&caption)) } else { String::new() };
    painter.galley(place.left_center() + vec2(27.0, -0.5 * words.size().y), words, ink);
    response.on_hover_text(format!("{whole}Click to hide or show this curve."))
}

fn styled<'a>(ui: &Ui, plot: Plot<'a>) -> Plot<'a> {
    plot.set_margin_fraction(vec2(0.01, 0.08))
        .x_grid_spacer(|input| round_marks(input, 62.0))
        // Close enough that the shortest chart has two, since one alone gives no scale.
        .y_grid_spacer(|input| round_marks(input, 18.0))
        .grid_spacing(1.0..=2.0)
        .grid_color(theme::edge(ui).color)
        // The chart's edge would cut a last label short, so that it read as another number.
        .x_axis_formatter(|mark, range| {
            if range.end() - mark.value < 0.3 * mark.step_size { String::new() } else { label(mark, range) }
        })
        .custom_y_axes(vec![AxisHints::new_y().formatter(label).label_spacing(12.0..=14.0).min_thickness(34.0)])
        .allow_scroll(false)
        .show_x(false)
        .show_y(false)
}

fn colour_of(ui: &Ui, role: Role) -> Color32 {
    capture::colour_of(role, ui.visuals().dark_mode, ui.visuals().strong_text_color())
}

fn draw(plot: &mut PlotUi<'_>, trace: &Trace, role: Role, floor: f32) {
    let dots = |points: Vec<[f64; 2]>| Points::new("", points).color(trace.colour).shape(MarkerShape::Circle);
    if role == Role::Points {
        return plot.points(dots(trace.points.clone()).radius(3.0_f32));
    }
    // A line with many points would otherwise be drawn as a band, which is thin where it is steep.
    let line = Line::new(&trace.label, trace.points.clone()).allow_band(false).color(trace.colour).width(2.0_f32);
    plot.line(match role {
        Role::Ground => line.fill(floor).fill_alpha(1.0_f32),
        Role::Water => line.fill(floor).fill_alpha(0.3_f32),
        Role::Reference | Role::Points => line.width(1.6_f32).style(LineStyle::dashed_loose()),
        Role::Computed(_) => line.width(3.0_f32),
        Role::Measured(_) => line.style(LineStyle::dashed_dense()),
    });
}

/// Marks at one round interval, at least this many points apart.
fn round_marks(input: GridInput, points: f64) -> Vec<GridMark> {
    let (least, (low, high)) = (points * input.base_step_size, input.bounds);
    let step_size = capture::round_interval(least);
    let numbers = ((low / step_size).ceil() as i64..=(high / step_size).floor() as i64).take(200);
    numbers.map(|number| GridMark { value: number as f64 * step_size, step_size }).collect()
}

fn label(mark: GridMark, range: &RangeInclusive<f64>) -> String {
    capture::tick_label(mark.value, mark.step_size, [*range.start(), *range.end()])
}
