//! `cargo bench --bench primitives`: the scan, the radix sort and the reduction.

use shoal::{Gpu, GpuOptions};

fn main() -> shoal::Result<()> {
    let gpu = Gpu::new(&GpuOptions::default())?;
    println!("{} ({})", gpu.name(), gpu.driver());
    for primitive in shoal::time_primitives(&gpu)? {
        let target = if primitive.name.starts_with("radix sort") { "  (target on an H100: 0.95)" } else { "" };
        println!("{:<36}{:>10.3} ms{target}", primitive.name, primitive.milliseconds);
    }
    Ok(())
}
