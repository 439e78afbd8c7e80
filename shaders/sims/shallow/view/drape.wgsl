// The photograph or map that lies on the land. `drape.rs` uploads it.

#include "sims/shallow/view/look.wgsl"

// Colours in sRGB, each multiplied by the opacity, with mipmaps. Row 0 is in the south.
@group(0) @binding(45) var drape: texture_2d<f32>;
@group(0) @binding(46) var drape_sampler: sampler;

fn has_drape() -> bool {
    return look.drape_high.x > look.drape_low.x;
}

// The picture's linear colour (rgb) and its opacity (a) at a place. `footprint` is a pixel's width on the ground.
fn drape_at(place: vec2f, footprint: f32) -> vec4f {
    let span = max(look.drape_high - look.drape_low, vec2(1e-9));
    let shares = (place - look.drape_low) / span;
    let texels = footprint * vec2f(textureDimensions(drape)) / span;
    let texel = textureSampleLevel(drape, drape_sampler, shares, max(0.5 * log2(max(texels.x * texels.y, 1e-9)), 0.0));
    let srgb = texel.rgb / max(texel.a, 1e-3);
    let linear = select(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, srgb < vec3(0.04045));
    // The margin keeps rounding from cutting off the terrain's own edge.
    return vec4(linear, texel.a * f32(all(abs(shares - 0.5) < vec2(0.5001))));
}
