//! Painting with the tools, and moving and resizing the body, the painted strokes and the rake.

use glam::{DVec2, Vec3};

use super::Lattice;
use super::geometry::placement;
use super::geometry::stroke::{Axis, RAKE, Rake, STROKE, Stroke};
use super::params::{self, Shapes};
use super::setup::up_axis;
use super::tools::RAKE_TOOL;
use crate::Result;
use crate::render::{Camera, Mark, Ray};
use crate::scene::{Edit, Value};
use crate::sims::handling::line::{ThickLine, circle};
use crate::sims::handling::on_plane;
use crate::sims::{Body, Drag, Editing, Figure, Grip, NewValues, Tool};

/// The radius of the ring that shows where the rake will start, in cells.
const RAKE_RING: f32 = 1.0;

/// The plane on which the axis `across` has the value `at`.
#[derive(Clone, Copy)]
struct Plane {
    across: Axis,
    at: f32,
}

impl Plane {
    fn lift(self, point: DVec2) -> Vec3 {
        let (mut lifted, [first, second]) = (Vec3::splat(self.at), self.across.others());
        lifted[first] = point.x as f32;
        lifted[second] = point.y as f32;
        lifted
    }

    fn flatten(self, point: Vec3) -> DVec2 {
        self.across.others().map(|axis| f64::from(point[axis])).into()
    }

    fn under(self, ray: &Ray) -> Option<DVec2> {
        let hit = on_plane(ray, Vec3::splat(self.at), Vec3::AXES[self.across as usize])?;
        (hit.abs().max_element() < 1e5).then(|| self.flatten(hit))
    }

    /// How far a drag has moved over the plane.
    fn shift(self, drag: &Drag) -> Option<DVec2> {
        Some(self.under(&drag.rays[1])? - self.under(&drag.rays[0])?)
    }
}

/// A stroke or a rake as a line in its plane. A rake has no thickness.
fn line_of(edit: &Edit) -> Option<(Plane, ThickLine)> {
    let (points, plane, radius) = if edit.kind == STROKE.name {
        let Stroke { points, across, at, radius, .. } = Stroke::read(&edit.settings);
        (points, Plane { across, at }, radius.into())
    } else if edit.kind == RAKE.name {
        let Rake { points, across, at } = Rake::read(&edit.settings);
        (points, Plane { across, at }, 0.0)
    } else {
        return None;
    };
    let path: Vec<DVec2> = points?.into_iter().map(DVec2::from).collect();
    (!path.is_empty()).then_some((plane, ThickLine { path, radius }))
}

fn is_round(shapes: &Shapes) -> bool {
    shapes.file.is_none() && matches!(shapes.body, params::Body::Cylinder | params::Body::Sphere)
}

fn to_places(number: f64, decimals: i32) -> f64 {
    (number * 10f64.powi(decimals)).round() / 10f64.powi(decimals)
}

impl Lattice {
    /// The radius that Paint and Erase reach, in cells.
    fn brush_radius(&self) -> f32 {
        (self.brush.radius * self.setup.size[up_axis(self.setup.size)] as f32).max(1.0)
    }

    /// Does the work of `Editing::body`.
    pub(super) fn movable_body(&self) -> Option<Body> {
        let is_built_in = !matches!(self.geometry.shapes.body, params::Body::None | params::Body::Pack);
        (is_built_in || self.geometry.has_mesh()).then(|| Body {
            keys: &["geometry.scale", "geometry.along", "geometry.up", "geometry.angle"],
            removal: is_built_in.then_some(("geometry.body", Value::Choice("none"))).into_iter().collect(),
        })
    }

    /// The upright plane along the stream through the middle of the body, and the body's middle and tail in it.
    fn body_in_plane(&self, shapes: &Shapes) -> (Plane, [DVec2; 2]) {
        let place = placement(shapes, self.setup.size);
        let across = if up_axis(self.setup.size) == 2 { Axis::Y } else { Axis::Z };
        let plane = Plane { across, at: place.translation[across as usize] };
        (plane, [0.0, 0.5].map(|along| plane.flatten(place.transform_point3(along * Vec3::X))))
    }

