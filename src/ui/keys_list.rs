//! The list of the keyboard's shortcuts and the mouse's gestures.

use egui::{Context, Frame, Id, Modal, RichText, ScrollArea, Sides, Ui, vec2};
use lucide_icons::Icon;

use super::buttons::IconButton;
use super::{fonts, shortcuts, theme};

const COLUMN_WIDTH: f32 = 310.0;

/// A heading, and under it each effect with the keys or gestures that have it.
pub(super) type Section = (&'static str, Vec<(&'static str, Vec<String>)>);

fn gestures(context: &Context) -> [Section; 2] {
    let row = |effect, gestures: &[&str]| (effect, gestures.iter().map(|gesture| gesture.to_string()).collect());
    let other_key = if context.os().is_mac() { "Option+drag" } else { "Alt+drag" };
    let zoom = format!("{}+scroll", shortcuts::command_key(context));
    let picture = vec![
        row("Turn the camera", &["Drag"]),
        row("Turn, with a tool in hand", &[other_key]),
        row("Pan", &["Right-drag", "Shift+drag"]),
        row("Zoom", &["Scroll", "Pinch"]),
        row("Use the tool", &["Click", "Drag"]),
        row("Read the values there", &["Point"]),
        row("Select a thing, with Look", &["Click"]),
        row("Move it, or its handles", &["Drag"]),
    ];
    let chart = vec![
        row("Read its values", &["Point"]),
        row("Copy its data", &["Right-click"]),
        row("Move", &["Drag"]),
        row("Zoom", &[&zoom, "Pinch"]),
        row("See all of it", &["Double-click"]),
    ];
    [("Mouse, on the picture", picture), ("Mouse, on a chart", chart)]
}

/// Returns whether the list is to stay open.
pub(super) fn show(context: &Context) -> bool {
    let room = (context.content_rect().size() - vec2(70.0, 110.0)).max(vec2(200.0, 40.0));
    let count = ((room.x / COLUMN_WIDTH) as usize).clamp(1, 4);
    // Each section goes into the column that is shortest so far.
    let mut columns: Vec<Vec<Section>> = vec![Vec::new(); count];
    for section in gestures(context).into_iter().chain(shortcuts::listed(context)) {
        let length = |column: &&mut Vec<Section>| column.iter().map(|(_, rows)| rows.len() + 2).sum::<usize>();
        if let Some(shortest) = columns.iter_mut().min_by_key(length) {
            shortest.push(section);
        }
    }
    let modal = Modal::new(Id::unique("keys")).frame(theme::dialog(context)).show(context, |ui| {
        ui.set_width(room.x.min(count as f32 * (COLUMN_WIDTH + 30.0)));
        let close = |ui: &mut Ui| ui.add(IconButton::new(Icon::X, "Close")).clicked();
        let (_, is_closed) = Sides::new().height(30.0).show(ui, |ui| ui.heading("Keys and mouse"), close);
        ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, |ui| {
            ui.columns(count, |uis| {
                for (ui, column) in uis.iter_mut().zip(columns) {
                    column.into_iter().for_each(|section| show_section(ui, section));
                }
            })
        });
        is_closed
    });
    !modal.inner && !modal.should_close()
}

fn show_section(ui: &mut Ui, (title, rows): Section) {
    theme::card(ui).show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(theme::TIGHT, theme::TIGHT);
        ui.spacing_mut().interact_size.y = 20.0;
        ui.horizontal(|ui| ui.label(fonts::bold_text(title, fonts::BODY).color(theme::accent(ui))));
        for (effect, keys) in rows {
            let caps = |ui: &mut Ui| keys.iter().rev().for_each(|key| key_cap(ui, key));
            Sides::new().shrink_left().truncate().show(ui, |ui| ui.label(effect), caps);
        }
    });
}

fn key_cap(ui: &mut Ui, key: &str) {
    let cap = Frame::new().fill(ui.visuals().widgets.inactive.bg_fill).corner_radius(4).inner_margin(vec2(6.0, 0.0));
    cap.show(ui, |ui| ui.label(RichText::new(key).small()));
}
