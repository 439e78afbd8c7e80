//! Choosing which of Shoal's shader files to edit.

use std::collections::BTreeSet;

use egui::{ComboBox, RichText, Ui};

use crate::gpu::Origin;
use crate::playback::Playback;
use crate::session::Request;
use crate::sims::{COURSE_FOLDER, assignments, keys_that_run, main_shader, simulations_using};
use crate::ui::state::PanelContext;
use crate::ui::theme;
use crate::workshop::{editable_shaders, files_of_a_step};

/// The files of the kernels in a step of the scene.
#[derive(Default)]
pub(super) struct RunningFiles {
    simulation: &'static str,
    kernels: Vec<(&'static str, Origin)>,
    /// It is empty until a step has been timed.
    files: BTreeSet<String>,
}

impl RunningFiles {
    pub(super) fn follow(&mut self, run: &Playback) {
        let simulation = run.scene().simulation();
        if (self.simulation, &self.kernels[..]) != (simulation, run.kernels()) {
            *self = Self { simulation, kernels: run.kernels().to_vec(), files: files_of_a_step(run) };
        }
    }
}

/// Returns the file to edit.
pub(super) fn show_chooser(ui: &mut Ui, cx: &mut PanelContext<'_>) -> String {
    let (folder, panel) = (&cx.session.workspace.workshop.folder, &mut cx.state.workshop);
    let simulation = cx.session.playback().scene().simulation();
    let changed = || folder.changed().filter(|file| !file.starts_with(COURSE_FOLDER));
    let is_of_simulation = |file: &str| simulations_using(file).contains(&simulation);
    // A file of another simulation stays open only if it has been changed.
    panel.file.take_if(|file| {
        !is_of_simulation(file) && !folder.is_changed(file) && !cx.session.workspace.workshop.has_untried_text
    });
    let first = || changed().find(|file| is_of_simulation(file)).unwrap_or(main_shader(simulation)).to_owned();
    let shown = panel.file.clone().unwrap_or_else(first);
    let mut file = shown.clone();

    let name = |ui: &Ui, file: &str| match folder.is_changed(file) {
        true => RichText::new(format!("{file}  (changed)")).color(theme::accent(ui)),
        false => RichText::new(file),
    };
    let chooser = ComboBox::from_id_salt("kernel file").selected_text(name(ui, &file)).truncate();
    let list = chooser.width(ui.available_width()).height(480.0).show_ui(ui, |ui| {
        let unchanged = editable_shaders().into_iter().map(|(path, _)| path).filter(|path| !folder.is_changed(path));
        let (running, others): (Vec<_>, Vec<_>) =
            unchanged.filter(|path| is_of_simulation(path)).partition(|path| panel.running_files.files.contains(*path));
        let groups = [("Changed", changed().collect()), ("Run by this scene", running), ("Other files", others)];
        for (title, mut files) in groups.into_iter().filter(|(_, files)| !files.is_empty()) {
            ui.weak(title);
            // A simulation's own files come before those that all simulations share.
            files.sort_by_key(|path| !path.starts_with("sims/"));
            files.into_iter().for_each(|path| _ = ui.selectable_value(&mut file, path.to_owned(), name(ui, path)));
        }
    });
    list.response.accessible_name("File to edit");
    // Until the user chooses a file or works in one, the editor follows what another program changes.
    if file != shown || ui.memory(|memory| memory.has_focus(super::editor::id_of(&file))) {
        panel.file = Some(file.clone());
    }
    file
}

/// If other settings would run this file and the scene's do not, says so and offers those settings.
pub(super) fn offer_to_run(ui: &mut Ui, cx: &mut PanelContext<'_>, file: &str) {
    let (scene, running) = (cx.session.playback().scene(), &cx.state.workshop.running_files.files);
    let Some(keys) = keys_that_run(scene.simulation(), file) else { return };
    let is_other = |&(key, value): &(&str, &str)| {
        let mut settings = scene.settings.clone();
        settings.take_input(key, value.into()).is_ok() && settings != scene.settings
    };
    if running.is_empty() || running.contains(file) || cx.session.loading.is_some() {
        return;
    }
    let needed: Vec<_> = assignments(keys).filter(is_other).collect();
    if needed.is_empty() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        ui.weak("The scene does not run this file now.");
        let settings: Vec<String> = needed.iter().map(|(key, value)| format!("{key} = {value}")).collect();
        if ui.button("Have the scene run it").on_hover_text(format!("Sets {}.", settings.join(", "))).clicked() {
            cx.requests.extend(needed.into_iter().map(|(key, value)| Request::Set(key, value.into())));
        }
    });
}
