// Finds the caustics on the bed. `shine` sends four rays of sunlight through each texel of the water's surface, refracts
// them, and adds up where they land. `collect` turns the sums into a texture. Integer sums repeat exactly, in whatever
// order the threads run.
//
// A texel holds the light that lands where a ray through that texel would land if the water were still.

#include "gpu/thread.wgsl"
#include "sims/shallow/view/sunbeam.wgsl"

@group(0) @binding(10) var new_caustics: texture_storage_2d<rgba16float, write>;
@group(0) @binding(11) var<storage, read_write> landed: array<atomic<u32>>;
@group(0) @binding(13) var clamped: sampler;

const THREADS = 64u;
// What one ray adds to the sums.
const RAY = 4096.0;

// The slope of the surface, as a cubic B-spline through four bilinear samples. Its curvature has no steps, which would
// show as squares of light. `place` is in nodes.
fn smooth_slope(place: vec2f) -> vec2f {
    let t = fract(place - 0.5);
    let s = 1.0 - t;
    let outer = array(s * s * s / 6.0, t * t * t / 6.0);
    let inner = array(2.0 / 3.0 - t * t * (1.0 - 0.5 * t), 2.0 / 3.0 - s * s * (1.0 - 0.5 * s));
    let high_share = inner[1] + outer[1];
    let low = (place - t - outer[0] / (outer[0] + inner[0])) / vec2f(look.nodes);
    let high = (place + s + outer[1] / high_share) / vec2f(look.nodes);
    let south = mix(textureSampleLevel(slopes, clamped, low, 0.0), textureSampleLevel(slopes, clamped, vec2(high.x, low.y), 0.0), high_share.x);
    let north = mix(textureSampleLevel(slopes, clamped, vec2(low.x, high.y), 0.0), textureSampleLevel(slopes, clamped, high, 0.0), high_share.x);
    return mix(south, north, high_share.y).zw;
}

fn index_of(texel: vec2i) -> u32 {
    let size = vec2i(textureDimensions(new_caustics));
    let within = clamp(texel, vec2(0), size - 1);
    return u32(within.y * size.x + within.x);
}

// Shares a ray among the four texels nearest to a place, which is in texels.
fn land(place: vec2f) {
    let corner = vec2i(floor(place - 0.5));
    let t = fract(place - 0.5);
    #unroll 4
    for (var k = 0u; k < 4u; k++) {
        let step = vec2(k % 2u, k / 2u);
        let shares = select(1.0 - t, t, step == vec2(1u));
        atomicAdd(&landed[index_of(corner + vec2i(step))], u32(RAY * shares.x * shares.y + 0.5));
    }
}

@compute @workgroup_size(THREADS)
fn shine(thread: Thread) {
    let size = textureDimensions(new_caustics);
    let number = thread_index(thread, THREADS);
    let texel = vec2(number % size.x, number / size.x);
    if texel.y >= size.y {
        return;
    }
    let nodes_per_texel = vec2f(look.nodes) / vec2f(size);
    for (var ray = 0u; ray < 4u; ray++) {
        let place = vec2f(texel) + 0.25 + 0.5 * vec2f(vec2(ray % 2u, ray / 2u));
        let depth = max(textureSampleLevel(lighting, clamped, place / vec2f(size), 0.0).w, 0.0) * look.deep * look.stretch.z;
        let aside = depth * (sunbeam_under(smooth_slope(place * nodes_per_texel)) - sunbeam_under(vec2(0.0)));
        land(place + aside / (look.spacing * nodes_per_texel));
    }
}

@compute @workgroup_size(THREADS)
fn collect(thread: Thread) {
    let size = textureDimensions(new_caustics);
    let number = thread_index(thread, THREADS);
    let texel = vec2(number % size.x, number / size.x);
    if texel.y >= size.y {
        return;
    }
    // A slight blur stands for the width of the sun, and hides the pattern of the rays.
    var sum = 0.0;
    #unroll 9
    for (var k = 0u; k < 9u; k++) {
        let step = vec2(i32(k % 3u), i32(k / 3u)) - 1;
        let weights = vec2f(2 - abs(step));
        sum += weights.x * weights.y * f32(atomicLoad(&landed[index_of(vec2i(texel) + step)]));
    }
    textureStore(new_caustics, texel, vec4(sum / (16.0 * 4.0 * RAY)));
}
