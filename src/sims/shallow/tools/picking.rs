//! Finding the place on the land under the pointer, and laying marks on the land.

use std::f64::consts::TAU;

use glam::{DVec2, Vec3};

use crate::render::{Mark, Ray};
use crate::sims::shallow::challenge::Site;
use crate::sims::shallow::edits::{Building, EditedTerrain, Form, PlacedBuilding, Shape};
use crate::sims::shallow::instruments::{Instruments, PlacedGaugeLine, Surface};
use crate::sims::shallow::view::{Frame, Globe, Surf};

const SECTION_COLOUR: [u8; 3] = [255, 255, 255];
const INFLOW_COLOUR: [u8; 3] = [150, 225, 255];
const SITE_COLOUR: [u8; 3] = [255, 240, 170];
const FLOODED_COLOUR: [u8; 3] = [255, 50, 30];
pub(super) const FAULT_COLOUR: [u8; 3] = [255, 120, 90];
/// The number of pieces that a straight line is cut into, so that it follows the land.
const PIECES: u32 = 48;
const MOST_DRAWN_PATCHES: usize = 8;

/// What tools and marks need to know of a world: its land, how that is drawn, and the scale of its flow.
#[derive(Clone, Copy)]
pub(crate) struct ToolContext<'a> {
    pub(crate) edited: &'a EditedTerrain,
    /// The water's level in each cell at the start, or minus infinity where it was dry.
    pub(crate) levels: &'a [f32],
    /// The water and the sand as they were a few pictures ago. Without it, they are taken to be as they started.
    pub(crate) surface: Option<&'a Surface>,
    /// Where and how a challenge lets the player build.
    pub(crate) site: Option<Site>,
    pub(crate) frame: Frame,
    /// The globe, if the land is drawn on one.
    pub(crate) globe: Option<Globe>,
    pub(crate) is_map: bool,
    /// A depth that counts as deep.
    pub(crate) deep: f64,
    pub(crate) gravity: f64,
    pub(crate) is_dispersive: bool,
    pub(crate) surf: Surf,
}

