//! Rows of x, y and z, in any order, whose points are the centres of a regular grid's cells. Other tables of numbers
//! are passed on as scattered points or as a plain matrix.

use glam::DVec3;

use super::system::System;
use super::units::Unit;
use super::{Options, Placement, Raster, checked_size, heights, matrix, scattered};
use crate::Result;
use crate::error::bad_input;
use crate::formats::quantity::{metres_in, numbers_the_rows, words};
use crate::formats::table::{self, Nan, Table, number};

/// How far from a cell's centre rounding may have moved a point, in cells.
const ROUNDING: f64 = 0.25;
/// With more cells than this for each point, the points are a scattered survey and not a grid with gaps.
const MOST_CELLS_A_POINT: u64 = 20;
/// The fraction of the points that may be typing mistakes.
const MOST_MISTYPED_SHARE: f64 = 0.05;
/// With fewer points than this, one mistake can hide the grid, so they are never taken as scattered.
const FEWEST_SCATTERED: usize = 12;
const REGRID: &str = "Correct the line, or delete it";

const LONGITUDE: &[&str] = &["lon", "long", "lng", "longitude"];
const LATITUDE: &[&str] = &["lat", "latitude"];
const EAST: &[&str] = &["x", "east", "easting", "xcoord"];
const NORTH: &[&str] = &["y", "north", "northing", "ycoord"];
const HEIGHT: &[&str] = &["z", "height", "elevation", "elev", "altitude", "alt", "bed", "zcoord"];
const DEPTH: &[&str] = &["depth"];
/// What a GIS calls the values of a grid that it has turned into points.
const VALUE: &[&str] = &["value", "band", "grid", "dn"];

/// Whether a line starts with a number and holds at least three.
pub(super) fn is_row(line: &str) -> bool {
    let mut cells = line.split([' ', '\t', ',', ';', '"']).filter(|cell| !cell.is_empty());
    cells.next().and_then(number).is_some() && cells.filter_map(number).nth(1).is_some()
}

pub(super) fn decode(text: &str, options: &Options) -> Result<Raster> {
    let (mut table, lines) = table::parse_with_lines(text, Nan::IsAGap)?;
    if table.columns < 3 {
        return Err(bad_input!(
            "line {}: a terrain needs three columns of numbers. Give x, y and z on each line",
            lines.first().unwrap_or(&1)
        ));
    }
    let headings = Headings(table.headings_from(|row| Headings(row.to_vec()).coordinates().is_some()));
    let named = headings.coordinates();
    let [x, y] = named.unwrap_or([0, 1]);
    let (z, notice) = match named {
        Some(coordinates) => headings.height(coordinates),
        None if headings.contradict_the_usual_order() => {
            return Err(bad_input!(
                "the columns are headed {}, which does not say where x, y and z are. Head them x, y and z",
                headings.0.join(", ")
            ));
        }
        None => {
            let notice = format!("The first three of the {} columns are taken as x, y and z.", table.columns);
            (2, (table.columns > 3).then_some(notice))
        }
    };
    let mut unit = headings.unit(x).or(headings.unit(y));
    let may_be_matrix = named.is_none() && table.columns >= matrix::NARROWEST;
    let may_be_degrees = options.unit.or(unit).is_none_or(|unit| unit == Unit::Degree);
    if may_be_degrees && !may_be_matrix && join_across_date_line(&mut table, [x, y]) {
        unit = Some(Unit::Degree);
    }
    let gridded = grid(&table, &lines, [x, y, z]);
    if may_be_matrix && !matches!(&gridded, Ok(Some(raster)) if raster.values.len() <= 2 * lines.len()) {
        return matrix::decode(&table);
    }
    let mut raster = match gridded? {
        Some(raster) => raster,
        None => {
            let rows = || table.values.chunks_exact(table.columns);
            let mut values: Vec<f32> = rows().map(|row| row[z] as f32).collect();
            heights::mark_gaps(&mut values);
            let points = rows().map(|row| DVec3::new(row[x], row[y], row[z])).zip(lines);
            let known = points.zip(values).filter(|(_, value)| !value.is_nan()).map(|(point, _)| point);
            scattered::grid(&known.collect::<Vec<_>>(), unit, options)?
        }
    };
    raster.notices.extend(notice);
    raster.system = System { unit, height_unit: metres_in(&headings.0[z]), ..System::default() };
    if headings.find(DEPTH) == Some(z) {
        // Charts count depths downwards, but many surveys write them as negative heights.
        heights::mark_gaps(&mut raster.values);
        raster.system.is_depth = heights::are_mostly_positive(&raster.values);
        if !raster.system.is_depth && options.positive_down.is_none() {
            raster.notices.push(
                "The column headed depth is mostly negative, so it is read as heights. If that is wrong, set terrain.positive = \"down\"."
                    .into(),
            );
        }
    }
    Ok(raster)
}

