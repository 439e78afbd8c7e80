// Draws a map on the plane z = 0. `render/develop.wgsl` calls `behind_splats` for each pixel.

#include "sims/shallow/view/map.wgsl"

fn behind_splats(pixel: vec2f, far: vec3f) -> vec3f {
    let direction = ray_through(pixel);
    if camera.eye.z * direction.z >= 0.0 {
        return far;
    }
    let distance = -camera.eye.z / direction.z;
    let place = camera.eye.xy + distance * direction.xy;
    let footprint = distance / camera.focal;
    let margins = min(place, look.extent - place);
    let inside = saturate(0.5 + min(margins.x, margins.y) / footprint);
    if inside == 0.0 {
        return far;
    }
    return mix(far, map_light(pixel, place, footprint), inside);
}
