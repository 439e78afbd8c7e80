//! The strip of full-sized charts under the picture: sections, and gauges against time.

use egui::{Color32, RichText, Ui};
use egui_plot::{Corner, GridInput, GridMark, Legend, Line, LineStyle, Plot, PlotUi, Points};

use super::{shortcuts, theme};
use crate::playback::Playback;
use crate::sims::{Chart, Curve, Role};

const GROUND: Color32 = Color32::from_rgb(112, 88, 62);
const WATER: Color32 = Color32::from_rgb(70, 170, 240);
const LEFT_GROUND: [u8; 3] = [255, 220, 150];
const LEFT_WATER: [u8; 3] = [170, 255, 220];
/// More would be too narrow to read, so only the newest are shown.
const MOST_CHARTS: usize = 4;
/// With less room for each, the strip is left out.
pub(super) const LEAST_WIDTH: f32 = 60.0;

/// Of two runs, the left one's curves join the right one's charts, dashed.
pub(super) fn gather(runs: &[&Playback]) -> Vec<Chart> {
    let [left, right] = runs else { return runs.iter().flat_map(|run| of_run(run)).collect() };
    let (mut left, mut charts) = (of_run(left), of_run(right));
    for chart in &mut charts {
        let Some(twin) = left.extract_if(.., |twin| (&twin.title, twin.axes) == (&chart.title, chart.axes)).next()
        else {
            continue;
        };
        for Curve { role, points, .. } in twin.curves {
            let colour = match role {
                Role::Computed(colour) => colour,
                Role::Water => LEFT_WATER,
                Role::Ground => LEFT_GROUND,
                _ => continue,
            };
            if !chart.curves.iter().any(|curve| curve.role == Role::Ground && curve.points == points) {
                chart.curves.push(Curve { label: String::new(), role: Role::Measured(colour), points });
            }
        }
        chart.title += ", left dashed";
        if twin.note != chart.note {
            let figure = chart.note.rsplit(": ").next().unwrap_or_default();
            chart.note = format!("{}  |  {figure}", twin.note);
        }
    }
    charts
}

fn of_run(playback: &Playback) -> Vec<Chart> {
    let mut charts: Vec<Chart> = Vec::new();
    for (column, measure) in playback.simulation().measures().into_iter().enumerate() {
        let Some(charted) = measure.charted else { continue };
        let axes = charted.axes;
        let index = charts.iter().position(|chart| chart.axes == axes).unwrap_or(charts.len());
        if index == charts.len() {
            charts.push(Chart { title: charted.title.into(), axes, curves: Vec::new(), note: String::new() });
        }
        let points = playback.history(column);
        // A record may run far longer than the scene has.
        let (start, end) = (
            points.first().map_or(0.0, |point| point[0]),
            playback.scene().common().duration.unwrap_or(0.0).max(playback.time()),
        );
        let measured: Vec<[f64; 2]> =
            charted.measured.iter().copied().filter(|point| (start..=end).contains(&point[0])).collect();
        if !measured.is_empty() {
            let label = format!("{}, measured", measure.label);
            charts[index].curves.push(Curve { label, role: Role::Measured(charted.colour), points: measured });
        }
        charts[index].curves.push(Curve { label: measure.label, role: Role::Computed(charted.colour), points });
    }
    let sections = playback.simulation().charts();
    let hidden = (sections.len() + charts.len()).saturating_sub(MOST_CHARTS);
    sections.into_iter().skip(hidden).chain(charts).collect()
}

pub(super) fn show(ui: &mut Ui, charts: Vec<Chart>) {
    ui.add_space(4.0);
    ui.columns(charts.len(), |columns| columns.iter_mut().zip(charts).for_each(|(ui, chart)| show_chart(ui, chart)));
}

