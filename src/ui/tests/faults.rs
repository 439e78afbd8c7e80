//! A lost device and a failed allocation, in the window.

use super::*;
use crate::check::Check;
use crate::gpu::{self, GpuOptions};
use crate::session::AdapterCheck;
use crate::sims::twin::{Case, Comparison};

impl Window {
    /// Does as the real window does, and gives what the user is told. `between` runs while there is no device.
    pub(super) fn lose_the_device(mut self, fails_after: Option<u32>, between: impl FnOnce()) -> (Self, String) {
        let old = self.session().gpu.clone();
        old.device.destroy();
        while !old.is_lost() {
            self.harness.step();
            old.unless_lost(|| self.update_and_paint()).ok();
        }
        let gpu = own_gpu(true);
        let mut renderer = UiRenderer::new(&gpu, PICTURE_FORMAT);
        renderer.take_glyphs(&gpu, &self.harness.ctx);
        // The harness must always have an app, so it gets a stand-in for the moment.
        let stand_in = start_app(&gpu, "heat", "", self.home.path(), &mut renderer);
        let suspended = std::mem::replace(self.harness.state_mut(), stand_in).suspend();
        self.renderer = renderer;
        drop(old);
        between();

        gpu.fail_allocation(fails_after);
        let restarted = suspended.restart(&gpu, &mut self.renderer).unwrap();
        let (app, told) = suspended.resume(&gpu, restarted);
        *self.harness.state_mut() = app;
        self.frames(3);
        (self, told)
    }

    fn scenes(&self) -> Vec<String> {
        self.session().open.runs.left_to_right().iter().map(|run| run.scene().to_toml()).collect()
    }
}

#[test]
fn a_lost_device_is_replaced_and_the_settings_edits_camera_and_recording_are_kept() {
    let (instance, options) = (gpu::instance(None, None), GpuOptions { portable: true, ..Default::default() });
    let gpu = Gpu::open(&gpu::choose(gpu::survey(&instance, None), &options).unwrap(), &options).unwrap();
    let mut window = Window::on(gpu, "basin", "terrain.resolution=30 view.show=depth");
    window.is_painted = true;
    for label in ["Scenes and lessons", "Close", "+ Box", "Side by side", "Record"] {
        window.click(label);
    }
    window.request(Request::Set("manning", "0.05".into()));
    window.press(Key::I);
    let kept = |window: &Window| {
        (window.scenes(), window.session().open.camera.current, window.session().playback().field("bed").unwrap())
    };
    let before = kept(&window);

    // Direct3D 12 gives no new device until everything of the old one has gone.
    let held = || {
        let hub = instance.generate_report().unwrap().hub;
        [hub.devices, hub.queues, hub.buffers, hub.textures, hub.texture_views, hub.bind_groups, hub.compute_pipelines]
            .map(|kind| kind.num_kept_from_user)
    };
    assert!(held().iter().all(|&count| count > 0), "{:?}", held());
    let (mut window, told) = window.lose_the_device(None, || assert_eq!(held(), [0; 7]));
    assert!(told.contains("started again"));
    assert!(kept(&window) == before && before.0[0] != before.0[1]);
    assert!(window.session().playback().steps() > 0 && window.saved()[0].starts_with("basin."), "{:?}", window.saved());
    window.click("Undo");
    window.click("Scenes and lessons");
    assert!(window.edits().is_empty() && window.session().message().is_none());
}

#[test]
fn a_scene_that_finds_no_room_on_the_new_device_is_saved() {
    let window = Window::open("count=77");
    let before = window.scenes();
    let (window, told) = window.lose_the_device(Some(2), || ());
    assert!(told.contains("classic-rescued.toml"));
    let rescued = Scene::open(window.home.path().join("Shoal/classic-rescued.toml")).unwrap();
    assert!(before == [rescued.to_toml()] && window.session().playback().steps() > 0);
}

#[test]
fn a_failed_allocation_is_explained_and_the_scene_plays_on() {
    let mut window = Window::open("count=60");
    let before = window.scenes();
    // Otherwise the measurement of the adapter would meet the failure, and not the scene.
    let gpu = window.session().gpu.clone();
    window.harness.state_mut().session.workspace.preferences.opening_size(&gpu);
    for request in
        [Request::Set("count", "90".into()), Request::Restart, Request::SplitOrJoin, Request::Open("heat".into())]
    {
        let steps = window.session().playback().steps();
        window.harness.state_mut().requests.push(request);
        window.session().gpu.fail_allocation(Some(0));
        assert!(window.await_message().contains("has no room"));
        assert!(window.scenes() == before && window.session().playback().steps() > steps);
    }
}

#[test]
fn the_view_menu_checks_the_adapter_and_its_report_can_be_copied() {
    let mut window = Window::open("count=60");
    window.click("View");
    window.click("Check the graphics adapter…");
    assert!(window.session().check.is_some() && !window.session().open.pacer.playing);
    window.click("Cancel");
    assert!(window.session().check.is_none());

    let wrong = Case::new("a wave", |_| Ok(vec![Comparison::new("flow", "depth", 1e-5, [0.25])]));
    let checking = AdapterCheck::begin(&window.session().gpu, Check::of(vec![("water", wrong)]));
    window.harness.state_mut().session.check = Some(checking);
    while window.session().check.as_ref().unwrap().report.is_none() {
        window.frames(1);
    }
    window.frames(2);
    window.harness.get_by_label_contains("Results from this adapter may be wrong");
    window.harness.get_by_label("Copy the report").click();
    assert!(window.await_copied_text().contains("DIFFERS"));
    window.click("Close");
    assert!(window.session().check.is_none());
}
