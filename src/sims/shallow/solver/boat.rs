//! A boat that sails on the water and leaves a wake. Mirrors `waves/boat.wgsl`.

use std::mem::offset_of;

use glam::Vec2;

use super::Solver;
use crate::Result;
use crate::gpu::{Dispatch, Source, shader_struct};

/// The bytes at the start of a [`Boat`] that the GPU changes.
pub(super) const STATE_BYTES: usize = offset_of!(Boat, goal);

shader_struct! {
    pub(crate) struct Boat {
        place: Vec2,
        heading: Vec2,
        speed: f32,
        immersion: f32,
        goal: Vec2,
        is_steered: u32,
        cruising_speed: f32,
        length: f32,
        draught: f32,
        margins: [f32; 4],
    }
}

/// The boat that a scene asks for. Whatever is `None` is chosen to suit the grid and the water.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Hull {
    pub(crate) length: Option<f32>,
    pub(crate) draught: Option<f32>,
    pub(crate) speed: Option<f32>,
}

pub(super) struct Sailing {
    /// Where the pointer is leading the boat.
    goal: Option<Vec2>,
    /// The dispatches that move the boat and push the water, for each parity.
    sail: [Dispatch; 2],
    push: [Dispatch; 2],
}

impl Solver {
    /// The boat's settings, if one is afloat. Its position and its motion are known only on the GPU.
    pub(crate) fn boat(&self) -> Option<Boat> {
        let (goal, hull, gravity) = (self.sailing.as_ref()?.goal, self.method.hull, self.method.gravity);
        let (cell, depth) = (self.domain.cell, self.usual_depth() as f32);
        let span = (self.domain.size.as_vec2() * cell).max_element();
        let length = hull.length.unwrap_or((0.04 * span).max(14.0 * cell.max_element())).min(span);
        let zone_width = |side: usize| self.zones[side].as_ref().map_or(0.0, |zone| zone.width as f32 * cell[side / 2]);
        Some(Boat {
            goal: goal.unwrap_or_default(),
            is_steered: goal.is_some().into(),
            cruising_speed: hull.speed.unwrap_or(0.45 * (gravity * length).sqrt()),
            length,
            draught: hull.draught.unwrap_or((0.05 * length).min(0.25 * depth)),
            margins: std::array::from_fn(|side| 0.5 * zone_width(side)),
            ..Boat::default()
        })
    }

    /// Puts a boat on the water at rest, or with `None` takes it away. The second vector is the way that it points.
    pub(crate) fn launch(&mut self, at: Option<[Vec2; 2]>) -> Result<()> {
        let (gpu, source) = (&self.gpu, Source::new("sims/shallow/waves/sail.wgsl"));
        let bound = |entry| self.for_each_parity(|bindings| gpu.kernel(&source, entry)?.bind(gpu, "boat", &bindings));
        let sailing = |_| -> Result<Sailing> { Ok(Sailing { goal: None, sail: bound("sail")?, push: bound("push")? }) };
        self.sailing = at.map(sailing).transpose()?;
        let [place, heading] = at.unwrap_or_default();
        self.gpu.write(&self.buffers.boat, &Boat { place, heading, ..Boat::default() });
        self.write_helm();
        Ok(())
    }

    /// Has the boat make for a place, or with `None` find its own way.
    pub(crate) fn steer(&mut self, goal: Option<Vec2>) {
        if let Some(sailing) = &mut self.sailing {
            sailing.goal = goal;
            self.write_helm();
        }
    }

    /// Sends the boat's settings to the GPU, and leaves its motion as it is.
    pub(super) fn write_helm(&mut self) {
        let (Some(boat), Some(sailing)) = (self.boat(), &mut self.sailing) else { return };
        let cells = ((boat.length / self.domain.cell).as_uvec2() + 5).min(self.domain.size).element_product();
        sailing.push = sailing.push.clone().map(|push| push.threads(cells));
        self.gpu.queue.write_buffer(&self.buffers.boat, STATE_BYTES as u64, &bytemuck::bytes_of(&boat)[STATE_BYTES..]);
    }

    /// Waits for the boat's position and motion.
    pub(crate) fn read_boat(&self) -> Result<Boat> {
        Ok(self.gpu.read(&self.buffers.boat, 1)?[0])
    }
}

impl Sailing {
    pub(super) fn passes(&self, parity: usize) -> [&Dispatch; 2] {
        [&self.sail[parity], &self.push[parity]]
    }
}
