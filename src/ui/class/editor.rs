//! The lesson that is being written: what it says about itself, its steps, and the buttons that save and print it.

use egui::accesskit::Role;
use egui::{Align2, ComboBox, DragValue, Frame, Panel, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;

use super::{ask_for, fields, pages, pending, step_form};
use crate::lesson::{Level, Step};
use crate::render::scripts::ordered;
use crate::session::Request;
use crate::session::class::{ClassFile, ClassRequest, Cover, Revision, Which, Writer};
use crate::ui::buttons::{self, IconButton};
use crate::ui::state::PanelContext;
use crate::ui::{fonts, theme, widgets};

pub(super) fn show(ui: &mut Ui, cx: &mut PanelContext<'_>, writer: &Writer) {
    let margin = Frame::new().inner_margin(theme::GAP);
    // The bar's place is taken first, and it is filled last, so that Tab reaches it after the steps.
    let bar = Panel::bottom("lesson's bar").resizable(false).exact_size(2.0 * 30.0 + 3.0 * theme::GAP);
    let bar = bar.frame(margin).show(ui, |ui| ui.max_rect()).inner;
    ScrollArea::vertical().id_salt("lesson").auto_shrink(false).show(ui, |ui| {
        margin.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = theme::GAP;
            super::show_offer(ui, cx);
            widgets::section(ui, Some(Icon::BookOpen), "About the lesson", true, |ui| cover(ui, cx, writer));
            for (index, step) in writer.lesson.steps.iter().enumerate() {
                let id = egui::Id::unique("lesson's step").with(index);
                ui.scope_builder(egui::UiBuilder::new().scope_id(id), |ui| step_card(ui, cx, writer, index, step));
            }
            if writer.lesson.steps.is_empty() {
                ui.weak(
                    "Choose a scene, and set it up under Explore. Pause it where the step should stop, then add it.",
                );
            }
            if !writer.deleted.is_empty()
                && ui.add(IconButton::new(Icon::Undo2, "Bring back the deleted step")).clicked()
            {
                revise(cx, Revision::Undelete);
            }
        })
    });
    let mut ui = ui.new_child(egui::UiBuilder::new().scope_id(egui::Id::unique("lesson's buttons")).max_rect(bar));
    ui.set_clip_rect(bar.expand(theme::TIGHT));
    ui.spacing_mut().item_spacing.y = theme::GAP;
    add_step_button(&mut ui, cx, writer);
    ui.horizontal(|ui| file_buttons(ui, cx, writer));
}

fn revise(cx: &mut PanelContext<'_>, revision: Revision) {
    cx.requests.push(Request::Class(ClassRequest::Revise(revision)));
}

pub(super) fn add_step_button(ui: &mut Ui, cx: &mut PanelContext<'_>, writer: &Writer) {
    let button = IconButton::new(Icon::ListPlus, "Add this scene as a step").primary();
    let help = "The step keeps the settings, the camera and all that is built, and starts from the beginning.";
    if ui.add(button.at_least(vec2(ui.available_width(), 30.0))).on_hover_text(help).clicked() {
        revise(cx, Revision::AddStep);
        cx.state.class.new_step = Some(writer.lesson.steps.len());
        cx.state.side_panel.tab = crate::ui::side_panel::Tab::Lesson;
    }
}

