// Every thread reads the candidates from the buffer itself.

fn load_tile(lane: u32, tile: u32) {}

fn candidate(tile: u32, k: u32) -> vec3f {
    return position_of(min(tile + k, flock.count - 1u));
}
