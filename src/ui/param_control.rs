//! A control for any declared parameter.

use egui::{
    Align, Color32, ComboBox, DragValue, Id, Key, Label, Layout, Response, Sides, Slider, SliderClamping, TextEdit, Ui,
    UiBuilder, vec2,
};

use super::{fonts, theme, units, widgets};
use crate::playback::Playback;
use crate::scene::{Applies, Choices, Input, Kind, Param, Settings, Value};
use crate::session::{Question, Request};
use crate::sims::Thing;
use crate::words::grouped;

/// The share of a row that its label takes, beside a list or a field.
const LABEL_SHARE: f32 = 0.38;
/// A choice with more letters than this does not fit beside such a label.
const LONG_CHOICE: usize = 16;
const NUMBER_WIDTH: f32 = 60.0;

/// Whose key a control sets.
#[derive(Clone, Copy, Hash, Debug)]
pub(super) enum Owner {
    Scene,
    Edit(usize),
    Preset(usize),
}

impl Owner {
    fn settings(self, playback: &Playback) -> &Settings {
        match self {
            Self::Scene => &playback.scene().settings,
            Self::Edit(index) => &playback.scene().edits[index].settings,
            Self::Preset(index) => playback.preset(index).map_or(&playback.scene().settings, |edit| &edit.settings),
        }
    }

    fn ask_for_file(self, key: &'static str) -> Request {
        Request::Ask(Question::Key(if let Self::Edit(index) = self { Some(index) } else { None }, key))
    }

    fn set(self, key: &'static str, input: Input) -> Request {
        match self {
            Self::Scene => Request::Set(key, input),
            Self::Edit(index) => Request::SetEdit(Thing::Edit(index), key, input),
            Self::Preset(index) => Request::SetEdit(Thing::Preset(index), key, input),
        }
    }
}

/// Shows a labelled control, and returns what the user asked for with it.
pub(super) fn show(ui: &mut Ui, playback: &Playback, owner: Owner, param: &'static Param) -> Vec<Request> {
    let settings = owner.settings(playback);
    let Ok((_, value)) = settings.get(param.key) else { return Vec::new() };
    let restarts = if param.applies == Applies::Restart { " Changing it restarts the scene." } else { "" };
    let (help, unit) = (format!("{}{restarts}", param.help), units::unit_of(param, playback.entry));
    let is_number = matches!(param.kind, Kind::Whole(_) | Kind::Number(_) | Kind::NumberOrFile(_));
    let slider = param.slider.as_ref().filter(|_| is_number && value.files().is_empty());
    let row = |ui: &mut Ui| {
        let label_area = vec2(label_width(ui, param), ui.spacing().interact_size.y);
        let label = ui.allocate_ui_with_layout(label_area, Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_size(label_area);
            ui.add(Label::new(units::label_of(param)).truncate()).on_hover_text(&help)
        });
        if !matches!(value, Value::Choice(_)) {
            theme::outline_fields(ui);
        }
        let (response, requests) = match (&param.kind, value) {
            (_, &Value::Switch(mut on)) => {
                let response = ui.checkbox(&mut on, "");
                let request = response.changed().then(|| owner.set(param.key, Input::Chosen(Value::Switch(on))));
                (response, request.into_iter().collect())
            }
            (Kind::Choice(_), Value::Choice(chosen)) => choice(ui, playback, owner, param, chosen),
            _ => field(ui, owner, param, value, &unit),
        };
        response.labelled_by(label.inner.id).on_hover_text(&help);
        requests
    };
    let control = |ui: &mut Ui| match slider {
        Some(slider) => {
            let (given, wants_file) = number(ui, playback, param, slider, value.as_number(), [&unit, &help]);
            let given = given.map(|given| owner.set(param.key, Input::Chosen(given)));
            given.into_iter().chain(wants_file.then(|| owner.ask_for_file(param.key))).collect()
        }
        None => ui.horizontal(row).inner,
    };
    // The id is the control's own, so a drag goes on when a control above it comes or goes.
    let id = ui.scope_id().with((owner, param.key));
    let mut requests: Vec<Request> = ui.scope_builder(UiBuilder::new().scope_id(id), control).inner;
    // An inner key that has a group is shown under that heading instead.
    let is_shown_here = |(inner, value): &(&Param, &Value)| **value != Value::Unset && inner.group.is_none();
    for (inner, _) in settings.alternatives(param.key).filter(is_shown_here) {
        requests.extend(show(ui, playback, owner, inner));
    }
    requests
}

