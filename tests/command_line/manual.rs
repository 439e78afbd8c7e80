//! Every scene, lesson and command that the manual shows. Each run is cut to a step or two, and its pictures are small.

use std::path::Path;

use super::Folder;

/// The text of each block in this language, with the name of its page.
fn examples(language: &str) -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut pages: Vec<_> = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    pages.retain(|page| page.extension().is_some_and(|ending| ending == "md"));
    pages.push(root.join("README.md"));
    pages.sort();
    let blocks = |page: &Path| {
        let (name, text) = (page.file_name().unwrap().display(), std::fs::read_to_string(page).unwrap());
        let fenced = text.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language));
        fenced.map(|block| (name.to_string(), block.to_owned())).collect::<Vec<_>>()
    };
    pages.iter().flat_map(|page| blocks(page)).collect()
}

/// A folder with a small stand-in for each file that the examples expect a reader to have.
fn readers_folder() -> Folder {
    let folder = Folder::new();
    let slope =
        |x: u32, y: u32| format!("{} {} {}\n", 0.5 * f64::from(x), 0.5 * f64::from(y), 0.1 - 0.008 * f64::from(x));
    folder.write("bathymetry.txt", &(0..12 * 8).map(|cell| slope(cell % 12, cell / 12)).collect::<String>());
    folder.write("input.txt", "0 0\n10 0.01");
    folder.write("storm.csv", "0,20\n600,0");
    let grid = |corner: &str, cell: u32, value: &str| {
        format!("ncols 15\nnrows 12\n{corner}\ncellsize {cell}\n{}", format!("{value} ").repeat(180))
    };
    folder.write("land-cover.asc", &grid("xllcorner 0\nyllcorner 0", 50, "0.04"));
    folder.write("ocean.asc", &grid("xllcorner 38\nyllcorner -32", 5, "-4000"));
    folder
        .write("beach.toml", "simulation = 'coast'\nterrain = { land = 'dune', extent = [600, 600], resolution = 30 }");
    folder.shoal("run beach.toml --steps 0 --out beach --screenshot alps.png --size 64x4");
    for name in ["survey.tif", "my-valley.tif"] {
        std::fs::copy(folder.path("beach/bed.tif"), folder.path(name)).unwrap();
    }
    for name in ["N46E010.hgt", "N46E011.hgt"] {
        std::fs::write(folder.path(name), 500i16.to_be_bytes().repeat(61 * 61)).unwrap();
    }
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let town = [
        ("terrain/alpha.tif", "town.tif"),
        ("town/plain.jpg", "aerial.jpg"),
        ("town/houses.geojson", "buildings.geojson"),
    ];
    for (fixture, name) in town {
        std::fs::copy(fixtures.join(fixture), folder.path(name)).unwrap();
    }
    let town = examples("toml").into_iter().find(|(page, _)| page == "town.md").unwrap();
    folder.write("town.toml", &town.1);
    let corners = ["0 0 0", "4 0 0", "0 2 0", "0 0 1"];
    let facet = |three: [usize; 3]| {
        let [a, b, c] = three.map(|corner| corners[corner]);
        format!("facet normal 0 0 0\nouter loop\nvertex {a}\nvertex {b}\nvertex {c}\nendloop\nendfacet\n")
    };
    let mesh = format!("solid car\n{}endsolid", [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]].map(facet).concat());
    ["car.stl", "my-car.stl"].into_iter().for_each(|name| folder.write(name, &mesh));
    folder.write("my-case/bed.dep", "3 2 1\n3 2 1");
    folder.write("my-case/params.txt", "nx = 2\nny = 1\ndx = 4\ndy = 4\ndepfile = bed.dep\nwbctype = stat\nHrms = 0.3");
    folder.write("my-case/XBG_param.txt", "depfile = bed.dep\nnx = 3\nny = 2\ndx = 4\ngrdalfa = 0\nendtime = 60");
    folder
}

#[test]
fn every_scene_and_lesson_in_the_manual_runs() {
    let (folder, scenes) = (readers_folder(), examples("toml"));
    assert!(scenes.len() >= 7, "{scenes:?}");
    for (page, text) in scenes {
        let name = page.replace(".md", ".toml");
        folder.write(&name, &text);
        if text.contains("[[step]]") {
            folder.shoal(&format!("lessons --check {name}"));
        } else {
            let smaller = if page == "lattice.md" { "--set size=40x16x16 --set sponge=2" } else { "" };
            folder.shoal(&format!("run {name} --steps 1 {smaller}"));
        }
    }
}

/// The arguments with which the test runs a command.
fn shortened(words: &[&str], lessons: &str) -> String {
    let mut kept = Vec::new();
    for (at, &word) in words.iter().enumerate() {
        let is_long = |word: &str| ["--steps", "--until", "--size", "--frames", "--budget"].contains(&word);
        if !is_long(word) && !words[..at].last().is_some_and(|before| is_long(before)) {
            kept.push(word.replace("quality=ultra", "quality=low").replace(",10000,100000", ",2000"));
        }
    }
    let command = kept.join(" ");
    match words[0] {
        "run" if command.contains("--video") => format!("{command} --steps 1 --size 64x36 --frames 2"),
        "run" => format!("{command} --steps 1 --size 64x36"),
        "bench" => format!("{command} --steps 1 --warm-up 0 --repeats 1"),
        "chart" => command.replace("friend.json", "bench/results.json"),
        // These take minutes without a GPU, and have tests of their own. So only their flags are tried.
        "kernels" | "course" if command.contains("--copy") => command,
        "check" | "report" | "lessons" | "kernels" | "course" => format!("{command} --help"),
        lesson if lessons.split_whitespace().any(|name| name == lesson) => "lessons".to_owned(),
        // The rest open the window.
        _ => format!("run {command} --steps 0"),
    }
}

#[test]
fn every_command_in_the_manual_runs() {
    let folder = readers_folder();
    let (lessons, mut count) = (folder.shoal("lessons"), 0);
    for (_, block) in examples("sh") {
        for command in block.lines().filter_map(|line| line.strip_prefix("shoal ")) {
            let words: Vec<&str> = command.split_whitespace().take_while(|&word| word != "#").collect();
            folder.shoal(&shortened(&words, &lessons));
            count += 1;
        }
    }
    assert!(count >= 25, "{count}");
}
