//! Every lesson is played, and its outcomes checked. Mistakes in a lesson's file are named.

use proptest::prelude::*;

use super::*;
use crate::formats::terrain;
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
        ("choices = ['Yes', 'No']", "no question"),
        ("ask = '?'\nchoices = ['Yes', 'No']\ncorrect = 3", "from 1 to 2"),
        ("ask = '?'\nchoices = ['1', '2', '3', '4', '5', '6', '7']", "at most 6"),
        ("compare = {}\nrun = [{ simulation = 'boids' }]", "whole scenes"),
        ("until = 0\nset.count = 9\nexpect = [{ measure = 'order' }]", "It has: polarization"),
    ] {
        let lesson =
            Lesson::parse(&format!("title = 't'\nscene = 'classic'\n[[step]]\nsay = 's'\n{step}"), Path::new("."));
        let message = lesson.and_then(|lesson| lesson.steps[0].play(&gpu())).unwrap_err().to_string();
        assert!(message.contains(cause), "{step}: {message}");
    }
    assert!(Lesson::parse("format = 3\nnew = 1", Path::new(".")).unwrap_err().to_string().contains("Update Shoal"));
}

fn texts_of_scenes(lesson: &Lesson) -> Vec<String> {
    lesson.steps.iter().flat_map(|step| &step.scenes).map(Scene::to_toml).collect()
}

#[test]
fn every_built_in_lesson_is_the_same_after_it_is_written_and_read() {
    for (name, _) in built_in() {
        let lesson = Lesson::open(name.as_ref()).unwrap();
        let text = lesson.to_portable_toml().unwrap();
        let read = Lesson::parse(&text, Path::new(".")).unwrap();
        let words = |lesson: &Lesson| {
            let bare = |step: &Step| Step { scenes: Vec::new(), origin: None, ..step.clone() };
            format!("{:?}", Lesson { steps: lesson.steps.iter().map(bare).collect(), ..lesson.clone() })
        };
        assert_eq!((words(&read), texts_of_scenes(&read)), (words(&lesson), texts_of_scenes(&lesson)), "{name}");
    }
}

const BED: &str = "ncols 4\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 10\n";

/// Writes a terrain of this depth, and gives a pool on it.
fn pool_in(folder: &Path, depth: u32) -> Scene {
    files::make_folder(folder).unwrap();
    files::write_text(&folder.join("bed.asc"), &(BED.to_owned() + &format!("-{depth} ").repeat(8))).unwrap();
    Scene::parse("simulation = 'water'\nterrain.file = 'bed.asc'\ninitial.level = 0.0", folder).unwrap()
}

fn lesson_of(scenes: impl IntoIterator<Item = Scene>) -> Lesson {
    let expected = vec![Expect::shown("volume".into())];
    let step = |scene| Step { scenes: vec![scene], until: Some(1.0), expected: expected.clone(), ..Step::default() };
    Lesson { steps: scenes.into_iter().map(step).collect(), ..Lesson::default() }
}

#[test]
fn terrains_and_snapshots_travel_in_the_file_once_each_and_leave_no_path_behind() {
    let home = tempfile::tempdir().unwrap();
    let [shallow, deep, deepest] = [1, 2, 3].map(|depth| pool_in(&home.path().join(format!("pool {depth}")), depth));
    let snapshot = home.path().join("pool 3/start.shoal");
    Playback::new(&gpu(), deepest.clone()).unwrap().save_snapshot_as(&snapshot, deepest).unwrap();
    let resumed = Playback::new(&gpu(), Scene::open(&snapshot).unwrap()).unwrap().scene().clone();
    let lesson = lesson_of([shallow.clone(), deep, shallow, resumed]);
    let text = lesson.to_portable_toml().unwrap();
    assert!(!text.contains("pool ") && text.parse::<toml::Table>().unwrap()["files"].as_table().unwrap().len() == 3);

    drop(home);
    let message = lesson.to_portable_toml().unwrap_err().to_string();
    assert!(
        message.contains("step 1") && message.contains("bed.asc") && message.contains("cannot travel"),
        "{message}"
    );
    // It is saved a second time, as by a teacher who was sent it.
    let text = Lesson::parse(&text, Path::new(".")).unwrap().to_portable_toml().unwrap();
    let steps = Lesson::parse(&text, Path::new(".")).unwrap().steps;
    let volumes: Vec<String> = steps.iter().map(|step| step.play(&gpu()).unwrap().remove(0).words).collect();
    assert_eq!(volumes, ["800", "1,600", "800", "2,400"].map(|volume| format!("Volume: {volume} m³")));
}

#[test]
fn only_the_cropped_parts_of_a_large_terrain_travel() {
    let home = tempfile::tempdir().unwrap();
    let heights: Vec<u8> = (0..1801i16).flat_map(|row| row.to_be_bytes().repeat(1801)).collect();
    files::write(&home.path().join("N00E000.hgt"), |out| out.write_all(&heights)).unwrap();
    let cropped = |north: f64| {
        let crop = format!("[[0, {north}], [0.001, {north}]]");
        Scene::parse(&format!("simulation = 'water'\nterrain = {{ file = 'N00E000.hgt', crop = {crop} }}"), home.path())
            .unwrap()
    };
    let text = lesson_of([cropped(0.5), cropped(0.25), cropped(0.5)]).to_portable_toml().unwrap();
    drop(home);
    assert_eq!(text.parse::<toml::Table>().unwrap()["files"].as_table().unwrap().len(), 2);
    for (step, north) in Lesson::parse(&text, Path::new(".")).unwrap().steps.iter().zip([0.5, 0.25, 0.5]) {
        let paths: Vec<_> = step.scenes[0].files().map(Path::to_owned).collect();
        assert!(files::length(&paths[0]) < 1000);
        let options = terrain::Options { crop: Some([[0.0, north], [0.001, north]]), ..terrain::Options::default() };
        let heights = terrain::read_files(&crate::platform::Disk, &paths, &options).unwrap().heights;
        assert_eq!(heights, [1800.0 * (1.0 - north as f32); 2]);
    }
}

#[test]
fn a_carried_file_that_is_damaged_or_leads_out_of_its_folder_is_refused() {
    let home = tempfile::tempdir().unwrap();
    let text = lesson_of([pool_in(home.path(), 1)]).to_portable_toml().unwrap();
    let stray = home.path().join("stray.asc");
    let elsewhere = toml::Value::from(stray.to_str().unwrap()).to_string();
    for (from, to) in [("\"1/bed.asc\"", "\"../bed.asc\""), ("\"1/bed.asc\"", &elsewhere), ("H4sI", "H5sI")] {
        let message = Lesson::parse(&text.replace(from, to), Path::new(".")).unwrap_err().to_string();
        assert!(message.contains("is damaged"), "{message}");
    }
    assert!(!stray.exists());
}

#[test]
fn blank_fields_are_left_out_and_the_right_choice_stays_right() {
    let choices = ["Up", " ", "Down"].map(String::from).to_vec();
    let step = Step { ask: Some(" ".into()), choices, correct: Some(2), outcome: Some("\n".into()), ..Step::default() };
    let step = step.tidied();
    assert_eq!(step.correct_choice().as_deref(), Some("B. Down"));
    assert!(step.ask.is_some_and(|ask| !ask.trim().is_empty()) && step.outcome.is_none());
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
