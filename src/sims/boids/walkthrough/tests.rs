//! What the walkthrough shows, against a sort on the CPU.

use super::*;
use crate::gpu::testing::{count_waits, own_gpu};
use crate::sims::walkthrough::ArrayView;

fn row(array: &ArrayView, name: &str) -> Vec<u32> {
    array.rows.iter().find(|row| row.name == name).expect(name).values.clone()
}

fn order(array: &ArrayView) -> Vec<usize> {
    array.things.clone().unwrap().1
}

#[test]
fn every_stage_shows_what_a_stable_sort_on_the_cpu_gives() {
    let gpu = own_gpu(true);
    for seed in 0..12 {
        let (waits, mut recording) = count_waits(|| run(&gpu, seed).unwrap());
        gpu.wait(None).unwrap();
        let shown = recording.take().unwrap().unwrap();
        let [flock, keys, first_pass, second_pass, starts, reorder, search] = &shown.stages[..] else { panic!() };
        let key = |boid: &usize| {
            let position = shown.things[*boid].position;
            256 * position.y as u32 + position.x as u32
        };
        let mut sorted: Vec<usize> = (0..30).collect();
        assert_eq!((waits, order(&flock.arrays[0])), (0, sorted.clone()));
        assert_eq!(row(&keys.arrays[0], "Key"), Vec::from_iter(sorted.iter().map(key)));

        for (stage, digit_name, shift) in [(first_pass, "Column", 0), (second_pass, "Row", 8)] {
            let (before, digit) = (sorted.clone(), |boid: &usize| key(boid) >> shift & 255);
            sorted.sort_by_key(digit);
            assert_eq!([order(&stage.arrays[0]), order(&stage.arrays[1])], [before.clone(), sorted.clone()]);
            assert_eq!(row(&stage.arrays[1], "Key"), Vec::from_iter(sorted.iter().map(key)));
            assert_eq!(row(&stage.arrays[1], digit_name), Vec::from_iter(sorted.iter().map(digit)));
            assert!(stage.links.len() == 30 && stage.links.iter().all(|&[from, to]| before[from] == sorted[to]));
        }

        let table = &starts.arrays[1];
        let boids_before = |cell: u32| sorted.partition_point(|boid| key(boid) < cell) as u32;
        let cells = || (0..4).flat_map(|row| (0..6).map(move |column| 256 * row + column));
        assert_eq!(table.index.values, Vec::from_iter(cells()));
        assert_eq!(row(table, "Start"), Vec::from_iter(cells().map(boids_before)));
        assert_eq!(row(table, "End"), Vec::from_iter(cells().map(|cell| boids_before(cell + 1))));
        assert_eq!(order(&reorder.arrays[1]), sorted);

        let (boid, radius) = search.focus.unwrap();
        let is_tested = |other: &usize| search.colours[shown.cell_of(*other)].is_some();
        let is_in_sight = |other: &usize| shown.things[*other].position.distance(shown.things[boid].position) < radius;
        assert!((0..30).filter(is_in_sight).all(|other| is_tested(&other)));
        let candidates = (0..30).filter(is_tested).count() - 1;
        assert!(search.explanation.contains(&format!("at most {candidates} boids")), "{}", search.explanation);
    }
}
