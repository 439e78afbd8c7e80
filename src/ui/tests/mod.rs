//! The real panels and picture, driven through their accessible names.

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};

use super::{App, PaneTextures, UiState, theme};
use crate::gpu::Gpu;
use crate::gpu::testing::own_gpu;
use crate::platform::dialogs::Desktop;
use crate::platform::folders::Folders;
use crate::playback::Speed;
use crate::render::{PICTURE_FORMAT, UiRenderer};
use crate::scene::{Edit, Kind, Scene};
use crate::session::{Loading, Opening, Question, Request, Session, Started, Store, Workspace};
use crate::sims::REGISTRY;

mod capture;
mod charts;
mod class;
mod controls;
mod dialogs;
mod faults;
mod handling;
mod lab;
mod links;
mod memory;
mod monkey;
mod panels;
mod pen;
mod preview;
mod teaching;
mod unsaved;
mod waits;
mod workshop;

/// The harness also fails on any character that has no glyph.
struct Window {
    harness: Harness<'static, App>,
    renderer: UiRenderer,
    /// Stands for all the user's folders.
    home: tempfile::TempDir,
    /// Whether the panels are painted too, which takes longer.
    is_painted: bool,
    textures: Textures,
}

/// What egui has asked of its textures since the panels were last painted.
#[derive(Clone, Default)]
struct Textures(std::rc::Rc<std::cell::RefCell<egui::TexturesDelta>>);

impl egui_kittest::TestRenderer for Textures {
    fn handle_delta(&mut self, delta: &mut egui::TexturesDelta) {
        self.0.borrow_mut().append(std::mem::take(delta));
    }
}

impl Drop for Textures {
    fn drop(&mut self) {
        self.0.borrow_mut().clear();
    }
}

/// The middle of the picture.
const MIDDLE: Pos2 = pos2(386.0, 645.0);

/// An app with this scene open, and with `home` for all of the user's folders.
fn start_app(gpu: &Gpu, scene: &str, keys: &str, home: &std::path::Path, renderer: &mut UiRenderer) -> App {
    let pairs = keys.split_whitespace().filter_map(|pair| pair.split_once('='));
    let assignments = pairs.map(|(key, value)| (key.into(), value.into())).collect();
    let loading = Loading::begin(gpu, Opening { scene: scene.into(), assignments }, crate::scene::Quality::Low);
    let folder = || Some(home.to_owned());
    let workspace =
        Workspace::new(Store::default(), Folders { pictures: folder(), videos: folder(), documents: folder() });
    let session = Session::new(gpu, Started::after(gpu, loading).unwrap(), workspace);
    App::new(session, UiState::new(Desktop::default()).unwrap(), PaneTextures::new(gpu, renderer).unwrap())
}

impl Window {
    fn open(keys: &str) -> Self {
        Self::open_scene("classic", keys)
    }

    fn open_scene(scene: &str, keys: &str) -> Self {
        Self::on(own_gpu(true), scene, keys)
    }

    fn on(gpu: Gpu, scene: &str, keys: &str) -> Self {
        let textures = Textures::default();
        let mut renderer = UiRenderer::new(&gpu, PICTURE_FORMAT);
        let home = tempfile::tempdir().unwrap();
        let app = start_app(&gpu, scene, keys, home.path(), &mut renderer);
        // Tall, so that nothing needs scrolling to, and coarse, so that pictures are quick.
        let builder = Harness::builder()
            .with_size(vec2(940.0, 1300.0))
            .with_pixels_per_point(0.5)
            .with_step_dt(1.0 / 60.0)
            .renderer(textures.clone())
            .with_context_setup(theme::apply);
        let mut window = Self {
            harness: builder.build_ui_state(|ui, app: &mut App| app.show(ui), app),
            renderer,
            home,
            is_painted: false,
            textures,
        };
        window.frames(2);
        window
    }

    /// Says whether the last frame asked for another.
    fn frames(&mut self, count: u32) -> bool {
        let mut busy = false;
        for _ in 0..count {
            self.harness.step();
            self.answer_dialogs();
            busy = self.update_and_paint();
            self.session().gpu.wait(None).unwrap();
            if let Some(loading) = &mut self.harness.state_mut().session.loading {
                loading.is_ready_within(std::time::Duration::MAX);
            }
        }
        busy
    }

