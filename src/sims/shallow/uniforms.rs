//! The Rust halves of the structs in `flow.wgsl`.

use glam::Vec2;

use crate::gpu::shader_struct;

shader_struct! {
    pub(super) struct Flow {
        sides: [u32; 4],
        first_row: [u32; 4],
        last_row: [u32; 4],
        still_level: [f32; 4],
        lowest_bed: [f32; 4],
        steepest: Vec2,
        courant: f32,
        friction: f32,
        rain: f32,
        speed_limit: f32,
        _padding: [u32; 2],
    }
}

shader_struct! {
    pub(super) struct Step {
        drives: [[f32; 4]; 3],
        dt: f32,
        rain: f32,
        end_time: f32,
        launch: u32,
        number: u32,
        rain_owed: f32,
        spreading: Vec2,
    }
}
