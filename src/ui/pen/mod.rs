//! Drawing over the picture with a pen, arrows and text.

mod controls;

use egui::{
    Align2, Area, Color32, CursorIcon, Event, Id, Key, PointerButton, Pos2, Rect, Response, Sense, TextEdit, Ui,
};

pub(super) use self::controls::show_tiles;
use super::state::PanelContext;
use super::{fonts, theme};
use crate::render::{Annotation, Canvas, Ink, Spot};
use crate::session::{Request, SketchChange};

/// A line gains a point when the pointer has moved this far, and an arrow must be this long. In points.
const LEAST_MOVE: f32 = 3.0;
const MOST_CHARACTERS: usize = 120;

/// The user's text is bold, to be read from the back of a room.
pub(super) fn font_family() -> egui::FontFamily {
    fonts::bold(fonts::BODY).family
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Nib {
    Line,
    Arrow,
    Text,
}

#[derive(Default)]
pub(super) struct Pen {
    /// What it draws, while it is in hand.
    pub(super) nib: Option<Nib>,
    /// An index into the colours on offer.
    colour: usize,
    /// What is being dragged out or typed.
    unfinished: Option<Ink>,
    /// Whether the field for new text has yet to take the keyboard.
    wants_keyboard: bool,
    /// The picture as it was last laid out, and the part of it that the charts left free.
    canvas: Option<(Canvas, Rect)>,
}

impl Pen {
    pub(super) fn is_in_hand(&self) -> bool {
        self.nib.is_some()
    }

    /// Drops what is unfinished, and leaves the pointer to the next scene.
    pub(super) fn start_again(&mut self) {
        *self = Self { colour: self.colour, ..Self::default() };
    }

    /// Where the pointer is over the picture, and whether a button is held.
    pub(super) fn pointer(&self, context: &egui::Context) -> Option<(Spot, bool)> {
        let ((canvas, free), point) = self.canvas.zip(context.pointer_hover_pos())?;
        free.contains(point).then(|| (canvas.spot_at(point), context.input(|input| input.pointer.any_down())))
    }

    fn annotation(&self, ink: Ink) -> Annotation {
        Annotation { ink, colour: controls::COLOURS[self.colour].1 }
    }

    /// Ends what is unfinished, and adds it to `finished` unless there is nothing to see of it.
    fn finish(&mut self, canvas: &Canvas, finished: &mut Vec<Annotation>) {
        let is_visible = |ink: &Ink| match ink {
            Ink::Line(_) => true,
            Ink::Arrow([tail, tip]) => canvas.point_of(*tail).distance(canvas.point_of(*tip)) > LEAST_MOVE,
            Ink::Text(_, text) => !text.trim().is_empty(),
        };
        finished.extend(self.unfinished.take().filter(is_visible).map(|ink| self.annotation(ink)));
    }

    /// Follows the pointer event by event, since a slow frame may hold several whole strokes.
    fn follow_pointer(&mut self, nib: Nib, response: &Response, canvas: &Canvas, finished: &mut Vec<Annotation>) {
        let is_on_picture = |point: Pos2| {
            let is_uncovered = response.ctx.layer_id_at(point).is_none_or(|layer| layer == response.layer_id);
            response.rect.contains(point) && is_uncovered
        };
        for event in response.ctx.input(|input| input.events.clone()) {
            match event {
                Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, .. }
                    if is_on_picture(pos) =>
                {
                    self.finish(canvas, finished);
                    let spot = canvas.spot_at(pos);
                    self.wants_keyboard = nib == Nib::Text;
                    self.unfinished = Some(match nib {
                        Nib::Line => Ink::Line(vec![spot]),
                        Nib::Arrow => Ink::Arrow([spot; 2]),
                        Nib::Text => Ink::Text(spot, String::new()),
                    });
                }
                Event::PointerMoved(point) => self.move_to(point, canvas),
                Event::PointerButton { pos, button: PointerButton::Primary, pressed: false, .. }
                    if nib != Nib::Text =>
                {
                    self.move_to(pos, canvas);
                    self.finish(canvas, finished);
                }
                _ => {}
            }
        }
    }

    fn move_to(&mut self, point: Pos2, canvas: &Canvas) {
        let is_far = |spot: &Spot| canvas.point_of(*spot).distance(point) >= LEAST_MOVE;
        match &mut self.unfinished {
            Some(Ink::Line(spots)) if spots.last().is_none_or(is_far) => spots.push(canvas.spot_at(point)),
            Some(Ink::Arrow([_, tip])) => *tip = canvas.spot_at(point),
            _ => {}
        }
    }

    /// Shows the field in which text is typed. Enter or a click elsewhere keeps the text, and Escape drops it.
    fn show_field(&mut self, ui: &Ui, canvas: &Canvas, finished: &mut Vec<Annotation>) {
        let Some(Ink::Text(spot, text)) = &mut self.unfinished else { return };
        let [red, green, blue] = controls::COLOURS[self.colour].1;
        let font = canvas.font(font_family());
        let hint = egui::RichText::new("Type, then press Enter").font(font.clone()).color(Color32::GRAY);
        let field = TextEdit::singleline(text).id(Id::unique("text on the picture")).char_limit(MOST_CHARACTERS);
        let field = field.font(font.clone()).text_color(Color32::from_rgb(red, green, blue)).hint_text(hint);
        let field = field.frame(egui::Frame::NONE).desired_width(10.5 * font.size).clip_text(false);
        let area = Area::new(Id::unique("field on the picture")).pivot(Align2::LEFT_CENTER).fade_in(false);
        let add = |ui: &mut Ui| {
            ui.set_max_width(canvas.picture.width());
            let card = ui.painter().add(egui::Shape::Noop);
            let response = ui.add(field).accessible_name("Text on the picture");
            ui.painter().set(card, canvas.card_behind(response.rect));
            response
        };
        let field = area.fixed_pos(canvas.point_of(*spot)).constrain_to(canvas.picture).show(ui.ctx(), add).inner;
        // The click that made the field would take the keyboard from it again.
        if self.wants_keyboard {
            field.request_focus();
            self.wants_keyboard = ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
            ui.ctx().request_repaint();
        } else if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.unfinished = None;
        } else if !field.has_focus() {
            self.finish(canvas, finished);
        }
    }

    /// Whether text is being typed, so that keys are not shortcuts.
    pub(super) fn is_typing(&self) -> bool {
        matches!(self.unfinished, Some(Ink::Text(..)))
    }
}

