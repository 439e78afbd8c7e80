// Exercise 6: the naive search in workgroup memory.
//
// In exercise 1, all the threads of a workgroup load the same boids. Have
// them share the work: each copies one boid into `tile`, and then each
// reads the whole tile. Go on, tile by tile, from `first` up to `end`.
//
// You can use:
//   BLOCK_SIZE             the number of threads in a workgroup
//   lane                   this thread's number, from 0 to BLOCK_SIZE - 1
//   workgroupBarrier()     waits for every thread of the workgroup, so
//                          every thread must reach it
//   consider(me, other)    tests two Boids and adds to the sums
//
// The last tile is seldom full.

#include "course/given/consider.wgsl"

var<workgroup> tile: array<Boid, BLOCK_SIZE>;

fn search_boids(index: u32, first: u32, end: u32) {
    let me = boids[index];
    for (var start = first; start < end; start += BLOCK_SIZE) {
        // Your code goes here.
    }
}