    /// Does the work of `Editing::figure`.
    pub(super) fn figure_of(&self, edit: &Edit) -> Option<Figure> {
        let (plane, outline, handles) = if edit.kind == Body::KIND {
            let shapes = Shapes::read(&edit.settings);
            let (plane, [middle, tail]) = self.body_in_plane(&shapes);
            let half = tail - middle;
            let thickness = if is_round(&shapes) { 1.0 } else { 0.3 };
            let oval = circle(DVec2::ZERO, 1.0).into_iter().map(|unit| half.rotate(unit * DVec2::new(1.0, thickness)));
            (plane, oval.map(|offset| middle + offset).collect(), vec![tail])
        } else if edit.kind == STROKE.name {
            let (plane, line) = line_of(edit)?;
            let [outline, handles] =
                [line.outline(), line.handles()].map(|points| points.iter().map(|point| point.place).collect());
            (plane, outline, handles)
        } else {
            let (plane, ThickLine { path, .. }) = line_of(edit)?;
            let ends = vec![path[0], path[path.len() - 1]];
            (plane, ends.clone(), ends)
        };
        let lifted = |points: Vec<DVec2>| points.into_iter().map(|point| plane.lift(point)).collect();
        Some(Figure { outline: lifted(outline), handles: lifted(handles), moves_live: true })
    }

    /// Does the work of `Editing::dragged`.
    pub(super) fn keys_after(&self, edit: &Edit, drag: &Drag) -> Option<NewValues> {
        if edit.kind == Body::KIND {
            return self.drag_body(&Shapes::read(&edit.settings), drag);
        }
        let (plane, line) = line_of(edit)?;
        // A rake lacks a thick line's first handle, which is for the width.
        let grip = match drag.grip {
            Grip::Handle(end) if edit.kind == RAKE.name => Grip::Handle(end + 1),
            grip => grip,
        };
        let line = line.dragged(grip, plane.shift(drag)?);
        let points = line.path.iter().map(|point| point.to_array().map(|cells| to_places(cells, 1)));
        Some(vec![match grip {
            Grip::Handle(0) => ("radius", Value::Number(to_places(line.radius, 1).max(0.5))),
            _ => ("points", Value::Points(points.collect())),
        }])
    }

    /// The handle at the body's tail sets its size, and also its angle of attack unless it is round.
    fn drag_body(&self, shapes: &Shapes, drag: &Drag) -> Option<NewValues> {
        let (plane, [middle, tail]) = self.body_in_plane(shapes);
        let (shift, extent) = (plane.shift(drag)?, plane.flatten(self.setup.size.as_vec3()));
        let share = |number: f64| Value::Number(to_places(number, 3));
        if drag.grip == Grip::Whole {
            let place = ((middle + shift) / extent).clamp(DVec2::ZERO, DVec2::ONE);
            return Some(vec![("geometry.along", share(place.x)), ("geometry.up", share(place.y))]);
        }
        let (before, after) = (tail - middle, tail + shift - middle);
        let scale = f64::from(shapes.scale);
        let scale = (scale * after.length() / before.length().max(1e-6)).clamp(scale.min(0.05), scale.max(1.0));
        let angle = (f64::from(shapes.angle) - before.angle_to(after).to_degrees()).round();
        let angle = Some(angle.clamp(-90.0, 90.0)).filter(|angle| !is_round(shapes) && angle.is_finite());
        let angle = angle.map(|angle| ("geometry.angle", Value::Number(angle)));
        Some(std::iter::once(("geometry.scale", share(scale))).chain(angle).collect())
    }

    /// Does the work of `Editing::tool_outline`.
    pub(super) fn brush_outline(&self, tool: &Tool, ray: &Ray) -> Option<Mark> {
        let (across, at) = self.view.plane(self.setup.size);
        let (plane, radius) =
            (Plane { across, at }, if tool.id == RAKE_TOOL { RAKE_RING } else { self.brush_radius() });
        Some(Mark::line(circle(plane.under(ray)?, radius.into()).into_iter().map(|point| plane.lift(point)).collect()))
    }
}

impl Editing for Lattice {
    fn edit_title(&self, edit: &Edit) -> Option<&'static str> {
        (edit.kind == STROKE.name).then(|| if Stroke::read(&edit.settings).erase { "Erased" } else { "Painted" })
    }

    fn tool_outline(&self, tool: &Tool, ray: &Ray) -> Option<Mark> {
        self.brush_outline(tool, ray)
    }

    fn figure(&self, edit: &Edit, _: &Camera) -> Option<Figure> {
        self.figure_of(edit)
    }

    fn dragged(&self, edit: &Edit, drag: &Drag) -> NewValues {
        self.keys_after(edit, drag).unwrap_or_default()
    }

    fn body(&self) -> Option<Body> {
        self.movable_body()
    }

    fn use_tool(&mut self, tool: Option<(&str, Ray)>, edits: &mut Vec<Edit>) -> Result<()> {
        let Some((id, ray)) = tool else {
            self.tool_state.let_go();
            return Ok(());
        };
        self.tool_state.draw(id, &ray, self.view.plane(self.setup.size), self.brush_radius(), edits)
    }
}
