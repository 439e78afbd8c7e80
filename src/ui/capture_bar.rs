//! The top bar's buttons for screenshots and recordings, and their options.

use egui::{DragValue, Grid, Popup, PopupCloseBehavior, ProgressBar, TextEdit, Ui};
use lucide_icons::Icon;

use super::buttons::IconButton;
use super::shortcuts::{Action, Hint};
use super::state::PanelContext;
use super::{fonts, theme};
use crate::capture::Format;
use crate::session::{CaptureOptions, Cue, Recording, Request};

pub(super) fn show(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let captures = &cx.session.workspace.captures;
    if let Some(recording) = &captures.recording {
        return show_recording(ui, recording, cx);
    }
    let screenshot = ui.add(IconButton::icon_only(Icon::Camera, "Screenshot"));
    screenshot.performs("Screenshot: save a picture in your pictures folder.", Action::SavePicture, cx);
    let record = ui.add(IconButton::icon_only(Icon::Video, "Record"));
    record.performs("Record: start a video, which is saved in your videos folder.", Action::Record, cx);
    let button = ui.add(IconButton::icon_only(Icon::ChevronDown, "Capture options"));
    let popup = Popup::from_toggle_button_response(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    popup.gap(theme::TIGHT).show(|ui| {
        let mut options = captures.options.clone();
        let grid = Grid::new("capture").num_columns(2).spacing([theme::PADDING, theme::GAP]);
        theme::outline_fields(ui);
        grid.show(ui, |ui| show_options(ui, &mut options));
        if options != captures.options {
            cx.requests.push(Request::SetCaptureOptions(options));
        }
        ui.add_space(theme::TIGHT);
        let copy = ui.add(IconButton::new(Icon::Copy, "Copy a screenshot").framed());
        if copy.clicked() {
            ui.close();
        }
        copy.performs("Put a picture on the clipboard.", Action::CopyPicture, cx);
    });
    button.on_hover_text("Capture options: the size and format of screenshots and videos.");
}

fn show_recording(ui: &mut Ui, recording: &Recording, cx: &mut PanelContext<'_>) {
    match recording {
        Recording::Offline(film) => {
            ui.add(ProgressBar::new(film.progress() as f32).desired_width(96.0).show_percentage());
        }
        Recording::Live { ended: true, .. } => _ = ui.label("Saving…"),
        Recording::Live { started, .. } => {
            let seconds = started.elapsed().as_secs();
            let clock = fonts::bold_text(format!("● {}:{:02}", seconds / 60, seconds % 60), fonts::BODY);
            ui.add_sized([60.0, 24.0], egui::Label::new(clock.color(theme::warning(ui)))).on_hover_text("Recording");
        }
    }
    ui.add(IconButton::new(Icon::Square, "Stop").framed()).performs(
        "End the video here, and save it.",
        Action::Record,
        cx,
    );
    let discard = ui.add(IconButton::icon_only(Icon::Trash2, "Discard"));
    if discard.on_hover_text("Discard: end the video, and save nothing.").clicked() {
        cx.requests.push(Request::Record(Cue::Cancel));
    }
}

fn show_options(ui: &mut Ui, options: &mut CaptureOptions) {
    theme::row(ui, "Size", "In pixels. A live video with the controls always has the window's size.", |ui| {
        let field = ui.add(TextEdit::singleline(&mut options.size).hint_text("the window's").desired_width(116.0));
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
    theme::row(ui, "Show the charts", "Put the charts of gauges and sections under the picture.", |ui| {
        ui.add_enabled(!options.with_controls, egui::Checkbox::new(&mut options.with_charts, ""))
    });
    theme::row(ui, "Show the pointer", "Mark the pointer with a ring in a live video.", |ui| {
        ui.add_enabled(!options.offline, egui::Checkbox::new(&mut options.with_pointer, ""))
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
