// Draws smoke lines and streamlines, and the outline of the lattice. The lines start at nozzles along a segment that is
// called the rake, as in a wind tunnel. A smoke line is a chain of particles, called beads, that drift with the flow.

#include "gpu/maths.wgsl"
#include "gpu/thread.wgsl"
#include "render/add_segment.wgsl"
#include "sims/lattice/view/fields.wgsl"

const THREADS = 64u;
// The number of points along each streamline. Mirrored in `look.rs`.
const BEADS = 640u;
const GONE = -1e9;

// A ring buffer of beads for each line. A bead has its position in xyz, and in w the moves since it left the rake.
@group(0) @binding(16) var<storage, read_write> smoke: array<vec4f>;

fn is_free(position: vec3f) -> bool {
    return is_inside(position) && solidity_at(position) < 0.5;
}

fn nozzle(line: u32) -> vec3f {
    var position = mix(look.rake_start, look.rake_end, (f32(line) + 0.5) / f32(look.lines));
    position += look.rake_spread * (fract(0.618034 * f32(line)) - 0.5);
    // A scattered nozzle that falls inside a grain of rock is moved along x to the next pore.
    while any(look.rake_spread != vec3(0.0)) && is_inside(position) && solidity_at(position) > 0.2 {
        position.x += look.stride;
    }
    return position;
}

// The distance between beads, in cells, in a stream that has the flow's usual speed. Mirrored in `look.rs`.
fn bead_spacing() -> f32 {
    return max(1.6 * look.size.x / f32(BEADS), 0.8);
}

fn velocity_at(position: vec3f) -> vec3f {
    return motion_at(position).xyz * look.units.x;
}

// Adds a segment of a line. Lines on the slice are lifted slightly, so that the slice does not hide them.
fn add_thread(start: vec3f, end: vec3f, colour: vec4f) {
    let lift = look.facing * 0.002 * look.size.x * f32(is_flat() || look.shown != NOTHING);
    add_segment(start + lift, end + lift, 2.0, colour);
}

// Each thread moves one bead by the midpoint method. The oldest bead of each line starts again at its nozzle.
@compute @workgroup_size(THREADS)
fn drift(thread: Thread) {
    let index = thread_index(thread, THREADS);
    if index >= look.lines * BEADS {
        return;
    }
    var bead = smoke[index];
    if bead.w == 0.0 {
        bead = vec4(vec3(GONE), f32(BEADS - index % BEADS));
    }
    if bead.w >= f32(BEADS) {
        bead = vec4(nozzle(index / BEADS), 0.0);
    } else if is_inside(bead.xyz) {
        let middle = bead.xyz + 0.5 * look.smoke_steps * velocity_at(bead.xyz);
        bead += vec4(look.smoke_steps * velocity_at(middle), 0.0);
    }
    smoke[index] = bead + vec4(0.0, 0.0, 0.0, 1.0);
}

@compute @workgroup_size(THREADS)
fn draw_smoke(thread: Thread) {
    let index = thread_index(thread, THREADS);
    if index >= look.lines * BEADS {
        return;
    }
    let bead = smoke[index];
    let younger = smoke[index - index % BEADS + (index + 1u) % BEADS];
    let start = select(younger.xyz + look.smoke_age * velocity_at(younger.xyz), nozzle(index / BEADS), bead.w == 1.0);
    let end = bead.xyz + look.smoke_age * velocity_at(bead.xyz);
    // Smoke thins as it is drawn out, and as it ages.
    let stretch = distance(start, end) / (1.6 * bead_spacing());
    // A long piece that turns sharply from the next is a chord across a vortex, and not the path of the smoke.
    let older = smoke[index - index % BEADS + (index + BEADS - 1u) % BEADS];
    let turn = distance(unit(bead.xyz - younger.xyz), unit(older.xyz - bead.xyz));
    let is_between_beads = bead.w > 1.0 && older.w > bead.w && is_inside(older.xyz);
    let straying = select(0.0, stretch * turn, is_between_beads);
    let fading = (1.0 - smoothstep(4.0, 7.0, stretch)) * (1.0 - smoothstep(0.6, 1.2, straying)) * (1.0 - smoothstep(0.7, 1.0, bead.w / f32(BEADS)));
    let opacity = 0.85 * saturate(1.2 / stretch) * fading;
    if bead.w > 0.0 && opacity > 0.02 && is_free(start) && is_free(end) {
        add_thread(start, end, vec4(1.0, 1.0, 1.0, opacity));
    }
}

// Two threads trace each streamline: one goes downstream from the rake, and the other upstream.
@compute @workgroup_size(THREADS)
fn draw_streamlines(thread: Thread) {
    let index = thread_index(thread, THREADS);
    let pace = select(1.0, -1.0, index % 2u == 1u) * max(3.0 * max(look.size.x, look.size.y) / f32(BEADS), 0.5);
    var position = nozzle(index / 2u);
    for (var bead = 0u; bead < BEADS / 2u && index < 2u * look.lines && is_free(position); bead++) {
        let next = position + pace * unit(motion_at(position + 0.5 * pace * unit(motion_at(position).xyz)).xyz);
        let is_plain = is_flat() || (look.shown != NOTHING && look.is_cut == 0u);
        let colour = select(pow(false_colour(position), vec3(1.0 / 2.2)), vec3(1.0), is_plain);
        if is_inside(next) && any(next != position) {
            add_thread(position, next, vec4(colour, select(1.0, 0.6, is_plain)));
        }
        position = next;
    }
}

@compute @workgroup_size(1)
fn draw_outline() {
    add_box(vec3(0.0), look.size * vec3(1.0, 1.0, f32(!is_flat())), 1.5, vec4(0.55, 0.62, 0.75, 0.6));
}
