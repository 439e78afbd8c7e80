// Puts the course's textbook flux, `hll_flux`, in the place of `central_upwind` in `sims/shallow/scheme.wgsl`. This file
// deals with steps in the bed, so that the exercise sees only a flat one.
//
// Twin: `flux` in `src/sims/shallow/solver/reference/mod.rs`.

// The water on one side of a face.
struct WaterSide {
    h: f32,
    u: f32,
    v: f32,
}

fn central_upwind(axis: u32, left: Face, right: Face, surface_step: f32, is_smooth: bool) -> Flux {
    // These use other formulas. Only waves with dispersion and oceans on a sphere have smooth faces.
    if LAX_FRIEDRICHS || COUPLED || is_smooth {
        return original_central_upwind(axis, left, right, surface_step, is_smooth);
    }
    // Hydrostatic reconstruction: only the water that stands above the other side's bed can cross the face.
    let depths = vec2(left.x, right.x);
    let surface_jump = surface_step + (right.w - left.w);
    let clearance = depths.yx + vec2(-surface_jump, surface_jump);
    let h = max(min(clearance, depths), vec2(0.0));
    var flux = vec3(0.0);
    // Less water than this would have no wave speed in f32, and the formula would divide by zero.
    if h.x + h.y > 1e-12 {
        flux = hll_flux(WaterSide(h.x, left.y, left.z), WaterSide(h.y, right.y, right.z), domain.gravity);
    }
    // Each cell takes the flux of momentum without its own pressure.
    return Flux(flux.x, flux.z, flux.y + domain.gravity * (depths * min(clearance.yx, vec2(0.0)) - 0.5 * h * h));
}