fn file_buttons(ui: &mut Ui, cx: &mut PanelContext<'_>, writer: &Writer) {
    let (title, has_steps) = (&writer.lesson.title, !writer.lesson.steps.is_empty());
    let own_file = writer.lesson.file.as_ref().filter(|_| writer.owns_its_file);
    let (icon, label) = match own_file {
        Some(_) if writer.is_changed => (Icon::Save, "Save"),
        Some(_) => (Icon::Check, "Saved"),
        None => (Icon::Save, "Save…"),
    };
    let size = vec2((0.5 * (ui.available_width() - 40.0) - ui.spacing().item_spacing.x).floor(), 30.0);
    let no_steps = "Add a step first.";
    let save = ui.add_enabled(has_steps, IconButton::new(icon, label).framed().at_least(size));
    let help = "Save one file, with every scene and its data, that opens on any computer.";
    if save.on_hover_text(help).on_disabled_hover_text(no_steps).clicked() {
        match own_file {
            Some(path) => cx.requests.push(Request::Class(ClassRequest::Save(path.clone()))),
            None => ask_for(cx, ClassFile::Lesson(title.clone())),
        }
    }
    let print = ui.add_enabled(has_steps, IconButton::new(Icon::Printer, "Print").framed().at_least(size));
    buttons::menu(&print.on_disabled_hover_text(no_steps))
        .show(|ui| pages::show_kinds(ui, cx, Which::BeingWritten, title));
    let more = ui.add(IconButton::icon_only(Icon::Ellipsis, "More for the lesson").framed());
    buttons::menu(&more).show(|ui| {
        if ui.add_enabled(has_steps, egui::Button::new("Save as…")).clicked() {
            ask_for(cx, ClassFile::Lesson(title.clone()));
        }
        let close = ui.button("Close the lesson");
        let close = close.on_hover_text("If it is not saved, it stays under File, Lessons, Unsaved lessons.");
        cx.requests.extend(close.clicked().then_some(Request::Class(ClassRequest::PutAway)));
    });
}

fn cover(ui: &mut Ui, cx: &mut PanelContext<'_>, writer: &Writer) {
    let asked = pending(cx).find_map(|request| match request {
        ClassRequest::Revise(Revision::SetCover(cover)) => Some(cover.clone()),
        _ => None,
    });
    let before = asked.unwrap_or_else(|| Cover::of(&writer.lesson));
    let mut cover = before.clone();
    fields::line(ui, "Title", "My lesson", &mut cover.title);
    fields::paragraph(ui, "Summary", "What will the class find out?", &mut cover.about);
    ui.horizontal(|ui| {
        let label = |level: Option<Level>| level.map_or("Any level", Level::label);
        let list = ComboBox::from_id_salt("level").width(120.0).selected_text(label(cover.level)).show_ui(ui, |ui| {
            for level in std::iter::once(None).chain(Level::ALL.map(Some)) {
                ui.selectable_value(&mut cover.level, level, label(level));
            }
        });
        list.response.accessible_name("Level");
        let name = ui.weak("Length");
        let mut minutes = cover.minutes.unwrap_or(0);
        let length =
            DragValue::new(&mut minutes).range(0..=600).clamp_existing_to_range(false).speed(0.2).suffix(" min");
        if ui
            .add(length)
            .labelled_by(name.id)
            .on_hover_text("How long it takes in class. At 0 it is not shown.")
            .changed()
        {
            cover.minutes = (minutes > 0).then_some(minutes);
        }
    });
    if cover != before {
        revise(cx, Revision::SetCover(cover));
    }
}

/// Whether two versions of a step differ in anything that its form can change.
fn is_reworded(one: &Step, other: &Step) -> bool {
    (&one.say, &one.ask, &one.choices, one.correct) != (&other.say, &other.ask, &other.choices, other.correct)
        || (&one.outcome, one.until, &one.expected, &one.sides)
            != (&other.outcome, other.until, &other.expected, &other.sides)
}

fn step_card(ui: &mut Ui, cx: &mut PanelContext<'_>, writer: &Writer, index: usize, step: &Step) {
    let is_new = cx.state.class.new_step.take_if(|new| *new == index).is_some();
    if is_new {
        cx.state.class.unfold(Some(index));
    }
    let is_unfolded = cx.state.class.unfolded == Some(index);
    let edge = if is_unfolded { (1.0, theme::accent(ui).gamma_multiply(0.6)).into() } else { theme::edge(ui) };
    let card = theme::card(ui).inner_margin(3).stroke(edge).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        if step_heading(ui, index, step, is_unfolded) {
            cx.state.class.unfold((!is_unfolded).then_some(index));
        }
        if is_unfolded {
            Frame::new().inner_margin(vec2(theme::PADDING - 3.0, theme::TIGHT)).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 6.0;
                let asked = pending(cx).find_map(|request| match request {
                    ClassRequest::Revise(Revision::SetStep(own, step)) if *own == index => Some(&**step),
                    _ => None,
                });
                let before = asked.unwrap_or(step).clone();
                let mut typed = before.clone();
                let before_the_buttons = cx.requests.len();
                ui.horizontal(|ui| step_buttons(ui, cx, index, writer.lesson.steps.len()));
                step_form::show(ui, cx.session, &mut typed, is_new);
                if is_reworded(&before, &typed) {
                    // A button may move or delete the step, so its words must be set first.
                    let revision = Revision::SetStep(index, Box::new(typed));
                    cx.requests.insert(before_the_buttons, Request::Class(ClassRequest::Revise(revision)));
                }
            });
        }
    });
    // After a click on its heading, the card has its whole height only in the next frame.
    if cx.state.class.to_reveal.take_if(|step| *step == index && is_unfolded).is_some() {
        card.response.scroll_to_me(None);
    }
}

