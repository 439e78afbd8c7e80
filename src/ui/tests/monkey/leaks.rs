//! Long runs of the monkey, which must leave the memory level.

use super::*;
use crate::ui::tests::memory::Memory;

impl Monkey {
    /// Puts back what is bounded, but depends on the last few actions, and so would hide a leak or look like one.
    fn undo_choices(&mut self) {
        // Large text makes the picture larger, and a change of theme empties the atlas of glyphs.
        for light_theme in [true, false] {
            let preferences = &mut self.session().workspace.preferences;
            (preferences.light_theme, preferences.large_text) = (light_theme, false);
            self.open("classic");
        }
        self.session().gpu.forget_compiled();
        self.state().lab.forget_chart();
    }

    /// The memory in use with the first scene open, and nothing under way.
    fn memory(&mut self) -> Memory {
        // A screenshot that is still being saved holds tens of megabytes.
        while self.session().workspace.captures.is_busy() {
            self.tidy();
        }
        self.open("classic");
        std::fs::remove_dir_all(self.window.home.path().join("Shoal")).ok();
        let memory = Memory::now(&self.session().gpu);
        println!("{memory:.1?}");
        memory
    }
}

/// Caches fill at first, so the last third of the readings is held against the middle third. Medians pass over a
/// lone spike, which no leak makes.
fn assert_level(readings: &[Memory]) {
    let thirds: Vec<&[Memory]> = readings.rchunks(readings.len() / 3).collect();
    let check = |name: &str, part: fn(&Memory) -> f64| {
        let [late, middle] = [0, 1].map(|third| {
            let mut sorted: Vec<f64> = thirds[third].iter().map(part).collect();
            sorted.sort_by(f64::total_cmp);
            sorted[sorted.len() / 2]
        });
        let is_reported = readings.iter().all(|reading| part(reading) > 0.0);
        assert!(is_reported, "this adapter does not report its {name} memory. Run the test on Vulkan or DirectX 12");
        assert!(late <= 1.05 * middle, "{name} memory grew from {middle:.1} to {late:.1} MB");
    };
    check("heap", |now| now.heap);
    check("GPU", |now| now.on_gpu);
    check("resident", |now| now.resident);
}

#[test]
#[should_panic(expected = "does not report its GPU memory")]
fn memory_that_is_not_reported_does_not_pass_as_level() {
    assert_level(&[Memory { heap: 1.0, on_gpu: 0.0, resident: 1.0 }; 6]);
}

#[test]
#[ignore = "takes SHOAL_MINUTES minutes: scripts/test --slow"]
fn a_monkey_for_minutes_breaks_nothing_and_leaks_nothing() {
    let (mut monkey, began) = (Monkey::new(own_gpu(false), setting("SHOAL_SEED", 2)), Instant::now());
    let spell = |number: u64| {
        while began.elapsed().as_secs() < 5 * number * setting("SHOAL_MINUTES", 10) {
            monkey.act_and_check();
        }
        monkey.undo_choices();
        monkey.memory()
    };
    assert_level(&(1..=12).map(spell).collect::<Vec<_>>());
}

#[test]
#[ignore = "takes minutes: scripts/test --slow"]
fn five_hundred_switches_leak_nothing() {
    let mut monkey = Monkey::new(own_gpu(false), 0);
    let names: Vec<&str> = monkey.state().gallery.cards.iter().map(|card| card.name).collect();
    let round = |_| {
        for name in &names {
            monkey.open(name);
            assert_eq!(monkey.session().message(), None);
        }
        monkey.memory()
    };
    assert_level(&(0..500_usize.div_ceil(names.len())).map(round).collect::<Vec<_>>());
}
