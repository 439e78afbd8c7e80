//! "How it works": the rule, the passes of a step with their times, the WGSL that each one runs, and a walkthrough.

mod figure;
mod walkthrough;

use std::borrow::Cow;

use egui::text::LayoutJob;
use egui::{ComboBox, FontId, RichText, ScrollArea, TextFormat, Ui, vec2};
use lucide_icons::Icon;

use self::walkthrough::Page;
use super::buttons::IconButton;
use super::state::{PanelContext, UiState};
use super::{fonts, messages, theme};
use crate::gpu::{Gpu, HOW_BYTES_ARE_COUNTED, Origin};
use crate::session::{Request, Session, WantedInsight};
use crate::sims::walkthrough_of;
use crate::words::rounded;

#[derive(Default)]
pub(super) struct Explainer {
    pub(super) is_open: bool,
    /// In place of the rule.
    pub(super) listing: Option<Listing>,
    /// The walkthrough, which is shown in place of the scene.
    pub(super) page: Option<Page>,
    /// Whether the scene was paused for the walkthrough, and should play again after it.
    has_paused_the_scene: bool,
}

pub(super) struct Listing {
    origin: Origin,
    /// The path and text of each file of the kernel.
    pub(super) files: Vec<(String, Cow<'static, str>)>,
    shown: usize,
    has_scrolled: bool,
}

impl Listing {
    fn of(origin: &Origin, gpu: &Gpu) -> Option<Self> {
        let files = origin.0.files(&gpu.shaders).ok()?;
        let shown = files.iter().position(|(_, text)| text.contains(&format!("fn {}(", origin.1))).unwrap_or(0);
        Some(Self { origin: origin.clone(), files, shown, has_scrolled: false })
    }
}

/// What the session should work out for the panels that are shown.
pub(super) fn wanted_insight(state: &UiState, session: &Session) -> WantedInsight {
    let shows_passes = state.explainer.is_open || state.side_panel.shows_pass_times;
    WantedInsight {
        bandwidth: shows_passes && !session.workspace.sweeps.is_lab_open,
        walkthrough: state.explainer.page.as_ref().map(|page| page.seed),
    }
}

/// Gives the walkthrough its keys, and ends it if it has been closed or something else has taken its place.
pub(super) fn take_keys(context: &egui::Context, cx: &mut PanelContext<'_>) {
    let Explainer { is_open, page: Some(page), has_paused_the_scene, .. } = &mut cx.state.explainer else { return };
    page.take_keys(context);
    let is_offered = walkthrough_of(cx.session.playback().scene().simulation()).is_some();
    let is_replaced = cx.session.workspace.sweeps.is_lab_open || cx.state.gallery.is_open;
    if page.is_closed || !*is_open || !is_offered || is_replaced {
        cx.requests.extend(has_paused_the_scene.then_some(Request::Play(true)));
        cx.state.explainer.page = None;
    }
}

pub(super) fn show_walkthrough(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let Some(page) = &mut cx.state.explainer.page else { return };
    egui::CentralPanel::default().frame(theme::panel(ui, egui::Vec2::splat(2.0 * theme::GAP))).show(ui, |ui| {
        page.show(ui, cx.session.insight.walkthrough.as_ref());
        messages::show(ui, cx.session, cx.requests, ui.max_rect());
    });
}

pub(super) fn show(context: &egui::Context, PanelContext { session, state, requests, .. }: &mut PanelContext<'_>) {
    let (Explainer { is_open, listing, page, has_paused_the_scene }, entry) =
        (&mut state.explainer, session.playback().entry);
    // It opens over the picture, so that the controls stay in reach while a kernel is read.
    let room = context.content_rect().size() - vec2(530.0, 200.0);
    let size = room.clamp(vec2(560.0, 240.0), vec2(900.0, 560.0));
    let window = egui::Window::new(format!("How it works: {}", entry.title)).id(egui::Id::unique("explainer"));
    let window = window.open(is_open).collapsible(false).default_size(size).default_pos(egui::pos2(168.0, 60.0));
    window.order(egui::Order::Foreground).show(context, |ui| {
        egui::Panel::left("passes").exact_size(270.0).resizable(false).show(ui, |ui| {
            ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
            ScrollArea::vertical().show(ui, |ui| {
                if ui.selectable_label(listing.is_none(), "The rule").clicked() {
                    *listing = None;
                }
                if let Some(demonstration) = walkthrough_of(entry.schema.simulation) {
                    let button = ui.add(IconButton::new(Icon::Footprints, demonstration.invitation).primary());
                    if button.on_hover_text("See the real kernels at work on a small example.").clicked() {
                        *page = Some(Page::default());
                        *has_paused_the_scene = session.open.pacer.playing;
                        requests.push(Request::Play(false));
                    }
                }
                ui.separator();
                let kernels = session.playback().kernels();
                ui.label(
                    RichText::new(if kernels.is_empty() {
                        "Take a step to list its passes."
                    } else {
                        "The passes of a step, in order"
                    })
                    .weak(),
                );
                for (number, pass) in
                    (1..).zip(crate::words::distinct(kernels.iter().map(|(pass, _)| pass.to_string())))
                {
                    let time = session.open.timings.step.get(&pass).map(|time| format!("{} ms", rounded(time)));
                    egui::Sides::new().show(
                        ui,
                        |ui| ui.label(fonts::bold_text(format!("{number}. {pass}"), fonts::BODY)),
                        |ui| ui.colored_label(theme::accent(ui), time.unwrap_or_default()),
                    );
                    if let Some(reached) = session.insight.bytes.bandwidth(&pass, &session.open.timings.step) {
                        let words = RichText::new(reached.in_words(session.insight.copy_bandwidth())).small().weak();
                        ui.label(words).on_hover_text(HOW_BYTES_ARE_COUNTED);
                    }
                    ui.horizontal_wrapped(|ui| {
                        for (_, origin) in kernels.iter().filter(|(of, _)| *of == pass) {
                            let is_shown = listing.as_ref().is_some_and(|listing| listing.origin == *origin);
                            if ui
                                .add(egui::Button::new(RichText::new(origin.1).monospace()).selected(is_shown))
                                .on_hover_text("Read this kernel.")
                                .clicked()
                            {
                                *listing = Listing::of(origin, session.playback().gpu());
                            }
                        }
                    });
                }
            });
        });
        egui::CentralPanel::default().show(ui, |ui| match listing {
            Some(listing) => show_listing(ui, listing),
            None => _ = ScrollArea::vertical().auto_shrink(false).show(ui, |ui| show_rule(ui, entry.how_it_works)),
        });
    });
}

fn show_rule(ui: &mut Ui, text: &str) {
    for line in text.lines().filter(|line| !line.is_empty()) {
        let words = RichText::new(line.strip_prefix("  ").unwrap_or(line));
        ui.label(if line.starts_with(' ') { words.monospace().color(theme::accent(ui)) } else { words });
    }
}

fn show_listing(ui: &mut Ui, listing: &mut Listing) {
    let Listing { origin, files, shown, has_scrolled } = listing;
    ComboBox::from_label("File").show_index(ui, shown, files.len(), |index| files[index].0.clone());
    let entry_point = format!("fn {}(", origin.1);
    ScrollArea::both().auto_shrink(false).id_salt(&files[*shown].0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for line in files[*shown].1.lines() {
            let (code, comment) = line.split_at(line.find("//").unwrap_or(line.len()));
            let ink = if code.starts_with("fn ") { theme::accent(ui) } else { ui.visuals().text_color() };
            let mut job = LayoutJob::default();
            for (text, colour) in [(code, ink), (comment, ui.visuals().weak_text_color())] {
                job.append(text, 0.0, TextFormat::simple(FontId::monospace(13.0), colour));
            }
            let label = ui.add(egui::Label::new(job).extend());
            if code.starts_with(&entry_point) && !std::mem::replace(has_scrolled, true) {
                let above = egui::Rect::from_min_size(label.rect.min - vec2(0.0, 48.0), vec2(1.0, 1.0));
                ui.scroll_to_rect(above, Some(egui::Align::Min));
            }
        }
    });
}
