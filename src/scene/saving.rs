//! Writing a scene for a person to open again: with its sizes, and with paths that hold on another computer.

use std::path::{Path, PathBuf};

use super::{Choices, Scene, Size};
use crate::Result;
use crate::platform::files;

impl Scene {
    /// Writes the scene to a file. Paths are written relative to that file, so the scene and its data can be moved
    /// together.
    pub(crate) fn save(&self, path: &Path) -> Result<()> {
        let whole = files::absolute(path).unwrap_or_default();
        files::write_text(path, &self.to_toml_with_sizes(whole.parent())?)
    }

    /// The text of a scene file that has its `[sizes.*]` tables. With no `folder` to start from, paths stay absolute.
    pub(crate) fn to_toml_with_sizes(&self, folder: Option<&Path>) -> Result<String> {
        let rename = |path: &mut PathBuf| {
            if let Some(relative) = folder.and_then(|folder| relative_path(path, folder)) {
                *path = relative;
            }
        };
        let mut scene = self.clone();
        let all_settings = scene.edits.iter_mut().map(|edit| &mut edit.settings).chain([&mut scene.settings]);
        all_settings.flat_map(|settings| settings.files_mut()).for_each(rename);

        // A key that is written outside the size tables would override all of them.
        let sized_keys: Vec<&str> = self.sizes.iter().flat_map(|size| &size.keys).map(|(key, _)| *key).collect();
        let mut text = scene.to_toml_without(&sized_keys);
        for size in self.sizes_as_they_stand()? {
            text += &format!("\n[sizes.{}]\n", size.quality.name());
            for (key, typed) in &size.keys {
                let mut value = self.settings.get(key)?.0.parse(typed, Path::new("."))?;
                value.files_mut().iter_mut().for_each(rename);
                // Dotted keys keep their order. That matters because the window describes a size by its first key.
                text.extend(value.to_toml().map(|value| format!("{key} = {value}\n")));
            }
        }
        Ok(text)
    }

    /// The scene's sizes. The chosen size is updated with any of its keys that have been changed since it was chosen.
    fn sizes_as_they_stand(&self) -> Result<Vec<Size>> {
        let mut unchanged = self.clone();
        unchanged.apply_size()?;
        let quality = self.common().quality;
        let mut chosen = Size { quality, keys: self.size_in_use().map(|size| size.keys.clone()).unwrap_or_default() };
        let changed: Vec<&str> = self
            .settings
            .differences(&unchanged.settings)
            .map(|param| param.key)
            .filter(|key| self.is_sized_by(key))
            .collect();
        for &key in &changed {
            let typed = self.settings.get(key)?.1.to_string();
            match chosen.keys.iter_mut().find(|(sized, _)| *sized == key) {
                Some((_, earlier)) => *earlier = typed,
                None => chosen.keys.push((key, typed)),
            }
        }
        let mut sizes = self.sizes.clone();
        if !changed.is_empty() {
            sizes.retain(|size| size.quality != quality);
            sizes.push(chosen);
            sizes.sort_by_key(|size| size.quality as usize);
        }
        Ok(sizes)
    }
}

