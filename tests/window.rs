//! The real window, on a virtual X display.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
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
        server.args(["-displayfd", "1", "-screen", "0", "800x500x24", "-nolisten", "tcp", "-fbdir"]).arg(folder.path());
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

    /// Whether the screen changes within a second.
    fn is_moving(&self) -> bool {
        let before = self.pixels();
        (0..20).any(|_| {
            std::thread::sleep(Duration::from_millis(50));
            self.pixels() != before
        })
    }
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
    let mut shoal = Command::new(env!("CARGO_BIN_EXE_shoal"));
    shoal
        .args(["classic", "--set", "count=500", "--set", "half_width=20"])
        .env("DISPLAY", &screen.name)
        .env_remove("WAYLAND_DISPLAY");
    let mut shoal = Running(shoal.spawn().unwrap());
    let find = || screen.xdotool("search --onlyvisible --name ^Shoal$");
    wait_until("the window opens", || !find().is_empty());
    let window = find();
    wait_until("the flock moves", || (0..5).all(|_| screen.is_moving()));

    for size in ["1 1", "3 700", "2500 2", "333 41", "640 480"] {
        screen.xdotool(&format!("windowsize {window} {size} sleep 0.3"));
    }
    screen.xdotool(&format!("windowunmap {window} sleep 0.3 windowmap --sync {window} windowfocus {window}"));
    wait_until("the flock moves again", || (0..5).all(|_| screen.is_moving()));

    screen.xdotool("key space");
    wait_until("the flock stops", || !screen.is_moving() && !screen.is_moving());
    assert!(shoal.0.try_wait().unwrap().is_none(), "the window has closed");
}
