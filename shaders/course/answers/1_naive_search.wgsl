// A model answer to exercise 1: the naive search.

fn search_boids(index: u32, first: u32, end: u32) {
    let me = boids[index];
    for (var i = first; i < end; i++) {
        let offset = boids[i].position - me.position;
        let squared = dot(offset, offset);
        if i == index || squared >= flock.sight_squared {
            continue;
        }
        sums.neighbours += 1.0;
        if squared < flock.radii_squared.x {
            sums.cohesion += offset;
            sums.cohesion_count += 1.0;
        }
        if squared < flock.radii_squared.y {
            sums.separation -= offset;
        }
        if squared < flock.radii_squared.z {
            sums.alignment += boids[i].velocity;
            sums.alignment_count += 1.0;
        }
    }
}
