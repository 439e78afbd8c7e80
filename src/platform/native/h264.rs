//! Encoding video with OpenH264.

use std::io;

use openh264::OpenH264API;
use openh264::encoder::{
    self, BitRate, EncoderConfig, FrameRate, FrameType, IntraFramePeriod, MatrixCoefficients, QpRange, RateControlMode,
    VuiConfig,
};
use openh264::formats::{RgbaSliceU8, YUVBuffer, YUVSource};

use crate::platform::EncodedFrame;

/// Every frame has the same quantiser, so a dense flock takes more bytes and loses no detail.
const QUANTISER: u8 = 20;
const SECONDS_PER_KEY_FRAME: u32 = 1;
/// The types of H.264 NAL unit that MP4 keeps in its header.
const SEQUENCE_PARAMETERS: u8 = 7;
const PICTURE_PARAMETERS: u8 = 8;

pub(crate) struct Encoder {
    h264: encoder::Encoder,
    shown: YUVBuffer,
}

impl Encoder {
    /// The width and the height must be even.
    pub(crate) fn new([width, height]: [u32; 2], fps: u32) -> io::Result<Self> {
        let config = EncoderConfig::new()
            // This is the only mode that keeps the quantiser fixed and never skips a frame. The bit rate only sets the
            // H.264 level.
            .rate_control_mode(RateControlMode::Bufferbased)
            .qp(QpRange::new(QUANTISER, QUANTISER))
            .skip_frames(false)
            .bitrate(BitRate::from_bps(width * height * fps.min(60) / 4))
            .max_frame_rate(FrameRate::from_hz(fps as f32))
            .intra_frame_period(IntraFramePeriod::from_num_frames(SECONDS_PER_KEY_FRAME * fps))
            .scene_change_detect(false)
            // Background detection mistakes faint birds for noise, and leaves them frozen in the sky.
            .background_detection(false)
            // openh264 converts by BT.601's matrix, to the limited range.
            .vui(VuiConfig::srgb().matrix_coefficients(MatrixCoefficients::Smpte170M).full_range(false));
        let h264 = encoder::Encoder::with_api_config(OpenH264API::from_source(), config).map_err(io::Error::other)?;
        Ok(Self { h264, shown: YUVBuffer::new(width as usize, height as usize) })
    }

    /// Takes the picture that the next frames show.
    pub(crate) fn load(&mut self, rgba: &[u8]) {
        self.shown.read_rgba8(RgbaSliceU8::new(rgba, self.shown.dimensions()));
    }

    /// Adds a frame, and returns the frames that have been encoded since the last call.
    pub(crate) fn encode(&mut self) -> io::Result<Vec<EncodedFrame>> {
        let stream = self.h264.encode(&self.shown).map_err(io::Error::other)?;
        let mut frame = EncodedFrame { is_key_frame: stream.frame_type() == FrameType::IDR, ..Default::default() };
        for layer in (0..stream.num_layers()).filter_map(|index| stream.layer(index)) {
            // MP4 wants each NAL unit prefixed with its length, in place of its start code.
            for unit in (0..layer.nal_count()).filter_map(|index| layer.nal_unit(index)?.strip_prefix(&[0, 0, 0, 1])) {
                match unit[0] & 0x1f {
                    SEQUENCE_PARAMETERS => frame.sequence_parameters = unit.to_vec(),
                    PICTURE_PARAMETERS => frame.picture_parameters = unit.to_vec(),
                    _ => frame.bytes.extend([&(unit.len() as u32).to_be_bytes(), unit].concat()),
                }
            }
        }
        Ok(vec![frame])
    }

    /// Returns the frames that are left. This encoder holds none back.
    pub(crate) fn flush(&mut self) -> io::Result<Vec<EncodedFrame>> {
        Ok(Vec::new())
    }
}
