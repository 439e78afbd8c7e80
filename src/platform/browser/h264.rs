//! Encoding video with the browser's own encoder, through `video.js`.

use std::io;

use js_sys::{Array, Promise};
use wasm_bindgen::prelude::*;

use super::threads::wait_for;
use crate::platform::EncodedFrame;

#[wasm_bindgen(raw_module = "./video.js")]
extern "C" {
    type Video;
    #[wasm_bindgen(js_name = openVideo)]
    fn open_video(width: u32, height: u32, fps: u32) -> Promise;
    #[wasm_bindgen(method)]
    fn load(this: &Video, rgba: &[u8]);
    #[wasm_bindgen(method)]
    fn encode(this: &Video) -> Promise;
    #[wasm_bindgen(method)]
    fn flush(this: &Video) -> Promise;
    #[wasm_bindgen(method)]
    fn close(this: &Video);

    type Frame;
    #[wasm_bindgen(method, getter)]
    fn bytes(this: &Frame) -> Vec<u8>;
    #[wasm_bindgen(method, getter, js_name = isKeyFrame)]
    fn is_key_frame(this: &Frame) -> bool;
    #[wasm_bindgen(method, getter, js_name = sequenceParameters)]
    fn sequence_parameters(this: &Frame) -> Vec<u8>;
    #[wasm_bindgen(method, getter, js_name = pictureParameters)]
    fn picture_parameters(this: &Frame) -> Vec<u8>;
}

pub(crate) struct Encoder(Video);

impl Encoder {
    /// The width and the height must be even.
    pub(crate) fn new([width, height]: [u32; 2], fps: u32) -> io::Result<Self> {
        Ok(Self(wait_for(&open_video(width, height, fps))?.unchecked_into()))
    }

    /// Takes the picture that the next frames show.
    pub(crate) fn load(&mut self, rgba: &[u8]) {
        self.0.load(rgba);
    }

    /// Adds a frame, and returns the frames that have been encoded since the last call.
    pub(crate) fn encode(&mut self) -> io::Result<Vec<EncodedFrame>> {
        frames(&self.0.encode())
    }

    /// Returns the frames that are left.
    pub(crate) fn flush(&mut self) -> io::Result<Vec<EncodedFrame>> {
        frames(&self.0.flush())
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        self.0.close();
    }
}

fn frames(promise: &Promise) -> io::Result<Vec<EncodedFrame>> {
    let convert = |frame: Frame| EncodedFrame {
        bytes: frame.bytes(),
        is_key_frame: frame.is_key_frame(),
        sequence_parameters: frame.sequence_parameters(),
        picture_parameters: frame.picture_parameters(),
    };
    Ok(Array::from(&wait_for(promise)?).iter().map(JsCast::unchecked_into).map(convert).collect())
}
