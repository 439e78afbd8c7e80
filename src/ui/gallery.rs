//! The gallery: the lessons, and every built-in scene with its picture.

use egui::epaint::RectShape;
use egui::text::LayoutJob;
use egui::{Color32, CornerRadius, Id, Modal, Rect, RichText, ScrollArea, Sense, Sides, TextureHandle, Ui, vec2};
use lucide_icons::Icon;

use super::buttons::{self, IconButton};
use super::shortcuts::{Action, Hint};
use super::theme::{self, Width};
use super::{fonts, icons, widgets};
use crate::Result;
use crate::formats::png::Picture;
use crate::lesson::{self, Lesson};
use crate::platform::assets;
use crate::platform::dialogs::Desktop;
use crate::scene::Scene;
use crate::session::class::ClassRequest;
use crate::session::{Question, Request};
use crate::sims::{self, REGISTRY};

const LEAST_WIDTH: f32 = 200.0;
const MARGIN: f32 = 10.0;
pub(super) const LESSONS: &str = "Lessons";

pub(super) struct Card {
    pub(super) name: &'static str,
    pub(super) title: String,
    about: String,
    simulation: &'static str,
    /// Its level and its length, if it is a lesson.
    facts: Option<String>,
    /// The scene whose picture it shows.
    pictured: String,
    pub(super) texture: Option<TextureHandle>,
}

impl Card {
    fn heading(&self) -> &'static str {
        if self.facts.is_some() { LESSONS } else { self.simulation_title() }
    }

    fn simulation_title(&self) -> &'static str {
        sims::entry(self.simulation).map_or("", |entry| entry.title)
    }

    fn is_found(&self, shelf: Shelf, search: &str) -> bool {
        let is_on_shelf = match shelf {
            Shelf::All => true,
            Shelf::Lessons => self.facts.is_some(),
            Shelf::Simulation(simulation) => self.simulation == simulation,
        };
        let facts = self.facts.as_deref().unwrap_or_default();
        let texts = [self.name, &self.title, &self.about, facts, self.heading(), self.simulation_title()];
        is_on_shelf && widgets::is_found(search, &texts)
    }
}

/// The part of the gallery that is shown.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(super) enum Shelf {
    All,
    Lessons,
    /// The lessons and scenes of the simulation with this name.
    Simulation(&'static str),
}

pub(super) struct Gallery {
    pub(super) is_open: bool,
    pub(super) cards: Vec<Card>,
    shelf: Shelf,
    search: String,
    /// Whether the search field is to take the keyboard, so that the user can just type.
    pub(super) wants_keyboard: bool,
}

impl Gallery {
    pub(super) fn new() -> Result<Self> {
        let mut pictures = std::collections::HashSet::new();
        let lesson = |(name, _): (&'static str, _)| {
            let lesson = Lesson::open(name.as_ref())?;
            let (facts, Lesson { title, about, steps, .. }) = (Some(lesson.facts()), lesson);
            let last = &steps[steps.len() - 1];
            // A lesson shows the last of its scenes that no other lesson shows.
            let scenes = || steps.iter().rev().filter_map(|step| Some(step.origin.as_ref()?.display().to_string()));
            let unused = scenes().find(|scene| pictures.insert(scene.clone()));
            let pictured = unused.or_else(|| scenes().next()).unwrap_or_default();
            Ok(Card { name, title, about, simulation: last.scenes[0].simulation(), facts, pictured, texture: None })
        };
        let scene = |(name, scene): (&'static str, Scene)| {
            let common = scene.common();
            let (title, about) = (common.title.unwrap_or_default(), common.description.unwrap_or_default());
            let (simulation, pictured) = (scene.simulation(), name.to_owned());
            Ok(Card { name, title, about, simulation, facts: None, pictured, texture: None })
        };
        let cards = lesson::built_in().map(lesson).chain(sims::built_in_scenes()?.into_iter().map(scene));
        Ok(Self {
            is_open: false,
            cards: cards.collect::<Result<_>>()?,
            shelf: Shelf::All,
            search: String::new(),
            wants_keyboard: false,
        })
    }

    pub(super) fn open_at(&mut self, shelf: Shelf) {
        self.is_open = true;
        self.shelf = shelf;
        self.search.clear();
    }

