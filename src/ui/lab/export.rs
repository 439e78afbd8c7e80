//! The menu that copies or saves the lab's chart, as data or as a picture.

use egui::Ui;
use lucide_icons::Icon;

use crate::session::{Question, Request, Share, Sweeps};
use crate::ui::buttons::IconButton;
use crate::ui::charts;

pub(super) fn show_menu(ui: &mut Ui, sweeps: &Sweeps, requests: &mut Vec<Request>) {
    let item = |ui: &mut Ui, icon, label| ui.add(IconButton::new(icon, label)).clicked();
    let export = |name: &str| Request::Ask(Question::Export(name.to_owned()));
    if item(ui, Icon::Copy, "Copy the data") {
        charts::copy_table(
            ui.ctx(),
            &sweeps.shown().iter().flat_map(|results| results.table_for(&sweeps.look)).collect::<Vec<_>>(),
        );
    }
    requests.extend(item(ui, Icon::Table, "Save the data as CSV…").then(|| export("results.csv")));
    requests.extend(item(ui, Icon::Braces, "Save the results as JSON…").then(|| export("results.json")));
    ui.separator();
    requests.extend(item(ui, Icon::Copy, "Copy the picture").then_some(Request::Share(Share::CopyLabChart)));
    requests.extend(item(ui, Icon::Image, "Save the picture as PNG…").then(|| export("chart.png")));
    requests.extend(item(ui, Icon::Spline, "Save the picture as SVG…").then(|| export("chart.svg")));
}
