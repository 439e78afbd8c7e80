//! The monkey writes a lesson.

use super::controls::CLICKABLE;
use super::*;
use crate::ui::side_panel::Tab;

const WORDS: [&str; 6] = ["Which is faster?", "</p><script>\"'''\\", " ", "-1", "1e30", "0.5"];
const FIELDS: [Role; 3] = [Role::TextInput, Role::MultilineTextInput, Role::SpinButton];
const OTHER_TABS: [&str; 2] = ["Explore", "All settings"];

impl Monkey {
    /// Uses a few controls of the lesson editor, and of the menus that they open.
    pub(super) fn write_a_lesson(&mut self) -> Option<String> {
        self.tidy();
        self.state().side_panel.tab = Tab::Lesson;
        self.window.frames(2);
        let used: Vec<String> = (0..6).filter_map(|_| self.use_the_editor()).collect();
        Some(format!("write a lesson with {used:?}"))
    }

    fn use_the_editor(&mut self) -> Option<String> {
        let harness = &self.window.harness;
        let tab = harness.query_by_label(OTHER_TABS[0])?.rect();
        let foot = harness.query_by_label("GPU time of each pass")?.rect().top();
        let controls = harness.root().children_recursive().filter(|node| {
            let control = node.accesskit_node();
            let is_usable = [&FIELDS[..], &CLICKABLE].concat().contains(&control.role()) && !control.is_disabled();
            let is_tab = control.label().is_some_and(|label| OTHER_TABS.contains(&&*label));
            is_usable && !is_tab && node.rect().left() >= tab.left() && (tab.top()..foot).contains(&node.rect().top())
        });
        let controls: Vec<_> = controls.collect();
        let chosen = controls.get(self.dice.below(controls.len().max(1)))?;
        let name = chosen.accesskit_node().label().unwrap_or_default();
        if FIELDS.contains(&chosen.accesskit_node().role()) {
            chosen.focus();
            self.window.frames(1);
            self.window.harness.event(Event::Text(self.dice.pick(&WORDS).into()));
            self.window.frames(1);
            self.window.press(Key::Tab);
        } else {
            chosen.click_accesskit();
            self.window.frames(2);
        }
        Some(name)
    }
}

#[test]
fn a_monkey_that_writes_lessons_breaks_nothing_and_what_it_writes_opens() {
    let window = Window::open("count=20 search=naive");
    let mut monkey = Monkey { window, dice: Dice::new(setting("SHOAL_SEED", 4)) };
    let (drafts, file) = (monkey.window.home.path().join("unsaved"), monkey.window.home.path().join("monkey.toml"));
    monkey.session().keep_work_in(drafts);
    monkey.window.request(Request::Play(false));
    let mut has_typed = false;
    for _ in 0..12 {
        let action = monkey.write_a_lesson();
        let message = monkey.session().workspace.messages.current.take();
        println!("{action:?} {message:?}");
        assert!(!message.is_some_and(|message| is_fault(&message, monkey.session())));
        monkey.window.request(Request::Class(ClassRequest::Revise(crate::session::class::Revision::AddStep)));
        monkey.window.request(Request::Class(ClassRequest::Save(file.clone())));
        let lesson = crate::lesson::Lesson::open(&file).unwrap();
        has_typed |= lesson.steps.iter().any(|step| !step.say.is_empty() || step.ask.is_some());
    }
    assert!(has_typed, "the monkey never reached a step's words");
}
