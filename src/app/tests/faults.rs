//! A lost device and a failed allocation, in the window.

use super::*;

impl Window {
    /// Does as the real window does, and gives what the user is told.
    fn lose_the_device(&mut self, fails_after: Option<u32>) -> String {
        let old = self.session().gpu.clone();
        old.device.destroy();
        while !old.is_lost() {
            self.harness.step();
            old.unless_lost(|| self.update_and_paint()).ok();
        }
        let gpu = own_gpu(true);
        self.renderer = UiRenderer::new(&gpu, PICTURE_FORMAT);
        self.renderer.take_glyphs(&gpu, &self.harness.ctx);
        gpu.fail_allocation(fails_after);
        let told = self.harness.state_mut().move_to(&gpu, &mut self.renderer).unwrap();
        self.harness.state_mut().message = None;
        self.frames(3);
        told
    }

    fn scenes(&self) -> Vec<String> {
        self.session().runs().iter().map(|run| run.scene().to_toml()).collect()
    }
}

#[test]
fn a_lost_device_is_replaced_and_the_settings_edits_camera_and_recording_are_kept() {
    let mut window = Window::open_scene("basin", "terrain.resolution=30 view.show=depth");
    window.is_painted = true;
    for label in ["Scenes and lessons", "Close", "+ Box", "Side by side", "Record"] {
        window.click(label);
    }
    window.request(Request::Set("manning", "0.05".into()));
    window.press(Key::I);
    let kept = |window: &Window| {
        (window.scenes(), window.session().viewport.camera, window.session().playback.field("bed").unwrap())
    };
    let before = kept(&window);

    assert!(window.lose_the_device(None).contains("started again"));
    assert!(kept(&window) == before && before.0[0] != before.0[1]);
    assert!(window.session().playback.steps() > 0 && window.saved()[0].starts_with("basin."), "{:?}", window.saved());
    window.click("Undo");
    window.click("Scenes and lessons");
    assert!(window.edits().is_empty() && window.session().message.is_none());
}

#[test]
fn a_scene_that_finds_no_room_on_the_new_device_is_saved() {
    let mut window = Window::open("count=77");
    let before = window.scenes();
    // The viewport takes eight.
    assert!(window.lose_the_device(Some(10)).contains("classic-rescued.toml"));
    let rescued = Scene::open(window.home.path().join("Shoal/classic-rescued.toml")).unwrap();
    assert!(before == [rescued.to_toml()] && window.session().playback.steps() > 0);
}

#[test]
fn a_failed_allocation_is_explained_and_the_scene_plays_on() {
    let mut window = Window::open("count=60");
    let before = window.scenes();
    for request in
        [Request::Set("count", "90".into()), Request::Restart, Request::SplitOrJoin, Request::Open("heat".into())]
    {
        let steps = window.session().playback.steps();
        window.harness.state_mut().requests.push(request);
        window.session().gpu.fail_allocation(Some(0));
        assert!(window.await_message().contains("has no room"));
        assert!(window.scenes() == before && window.session().playback.steps() > steps);
    }
}
