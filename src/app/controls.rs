//! A control for any declared parameter.

use egui::{Align, ComboBox, DragValue, Layout, Response, Slider, SliderClamping, Ui, vec2};

use crate::playback::Playback;
use crate::scene::{Applies, Choices, Kind, Param, Value};
use crate::words::grouped;

const LABEL_WIDTH: f32 = 130.0;
const NUMBER_WIDTH: f32 = 72.0;

/// Shows a labelled control, and returns the value that the user gave it, as text for `Scene::set`.
pub(super) fn show(ui: &mut Ui, playback: &Playback, param: &'static Param, value: &Value) -> Option<String> {
    let unit = if param.unit.is_empty() { String::new() } else { format!(" Unit: {}.", param.unit) };
    let restarts = if param.applies == Applies::Restart { " Changing it restarts the scene." } else { "" };
    let help = format!("{}{unit}{restarts}", param.help);
    let row = |ui: &mut Ui| {
        let label_area = vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
        let label = ui.allocate_ui_with_layout(label_area, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(label_area);
            ui.add(egui::Label::new(param.label).truncate()).on_hover_text(&help)
        });
        let (response, given) = match (&param.kind, value) {
            (_, &Value::Switch(mut on)) => {
                let response = ui.checkbox(&mut on, "");
                let given = response.changed().then(|| on.to_string());
                (response, given)
            }
            (Kind::Choice(_), Value::Choice(chosen)) => choice(ui, playback, param, chosen),
            _ => number(ui, playback, param, value.as_number().unwrap_or_default()),
        };
        response.labelled_by(label.inner.id).on_hover_text(&help);
        given
    };
    ui.push_id(param.key, |ui| ui.horizontal(row).inner).inner.filter(|given| *given != value.to_string())
}

fn choice(ui: &mut Ui, playback: &Playback, param: &Param, chosen: &'static str) -> (Response, Option<String>) {
    let options: Vec<(&str, String)> = match &param.kind {
        _ if param.key == "quality" => {
            playback.scene().sizes().map(|(quality, summary)| (quality.name(), summary)).collect()
        }
        Kind::Choice(choices) => choices.iter().map(|choice| (choice.name, choice.label.to_owned())).collect(),
        _ => Vec::new(),
    };
    let shown = options.iter().find(|(name, _)| *name == chosen).map_or(chosen, |(_, label)| label);
    let mut picked = chosen;
    let list = ComboBox::from_id_salt("choice")
        .width(ui.available_width())
        .height(400.0)
        .truncate()
        .selected_text(shown)
        .show_ui(ui, |ui| {
            for (name, label) in &options {
                ui.selectable_value(&mut picked, name, label);
            }
        });
    (list.response, Some(picked.to_owned()))
}

fn number(ui: &mut Ui, playback: &Playback, param: &Param, value: f64) -> (Response, Option<String>) {
    let whole = matches!(param.kind, Kind::Whole(_));
    // A change that restarts or compiles waits for the drag to end.
    let waits = param.applies == Applies::Restart || (whole && param.applies == Applies::Rebuild);
    let held = ui.scope_id().with("dragged to");
    let dragged_to = ui.data_mut(|data| data.remove_temp::<f64>(held));
    let mut number = dragged_to.unwrap_or(value);

    let format =
        |number: f64, _| if whole { grouped(number as u64) } else { ((number * 1e6).round() / 1e6).to_string() };
    // A comma groups thousands in a whole number, and is a decimal mark in any other.
    let parse = |text: &str| text.replace(' ', "").replace(',', if whole { "" } else { "." }).parse().ok();
    ui.spacing_mut().interact_size.x = NUMBER_WIDTH;
    let response = if let Some(slider) = &param.slider {
        let most = playback.simulation.adapter_limit(param.key).map_or(f64::INFINITY, f64::from);
        ui.spacing_mut().slider_width = ui.available_width() - NUMBER_WIDTH - 2.0 * ui.spacing().item_spacing.x;
        let slider = Slider::new(&mut number, *slider.range.start()..=slider.range.end().min(most))
            .logarithmic(slider.logarithmic);
        let slider = if whole { slider.integer() } else { slider };
        ui.add(
            slider
                .clamping(SliderClamping::Never)
                .update_while_editing(false)
                .custom_formatter(format)
                .custom_parser(parse),
        )
    } else {
        let field =
            DragValue::new(&mut number).update_while_editing(false).custom_formatter(format).custom_parser(parse);
        ui.add(if whole { field.range(0..=u32::MAX).fixed_decimals(0) } else { field })
    };
    if waits && response.is_pointer_button_down_on() {
        ui.data_mut(|data| data.insert_temp(held, number));
        return (response, None);
    }
    (response, (number != value).then(|| if whole { number.round() } else { number }.to_string()))
}
