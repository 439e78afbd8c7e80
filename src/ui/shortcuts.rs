//! The keyboard's shortcuts. One table gives their list, what they do, and the hints on buttons.

use egui::{Context, Key, Modifiers, Response};
use glam::{Vec2, vec2};

use super::gallery::Shelf;
use super::keys_list::Section;
use super::lesson_strip;
use super::pen::Nib;
use super::state::PanelContext;
use super::transport::{FASTEST, SLOWEST};
use crate::playback::Speed;
use crate::session::{CameraMove, Cue, Destination, Question, Request, SketchChange, WorkshopRequest};

/// A key turns the camera as far as a drag of one point does on a picture of this size.
const KEY_DRAG_PICTURE: Vec2 = Vec2::splat(30.0);
const KEY_ZOOM: f32 = 1.15;

/// When a shortcut works. The later the scope, the more must hold.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Scope {
    /// A presenter's keys work whichever control has the keyboard.
    Always,
    UnlessTyping,
    /// Only while the scene is shown, and not the lab.
    Scene,
    /// The key is only listed here, because egui or the window acts on it.
    Elsewhere,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    Gallery,
    LessonForward,
    LessonBack,
    FullScreen,
    PlayOrPause,
    SingleStep,
    Faster,
    Slower,
    Rewind,
    Restart,
    SideBySide,
    Ruler,
    Stopwatch,
    Pen(Nib),
    ClearDrawing,
    Explainer,
    /// The first is for looking round, and the rest are the simulation's tools.
    Tool(usize),
    /// Turns the camera as a drag in this direction would.
    Turn(Vec2),
    Zoom(f32),
    Recentre,
    SavePicture,
    CopyPicture,
    Record,
    Lab,
    Workshop,
    RunKernels,
    Drawing,
    Vsync,
    Open,
    Save,
    Undo,
    Redo,
    /// Takes the selected thing out of the scene.
    Remove,
    ListKeys,
    MoveFocus,
    Leave,
    Quit,
}

type Binding = (Modifiers, Key, Action);

const fn key(key: Key, action: Action) -> Binding {
    (Modifiers::NONE, key, action)
}

const fn turn(key: Key, drag: Vec2) -> Binding {
    (Modifiers::SHIFT, key, Action::Turn(drag))
}

const fn command(key: Key, action: Action) -> Binding {
    (Modifiers::COMMAND, key, action)
}

/// What some keys do, in the words of the list, and their bindings. A tooltip names the first binding of its action.
type Row = (&'static str, &'static [Binding]);

