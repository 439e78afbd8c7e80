//! The monkey uses tools, draws with the pen and drags things in the picture.

use super::*;

const TOOL_KEYS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];

impl Monkey {
    pub(super) fn paint(&mut self) -> Option<String> {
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
    pub(super) fn draw(&mut self) -> Option<String> {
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
    pub(super) fn handle_a_thing(&mut self) -> Option<String> {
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
