// Splatting: a compute shader adds objects smaller than a few pixels straight into a buffer of pixels, because
// rasterising sub-pixel triangles is slow on any GPU. The sums are atomic, so the objects need no sorting. Each object
// is weighted by the square root of the transmittance between it and the eye, so that near objects hide far ones. When
// `develop.wgsl` composites the picture, `layers/blend.wgsl` undoes the root.

#include "render/camera.wgsl"

const SPLAT_UNIT = 65536.0;

// The sums of red, green, blue and coverage for each pixel, in fixed point with SPLAT_UNIT as 1.
@group(0) @binding(31) var<storage, read_write> splats: array<atomic<u32>>;

// A splat's centre and area are measured in splat pixels. `amounts` is what it adds to the four sums, over all of its pixels.
struct Splat {
    centre: vec2f,
    area: f32,
    amounts: vec4f,
}

// The splat for a colour that covers `screen_area` square pixels.
fn splat_of(screen_pixel: vec2f, screen_area: f32, colour: vec3f, weight: f32) -> Splat {
    let scale = f32(camera.splat_scale);
    let area = min(screen_area / (scale * scale), 9.0);
    return Splat(screen_pixel / scale, area, vec4(colour, 1.0) * area * weight);
}

fn add_to_pixel(pixel: vec2i, channel: u32, amount: f32) {
    let size = splat_size();
    if all(vec2u(pixel) < size) {
        atomicAdd(&splats[4u * (u32(pixel.y) * size.x + u32(pixel.x)) + channel], u32(amount * SPLAT_UNIT + 0.5));
    }
}

// Spreads one channel of a splat over one, four or nine pixels, so that the splat moves smoothly. If the picture is
// `crowded`, the many splats in each pixel smooth one another, so larger ones can go to a single pixel.
fn spread_channel(centre: vec2f, area: f32, channel: u32, amount: f32, crowded: bool) {
    if area < select(0.25, 0.7, crowded) {
        add_to_pixel(vec2i(floor(centre)), channel, amount);
    } else if area < 2.0 {
        let corner = vec2i(floor(centre - 0.5));
        let t = fract(centre - 0.5);
        add_to_pixel(corner, channel, amount * (1.0 - t.x) * (1.0 - t.y));
        add_to_pixel(corner + vec2(1, 0), channel, amount * t.x * (1.0 - t.y));
        add_to_pixel(corner + vec2(0, 1), channel, amount * (1.0 - t.x) * t.y);
        add_to_pixel(corner + vec2(1, 1), channel, amount * t.x * t.y);
    } else {
        // The weights of a quadratic B-spline.
        let t = fract(centre);
        let shares = mat3x2(0.5 * (1.0 - t) * (1.0 - t), 0.5 + t - t * t, 0.5 * t * t);
        #unroll 9
        for (var k = 0u; k < 9u; k++) {
            add_to_pixel(vec2i(floor(centre)) + vec2(i32(k % 3u), i32(k / 3u)) - 1, channel, amount * shares[k % 3u].x * shares[k / 3u].y);
        }
    }
}

// Adds a splat from a single thread. A kernel with very many splats uses `splat_queue.wgsl`, which is faster.
fn splat(screen_pixel: vec2f, screen_area: f32, colour: vec3f, weight: f32, crowded: bool) {
    let own = splat_of(screen_pixel, screen_area, colour, weight);
    for (var channel = 0u; channel < 4u; channel++) {
        spread_channel(own.centre, own.area, channel, own.amounts[channel], crowded);
    }
}