#[rustfmt::skip]
const SHORTCUTS: &[(&str, &[Row])] = &[
    ("Playing", &[
        ("Play or pause", &[key(Key::Space, Action::PlayOrPause)]),
        ("Take one step", &[key(Key::ArrowRight, Action::SingleStep), key(Key::Period, Action::SingleStep)]),
        ("Faster", &[key(Key::ArrowUp, Action::Faster), key(Key::Plus, Action::Faster), key(Key::Equals, Action::Faster)]),
        ("Slower", &[key(Key::ArrowDown, Action::Slower), key(Key::Minus, Action::Slower)]),
        ("Rewind by one moment", &[key(Key::Backspace, Action::Rewind)]),
        ("Start again", &[key(Key::R, Action::Restart)]),
    ]),
    ("Camera", &[
        ("Turn", &[turn(Key::ArrowLeft, vec2(-1.0, 0.0)), turn(Key::ArrowRight, vec2(1.0, 0.0))]),
        ("Tilt", &[turn(Key::ArrowUp, vec2(0.0, -1.0)), turn(Key::ArrowDown, vec2(0.0, 1.0))]),
        ("Zoom in or out", &[key(Key::I, Action::Zoom(KEY_ZOOM)), key(Key::O, Action::Zoom(1.0 / KEY_ZOOM))]),
        ("Recentre", &[key(Key::C, Action::Recentre)]),
    ]),
    ("Tools", &[
        ("Choose a tool", &[
            key(Key::Num1, Action::Tool(0)), key(Key::Num2, Action::Tool(1)), key(Key::Num3, Action::Tool(2)),
            key(Key::Num4, Action::Tool(3)), key(Key::Num5, Action::Tool(4)), key(Key::Num6, Action::Tool(5)),
            key(Key::Num7, Action::Tool(6)), key(Key::Num8, Action::Tool(7)), key(Key::Num9, Action::Tool(8)),
        ]),
        ("Ruler", &[key(Key::U, Action::Ruler)]),
        ("Stopwatch", &[key(Key::T, Action::Stopwatch)]),
        ("Pen", &[key(Key::N, Action::Pen(Nib::Line))]),
        ("Arrow", &[key(Key::A, Action::Pen(Nib::Arrow))]),
        ("Text", &[key(Key::W, Action::Pen(Nib::Text))]),
        ("Clear the drawing", &[key(Key::E, Action::ClearDrawing)]),
        ("Undo", &[command(Key::Z, Action::Undo)]),
        ("Redo", &[(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z, Action::Redo), command(Key::Y, Action::Redo)]),
        ("Remove", &[key(Key::Delete, Action::Remove), command(Key::Backspace, Action::Remove)]),
    ]),
    ("Teaching", &[
        ("Scenes and lessons", &[key(Key::G, Action::Gallery)]),
        ("Go on in a lesson", &[key(Key::PageDown, Action::LessonForward)]),
        ("Go back in a lesson", &[key(Key::PageUp, Action::LessonBack)]),
        ("Full screen", &[key(Key::F, Action::FullScreen), key(Key::F11, Action::FullScreen)]),
        ("Side by side", &[key(Key::B, Action::SideBySide)]),
        ("How it works", &[key(Key::H, Action::Explainer)]),
    ]),
    ("Files", &[
        ("Open a file", &[command(Key::O, Action::Open)]),
        ("Save the scene", &[command(Key::S, Action::Save)]),
        ("Save a picture", &[key(Key::P, Action::SavePicture)]),
        ("Copy a picture", &[(Modifiers::SHIFT, Key::P, Action::CopyPicture)]),
        ("Record, or stop", &[key(Key::M, Action::Record)]),
    ]),
    ("Timing the GPU", &[
        ("The lab", &[key(Key::L, Action::Lab)]),
        ("The kernel workshop", &[key(Key::K, Action::Workshop)]),
        ("Run the edited kernels", &[command(Key::Enter, Action::RunKernels)]),
        ("Drawing on or off", &[key(Key::D, Action::Drawing)]),
        ("Vsync on or off", &[key(Key::V, Action::Vsync)]),
    ]),
    ("The window", &[
        ("Move the focus", &[key(Key::Tab, Action::MoveFocus), (Modifiers::SHIFT, Key::Tab, Action::MoveFocus)]),
        ("Close, or let go", &[key(Key::Escape, Action::Leave)]),
        ("This list", &[key(Key::Questionmark, Action::ListKeys)]),
        ("Quit", &[command(Key::Q, Action::Quit)]),
    ]),
];

fn bindings() -> impl Iterator<Item = &'static Binding> {
    SHORTCUTS.iter().flat_map(|(_, rows)| *rows).flat_map(|(_, bindings)| *bindings)
}

fn scope_of(&(_, key, action): &Binding) -> Scope {
    match (key, action) {
        (_, Action::MoveFocus | Action::Leave | Action::Quit) => Scope::Elsewhere,
        (Key::F11, _) | (_, Action::LessonForward | Action::LessonBack | Action::RunKernels) => Scope::Always,
        (_, Action::SavePicture | Action::CopyPicture | Action::Record | Action::ListKeys | Action::Lab) => {
            Scope::UnlessTyping
        }
        _ => Scope::Scene,
    }
}

/// The key that is held for a shortcut such as Save.
pub(super) fn command_key(context: &Context) -> &'static str {
    if context.os().is_mac() { "Cmd" } else { "Ctrl" }
}

/// Such as "Ctrl+S", as it reads on this system.
fn name_of(context: &Context, &(modifiers, key, _): &Binding) -> String {
    let key = match key {
        Key::PageDown => "Page Down",
        Key::PageUp => "Page Up",
        Key::Questionmark | Key::Period | Key::Plus | Key::Minus | Key::Equals => key.symbol_or_name(),
        _ => key.name(),
    };
    let held = [(modifiers.command, command_key(context)), (modifiers.shift, "Shift")];
    held.into_iter().filter_map(|(is_held, name)| is_held.then_some(name)).chain([key]).collect::<Vec<_>>().join("+")
}