/// A checkbox needs little of its row, and a list of long words needs all that the label can spare.
fn label_width(ui: &Ui, param: &Param) -> f32 {
    let width_of =
        |text: String| ui.painter().layout_no_wrap(text, fonts::regular(fonts::BODY), Color32::WHITE).size().x;
    let usual = LABEL_SHARE * ui.available_width();
    match &param.kind {
        Kind::Switch => 0.88 * ui.available_width(),
        Kind::Number(_) => width_of(units::label_of(param)).ceil().min(0.6 * ui.available_width()).max(usual),
        Kind::Choice(choices) if choices.iter().any(|choice| choice.label.len() > LONG_CHOICE) => {
            usual.min(width_of(units::label_of(param)).ceil() + 1.0)
        }
        _ => usual,
    }
}

/// A list of a key's words, and of the keys that can stand in their place.
fn choice(
    ui: &mut Ui,
    playback: &Playback,
    owner: Owner,
    param: &'static Param,
    word: &'static str,
) -> (Response, Vec<Request>) {
    let settings = owner.settings(playback);
    let zero = |inner: &Param| match inner.kind {
        Kind::Triple(_) => "0, 0, 0",
        Kind::Choice(choices) => choices[0].name,
        _ => "0",
    };
    let mut options: Vec<((&'static str, &'static str), String)> = match &param.kind {
        _ if param.key == "quality" => {
            playback.scene().sizes().map(|(quality, summary)| ((param.key, quality.name()), summary)).collect()
        }
        Kind::Choice(choices) => {
            choices.iter().map(|choice| ((param.key, choice.name), choice.label.to_owned())).collect()
        }
        _ => Vec::new(),
    };
    // A table of keys has a heading of its own, and its first key stands for all of it.
    let mut inner_keys: Vec<&'static Param> = settings.alternatives(param.key).map(|(inner, _)| inner).collect();
    inner_keys.dedup_by(|later, first| first.group.is_some() && later.group == first.group);
    let label = |inner: &Param| inner.group.map_or_else(|| units::label_of(inner), str::to_owned);
    options.extend(inner_keys.into_iter().map(|inner| ((inner.key, zero(inner)), label(inner))));
    let replacement = settings.alternatives(param.key).find(|(_, value)| **value != Value::Unset);
    let chosen = replacement.map_or((param.key, word), |(inner, _)| (inner.key, zero(inner)));
    let shown = options.iter().find(|(option, _)| *option == chosen).map_or(word, |(_, label)| label);
    let mut picked = chosen;
    let list =
        ComboBox::from_id_salt("choice").width(ui.available_width()).height(400.0).truncate().selected_text(shown);
    let list = list.show_ui(ui, |ui| {
        options.iter().for_each(|(option, label)| _ = ui.selectable_value(&mut picked, *option, label))
    });
    if picked == chosen {
        return (list.response, Vec::new());
    }
    let twin = param.twin.filter(|(shared, _)| [chosen.1, picked.1].contains(shared));
    // Any word but the shared one will do for the twin.
    let other =
        |shared: &str| options.iter().map(|((_, word), _)| *word).find(|word| *word != shared).unwrap_or_default();
    let twin = twin.map(|(shared, key)| {
        owner.set(key, Input::Chosen(Value::Choice(if picked.1 == shared { shared } else { other(shared) })))
    });
    // A key that stands in place of a word starts from the text of a zero.
    let input = if picked.0 == param.key { Input::Chosen(Value::Choice(picked.1)) } else { picked.1.into() };
    (list.response, std::iter::once(owner.set(picked.0, input)).chain(twin).collect())
}

fn file_button(ui: &mut Ui) -> bool {
    ui.button("File…").on_hover_text("Choose a file for it.").clicked()
}

/// Typed text, which is given when the user leaves it. Left empty, an optional key is unset, and a key that named a
/// file has its default again.
fn field(ui: &mut Ui, owner: Owner, param: &'static Param, value: &Value, unit: &str) -> (Response, Vec<Request>) {
    let (mut requests, held) = (Vec::new(), ui.scope_id().with("typed"));
    let response = ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        if matches!(param.kind, Kind::File | Kind::Files | Kind::NumberOrFile(_)) && file_button(ui) {
            requests.push(owner.ask_for_file(param.key));
        }
        value_field(ui, held, param, value, unit)
    });
    let (response, input) = response.inner;
    requests.extend(input.map(|input| owner.set(param.key, input)));
    (response, requests)
}

