//! What the pointer does on the picture.

use egui::{Color32, CursorIcon, Event, Id, InputState, Modifiers, PointerButton, Pos2, Response, Ui};
use glam::Vec2;

use super::handling::{self, Pane};
use super::state::PanelContext;
use crate::session::{CameraMove, Pointer, Request};

/// The zoom for one point of scrolling, as a logarithm.
const ZOOM_PER_POINT: f32 = 0.0035;
const RING: Color32 = Color32::from_rgb(255, 214, 64);

/// Draws a ring round the pointer that a class can see from the back, and that recordings with the controls show.
pub(super) fn draw_ring(context: &egui::Context) {
    let Some(pointer) = context.pointer_hover_pos() else { return };
    let painter = context.layer_painter(egui::LayerId::new(egui::Order::Debug, Id::unique("pointer")));
    let fill = RING.gamma_multiply(if context.input(|input| input.pointer.any_down()) { 0.45 } else { 0.12 });
    painter.circle_stroke(pointer, 17.0, (6.0, Color32::from_black_alpha(110)));
    painter.circle(pointer, 18.5, fill, (3.0, RING));
}

fn to_glam(vector: egui::Vec2) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

/// Moves the camera, measures, uses the tool, handles a thing or inspects. `response` is that of one run's pane.
pub(super) fn handle(ui: &Ui, response: &Response, cx: &mut PanelContext<'_>, is_controlled: bool) {
    let (picture, drag) = (to_glam(response.rect.size()), to_glam(response.drag_delta()));
    let (modifiers, scroll, pinch) =
        ui.input(|input| (pointer_modifiers(input), input.smooth_scroll_delta, input.zoom_delta()));
    if move_with_fingers(ui, response, cx) {
        return;
    }
    let tool = cx.state.tool.filter(|_| modifiers.is_none() && is_controlled);
    let is_measuring = cx.state.ruler.is_in_hand && modifiers.is_none();

    cx.state.has_used_the_picture |= response.dragged() || response.clicked();

    let is_looking = cx.state.tool.is_none() && !is_measuring && !cx.state.pen.is_in_hand() && modifiers.is_none();
    let is_handling = is_controlled && (is_looking || cx.state.handling.is_holding()) && {
        let pane = Pane { place: response.rect, camera: cx.camera() };
        handling::handle(ui, response, cx, &pane, start_of_press(response))
    };

    let mut move_camera = |movement| cx.requests.push(Request::MoveCamera(movement));
    if drag != Vec2::ZERO && !is_handling {
        if !response.dragged_by(PointerButton::Primary) || modifiers.shift {
            move_camera(CameraMove::Pan { drag, picture });
        } else if tool.is_none() && !is_measuring {
            move_camera(CameraMove::Orbit { drag, picture });
        }
    }
    if response.hovered() {
        // Two fingers sideways on a trackpad turn the world.
        if scroll.x != 0.0 {
            move_camera(CameraMove::Orbit { drag: Vec2::new(0.5 * scroll.x, 0.0), picture });
        }
        let zoom = pinch * (ZOOM_PER_POINT * scroll.y).exp();
        if zoom != 1.0 {
            move_camera(CameraMove::Zoom(zoom));
        }
        if tool.is_some() || is_measuring {
            ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        }
    }

    let pane = Pane { place: response.rect, camera: cx.camera() };
    let ray = |point: Pos2| pane.ray(point);
    // The values would only be in the way of a drag, or of the ruler's reading.
    if let Some(pointer) = response.hover_pos().filter(|_| !is_measuring && !ui.input(|input| input.pointer.any_down()))
    {
        cx.state.pointer = Some(Pointer { ray: ray(pointer), is_controlled });
    }
    cx.state.tool_ray = cx.state.tool_ray.or(response.hover_pos().filter(|_| tool.is_some()).map(ray));

    let quick_stroke = end_of_quick_stroke(response).or_else(|| start_of_quick_stroke(response));
    let Some(pointer) = response.interact_pointer_pos().or(quick_stroke) else { return };
    match tool {
        _ if is_handling => {}
        _ if is_measuring => {
            let under = |point: &Pos2| cx.session.playback().simulation().under(&ray(*point));
            let (points, is_new) = ui.input(|input| (stroke(input), input.pointer.primary_pressed()));
            let from = cx.state.ruler.ends.filter(|_| !is_new).map(|[from, _]| from).or_else(|| under(points.first()?));
            cx.state.ruler.ends = from.zip(points.last().and_then(under)).map(Into::into).or(cx.state.ruler.ends);
            let simulation = cx.session.playback().simulation();
            cx.state.ruler.length = cx.state.ruler.ends.map(|[[_, from], [_, to]]| simulation.distance(from, to));
        }
        Some(tool) if tool.held => {
            cx.requests.extend(ui.input(stroke).into_iter().map(|point| Request::UseTool(tool, ray(point))))
        }
        Some(tool) => cx.requests.extend(response.clicked().then(|| Request::UseTool(tool, ray(pointer)))),
        None => cx.requests.extend((response.clicked() && is_controlled).then(|| Request::Probe(Some(ray(pointer))))),
    }
}

