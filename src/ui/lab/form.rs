//! What to sweep, as the user fills it in.

use egui::{ComboBox, DragValue, Grid, RichText, TextEdit, Ui};

use crate::Result;
use crate::bench::{Conditions, Experiment, Method, Plan, Sweep};
use crate::error::bad_input;
use crate::scene::{Kind, Param, Scene, Value};
use crate::ui::{fonts, theme, units};
use crate::words::width_by_height;

const OWN_SWEEP: &str = "My own sweep of the open scene";

pub(super) struct Form {
    /// The ready experiment that it was filled in from, which has its own scene.
    pub(super) experiment: Option<Experiment>,
    experiment_plan: Option<Plan>,
    /// Each key with its values as typed.
    sweeps: Vec<(String, String)>,
    method: Method,
    is_drawn: bool,
    size: String,
}

impl Default for Form {
    fn default() -> Self {
        let method =
            Method { warm_up: Method::WARM_UP, steps: 100, repeats: 3, render: None, budget: Some(20.0), fit: false };
        Self {
            experiment: None,
            experiment_plan: None,
            sweeps: Vec::new(),
            method,
            is_drawn: false,
            size: "1920x1080".into(),
        }
    }
}

/// Values to start from: every word, or some numbers round the present one.
fn suggestions(param: &Param, present: &Value) -> String {
    let words: Vec<String> = match (&param.kind, present.as_number()) {
        (Kind::Switch, _) => vec!["false".into(), "true".into()],
        (Kind::Choice(choices), _) => choices.iter().map(|choice| choice.name.to_owned()).collect(),
        (Kind::Whole(_), Some(0.0)) => vec!["0".into(), "500".into(), "1000".into()],
        (_, Some(number)) if number != 0.0 => {
            [0.25, 0.5, 1.0, 2.0, 4.0].map(|factor| (factor * number).to_string()).to_vec()
        }
        _ => vec![present.to_string()],
    };
    words.into_iter().filter(|word| param.parse(word, ".".as_ref()).is_ok()).collect::<Vec<_>>().join(", ")
}

impl Form {
    fn filled_in_from(experiment: &Experiment) -> Result<Self> {
        let plan = experiment.plan()?;
        let mut form = Self {
            experiment: Some(experiment.clone()),
            sweeps: plan.sweeps.iter().map(|sweep| (sweep.key.clone(), sweep.values.join(", "))).collect(),
            method: plan.method.clone(),
            ..Self::default()
        };
        form.size = plan.method.render.map_or(form.size, |[width, height]| format!("{width}x{height}"));
        Ok(Self { experiment_plan: Some(plan), ..form })
    }

    fn sweeps_drawing(&self) -> bool {
        self.sweeps.iter().any(|(key, _)| key == "render")
    }

    pub(super) fn plan(&self, open_scene: &Scene) -> Result<Plan> {
        let size = || {
            width_by_height(&self.size, 1..=u32::MAX).ok_or_else(|| {
                bad_input!("the picture's size cannot be \"{}\". Write it in pixels, such as 1920x1080", self.size)
            })
        };
        let method =
            Method { render: (self.is_drawn || self.sweeps_drawing()).then(size).transpose()?, ..self.method.clone() };
        let sweeps = self.sweeps.iter().map(|(key, list)| Sweep::new(key, list)).collect();
        Ok(match &self.experiment_plan {
            // Typed over, the values may no longer rise.
            Some(plan) => {
                Plan { rising: plan.rising.clone().filter(|_| sweeps == plan.sweeps), sweeps, method, ..plan.clone() }
            }
            None => Plan::new(open_scene.clone(), sweeps, method),
        })
    }

    pub(super) fn show(&mut self, ui: &mut Ui, experiments: &[Experiment], open_scene: &Scene) {
        self.show_experiments(ui, experiments);
        let about = self
            .experiment
            .as_ref()
            .map_or("Add the parameters to vary. Every combination of their values is timed.", |chosen| &chosen.about);
        ui.label(RichText::new(about).weak());
        ui.separator();
        let scene = self.experiment_plan.as_ref().map_or(open_scene, |plan| &plan.scene).clone();
        self.show_sweeps(ui, &scene);
        ui.separator();
        theme::outline_fields(ui);
        Grid::new("method").num_columns(2).min_col_width(130.0).show(ui, |ui| self.show_method(ui));
    }

