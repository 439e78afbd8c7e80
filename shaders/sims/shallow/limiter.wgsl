// The slope within a cell, limited so that it makes no new peak or trough.

// At 1 this is the plain minmod, which smears most; at 2 the sharpest that still cannot oscillate.
const THETA = 1.3;

// Twice the generalised minmod of two differences. Where their signs agree, |a + b| - |a - b| is twice
// the smaller, and elsewhere it is negative. Adding runs at twice the rate of comparing.
fn double_slope(a: vec4f, b: vec4f) -> vec4f {
    let limit = max(THETA * (abs(a + b) - abs(a - b)), vec4(0.0));
    return clamp(a + b, -limit, limit);
}
