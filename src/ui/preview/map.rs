//! The relief map of a terrain's preview, on which the user drags the crop.

use std::sync::Arc;

use egui::{
    Color32, CursorIcon, Pos2, Rect, Response, Sense, Shape, Stroke, StrokeKind, TextureHandle, TextureOptions, Ui,
    Vec2, pos2, vec2,
};

use super::ask;
use super::crop::{running_eastwards, tidied};
use crate::session::{Corners, Preview, PreviewRequest};
use crate::sims::Survey;
use crate::ui::state::PanelContext;
use crate::ui::{theme, widgets};

/// The pointer takes hold of a side of the crop from this many points away.
const REACH: f32 = 7.0;
/// The map is never drawn narrower than this share of its length, so that a flume of one row can be seen.
const NARROWEST: f64 = 0.08;
const SHADE: Color32 = Color32::from_black_alpha(140);

#[derive(Default)]
pub(in crate::ui) struct Map {
    /// The survey that was last drawn, with its picture.
    texture: Option<(Arc<Survey>, TextureHandle)>,
    /// How many quarters of the way round a map of the whole globe has been turned.
    quarter_turns: u8,
    drag: Option<Drag>,
}

/// A drag on the map, which draws a new crop, or moves the crop or some of its sides.
#[derive(Clone, Copy)]
struct Drag {
    /// The crop on the screen when the drag began. It has no size if it is a new one.
    before: Rect,
    from: Pos2,
    to: Pos2,
    /// Whether the drag moves the left, right, top and bottom sides.
    moves: [bool; 4],
}

impl Drag {
    /// The drag that would begin with the pointer here. `crops` are the places of the crop on the screen.
    fn starting_at(from: Pos2, crops: &[Rect]) -> Self {
        let Some(&before) = crops.iter().find(|crop| crop.expand(REACH).contains(from)) else {
            return Self { before: Rect::from_pos(from), from, to: from, moves: [false, true, false, true] };
        };
        let near = |at: f32, low: f32, high: f32| {
            let [to_low, to_high] = [low, high].map(|side| (at - side).abs());
            [to_low <= REACH && to_low < to_high, to_high <= REACH && to_high <= to_low]
        };
        let ([left, right], [top, bottom]) =
            (near(from.x, before.left(), before.right()), near(from.y, before.top(), before.bottom()));
        let moves = if left || right || top || bottom { [left, right, top, bottom] } else { [true; 4] };
        Self { before, from, to: from, moves }
    }

    /// Where the crop now is, on a map that fills `within`.
    fn crop(&self, within: Rect) -> Rect {
        let (before, mut by) = (self.before.intersect(within), self.to - self.from);
        if self.moves == [true; 4] {
            by = by.max(within.min - before.min).min(within.max - before.max);
        }
        let [left, right, top, bottom] = self.moves.map(f32::from);
        let [first, second] = [before.min + by * vec2(left, top), before.max + by * vec2(right, bottom)];
        Rect::from_two_pos(within.clamp(first), within.clamp(second))
    }

    fn cursor(&self) -> CursorIcon {
        match self.moves {
            _ if self.before.area() == 0.0 => CursorIcon::Crosshair,
            [true, true, true, true] => CursorIcon::Move,
            [_, _, false, false] => CursorIcon::ResizeHorizontal,
            [false, false, ..] => CursorIcon::ResizeVertical,
            [left, _, top, _] if left == top => CursorIcon::ResizeNwSe,
            _ => CursorIcon::ResizeNeSw,
        }
    }
}

/// Where the ground of a survey lies on the screen.
struct Placed<'a> {
    survey: &'a Survey,
    rect: Rect,
    /// The share of its width by which the map has been turned.
    turn: f64,
}

impl<'a> Placed<'a> {
    /// As large as fits in `room`, in the proportions that it has on the ground.
    fn new(survey: &'a Survey, room: Rect, quarter_turns: u8) -> Self {
        let longer = survey.extent[0].max(survey.extent[1]);
        let shape = Vec2::from(survey.extent.map(|side| (side / longer).max(NARROWEST) as f32));
        let size = shape * (room.size().max(Vec2::splat(1.0)) / shape).min_elem();
        let turn = if survey.circles_the_globe() { f64::from(quarter_turns) / 4.0 } else { 0.0 };
        Self { survey, rect: Rect::from_center_size(room.center(), size), turn }
    }

