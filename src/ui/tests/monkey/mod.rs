//! A seeded monkey that uses every control that it can find, and must break nothing.
//!
//! To give it a new kind of action, write a method that returns what it did, and add an arm to [`Monkey::act`].

mod controls;
mod leaks;
mod lessons;
mod picture;

use std::time::Instant;

use super::*;
use crate::gpu::testing::{Dice, setting};
use crate::session::class::ClassRequest;
use crate::session::{Message, MessageKind, PreviewRequest, Share, WorkshopRequest};

const KEYS: [Key; 27] = [
    Key::N,
    Key::E,
    Key::Space,
    Key::ArrowRight,
    Key::ArrowUp,
    Key::ArrowDown,
    Key::Backspace,
    Key::R,
    Key::B,
    Key::U,
    Key::T,
    Key::H,
    Key::K,
    Key::I,
    Key::O,
    Key::C,
    Key::P,
    Key::D,
    Key::F,
    Key::G,
    Key::Escape,
    Key::Tab,
    Key::Enter,
    Key::PageDown,
    Key::PageDown,
    Key::PageUp,
    Key::Questionmark,
];
const TYPED: [&str; 12] = ["0", "-1", "1", "3", "0,5", "1e-9", "1e30", "nan", "", "many", "7, 5", "2, 90, 3"];
const SIZES: [[f32; 2]; 7] =
    [[1000.0, 700.0], [880.0, 700.0], [1366.0, 768.0], [640.0, 1300.0], [1.0, 1.0], [3000.0, 50.0], [340.0, 200.0]];

struct Monkey {
    window: Window,
    dice: Dice,
}

impl Monkey {
    fn new(gpu: Gpu, seed: u64) -> Self {
        let mut window = Window::on(gpu, "classic", "");
        window.harness.ctx.all_styles_mut(|style| {
            (style.scroll_animation, style.animation_time) = (egui::style::ScrollAnimation::none(), 0.0)
        });
        window.is_painted = true;
        let drafts = window.home.path().join("unsaved");
        window.harness.state_mut().session.keep_work_in(drafts);
        window.harness.set_size(SIZES[0].into());
        Self { window, dice: Dice::new(seed) }
    }

    fn session(&mut self) -> &mut Session {
        &mut self.window.harness.state_mut().session
    }

    fn state(&mut self) -> &mut UiState {
        &mut self.window.harness.state_mut().state
    }

    /// Leaves whatever is in the way, as Escape and Stop would.
    fn tidy(&mut self) {
        let state = self.state();
        state.gallery.is_open = false;
        state.shows_keys = false;
        state.is_presenting = false;
        state.explainer.is_open = false;
        let cancel = self.session().workspace.sweeps.job().map(|_| Request::CancelSweep);
        let in_workshop = [WorkshopRequest::SwitchOff, WorkshopRequest::LeaveExercise, WorkshopRequest::Show(false)];
        self.window.harness.state_mut().requests.extend(in_workshop.map(Request::Workshop));
        let requests = [
            Request::Preview(PreviewRequest::Cancel),
            Request::Record(crate::session::Cue::Stop),
            Request::ShowLab(false),
            Request::Class(ClassRequest::DismissPage),
        ];
        self.window.harness.state_mut().requests.extend(cancel.into_iter().chain(requests));
        self.window.request(Request::SetDrawing(true));
        while self.session().has_jobs() || self.session().workspace.workshop.work.activity().is_some() {
            self.window.frames(1);
        }
        self.window.harness.set_size(SIZES[0].into());
        self.window.press(Key::Escape);
    }

    fn open(&mut self, name: &str) {
        self.tidy();
        self.window.request(Request::Open(name.into()));
        assert_eq!(self.session().open.origin.to_str(), Some(name));
    }

    fn switch(&mut self) -> Option<String> {
        let names: Vec<&str> = self.state().gallery.cards.iter().map(|card| card.name).collect();
        let name = self.dice.pick(&names);
        self.open(name);
        Some(format!("open {name}"))
    }

    fn sweep(&mut self) -> Option<String> {
        self.tidy();
        self.window.press(Key::L);
        let chosen = self.click_some();
        self.window.harness.query_by_label("Run the sweep")?.click_accesskit();
        self.window.frames(4 + self.dice.below(8) as u32);
        self.tidy();
        Some(format!("sweep after {chosen:?}"))
    }

    /// Opens the workshop, clicks something, and types in the editor and runs the result if there is one.
    fn edit_a_kernel(&mut self) -> Option<String> {
        self.tidy();
        self.window.press(Key::K);
        self.window.harness.query_by_label(self.dice.pick(&["Shoal's kernels", "Open Cell keys"]))?.click_accesskit();
        self.window.frames(3);
        let (clicked, text) = (self.click_some(), self.dice.pick(&["}", "fn (", "\n#include 1", "é", " "]));
        self.window.harness.query_by_label("Kernel's code")?.focus();
        self.window.frames(1);
        self.window.harness.event(Event::Paste(text.into()));
        self.window.harness.key_press_modifiers(Modifiers::COMMAND, Key::Enter);
        Some(format!("type {text:?} in a kernel after {clicked:?}"))
    }

