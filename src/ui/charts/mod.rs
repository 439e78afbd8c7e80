//! The full-sized charts, in a drawer that slides over the bottom of the picture, or is docked under it.

mod data;
mod menu;
mod plot;

use egui::{Align2, Area, CornerRadius, CursorIcon, Id, Rect, Sense, Ui, UiBuilder, vec2};
use lucide_icons::Icon;

pub(super) use self::data::{Axis, ChartData, Trace, copy_table};
pub(super) use self::menu::take_request;
use super::buttons::IconButton;
use super::state::PanelContext;
use super::theme;
use crate::capture::gather_charts;
use crate::sims::Chart;

/// With less room for each chart, the drawer is left out.
const LEAST_SIZE: egui::Vec2 = vec2(60.0, 150.0);
/// The shares of the picture's height that the drawer covers at first, and at most.
const USUAL_SHARE: f32 = 0.34;
const LARGEST_SHARE: f32 = 0.8;
/// The width of a picture over its height, below which a scene's sides are cut off. Two runs side by side are narrow, so
/// their charts take the height that the pictures could not use.
const PANE_SHAPE: f32 = 1.4;
/// The room that the tab takes above the drawer, in points.
const TAB_HEIGHT: f32 = 30.0;
const SLIDING_SECONDS: f32 = 0.2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Position {
    /// It opens by itself once there is a chart.
    #[default]
    Waiting,
    Open,
    /// The user has shut it.
    Shut,
}

pub(super) struct Drawer {
    position: Position,
    /// The share of the picture's height that it covers while it is open.
    share: f32,
    /// Whether the picture ends above it, and so is smaller.
    is_docked: bool,
    /// Counts the scenes, so that no chart inherits a marker, a zoom or a hidden curve from an earlier scene.
    scene_number: u32,
}

impl Default for Drawer {
    fn default() -> Self {
        Self { position: Position::Waiting, share: USUAL_SHARE, is_docked: false, scene_number: 0 }
    }
}

impl Drawer {
    pub(super) fn start_again(&mut self) {
        *self = Self { scene_number: self.scene_number + 1, ..Self::default() };
    }
}

/// What the drawer leaves of the room that it shares with the picture.
pub(super) struct Room {
    pub(super) picture: Rect,
    /// The part of the picture that the drawer does not cover.
    pub(super) free: Rect,
    /// The height of the tab in the bottom right corner of that part. It is 0 if there is none.
    pub(super) tab_height: f32,
}

/// Shows the drawer if there are any charts.
pub(super) fn show(ui: &Ui, cx: &mut PanelContext<'_>, picture: Rect) -> Room {
    let (charts, drawer) = (gather_charts(&cx.session.open.runs.left_to_right()), &mut cx.state.drawer);
    let height = (drawer.share * picture.height()).max(LEAST_SIZE.y).round();
    // A new gauge must not bring the drawer under a pointer that is about to place the next.
    let has_tool = cx.state.tool.is_some() || cx.state.ruler.is_in_hand || cx.state.pen.is_in_hand();
    let covered = picture.with_min_y(picture.bottom() - height);
    let is_in_the_way = has_tool && ui.ctx().pointer_hover_pos().is_some_and(|pointer| covered.contains(pointer));
    if charts.is_empty() {
        drawer.position = Position::Waiting;
    } else if drawer.position == Position::Waiting && !is_in_the_way {
        drawer.position = Position::Open;
        // The charts that a scene opens with come before the pointer has begun any work, so they need cover nothing.
        drawer.is_docked = !has_tool && !cx.session.open.undo.is_possible();
        if drawer.is_docked && cx.session.open.runs.compared.is_some() {
            let pane_height = 0.5 * picture.width() / PANE_SHAPE;
            drawer.share = (1.0 - pane_height / picture.height()).clamp(USUAL_SHARE, 0.5);
        }
    }
    let (id, is_open) = (Id::unique("charts"), drawer.position == Position::Open);
    let seconds = if drawer.is_docked { 0.0 } else { SLIDING_SECONDS };
    let openness = ui.ctx().animate_bool_with_time_and_easing(id, is_open, seconds, egui::emath::easing::cubic_out);
    let fits = picture.width() >= LEAST_SIZE.x * charts.len() as f32 && picture.height() > height;
    if charts.is_empty() || !fits {
        return Room { picture, free: picture, tab_height: 0.0 };
    }
    let (free, shown) = picture.split_top_bottom_at_y(picture.bottom() - (openness * height).round());
    let room = Room { picture: if drawer.is_docked { free } else { picture }, free, tab_height: TAB_HEIGHT };
    show_tab(ui, drawer, free);
    if shown.is_positive() {
        Area::new(id).fixed_pos(shown.min).constrain(false).fade_in(false).show(ui.ctx(), |ui| {
            ui.set_min_size(shown.size());
            ui.set_clip_rect(shown);
            ui.painter().rect_filled(shown, 0.0, ui.visuals().window_fill);
            ui.painter().hline(shown.x_range(), shown.top() + 0.5, theme::edge(ui));
            resize_by_dragging(ui, drawer, shown, picture);
            let whole = Rect::from_min_size(shown.min, vec2(shown.width(), height));
            show_charts(
                &mut ui.new_child(UiBuilder::new().max_rect(whole.shrink2(vec2(theme::PADDING, 6.0)))),
                charts,
                drawer.scene_number,
            );
        });
    }
    room
}

