//! Scattered points, such as a boat's soundings. They are joined into Delaunay triangles, and each cell gets the height
//! of the triangle over its centre.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::units::{self, Unit};
use super::{Options, Placement, Raster, checked_size};
use crate::Result;
use crate::error::bad_input;
use crate::formats::block::Block;

/// Cells outside the outline of the points take the height of the outline, up to this many spacings from it.
const REACH: f64 = 3.0;
/// A survey along a narrow strip covers little of its grid. This limits the cells for each point.
const MOST_CELLS_A_POINT: f64 = 20.0;
/// A point is a mistake if it is this many times as far from the middle as nine tenths of the points are.
const STRAY: f64 = 50.0;

/// The largest of 1, 2 and 5 times a power of ten that is no more than `length`.
fn rounded_down(length: f64) -> f64 {
    let power = 10f64.powf(length.log10().floor());
    [5.0, 2.0].into_iter().map(|digit| digit * power).find(|&round| round <= length).unwrap_or(power)
}

/// The value that this share of the values do not exceed. There must be at least one.
fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.collect();
    let place = ((values.len() - 1) as f64 * share) as usize;
    *values.select_nth_unstable_by(place, f64::total_cmp).1
}

/// Refuses a point that lies far from all the others, because the grid would be stretched to reach it.
fn refuse_strays(points: &[(DVec3, usize)]) -> Result<()> {
    let middle = DVec2::from([0, 1].map(|axis| quantile(points.iter().map(|(point, _)| point[axis]), 0.5)));
    let usual = quantile(points.iter().map(|(point, _)| point.xy().distance(middle)), 0.9);
    match points.iter().find(|(point, _)| point.xy().distance(middle) > STRAY * usual) {
        Some((point, line)) => Err(bad_input!(
            "line {line}: ({}, {}) lies far from all the other points. Correct the line, or delete it",
            point.x,
            point.y
        )),
        None => Ok(()),
    }
}

/// Grids points, each given with its line. `unit` is that of x and y, if the file states it.
pub(super) fn grid(points: &[(DVec3, usize)], unit: Option<Unit>, options: &Options) -> Result<Raster> {
    let no_area = || {
        bad_input!("the points with heights lie on one line, so they cover no area. Give points on both sides of it")
    };
    if points.len() < 3 || points.iter().any(|(point, _)| point.abs().max_element() > 1e12) {
        return Err(bad_input!("the file has too few points with usable numbers. Give x, y and z on each line"));
    }
    refuse_strays(points)?;
    // Points at the same place are averaged. Sorting also makes the result independent of the order of the lines.
    let mut sorted: Vec<DVec3> = points.iter().map(|(point, _)| *point).collect();
    sorted.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)).then(a.z.total_cmp(&b.z)));
    let mean = |same: &[DVec3]| same[0].with_z(same.iter().map(|point| point.z).sum::<f64>() / same.len() as f64);
    let places: Vec<DVec3> = sorted.chunk_by(|a, b| a.xy() == b.xy()).map(mean).collect();
    let low = places.iter().fold(DVec2::INFINITY, |low, point| low.min(point.xy()));
    let span = places.iter().fold(DVec2::ZERO, |span, point| span.max(point.xy() - low));

    let from_corner = |point: &DVec3| delaunator::Point { x: point.x - low.x, y: point.y - low.y };
    let mesh = delaunator::triangulate(&places.iter().map(from_corner).collect::<Vec<_>>());
    let outline =
        || mesh.hull.iter().zip(mesh.hull.iter().cycle().skip(1)).map(|(&from, &to)| [places[from], places[to]]);
    let area = outline().map(|[from, to]| (from.xy() - low).perp_dot(to.xy() - low)).sum::<f64>().abs() / 2.0;
    if mesh.triangles.is_empty() || area < 1e-6 * span.length_squared() {
        return Err(no_area());
    }

    let count = places.len() as f64;
    let spacing =
        (area.max(span.element_product() / MOST_CELLS_A_POINT) / count).sqrt().max(span.max_element() / count);
    let layout = |step: DVec2| {
        let origin = (low / step).floor() * step;
        let counts = ((low + span - origin) / step).ceil().max(DVec2::ONE).to_array().map(|count| count as u64);
        checked_size(counts).map(|size| (size, Placement { origin: origin.into(), step: step.into() }))
    };
    let (mut size, mut placement) = layout(DVec2::splat(rounded_down(spacing)))?;
    let heights: Vec<f32> = places.iter().map(|point| point.z as f32).collect();
    let looks_like_degrees = units::looks_like_degrees(placement, size, &heights);
    if let Some(metres) = options.cell_size {
        let metres_in_unit = match options.unit.or(unit).or(looks_like_degrees.then_some(Unit::Degree)) {
            Some(Unit::Degree) => units::metres_in_degree(low.y + span.y / 2.0).map(f64::abs),
            Some(Unit::Length(metres)) => [metres; 2],
            Some(Unit::OtherAngle) | None => [1.0; 2],
        };
        (size, placement) = layout(metres / DVec2::from(metres_in_unit))?;
    }

    let (origin, step) = (DVec2::from(placement.origin), DVec2::from(placement.step));
    let in_cells = |point: DVec3| ((point.xy() - origin) / step - 0.5).extend(point.z);
    let mut canvas = Canvas { size, values: vec![f32::NAN; Block::whole(size).cells()] };
    for corners in mesh.triangles.as_chunks::<3>().0 {
        canvas.fill(corners.map(|corner| in_cells(places[corner])));
    }
    canvas.extend(outline().map(|edge| edge.map(in_cells)), (REACH * spacing / step.min_element()).max(1.0));
    let notice = format!(
        "The {} points are not on a grid, so heights are interpolated between them on {} x {} cells. Set terrain.cell_size to change that.",
        points.len(),
        size[0],
        size[1]
    );
    Ok(Raster {
        size,
        values: canvas.values,
        placement: Some(placement),
        looks_like_degrees: Some(looks_like_degrees),
        uses_cell_size: true,
        notices: vec![notice],
        ..Raster::default()
    })
}

