// A model answer to exercise 6: the naive search in workgroup memory.

#include "course/given/consider.wgsl"

var<workgroup> tile: array<Boid, BLOCK_SIZE>;

fn search_boids(index: u32, first: u32, end: u32) {
    let me = boids[index];
    for (var start = first; start < end; start += BLOCK_SIZE) {
        tile[lane] = boids[min(start + lane, end - 1u)];
        workgroupBarrier(); // The tile is full.
        let filled = min(BLOCK_SIZE, end - start);
        for (var k = 0u; k < filled; k++) {
            if start + k != index {
                consider(me, tile[k]);
            }
        }
        workgroupBarrier(); // The tile has been read.
    }
}
