//! What the window remembers from one start to the next.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::opening_size::opening_size;
use crate::Result;
use crate::error::{bad_input, failure};
use crate::formats::toml_text;
use crate::gpu::Speed;
use crate::gpu::{Gpu, full_name};
use crate::lesson::built_in_lesson;
use crate::platform::files;
use crate::scene::Quality;
use crate::sims::built_in_scene;

/// The version that this release writes. It reads every earlier one.
const FORMAT: u32 = 1;
const MOST_RECENT: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Preferences {
    format: u32,
    pub(crate) light_theme: bool,
    pub(crate) large_text: bool,
    pub(crate) pointer_ring: bool,
    pub(crate) hold_frame_rate: bool,
    /// The full name of the adapter that the user chose.
    pub(crate) adapter: Option<String>,
    /// The one back end to use, since a start with all of them crashed.
    pub(crate) back_end: Option<String>,
    /// The newest first.
    pub(crate) recent: Vec<PathBuf>,
    /// One for each adapter that has been used.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) measured: Vec<Measured>,
}

/// How fast an adapter was found to be with one driver.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Measured {
    adapter: String,
    driver: String,
    #[serde(flatten)]
    speed: Speed,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            format: FORMAT,
            light_theme: false,
            large_text: false,
            pointer_ring: false,
            hold_frame_rate: true,
            adapter: None,
            back_end: None,
            recent: Vec::new(),
            measured: Vec::new(),
        }
    }
}

impl Preferences {
    /// The largest size that a scene should open at. An adapter is measured once for each version of its driver.
    pub(crate) fn opening_size(&mut self, gpu: &Gpu) -> Quality {
        let (adapter, driver) = (full_name(&gpu.info), gpu.driver());
        if let Some(known) = self.measured.iter().find(|known| known.adapter == adapter && known.driver == driver) {
            return opening_size(known.speed);
        }
        match Speed::measure(gpu) {
            Ok(speed) => {
                self.measured.retain(|known| known.adapter != adapter);
                self.measured.push(Measured { adapter, driver, speed });
                opening_size(speed)
            }
            // The smallest size may still open, and if it cannot, its own error will say why.
            Err(error) => {
                log::warn!("the adapter's speed could not be measured: {error}");
                Quality::Low
            }
        }
    }

    pub(crate) fn note_recent(&mut self, path: &Path) {
        // The current folder may have a file of the same name, which is not what was opened.
        if built_in_scene(path).is_some() || built_in_lesson(path).is_some() {
            return;
        }
        // TOML holds only Unicode.
        let Some(path) = files::absolute(path).ok().filter(|path| files::is_file(path) && path.to_str().is_some())
        else {
            return;
        };
        self.recent.retain(|other| *other != path);
        self.recent.insert(0, path);
        self.recent.truncate(MOST_RECENT);
    }
}

/// The file of preferences, and what it holds.
#[derive(Default)]
pub(crate) struct Store {
    /// None where nothing is to be written.
    path: Option<PathBuf>,
    pub(crate) stored: Preferences,
}

impl Store {
    /// After an error it holds the defaults. A damaged file is set aside, and a newer Shoal's is left alone.
    pub(crate) fn open(&mut self, path: PathBuf) -> Result<()> {
        let text = if files::exists(&path) { files::read_text(&path)? } else { String::new() };
        let format = toml_text::format(&text);
        if format.is_some_and(|format| format > FORMAT.into()) {
            return Err(bad_input!(
                "{} is from a newer Shoal, so preferences are neither read nor saved. Update Shoal",
                path.display()
            ));
        }
        let Ok(stored) = toml::from_str(&text) else {
            let aside = path.with_extension("damaged.toml");
            files::rename(&path, &aside)?;
            self.path = Some(path);
            return Err(bad_input!(
                "the preferences could not be read, so they start afresh. The old ones are in {}",
                aside.display()
            ));
        };
        *self = Self { path: Some(path), stored };
        Ok(())
    }

