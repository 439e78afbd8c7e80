// For the picture only: carries the time since a crest left the open sea along the waves' direction,
// at the speed of their crests. Lines of equal time are then crests that bend as the waves do.

#include "sims/coast/cells.wgsl"

// Over rock and land the count goes on slowly, so that crests close again behind a breakwater.
const SLOWEST = 2.0;

@group(0) @binding(5) var<storage, read> speeds: array<vec2f>;
@group(0) @binding(8) var<storage, read> waves: array<Waves>;
@group(0) @binding(15) var<storage, read> travel: array<f32>;
@group(0) @binding(16) var<storage, read_write> next_travel: array<f32>;

@compute @workgroup_size(THREADS)
fn move_crests(thread: Thread) {
    let place = place_of(thread);
    if !is_on_grid(place) {
        return;
    }
    let index = cell_index(vec2u(place));
    let way = heading(waves[index].angle, settings.onshore);
    let speed = max(speeds[index].y, min(SLOWEST, 0.4 * min(domain.cell.x, domain.cell.y) / max(now.dt, 1e-9)));
    let upwind = place - vec2i(sign(way));
    let earlier = vec2(travel[index_near(vec2(upwind.x, place.y))], travel[index_near(vec2(place.x, upwind.y))]);
    // Beyond an end, crests are straight.
    let moved = select(speed * abs(way) * (travel[index] - earlier) / domain.cell, way * way, vec2u(upwind) >= domain.size);
    next_travel[index] = travel[index] + now.dt * (1.0 - moved.x - moved.y);
    if ends_at(place)[SEA] {
        let along = 1u - SEA / 2u;
        let straight = way[along] * (f32(place[along]) - 0.5 * f32(domain.size[along])) * domain.cell[along] / speed;
        next_travel[index] = mix(travel[index], straight, min(0.5 * now.dt / now.period, 1.0));
    }
}
