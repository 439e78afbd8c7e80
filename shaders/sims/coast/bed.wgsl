// Updates the bed's height z and the suspended sand from the amounts that `carry.wgsl` sent between cells. Each thread
// updates one cell, and the water keeps its depth h. With C the concentration of suspended sand, this is Exner's
// equation:
//
//     dz/dt = -acceleration / (1 - porosity) * (div(sand flux) + d(hC)/dt)
//
// `acceleration` is the morphological factor, by which the bed changes faster than the water flows.
//
// Twin: `carry_sand` in `src/sims/coast/reference/sand.rs`.

#include "sims/shallow/ledger.wgsl"
#include "sims/coast/cells.wgsl"
#include "sims/coast/load.wgsl"

@group(0) @binding(2) var<uniform> step: Step;
@group(0) @binding(3) var<storage, read_write> ground: array<f32>;
@group(0) @binding(11) var<storage, read_write> sand: array<Sand>;
@group(0) @binding(12) var<storage, read_write> suspended: array<f32>;
@group(0) @binding(13) var<storage, read> stirred: array<Stirred>;
@group(0) @binding(14) var<storage, read> sent: array<Sent>;

// The net gain through the west, east, south and north faces. At an open boundary, the flux is taken to equal the flux
// through the cell's opposite face.
fn gains(received: vec4f, given: vec4f, ends: vec4<bool>) -> vec4f {
    let inner = select(received - given, vec4(0.0), ends);
    return select(inner, -inner.yxwz, ends & (flow.sides != vec4(WALL)));
}

fn bed_gains(place: vec2i) -> vec4f {
    let around = neighbours(place);
    let received = vec4(sent[around.x].bed.y, sent[around.y].bed.x, sent[around.z].bed.w, sent[around.w].bed.z);
    return gains(received, sent[index_near(place)].bed, ends_at(place));
}

// Along a UNIFORM boundary, a sandy cell's bed changes by as much as the next cell inwards. Otherwise it would grow
// into a ridge wherever a current takes sand from that neighbour.
fn following_inside(place: vec2i, own: vec4f) -> vec4f {
    let sides = vec4i(ends_at(place) & (flow.sides == vec4(UNIFORM)) & (domain.size > vec2(2u)).xxyy);
    let inside = place + sides.xz - sides.yw;
    if all(sides == vec4(0)) || min(sand[index_near(place)].first_thickness, sand[index_near(inside)].first_thickness) == 0.0 {
        return own;
    }
    return own + vec4f(sides) * (max(sum(bed_gains(inside)), -thickness_of(sand[index_near(place)])) - sum(own));
}

@compute @workgroup_size(THREADS)
fn move_bed(thread: Thread) {
    let place = place_of(thread);
    if !is_on_grid(place) || now.dt == 0.0 {
        return;
    }
    let index = cell_index(vec2u(place));
    let around = neighbours(place);
    let ends = ends_at(place);
    let afloat = vec4(sent[around.x].suspended.y, sent[around.y].suspended.x, sent[around.z].suspended.w, sent[around.w].suspended.z);
    let floated = gains(afloat, sent[index].suspended, ends);
    suspended[index] = max(stirred[index].suspended + sum(floated), 0.0);
    if now.bed_dt == 0.0 {
        return;
    }

    let gained = following_inside(place, bed_gains(place));
    let rest = sand[index].change.y + sum(gained);
    let whole = round(rest / BED_QUANTUM) * BED_QUANTUM;
    var moved = sand[index];
    moved.change = vec2(moved.change.x + whole, rest - whole);
    sand[index].change = moved.change;
    ground[index] = moved.first_bed + change_of(moved);
    #unroll 4
    for (var side = 0u; side < 4u; side++) {
        if ends[side] {
            enter(side_tally(side, vec2u(place)), gained[side], step.number);
        }
    }
}
