//! The Rust halves of the structs in `flow.wgsl`, `pour.wgsl` and `touch.wgsl`.

use glam::Vec2;

use crate::gpu::shader_struct;

shader_struct! {
    pub(crate) struct Flow {
        sides: [u32; 4],
        first_row: [u32; 4],
        last_row: [u32; 4],
        datum: [f32; 4],
        still_level: [f32; 4],
        lowest_bed: [f32; 4],
        steepest: Vec2,
        courant: f32,
        manning: f32,
        rain: f32,
        pouring: f32,
        speed_limit: f32,
        time_scale: f32,
        filling: f32,
        first_rain_row: u32,
        last_rain_row: u32,
        _padding: u32,
    }
}

shader_struct! {
    pub(crate) struct Step {
        drives: [[f32; 4]; 3],
        dt: f32,
        rain: f32,
        end_time: f32,
        launch: u32,
        number: u32,
        damping: f32,
        spreading: Vec2,
        pace: Vec2,
        crossing_speed: Vec2,
        quarter_pace: Vec2,
        quarter_pace_gravity: Vec2,
        friction: f32,
        root_gravity: f32,
        half_gravity: f32,
        _padding: u32,
    }
}

shader_struct! {
    /// Water that flows into one cell, as the metres per second by which it raises the cell.
    pub(crate) struct Inflow {
        cell: u32,
        steady: f32,
        swing: f32,
        frequency: f32,
    }
}

shader_struct! {
    /// A change to one cell.
    pub(crate) struct Touch {
        cell: u32,
        bed: f32,
        manning: f32,
        fill: f32,
        added: f32,
    }
}