    /// The first card that has the search's words in its title, or else anywhere.
    fn best_match(&self) -> Option<&'static str> {
        let found = self.cards.iter().filter(|card| !self.search.is_empty() && card.is_found(self.shelf, &self.search));
        found.min_by_key(|card| !widgets::is_found(&self.search, &[&card.title])).map(|card| card.name)
    }

    pub(super) fn has_lessons_on(&self, simulation: &str) -> bool {
        self.cards.iter().any(|card| card.facts.is_some() && card.simulation == simulation)
    }
}

/// The pictures are made by `shoal gallery assets/gallery`.
fn thumbnail(context: &egui::Context, name: &str) -> Option<TextureHandle> {
    let path = Some(format!("gallery/{name}.png")).filter(|path| assets::has_arrived(path))?;
    let picture = Picture::decode(&assets::read(&path).ok()?)?;
    Some(context.load_texture(name, widgets::to_image(&picture), egui::TextureOptions::LINEAR))
}

pub(super) fn show(context: &egui::Context, gallery: &mut Gallery, desktop: &Desktop, requests: &mut Vec<Request>) {
    let room = (context.content_rect().size() - vec2(72.0, 72.0)).clamp(vec2(LEAST_WIDTH, 100.0), vec2(1400.0, 1200.0));
    let modal = Modal::new(Id::unique("gallery")).frame(theme::dialog(context)).show(context, |ui| {
        ui.set_width(room.x);
        ui.set_height(room.y);
        let mut request = None;
        let leave = |ui: &mut Ui| {
            let is_closed = ui.add(IconButton::new(Icon::X, "Close")).clicked();
            let open = IconButton::new(Icon::FolderOpen, "Open a file…").shows_label(theme::width(ui) > Width::Medium);
            let open = ui.add(open).hint(&widgets::open_help(desktop), Action::Open);
            request = open.clicked().then_some(Request::Ask(Question::Open));
            let write =
                IconButton::new(Icon::NotebookPen, "Write a lesson").shows_label(theme::width(ui) > Width::Medium);
            if ui.add(write).on_hover_text("Write a lesson of your own, from any of these scenes.").clicked() {
                request = Some(Request::Class(ClassRequest::Write));
            }
            is_closed
        };
        let (is_entered, is_closed) = Sides::new().height(36.0).show(ui, |ui| show_filters(ui, gallery), leave);
        ui.add_space(theme::TIGHT);
        let list = ScrollArea::vertical().auto_shrink(false).id_salt((gallery.shelf, &gallery.search));
        let chosen = list.show(ui, |ui| show_cards(ui, gallery)).inner;
        let chosen = chosen.or_else(|| is_entered.then(|| gallery.best_match()).flatten());
        let request = request.or(chosen.map(|name| Request::Open(name.into())));
        gallery.is_open &= !is_closed && request.is_none();
        requests.extend(request);
    });
    gallery.is_open &= !modal.should_close();
}

/// Returns whether Enter was pressed in the search field.
fn show_filters(ui: &mut Ui, gallery: &mut Gallery) -> bool {
    let width = theme::width(ui);
    let search_width = if width == Width::Wide { 280.0 } else { 200.0 };
    let field = widgets::search_field(ui, &mut gallery.search, "Search the gallery", search_width);
    if gallery.wants_keyboard {
        gallery.wants_keyboard = !field.has_focus();
        field.request_focus();
    }
    // A search looks through everything.
    if field.changed() {
        gallery.shelf = Shelf::All;
    }
    let simulations =
        REGISTRY.iter().map(|entry| (Shelf::Simulation(entry.schema.simulation), icons::of_simulation(entry)));
    let others =
        [(Shelf::All, (Icon::LayoutGrid, "All".into())), (Shelf::Lessons, (Icon::GraduationCap, LESSONS.into()))];
    buttons::tab_strip(ui, |ui| {
        for (shelf, (icon, name)) in others.into_iter().chain(simulations) {
            let tab = IconButton::new(icon, &name).shows_label(width > Width::Narrow).selected(gallery.shelf == shelf);
            if ui.add(tab).clicked() {
                gallery.open_at(shelf);
            }
        }
    });
    field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))
}

