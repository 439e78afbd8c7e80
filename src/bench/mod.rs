//! Benchmarks: sweeps over any keys of any simulation, their results and their charts.

mod chart;
mod measure;
mod results;

use std::collections::HashSet;

pub(crate) use measure::{Method, measure};
pub(crate) use results::{Results, Row, Timing};

use crate::Result;
use crate::error::bad_input;
use crate::scene::Scene;

/// One key and the values that it takes in turn.
#[derive(Clone, Debug)]
pub(crate) struct Sweep {
    pub(crate) key: String,
    pub(crate) values: Vec<String>,
}

/// One combination of the swept values, and the scene that has them.
pub(crate) struct Point {
    pub(crate) values: Vec<String>,
    pub(crate) scene: Scene,
}

/// Every combination, the last sweep varying fastest. A bad key or value is refused before any runs.
/// `fixed` are the keys already set in `scene`, which a swept size must not undo.
pub(crate) fn points(scene: &Scene, fixed: &[(String, String)], sweeps: &[Sweep]) -> Result<Vec<Point>> {
    let mut seen = HashSet::new();
    if let Some(again) = sweeps.iter().find(|sweep| !seen.insert(sweep.key.to_lowercase())) {
        return Err(bad_input!("{} is swept twice. Give all its values in one --sweep", again.key));
    }
    let extend = |combinations: Vec<Vec<String>>, sweep: &Sweep| {
        combinations
            .iter()
            .flat_map(|first| {
                sweep.values.iter().map(move |value| [first.as_slice(), std::slice::from_ref(value)].concat())
            })
            .collect()
    };
    let point = |typed: Vec<String>| {
        let mut scene = scene.clone();
        let swept = sweeps.iter().zip(&typed).map(|(sweep, value)| (sweep.key.as_str(), value.as_str()));
        scene.set_all(fixed.iter().map(|(key, value)| (key.as_str(), value.as_str())).chain(swept))?;
        let values =
            sweeps.iter().map(|sweep| Ok(scene.settings.get(&sweep.key)?.1.to_string())).collect::<Result<_>>()?;
        Ok(Point { values, scene })
    };
    sweeps.iter().fold(vec![Vec::new()], extend).into_iter().map(point).collect()
}
