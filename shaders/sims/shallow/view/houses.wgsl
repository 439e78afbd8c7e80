// Finds where a ray meets a house, and shades it. Houses are exact solids, so they stay sharp on any grid.
//
// A ray walks through the plots that it crosses (see `plots.wgsl`). A ray that misses their bounding box, as most do,
// costs only that one test.

#include "sims/shallow/view/land.wgsl"
#include "sims/shallow/view/plots.wgsl"

// A software driver works through both sides of every branch, so a scene without houses leaves their code out.
override HAS_HOUSES: bool;
override HAS_OUTLINES: bool;

const BODY = 0u;
const ATTIC = 1u;
const CHIMNEY = 2u;
// The parts of a house with an outline. Each of its walls is FIRST_WALL plus that wall's number.
const FLAT_ROOF = 3u;
const FIRST_WALL = 4u;

// The height of a storey of such a house, in metres.
const STOREY = 3.0;

struct HouseHit {
    distance: f32,
    number: u32,
    part: u32,
    // The normal, in the house's own coordinates unless the house has an outline. It is not of unit length.
    normal: vec3f,
}

// The stretch of a ray that is inside a convex solid, and the normal where it enters.
struct Passage {
    normal: vec3f,
    enters: f32,
    leaves: f32,
}

fn through_box(start: vec3f, slowness: vec3f, low: vec3f, high: vec3f) -> Passage {
    let entries = min((low - start) * slowness, (high - start) * slowness);
    let exits = max((low - start) * slowness, (high - start) * slowness);
    let enters = max(max(entries.x, entries.y), entries.z);
    return Passage(-sign(slowness) * vec3f(entries == vec3(enters)), enters, min(min(exits.x, exits.y), exits.z));
}

// Keeps the part of a passage in which a point's dot product with `normal` is at most `offset`.
fn under_plane(passage: Passage, start: vec3f, way: vec3f, normal: vec3f, offset: f32) -> Passage {
    let rate = dot(way, normal);
    let distance = (offset - dot(start, normal)) / select(rate, 1e-9, abs(rate) < 1e-9);
    if rate > -1e-9 {
        return Passage(passage.normal, passage.enters, min(passage.leaves, distance));
    }
    return Passage(select(passage.normal, normal, distance > passage.enters), max(passage.enters, distance), passage.leaves);
}

fn nearer(hit: HouseHit, passage: Passage, number: u32, part: u32) -> HouseHit {
    if passage.enters > 0.0 && passage.enters <= passage.leaves && passage.enters < hit.distance {
        return HouseHit(passage.enters, number, part, passage.normal);
    }
    return hit;
}

// Returns the nearer of `so_far` and the ray's meeting with one house.
fn meet_house(so_far: HouseHit, number: u32, origin: vec3f, direction: vec3f) -> HouseHit {
    let shell = shell_of(number);
    let start = turned(shell, origin - shell.origin);
    let way = turned(shell, direction);
    let slowness = 1.0 / way;
    let eaves = shell.half + OVERHANG * shell.half.y * vec2(0.4, 1.0);
    let ridge = PITCH * eaves.y;

    let body = through_box(start, slowness, vec3(-shell.half, -shell.to_base), vec3(shell.half, 0.0));
    var attic = through_box(start, slowness, vec3(-eaves, 0.0), vec3(eaves, ridge));
    attic = under_plane(attic, start, way, vec3(0.0, PITCH, 1.0), ridge);
    attic = under_plane(attic, start, way, vec3(0.0, -PITCH, 1.0), ridge);
    let flue = shell.half * vec2(0.5, 0.25);
    let thickness = 0.1 * shell.half.y;
    let chimney = through_box(start, slowness, vec3(flue - thickness, 0.0), vec3(flue + thickness, ridge + CHIMNEY_RISE * shell.half.y));
    return nearer(nearer(nearer(so_far, body, number, BODY), attic, number, ATTIC), chimney, number, CHIMNEY);
}