    fn span(&self, axis: usize) -> f64 {
        self.survey.corners[1][axis] - self.survey.corners[0][axis]
    }

    fn on_screen(&self, point: [f64; 2]) -> Pos2 {
        let [east, north] = [0, 1].map(|axis| (point[axis] - self.survey.corners[0][axis]) / self.span(axis));
        self.rect.lerp_inside([east - self.turn, 1.0 - north].map(|share| share.clamp(-1e3, 1e3) as f32))
    }

    fn coordinates(&self, place: Pos2) -> [f64; 2] {
        let share = (place - self.rect.min) / self.rect.size();
        let shares = [f64::from(share.x) + self.turn, f64::from(1.0 - share.y)];
        let in_points = |axis: usize| self.span(axis) / f64::from(self.rect.size()[axis]);
        [0, 1].map(|axis| {
            let exact = self.survey.corners[0][axis] + shares[axis] * self.span(axis);
            tidied(exact, self.survey.step[axis].max(10.0 * in_points(axis)))
        })
    }

    /// What to add to a longitude to find each place where the map may show it.
    fn shifts(&self) -> &'static [f64] {
        if self.survey.is_in_degrees { &[0.0, -360.0, 360.0, 720.0] } else { &[0.0] }
    }

    /// A crop is in two pieces if it crosses the edge of a map of the whole globe.
    fn pieces_of(&self, [[west, south], [east, north]]: Corners) -> Vec<Rect> {
        let east = if self.survey.is_in_degrees && west - east > 180.0 { east + 360.0 } else { east };
        let piece = |shift: &f64| {
            Rect::from_two_pos(self.on_screen([west + shift, south]), self.on_screen([east + shift, north]))
        };
        self.shifts().iter().map(piece).filter(|piece| piece.intersects(self.rect.shrink(0.5))).collect()
    }

    fn corners_of(&self, crop: Rect) -> Corners {
        let corners = [crop.left_bottom(), crop.right_top()].map(|place| self.coordinates(place));
        // A turned map goes on past its own eastern edge.
        let is_past_the_edge = self.turn > 0.0 && corners[0][0] >= self.survey.corners[1][0];
        let corners = corners.map(|[x, y]| [if is_past_the_edge { tidied(x - 360.0, 1e-6) } else { x }, y]);
        running_eastwards(corners, self.survey)
    }
}

impl Map {
    pub(super) fn turn_the_globe(&mut self) {
        self.quarter_turns = (self.quarter_turns + 1) % 4;
    }

    fn texture_of(&mut self, ui: &Ui, survey: &Arc<Survey>) -> egui::TextureId {
        self.texture.take_if(|(drawn, _)| !Arc::ptr_eq(drawn, survey));
        let load = || {
            let wraps = survey.circles_the_globe();
            let options = if wraps { TextureOptions::LINEAR_REPEAT } else { TextureOptions::LINEAR };
            (Arc::clone(survey), ui.ctx().load_texture("relief", widgets::to_image(&survey.picture), options))
        };
        self.texture.get_or_insert_with(load).1.id()
    }

    /// Follows the pointer, and gives the crop once a drag has ended.
    fn follow(&mut self, response: &Response, placed: &Placed<'_>, crops: &[Rect]) -> Option<Corners> {
        // A crop that fills the map cannot be moved, so a drag inside it draws a new one.
        let fills_the_map = crops.iter().any(|crop| crop.expand(REACH).contains_rect(placed.rect));
        let starting_at =
            |from: Pos2| Drag::starting_at(placed.rect.clamp(from), if fills_the_map { &[] } else { crops });
        if response.drag_started() {
            self.drag = response.ctx.input(|input| input.pointer.press_origin()).map(starting_at);
        }
        if let Some((drag, pointer)) = self.drag.as_mut().zip(response.interact_pointer_pos()) {
            drag.to = pointer;
        }
        if let Some(drag) = self.drag.or(response.hover_pos().map(starting_at)) {
            response.ctx.set_cursor_icon(drag.cursor());
        }
        let crop = self.drag.take_if(|_| !response.dragged())?.crop(placed.rect);
        (response.drag_stopped() && crop.size().min_elem() >= 3.0).then(|| placed.corners_of(crop))
    }
}

