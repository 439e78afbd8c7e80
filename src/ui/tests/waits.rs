//! No frame waits for the GPU, and the results are those of a run that does wait.

use std::time::{Duration, Instant};

use super::*;
use crate::capture::{Format, screenshot};
use crate::gpu::testing::count_waits;
use crate::lesson::Lesson;
use crate::playback::Playback;
use crate::render::Viewport;
use crate::session::{CaptureOptions, Cue, Destination, Event, Pointer};

/// A session whose frames follow each other with no wait in between, and must not wait themselves.
struct Unwaiting {
    window: Window,
}

impl Unwaiting {
    fn open(scene: &str, keys: &str) -> Self {
        let mut this = Self { window: Window::open_scene(scene, keys) };
        this.app().session.picture_size = [48, 32];
        this
    }

    fn app(&mut self) -> &mut App {
        self.window.harness.state_mut()
    }

    fn session(&self) -> &Session {
        self.window.session()
    }

    /// Makes one frame with these requests, and returns whether it asks for another.
    fn frame(&mut self, requests: impl IntoIterator<Item = Request>) -> bool {
        let session = &mut self.app().session;
        let (waits, is_busy) = count_waits(|| session.update(requests.into_iter().collect(), 1.0 / 60.0));
        assert_eq!(waits, 0, "a frame waited for the GPU");
        assert!(
            session.message().is_none_or(|message| message.kind == crate::session::MessageKind::Notice),
            "{:?}",
            session.message()
        );
        // A display would hold the next frame back.
        std::thread::sleep(Duration::from_millis(2));
        is_busy
    }

    fn frames_until(&mut self, is_done: impl Fn(&Session) -> bool) {
        let began = Instant::now();
        while !is_done(self.session()) {
            assert!(self.frame([]) || is_done(self.session()), "the window stopped before its work was done");
            assert!(began.elapsed() < Duration::from_secs(240), "the work never ended");
        }
    }

    /// Makes frames for as long as the session asks for them.
    fn come_to_rest(&mut self, requests: impl IntoIterator<Item = Request>) {
        let began = Instant::now();
        self.frame(requests);
        while self.frame([]) {
            assert!(began.elapsed() < Duration::from_secs(240), "the window never came to rest");
        }
    }

    fn play(&mut self, steps: u64) {
        let end = self.session().playback().steps() + steps;
        self.frame([Request::Play(true)]);
        self.frames_until(|session| session.playback().steps() >= end);
    }

    fn runs(&self) -> Vec<&Playback> {
        self.session().open.runs.left_to_right()
    }

    fn times(&self) -> Vec<f64> {
        self.runs().iter().map(|run| run.time()).collect()
    }

    fn take_message(&mut self) -> String {
        self.frames_until(|session| session.message().is_some());
        self.app().session.workspace.messages.current.take().unwrap().text
    }
}

#[test]
fn no_frame_waits_while_any_simulation_plays_is_edited_compared_rewound_and_restarted() {
    let scenes = [
        ("school", "count=60", ["count", "90"]),
        ("tsunami", "terrain.resolution=24", ["gravity", "30"]),
        ("drift", "terrain.resolution=24 waves.directions=7", ["tide.level", "0.4"]),
        ("lattice", "size=24x12 sponge=2 reynolds=20", ["reynolds", "30"]),
    ];
    for (name, keys, [key, value]) in scenes {
        let mut window = Unwaiting::open(name, keys);
        window.play(10);
        window.frame([Request::SplitOrJoin]);
        window.frames_until(|session| session.open.runs.compared.is_some());
        window.frame([Request::Set(key, value.into())]);
        let run = window.session().playback();
        let ray = run.opening_camera().ray(glam::Vec2::splat(50.0), glam::Vec2::splat(100.0));
        let (tools, templates) = (run.entry.tools, run.simulation().templates().unwrap());
        for (_, edit) in templates.into_iter().take(1) {
            window.frame([Request::AddEdit(edit)]);
        }
        for tool in tools.iter().take(2) {
            window.frame([Request::UseTool(tool, ray)]);
            window.frame([Request::Probe(Some(ray))]);
        }
        window.play(10);
        window.frame([Request::ControlTheOther]);
        window.play(10);
        window.come_to_rest([Request::Play(false)]);
        let end = window.times();
        assert!(end[0] > 0.0 && (end[0] - end[1]).abs() < 1e-9, "{name}: {end:?}");
        assert!(!window.session().open.timings.step.0.is_empty(), "{name}: its passes are timed without timestamps");

        let first = window.session().open.rewind.times()[0];
        window.come_to_rest([Request::Rewind(first)]);
        assert!(window.times()[0] < end[0], "{name}");
        window.come_to_rest([Request::Rewind(f64::INFINITY)]);
        assert_eq!(window.times(), end, "{name}");
        window.come_to_rest([Request::Restart]);
        assert_eq!(window.times(), [0.0, 0.0], "{name}");
    }
}

