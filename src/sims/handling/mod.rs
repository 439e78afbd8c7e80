//! The data with which the pointer selects, moves and resizes things in the picture.

pub(super) mod ball;
pub(super) mod line;

use glam::Vec3;

use crate::render::Ray;
use crate::scene::{Edit, Value};

/// New values for some keys of an edit or of a scene.
pub(crate) type NewValues = Vec<(&'static str, Value)>;

/// Where a ray crosses the plane through `point` that has this normal, unless that is behind the eye.
pub(super) fn on_plane(ray: &Ray, point: Vec3, normal: Vec3) -> Option<Vec3> {
    let distance = (point - ray.origin).dot(normal) / ray.direction.dot(normal);
    (distance.is_finite() && distance > 0.0).then(|| ray.at(distance))
}

/// Something in the world that can be selected.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Thing {
    /// The edit with this index.
    Edit(usize),
    /// The simulation's [`Body`].
    Body,
    /// The one of `Editing::presets` with this index. Changing it adds an edit that takes its place.
    Preset(usize),
}

/// The key by which an edit says which preset it takes the place of.
pub(crate) const REPLACES: &str = "replaces";
/// The switch of an edit that takes a preset away, and puts nothing in its place.
pub(crate) const REMOVED: &str = "removed";

/// The index of the edit that has taken the place of a preset, if one has.
pub(crate) fn replacement(preset: &Edit, edits: &[Edit]) -> Option<usize> {
    let number = |edit: &Edit| edit.settings.get(REPLACES).ok().map(|(_, number)| number.clone());
    edits.iter().position(|edit| edit.kind == preset.kind && number(edit) == number(preset))
}

/// A thing that the scene's own keys describe, such as the wing in a tunnel. The methods of `Editing` are given it as
/// an edit of the kind [`Body::KIND`] that has all of the scene's settings.
pub(crate) struct Body {
    /// The keys whose controls are shown while it is selected.
    pub(crate) keys: &'static [&'static str],
    /// The values that take it out of the scene. There are none if it cannot be taken out.
    pub(crate) removal: NewValues,
}

impl Body {
    pub(crate) const KIND: &str = "body";
}

/// Where a thing is in the picture, and where it can be taken hold of.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Figure {
    /// One point is the foot of a pin. An outline that ends where it starts encloses the thing.
    pub(crate) outline: Vec<Vec3>,
    /// The points that are dragged to resize or turn it.
    pub(crate) handles: Vec<Vec3>,
    /// Whether the thing itself follows a drag. Otherwise only its outline does, until the button is released.
    pub(crate) moves_live: bool,
}

/// The part of a thing that the pointer holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Grip {
    Whole,
    /// The handle with this index in [`Figure::handles`].
    Handle(usize),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Drag {
    pub(crate) grip: Grip,
    /// The pointer's ray when the button was pressed, and its ray now.
    pub(crate) rays: [Ray; 2],
    /// Whether the world is flat, so that nothing may move up or down.
    pub(crate) is_flat: bool,
}
