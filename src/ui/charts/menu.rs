//! The menu that copies or saves a chart, as data or as a picture.

use egui::{Context, Id, Ui};
use lucide_icons::Icon;

use super::data::{ChartData, Trace, copy_table};
use crate::capture::Figure;
use crate::session::{Request, Share};
use crate::sims::{Curve, Role};
use crate::ui::buttons::IconButton;

/// Where a menu leaves the user's choice. A chart can therefore lie in any panel, even one that makes no requests.
fn choice_id() -> Id {
    Id::unique("choice in a chart's menu")
}

/// The request for what has been chosen in a chart's menu in this frame.
pub(in crate::ui) fn take_request(context: &Context) -> Option<Request> {
    context.data_mut(|data| data.remove_temp::<Option<Share>>(choice_id())).flatten().map(Request::Share)
}

impl ChartData {
    /// The items of the menu of a chart of plain curves, which is named after its upright axis.
    pub(in crate::ui) fn show_menu(&self, ui: &mut Ui) {
        let curve = |Trace { label, colour, points, is_joined }: &Trace| {
            let role = if *is_joined { Role::Computed([colour.r(), colour.g(), colour.b()]) } else { Role::Points };
            Curve::new(label, role, points.clone())
        };
        self.show_menu_of(ui, || Figure {
            title: self.axes[1].name.clone(),
            note: String::new(),
            axes: self.axes.each_ref().map(|axis| axis.heading(&axis.name)),
            curves: self.traces.iter().map(curve).collect(),
        });
    }

    /// The items of the menu of a chart whose picture is `figure`.
    pub(super) fn show_menu_of(&self, ui: &mut Ui, figure: impl Fn() -> Figure) {
        let item = |ui: &mut Ui, icon, label, help| ui.add(IconButton::new(icon, label)).on_hover_text(help).clicked();
        let mut choice = None;
        if item(ui, Icon::Copy, "Copy the data", "Copy the numbers with their units, to paste into a spreadsheet.") {
            copy_table(ui.ctx(), &self.table());
        }
        if item(ui, Icon::Table, "Save the data as CSV", "Save the numbers in your documents folder.") {
            choice = Some(Share::SaveData(figure().title, self.table()));
        }
        ui.separator();
        if item(ui, Icon::Copy, "Copy the picture", "Copy the chart on white, to paste into a slide.") {
            choice = Some(Share::CopyChart(figure()));
        }
        if item(ui, Icon::Image, "Save the picture as PNG", "Save the chart on white in your pictures folder.") {
            choice = Some(Share::SaveChart(figure()));
        }
        if item(ui, Icon::Spline, "Save the picture as SVG", "Save it as a drawing, which stays sharp in print.") {
            choice = Some(Share::SaveChartAsSvg(figure()));
        }
        if choice.is_some() {
            ui.data_mut(|data| data.insert_temp(choice_id(), choice));
        }
    }
}
