// Finds where a ray meets the boat, and shades it. The boat is a hull and a cabin, which are both convex solids.

#include "sims/shallow/view/houses.wgsl"

const HULL = 0u;
const CABIN = 1u;
// The height of the deck above the water, in half lengths of the boat.
const DECK = 0.17;

// The height at which the boat floats. Its own weight lowers the water beneath it, so it follows the water abeam.
fn waterline_of(own: Boat) -> f32 {
    let abeam = 0.6 * own.length * vec2(-own.heading.y, own.heading.x);
    let nodes = look.stretch.xy / look.spacing;
    return min(heights_at(vec2i((own.place + abeam) * nodes)).y, heights_at(vec2i((own.place - abeam) * nodes)).y);
}

// A vector in the boat's own coordinates: forwards, to port and up, in half lengths.
fn in_boat_axes(own: Boat, vector: vec3f) -> vec3f {
    return vec3(dot(vector.xy, own.heading), dot(vector.xy, vec2(-own.heading.y, own.heading.x)), vector.z) * (2.0 / own.length);
}

fn from_middle(own: Boat, point: vec3f) -> vec3f {
    return in_boat_axes(own, point - vec3(own.place * look.stretch.xy, waterline_of(own)));
}

// The hit's `normal` is in the boat's own coordinates. Its distance is NEVER unless it is under `limit`.
fn trace_boat(origin: vec3f, direction: vec3f, limit: f32) -> HouseHit {
    let own = boat_afloat();
    let start = from_middle(own, origin);
    let exact = in_boat_axes(own, direction);
    let way = select(exact, vec3(1e-9), abs(exact) < vec3(1e-9));
    var hull = through_box(start, 1.0 / way, vec3(-0.85, -0.4, -0.5), vec3(1.1, 0.4, DECK));
    for (var port = -1.0; port < 2.0; port += 2.0) {
        hull = under_plane(hull, start, way, vec3(-0.09, port, -0.25), 0.31);
        hull = under_plane(hull, start, way, vec3(0.14, port, -0.25), 0.33);
        hull = under_plane(hull, start, way, vec3(0.45, port, -0.3), 0.47);
        hull = under_plane(hull, start, way, vec3(0.95, port, -0.5), 0.9);
    }
    var cabin = through_box(start, 1.0 / way, vec3(-0.35, -0.21, DECK), vec3(0.45, 0.21, DECK + 0.24));
    cabin = under_plane(cabin, start, way, vec3(1.0, 0.0, 0.7), 0.45 + 0.7 * DECK);
    let hit = nearer(nearer(HouseHit(limit, 0u, HULL, vec3(0.0)), hull, 0u, HULL), cabin, 0u, CABIN);
    return HouseHit(select(NEVER, hit.distance, hit.distance < limit), 0u, hit.part, hit.normal);
}

fn boat_light(point: vec3f, hit: HouseHit) -> vec3f {
    let own = boat_afloat();
    let at = from_middle(own, point);
    let facing = normalize(hit.normal);
    let is_top = facing.z > 0.9;
    var colour = select(vec3(0.62, 0.04, 0.02), vec3(0.7), at.z > DECK - 0.05);
    if hit.part == CABIN {
        colour = select(vec3(0.72), vec3(0.02, 0.05, 0.09), !is_top && abs(at.z - DECK - 0.14) < 0.055);
    } else if is_top {
        colour = vec3(0.46, 0.27, 0.11) * (0.9 + 0.1 * cos(110.0 * at.y));
    }
    let normal = vec3(facing.x * own.heading + facing.y * vec2(-own.heading.y, own.heading.x), facing.z);
    return colour * daylight_on(normal, vec2(1.0, 1.3));
}
