//! The numbers behind a chart or a sparkline: reading them under the pointer, and copying them.

use egui::{Color32, Context, Grid, PopupAnchor, Pos2, Rect, RectAlign, Response, RichText, Tooltip, Ui, vec2};

use crate::ui::{fonts, messages, theme, units};

/// A lone point is read when the pointer is within this many points of it, across.
const REACH: f32 = 10.0;

pub(in crate::ui) struct Axis {
    pub(in crate::ui) name: String,
    pub(in crate::ui) unit: String,
}

impl Axis {
    pub(in crate::ui) fn new(name: &str, unit: &str) -> Self {
        Self { name: name.to_owned(), unit: unit.to_owned() }
    }

    /// From a label such as "Time (s)".
    pub(super) fn from_label(label: &str) -> Self {
        let (name, unit) = label.strip_suffix(')').and_then(|label| label.rsplit_once(" (")).unwrap_or((label, ""));
        Self::new(name, unit)
    }

    /// The heading of a column of this axis's values.
    pub(super) fn heading(&self, name: &str) -> String {
        if self.unit.is_empty() { name.to_owned() } else { format!("{name} ({})", self.unit) }
    }
}

pub(in crate::ui) struct Trace {
    pub(in crate::ui) label: String,
    pub(in crate::ui) colour: Color32,
    pub(in crate::ui) points: Vec<[f64; 2]>,
    /// Whether a line joins the points, so that there are values between them too.
    pub(in crate::ui) is_joined: bool,
}

impl Trace {
    /// The point of the line that lies at `x`.
    fn interpolated(&self, x: f64) -> Option<[f64; 2]> {
        let between = |pair: &[[f64; 2]]| {
            let share = if pair[0][0] == x { 0.0 } else { (x - pair[0][0]) / (pair[1][0] - pair[0][0]) };
            (0.0..=1.0).contains(&share).then(|| [x, pair[0][1] + share * (pair[1][1] - pair[0][1])])
        };
        self.points.windows(2).find_map(between)
    }

    fn nearest(&self, x: f64) -> Option<[f64; 2]> {
        self.points.iter().copied().min_by(|a, b| (a[0] - x).abs().total_cmp(&(b[0] - x).abs()))
    }
}

pub(in crate::ui) struct ChartData {
    pub(in crate::ui) axes: [Axis; 2],
    pub(in crate::ui) traces: Vec<Trace>,
}

impl ChartData {
    /// The least and the greatest value along an axis, if there are any values.
    pub(in crate::ui) fn extent(&self, axis: usize) -> Option<[f64; 2]> {
        let values = self.traces.iter().flat_map(|trace| &trace.points).map(|point| point[axis]);
        let ranges = values.filter(|value| value.is_finite()).map(|value| [value; 2]);
        ranges.reduce(|[least, most], [value, _]| [least.min(value), most.max(value)])
    }

    /// A value along an axis, with its unit. It has enough digits to follow a small change in a large value, such as
    /// a ripple on deep water.
    fn quantity(&self, axis: usize, value: f64) -> String {
        let ([least, most], unit) = (self.extent(axis).unwrap_or_default(), &self.axes[axis].unit);
        let decimals = 2.0 - (most - least).log10().floor();
        let needs_more = most - least > 1e-6 * value.abs() && most - least < 0.1 * value.abs();
        if needs_more && (0.0..=7.0).contains(&decimals) {
            format!("{value:.*}{}", decimals as usize, units::suffix(unit))
        } else {
            units::quantity(value, unit)
        }
    }

    /// Marks each trace at `x`, and lists the values there beside the pointer.
    pub(in crate::ui) fn show_values_at(
        &self,
        ui: &Ui,
        response: &Response,
        plot: Rect,
        x: f64,
        to_screen: impl Fn([f64; 2]) -> Pos2,
    ) {
        // On the left, the values leave the newest data in sight.
        self.show_values_and_footnote_at(ui, response, plot, x, to_screen, (None, RectAlign::LEFT));
    }