/// Paints the user's marks over `picture`. With the pen in hand, it takes the pointer from all that lies beneath. The
/// pen's bar keeps within `free`.
pub(super) fn show(ui: &mut Ui, cx: &mut PanelContext<'_>, picture: Rect, free: Rect) {
    let (canvas, sketch) = (Canvas::new(picture, &cx.camera()), &cx.session.workspace.sketch);
    let (pen, mut finished) = (&mut cx.state.pen, Vec::new());
    pen.canvas = Some((canvas, free));
    if let Some(nib) = pen.nib {
        let response = ui.interact(picture, Id::unique("drawing"), Sense::CLICK | Sense::DRAG);
        theme::name_picture(&response, "Drawing");
        let response =
            response.on_hover_cursor(if nib == Nib::Text { CursorIcon::Text } else { CursorIcon::Crosshair });
        // A pass that is laid out again has the same events.
        if ui.ctx().current_pass_index() == 0 {
            pen.follow_pointer(nib, &response, &canvas, &mut finished);
        }
    }
    let is_held =
        if pen.is_typing() { pen.nib == Some(Nib::Text) } else { ui.input(|input| input.pointer.primary_down()) };
    if !is_held || !pen.is_in_hand() {
        pen.finish(&canvas, &mut finished);
    }
    pen.show_field(ui, &canvas, &mut finished);

    let is_empty = |ink: &Ink| matches!(ink, Ink::Text(_, text) if text.is_empty());
    let unfinished = pen.unfinished.clone().filter(|ink| !is_empty(ink)).map(|ink| pen.annotation(ink));
    let painter = ui.painter_at(picture);
    for annotation in sketch.annotations.iter().chain(&finished).chain(unfinished.iter().filter(|_| !pen.is_typing())) {
        canvas.paint(&painter, annotation, &font_family());
    }
    let preview = (unfinished != sketch.unfinished).then_some(SketchChange::Preview(unfinished));
    cx.requests.extend(finished.into_iter().map(SketchChange::Add).chain(preview).map(Request::Sketch));
    if pen.is_in_hand() {
        // The names of two runs have the top of the picture.
        let names = if cx.session.open.runs.compared.is_some() { 44.0 } else { 0.0 };
        controls::show_bar(ui, cx, free.with_min_y(free.top() + names));
    }
}