/// Returns the name of the card that was chosen.
fn show_cards(ui: &mut Ui, gallery: &mut Gallery) -> Option<&'static str> {
    let Gallery { cards, shelf, search, .. } = gallery;
    ui.spacing_mut().item_spacing = egui::Vec2::splat(theme::PADDING);
    // The last gap is left to the scroll bar.
    let columns = (ui.available_width() / (LEAST_WIDTH + theme::PADDING)).floor().max(1.0);
    let width = (ui.available_width() / columns - theme::PADDING).floor();
    let mut found: Vec<&mut Card> = cards.iter_mut().filter(|card| card.is_found(*shelf, search)).collect();
    if found.is_empty() {
        ui.label(
            RichText::new("No scene or lesson has those words. Try fewer, or other words.").size(fonts::LARGE).weak(),
        );
    }
    let mut chosen = None;
    for heading in std::iter::once(LESSONS).chain(REGISTRY.iter().map(|entry| entry.title)) {
        let mut group: Vec<&mut Card> = found.extract_if(.., |card| card.heading() == heading).collect();
        if !group.is_empty() {
            ui.heading(heading);
        }
        for row in group.chunks_mut(columns as usize) {
            let words: Vec<_> = row.iter().map(|card| words_of(ui, card, width - 2.0 * MARGIN)).collect();
            let words_height = words.iter().map(|words| words.size().y).fold(0.0, f32::max);
            ui.horizontal(|ui| {
                for (card, words) in row.iter_mut().zip(words) {
                    if show_card(ui, card, words, vec2(width, words_height + 2.0 * MARGIN)) {
                        chosen = Some(card.name);
                    }
                }
            });
        }
    }
    chosen
}

/// The card's whole title, and all that it says about its scene.
fn words_of(ui: &Ui, card: &Card, width: f32) -> std::sync::Arc<egui::Galley> {
    let mut job = LayoutJob::default();
    job.wrap.max_width = width;
    let mut append = |text: &str, font, colour| job.append(text, 0.0, egui::TextFormat::simple(font, colour));
    append(&card.title, fonts::bold(fonts::BODY), ui.visuals().strong_text_color());
    append("\n \n", fonts::regular(3.0), Color32::TRANSPARENT);
    if let Some(facts) = &card.facts {
        let line = format!("{facts}\n");
        append(&line, fonts::regular(fonts::SMALL), theme::accent(ui));
    }
    append(&card.about, fonts::regular(fonts::SMALL), ui.visuals().weak_text_color());
    ui.painter().layout_job(job)
}

/// Says whether it was chosen. `below` is the size of the part under its picture.
fn show_card(ui: &mut Ui, card: &mut Card, words: std::sync::Arc<egui::Galley>, below: egui::Vec2) -> bool {
    let picture_size = vec2(below.x, (below.x * 9.0 / 16.0).round());
    let (place, response) = ui.allocate_exact_size(below + vec2(0.0, picture_size.y), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, &card.title));
    ui.ctx().accesskit_node_builder(response.id, |node| {
        node.set_description(card.facts.iter().chain([&card.about]).cloned().collect::<Vec<_>>().join(". "));
    });
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
    card.texture = card.texture.take().or_else(|| thumbnail(ui.ctx(), &card.pictured));
    let (painter, picture) = (ui.painter(), Rect::from_min_size(place.min, picture_size));
    painter.rect_filled(place, theme::CARD_RADIUS, ui.visuals().window_fill);
    if let Some(texture) = &card.texture {
        let rounded_above = CornerRadius { sw: 0, se: 0, ..CornerRadius::same(theme::CARD_RADIUS) };
        painter
            .add(RectShape::filled(picture, rounded_above, Color32::WHITE).with_texture(texture.id(), widgets::WHOLE));
    }
    painter.galley(picture.left_bottom() + vec2(MARGIN, MARGIN), words, Color32::PLACEHOLDER);
    let is_marked = response.hovered() || response.has_focus();
    let edge = if is_marked { egui::Stroke::new(2.0, theme::accent(ui)) } else { theme::edge(ui) };
    painter.rect_stroke(place, theme::CARD_RADIUS, edge, egui::StrokeKind::Inside);
    response.clicked()
}