    /// The same, with a line of words under the values, and on the given side of the pointer.
    pub(super) fn show_values_and_footnote_at(
        &self,
        ui: &Ui,
        response: &Response,
        plot: Rect,
        x: f64,
        to_screen: impl Fn([f64; 2]) -> Pos2,
        (footnote, side): (Option<RichText>, RectAlign),
    ) {
        let across = to_screen([x, 0.0]).x;
        let read = |trace: &Trace| {
            let on_line = trace.interpolated(x).filter(|_| trace.is_joined);
            let near = || trace.nearest(x).filter(|&point| (to_screen(point).x - across).abs() < REACH);
            on_line.or_else(near).filter(|[_, value]| value.is_finite())
        };
        let readings: Vec<_> = self.traces.iter().filter_map(|trace| Some((trace, read(trace)?))).collect();
        if readings.is_empty() || egui::Popup::is_any_open(ui.ctx()) {
            return;
        }
        let painter = ui.painter_at(plot);
        painter.vline(across, plot.y_range(), (1.0, ui.visuals().weak_text_color()));
        for &(trace, point) in &readings {
            painter.circle(to_screen(point), 4.0, trace.colour, (1.5, ui.visuals().strong_text_color()));
        }
        let mut tooltip = Tooltip::always_open(ui.ctx().clone(), response.layer_id, response.id, PopupAnchor::Pointer);
        tooltip.popup = tooltip.popup.align(side);
        tooltip.gap(2.0 * theme::GAP).show(|ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.spacing_mut().interact_size = vec2(0.0, 18.0);
            ui.weak(format!("{} {}", self.axes[0].name, self.quantity(0, x)));
            Grid::new("values").spacing([theme::GAP, 2.0]).show(ui, |ui| {
                for (trace, [_, value]) in readings {
                    let (_, swatch) = ui.allocate_space(vec2(10.0, 10.0));
                    ui.painter().circle_filled(swatch.center(), 5.0, trace.colour);
                    ui.label(&trace.label);
                    ui.label(fonts::bold_text(self.quantity(1, value), fonts::BODY));
                    ui.end_row();
                }
            });
            if let Some(footnote) = footnote {
                ui.label(footnote);
            }
        });
    }

    /// A column for each trace, under a row of headings. Neighbours that have the same x values share a column of them.
    pub(super) fn table(&self) -> Vec<Vec<String>> {
        let [x_axis, y_axis] = &self.axes;
        let mut columns: Vec<(String, Vec<f64>)> = Vec::new();
        let mut last_xs = None;
        for trace in &self.traces {
            let (xs, ys): (Vec<f64>, Vec<f64>) = trace.points.iter().map(|&[x, y]| (x, y)).unzip();
            if last_xs.as_ref() != Some(&xs) {
                columns.push((x_axis.heading(&x_axis.name), xs.clone()));
            }
            last_xs = Some(xs);
            let is_named = y_axis.name.is_empty() || trace.label.starts_with(&y_axis.name);
            let name = if is_named { trace.label.clone() } else { format!("{}: {}", trace.label, y_axis.name) };
            columns.push((y_axis.heading(&name), ys));
        }
        let cell =
            |value: Option<&f64>| value.filter(|value| value.is_finite()).map(f64::to_string).unwrap_or_default();
        let length = columns.iter().map(|(_, values)| values.len()).max().unwrap_or_default();
        let rows = (0..length).map(|row| columns.iter().map(|(_, values)| cell(values.get(row))).collect());
        std::iter::once(columns.iter().map(|(heading, _)| heading.clone()).collect()).chain(rows).collect()
    }
}

/// Puts a table on the clipboard, in the form that spreadsheets paste.
pub(in crate::ui) fn copy_table(context: &Context, rows: &[Vec<String>]) {
    context.copy_text(tab_separated(rows));
    messages::confirm(context, "Copied the data. Paste it into a spreadsheet.");
}

/// A name that the user typed stays one cell of text, and never becomes a formula.
fn tab_separated(rows: &[Vec<String>]) -> String {
    let cell = |text: &String| {
        let text = text.replace(char::is_control, " ");
        let is_risky = text.trim_start().starts_with(['=', '+', '-', '@', '"']) && text.parse::<f64>().is_err();
        if is_risky { format!("'{text}") } else { text }
    };
    rows.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>().join("\t") + "\n").collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trace(label: &str, points: &[[f64; 2]]) -> Trace {
        Trace { label: label.to_owned(), colour: Color32::RED, points: points.to_vec(), is_joined: true }
    }

    #[test]
    fn a_value_is_read_between_the_points_and_not_beyond_them() {
        let trace = trace("Gauge", &[[0.0, 1.0], [2.0, 5.0], [3.0, 0.0]]);
        let read = [-0.1, 0.0, 0.5, 3.0, 3.1].map(|x| trace.interpolated(x).map(|[_, value]| value));
        assert_eq!(read, [None, Some(1.0), Some(2.0), Some(0.0), None]);
    }

    #[test]
    fn a_ripple_on_deep_water_is_read_with_enough_digits() {
        let read = |low: f64, high: f64| {
            let traces = vec![trace("Gauge", &[[0.0, low], [1.0, high]])];
            ChartData { axes: ["Time (s)", "Level (m)"].map(Axis::from_label), traces }.quantity(1, high)
        };
        assert_eq!([read(0.98, 1.0076), read(0.0, 2.704), read(1.25, 1.25)], ["1.0076 m", "2.70 m", "1.25 m"]);
    }

    #[test]
    fn copied_data_has_units_and_names_stay_text() {
        let traces = vec![
            trace("Pier", &[[0.0, 1.5], [1.0, -2.0]]),
            trace("=1+1\tx", &[[0.0, 3.0], [1.0, f64::NAN]]),
            trace("Late", &[[1.0, 4.0]]),
        ];
        let data = ChartData { axes: ["Time (s)", "Depth (m)"].map(Axis::from_label), traces };
        let heading = "Time (s)\tPier: Depth (m)\t'=1+1 x: Depth (m)\tTime (s)\tLate: Depth (m)\n";
        assert_eq!(tab_separated(&data.table()), format!("{heading}0\t1.5\t3\t1\t4\n1\t-2\t\t\t\n"));
    }
}
