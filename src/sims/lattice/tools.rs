//! What the pointer does. Everything is drawn on the slice.

use glam::Vec3;

use super::geometry::stroke::{Axis, RAKE, STROKE};
use crate::Result;
use crate::render::Ray;
use crate::scene::{Choices, Edit, Param, Value, params};
use crate::sims::Tool;

const ERASE_TOOL: &str = "erase";
pub(super) const RAKE_TOOL: &str = "rake";

pub(super) const TOOLS: &[Tool] = &[
    Tool { id: "paint", label: "Paint", help: "Drag on the slice to make solids.", held: true, reach: None },
    Tool { id: ERASE_TOOL, label: "Erase", help: "Drag on the slice to clear solids.", held: true, reach: None },
    Tool {
        id: RAKE_TOOL,
        label: "Rake",
        help: "Drag a line on the slice for the smoke or the streamlines to start from.",
        held: true,
        reach: None,
    },
];

params! {
    pub(super) struct Brush {
        radius: f32 = Param::number("brush.radius", 0.04, 1e-3..=1.0).unit("heights").log_slider(0.01..=0.3)
            .control("Solids", "Brush").help("The radius that Paint and Erase reach, over the lattice's height."),
    }
}

/// The stroke under way.
#[derive(Default)]
pub(super) struct ToolState {
    points: Vec<[f64; 2]>,
}

impl ToolState {
    pub(super) fn let_go(&mut self) {
        self.points.clear();
    }

    /// Draws on the plane where `across` is `at`. `radius` is in cells.
    pub(super) fn draw(
        &mut self,
        tool: &str,
        ray: &Ray,
        (across, at): (Axis, f32),
        radius: f32,
        edits: &mut Vec<Edit>,
    ) -> Result<()> {
        let distance = (at - ray.origin[across as usize]) / ray.direction[across as usize];
        let hit: Vec3 = ray.at(distance);
        if !(distance > 0.0 && hit.abs().max_element() < 1e6) {
            return Ok(());
        }
        let point = across.others().map(|axis| (10.0 * f64::from(hit[axis])).round() / 10.0);
        if self
            .points
            .last()
            .is_some_and(|last| (last[0] - point[0]).hypot(last[1] - point[1]) < 0.5 * f64::from(radius))
        {
            return Ok(());
        }
        let is_rake = tool == RAKE_TOOL;
        if is_rake {
            self.points.truncate(1);
            edits.retain(|edit| edit.kind != RAKE.name);
        } else if !self.points.is_empty() {
            edits.pop_if(|edit| edit.kind == STROKE.name);
        }
        self.points.push(point);
        let line = [
            ("points", Value::Points(self.points.clone())),
            ("across", Value::Choice(across.name())),
            ("at", Value::from_f32(at)),
        ];
        let radius = (10.0 * f64::from(radius)).round_ties_even() / 10.0;
        let brush = [("radius", Value::Number(radius)), ("erase", Value::Switch(tool == ERASE_TOOL))];
        edits.push(if is_rake { RAKE.with(line)? } else { STROKE.with(line.into_iter().chain(brush))? });
        Ok(())
    }
}
