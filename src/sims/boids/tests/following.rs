//! The arrows of the three rules, the inspection of nearest neighbours, and the ride.

use glam::{Vec2, vec2, vec3};

use super::picture::{draw, fact};
use super::*;
use crate::render::Camera;
use crate::sims::boids::check::clump_and_stragglers;

const SIZE: Vec2 = vec2(333.0, 201.0);
const CAMERA: Camera = Camera { centre: Vec3::ZERO, yaw: 1.0, pitch: 0.3, distance: 40.0, aspect: 1.0 };

fn viewport(gpu: &Gpu) -> Viewport {
    Viewport::new(gpu, SIZE.as_uvec2().to_array(), CAMERA).unwrap()
}

/// Clicks a boid from so near that no other can be in the way.
fn follow(boids: &mut Boids, viewport: &mut Viewport, boid: &Boid) -> Inspection {
    boids.probe(None).unwrap();
    boids.probe(Some(Ray { origin: boid.position - 0.01 * Vec3::X, direction: Vec3::X, focus: 0.01 })).unwrap();
    draw(boids, viewport);
    let inspection = draw(boids, viewport).unwrap();
    assert_eq!(inspection.centre, boid.position);
    inspection
}

#[test]
fn the_inspector_agrees_with_the_search_for_nearest_neighbours_and_with_the_twin() {
    let gpu = portable_gpu();
    let mut viewport = viewport(&gpu);
    for keys in ["", "search=naive", "search=scattered edges=wrap field_of_view=200"] {
        let keys = format!("neighbours.rule=nearest count=211 half_width=120 view.size=0.01 {keys}");
        let mut boids = placed(&gpu, &keys, clump_and_stragglers);
        boids.measured().unwrap();
        let (state, tallies) = (boids.boids().unwrap(), boids.tallies().unwrap());
        let mut outwards = state.clone();
        outwards.sort_by(|one, other| one.position.length().total_cmp(&other.position.length()));
        let mut radii = std::collections::BTreeSet::new();
        for boid in [0, 170, 185, 200, 210].map(|place| &outwards[place]) {
            let (inspection, tally) = (follow(&mut boids, &mut viewport, boid), tallies[boid.id as usize]);
            assert_eq!(fact(&inspection, "True neighbours"), tally.neighbours.to_string(), "{keys}");
            assert_eq!(fact(&inspection, "Candidates examined"), tally.candidates.to_string(), "{keys}");
            let (neighbours, _) = reference::neighbours(&boids.setup.params, &state, boid.id as usize);
            let farthest = neighbours.last().unwrap().offset.length();
            assert_eq!(fact(&inspection, "Farthest neighbour"), format!("{farthest:.1}"), "{keys}");
            radii.extend(
                inspection.facts.into_iter().filter(|fact| fact.label == "Search radius").map(|fact| fact.value),
            );
        }
        assert!(keys.contains("naive") || (radii.len() >= 3 && radii.contains("Whole flock")), "{keys}: {radii:?}");
    }
}

#[test]
fn the_three_arrows_add_up_to_the_next_step_and_are_drawn_where_they_are_labelled() {
    let gpu = gpu();
    let mut viewport = viewport(&gpu);
    let weights = "cohesion.weight=0.2 separation.weight=0.05 alignment.weight=0.8 max_speed=100";
    for keys in ["", "cohesion.radius=7 field_of_view=250", "neighbours.rule=nearest"] {
        let mut boids =
            placed(&gpu, &format!("count=401 half_width=10 view.size=0.01 {weights} {keys}"), |dice| 9.0 * dice);
        let state = boids.boids().unwrap();
        let inspection = follow(&mut boids, &mut viewport, &state[5]);
        let (neighbours, _) = reference::neighbours(&boids.setup.params, &state, 5);
        let expected = reference::steering(&boids.setup.params, &neighbours).map(|change| change.as_vec3());
        let longest = expected.map(Vec3::length).into_iter().fold(0.0, f32::max);
        let marks = boids.marks();
        for (name, change) in ["Cohesion", "Separation", "Alignment"].into_iter().zip(expected) {
            let size: f32 = fact(&inspection, name).parse().unwrap();
            assert!(size > 0.0 && (size - change.length()).abs() < 1e-4, "{keys}: {name} is {size}, not {change}");
            let mark = marks.iter().find(|mark| mark.label == name).unwrap();
            let arrow = 0.3 * SIZE.y * CAMERA.distance / CAMERA.focal(SIZE) * change / longest;
            let on_screen = |point| CAMERA.project(point, SIZE).unwrap();
            assert!(on_screen(mark.points[1]).distance(on_screen(arrow)) < 0.1, "{keys}: {name}");
            let drawn = marks.iter().find(|other| other.colour == mark.colour && other.label.is_empty()).unwrap();
            for end in [Vec3::ZERO, arrow] {
                assert!(drawn.points.iter().any(|&point| on_screen(point).distance(on_screen(end)) < 0.1), "{name}");
            }
        }
        boids.take_steps(1).unwrap();
        let change = boids.boids().unwrap()[5].velocity - state[5].velocity;
        assert!(change.abs_diff_eq(expected.into_iter().sum(), 1e-5), "{keys}");
    }
}

#[test]
fn a_ride_chooses_a_boid_and_looks_the_way_that_it_flies() {
    let gpu = gpu();
    let mut viewport = viewport(&gpu);
    let velocity = vec3(-0.6, -0.8, 0.0);
    let rider = Boid { position: vec3(30.0, 0.0, 5.0), velocity, ..Boid::default() };
    let mut boids = Boids::start(&gpu, &mut scene("view.ride=true"), Some(vec![rider])).unwrap();
    draw(&mut boids, &mut viewport);
    assert_eq!(draw(&mut boids, &mut viewport).unwrap().title, "Boid 0");
    assert_eq!(viewport.camera, CAMERA);

    let through_middle = boids.view.as_ref().unwrap().as_drawn(CAMERA.ray(0.5 * SIZE, SIZE));
    assert!(through_middle.at(through_middle.focus).abs_diff_eq(rider.position, 1e-3), "{through_middle:?}");
    assert!(through_middle.direction.dot(velocity) > 0.95, "{through_middle:?}");

    boids.probe(None).unwrap();
    assert_eq!(draw(&mut boids, &mut viewport), None, "the user can get off");
}

#[test]
fn one_screenshot_of_a_ride_has_the_arrows_and_its_ruler_measures_round_the_rider() {
    let gpu = gpu();
    let mut playback = crate::Playback::new(&gpu, scene("view.ride=true count=401 half_width=10")).unwrap();
    crate::capture::screenshot(&gpu, &mut playback, &mut viewport(&gpu), 0.0).unwrap();
    assert!(playback.simulation().marks().iter().any(|mark| mark.label == "Cohesion"));

    let [drawn, measured] = playback.simulation().under(&CAMERA.ray(0.5 * SIZE, SIZE)).unwrap();
    let rider = playback.inspection().unwrap().unwrap().centre;
    assert!(drawn.abs_diff_eq(CAMERA.centre, 1e-3) && measured.abs_diff_eq(rider, 1e-3), "{measured} {rider}");
}
