// Turns ranges of grid cells into spans, which are ranges of boids in the sorted order. A slot is an index into that
// order.

#include "sims/boids/grid.wgsl"

// For each cell key, the slot of the cell's first boid. The next key's entry is one past the cell's last boid.
@group(0) @binding(9) var<storage, read> cell_starts: array<u32>;

// A range of slots in the sorted order.
struct Span {
    first: u32,
    end: u32,
    // Only the observer's own row can hold the observer, so the other rows need not check for it.
    own_row: bool,
}

fn is_another(me: Observer, span: Span, index: u32) -> bool {
    return !span.own_row || index != me.index;
}

fn span_of(centre: vec3f, offset: vec2i) -> Span {
    let cells = chord(centre, offset);
    let row = row_key(cells.row);
    return Span(cell_starts[row + cells.first], cell_starts[row + cells.end], all(offset == vec2(0)));
}