/// Two fingers on a touch screen slide and zoom the picture, whatever tool is in hand. Returns whether they are doing so,
/// or have done and one of them is still down.
fn move_with_fingers(ui: &Ui, response: &Response, cx: &mut PanelContext<'_>) -> bool {
    let (id, is_uncovered) = (response.id.with("fingers"), |point| {
        ui.ctx().layer_id_at(point).is_none_or(|layer| layer == response.layer_id)
    });
    let fingers = ui.ctx().multi_touch();
    let fingers =
        fingers.filter(|fingers| response.rect.contains(fingers.start_pos) && is_uncovered(fingers.start_pos));
    if let Some(fingers) = fingers {
        let pan = CameraMove::Pan { drag: to_glam(fingers.translation_delta), picture: to_glam(response.rect.size()) };
        cx.requests.extend([pan, CameraMove::Zoom(fingers.zoom_delta)].map(Request::MoveCamera));
        cx.state.has_used_the_picture = true;
    }
    let is_moving = fingers.is_some() || ui.data(|data| data.get_temp(id)) == Some(true);
    let goes_on = is_moving && ui.input(InputState::any_touches);
    ui.data_mut(|data| data.insert_temp(id, goes_on));
    is_moving
}

/// The keys that were held while the pointer was used. In a slow frame, others may have been pressed since.
fn pointer_modifiers(input: &InputState) -> Modifiers {
    let of_button =
        |event: &Event| if let Event::PointerButton { modifiers, .. } = event { Some(*modifiers) } else { None };
    input.events.iter().find_map(of_button).unwrap_or(input.modifiers)
}

/// Where the button was pressed on the picture in this frame, if it was.
fn start_of_press(response: &Response) -> Option<Pos2> {
    let start = response.ctx.input(|input| stroke(input).first().copied().filter(|_| input.pointer.primary_pressed()));
    start
        .filter(|_| response.is_pointer_button_down_on() || response.clicked())
        .or_else(|| start_of_quick_stroke(response))
}

/// Where a stroke began on the picture, if it began and ended within this frame. egui reports no drag for such a stroke.
fn start_of_quick_stroke(response: &Response) -> Option<Pos2> {
    let is_quick = |input: &InputState| input.pointer.primary_pressed() && input.pointer.primary_released();
    let start = response.ctx.input(|input| stroke(input).first().copied().filter(|_| is_quick(input)))?;
    let is_uncovered = response.ctx.layer_id_at(start).is_none_or(|layer| layer == response.layer_id);
    (response.rect.contains(start) && is_uncovered).then_some(start)
}

/// Where a stroke ended, if its button was down on the picture in the last frame. egui reports no drag for a stroke that
/// made all of its moves in the frame of its release. Call this once in every frame.
fn end_of_quick_stroke(response: &Response) -> Option<Pos2> {
    let is_down = response.is_pointer_button_down_on();
    let was_down = response.ctx.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(response.id), is_down));
    response.ctx.input(|input| stroke(input).last().copied().filter(|_| was_down && input.pointer.primary_released()))
}

/// Where the pointer has been in this frame with its button down. A slow frame may hold a whole stroke.
pub(super) fn stroke(input: &InputState) -> Vec<Pos2> {
    let button = |event: &Event| match *event {
        Event::PointerButton { pos, button: PointerButton::Primary, pressed, .. } => Some((pos, pressed)),
        _ => None,
    };
    let mut is_down =
        input.events.iter().find_map(button).map_or(input.pointer.primary_down(), |(_, pressed)| !pressed);
    let mut points = Vec::new();
    for event in &input.events {
        match (button(event), event) {
            (Some((end, false)), _) => return [points, vec![end]].concat(),
            (Some((start, true)), _) => (points, is_down) = (vec![start], true),
            (_, &Event::PointerMoved(point)) if is_down => points.push(point),
            _ => {}
        }
    }
    points.extend(input.pointer.latest_pos().filter(|_| is_down));
    points
}
