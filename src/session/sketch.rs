//! What the user has drawn over the picture. It is no part of the scene, and is wiped when another scene opens.

use crate::render::Annotation;

pub(crate) enum SketchChange {
    /// Shows what is still being drawn or typed, so that a recording has it too.
    Preview(Option<Annotation>),
    Add(Annotation),
    /// Takes back the last mark. With none left, it brings back those that were last cleared.
    Undo,
    Clear,
}

#[derive(Default)]
pub(crate) struct Sketch {
    pub(crate) annotations: Vec<Annotation>,
    pub(crate) unfinished: Option<Annotation>,
    cleared: Vec<Vec<Annotation>>,
}

impl Sketch {
    pub(crate) fn can_undo(&self) -> bool {
        !self.annotations.is_empty() || !self.cleared.is_empty()
    }

    pub(super) fn shown(&self) -> Vec<Annotation> {
        self.annotations.iter().chain(&self.unfinished).cloned().collect()
    }

    pub(super) fn change(&mut self, change: SketchChange) {
        match change {
            SketchChange::Preview(unfinished) => self.unfinished = unfinished,
            SketchChange::Add(annotation) => self.annotations.push(annotation),
            SketchChange::Undo if self.annotations.is_empty() => {
                self.annotations = self.cleared.pop().unwrap_or_default()
            }
            SketchChange::Undo => drop(self.annotations.pop()),
            SketchChange::Clear if self.annotations.is_empty() => {}
            SketchChange::Clear => self.cleared.push(std::mem::take(&mut self.annotations)),
        }
    }
}
