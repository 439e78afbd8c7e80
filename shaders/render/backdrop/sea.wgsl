// Open water, with shafts of sunlight from the surface.

const SUN = vec3(0.10, 0.50, 0.8602);

fn scenery(direction: vec3f) -> vec3f {
    var light = vec3(0.004, 0.062, 0.15) * exp(vec3(3.6, 2.3, 1.7) * direction.z);
    let sunward = dot(direction, SUN);
    let round_sun = normalize(direction - sunward * SUN + 1e-6).xy;
    let shafts = smoothstep(0.3, 0.9, 0.6 * noise(9.0 * round_sun) + 0.4 * noise(27.0 * round_sun));
    light += vec3(0.16, 0.52, 0.56) * exp(3.4 * (sunward - 1.0)) * (0.5 + 0.9 * shafts);
    let waves = rough_noise(7.0 * direction.xy / max(direction.z, 0.05));
    return light + vec3(0.5, 0.8, 0.8) * waves * waves * smoothstep(0.6, 1.0, sunward);
}
