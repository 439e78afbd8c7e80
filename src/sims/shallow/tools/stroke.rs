//! One use of a tool, and what it does to the land or the water.

use std::sync::Arc;

use glam::DVec2;

use super::picking::ToolContext;
use super::placing::{amount, crest_over, gauge, gauge_line, house, thrust};
use super::{Action, Brush};
use crate::Result;
use crate::scene::{Edit, EditKind, Value};
use crate::sims::shallow::challenge::Site;
use crate::sims::shallow::edits::{ROCK, SHAPE, near_path};
use crate::sims::shallow::instruments::SECTION;
use crate::sims::shallow::solver::uniforms::Touch;
use crate::sims::shallow::solver::waves::Medium;
use crate::sims::shallow::terrain::grid::{Grid, tidy};

/// The brush's radius as a share of its distance from the eye, so that it follows the zoom.
const REACH: f64 = 0.014;
/// Manning's n for mangroves or dense woodland.
const WOODLAND: f64 = 0.15;

/// One use of a tool, from when the button is pressed until it is released.
pub(super) struct Stroke {
    pub(super) action: Action,
    /// The bed as it was when the stroke began, so that a growing wall does not catch the pointer's ray.
    pub(super) bed: Arc<Vec<f32>>,
    /// The places that the pointer has passed. The last is where it is now.
    path: Vec<DVec2>,
    /// The brush's radius, and the height that suits it, in metres.
    pub(super) reach: f64,
    height: f64,
    /// The height above the ground of a wall that this stroke builds.
    wall_height: f64,
    strength: f64,
    /// The edit that this stroke has added to the scene so far.
    pub(super) placed: Option<Edit>,
}

impl Stroke {
    pub(super) fn new(action: Action, place: DVec2, distance: f32, context: &ToolContext<'_>, brush: &Brush) -> Self {
        let reach = (REACH * brush.size * f64::from(distance)).max(1.5 * context.edited.grid.cell.x);
        let height = 0.6 * brush.strength * REACH * f64::from(distance / context.frame.stretch.z);
        Self {
            action,
            bed: Arc::clone(&context.edited.bed),
            path: vec![place],
            reach,
            height,
            wall_height: brush.wall_height.unwrap_or(height) + context.depth(&context.edited.bed, place),
            strength: brush.strength,
            placed: None,
        }
    }

    /// Adds a place to the path. Points are kept only half a brush radius apart, so that a scene file stays readable.
    pub(super) fn extend(&mut self, place: DVec2) {
        if matches!(self.path[..], [.., kept, last] if kept.distance(last) < 0.5 * self.reach) {
            self.path.pop();
        }
        if self.path.last() != Some(&place) {
            self.path.push(place);
        }
    }

    pub(super) fn ends(&self) -> [DVec2; 2] {
        [self.path[0], self.path[self.path.len() - 1]]
    }

    /// The water's depth where the stroke started, or a guess if that was dry land.
    fn depth(&self, context: &ToolContext<'_>) -> f64 {
        let depth = context.depth(&self.bed, self.path[0]);
        if depth > 0.0 { depth } else { 0.3 * context.deep }
    }

    /// The discharge over a weir as wide as the brush, so that pouring looks alike at any scale.
    pub(super) fn discharge(&self, context: &ToolContext<'_>) -> f64 {
        2.0 * self.reach * (context.gravity * (0.25 * self.height).powi(3)).sqrt()
    }

    pub(super) fn splash(&self, context: &ToolContext<'_>) -> Vec<Touch> {
        let hollow = (1.5 * self.height).min(0.6 * self.strength * self.depth(context));
        let touch = |(cell, rise): (usize, f64)| Touch { added: rise as f32, ..context.edited.touch(cell) };
        splash(&context.edited.grid, self.path[0], 1.5 * self.reach, hollow).map(touch).collect()
    }

    /// The width in metres of a line that is this many radii of the brush wide, unless a challenge says otherwise.
    pub(super) fn line_width(&self, reaches: f64, context: &ToolContext<'_>) -> f64 {
        let width = tidy(reaches * self.reach, 0.1 * reaches * self.reach);
        match context.site.filter(|_| !self.action.only_measures()) {
            // The price of a wall in a challenge must not depend on the zoom.
            Some(Site { wall_width: Some(fixed), .. }) if self.action.builds_a_wall() => fixed,
            site => width.max(site.and_then(|site| site.wall_width).unwrap_or(0.0)),
        }
    }

