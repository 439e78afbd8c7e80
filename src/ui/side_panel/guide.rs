//! The card that says what to try, and any notices about how the scene is being run.

use egui::{RichText, Ui};
use lucide_icons::Icon;

use crate::sims::Tool;
use crate::ui::buttons::IconButton;
use crate::ui::gallery::Shelf;
use crate::ui::state::PanelContext;
use crate::ui::{challenge, icons, widgets};

pub(super) fn show(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let playback = cx.session.playback();
    let description = playback.scene().common().description.filter(|_| cx.session.open.lesson.is_none());
    let caption = playback.simulation().caption();
    if let Some(description) = description {
        widgets::section(ui, Some(Icon::Lightbulb), "What to try", true, |ui| {
            ui.label(&description);
            if let Some(caption) = caption {
                ui.label(RichText::new(caption).small().weak());
            }
            ui.horizontal_wrapped(|ui| next_steps(ui, cx, &description));
        });
    } else if let Some(caption) = caption {
        ui.label(RichText::new(caption).small().weak());
    }
    let notices = held_during_a_drag(ui, playback.notices());
    if !notices.is_empty() {
        widgets::section(ui, Some(Icon::Info), "Notices", true, |ui| {
            notices.iter().for_each(|notice| _ = ui.label(RichText::new(notice).small()));
        });
    }
}

/// The notices stay as they were until a drag ends. Otherwise they would push a slider away from under the pointer.
fn held_during_a_drag(ui: &Ui, notices: Vec<String>) -> Vec<String> {
    let id = egui::Id::unique("notices before a drag");
    if ui.ctx().dragged_id().is_none() {
        ui.data_mut(|data| data.insert_temp(id, notices));
    }
    ui.data(|data| data.get_temp(id)).unwrap_or_default()
}

/// Whether a description names a tool, as "take Break and click the dam" does. The first word of a sentence has a
/// capital anyway, so it does not count.
fn names(description: &str, tool: &Tool) -> bool {
    let mut later_words = description.split(['.', '?', '!']).flat_map(|sentence| sentence.split_whitespace().skip(1));
    later_words.any(|word| word.trim_end_matches([',', ';', ':']) == tool.label)
}

/// Buttons for the tools that the description names, and for the simulation's lessons.
fn next_steps(ui: &mut Ui, cx: &mut PanelContext<'_>, description: &str) {
    let (playback, entry) = (cx.session.playback(), cx.session.playback().entry);
    for tool in entry.tools.iter().filter(|tool| names(description, tool) && playback.simulation().allows_tool(tool)) {
        let (label, is_in_hand) =
            (format!("{} tool", tool.label), cx.state.tool.is_some_and(|held| held.id == tool.id));
        let button = IconButton::new(icons::of_tool(tool).0, &label).framed().low().selected(is_in_hand);
        if ui.add(button).on_hover_text(tool.help).clicked() {
            cx.state.choose_tool(Some(tool));
        }
    }
    let simulation = entry.schema.simulation;
    if cx.state.gallery.has_lessons_on(simulation) {
        let lessons = ui.add(IconButton::new(Icon::GraduationCap, "Lessons").framed().low());
        if lessons.on_hover_text("List this simulation's lessons and scenes.").clicked() {
            cx.state.gallery.open_at(Shelf::Simulation(simulation));
        }
    }
    challenge::show_menu(ui, cx);
}
