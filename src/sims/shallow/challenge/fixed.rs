//! The part of a challenge's scene that the player may not change.
//!
//! It is written into the scene as the key `challenge.fixed`, with a line for each key that is not at its default and
//! for each edit. So it goes wherever the scene goes: through a restart, into a saved file and into a snapshot.

use super::params::{FIXED, GOAL};
use crate::Result;
use crate::scene::{Choices, Common, Edit, Param, Scene, Value, is_of_view};
use crate::sims::shallow::instruments::is_instrument;
use crate::sims::shallow::town::{HAZARD, IMAGE};

/// Whether a key cannot change what happens. `quality` is free, because the keys that it sets are checked.
fn is_free(param: &Param) -> bool {
    is_of_view(param.key)
        || [GOAL, FIXED, IMAGE, HAZARD].contains(&param.key)
        || Common::declared().iter().any(|common| common.key == param.key)
}

fn key_line(param: &Param, value: &Value) -> String {
    match value {
        // A file's folder changes when the scene moves to another computer.
        Value::File(_) | Value::Files(_) => format!("{} = {}", param.key, value.file_names()),
        _ => format!("{} = {value}", param.key),
    }
    .replace(['\n', '\r'], " ")
}

pub(super) fn edit_line(edit: &Edit) -> String {
    let given = edit.settings.iter().filter(|(param, value)| **value != param.default);
    format!("[[{}]] {}", edit.kind, given.map(|(param, value)| key_line(param, value)).collect::<Vec<_>>().join("; "))
}

/// If the scene is a challenge that does not yet say what is fixed, this fixes it as it now stands.
pub(crate) fn fix_challenge(scene: &mut Scene) -> Result<()> {
    let is_set = |key: &str| scene.settings.get(key).is_ok_and(|(_, value)| *value != Value::Unset);
    if !is_set(GOAL) || is_set(FIXED) {
        return Ok(());
    }
    // A key gets a line for the value that it has at each of the scene's sizes.
    let mut variants = vec![scene.clone()];
    for (quality, _) in scene.sizes() {
        let mut sized = scene.clone();
        sized.set("quality", quality.name())?;
        variants.push(sized);
    }
    let mut lines = Vec::new();
    for (param, _) in scene.settings.iter().filter(|(param, _)| !is_free(param)) {
        let values = variants.iter().map(|sized| Ok(sized.settings.get(param.key)?.1)).collect::<Result<Vec<_>>>()?;
        if values.iter().any(|value| **value != param.default) {
            lines.extend(crate::words::distinct(values.into_iter().map(|value| key_line(param, value))));
        }
    }
    lines.extend(scene.edits.iter().filter(|edit| !is_instrument(edit)).map(edit_line));
    scene.set(FIXED, &lines.join("\n"))
}

/// How a scene differs from what is fixed.
pub(super) struct Changes<'a> {
    /// The first key that has another value.
    pub(super) key: Option<&'static Param>,
    /// Whether one of the challenge's own edits has been altered or removed.
    pub(super) lacks_an_edit: bool,
    /// The edits that the player has added, without gauges and sections.
    pub(super) added: Vec<&'a Edit>,
}

impl<'a> Changes<'a> {
    pub(super) fn new(scene: &'a Scene, fixed: &str) -> Self {
        let is_changed = |&(param, value): &(&Param, &Value)| {
            let mut allowed = fixed.lines().filter(|line| line.split(' ').next() == Some(param.key)).peekable();
            match allowed.peek() {
                Some(_) => allowed.all(|line| line != key_line(param, value)),
                None => *value != param.default,
            }
        };
        let key = scene.settings.iter().filter(|(param, _)| !is_free(param)).find(is_changed).map(|(param, _)| param);
        let mut missing: Vec<&str> = fixed.lines().filter(|line| line.starts_with("[[")).collect();
        let mut added = Vec::new();
        for edit in scene.edits.iter().filter(|edit| !is_instrument(edit)) {
            let line = edit_line(edit);
            match missing.iter().position(|own| *own == line) {
                Some(index) => _ = missing.swap_remove(index),
                None => added.push(edit),
            }
        }
        Self { key, lacks_an_edit: !missing.is_empty(), added }
    }
}
