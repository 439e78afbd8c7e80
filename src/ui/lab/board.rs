//! The lab's chart and table, with other runs over them.

use egui::{Color32, ComboBox, PopupAnchor, Rect, Response, RichText, ScrollArea, TextureHandle, Tooltip, Ui, vec2};
use lucide_icons::Icon;

use super::export;
use crate::Result;
use crate::bench::chart::{Chart, Look, Paper, Quantity, Reading, Scale};
use crate::bench::{Results, WHY_UNMEASURED};
use crate::formats::png::Picture;
use crate::platform::Task;
use crate::session::{ChartChange, Request, Sweeps};
use crate::ui::buttons::{self, IconButton};
use crate::ui::{fonts, theme, widgets};

/// A point is read when the pointer is within this many points of it.
const REACH: f32 = 40.0;
/// With less height than this, in points, the whole chart is drawn smaller, but by no more than the factor.
const ROOMY_HEIGHT: f32 = 440.0;
const MOST_SHRINKING: f32 = 1.8;
const ROW_HEIGHT: f32 = 18.0;
const CHARACTER_WIDTH: f32 = 8.5;

/// A picture of the chart, with what lies where in it.
type Drawing = (Picture, Vec<Reading>);

/// All that a picture of the chart depends on.
#[derive(Clone, PartialEq)]
struct ChartInputs {
    results: Vec<Results>,
    look: Look,
    size: [u32; 2],
    /// The pixels for each unit of `size`.
    sharpness: f32,
    paper: Paper,
}

/// The picture of the chart, which a worker draws whenever its inputs change.
#[derive(Default)]
pub(super) struct Board {
    drawn_for: Option<ChartInputs>,
    painter: Option<Task<Result<Drawing>>>,
    picture: Option<TextureHandle>,
    readings: Vec<Reading>,
}

