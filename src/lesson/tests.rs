//! Every lesson is played, and its outcomes checked. Mistakes in a lesson's file are named.

use proptest::prelude::*;

use super::*;
use crate::gpu::testing::{gpu, seeded};

/// Those that take seconds without a GPU.
const QUICK: [&str; 2] = ["grid-search", "numerical-diffusion"];

fn assert_outcomes_happen(name: &str) {
    for (number, step) in (1..).zip(Lesson::open(name.as_ref()).unwrap().steps) {
        let findings = step.play(&gpu()).unwrap();
        assert!(findings.iter().all(|finding| finding.is_as_expected), "{name}, step {number}: {findings:?}");
    }
}

#[test]
fn the_quick_lessons_turn_out_as_they_say() {
    QUICK.into_iter().for_each(assert_outcomes_happen);
}

#[test]
#[ignore = "slow without a GPU: scripts/test --slow"]
fn every_lesson_turns_out_as_it_says() {
    BUILT_IN.into_iter().for_each(assert_outcomes_happen);
}

#[test]
fn every_lesson_opens_and_backs_each_outcome_with_a_measurement() {
    assert_eq!(built_in().count(), LESSONS.files().count());
    for (name, _) in built_in() {
        let lesson = Lesson::open(name.as_ref()).unwrap();
        assert!(
            is_lesson(name.as_ref())
                && Scene::open(name).is_err()
                && lesson.steps.iter().any(|step| step.ask.is_some())
        );
        assert!(lesson.steps.iter().all(|step| step.outcome.is_some() != step.expected.is_empty()), "{name}");
    }
}

#[test]
fn a_stored_lesson_of_format_1_opens_whole_and_a_wrong_outcome_is_found_out() {
    let lesson = Lesson::parse(include_str!("../../tests/fixtures/lesson-format-1.toml"), Path::new(".")).unwrap();
    let [first, second] = &lesson.steps[..] else { panic!("{lesson:?}") };
    let count = |scene: &Scene| scene.settings.get("count").unwrap().1.to_string();
    assert_eq!([&first.scenes[0], &first.scenes[1], &second.scenes[0]].map(count), ["30", "60", "5000"]);
    assert_eq!(first.scenes.iter().map(|scene| scene.edits.len()).collect::<Vec<_>>(), [0, 1]);
    assert_eq!(first.sides, Some(["Few", "Many"].map(String::from)));
    let findings = first.play(&gpu()).unwrap();
    assert_eq!(findings.iter().map(|finding| finding.is_as_expected).collect::<Vec<_>>(), [true, true, false]);
    assert_eq!(findings[0].words, "Candidates: 29.0 on the left, 59.0 on the right");
}

#[test]
fn findings_give_their_units() {
    let text = "format = 1\ntitle = 'Pool'\nscene = 'basin'\n[[step]]\nsay = 'Still water.'\noutcome = 'It stays.'\nuntil = 1.0
        set.terrain = { extent = [20.0, 10.0], resolution = 20 }
        set.shape = [{ from = [-1.0, -1.0], to = [21.0, 11.0], bed = -2.0, level = 0.0 }]
        set.gauge = [{ name = 'Pier', x = 5.0, y = 5.0, records = 'depth' }]
        expect = [{ measure = 'volume' }, { measure = 'Pier', take = 'peak' }, { measure = 'Pier', take = 'peak-time' }]";
    let findings = Lesson::parse(text, Path::new(".")).unwrap().steps[0].play(&gpu()).unwrap();
    let words: Vec<&str> = findings.iter().map(|finding| finding.words.as_str()).collect();
    assert_eq!(words, ["Volume: 400 m³", "Pier, peak: 2.00 m", "Pier, time of the peak: 0 s"]);
}

#[test]
fn mistakes_are_named_with_their_place() {
    for (step, cause) in [
        ("sya = 'x'", "line 5: unknown field `sya`"),
        ("ask = “Why?”", "straight quotes"),
        ("until = 2,5", "decimal point"),
        ("until\u{a0}= 2", "no-break"),
        ("scene = 'boyds'", "step 1: there is no scene or file \"boyds\""),
        ("set = { cuont = 4 }", "step 1: there is no key \"cuont\". Did you mean \"count\""),
        ("expect = [{ measure = 'milling' }]", "step 1: it needs a time"),
        ("until = 1\nexpect = [{ measure = 'milling', of = 'right' }]", "compare"),
        ("until = 0\nset.count = 9\nexpect = [{ measure = 'order' }]", "It has: polarization"),
    ] {
        let lesson =
            Lesson::parse(&format!("title = 't'\nscene = 'classic'\n[[step]]\nsay = 's'\n{step}"), Path::new("."));
        let message = lesson.and_then(|lesson| lesson.steps[0].play(&gpu())).unwrap_err().to_string();
        assert!(message.contains(cause), "{step}: {message}");
    }
    assert!(Lesson::parse("format = 2\nnew = 1", Path::new(".")).unwrap_err().to_string().contains("Update Shoal"));
}

proptest! {
    #![proptest_config(seeded(128))]
    #[test]
    fn damage_gives_a_lesson_or_a_message(at: prop::sample::Index, cut in 0..9usize, insert in "[\\[\\]{}=.,\"'#\né0-9a-z-]{0,4}") {
        let text = include_str!("../../tests/fixtures/lesson-format-1.toml");
        let at = at.index(text.len() - cut);
        let opened = Lesson::parse(&[&text[..at], &insert, &text[at + cut..]].concat(), Path::new("."));
        prop_assert!(matches!(opened, Ok(_) | Err(crate::Error::Input(_))));
    }
}
