//! The dialog that previews a terrain: its map and crop, what was read and assumed, and what is to happen on it.

mod crop;
mod details;
mod map;

use egui::{Align, Context, Id, Key, Label, Layout, Modal, RichText, ScrollArea, Ui, Vec2, vec2};
use lucide_icons::Icon;

pub(super) use self::map::Map;
use super::buttons::{self, IconButton};
use super::state::PanelContext;
use super::{fonts, theme, widgets};
use crate::session::{Preview, PreviewRequest, Request};
use crate::sims::{CORRECTIONS, Happening};

const LARGEST: Vec2 = vec2(1240.0, 820.0);
const DETAILS_WIDTH: f32 = 360.0;
/// In a dialog that is smaller than this, the parts are put one below another, and scroll.
const LEAST_FOR_COLUMNS: Vec2 = vec2(760.0, 440.0);
/// The heights of the heading, and of the choice of what happens with its sentence.
const HEADING_HEIGHT: f32 = 40.0;
const CHOICE_HEIGHT: f32 = 112.0;
const BUTTON: Vec2 = vec2(100.0, 36.0);
const TILE: Vec2 = vec2(104.0, 54.0);

pub(super) fn show(context: &Context, cx: &mut PanelContext<'_>) {
    let Some(preview) = &cx.session.workspace.preview else {
        cx.state.map = Map::default();
        return;
    };
    cx.state.gallery.is_open = false;
    // Escape and Enter belong to a field or a list while one is in use.
    let was_busy_id = Id::unique("preview had the keyboard");
    let was_busy = context.data(|data| data.get_temp(was_busy_id)).unwrap_or(false);
    let has_keys = !was_busy && cx.state.dialog.is_none();
    let room = (context.content_rect().size() - vec2(64.0, 64.0)).clamp(vec2(200.0, 100.0), LARGEST);
    Modal::new(Id::unique("preview")).frame(theme::dialog(context)).show(context, |ui| {
        ui.set_width(room.x);
        ui.set_height(room.y);
        if room.x >= LEAST_FOR_COLUMNS.x && room.y >= LEAST_FOR_COLUMNS.y {
            show_in_columns(ui, cx, preview, room);
        } else {
            let above_the_buttons =
                ScrollArea::vertical().auto_shrink(false).max_height(room.y - BUTTON.y - theme::GAP);
            above_the_buttons.show(ui, |ui| show_in_one_column(ui, cx, preview, room));
            show_buttons(ui, cx, preview);
        }
    });
    let is_busy = context.egui_wants_keyboard_input() || egui::Popup::is_any_open(context);
    context.data_mut(|data| data.insert_temp(was_busy_id, is_busy));
    // A stray click beside the dialog does not close it, as that would throw the crop away.
    for (key, request) in [(Key::Escape, PreviewRequest::Cancel), (Key::Enter, PreviewRequest::Start)] {
        if has_keys && context.input(|input| input.key_pressed(key)) {
            ask(cx, request);
        }
    }
}

fn ask(cx: &mut PanelContext<'_>, request: PreviewRequest) {
    cx.requests.push(Request::Preview(request));
}

/// Gives `contents` exactly this much room. While the scene is starting, its controls are disabled.
fn part(ui: &mut Ui, size: Vec2, is_enabled: bool, contents: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(size, Layout::top_down(Align::Min), |ui| {
        ui.set_min_size(size);
        ui.add_enabled_ui(is_enabled, contents);
    });
}

fn show_in_columns(ui: &mut Ui, cx: &mut PanelContext<'_>, preview: &Preview, room: Vec2) {
    let (is_free, gap) = (cx.session.loading.is_none(), ui.spacing().item_spacing);
    let height = room.y - HEADING_HEIGHT - CHOICE_HEIGHT - 2.0 * gap.y - theme::GAP;
    part(ui, vec2(room.x, HEADING_HEIGHT), true, |ui| show_heading(ui, cx, preview));
    ui.horizontal_top(|ui| {
        part(ui, vec2(room.x - DETAILS_WIDTH - gap.x - theme::GAP, height), is_free, |ui| {
            map::show(ui, cx, preview, height - crop::HEIGHT);
            crop::show(ui, cx, preview);
        });
        ui.add_space(theme::GAP);
        part(ui, vec2(DETAILS_WIDTH, height), is_free, |ui| {
            ScrollArea::vertical().auto_shrink(false).max_height(height).show(ui, |ui| details::show(ui, cx, preview));
        });
    });
    ui.add_space(theme::GAP);
    ui.horizontal_top(|ui| {
        let buttons_width = 210.0;
        part(ui, vec2(room.x - buttons_width - gap.x, CHOICE_HEIGHT), is_free, |ui| show_choice(ui, cx, preview));
        part(ui, vec2(buttons_width, CHOICE_HEIGHT), true, |ui| {
            ui.add_space(CHOICE_HEIGHT - BUTTON.y - theme::TIGHT);
            show_buttons(ui, cx, preview);
        });
    });
}

