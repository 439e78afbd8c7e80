//! The large files of `assets/`, which are fetched from the site when they are needed.

use std::borrow::Cow;

use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;

use super::threads::wait_for;
use crate::Result;
use crate::error::bad_input;

#[wasm_bindgen(raw_module = "./assets.js")]
extern "C" {
    #[wasm_bindgen(js_name = fetchAsset)]
    fn fetch_asset(path: &str) -> Promise;
    /// Whether [`read`] would return at once. If not, the file is fetched, and a frame is drawn when it has arrived.
    #[wasm_bindgen(js_name = hasArrived)]
    pub(crate) fn has_arrived(path: &str) -> bool;
}

/// Reads a file such as `gallery/boids.png`.
pub(crate) fn read(path: &str) -> Result<Cow<'static, [u8]>> {
    let bytes = wait_for(&fetch_asset(path))
        .map_err(|cause| bad_input!("cannot download {path}: {cause}. Check the connection, and reload the page"))?;
    Ok(bytes.unchecked_into::<Uint8Array>().to_vec().into())
}