fn show_chart(ui: &mut Ui, chart: Chart) {
    let heading = |ui: &mut Ui| {
        ui.label(RichText::new(&chart.title).strong());
        let axes = format!("{} against {}", chart.axes[1], chart.axes[0].to_lowercase());
        if ui.available_width() > 70.0 {
            ui.label(RichText::new(axes.trim_start()).small().weak());
        }
    };
    let note = |ui: &mut Ui| ui.label(RichText::new(&chart.note).size(16.0).color(theme::accent(ui)));
    egui::Sides::new().shrink_left().truncate().show(ui, heading, note);
    let lowest =
        chart.curves.iter().flat_map(|curve| &curve.points).map(|point| point[1]).fold(f64::INFINITY, f64::min);
    let highest =
        chart.curves.iter().flat_map(|curve| &curve.points).map(|point| point[1]).fold(f64::NEG_INFINITY, f64::max);
    let floor = lowest - 0.08 * (highest - lowest);
    let legend = Legend::default().background_alpha(0.85).text_style(egui::TextStyle::Small);
    let mut plot = Plot::new((&chart.title, chart.axes))
        .legend(legend.position(legend_corner(&chart, 0.5 * (lowest + highest))))
        .set_margin_fraction(egui::vec2(0.0, 0.08))
        .y_axis_min_width(34.0)
        .x_grid_spacer(|input| round_marks(input, 70.0))
        // Close enough that the shortest chart has two, since one alone gives no scale.
        .y_grid_spacer(|input| round_marks(input, 18.0))
        .grid_spacing(1.0..=2.0)
        .grid_color(ui.visuals().widgets.noninteractive.bg_stroke.color)
        // The chart's edge would cut a last label short, so that it read as another number.
        .x_axis_formatter(
            |mark, range| if range.end() - mark.value < 0.3 * mark.step_size { String::new() } else { label(mark) },
        )
        .y_axis_formatter(|mark, _| label(mark))
        .allow_scroll(false);
    if lowest == highest {
        plot = plot.include_y(lowest - 0.01).include_y(lowest + 0.01);
    }
    // Before the run has begun, time must not reach back past zero.
    if chart.curves.iter().all(|curve| curve.points.len() < 2) {
        plot = plot.include_x(0.0).include_x(1.0);
    }
    let is_dark = ui.visuals().dark_mode;
    let shown =
        plot.show(ui, |plot| chart.curves.into_iter().for_each(|curve| draw(plot, curve, floor as f32, is_dark)));
    theme::name_picture(&shown.response, &format!("Chart of {}", chart.title));
    shown.response.on_hover_text_at_pointer(format!(
        "Drag to move, {}+scroll or pinch to zoom, and double-click to see it all.",
        shortcuts::command_key(ui.ctx())
    ));
}

/// The right, unless published points or the ground end high there. They hardly move, so the legend does not jump about.
fn legend_corner(chart: &Chart, middle: f64) -> Corner {
    let still = chart.curves.iter().filter(|curve| matches!(curve.role, Role::Points | Role::Ground));
    let last = still.flat_map(|curve| &curve.points).max_by(|a, b| a[0].total_cmp(&b[0]));
    if last.is_some_and(|point| point[1] > middle) { Corner::LeftTop } else { Corner::RightTop }
}

fn draw(plot: &mut PlotUi<'_>, curve: Curve, floor: f32, is_dark: bool) {
    // The curves' own colours are pale, to stand out on a dark ground.
    let colour = |own: [u8; 3]| {
        let [red, green, blue] = own.map(|channel| if is_dark { channel } else { channel / 5 * 3 });
        Color32::from_rgb(red, green, blue)
    };
    let ink = if is_dark { Color32::WHITE } else { Color32::BLACK };
    if curve.role == Role::Points {
        return plot.points(Points::new(curve.label, curve.points).color(ink).radius(3.0_f32));
    }
    let line = Line::new(curve.label, curve.points).width(2.0_f32);
    plot.line(match curve.role {
        Role::Ground => line.color(GROUND).fill(floor).fill_alpha(1.0_f32),
        Role::Water => line.color(WATER).fill(floor).fill_alpha(0.3_f32),
        Role::Reference | Role::Points => line.color(ink).width(1.6_f32).style(LineStyle::dashed_loose()),
        Role::Computed(own) => line.color(colour(own)),
        Role::Measured(own) => {
            line.color(colour(own).gamma_multiply(0.85)).width(1.5_f32).style(LineStyle::dashed_dense())
        }
    });
}

/// Marks at one round interval, at least this many points apart.
fn round_marks(input: GridInput, points: f64) -> Vec<GridMark> {
    let (least, (low, high)) = (points * input.base_step_size, input.bounds);
    let decade = 10f64.powf(least.log10().floor());
    let step_size =
        [1.0, 2.0, 5.0].map(|step| step * decade).into_iter().find(|&step| step >= least).unwrap_or(10.0 * decade);
    let numbers = ((low / step_size).ceil() as i64..=(high / step_size).floor() as i64).take(200);
    numbers.map(|number| GridMark { value: number as f64 * step_size, step_size }).collect()
}

fn label(mark: GridMark) -> String {
    format!("{:.*}", (-mark.step_size.log10() - 1e-9).ceil() as usize, mark.value)
}