    /// Writes them if they have changed.
    pub(crate) fn keep(&mut self, preferences: &Preferences) -> Result<()> {
        let has_changed = std::mem::replace(&mut self.stored, preferences.clone()) != *preferences;
        let Some(path) = self.path.as_ref().filter(|_| has_changed) else { return Ok(()) };
        path.parent().map_or(Ok(()), files::make_folder)?;
        files::write_text(
            path,
            &toml::to_string(preferences).map_err(|cause| failure!("the preferences cannot be saved: {cause}"))?,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn preferences_come_back_and_those_that_cannot_be_read_are_never_lost() {
        let home = tempfile::tempdir().unwrap();
        let path = home.path().join("shoal/preferences.toml");
        let open = || {
            let mut store = Store::default();
            (store.open(path.clone()).map_err(|error| error.to_string()), store)
        };
        let mut chosen = Preferences { large_text: true, ..Preferences::default() };
        ["Cargo.toml", "README.md", "no such file", "Cargo.toml"]
            .iter()
            .for_each(|name| chosen.note_recent(name.as_ref()));
        assert_eq!(chosen.recent, ["Cargo.toml", "README.md"].map(|name| std::path::absolute(name).unwrap()));
        open().1.keep(&chosen).unwrap();
        assert_eq!(open().1.stored, chosen);

        files::write_text(&path, include_str!("../../tests/fixtures/preferences-format-1.toml")).unwrap();
        let recent = vec!["/class/storm.shoal".into()];
        let all_changed = Preferences {
            format: 1,
            light_theme: true,
            large_text: true,
            pointer_ring: true,
            hold_frame_rate: false,
            recent,
            ..Preferences::default()
        };
        assert_eq!(open().1.stored, all_changed);

        for (text, cause, kept_in) in
            [("format = 2", "newer Shoal", path.clone()), ("large_te", "afresh", path.with_extension("damaged.toml"))]
        {
            files::write_text(&path, text).unwrap();
            let (opened, mut store) = open();
            assert!(opened.unwrap_err().contains(cause));
            store.keep(&chosen).unwrap();
            assert_eq!(std::fs::read_to_string(kept_in).unwrap(), text);
        }
    }

    #[test]
    fn an_adapter_is_measured_once_for_each_driver_and_the_result_is_saved() {
        let (gpu, home) = (crate::gpu::testing::own_gpu(true), tempfile::tempdir().unwrap());
        let open = || {
            let mut store = Store::default();
            store.open(home.path().join("preferences.toml")).map(|()| store).unwrap()
        };
        let mut preferences = Preferences::default();
        gpu.fail_allocation(Some(0));
        assert_eq!((preferences.opening_size(&gpu), preferences.measured.len()), (Quality::Low, 0));
        let size = preferences.opening_size(&gpu);
        let [Measured { speed, .. }] = preferences.measured[..] else { panic!("{preferences:?}") };
        assert!(speed.gigaflops > 0 && speed.gigabytes_per_second > 0 && size == opening_size(speed), "{speed:?}");

        // No adapter measures like this, so getting it back shows that nothing was measured.
        let made_up = Speed { gigaflops: 999_999_999, gigabytes_per_second: 20 };
        preferences.measured[0].speed = made_up;
        preferences.measured.push(Measured { adapter: "Another".into(), driver: gpu.driver(), speed: made_up });
        open().keep(&preferences).unwrap();
        let mut reopened = open().stored;
        assert_eq!(reopened.opening_size(&gpu), Quality::Medium);
        assert_eq!(reopened, preferences);

        reopened.measured[0].driver = "An older driver".into();
        reopened.opening_size(&gpu);
        let [other, own] = &reopened.measured[..] else { panic!("{reopened:?}") };
        assert_eq!(other, &preferences.measured[1]);
        assert!(own.driver == gpu.driver() && own.speed != made_up, "{own:?}");
    }

    proptest::proptest! {
        #![proptest_config(crate::gpu::testing::seeded(128))]
        #[test]
        fn damaged_preferences_are_read_or_kept_aside(at: proptest::sample::Index, byte: u8, is_cut: bool) {
            let (home, mut bytes) = (tempfile::tempdir().unwrap(), include_bytes!("../../tests/fixtures/preferences-format-1.toml").to_vec());
            let (path, at) = (home.path().join("preferences.toml"), at.index(bytes.len()));
            if is_cut { bytes.truncate(at) } else { bytes[at] = byte }
            std::fs::write(&path, &bytes).unwrap();
            let mut store = Store::default();
            proptest::prop_assert!(store.open(path.clone()).is_ok() || store.stored == Preferences::default());
            proptest::prop_assert_eq!(std::fs::read(&path).or(std::fs::read(path.with_extension("damaged.toml"))).unwrap(), bytes);
        }
    }
}
