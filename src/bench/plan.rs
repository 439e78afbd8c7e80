//! What to time, and how.

use std::collections::HashSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::chart::Look;
use crate::Result;
use crate::error::bad_input;
use crate::scene::{Param, Scene, Settings, params};
use crate::words::grouped;

const MOST_POINTS: usize = 100_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Method {
    pub(crate) warm_up: u64,
    pub(crate) steps: u64,
    pub(crate) repeats: u32,
    /// The size of the picture that is drawn after each step, if steps are drawn.
    pub(crate) render: Option<[u32; 2]>,
    /// The seconds that one point may take.
    pub(crate) budget: Option<f64>,
    /// Whether a slow point takes fewer steps and repeats to fit its budget, instead of being skipped.
    #[serde(default)]
    pub(crate) fit: bool,
}

impl Method {
    pub(crate) const WARM_UP: u64 = 10;
    pub(crate) const PICTURE: [u32; 2] = [1920, 1080];
}

params! {
    /// What can be swept besides a scene's keys.
    pub(crate) struct Conditions {
        render: bool = Param::switch("render", false).label("Drawing")
            .naming(&[("false", "Without drawing"), ("true", "With drawing")]).help("Whether every step is also drawn."),
        start_step: u32 = Param::whole("start_step", 0, 0..=1_000_000_000).label("Start at step")
            .help("How far the scene runs before it is timed."),
    }
}

/// One key and the values that it takes in turn.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Sweep {
    pub(crate) key: String,
    pub(crate) values: Vec<String>,
}

impl Sweep {
    /// `list` is separated by commas. A comma inside brackets is part of a value.
    pub(crate) fn new(key: &str, list: &str) -> Self {
        let mut depth = 0;
        let is_separator = |character| {
            depth += i32::from(character == '[') - i32::from(character == ']');
            depth == 0 && matches!(character, ',' | ';')
        };
        let values = list.split(is_separator).map(str::trim).filter(|value| !value.is_empty()).map(str::to_owned);
        Self { key: key.trim().to_lowercase(), values: values.collect() }
    }
}

impl TryFrom<String> for Sweep {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let sweep = text.split_once('=').map(|(key, list)| Self::new(key, list));
        sweep.filter(|sweep| !sweep.values.is_empty()).ok_or("write it as KEY=A,B,C")
    }
}

/// A key that grows as a root of a swept key, starting from the values that the two have in the scene. A world whose
/// width grows as the cube root of its boids keeps its density.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Growth {
    key: String,
    with: String,
    root: u32,
}

impl Growth {
    fn apply(&self, original: &Scene, point: &mut Scene) -> Result<()> {
        let number = |scene: &Scene, key: &str| {
            scene
                .settings
                .get(key)?
                .1
                .as_number()
                .ok_or_else(|| bad_input!("{key} is no number, so nothing can grow with it"))
        };
        let ratio = number(point, &self.with)? / number(original, &self.with)?;
        point.set(&self.key, &(number(original, &self.key)? * ratio.powf(1.0 / f64::from(self.root))).to_string())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub(crate) title: Option<String>,
    pub(crate) scene: Scene,
    /// The keys that the user has set in `scene`. Sweeping the scene's size must not override them.
    pub(crate) fixed: Vec<(String, String)>,
    pub(crate) sweeps: Vec<Sweep>,
    pub(crate) method: Method,
    /// Keys that apply only during the run-up to `start_step`, so that a faster variant can do the run-up for a slow
    /// one.
    pub(crate) run_up_with: Vec<(String, String)>,
    /// A key whose later values take longer. Once one value has been too slow, the later ones are skipped.
    pub(crate) rising: Option<String>,
    pub(crate) growth: Option<Growth>,
    /// How its results are charted at first.
    pub(crate) look: Look,
}

/// One combination of the swept values.
#[derive(Clone, Debug)]
pub(super) struct Point {
    pub(super) values: Vec<String>,
    pub(super) scene: Scene,
    /// The scene that is used during the run-up to `start_step`.
    pub(super) run_up: Scene,
    pub(super) start_step: u64,
    pub(super) picture: Option<[u32; 2]>,
}

pub(super) fn pairs(assignments: &[(String, String)]) -> impl Iterator<Item = (&str, &str)> {
    assignments.iter().map(|(key, value)| (key.as_str(), value.as_str()))
}

impl Plan {
    pub(crate) fn new(scene: Scene, sweeps: Vec<Sweep>, method: Method) -> Self {
        Self {
            title: None,
            scene,
            fixed: Vec::new(),
            sweeps,
            method,
            run_up_with: Vec::new(),
            rising: None,
            growth: None,
            look: Look::default(),
        }
    }

    /// Returns the values of every point, or an error if a key or a value is invalid.
    pub(crate) fn check(&self) -> Result<Vec<Vec<String>>> {
        Ok(self.points()?.into_iter().map(|point| point.values).collect())
    }

    /// Every combination, the last sweep varying fastest.
    pub(super) fn points(&self) -> Result<Vec<Point>> {
        let mut seen = HashSet::new();
        if let Some(again) = self.sweeps.iter().find(|sweep| !seen.insert(&sweep.key)) {
            return Err(bad_input!("{} is swept twice. Give all its values in one sweep", again.key));
        }
        if let Some(empty) = self.sweeps.iter().find(|sweep| sweep.values.is_empty()) {
            return Err(bad_input!("{} has no values. List some, separated by commas", empty.key));
        }
        let count = self.sweeps.iter().fold(1usize, |count, sweep| count.saturating_mul(sweep.values.len()));
        if count > MOST_POINTS {
            return Err(bad_input!("that makes more than {} points. Sweep fewer values", grouped(MOST_POINTS as u64)));
        }
        let combination = |mut number: usize| {
            let mut chosen = Vec::new();
            for sweep in self.sweeps.iter().rev() {
                chosen.insert(0, (sweep.key.as_str(), sweep.values[number % sweep.values.len()].as_str()));
                number /= sweep.values.len();
            }
            chosen
        };
        (0..count).map(|number| self.point(&combination(number))).collect()
    }

    fn point(&self, chosen: &[(&str, &str)]) -> Result<Point> {
        let is_condition = |key: &str| Conditions::declared().iter().any(|param| param.key == key);
        let (mut scene, mut conditions) = (self.scene.clone(), Settings::defaults(Conditions::declared()));
        conditions.set("render", &self.method.render.is_some().to_string(), Path::new("."))?;
        scene.set_all(pairs(&self.fixed).chain(chosen.iter().copied().filter(|(key, _)| !is_condition(key))))?;
        if let Some(growth) = &self.growth {
            growth.apply(&self.scene, &mut scene)?;
        }
        let mut values = Vec::new();
        for &(key, value) in chosen {
            if is_condition(key) {
                conditions.set(key, value, Path::new("."))?;
            }
            values.push(if is_condition(key) { &conditions } else { &scene.settings }.get(key)?.1.to_string());
        }
        let mut run_up = scene.clone();
        run_up.set_all(pairs(&self.run_up_with))?;
        let Conditions { render, start_step } = Conditions::read(&conditions);
        let picture = render.then_some(self.method.render.unwrap_or(Method::PICTURE));
        Ok(Point { values, scene, run_up, start_step: start_step.into(), picture })
    }
}
