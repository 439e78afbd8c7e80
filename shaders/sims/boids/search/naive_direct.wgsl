// Every thread reads the candidates from the buffer itself.

fn load_tile(lane: u32, first: u32) {}

fn candidate(index: u32) -> vec3f {
    return position_of(min(index, flock.count - 1u));
}
