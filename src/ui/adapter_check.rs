//! The dialog that shows the progress of `shoal check`, and then its report.

use egui::{Context, Id, Modal, ProgressBar, RichText, ScrollArea, Ui};

use super::theme;
use crate::check::Report;
use crate::session::{AdapterCheck, Request};

const WIDTH: f32 = 720.0;

pub(super) fn show(context: &Context, check: &AdapterCheck, requests: &mut Vec<Request>) {
    let frame = theme::dialog(context);
    let modal = Modal::new(Id::unique("check")).frame(frame).show(context, |ui| {
        ui.set_width(WIDTH.min(context.content_rect().width() - 60.0));
        ui.spacing_mut().item_spacing.y = 10.0;
        ui.heading("Check the graphics adapter");
        match &check.report {
            Some(report) => show_report(ui, report),
            None => show_progress(ui, check),
        }
    });
    // A stray click beside it must not throw a running check away.
    if modal.inner || (check.report.is_some() && modal.should_close()) {
        requests.push(Request::CloseCheck);
    }
}

/// Returns whether the user has cancelled.
fn show_progress(ui: &mut Ui, check: &AdapterCheck) -> bool {
    let (finished, all) = check.progress();
    ui.label("Shoal is running small cases of each simulation on both the GPU and the CPU, and comparing the results.");
    ui.add(ProgressBar::new(finished as f32 / all as f32).text(format!("{finished} of {all} cases")));
    ui.ctx().request_repaint_after_secs(0.25);
    ui.button("Cancel").clicked()
}

/// Returns whether the user has closed it.
fn show_report(ui: &mut Ui, report: &Report) -> bool {
    if report.has_passed() {
        ui.strong(format!("The check has passed. {}.", report.verdict()));
    } else {
        ui.colored_label(theme::warning(ui), report.verdict() + ".");
        ui.label(
            "Results from this adapter may be wrong. Update its driver, or choose another under View, Graphics adapter. \
             If the check still fails, please send this report to Shoal's developers.",
        );
    }
    let (text, height) = (report.to_string(), (ui.ctx().content_rect().height() - 260.0).max(60.0));
    egui::Frame::canvas(ui.style()).inner_margin(8.0).show(ui, |ui| {
        ScrollArea::both().max_height(height).min_scrolled_height(height).auto_shrink([false, true]).show(ui, |ui| {
            ui.add(egui::Label::new(RichText::new(&text).monospace().size(12.0)).extend());
        });
    });
    ui.horizontal(|ui| {
        if ui.button("Copy the report").on_hover_text("Copy it as text, to paste into a bug report.").clicked() {
            ui.ctx().copy_text(text);
        }
        ui.button("Close").clicked()
    })
    .inner
}
