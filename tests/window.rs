//! The real window, on a virtual X display.
#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "tests use files and threads")]
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Screen {
    name: String,
    /// Xvfb keeps the screen's pixels in a file here.
    folder: tempfile::TempDir,
    _server: Running,
}

impl Screen {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut server = Command::new("Xvfb");
        // A server that reset whenever xdotool left could turn the window away.
        server
            .args(["-displayfd", "1", "-screen", "0", "800x500x24", "-nolisten", "tcp", "-noreset", "-fbdir"])
            .arg(folder.path());
        let mut server =
            Running(server.stdout(Stdio::piped()).spawn().expect("Xvfb is needed: scripts/test installs it"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { name: format!(":{number}"), folder, _server: server }
    }

    fn xdotool(&self, arguments: &str) -> String {
        let output = Command::new("xdotool").env("DISPLAY", &self.name).args(arguments.split(' ')).output();
        String::from_utf8(output.expect("xdotool is needed: scripts/test installs it").stdout)
            .unwrap()
            .trim()
            .to_owned()
    }

    fn pixels(&self) -> Vec<u8> {
        std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap()
    }

    /// The RGB of a rectangle, given as WIDTH:HEIGHT:X:Y.
    fn crop(&self, rectangle: &str) -> Vec<u8> {
        let copy = self.folder.path().join("screen.xwd");
        std::fs::write(&copy, self.pixels()).unwrap();
        decode(&copy, rectangle)
    }

    /// Opens a small flock, which saves under `home`, and gives its window's number.
    fn open(&self, home: &Path) -> (Running, String) {
        let mut shoal = Command::new(env!("CARGO_BIN_EXE_shoal"));
        shoal.args(["classic", "--set", "count=500", "--set", "half_width=20"]).env("DISPLAY", &self.name);
        // A desktop with no portal and no zenity.
        let no_bus = format!("unix:path={}", home.join("no-bus").display());
        shoal.current_dir(home).env("PATH", home).env("DBUS_SESSION_BUS_ADDRESS", no_bus);
        let shoal = Running(
            shoal.env("HOME", home).env_remove("XDG_CONFIG_HOME").env_remove("WAYLAND_DISPLAY").spawn().unwrap(),
        );
        let find = || self.xdotool("search --onlyvisible --name Shoal$");
        wait_until("the window opens", || !find().is_empty());
        let marker = home.join(".config/shoal/starting");
        let has_started = || std::fs::read(&marker).is_ok_and(|back_end| back_end.is_empty());
        // The progress that is shown before the flock moves too.
        wait_until("the flock has started", || self.is_moving() && has_started());
        wait_until("the flock moves", || (0..5).all(|_| self.is_moving()));
        let title = self.xdotool(&format!("getwindowname {}", find()));
        assert!(title.len() > " - Shoal".len() && title.ends_with(" - Shoal"), "\"{title}\" names no scene");
        (shoal, find())
    }

    /// Whether the screen changes within a second.
    fn is_moving(&self) -> bool {
        let before = self.pixels();
        (0..20).any(|_| {
            std::thread::sleep(Duration::from_millis(50));
            self.pixels() != before
        })
    }
}

fn decode(file: &Path, rectangle: &str) -> Vec<u8> {
    let filters = format!("format=rgb24,crop={rectangle}");
    let ffmpeg = Command::new("ffmpeg").arg("-i").arg(file).args(["-vf", &filters, "-f", "rawvideo", "-"]).output();
    ffmpeg.expect("ffmpeg is needed: scripts/test installs it").stdout
}

fn wait_until(what: &str, mut happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(90);
    while !happened() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

#[test]
fn the_window_moves_survives_any_resize_and_pauses() {
    let screen = Screen::new();
    let (mut shoal, window) = screen.open(screen.folder.path());
    for size in ["1 1", "3 700", "2500 2", "333 41", "640 480"] {
        screen.xdotool(&format!("windowsize {window} {size} sleep 0.3"));
    }
    screen.xdotool(&format!("windowunmap {window} sleep 0.3 windowmap --sync {window} windowfocus {window}"));
    wait_until("the flock moves again", || (0..5).all(|_| screen.is_moving()));

    screen.xdotool("key space");
    wait_until("the flock stops", || !screen.is_moving() && !screen.is_moving());
    assert!(shoal.0.try_wait().unwrap().is_none(), "the window has closed");
}

#[test]
fn a_screenshot_has_the_windows_pixels_and_closing_saves_the_recording() {
    let (screen, home) = (Screen::new(), tempfile::tempdir().unwrap());
    let (mut shoal, window) = screen.open(home.path());
    screen.xdotool(&format!("windowmove {window} 0 0 windowsize {window} 701 401 windowfocus {window} key space"));
    screen.xdotool("mousemove 799 499");
    wait_until("the flock stops", || !screen.is_moving() && !screen.is_moving());

    // The picture lies between the tools and the side panel. This part has the legend, and not the hint at the top.
    let (shown, file) = (screen.crop("333:195:84:148"), home.path().join("Shoal/classic.png"));
    screen.xdotool("key p");
    wait_until("the picture is saved", || file.exists());
    assert!(shown.len() == 3 * 333 * 195 && decode(&file, "333:195:0:100") == shown);

    screen.xdotool("key l");
    wait_until("the message has gone", || (0..13).all(|_| !screen.is_moving()));
    let (shown, file) = (screen.crop("701:401:0:0"), home.path().join("Shoal/classic 2.png"));
    screen.xdotool("key p");
    wait_until("the whole window is saved", || file.exists());
    assert!(decode(&file, "iw:ih:0:0") == shown);

    screen.xdotool("key l sleep 0.5 key space key m sleep 3 key ctrl+q");
    wait_until("the window closes", || shoal.0.try_wait().unwrap().is_some());
    let name = if cfg!(feature = "mp4") { "Shoal/classic.mp4" } else { "Shoal/classic.gif" };
    let frames = decode(&home.path().join(name), "16:16:0:0").len() / (3 * 16 * 16);
    assert!(frames > 1, "{frames} frames");
}

#[test]
fn the_window_opens_after_a_start_that_crashed_and_with_damaged_preferences() {
    let (screen, home) = (Screen::new(), tempfile::tempdir().unwrap());
    let folder = home.path().join(".config/shoal");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("starting"), "all").unwrap();
    std::fs::write(folder.join("preferences.toml"), "large_te\0\0").unwrap();
    let _shoal = screen.open(home.path());
    assert_eq!(std::fs::read(folder.join("preferences.damaged.toml")).unwrap(), b"large_te\0\0");
}

#[test]
fn a_file_with_the_name_of_the_built_in_scene_does_not_become_recent() {
    let (screen, home) = (Screen::new(), tempfile::tempdir().unwrap());
    let preferences = home.path().join(".config/shoal/preferences.toml");
    std::fs::create_dir_all(preferences.parent().unwrap()).unwrap();
    std::fs::write(&preferences, "recent = []").unwrap();
    std::fs::write(home.path().join("classic"), "Not a scene.").unwrap();
    let (mut shoal, window) = screen.open(home.path());
    screen.xdotool(&format!("windowfocus {window} key ctrl+q"));
    wait_until("the window closes", || shoal.0.try_wait().unwrap().is_some());
    let kept = std::fs::read_to_string(preferences).unwrap();
    assert!(kept.contains("recent = []"), "{kept}");
}

#[test]
fn a_kill_under_edited_kernels_has_the_next_start_switch_them_off_and_keep_their_text() {
    let (screen, home) = (Screen::new(), tempfile::tempdir().unwrap());
    let (file, marks) =
        (home.path().join("Shoal/kernels/sims/boids/rules.wgsl"), home.path().join(".config/shoal/kernels"));
    let edited = include_str!("../shaders/sims/boids/rules.wgsl").replace("separation -=", "separation +=");
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    std::fs::write(&file, &edited).unwrap();
    let left_behind = || -> Vec<String> {
        let entries = std::fs::read_dir(&marks).into_iter().flatten();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    };
    let (shoal, window) = screen.open(home.path());
    assert!(left_behind().is_empty());
    screen.xdotool(&format!("windowfocus {window} key k"));
    wait_until("the edited kernels run", || left_behind().iter().any(|name| name.ends_with(".running")));
    drop(shoal);

    let _next = screen.open(home.path());
    assert_eq!(left_behind(), ["switched-off"]);
    assert_eq!(std::fs::read_to_string(file).unwrap(), edited);
}

/// The text of each draft of unsaved work.
fn drafts(home: &Path) -> Vec<String> {
    let paths =
        std::fs::read_dir(home.join(".config/shoal/unsaved")).into_iter().flatten().map(|entry| entry.unwrap().path());
    let drafts = paths.filter(|path| path.extension().is_some_and(|ending| ending == "toml"));
    drafts.filter_map(|path| std::fs::read_to_string(path).ok()).collect()
}

#[test]
fn an_edit_outlasts_a_kill_and_a_quit_that_follows_it_at_once() {
    let (screen, home) = (Screen::new(), tempfile::tempdir().unwrap());
    let place_an_obstacle = "key 4 mousemove 270 250 sleep 1 click 1";
    let (shoal, window) = screen.open(home.path());
    screen.xdotool(&format!("windowfocus {window} {place_an_obstacle}"));
    wait_until("the draft is written", || drafts(home.path()).len() == 1);
    drop(shoal);

    let (mut shoal, window) = screen.open(home.path());
    screen.xdotool(&format!("windowfocus {window} {place_an_obstacle} key ctrl+q"));
    wait_until("the window closes", || shoal.0.try_wait().unwrap().is_some());
    let kept = drafts(home.path());
    assert!(kept.len() == 2 && kept.iter().all(|draft| draft.contains("[[obstacle]]")), "{kept:?}");
}

#[test]
fn a_scene_is_saved_on_a_desktop_with_no_file_dialogs() {
    let (screen, home) = (Screen::new(), tempfile::tempdir().unwrap());
    let (_shoal, window) = screen.open(home.path());
    screen.xdotool(&format!("windowfocus {window} key space"));
    wait_until("the flock stops", || !screen.is_moving() && !screen.is_moving());
    let before = screen.pixels();
    screen.xdotool("key ctrl+s");
    wait_until("the dialog opens", || screen.pixels() != before);
    screen.xdotool("sleep 2 key Return");
    wait_until("the scene is saved", || home.path().join("classic.toml").exists());
}