// The same for a house with an outline, which is a prism with a flat roof.
fn meet_outline(so_far: HouseHit, number: u32, origin: vec3f, direction: vec3f) -> HouseHit {
    let house = houses[number];
    let low = vec3(house.low, house.base - look.datum) * look.stretch;
    let high = vec3(house.high, house.eaves - look.datum) * look.stretch;
    let bounds = through_box(origin, 1.0 / direction, low, high);
    if max(bounds.enters, 0.0) > min(bounds.leaves, so_far.distance) {
        return so_far;
    }
    var hit = so_far;
    let to_roof = (high.z - origin.z) / direction.z;
    var is_on_roof = false;
    for (var wall = house.walls.x; wall < house.walls.y; wall++) {
        let ends = wall_ends(wall);
        is_on_roof = is_on_roof != is_west_of(origin.xy + to_roof * direction.xy, ends);
        let along = ends.zw - ends.xy;
        let facing = cross_2d(direction.xy, along);
        // The distance along the ray (x), and the share of the way along the wall (y), at which the two cross.
        let crossing = vec2(cross_2d(ends.xy - origin.xy, along), cross_2d(ends.xy - origin.xy, direction.xy)) / select(facing, 1e-12, facing == 0.0);
        let z = origin.z + crossing.x * direction.z;
        if crossing.x > 0.0 && crossing.x < hit.distance && crossing.y >= 0.0 && crossing.y <= 1.0 && z >= low.z && z <= high.z {
            hit = HouseHit(crossing.x, number, FIRST_WALL + wall, sign(facing) * vec3(-along.y, along.x, 0.0));
        }
    }
    if is_on_roof && to_roof > 0.0 && to_roof < hit.distance {
        return HouseHit(to_roof, number, FLAT_ROOF, vec3(0.0, 0.0, 1.0));
    }
    return hit;
}

// The first house on a ray. The distance is `limit` if there is none before it. No component of `direction` may be zero.
fn trace_houses(origin: vec3f, direction: vec3f, limit: f32) -> HouseHit {
    var hit = HouseHit(limit, 0u, BODY, vec3(0.0));
    if !HAS_HOUSES {
        return hit;
    }
    let town = through_box(origin, 1.0 / direction, look.town_low, look.town_high);
    let enters = max(town.enters, 0.0);
    if enters > min(town.leaves, limit) {
        return hit;
    }
    let side = (look.town_high.xy - look.town_low.xy) / vec2f(look.plot_counts);
    let start = (origin.xy - look.town_low.xy) / side;
    let way = direction.xy / side;
    let last = vec2i(look.plot_counts) - 1;
    var plot = clamp(vec2i(start + enters * way), vec2(0), last);
    var gone = enters;
    while gone <= min(town.leaves, hit.distance) && all(plot >= vec2(0)) && all(plot <= last) {
        let index = u32(plot.y) * look.plot_counts.x + u32(plot.x);
        for (var entry = plots[index]; entry < plots[index + 1u]; entry++) {
            if HAS_OUTLINES && has_outline(plots[entry]) {
                hit = meet_outline(hit, plots[entry], origin, direction);
            } else {
                hit = meet_house(hit, plots[entry], origin, direction);
            }
        }
        let borders = (vec2f(plot) + vec2f(way > vec2(0.0)) - start) / way;
        gone = min(borders.x, borders.y);
        let onwards = select(vec2(-1), vec2(1), way > vec2(0.0));
        plot += select(vec2(0, onwards.y), vec2(onwards.x, 0), borders.x < borders.y);
    }
    return hit;
}

// 0 where a house hides the sun from a point, and otherwise 1.
fn sun_past_houses(point: vec3f) -> f32 {
    return f32(trace_houses(point + 2e-5 * look.span * SUN, SUN, NEVER).distance == NEVER);
}

// The share of a pixel that lies within `half` of the origin. `blur` is the pixel's width.
fn within(place: vec2f, half: vec2f, blur: f32) -> f32 {
    let shares = saturate(0.5 + (half - abs(place)) / blur);
    return shares.x * shares.y;
}

