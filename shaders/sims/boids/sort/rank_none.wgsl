// Only the counting sort needs a boid's rank.

fn rank_in_cell(position: vec3f) -> u32 {
    return 0u;
}
