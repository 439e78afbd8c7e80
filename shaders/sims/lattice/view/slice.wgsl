// Draws the slice in false colour, with the solids that it cuts.

#include "render/camera.wgsl"
#include "sims/lattice/view/fields.wgsl"

struct Spot {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Spot {
    let corner = index - 2u * u32(index > 2u);
    let across = abs(look.facing);
    let position = look.size * (f32(corner & 1u) * across.yzx + f32(corner >> 1u) * across.zxy) + look.slice * look.facing;
    return Spot(to_clip(to_view(position)), position);
}

@fragment
fn fragment(spot: Spot) -> @location(0) vec4f {
    let solid = solidity_at(spot.position) - 0.5;
    let covered = saturate(0.5 + solid / max(fwidth(solid), 1e-6));
    // A darker rim sets a solid off against any colour.
    let stone = STONE * mix(0.7, 1.25, smoothstep(0.0, 0.4, solid));
    return vec4(mix(select(false_colour(spot.position), vec3(0.003, 0.004, 0.008), look.shown == NOTHING), stone, covered), 1.0);
}
