//! The kernel workshop, driven as a student would.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::*;
use crate::bench::{Method, Plan};
use crate::gpu::testing::count_waits;
use crate::gpu::{built_in_shader, shader_folder};
use crate::session::{Power, Problem, SweepOrder, Workshop, WorkshopRequest};
use crate::sims::exercises;
use crate::workshop::Verdict;

const RULES: &str = "sims/boids/rules.wgsl";
/// The naive search has only one kernel to compile.
const FLOCK: &str = "count=150 half_width=12 search=naive";

fn flipped_rules() -> String {
    built_in_shader(RULES).unwrap().replace("separation -= offset", "separation += offset")
}

impl Window {
    fn workshop(&self) -> &Workshop {
        &self.session().workspace.workshop
    }

    fn kernel_file(&self, path: &str) -> PathBuf {
        self.workshop().folder.path().join(path)
    }

    /// Draws frames until `is_done`. None of them may wait for the GPU, unless it is one of a race.
    fn work_until(&mut self, is_done: impl Fn(&Workshop) -> bool) {
        let began = Instant::now();
        while !is_done(self.workshop()) {
            assert!(began.elapsed() < Duration::from_secs(300), "the workshop is stuck");
            self.harness.step();
            let is_racing = self.workshop().work.has_race();
            assert!(count_waits(|| self.update_and_paint()).0 == 0 || is_racing);
            std::thread::sleep(Duration::from_millis(60));
        }
        self.frames(3);
    }

    fn let_the_workshop_finish(&mut self) {
        self.work_until(|workshop| workshop.work.activity().is_none());
    }

    /// Replaces all the text in the editor, and runs it with the keyboard.
    fn run_code(&mut self, code: &str) {
        self.harness.get_by_label("Kernel's code").focus();
        self.frames(1);
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.event(Event::Paste(code.into()));
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::Enter);
        self.frames(2);
    }

    fn running_edits(&self) -> Vec<&str> {
        self.session().playback().gpu().shaders.edited().keys().map(String::as_str).collect()
    }
}

#[test]
fn opening_the_workshop_changes_no_source_pipeline_or_pass_of_the_unedited_kernels() {
    let mut window = Window::open("count=150 half_width=12");
    // Even a whole copy of the shaders is no edit.
    crate::workshop::copy_shaders(window.workshop().folder.path(), |_| true).unwrap();
    let kernels = |window: &Window| {
        let run = window.session().playback();
        let expanded = |kernel: &crate::gpu::Origin| kernel.0.expand(&run.gpu().shaders).unwrap().text;
        let passes: Vec<_> =
            run.kernels().iter().map(|(pass, kernel)| (*pass, kernel.clone(), expanded(kernel))).collect();
        (passes, run.gpu().pipelines_compiled())
    };
    window.frames(8);
    let before = kernels(&window);
    assert!(before.0.iter().any(|(_, kernel, _)| kernel.0.path() == "sims/boids/paired/search.wgsl"));
    for label in ["Kernels", "Shoal's kernels", "Run", "Close the workshop", "Kernels"] {
        window.click(label);
        assert!(window.workshop().work.activity().is_none() && kernels(&window) == before, "{label}");
    }
    window.request(Request::Restart);
    window.harness.state_mut().session.open.timings.settings_changed();
    window.frames(8);
    assert!(kernels(&window) == before && window.running_edits().is_empty());
}

#[test]
fn an_edit_takes_over_the_running_state_and_an_error_leaves_the_last_good_kernel_running() {
    let mut window = Window::open(FLOCK);
    window.frames(6);
    for label in ["Pause", "Kernels", "Shoal's kernels"] {
        window.click(label);
    }
    let state = |window: &Window| (window.session().playback().steps(), window.session().playback().field("position"));
    let before = state(&window);
    window.run_code(&flipped_rules());
    assert_eq!(std::fs::read_to_string(window.kernel_file(RULES)).unwrap(), flipped_rules());
    window.let_the_workshop_finish();
    assert!(before.0 > 0 && state(&window) == before && window.running_edits() == [RULES]);
    window.harness.get_by_label("Differs from the reference");
    assert!(!window.workshop().work.marks.is_empty());

    // The first has a syntax error, and the second is found only when the whole kernel is compiled.
    for (right, wrong) in [("separation += offset;", "separation += offset"), ("+= offset;", "+= ofset;")] {
        window.run_code(&flipped_rules().replace(right, wrong));
        window.let_the_workshop_finish();
        window.harness.get_by_label("rules.wgsl:58 does not compile");
        assert_eq!(window.session().playback().gpu().shaders.edited()[RULES], flipped_rules());
    }

    // Another editor mends the file.
    shader_folder::write(window.workshop().folder.path(), RULES, &flipped_rules()).unwrap();
    window.work_until(|workshop| workshop.problem.is_none() && workshop.work.activity().is_none());
    window.click("Time it");
    window.work_until(|workshop| workshop.race.is_some());
    window.harness.get_by_label("whole step");
    window.click("Close the workshop");
    window.harness.get_by_label("Edited kernels: differs from the reference");

    for label in ["Kernels", "More", "Restore the original"] {
        window.click(label);
    }
    window.let_the_workshop_finish();
    assert!(window.running_edits().is_empty() && window.workshop().verdict.is_none() && state(&window) == before);
    assert_eq!(std::fs::read_to_string(window.kernel_file(&format!("{RULES}.1.bak"))).unwrap(), flipped_rules());
}

