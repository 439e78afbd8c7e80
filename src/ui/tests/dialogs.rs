//! Shoal's own file dialog, which a window with no desktop round it always gets.

use super::*;

impl Window {
    pub(super) fn ask(&mut self, question: Question) {
        let App { session, state, .. } = self.harness.state_mut();
        state.follow(crate::session::Event::FileWanted(question), session);
        self.frames(4);
    }
}

#[test]
fn a_scene_is_saved_and_opened_again_and_nothing_is_replaced_unasked() {
    let mut window = Window::open("count=31");
    let saved = window.home.path().join("class/flock.toml");
    std::fs::create_dir(saved.parent().unwrap()).unwrap();
    window.ask(Question::Save("classic.toml".into()));
    window.type_in("Name", "nowhere/flock");
    assert!(window.shows("cannot write"));
    window.click("class/");
    window.type_in("Name", "flock");
    assert!(window.state().dialog.is_none() && saved.is_file());

    window.request(Request::Set("count", "42".into()));
    window.ask(Question::Save("classic.toml".into()));
    window.type_in("Name", "flock");
    assert!(window.shows("flock.toml already exists"));
    window.click("Cancel");

    window.ask(Question::Open);
    window.type_in("Name", "flok.toml");
    assert!(window.shows("There is no file"));
    window.click("flock.toml");
    window.click("Open");
    window.frames(2);
    assert_eq!(window.value("count"), "31");

    window.request(Request::Set("count", "53".into()));
    window.ask(Question::Save("flock.toml".into()));
    window.click("Save");
    window.click("Replace");
    assert!(std::fs::read_to_string(saved).unwrap().contains("count = 53"));
}

#[test]
fn several_results_are_chosen_at_once_and_shortcuts_wait() {
    let mut window = Window::open("count=31");
    for name in ["a.json", "b.json", "c.json", "notes.txt"] {
        std::fs::write(window.home.path().join(name), "").unwrap();
    }
    window.ask(Question::Results);
    assert!(!window.shows("notes.txt"));
    for name in ["a.json", "b.json", "c.json", "b.json"] {
        window.click(name);
        // A pause, or two clicks would count as a double one.
        window.frames(40);
    }
    window.press(Key::G);
    assert!(!window.state().gallery.is_open);
    window.harness.get_by_label("Open").click();
    window.harness.step();
    let opened = |request: &Request| {
        if let Request::Open(path) = request { path.file_name().map(ToOwned::to_owned) } else { None }
    };
    assert_eq!(window.harness.state().requests.iter().filter_map(opened).collect::<Vec<_>>(), ["a.json", "c.json"]);
}
