// Makes a flock of `flock.count` boids in the order of their ids: those kept from an earlier flock,
// then new ones.

#include "gpu/random.wgsl"
#include "sims/boids/flock.wgsl"

const THREADS = 128u;

struct Population {
    // The half widths of the box, or the radii of the ellipsoid, that new boids start in.
    extent: vec3f,
    earlier_count: u32,
    // A round cloud that flies one way, where the classic start fills the cube.
    cloud: u32,
    speed: f32,
}

@group(0) @binding(1) var<uniform> population: Population;
@group(0) @binding(2) var<storage, read> earlier: array<Record>;
@group(0) @binding(3) var<storage, read_write> boids: array<Record>;

@compute @workgroup_size(THREADS)
fn keep_boids(thread: Thread) {
    let index = thread_index(thread, THREADS);
    if index < population.earlier_count {
        let id = earlier[index].position.w;
        if id < flock.count {
            boids[id] = earlier[index];
        }
    }
}

fn on_sphere(dice: vec2f) -> vec3f {
    let z = 2.0 * dice.x - 1.0;
    let angle = TAU * dice.y - PI;
    return vec3(sqrt(1.0 - z * z) * vec2(cos(angle), sin(angle)), z);
}

@compute @workgroup_size(THREADS)
fn add_boids(thread: Thread) {
    let id = population.earlier_count + thread_index(thread, THREADS);
    if id >= flock.count {
        return;
    }
    let dice = random(vec3(id, flock.seed, 0xfffffff0u));
    var place = 2.0 * dice - 1.0;
    var heading = on_sphere(random(vec3(id, flock.seed, 0xfffffff1u)).xy);
    if population.cloud != 0u {
        place = on_sphere(dice.xy) * pow(dice.z, 1.0 / 3.0);
        let bearing = TAU * random(vec3(0u, flock.seed, 0xfffffff2u)).x - PI;
        heading = 0.3 * heading + vec3(cos(bearing), sin(bearing), 0.0);
    }
    // A flat world has no extent along z.
    heading *= sign(population.extent);
    boids[id] = pack_boid(Boid(place * population.extent, id, unit(heading) * population.speed, 0u));
}
