//! `shoal lessons --handout`.

use super::{Folder, assert_refused};

const LESSON: &str = r#"title = "Tom & Jerry </title><script>alert(1)</script>"
scene = "flock.toml"
[[step]]
say = "Is 1 < 2? <img src=x onerror=alert(1)>"
ask = "How many?"
choices = ["<b>Few</b>", "Many"]
correct = 2
compare = { count = 12 }
sides = ['" onload="alert(1)', "More"]
until = 1
outcome = "Each tests all the others."
expect = [{ measure = "candidates", of = "both", above = 5 }]
"#;

fn folder_with_a_lesson() -> Folder {
    let folder = Folder::new();
    folder.write("flock.toml", "simulation = 'boids'\ncount = 10\nsearch = 'naive'");
    folder.write("lesson.toml", LESSON);
    folder
}

#[test]
fn a_handout_has_pictures_and_no_answers_its_key_has_both_and_text_stays_text() {
    let folder = folder_with_a_lesson();
    folder.shoal("lessons --handout lesson.toml --out print/handout.html");
    folder.shoal("lessons --handout lesson.toml --answers --out key.html");
    let [handout, key] = ["print/handout.html", "key.html"].map(|name| folder.text(name));
    for page in [&handout, &key] {
        assert_eq!(page.matches("<img").count(), 2);
        assert_eq!(page.matches("src=\"data:image/png;base64,iVBOR").count(), 2);
        assert!(["<script", "<b>", "\" onload"].iter().all(|markup| !page.contains(markup)));
        assert!(page.contains("Tom &amp; Jerry &lt;/title&gt;") && page.contains("&lt;b&gt;Few"));
    }
    for answer in ["Each tests all the others.", "B. Many", "class=\"chosen\"", "9.00 on the left, 11.0 on the right"] {
        assert!(key.contains(answer) && !handout.contains(answer), "{answer}");
    }
    assert!(handout.contains("What happened") && !key.contains("did not turn out"));
}

#[test]
fn a_handout_replaces_neither_its_lesson_nor_a_file_that_the_lesson_reads() {
    let folder = folder_with_a_lesson();
    folder.write("start.csv", "x,y,z,vx,vy,vz\n0,0,0,1,0,0\n");
    folder.write("flock.toml", "simulation = 'boids'\ninitial = 'start.csv'");
    for input in ["lesson.toml", "./flock.toml", "start.csv"] {
        let before = folder.text(input);
        assert_refused(
            &mut folder.command(&format!("lessons --handout lesson.toml --out {input}")),
            2,
            "would replace",
        );
        assert_eq!(folder.text(input), before);
    }
    assert_refused(&mut folder.command("lessons --handout lesson.toml"), 2, "--out");
}
