//! The keys that every simulation has.

use std::path::{Path, PathBuf};

use super::{Choices, Param, Settings, Value, choices, params};
use crate::Result;
use crate::words::{extent, grouped};

choices! {
    /// Which of a scene's sizes to run.
    pub(crate) enum Quality {
        Low = ("low", "Small"),
        Medium = ("medium", "Medium"),
        High = ("high", "Large"),
        Ultra = ("ultra", "Huge"),
    }
}

params! {
    pub(crate) struct Common {
        title: Option<String> = Param::text("title").help("The scene's name in the window."),
        description: Option<String> = Param::text("description").help("A sentence on what to look for."),
        controls: Option<String> = Param::text("controls").help("The keys whose controls stand first in the window, separated by spaces; the word build unfolds the list of edits."),
        quality: Quality = Param::choice("quality", Quality::Low).restarts().control("Scene", "Size")
            .help("Takes the keys in the scene's [sizes.NAME] table. The window picks one that suits the adapter."),
        duration: Option<f64> = Param::number("duration", None, 0.0..=1e12).unit("time")
            .help("How long `shoal run` lasts when it is given neither --steps nor --until."),
        pace: Option<f64> = Param::number("pace", None, 1e-9..=1e9).unit("time/s")
            .help("Simulated time in a second of the window's clock, at normal speed."),
        series_interval: Option<f64> = Param::number("series_interval", None, 1e-9..=1e12).unit("time")
            .help("Simulated time between measurements, in the plots and in series.csv; series_steps decides if unset."),
        series_steps: Option<u32> = Param::whole("series_steps", None, 1..=1_000_000).unit("steps")
            .help("The steps between measurements: ten if unset, or fewer where water makes short waves. Where steps adapt their length, as in water, series_interval can only thin these out."),
        poster: Option<f64> = Param::number("poster", None, 0.0..=1e12).unit("time")
            .help("When `shoal gallery` takes the scene's picture; at its duration if unset."),
        snapshot: Option<PathBuf> = Param::file("snapshot").restarts()
            .help("A snapshot of this scene to start from, in place of time zero."),
        camera_centre: Option<[f64; 3]> = Param::triple("camera.centre", None, -1e12..=1e12)
            .help("The point of the drawn world that the camera first looks at; its middle if unset."),
        camera_map: Option<[f64; 3]> = Param::triple("camera.map", None, -1e12..=1e12)
            .help("For a flat world or a map: the x and y that it opens on, and its zoom; the whole of it if unset."),
        camera_yaw: f32 = Param::number("camera.yaw", 60.0, -360.0..=360.0).unit("degrees")
            .help("The direction that the camera first looks in, anticlockwise from x."),
        camera_pitch: f32 = Param::number("camera.pitch", 20.0, -90.0..=90.0).unit("degrees")
            .help("How far the camera first looks down."),
        camera_zoom: f32 = Param::number("camera.zoom", 1.0, 0.01..=1000.0)
            .help("At 1 the whole world fits the picture; a flat world or a map opens from above, by camera.map."),
    }
}

/// The keys that one `[sizes.NAME]` table sets, with their checked values as text.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Size {
    pub(super) quality: Quality,
    pub(super) keys: Vec<(&'static str, String)>,
}

impl Size {
    /// Describes the size, as in "20,000 boids".
    pub(super) fn summary(&self, settings: &Settings) -> String {
        let first = self.keys.first().and_then(|(key, typed)| {
            let param = settings.get(key).ok()?.0;
            match param.parse(typed, Path::new(".")).ok()? {
                Value::Whole(amount) => Some(format!("{} {}", grouped(amount), param.label.to_lowercase())),
                Value::Extent(sides) => Some(extent(sides)),
                _ => None,
            }
        });
        first.unwrap_or_else(|| Quality::CHOICES[self.quality as usize].label.to_owned())
    }

    pub(super) fn apply(&self, settings: &mut Settings) -> Result<()> {
        self.keys.iter().try_for_each(|(key, typed)| settings.set(key, typed, Path::new(".")))
    }
}
