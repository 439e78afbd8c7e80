// The work of the first exercise for one pair of boids, which the later exercises are given.

#include "course/given/boids.wgsl"

fn consider(me: Boid, other: Boid) {
    considered += 1u;
    let offset = other.position - me.position;
    let squared = dot(offset, offset);
    if squared < flock.sight_squared {
        sums.neighbours += 1.0;
        if squared < flock.radii_squared.x {
            sums.cohesion += offset;
            sums.cohesion_count += 1.0;
        }
        if squared < flock.radii_squared.y {
            sums.separation -= offset;
        }
        if squared < flock.radii_squared.z {
            sums.alignment += other.velocity;
            sums.alignment_count += 1.0;
        }
    }
}
