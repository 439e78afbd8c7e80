// The lattice draws only solids, so the backdrop stays as it is.

fn behind_splats(pixel: vec2f, backdrop: vec3f) -> vec3f {
    return backdrop;
}
