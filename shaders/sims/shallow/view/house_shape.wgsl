// The shape of a house as it is drawn: four walls, a pitched roof whose ridge runs along the longer side, and a chimney.

#include "sims/shallow/house.wgsl"
#include "sims/shallow/view/look.wgsl"

// The slope of a roof. It is not stretched with the heights. `look.rs` leaves room for the roof.
const PITCH = 0.75;
// How far the roof reaches beyond the walls, as a share of half the house's shorter side. `plots.rs` leaves room for it.
const OVERHANG = 0.13;
// How far the chimney stands above the ridge, in the same measure.
const CHIMNEY_RISE = 0.15;

// The number of flooded buildings, and then 1 or 0 for each building. See `assess_damage.wgsl`.
@group(0) @binding(41) var<storage, read> damage: array<u32>;

// A house in its own coordinates, whose origin is in the middle of the eaves and whose x runs along the ridge.
struct Shell {
    origin: vec3f,
    is_turned: bool,
    // Half of the length along the ridge, and half of the width across it.
    half: vec2f,
    // How far the floor and the base are below the eaves.
    to_floor: f32,
    to_base: f32,
}

fn shell_of(number: u32) -> Shell {
    let house = houses[number];
    let half = 0.5 * (house.high - house.low) * look.stretch.xy;
    let origin = vec3(0.5 * (house.low + house.high), house.eaves - look.datum) * look.stretch;
    let drops = (house.eaves - vec2(house.floor, house.base)) * look.stretch.z;
    return Shell(origin, half.y > half.x, vec2(max(half.x, half.y), min(half.x, half.y)), drops.x, drops.y);
}

// Takes a direction from the world's coordinates to a house's, or back.
fn turned(shell: Shell, direction: vec3f) -> vec3f {
    return select(direction, direction.yxz, shell.is_turned);
}
