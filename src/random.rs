//! Random numbers that a seed gives in every release, since stored scenes depend on them.

/// Well-mixed words (SplitMix64).
pub(crate) fn random_words(seed: u64) -> impl Iterator<Item = u32> {
    (1u64..).map(move |index| {
        let mut z = seed.wrapping_add(index).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (z >> 32) as u32
    })
}
