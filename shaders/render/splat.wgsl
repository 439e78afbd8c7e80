// Splatting: a compute shader adds objects smaller than a few pixels straight into a buffer of pixels, because
// rasterising sub-pixel triangles is slow on any GPU. The sums are atomic, so the objects need no sorting. Each object
// is weighted by the square root of the transmittance between it and the eye, so that near objects hide far ones. When
// `develop.wgsl` composites the picture, `layers/blend.wgsl` undoes the root.

#include "render/camera.wgsl"

const SPLAT_UNIT = 65536.0;

// The sums of red, green, blue and coverage for each pixel, in fixed point with SPLAT_UNIT as 1.
@group(0) @binding(31) var<storage, read_write> splats: array<atomic<u32>>;

// A splat's centre and area are measured in splat pixels. `amount` is what it adds to the four sums, over all of its pixels.
struct Splat {
    centre: vec2f,
    area: f32,
    amount: vec4f,
}

// In place of the number of one channel, this means all four.
const EVERY_CHANNEL = 4u;

// The splat for a colour that covers `screen_area` square pixels.
fn splat_of(screen_pixel: vec2f, screen_area: f32, colour: vec3f, weight: f32) -> Splat {
    let scale = f32(camera.splat_scale);
    let area = min(screen_area / (scale * scale), 9.0);
    return Splat(screen_pixel / scale, area, vec4(colour, 1.0) * area * weight);
}

// The amount for a single channel is in `amount.r`.
fn add_to_pixel(pixel: vec2i, channel: u32, amount: vec4f) {
    let size = splat_size();
    if all(vec2u(pixel) < size) {
        let at = 4u * (u32(pixel.y) * size.x + u32(pixel.x));
        let fixed = vec4u(amount * SPLAT_UNIT + 0.5);
        atomicAdd(&splats[at + channel % 4u], fixed.r);
        if channel == EVERY_CHANNEL {
            atomicAdd(&splats[at + 1u], fixed.g);
            atomicAdd(&splats[at + 2u], fixed.b);
            atomicAdd(&splats[at + 3u], fixed.a);
        }
    }
}

// Spreads a splat over one, four or nine pixels, so that it moves smoothly. If the picture is `crowded`, the many
// splats in each pixel smooth one another, so larger ones can go to a single pixel.
fn add_splat(splat: Splat, channel: u32, crowded: bool) {
    let centre = splat.centre;
    let amount = splat.amount;
    if splat.area < select(0.25, 0.7, crowded) {
        add_to_pixel(vec2i(floor(centre)), channel, amount);
    } else if splat.area < 2.0 {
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
        for (var k = 0; k < 9; k++) {
            add_to_pixel(vec2i(floor(centre)) + vec2(k % 3, k / 3) - 1, channel, amount * shares[k % 3].x * shares[k / 3].y);
        }
    }
}