#[test]
fn a_paused_scene_shows_the_values_under_the_pointer_without_waiting_and_then_rests() {
    let scenes = [
        ("classic", "count=20", "x"),
        ("basin", "terrain.resolution=24", "depth"),
        ("drift", "terrain.resolution=24 waves.directions=7", "depth"),
        ("lattice", "size=24x12 sponge=2 reynolds=20", "speed"),
    ];
    for (name, keys, first) in scenes {
        let mut window = Unwaiting::open(name, keys);
        window.come_to_rest([Request::Play(false)]);
        let camera = window.session().open.camera.current;
        let mut read_at = |x: f32| {
            let ray = camera.ray(glam::vec2(x, 50.0), glam::Vec2::splat(100.0));
            window.app().session.pointer = Some(Pointer { ray, is_controlled: true });
            window.come_to_rest([]);
            let values = window.session().open.pointed.values.clone().expect(name);
            let shown_at = camera.project(values.point, glam::Vec2::splat(100.0)).unwrap();
            assert!(shown_at.distance(glam::vec2(x, 50.0)) < 2.0, "{name}: {values} is the answer for {shown_at}");
            values.values[0].label
        };
        assert!([read_at(44.0), read_at(56.0)].contains(&first), "{name}");
    }
}

#[test]
fn both_runs_have_the_same_latest_values_just_after_a_paused_split() {
    for (name, keys) in [("classic", "count=60"), ("stoker", "terrain.resolution=40")] {
        let mut window = Unwaiting::open(name, keys);
        window.come_to_rest([Request::Play(false)]);
        // Samples are taken every ten steps, so the last one is now out of date.
        while window.session().playback().steps() % 10 != 3 {
            window.come_to_rest([Request::SingleStep]);
        }
        window.come_to_rest([Request::SplitOrJoin]);
        let [left, right] = [0, 1].map(|side| window.runs()[side].series.back().cloned().unwrap());
        assert_eq!(left, right, "{name}");
        assert_eq!(right.time, window.times()[1], "{name}");
    }
}

#[test]
fn two_copies_of_water_stay_within_a_step_of_each_other_while_they_play() {
    let mut window = Unwaiting::open("stoker", "terrain.resolution=40");
    window.come_to_rest([Request::Play(false), Request::SplitOrJoin]);
    window.frame([Request::Play(true), Request::SetSpeed(Speed::Times(4.0))]);
    let first = window.times()[0];
    for _ in 0..30 {
        window.frame([]);
        let runs = &mut window.app().session.open.runs;
        runs.controlled.finish().and_then(|()| runs.compared.as_mut().unwrap().playback.finish()).unwrap();
        let (times, step) = (window.times(), window.session().playback().step_length());
        assert!((0.0..=step).contains(&(times[1] - times[0])), "{times:?}, with steps of {step}");
    }
    assert!(window.times()[0] > first);
}

