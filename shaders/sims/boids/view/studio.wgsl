// A lit backdrop for a flock in false colours: a blue glow behind the world, and a ruled floor under it.

#include "sims/boids/view/look.wgsl"

const STUDIO_GLOW = vec3(0.016, 0.060, 0.150);
const STUDIO_SHADE = vec3(0.005, 0.016, 0.052);
const STUDIO_FLOOR = vec3(0.022, 0.088, 0.180);
// The number of the floor's squares in a half width.
const FLOOR_SQUARES = 5.0;

fn studio_light(ray: vec3f, is_flat: bool) -> vec3f {
    let off_centre = distance(ray, camera.forward);
    let air = mix(STUDIO_SHADE, STUDIO_GLOW, exp(-4.0 * off_centre * off_centre));
    let height = camera.eye.z + select(1.0, 0.1, is_flat) * look.half_width;
    if ray.z > -1e-3 || height <= 0.0 {
        return air;
    }
    let along = height / -ray.z;
    let place = (camera.eye.xy + along * ray.xy) / look.half_width;
    // The width of a pixel on the floor, in squares. Lines fade out where they would be too close together to draw.
    let blur = FLOOR_SQUARES * along / (camera.focal * look.half_width * sqrt(-ray.z));
    let from_lines = abs(fract(FLOOR_SQUARES * place + 0.5) - 0.5);
    let line = saturate(1.0 - min(from_lines.x, from_lines.y) / (1.2 * blur)) * saturate(1.0 - 8.0 * blur);
    let pool = exp(-select(0.3, 1.2, is_flat) * dot(place, place));
    return mix(air, STUDIO_FLOOR * (select(1.0, 0.7, is_flat) + select(0.7, 0.25, is_flat) * line), pool);
}
