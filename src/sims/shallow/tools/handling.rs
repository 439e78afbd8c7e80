//! Moving and resizing what has been placed on the land.

use glam::{DVec2, Vec3};

use super::picking::ToolContext;
use crate::scene::{Edit, Value};
use crate::sims::handling::line::{EdgePoint, ThickLine, subdivided};
use crate::sims::shallow::edits::{BUILDING, Building, FAULT, Fault, Form, ROCK, SHAPE, Shape};
use crate::sims::shallow::instruments::{GAUGE, GAUGE_LINE, Gauge, GaugeLine, SECTION, Section, is_instrument};
use crate::sims::shallow::terrain::grid::{Grid, tidy};
use crate::sims::{Drag, Figure, Grip, NewValues};

/// The part of the land that an edit takes up, in metres.
enum Footprint {
    /// Each of the points is a handle, unless there is only one.
    Points {
        points: Vec<DVec2>,
        is_closed: bool,
    },
    /// Two opposite corners.
    Rectangle([DVec2; 2]),
    Line(ThickLine),
}

fn shape_of(edit: &Edit) -> Option<Shape> {
    [SHAPE.name, ROCK.name].contains(&edit.kind).then(|| Shape::read(&edit.settings))
}

fn corners([from, to]: [DVec2; 2]) -> [DVec2; 4] {
    [from, DVec2::new(to.x, from.y), to, DVec2::new(from.x, to.y)]
}

impl Footprint {
    fn of(edit: &Edit, grid: &Grid) -> Option<Self> {
        let open = |points| Self::Points { points, is_closed: false };
        Some(if let Some(shape) = shape_of(edit) {
            let path = shape.path(grid).ok().filter(|path| !path.is_empty())?;
            match shape.form {
                Form::Box | Form::Ramp => Self::Rectangle([path[0], path[1]]),
                Form::Polygon => Self::Points { points: path, is_closed: true },
                Form::Circle => Self::Line(ThickLine { path, radius: shape.radius? }),
                Form::Line => Self::Line(ThickLine { path, radius: 0.5 * shape.width? }),
            }
        } else if edit.kind == BUILDING.name {
            let Building { x, y, length, width, is_removed: false, .. } = Building::read(&edit.settings) else {
                return None;
            };
            Self::Rectangle([-0.5, 0.5].map(|side| grid.metres([x, y]) + side * DVec2::new(length, width)))
        } else if edit.kind == FAULT.name {
            open(Fault::read(&edit.settings).top_edge(grid)?.to_vec())
        } else if edit.kind == SECTION.name {
            let Section { from, to } = Section::read(&edit.settings);
            open(grid.path_in_metres(&[from?, to?]))
        } else if edit.kind == GAUGE_LINE.name {
            let GaugeLine { from, to, .. } = GaugeLine::read(&edit.settings);
            open(grid.path_in_metres(&[from?, to?]))
        } else if edit.kind == GAUGE.name {
            let Gauge { x, y, .. } = Gauge::read(&edit.settings);
            open(vec![grid.metres([x, y])])
        } else {
            return None;
        })
    }

    fn points(&mut self) -> &mut [DVec2] {
        match self {
            Self::Points { points, .. } | Self::Line(ThickLine { path: points, .. }) => points,
            Self::Rectangle(corners) => corners,
        }
    }

    /// The south-west and north-east corners of the box round its points.
    fn extent(&mut self) -> [DVec2; 2] {
        self.points().iter().fold([DVec2::MAX, DVec2::MIN], |[low, high], &point| [low.min(point), high.max(point)])
    }

    fn drag(&mut self, grip: Grip, shift: DVec2) {
        match (&mut *self, grip) {
            (_, Grip::Whole) => self.points().iter_mut().for_each(|point| *point += shift),
            (Self::Line(line), _) => *line = line.dragged(grip, shift),
            (Self::Points { points, .. }, Grip::Handle(handle)) => points[handle] += shift,
            (Self::Rectangle(ends), Grip::Handle(corner)) => {
                ends[usize::from(corner == 1 || corner == 2)].x += shift.x;
                ends[usize::from(corner >= 2)].y += shift.y;
            }
        }
    }
}