    pub(super) fn edit(&self, context: &ToolContext<'_>) -> Result<Option<Edit>> {
        let (grid, ends) = (&context.edited.grid, self.ends());
        let ([from, to], length) = (ends.map(|end| grid.coordinates(end)), ends[0].distance(ends[1]));
        let height_of = |height: f64| Value::Number(tidy(height, 0.03 * self.height));
        let line_of = |kind: EditKind, path: &[DVec2], reaches: f64, keys: &[(&'static str, Value)]| {
            let width = self.line_width(reaches, context);
            let form =
                [("form", Value::Choice("line")), ("points", points(grid, path)), ("width", Value::Number(width))];
            kind.with(form.into_iter().chain(keys.iter().cloned()))
        };
        let line = |path: &[DVec2], reaches: f64, keys: &[(&'static str, Value)]| line_of(SHAPE, path, reaches, keys);
        let wall_top = || [("height", Value::Number(tidy(self.wall_height, 0.03 * self.wall_height).min(1e5)))];
        let clear_of_waves = || [("crest", crest_over(context, self.strength))];
        let circle = |times: f64| {
            let form =
                [("form", Value::Choice("circle")), ("centre", Value::Pair(from)), ("radius", amount(self.reach))];
            SHAPE.with(form.into_iter().chain([("inflow", amount(times * self.discharge(context)))]))
        };
        let soft = ("soft", Value::Switch(true));
        let reaches = self.action.width();
        Some(match self.action {
            Action::Stone | Action::Pour | Action::Drain | Action::Quake | Action::Boat => return Ok(None),
            Action::Section | Action::Discharge if length < self.reach => return Ok(None),
            Action::Raise | Action::Sand => line(&self.path, reaches, &[("raise", amount(self.height)), soft]),
            Action::Dig => line(&self.path, reaches, &[("raise", amount(-0.7 * self.height)), soft]),
            Action::Wall => line(&self.path, reaches, &wall_top()),
            Action::Seawall => line_of(ROCK, &self.path, reaches, &wall_top()),
            Action::Breakwater => line_of(ROCK, &self.path, reaches, &clear_of_waves()),
            Action::Groyne => line_of(ROCK, &ends, reaches, &clear_of_waves()),
            Action::Rock => line_of(ROCK, &self.path, reaches, &[("raise", amount(0.2 * self.height))]),
            Action::Break => {
                let beside = near_path(grid, &self.path[..1], 1.5 * self.reach, false)
                    .into_iter()
                    .map(|(cell, _)| self.bed[cell as usize]);
                line(&self.path, reaches, &[("cut", height_of(beside.fold(f32::INFINITY, f32::min).into()))])
            }
            Action::Roughen => line(&self.path, reaches, &[("manning", amount((WOODLAND * self.strength).min(1.0)))]),
            Action::Waves => {
                let (depth, wavelength) = (self.depth(context), (8.0 * self.reach).max(16.0 * grid.cell.x));
                let medium = Medium { gravity: context.gravity, depth, is_dispersive: context.is_dispersive };
                // A short wave feels only the water near the surface, and is as steep as it can be at a lower height.
                let celerity = medium.celerity(wavelength);
                let amplitude = (0.1 * self.strength * celerity * celerity / context.gravity).min(0.4 * self.height);
                // A line sends a wave each way. A point is treated as a line of half a wavelength.
                let inflow = 2.0 * celerity * amplitude * length.max(0.5 * wavelength).min(grid.extent().max_element());
                let path = &ends[..if length < self.reach { 1 } else { 2 }];
                line(
                    path,
                    0.4 * wavelength / self.reach,
                    &[("inflow", amount(inflow)), ("period", amount(wavelength / celerity)), soft],
                )
            }
            Action::House => house(context, ends[0], self.reach),
            Action::Spring => circle(0.25),
            Action::Outlet => circle(-1.0),
            Action::Gauge => gauge(context, ends[0], from),
            Action::Section => SECTION.with([("from", Value::Pair(from)), ("to", Value::Pair(to))]),
            Action::Discharge => gauge_line(context, ends),
        })
        .transpose()
    }

    pub(super) fn fault(&self, context: &ToolContext<'_>) -> Result<Edit> {
        let [start, end] = self.ends();
        let along =
            Some(end - start).filter(|along| along.length() > self.reach).unwrap_or(DVec2::Y * 16.0 * self.reach);
        // A thrust lifts the ground by about half its slip.
        thrust(
            &context.edited.grid,
            start.midpoint(end),
            along,
            2.0 * (0.25 * self.strength * context.deep).min(self.height),
        )
    }
}

fn points(grid: &Grid, path: &[DVec2]) -> Value {
    Value::Points(path.iter().map(|&place| grid.coordinates(place)).collect())
}

/// How far the splash of a stone lifts the water in each cell. It is a hollow with a raised rim, which together add no
/// water. If the grid can carry it, a second hollow of half the size lies within the first, and makes the shorter rings.
pub(crate) fn splash(grid: &Grid, middle: DVec2, radius: f64, hollow: f64) -> impl Iterator<Item = (usize, f64)> {
    // In a flume the rim is two banks and not a ring, so it must be higher.
    let rim = if grid.size.y == 1 { 2.0 } else { 1.0 };
    let inner_share = if radius > 7.0 * grid.cell.x { 0.35 } else { 0.0 };
    let shape = move |squared: f64| (rim * squared - 1.0) * (-squared).exp();
    let (grid, reach) = (*grid, grid.reach(3.5 * radius));
    grid.within(middle - reach, middle + reach).map(move |(cell, place)| {
        let squared = (grid.distance(place, middle) / radius).powi(2);
        (cell, hollow * ((1.0 - inner_share) * shape(squared) + inner_share * shape(4.0 * squared)))
    })
}
