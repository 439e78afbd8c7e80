// Exercise 4: the scattered grid search.
//
// One thread calls `search_cells` for one boid, `boids[index]`. A cell is
// at least as wide as a boid can see, so all its neighbours are in its own
// cell and the 26 around it. Consider every other boid in those cells.
//
// You can use:
//   cell_of(position)    the vec3i of a cell, from 0 to grid.cells - 1
//   key_of(cell)         its key, as in exercise 2
//   cell_start[key], cell_end[key]    its slots, as in exercise 3
//   order[slot]          the index in `boids` of the boid at that slot
//   consider(me, other)  tests two Boids and adds to the sums,
//                        as you did in exercise 1
//
// Only the indices are sorted. The boids stay scattered through memory.

fn search_cells(index: u32) {
    let me = boids[index];
    let home = cell_of(me.position);
    // Your code goes here.
}
