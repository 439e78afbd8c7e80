// The boid that the camera follows, and what its search makes of every other boid. It uses the
// solver's own functions for cells and sight. Mirrored in `view/inspector.rs`.

#include "sims/boids/grid.wgsl"
#include "sims/boids/paired/chord.wgsl"
#include "sims/boids/model/sight.wgsl"
#include "sims/boids/nearest/rounds.wgsl"
#include "sims/boids/view/followed.wgsl"
#include "sims/boids/view/look.wgsl"

const NOBODY = 0xffffffffu;
// The most rows that a search reaches to each side, which is with the narrowest cells. ROW_WORDS has room for one bit
// for each row around each of the eight periodic images.
const MOST_ROWS_OUT = 4;
const ROWS_ACROSS = 2 * MOST_ROWS_OUT + 1;
const ROW_WORDS = (8 * ROWS_ACROSS * ROWS_ACROSS + 31) / 32;

// These colours are sRGB. The legend in the panel uses the same values.
const FOLLOWED_COLOUR = vec3(1.0, 1.0, 1.0);
const NEIGHBOUR_COLOUR = vec3(0.25, 0.95, 0.85);
const CANDIDATE_COLOUR = vec3(1.0, 0.65, 0.15);
const STRANGER_COLOUR = vec3(0.25, 0.28, 0.37);
const CELL_COLOUR = vec3(0.95, 0.80, 0.50);

// Whether boids attend to a fixed number of nearest neighbours.
override BY_NEAREST = false;

@group(0) @binding(7) var<storage, read_write> focus: Focus;

fn followed() -> Boid {
    return Boid(focus.position, focus.id, focus.velocity, 0u);
}

fn is_neighbour(position: vec3f) -> bool {
    if BY_NEAREST {
        var is_listed = false;
        for (var k = 0u; k < focus.neighbours; k++) {
            is_listed = is_listed || all(focus.nearest[k].xyz == position);
        }
        return is_listed;
    }
    let me = observer(followed(), focus.index);
    let offset = offset_to(me, position);
    return dot(offset, offset) < flock.sight_squared && in_view(me, position);
}

// The radius of the followed boid's search, in cell widths.
fn followed_reach() -> f32 {
    if BY_NEAREST {
        return reach_in(focus.round);
    }
    return grid.reach;
}

fn followed_faces() -> u32 {
    return select(0u, faces_within(focus.position, flock.half_width, followed_reach()), SEES_ACROSS_FACES);
}

// The rows that the followed boid's search looks at, around one of its periodic images.
fn followed_rows(choice: u32) -> Rows {
    if BY_NEAREST {
        return rows_within(followed_centre(choice), followed_reach());
    }
    return Rows(vec2(-grid.rows_out), vec2(grid.rows_out));
}

fn followed_centre(choice: u32) -> vec3f {
    return in_cells(focus.position + 2.0 * flock.half_width * image_shift(focus.position, choice));
}

// The cells that the followed boid's search visits in one row, around one of its periodic images.
fn followed_chord(choice: u32, offset: vec2i) -> Chord {
    if look.search == PAIRED {
        return pair_chord(pair_at(focus.position, focus.partner), offset);
    }
    return chord_within(followed_centre(choice), offset, followed_reach());
}

struct Visits {
    // This exceeds 1 only if the search wraps all the way around the world.
    times: u32,
    // The index of the bit for the image and row in which the boid was last found. It means nothing if BY_NEAREST
    // is set, because that search can reach more rows than there are bits.
    row_bit: u32,
}

// How often the followed boid's search examines a boid at this position.
fn visits(position: vec3f) -> Visits {
    if look.search == NAIVE || (BY_NEAREST && focus.is_left_to_team != 0u) {
        return Visits(1u, 0u);
    }
    var found = Visits();
    let cell = cell_of(position);
    let faces = followed_faces();
    for (var choice = 0u; choice <= faces; choice++) {
        let centre = followed_centre(choice);
        let offset = cell.yz - vec2i(floor(centre.yz));
        let cells = followed_chord(choice, offset);
        let rows = followed_rows(choice);
        if (choice & faces) == choice && all(offset >= rows.first) && all(offset <= rows.last) && u32(cell.x) >= cells.first && u32(cell.x) < cells.end {
            let row = offset + MOST_ROWS_OUT;
            found = Visits(found.times + 1u, u32((i32(choice) * ROWS_ACROSS + row.y) * ROWS_ACROSS + row.x));
        }
    }
    return found;
}
