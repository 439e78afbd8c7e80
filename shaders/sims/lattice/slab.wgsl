// One slab's populations, streamed in place (Lehmann's Esoteric Pull, 2022).
//
// A link between two cells has two slots, both stored with the cell that it points to. A cell reads
// what comes in over a link from one slot, and writes what goes out to that same slot. On the next
// step the two cells swap slots, and so the populations have moved.
//
// A link that ends at a solid, a face or a cut between slabs is held: it never swaps, so the cell gets
// back what it sent. That is half-way bounce-back. Faces and cuts then replace what is held.

#include "sims/lattice/d3q19.wgsl"
#include "sims/lattice/solids.wgsl"
#include $precision
#include $storage

override WIDTH: u32;
override HEIGHT: u32;
override DEPTH: u32;
override PLACES = WIDTH * HEIGHT * DEPTH;
// Without solids, faces or cuts there are no marks to read.
override OBSTRUCTED: bool;

// In a cell's marks, bit q says that direction q comes in over a held link. In a sponge, five
// more bits say how deep in it the cell is, and eight give the inflow's profile there.
const SOLID = 1u;
const HELD_LINKS = 0x7fffeu;
const SPONGE_BIT = 19u;
const PROFILE_BIT = 24u;

struct Slab {
    origin: vec3i,
    // How many are stored, and how many earlier slabs store.
    cells: u32,
    first_cell: u32,
    is_odd_step: u32,
}

@group(0) @binding(1) var<uniform> slab: Slab;
@group(0) @binding(3) var<storage, read_write> marks: array<u32>;

fn slab_size() -> vec3i {
    return vec3i(vec3(WIDTH, HEIGHT, DEPTH));
}

fn within_slab(index: u32) -> vec3i {
    return vec3i(vec3(index % WIDTH, index / WIDTH % HEIGHT, index / (WIDTH * HEIGHT)));
}

fn marks_of(cell: u32) -> u32 {
    if OBSTRUCTED {
        return marks[cell];
    }
    return 0u;
}

fn bits_of(pair: u32, marks: u32) -> vec2<bool> {
    return (vec2(marks) & (vec2(2u, 4u) << vec2(2u * pair))) != vec2(0u);
}

// Where the two populations of a pair come in.
fn slots(cell: u32, marks: u32, pair: u32, link: vec3i) -> vec2u {
    let swaps = select(vec2(slab.is_odd_step), vec2(0u), bits_of(pair, marks));
    let planes = 2u * pair + vec2(1u + swaps.x, 2u - swaps.y);
    return planes * slab.cells + vec2(cell, far_cell(cell, pair, link));
}

fn arrivals(cell: u32, marks: u32) -> Populations {
    var f: Populations;
    f.rest = load(cell);
    #unroll 9
    for (var p = 0u; p < PAIRS; p++) {
        let at = slots(cell, marks, p, LINKS[p]);
        f.pairs[p] = Pair(load(at.x), load(at.y));
    }
    return f;
}

// At rest in a solid.
fn fluid_at(place: vec3i) -> Fluid {
    if is_solid(place) {
        return Fluid();
    }
    let cell = cell_at(place);
    return fluid_of(arrivals(cell, marks_of(cell)), flow.force);
}

fn is_in_slab(place: vec3i) -> bool {
    return all(vec3u(place - slab.origin) < vec3u(slab_size()));
}

// The cells of the slab's own side, numbered as the lattice's faces are.
fn side_cells(side: u32) -> u32 {
    return PLACES / u32(slab_size()[side / 2u]);
}

fn place_on_side(side: u32, index: u32) -> vec3i {
    let is_across = vec3(0u, 1u, 2u) == vec3(side / 2u);
    let size = select(vec3u(slab_size()), vec3(1u), is_across);
    let within = vec3i(vec3(index % size.x, index / size.x % size.y, index / (size.x * size.y)));
    return slab.origin + select(within, i32(side % 2u) * (slab_size() - 1), is_across);
}

fn inward(side: u32) -> vec3i {
    return select(vec3(0), vec3(1 - 2 * i32(side % 2u)), vec3(0u, 1u, 2u) == vec3(side / 2u));
}