/// The step's number and scene, and how its words begin. Says whether it was clicked.
fn step_heading(ui: &mut Ui, index: usize, step: &Step, is_unfolded: bool) -> bool {
    let (place, response) = ui.allocate_exact_size(vec2(ui.available_width(), 42.0), Sense::click());
    let name = format!("Step {}", index + 1);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), &name));
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_expanded(is_unfolded));
    let ink = buttons::paint_background(ui, &response, false);
    let (painter, weak) = (ui.painter(), ui.visuals().weak_text_color());
    let badge = place.left_center() + vec2(20.0, 0.0);
    painter.circle_filled(badge, 11.0, theme::accent(ui));
    painter.text(badge, Align2::CENTER_CENTER, index + 1, fonts::bold(fonts::SMALL), theme::on_accent(ui));
    let scene = step.scenes[0].common().title.unwrap_or_else(|| step.scenes[0].simulation().to_owned());
    let scene = if step.scenes.len() == 2 { scene + ", side by side" } else { scene };
    let words =
        [step.ask.as_deref().unwrap_or_default(), &step.say, &name].into_iter().find(|text| !text.trim().is_empty());
    for (text, font, colour, top) in [
        (words.unwrap_or_default(), fonts::bold(fonts::BODY), ink, 4.0),
        (&scene, fonts::regular(fonts::SMALL), weak, 23.0),
    ] {
        let mut job = egui::text::LayoutJob::simple_singleline(ordered(&text.replace('\n', " ")), font, colour);
        job.wrap = egui::text::TextWrapping::truncate_at_width(place.width() - 68.0);
        painter.galley(place.min + vec2(39.0, top), painter.layout_job(job), colour);
    }
    let chevron = if is_unfolded { Icon::ChevronDown } else { Icon::ChevronRight };
    painter.text(
        place.right_center() - vec2(9.0, 0.0),
        Align2::RIGHT_CENTER,
        chevron.unicode(),
        fonts::icons(16.0),
        weak,
    );
    response.clicked()
}

fn step_buttons(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize, count: usize) {
    let is_narrow = theme::width(ui) == theme::Width::Narrow;
    ui.spacing_mut().item_spacing.x = if is_narrow { 1.0 } else { theme::TIGHT };
    ui.spacing_mut().button_padding.x = if is_narrow { 4.0 } else { 7.0 };
    let trial = ui.add(IconButton::new(Icon::Play, "Try").framed());
    let trial = trial.on_hover_text("Show this step as the class will see it.");
    if trial.clicked() {
        cx.requests.push(Request::Class(ClassRequest::Try(index)));
        super::bring_words_forward(ui.ctx(), cx);
    }
    let take = ui.add(egui::Button::new("Use this scene").min_size(vec2(0.0, 30.0)));
    if take.on_hover_text("Replace the step's scene with the one that is in the picture now.").clicked() {
        revise(cx, Revision::TakeScene(index));
        crate::ui::messages::confirm(ui.ctx(), "The step now has this scene");
    }
    for (icon, name, is_possible, revision, unfolded) in [
        (Icon::ArrowUp, "Move the step up", index > 0, Revision::Swap(index.saturating_sub(1)), index.checked_sub(1)),
        (Icon::ArrowDown, "Move the step down", index + 1 < count, Revision::Swap(index), Some(index + 1)),
        (Icon::Trash2, "Delete the step", true, Revision::Delete(index), None),
    ] {
        if ui.add_enabled(is_possible, IconButton::icon_only(icon, name)).on_hover_text(name).clicked() {
            revise(cx, revision);
            cx.state.class.unfolded = unfolded;
        }
    }
}
