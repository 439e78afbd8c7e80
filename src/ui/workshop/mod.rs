//! The workshop's two panels, which take the place of the tools and the side panel. The course and the editor are beside
//! the picture, and what is known of the edits is below it.

mod course;
mod editor;
mod files;
mod highlight;
mod overlay;
mod status;
mod times;

use egui::{Align, Button, Frame, Key, Layout, Modifiers, Panel, ScrollArea, Ui};
use lucide_icons::Icon;

use self::editor::{Editor, Jump};
use self::files::RunningFiles;
pub(super) use self::overlay::{paint_marks, show_label};
use super::buttons::{self, IconButton};
use super::shortcuts::{Action, Hint};
use super::state::PanelContext;
use super::theme;
use crate::gpu::CompileError;
use crate::platform::files::IS_THE_USERS_DISK;
use crate::session::{Power, Problem, Request, WorkshopRequest};

/// The share of the window that each panel starts with, and the most that it starts with in points.
const EDITOR_WIDTH: (f32, f32) = (0.55, 1000.0);
const RESULTS_HEIGHT: (f32, f32) = (0.42, 280.0);
/// Each panel leaves at least this many points of the window, or else half of it.
const ROOM_LEFT: f32 = 380.0;

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Course,
    Kernels,
}

#[derive(Default)]
pub(super) struct WorkshopPanel {
    /// `None` until the panel is first shown.
    tab: Option<Tab>,
    /// The file that the user has chosen on the Kernels tab.
    file: Option<String>,
    running_files: RunningFiles,
    /// The error that the editor has last gone to.
    shown_error: Option<CompileError>,
    /// Where the cursor is to go, the next time that the editor is shown.
    jump: Option<Jump>,
    /// The line at which to put the cursor in the exercise that is being opened.
    blank_line: Option<usize>,
    shows_hint: bool,
    /// Whether the rings round what differs are left out of the picture.
    pub(super) hides_marks: bool,
}

fn ask(cx: &mut PanelContext<'_>, request: WorkshopRequest) {
    cx.requests.push(Request::Workshop(request));
}

/// The panels keep their sizes whatever they show, so a verdict moves neither the code nor the picture.
pub(super) fn show(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let (room, is_free) = (ui.available_size(), !cx.session.is_filming());
    let sized = |panel: Panel, room: f32, (share, most): (f32, f32)| {
        let panel = panel.resizable(true).frame(theme::panel(ui, egui::Vec2::splat(theme::GAP)));
        let (usual, largest) = ((share * room).min(most), (room - ROOM_LEFT).max(0.5 * room));
        panel.default_size(usual.min(largest)).size_range((0.6 * usual).min(largest)..=largest)
    };
    let editor = sized(Panel::right("workshop"), room.x, EDITOR_WIDTH);
    let results = sized(Panel::bottom("workshop's results"), room.y, RESULTS_HEIGHT);
    let file = editor.show(ui, |ui| ui.add_enabled_ui(is_free, |ui| show_work(ui, cx)).inner).inner;
    if let Some(file) = file {
        let cards = |ui: &mut Ui| ui.add_enabled_ui(is_free, |ui| status::show(ui, cx, &file));
        results.show(ui, |ui| ScrollArea::vertical().auto_shrink(false).show(ui, cards));
    }
}

/// Shows the list of exercises or the editor. Returns the file that is being edited.
fn show_work(ui: &mut Ui, cx: &mut PanelContext<'_>) -> Option<String> {
    let workshop = &cx.session.workspace.workshop;
    cx.state.workshop.running_files.follow(cx.session.playback());
    let has_own_edits = || workshop.folder.changed().any(|file| !file.starts_with(crate::sims::COURSE_FOLDER));
    let tab = *cx.state.workshop.tab.get_or_insert_with(|| if has_own_edits() { Tab::Kernels } else { Tab::Course });
    // The exercise that was asked for is open once the session has taken the requests.
    if let Some(line) = cx.state.workshop.blank_line.take_if(|_| cx.requests.is_empty()) {
        cx.state.workshop.jump = Some(Jump { line, scrolls: false });
    }
    go_to_new_error(cx);
    show_tabs(ui, cx, tab);
    let file = match (workshop.exercise, tab) {
        (Some(exercise), _) => {
            course::show_heading(ui, cx, exercise);
            exercise.files.skeleton.to_owned()
        }
        (None, Tab::Kernels) => files::show_chooser(ui, cx),
        (None, Tab::Course) => {
            course::show_list(ui, cx);
            return None;
        }
    };
    show_buttons(ui, cx, &file);
    if let Some(exercise) = workshop.exercise.filter(|_| cx.state.workshop.shows_hint) {
        course::show_hint(ui, workshop, exercise);
    }
    show_editor(ui, cx, &file);
    Some(file)
}

fn show_tabs(ui: &mut Ui, cx: &mut PanelContext<'_>, tab: Tab) {
    ui.horizontal(|ui| {
        buttons::tab_strip(ui, |ui| {
            for (own, icon, label, help) in [
                (Tab::Course, Icon::GraduationCap, "Course", "Write a flock's kernels yourself, one by one."),
                (Tab::Kernels, Icon::FileCode, "Shoal's kernels", "Edit any kernel of this simulation."),
            ] {
                if ui.add(IconButton::new(icon, label).selected(tab == own)).on_hover_text(help).clicked() {
                    cx.state.workshop.tab = Some(own);
                    if cx.session.workspace.workshop.exercise.is_some() {
                        ask(cx, WorkshopRequest::LeaveExercise);
                    }
                }
            }
        });
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let close = ui.add(IconButton::icon_only(Icon::X, "Close the workshop"));
            close.performs("Close the workshop. Your edits go on running.", Action::Workshop, cx);
        });
    });
}

