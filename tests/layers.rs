//! Imports run one way, down the layers that the diagram in `docs/architecture.md` shows.

#![allow(clippy::disallowed_methods, reason = "the test reads the source files")]

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// These modules exist only for tests, and may import anything.
const OF_TESTS: [&str; 2] = ["fuzzing", "shader_tests"];

/// Each module with its line in the diagram, counted from the top.
fn layers() -> BTreeMap<String, usize> {
    let page = std::fs::read_to_string(Path::new(ROOT).join("docs/architecture.md")).unwrap();
    let diagram = page.split("```text").nth(1).unwrap().split("```").next().unwrap();
    let names = |line: &str| line.split('|').next().unwrap().split_whitespace().map(str::to_owned).collect::<Vec<_>>();
    diagram
        .lines()
        .enumerate()
        .flat_map(|(layer, line)| names(line).into_iter().map(move |name| (name, layer)))
        .collect()
}

/// Each module of the crate, with the path and the code of its files. Tests and comments are left out.
fn modules() -> BTreeMap<String, Vec<(PathBuf, String)>> {
    fn files_under(path: PathBuf) -> Vec<(PathBuf, String)> {
        if path.file_stem().is_some_and(|name| name.to_string_lossy().contains("test")) {
            return Vec::new();
        }
        if path.is_dir() {
            return path.read_dir().unwrap().flat_map(|entry| files_under(entry.unwrap().path())).collect();
        }
        let text = std::fs::read_to_string(&path).unwrap();
        let code = text.split("mod tests {").next().unwrap().lines();
        vec![(path, code.filter(|line| !line.trim_start().starts_with("//")).collect())]
    }
    let paths = Path::new(ROOT).join("src").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let named = paths.map(|path| (path.file_stem().unwrap().to_string_lossy().into_owned(), path));
    let modules = named.filter(|(name, _)| !["lib", "main"].contains(&&**name) && !OF_TESTS.contains(&&**name));
    modules.map(|(name, path)| (name, files_under(path))).collect()
}

/// The first word of each path that starts with `crate::`, and every word in braces after it.
fn names_imported_by(code: &str) -> Vec<&str> {
    let is_separator = |character: char| !character.is_alphanumeric() && character != '_';
    let paths = code.split("crate::").skip(1);
    let heads = paths
        .map(|path| path.split(|next| if path.starts_with('{') { next == '}' } else { is_separator(next) }).next());
    heads.flatten().flat_map(|head| head.split(is_separator)).collect()
}

#[test]
fn the_diagram_has_every_module_and_no_import_runs_upwards() {
    let (layers, modules) = (layers(), modules());
    assert_eq!(layers.keys().collect::<Vec<_>>(), modules.keys().collect::<Vec<_>>());
    for (module, files) in &modules {
        for (path, code) in files {
            for name in names_imported_by(code).into_iter().filter(|name| name != module) {
                let is_below = layers.get(name).is_none_or(|layer| *layer > layers[module]);
                assert!(is_below, "{} imports {name}, which is not below {module}", path.display());
            }
        }
    }
}

#[test]
fn only_the_platform_knows_of_browsers() {
    for (module, files) in modules() {
        for (path, code) in files.iter().filter(|_| !["platform", "cli", "window"].contains(&&*module)) {
            let may_differ = path.ends_with("gpu/blocking.rs");
            assert!(may_differ || !code.contains("\"wasm"), "{} differs in a browser", path.display());
            // It compiles for a browser, and panics there.
            let names_instant = |import: &str| import.split(';').next().is_some_and(|names| names.contains("Instant"));
            assert!(!code.split("std::time::").skip(1).any(names_instant), "{} needs web_time", path.display());
        }
    }
}

#[test]
fn only_the_top_layers_know_egui_and_winit() {
    // `render` paints legends with egui, for the window and for the pictures of `capture`. `bench` takes its charts' font from egui.
    let users = [("egui::", &["window", "ui", "bench", "capture", "render"][..]), ("winit::", &["window"])];
    for (module, files) in modules() {
        for ((path, code), (library, allowed)) in files.iter().flat_map(|file| users.map(|user| (file, user))) {
            // `platform` finds the system's fonts, and can offer them only through this trait.
            let code = code.replace("egui::epaint::text::FontProvider", "");
            assert!(!code.contains(library) || allowed.contains(&&*module), "{} uses {library}", path.display());
        }
    }
}
