// The uniform grid. Cells along x are consecutive keys, so once the boids are sorted, any stretch of
// a row of cells is one range of boids. Mirrored in `grid.rs`.

struct Grid {
    origin: vec3f,
    // Keys from one row to the next: more than its cells, so that the last cell has an end.
    row_length: u32,
    // Along x these count slices.
    cells: vec3i,
    // How many rows a search can reach to each side.
    rows_out: i32,
    cells_per_unit: vec3f,
    // The largest radius with a margin for rounding, in cells.
    reach: f32,
    slices: f32,
}

@group(0) @binding(1) var<uniform> grid: Grid;

// A position measured in cells from the grid's corner.
fn in_cells(position: vec3f) -> vec3f {
    return (position - grid.origin) * grid.cells_per_unit;
}

fn cell_of(position: vec3f) -> vec3i {
    return clamp(vec3i(in_cells(position)), vec3(0), grid.cells - 1);
}

fn row_key(row: vec2i) -> u32 {
    return u32(row.y * grid.cells.y + row.x) * grid.row_length;
}

fn cell_key(position: vec3f) -> u32 {
    let cell = cell_of(position);
    return row_key(cell.yz) + u32(cell.x);
}

// The cells of one row that overlap the search sphere.
struct Chord {
    row: vec2i,
    first: u32,
    // One past the last; equal to `first` where the sphere misses the row.
    end: u32,
}

// `centre` is in cells, and `offset` counts rows from the centre's own, along y and z.
fn chord(centre: vec3f, offset: vec2i) -> Chord {
    let corner = floor(centre.yz);
    let within = centre.yz - corner;
    let row = vec2i(corner) + offset;
    let gap = select(select(vec2(0.0), vec2f(offset) - within, offset > vec2(0)), within - vec2f(offset + 1), offset < vec2(0));
    let half_squared = grid.reach * grid.reach - dot(gap, gap);
    let hit = half_squared > 0.0 && all(vec2u(row) < vec2u(grid.cells.yz));

    let half = sqrt(max(half_squared, 0.0)) * grid.slices;
    let ends = vec2u(clamp(centre.x + vec2(-half, half), vec2(0.0), vec2(f32(grid.cells.x - 1))));
    return Chord(select(vec2(0), row, hit), ends.x, select(ends.x, ends.y + 1u, hit));
}

// With sight across the faces, a boid near a face also searches from its images beyond the opposite
// ones. An image is a shift in world widths; the bits of `choice` pick the axes to shift.
fn image_shift(position: vec3f, choice: u32) -> vec3f {
    return select(vec3(0.0), select(vec3(1.0), vec3(-1.0), position > vec3(0.0)), (vec3(choice) & vec3(1u, 2u, 4u)) != vec3(0u));
}

// The axes along which a boid can see through a face, as bits.
fn faces_in_reach(position: vec3f, half_width: f32) -> u32 {
    let near = abs(position) + grid.reach / grid.cells_per_unit.y > vec3(half_width);
    return dot(vec3u(near), vec3(1u, 2u, 4u));
}
