//! What Shoal gives the page besides pixels: the clipboard, a list of the controls, and the log.

use egui::{OutputCommand, PlatformOutput, accesskit};
use serde_json::json;
use winit::window::Window;

use crate::platform::page;

/// Does what a frame of the UI asks of the page, such as changing the cursor or copying text.
pub(in crate::window) fn obey(input: &mut egui_winit::State, window: &Window, mut output: PlatformOutput) {
    for command in std::mem::take(&mut output.commands) {
        match command {
            OutputCommand::CopyText(text) => page::copy_text(&text),
            OutputCommand::CopyImage(image) => page::copy_picture(image.as_raw(), image.width(), image.height()),
            _ => {}
        }
    }
    page::want_keyboard(output.ime.is_some());
    if let Some(tree) = output.accesskit_update.take() {
        let zoom = f64::from(input.egui_ctx().zoom_factor());
        let controls: Vec<_> = tree.nodes.iter().filter_map(|(_, node)| describe(node, zoom)).collect();
        page::describe_controls(&json!(controls).to_string());
    }
    input.handle_platform_output(window, output);
}

/// What a screen reader would be told of a control, and its place in the page's own pixels.
fn describe(node: &accesskit::Node, zoom: f64) -> Option<serde_json::Value> {
    let place = node.bounds()?;
    Some(json!({
        "role": format!("{:?}", node.role()),
        "name": node.label().or(node.value()),
        "value": node.value(),
        "number": node.numeric_value(),
        "isEnabled": !node.is_disabled(),
        "x": zoom * place.x0,
        "y": zoom * place.y0,
        "width": zoom * place.width(),
        "height": zoom * place.height(),
    }))
}

/// Writes the log to the browser's console.
pub(super) struct Console;

impl log::Log for Console {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        web_sys::console::warn_1(&record.args().to_string().into());
    }

    fn flush(&self) {}
}
