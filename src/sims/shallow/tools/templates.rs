//! Edits that suit a world, for a person to add and then type over.

use glam::DVec2;

use super::picking::ToolContext;
use super::placing::{amount, crest_over, gauge, house, thrust};
use crate::Result;
use crate::scene::{Edit, Value};
use crate::sims::shallow::edits::{ROCK, SHAPE};
use crate::sims::shallow::instruments::{GAUGE_LINE, SECTION};
use crate::sims::shallow::terrain::grid::tidy;

/// One edit of each kind that can be typed in, placed near the middle and large enough to see.
pub(crate) fn common(context: &ToolContext<'_>) -> Result<Vec<(&'static str, Edit)>> {
    let (grid, extent) = (&context.edited.grid, context.edited.grid.extent());
    let at = |x: f64, y: f64| grid.rough_coordinates(extent * DVec2::new(x, y));
    let (size, height) = (0.1 * extent.max_element(), 0.03 * extent.max_element() / f64::from(context.frame.stretch.z));
    let over = |base: f32, share: f64| Value::Number(tidy(f64::from(base) + share * height, 0.3 * height));
    let (top, bed) = (context.top(&context.edited.bed, 0.5 * extent), context.edited.bed[grid.index(0.5 * extent)]);
    let corners = |from, to| [("from", Value::Pair(from)), ("to", Value::Pair(to))];
    let circle = |radius: f64| {
        [("form", Value::Choice("circle")), ("centre", Value::Pair(at(0.5, 0.5))), ("radius", amount(radius))]
    };
    let ramp = [("form", Value::Choice("ramp")), ("bed", over(bed, 0.0)), ("bed_to", over(top, 1.0))];
    let triangle =
        [("form", Value::Choice("polygon")), ("points", Value::Points(vec![at(0.4, 0.5), at(0.6, 0.3), at(0.6, 0.7)]))];
    let inflow = ("inflow", amount(0.2 * size * (context.gravity * (0.25 * height).powi(3)).sqrt()));
    Ok(vec![
        ("Box", SHAPE.with(corners(at(0.4, 0.4), at(0.6, 0.6)).into_iter().chain([("bed", over(top, 1.0))]))?),
        ("Ramp", SHAPE.with(corners(at(0.6, 0.0), at(1.0, 1.0)).into_iter().chain(ramp))?),
        ("Circle", SHAPE.with(circle(size).into_iter().chain([("bed", over(top, 1.0))]))?),
        ("Polygon", SHAPE.with(triangle.into_iter().chain([("bed", over(top, 1.0))]))?),
        (
            "Block of water",
            SHAPE.with(corners(at(0.0, 0.0), at(0.2, 1.0)).into_iter().chain([("level", over(top, 1.0))]))?,
        ),
        ("Spring", SHAPE.with(circle(0.2 * size).into_iter().chain([inflow]))?),
        ("Building", house(context, 0.5 * extent, 0.3 * size)?),
        ("Fault", thrust(grid, extent * DVec2::new(0.2, 0.5), DVec2::Y * 6.0 * size, 0.5 * context.deep)?),
        ("Gauge", gauge(context, 0.5 * extent, at(0.5, 0.5))?),
        ("Gauge line", GAUGE_LINE.with(corners(at(0.5, 1.0), at(0.5, 0.0)))?),
        ("Section", SECTION.with(corners(at(0.0, 0.5), at(1.0, 0.5)))?),
    ])
}

/// A wall of rock, for a coast.
pub(crate) fn rock(context: &ToolContext<'_>) -> Result<Edit> {
    let (grid, extent) = (&context.edited.grid, context.edited.grid.extent());
    let ends = [0.4, 0.6].map(|y| grid.rough_coordinates(extent * DVec2::new(0.5, y)));
    let form = [("form", Value::Choice("line")), ("points", Value::Points(ends.into()))];
    ROCK.with(
        form.into_iter().chain([("width", amount(0.025 * extent.max_element())), ("crest", crest_over(context, 1.0))]),
    )
}