fn show_charts(ui: &mut Ui, charts: Vec<Chart>, scene_number: u32) {
    let spacing = ui.spacing().item_spacing;
    ui.spacing_mut().item_spacing.x = 2.0 * theme::GAP;
    ui.columns(charts.len(), |columns| {
        for (ui, chart) in columns.iter_mut().zip(charts) {
            ui.spacing_mut().item_spacing = spacing;
            ui.with_layout(egui::Layout::top_down(egui::Align::Min), |ui| plot::show(ui, chart, scene_number));
        }
    });
}

fn resize_by_dragging(ui: &Ui, drawer: &mut Drawer, shown: Rect, picture: Rect) {
    let edge = ui.interact(shown.with_max_y(shown.top() + 6.0), Id::unique("edge of the charts"), Sense::DRAG);
    if let Some(pointer) = edge.on_hover_cursor(CursorIcon::ResizeVertical).interact_pointer_pos() {
        drawer.share = ((picture.bottom() + 3.0 - pointer.y) / picture.height()).clamp(0.0, LARGEST_SHARE);
    }
}

/// The tab on top of the drawer, which opens, shuts, docks and enlarges it.
fn show_tab(ui: &Ui, drawer: &mut Drawer, above: Rect) {
    let (is_open, is_large) = (drawer.position == Position::Open, drawer.share > 0.5);
    let corner = above.right_bottom() - vec2(theme::PADDING, 0.0);
    Area::new(Id::unique("tab of the charts")).pivot(Align2::RIGHT_BOTTOM).fixed_pos(corner).show(ui.ctx(), |ui| {
        let rounded_above = CornerRadius { sw: 0, se: 0, ..CornerRadius::same(theme::CARD_RADIUS) };
        let tab = egui::Frame::new().fill(ui.visuals().window_fill).corner_radius(rounded_above).inner_margin(3);
        let buttons = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            if is_open {
                let dock = ui
                    .add(IconButton::icon_only(Icon::PanelBottom, "Dock the charts").low().selected(drawer.is_docked));
                drawer.is_docked ^= dock.on_hover_text("Dock the charts: fit the whole picture above them.").clicked();
                let (icon, label) =
                    if is_large { (Icon::Minimize2, "Smaller charts") } else { (Icon::Maximize2, "Larger charts") };
                if ui.add(IconButton::icon_only(icon, label).low()).on_hover_text(label).clicked() {
                    drawer.share = if is_large { USUAL_SHARE } else { LARGEST_SHARE };
                }
            }
            let (icon, label) =
                if is_open { (Icon::ChevronDown, "Hide charts") } else { (Icon::ChevronUp, "Show charts") };
            if ui.add(IconButton::new(icon, label).low()).clicked() {
                drawer.position = if is_open { Position::Shut } else { Position::Open };
            }
        };
        tab.show(ui, |ui| ui.horizontal(buttons));
    });
}
