//! A user's folder of edited shaders. It is laid out like `shaders/`, and need hold only the files that were changed.

use std::path::{Component, Path, PathBuf};

use super::{EditedTexts, built_in_shader, embedded_shaders};
use crate::Result;
use crate::error::bad_input;
use crate::platform::files;

/// The environment variable that names such a folder.
const VARIABLE: &str = "SHOAL_SHADERS";
/// How many folders deep to look for shaders that are in the wrong place.
const DEEPEST: u32 = 6;

/// The folder that `SHOAL_SHADERS` names.
pub(crate) fn from_environment() -> Option<PathBuf> {
    std::env::var_os(VARIABLE).filter(|folder| !folder.is_empty()).map(Into::into)
}

pub(crate) fn check_exists(folder: &Path) -> Result<()> {
    if files::is_folder(folder) {
        return Ok(());
    }
    let name = folder.display();
    Err(bad_input!(
        "there is no folder of kernels {name}. Check its name, or make it with: shoal kernels --copy {name}"
    ))
}

/// Reads one shader file, and gives it the line endings of the built-in files.
pub(crate) fn read_file(file: &Path) -> Result<String> {
    Ok(files::read_text(file)?.replace("\r\n", "\n"))
}

/// Whether a text differs from that of the built-in file. Blank space at the end of a line or of the file is ignored.
pub(crate) fn is_changed(path: &str, text: &str) -> bool {
    fn lines(text: &str) -> impl Iterator<Item = &str> {
        text.trim_end().lines().map(str::trim_end)
    }
    built_in_shader(path).is_none_or(|original| !lines(original).eq(lines(text)))
}

/// The files in `folder` that differ from Shoal's own, and the new files that those include.
pub(crate) fn read(folder: &Path) -> Result<EditedTexts> {
    let mut unread: Vec<String> = embedded_shaders().into_iter().map(|(path, _)| path.to_owned()).collect();
    let mut edited = EditedTexts::new();
    while let Some(path) = unread.pop() {
        let file = folder.join(&path);
        if edited.contains_key(&path) || !files::is_file(&file) {
            continue;
        }
        let text = read_file(&file)?;
        if is_changed(&path, &text) {
            unread.extend(includes(&text).filter(|path| is_within_the_folder(path)).map(str::to_owned));
            edited.insert(path, text);
        }
    }
    Ok(edited)
}

fn includes(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(super::shader::include_target).map(|target| target.trim_matches('"'))
}

/// Whether an include names a shader inside the folder. No other file of the user's is ever read.
fn is_within_the_folder(path: &str) -> bool {
    path.ends_with(".wgsl") && Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
}

/// Every shader file in a folder and in the folders within it, apart from hidden ones.
pub(crate) fn shader_files(folder: &Path) -> Vec<PathBuf> {
    fn within(folder: &Path, depth: u32) -> Vec<PathBuf> {
        let mut entries = files::list(folder).unwrap_or_default();
        entries.retain(|entry| !entry.file_name().unwrap_or_default().to_string_lossy().starts_with('.'));
        entries.sort();
        let found = |entry: PathBuf| match files::is_folder(&entry) {
            true if depth < DEEPEST => within(&entry, depth + 1),
            false if files::has_ending(&entry, "wgsl") => vec![entry],
            _ => Vec::new(),
        };
        entries.into_iter().flat_map(found).collect()
    }
    within(folder, 0)
}

/// A warning for each shader file in `folder` that has no effect, because Shoal has no file of that path and none of
/// the `edited` files includes it.
pub(crate) fn strays(folder: &Path, edited: &EditedTexts) -> Vec<String> {
    let built_in = embedded_shaders();
    let known = || built_in.iter().map(|(path, _)| *path).chain(edited.keys().map(String::as_str));
    let warning = |file: PathBuf| {
        let alike: Vec<&str> = known().filter(|path| Path::new(path).file_name() == file.file_name()).collect();
        let likeliest = alike.iter().find(|path| file.ends_with(path)).or(alike.first());
        let cure = likeliest.map(|path| format!(". To use it, move it to {}", folder.join(path).display()));
        format!("{} is not used, because Shoal has no shader of that path{}", file.display(), cure.unwrap_or_default())
    };
    let is_stray = |file: &PathBuf| known().all(|path| folder.join(path) != *file);
    shader_files(folder).into_iter().filter(is_stray).map(warning).collect()
}

/// Writes one shader into a folder of edits.
pub(crate) fn write(folder: &Path, path: &str, text: &str) -> Result<()> {
    let file = folder.join(path);
    file.parent().map_or(Ok(()), files::make_folder)?;
    files::write_text(&file, text)
}

#[cfg(test)]
mod tests {
    use super::*;

    const RULES: &str = "sims/boids/rules.wgsl";

    #[test]
    fn a_copy_is_unchanged_however_an_editor_has_saved_it() {
        let (folder, text) = (tempfile::tempdir().unwrap(), built_in_shader(RULES).unwrap());
        write(folder.path(), RULES, "").unwrap();
        let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let ways: [fn(&str) -> Vec<u8>; 3] =
            [|text| text.into(), |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(), utf16];
        let changed = text.replace("-=", "+=");
        for save in ways {
            let read_back = |text: &str| {
                std::fs::write(folder.path().join(RULES), save(text)).unwrap();
                read(folder.path()).unwrap()
            };
            assert!(read_back(text).is_empty() && read_back(&text.replace('\n', " \n")).is_empty());
            assert_eq!(read_back(&changed), [(RULES.to_owned(), changed.clone())].into());
        }
    }

    #[test]
    fn a_new_file_counts_if_it_is_included_and_is_otherwise_named_with_its_cure() {
        let home = tempfile::tempdir().unwrap();
        let folder = home.path().join("kernels");
        write(&folder, RULES, "#include \"mine.wgsl\"\n#include \"../outside.wgsl\"").unwrap();
        for path in ["mine.wgsl", "../outside.wgsl", "flock.wgsl", ".hidden.wgsl"] {
            write(&folder, path, "const A = 1;").unwrap();
        }
        let edited = read(&folder).unwrap();
        assert_eq!(edited.keys().collect::<Vec<_>>(), ["mine.wgsl", RULES]);
        let [warning] = &strays(&folder, &edited)[..] else { panic!("there should be one stray file") };
        assert!(warning.ends_with("sims/boids/flock.wgsl"), "{warning}");
    }
}
