//! A challenge: keep the buildings dry until a given time, by moving no more earth than the budget allows.

mod fixed;
mod params;
#[cfg(test)]
mod tests;

use glam::DVec2;
use serde::{Deserialize, Serialize};

pub(crate) use self::fixed::fix_challenge;
use self::fixed::{Changes, edit_line};
pub(crate) use self::params::ChallengeKeys;
use super::edits::{EditedTerrain, Form, ROCK, SHAPE, Shape};
use super::terrain::grid::Grid;
use crate::Result;
use crate::error::bad_input;
use crate::scene::{Edit, Scene};
use crate::sims::{Challenge, Verdict};
use crate::words::rounded;

/// Rock costs as if it were at least this many metres thick. Otherwise a thin skin of it would guard a dune for free.
const THINNEST_ROCK: f64 = 1.0;
/// A challenge is measured this often, whatever the scene's `series_interval`, so that a loss is seen at once.
pub(crate) const STEPS_BETWEEN_READINGS: u64 = 10;

/// Where and how the player may build.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    /// The south-west and north-east corners, in metres. With `None` the player may build anywhere.
    pub(crate) corners: Option<[DVec2; 2]>,
    pub(crate) wall_width: Option<f64>,
}

impl Site {
    /// The nearest place that is on the site.
    pub(crate) fn nearest(&self, place: DVec2) -> DVec2 {
        self.corners.map_or(place, |[low, high]| place.clamp(low, high))
    }
}

/// What has happened in a run that its present scene does not show. It is saved with the state, so rewinding takes
/// back a broken rule together with its effect on the water.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Record {
    has_started: bool,
    /// The cubic metres that the player has moved. Once the run has started, removing a wall gives nothing back.
    spent: f64,
    /// The first rule that was broken, in words.
    broken_rule: Option<String>,
    /// The time and the count of the latest measurement. Neither changes after the challenge has ended.
    time: f64,
    flooded: u32,
    /// The result, once the time is up.
    result: Option<(Verdict, String)>,
}

/// Judges a run of a challenge.
pub(crate) struct Referee {
    goal: String,
    until: f64,
    budget: f64,
    may_flood: u32,
    fixed: String,
    buildings: u32,
    pub(crate) site: Site,
    pub(crate) record: Record,
}

impl Referee {
    /// Returns `None` if the scene is not a challenge.
    pub(crate) fn new(scene: &Scene, edited: &EditedTerrain) -> Result<Option<Self>> {
        let keys = ChallengeKeys::read(&scene.settings);
        let (goal, until, budget) = match (keys.goal, keys.until, keys.budget) {
            (None, None, None) => return Ok(None),
            (Some(goal), Some(until), Some(budget)) => (goal, until, budget),
            _ => {
                return Err(bad_input!(
                    "a challenge needs challenge.goal, challenge.until and challenge.budget. Give all three"
                ));
            }
        };
        let corners = match keys.site.map(|points| edited.grid.path_in_metres(&points)).as_deref() {
            None => None,
            Some(&[one, other]) => Some([one.min(other), one.max(other)]),
            Some(_) => return Err(bad_input!("challenge.site takes two opposite corners, as [[x, y], [x, y]]")),
        };
        let mut referee = Self {
            goal,
            until,
            budget,
            may_flood: keys.may_flood,
            fixed: keys.fixed.unwrap_or_default(),
            buildings: edited.buildings.len() as u32,
            site: Site { corners, wall_width: keys.wall_width },
            record: Record::default(),
        };
        referee.review(scene, edited, 0.0);
        if referee.buildings == 0 && referee.record.broken_rule.is_none() {
            return Err(bad_input!(
                "a challenge needs buildings to save. Add a [[building]], or set terrain.houses = \"buildings\" on land that has houses"
            ));
        }
        Ok(Some(referee))
    }

    /// Checks a scene that has just been applied. `raised` is the volume by which the change has raised the bed.
    pub(crate) fn review(&mut self, scene: &Scene, edited: &EditedTerrain, raised: f64) {
        if self.record.result.is_some() {
            return;
        }
        let changes = Changes::new(scene, &self.fixed);
        let standing = cost(&changes.added, edited);
        self.record.spent = if self.record.has_started { standing.max(self.record.spent + raised) } else { standing };
        if self.record.broken_rule.is_none() {
            self.record.broken_rule = self.broken_rule(&changes, &edited.grid);
        }
    }

    fn broken_rule(&self, changes: &Changes<'_>, grid: &Grid) -> Option<String> {
        if let Some(param) = changes.key {
            let name =
                if param.label == param.key { param.key.into() } else { format!("{} ({})", param.label, param.key) };
            return Some(format!("{name} was changed, which the challenge does not allow. Put it back, and restart."));
        }
        if changes.lacks_an_edit {
            return Some(
                "Something that belongs to the challenge was changed or removed. Put it back, and restart.".into(),
            );
        }
        let fault = changes.added.iter().find_map(|edit| self.fault_of(edit, grid))?;
        Some(format!("{fault}. Remove what breaks this rule, and restart."))
    }

