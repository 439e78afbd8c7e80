// The grid that water lies on. Mirrored in `domain.rs`.
//
// Every buffer lists the cells row by row from the south-west corner.
//
// `state` has a `Water` for each cell: the depth h (m), the discharges hu and hv (m^2/s), and the depth's remainder
// (m). In 4,000 m of water f32 resolves only half a millimetre, which is more than a small tsunami changes the depth in
// a time step. So the true depth is h plus the remainder, which holds what rounding left out. The four are stored
// together because the GPU checks the bounds of every load, and one wide load needs only one check.
//
// The other buffers hold planes, one after another. A plane has one f32 for each cell.
//
// `peaks` has two planes: the greatest depth so far (m), and the arrival time (s), which is negative until water
// arrives.
//
// `ground` has the height of the bed (m). If `painted` is set, it has a second plane with Manning's roughness n. That
// plane holds `OUTSIDE` in a cell that is not part of the model, and another negative number where the scene's default
// roughness applies.
//
// On a sphere the columns are meridians and the rows are parallels, so the rows narrow towards the poles.

struct Domain {
    size: vec2u,
    // The size of a cell along x and y, in metres. On a sphere this holds at the middle latitude.
    cell: vec2f,
    // The number of cells, which is the length of one plane.
    cells: u32,
    gravity: f32,
    painted: u32,
    // The number of cells that are not part of the model.
    outside: u32,
    // The latitude of the south side, and the angle from one row to the next, in radians. Both are 0 on a flat earth.
    south: f32,
    row_angle: f32,
    middle_cosine: f32,
    // The least `width_at` of any row.
    narrowest: f32,
}

@group(0) @binding(0) var<uniform> domain: Domain;

const X = 0u;
const Y = 1u;
const OUTSIDE = -2.0;

// The index of a cell's boundary face, in a list of the faces of the west, east, south and north boundaries in turn.
fn side_face(side: u32, cell: vec2u) -> u32 {
    let size = domain.size;
    return select(side * size.y + cell.y, 2u * size.y + (side - 2u) * size.x + cell.x, side >= 2u);
}

fn cell_index(cell: vec2u) -> u32 {
    return cell.y * domain.size.x + cell.x;
}

// Rows beyond 80 degrees narrow no further. Mirrored in `formats/terrain/sphere.rs`.
const FARTHEST_LATITUDE = 1.39626340;

// The latitude in radians, this many rows north of the south side. The middle of the first row is at 0.5.
fn latitude_at(rows: f32) -> f32 {
    return clamp(domain.south + rows * domain.row_angle, -FARTHEST_LATITUDE, FARTHEST_LATITUDE);
}

// The sine of up to a quarter turn, by its Taylor series. The built-in `sin` may be wrong by 5e-4, which is more than
// the widths of two neighbouring rows differ.
fn exact_sine(angle: f32) -> f32 {
    let s = angle * angle;
    let tail = 1.0 / 362880.0 - s * (1.0 / 39916800.0 - s * (1.0 / 6227020800.0));
    return angle * (1.0 - s * (1.0 / 6.0 - s * (1.0 / 120.0 - s * (1.0 / 5040.0 - s * tail))));
}

// The width of a cell this many rows north of the south side, as a share of `domain.cell.x`.
fn width_at(rows: f32) -> f32 {
    if domain.row_angle == 0.0 {
        return 1.0;
    }
    return exact_sine(1.57079633 - abs(latitude_at(rows))) / domain.middle_cosine;
}

// The area of a cell, as a share of that of `domain.cell`.
fn area_of(index: u32) -> f32 {
    return width_at(f32(index / domain.size.x) + 0.5);
}

// Depth, discharge x, discharge y and the depth's remainder.
alias Water = vec4f;

// Below this depth in metres the velocity is damped, because discharge divided by depth would be mostly rounding error.
const THIN = 1e-5;

// Returns 1 / h. Below THIN it returns 2 h / (h^2 + THIN^2), which goes to zero with the depth.
fn per_depth(depth: f32) -> f32 {
    let squared = depth * depth;
    return depth / max(squared, 0.5 * squared + 0.5 * THIN * THIN);
}

fn velocity(depth: f32, discharge: vec2f) -> vec2f {
    return discharge * per_depth(depth);
}
