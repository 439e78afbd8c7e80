//! Selecting things in the picture, and dragging them and their handles.

use egui::{Color32, CursorIcon, Painter, Pos2, Rect, Response, Shape, Ui};
use glam::{Vec2, Vec3};

use super::pointer::stroke;
use super::state::PanelContext;
use crate::playback::Playback;
use crate::render::{Camera, Mark, Ray};
use crate::scene::Edit;
use crate::session::Request;
use crate::sims::{Drag, Figure, Grip, NewValues, Thing};

const COLOUR: Color32 = Color32::from_rgb(255, 214, 64);
const HANDLE_RADIUS: f32 = 5.5;
/// How near the pointer must be to an outline or a handle, in points.
const NEAR: f32 = 8.0;
/// The part of the picture that a pin and the middle of its label take, from the pin's foot, in points.
const PIN: Rect = Rect::from_min_max(Pos2::new(-16.0, -42.0), Pos2::new(16.0, NEAR));
/// A thing that covers more than this share of the picture must be selected before it can be dragged. Otherwise there
/// would be nowhere left to turn the camera from.
const LARGE_SHARE: f32 = 0.06;

#[derive(Default)]
pub(super) struct Handling {
    /// What a press would take hold of.
    hovered: Option<Thing>,
    held: Option<Held>,
}

struct Held {
    thing: Thing,
    grip: Grip,
    /// The thing and the pointer as they were when the button was pressed.
    original: Edit,
    start: (Pos2, Ray),
    moves_live: bool,
    /// What the drag amounts to so far. It is `None` until the pointer has moved further than a click does.
    values: Option<NewValues>,
}

impl Handling {
    /// Gives up the drag that is under way, if there is one.
    pub(super) fn let_go(&mut self) {
        self.held = None;
    }

    pub(super) fn is_holding(&self) -> bool {
        self.held.is_some()
    }
}

/// One run's picture, and the camera that it is seen through.
#[derive(Clone, Copy)]
pub(super) struct Pane {
    pub(super) place: Rect,
    pub(super) camera: Camera,
}

impl Pane {
    fn size(&self) -> Vec2 {
        Vec2::new(self.place.width(), self.place.height())
    }

    pub(super) fn ray(&self, point: Pos2) -> Ray {
        let offset = point - self.place.min;
        self.camera.ray(Vec2::new(offset.x, offset.y), self.size())
    }

    pub(super) fn project(&self, point: Vec3) -> Option<Pos2> {
        self.camera.project_into(point, self.place)
    }

    fn outline(&self, figure: &Figure) -> Vec<Pos2> {
        figure.outline.iter().filter_map(|&point| self.project(point)).collect()
    }

    fn figure(&self, playback: &Playback, thing: Thing) -> Option<Figure> {
        playback.simulation().figure(&*playback.edit_of(thing)?, &self.camera)
    }
}

/// The area that an outline encloses on the screen, if the pointer is on the outline or inside it.
fn area_if_hit(outline: &[Pos2], pointer: Pos2) -> Option<f32> {
    if let [foot] = outline {
        return PIN.translate(foot.to_vec2()).contains(pointer).then_some(0.0);
    }
    let (mut is_near, mut turn, mut twice_area) = (false, 0.0, 0.0);
    for ends in outline.windows(2) {
        let [from, to] = [ends[0], ends[1]].map(|end| Vec2::new(end.x - pointer.x, end.y - pointer.y));
        let along = (-from.dot(to - from) / from.distance_squared(to).max(1e-6)).clamp(0.0, 1.0);
        is_near |= from.lerp(to, along).length() <= NEAR;
        turn += from.perp_dot(to).atan2(from.dot(to));
        twice_area += from.perp_dot(to);
    }
    let is_closed = outline.first() == outline.last();
    let is_inside = is_closed && turn.abs() > std::f32::consts::PI;
    (is_near || is_inside).then_some(if is_closed { 0.5 * twice_area.abs() } else { 0.0 })
}

struct Hit {
    thing: Thing,
    grip: Grip,
    /// Whether a drag from here moves the thing, and not the camera.
    can_be_dragged: bool,
}

/// A handle of the selected thing, or else the smallest thing that is under the pointer.
fn hit_at(pointer: Pos2, pane: &Pane, playback: &Playback, selected: Option<Thing>) -> Option<Hit> {
    if let Some((thing, figure)) = selected.and_then(|thing| Some((thing, pane.figure(playback, thing)?))) {
        let distance_to = |point: Vec3| Some(pane.project(point)?.distance(pointer));
        let handles = figure.handles.iter().enumerate().filter_map(|(handle, &at)| Some((handle, distance_to(at)?)));
        // The middle of a tiny thing must stay free, so that it can still be moved.
        let middle = figure.outline.iter().sum::<Vec3>() / figure.outline.len() as f32;
        let reach = distance_to(middle).map_or(NEAR, |distance| distance.min(NEAR));
        if let Some((handle, _)) = handles.filter(|&(_, distance)| distance <= reach).min_by(|a, b| a.1.total_cmp(&b.1))
        {
            return Some(Hit { thing, grip: Grip::Handle(handle), can_be_dragged: true });
        }
    }
    // An outline lies on top of a wall or a house, so a pointer on its side is also tried at the top of that side.
    let top = playback.simulation().under(&pane.ray(pointer)).and_then(|[drawn, _]| pane.project(drawn));
    let top = top.filter(|top| (top.x - pointer.x).abs() < NEAR && top.y < pointer.y);
    let hit = |thing| {
        let outline = pane.outline(&pane.figure(playback, thing)?);
        Some((thing, area_if_hit(&outline, pointer).or_else(|| area_if_hit(&outline, top?))?))
    };
    let (thing, area) = playback.things().filter_map(hit).max_by(|a, b| b.1.total_cmp(&a.1))?;
    // A whole town must not get in the way of the camera either.
    let is_scenery = matches!(thing, Thing::Preset(_)) || area >= LARGE_SHARE * pane.place.area();
    let can_be_dragged = selected == Some(thing) || !is_scenery;
    Some(Hit { thing, grip: Grip::Whole, can_be_dragged })
}

