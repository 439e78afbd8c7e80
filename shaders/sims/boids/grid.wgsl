// The uniform grid. Cells along x are consecutive keys, so once the boids are sorted, any stretch of
// a row of cells is one range of boids. Mirrored in `grid.rs`.
//
// A row is a line of cells along x, named by its (y, z). A cell's key is its index in the table of cell starts. Each
// cell may be cut along x into thinner slices, so that a search covers less space outside its sphere.

struct Grid {
    origin: vec3f,
    // The number of keys in a row. It exceeds the number of cells, so that a next key marks where the last cell ends.
    row_length: u32,
    // The number of cells along each axis. Along x, this and `cells_per_unit` count slices.
    cells: vec3i,
    // How many rows a search can reach to each side.
    rows_out: i32,
    cells_per_unit: vec3f,
    // The search radius in cell widths: the largest rule radius, plus a margin for rounding.
    reach: f32,
    // The number of slices in one cell.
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
    // One past the last cell. It equals `first` if the sphere misses the row.
    end: u32,
}

// `centre` is the sphere's centre, from `in_cells`. `offset` counts rows from the centre's own row, along y and z.
fn chord(centre: vec3f, offset: vec2i) -> Chord {
    return chord_within(centre, offset, grid.reach);
}

// The same for a sphere whose radius is `reach` cell widths.
fn chord_within(centre: vec3f, offset: vec2i, reach: f32) -> Chord {
    let corner = floor(centre.yz);
    let within = centre.yz - corner;
    let row = vec2i(corner) + offset;
    let gap = select(select(vec2(0.0), vec2f(offset) - within, offset > vec2(0)), within - vec2f(offset + 1), offset < vec2(0));
    let half_squared = reach * reach - dot(gap, gap);
    let hit = half_squared > 0.0 && all(vec2u(row) < vec2u(grid.cells.yz));

    let half = sqrt(max(half_squared, 0.0)) * grid.slices;
    let ends = vec2u(clamp(centre.x + vec2(-half, half), vec2(0.0), vec2(f32(grid.cells.x - 1))));
    return Chord(select(vec2(0), row, hit), ends.x, select(ends.x, ends.y + 1u, hit));
}

// In a periodic world, a boid near a face of the cube also searches around its periodic images, which lie beyond the
// opposite faces. This returns an image's shift in world widths. Bits 0 to 2 of `choice` pick the axes to shift.
fn image_shift(position: vec3f, choice: u32) -> vec3f {
    return select(vec3(0.0), select(vec3(1.0), vec3(-1.0), position > vec3(0.0)), (vec3(choice) & vec3(1u, 2u, 4u)) != vec3(0u));
}

// A mask of the axes along which the boid's search sphere crosses a face of the cube: bit 0 for x, 1 for y, 2 for z.
fn faces_in_reach(position: vec3f, half_width: f32) -> u32 {
    return faces_within(position, half_width, grid.reach);
}

// The same for a sphere whose radius is `reach` cell widths.
fn faces_within(position: vec3f, half_width: f32, reach: f32) -> u32 {
    let near = abs(position) + reach / grid.cells_per_unit.y > vec3(half_width);
    return dot(vec3u(near), vec3(1u, 2u, 4u));
}
