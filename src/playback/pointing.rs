//! What the user's pointer does to a run.

use std::borrow::Cow;

use super::Playback;
use crate::Result;
use crate::render::Ray;
use crate::scene::Edit;
use crate::sims::{Body, Inspection, PointValues, Thing, replacement};

impl Playback {
    /// Uses the tool with this id along a ray, or with `None` lets go of it. Lasting changes are made to `edits`, and
    /// take effect when they are passed to [`Self::change`].
    pub(crate) fn use_tool(&mut self, tool: Option<(&str, Ray)>, edits: &mut Vec<Edit>) -> Result<()> {
        self.simulation.use_tool(tool, edits)
    }

    /// Asks for the values where a ray hits, and returns the latest that have arrived. It never waits for the GPU.
    pub(crate) fn values_under(&mut self, ray: &Ray) -> Result<Option<PointValues>> {
        self.simulation.values_under(ray)
    }

    /// Where the boids or cells with these indices are drawn. It never waits for the GPU.
    pub(crate) fn locate(&mut self, items: &[u32]) -> Result<Vec<glam::Vec3>> {
        self.simulation.locate(items)
    }

    /// Everything that can be selected. Later things lie on top of earlier things.
    pub(crate) fn things(&self) -> impl Iterator<Item = Thing> + use<> {
        let body = self.simulation.body().map(|_| Thing::Body);
        let presets = self.simulation.presets();
        let replacements: Vec<usize> =
            presets.iter().filter_map(|preset| replacement(preset, &self.scene.edits)).collect();
        let edits = (0..self.scene.edits.len()).filter(move |index| !replacements.contains(index));
        body.into_iter().chain((0..presets.len()).map(Thing::Preset)).chain(edits.map(Thing::Edit))
    }

    /// The edit that has taken a preset's place, or else the preset itself.
    pub(crate) fn preset(&self, index: usize) -> Option<&Edit> {
        let (preset, edits) = (self.simulation.presets().get(index)?, &self.scene.edits);
        Some(replacement(preset, edits).map_or(preset, |index| &edits[index]))
    }

    /// A thing as an edit, if the scene still has it.
    pub(crate) fn edit_of(&self, thing: Thing) -> Option<Cow<'_, Edit>> {
        match thing {
            Thing::Edit(index) => self.scene.edits.get(index).map(Cow::Borrowed),
            Thing::Preset(index) => self.preset(index).map(Cow::Borrowed),
            Thing::Body => {
                let body = |_| Cow::Owned(Edit { kind: Body::KIND, settings: self.scene.settings.clone() });
                self.simulation.body().map(body)
            }
        }
    }

    /// Starts to inspect whatever lies on a ray, or with `None` stops.
    pub(crate) fn probe(&mut self, ray: Option<Ray>) -> Result<()> {
        self.simulation.probe(ray)
    }

    /// The latest facts about the thing that is being inspected.
    pub(crate) fn inspection(&mut self) -> Result<Option<Inspection>> {
        self.simulation.inspection()
    }
}
