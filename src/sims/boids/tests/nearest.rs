//! The nearest-neighbour rule and the count of groups, beyond the cases of `shoal check`.

use glam::vec3;

use super::*;
use crate::sims::boids::check::clump_and_stragglers;

const NEAREST: &str = "neighbours.rule=nearest";

/// Boids at rest at these places along x.
fn in_a_line(gpu: &Gpu, keys: &str, places: &[f32]) -> Boids {
    let boids: Vec<Boid> =
        (0..).zip(places).map(|(id, &x)| Boid { position: vec3(x, 0.0, 0.0), id, ..Boid::default() }).collect();
    Boids::start(gpu, &mut scene(keys), Some(boids)).unwrap()
}

#[test]
fn a_straggler_steers_by_its_nearest_neighbours_however_far_away_they_are() {
    let places = [-90.0, -10.0, 0.0, 80.0];
    for (keys, expected) in [("", 0.0), (&*format!("{NEAREST} neighbours.count=2"), 0.01 * 85.0)] {
        let mut boids = in_a_line(&gpu(), keys, &places);
        boids.take_steps(1).unwrap();
        assert!(boids.boids().unwrap()[0].velocity.abs_diff_eq(expected * Vec3::X, 1e-6), "{keys}");
    }
}

#[test]
fn the_first_radius_changes_the_work_and_not_the_flock() {
    let [narrow, wide] = [2.0, 30.0].map(|radius| {
        let keys = format!("{NEAREST} count=211 half_width=120 neighbours.first_radius={radius}");
        let mut boids = placed(&gpu(), &keys, clump_and_stragglers);
        let measured = boids.measured().unwrap();
        boids.take_steps(1).unwrap();
        (measured, boids.boids().unwrap())
    });
    assert_eq!([narrow.0[2], wide.0[2]], [7.0; 2]);
    assert!(narrow.0[3] < 0.5 * wide.0[3], "{:?} and {:?}", narrow.0, wide.0);
    assert!(narrow.1.iter().zip(&wide.1).all(|(one, other)| one.velocity.abs_diff_eq(other.velocity, 1e-6)));
}

#[test]
fn a_flock_too_large_for_the_loop_cap_is_refused() {
    let capped = gpu().with_loop_cap(10);
    let error = Boids::start(&capped, &mut scene(&format!("{NEAREST} count=641")), None).err().unwrap();
    assert!(error.to_string().contains("largest count that works is 640"), "{error}");
}

#[test]
fn groups_are_chains_of_near_boids() {
    let places = [-99.0, 0.0, 50.0, 8.0, 4.0, 12.0, 53.0, 98.0, 16.0, 20.0];
    for (keys, expected) in
        [("groups.gap=5", [4.0, 4.0]), ("groups.gap=5 edges=wrap", [3.0, 4.0]), ("groups.gap=3.5", [9.0, 10.0])]
    {
        assert_eq!(in_a_line(&gpu(), keys, &places).measured().unwrap()[4..], expected, "{keys}");
    }
    assert_eq!(in_a_line(&gpu(), "", &places).measured().unwrap().len(), 4);
    let error = Boids::start(&gpu(), &mut scene("groups.gap=5 count=5001"), None).err().unwrap();
    assert!(error.to_string().contains("groups.gap = 0"), "{error}");
}
