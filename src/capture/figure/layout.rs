//! Places the parts of a chart, as plain shapes that both SVG and egui can draw.

use egui::{Align, Color32, Pos2, Rect, pos2, vec2};
use unicode_width::UnicodeWidthStr;

use super::Figure;
use crate::sims::{Curve, Role};

const GROUND: Color32 = Color32::from_rgb(140, 110, 76);
const WATER: Color32 = Color32::from_rgb(60, 160, 235);
/// A generous estimate of the width of a character, as a share of its height.
const CHARACTER_WIDTH: f32 = 0.56;

pub(super) enum Part {
    Block(Rect, Color32),
    Line {
        points: Vec<Pos2>,
        width: f32,
        colour: Color32,
        is_dashed: bool,
    },
    /// The area from a line down to the height `floor`.
    Area {
        points: Vec<Pos2>,
        floor: f32,
        colour: Color32,
    },
    Dot {
        centre: Pos2,
        radius: f32,
        colour: Color32,
    },
    /// `at` is halfway up the text, and `align` says where it is along it.
    Text {
        text: String,
        at: Pos2,
        align: Align,
        size: f32,
        colour: Color32,
    },
}

/// The colour of a curve on a dark or a light ground, where text has the colour `ink`.
pub(crate) fn colour_of(role: Role, is_dark: bool, ink: Color32) -> Color32 {
    match role {
        Role::Ground => GROUND,
        Role::Water => WATER,
        Role::Reference | Role::Points => ink,
        Role::Computed(own) | Role::Measured(own) => {
            // The curves' own colours are made for a dark ground. On a light one, the palest become the darkest, so that
            // colours of a like hue still differ in lightness.
            let colour = Color32::from_rgb(own[0], own[1], own[2]);
            let darker = if is_dark { 0.0 } else { (2.0 - 1.15 / colour.intensity()).clamp(0.0, 0.7) };
            colour.lerp_to_gamma(Color32::BLACK, darker)
        }
    }
}

/// The least of 1, 2 or 5 times a power of ten that is no less than `least`.
pub(crate) fn round_interval(least: f64) -> f64 {
    let decade = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].map(|step| step * decade).into_iter().find(|&step| step >= least).unwrap_or(10.0 * decade)
}

/// The label of a tick, on an axis from `low` to `high` whose ticks are `step` apart.
pub(crate) fn tick_label(value: f64, step: f64, [low, high]: [f64; 2]) -> String {
    let power_of = |size: f64| (size.log10() + 1e-9).floor();
    match -power_of(step) {
        decimals @ -5.0..=6.0 => format!("{value:.*}", decimals as usize),
        _ if value == 0.0 => "0".to_owned(),
        _ => format!("{value:.*e}", (power_of(low.abs().max(high.abs())) - power_of(step)) as usize),
    }
}

fn is_finite(point: &[f64; 2]) -> bool {
    point.iter().all(|value| value.is_finite())
}

/// The values that an axis covers.
struct Span([f64; 2]);

impl Span {
    /// It reaches past the curves by `margin`, which is a share of their extent.
    fn of(curves: &[Curve], axis: usize, margin: f64) -> Self {
        let values = curves.iter().flat_map(|curve| &curve.points).filter(|point| is_finite(point));
        let ranges = values.map(|point| [point[axis]; 2]);
        let [low, high] =
            ranges.reduce(|[low, high], [value, _]| [low.min(value), high.max(value)]).unwrap_or_default();
        // A smaller range than this is only the rounding of single precision.
        let is_level = high - low <= 1e-6 * low.abs();
        let room = if is_level { (0.01 * low.abs()).max(0.01) } else { margin * (high - low) };
        Self(if is_level && axis == 0 { [low, high + 100.0 * room] } else { [low - room, high + room] })
    }

    fn share(&self, value: f64) -> f32 {
        ((value - self.0[0]) / (self.0[1] - self.0[0])) as f32
    }

    /// Round values, with their labels. There are at most one more than `most`.
    fn ticks(&self, most: f32) -> Vec<(f32, String)> {
        let [low, high] = self.0;
        let step = round_interval((high - low) / f64::from(most.clamp(3.0, 12.0)));
        let values =
            ((low / step).ceil() as i64..=(high / step).floor() as i64).take(20).map(|tick| tick as f64 * step);
        values.map(|value| (self.share(value), tick_label(value, step, self.0))).collect()
    }
}

/// The parts so far, and what they have in common.
struct Layout {
    parts: Vec<Part>,
    /// The height of text.
    em: f32,
    is_dark: bool,
    ink: Color32,
}