// A wall with a row of windows on each storey. A long wall has a door in its middle bay.
fn wall_colour(shell: Shell, place: vec3f, is_long: bool, plaster: vec3f, footprint: f32) -> vec3f {
    let rise = place.z + shell.to_floor;
    if rise < 0.0 {
        return mix(vec3(0.20, 0.19, 0.17), plaster, 0.25);
    }
    let storey = shell.to_floor / max(round(shell.to_floor / (0.8 * shell.half.y)), 1.0);
    let half = select(shell.half.y, shell.half.x, is_long);
    let bay = 2.0 * half / select(2.0, 2.0 * max(floor(half / (0.85 * storey)), 1.0) + 1.0, is_long);
    let along = select(place.y, place.x, is_long);
    let size = min(bay, storey);
    var spot = (fract(vec2((along + half) / bay, rise / storey)) - vec2(0.5, 0.52)) * vec2(bay, storey);
    var opening = size * vec2(0.19, 0.2);
    var filling = vec3(0.025, 0.045, 0.075);
    if is_long && abs(along) < 0.5 * bay && rise < storey {
        spot.y = rise - 0.35 * storey;
        opening = vec2(0.17 * size, 0.35 * storey);
        filling = vec3(0.13, 0.055, 0.025);
    } else {
        let bars = saturate(0.5 + (0.012 * size - min(abs(spot.x), abs(spot.y))) / footprint);
        filling = mix(filling, plaster, bars * saturate(0.024 * size / footprint));
    }
    let framed = mix(plaster, 0.55 * plaster, within(spot, opening + 0.035 * size, footprint));
    // Windows that are smaller than a pixel would only flicker.
    return mix(plaster, mix(framed, filling, within(spot, opening, footprint)), smoothstep(0.15, 0.5, opening.x / footprint));
}

// One wall of an outline is drawn as the long wall of a house of its own.
fn outline_wall_colour(house: Shell, point: vec3f, wall: u32, plaster: vec3f, footprint: f32) -> vec3f {
    let ends = wall_ends(wall);
    let storey = STOREY * look.stretch.z;
    var shell = house;
    shell.half = vec2(0.5 * distance(ends.xy, ends.zw), storey / 0.8);
    let place = vec3(distance(point.xy, ends.xy) - shell.half.x, 0.0, point.z - house.origin.z);
    return select(plaster, wall_colour(shell, place, true, plaster, footprint), shell.half.x > 0.7 * storey);
}

// `sun` is the share of the sunlight that arrives.
fn house_light(point: vec3f, hit: HouseHit, sun: f32, footprint: f32) -> vec3f {
    let shell = shell_of(hit.number);
    let place = turned(shell, point - shell.origin);
    let is_flooded = damage[1u + hit.number] != 0u;
    let tint = fract(vec2(0.618034, 0.754878) * f32(hit.number % 1024u));
    let plaster = select(mix(vec3(0.66, 0.64, 0.60), vec3(0.66, 0.56, 0.38), tint.x * tint.x), FLOODED_WALL, is_flooded);
    let slates = select(mix(vec3(0.075, 0.095, 0.135), vec3(0.15, 0.155, 0.17), tint.y), FLOODED_ROOF, is_flooded);

    var colour = 0.5 * plaster;
    var normal = turned(shell, hit.normal);
    if HAS_OUTLINES && hit.part >= FLAT_ROOF {
        normal = hit.normal;
        if hit.part == FLAT_ROOF {
            // Red tiles in a photograph are dulled, so that they are not taken for a flooded roof.
            let photographed = drape_albedo(point.xy, footprint, 1.6 * slates);
            colour = select(mix(photographed, photographed.ggg, 0.5), slates, is_flooded);
        } else {
            colour = outline_wall_colour(shell, point, hit.part - FIRST_WALL, plaster, footprint);
        }
    } else if hit.part == BODY {
        colour = wall_colour(shell, place, hit.normal.y != 0.0, plaster, footprint);
    } else if hit.part == ATTIC && hit.normal.x != 0.0 {
        // A gable is wall, with a round window and with the edge of the roof above it.
        let under_roof = PITCH * ((1.0 + OVERHANG) * shell.half.y - abs(place.y)) - place.z;
        let window = saturate(0.5 + (0.11 * shell.half.y - distance(place.yz, vec2(0.0, 0.3 * shell.half.y))) / footprint);
        colour = mix(mix(plaster, vec3(0.03, 0.05, 0.08), window), 0.7 * slates, saturate(0.5 + (0.08 * shell.half.y - under_roof) / footprint));
    } else if hit.part == ATTIC {
        let course = 0.12 * shell.half.y;
        let rows = (fract(abs(place.y) / course) - 0.5) * smoothstep(1.5, 4.0, course / footprint);
        colour = slates * (1.0 + 0.35 * rows);
    }
    let daylight = daylight_on(normalize(normal), vec2(sun, 1.25));
    // A flooded house glows a little, so that it stands out on its shaded side too.
    return colour * select(daylight + 0.12, 0.55 * daylight + 0.45, is_flooded);
}
