// One triangle that covers the screen.

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4(4.0 * vec2f(vec2(corner & 1u, corner >> 1u)) - 1.0, 0.0, 1.0);
}
