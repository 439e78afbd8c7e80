//! What the user has drawn over the picture. It is no part of the scene, and is wiped when another scene opens.

use crate::render::Annotation;

pub(crate) enum SketchChange {
    /// Shows what is still being drawn or typed, so that a recording has it too.
    Preview(Option<Annotation>),
    Add(Annotation),
    Clear,
    /// Takes back the last mark or the last clearing.
    Undo,
    Redo,
}

#[derive(Default)]
pub(crate) struct Sketch {
    pub(crate) annotations: Vec<Annotation>,
    pub(crate) unfinished: Option<Annotation>,
    /// The marks that each clearing took away, the latest last.
    cleared: Vec<Vec<Annotation>>,
    /// The changes that were undone, the latest last.
    undone: Vec<SketchChange>,
}

impl Sketch {
    pub(crate) fn can_undo(&self) -> bool {
        !self.annotations.is_empty() || !self.cleared.is_empty()
    }

    pub(crate) fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub(super) fn shown(&self) -> Vec<Annotation> {
        self.annotations.iter().chain(&self.unfinished).cloned().collect()
    }

    pub(super) fn change(&mut self, change: SketchChange) {
        match change {
            SketchChange::Preview(unfinished) => self.unfinished = unfinished,
            SketchChange::Add(annotation) => {
                self.annotations.push(annotation);
                self.undone.clear();
            }
            SketchChange::Clear if self.annotations.is_empty() => {}
            SketchChange::Clear => {
                self.cleared.push(std::mem::take(&mut self.annotations));
                self.undone.clear();
            }
            SketchChange::Undo => self.undo(),
            SketchChange::Redo => self.redo(),
        }
    }

    fn undo(&mut self) {
        if let Some(last) = self.annotations.pop() {
            self.undone.push(SketchChange::Add(last));
        } else if let Some(cleared) = self.cleared.pop() {
            self.annotations = cleared;
            self.undone.push(SketchChange::Clear);
        }
    }

    fn redo(&mut self) {
        let mut undone = std::mem::take(&mut self.undone);
        if let Some(change) = undone.pop() {
            self.change(change);
        }
        self.undone = undone;
    }
}