/// The name of the first shortcut for an action, if it has one.
pub(super) fn keys_for(context: &Context, action: Action) -> Option<String> {
    bindings().find(|(.., bound)| *bound == action).map(|binding| name_of(context, binding))
}

/// The keys of a row of the list. A long run of keys is given by its ends.
fn keys_of_row(context: &Context, bindings: &[Binding]) -> Vec<String> {
    match bindings {
        [first, _, _, .., last] => vec![format!("{} to {}", name_of(context, first), name_of(context, last))],
        _ => bindings.iter().map(|binding| name_of(context, binding)).collect(),
    }
}

/// The table as the list of keys shows it.
pub(super) fn listed(context: &Context) -> impl Iterator<Item = Section> {
    let row = |(effect, bindings): &Row| (*effect, keys_of_row(context, bindings));
    SHORTCUTS.iter().map(move |(title, rows)| (*title, rows.iter().map(row).collect()))
}

/// For controls that have a shortcut.
pub(super) trait Hint {
    /// Gives the control a tooltip that ends with the shortcut for its action.
    fn hint(self, help: &str, action: Action) -> Self;

    /// Gives the control that tooltip, and lets a click do just what the shortcut does.
    fn performs(self, help: &str, action: Action, cx: &mut PanelContext<'_>);
}

impl Hint for Response {
    fn hint(self, help: &str, action: Action) -> Self {
        match keys_for(&self.ctx, action) {
            Some(keys) => self.on_hover_text(format!("{help}\nShortcut: {keys}")),
            None => self.on_hover_text(help),
        }
    }

