// The workgroup copies a tile of candidates into its own memory, and every thread reads them there.

// Four candidates side by side, as columns of x, y and z: three loads fetch all four.
var<workgroup> quads: array<mat3x4f, TILE / 4u>;

fn load_tile(lane: u32, tile: u32) {
    workgroupBarrier();
    for (var quad = lane; quad < TILE / 4u; quad += BLOCK_SIZE) {
        let index = min(tile + 4u * quad + vec4(0u, 1u, 2u, 3u), vec4(flock.count - 1u));
        quads[quad] = transpose(mat4x3(position_of(index.x), position_of(index.y), position_of(index.z), position_of(index.w)));
    }
    workgroupBarrier();
}

fn candidate(tile: u32, k: u32) -> vec3f {
    return transpose(quads[k / 4u])[k % 4u];
}
