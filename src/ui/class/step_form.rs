//! The fields of one step of the lesson that is being written.

use egui::{ComboBox, DragValue, Key, RichText, Ui};
use lucide_icons::Icon;

use super::fields;
use crate::lesson::{Expect, MOST_CHOICES, Step, Take, letter};
use crate::scene::Quality;
use crate::session::Session;
use crate::session::class::round_time;
use crate::sims::{self, Measure, Scale};
use crate::ui::buttons::IconButton;
use crate::ui::{theme, units};

/// The room for the button that ends a row.
const BUTTON_ROOM: f32 = 36.0;
const TAKES: [(Take, &str); 6] = [
    (Take::Last, "At the end"),
    (Take::Mean, "Mean"),
    (Take::Peak, "Peak"),
    (Take::PeakTime, "Peak's time"),
    (Take::CrestTime, "Last crest's time"),
    (Take::RiseTime, "Time at half the peak"),
];

/// The first field takes the keyboard if the step `is_new`.
pub(super) fn show(ui: &mut Ui, session: &Session, step: &mut Step, is_new: bool) {
    let first = fields::paragraph(ui, "Introduction", "What is the class looking at?", &mut step.say);
    if is_new {
        first.request_focus();
    }
    fields::optional_paragraph(ui, "Question", "What should they predict? Leave it empty to explore.", &mut step.ask);
    choices(ui, step);
    fields::optional_paragraph(ui, "Answer", "It appears when the step stops.", &mut step.outcome);
    end(ui, session, step);
    if step.until.is_some() {
        measurements(ui, session, step);
    } else if step.outcome.is_some() || step.correct.is_some() {
        warn(ui, "The answer appears only if the step stops. Give it a time to stop at.");
    }
    if step.scenes.len() == 2 {
        let mut names = step.sides.clone().unwrap_or_default();
        ui.columns_const(|[left, right]| {
            let left = fields::line(left, "Name of the left", "", &mut names[0]);
            if (left | fields::line(right, "Name of the right", "", &mut names[1])).changed() {
                step.sides = Some(names);
            }
        });
    }
    if step.scenes.iter().any(|scene| scene.common().quality != Quality::Low) {
        fields::note(
            ui,
            "This step keeps its size on every computer. For weak laptops, give it the scene's smallest size.",
        );
    }
}

fn warn(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).small().color(theme::warning(ui)));
}

fn remove_button(ui: &mut Ui, name: &str) -> bool {
    ui.spacing_mut().button_padding.x = 6.0;
    ui.add(IconButton::icon_only(Icon::X, name).low()).on_hover_text(name).clicked()
}

fn choices(ui: &mut Ui, step: &mut Step) {
    let scope = ui.scope_id();
    let (count, field_id) = (step.choices.len(), |index: usize| scope.with(("choice", index)));
    // A new field can take the keyboard only once it is there.
    if let Some(new) = ui.data(|data| data.get_temp::<usize>(scope)).filter(|&new| new < count) {
        ui.data_mut(|data| data.remove::<usize>(scope));
        ui.memory_mut(|memory| memory.request_focus(field_id(new)));
    }
    let (mut removed, mut wants_another) = (None, false);
    for (index, text) in step.choices.iter_mut().enumerate() {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = theme::TIGHT;
            theme::outline_fields(ui);
            let (name, is_right) = (letter(index), step.correct == Some(index));
            let mark = ui.radio(is_right, RichText::new(name).monospace()).accessible_name(format!("{name} is right"));
            if mark.on_hover_text("Mark this as the right choice.").clicked() {
                step.correct = (!is_right).then_some(index);
            }
            let field = fields::Field { text, hint: "A choice", is_paragraph: false };
            let field = fields::bare(ui, field_id(index), field, ui.available_width() - BUTTON_ROOM);
            let field = field.accessible_name(format!("Choice {name}"));
            let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            wants_another |= is_entered && index + 1 == count && !text.is_empty();
            removed = removed.or(remove_button(ui, &format!("Remove choice {name}")).then_some(index));
        });
    }
    if count < MOST_CHOICES {
        ui.horizontal(|ui| {
            let add = ui.add(IconButton::new(Icon::Plus, "Add a choice").low());
            if add.on_hover_text("Offer answers to pick from. Enter adds the next one.").clicked() || wants_another {
                step.choices.push(String::new());
                ui.data_mut(|data| data.insert_temp(scope, count));
            }
            if count > 1 && step.correct.is_none() {
                fields::note(ui, "Mark the right one.");
            }
        });
    }
    if let Some(index) = removed {
        step.choices.remove(index);
        step.correct = step.correct.filter(|&right| right != index).map(|right| right - usize::from(right > index));
    }
}

