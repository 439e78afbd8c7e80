// Makes the picture: backdrop, then splats, then solids, tone-mapped and encoded as sRGB once.
// The variant's `behind_splats` may draw over the backdrop first.

#include "gpu/random.wgsl"
#include "render/camera.wgsl"
#include "render/screen.wgsl"
#include $behind_splats

@group(0) @binding(31) var<storage, read> splats: array<vec4u>;
@group(0) @binding(32) var backdrop: texture_2d<f32>;
@group(0) @binding(33) var solids: texture_2d<f32>;

const SPLAT_UNIT = 65536.0;
// Darker light passes unchanged, so that a false colour matches its legend.
const SHOULDER = 0.7;

fn tone_map(light: vec3f) -> vec3f {
    let over = max(light - SHOULDER, vec3(0.0));
    return light - over + over / (1.0 + over / (1.0 - SHOULDER));
}

fn to_srgb(linear: vec3f) -> vec3f {
    return select(1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, 12.92 * linear, linear < vec3(0.0031308));
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2u(position.xy);
    var light = behind_splats(position.xy, textureLoad(backdrop, pixel, 0).rgb);

    let columns = (u32(camera.size.x) + camera.splat_scale - 1u) / camera.splat_scale;
    let sums = vec4f(splats[pixel.y / camera.splat_scale * columns + pixel.x / camera.splat_scale]);
    // Coverage weighted by root transmittance T sums to 2 (1 - sqrt T).
    let root = max(1.0 - 0.5 * sums.a / SPLAT_UNIT, 0.0);
    light = mix(sums.rgb / max(sums.a, 1.0), light, root * root);

    let solid = textureLoad(solids, pixel, 0);
    light = solid.rgb + (1.0 - solid.a) * light;
    // Half a level of noise keeps bands out of the sky.
    let dither = (random(vec3(pixel, 0u)).x - 0.5) / 255.0;
    return vec4(to_srgb(tone_map(max(light, vec3(0.0)))) + dither, 1.0);
}
