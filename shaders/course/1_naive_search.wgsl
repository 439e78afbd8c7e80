// Exercise 1: the naive search.
//
// One thread calls `search_boids` for one boid, `boids[index]`. Look at
// every other boid from `first` up to, but not including, `end`.
//
// You can read:
//   boids[i].position, boids[i].velocity    each a vec3f
//   flock.radii_squared    x: cohesion, y: separation, z: alignment
//   flock.sight_squared    the largest of those three
//
// Let `offset` run from your boid to the other one. Add to `sums`, which
// starts at zero, if the other boid is nearer than the radius of
//   sight:       1.0 to sums.neighbours
//   cohesion:    offset to sums.cohesion, 1.0 to sums.cohesion_count
//   separation:  -offset to sums.separation
//   alignment:   its velocity to sums.alignment,
//                1.0 to sums.alignment_count
//
// Shoal then applies the three rules with your sums, and moves the boid.

fn search_boids(index: u32, first: u32, end: u32) {
    let me = boids[index];
    for (var i = first; i < end; i++) {
        // Your code goes here.
    }
}