/// The relative path from a folder to a file. There is none if they share only the root, or are on different drives.
fn relative_path(file: &Path, folder: &Path) -> Option<PathBuf> {
    if let Ok(within) = file.strip_prefix(folder) {
        // The leading dot stops a file whose name looks like a number from being parsed as a number.
        return Some(Path::new(".").join(within));
    }
    // The user's folders are hidden from a browser, so the scene expects its files to be beside it.
    if !files::IS_THE_USERS_DISK {
        return Some(Path::new(".").join(file.file_name()?));
    }
    // `..` after a symbolic link leads to the parent of the link's target, so links are resolved first.
    let file = files::resolved(file.parent()?)?.join(file.file_name()?);
    let folder = files::resolved(folder)?;
    let mut above = folder.ancestors().take_while(|above| above.parent().is_some()).enumerate();
    let (levels, within) = above.find_map(|(levels, above)| Some((levels, file.strip_prefix(above).ok()?)))?;
    let start = if levels == 0 { PathBuf::from(".") } else { std::iter::repeat_n("..", levels).collect() };
    Some(start.join(within))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn saved_and_opened(scene: &Scene) -> Scene {
        let folder = tempfile::tempdir().unwrap();
        scene.save(&folder.path().join("saved.toml")).unwrap();
        Scene::open(folder.path().join("saved.toml")).unwrap()
    }

    #[test]
    fn every_built_in_scene_keeps_its_sizes_and_controls() {
        for (name, mut scene) in crate::sims::built_in_scenes().unwrap() {
            scene.set("quality", "medium").unwrap();
            let mut opened = saved_and_opened(&scene);
            assert_eq!(opened.to_toml(), scene.to_toml(), "{name}");
            assert_eq!(opened.common().controls, scene.common().controls, "{name}");
            assert!(opened.sizes().eq(scene.sizes()) && opened.states_its_size, "{name}");
            for quality in ["low", "high", "ultra"] {
                scene.set("quality", quality).and_then(|()| opened.set("quality", quality)).unwrap();
                assert_eq!(opened.to_toml(), scene.to_toml(), "{name} at {quality}");
            }
        }
    }

    #[test]
    fn a_change_to_a_sized_key_is_saved_in_the_chosen_size_alone() {
        let text = "simulation = 'boids'\nsizes.low.count = 10\nsizes.ultra = { count = 900, half_width = 70 }";
        let mut scene = Scene::parse(text, Path::new(".")).unwrap();
        scene.set_all([("quality", "medium"), ("count", "33"), ("half_width", "44")]).unwrap();
        let mut opened = saved_and_opened(&scene);
        assert_eq!(opened.to_toml(), scene.to_toml());
        for (quality, count) in [("low", "10"), ("ultra", "900"), ("medium", "33")] {
            opened.set("quality", quality).unwrap();
            assert_eq!(opened.settings.get("count").unwrap().1.to_string(), count);
        }
    }

    #[test]
    fn a_list_of_files_is_saved_and_can_be_typed_without_quotes() {
        let mut scene =
            Scene::parse("simulation = 'water'\nterrain.file = ['a, b.tif', \"it's.tif\"]", Path::new(".")).unwrap();
        assert_eq!(scene.settings.get("terrain.file").unwrap().1.file_names(), "a, b.tif, it's.tif");
        assert_eq!(Scene::parse(&scene.to_toml(), Path::new("/")).unwrap().to_toml(), scene.to_toml());
        for (typed, count) in [("[a.tif, b.tif]", 2), ("['a.tif']", 1), ("[1] copy.tif", 1), ("", 0)] {
            scene.set("terrain.file", typed).unwrap();
            assert_eq!(saved_and_opened(&scene).files().count(), count, "{typed}");
        }
        assert!(["[]", "[1, 2]", "[a,,b]"].iter().all(|typed| scene.set("terrain.file", typed).is_err()));
    }

    #[test]
    fn a_project_folder_can_be_moved_with_its_scenes_and_data() {
        let home = tempfile::tempdir().unwrap();
        let (project, moved) = (home.path().join("project"), home.path().join("moved"));
        for name in ["data/bed.asc", "data/fine.asc", "scenes/tides/12"] {
            files::make_folder(project.join(name).parent().unwrap()).unwrap();
            files::write_text(&project.join(name), "").unwrap();
        }
        let text = "simulation = 'coast'\ntide.file = 'scenes/tides/12'\n\
            sizes.low.terrain.file = 'data/bed.asc'\nsizes.high.terrain.file = 'data/fine.asc'";
        Scene::parse(text, &project).unwrap().save(&project.join("scenes/a.toml")).unwrap();
        std::fs::rename(&project, &moved).unwrap();
        let written = std::fs::read_to_string(moved.join("scenes/a.toml")).unwrap();
        assert!(
            ["../data/bed.asc", "../data/fine.asc", "./tides/12"]
                .iter()
                .all(|path| written.contains(&format!("\"{path}\"")))
        );
        let opened = Scene::open(moved.join("scenes/a.toml")).unwrap();
        assert_eq!(opened.files().filter(|path| path.is_file()).count(), 2);
    }
}
