//! Conversions between a terrain's own coordinates, its cells, and places, which are metres from its south-west corner.
//!
//! On a sphere, a place's x counts the metres along the middle parallel. Lengths and areas on the ground then come from
//! [`Grid::offset`], [`Grid::distance`] and [`Grid::area_of`].

use glam::{DVec2, UVec2};

use crate::Result;
use crate::error::bad_input;
use crate::formats::terrain::{EARTH_RADIUS, Sphere, Terrain};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Grid {
    pub(crate) size: UVec2,
    /// A cell's width and height in metres.
    pub(crate) cell: DVec2,
    origin: DVec2,
    /// A cell's width and height in the terrain's coordinates.
    step: DVec2,
    /// Whether the terrain's coordinates are longitude and latitude.
    is_in_degrees: bool,
    pub(crate) sphere: Option<Sphere>,
}

/// Rounds a number to the digits that `resolution` needs, as a person would have typed it.
pub(crate) fn tidy(number: f64, resolution: f64) -> f64 {
    let decimals = (-resolution.log10()).ceil().clamp(-9.0, 12.0) as i32;
    // Dividing by a whole power of ten, or multiplying by one, gives the float nearest to the decimal.
    let power = 10f64.powi(decimals.abs());
    if decimals < 0 { (number / power).round() * power } else { (number * power).round() / power }
}

impl Grid {
    pub(crate) fn of(terrain: &Terrain) -> Self {
        let Terrain { size, cell, origin, step, is_in_degrees, .. } = *terrain;
        let sphere = terrain.sphere();
        Self { size: size.into(), cell: cell.into(), origin: origin.into(), step: step.into(), is_in_degrees, sphere }
    }

    /// The metres on the ground for each metre of a place's x, at a place.
    pub(crate) fn width_at(&self, place: DVec2) -> f64 {
        self.sphere.map_or(1.0, |sphere| sphere.width_at(place.y / self.cell.y))
    }

    /// The area of a cell in square metres.
    pub(crate) fn area_of(&self, cell: usize) -> f64 {
        self.cell.element_product() * self.sphere.map_or(1.0, |_| self.width_at(self.middle(cell)))
    }

    /// The lengths of the west, east, south and north sides in metres.
    pub(crate) fn side_lengths(&self) -> [f64; 4] {
        let DVec2 { x, y } = self.extent();
        [y, y, x * self.width_at(DVec2::ZERO), x * self.width_at(self.extent())]
    }

    /// The longitude and latitude of a place in radians, if the grid is in degrees.
    pub(crate) fn angles(&self, place: DVec2) -> DVec2 {
        (self.origin + place / self.cell * self.step).map(f64::to_radians)
    }

    /// How many metres one place lies to the east and to the north of another, along its own parallel.
    pub(crate) fn offset(&self, from: DVec2, to: DVec2) -> DVec2 {
        let mut offset = to - from;
        if self.sphere.is_some() {
            let round_the_globe = 360.0 / self.step.x * self.cell.x;
            offset.x = (offset.x - round_the_globe * (offset.x / round_the_globe).round()) * self.width_at(to);
        }
        offset
    }

    /// The place that has this [`Self::offset`] from another.
    pub(crate) fn shifted(&self, from: DVec2, offset: DVec2) -> DVec2 {
        from + offset / DVec2::new(self.width_at(from + offset), 1.0)
    }

    /// The length of the shortest way between two places, in metres.
    pub(crate) fn distance(&self, from: DVec2, to: DVec2) -> f64 {
        if self.sphere.is_none() {
            return from.distance(to);
        }
        let [from, to] = [from, to].map(|place| self.angles(place));
        let haversines = (0.5 * (to - from)).map(|half| half.sin().powi(2));
        2.0 * EARTH_RADIUS * (haversines.y + from.y.cos() * to.y.cos() * haversines.x).clamp(0.0, 1.0).sqrt().asin()
    }

    /// How far in x and y a place may lie from another that is this many metres away. On a sphere the way
    /// along a parallel is up to pi / 2 times as long as the great circle.
    pub(crate) fn reach(&self, metres: f64) -> DVec2 {
        DVec2::new(metres / self.sphere.map_or(1.0, |sphere| std::f64::consts::FRAC_2_PI * sphere.narrowest()), metres)
    }

    pub(crate) fn cells(&self) -> usize {
        self.size.element_product() as usize
    }