#[test]
fn a_flow_converges_in_the_window_at_the_same_step_as_without_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("channel.toml");
    let text = "format = 1\nsimulation = 'lattice'\nsize = [2, 6, 1]\nforce = [1e-5, 0, 0]\nconverge = 1e-4
        boundary = { south = 'wall', north = 'wall' }";
    std::fs::write(&path, text).unwrap();
    let mut window = Unwaiting::open(path.to_str().unwrap(), "");
    window.come_to_rest([Request::SetDrawing(false), Request::SetSpeed(Speed::Maximum)]);
    assert!(window.take_message().contains("converged"));

    let mut unwatched = Playback::new(&window.session().gpu, Scene::open(&path).unwrap()).unwrap();
    unwatched.keep_series();
    unwatched.advance(1_000_000).unwrap();
    assert!(unwatched.has_converged());
    assert_eq!(window.session().playback().steps(), unwatched.steps());
}

#[test]
fn a_lessons_step_ends_and_is_measured_in_the_window_as_it_is_without_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("lesson.toml");
    let step = |scene: &str, keys: &str, until: f64, measure: &str| {
        format!(
            "[[step]]\nscene = '{scene}'\nsay = 'Watch.'\nask = 'What now?'\noutcome = 'That.'\nuntil = {until}\n{keys}
            expect = [{{ measure = '{measure}', above = -1.0 }}]\n"
        )
    };
    let steps = [
        step("classic", "set.count = 30\ncompare.count = 60", 2.5, "polarization"),
        step("stoker", "set.terrain.resolution = 40", 2.5, "volume"),
    ];
    std::fs::write(&path, format!("format = 1\ntitle = 'Ends'\nscene = 'classic'\n{}", steps.concat())).unwrap();
    let mut window = Unwaiting::open(path.to_str().unwrap(), "");
    for (number, step) in Lesson::open(&path).unwrap().steps.iter().enumerate() {
        window.frame([Request::GoToLessonStep(number)]);
        window.come_to_rest([Request::SetSpeed(Speed::Maximum), Request::Play(true)]);
        let (session, expected) = (window.session(), step.play(&window.session().gpu).unwrap());
        assert_eq!(session.open.lesson.as_ref().unwrap().findings.as_ref(), Some(&expected));
        for (run, mut unwatched) in window.runs().into_iter().zip(step.start(&session.gpu).unwrap()) {
            unwatched.advance_to(step.until.unwrap()).unwrap();
            assert_eq!((run.steps(), run.time()), (unwatched.steps(), unwatched.time()));
            assert_eq!(run.last_measurements(), unwatched.measurements().unwrap());
        }
    }
}

#[test]
fn no_frame_waits_for_a_screenshot_or_a_live_recording() {
    let mut window = Unwaiting::open("classic", "count=50");
    let options = CaptureOptions { format: Format::Gif, ..Default::default() };
    window.frame([Request::SetCaptureOptions(options.clone()), Request::Record(Cue::Start)]);
    window.play(5);
    window.frame([Request::Record(Cue::Stop)]);
    assert!(window.take_message().ends_with("classic.gif"));

    window.come_to_rest([Request::Restart, Request::Play(false)]);
    window.frame([Request::Screenshot(Destination::Clipboard)]);
    assert_eq!(window.take_message(), "Copied the picture");
    let session = &mut window.app().session;
    let Some(Event::PictureCopied(copied)) = session.take_events().pop() else { panic!("no picture was copied") };
    let mut viewport = Viewport::new(&session.gpu, session.picture_size, session.open.camera.current).unwrap();
    assert!(copied == screenshot(&session.gpu, &mut session.open.runs.controlled, &mut viewport, 0.0).unwrap());

    window.frame([
        Request::SetCaptureOptions(CaptureOptions { with_controls: true, ..options }),
        Request::Screenshot(Destination::File),
    ]);
    window.window.is_painted = true;
    window.window.harness.step();
    assert_eq!(count_waits(|| window.window.update_and_paint()).0, 0, "painting waited for the GPU");
    assert!(window.take_message().ends_with("classic.png"));
}

#[test]
fn a_screenshot_that_is_still_on_the_gpu_is_saved_when_the_window_closes() {
    let mut window = Unwaiting::open("classic", "count=50");
    window.frame([Request::Screenshot(Destination::File)]);
    let Window { harness, home, .. } = window.window;
    drop(harness);
    assert!(home.path().join("Shoal/classic.png").is_file());
}
