//! Screenshots and recordings from the window.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::capture_options::CaptureOptions;
use super::messages::Message;
use super::open_scene::OpenScene;
use super::sketch::Sketch;
use crate::Result;
use crate::capture::{self, Extras, Film, PictureReadback, Recorder, Shot, VideoCamera};
use crate::error::failure;
use crate::formats::png::Picture;
use crate::gpu::Gpu;
use crate::platform::folders::{Claim, Folders, free_path};
use crate::platform::{Task, files, is_panicking};
use crate::render::{Lettering, Measurement, Spot, Viewport};
use crate::words::grouped;

type News = super::messages::News<Message>;

/// How long an offline film works between two frames of the window.
const FILM_SLICE: Duration = Duration::from_millis(60);

/// Where a screenshot goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Destination {
    File,
    Clipboard,
}

/// What a recording is told to do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cue {
    Start,
    Stop,
    Cancel,
}

pub(crate) enum Recording {
    /// With no camera, it records the whole window. Once it has `ended`, its file is still being written.
    Live {
        recorder: Recorder,
        camera: Option<VideoCamera>,
        started: Instant,
        ended: bool,
    },
    Offline(Film),
}

/// A screenshot that has been drawn, and whose pixels are on their way from the GPU.
struct Exposure {
    readback: PictureReadback,
    /// The library and the name to save it under. Without them, it goes to the clipboard.
    file: Option<(Option<PathBuf>, String)>,
}

/// What is being captured, and where it is saved.
pub(super) struct Subject<'a> {
    pub(super) gpu: &'a Gpu,
    pub(super) scene: &'a mut OpenScene,
    pub(super) folders: &'a Folders,
    pub(super) sketch: &'a Sketch,
    pub(super) is_lab_open: bool,
    /// In pixels.
    pub(super) picture_size: [u32; 2],
}

/// Dropping it finishes every file.
#[derive(Default)]
pub(crate) struct Captures {
    pub(crate) options: CaptureOptions,
    /// The screenshot that has been asked for, until it is taken.
    pub(super) screenshot: Option<Destination>,
    pub(super) cue: Option<Cue>,
    pub(crate) recording: Option<Box<Recording>>,
    /// Reserves the recording's name. It is dropped after the recording, whose file then exists.
    claim: Option<Claim>,
    exposure: Option<Exposure>,
    saving: Option<Task<Result<PathBuf>>>,
    /// A screenshot on its way to the clipboard.
    pub(super) copied: Option<Picture>,
    /// The window's size in pixels, when it was last painted.
    pub(crate) window_size: [u32; 2],
    /// Where the pointer was over the picture then, and whether a button was held.
    pub(crate) pointer: Option<(Spot, bool)>,
    /// The ruler that lay on the picture then.
    pub(crate) ruler: Option<Measurement>,
    /// The window's fonts, once it has been painted.
    pub(crate) lettering: Option<Arc<Lettering>>,
}

impl Captures {
    /// The latest frame of the offline film that is driving the run, if one is.
    pub(crate) fn film_frame(&self) -> Option<&wgpu::TextureView> {
        if let Some(Recording::Offline(film)) = self.recording.as_deref() { Some(film.picture()) } else { None }
    }

    pub(crate) fn is_busy(&self) -> bool {
        let has_screenshot = self.screenshot.is_some() || self.exposure.is_some() || self.saving.is_some();
        has_screenshot || self.recording.is_some() || self.copied.is_some()
    }

    /// Saves what has been captured, and lets go of the device.
    pub(super) fn wrap_up(&mut self) {
        // Everything is taken out first, in case a lost device makes the screenshot panic.
        let (_claim, _recording) = (self.claim.take(), self.recording.take());
        if let Some(Exposure { readback, file }) = self.exposure.take()
            && let Ok(picture) = readback.wait()
        {
            self.deliver(picture, file);
        }
    }

    /// Whether captures show the whole window. The lab has no picture without its controls, and two runs would lose their names.
    fn includes_controls(&self, subject: &Subject<'_>) -> bool {
        self.options.with_controls || subject.is_lab_open || subject.scene.runs.compared.is_some()
    }

