// A reconstruction for smooth water, which loses almost nothing of a wave. The slope limiter flattens every
// crest, and so takes 9% of the height of a wave of 20 cells in each period. Without it the loss is 0.4%.
//
// Twin: `src/sims/shallow/solver/reference/smooth.rs`.

// The share of the usual numerical diffusion that is kept between two smooth cells.
const SMOOTH_UPWINDING = 0.25;

// Whether the water around a cell is gentle enough along one axis to need no limiter. `rises` is from `rises_around`.
fn is_smooth(axis: u32, cell: Cell, rises: mat2x4f) -> bool {
    let depth = cell.values.x;
    let greatest = max(abs(rises[0].xw), abs(rises[1].xw));
    return greatest.x < 0.25 * depth && (domain.cell[axis] < depth || greatest.y < 0.05 * depth);
}

// The faces of the parabola that has the right mean in the cell and in both of its neighbours. It is third order.
fn smooth_faces(cell: Cell, rises: mat2x4f) -> Faces {
    let middle = fma(rises[1] - rises[0], vec4(1.0 / 12.0), Face(cell.values.xyz, 0.0));
    return faces_around(middle, Slopes(rises[0] + rises[1], 0.0));
}