fn end(ui: &mut Ui, session: &Session, step: &mut Step) {
    let (scene, now) = (&step.scenes[0], round_time(session.playback().time()));
    let unit = sims::entry(scene.simulation()).map_or("", |entry| entry.units[1]);
    ui.horizontal(|ui| {
        theme::outline_fields(ui);
        let mut stops = step.until.is_some();
        let help = "The step starts from the beginning, and stops at this simulated time to show the answer.";
        if ui.checkbox(&mut stops, "Stop at").on_hover_text(help).changed() {
            step.until = stops.then(|| scene.common().duration.unwrap_or(now));
        }
        if let Some(until) = &mut step.until {
            let speed = (0.005 * *until).max(0.01);
            let time = DragValue::new(until).range(0.0..=1e12).speed(speed).suffix(units::suffix(unit));
            ui.add(time.update_while_editing(false)).accessible_name("Time to stop at").on_hover_text(help);
            if ui.button("Now").on_hover_text("Stop at the time that the clock shows.").clicked() {
                *until = now;
            }
        }
    });
}

/// What the step's scenes measure. That is known only while they, or others with the same gauges, are running.
fn measures(session: &Session, step: &Step) -> Vec<Measure> {
    let runs = session.open.runs.left_to_right();
    let mut of_each = step.scenes.iter().map(|scene| {
        let mut alike = runs.iter().filter(|run| run.scene().simulation() == scene.simulation());
        alike.find(|run| run.scene().edits == scene.edits).map(|run| run.simulation().measures()).unwrap_or_default()
    });
    let mut shared = of_each.next().unwrap_or_default();
    of_each.for_each(|other| shared.retain(|measure| other.iter().any(|own| own.key == measure.key)));
    shared
}

fn measurements(ui: &mut Ui, session: &Session, step: &mut Step) {
    let measures = measures(session, step);
    let mut removed = None;
    for (index, expect) in step.expected.iter_mut().enumerate() {
        let known = measures.iter().find(|measure| measure.key == expect.measure);
        let name = known.map_or_else(|| units::in_words(&expect.measure), |measure| measure.label.clone());
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = theme::TIGHT;
            let room = egui::vec2(ui.available_width() - 120.0 - BUTTON_ROOM, ui.spacing().interact_size.y);
            ui.allocate_ui(room, |ui| {
                ui.set_min_width(room.x);
                ui.add(egui::Label::new(&name).truncate())
            });
            let taken = TAKES.iter().find(|(take, _)| *take == expect.take).map_or("", |(_, label)| label);
            let list = ComboBox::from_id_salt(("take", index)).width(112.0).selected_text(taken).show_ui(ui, |ui| {
                TAKES.into_iter().for_each(|(take, label)| _ = ui.selectable_value(&mut expect.take, take, label));
            });
            list.response.accessible_name(format!("Value of {name}"));
            removed = removed.or(remove_button(ui, &format!("Stop showing {name}")).then_some(index));
        });
    }
    if let Some(index) = removed {
        step.expected.remove(index);
    }
    let add = ui.add_enabled(!measures.is_empty(), IconButton::new(Icon::Plus, "Add a measurement").low());
    let add = add.on_hover_text("Show a measured value with the answer.");
    crate::ui::buttons::menu(&add.on_disabled_hover_text("Try the step first, so that its scene is running.")).show(
        |ui| {
            for measure in
                measures.into_iter().filter(|measure| measure.scale != Scale::Unplotted || measure.charted.is_some())
            {
                if ui.button(&measure.label).on_hover_text(measure.help).clicked() {
                    step.expected.push(Expect::shown(measure.key));
                }
            }
        },
    );
}