    /// What a capture without the controls shows besides the scene, apart from the pointer.
    fn extras(&self, subject: &Subject<'_>) -> Extras {
        // Marks that were drawn across two runs do not fit a picture of one.
        let annotations = if subject.scene.runs.compared.is_some() { Vec::new() } else { subject.sketch.shown() };
        let lettering = self.lettering.clone().filter(|_| !annotations.is_empty() || self.ruler.is_some());
        Extras {
            annotations,
            ruler: self.ruler.clone(),
            lettering,
            pointer: None,
            with_charts: self.options.with_charts,
        }
    }

    /// Whether the window must draw the pointer, because a recording of the whole window is to show it.
    pub(crate) fn wants_pointer_drawn(&self) -> bool {
        self.options.with_pointer && matches!(self.recording.as_deref(), Some(Recording::Live { camera: None, .. }))
    }

    pub(super) fn wants_the_window(&self, subject: &Subject<'_>) -> bool {
        matches!(self.recording.as_deref(), Some(Recording::Live { camera: None, .. }))
            || (self.screenshot.is_some() && self.includes_controls(subject))
    }

    /// Gives a picture of the whole window to the recording that wants it, if there is one.
    pub(crate) fn record_window(&mut self, window: &wgpu::Texture) -> Result<()> {
        match self.recording.as_deref_mut() {
            Some(Recording::Live { recorder, camera: None, .. }) => recorder.add_live(window, Instant::now()),
            _ => Ok(()),
        }
    }

    /// Takes the request for a screenshot with or without the controls. It waits while the last screenshot is being
    /// read or saved, since that has no name yet.
    pub(super) fn take_screenshot(&mut self, subject: &Subject<'_>, with_controls: bool) -> Option<Destination> {
        let is_due =
            self.exposure.is_none() && self.saving.is_none() && self.includes_controls(subject) == with_controls;
        self.screenshot.take_if(|_| is_due)
    }

    /// Has a screenshot copied or saved once its pixels have arrived.
    pub(super) fn await_screenshot(&mut self, subject: &Subject<'_>, readback: PictureReadback, to: Destination) {
        let file = (to == Destination::File).then(|| (subject.folders.pictures.clone(), subject.scene.name()));
        self.exposure = Some(Exposure { readback, file });
    }

    fn finish_reading(&mut self) -> News {
        let Some(mut exposure) = self.exposure.take() else { return Ok(None) };
        let Some(picture) = exposure.readback.try_take()? else {
            self.exposure = Some(exposure);
            return Ok(None);
        };
        Ok(self.deliver(picture, exposure.file).map(Message::from))
    }

    /// Copies a screenshot, or starts to save it. Returns what to tell the user.
    fn deliver(&mut self, picture: Picture, file: Option<(Option<PathBuf>, String)>) -> Option<String> {
        let Some((library, name)) = file else {
            self.copied = Some(picture);
            return Some("Copied the picture".to_owned());
        };
        self.saving = Some(Task::spawn(move || {
            let path = free_path(&library, &name, "png")?;
            files::write(&path, |out| picture.encode(out)).map(|()| path)
        }));
        None
    }

    /// Does the work of one frame on screenshots and recordings.
    pub(super) fn work(&mut self, subject: &mut Subject<'_>) -> [News; 5] {
        let news = [
            self.finish_saving(),
            self.finish_reading(),
            self.take_plain_screenshot(subject),
            self.follow_cue(subject),
            self.record(subject),
        ];
        if news[4] != Ok(None) {
            self.recording = None;
        }
        self.claim.take_if(|_| self.recording.is_none());
        news
    }

    fn finish_saving(&mut self) -> News {
        let Some(outcome) = self.saving.as_mut().and_then(Task::try_take) else { return Ok(None) };
        self.saving = None;
        let path = outcome.map_err(|_| failure!("the screenshot could not be encoded. Try a smaller size"))??;
        Ok(Some(Message::of_saving(format!("Saved the picture as {}", path.display()), &path)))
    }

    fn take_plain_screenshot(&mut self, subject: &mut Subject<'_>) -> News {
        let Some(destination) = self.take_screenshot(subject, false) else { return Ok(None) };
        let (extras, lag) = (self.extras(subject), subject.scene.lag());
        let run = &mut subject.scene.runs.controlled;
        let size = self.options.size()?.unwrap_or_else(|| extras.size_round(run, subject.picture_size));
        let mut viewport = Viewport::new(subject.gpu, size, subject.scene.camera.current)?;
        let readback = capture::begin_screenshot(subject.gpu, run, &mut viewport, lag, &extras)?;
        self.await_screenshot(subject, readback, destination);
        Ok(None)
    }

