//! The side panel. One tab has what to try, the few controls and the results, one has all the settings, and one is for
//! writing a lesson. The selected thing and the GPU's times are at the foot of each, where their coming and going moves
//! no control.

mod edit_list;
mod guide;
mod pass_times;
mod results;
pub(super) mod selected;
mod settings;

use egui::{Button, Frame, Panel, RichText, ScrollArea, Ui, vec2};
use lucide_icons::Icon;

use super::buttons::{self, IconButton};
use super::state::PanelContext;
use super::theme::{self, Width};
use super::{challenge, class, unsaved_offers, widgets};

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
pub(super) enum Tab {
    #[default]
    Explore,
    Settings,
    Lesson,
}

#[derive(Default)]
pub(super) struct SidePanel {
    pub(super) tab: Tab,
    /// What the user has typed to find a setting.
    search: String,
    pub(super) shows_pass_times: bool,
}

impl SidePanel {
    /// Goes back to the first tab, for a new scene. A lesson is written from several scenes, so its tab stays.
    pub(super) fn start_again(&mut self) {
        if self.tab != Tab::Lesson {
            self.tab = Tab::Explore;
        }
        self.search.clear();
    }
}

pub(super) fn width(ui: &Ui) -> f32 {
    if theme::width(ui) == Width::Narrow { 284.0 } else { 324.0 }
}

pub(super) fn show(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let margin = Frame::new().inner_margin(theme::GAP);
    let head = margin.inner_margin(egui::Margin { bottom: 0, ..margin.inner_margin });
    Panel::top("tabs").resizable(false).show_separator_line(false).frame(head).show(ui, |ui| {
        buttons::tab_strip(ui, |ui| tabs(ui, &mut cx.state.side_panel.tab));
        if cx.state.side_panel.tab == Tab::Settings {
            widgets::search_field(ui, &mut cx.state.side_panel.search, "Search the settings", ui.available_width());
        }
        name_the_controlled_run(ui, cx);
    });
    show_foot(ui, cx);
    // egui numbers the controls in order, so without an id of their own they would miss a click as the foot came or went.
    ui.scope_builder(egui::UiBuilder::new().scope_id(ui.scope_id().with("tab")), |ui| show_tab(ui, cx, margin));
}

fn show_tab(ui: &mut Ui, cx: &mut PanelContext<'_>, margin: Frame) {
    let tab = cx.state.side_panel.tab;
    if tab == Tab::Lesson {
        return class::show_tab(ui, cx);
    }
    ScrollArea::vertical().id_salt((tab, &cx.session.open.origin)).auto_shrink(false).show(ui, |ui| {
        margin.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = theme::GAP;
            if tab == Tab::Explore { explore(ui, cx) } else { settings::show_all(ui, cx) }
        })
    });
}

fn tabs(ui: &mut Ui, chosen: &mut Tab) {
    let room = ui.available_width() - 2.0 * ui.spacing().item_spacing.x;
    ui.spacing_mut().button_padding.x = theme::TIGHT;
    for (tab, icon, label, share) in [
        (Tab::Explore, Icon::Compass, "Explore", 0.31),
        (Tab::Settings, Icon::Settings2, "All settings", 0.39),
        (Tab::Lesson, Icon::NotebookPen, "Lesson", 0.30),
    ] {
        let size = vec2((share * room).floor(), 30.0);
        let button = match theme::width(ui) {
            Width::Narrow => ui.add_sized(size, Button::selectable(*chosen == tab, label)),
            _ => ui.add(IconButton::new(icon, label).selected(*chosen == tab).at_least(size)),
        };
        if button.clicked() {
            *chosen = tab;
        }
    }
}

/// The cards of the first tab, from the top.
fn explore(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    unsaved_offers::show_offers(ui, cx.session, cx.requests);
    class::show_cards(ui, cx);
    challenge::show_card(ui, cx);
    guide::show(ui, cx);
    // What the scene is about comes first. A lesson has set the controls itself.
    let (controls, results, edits) = (settings::show_first, results::show, edit_list::show);
    let cards: [fn(&mut Ui, &mut PanelContext<'_>); 3] = if cx.session.open.lesson.is_some() {
        [results, controls, edits]
    } else if edit_list::comes_first(cx.session) {
        [controls, edits, results]
    } else {
        [controls, results, edits]
    };
    cards.into_iter().for_each(|card| card(ui, cx));
}

fn name_the_controlled_run(ui: &mut Ui, cx: &PanelContext<'_>) {
    let Some(other) = &cx.session.open.runs.compared else { return };
    let (side, colour) = if other.is_left { ("right", theme::accent(ui)) } else { ("left", theme::left_side(ui)) };
    let words = RichText::new(format!("These controls change the {side}.")).small().color(colour);
    ui.vertical_centered(|ui| ui.label(words));
}

fn show_foot(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let foot = |ui: &mut Ui, name: &str, contents: &mut dyn FnMut(&mut Ui)| {
        let (frame, most_height) = (Frame::new().fill(ui.visuals().window_fill), 0.5 * ui.available_height());
        let frame = frame.inner_margin(vec2(theme::GAP + theme::PADDING, theme::GAP));
        Panel::bottom(name).resizable(false).frame(frame).show(ui, |ui| {
            let list = ScrollArea::vertical().max_height(most_height).min_scrolled_height(most_height);
            list.auto_shrink([false, true]).show(ui, contents)
        });
    };
    if let Some(words) = cx.session.open.pictures.resolution.words().filter(|_| cx.session.open.pacer.playing) {
        foot(ui, "resolution", &mut |ui| _ = ui.label(RichText::new(words.to_string()).small().weak()));
    }
    if cx.state.side_panel.shows_pass_times {
        foot(ui, "pass times", &mut |ui| pass_times::show(ui, cx));
    }
    if let Some(selection) = selected::Selection::of(cx.session, cx.state) {
        foot(ui, "selected", &mut |ui| selection.show(ui, cx));
    }
}