    /// The size of the whole grid in metres.
    pub(crate) fn extent(&self) -> DVec2 {
        self.size.as_dvec2() * self.cell
    }

    /// The origin, with its longitude moved by whole turns to lie near `x`. Longitudes that differ by 360 degrees are
    /// the same.
    fn origin_near(&self, x: f64) -> DVec2 {
        let from_middle = x - self.origin.x - 0.5 * f64::from(self.size.x) * self.step.x;
        let turns = if self.is_in_degrees && from_middle.abs() > 180.0 { (from_middle / 360.0).round() } else { 0.0 };
        self.origin + DVec2::X * 360.0 * turns
    }

    pub(crate) fn metres(&self, coordinates: [f64; 2]) -> DVec2 {
        self.path_in_metres(&[coordinates])[0]
    }

    /// Converts points to metres. They stay together, even where the path reaches round the globe.
    pub(crate) fn path_in_metres(&self, points: &[[f64; 2]]) -> Vec<DVec2> {
        let origin = self.origin_near(points.iter().map(|[x, _]| x).sum::<f64>() / points.len() as f64);
        points.iter().map(|&point| (DVec2::from(point) - origin) / self.step * self.cell).collect()
    }

    /// The coordinates of a place, to a hundredth of a cell.
    pub(crate) fn anywhere(&self, place: DVec2) -> [f64; 2] {
        (self.origin + place / self.cell * self.step).map(|value| tidy(value, 0.01 * self.step.min_element())).into()
    }

    /// The coordinates of a place, moved onto the terrain if the place is outside it.
    pub(crate) fn coordinates(&self, place: DVec2) -> [f64; 2] {
        self.anywhere(place.clamp(0.02 * self.cell, self.extent() - 0.02 * self.cell))
    }

    /// The coordinates of a place, rounded to a hundredth of the terrain's size, for a person to start from.
    pub(crate) fn rough_coordinates(&self, place: DVec2) -> [f64; 2] {
        let (exact, span) = (self.origin + place / self.cell * self.step, self.size.as_dvec2() * self.step);
        let rough = DVec2::new(tidy(exact.x, 0.01 * span.x), tidy(exact.y, 0.01 * span.y));
        if self.locate(rough.into(), "").is_ok() { rough.into() } else { self.coordinates(place) }
    }

    /// Converts coordinates that must lie on the terrain to a place. `what` names their owner in the error.
    pub(crate) fn locate(&self, coordinates: [f64; 2], what: &str) -> Result<DVec2> {
        let cells = (DVec2::from(coordinates) - self.origin_near(coordinates[0])) / self.step;
        match (0..2).find(|&axis| !(-1e-6..=f64::from(self.size[axis]) + 1e-6).contains(&cells[axis])) {
            None => Ok(cells * self.cell),
            Some(axis) => {
                Err(bad_input!("{what} is outside the terrain. Give it {} {}", ["an x", "a y"][axis], self.span(axis)))
            }
        }
    }

    /// The range of the coordinates along an axis, in words.
    pub(crate) fn span(&self, axis: usize) -> String {
        let [start, end] = [0, self.size[axis]]
            .map(|cells| tidy(self.origin[axis] + f64::from(cells) * self.step[axis], 1e-4 * self.step[axis]));
        format!("from {start} to {end}")
    }

    /// The column and row of the cell that holds a place, or of the nearest cell.
    pub(crate) fn column_and_row(&self, place: DVec2) -> UVec2 {
        (place / self.cell).as_uvec2().min(self.size - 1)
    }

    /// The cell that holds a place, or the nearest.
    pub(crate) fn index(&self, place: DVec2) -> usize {
        let cell = self.column_and_row(place);
        (cell.y * self.size.x + cell.x) as usize
    }

    pub(crate) fn middle(&self, index: usize) -> DVec2 {
        (UVec2::new(index as u32 % self.size.x, index as u32 / self.size.x).as_dvec2() + 0.5) * self.cell
    }

    /// The index and middle of every cell that a rectangle may reach.
    pub(crate) fn within(&self, low: DVec2, high: DVec2) -> impl Iterator<Item = (usize, DVec2)> + use<> {
        let (grid, first, last) = (*self, self.column_and_row(low), self.column_and_row(high));
        let row = move |y: u32| (first.x..=last.x).map(move |x| (y * grid.size.x + x) as usize);
        (first.y..=last.y).flat_map(row).map(move |index| (index, grid.middle(index)))
    }
}
