//! What GPU tests share: devices, seeded choices, and the check that a struct is laid out as its shader expects.

use std::cell::Cell;
use std::sync::LazyLock;

use wgpu::naga;

use super::{Gpu, GpuOptions, Parsed, Source};
pub(crate) use crate::random::random_words;

/// A device that no other test polls, for tests that count on when read-backs arrive.
pub(crate) fn own_gpu(portable: bool) -> Gpu {
    Gpu::new(&GpuOptions { portable, ..Default::default() }).expect("the tests need an adapter")
}

/// The machine's best adapter, with all its limits and features.
pub(crate) fn gpu() -> Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| own_gpu(false));
    GPU.clone()
}

/// The same adapter within WebGPU's defaults.
pub(crate) fn portable_gpu() -> Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| own_gpu(true));
    GPU.clone()
}

thread_local! {
    static WAITS: Cell<u32> = const { Cell::new(0) };
}

pub(super) fn count_a_wait() {
    WAITS.set(WAITS.get() + 1);
}

/// The number of times that this thread waits for the GPU while it does `work`, and what the work returns.
pub(crate) fn count_waits<T>(work: impl FnOnce() -> T) -> (u32, T) {
    let before = WAITS.get();
    let returned = work();
    (WAITS.get() - before, returned)
}

impl Gpu {
    /// Makes one allocation fail, after `after` more have succeeded. `None` cancels that.
    pub(crate) fn fail_allocation(&self, after: Option<u32>) {
        *self.allocations_left.lock().unwrap() = after;
    }

    pub(super) fn is_due_to_fail(&self) -> bool {
        let mut left = self.allocations_left.lock().unwrap();
        let is_due = *left == Some(0);
        *left = left.and_then(|left| left.checked_sub(1));
        is_due
    }

    /// The test adapter, made to split its work as a more limited one would.
    pub(crate) fn with_budgets(loop_cap: Option<u32>, submission_work: u64) -> Self {
        Self { loop_cap, submission_work, ..gpu() }
    }

    pub(crate) fn with_pass_vertices(self, pass_vertices: Option<u32>) -> Self {
        Self { pass_vertices, ..self }
    }

    pub(crate) fn with_largest_binding(self, bytes: u64) -> Self {
        Self {
            limits: wgpu::Limits { max_storage_buffer_binding_size: bytes, ..(*self.limits).clone() }.into(),
            ..self
        }
    }
}

#[test]
fn every_way_of_waiting_for_the_gpu_is_counted() {
    let gpu = portable_gpu();
    let (waits, buffer) = count_waits(|| gpu.storage_from("a number", &[7_u32]).unwrap());
    assert_eq!(waits, 0);
    assert_eq!(count_waits(|| gpu.read::<u32>(&buffer, 1)), (1, Ok(vec![7])));
    assert_eq!(count_waits(|| gpu.drain()).0, 1);
}

/// A source of random choices that repeats for the same seed.
pub(crate) struct Dice(Box<dyn Iterator<Item = u32>>);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Box::new(random_words(seed << 32)))
    }

    pub(crate) fn below(&mut self, end: usize) -> usize {
        self.0.next().unwrap() as usize % end
    }

    pub(crate) fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}

/// A number from the environment, for the tests that can run for any time from any seed.
pub(crate) fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().expect(name))
}

/// Property tests that repeat exactly and write no files.
pub(crate) fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(565);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 32,
        ..Default::default()
    }
}

/// A Rust struct with a WGSL struct of the same name.
pub(crate) trait Mirrored: Sized {
    const NAME: &str;
    const OFFSETS: &[(&str, usize)];

    /// Compares the two layouts. Fields whose names start with an underscore are padding, which is implicit in WGSL.
    fn assert_matches(source: &Source) {
        let program = Parsed::new(source).unwrap();
        let (_, found) =
            program.ir.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(Self::NAME)).expect(Self::NAME);
        let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("{} is no struct", Self::NAME) };
        let in_wgsl: Vec<_> =
            members.iter().map(|member| (member.name.as_deref().unwrap(), member.offset as usize)).collect();
        let in_rust: Vec<_> = Self::OFFSETS.iter().copied().filter(|(name, _)| !name.starts_with('_')).collect();
        assert_eq!((in_rust, size_of::<Self>()), (in_wgsl, *span as usize), "{}", Self::NAME);
    }
}
