//! What is said and shown at each stage of the sort. Every number in an array is one that was read back.

use glam::vec2;

use super::{BOIDS, COLUMNS, ROW_LENGTH, ROWS};
use crate::sims::walkthrough::{ArrayView, Numbers, Placed, Stage, Walkthrough};

const CELLS: usize = (COLUMNS * ROWS) as usize;
const RADIX_KERNELS: &str = "count_digits, scan_rows, scatter_pairs";

fn column_of(cell: usize) -> usize {
    cell % COLUMNS as usize
}

fn row_of(cell: usize) -> usize {
    cell / COLUMNS as usize
}

fn key_of(cell: usize) -> u32 {
    row_of(cell) as u32 * ROW_LENGTH + column_of(cell) as u32
}

fn colours(colour: impl Fn(usize) -> usize) -> Vec<Option<usize>> {
    (0..CELLS).map(|cell| Some(colour(cell))).collect()
}

fn numbers(name: &'static str, values: impl IntoIterator<Item = u32>) -> Numbers {
    Numbers { name, values: values.into_iter().collect(), is_stressed: false }
}

fn stressed(name: &'static str, values: impl IntoIterator<Item = u32>) -> Numbers {
    Numbers { is_stressed: true, ..numbers(name, values) }
}

/// A line from each boid's slot in one order to its slot in another.
fn moves(from: &[u32], to: &[u32]) -> Vec<[usize; 2]> {
    let link = |(slot, boid)| Some([from.iter().position(|other| other == boid)?, slot]);
    to.iter().enumerate().filter_map(link).collect()
}

/// The keys and the boids' indices, as one kernel left them.
#[derive(Clone, Copy)]
struct Pairs<'a> {
    keys: &'a [u32],
    order: &'a [u32],
}

struct Story<'a> {
    /// The cell of each boid.
    cells: Vec<usize>,
    /// Before the sort, and after each of its two passes.
    pairs: [Pairs<'a>; 3],
    cell_starts: &'a [u32],
    /// The ids in the reordered copy of the flock.
    reordered: Vec<u32>,
}

/// `arrays` are in the order in which [`run`](super::run) reads them back.
pub(super) fn narrate(things: Vec<Placed>, arrays: &[Vec<u32>]) -> Walkthrough {
    let middle = 0.5 * vec2(COLUMNS as f32, ROWS as f32);
    let remoteness = |boid: &usize| things[*boid].position.distance(middle);
    let central = (0..things.len()).min_by(|one, other| remoteness(one).total_cmp(&remoteness(other)));
    let cell_labels = (0..CELLS).map(|cell| key_of(cell).to_string()).collect();
    let empty = Walkthrough { grid: [COLUMNS as usize, ROWS as usize], cell_labels, things, stages: Vec::new() };
    let story = Story {
        cells: (0..empty.things.len()).map(|boid| empty.cell_of(boid)).collect(),
        pairs: [0, 2, 4].map(|first| Pairs { keys: &arrays[first], order: &arrays[first + 1] }),
        cell_starts: &arrays[6],
        reordered: arrays[7].chunks_exact(4).map(|position| position[3]).collect(),
    };
    let stages = vec![
        story.flock(),
        story.keys(),
        story.first_pass(),
        story.second_pass(),
        story.starts_and_ends(),
        story.reorder(),
        story.search(central.unwrap_or_default()),
    ];
    Walkthrough { stages, ..empty }
}