/// Makes longitudes that jump by a full circle, at 180 or at 360 degrees, run on without the jump. Says whether there
/// were any. Such points lie in two groups, which are far apart as numbers and touch on the globe.
fn join_across_date_line(table: &mut Table, [x, y]: [usize; 2]) -> bool {
    /// The most degrees between the groups, where they touch.
    const WIDEST_SEAM: f64 = 5.0;
    let rows = || table.values.chunks_exact(table.columns);
    let west = rows().map(|row| row[x]).fold(f64::INFINITY, f64::min);
    let east = rows().map(|row| row[x]).fold(f64::NEG_INFINITY, f64::max);
    let seam = west + 360.0 - east;
    if !(0.0..=WIDEST_SEAM).contains(&seam) || west < -180.0 || east > 360.0 || rows().any(|row| row[y].abs() > 90.0) {
        return false;
    }
    let mut longitudes: Vec<f64> = rows().map(|row| row[x]).collect();
    longitudes.sort_unstable_by(f64::total_cmp);
    let mut wide_gaps = longitudes.windows(2).filter(|pair| pair[1] - pair[0] > 2.0 * WIDEST_SEAM);
    let (Some(&[before_gap, _]), None) = (wide_gaps.next(), wide_gaps.next()) else { return false };
    for row in table.values.chunks_exact_mut(table.columns) {
        match (west < 0.0, row[x] <= before_gap) {
            (true, true) => row[x] += 360.0,
            (false, false) => row[x] -= 360.0,
            _ => {}
        }
    }
    true
}

/// Puts each point in its cell, unless the points are scattered. A few points that do not fit the grid of the others
/// are mistakes. `columns` are those of x, y and z, and `lines` has the line of each row.
fn grid(table: &Table, lines: &[usize], columns: [usize; 3]) -> Result<Option<Raster>> {
    let points = || table.values.chunks_exact(table.columns).map(|row| columns.map(|column| row[column])).zip(lines);
    if let Some((_, line)) = points().find(|([x, y, _], _)| x.is_nan() || y.is_nan()) {
        return Err(bad_input!("line {line}: a coordinate is missing. Correct it, or delete the line"));
    }

    let axes = [0, 1].map(|axis| Axis::through(points().map(|(point, _)| point[axis]).collect()));
    let Some(any_step) = axes[0].step.or(axes[1].step) else {
        return Err(bad_input!("every row is at the same x and y. Give the points of a grid, one on each line"));
    };
    // A single row has square cells.
    let step = axes.map(|axis| axis.step.unwrap_or(any_step));
    let counts = axes.map(|axis| axis.count);
    let is_sparse = |[nx, ny]: [u64; 2]| nx.saturating_mul(ny) > MOST_CELLS_A_POINT * lines.len() as u64;
    let may_be_scattered = lines.len() >= FEWEST_SCATTERED;
    if is_sparse(counts) {
        if (may_be_scattered && axes.iter().any(|axis| axis.shared.is_none()))
            || is_sparse(axes.map(|axis| axis.shared.unwrap_or(0)))
        {
            return Ok(None);
        }
        let remoteness = |[x, y, _]: [f64; 3]| (x - axes[0].middle).hypot(y - axes[1].middle);
        let furthest = points().max_by(|a, b| remoteness(a.0).total_cmp(&remoteness(b.0))).map_or(1, |(_, &line)| line);
        return Err(bad_input!(
            "the {} points are too scattered to be a grid, and the furthest out is on line {furthest}. {REGRID}",
            lines.len()
        ));
    }
    let size = checked_size(counts)?;

    let mut values = vec![f32::NAN; size[0] as usize * size[1] as usize];
    let (mut misfits, mut first_misfit) = (0, None);
    for (point @ [x, y, z], line) in points() {
        let [Some(column), Some(row)] = [0, 1].map(|axis| axes[axis].index(point[axis])) else {
            let [dx, dy] = step.map(|step| step as f32);
            misfits += 1;
            first_misfit.get_or_insert_with(|| {
                bad_input!("line {line}: ({x}, {y}) is off the grid of {dx} by {dy} that the points suggest. {REGRID}")
            });
            continue;
        };
        let value = &mut values[row * size[0] as usize + column];
        if !value.is_nan() && *value != z as f32 {
            misfits += 1;
            first_misfit.get_or_insert_with(|| {
                bad_input!("line {line}: the cell at ({x}, {y}) already has the height {value}. {REGRID}")
            });
        }
        *value = z as f32;
    }
    if may_be_scattered && f64::from(misfits) > (MOST_MISTYPED_SHARE * lines.len() as f64).max(2.0) {
        return Ok(None);
    }
    if let Some(error) = first_misfit {
        return Err(error);
    }
    let origin = [0, 1].map(|axis| axes[axis].first - step[axis] / 2.0);
    Ok(Some(Raster { size, values, placement: Some(Placement { origin, step }), ..Raster::default() }))
}

/// The heading of each column. They are empty if the file has none.
struct Headings(Vec<String>);