/// Shows the file and the line of a compile error, once for each error. The cursor of someone who has typed on since
/// the run is left where it is.
fn go_to_new_error(cx: &mut PanelContext<'_>) {
    let error = match &cx.session.workspace.workshop.problem {
        Some(Problem::DoesNotCompile(error)) => Some(error),
        _ => None,
    };
    if cx.state.workshop.shown_error.as_ref() != error {
        cx.state.workshop.shown_error = error.cloned();
        if let Some(error) = error.filter(|_| !cx.session.workspace.workshop.has_untried_text) {
            cx.state.workshop.go_to(error);
        }
    }
}

impl WorkshopPanel {
    fn go_to(&mut self, error: &CompileError) {
        if self.tab == Some(Tab::Kernels) {
            self.file = Some(error.place.file.clone());
        }
        self.jump = Some(Jump { line: error.place.line, scrolls: true });
    }
}

fn show_buttons(ui: &mut Ui, cx: &mut PanelContext<'_>, file: &str) {
    let workshop = &cx.session.workspace.workshop;
    ui.horizontal_wrapped(|ui| {
        let run = ui.add(IconButton::new(Icon::Play, "Run").primary());
        run.performs("Run your code in the scene, and check it against the CPU twin.", Action::RunKernels, cx);
        if workshop.work.has_race() {
            if ui.add(IconButton::new(Icon::Square, "Stop timing").framed()).clicked() {
                ask(cx, WorkshopRequest::StopRace);
            }
        } else {
            let can_race = workshop.has_untried_text || (workshop.runs_edits() && workshop.problem.is_none());
            let race = ui.add_enabled(can_race, IconButton::new(Icon::Timer, "Time it").framed());
            let race = race.on_hover_text("Time your version against the original, in turns, pass by pass.");
            if race.on_disabled_hover_text("There is no edit running to time.").clicked() {
                ask(cx, WorkshopRequest::StartRace);
            }
        }
        if workshop.exercise.is_some() {
            let hint = IconButton::new(Icon::Lightbulb, "Hint").framed().selected(cx.state.workshop.shows_hint);
            cx.state.workshop.shows_hint ^= ui.add(hint).clicked();
        }
        let more = ui.add(IconButton::new(Icon::Ellipsis, "More").framed());
        buttons::menu(&more).show(|ui| show_menu(ui, cx, file));
        if workshop.has_untried_text {
            ui.weak("Changed since the last run");
        }
    });
}

fn show_menu(ui: &mut Ui, cx: &mut PanelContext<'_>, file: &str) {
    let workshop = &cx.session.workspace.workshop;
    let watching =
        format!("Put this file in {}. Shoal runs it whenever you save it.", workshop.folder.path().display());
    let (outside, outside_help) = match IS_THE_USERS_DISK {
        true => ("Edit in another program", &*watching),
        false => ("Download this file", "Save a copy, to keep or to hand in."),
    };
    let restore = if workshop.exercise.is_some() { "Go back to the skeleton" } else { "Restore the original" };
    for (label, help, is_enabled, request) in [
        (outside, outside_help, true, WorkshopRequest::EditOutside(file.to_owned())),
        (
            restore,
            "A copy of your version is kept beside the file.",
            workshop.folder.is_changed(file),
            WorkshopRequest::RestoreOriginal(file.to_owned()),
        ),
        (
            "Switch my kernels off",
            "Run Shoal's own kernels. Your text is kept.",
            workshop.power == Power::On,
            WorkshopRequest::SwitchOff,
        ),
    ] {
        if ui.add_enabled(is_enabled, Button::new(label)).on_hover_text(help).clicked() {
            ask(cx, request);
        }
    }
    ui.separator();
    let mut includes_diff = workshop.includes_diff;
    let diff = ui.checkbox(&mut includes_diff, "Put my changes in results");
    if diff.on_hover_text("The lab's results and reports, and copied times, then carry your edits as a diff.").changed()
    {
        ask(cx, WorkshopRequest::IncludeDiff(includes_diff));
    }
}

fn show_editor(ui: &mut Ui, cx: &mut PanelContext<'_>, file: &str) {
    let workshop = &cx.session.workspace.workshop;
    // A frame may be laid out twice before the session has heard of what was typed.
    let typed = cx.requests.iter().rev().find_map(|request| match request {
        Request::Workshop(WorkshopRequest::Type(typed_in, text)) if typed_in == file => Some(text.as_str()),
        _ => None,
    });
    let error = cx.state.workshop.shown_error.as_ref().filter(|error| error.place.file == file);
    let editor = Editor {
        file,
        text: typed.unwrap_or(workshop.folder.text(file)),
        wrong_line: error.filter(|_| !workshop.has_untried_text).map(|error| error.place.line),
        jump: cx.state.workshop.jump.take(),
    };
    let fill = if ui.visuals().dark_mode { ui.visuals().extreme_bg_color } else { ui.visuals().window_fill };
    let frame = Frame::new().fill(fill).stroke(theme::edge(ui)).corner_radius(theme::CONTROL_RADIUS).inner_margin(1);
    if let Some(text) = frame.show(ui, |ui| editor.show(ui)).inner {
        // The text must come before a request to run it that was made earlier in this frame.
        let run = cx.requests.iter().position(|request| matches!(request, Request::Workshop(WorkshopRequest::Run)));
        let typing = Request::Workshop(WorkshopRequest::Type(file.to_owned(), text));
        cx.requests.insert(run.unwrap_or(cx.requests.len()), typing);
    }
    let is_typing = ui.memory(|memory| memory.has_focus(editor::id_of(file)));
    if is_typing && ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::S)) {
        ask(cx, WorkshopRequest::Run);
    }
}