impl Story<'_> {
    fn boids(&self, caption: &'static str, order: &[u32], rows: Vec<Numbers>) -> ArrayView {
        // An edited kernel may have written any index.
        let things: Vec<usize> = order.iter().map(|&boid| boid as usize).collect();
        let cells = things.iter().map(|&boid| self.cells.get(boid).copied().unwrap_or(CELLS)).collect();
        ArrayView { caption, cells, things: Some(("Boid", things)), index: numbers("Slot", 0..BOIDS), rows }
    }

    fn in_memory(&self) -> ArrayView {
        self.boids("The flock in memory", &Vec::from_iter(0..BOIDS), Vec::new())
    }

    fn with_keys(&self, caption: &'static str, pairs: Pairs<'_>) -> ArrayView {
        self.boids(caption, pairs.order, vec![numbers("Key", pairs.keys.iter().copied())])
    }

    /// A cell ends where the next key starts.
    fn range_of(&self, cell: usize) -> [u32; 2] {
        [0, 1].map(|next| self.cell_starts[key_of(cell) as usize + next])
    }

    fn table(&self) -> ArrayView {
        let side = |name, end: usize| stressed(name, (0..CELLS).map(|cell| self.range_of(cell)[end]));
        ArrayView {
            caption: "The table of cells",
            cells: (0..CELLS).collect(),
            things: None,
            index: numbers("Key", (0..CELLS).map(key_of)),
            rows: vec![side("Start", 0), side("End", 1)],
        }
    }

    /// A line from the first boid of each of these cells that has one to the cell's entry in the table.
    fn first_boids(&self, cells: impl Iterator<Item = usize>) -> Vec<[usize; 2]> {
        let link = |cell| {
            Some(self.range_of(cell)).filter(|[start, end]| start < end).map(|[start, _]| [start as usize, cell])
        };
        cells.filter_map(link).collect()
    }

    fn flock(&self) -> Stage {
        Stage {
            name: "The flock",
            title: "Neighbours in space are scattered in memory",
            explanation: format!(
                "Each of these {BOIDS} boids must find the boids near it. Their order in memory says nothing about \
                 where they are, so the naive search tests all {} others.\nA cell of the grid is as wide as a boid can \
                 see. Once the boids are sorted by cell, each need only test the cells round its own.",
                BOIDS - 1
            ),
            kernels: "",
            colours: colours(row_of),
            focus: None,
            arrays: vec![self.in_memory()],
            links: Vec::new(),
        }
    }

    fn keys(&self) -> Stage {
        let Pairs { keys, order } = self.pairs[0];
        let rows = vec![
            stressed("Key", keys.iter().copied()),
            numbers("Row", keys.iter().map(|key| key / ROW_LENGTH)),
            numbers("Column", keys.iter().map(|key| key % ROW_LENGTH)),
        ];
        Stage {
            name: "Keys",
            title: "Each boid gets the key of its cell",
            explanation: format!(
                "One thread for each boid writes a pair: the key of its cell, and its own index.\nHere a key is \
                 {ROW_LENGTH} × row + column. The sort takes keys in digits of eight bits, so the low digit is the \
                 column and the high digit is the row. A large grid packs its keys more tightly."
            ),
            kernels: "write_keys",
            colours: colours(column_of),
            focus: None,
            arrays: vec![self.boids("The pairs, with the two digits of each key", order, rows)],
            links: Vec::new(),
        }
    }

    /// The pairs before and after a pass, each with the digit that the pass sorts by.
    fn radix_pass(&self, pass: usize, digit_name: &'static str) -> (Vec<ArrayView>, Vec<[usize; 2]>) {
        let view = |caption, pairs: Pairs<'_>| {
            let mut view = self.with_keys(caption, pairs);
            let digits = pairs.keys.iter().map(|key| key / ROW_LENGTH.pow(pass as u32) % ROW_LENGTH);
            view.rows.push(stressed(digit_name, digits));
            view
        };
        let (before, after) = (self.pairs[pass], self.pairs[pass + 1]);
        (vec![view("Before the pass", before), view("After the pass", after)], moves(before.order, after.order))
    }

    fn first_pass(&self) -> Stage {
        let (arrays, links) = self.radix_pass(0, "Column");
        Stage {
            name: "Pass 1",
            title: "The first radix pass sorts by the low digit",
            explanation: "The pass counts the keys that have each digit. A prefix sum of those counts says where each \
                digit starts, and every pair moves there.\nThe boids are now in order of their columns. The pass is \
                stable: lines of one colour never cross."
                .to_owned(),
            kernels: RADIX_KERNELS,
            colours: colours(column_of),
            focus: None,
            arrays,
            links,
        }
    }

    fn second_pass(&self) -> Stage {
        let (arrays, links) = self.radix_pass(1, "Row");
        Stage {
            name: "Pass 2",
            title: "The second pass sorts by the high digit",
            explanation:
                "The same kernels now sort by row. The pass is stable, so the boids of each row stay in order \
                of their columns.\nThe keys are now sorted, and the boids of any cell lie side by side."
                    .to_owned(),
            kernels: RADIX_KERNELS,
            colours: colours(row_of),
            focus: None,
            arrays,
            links,
        }
    }

    fn starts_and_ends(&self) -> Stage {
        Stage {
            name: "Cell starts",
            title: "Each cell finds where its boids start and end",
            explanation: "A binary search finds each cell's start: the first slot whose key is not smaller than the \
                cell's. Its end is the next key's start, which is one past its last boid.\nAn empty cell starts where it \
                ends. Every \
                entry is written in every step, so none is left over from the last."
                .to_owned(),
            kernels: "find_cell_starts",
            colours: colours(row_of),
            focus: None,
            arrays: vec![self.with_keys("The sorted pairs", self.pairs[2]), self.table()],
            links: self.first_boids(0..CELLS),
        }
    }

    fn reorder(&self) -> Stage {
        Stage {
            name: "Reorder",
            title: "The boids themselves move into that order",
            explanation: "So far only indices have moved. The scattered search follows them, and so jumps about in \
                memory.\nThe coherent search first copies each boid's position and velocity to its sorted slot. \
                Neighbours in space are then neighbours in memory, and adjacent threads read the same cache lines."
                .to_owned(),
            kernels: "reorder",
            colours: colours(row_of),
            focus: None,
            arrays: vec![self.in_memory(), self.boids("The sorted copy", &self.reordered, Vec::new())],
            links: moves(&Vec::from_iter(0..BOIDS), &self.reordered),
        }
    }

    fn search(&self, boid: usize) -> Stage {
        let own = self.cells[boid];
        let is_near =
            |cell: &usize| row_of(*cell).abs_diff(row_of(own)) <= 1 && column_of(*cell).abs_diff(column_of(own)) <= 1;
        let near = || (0..CELLS).filter(is_near);
        let within: u64 =
            near().map(|cell| self.range_of(cell)).map(|[start, end]| u64::from(end.saturating_sub(start))).sum();
        Stage {
            name: "Search",
            title: "A search reads three short runs of memory",
            explanation: format!(
                "Boid {boid} can see no further than the nine cells round it. The three cells of a row have \
                 consecutive keys, so their boids are one run, from the first cell's start to the last cell's end.\nIt \
                 tests at most {} boids in place of {}. At the same density that number stays about the same, however large \
                 the flock.",
                within.saturating_sub(1),
                BOIDS - 1
            ),
            kernels: "",
            colours: (0..CELLS).map(|cell| is_near(&cell).then(|| row_of(cell))).collect(),
            focus: Some((boid, 1.0)),
            arrays: vec![self.boids("The sorted copy", &self.reordered, Vec::new()), self.table()],
            links: self.first_boids(near()),
        }
    }
}
