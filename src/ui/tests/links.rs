//! Copying a link, and opening one.

use super::*;

#[test]
fn a_copied_link_brings_back_the_settings_and_the_camera_and_a_bad_one_changes_nothing() {
    let mut window = Window::open("count=50");
    window.drag(PointerButton::Primary, pos2(350.0, 600.0), pos2(450.0, 640.0));
    let camera = window.session().open.camera.current;
    assert_ne!(camera, window.session().playback().opening_camera());
    window.click("File");
    window.harness.get_by_label("Copy link").click();
    window.harness.step();
    window.update_and_paint();
    let link = window.await_copied_text();

    window.click("File");
    window.click("Open a link…");
    window.harness.event(Event::Paste("shoal:#scene=classic&count=70".into()));
    window.frames(2);
    window.press(Key::Enter);
    window.frames(2);
    assert_eq!(window.value("count"), "70");

    window.harness.event(Event::Paste(link));
    window.frames(4);
    assert_eq!(window.value("count"), "50");
    let opened = window.session().open.camera.current;
    assert!((opened.yaw.sin() - camera.yaw.sin()).abs() < 1e-4 && (opened.pitch - camera.pitch).abs() < 1e-4);

    window.harness.event(Event::Paste("shoal:#scene=classic&initial=private.npy".into()));
    window.frames(2);
    assert!(window.await_message().contains("names the file private.npy"));
    assert_eq!(window.value("count"), "50");
}
