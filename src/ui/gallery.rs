//! The gallery: the lessons, and every built-in scene with its picture.

use egui::{Align, Button, Color32, Id, Layout, Modal, Rect, RichText, ScrollArea, Sense, TextureHandle, Ui, vec2};
use include_dir::{Dir, include_dir};

use super::shortcuts::{Action, Hint};
use super::{theme, widgets};
use crate::Result;
use crate::formats::png::Picture;
use crate::lesson::{self, Lesson};
use crate::platform::dialogs::Desktop;
use crate::scene::Scene;
use crate::session::{Question, Request};
use crate::sims::{self, REGISTRY};

/// Made by `shoal gallery assets/gallery`.
static THUMBNAILS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/gallery");
const LEAST_WIDTH: f32 = 180.0;
const WORDS_HEIGHT: f32 = 76.0;

pub(super) struct Card {
    pub(super) name: &'static str,
    pub(super) title: String,
    about: String,
    /// The title of its simulation, or of the lessons.
    group: &'static str,
    /// The scene whose picture it shows.
    pictured: String,
    pub(super) texture: Option<TextureHandle>,
}

pub(super) struct Gallery {
    pub(super) is_open: bool,
    pub(super) cards: Vec<Card>,
    /// The one group that is shown, if not all are.
    only: Option<&'static str>,
}

pub(super) const LESSONS: &str = "Lessons";

impl Gallery {
    pub(super) fn new() -> Result<Self> {
        let lesson = |(name, _): (&'static str, _)| {
            let Lesson { title, about, steps } = Lesson::open(name.as_ref())?;
            Ok(Card {
                name,
                title,
                about,
                group: LESSONS,
                pictured: steps[steps.len() - 1].scene_name.clone(),
                texture: None,
            })
        };
        let scene = |(name, scene): (&'static str, Scene)| {
            let entry = REGISTRY.iter().find(|entry| entry.schema.simulation == scene.simulation());
            let (title, about) =
                (scene.common().title.unwrap_or_default(), scene.common().description.unwrap_or_default());
            Ok(Card {
                name,
                title,
                about,
                group: entry.map_or("", |entry| entry.title),
                pictured: name.to_owned(),
                texture: None,
            })
        };
        let cards = lesson::built_in().map(lesson).chain(sims::built_in_scenes()?.into_iter().map(scene));
        Ok(Self { is_open: false, cards: cards.collect::<Result<_>>()?, only: None })
    }
}

fn thumbnail(context: &egui::Context, name: &str) -> Option<TextureHandle> {
    let picture = Picture::decode(THUMBNAILS.get_file(format!("{name}.png"))?.contents())?;
    Some(context.load_texture(name, widgets::to_image(&picture), egui::TextureOptions::LINEAR))
}

pub(super) fn show(context: &egui::Context, gallery: &mut Gallery, desktop: &Desktop, requests: &mut Vec<Request>) {
    let room =
        (context.content_rect().size() - vec2(60.0, 60.0)).min(vec2(1400.0, 1200.0)).max(vec2(LEAST_WIDTH, 100.0));
    let Gallery { is_open, cards, only } = gallery;
    let groups = || std::iter::once(LESSONS).chain(REGISTRY.iter().map(|entry| entry.title));
    let modal = Modal::new(Id::unique("gallery")).show(context, |ui| {
        ui.set_width(room.x);
        ui.set_height(room.y);
        ui.horizontal_wrapped(|ui| {
            ui.selectable_value(only, None, RichText::new("All").heading());
            groups().for_each(|group| _ = ui.selectable_value(only, Some(group), RichText::new(group).heading()));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                *is_open &= !ui.button("Close").clicked();
                if ui.add(Button::new("Open a file…")).hint(&widgets::open_help(desktop), Action::Open).clicked() {
                    requests.push(Request::Ask(Question::Open));
                    *is_open = false;
                }
            });
        });
        ui.separator();
        let columns = ((room.x / (LEAST_WIDTH + 12.0)) as usize).max(1);
        let width = (room.x - 12.0) / columns as f32 - ui.spacing().item_spacing.x;
        ScrollArea::vertical().auto_shrink(false).id_salt(*only).show(ui, |ui| {
            for group in groups().filter(|group| only.is_none_or(|only| only == *group)) {
                ui.label(RichText::new(group).size(16.0).color(theme::accent(ui)));
                ui.horizontal_wrapped(|ui| {
                    for card in cards.iter_mut().filter(|card| card.group == group) {
                        if show_card(ui, card, width) {
                            requests.push(Request::Open(card.name.into()));
                            *is_open = false;
                        }
                    }
                });
            }
        });
    });
    *is_open &= !modal.should_close();
}

/// Says whether it was chosen.
fn show_card(ui: &mut Ui, card: &mut Card, width: f32) -> bool {
    let (place, response) = ui.allocate_exact_size(vec2(width, width * 9.0 / 16.0 + WORDS_HEIGHT), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, &card.title));
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
    card.texture = card.texture.take().or_else(|| thumbnail(ui.ctx(), &card.pictured));
    let (painter, picture) = (ui.painter(), Rect::from_min_size(place.min, vec2(width, width * 9.0 / 16.0)));
    painter.rect_filled(place, 4.0, ui.style().interact(&response).bg_fill.gamma_multiply(0.6));
    card.texture.iter().for_each(|texture| _ = painter.image(texture.id(), picture, widgets::WHOLE, Color32::WHITE));
    let lines = [
        (&card.title, 14.0, 1, 4.0, ui.visuals().strong_text_color()),
        (&card.about, 12.0, 3, 24.0, ui.visuals().weak_text_color()),
    ];
    for (text, size, most_rows, down, colour) in lines {
        let mut job =
            egui::text::LayoutJob::simple(text.clone(), egui::FontId::proportional(size), colour, width - 12.0);
        job.wrap.max_rows = most_rows;
        painter.galley(picture.left_bottom() + vec2(6.0, down), painter.layout_job(job), colour);
    }
    if response.hovered() || response.has_focus() {
        painter.rect_stroke(place, 4.0, (2.0, theme::accent(ui)), egui::StrokeKind::Inside);
    }
    response.on_hover_text(&card.about).clicked()
}
