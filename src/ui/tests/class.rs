//! Writing a lesson, answering one, and printing one.

use super::*;
use crate::lesson::Lesson;
use crate::session::class::{ClassRequest, Revision};

impl Window {
    /// Types at the end of a field, and leaves it.
    fn write_in(&mut self, label: &str, text: &str) {
        let is_field = |role| [Role::TextInput, Role::MultilineTextInput].contains(&role);
        self.harness.get_all_by_label(label).find(|node| is_field(node.accesskit_node().role())).expect(label).focus();
        self.frames(1);
        self.harness.event(Event::Text(text.into()));
        self.frames(1);
        self.press(Key::Escape);
    }

    fn written(&self) -> &Lesson {
        &self.session().workspace.class.writer.as_ref().unwrap().lesson
    }

    fn introductions(&self) -> Vec<&str> {
        self.written().steps.iter().map(|step| &*step.say).collect()
    }

    fn add_step(&mut self, introduction: &str) {
        self.click("Add this scene as a step");
        // The new step has the keyboard.
        self.harness.event(Event::Text(introduction.into()));
        self.frames(1);
        self.press(Key::Escape);
    }

    /// Waits for the handout or the report, and gives its text.
    fn await_page(&mut self) -> String {
        while self.session().workspace.class.page.is_none() {
            assert!(
                self.frames(1),
                "the window has stopped before saying that the page is ready: {:?}",
                self.session().message()
            );
        }
        let page = std::fs::read_to_string(self.session().workspace.class.page.as_ref().unwrap()).unwrap();
        self.frames(3);
        self.click("Done");
        page
    }
}

/// A paused flock, with the Lesson tab ready for a first step.
fn writing() -> Window {
    let mut window = Window::open("count=20 search=naive");
    let drafts = window.home.path().join("unsaved");
    window.harness.state_mut().session.keep_work_in(drafts);
    for label in ["Pause", "Lesson", "Write a lesson"] {
        window.click(label);
    }
    window
}

#[test]
fn a_lesson_is_written_reordered_tried_saved_and_printed() {
    let mut window = writing();
    window.write_in("Title", "Counting");
    window.choose("Level", "Advanced");
    window.type_in("Length", "25");
    window.add_step("Twenty boids.");
    window.write_in("Question", "How many does each test?");
    for (name, text) in [("Choice A", "All the others"), ("Choice B", "A few")] {
        window.click("Add a choice");
        window.write_in(name, text);
    }
    window.click("A is right");
    window.write_in("Answer", "All of them.");
    window.type_in("Time to stop at", "1");
    window.click("Add a measurement");
    window.click("Candidates");
    window.assert_named_and_reached_by_tab();

    window.request(Request::Set("count", "30".into()));
    window.add_step("Thirty boids.");
    window.click("Move the step up");
    assert_eq!(window.introductions(), ["Thirty boids.", "Twenty boids."]);
    window.click("Delete the step");
    assert_eq!(window.introductions(), ["Twenty boids."]);
    window.click("Bring back the deleted step");

    window.click("Step 2");
    window.click("Try");
    assert!(window.shows("Step 2 of 2") && window.value("count") == "20" && !window.shows("Candidates: 19.0"));
    window.click("Run");
    while window.frames(1) {}
    window.frames(1);
    assert!(window.shows("Candidates: 19.0") && window.shows("A. All the others (right)"));

    window.click("Save…");
    let saved = Lesson::open(&window.home.path().join("Counting.toml")).unwrap();
    assert_eq!(saved.facts(), "Advanced · 25 min · 2 steps");
    assert_eq!(saved.steps[0].scenes[0].settings.get("count").unwrap().1.to_string(), "30");
    assert_eq!(saved.steps[1].play(&window.session().gpu).unwrap()[0].words, "Candidates: 19.0");
    assert!(window.shows("Saved") && window.session().workspace.class.drafts().is_empty());

    window.click("Print");
    window.click("Handout…");
    let handout = window.await_page();
    assert!(handout.contains("How many does each test?") && !handout.contains("All of them."));
    assert_eq!(handout.matches("<img").count(), 2);
}

#[test]
fn an_unsaved_lesson_outlasts_another_scene_another_lesson_another_device_and_its_window() {
    let mut window = writing();
    window.add_step("Mine.");
    window.request(Request::Open("grid-search".into()));
    assert_eq!(window.introductions(), ["Mine."]);

    window.request(Request::Class(ClassRequest::EditOpenLesson));
    assert_eq!(window.written().steps.len(), 4);
    window.click("Go on writing");
    assert_eq!(window.introductions(), ["Mine."]);

    let gpu = window.session().gpu.clone();
    let stand_in = start_app(&gpu, "classic", "count=5", window.home.path(), &mut window.renderer);
    let suspended = std::mem::replace(window.harness.state_mut(), stand_in).suspend();
    let restarted = suspended.restart(&gpu, &mut window.renderer).unwrap();
    let (mut app, _) = suspended.resume(&gpu, restarted);
    // The window closes before this change has had a frame.
    app.requests.push(Request::Class(ClassRequest::Revise(Revision::AddStep)));
    app.finish();
    drop(app);

    let drafts = window.home.path().join("unsaved");
    window.harness.state_mut().session.keep_work_in(drafts);
    window.frames(2);
    window.click("Go on writing");
    assert_eq!(window.introductions(), ["Mine.", ""]);
    assert!(window.shows("Add this scene as a step") && !window.shows("Go on writing"));
}