    fn performs(self, help: &str, action: Action, cx: &mut PanelContext<'_>) {
        if self.hint(help, action).clicked() {
            let request = act(action, cx);
            cx.requests.extend(request);
        }
    }
}

pub(super) fn handle(context: &Context, cx: &mut PanelContext<'_>) {
    let is_typing = context.egui_wants_keyboard_input() || cx.state.pen.is_typing();
    let present = match (is_typing, cx.session.workspace.sweeps.is_lab_open) {
        (true, _) => Scope::Always,
        (false, true) => Scope::UnlessTyping,
        (false, false) => Scope::Scene,
    };
    let bindings = bindings().filter(|binding| scope_of(binding) <= present);
    // A binding without Shift also matches while Shift is held, so the bindings with Shift come first.
    let (shifted, others): (Vec<&Binding>, _) = bindings.partition(|(modifiers, ..)| modifiers.shift);
    for &(modifiers, key, action) in shifted.into_iter().chain(others) {
        let presses = context.input_mut(|input| input.count_and_consume_key(modifiers, key));
        // A slow frame may hold many presses of a key that is held down. Only the camera follows them all.
        for _ in 0..if matches!(action, Action::Turn(_) | Action::Zoom(_)) { presses } else { presses.min(1) } {
            let request = act(action, cx);
            cx.requests.extend(request);
        }
    }
    // Escape is not consumed, since it also closes menus.
    let is_scene_on_top = present == Scope::Scene && !cx.state.gallery.is_open && !cx.state.shows_keys;
    if is_scene_on_top && context.input(|input| input.key_pressed(Key::Escape)) {
        if cx.state.pen.nib.take().is_some() {
            return;
        }
        if cx.state.selected().is_some_and(|thing| cx.session.playback().edit_of(thing).is_some()) {
            return cx.state.deselect();
        }
        cx.state.is_presenting &= cx.session.open.camera.inspection.is_some();
        cx.requests.push(Request::Probe(None));
    }
}

/// Changes the panels' own state, or gives the request to make.
fn act(action: Action, PanelContext { session, state, .. }: &mut PanelContext<'_>) -> Option<Request> {
    let (open, workspace) = (&session.open, &session.workspace);
    let factor = if let Speed::Times(factor) = open.pacer.speed { factor } else { FASTEST };
    match action {
        Action::Gallery if state.gallery.is_open => state.gallery.is_open = false,
        Action::Gallery => state.gallery.open_at(Shelf::All),
        Action::FullScreen => state.is_presenting ^= true,
        Action::Ruler => state.take_or_leave_ruler(),
        Action::Stopwatch => state.stopwatch.press(session.playback().time()),
        Action::Pen(nib) => state.take_or_leave_pen(nib),
        Action::Explainer => state.explainer.is_open ^= true,
        Action::Tool(0) => state.choose_tool(None),
        Action::Tool(number) => {
            let tool = session.playback().entry.tools.get(number - 1)?;
            if session.playback().simulation().allows_tool(tool) {
                state.choose_tool(Some(tool));
            }
        }
        Action::Vsync => state.vsync ^= true,
        Action::ListKeys => state.shows_keys ^= true,
        Action::MoveFocus | Action::Leave | Action::Quit => {}

        Action::LessonForward => return lesson_strip::forward(session, open.lesson.as_ref()?),
        Action::LessonBack => return Some(lesson_strip::back(session, open.lesson.as_ref()?)),
        Action::PlayOrPause => return Some(Request::Play(!open.pacer.playing)),
        Action::SingleStep => return Some(Request::SingleStep),
        Action::Faster if factor >= FASTEST => return Some(Request::SetSpeed(Speed::Maximum)),
        Action::Faster => return Some(Request::SetSpeed(Speed::Times((2.0 * factor).min(FASTEST)))),
        Action::Slower => return Some(Request::SetSpeed(Speed::Times((0.5 * factor).max(SLOWEST)))),
        Action::Rewind => {
            let times = open.rewind.times();
            let now = open.rewind.at.map_or(session.playback().time(), |at| times[at]);
            return times.into_iter().rfind(|&time| time < now).map(Request::Rewind);
        }
        Action::Restart => return Some(Request::Restart),
        Action::SideBySide => return Some(Request::SplitOrJoin),
        Action::Turn(drag) => return Some(Request::MoveCamera(CameraMove::Orbit { drag, picture: KEY_DRAG_PICTURE })),
        Action::Zoom(factor) => return Some(Request::MoveCamera(CameraMove::Zoom(factor))),
        Action::Recentre => return Some(Request::MoveCamera(CameraMove::Recentre)),
        Action::SavePicture => return Some(Request::Screenshot(Destination::File)),
        Action::CopyPicture => return Some(Request::Screenshot(Destination::Clipboard)),
        Action::Record if workspace.captures.recording.is_some() => return Some(Request::Record(Cue::Stop)),
        Action::Record => return Some(Request::Record(Cue::Start)),
        Action::Lab if workspace.sweeps.job().is_some() || session.is_filming() => {}
        Action::Lab => return Some(Request::ShowLab(!workspace.sweeps.is_lab_open)),
        Action::Workshop => return Some(Request::Workshop(WorkshopRequest::Show(!workspace.workshop.is_open))),
        Action::RunKernels => return workspace.workshop.is_open.then_some(Request::Workshop(WorkshopRequest::Run)),
        Action::Drawing => return Some(Request::SetDrawing(!workspace.is_drawing)),
        Action::Open => return Some(Request::Ask(Question::Open)),
        Action::Save => return Some(Request::Ask(Question::Save(open.name() + ".toml"))),
        Action::ClearDrawing => return Some(Request::Sketch(SketchChange::Clear)),
        Action::Undo if state.pen.is_in_hand() => return Some(Request::Sketch(SketchChange::Undo)),
        Action::Redo if state.pen.is_in_hand() => return Some(Request::Sketch(SketchChange::Redo)),
        Action::Undo | Action::Redo => {
            state.handling.let_go();
            return Some(if action == Action::Undo { Request::UndoEdit } else { Request::RedoEdit });
        }
        Action::Remove => {
            let thing = state.selected()?;
            state.deselect();
            return Some(Request::Remove(thing));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use egui::os::OperatingSystem;

    use super::*;

    #[test]
    fn no_key_is_bound_twice() {
        let names: Vec<String> = bindings().map(|binding| name_of(&Context::default(), binding)).collect();
        assert_eq!(crate::words::distinct(names.iter().cloned()), names);
    }

    #[test]
    fn a_mac_is_told_of_cmd_and_other_systems_of_ctrl() {
        let context = Context::default();
        for (system, keys) in [(OperatingSystem::Mac, "Cmd+S"), (OperatingSystem::Windows, "Ctrl+S")] {
            context.set_os(system);
            assert_eq!(keys_for(&context, Action::Save).unwrap(), keys);
        }
        assert_eq!(keys_for(&context, Action::CopyPicture).unwrap(), "Shift+P");
        assert_eq!(keys_for(&context, Action::Tool(9)), None);
    }
}
