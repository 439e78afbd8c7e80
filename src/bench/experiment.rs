//! Ready-made experiments, from the files in `assets/experiments`. Each file is named after its simulation.

use include_dir::{Dir, include_dir};
use serde::Deserialize;

use super::chart::{Look, Quantity};
use super::plan::{Growth, Method, Plan, Sweep, pairs};
use crate::Result;
use crate::error::{bad_input, failure};
use crate::scene::Scene;
use crate::words::nearest;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/experiments");

/// The size of the picture in experiments that draw. It fits a laptop's screen.
const PICTURE: [u32; 2] = [1280, 720];
/// The seconds that a point may take when it is not part of a report, which has a time limit of its own.
const BUDGET: f64 = 6.0;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Experiment {
    pub(crate) name: String,
    #[serde(skip)]
    pub(crate) simulation: &'static str,
    pub(crate) title: String,
    /// The question that it answers, if it is one of the three that the course sets.
    pub(crate) question: Option<String>,
    /// A description of what is varied and what is held constant. It does not give away the result.
    pub(crate) about: String,
    pub(crate) scene: String,
    #[serde(default)]
    pub(super) set: Vec<(String, String)>,
    pub(super) sweep: Vec<Sweep>,
    #[serde(default)]
    pub(super) run_up_with: Vec<(String, String)>,
    rising: Option<String>,
    growth: Option<Growth>,
    steps: u64,
    repeats: u32,
    /// The quantity of its main chart.
    shows: Quantity,
}

#[derive(Deserialize)]
struct File {
    experiment: Vec<Experiment>,
}

pub(crate) fn experiments() -> Result<Vec<Experiment>> {
    let mut all = Vec::new();
    for simulation in crate::sims::REGISTRY.iter().map(|entry| entry.schema.simulation) {
        let Some(text) = FILES.get_file(format!("{simulation}.toml")).and_then(|file| file.contents_utf8()) else {
            continue;
        };
        let file: File = toml::from_str(text).map_err(|cause| failure!("the experiments of {simulation}: {cause}"))?;
        all.extend(file.experiment.into_iter().map(|experiment| Experiment { simulation, ..experiment }));
    }
    Ok(all)
}

impl Experiment {
    /// The experiments that have these names, or that belong to simulations with these names.
    pub(crate) fn named(names: &[String]) -> Result<Vec<Self>> {
        let all = experiments()?;
        let answers_to = |experiment: &Self, name: &String| {
            [&experiment.name, experiment.simulation].iter().any(|own| own.eq_ignore_ascii_case(name))
        };
        if let Some(unknown) = names.iter().find(|name| !all.iter().any(|experiment| answers_to(experiment, name))) {
            let likely =
                nearest(unknown, all.iter().flat_map(|experiment| [experiment.name.as_str(), experiment.simulation]));
            return Err(bad_input!(
                "there is no experiment \"{unknown}\". Did you mean \"{}\"? `shoal report --list` shows them",
                likely.unwrap_or_default()
            ));
        }
        Ok(all.into_iter().filter(|experiment| names.iter().any(|name| answers_to(experiment, name))).collect())
    }

    pub(crate) fn plan(&self) -> Result<Plan> {
        let mut scene = Scene::open(&self.scene)?;
        scene.set_all(pairs(&self.set))?;
        let render = self.sweep.iter().any(|sweep| sweep.key == "render").then_some(PICTURE);
        let method = Method {
            warm_up: Method::WARM_UP,
            steps: self.steps,
            repeats: self.repeats,
            render,
            budget: Some(BUDGET),
            fit: true,
        };
        Ok(Plan {
            title: Some(self.title.clone()),
            fixed: self.set.clone(),
            run_up_with: self.run_up_with.clone(),
            rising: self.rising.clone(),
            growth: self.growth.clone(),
            look: self.look(),
            ..Plan::new(scene, self.sweep.clone(), method)
        })
    }

    pub(super) fn look(&self) -> Look {
        Look { quantity: self.shows.clone(), ..Look::default() }
    }
}
