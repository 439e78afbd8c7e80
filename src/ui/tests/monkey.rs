//! A seeded monkey that uses every control that it can find, and must break nothing.

use std::time::Instant;

use super::memory::Memory;
use super::*;
use crate::gpu::testing::{Dice, setting};
use crate::session::{Message, MessageKind, Share};

const KEYS: [Key; 26] = [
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
const TOOL_KEYS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];
const TYPED: [&str; 12] = ["0", "-1", "1", "3", "0,5", "1e-9", "1e30", "nan", "", "many", "7, 5", "2, 90, 3"];
const SIZES: [[f32; 2]; 7] =
    [[1000.0, 700.0], [880.0, 700.0], [1366.0, 768.0], [640.0, 1300.0], [1.0, 1.0], [3000.0, 50.0], [340.0, 200.0]];
const CLICKABLE: [Role; 4] = [Role::Button, Role::CheckBox, Role::ComboBox, Role::RadioButton];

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

    /// The places of the enabled controls that have one of these roles, brought into sight or not.
    fn controls(&self, roles: &[Role]) -> Vec<(String, egui::Rect)> {
        let nodes = self.window.harness.root().children_recursive();
        let usable =
            nodes.filter(|node| roles.contains(&node.accesskit_node().role()) && !node.accesskit_node().is_disabled());
        usable.map(|node| (node.accesskit_node().label().unwrap_or_default(), node.rect())).collect()
    }

    /// Scrolls to one of them, and gives its name and place.
    fn find(&mut self, roles: &[Role]) -> Option<(String, egui::Rect)> {
        let number = self.dice.below(self.controls(roles).len().max(1));
        let nodes = self.window.harness.root().children_recursive();
        nodes
            .filter(|node| roles.contains(&node.accesskit_node().role()) && !node.accesskit_node().is_disabled())
            .nth(number)?
            .scroll_to_me();
        self.window.frames(2);
        self.controls(roles).into_iter().nth(number)
    }

    fn click(&mut self, place: Pos2) {
        self.window.harness.hover_at(place);
        self.window.button(place, PointerButton::Primary, true);
        self.window.button(place, PointerButton::Primary, false);
    }

    /// Clicks a control, and then perhaps something that it has unfolded.
    fn click_some(&mut self) -> Option<String> {
        let (mut name, place) = self.find(&CLICKABLE)?;
        let before = self.controls(&CLICKABLE);
        self.click(place.center());
        self.window.frames(1);
        let mut new = self.controls(&CLICKABLE);
        new.retain(|(name, _)| before.iter().all(|(old, _)| old != name));
        if !new.is_empty() && self.dice.below(4) > 0 {
            let (option, place) = self.dice.pick(&new);
            self.click(place.center());
            name = format!("{name}, {option}");
        }
        Some(format!("click {name}"))
    }

    fn slide(&mut self) -> Option<String> {
        let (name, place) = self.find(&[Role::Slider])?;
        let share = self.dice.pick(&[-0.2, 1.2, -0.2, 1.2, 0.3, 0.7]);
        self.window.drag(PointerButton::Primary, place.center(), place.lerp_inside([share, 0.5]));
        Some(format!("slide {name} to {share}"))
    }

    fn type_some(&mut self) -> Option<String> {
        let ((name, place), text) = (self.find(&[Role::TextInput, Role::SpinButton])?, self.dice.pick(&TYPED));
        self.click(place.center());
        self.window.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.window.harness.event(Event::Text(text.into()));
        self.window.frames(1);
        self.window.press(Key::Enter);
        Some(format!("type \"{text}\" in {name}"))
    }

    fn paint(&mut self) -> Option<String> {
        let picture = self.window.harness.query_by_label("Picture")?.rect();
        let tools = self.session().open.runs.controlled.entry.tools;
        match tools.get(self.dice.below(tools.len() + 1)) {
            Some(tool) => self.state().choose_tool(Some(tool)),
            None => self.window.press(self.dice.pick(&TOOL_KEYS)),
        }
        let [from, to] = [(); 2].map(|()| picture.lerp_inside([(); 2].map(|()| self.dice.below(101) as f32 / 100.0)));
        let button = self.dice.pick(&[
            PointerButton::Primary,
            PointerButton::Primary,
            PointerButton::Primary,
            PointerButton::Secondary,
        ]);
        self.window.drag(button, from, self.dice.pick(&[from, to, to]));
        self.window.harness.event(Event::Zoom(self.dice.pick(&[1.0, 1.0, 1.0, 0.01, 0.7, 1.5, 1000.0])));
        Some(format!("use {:?} from {from} to {to}", self.state().tool.map(|tool| tool.label)))
    }

    /// Takes the pen, the arrow or the text, uses it, and perhaps leaves it in hand.
    fn draw(&mut self) -> Option<String> {
        let (picture, key) =
            (self.window.harness.query_by_label("Picture")?.rect(), self.dice.pick(&[Key::N, Key::A, Key::W]));
        self.window.press(key);
        let [from, to] = [(); 2].map(|()| picture.lerp_inside([(); 2].map(|()| self.dice.below(101) as f32 / 100.0)));
        self.window.drag(PointerButton::Primary, from, self.dice.pick(&[from, to]));
        if self.state().pen.is_typing() {
            self.window.harness.event(Event::Text(self.dice.pick(&TYPED).into()));
            self.window.press(Key::Enter);
        }
        if self.dice.below(3) > 0 {
            self.window.press(Key::Escape);
        }
        Some(format!("draw with {key:?} from {from} to {to}"))
    }

    /// Drags a thing or one of its handles, and then perhaps removes it, undoes or redoes.
    fn handle_a_thing(&mut self) -> Option<String> {
        let place = self.window.harness.query_by_label("Picture")?.rect();
        let session = self.window.session();
        let (playback, camera) = (session.playback(), session.open.camera.current);
        let things: Vec<_> = playback.things().collect();
        let thing = *things.get(self.dice.below(things.len().max(1)))?;
        let figure = playback.simulation().figure(&*playback.edit_of(thing)?, &camera)?;
        let grips = [&figure.outline[..1], &figure.handles].concat();
        let from = crate::ui::handling::Pane { place, camera }.project(self.dice.pick(&grips))?;
        let to = place.lerp_inside([(); 2].map(|()| self.dice.below(121) as f32 / 100.0 - 0.1));
        self.state().choose_tool(None);
        self.state().select(Some(thing));
        self.window.drag(PointerButton::Primary, from, to);
        for _ in 0..self.dice.below(4) {
            let keys = [(Modifiers::NONE, Key::Delete), (Modifiers::COMMAND, Key::Z), (Modifiers::COMMAND, Key::Y)];
            let (modifiers, key) = self.dice.pick(&keys);
            self.window.harness.key_press_modifiers(modifiers, key);
            self.window.frames(1);
        }
        Some(format!("drag {thing:?} from {from} to {to}"))
    }

    /// Points at a chart or a sparkline, and then drags it or opens its menu.
    fn read_a_chart(&mut self) -> Option<String> {
        let (name, place) = self.find(&[Role::Image])?;
        let [from, to] = [(); 2].map(|()| place.lerp_inside([(); 2].map(|()| self.dice.below(101) as f32 / 100.0)));
        let button = self.dice.pick(&[PointerButton::Primary, PointerButton::Secondary]);
        self.window.drag(button, from, self.dice.pick(&[from, from, to]));
        let item =
            self.dice.pick(&["Copy the data", "Copy the picture", "Save the data as CSV", "Save the picture as SVG"]);
        if let Some(item) = self.window.harness.query_by_label(item) {
            item.click();
        }
        Some(format!("read {name}"))
    }

    /// Moves to an edge of the window, where full screen brings out its bars.
    fn touch_an_edge(&mut self) -> Option<String> {
        let place =
            self.window.harness.ctx.content_rect().shrink(0.5).lerp_inside(self.dice.pick(&[[0.0, 0.5], [0.5, 1.0]]));
        self.window.harness.hover_at(place);
        self.window.frames(2);
        Some(format!("go to {place}, and {}", self.click_some()?))
    }

    /// Leaves whatever is in the way, as Escape and Stop would.
    fn tidy(&mut self) {
        let state = self.state();
        state.gallery.is_open = false;
        state.shows_keys = false;
        state.is_presenting = false;
        state.explainer.is_open = false;
        let cancel = self.session().workspace.sweeps.job().map(|_| Request::CancelSweep);
        let requests = [Request::Record(crate::session::Cue::Stop), Request::ShowLab(false)];
        self.window.harness.state_mut().requests.extend(cancel.into_iter().chain(requests));
        self.window.request(Request::SetDrawing(true));
        while self.session().has_jobs() {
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

    fn act(&mut self) -> Option<String> {
        match self.dice.below(46) {
            0..=3 => self.switch(),
            4..=14 => self.click_some(),
            15..=21 => self.slide(),
            22..=24 => self.type_some(),
            25..=27 => self.paint(),
            28..=30 => Some(format!("{}, and {:?}", self.paint()?, self.handle_a_thing())),
            31 => self.sweep(),
            40..=42 => self.read_a_chart(),
            44 | 45 => self.draw(),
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

    /// Puts back what is bounded, but depends on the last few actions, and so would hide a leak or look like one.
    fn undo_choices(&mut self) {
        // Large text makes the picture larger, and a change of theme empties the atlas of glyphs.
        for light_theme in [true, false] {
            let preferences = &mut self.session().workspace.preferences;
            (preferences.light_theme, preferences.large_text) = (light_theme, false);
            self.open("classic");
        }
        self.session().gpu.forget_compiled();
        self.state().lab.forget_chart();
    }

    /// The memory in use with the first scene open, and nothing under way.
    fn memory(&mut self) -> Memory {
        // A screenshot that is still being saved holds tens of megabytes.
        while self.session().workspace.captures.is_busy() {
            self.tidy();
        }
        self.open("classic");
        std::fs::remove_dir_all(self.window.home.path().join("Shoal")).ok();
        let memory = Memory::now(&self.session().gpu);
        println!("{memory:.1?}");
        memory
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

/// Caches fill at first, so the last third of the readings is held against the middle third. Medians pass over a
/// lone spike, which no leak makes.
fn assert_level(readings: &[Memory]) {
    let thirds: Vec<&[Memory]> = readings.rchunks(readings.len() / 3).collect();
    let check = |name: &str, part: fn(&Memory) -> f64| {
        let [late, middle] = [0, 1].map(|third| {
            let mut sorted: Vec<f64> = thirds[third].iter().map(part).collect();
            sorted.sort_by(f64::total_cmp);
            sorted[sorted.len() / 2]
        });
        let is_reported = readings.iter().all(|reading| part(reading) > 0.0);
        assert!(is_reported, "this adapter does not report its {name} memory. Run the test on Vulkan or DirectX 12");
        assert!(late <= 1.05 * middle, "{name} memory grew from {middle:.1} to {late:.1} MB");
    };
    check("heap", |now| now.heap);
    check("GPU", |now| now.on_gpu);
    check("resident", |now| now.resident);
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
#[should_panic(expected = "does not report its GPU memory")]
fn memory_that_is_not_reported_does_not_pass_as_level() {
    assert_level(&[Memory { heap: 1.0, on_gpu: 0.0, resident: 1.0 }; 6]);
}

#[test]
fn a_monkey_breaks_nothing() {
    // On a small adapter, the ends of the sliders are quick to draw.
    let mut monkey = Monkey::new(own_gpu(false).with_largest_binding(12 << 20), setting("SHOAL_SEED", 1));
    (0..60).for_each(|_| monkey.act_and_check());
}

#[test]
#[ignore = "takes SHOAL_MINUTES minutes: scripts/test --slow"]
fn a_monkey_for_minutes_breaks_nothing_and_leaks_nothing() {
    let (mut monkey, began) = (Monkey::new(own_gpu(false), setting("SHOAL_SEED", 2)), Instant::now());
    let spell = |number: u64| {
        while began.elapsed().as_secs() < 5 * number * setting("SHOAL_MINUTES", 10) {
            monkey.act_and_check();
        }
        monkey.undo_choices();
        monkey.memory()
    };
    assert_level(&(1..=12).map(spell).collect::<Vec<_>>());
}

#[test]
#[ignore = "takes minutes: scripts/test --slow"]
fn five_hundred_switches_leak_nothing() {
    let mut monkey = Monkey::new(own_gpu(false), 0);
    let names: Vec<&str> = monkey.state().gallery.cards.iter().map(|card| card.name).collect();
    let round = |_| {
        for name in &names {
            monkey.open(name);
            assert_eq!(monkey.session().message(), None);
        }
        monkey.memory()
    };
    assert_level(&(0..500_usize.div_ceil(names.len())).map(round).collect::<Vec<_>>());
}

#[test]
fn a_monkey_that_drags_things_breaks_nothing() {
    let mut monkey = Monkey::new(own_gpu(false).with_largest_binding(12 << 20), setting("SHOAL_SEED", 3));
    for name in ["save-dune", "tsunami", "wake", "school"] {
        monkey.open(name);
        monkey.window.is_painted = false;
        monkey.window.request(Request::Play(false));
        for _ in 0..8 {
            monkey.paint();
            monkey.window.request(Request::MoveCamera(crate::session::CameraMove::Recentre));
            let action = monkey.handle_a_thing();
            let message = monkey.session().workspace.messages.current.take();
            println!("{name}: {action:?} {message:?}");
            assert!(!message.is_some_and(|message| is_fault(&message, monkey.session())));
        }
    }
}
