// Draws the listed boids as lit meshes that beat their wings or tails.

#include "sims/boids/view/look.wgsl"

struct Bodies {
    arguments: vec4u,
    list: array<Body>,
}

@group(0) @binding(4) var<storage, read> bodies: Bodies;
// Triangles' corners: ahead, left, up, and how pale.
@group(0) @binding(5) var<storage, read> mesh: array<vec4f>;

struct Surface {
    @builtin(position) position: vec4f,
    @location(0) from_eye: vec3f,
    @location(1) colour: vec4f,
}

// The wave runs out along the wing, so the tip trails the wrist.
fn flap(point: vec3f, phase: f32) -> vec3f {
    let span = max(abs(point.y) - 0.08, 0.0);
    let angle = 0.12 + (0.45 + 0.35 * span) * sin(phase - 1.1 * span);
    return point + span * vec3(0.0, sign(point.y) * (cos(angle) - 1.0), sin(angle));
}

// The wave runs back along the body, and grows towards the tail.
fn swim(point: vec3f, phase: f32) -> vec3f {
    let back = 0.5 - 0.5 * point.x;
    return point + vec3(0.0, (0.03 + 0.26 * back * back) * sin(phase - 4.0 * back), 0.0);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Surface {
    let body = bodies.list[index / arrayLength(&mesh)];
    let corner = mesh[index % arrayLength(&mesh)];
    let size_and_phase = unpack2x16float(body.size_and_phase);
    let phase = TAU * size_and_phase.y;
    let posed = select(swim(corner.xyz, phase), flap(corner.xyz, phase), look.creature == BIRD);

    let left = across(body.heading);
    let position = body.position + look.size * size_and_phase.x * (mat3x3(body.heading, left, cross(body.heading, left)) * posed);
    let colour = unpack4x8unorm(body.colour);
    return Surface(to_clip(to_view(position)), position - camera.eye, vec4(colour.rgb * colour.rgb * corner.w, colour.a));
}

@fragment
fn fragment(surface: Surface) -> @location(0) vec4f {
    // Each facet is flat, and is lit on the side that faces the eye.
    let to_eye = -normalize(surface.from_eye);
    let facet = unit(cross(unit(dpdx(surface.from_eye)), unit(dpdy(surface.from_eye))));
    let normal = select(-facet, facet, dot(facet, to_eye) > 0.0);
    // Wings and fins are thin, so some light comes through them.
    let facing = dot(normal, key_light());
    let diffuse = 0.55 + 0.65 * max(facing, -0.4 * facing);
    let sheen = 0.06 * pow(saturate(dot(normal, normalize(to_eye + key_light()))), 24.0);
    return vec4(mix(max(surface.colour.rgb, vec3(0.0)) * diffuse + sheen, look.haze, saturate(surface.colour.a)), 1.0);
}