/// The parts of a chart that fills `place`, from the back to the front.
pub(super) fn lay_out(figure: &Figure, place: Rect, em: f32, paper: Color32) -> Vec<Part> {
    let is_dark = paper.intensity() < 0.5;
    let ink = if is_dark { Color32::from_gray(238) } else { Color32::from_gray(20) };
    let mut layout = Layout { parts: vec![Part::Block(place, paper)], em, is_dark, ink };
    let inner = place.shrink2(vec2(em, 0.6 * em));
    let title = [figure.title.as_str(), &figure.note].join("    ").trim_end().to_owned();
    let at = inner.left_top() + vec2(0.0, 0.6 * em);
    layout.parts.push(Part::Text { text: title, at, align: Align::Min, size: 1.25 * em, colour: ink });
    let top = layout.legend(figure, inner.with_min_y(inner.top() + 1.6 * em));

    let [across, up] = [Span::of(&figure.curves, 0, 0.0), Span::of(&figure.curves, 1, 0.06)];
    let plot = inner.with_min_y(top + 0.4 * em).with_max_y(inner.bottom() - 2.5 * em);
    let levels = up.ticks(plot.height() / (2.0 * em));
    let gutter = levels.iter().map(|(_, label)| layout.width_of(label)).fold(0.0, f32::max) + 0.5 * em;
    let plot = plot.with_min_x(plot.left() + gutter).with_max_x(plot.right() - 0.5 * em);
    if !plot.is_positive() {
        return layout.parts;
    }
    let rule = paper.lerp_to_gamma(ink, 0.16);
    for (share, label) in levels {
        let left = plot.lerp_inside([0.0, 1.0 - share]);
        layout.rule([left, pos2(plot.right(), left.y)], rule);
        layout.text(label, left - vec2(0.4 * em, 0.0), Align::Max);
    }
    for (share, label) in across.ticks(plot.width() / (4.0 * em)) {
        let foot = plot.lerp_inside([share, 1.0]);
        layout.rule([foot, pos2(foot.x, plot.top())], rule);
        layout.text(label, foot + vec2(0.0, 0.8 * em), Align::Center);
    }
    layout.text(figure.axes[0].clone(), plot.center_bottom() + vec2(0.0, 2.0 * em), Align::Center);
    for curve in &figure.curves {
        for stretch in curve.points.split(|point| !is_finite(point)).filter(|stretch| !stretch.is_empty()) {
            let points = stretch.iter().map(|&[x, y]| plot.lerp_inside([across.share(x), 1.0 - up.share(y)]));
            layout.curve(curve.role, points.collect(), Some(plot.bottom()));
        }
    }
    layout.rule([plot.left_top(), plot.left_bottom()], paper.lerp_to_gamma(ink, 0.6));
    layout.rule([plot.left_bottom(), plot.right_bottom()], paper.lerp_to_gamma(ink, 0.6));
    layout.parts
}

impl Layout {
    fn width_of(&self, text: &str) -> f32 {
        CHARACTER_WIDTH * self.em * text.width() as f32
    }

    fn text(&mut self, text: String, at: Pos2, align: Align) {
        self.parts.push(Part::Text { text, at, align, size: self.em, colour: self.ink });
    }

    fn rule(&mut self, ends: [Pos2; 2], colour: Color32) {
        self.parts.push(Part::Line {
            points: ends.to_vec(),
            width: (0.06 * self.em).max(1.0),
            colour,
            is_dashed: false,
        });
    }

    /// Names the upright axis and each curve, in rows from the top of `room`. Returns the height at which they end.
    fn legend(&mut self, figure: &Figure, room: Rect) -> f32 {
        let (em, row) = (self.em, 1.3 * self.em);
        let mut at = room.left_top() + vec2(0.0, 0.5 * row);
        self.text(figure.axes[1].clone(), at, Align::Min);
        at.x += self.width_of(&figure.axes[1]) + em;
        for curve in figure.curves.iter().filter(|curve| !curve.label.is_empty() && curve.label != figure.title) {
            let width = 2.0 * em + self.width_of(&curve.caption());
            if at.x + width > room.right() {
                at = pos2(room.left(), at.y + row);
            }
            // A longer legend would leave no room for the chart itself.
            if at.y > room.top() + 0.4 * room.height() {
                self.text("and more".to_owned(), at, Align::Min);
                break;
            }
            self.curve(curve.role, vec![at, at + vec2(1.6 * em, 0.0)], None);
            self.text(curve.caption(), at + vec2(2.0 * em, 0.0), Align::Min);
            at.x += width + em;
        }
        at.y + 0.5 * row
    }

    /// Ground and water are filled down to `floor`.
    fn curve(&mut self, role: Role, points: Vec<Pos2>, floor: Option<f32>) {
        let colour = colour_of(role, self.is_dark, self.ink);
        if role == Role::Points {
            let radius = 0.22 * self.em;
            return self.parts.extend(points.into_iter().map(|centre| Part::Dot { centre, radius, colour }));
        }
        if let (Role::Ground | Role::Water, Some(floor)) = (role, floor) {
            let colour = if role == Role::Water { colour.gamma_multiply(0.3) } else { colour };
            self.parts.push(Part::Area { points: points.clone(), floor, colour });
        }
        let is_dashed = matches!(role, Role::Reference | Role::Measured(_));
        let width = (self.em * if matches!(role, Role::Computed(_)) { 0.17 } else { 0.12 }).max(1.2);
        self.parts.push(Part::Line { points, width, colour, is_dashed });
    }
}
