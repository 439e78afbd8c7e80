//! The functions of `page.js`.

use js_sys::{Array, Promise};
use wasm_bindgen::prelude::*;

pub(crate) use super::dialogs::files_to_open;
pub(crate) use super::threads::{wait_for, wait_for_queue};

#[wasm_bindgen(raw_module = "./page.js")]
extern "C" {
    #[wasm_bindgen(js_name = memoryInGibibytes)]
    pub(super) fn memory_in_gibibytes() -> Option<f64>;
    #[wasm_bindgen(js_name = browserName)]
    pub(super) fn browser_name() -> String;
    #[wasm_bindgen(js_name = adapterName)]
    pub(super) fn adapter_name() -> String;
    #[wasm_bindgen(js_name = siteAddress)]
    pub(super) fn site_address() -> String;
    pub(super) fn sleep(milliseconds: f64) -> Promise;

    /// Settles when the next frame is due. That is after this delay, or sooner if [`wake`] is called.
    #[wasm_bindgen(js_name = nextFrame)]
    pub(crate) fn next_frame(milliseconds: f64) -> Promise;
    pub(crate) fn wake();
    /// What has happened on the page since the last call, and winit does not report, as a list in JSON.
    #[wasm_bindgen(js_name = takeEvents)]
    pub(crate) fn take_events() -> String;
    #[wasm_bindgen(js_name = isHidden)]
    pub(crate) fn is_hidden() -> bool;
    /// Removes the words and the progress bar that cover the canvas at first.
    #[wasm_bindgen(js_name = showCanvas)]
    pub(crate) fn show_canvas();
    #[wasm_bindgen(js_name = setTitle)]
    pub(crate) fn set_title(title: &str);
    /// Sets whether the browser asks the user before it leaves or reloads the page.
    #[wasm_bindgen(js_name = warnBeforeLeaving)]
    pub(crate) fn warn_before_leaving(has_unkept_work: bool);
    /// Covers the canvas with the reason why Shoal has stopped.
    #[wasm_bindgen(js_name = showFailure)]
    pub(crate) fn show_failure(reason: &str);
    /// Gives the page the controls of the last frame, as a list in JSON.
    #[wasm_bindgen(js_name = describeControls)]
    pub(crate) fn describe_controls(controls: &str);
    #[wasm_bindgen(js_name = copyText)]
    pub(crate) fn copy_text(text: &str);
    #[wasm_bindgen(js_name = copyPicture)]
    pub(crate) fn copy_picture(rgba: &[u8], width: usize, height: usize);
    /// Shows or hides a touch screen's keyboard.
    #[wasm_bindgen(js_name = wantKeyboard)]
    pub(crate) fn want_keyboard(is_wanted: bool);
}

/// The strings of an array.
pub(super) fn strings(array: &JsValue) -> Vec<String> {
    Array::from(array).iter().filter_map(|item| item.as_string()).collect()
}