impl Headings {
    /// The column whose heading starts with one of these words, or else ends with one, as `POINT_X` does.
    fn find(&self, names: &[&str]) -> Option<usize> {
        let is_name = |word: &String| names.contains(&word.trim_end_matches(|digit: char| digit.is_ascii_digit()));
        let starts = |heading: &String| words(heading).first().is_some_and(is_name);
        let ends = |heading: &String| {
            heading.split(['(', '[']).next().map(words).unwrap_or_default().last().is_some_and(is_name)
        };
        self.0.iter().position(starts).or_else(|| self.0.iter().position(ends))
    }

    /// The columns of x and y, if the headings tell.
    fn coordinates(&self) -> Option<[usize; 2]> {
        let pair = |east, north| self.find(east).zip(self.find(north)).filter(|(x, y)| x != y);
        pair(EAST, NORTH).or_else(|| pair(LONGITUDE, LATITUDE)).map(Into::into)
    }

    /// Whether some heading shows that the first three columns are not x, y and z.
    fn contradict_the_usual_order(&self) -> bool {
        let usual = [(EAST, 0), (LONGITUDE, 0), (NORTH, 1), (LATITUDE, 1), (HEIGHT, 2)];
        usual.into_iter().any(|(names, place)| self.find(names).is_some_and(|column| column != place))
    }

    /// The column of z, with a notice if it had to be chosen from several.
    fn height(&self, [x, y]: [usize; 2]) -> (usize, Option<String>) {
        let is_free = |column: &usize| ![x, y].contains(column);
        if let Some(named) = [HEIGHT, DEPTH, VALUE].into_iter().find_map(|names| self.find(names).filter(is_free)) {
            return (named, None);
        }
        let mut others: Vec<usize> = (0..self.0.len()).filter(is_free).collect();
        others.sort_by_key(|&column| (numbers_the_rows(&self.0[column]), column < x.max(y)));
        let is_only = others.get(1).is_none_or(|&next| numbers_the_rows(&self.0[next]));
        let notice = format!(
            "Of the columns {}, the one headed {} is taken as the height. To choose another, head it z.",
            self.0.join(", "),
            self.0[others[0]]
        );
        (others[0], (!is_only).then_some(notice))
    }

    fn unit(&self, column: usize) -> Option<Unit> {
        let heading = &self.0[column];
        let is_angle = |word: &String| ["deg", "degrees"].iter().chain(LONGITUDE).any(|name| name == word);
        metres_in(heading).map(Unit::Length).or(words(heading).iter().any(is_angle).then_some(Unit::Degree))
    }
}

/// Evenly spaced coordinates.
#[derive(Clone, Copy)]
struct Axis {
    first: f64,
    /// The median of the points.
    middle: f64,
    count: u64,
    /// None when there is only one.
    step: Option<f64>,
    /// The grid lines from the first to the last coordinate that several points share, if nearly all points share one.
    shared: Option<u64>,
}

impl Axis {
    fn through(mut coordinates: Vec<f64>) -> Self {
        coordinates.sort_unstable_by(f64::total_cmp);
        let runs = || coordinates.chunk_by(|a, b| a == b);
        // A mistyped coordinate occurs only once. If such points are few, they are ignored when the spacing is found.
        let few_alone =
            runs().filter(|run| run.len() == 1).count() as f64 <= MOST_MISTYPED_SHARE * coordinates.len() as f64;
        let trusted: Vec<f64> = runs().filter(|run| run.len() > 1 || !few_alone).map(|run| run[0]).collect();
        let [lowest, middle, highest] = [0, 1, 2]
            .map(|half| coordinates.get(half * coordinates.len().saturating_sub(1) / 2).copied().unwrap_or(0.0));
        let Some(step) = spacing(&trusted) else {
            return Self { first: middle, middle, count: 1, step: None, shared: Some(1) };
        };
        let first = trusted[0] - ((trusted[0] - lowest) / step).round() * step;
        let lines_over = |length: f64| ((length / step).round() as u64).saturating_add(1);
        let shared = few_alone.then(|| lines_over(trusted[trusted.len() - 1] - trusted[0]));
        Self { first, middle, count: lines_over(highest - first), step: Some(step), shared }
    }

    fn index(self, coordinate: f64) -> Option<usize> {
        let Some(step) = self.step else { return (coordinate == self.first).then_some(0) };
        let at = (coordinate - self.first) / step;
        ((at - at.round()).abs() <= ROUNDING && at.round() < self.count as f64).then_some(at.round() as usize)
    }
}

/// Finds the grid spacing from rising coordinates that are rounded and may skip some grid lines.
fn spacing(coordinates: &[f64]) -> Option<f64> {
    let span = coordinates.last()? - coordinates.first()?;
    let mut gaps: Vec<f64> = coordinates.windows(2).map(|pair| pair[1] - pair[0]).collect();
    gaps.sort_unstable_by(f64::total_cmp);
    // Rounding makes many tiny gaps, and skipped lines make a few wide ones. The smallest gap that is not tiny is the
    // spacing.
    let mut covered = 0.0;
    let typical = gaps.iter().find(|&gap| {
        covered += gap;
        covered >= span / 3.0
    })?;
    Some(span / gaps.iter().map(|gap| (gap / typical).round()).sum::<f64>())
}