/// A field for a parameter's value, and what the user has typed there once they leave it.
pub(super) fn value_field(
    ui: &mut Ui,
    held: Id,
    param: &Param,
    value: &Value,
    unit: &str,
) -> (Response, Option<Input>) {
    let written = value.to_string();
    let shown = if let Value::Pair(_) | Value::Triple(_) | Value::Extent(_) = value {
        written.trim_matches(['[', ']'])
    } else {
        &written
    };
    let hint = if param.default == Value::Unset { "not set" } else { "" };
    let (response, typed) = text_field(ui, held, shown, [hint, unit]);
    let input = |text: String| match param.kind {
        _ if text.trim().is_empty() && !value.files().is_empty() => Input::Chosen(param.default.clone()),
        Kind::Number(_) => Input::Typed(with_decimal_point(text)),
        _ => Input::Typed(text),
    };
    (response, typed.map(input))
}

/// A field that fills its row, and its text once the user has changed it and left it. Until then, the text is kept
/// under the id `held`.
pub(super) fn text_field(ui: &mut Ui, held: Id, shown: &str, [hint, unit]: [&str; 2]) -> (Response, Option<String>) {
    let mut text = ui.data_mut(|data| data.remove_temp::<String>(held)).unwrap_or_else(|| shown.to_owned());
    let field = TextEdit::singleline(&mut text).hint_text(hint).suffix(unit.to_owned());
    let response = ui.add(field.desired_width(ui.available_width()));
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(held, text));
        return (response, None);
    }
    let is_given = response.lost_focus() && text != shown && !ui.input(|input| input.key_pressed(Key::Escape));
    (response, is_given.then_some(text))
}

/// Turns a decimal comma into a point. A comma before three digits might group thousands, so that is left to be refused.
pub(super) fn with_decimal_point(number: String) -> String {
    let has_decimal_comma = number.split_once(',').is_some_and(|(_, digits)| digits.len() != 3);
    if has_decimal_comma { number.replace(',', ".") } else { number }
}

/// A label and a number to type in, above a slider. Returns any new value, and whether a file is wanted in its place.
fn number(
    ui: &mut Ui,
    playback: &Playback,
    param: &Param,
    slider: &crate::scene::Slider,
    value: Option<f64>,
    [unit, help]: [&str; 2],
) -> (Option<Value>, bool) {
    let (is_set, value) = (value.is_some(), value.unwrap_or_default());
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
    let most = playback.simulation().adapter_limit(param.key).map_or(f64::INFINITY, f64::from);
    let (start, end) = (*slider.range.start(), slider.range.end().min(most));
    let speed = if slider.logarithmic && value > 0.0 { 0.01 * value } else { 0.005 * (end - start) };

    ui.spacing_mut().item_spacing = vec2(theme::GAP, 0.0);
    ui.spacing_mut().interact_size.y = 20.0;
    ui.spacing_mut().button_padding.y = 2.0;
    let field = DragValue::new(&mut number).speed(if whole { speed.max(1.0) } else { speed });
    let field = if is_set || dragged_to.is_some() {
        field.suffix(units::suffix(unit)).custom_formatter(format)
    } else {
        field.custom_formatter(|_, _| "not set".to_owned())
    };
    let field = field.custom_parser(parse);
    let field = field.update_while_editing(false).min_size(vec2(NUMBER_WIDTH, 0.0));
    let label = |ui: &mut Ui| ui.label(units::label_of(param)).on_hover_text(help);
    let takes_file = matches!(param.kind, Kind::NumberOrFile(_));
    let (label, (field, wants_file)) =
        Sides::new().shrink_left().truncate().show(ui, label, |ui| (ui.add(field), takes_file && file_button(ui)));
    // Only a typed number may go beyond the slider.
    if field.dragged() {
        number = number.clamp(start.min(value), end.max(value));
    }
    let rail = Slider::new(&mut number, start..=end).logarithmic(slider.logarithmic).clamping(SliderClamping::Never);
    let rail = widgets::slider(ui, if whole { rail.integer() } else { rail }, ui.available_width(), theme::accent(ui));
    let is_held = field.is_pointer_button_down_on() || rail.is_pointer_button_down_on();
    for control in [field, rail] {
        control.labelled_by(label.id).on_hover_text(help);
    }
    if waits && is_held {
        ui.data_mut(|data| data.insert_temp(held, number));
        return (None, false);
    }
    // A number that is typed into the slider may be no `u32`. It then stays a number, for the key to refuse.
    let fits_whole = whole && (0.0..=f64::from(u32::MAX)).contains(&number.round());
    let given = if fits_whole { Value::Whole(number.round() as u32) } else { Value::Number(number) };
    ((number != value).then_some(given), wants_file)
}