impl ToolContext<'_> {
    /// Does the work of `Editing::figure`. Like the marks, a figure lies on the surface as it started.
    pub(crate) fn figure(&self, edit: &Edit) -> Option<Figure> {
        let (resting, bed, grid) = (Self { surface: None, ..*self }, &self.edited.bed, &self.edited.grid);
        let draped = |points: &[DVec2]| points.iter().map(|&place| resting.drawn(bed, place)).collect::<Vec<Vec3>>();
        // The outline of something that stands up lies on its top, and not on the ground beside it.
        let on_top = |EdgePoint { place, beside }| resting.drawn(bed, place).with_z(resting.drawn(bed, beside).z);
        let closed = |points: &[DVec2]| [points, &points[..1]].concat();
        let [outline, handles] = match Footprint::of(edit, grid)? {
            Footprint::Rectangle(ends) if edit.kind == BUILDING.name => {
                let beside = ends[0].midpoint(ends[1]);
                let roof = |points: &[DVec2]| points.iter().map(|&place| on_top(EdgePoint { place, beside })).collect();
                [roof(&closed(&corners(ends))), roof(&corners(ends))]
            }
            Footprint::Rectangle(ends) => [draped(&subdivided(&closed(&corners(ends)))), draped(&corners(ends))],
            Footprint::Points { points, .. } if points.len() == 1 => [draped(&points), Vec::new()],
            Footprint::Points { points, is_closed: true } => [draped(&subdivided(&closed(&points))), draped(&points)],
            Footprint::Points { points, .. } => [draped(&subdivided(&points)), draped(&points)],
            Footprint::Line(mut line) => {
                line.radius = line.radius.max(0.5 * grid.cell.max_element());
                let is_wall = shape_of(edit).is_some_and(|shape| shape.is_wall());
                let drawn = |point: EdgePoint| if is_wall { on_top(point) } else { resting.drawn(bed, point.place) };
                [line.outline(), line.handles()].map(|points| points.into_iter().map(drawn).collect())
            }
        };
        // New ground displaces water, so a wall that moved with the pointer would empty everything on its way.
        Some(Figure { outline, handles, moves_live: false })
    }

    /// Does the work of `Editing::dragged`.
    pub(crate) fn dragged(&self, edit: &Edit, drag: &Drag) -> Option<NewValues> {
        let grid = &self.edited.grid;
        let is_instrument = is_instrument(edit);
        // A ray must not catch on the very thing that is being moved.
        let bed = if is_instrument { &self.edited.bed } else { &self.edited.terrain };
        let [from, to] = drag.rays.map(|ray| self.under(&ray, bed).map(|(place, _)| place));
        let (mut footprint, mut shift) = (Footprint::of(edit, grid)?, to? - from?);

        // Whatever is on the building site or the terrain stays there. Typed shapes may reach beyond the terrain.
        let site = self.site.filter(|_| !is_instrument);
        let [least, most] = site.and_then(|site| site.corners).unwrap_or([DVec2::ZERO, grid.extent()]);
        let [low, high] = footprint.extent();
        let is_held_in = site.is_some() || (shape_of(edit).is_none() && edit.kind != FAULT.name);
        if is_held_in && drag.grip == Grip::Whole {
            shift = shift.max((least - low).min(DVec2::ZERO)).min((most - high).max(DVec2::ZERO));
        }
        footprint.drag(drag.grip, shift);
        if is_held_in {
            footprint.points().iter_mut().for_each(|point| *point = point.clamp(least.min(low), most.max(high)));
        }
        let thinnest = site.and_then(|site| site.wall_width).unwrap_or(0.0);
        Some(keys_of(edit, footprint, drag.grip, grid, thinnest))
    }
}

/// The keys that give an edit this footprint. Sizes that the grip cannot have changed are left out.
fn keys_of(edit: &Edit, footprint: Footprint, grip: Grip, grid: &Grid, thinnest: f64) -> NewValues {
    let place = |[x, y]: [f64; 2]| vec![("x", Value::Number(x)), ("y", Value::Number(y))];
    let on_terrain = |point: DVec2| place(grid.coordinates(point));
    let pair = |point: DVec2| Value::Pair(grid.anywhere(point));
    let list = |points: &[DVec2]| Value::Points(points.iter().map(|&point| grid.anywhere(point)).collect());
    let three_digits = |metres: f64| tidy(metres, 0.01 * metres);
    let size = |metres: f64| Value::Number(three_digits(metres.max(0.1 * grid.cell.min_element())));
    let (mut keys, sizes) = match footprint {
        Footprint::Rectangle([from, to]) if edit.kind == BUILDING.name => {
            let sides = (to - from).abs();
            (on_terrain(from.midpoint(to)), vec![("length", size(sides.x)), ("width", size(sides.y))])
        }
        Footprint::Rectangle([from, to]) => (vec![("from", pair(from)), ("to", pair(to))], Vec::new()),
        Footprint::Points { points, is_closed: true } => (vec![("points", list(&points))], Vec::new()),
        Footprint::Points { points, .. } if edit.kind == FAULT.name => {
            let middle = points[0].midpoint(points[1]);
            let along = grid.offset(middle, points[1]) - grid.offset(middle, points[0]);
            let middle = grid.anywhere(middle);
            let strike = Value::Number(along.x.atan2(along.y).to_degrees().round());
            (place(middle), vec![("length", size(along.length())), ("strike", strike)])
        }
        Footprint::Points { points, .. } if [SECTION.name, GAUGE_LINE.name].contains(&edit.kind) => {
            let ends = points.into_iter().map(|end| Value::Pair(grid.coordinates(end)));
            (["from", "to"].into_iter().zip(ends).collect(), Vec::new())
        }
        Footprint::Points { points, .. } => (on_terrain(points[0]), Vec::new()),
        Footprint::Line(line) if shape_of(edit).is_some_and(|shape| shape.form == Form::Circle) => {
            (vec![("centre", pair(line.path[0]))], vec![("radius", size(line.radius))])
        }
        Footprint::Line(line) if grip == Grip::Handle(0) => {
            let width = size(2.0 * line.radius).as_number().unwrap_or_default().max(thinnest);
            (Vec::new(), vec![("width", Value::Number(width))])
        }
        Footprint::Line(line) => (vec![("points", list(&line.path))], Vec::new()),
    };
    if grip != Grip::Whole {
        keys.extend(sizes);
    }
    keys
}