#[test]
fn a_lesson_that_cannot_be_kept_says_so_and_is_not_replaced() {
    let mut window = writing();
    std::fs::write(window.home.path().join("unsaved"), "A file is in the folder's place.").unwrap();
    window.add_step("Mine.");
    window.harness.state_mut().update(1.0, &mut window.renderer);
    assert!(window.await_message().contains("not being kept"));
    window.request(Request::Class(ClassRequest::PutAway));
    assert!(window.await_message().contains("Save the lesson") && window.introductions() == ["Mine."]);
}

#[test]
fn hands_are_counted_and_a_students_answers_and_results_go_into_a_report() {
    let mut window = Window::open("count=5");
    let (lesson, drafts) = (window.home.path().join("quiz.toml"), window.home.path().join("unsaved"));
    window.harness.state_mut().session.keep_work_in(drafts);
    let step = "[[step]]\nsay = 'Look.'\nask = 'How many?'\nchoices = ['Few', 'All']\ncorrect = 2\nuntil = 1
        compare.count = 12\nexpect = [{ measure = 'candidates', of = 'both' }]\n";
    let text = format!("title = 'Quiz'\nscene = 'classic'\nset = {{ count = 10, search = 'naive' }}\n{step}{step}");
    std::fs::write(&lesson, text + "outcome = 'Not seen yet.'").unwrap();
    window.request(Request::Open(lesson));
    for label in ["A. Few", "Show of hands", "One more hand for A", "My answers"] {
        window.click(label);
    }
    window.type_in("Hands for B", "17");
    window.frames(12);
    window.write_in("My prediction", "<script>alert(1)</script>");
    window.write_in("My name", "Class 9");
    window.assert_named_and_reached_by_tab();
    window.click("Run");
    while window.frames(1) {}
    window.click("B. All (right)");
    window.click("Next");
    window.click("Save my report…");
    let report = window.await_page();
    let prediction = "A. Few\n&lt;script&gt;alert(1)&lt;/script&gt;";
    for words in ["Class 9", prediction, "1 hand<", "17 hands", "9.00 on the left, 11.0 on the right", "was not run"] {
        assert!(report.contains(words), "{words}");
    }
    assert!(report.matches("<img").count() == 2 && !report.contains("<script") && !report.contains("Not seen yet."));

    window.write_in("My notes", "Typed after saving.");
    window.harness.state_mut().finish();
    assert_eq!(window.saved(), ["Quiz-report.html"]);
    let rescued = std::fs::read_to_string(window.home.path().join("Shoal/Quiz-report.html")).unwrap();
    assert!(rescued.contains("Typed after saving."));
}

#[test]
fn typed_answers_are_kept_within_a_second_and_are_handed_over_after_a_crash() {
    let mut window = Window::open("count=5");
    let (lesson, drafts) = (window.home.path().join("quiz.toml"), window.home.path().join("unsaved"));
    window.harness.state_mut().session.keep_work_in(drafts.clone());
    let step = "[[step]]\nsay = 'Look.'\nask = 'How many?'\nchoices = ['Few', 'All']\nuntil = 1";
    std::fs::write(&lesson, format!("title = 'Quiz'\nscene = 'classic'\nset = {{ count = 10 }}\n{step}")).unwrap();
    window.request(Request::Open(lesson));
    window.click("My answers");
    window.write_in("My prediction", "Most of them.");
    assert!(window.session().workspace.class.wanted_frame().is_some_and(|seconds| seconds <= 1.0));
    window.harness.state_mut().update(1.0, &mut window.renderer);
    // Once there are words, a choice is kept with them.
    window.click("B. All");
    window.harness.state_mut().update(1.0, &mut window.renderer);
    assert_eq!(window.session().workspace.class.wanted_frame(), None);

    let mut second = Window::open("count=5");
    second.harness.state_mut().session.keep_work_in(drafts.clone());
    assert!(second.session().message().is_none(), "the report of a window that is still open was taken");

    // This drops the notebook, as a crash would, with no time to finish.
    window.harness.state_mut().session.workspace.class = Default::default();
    second.harness.state_mut().session.keep_work_in(drafts.clone());
    assert!(second.await_message().starts_with("Your answers from the last visit"));
    let report = std::fs::read_to_string(second.home.path().join("Shoal/Quiz-report.html")).unwrap();
    assert!(report.contains("B. All\nMost of them."));
    assert_eq!(std::fs::read_dir(drafts.join("reports")).unwrap().count(), 0);

    // Several reports arrive in one folder, and the message waits for the user.
    for name in ["Quiz-report.a.html", "Quiz-report.b.html"] {
        std::fs::write(drafts.join("reports").join(name), name).unwrap();
    }
    second.harness.state_mut().session.keep_work_in(drafts);
    second.harness.state_mut().update(60.0, &mut second.renderer);
    assert!(second.session().message().is_some_and(|message| message.text.ends_with("reports.")));
    assert_eq!(std::fs::read_dir(second.home.path().join("Shoal/reports")).unwrap().count(), 2);
}

#[test]
fn the_gallery_gives_a_lessons_level_and_length_and_finds_it_by_them() {
    let mut window = Window::open("count=5");
    window.click("Scenes and lessons");
    window.search_the_gallery("beginner");
    let card = window.harness.get_by_role_and_label(Role::Button, "Three rules make a flock");
    assert!(card.accesskit_node().description().unwrap().starts_with("Beginner · 20 min · 5 steps"));
    assert!(!window.shows("Numerical diffusion"));
}

#[test]
fn a_step_says_that_it_does_not_repeat_what_a_passing_tool_did() {
    let mut window = writing();
    window.add_step("Left alone.");
    assert_eq!(window.session().message(), None);
    window.click("Scare");
    window.drag(PointerButton::Primary, MIDDLE, MIDDLE + vec2(20.0, 0.0));
    window.add_step("Scared.");
    assert!(window.await_message().contains("without what you did with Scare"));
}
