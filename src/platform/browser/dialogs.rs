//! The browser's file picker. A browser has no dialog for saving: a file is saved under its suggested name, and is then
//! downloaded.

use std::path::{Path, PathBuf};

use js_sys::Promise;
use wasm_bindgen::prelude::*;

use super::page::strings;
use super::threads::wait_for;
use crate::platform::dialogs::{NativeWindow, SystemAnswer, Wanted};
use crate::platform::{Task, files};

/// Files with these endings name the others that come with them.
const NAMING_OTHERS: [&str; 2] = ["toml", "shoal"];
/// These are the main files of XBeach's and XBGPU's cases.
const CASES: [&str; 2] = ["params.txt", "XBG_param.txt"];
/// Files with these endings only describe another file.
const SIDECARS: [&str; 8] = ["prj", "tfw", "pgw", "jgw", "wld", "xml", "msk", "hdr"];

#[wasm_bindgen(raw_module = "./transfers.js")]
extern "C" {
    /// Gives the paths of the files that the user picks, which are put in a new folder.
    #[wasm_bindgen(js_name = pickFiles)]
    fn pick_files(accept: &str) -> Promise;
}

pub(in crate::platform) fn ask(_parent: &dyn NativeWindow, _title: &str, wanted: Wanted) -> SystemAnswer {
    let pick = |accept: &str| -> Vec<PathBuf> {
        let paths = wait_for(&pick_files(accept)).map(|paths| strings(&paths)).unwrap_or_default();
        paths.into_iter().map(PathBuf::from).collect()
    };
    Task::spawn(move || {
        Some(match wanted {
            Wanted::File => {
                files_to_open(pick("")).into_iter().max_by_key(|path| files::length(path)).into_iter().collect()
            }
            Wanted::OneOrMoreFiles => files_to_open(pick("")),
            Wanted::Files(extension) => pick(&format!(".{extension}")),
            Wanted::NewFile(name) => super::home_dir().map(|folder| folder.join(name)).into_iter().collect(),
        })
    })
}

/// A page cannot look into the user's folders, so a file must be given together with those that it needs. This finds
/// the files that are meant: a scene or a case, or else all that are no sidecar of another.
pub(crate) fn files_to_open(mut paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let is_case = |path: &&PathBuf| CASES.iter().any(|name| path.ends_with(name));
    // A lesson may come with the scenes that it names.
    let scenes = paths.iter().filter(|path| files::has_ending(path, "toml"));
    let texts: Vec<_> = scenes.filter_map(|path| Some((path, files::read_text(path).ok()?))).collect();
    let is_named_by_another = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        texts.iter().any(|(other, text)| *other != path && text.contains(&*name))
    };
    let with_ending = |ending: &&str| {
        paths.iter().filter(|path| files::has_ending(path, ending)).min_by_key(|path| is_named_by_another(path))
    };
    if let Some(scene) = NAMING_OTHERS.iter().find_map(with_ending).or_else(|| paths.iter().find(is_case)) {
        return vec![scene.clone()];
    }
    let is_data = |path: &Path| !SIDECARS.iter().any(|ending| files::has_ending(path, ending));
    if paths.iter().any(|path| is_data(path)) {
        paths.retain(|path| is_data(path));
    }
    paths
}
