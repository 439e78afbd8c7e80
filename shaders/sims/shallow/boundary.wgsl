// The boundary conditions. The grid's four sides are numbered 0 to 3: west, east, south, north.
//
// Twin: `beyond` in `src/sims/shallow/solver/reference/mod.rs`.

// True if every boundary is a wall or periodic. The ghost cells are then mirrored or wrapped copies of the grid's
// cells, which the kernels load and step like any other water, with no test for a boundary.
override CLOSED: bool;

// The cell to load for a position that may be outside the grid, and the signs to give its x and y discharges.
struct Origin {
    index: u32,
    signs: vec2f,
}

// Whether this axis has real boundaries, rather than periodic ones.
fn has_ends(axis: u32) -> bool {
    return flow.sides[2u * axis] != PERIODIC;
}

// Maps a coordinate up to eight cells outside the grid to (the row or column to load, 1 if a wall mirrors it). If the
// grid is not CLOSED, a coordinate beyond a non-periodic boundary is clamped to the nearest cell.
fn inside(axis: u32, place: i32) -> vec2u {
    let size = domain.size[axis];
    if !CLOSED && has_ends(axis) {
        return vec2(u32(clamp(place, 0, i32(size) - 1)), 0u);
    }
    if u32(place) < size {
        return vec2(u32(place), 0u);
    }
    // Between two walls, the grid and its mirror image repeat together.
    let period = select(size, 2u * size, has_ends(axis));
    let wrapped = (u32(place) + 8u * period) % period;
    return select(vec2(wrapped, 0u), vec2(period - 1u - wrapped, 1u), wrapped >= size);
}

fn origin_at(column: vec2u, row: vec2u) -> Origin {
    return Origin(cell_index(vec2(column.x, row.x)), select(vec2(1.0), vec2(-1.0), vec2(column.y, row.y) == vec2(1u)));
}

// Whether a block of cells, with a margin of this many cells around it, touches a boundary along x, and along y.
fn nears_sides(corner: vec2u, size: vec2u, margin: u32) -> vec2<bool> {
    return (corner <= vec2(margin)) | (corner + size + margin >= domain.size);
}

fn origin_of(place: vec2i, may_be_outside: bool) -> Origin {
    if may_be_outside {
        return origin_at(inside(X, place.x), inside(Y, place.y));
    }
    return Origin(cell_index(vec2u(place)), vec2(1.0));
}

// The gain in the wave speed sqrt(g h) when the depth grows by `change`. It is written as a quotient, because
// subtracting the two speeds would lose a small gain to rounding.
fn celerity_gain(depth: f32, change: f32) -> f32 {
    let deeper = max(change, -depth);
    return sqrt(domain.gravity) * deeper / max(sqrt(max(depth + deeper, 0.0)) + sqrt(depth), CREEP);
}

// The ghost state just outside a boundary, given the state `inner` just inside it, which belongs to `cell`. The bed is
// taken as level across the boundary. `moment` is the row of `step.drives` to use.
fn beyond(side: u32, moment: u32, inner: Face, cell: Cell) -> Face {
    if flow.sides[side] == WALL {
        return Face(inner.x, -inner.y, inner.zw);
    }
    let g = domain.gravity;
    let inward = select(-1.0, 1.0, side % 2u == 0u);
    let value = step.drives[moment][side];
    let surface = evaluated(cell.values.w - flow.datum[side]) + (cell.remainder + inner.w);
    let depth = max(inner.x, 0.0);
    let celerity = sqrt(g * depth);
    var speed = inward * inner.y;
    var across = inner.z;
    var deeper = 0.0;
    if flow.sides[side] == DISCHARGE {
        // Water enters at no more than the critical speed, and leaves at no more than the wave speed.
        let critical = pow(max(value * value / g, 1e-30), 1.0 / 3.0);
        deeper = select(0.0, max(critical - depth, 0.0), value > 0.0);
        speed = max(value / max(depth + deeper, THIN), -celerity);
        across = select(across, 0.0, value > 0.0);
    } else if speed < -celerity {
        // The outflow is supercritical, so nothing outside can affect it and the ghost state copies the inner state.
    } else if flow.sides[side] == LEVEL {
        deeper = max(value - surface, -depth);
        speed = min(speed, sqrt(g * (depth + deeper)));
    } else if flow.sides[side] >= WAVE {
        // Only the incoming characteristic, u + 2c, is set, so that reflected waves can leave. Both it and the outgoing
        // characteristic, u - 2c, are computed relative to the wave speed c inside.
        let still = select(flow.still_level[side], value, flow.sides[side] == TIDE);
        let incoming = 4.0 * celerity_gain(depth, value - surface) - 2.0 * celerity_gain(depth, still - surface) + surge(side);
        let faster = max(0.25 * (incoming - speed), -celerity);
        deeper = max(faster * (2.0 * celerity + faster) / g, -depth);
        speed = 0.5 * (incoming + speed);
    }
    return Face(depth + deeper, inward * speed, across, inner.w + deeper);
}

// Corrects the mass flux through a boundary: exactly zero at a wall, and exactly the given discharge at an inflow.
fn mass_through(side: u32, moment: u32, computed: f32) -> f32 {
    if flow.sides[side] == WALL {
        return 0.0;
    }
    let value = step.drives[moment][side];
    return select(computed, select(-value, value, side % 2u == 0u), flow.sides[side] == DISCHARGE && value >= 0.0);
}

// Whether a cell touches a UNIFORM boundary, beyond which the coast is taken to continue unchanged.
fn is_at_uniform_side(spot: Spot, high: bool) -> bool {
    let place = select(0u, domain.size[spot.axis] - 1u, high);
    return COUPLED && is_at(spot, place) && flow.sides[2u * spot.axis + u32(high)] == UNIFORM;
}

// The flux through a UNIFORM boundary. It uses the cell's own velocity, and as much of the cell's depth as lies above
// the bed of the next cell inwards.
fn uniform_flux(cell: Cell, inner: Cell) -> Flux {
    let mass = cell.values.y * clamp(inner.values.x + surface_rise(inner, cell), 0.0, cell.values.x);
    return Flux(mass, mass * cell.values.z, 0.0, 0.0);
}

// If the cell's low or high face along `axis` is on a boundary, records the inflow through that face (in m^2/s) in the
// ledger. `share` is this stage's weight in the time step.
fn note_crossing(axis: u32, high: bool, cell: vec2i, inflow: f32, share: f32) {
    if !CLOSED && has_ends(axis) && u32(cell[axis]) == select(0u, domain.size[axis] - 1u, high) {
        enter(side_tally(2u * axis + u32(high), vec2u(cell)), share * step.dt * inflow / domain.cell[axis], step.number);
    }
}
