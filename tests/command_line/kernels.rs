//! Edited kernels and the course, from the command line.

use super::{Folder, assert_refused};

const RULES: &str = "mine/sims/boids/rules.wgsl";
const FLOCK: &str = "classic --set count=60 --set half_width=9 --set search=naive";

fn shader(path: &str) -> String {
    std::fs::read_to_string(format!("{}/shaders/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn rules_with(right: &str, wrong: &str) -> String {
    assert!(shader("sims/boids/rules.wgsl").contains(right));
    shader("sims/boids/rules.wgsl").replace(right, wrong)
}

#[test]
fn a_copy_keeps_what_is_there_and_holds_no_model_answer() {
    let folder = Folder::new();
    folder.write(RULES, "// My own.");
    assert!(folder.shoal("kernels --copy mine").contains("kept the 1 that"));
    assert_eq!(folder.text(RULES), "// My own.");
    assert_eq!(folder.text("mine/course/2_cell_keys.wgsl"), shader("course/2_cell_keys.wgsl"));
    assert!(!folder.path("mine/course/answers").exists());
    let listed = folder.shoal("kernels --kernels mine");
    assert_eq!(
        listed.lines().filter(|line| line.contains("changed")).collect::<Vec<_>>(),
        ["sims/boids/rules.wgsl  (changed)"]
    );
    assert_refused(&mut folder.command("info --kernels missing"), 2, "shoal kernels --copy missing");
}

#[test]
fn a_kernel_that_does_not_compile_is_refused_at_its_own_file_and_line() {
    let folder = Folder::new();
    for wrong in ["separation -= offset", "separation -= ofset;"] {
        folder.write(RULES, &rules_with("separation -= offset;", wrong));
        assert_refused(&mut folder.command(&format!("run {FLOCK} --steps 1 --kernels mine")), 2, "rules.wgsl:58: ");
        let mut sweep = folder.command(&format!("bench {FLOCK} --sweep seed=1,2"));
        assert_refused(sweep.env("SHOAL_SHADERS", "mine"), 2, "rules.wgsl:58: ");
    }
}

#[test]
fn a_wrong_kernel_is_timed_and_marked_as_wrong() {
    let (folder, bench) = (Folder::new(), format!("bench {FLOCK} --steps 1 --warm-up 0 --repeats 1 --out out"));
    folder.shoal(&bench);
    assert!(folder.json("out/results.json").get("kernels").is_none());

    folder.write(RULES, &rules_with("separation -= offset", "separation += offset"));
    assert_refused(&mut folder.command(&format!("{bench} --kernels mine --diff")), 0, "Differs from the reference");
    let kernels = &folder.json("out/results.json")["kernels"];
    assert_eq!((&kernels["changed"], &kernels["check"]), (&["sims/boids/rules.wgsl"].into(), &"failed".into()));
    assert!(kernels["diff"].as_str().unwrap().contains("+            (*seen).separation += offset;"));

    folder.write("right/course/1_naive_search.wgsl", &shader("course/answers/1_naive_search.wgsl"));
    folder.shoal(&format!("{bench} --kernels right"));
    let kernels = &folder.json("out/results.json")["kernels"];
    assert!(kernels["check"] == "passed" && kernels.get("diff").is_none(), "{kernels}");
}

#[test]
fn a_scene_can_neither_name_shaders_nor_bring_them_along() {
    let (folder, scene) = (Folder::new(), "simulation = 'boids'\ncount = 9\nsearch = 'naive'\n");
    for place in ["", "kernels/", "shaders/"] {
        folder.write(&format!("{place}sims/boids/rules.wgsl"), "This would not compile.");
    }
    folder.write("plain.toml", scene);
    folder.shoal("run plain.toml --steps 1");
    folder.write("naming.toml", &format!("{scene}kernels = 'kernels'"));
    assert_refused(&mut folder.command("run naming.toml --steps 1"), 2, "kernels");
}

#[test]
fn a_class_is_marked_whatever_its_students_hand_in() {
    let (folder, name) = (Folder::new(), "1_naive_search.wgsl");
    let right = shader(&format!("course/answers/{name}"));
    for (student, text) in [
        ("1 broken", right.replace("continue;", "continue")),
        ("2 copies", format!("#include \"course/answers/{name}\"")),
        ("3 idle/course", shader(&format!("course/{name}"))),
        ("4 wrong", right.replace("i == index || ", "")),
        ("5 right/unzipped/course", format!("\u{feff}{}", right.replace('\n', "\r\n"))),
        ("6 twice/old", right.clone()),
        ("6 twice/new", format!("{right}// Again.")),
    ] {
        folder.write(&format!("class/{student}/{name}"), &text);
    }
    folder.shoal("course --mark class --only 1");
    let rows = folder.table("marks.csv");
    let statuses: Vec<&str> = rows.iter().map(|row| row[2].as_str()).collect();
    assert_eq!(statuses, ["status", "does-not-compile", "failed", "not-attempted", "failed", "passed", "failed"]);
    assert!(rows[1][5].contains(&format!("{name}:9: ")) && rows[4][5].contains("neighbours"), "{rows:?}");

    // No answer can be judged in so short a time, so each of them is stopped as an endless one would be.
    folder.shoal("course --mark class --only naive-search --limit 0.000001 --out hurried.csv");
    let rows = folder.table("hurried.csv");
    assert!(rows.len() == 7 && [&rows[4][2], &rows[5][2]] == ["timed-out"; 2], "{rows:?}");
    assert_refused(&mut folder.command("course --check class --only 8"), 2, "Choose one of: naive-search");
}
