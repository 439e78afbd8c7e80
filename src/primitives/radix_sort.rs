//! A stable least-significant-digit radix sort of `u32` keys with `u32` values.

use super::{RowStart, Table};
use crate::Result;
use crate::gpu::{Bindings, Dispatch, Gpu, Source, shader_struct};

/// These mirror `primitives/radix.wgsl`.
const DIGIT_BITS: u32 = 8;
const DIGITS: u32 = 1 << DIGIT_BITS;
const TILE: u32 = 4096;
/// A pass counts the digits, scans the counts, and moves the pairs.
const DISPATCHES_PER_PASS: usize = 3;

shader_struct! {
    struct SortPass {
        count: u32,
        shift: u32,
        tiles: u32,
        row_length: u32,
    }
}

#[derive(Clone)]
pub(crate) struct Pairs {
    pub(crate) keys: wgpu::Buffer,
    pub(crate) values: wgpu::Buffer,
}

/// Fill `input`, run `dispatches`, and find the pairs in `output`. Sorting overwrites `input`.
pub(crate) struct RadixSort {
    pub(crate) input: Pairs,
    pub(crate) output: Pairs,
    pub(crate) dispatches: Vec<Dispatch>,
    /// The passes move the pairs to and fro between `input` and this.
    spare: Pairs,
}

impl RadixSort {
    /// The number of values that one digit of a key can have.
    pub(crate) const RADIX: u32 = DIGITS;

    /// A sort of `count` pairs, at least one, whose keys are at most `largest_key`.
    pub(crate) fn new(gpu: &Gpu, label: &'static str, count: u32, largest_key: u32) -> Result<Self> {
        let pairs = || -> Result<Pairs> {
            Ok(Pairs {
                keys: gpu.storage::<u32>("the sort's keys", count)?,
                values: gpu.storage::<u32>("the sort's values", count)?,
            })
        };
        let tiles = count.div_ceil(TILE);
        let table = Table::new(DIGITS, tiles);
        let counts = gpu.storage::<u32>("the sort's histograms", table.entries())?;
        let starts = gpu.storage::<u32>("the sort's offsets", table.entries())?;
        let totals = gpu.storage::<u32>("the sort's totals", DIGITS)?;

        let histogram = gpu.kernel(&Source::new("primitives/radix_histogram.wgsl"), "count_digits")?;
        let scan = table.scan(gpu, label, &counts, &starts, RowStart::Zero { totals: &totals })?;
        let scatter = gpu.kernel(&Source::new("primitives/radix_scatter.wgsl"), "scatter_pairs")?;

        let (input, spare) = (pairs()?, pairs()?);
        let (mut from, mut to) = (input.clone(), spare.clone());
        let mut dispatches = Vec::new();
        for shift in (0..pass_count(largest_key)).map(|pass| pass * DIGIT_BITS) {
            let pass =
                gpu.uniform("a pass of the sort", &SortPass { count, shift, tiles, row_length: table.row_length() })?;
            let bindings = Bindings::default()
                .with("sort", &pass)
                .with("keys", &from.keys)
                .with("values", &from.values)
                .with("counts", &counts)
                .with("starts", &starts)
                .with("totals", &totals)
                .with("sorted_keys", &to.keys)
                .with("sorted_values", &to.values);
            dispatches.push(histogram.bind(gpu, label, &bindings)?.groups(tiles));
            dispatches.push(scan.clone());
            dispatches.push(scatter.bind(gpu, label, &bindings)?.groups(tiles));
            std::mem::swap(&mut from, &mut to);
        }
        Ok(Self { input, output: from, dispatches, spare })
    }

    /// The dispatches of each pass, from the lowest digit up, with the pairs in which that pass leaves its result.
    pub(crate) fn passes(&self) -> impl Iterator<Item = (&[Dispatch], &Pairs)> {
        self.dispatches.chunks(DISPATCHES_PER_PASS).zip([&self.spare, &self.input].into_iter().cycle())
    }

    /// The least bytes that such a sort must read and write.
    pub(crate) fn bytes_moved(count: u32, largest_key: u32) -> u64 {
        // A pass reads each key to count it, and then reads and writes each pair. The counts of each tile's digits
        // and their prefix sums are each written once and read once.
        let words = 5 * u64::from(count) + 4 * u64::from(DIGITS * count.div_ceil(TILE));
        u64::from(pass_count(largest_key)) * 4 * words
    }
}

/// The sort makes one pass for each digit of its largest key.
fn pass_count(largest_key: u32) -> u32 {
    (u32::BITS - largest_key.leading_zeros()).div_ceil(DIGIT_BITS)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::gpu::Commands;
    use crate::gpu::testing::{Mirrored, gpu, portable_gpu, random_words, seeded};

    /// Values are the keys' first places, so comparing with the standard stable sort checks stability.
    fn check(gpu: &Gpu, keys: &[u32]) {
        let count = keys.len() as u32;
        let sort = RadixSort::new(gpu, "sort", count, *keys.iter().max().unwrap()).unwrap();
        let mut places: Vec<u32> = (0..count).collect();
        gpu.queue.write_buffer(&sort.input.keys, 0, bytemuck::cast_slice(keys));
        gpu.queue.write_buffer(&sort.input.values, 0, bytemuck::cast_slice(&places));
        let mut commands = Commands::new(gpu);
        commands.run_all(&sort.dispatches);
        commands.submit();

        places.sort_by_key(|&place| keys[place as usize]);
        let sorted: Vec<u32> = places.iter().map(|&place| keys[place as usize]).collect();
        assert!(gpu.read::<u32>(&sort.output.keys, count).unwrap() == sorted, "keys, {count} pairs");
        assert!(gpu.read::<u32>(&sort.output.values, count).unwrap() == places, "values, {count} pairs");
    }

    proptest! {
        #![proptest_config(seeded(24))]
        #[test]
        fn sort_is_ordered_and_stable(count in 1..20_000usize, mask: u32, shift in 0..32u32, seed: u64) {
            let keys: Vec<u32> = random_words(seed).map(|word| (word & mask) >> shift).take(count).collect();
            check(&portable_gpu(), &keys);
        }
    }

    #[test]
    fn sort_handles_tile_edges_and_extreme_keys() {
        let gpu = gpu();
        for count in [1, 2, 4095, 4096, 4097, 1_100_003] {
            check(&gpu, &random_words(7).take(count).collect::<Vec<_>>());
        }
        check(&gpu, &[0; 5000]);
        check(&gpu, &[u32::MAX; 5000]);
        check(&gpu, &(0..9000).rev().collect::<Vec<_>>());
        SortPass::assert_matches(&Source::new("primitives/radix.wgsl"));
    }
}
