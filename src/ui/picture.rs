//! The picture of each run, with its marks and its legend.

use egui::emath::GuiRounding;
use egui::{Align2, Color32, Rect, Sense, Ui, vec2};

use super::handling::{self, Pane};
use super::shortcuts::{self, Action};
use super::state::PanelContext;
use super::widgets::WHOLE;
use super::{cards, charts, fonts, pen, pointer, theme, workshop};
use crate::render::{Compass, Mark};

/// The space between two panes, in points.
const GAP: f32 = 4.0;

pub(super) fn show(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let scale = ui.pixels_per_point();
    cx.state.pointer = None;
    cx.state.tool_ray = None;
    let charts::Room { picture, free, tab_height } = charts::show(ui, cx, ui.max_rect());
    let [picture, free] = [picture, free].map(|place| place.round_to_pixels(scale));
    let half = vec2((0.5 * (picture.width() - GAP) * scale).floor() / scale, picture.height());
    let halves = [Align2::LEFT_TOP, Align2::RIGHT_TOP].map(|corner| corner.align_size_within_rect(half, picture));
    let (own, other) = match &cx.session.open.runs.compared {
        Some(other) => (halves[usize::from(other.is_left)], Some(halves[usize::from(!other.is_left)])),
        None => (picture, None),
    };
    let largest = cx.session.gpu.limits.max_texture_dimension_2d;
    cx.state.picture_size = [own.width(), own.height()].map(|side| ((side * scale).round() as u32).clamp(1, largest));
    if !own.is_positive() {
        return;
    }
    let painter = ui.painter_at(picture);
    painter.rect_filled(picture, 0.0, Color32::BLACK);
    if let Some(frame) = cx.session.workspace.captures.film_frame().map(wgpu::TextureView::texture) {
        let size = vec2(frame.width() as f32, frame.height() as f32);
        let fitted = Rect::from_center_size(picture.center(), size * (picture.size() / size).min_elem());
        painter.image(cx.pictures[0], fitted, WHOLE, Color32::WHITE);
        return;
    }
    // The pointer comes first, so that the marks of both panes follow the camera's move in this frame.
    let panes = [Some((own, true)), other.map(|place| (place, false))].into_iter().flatten();
    for (place, is_controlled) in panes.clone() {
        let response = ui.allocate_rect(place, Sense::CLICK | Sense::DRAG);
        theme::name_picture(&response, if is_controlled { "Picture" } else { "Other picture" });
        pointer::handle(ui, &response, cx, is_controlled);
    }
    if cx.session.workspace.is_drawing {
        panes.for_each(|(place, is_controlled)| paint_pane(ui, cx, place, free, tab_height, is_controlled));
        paint_pointing(ui, cx, own);
    } else {
        let key = shortcuts::keys_for(ui.ctx(), Action::Drawing).unwrap_or_default();
        let text = format!("Drawing is off. Press {key} to see the picture.");
        painter.text(picture.center(), Align2::CENTER_CENTER, text, fonts::regular(fonts::LARGE), Color32::GRAY);
    }
    pen::show(ui, cx, picture, free);
    workshop::show_label(ui, &cx.session.workspace.workshop, free);
    cards::show(ui, cx, free, other.map(|_| halves));
}

/// The legend keeps to `free`, which is the part of the picture that the charts do not cover. The scale bar also keeps
/// above their tab.
fn paint_pane(ui: &Ui, cx: &PanelContext<'_>, place: Rect, free: Rect, tab_height: f32, is_controlled: bool) {
    let (painter, camera) = (ui.painter_at(place), &cx.camera());
    let run = cx
        .session
        .open
        .runs
        .compared
        .as_ref()
        .filter(|_| !is_controlled)
        .map_or(cx.session.playback(), |other| &other.playback);
    painter.image(cx.pictures[usize::from(!is_controlled)], place, WHOLE, Color32::WHITE);
    Mark::paint_all(&run.simulation().marks(), &painter, place, camera);
    if is_controlled && !cx.state.workshop.hides_marks {
        workshop::paint_marks(&painter, &cx.session.workspace.workshop, place, camera);
    }
    // Two runs share a legend that is the same for both.
    let leftmost = cx.session.open.runs.left_to_right()[0];
    let legend = run.simulation().legend();
    if let Some(legend) =
        legend.filter(|own| std::ptr::eq(run, leftmost) || leftmost.simulation().legend().as_ref() != Some(own))
    {
        legend.paint(&painter, place.intersect(free));
    }
    if let Some(compass) = run.simulation().compass(&Compass::middle_ray(camera)) {
        compass.paint(&painter, place, place.intersect(free.with_max_y(free.bottom() - tab_height)), camera);
    }
    if let Some(ruler) = cx.state.ruler.measurement(run.entry.units[0]) {
        ruler.paint(&run.simulation().line_between(ruler.ends), &painter, place, camera, &pen::font_family());
    }
}

/// Outlines what is selected, and what the tool in hand would act on. `place` is the controlled run's pane.
fn paint_pointing(ui: &Ui, cx: &mut PanelContext<'_>, place: Rect) {
    let (painter, camera) = (ui.painter_at(place), cx.camera());
    handling::paint(&painter, cx, &Pane { place, camera });
    let aim = cx.state.tool.zip(cx.state.tool_ray);
    if let Some(outline) = aim.and_then(|(tool, ray)| cx.session.playback().simulation().tool_outline(tool, &ray)) {
        Mark::paint_all(&[outline], &painter, place, &camera);
    }
}