pub(super) fn show(ui: &mut Ui, cx: &mut PanelContext<'_>, preview: &Preview, height: f32) {
    let (room, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::DRAG);
    theme::name_picture(&response, "Relief map of the terrain");
    ui.painter().rect(room, theme::CARD_RADIUS, ui.visuals().extreme_bg_color, theme::edge(ui), StrokeKind::Inside);
    let Some(survey) = preview.mapped() else { return };
    let map = &mut cx.state.map;
    let placed = Placed::new(survey, room.shrink(theme::PADDING), map.quarter_turns);
    let turned = widgets::WHOLE.translate(vec2(placed.turn as f32, 0.0));
    ui.painter().image(map.texture_of(ui, survey), placed.rect, turned, Color32::WHITE);

    let mut crops = preview.crop().map(|crop| placed.pieces_of(crop)).unwrap_or_default();
    let dragged = map.follow(&response, &placed, &crops);
    if let Some(corners) = dragged {
        crops = placed.pieces_of(corners);
    } else if let Some(drag) = map.drag {
        crops = vec![drag.crop(placed.rect)];
    }
    paint_crop(ui, placed.rect, &crops);
    if let Some(scenario) = preview.scenario().filter(|_| map.drag.is_none() && preview.progress().is_none()) {
        paint_line(ui, &placed, &scenario.line);
    }
    if let Some(corners) = dragged {
        ask(cx, PreviewRequest::Crop(Some(corners)));
    }
}

/// Shades the map outside the pieces of the crop, which lie side by side, and outlines them.
fn paint_crop(ui: &Ui, map: Rect, pieces: &[Rect]) {
    let mut pieces: Vec<Rect> = pieces.iter().map(|piece| piece.intersect(map)).collect();
    pieces.sort_by(|a, b| a.left().total_cmp(&b.left()));
    let Some(first) = pieces.first() else { return };
    let shade = |left: f32, right: f32, top: f32, bottom: f32| {
        ui.painter().rect_filled(Rect::from_min_max(pos2(left, top), pos2(right, bottom)), 0, SHADE);
    };
    shade(map.left(), map.right(), map.top(), first.top());
    shade(map.left(), map.right(), first.bottom(), map.bottom());
    let starts = std::iter::once(map.left()).chain(pieces.iter().map(Rect::right));
    for (start, end) in starts.zip(pieces.iter().map(Rect::left).chain([map.right()])) {
        shade(start, end, first.top(), first.bottom());
    }
    for piece in &pieces {
        ui.painter().rect_stroke(*piece, 0, (1.5, Color32::WHITE), StrokeKind::Outside);
        // Handles would hide a small crop.
        if piece.size().min_elem() > 3.0 * REACH {
            for corner in [piece.left_top(), piece.right_top(), piece.left_bottom(), piece.right_bottom()] {
                ui.painter().circle(corner, 4.5, theme::accent(ui), (1.5, Color32::WHITE));
            }
        }
    }
}

/// Marks where the chosen scene has its river, its fault or its waves.
fn paint_line(ui: &Ui, placed: &Placed<'_>, line: &[[f64; 2]]) {
    let painter = ui.painter().with_clip_rect(placed.rect.intersect(ui.clip_rect()));
    for shift in placed.shifts() {
        let points: Vec<Pos2> = line.iter().map(|&[x, y]| placed.on_screen([x + shift, y])).collect();
        for stroke in [Stroke::new(4.5, Color32::WHITE), Stroke::new(2.5, Color32::from_rgb(214, 48, 48))] {
            painter.add(Shape::line(points.clone(), stroke));
        }
    }
}
