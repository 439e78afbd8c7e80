// The workgroup copies a tile of candidates into its own memory, and every thread reads them there.

var<workgroup> tile_positions: array<vec4f, TILE>;
var<private> tile_start: u32;

fn load_tile(lane: u32, first: u32) {
    tile_start = first;
    workgroupBarrier();
    for (var k = lane; k < TILE; k += BLOCK_SIZE) {
        tile_positions[k] = vec4(position_of(min(first + k, flock.count - 1u)), 0.0);
    }
    workgroupBarrier();
}

fn candidate(index: u32) -> vec3f {
    return tile_positions[index - tile_start].xyz;
}