    fn show_experiments(&mut self, ui: &mut Ui, experiments: &[Experiment]) {
        let mut chosen = self.experiment.as_ref();
        let list = ComboBox::from_id_salt("experiment").width(ui.available_width()).height(500.0).truncate();
        let list = list.selected_text(chosen.map_or(OWN_SWEEP, |chosen| &chosen.title)).show_ui(ui, |ui| {
            ui.selectable_value(&mut chosen, None, OWN_SWEEP);
            for family in experiments.chunk_by(|a, b| a.simulation == b.simulation) {
                let title = crate::sims::entry(family[0].simulation).map_or("", |entry| entry.title);
                ui.label(RichText::new(title).small().weak());
                for experiment in family {
                    ui.selectable_value(&mut chosen, Some(experiment), &experiment.title)
                        .on_hover_text(&experiment.about);
                }
            }
        });
        list.response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::ComboBox, true, "Experiment"));
        list.response.on_hover_text("Choose a ready experiment, and change it if you like.");
        if chosen != self.experiment.as_ref() {
            let chosen = chosen.cloned();
            self.choose(chosen.as_ref());
        }
    }

    /// Fills the form in from a ready experiment, or empties it.
    pub(super) fn choose(&mut self, experiment: Option<&Experiment>) {
        *self = experiment.and_then(|chosen| Self::filled_in_from(chosen).ok()).unwrap_or_default();
    }

    fn show_sweeps(&mut self, ui: &mut Ui, scene: &Scene) {
        let conditions = Conditions::declared().iter().map(|param| (param, &param.default));
        let keys: Vec<(&Param, &Value)> =
            scene.settings.iter().filter(|(param, _)| param.group.is_some()).chain(conditions).collect();
        self.sweeps.retain_mut(|(key, list)| {
            // The open scene may now be of another simulation.
            let Some((param, _)) = keys.iter().find(|(param, _)| param.key == key) else { return false };
            let unit =
                crate::sims::entry(scene.simulation()).map(|entry| units::unit_of(param, entry)).unwrap_or_default();
            let heading = ui.horizontal(|ui| {
                let label = ui.label(fonts::bold_text(units::label_of(param), fonts::BODY));
                let label = label.on_hover_text(format!("{} Its key is {}.", param.help, param.key));
                ui.label(RichText::new(&unit).weak());
                let right = egui::Layout::right_to_left(egui::Align::Center);
                let remove =
                    ui.with_layout(right, |ui| ui.small_button("Remove").on_hover_text("Stop varying this parameter."));
                (label.id, remove.inner.clicked())
            });
            let field = TextEdit::multiline(list).desired_rows(1).desired_width(f32::INFINITY).return_key(None);
            let help = format!("Values separated by commas. Each is {}.", param.accepts());
            ui.add(field.id_salt(param.key)).labelled_by(heading.inner.0).on_hover_text(help);
            !heading.inner.1
        });
        let list = ComboBox::from_id_salt("key")
            .selected_text("Add a parameter")
            .width(ui.available_width())
            .height(420.0)
            .show_ui(ui, |ui| {
                for (param, value) in &keys {
                    let is_swept = self.sweeps.iter().any(|(key, _)| key == param.key);
                    let name = match param.group {
                        Some(group) => format!("{group}: {}", units::label_of(param)),
                        None => units::label_of(param),
                    };
                    if !is_swept && ui.selectable_label(false, name).on_hover_text(param.help).clicked() {
                        self.sweeps.push((param.key.to_owned(), suggestions(param, value)));
                    }
                }
            });
        list.response
            .widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::ComboBox, true, "Add a parameter"));
        list.response.on_hover_text("Vary one more setting.");
    }

    fn show_method(&mut self, ui: &mut Ui) {
        let (sweeps_drawing, method) = (self.sweeps_drawing(), &mut self.method);
        theme::row(ui, "Warm-up steps", "Steps before each timed run.", |ui| {
            ui.add(DragValue::new(&mut method.warm_up).range(0..=1_000_000_000))
        });
        theme::row(ui, "Timed steps", "Steps in a timed run.", |ui| {
            ui.add(DragValue::new(&mut method.steps).range(1..=1_000_000_000))
        });
        theme::row(ui, "Repeats", "Timed runs of each point. The chart has their median and their range.", |ui| {
            ui.add(DragValue::new(&mut method.repeats).range(1..=1000))
        });
        theme::row(ui, "Time for a point", "A point that would take longer is skipped.", |ui| {
            ui.add(DragValue::new(method.budget.get_or_insert(20.0)).range(0.1..=1e6).suffix(" s"))
        });
        theme::row(
            ui,
            "Cut slow points",
            "A slow point takes fewer steps and repeats, so that it need not be skipped. It then has a time, but no measurements.",
            |ui| ui.checkbox(&mut method.fit, ""),
        );
        if !sweeps_drawing {
            theme::row(
                ui,
                "Draw every step",
                "Count the drawing in a step's time. It never waits for the screen.",
                |ui| ui.checkbox(&mut self.is_drawn, ""),
            );
        }
        if sweeps_drawing || self.is_drawn {
            theme::row(ui, "Picture size", "The pixels that a drawn step makes.", |ui| {
                ui.add(TextEdit::singleline(&mut self.size).desired_width(96.0))
            });
        }
    }
}
