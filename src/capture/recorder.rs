//! Records textures as a video. Frames are read back from the GPU asynchronously, and a worker thread encodes them.

use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use web_time::Instant;

use super::encoder::{self, Encoder, Format};
use super::pixels::{Layout, padded_bytes};
use crate::error::{bad_input, failure};
use crate::gpu::{Commands, Gpu, ReadbackRing};
use crate::platform::{Task, files, is_panicking, receive};
use crate::{Error, Result};

/// The most pictures that may be waiting, for their read-back and for the encoder together. This limits the memory
/// used.
pub(super) const MOST_QUEUED: usize = 6;
/// How early a live picture may be for its frame, as a fraction of a frame. With this margin, a monitor that refreshes
/// at once or twice the video's rate never does so exactly on the boundary between two frames.
const EARLINESS: f64 = 0.25;
/// The longest that a live video holds one picture.
const LONGEST_STALL: Duration = Duration::from_secs(10);

/// A finished video.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Clip {
    pub(crate) path: PathBuf,
    pub(crate) frames: u64,
}

/// A message to the encoder: repeat the previous picture until frame `number`, and then show this one. The last message
/// has no picture.
struct Cue {
    number: u64,
    picture: Option<(Layout, Vec<[u8; 4]>)>,
}

/// Records one video. Dropping it finishes the file.
pub(crate) struct Recorder {
    gpu: Gpu,
    path: PathBuf,
    fps: u32,
    /// The video's length so far.
    frames: u64,
    /// When the first live picture was taken.
    started: Option<Instant>,
    stopped: bool,
    ring: ReadbackRing<(u64, Layout)>,
    /// The frame numbers of the pictures that have not been written yet.
    queued: VecDeque<u64>,
    state: State,
}

enum State {
    Working(Worker),
    Over(Result<Clip>),
}

struct Worker {
    /// Dropping this sender finishes the video.
    cues: Option<Sender<Cue>>,
    /// The worker reports the number of frames written so far. Dropping this receiver cancels the video.
    written: Receiver<u64>,
    task: Task<io::Result<u64>>,
}

/// The worker's loop. Returns the number of frames in the file. If that is zero, no file is left.
fn encode(mut encoder: Box<dyn Encoder>, size: [u32; 2], cues: Receiver<Cue>, written: Sender<u64>) -> io::Result<u64> {
    let mut frames = 0;
    let mut write_until = |encoder: &mut dyn Encoder, end: u64| {
        while frames < end {
            encoder.write_frame()?;
            frames += 1;
            written.send(frames).map_err(io::Error::other)?;
        }
        io::Result::Ok(())
    };
    while let Ok(Cue { number, picture }) = receive(&cues, Duration::MAX) {
        write_until(&mut *encoder, number)?;
        if let Some((layout, padded)) = picture {
            encoder.load(layout.picture(&padded, size))?;
            write_until(&mut *encoder, number + 1)?;
        }
    }
    if frames > 0 && written.send(frames).is_ok() { encoder.finish().map(|()| frames) } else { Ok(0) }
}

impl Recorder {
    /// Starts an MP4 or a GIF, or numbered PNG files if `path` is a folder.
    pub(crate) fn start(gpu: &Gpu, path: &Path, size: [u32; 2], fps: u32) -> Result<Self> {
        let format = Format::of(path)?;
        if padded_bytes(size) > gpu.limits.max_buffer_size {
            return Err(bad_input!(
                "a video of {}x{} does not fit {}. Choose a smaller size",
                size[0],
                size[1],
                gpu.name()
            ));
        }
        Self::with_encoder(gpu, path, size, fps, format.open(path, size, fps)?)
    }

    pub(super) fn with_encoder(
        gpu: &Gpu,
        path: &Path,
        size: [u32; 2],
        fps: u32,
        encoder: Box<dyn Encoder>,
    ) -> Result<Self> {
        let ((cues, cued), (report, written)) = (mpsc::channel(), mpsc::channel());
        let task = Task::try_spawn("video encoder", move || encode(encoder, size, cued, report))
            .map_err(|cause| failure!("cannot start the video encoder: {cause}. Close other programs"))?;
        Ok(Self {
            gpu: gpu.clone(),
            path: path.to_owned(),
            fps,
            frames: 0,
            started: None,
            stopped: false,
            ring: ReadbackRing::default(),
            queued: VecDeque::new(),
            state: State::Working(Worker { cues: Some(cues), written, task }),
        })
    }

    /// The video's length so far.
    pub(crate) fn frames(&self) -> u64 {
        self.frames
    }

    /// Adds a frame from an RGBA8 or BGRA8 texture that has `COPY_SRC`, waiting if the queue is full.
    pub(crate) fn add(&mut self, texture: &wgpu::Texture) -> Result<()> {
        while !self.has_room(Duration::MAX)? {}
        self.queue(texture, self.frames)
    }

    /// Adds the picture that is on the screen at `now`, and never waits. A picture is dropped if it comes too soon
    /// after the previous one or if the queue is full. Each picture lasts until the next, so the video keeps real time.
    pub(crate) fn add_live(&mut self, texture: &wgpu::Texture, now: Instant) -> Result<()> {
        if self.wants_picture(now)? {
            self.queue(texture, self.frame_at(now))?;
            self.started.get_or_insert(now);
        }
        Ok(())
    }