impl Board {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        sweeps: &Sweeps,
        is_panel_hidden: &mut bool,
        most_pixels: u32,
        requests: &mut Vec<Request>,
    ) {
        let shown = sweeps.shown();
        ui.horizontal_wrapped(|ui| {
            let (icon, label) = match is_panel_hidden {
                true => (Icon::PanelLeftOpen, "Show the side panel"),
                false => (Icon::PanelLeftClose, "Hide the side panel"),
            };
            *is_panel_hidden ^= ui.add(IconButton::icon_only(icon, label).low()).on_hover_text(label).clicked();
            let mut look = sweeps.look.clone();
            shown.iter().take(1).for_each(|first| show_look(ui, first, &mut look));
            if look != sweeps.look {
                requests.push(Request::ChangeChart(ChartChange::Look(look)));
            }
            let button = ui.add(IconButton::new(Icon::Download, "Export").framed().low());
            buttons::menu(&button).show(|ui| export::show_menu(ui, sweeps, requests));
            button.on_hover_text("Copy or save the table, or the chart as it is shown but on white.");
            for (index, overlay) in sweeps.overlays() {
                let chip = ui.small_button(format!("{} ×", overlay.results.name));
                if chip.on_hover_text("Take it off the chart.").clicked() {
                    requests.push(Request::ChangeChart(ChartChange::Overlay(index, false)));
                }
            }
        });
        for omission in Chart::new(&shown, &sweeps.look).omissions() {
            ui.colored_label(theme::warning(ui), omission);
        }
        if let Some(first) = shown.first() {
            let strip = egui::Panel::bottom("lab table").resizable(true).default_size(0.28 * ui.available_height());
            strip.min_size(60.0).show(ui, |ui| {
                if first.lacks_measurements() && !sweeps.look.is_of_passes() {
                    ui.add_space(theme::TIGHT);
                    ui.add(egui::Label::new(RichText::new(WHY_UNMEASURED).small().weak()).truncate());
                }
                show_table(ui, &first.table_for(&sweeps.look));
            });
            self.show_chart(ui, sweeps, most_pixels, requests);
        }
    }

    /// A worker draws it, since that can take longer than a frame.
    fn show_chart(&mut self, ui: &mut Ui, sweeps: &Sweeps, most_pixels: u32, requests: &mut Vec<Request>) {
        if let Some(outcome) = self.painter.as_mut().and_then(Task::try_take) {
            self.painter = None;
            if let Ok(Ok((picture, readings))) = outcome {
                self.readings = readings;
                self.picture =
                    Some(ui.ctx().load_texture("chart", widgets::to_image(&picture), egui::TextureOptions::LINEAR));
            }
        }
        let room = (ui.available_size() - vec2(0.0, 4.0)).floor();
        let shrinking = (ROOMY_HEIGHT / room.y.max(1.0)).clamp(1.0, MOST_SHRINKING);
        let results = sweeps.shown().into_iter().cloned().collect();
        let inputs = ChartInputs {
            results,
            look: sweeps.look.clone(),
            size: [room.x, room.y].map(|side| (side * shrinking) as u32),
            sharpness: ui.pixels_per_point() / shrinking,
            paper: paper(ui),
        };
        if self.painter.is_none() && self.drawn_for.as_ref() != Some(&inputs) {
            let most_pixels = most_pixels.min(ui.input(|input| input.max_texture_side) as u32);
            let ChartInputs { results, look, size, sharpness, paper } = self.drawn_for.insert(inputs).clone();
            self.painter = Some(Task::spawn(move || {
                Chart::new(&results.iter().collect::<Vec<_>>(), &look).picture_with_readings(
                    size,
                    sharpness,
                    most_pixels,
                    paper,
                )
            }));
        }
        if self.painter.is_some() {
            ui.ctx().request_repaint_after_secs(0.03);
        }
        let Some(picture) = &self.picture else { return };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let (area, response) = ui.allocate_exact_size(
                vec2(room.x, room.x / picture.aspect_ratio()).max(egui::Vec2::ZERO),
                egui::Sense::CLICK,
            );
            response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Image, true, "Chart"));
            response.context_menu(|ui| export::show_menu(ui, sweeps, requests));
            ui.painter().image(
                picture.id(),
                egui::emath::GuiRounding::round_to_pixels(area, ui.pixels_per_point()),
                widgets::WHOLE,
                Color32::WHITE,
            );
            show_reading(ui, &response, &self.readings);
        });
    }
}

fn paper(ui: &Ui) -> Paper {
    let rgb = |colour: Color32| [colour.r(), colour.g(), colour.b()];
    Paper { background: rgb(ui.visuals().panel_fill), ink: rgb(ui.visuals().widgets.inactive.text_color()) }
}

fn show_look(ui: &mut Ui, first: &Results, look: &mut Look) {
    let fixed = [
        (Quantity::Time, "Time per step"),
        (Quantity::Rate, "Frames a second"),
        (Quantity::Passes, "Time of each pass"),
        (Quantity::Bandwidth, "Bandwidth of each pass"),
    ];
    let measures =
        first.measures().into_iter().map(|key| (Quantity::Measurement(key.to_owned()), first.measure_label(key)));
    let quantities = fixed.map(|(quantity, name)| (quantity, name.to_owned())).into_iter().chain(measures).collect();
    pick(ui, "Show", "What the chart has up its side.", &mut look.quantity, quantities);
    if look.quantity == Quantity::Passes {
        return;
    }
    if first.keys.len() > 1 {
        let keys = first.keys.iter().cloned().map(Some).zip(first.swept_titles());
        pick(
            ui,
            "Against",
            "The parameter along the bottom.",
            &mut look.across,
            [(None, "Auto".to_owned())].into_iter().chain(keys).collect(),
        );
    }
    for (scale, label) in look.scales.iter_mut().zip(["x axis", "y axis"]) {
        let scales = [(Scale::Auto, "Auto"), (Scale::Linear, "Linear"), (Scale::Log, "Log")];
        pick(
            ui,
            label,
            "On logarithmic axes a power law is a straight line.",
            scale,
            scales.map(|(scale, name)| (scale, name.to_owned())).to_vec(),
        );
    }
}

