// Moves the bed and the suspended sand by what the cells have sent each other. The water keeps its depth.

#include "sims/shallow/ledger.wgsl"
#include "sims/coast/cells.wgsl"
#include "sims/coast/load.wgsl"

@group(0) @binding(2) var<uniform> step: Step;
@group(0) @binding(3) var<storage, read_write> ground: array<f32>;
@group(0) @binding(11) var<storage, read_write> sand: array<Sand>;
@group(0) @binding(12) var<storage, read_write> suspended: array<f32>;
@group(0) @binding(13) var<storage, read> stirred: array<Stirred>;
@group(0) @binding(14) var<storage, read> sent: array<Sent>;

// What comes in through each face. An open end passes on what the opposite face does.
fn gains(received: vec4f, given: vec4f, ends: vec4<bool>) -> vec4f {
    let inner = select(received - given, vec4(0.0), ends);
    return select(inner, -inner.yxwz, ends & (flow.sides != vec4(WALL)));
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
    suspended[index] = max(stirred[index].suspended + (floated.x + floated.y) + (floated.z + floated.w), 0.0);
    if now.bed_dt == 0.0 {
        return;
    }

    let gained = gains(vec4(sent[around.x].bed.y, sent[around.y].bed.x, sent[around.z].bed.w, sent[around.w].bed.z), sent[index].bed, ends);
    let rest = sand[index].change.y + ((gained.x + gained.y) + (gained.z + gained.w));
    let whole = round(rest / BED_QUANTUM) * BED_QUANTUM;
    sand[index].change = vec2(sand[index].change.x + whole, rest - whole);
    ground[index] = sand[index].first_bed + change_of(sand[index]);
    #unroll 4
    for (var side = 0u; side < 4u; side++) {
        if ends[side] {
            enter(side_tally(side, vec2u(place)), gained[side], step.number);
        }
    }
}
