// Ray-traces the obstacles as exact spheres. `place.wgsl` has already culled the boids behind them.

#include "sims/boids/model/habitat.wgsl"
#include "sims/boids/view/studio.wgsl"

// Whether the lit backdrop of `studio.wgsl` takes the place of the plain one.
override IN_STUDIO = false;

fn behind_splats(pixel: vec2f, plain: vec3f) -> vec3f {
    var backdrop = plain;
    if IN_STUDIO {
        backdrop = studio_light(ray_through(pixel), habitat.axes.z == 0.0);
    }
    var light = backdrop;
    var nearest = 1e30;
    for (var k = 0u; k < habitat.obstacle_count; k++) {
        let ray = ray_through(pixel);
        let centre = habitat.obstacles[k].xyz - camera.eye;
        let radius = habitat.obstacles[k].w;
        let along = dot(centre, ray);
        let miss = distance(along * ray, centre);
        let hit = along - sqrt(max(radius * radius - miss * miss, 0.0));
        // The rim fades over one pixel.
        let cover = saturate((radius - miss) * camera.focal / along + 0.5);
        if hit > 0.0 && hit < nearest && cover > 0.0 {
            let normal = normalize(hit * ray - centre);
            let diffuse = pow(saturate(0.4 + 0.6 * dot(normal, key_light())), 2.0);
            let gloss = 0.35 * pow(saturate(dot(normal, normalize(key_light() - ray))), 60.0);
            let rim = pow(saturate(1.0 + dot(normal, ray)), 3.0);
            let stone = vec3(0.50, 0.48, 0.47) * (0.07 + diffuse) + gloss + backdrop * (0.12 + 0.4 * rim);
            light = mix(light, stone, cover);
            nearest = hit;
        }
    }
    return light;
}