    fn follow_cue(&mut self, subject: &mut Subject<'_>) -> News {
        match (self.cue.take(), self.recording.as_deref_mut()) {
            (Some(Cue::Start), None) => self.recording = Some(Box::new(self.start_recording(subject)?)),
            (Some(Cue::Stop), Some(Recording::Offline(film))) => film.stop(),
            (Some(Cue::Stop), Some(Recording::Live { recorder, ended, .. })) => {
                recorder.stop(Instant::now());
                *ended = true;
            }
            (Some(Cue::Cancel), Some(_)) => {
                match self.recording.take().map(|recording| *recording) {
                    Some(Recording::Live { recorder, .. }) => recorder.cancel(),
                    Some(Recording::Offline(film)) => film.cancel(),
                    None => {}
                }
                return Ok(Some("Cancelled the recording".to_owned().into()));
            }
            _ => {}
        }
        Ok(None)
    }

    fn start_recording(&mut self, subject: &mut Subject<'_>) -> Result<Recording> {
        let CaptureOptions { format, offline, seconds, orbit_degrees, .. } = self.options;
        let fps = self.options.fps.min(*format.frame_rates().end());
        let extras = self.extras(subject);
        let size = self.options.video_size(extras.size_round(&subject.scene.runs.controlled, subject.picture_size))?;
        let (gpu, camera) = (subject.gpu, subject.scene.camera.current);
        let path = free_path(&subject.folders.videos, &subject.scene.name(), format.extension())?;
        self.claim = Some(Claim::new(&path)?);
        if offline && !subject.is_lab_open {
            let run = &mut subject.scene.runs.controlled;
            let (end, frames) = (subject.scene.pacer.goal_after(run, seconds.into()), NonZeroU32::new(seconds * fps));
            let shot = Shot { camera, size, fps, end, frames, orbit: orbit_degrees.to_radians() };
            return Film::start(gpu, run, &path, shot).map(|film| Recording::Offline(film.showing(extras)));
        }
        let (size, camera) = if self.includes_controls(subject) {
            let cause = "with the controls, a video has the window's size, so resize the window or leave them out";
            format.check_size(self.window_size).map_err(|error| error.at(cause))?;
            (self.window_size, None)
        } else {
            (size, Some(VideoCamera::new(gpu, size, camera)?))
        };
        let recorder = Recorder::start(gpu, &path, size, fps)?;
        Ok(Recording::Live { recorder, camera, started: Instant::now(), ended: false })
    }

    /// Adds frames to the recording. Any news means that the recording has ended.
    fn record(&mut self, subject: &mut Subject<'_>) -> News {
        let pointer = self.pointer.filter(|_| self.options.with_pointer);
        let Some(extras) = self.recording.is_some().then(|| Extras { pointer, ..self.extras(subject) }) else {
            return Ok(None);
        };
        let scene = &mut *subject.scene;
        let clip = match self.recording.as_deref_mut() {
            None => None,
            Some(Recording::Offline(film)) => film.advance(&mut scene.runs.controlled, FILM_SLICE)?,
            Some(Recording::Live { recorder, camera, .. }) => {
                let now = Instant::now();
                if let (Some(camera), true) = (camera, recorder.wants_picture(now)?) {
                    let lag = scene.lag();
                    camera.extras = extras;
                    recorder.add_live(camera.shoot(&mut scene.runs.controlled, scene.camera.current, lag)?, now)?;
                }
                recorder.poll(Duration::ZERO)?
            }
        };
        Ok(clip.map(|clip| {
            Message::of_saving(format!("Saved {} frames as {}", grouped(clip.frames), clip.path.display()), &clip.path)
        }))
    }
}

impl Drop for Captures {
    fn drop(&mut self) {
        if !is_panicking() {
            self.wrap_up();
        }
        if let Some(saving) = &mut self.saving {
            saving.wait_for(Duration::MAX);
        }
    }
}
