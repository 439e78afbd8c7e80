//! The column beside a terrain's map: what was read, what was assumed, the corrections, and the tiles.

use egui::{Align, ComboBox, Label, Layout, Response, RichText, Ui, vec2};
use lucide_icons::Icon;

use super::{ask, show_warning, with_labels};
use crate::scene::{Input, Kind, Param, Value};
use crate::session::{Preview, PreviewRequest, Question, Request};
use crate::sims::CORRECTIONS;
use crate::ui::buttons::IconButton;
use crate::ui::state::PanelContext;
use crate::ui::{fonts, param_control, theme};

const LABEL_WIDTH: f32 = 108.0;

pub(super) fn show(ui: &mut Ui, cx: &mut PanelContext<'_>, preview: &Preview) {
    if preview.whole().is_none() && preview.problem().is_none() {
        return;
    }
    if let Some(problem) = preview.problem() {
        // The heading and the list of tiles already say which files these are.
        let folders = preview.files().iter().filter_map(|file| Some(file.parent()?.join("").display().to_string()));
        let brief = folders
            .filter(|folder| folder.len() > 1)
            .fold(problem.to_owned(), |text, folder| text.replace(&folder, ""));
        card(ui, "What went wrong", |ui| show_warning(ui, &with_labels(&brief, preview)));
    }
    if let Some(survey) = preview.survey() {
        card(ui, "What was read", |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for (label, fact) in &survey.facts {
                row(ui, RichText::new(*label).weak(), 20.0, |ui| ui.add(Label::new(fact).wrap()));
            }
        });
        card(ui, "What was assumed", |ui| {
            if survey.assumptions.is_empty() {
                ui.weak("Nothing had to be guessed.");
            }
            for assumption in &survey.assumptions {
                ui.label(with_labels(assumption, preview));
            }
        });
    }
    card(ui, "Corrections", |ui| {
        for (param, value) in CORRECTIONS.into_iter().filter_map(|key| preview.scene.settings.get(key).ok()) {
            let has_effect = preview.whole().is_none_or(|whole| whole.corrections.contains(&param.key));
            if has_effect || *value != param.default {
                ui.push_id(param.key, |ui| show_correction(ui, cx, param, value));
            }
        }
    });
    card(ui, "Tiles", |ui| show_tiles(ui, cx, preview));
}

/// Its id is its own, so its controls keep the keyboard when a card above it comes or goes.
fn card(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    ui.scope_builder(egui::UiBuilder::new().scope_id(egui::Id::unique(("preview", title))), |ui| {
        theme::card(ui).show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.label(fonts::bold_text(title, fonts::BODY));
            contents(ui);
        })
    });
}

fn row(ui: &mut Ui, label: RichText, height: f32, control: impl FnOnce(&mut Ui) -> Response) -> [Response; 2] {
    let contents = |ui: &mut Ui| {
        let size = vec2(LABEL_WIDTH, height);
        let label = ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(size);
            ui.add(Label::new(label).truncate())
        });
        [label.inner, control(ui)]
    };
    ui.allocate_ui_with_layout(vec2(ui.available_width(), height), Layout::left_to_right(Align::Center), contents).inner
}

fn show_correction(ui: &mut Ui, cx: &mut PanelContext<'_>, param: &'static Param, value: &Value) {
    let mut given = None;
    let [label, control] = row(ui, param.label.into(), ui.spacing().interact_size.y, |ui| match (&param.kind, value) {
        (Kind::Choice(choices), &Value::Choice(chosen)) => {
            let shown = choices.iter().find(|choice| choice.name == chosen).map_or(chosen, |choice| choice.label);
            let list = ComboBox::from_id_salt("choice").width(ui.available_width()).selected_text(shown);
            let options = |ui: &mut Ui| {
                for choice in *choices {
                    if ui.selectable_label(choice.name == chosen, choice.label).clicked() {
                        given = Some(Input::Chosen(Value::Choice(choice.name)));
                    }
                }
            };
            list.show_ui(ui, options).response
        }
        _ => {
            theme::outline_fields(ui);
            let (response, typed) =
                param_control::value_field(ui, egui::Id::unique(("preview", param.key)), param, value, param.unit);
            given = typed;
            response
        }
    });
    control.labelled_by(label.id).on_hover_text(param.help);
    if let Some(input) = given {
        ask(cx, PreviewRequest::Correct(param.key, input));
    }
}

fn show_tiles(ui: &mut Ui, cx: &mut PanelContext<'_>, preview: &Preview) {
    for file in preview.files().iter().filter(|_| preview.files().len() > 1) {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        ui.horizontal(|ui| {
            let label = format!("Leave out {name}");
            if ui.add(IconButton::icon_only(Icon::X, &label).low()).on_hover_text(&label).clicked() {
                ask(cx, PreviewRequest::RemoveTile(file.clone()));
            }
            ui.add(Label::new(name).truncate());
        });
    }
    let add = ui.add(IconButton::new(Icon::Plus, "Add tiles…").framed().low());
    if add.on_hover_text("Join the files of neighbouring areas to this terrain.").clicked() {
        cx.requests.push(Request::Ask(Question::Open));
    }
}
