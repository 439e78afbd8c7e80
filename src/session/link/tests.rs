use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn open(link: &str) -> Result<Opening> {
    Opening::of(link.into())
}

fn refusal(fragment: &str) -> String {
    let error = open(&format!("https://example.org/shoal/#{fragment}")).unwrap_err();
    assert!(matches!(error, crate::Error::Input(_)), "{error}");
    error.to_string()
}

#[test]
fn a_link_gives_back_every_built_in_scene_with_its_changes() {
    for (name, mut scene) in built_in_scenes().unwrap() {
        scene.set_all([("camera.centre", "[1.5, -2, 1e-3]"), ("description", "50% & #1 = «ça» + 湖")]).unwrap();
        // A scene that comes from a file has no name to go by.
        for (origin, kind) in [(name, "#scene="), ("mine.toml", "#packed-scene=")] {
            let link = to_scene(&scene, origin.as_ref()).unwrap();
            assert!(link.contains(kind) && !link.contains([' ', '[', '"']), "{link}");
            let opened = open(&link).unwrap().to_scene().unwrap();
            assert_eq!(opened.to_toml(), scene.to_toml(), "{name}");
            assert!(opened.sizes().eq(scene.sizes()), "{name}");
        }
    }
}

#[test]
fn edits_travel_even_if_the_link_is_broken_into_lines() {
    let mut scene = Scene::open("water").unwrap();
    scene.amend(&"[[gauge]]\nx = 12.5\ny = 40".parse().unwrap(), Path::new(".")).unwrap();
    let mut link = to_scene(&scene, "water".as_ref()).unwrap();
    link.insert_str(72, "\r\n");
    assert_eq!(open(&format!(" {link}\n")).unwrap().to_scene().unwrap().edits, scene.edits);
}

#[test]
fn a_link_holds_a_whole_lesson() {
    for (name, _) in lesson::built_in() {
        let mut lesson = Lesson::open(name.as_ref()).unwrap();
        let link = to_lesson(&lesson, name.as_ref()).unwrap();
        assert!(link.ends_with(&format!("#scene={name}")));
        assert_eq!(open(&link).unwrap().scene, Path::new(name));

        lesson.steps[0].say += " Look closely.";
        let file = open(&to_lesson(&lesson, name.as_ref()).unwrap()).unwrap().scene;
        assert!(lesson::is_lesson(&file));
        assert_eq!(Lesson::open(&file).unwrap().to_local_toml(), lesson.to_local_toml(), "{name}");
    }
}

#[test]
fn a_typed_link_sets_keys_and_its_mistakes_are_named() {
    let scene = open("#scene=Classic&count=1234&title=My flock&").unwrap().to_scene().unwrap();
    assert_eq!(scene.settings.get("count").unwrap().1.to_string(), "1234");
    assert_eq!(scene.common().title.unwrap(), "My flock");
    for (fragment, words) in [
        ("", "names no scene"),
        ("scene=clasic", "Did you mean \"classic\""),
        ("scene=classic&cont=5", "Did you mean \"count\""),
        ("scene=classic&count", "KEY=VALUE"),
        ("scene=three-rules&count=5", "sets its own keys"),
    ] {
        assert!(refusal(fragment).contains(words), "{}", refusal(fragment));
    }
    assert_eq!(open("notes#1.toml").unwrap().scene, Path::new("notes#1.toml"));
}

#[test]
fn a_link_can_name_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let private = folder.path().join("private.toml");
    files::write_text(&private, "simulation = 'boids'").unwrap();
    let path = private.to_str().unwrap();
    assert!(refusal(&format!("scene={path}")).contains("no built-in scene"));
    for key in ["terrain.file", "snapshot", "tide.file"] {
        assert!(refusal(&format!("scene=coast&{key}={path}")).contains("names the file private.toml"), "{key}");
    }
    for key in ["terrain.file", "sizes.ultra.terrain.file"] {
        let packed =
            pack(PACKED_SCENE, &format!("simulation = 'water'\n{key} = '{path}'\nsizes.low.pace = 1")).unwrap();
        assert!(refusal(&packed).contains("names the file private.toml"), "{key}");
    }
    let run = "[[step.run]]\nsimulation = 'boids'";
    for (lesson, words) in [
        (format!("scene = '{path}'\n[[step]]\nsay = ''"), "whole scenes"),
        (format!("[[step]]\nsay = ''\nscene = '{path}'"), "whole scenes"),
        (format!("files.a = ''\n[[step]]\nsay = ''\n{run}"), "whole scenes"),
        (format!("[[step]]\nsay = ''\n{run}\ninitial = '{path}'"), "names the file"),
    ] {
        let refusal = refusal(&pack(PACKED_LESSON, &format!("title = ''\n{lesson}")).unwrap());
        assert!(refusal.contains(words), "{refusal}");
    }

    let mut scene = Scene::open("water").unwrap();
    scene.set("terrain.file", "bay.tif").unwrap();
    assert!(to_scene(&scene, "water".as_ref()).unwrap_err().to_string().contains("reads bay.tif"));
}

#[test]
fn a_link_has_a_size_limit_and_must_be_whole() {
    assert!(refusal(&format!("scene=classic&title={}", "a".repeat(MOST_CHARACTERS))).contains("too much"));
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::default());
    zlib.write_all(&vec![b' '; 2 * MOST_UNPACKED as usize]).unwrap();
    let data = BASE64_URL_SAFE_NO_PAD.encode(zlib.finish().unwrap());
    assert!(data.len() < MOST_CHARACTERS && refusal(&format!("{PACKED_SCENE}={data}")).contains("too much"));

    let whole = pack(PACKED_SCENE, "simulation = 'boids'\ncount = 123456").unwrap();
    for end in PACKED_SCENE.len() + 1..whole.len() {
        assert!(refusal(&whole[..end]).contains("cut short"), "{end}: {}", refusal(&whole[..end]));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_is_opened_or_refused_as_input(
        start in "(scene=(classic|water)&(count|title|rain|camera.map)=|packed-scene=|packed-lesson=)?",
        rest in "([ -~]|%[0-9A-F]{2}|\\PC){0,20}",
    ) {
        match read(&(start + &rest)) {
            Ok(opening) => prop_assert_eq!(opening.to_scene().unwrap().files().count(), 0),
            Err(error) => prop_assert!(matches!(error, crate::Error::Input(_))),
        }
    }
}
