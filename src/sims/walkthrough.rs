//! An algorithm that has run on a small example, stage by stage, as data for the window to draw. The example is some
//! numbered things in a grid, and each stage turns one array into another.

use crate::Result;
use crate::gpu::{Gpu, ReadbackRing};

/// An algorithm that can be stepped through.
pub(crate) struct Demonstration {
    /// The label of the button that starts it.
    pub(crate) invitation: &'static str,
    /// Compiles the kernels, and submits them with the example that a seed gives. It does not wait for the GPU.
    pub(crate) run: fn(&Gpu, u64) -> Result<Recording>,
}

/// Makes the stages from the words that were read back.
pub(super) type Narrate = Box<dyn FnOnce(&[Vec<u32>]) -> Walkthrough + Send>;

/// The arrays of a demonstration, on their way back from the GPU.
pub(crate) struct Recording {
    ring: ReadbackRing<()>,
    arrays: Vec<Vec<u32>>,
    narrate: Option<Narrate>,
}

impl Recording {
    /// Every read-back of `ring` must have been submitted. `narrate` is given them in order.
    pub(super) fn new(ring: ReadbackRing<()>, narrate: Narrate) -> Self {
        Self { ring, arrays: Vec::new(), narrate: Some(narrate) }
    }

    /// Returns the walkthrough once, when the last array has arrived.
    pub(crate) fn take(&mut self) -> Result<Option<Walkthrough>> {
        while let Some(((), array)) = self.ring.take()? {
            self.arrays.push(array);
        }
        Ok(self.narrate.take_if(|_| self.ring.is_empty()).map(|narrate| narrate(&self.arrays)))
    }
}

#[derive(Debug)]
pub(crate) struct Walkthrough {
    /// The grid's columns and rows. Its cells are numbered row by row.
    pub(crate) grid: [usize; 2],
    /// What is written in each cell.
    pub(crate) cell_labels: Vec<String>,
    pub(crate) things: Vec<Placed>,
    pub(crate) stages: Vec<Stage>,
}

/// A thing in the grid. Its number is its index.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed {
    /// In cells from the corner of the first cell.
    pub(crate) position: glam::Vec2,
    /// A unit vector.
    pub(crate) heading: glam::Vec2,
}

impl Walkthrough {
    /// The number of the cell that a thing lies in.
    pub(crate) fn cell_of(&self, thing: usize) -> usize {
        let position = self.things[thing].position;
        position.y as usize * self.grid[0] + position.x as usize
    }
}

#[derive(Debug)]
pub(crate) struct Stage {
    /// A word or two, for the list of stages.
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    pub(crate) explanation: String,
    /// The kernels that did the stage's work.
    pub(crate) kernels: &'static str,
    /// The number of each cell's colour, which the things in it share. A cell with none is in the background.
    pub(crate) colours: Vec<Option<usize>>,
    /// A thing to point out, with a radius round it in cells.
    pub(crate) focus: Option<(usize, f32)>,
    /// One array, or what the stage reads and then what it writes.
    pub(crate) arrays: Vec<ArrayView>,
    /// Lines from an entry of the first array to an entry of the second. Each has the second entry's colour.
    pub(crate) links: Vec<[usize; 2]>,
}

/// Arrays of the same length, one under the other.
#[derive(Clone, Debug)]
pub(crate) struct ArrayView {
    pub(crate) caption: &'static str,
    /// The cell that each entry belongs to.
    pub(crate) cells: Vec<usize>,
    /// The thing in each entry, under this name. An array with an entry for each cell has none.
    pub(crate) things: Option<(&'static str, Vec<usize>)>,
    /// What the entries are looked up by.
    pub(crate) index: Numbers,
    pub(crate) rows: Vec<Numbers>,
}

#[derive(Clone, Debug)]
pub(crate) struct Numbers {
    pub(crate) name: &'static str,
    pub(crate) values: Vec<u32>,
    /// Whether these are the numbers that the stage is about.
    pub(crate) is_stressed: bool,
}