fn show_in_one_column(ui: &mut Ui, cx: &mut PanelContext<'_>, preview: &Preview, room: Vec2) {
    show_heading(ui, cx, preview);
    ui.add_enabled_ui(cx.session.loading.is_none(), |ui| {
        map::show(ui, cx, preview, (0.45 * room.y).clamp(120.0, room.x));
        crop::show(ui, cx, preview);
        show_choice(ui, cx, preview);
        details::show(ui, cx, preview);
    });
}

fn show_heading(ui: &mut Ui, cx: &PanelContext<'_>, preview: &Preview) {
    let title = match preview.files() {
        [only] => format!("Open {}", only.file_name().unwrap_or_default().display()),
        tiles => format!("Open {} tiles as one terrain", tiles.len()),
    };
    let activity = match (&cx.session.loading, preview.progress()) {
        (Some(_), _) => Some("Starting the scene".to_owned()),
        (None, Some(bytes @ 10_000_000..)) => Some(format!("Reading: {} MB so far", bytes / 1_000_000)),
        (None, reading) => reading.map(|_| "Reading".to_owned()),
    };
    let heading = |ui: &mut Ui| ui.add(Label::new(fonts::bold_text(title, fonts::FIGURE)).truncate());
    egui::Sides::new().shrink_left().show(ui, heading, |ui| {
        if let Some(activity) = activity {
            ui.label(activity);
            ui.add(egui::Spinner::new().color(theme::accent(ui)));
        }
    });
}

fn icon_of(happening: Happening) -> Icon {
    match happening {
        Happening::Rain => Icon::CloudRain,
        Happening::River => Icon::Route,
        Happening::RisingSea => Icon::WavesArrowUp,
        Happening::Tsunami => Icon::Activity,
        Happening::StormWaves => Icon::Wind,
    }
}

/// One that does not suit the terrain is faint. It can still be chosen, and then says why.
fn show_choice(ui: &mut Ui, cx: &mut PanelContext<'_>, preview: &Preview) {
    let outcome = |happening| preview.survey().map(|survey| survey.scenario(happening));
    ui.horizontal_wrapped(|ui| {
        if ui.available_width() > 6.5 * TILE.x {
            ui.allocate_ui_with_layout(TILE, Layout::left_to_right(Align::Center), |ui| {
                ui.label(fonts::bold_text("What happens?", fonts::BODY))
            });
        }
        for happening in Happening::ALL {
            let (is_chosen, opacity) = (happening == preview.happening(), ui.opacity());
            if !is_chosen && !matches!(outcome(happening), Some(Ok(_))) {
                ui.multiply_opacity(0.4);
            }
            let tile = buttons::tile(ui, icon_of(happening), happening.label(), is_chosen, TILE);
            ui.set_opacity(opacity);
            if tile.clicked() {
                ask(cx, PreviewRequest::Choose(happening));
            }
        }
    });
    match outcome(preview.happening()) {
        Some(Ok(scenario)) => _ = ui.label(scenario.scene.common().description.unwrap_or_default()),
        Some(Err(reason)) => show_warning(ui, &with_labels(reason, preview)),
        None => {}
    }
}

fn show_warning(ui: &mut Ui, text: &str) {
    ui.horizontal_top(|ui| {
        widgets::icon(ui, Icon::CircleAlert, 18.0, theme::warning(ui));
        ui.add(Label::new(RichText::new(text).color(theme::warning(ui))).wrap());
    });
}

fn show_buttons(ui: &mut Ui, cx: &mut PanelContext<'_>, preview: &Preview) {
    ui.horizontal(|ui| {
        let cancel = ui.add(egui::Button::new("Cancel").min_size(BUTTON));
        if cancel.on_hover_text("Go back to the scene that was open, just as you left it.").clicked() {
            ask(cx, PreviewRequest::Cancel);
        }
        let can_start = preview.scenario().is_some() && cx.session.loading.is_none();
        if ui.add_enabled(can_start, IconButton::new(Icon::Play, "Start").primary().at_least(BUTTON)).clicked() {
            ask(cx, PreviewRequest::Start);
        }
    });
}

/// Puts the labels of the dialog's controls in place of the keys that a reader's message names.
fn with_labels(message: &str, preview: &Preview) -> String {
    let params = CORRECTIONS.into_iter().filter_map(|key| Some(preview.scene.settings.get(key).ok()?.0));
    let message = message.replace("terrain.crop", "the crop");
    params.fold(message.replace("terrain.file: ", ""), |message, param| {
        let label = format!("“{}”", param.label);
        message.replace(&format!("{} = ", param.key), &format!("{label} to ")).replace(param.key, &label)
    })
}
