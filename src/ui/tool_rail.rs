//! The rail of tools beside the picture: looking, drawing, the simulation's own tools in groups, measuring, and Undo.

use egui::{Panel, RichText, ScrollArea, Ui, Vec2, vec2};
use lucide_icons::Icon;

use super::buttons::tile;
use super::icons::{self, Group};
use super::pen;
use super::shortcuts::{Action, Hint};
use super::state::PanelContext;
use super::theme::{self, Width};
use crate::words::distinct;

pub(super) const MARGIN: f32 = 6.0;
const COLUMNS: usize = 2;
const BETWEEN_TILES: f32 = 2.0;
const HEADING_HEIGHT: f32 = 25.0;
const LOWEST_TILE: f32 = 36.0;

fn tile_width(ui: &Ui) -> f32 {
    if theme::width(ui) == Width::Narrow { 34.0 } else { 70.0 }
}

/// The width of the rail, with its margins.
pub(super) fn width(ui: &Ui) -> f32 {
    COLUMNS as f32 * (tile_width(ui) + BETWEEN_TILES) + 2.0 * MARGIN
}

pub(super) fn show(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let tools = cx.session.playback().entry.tools;
    let group_of = |tool| icons::of_tool(tool).1;
    let mut groups = distinct(tools.iter().map(group_of).filter(|group| *group != Group::Measure));
    groups.push(Group::Measure);

    // The tiles become lower before the rail has to scroll. Four rows are not the simulation's own.
    let rows_of = |group: &Group| tools.iter().filter(|tool| group_of(tool) == *group).count().div_ceil(COLUMNS);
    let rows = 4 + groups.iter().map(rows_of).sum::<usize>();
    let room = ui.available_height() - groups.len() as f32 * HEADING_HEIGHT - 2.0 * theme::GAP;
    let size = vec2(tile_width(ui), (room / rows as f32 - BETWEEN_TILES).clamp(LOWEST_TILE, 50.0).floor());

    ui.spacing_mut().item_spacing = Vec2::splat(BETWEEN_TILES);
    ui.spacing_mut().interact_size.y = 0.0;
    let foot = egui::Frame::new().inner_margin(egui::Margin { top: theme::TIGHT as i8, ..Default::default() });
    Panel::bottom("history").resizable(false).frame(foot).show(ui, |ui| ui.horizontal(|ui| history(ui, cx, size)));
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| looking(ui, cx, size));
        ui.horizontal(|ui| pen::show_tiles(ui, cx, size));
        for group in groups {
            ui.add_space(if size.y > LOWEST_TILE { theme::GAP } else { 1.0 });
            ui.horizontal(|ui| {
                ui.add_space(theme::TIGHT);
                ui.label(RichText::new(group.title()).small().weak());
            });
            ui.horizontal_wrapped(|ui| {
                for (index, tool) in tools.iter().enumerate().filter(|(_, tool)| group_of(tool) == group) {
                    let is_in_hand = cx.state.tool.is_some_and(|held| held.id == tool.id);
                    let button = |ui: &mut Ui| tile(ui, icons::of_tool(tool).0, tool.label, is_in_hand, size);
                    let button = ui.add_enabled(cx.session.playback().simulation().allows_tool(tool), button);
                    let button =
                        button.on_disabled_hover_text(format!("{} cannot be used in a challenge.", tool.label));
                    button.performs(&format!("{}. {}", tool.label, tool.help), Action::Tool(index + 1), cx);
                }
                if group == Group::Measure {
                    measuring(ui, cx, size);
                }
            });
        }
    });
}

/// The tools that change nothing in the world.
fn looking(ui: &mut Ui, cx: &mut PanelContext<'_>, size: Vec2) {
    let (playback, camera) = (cx.session.playback(), &cx.session.open.camera);
    let help = "Drag to turn, right-drag to pan, and scroll to zoom. Click or drag what has been placed to change it.";
    let help = format!("{help} {}", playback.entry.probe_help);
    let is_looking = cx.state.tool.is_none() && !cx.state.ruler.is_in_hand && !cx.state.pen.is_in_hand();
    tile(ui, Icon::Hand, "Look", is_looking, size).performs(help.trim_end(), Action::Tool(0), cx);
    let has_moved = camera.current != playback.opening_camera() && camera.inspection.is_none();
    let recentre = ui.add_enabled(has_moved, |ui: &mut Ui| tile(ui, Icon::Focus, "Recentre", false, size));
    recentre.performs("Put the camera back.", Action::Recentre, cx);
}

fn measuring(ui: &mut Ui, cx: &mut PanelContext<'_>, size: Vec2) {
    let ruler = tile(ui, Icon::Ruler, "Ruler", cx.state.ruler.is_in_hand, size);
    ruler.performs("Drag across the picture to measure a distance.", Action::Ruler, cx);
    let is_out = cx.state.stopwatch.reading(cx.session.playback().time()).is_some();
    let stopwatch = tile(ui, Icon::Timer, "Stopwatch", is_out, size);
    stopwatch.performs("Start or stop counting simulated time.", Action::Stopwatch, cx);
}

/// The row that stays in sight at the foot of the rail.
fn history(ui: &mut Ui, cx: &mut PanelContext<'_>, size: Vec2) {
    let (sketch, edits) = (&cx.session.workspace.sketch, &cx.session.open.undo);
    let (can_undo, can_redo) = if cx.state.pen.is_in_hand() {
        (sketch.can_undo(), sketch.can_redo())
    } else {
        (edits.is_possible(), edits.can_redo())
    };
    let undo = ui.add_enabled(can_undo, |ui: &mut Ui| tile(ui, Icon::Undo2, "Undo", false, size));
    undo.performs("Take back the last change to what is placed or built.", Action::Undo, cx);
    let redo = ui.add_enabled(can_redo, |ui: &mut Ui| tile(ui, Icon::Redo2, "Redo", false, size));
    redo.performs("Make the change again that Undo took back.", Action::Redo, cx);
}