    /// The rule that one of the player's edits breaks, if it breaks any.
    fn fault_of(&self, edit: &Edit, grid: &Grid) -> Option<String> {
        let only_moves_earth = |shape: &Shape| {
            shape.form == Form::Line && shape.level.is_none() && shape.manning.is_none() && shape.inflow.is_none()
        };
        let Some(shape) = shape_of(edit).filter(only_moves_earth) else {
            return Some("Only lines of earth or rock may be built or dug in this challenge".into());
        };
        // A tool rounds its coordinates, which may move a point just off the site.
        let is_off_site = |&place: &DVec2| self.site.nearest(place).distance(place) > 0.05 * grid.cell.max_element();
        if shape.path(grid).is_ok_and(|path| path.iter().any(is_off_site)) {
            return Some("Everything must be built inside the marked line".into());
        }
        let least = self.site.wall_width.filter(|&least| shape.width < Some(least))?;
        Some(format!("Everything that is built must be at least {least} m wide"))
    }

    /// Whether an edit is part of the challenge, so that the player may not change it.
    pub(crate) fn has_fixed(&self, edit: &Edit) -> bool {
        let line = edit_line(edit);
        self.fixed.lines().any(|fixed| fixed == line)
    }

    pub(crate) fn note_step(&mut self) {
        self.record.has_started = true;
    }

    /// Takes in a measurement. The first one at or after the time limit decides the challenge for good.
    pub(crate) fn note_reading(&mut self, flooded: u32, time: f64) {
        if self.record.result.is_some() {
            return;
        }
        self.record.flooded = self.record.flooded.max(flooded);
        // The GPU's clock counts in ticks, so it may stop a hair before the limit.
        let is_over = time >= self.until * (1.0 - 1e-6) - 1e-9;
        self.record.time = if is_over { self.until } else { time };
        if is_over {
            let (dry, spent) = (self.buildings.saturating_sub(self.record.flooded), rounded(self.record.spent));
            let won = format!("{dry} of {} buildings stayed dry, with {spent} m³ built.", self.buildings);
            self.record.result = Some(self.why_lost().map_or((Verdict::Won, won), |reason| (Verdict::Lost, reason)));
        }
    }

    fn why_lost(&self) -> Option<String> {
        let Record { spent, flooded, broken_rule, .. } = &self.record;
        if broken_rule.is_some() {
            broken_rule.clone()
        } else if *spent > self.budget {
            let [spent, budget] = [*spent, self.budget].map(rounded);
            Some(format!("{spent} m³ was built, and the budget is {budget} m³. Build less, and restart."))
        } else if *flooded > self.may_flood {
            Some(format!("{flooded} of {} buildings flooded, and {}.", self.buildings, self.allowance()))
        } else {
            None
        }
    }

    fn allowance(&self) -> String {
        if self.may_flood == 0 {
            "no building may flood".into()
        } else {
            format!("at most {} may flood", self.may_flood)
        }
    }

    pub(crate) fn standing(&self) -> Challenge {
        let undecided = || {
            (Verdict::Undecided, format!("The challenge lasts {} s, and {}.", rounded(self.until), self.allowance()))
        };
        let lost = || self.why_lost().map(|reason| (Verdict::Lost, reason));
        let (verdict, reason) = self.record.result.clone().or_else(lost).unwrap_or_else(undecided);
        Challenge {
            goal: self.goal.clone(),
            verdict,
            reason,
            budget: self.budget,
            spent: self.record.spent,
            unit: "m³",
            buildings: self.buildings,
            buildings_flooded: self.record.flooded,
            may_flood: self.may_flood,
            time_limit: self.until,
            time_left: self.until - self.record.time,
        }
    }
}

fn shape_of(edit: &Edit) -> Option<Shape> {
    [SHAPE.name, ROCK.name].contains(&edit.kind).then(|| Shape::read(&edit.settings))
}

/// The cubic metres that these edits have moved.
fn cost(edits: &[&Edit], edited: &EditedTerrain) -> f64 {
    let mut unpaid: Vec<_> = edited.shapes.iter().zip(&edited.earthworks).collect();
    let mut total = 0.0;
    for (edit, shape) in edits.iter().filter_map(|edit| Some((edit, shape_of(edit)?))) {
        // Each shape is paid for once, even if another is just like it.
        let Some(index) = unpaid.iter().position(|((own, _), _)| *own == shape) else { continue };
        let ((_, cover), earthwork) = unpaid.remove(index);
        let area = cover.len() as f64 * edited.grid.cell.element_product();
        total += earthwork.volume.max(if edit.kind == ROCK.name { THINNEST_ROCK * area } else { 0.0 });
    }
    total
}