#[test]
fn an_exercise_opens_as_a_failing_skeleton_and_is_solved_by_its_answer() {
    let (mut window, exercise) = (Window::open(FLOCK), exercises().next().unwrap());
    for label in ["Pause", "Kernels", "Open The naive search", "Pause", "Hint"] {
        window.click(label);
    }
    window.let_the_workshop_finish();
    window.harness.get_by_label("This is still the skeleton. Fill it in, and press Run.");
    window.harness.get_by_label(exercise.hint);
    window.run_code(exercise.model_answer());
    window.let_the_workshop_finish();
    assert!(
        window.workshop().verdict.as_ref().is_some_and(Verdict::has_passed) && window.workshop().work.marks.is_empty()
    );
    window.harness.get_by_label("Go on");

    window.click("Course");
    window.let_the_workshop_finish();
    assert!(window.running_edits().is_empty() && window.workshop().solved.contains(exercise.name));
}

#[test]
fn after_a_lost_device_or_a_crash_the_text_is_kept_and_the_edits_stay_off_until_they_are_switched_on() {
    let (settings, kernels) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    shader_folder::write(kernels.path(), RULES, &flipped_rules()).unwrap();
    let gpu = own_gpu(true);
    let start = || {
        let mut window = Window::on(gpu.clone(), "classic", FLOCK);
        window.harness.state_mut().session.set_up_workshop(Some(settings.path()), Some(kernels.path().to_owned()));
        window.request(Request::Play(false));
        window.let_the_workshop_finish();
        window
    };
    let is_off = |window: &Window| {
        let workshop = window.workshop();
        workshop.power == Power::OffAfterCrash
            && window.running_edits().is_empty()
            && workshop.folder.text(RULES) == flipped_rules()
    };
    // A window that closes properly is no crash.
    assert_eq!(start().running_edits(), [RULES]);
    let window = start();
    assert_eq!(window.running_edits(), [RULES]);
    drop(window);

    // A program that is killed leaves its lock file behind, with nobody holding it.
    std::fs::write(settings.path().join("kernels/kernels-killed.running"), "").unwrap();
    assert!(is_off(&start()));
    let mut window = start();
    assert!(is_off(&window) && window.await_message().contains("switched off"));
    window.click("Switch on");
    window.let_the_workshop_finish();
    assert_eq!(window.running_edits(), [RULES]);

    window.request(Request::Workshop(WorkshopRequest::Type("sims/boids/flock.wgsl".into(), "// Half typed".into())));
    let (window, told) = window.lose_the_device(None, || ());
    assert!(is_off(&window) && told.contains("switched off"), "{told}");
    assert_eq!(std::fs::read_to_string(window.kernel_file("sims/boids/flock.wgsl")).unwrap(), "// Half typed");
    assert!(settings.path().join("kernels/switched-off").exists());
}

#[test]
fn edits_in_the_users_folder_run_only_once_the_workshop_is_opened() {
    let mut window = Window::open(FLOCK);
    shader_folder::write(window.workshop().folder.path(), RULES, "fn broken(").unwrap();
    window.frames(20);
    assert!(window.workshop().problem.is_none() && window.workshop().power == Power::Unused);
    window.press(Key::K);
    assert!(matches!(&window.workshop().problem, Some(Problem::DoesNotCompile(error)) if error.place.line == 1));
    // The error must not go unseen while the panel is closed.
    window.click("Close the workshop");
    window.harness.get_by_label("rules.wgsl:1 does not compile");
}

#[test]
fn where_no_other_thread_may_use_the_device_the_frames_do_the_work_and_the_lab_records_it() {
    let mut gpu = own_gpu(true);
    gpu.info = wgpu::AdapterInfo { backend: wgpu::Backend::Gl, ..(*gpu.info).clone() }.into();
    let mut window = Window::on(gpu, "classic", FLOCK);
    shader_folder::write(window.workshop().folder.path(), RULES, &flipped_rules()).unwrap();
    window.press(Key::K);
    window.frames(6);
    assert!(window.workshop().work.activity().is_none() && window.workshop().work.differences().is_some());

    let method = Method { warm_up: 0, steps: 1, repeats: 1, render: None, budget: None, fit: false };
    let plan = Plan::new(window.session().playback().scene().clone(), Vec::new(), method);
    window.request(Request::StartSweep(Box::new(SweepOrder { plan, name: "edited".into() })));
    while window.session().has_jobs() {
        window.frames(1);
    }
    let results = window.home.path().join("Shoal/edited");
    let json: serde_json::Value =
        serde_json::from_slice(&std::fs::read(results.join("results.json")).unwrap()).unwrap();
    assert_eq!((&json["kernels"]["changed"], &json["kernels"]["check"]), (&[RULES].into(), &"failed".into()));
    assert!(std::fs::read_to_string(results.join("chart.svg")).unwrap().contains("edited kernels that FAILED"));
}
