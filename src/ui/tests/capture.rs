//! Screenshots and recordings, through the bar's controls. `tests/window.rs` has those of the real window.

use super::*;

impl Window {
    fn frames_in(&self, name: &str) -> u32 {
        let mut ffprobe = std::process::Command::new("ffprobe");
        ffprobe.args("-v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0".split(' '));
        let output = ffprobe.arg(self.home.path().join("Shoal").join(name)).output().expect("the tests need ffprobe");
        String::from_utf8(output.stdout).unwrap().trim().parse().unwrap()
    }

    /// The size of the picture that the next frames put on the clipboard.
    pub(super) fn await_copied_picture(&mut self) -> [usize; 2] {
        let copied = (0..6).find_map(|_| {
            self.frames(1);
            self.harness.output().platform_output.commands.first().cloned()
        });
        let Some(egui::OutputCommand::CopyImage(image)) = copied else { panic!("no picture was copied") };
        image.resolution()
    }

    pub(super) fn tick(&mut self, label: &str) {
        self.harness.get_by_role_and_label(Role::CheckBox, label).click();
        self.frames(3);
    }

    pub(super) fn set_options(&mut self, set: impl FnOnce(&mut Self)) {
        self.click("Capture options");
        set(self);
        self.press(Key::Escape);
    }
}

#[test]
fn a_recording_is_started_discarded_and_finished_both_live_and_offline() {
    let mut window = Window::open("count=50");
    window.set_options(|window| {
        window.type_in("Size", "65x47");
        window.click("GIF");
        window.type_in("Frames a second", "10");
    });
    window.click("Record");
    window.click("Discard");
    assert!(window.await_message().starts_with("Cancelled") && window.saved().is_empty());

    let steps = window.session().playback().steps();
    window.press(Key::M);
    window.click("Stop");
    assert!(window.await_message().ends_with("classic.gif") && window.frames_in("classic.gif") > 0);
    assert!(window.session().playback().steps() > steps, "the flock flies while it is recorded");

    window.click("Pause");
    window.set_options(|window| {
        window.click("Offline");
        window.type_in("Length", "2");
    });
    let steps = window.session().playback().steps();
    window.click("Record");
    assert!(window.await_message().contains("20 frames"));
    assert_eq!((window.frames_in("classic 2.gif"), window.session().playback().steps()), (20, steps + 120));

    window.set_options(|window| window.type_in("Length", "3000"));
    window.click("Record");
    window.press(Key::R);
    let scene = window.home.path().join("later.toml");
    window.harness.state_mut().requests.push(Request::Save(scene.clone()));
    window.click("Discard");
    assert!(scene.exists(), "a file that is asked for during a film is saved after it");
    assert!(window.saved().len() == 2 && window.session().playback().steps() > steps + 120, "a film owns the run");
}

#[test]
fn screenshots_never_overwrite_and_a_refusal_leaves_the_scene_running() {
    let mut window = Window::open("count=50");
    window.click("Screenshot");
    assert!(window.await_message().ends_with("classic.png"));
    window.set_options(|window| window.type_in("Size", "33x21"));
    window.press(Key::P);
    assert!(window.await_message().ends_with("classic 2.png"));

    window.harness.key_press_modifiers(Modifiers::SHIFT, Key::P);
    window.frames(3);
    let commands = &window.harness.output().platform_output.commands;
    assert!(matches!(&commands[..], [egui::OutputCommand::CopyImage(image)] if image.resolution() == [33, 21]));
    assert_eq!(window.await_message(), "Copied the picture");

    let not_a_folder = Some(window.home.path().join("Shoal/classic.png"));
    (
        window.harness.state_mut().session.workspace.folders.pictures,
        window.harness.state_mut().session.workspace.folders.videos,
    ) = (not_a_folder.clone(), not_a_folder);
    for key in [Key::P, Key::M] {
        window.press(key);
        assert!(window.await_message().contains("cannot make the folder"));
    }
    window.set_options(|window| window.type_in("Size", "90000x2"));
    window.press(Key::P);
    assert!(window.await_message().contains("does not fit") && window.session().open.pacer.playing);
}
