// Populations in half the memory, scaled to stay clear of subnormals. The arithmetic is still f32.

enable f16;

const STORED_SCALE = 32768.0;

@group(0) @binding(2) var<storage, read_write> populations: array<f16>;

fn load(slot: u32) -> f32 {
    return f32(populations[slot]) / STORED_SCALE;
}

fn store(slot: u32, value: f32) {
    populations[slot] = f16(value * STORED_SCALE);
}