    fn update_and_paint(&mut self) -> bool {
        let busy = self.harness.state_mut().update(1.0 / 60.0, &mut self.renderer);
        if self.is_painted {
            let (context, gpu) = (self.harness.ctx.clone(), &self.session().gpu);
            let mut output =
                egui::FullOutput { textures_delta: self.textures.0.take(), ..self.harness.output().clone() };
            let size = (context.viewport_rect().size() * output.pixels_per_point).max(vec2(1.0, 1.0));
            let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
            let screen = gpu.texture("the screen", [size.x as u32, size.y as u32], PICTURE_FORMAT, 1, usage).unwrap();
            self.harness.state_mut().paint(&context, &mut output, &mut self.renderer, &screen);
        }
        busy
    }

    fn request(&mut self, request: Request) {
        self.harness.state_mut().requests.push(request);
        self.frames(3);
    }

    /// Runs until the user is told something, and gives that.
    fn await_message(&mut self) -> String {
        while self.session().message().is_none() {
            assert!(self.frames(1) || self.session().message().is_some(), "the window has nothing left to do");
        }
        self.frames(2);
        self.harness.state_mut().session.workspace.messages.current.take().unwrap().text
    }

    fn saved(&self) -> Vec<String> {
        let files = std::fs::read_dir(self.home.path().join("Shoal")).unwrap();
        let mut names: Vec<String> = files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn session(&self) -> &Session {
        &self.harness.state().session
    }

    fn state(&self) -> &UiState {
        &self.harness.state().state
    }

    fn value(&self, key: &str) -> String {
        self.session().playback().scene().settings.get(key).unwrap().1.to_string()
    }

    fn click(&mut self, label: &str) {
        self.harness.get_all_by_label(label).last().expect(label).click();
        self.frames(3);
    }

    /// Unfolds a group of controls under All settings.
    fn open_group(&mut self, group: &str) {
        self.click("All settings");
        self.click(group);
        self.frames(12);
    }

    /// The text that the next frames put on the clipboard.
    fn await_copied_text(&mut self) -> String {
        let copied = (0..4).find_map(|_| {
            self.harness.step();
            self.harness.output().platform_output.commands.first().cloned()
        });
        let Some(egui::OutputCommand::CopyText(text)) = copied else { panic!("{copied:?} is no copied text") };
        text
    }

    fn choose(&mut self, list: &str, option: &str) {
        self.harness.get_all_by_role_and_label(Role::ComboBox, list).next().expect(list).click();
        self.frames(3);
        self.click(option);
    }

    /// Opens a scene or a lesson from the gallery, where it may be out of sight.
    fn pick(&mut self, title: &str) {
        self.click("Scenes and lessons");
        self.harness.get_all_by_role_and_label(Role::Button, title).last().expect(title).click_accesskit();
        self.frames(3);
    }

    /// Replaces the text of a field, and leaves the keyboard there.
    fn retype(&mut self, label: &str, text: &str) {
        let is_field = |role| [Role::TextInput, Role::MultilineTextInput, Role::SpinButton].contains(&role);
        self.harness.get_all_by_label(label).find(|node| is_field(node.accesskit_node().role())).expect(label).focus();
        self.frames(1);
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.event(Event::Text(text.into()));
        self.frames(1);
    }

    fn type_in(&mut self, label: &str, text: &str) {
        self.retype(label, text);
        self.press(Key::Enter);
        self.frames(1);
    }

    fn search_the_gallery(&mut self, words: &str) {
        self.retype("Search the gallery", words);
        self.frames(2);
    }

    fn edits(&self) -> &[Edit] {
        &self.session().playback().scene().edits
    }

    fn press(&mut self, key: Key) {
        self.harness.key_press(key);
        self.frames(2);
    }

    fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.harness.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        self.frames(1);
    }

    fn drag(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        self.harness.hover_at(from);
        self.button(from, button, true);
        self.harness.hover_at(to);
        self.frames(1);
        self.button(to, button, false);
        self.frames(2);
    }
}