    /// Opens a terrain, uses the controls and the map of its preview, and starts what it has chosen if it can.
    fn preview_a_terrain(&mut self) -> Option<String> {
        self.tidy();
        let name =
            self.dice.pick(&["gebco.nc", "mask.tif", "terrarium.png", "quarters.zip", "soundings.xyz", "lerc.tif"]);
        self.window.request(Request::Open(super::preview::terrain(name)));
        self.window.await_preview();
        let dragged = self.read_a_chart();
        let (typed, happening) = (self.type_some(), self.dice.pick(&crate::sims::Happening::ALL));
        self.window.request(Request::Preview(PreviewRequest::Choose(happening)));
        self.window.request(Request::Preview(PreviewRequest::Start));
        self.window.await_preview();
        Some(format!("preview {name} with {happening:?}, after {dragged:?} and {typed:?}"))
    }

    fn act(&mut self) -> Option<String> {
        match self.dice.below(52) {
            0..=3 => self.switch(),
            4..=14 => self.click_some(),
            15..=21 => self.slide(),
            22..=24 => self.type_some(),
            25..=27 => self.paint(),
            28..=30 => Some(format!("{}, and {:?}", self.paint()?, self.handle_a_thing())),
            31 => self.sweep(),
            40..=42 => self.read_a_chart(),
            44 | 45 => self.draw(),
            46 => self.edit_a_kernel(),
            47..=49 => self.write_a_lesson(),
            50 | 51 => self.preview_a_terrain(),
            43 => self.touch_an_edge(),
            32 => {
                self.window.press(Key::M);
                Some("record or stop".into())
            }
            33 => {
                let size = self.dice.pick(&SIZES);
                self.window.harness.set_size(size.into());
                Some(format!("resize to {size:?}"))
            }
            34 => {
                self.tidy();
                Some("tidy up".into())
            }
            _ => {
                let key = self.dice.pick(&KEYS);
                self.window.press(key);
                Some(format!("press {key:?}"))
            }
        }
    }

    fn act_and_check(&mut self) {
        let began = Instant::now();
        let action = self.act().unwrap_or_default();
        self.window.frames(2);
        let session = self.session();
        let message = session.workspace.messages.current.take();
        let told = message.as_ref().map_or("", |message| &message.text);
        println!("{:5.1} s {}: {action}. {told}", began.elapsed().as_secs_f32(), session.open.name());
        assert!(!message.as_ref().is_some_and(|message| is_fault(message, session)), "{message:?}");
        session.gpu.check().unwrap();
        let camera = session.open.camera.current;
        assert!(camera.centre.is_finite() && (camera.yaw + camera.pitch + camera.distance).is_finite(), "{camera:?}");

        let run = &mut session.open.runs.controlled;
        if run.state_bytes() < 1 << 24 && !run.has_blown_up() {
            let fields = run.simulation().fields().unwrap();
            let spoilt = fields.iter().find(|(_, field)| !field.values.iter().all(|value| value.is_finite()));
            // Settings may well be unstable, but then the user must be told.
            assert!(
                spoilt.is_none() || run.advance(1).and_then(|()| run.measurements()).is_err(),
                "{:?}",
                spoilt.map(|(name, _)| name)
            );
        }
    }
}

/// Whether a message tells of a fault in Shoal. The user's own settings can make a run unstable, which is told as a fault.
fn is_fault(message: &Message, session: &Session) -> bool {
    let is_unstable = session.open.runs.left_to_right().iter().any(|run| run.has_blown_up());
    message.kind == MessageKind::Fault && !is_unstable
}

impl Window {
    /// Answers as a user who saves in one folder, and opens what is there.
    pub(crate) fn answer_dialogs(&mut self) {
        let home = self.home.path();
        self.harness.state_mut().requests.retain_mut(|request| {
            // No test may start a file manager.
            let Request::Ask(question) = request else {
                return !matches!(request, Request::Share(Share::OpenFolder(_)));
            };
            *request = match question {
                Question::Save(_) => Request::Save(home.join("saved.toml")),
                Question::Snapshot(_) => Request::SaveSnapshot(home.join("saved.shoal")),
                Question::Export(name) => Request::Export(home.join(name)),
                Question::Open => Request::Open(home.join("saved.shoal")),
                Question::Class(file) => Request::Class(file.answered_with(home.join(file.suggested_name()))),
                Question::Key(..) | Question::Results => return false,
            };
            true
        });
    }
}

#[test]
fn the_monkey_tells_a_failure_from_a_refusal_whatever_its_words() {
    let mut window = Window::open("count=5");
    let mut is_taken_for_a_fault = |cause: &dyn Fn(&mut Window)| {
        cause(&mut window);
        window.frames(2);
        let message = window.harness.state_mut().session.workspace.messages.current.take().unwrap();
        is_fault(&message, window.session())
    };
    assert!(!is_taken_for_a_fault(&|window| window.request(Request::Open("the shader was lost.toml".into()))));
    assert!(is_taken_for_a_fault(&|window| {
        // A buffer with no use is an error in wgpu.
        let usage = wgpu::BufferUsages::empty();
        let buffer = wgpu::BufferDescriptor { label: None, size: 4, usage, mapped_at_creation: false };
        drop(window.session().gpu.device.create_buffer(&buffer));
        window.harness.state_mut().update(0.0, &mut window.renderer);
    }));
}

#[test]
fn a_monkey_breaks_nothing() {
    // On a small adapter, the ends of the sliders are quick to draw.
    let mut monkey = Monkey::new(own_gpu(false).with_largest_binding(12 << 20), setting("SHOAL_SEED", 1));
    (0..60).for_each(|_| monkey.act_and_check());
}
