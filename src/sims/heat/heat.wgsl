// Heat spreads over a square plate whose opposite edges are joined:
//
//     T += rate * (west + east + south + north - 4 T)

#include "gpu/thread.wgsl"
#include "render/camera.wgsl"

const CELLS_A_GROUP = 64u;

struct Plate {
    side: u32,
    rate: f32,
}

@group(0) @binding(0) var<uniform> plate: Plate;
@group(0) @binding(1) var<storage, read> now: array<f32>;
@group(0) @binding(2) var<storage, read_write> next: array<f32>;

fn temperature(x: u32, y: u32) -> f32 {
    return now[y % plate.side * plate.side + x % plate.side];
}

@compute @workgroup_size(CELLS_A_GROUP)
fn conduct(thread: Thread) {
    let cell = thread_index(thread, CELLS_A_GROUP);
    if cell >= plate.side * plate.side {
        return;
    }
    let x = cell % plate.side + plate.side;
    let y = cell / plate.side + plate.side;
    let around = temperature(x - 1u, y) + temperature(x + 1u, y) + temperature(x, y - 1u) + temperature(x, y + 1u);
    next[cell] = now[cell] + plate.rate * (around - 4.0 * now[cell]);
}

// The picture: the plate lies at z = 0, from -1 to 1. It is orange where it is warm, and blue where it is cold.
fn behind_splats(pixel: vec2f, backdrop: vec3f) -> vec3f {
    let ray = ray_through(pixel);
    let distance = -camera.eye.z / ray.z;
    let place = (camera.eye + distance * ray).xy;
    if !(distance > 0.0 && all(abs(place) < vec2(1.0))) {
        return backdrop;
    }
    let cell = vec2u(0.5 * (place + 1.0) * f32(plate.side));
    let warmth = temperature(cell.x, cell.y);
    return abs(warmth) * select(vec3(0.05, 0.3, 1.0), vec3(1.0, 0.3, 0.05), warmth > 0.0);
}