impl ToolContext<'_> {
    /// The heights of the ground and of the water, which is minus infinity where there is none.
    fn ground_and_level(&self, bed: &[f32], place: DVec2) -> [f32; 2] {
        let grid = &self.edited.grid;
        let cell = grid.index(place);
        let Some(surface) = self.surface else { return [bed[cell], self.levels[cell]] };
        let sample = surface.near(grid.column_and_row(place));
        [
            bed[cell] + sample.bed_change,
            if f64::from(sample.depth) > self.resolution() { sample.level } else { f32::NEG_INFINITY },
        ]
    }

    /// The height of the land or the water.
    pub(crate) fn top(&self, bed: &[f32], place: DVec2) -> f32 {
        let [ground, level] = self.ground_and_level(bed, place);
        ground.max(level)
    }

    pub(crate) fn depth(&self, bed: &[f32], place: DVec2) -> f64 {
        let [ground, level] = self.ground_and_level(bed, place);
        f64::from(level - ground).max(0.0)
    }

    /// The least difference of depth that is worth showing, in metres.
    pub(crate) fn resolution(&self) -> f64 {
        (0.005 * self.deep).clamp(1e-6, 0.01)
    }

    pub(crate) fn drawn(&self, bed: &[f32], place: DVec2) -> Vec3 {
        if let Some(globe) = &self.globe {
            return globe.drawn(place);
        }
        let z = if self.is_map { 0.0 } else { self.frame.z(self.top(bed, place)) };
        (place.as_vec2() * self.frame.stretch.truncate()).extend(z)
    }

    /// The place that a ray hits, and its distance along the ray. A ray that misses gets the nearest place at sea
    /// level, so that a stroke may start and end outside the terrain.
    pub(crate) fn under(&self, ray: &Ray, bed: &[f32]) -> Option<(DVec2, f32)> {
        let (grid, extent) = (&self.edited.grid, self.frame.extent);
        if let Some(globe) = &self.globe {
            return globe.under(ray).map(|(place, distance)| (place.clamp(DVec2::ZERO, grid.extent()), distance));
        }
        let place_at = |distance: f32| (ray.at(distance).truncate() / self.frame.stretch.truncate()).as_dvec2();
        let [near, far] =
            [glam::Vec2::ZERO, extent].map(|corner| (corner - ray.origin.truncate()) / ray.direction.truncate());
        let (enters, leaves) = (near.min(far).max_element().max(0.0), near.max(far).min_element().min(4.0 * ray.focus));
        let steps = 4 * grid.size.max_element().min(2048);
        let mut distances = (0..=steps).map(|step| enters + (leaves - enters) * step as f32 / steps as f32);
        let is_below = |&distance: &f32| ray.at(distance).z <= self.drawn(bed, place_at(distance)).z;
        let hit = if enters < leaves && !self.is_map { distances.find(is_below) } else { None };
        let distance = hit.unwrap_or(-ray.origin.z / ray.direction.z);
        (distance.is_finite() && distance > 0.0)
            .then(|| (place_at(distance).clamp(DVec2::ZERO, grid.extent()), distance))
    }

    /// A mark that lies on the land: a pin for a single point, and otherwise a line.
    pub(crate) fn mark(&self, path: &[DVec2], label: &str, colour: [u8; 3]) -> Mark {
        let pieces = path
            .windows(2)
            .flat_map(|ends| (0..PIECES).map(|piece| ends[0].lerp(ends[1], f64::from(piece) / f64::from(PIECES))));
        let points = pieces.chain(path.last().copied()).map(|place| self.drawn(&self.edited.bed, place));
        let points = points.filter(|&point| self.globe.is_none_or(|globe| globe.shows(point)));
        Mark { points: points.collect(), label: label.to_owned(), colour }
    }

    /// A shape's outline, with the coordinates of its first and last points.
    pub(crate) fn outline(&self, shape: &Shape) -> Vec<Mark> {
        let grid = &self.edited.grid;
        if let Some(wall) = self.wall_outline(shape) {
            return vec![wall];
        }
        let Ok(path) = shape.path(grid) else { return Vec::new() };
        let (first, last) = (path[0], path[path.len() - 1]);
        let around =
            |radius: f64| (0..=24).map(|k| first + radius * DVec2::from_angle(f64::from(k) * TAU / 24.0)).collect();
        let outline: Vec<DVec2> = match shape.form {
            Form::Box | Form::Ramp => {
                vec![first, DVec2::new(last.x, first.y), last, DVec2::new(first.x, last.y), first]
            }
            Form::Circle => around(shape.radius.unwrap_or_default()),
            Form::Polygon => [&path[..], &[first]].concat(),
            Form::Line => path,
        };
        let pin = |place: DVec2| {
            let [x, y] = grid.anywhere(place);
            self.mark(&[place], &format!("{x}, {y}"), SECTION_COLOUR)
        };
        vec![self.mark(&outline, "", SECTION_COLOUR), pin(first), pin(last)]
    }

    pub(crate) fn building_pin(&self, building: &Building) -> Mark {
        self.mark(&[self.edited.grid.metres([building.x, building.y])], "Building", SECTION_COLOUR)
    }

    /// The rectangle of each building, for a map. A flooded one is red and crossed out. The map itself draws the
    /// buildings that have outlines, of which there may be very many.
    pub(crate) fn footprints(&self, is_flooded: &[bool]) -> Vec<Mark> {
        let footprint = |(building, &is_flooded): (&PlacedBuilding, &bool)| {
            let [low, high] = building.plan.corners;
            let [south_east, north_west] = [DVec2::new(high.x, low.y), DVec2::new(low.x, high.y)];
            let path = [low, south_east, high, north_west, low, high, south_east, north_west];
            let (corners, colour) = if is_flooded { (8, FLOODED_COLOUR) } else { (5, SECTION_COLOUR) };
            let points = path[..corners].iter().map(|&place| self.drawn(&self.edited.bed, place)).collect();
            Mark { points, label: String::new(), colour }
        };
        self.edited
            .buildings
            .iter()
            .zip(is_flooded)
            .filter(|(building, _)| building.plan.outline.is_none())
            .map(footprint)
            .collect()
    }

    /// A gauge line with its pin, and an arrow along the flow that counts as positive.
    fn gauge_line_marks(&self, line: &PlacedGaugeLine) -> [Mark; 2] {
        let [from, to] = line.ends;
        let (middle, across) = (from.midpoint(to), 0.06 * (to - from));
        let arrow = [[0.0, 0.0], [3.0, 0.0], [1.8, 0.8], [1.8, -0.8], [3.0, 0.0]];
        let arrow = arrow.map(|[ahead, beside]| middle + ahead * across.perp() + beside * across);
        let mut arrow = self.mark(&arrow, "", line.colour);
        if self.globe.is_none() {
            // The arrow is level, so that it keeps its shape on any ground.
            let height = self.drawn(&self.edited.bed, middle).z;
            arrow.points.iter_mut().for_each(|point| point.z = height);
        }
        [arrow, self.mark(&line.ends, &line.pin_label(), line.colour)]
    }

    /// The top edge of each fault, with a label. Many patches would hide the wave that they make, so they get one line
    /// round them all.
    fn fault_marks(&self) -> Vec<Mark> {
        let on_grid = |place: DVec2| place.clamp(DVec2::ZERO, self.edited.grid.extent());
        let patches = || self.edited.faults.iter().flat_map(|(_, rupture)| &rupture.patches);
        if patches().count() > MOST_DRAWN_PATCHES {
            let corners: Vec<_> = patches().flatten().map(|&DVec2 { x, y }| delaunator::Point { x, y }).collect();
            let hull = delaunator::triangulate(&corners).hull;
            let outline = hull.iter().chain(hull.first()).map(|&at| on_grid(DVec2::new(corners[at].x, corners[at].y)));
            return vec![self.mark(&outline.collect::<Vec<_>>(), "", FAULT_COLOUR)];
        }
        let marks = |corners: &[DVec2; 4]| {
            let [start, end, ..] = corners.map(on_grid);
            [self.mark(&[start, end], "", FAULT_COLOUR), self.mark(&[start.midpoint(end)], "Fault", FAULT_COLOUR)]
        };
        patches().flat_map(marks).collect()
    }

    /// Marks for everything that is otherwise invisible: a building site, faults, inflows, sections and gauges.
    pub(crate) fn marks(&self, instruments: &Instruments) -> Vec<Mark> {
        let grid = &self.edited.grid;
        let faults = self.fault_marks();
        let inflows =
            self.edited.shapes.iter().filter(|(shape, cover)| shape.inflow.is_some() && !cover.is_empty()).map(
                |(shape, cover)| {
                    let middle =
                        cover.iter().map(|&(cell, _)| grid.middle(cell as usize)).sum::<DVec2>() / cover.len() as f64;
                    self.mark(&[middle], shape.title(), INFLOW_COLOUR)
                },
            );
        let sections = instruments
            .sections
            .iter()
            .filter(|_| grid.size.y > 1)
            .map(|section| self.mark(&section.ends, &section.name, SECTION_COLOUR));
        let gauges = instruments
            .gauges
            .iter()
            .map(|gauge| self.mark(&[gauge.place], &gauge.pin_label(self.resolution()), gauge.colour));
        let lines = instruments.lines.iter().flat_map(|line| self.gauge_line_marks(line));
        let site = self.site.and_then(|site| site.corners).map(|[low, high]| {
            let corners = [low, DVec2::new(high.x, low.y), high, DVec2::new(low.x, high.y), low];
            self.mark(&corners, "Build inside this line", SITE_COLOUR)
        });
        site.into_iter().chain(faults).chain(inflows).chain(sections).chain(lines).chain(gauges).collect()
    }
}