/// Marks the point or the part of a bar that is nearest to the pointer, and gives its value.
fn show_reading(ui: &Ui, chart: &Response, readings: &[Reading]) {
    let Some(pointer) = chart.hover_pos().filter(|_| !egui::Popup::is_any_open(ui.ctx())) else { return };
    let place = |reading: &Reading| Rect::from_points(&reading.corners.map(|corner| chart.rect.lerp_inside(corner)));
    let distance = |reading: &&Reading| place(reading).distance_to_pos(pointer);
    let nearest = readings.iter().min_by(|one, other| distance(one).total_cmp(&distance(other)));
    let Some(reading) = nearest.filter(|reading| distance(reading) < REACH) else { return };
    let (outline, radius) = if place(reading).height() == 0.0 { (7.0, 7.0) } else { (1.0, 0.0) };
    ui.painter().rect_stroke(
        place(reading).expand(outline),
        radius,
        (2.0, ui.visuals().strong_text_color()),
        egui::StrokeKind::Middle,
    );
    let tooltip = Tooltip::always_open(ui.ctx().clone(), chart.layer_id, chart.id, PopupAnchor::Pointer);
    tooltip.gap(2.0 * theme::GAP).show(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.weak(&reading.name);
        ui.label(fonts::bold_text(&reading.value, fonts::BODY));
    });
}

fn pick<T: PartialEq>(ui: &mut Ui, label: &str, help: &str, chosen: &mut T, options: Vec<(T, String)>) {
    let name = ui.label(RichText::new(label).weak());
    let shown = options.iter().find(|(option, _)| option == chosen).or(options.first()).map(|(_, name)| name.clone());
    let list = ComboBox::from_id_salt(label).width(0.0).selected_text(shown.unwrap_or_default()).show_ui(ui, |ui| {
        options.into_iter().for_each(|(option, name)| _ = ui.selectable_value(chosen, option, name));
    });
    list.response.labelled_by(name.id).on_hover_text(help);
}

/// A row that is shorter than the heading ends with why it was skipped.
fn show_table(ui: &mut Ui, table: &[Vec<String>]) {
    let Some((heading, rows)) = table.split_first() else { return };
    let is_reason = |row: &[String], column: usize| row.len() < heading.len() && column + 1 == row.len();
    let width = |column: usize| {
        let cells = table.iter().filter(|row| !is_reason(row, column)).filter_map(|row| row.get(column));
        16.0 + CHARACTER_WIDTH * cells.map(|cell| cell.chars().count()).max().unwrap_or_default() as f32
    };
    let widths: Vec<f32> = (0..heading.len()).map(width).collect();
    let show_row = |ui: &mut Ui, row: &[String], colour: Color32| {
        ui.horizontal(|ui| {
            for (column, (cell, &width)) in row.iter().zip(&widths).enumerate() {
                if is_reason(row, column) {
                    ui.add_space(16.0);
                    ui.add(egui::Label::new(RichText::new(cell).weak()).truncate());
                } else {
                    let right = egui::Layout::right_to_left(egui::Align::Center);
                    ui.allocate_ui_with_layout(vec2(width, ROW_HEIGHT), right, |ui| {
                        ui.set_min_width(width);
                        ui.colored_label(colour, cell)
                    });
                }
            }
        });
    };
    ui.add_space(4.0);
    ui.spacing_mut().item_spacing = vec2(0.0, 1.0);
    ui.spacing_mut().interact_size.y = ROW_HEIGHT;
    ScrollArea::horizontal().show(ui, |ui| {
        show_row(ui, heading, theme::accent(ui));
        ScrollArea::vertical().min_scrolled_height(ROW_HEIGHT).auto_shrink(false).stick_to_bottom(true).show_rows(
            ui,
            ROW_HEIGHT,
            rows.len(),
            |ui, seen| {
                rows[seen].iter().for_each(|row| show_row(ui, row, ui.visuals().text_color()));
            },
        );
    });
}
