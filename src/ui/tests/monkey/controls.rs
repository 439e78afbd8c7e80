//! The monkey finds controls by their roles, and clicks, slides and types in them.

use super::*;

pub(super) const CLICKABLE: [Role; 4] = [Role::Button, Role::CheckBox, Role::ComboBox, Role::RadioButton];

impl Monkey {
    /// The places of the enabled controls that have one of these roles, brought into sight or not.
    pub(super) fn controls(&self, roles: &[Role]) -> Vec<(String, egui::Rect)> {
        let nodes = self.window.harness.root().children_recursive();
        let usable =
            nodes.filter(|node| roles.contains(&node.accesskit_node().role()) && !node.accesskit_node().is_disabled());
        usable.map(|node| (node.accesskit_node().label().unwrap_or_default(), node.rect())).collect()
    }

    /// Scrolls to one of them, and gives its name and place.
    pub(super) fn find(&mut self, roles: &[Role]) -> Option<(String, egui::Rect)> {
        let number = self.dice.below(self.controls(roles).len().max(1));
        let nodes = self.window.harness.root().children_recursive();
        nodes
            .filter(|node| roles.contains(&node.accesskit_node().role()) && !node.accesskit_node().is_disabled())
            .nth(number)?
            .scroll_to_me();
        self.window.frames(2);
        self.controls(roles).into_iter().nth(number)
    }

    pub(super) fn click(&mut self, place: Pos2) {
        self.window.harness.hover_at(place);
        self.window.button(place, PointerButton::Primary, true);
        self.window.button(place, PointerButton::Primary, false);
    }

    /// Clicks a control, and then perhaps something that it has unfolded.
    pub(super) fn click_some(&mut self) -> Option<String> {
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

    pub(super) fn slide(&mut self) -> Option<String> {
        let (name, place) = self.find(&[Role::Slider])?;
        let share = self.dice.pick(&[-0.2, 1.2, -0.2, 1.2, 0.3, 0.7]);
        self.window.drag(PointerButton::Primary, place.center(), place.lerp_inside([share, 0.5]));
        Some(format!("slide {name} to {share}"))
    }

    pub(super) fn type_some(&mut self) -> Option<String> {
        let ((name, place), text) = (self.find(&[Role::TextInput, Role::SpinButton])?, self.dice.pick(&TYPED));
        self.click(place.center());
        self.window.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.window.harness.event(Event::Text(text.into()));
        self.window.frames(1);
        self.window.press(Key::Enter);
        Some(format!("type \"{text}\" in {name}"))
    }

    /// Points at a chart or a sparkline, and then drags it or opens its menu.
    pub(super) fn read_a_chart(&mut self) -> Option<String> {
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
    pub(super) fn touch_an_edge(&mut self) -> Option<String> {
        let place =
            self.window.harness.ctx.content_rect().shrink(0.5).lerp_inside(self.dice.pick(&[[0.0, 0.5], [0.5, 1.0]]));
        self.window.harness.hover_at(place);
        self.window.frames(2);
        Some(format!("go to {place}, and {}", self.click_some()?))
    }
}
