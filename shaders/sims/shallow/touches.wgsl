// A list of changes to cells, which an edit or a tool makes between two time steps.

// Mirrored in `uniforms.rs`. No cell is listed twice.
struct Touch {
    cell: u32,
    bed: f32,
    // Manning's n, for the second plane of `ground`.
    manning: f32,
    // The depth of still water that replaces the cell's water, in metres. A negative value keeps the water as it is.
    fill: f32,
    // The depth to add after that, which is limited to the depth already there. It is negative where the bed is raised,
    // because the new ground takes the place of water.
    added: f32,
}

@group(0) @binding(3) var<storage, read_write> ground: array<f32>;
@group(0) @binding(5) var<storage, read> touches: array<Touch>;
@group(0) @binding(6) var<uniform> listed: u32;