    /// Whether [`Self::add_live`] would keep a picture.
    pub(crate) fn wants_picture(&mut self, now: Instant) -> Result<bool> {
        self.skip_any_stall(now);
        Ok(self.has_room(Duration::ZERO)? && self.frame_at(now) >= self.frames && !self.stopped)
    }

    /// A machine that slept for an hour must not fill the video with an hour of one picture.
    fn skip_any_stall(&mut self, now: Instant) {
        let missed = self.frame_at(now).saturating_sub(self.frames) as f64 / f64::from(self.fps);
        self.started =
            self.started.map(|started| started + Duration::from_secs_f64(missed).saturating_sub(LONGEST_STALL));
    }

    fn frame_at(&self, now: Instant) -> u64 {
        self.started
            .map_or(self.frames, |started| ((now - started).as_secs_f64() * f64::from(self.fps) + EARLINESS) as u64)
    }

    /// Whether a frame can be added at once. If not, waits up to `patience` for the worker.
    pub(super) fn has_room(&mut self, patience: Duration) -> Result<bool> {
        self.poll(if self.queued.len() < MOST_QUEUED { Duration::ZERO } else { patience })?;
        Ok(self.queued.len() < MOST_QUEUED)
    }

    fn queue(&mut self, texture: &wgpu::Texture, number: u64) -> Result<()> {
        if !self.stopped {
            let (layout, mut commands) = (Layout::of(texture)?, Commands::new(&self.gpu));
            layout.request(&mut self.ring, &mut commands, texture, 0, (number, layout))?;
            commands.submit();
            self.queued.push_back(number);
            self.frames = number + 1;
        }
        Ok(())
    }

    /// Takes no more frames, and holds the last live one until `now`. [`Self::poll`] then gives the clip.
    pub(crate) fn stop(&mut self, now: Instant) {
        if !std::mem::replace(&mut self.stopped, true) {
            self.skip_any_stall(now);
            self.frames = self.frames.max(self.frame_at(now));
        }
    }

    /// Passes finished read-backs to the worker. Returns the worker's error, or the clip once it is on the disk. If
    /// `patience` is zero, this never waits. Otherwise it waits for the GPU, and up to `patience` for the worker.
    pub(crate) fn poll(&mut self, mut patience: Duration) -> Result<Option<Clip>> {
        let worker = match &mut self.state {
            State::Working(worker) => worker,
            State::Over(outcome) => return outcome.clone().map(Some),
        };
        if patience.is_zero() { self.gpu.poll() } else { self.ring.settle(&self.gpu) }?;
        // A worker that has stopped listening is noticed below.
        while let Some(cues) = &worker.cues
            && let Some(((number, layout), padded)) = self.ring.take()?
        {
            cues.send(Cue { number, picture: Some((layout, padded)) }).ok();
        }
        if let Some(cues) = worker.cues.take_if(|_| self.stopped && self.ring.is_empty()) {
            cues.send(Cue { number: self.frames, picture: None }).ok();
        }
        loop {
            match receive(&worker.written, std::mem::take(&mut patience)) {
                Ok(written) => self.queued.retain(|&number| number >= written),
                Err(RecvTimeoutError::Timeout) => return Ok(None),
                Err(RecvTimeoutError::Disconnected) => return self.join().map(Some),
            }
        }
    }

    /// Sends the worker no more frames, and waits for it to end.
    fn join(&mut self) -> Result<Clip> {
        let broken = failure!("the encoder of {} broke down. Try another size or format", self.path.display());
        let outcome = match std::mem::replace(&mut self.state, State::Over(Err(broken.clone()))) {
            State::Over(outcome) => outcome,
            State::Working(Worker { cues, written: _listening, mut task }) => {
                drop(cues);
                match task.wait_for(Duration::MAX).and_then(Result::ok) {
                    Some(Ok(0)) => {
                        Err(bad_input!("the recording has no frames, so nothing is saved. Record for longer"))
                    }
                    Some(Ok(frames)) => Ok(Clip { path: self.path.clone(), frames }),
                    Some(Err(cause)) => Err(Error::Failure(files::cannot_write(&self.path, &cause))),
                    None => Err(broken),
                }
            }
        };
        self.state = State::Over(outcome.clone());
        outcome
    }

    /// Stops, and waits for the file.
    pub(crate) fn finish(&mut self) -> Result<Clip> {
        self.stop(Instant::now());
        loop {
            if let Some(clip) = self.poll(Duration::MAX)? {
                return Ok(clip);
            }
        }
    }

    /// Stops, and leaves no file.
    pub(crate) fn cancel(mut self) {
        if let State::Working(worker) = &mut self.state {
            (_, worker.written) = mpsc::channel();
        }
        if let Ok(clip) = self.join() {
            encoder::remove(&clip.path, clip.frames);
        }
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        // Even if the device is lost, the frames that the worker already has are saved.
        if !is_panicking() {
            self.finish().ok();
        }
        self.join().ok();
    }
}
