//! The benchmark lab's panels: the form or the list of runs on the left, and the experiments or a chart on the right.

mod board;
mod experiments;
mod export;
mod form;
mod runs;

use egui::{ProgressBar, RichText, Ui};
use lucide_icons::Icon;

use self::board::Board;
use self::form::Form;
use super::buttons::{self, IconButton};
use super::shortcuts::{Action, Hint};
use super::{messages, theme};
use crate::Result;
use crate::bench::{self, Experiment, Job};
use crate::session::{ChartChange, Request, Session, SweepOrder, Sweeps};

const FORM_WIDTH: f32 = 360.0;

pub(super) struct Lab {
    experiments: Vec<Experiment>,
    form: Form,
    board: Board,
    /// Whether the list of runs is shown in place of the form.
    shows_runs: bool,
    /// Whether a chart has the whole window.
    is_panel_hidden: bool,
    /// The run that was charted in the last frame in which no sweep was running.
    last_charted: Option<usize>,
}

impl Lab {
    pub(super) fn new() -> Result<Self> {
        Ok(Self {
            experiments: bench::experiments()?,
            form: Form::default(),
            board: Board::default(),
            shows_runs: false,
            is_panel_hidden: false,
            last_charted: None,
        })
    }

    /// Has the chart drawn again, for a renderer that has not seen it.
    pub(super) fn forget_chart(&mut self) {
        self.board = Board::default();
    }

    pub(super) fn show(&mut self, ui: &mut Ui, session: &Session, requests: &mut Vec<Request>) {
        let sweeps = &session.workspace.sweeps;
        // A narrow window has no room for both the panel and a chart.
        if sweeps.job().is_none() && std::mem::replace(&mut self.last_charted, sweeps.chosen) != sweeps.chosen {
            self.is_panel_hidden = theme::width(ui) == theme::Width::Narrow;
        }
        if !self.is_panel_hidden || sweeps.chosen.is_none() {
            self.show_panel(ui, session, requests);
        }
        egui::CentralPanel::default().show(ui, |ui| {
            let (area, simulation) = (ui.max_rect(), session.playback().scene().simulation());
            if sweeps.chosen.is_some() {
                self.board.show(
                    ui,
                    sweeps,
                    &mut self.is_panel_hidden,
                    session.gpu.limits.max_texture_dimension_2d,
                    requests,
                );
            } else if let Some(chosen) =
                experiments::show(ui, &self.experiments, self.form.experiment.as_ref(), simulation)
            {
                self.form.choose(Some(chosen));
                self.shows_runs = false;
            }
            messages::show(ui, session, requests, area);
        });
    }

    fn show_panel(&mut self, ui: &mut Ui, session: &Session, requests: &mut Vec<Request>) {
        let sweeps = &session.workspace.sweeps;
        egui::Panel::left("lab form").resizable(false).exact_size(FORM_WIDTH).show(ui, |ui| {
            egui::Panel::bottom("lab run").resizable(false).frame(egui::Frame::NONE).show(ui, |ui| {
                ui.add_space(8.0);
                match sweeps.job() {
                    Some(job) => show_progress(ui, job, requests),
                    None => self.show_starters(ui, session, requests),
                }
                ui.add_space(8.0);
            });
            ui.add_space(8.0);
            ui.add_enabled_ui(sweeps.job().is_none(), |ui| {
                ui.horizontal(|ui| {
                    if ui
                        .add(IconButton::new(Icon::ChevronLeft, "Back to the scene").framed())
                        .hint("It is just as you left it.", Action::Lab)
                        .clicked()
                    {
                        requests.push(Request::ShowLab(false));
                    }
                    ui.heading("Benchmark lab");
                });
            });
            self.show_tabs(ui, sweeps, requests);
            if self.shows_runs {
                runs::show(ui, sweeps, requests);
            } else {
                let (form, scene) = (egui::ScrollArea::vertical().auto_shrink(false), session.playback().scene());
                form.show(ui, |ui| {
                    ui.add_enabled_ui(sweeps.job().is_none(), |ui| self.form.show(ui, &self.experiments, scene))
                });
            }
        });
    }

    fn show_tabs(&mut self, ui: &mut Ui, sweeps: &Sweeps, requests: &mut Vec<Request>) {
        let runs = format!("Runs ({})", sweeps.runs.len());
        ui.horizontal(|ui| {
            buttons::tab_strip(ui, |ui| {
                for (shows_runs, icon, label) in [(false, Icon::Settings2, "Set up"), (true, Icon::List, runs.as_str())]
                {
                    if ui.add(IconButton::new(icon, label).selected(self.shows_runs == shows_runs)).clicked() {
                        self.shows_runs = shows_runs;
                    }
                }
            });
            if sweeps.chosen.is_some() {
                let cards = ui.add_enabled(sweeps.job().is_none(), IconButton::new(Icon::LayoutGrid, "Experiments"));
                if cards.on_hover_text("Choose another experiment. This chart stays among the runs.").clicked() {
                    requests.push(Request::ChangeChart(ChartChange::Choose(None)));
                }
            }
        });
    }

    fn show_starters(&self, ui: &mut Ui, session: &Session, requests: &mut Vec<Request>) {
        let simulation =
            self.form.experiment.as_ref().map_or(session.playback().scene().simulation(), |chosen| chosen.simulation);
        let has_experiments = self.experiments.iter().any(|experiment| experiment.simulation == simulation);
        ui.horizontal(|ui| {
            let run = ui.add(IconButton::new(Icon::Play, "Run the sweep").primary());
            if run.on_hover_text("Time every combination, and save the results in your documents folder.").clicked() {
                requests.push(self.order(session).map_or_else(Request::Refuse, Request::StartSweep));
            }
            let report = ui.add_enabled(has_experiments, egui::Button::new(format!("Write the {simulation} report")).min_size([0.0, 30.0].into()));
            let help = "Run all its ready experiments, for about five minutes, and write their charts and tables to your documents folder.";
            if report.on_hover_text(help).clicked() {
                requests.push(Request::StartReport(simulation));
            }
        });
    }

    fn order(&self, session: &Session) -> Result<Box<SweepOrder>> {
        let experiment = self.form.experiment.as_ref();
        Ok(Box::new(SweepOrder {
            plan: self.form.plan(session.playback().scene())?,
            name: experiment.map_or_else(|| session.open.name() + " sweep", |experiment| experiment.name.clone()),
        }))
    }
}

fn show_progress(ui: &mut Ui, job: &Job, requests: &mut Vec<Request>) {
    ui.add(egui::Label::new(RichText::new(job.doing()).small().weak()).truncate());
    let left =
        job.time_left().map(|left| format!(", about {} left", indicatif::HumanDuration(left))).unwrap_or_default();
    let bar = ProgressBar::new(job.progress() as f32).text(format!("{:.0}%{left}", 100.0 * job.progress()));
    let cancel = ui.horizontal(|ui| {
        ui.add(bar.desired_width(ui.available_width() - 72.0));
        ui.button("Cancel").on_hover_text("Stop, and keep the points that are finished.")
    });
    if cancel.inner.clicked() {
        requests.push(Request::CancelSweep);
    }
}
