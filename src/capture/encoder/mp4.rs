//! H.264 in an indexed MP4. Frames go to the disk as they come, and the index follows them.

use std::io::{self, BufReader, Seek, SeekFrom, Write};

use mp4::{AvcConfig, Mp4Box, Mp4Config, Mp4Reader, Mp4Sample, Mp4Writer, TrackConfig, WriteBox};

use super::Encoder;
use crate::formats::png::Picture;
use crate::platform::files::{self, Draft};
use crate::platform::{EncodedFrame, h264};

const TICKS_PER_FRAME: u32 = 512;
const TRACK: u32 = 1;

struct Mp4 {
    h264: h264::Encoder,
    out: Mp4Writer<Draft>,
    fps: u32,
    frames: u64,
    size: [u32; 2],
}

pub(super) fn open(draft: Draft, size: [u32; 2], fps: u32) -> io::Result<Box<dyn Encoder>> {
    // The chroma planes have half the resolution, so the width and the height must be even.
    let size = size.map(|side| side.next_multiple_of(2));
    let brands = [b"isom", b"iso2", b"avc1", b"mp41"].map(|brand| (*brand).into());
    let header = Mp4Config {
        major_brand: brands[0],
        minor_version: 512,
        compatible_brands: brands.to_vec(),
        timescale: TICKS_PER_FRAME * fps,
    };
    Ok(Box::new(Mp4 {
        h264: h264::Encoder::new(size, fps)?,
        out: Mp4Writer::write_start(draft, &header).map_err(io::Error::other)?,
        fps,
        frames: 0,
        size,
    }))
}

impl Mp4 {
    fn write_sample(&mut self, frame: EncodedFrame) -> io::Result<()> {
        if self.frames == 0 {
            let [width, height] = self.size.map(|side| side as u16);
            let (seq_param_set, pic_param_set) = (frame.sequence_parameters, frame.picture_parameters);
            let track = AvcConfig { width, height, seq_param_set, pic_param_set };
            let track = TrackConfig { timescale: TICKS_PER_FRAME * self.fps, ..track.into() };
            self.out.add_track(&track).map_err(io::Error::other)?;
        }
        let sample = Mp4Sample {
            start_time: self.frames * u64::from(TICKS_PER_FRAME),
            duration: TICKS_PER_FRAME,
            rendering_offset: 0,
            is_sync: frame.is_key_frame,
            bytes: frame.bytes.into(),
        };
        self.frames += 1;
        self.out.write_sample(TRACK, &sample).map_err(io::Error::other)
    }
}

impl Encoder for Mp4 {
    fn load(&mut self, Picture { size, pixels }: Picture) -> io::Result<()> {
        // An odd width or height is padded by repeating the last pixel. Black padding would bleed into the colours
        // beside it.
        let [width, height] = self.size.map(|side| side as usize);
        let mut even = Vec::with_capacity(width * height);
        for row in pixels.chunks(size[0] as usize) {
            even.extend_from_slice(row);
            even.extend_from_within(even.len() - (width - row.len())..);
        }
        even.extend_from_within(even.len() - width * (height - size[1] as usize)..);
        self.h264.load(even.as_flattened());
        Ok(())
    }

    fn write_frame(&mut self) -> io::Result<()> {
        self.h264.encode()?.into_iter().try_for_each(|frame| self.write_sample(frame))
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.h264.flush()?.into_iter().try_for_each(|frame| self.write_sample(frame))?;
        self.out.write_end().map_err(io::Error::other)?;
        let mut draft = self.out.into_writer();
        if self.frames > 0 {
            correct_the_index(&mut draft).map_err(io::Error::other)?;
        }
        files::commit(draft)
    }
}

/// The mp4 crate leaves two fields at values that ISO 14496-12 forbids, and has no way to set them. So the index, which
/// is at the end of the file, is read back, corrected and written again.
fn correct_the_index(draft: &mut Draft) -> mp4::Result<()> {
    draft.flush()?;
    let length = draft.stream_position()?;
    draft.rewind()?;
    let mut index = Mp4Reader::read_header(BufReader::new(draft.get_mut()), length)?.moov;
    index.mvhd.next_track_id = TRACK + 1;
    for video_header in index.traks.iter_mut().filter_map(|track| track.mdia.minf.vmhd.as_mut()) {
        video_header.flags = 1;
    }
    draft.seek(SeekFrom::Start(length - index.box_size()))?;
    index.write_box(draft).map(drop)
}
