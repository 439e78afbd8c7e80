//! Drawing over the picture, and what captures show of it.

use super::*;
use crate::formats::png::Picture;
use crate::render::Ink;

const YELLOW: [u8; 4] = [255, 226, 64, 255];
const RED: [u8; 4] = [255, 92, 92, 255];

impl Window {
    fn marks(&self) -> Vec<&Ink> {
        self.session().workspace.sketch.annotations.iter().map(|annotation| &annotation.ink).collect()
    }

    fn write_at(&mut self, place: Pos2, text: &str, last_key: Key) {
        self.drag(PointerButton::Primary, place, place);
        self.harness.event(Event::Text(text.into()));
        self.frames(1);
        self.press(last_key);
    }

    pub(super) fn saved_picture(&self, name: &str) -> Picture {
        Picture::decode(&std::fs::read(self.home.path().join("Shoal").join(name)).unwrap()).unwrap()
    }

    /// The last of the PNG frames in a recording's folder.
    fn last_frame(&self, folder: &str) -> Picture {
        let frames = std::fs::read_dir(self.home.path().join("Shoal").join(folder)).unwrap().count();
        self.saved_picture(&format!("{folder}/{:05}.png", frames - 1))
    }
}

/// The pixel at these shares of a picture's width and height.
fn pixel_at(Picture { size: [width, height], pixels }: &Picture, [across, down]: [f32; 2]) -> [u8; 4] {
    pixels[((down * *height as f32) as u32 * width + (across * *width as f32) as u32) as usize]
}

#[test]
fn lines_arrows_and_text_are_drawn_undone_and_cleared_and_the_scene_is_left_alone() {
    let mut window = Window::open_scene("basin", "terrain.resolution=20");
    let (camera, aside) = (window.session().open.camera.current, MIDDLE + vec2(80.0, 40.0));
    window.click("Gauge");
    window.click("Pen");
    window.assert_named_and_reached_by_tab();
    window.drag(PointerButton::Primary, MIDDLE, aside);
    window.click("Arrow");
    window.drag(PointerButton::Primary, MIDDLE, MIDDLE);
    window.drag(PointerButton::Primary, MIDDLE, aside);
    window.click("Text");
    window.write_at(MIDDLE, "Never mind", Key::Escape);
    window.write_at(MIDDLE, " ", Key::Enter);
    window.write_at(aside, "Crest", Key::Enter);
    assert!(matches!(window.marks()[..], [Ink::Line(_), Ink::Arrow(_), Ink::Text(_, text)] if text == "Crest"));
    assert!(window.edits().is_empty() && window.session().open.camera.current == camera);

    window.click("Undo the last mark");
    assert_eq!(window.marks().len(), 2);
    window.click("Redo the mark");
    assert!(matches!(window.marks()[..], [_, _, Ink::Text(_, text)] if text == "Crest"));
    window.click("Undo the last mark");
    window.click("Clear the drawing");
    assert!(!window.session().workspace.sketch.can_redo());
    assert!(window.marks().is_empty());
    window.harness.key_press_modifiers(Modifiers::COMMAND, Key::Z);
    window.frames(2);
    assert_eq!(window.marks().len(), 2, "clearing can be undone");
    window.click("Redo");
    assert!(window.marks().is_empty());
    window.click("Undo");

    window.click("Done");
    window.drag(PointerButton::Primary, MIDDLE, aside);
    assert!(window.marks().len() == 2 && window.session().open.camera.current != camera);
    window.request(Request::Open("basin".into()));
    assert!(window.marks().is_empty(), "another scene starts with a clean picture");
}

#[test]
fn the_pen_works_in_full_screen_and_escape_puts_it_down_first() {
    let mut window = Window::open("count=20");
    window.press(Key::F);
    window.press(Key::N);
    // A slow frame holds two whole strokes.
    for (place, pressed) in [(0.0, true), (40.0, false), (80.0, true), (120.0, false)] {
        let (pos, button) = (MIDDLE + vec2(place, 0.0), PointerButton::Primary);
        window.harness.input_mut().events.push(Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        });
    }
    window.frames(2);
    window.click("Arrow");
    window.drag(PointerButton::Primary, MIDDLE, MIDDLE + vec2(0.0, 90.0));
    assert!(matches!(window.marks()[..], [Ink::Line(_), Ink::Line(_), Ink::Arrow(_)]), "{:?}", window.marks());
    window.press(Key::Escape);
    assert!(window.state().is_presenting && !window.state().pen.is_in_hand());
    window.press(Key::E);
    assert!(window.marks().is_empty());
}

#[test]
fn captures_of_any_size_have_the_marks_and_a_video_can_have_the_pointer_and_the_charts() {
    let mut window = Window::open_scene("stoker", "terrain.resolution=40");
    window.is_painted = true;
    window.click("Pause");
    let centre = window.place_of("Picture").center();
    window.click("Pen");
    window.click("Red");
    window.drag(PointerButton::Primary, centre - vec2(60.0, 0.0), centre + vec2(60.0, 0.0));
    window.click("Text");
    window.click("Yellow");
    window.write_at(centre + vec2(0.0, 150.0), "λ → 2 m", Key::Enter);
    window.set_options(|window| {
        window.type_in("Size", "400x600");
        window.click("PNG frames");
        window.type_in("Frames a second", "2");
    });
    window.click("Screenshot");
    window.await_message();
    let plain = window.saved_picture("stoker.png");
    assert_eq!(pixel_at(&plain, [0.5, 0.5]), RED);
    assert!(plain.pixels.contains(&YELLOW), "the text is there");

    window
        .set_options(|window| ["Show the charts", "Show the pointer"].into_iter().for_each(|label| window.tick(label)));
    window.harness.hover_at(centre);
    window.frames(2);
    window.press(Key::M);
    window.press(Key::M);
    window.await_message();
    // The charts take the lowest third, so the picture's centre is a third of the way down.
    let (live, paper) = (window.last_frame("stoker"), [19, 22, 31, 255]);
    assert_eq!([[0.5, 0.33], [0.56, 0.33], [0.99, 0.99]].map(|at| pixel_at(&live, at)), [[255; 4], RED, paper]);

    window.set_options(|window| {
        window.click("Offline");
        window.type_in("Length", "1");
    });
    window.click("Record");
    window.await_message();
    let offline = window.last_frame("stoker 2");
    assert_eq!([[0.5, 0.33], [0.99, 0.99]].map(|at| pixel_at(&offline, at)), [RED, paper]);
}

#[test]
fn a_screenshot_without_the_controls_has_the_ruler() {
    let mut window = Window::open("count=5 search=naive");
    window.is_painted = true;
    window.click("Pause");
    window.click("Ruler");
    let centre = window.place_of("Picture").center();
    window.drag(PointerButton::Primary, centre - vec2(80.0, 0.0), centre + vec2(80.0, 0.0));
    window.press(Key::P);
    window.await_message();
    let picture = window.saved_picture("classic.png");
    let is_yellow = |[red, green, blue, _]: &&[u8; 4]| *red > 240 && *green > 240 && *blue < 20;
    let row = picture.pixels.chunks(picture.size[0] as usize).map(|row| row.iter().filter(is_yellow).count()).max();
    assert!((75..90).contains(&row.unwrap()), "160 points are 80 pixels, and not {row:?}");
}
