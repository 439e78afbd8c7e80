//! The bar's buttons for screenshots and recordings, and their options.

use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{Button, DragValue, Grid, PopupCloseBehavior, ProgressBar, RichText, TextEdit, Ui};

use super::shortcuts::{Action, Hint};
use super::theme;
use crate::capture::Format;
use crate::session::{CaptureOptions, Cue, Destination, Recording, Request, Session};

pub(super) fn show(ui: &mut Ui, session: &Session, requests: &mut Vec<Request>) {
    let captures = &session.workspace.captures;
    if let Some(recording) = &captures.recording {
        return show_recording(ui, recording, requests);
    }
    if ui.button("Screenshot").hint("Save a picture in your pictures folder.", Action::SavePicture).clicked() {
        requests.push(Request::Screenshot(Destination::File));
    }
    if ui.button("Record").hint("Start a video, which is saved in your videos folder.", Action::Record).clicked() {
        requests.push(Request::Record(Cue::Start));
    }
    let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let (button, _) = MenuButton::new("Options").config(stays_open).ui(ui, |ui| {
        let mut options = captures.options.clone();
        Grid::new("capture").num_columns(2).spacing([12.0, 8.0]).show(ui, |ui| show_options(ui, &mut options));
        if options != captures.options {
            requests.push(Request::SetCaptureOptions(options));
        }
        ui.separator();
        let copy = ui.add(Button::new("Copy a screenshot").frame(true));
        if copy.hint("Put a picture on the clipboard.", Action::CopyPicture).clicked() {
            requests.push(Request::Screenshot(Destination::Clipboard));
            ui.close();
        }
    });
    button.on_hover_text("The size and format of screenshots and videos.");
}

fn show_recording(ui: &mut Ui, recording: &Recording, requests: &mut Vec<Request>) {
    match recording {
        Recording::Offline(film) => {
            ui.add(ProgressBar::new(film.progress() as f32).desired_width(96.0).show_percentage());
        }
        Recording::Live { ended: true, .. } => _ = ui.label("Saving…"),
        Recording::Live { started, .. } => {
            let seconds = started.elapsed().as_secs();
            ui.label(
                RichText::new(format!("Recording {}:{:02}", seconds / 60, seconds % 60)).color(theme::warning(ui)),
            );
        }
    }
    if ui.button("Stop").hint("End the video here, and save it.", Action::Record).clicked() {
        requests.push(Request::Record(Cue::Stop));
    }
    if ui.button("Discard").on_hover_text("End the video, and save nothing.").clicked() {
        requests.push(Request::Record(Cue::Cancel));
    }
}

fn show_options(ui: &mut Ui, options: &mut CaptureOptions) {
    theme::row(ui, "Size", "In pixels. A live video with the controls always has the window's size.", |ui| {
        let field = ui.add(TextEdit::singleline(&mut options.size).hint_text("the window's").desired_width(96.0));
        for (name, size) in [("720p", "1280x720"), ("1080p", "1920x1080"), ("4K", "3840x2160")] {
            if ui.selectable_label(options.size == size, name).on_hover_text(size).clicked() {
                options.size = if options.size == size { String::new() } else { size.to_owned() };
            }
        }
        field
    });
    theme::row(ui, "Show the controls", "Capture the whole window, and not only the picture with its legend.", |ui| {
        ui.checkbox(&mut options.with_controls, "")
    });
    theme::row(ui, "Video format", "MP4 plays in slides. A GIF is larger, and best kept small and short.", |ui| {
        if cfg!(feature = "mp4") {
            ui.selectable_value(&mut options.format, Format::Mp4, "MP4");
        }
        ui.selectable_value(&mut options.format, Format::Gif, "GIF");
        ui.selectable_value(&mut options.format, Format::Frames, "PNG frames");
        ui.response()
    });
    theme::row(ui, "Frames a second", "How smooth the video is.", |ui| {
        ui.add(DragValue::new(&mut options.fps).range(options.format.frame_rates()))
    });
    theme::row(
        ui,
        "Recording",
        "Live has what you do. Offline waits for each frame, so it is smooth on any GPU.",
        |ui| {
            ui.selectable_value(&mut options.offline, false, "Live");
            ui.selectable_value(&mut options.offline, true, "Offline");
            ui.response()
        },
    );
    theme::row(ui, "Length", "How long an offline video plays, at the speed that is set in the bar.", |ui| {
        ui.add_enabled(options.offline, DragValue::new(&mut options.seconds).range(1..=3600).suffix(" s"))
    });
    theme::row(ui, "Orbit", "How far the camera goes round in an offline video; 360 ends where it began.", |ui| {
        ui.add_enabled(options.offline, DragValue::new(&mut options.orbit_degrees).range(-720.0..=720.0).suffix("°"))
    });
}
