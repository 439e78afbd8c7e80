//! Gauges, houses and faults of a size that suits the place where a tool or a template puts them.

use glam::DVec2;

use super::picking::ToolContext;
use crate::Result;
use crate::scene::{Edit, Value};
use crate::sims::shallow::edits::{BUILDING, FAULT, FLOOD_DEPTH, FOUNDATIONS, magnitude_of_length};
use crate::sims::shallow::instruments::{GAUGE, GAUGE_LINE};
use crate::sims::shallow::terrain::grid::{Grid, tidy};

/// A number rounded to two significant digits.
pub(super) fn amount(number: f64) -> Value {
    Value::Number(tidy(number, 0.1 * number.abs().max(1e-12)))
}

/// A height that the present waves do not pass over, at a strength of 1.
pub(super) fn crest_over(context: &ToolContext<'_>, strength: f64) -> Value {
    let freeboard = f64::from(context.surf.height()).max(0.1 * context.deep) * strength;
    Value::Number(tidy(f64::from(context.surf.tide) + freeboard, 0.1 * freeboard))
}

/// A gauge at a place that has these coordinates. On dry land it records the depth, since the level there would
/// mostly be the height of the ground.
pub(super) fn gauge(context: &ToolContext<'_>, place: DVec2, [x, y]: [f64; 2]) -> Result<Edit> {
    let cell = context.edited.grid.index(place);
    let records = if context.levels[cell] > context.edited.bed[cell] { "level" } else { "depth" };
    GAUGE.with([("x", Value::Number(x)), ("y", Value::Number(y)), ("records", Value::Choice(records))])
}

/// A gauge line between two places. It is turned so that flow towards the side with the lower ground is positive.
pub(super) fn gauge_line(context: &ToolContext<'_>, [start, end]: [DVec2; 2]) -> Result<Edit> {
    let (grid, bed) = (&context.edited.grid, &context.edited.bed);
    let lowest_beside = |side: f64| -> f32 {
        let lowest_at = |distance: f64| {
            let places = (0..=64).map(|point| start.lerp(end, f64::from(point) / 64.0));
            let shift = side * distance * (end - start).perp();
            places.map(|place| bed[grid.index(place + shift)]).fold(f32::INFINITY, f32::min)
        };
        [0.25, 0.5, 1.0].map(lowest_at).iter().sum()
    };
    let ends = if lowest_beside(1.0) > lowest_beside(-1.0) { [end, start] } else { [start, end] };
    GAUGE_LINE.with(["from", "to"].into_iter().zip(ends.map(|end| Value::Pair(grid.coordinates(end)))))
}

/// A house that is about as large as the brush.
pub(super) fn house(context: &ToolContext<'_>, middle: DVec2, reach: f64) -> Result<Edit> {
    let [x, y] = context.edited.grid.coordinates(middle).map(Value::Number);
    let length = (0.7 * reach).max(2.0 * context.edited.grid.cell.max_element()).min(1e4);
    let height = 0.4 * length / f64::from(context.frame.stretch.z);
    // A model house in a flume or a pond floods at a depth that suits its size.
    let [flood_depth, foundations] = [FLOOD_DEPTH.min(0.1 * height), FOUNDATIONS.min(0.3 * height)];
    let sizes = [
        ("length", length),
        ("width", 0.75 * length),
        ("height", height),
        ("flood_depth", flood_depth),
        ("foundations", foundations),
    ];
    BUILDING.with([("x", x), ("y", y)].into_iter().chain(sizes.map(|(key, size)| (key, amount(size.clamp(1e-6, 1e4))))))
}

pub(super) fn thrust(grid: &Grid, middle: DVec2, along: DVec2, slip: f64) -> Result<Edit> {
    let along = along * DVec2::new(grid.width_at(middle), 1.0);
    let ([x, y], length) = (grid.coordinates(middle), along.length());
    let place = [("x", x), ("y", y), ("strike", along.x.atan2(along.y).to_degrees().round())]
        .map(|(key, number)| (key, Value::Number(number)));
    if grid.sphere.is_some() {
        // Across an ocean, a fault is a real earthquake whose size suits its length.
        let size = [("length", amount(length.min(1e7))), ("magnitude", Value::Number(magnitude_of_length(length)))];
        return FAULT.with(place.into_iter().chain(size));
    }
    let size =
        [("length", length), ("width", 0.5 * length), ("depth", (0.06 * length).max(1e-3)), ("slip", slip.min(1e3))];
    FAULT.with(place.into_iter().chain(size.map(|(key, number)| (key, amount(number)))))
}