/// Call this in each frame in which the pointer has no tool. `pressed_at` is where the button was pressed on the picture
/// in this frame, if it was. Returns whether a thing has the pointer, which then neither turns the camera nor inspects.
pub(super) fn handle(
    ui: &Ui,
    response: &Response,
    cx: &mut PanelContext<'_>,
    pane: &Pane,
    pressed_at: Option<Pos2>,
) -> bool {
    let (playback, selected) = (cx.session.playback(), cx.state.selected());
    let hit_at = |pointer| hit_at(pointer, pane, playback, selected);
    if let Some(pointer) = pressed_at {
        cx.state.handling.held =
            hit_at(pointer).filter(|hit| hit.can_be_dragged).and_then(|Hit { thing, grip, .. }| {
                let (original, moves_live) =
                    (playback.edit_of(thing)?.into_owned(), pane.figure(playback, thing)?.moves_live);
                Some(Held { thing, grip, original, start: (pointer, pane.ray(pointer)), moves_live, values: None })
            });
    }
    if let Some(held) = cx.state.handling.held.take() {
        go_on_dragging(ui, cx, pane, held);
        return true;
    }
    let hit = response.hover_pos().filter(|_| !response.dragged()).and_then(hit_at);
    if let Some(Hit { thing, grip, can_be_dragged: true }) = hit {
        cx.state.handling.hovered = Some(thing);
        ui.ctx().set_cursor_icon(if grip == Grip::Whole { CursorIcon::Grab } else { CursorIcon::PointingHand });
    }
    let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) else { return false };
    let clicked = hit_at(pointer).map(|hit| hit.thing);
    cx.state.select(clicked);
    clicked.is_some()
}

fn go_on_dragging(ui: &Ui, cx: &mut PanelContext<'_>, pane: &Pane, mut held: Held) {
    let playback = cx.session.playback();
    if playback.edit_of(held.thing).is_none_or(|edit| edit.kind != held.original.kind) {
        return;
    }
    cx.state.select(Some(held.thing));
    let (pointer, is_down) = ui.input(|input| (stroke(input).last().copied(), input.pointer.primary_down()));
    let (start, start_ray) = held.start;
    if let Some(pointer) = pointer.filter(|pointer| held.values.is_some() || pointer.distance(start) > 0.5 * NEAR) {
        let is_flat = playback.simulation().bounds().flat;
        let drag = Drag { grip: held.grip, rays: [start_ray, pane.ray(pointer)], is_flat };
        held.values = Some(playback.simulation().dragged(&held.original, &drag));
    }
    if let Some(values) = held.values.clone().filter(|_| held.moves_live || !is_down) {
        cx.requests.push(Request::Drag(held.thing, values));
    }
    if is_down {
        ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        cx.state.handling.held = Some(held);
    }
}

/// Outlines the selected thing with its handles, and the thing that the pointer is over.
pub(super) fn paint(painter: &Painter, cx: &mut PanelContext<'_>, pane: &Pane) {
    let (playback, selected) = (cx.session.playback(), cx.state.selected());
    let hovered = cx.state.handling.hovered.take().filter(|&thing| Some(thing) != selected);
    if let Some(figure) = hovered.and_then(|thing| pane.figure(playback, thing)) {
        paint_outline(painter, pane.outline(&figure), Color32::WHITE);
    }
    let Some(mut edit) = selected.and_then(|thing| playback.edit_of(thing)) else { return };
    for (key, value) in cx.state.handling.held.iter().flat_map(|held| held.values.iter().flatten()) {
        // A value that is refused is explained when the drag applies it.
        edit.to_mut().settings.set_value(key, value.clone()).ok();
    }
    let Some(figure) = playback.simulation().figure(&edit, &pane.camera) else {
        let marks = playback.simulation().edit_marks(&edit);
        return Mark::paint_all(&marks, painter, pane.place, &pane.camera);
    };
    paint_outline(painter, pane.outline(&figure), COLOUR);
    let extent = Rect::from_points(&pane.outline(&figure)).size().max_elem();
    let radius = HANDLE_RADIUS.min(0.2 * extent).max(2.5);
    for handle in figure.handles.iter().filter_map(|&handle| pane.project(handle)) {
        painter.circle(handle, radius, Color32::WHITE, (1.5, Color32::from_black_alpha(220)));
    }
}

fn paint_outline(painter: &Painter, outline: Vec<Pos2>, colour: Color32) {
    for stroke in [(4.5, Color32::from_black_alpha(130)), (2.0, colour)] {
        painter.add(match outline[..] {
            [foot] => Shape::circle_stroke(foot, NEAR + 2.0, stroke),
            _ => Shape::line(outline.clone(), stroke),
        });
    }
}
