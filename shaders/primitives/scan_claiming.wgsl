// Each row claims the next free stretch of one shared range, so the rows pack it in any order.

@group(0) @binding(3) var<storage, read_write> claimed: atomic<u32>;

fn row_start(row: u32, total: u32) -> u32 {
    if total == 0u {
        return 0u;
    }
    return atomicAdd(&claimed, total);
}