/// A grid whose cells have their centres at whole x and y.
struct Canvas {
    size: [u32; 2],
    values: Vec<f32>,
}

impl Canvas {
    /// The columns or the rows from `low` to `high`.
    fn between(&self, axis: usize, low: f64, high: f64) -> std::ops::Range<usize> {
        (low - 1e-9).ceil() as usize..(((high + 1e-9).floor() + 1.0) as usize).min(self.size[axis] as usize)
    }

    /// Fills a triangle row by row, so that a long thin one costs little.
    fn fill(&mut self, mut corners: [DVec3; 3]) {
        corners.sort_by(|a, b| a.y.total_cmp(&b.y));
        let [bottom, middle, top] = corners;
        let share = |part: f64, whole: f64| if whole == 0.0 { 0.0 } else { (part / whole).clamp(0.0, 1.0) };
        for row in self.between(1, bottom.y, top.y) {
            let y = row as f64;
            let crossing = |from: DVec3, to: DVec3| from.lerp(to, share(y - from.y, to.y - from.y));
            let (one, other) = (crossing(bottom, top), crossing(middle, if y < middle.y { bottom } else { top }));
            for column in self.between(0, one.x.min(other.x), one.x.max(other.x)) {
                let height = one.lerp(other, share(column as f64 - one.x, other.x - one.x)).z;
                self.values[row * self.size[0] as usize + column] = height as f32;
            }
        }
    }

    /// Gives each empty cell within `reach` of the outline the height of the outline's nearest point.
    fn extend(&mut self, outline: impl Iterator<Item = [DVec3; 2]>, reach: f64) {
        let mut nearest: Vec<f32> =
            self.values.iter().map(|value| if value.is_nan() { reach as f32 } else { 0.0 }).collect();
        for [from, to] in outline {
            let (low, high, along) = (from.min(to) - reach, from.max(to) + reach, (to - from).xy());
            for row in self.between(1, low.y, high.y) {
                for column in self.between(0, low.x, high.x) {
                    let (centre, cell) = (DVec2::new(column as f64, row as f64), row * self.size[0] as usize + column);
                    let foot =
                        from.lerp(to, ((centre - from.xy()).dot(along) / along.length_squared()).clamp(0.0, 1.0));
                    let distance = foot.xy().distance(centre) as f32;
                    if distance < nearest[cell] {
                        nearest[cell] = distance;
                        self.values[cell] = foot.z as f32;
                    }
                }
            }
        }
    }
}
