//! What is drawn, and what the inspector counts.

use glam::{Vec2, vec2};

use super::*;
use crate::capture::screenshot;
use crate::playback::Playback;
use crate::render::Camera;
use crate::scene::Choices;

const SIZE: [u32; 2] = [333, 201];

pub(super) fn draw(boids: &mut Boids, viewport: &mut Viewport) -> Option<Inspection> {
    let gpu = boids.gpu.clone();
    let mut commands = Commands::new(&gpu);
    boids.draw(&mut commands, viewport, Moment { time: 0.0, lag: 0.0 }).unwrap();
    commands.submit();
    gpu.wait(None).unwrap();
    boids.inspection().unwrap()
}

pub(super) fn fact(inspection: &Inspection, label: &str) -> String {
    inspection.facts.iter().find(|fact| fact.label == label).expect(label).value.replace(',', "")
}

#[test]
fn the_inspector_counts_what_the_search_really_does() {
    let gpu = crate::gpu::testing::own_gpu(true);
    let mut viewport =
        Viewport::new(&gpu, SIZE, Camera { centre: Vec3::ZERO, yaw: 1.0, pitch: 0.3, distance: 40.0, aspect: 1.0 })
            .unwrap();
    for (keys, block) in [
        ("search=naive", 0),
        ("search=scattered", 27),
        ("cell_slices=1", 27),
        ("cell_slices=1 kernel=plain", 27),
        ("cell_width=2 cell_slices=1", 8),
        ("edges=wrap field_of_view=200", 27),
    ] {
        let mut boids = placed(&gpu, &format!("count=3000 half_width=15 view.size=0.01 {keys}"), |dice| 15.0 * dice);
        // A measurement sorts the flock, as it does in the window before anyone can click.
        boids.measured().unwrap();
        // The boid nearest to a corner, seen from outside that corner.
        let state = boids.boids().unwrap();
        let chosen = state.iter().max_by(|a, b| a.position.element_sum().total_cmp(&b.position.element_sum())).unwrap();
        let direction = -Vec3::ONE.normalize();
        boids.probe(Some(Ray { origin: chosen.position - 5.0 * direction, direction, focus: 5.0 })).unwrap();
        draw(&mut boids, &mut viewport);
        let inspection = draw(&mut boids, &mut viewport).expect(keys);

        boids.measured().unwrap();
        let tally = boids.tallies().unwrap()[chosen.id as usize];
        assert_eq!(
            (inspection.title.replace(',', ""), inspection.centre),
            (format!("Boid {}", chosen.id), chosen.position)
        );
        assert_eq!(fact(&inspection, "True neighbours"), tally.neighbours.to_string(), "{keys}");
        assert_eq!(fact(&inspection, "Candidates examined"), tally.candidates.to_string(), "{keys}");
        assert!(
            block == 0 || fact(&inspection, "Cells visited").ends_with(&format!(" of {block}")),
            "{keys}: {inspection:?}"
        );

        boids.probe(None).unwrap();
        boids.probe(Some(Ray { origin: Vec3::splat(50.0), direction: Vec3::Z, focus: 5.0 })).unwrap();
        draw(&mut boids, &mut viewport);
        assert_eq!(draw(&mut boids, &mut viewport), None, "a click on the sky follows nobody");
    }
}

#[test]
fn a_boid_is_drawn_where_it_is_as_a_splat_and_as_a_body() {
    let gpu = gpu();
    let size = vec2(SIZE[0] as f32, SIZE[1] as f32);
    for (body_size, creature) in
        [(2.0, "bird"), (4.0, "bird"), (16.0, "bird"), (40.0, "bird"), (16.0, "fish"), (40.0, "fish")]
    {
        let mut playback = Playback::new(
            &gpu,
            scene(&format!("count=1 view.edges=false view.size={body_size} view.creature={creature} camera.pitch=60")),
        )
        .unwrap();
        let mut viewport = Viewport::new(&gpu, SIZE, playback.opening_camera()).unwrap();
        playback.draw(&mut viewport, 0.0, None).unwrap();
        let picture = crate::capture::read_picture(&gpu, viewport.picture().texture()).unwrap();
        // At rest it is orange, and the night has hardly any red.
        let lit = (0..).zip(&picture.pixels).filter(|(_, pixel)| pixel[0] > pixel[2]);
        let places: Vec<Vec2> =
            lit.map(|(index, _)| vec2((index % SIZE[0]) as f32, (index / SIZE[0]) as f32) + 0.5).collect();
        assert!(!places.is_empty(), "{creature} of size {body_size}");

        let ray = viewport.camera.ray(places.iter().sum::<Vec2>() / places.len() as f32, size);
        let position = Vec3::from_slice(&playback.field("position").unwrap().values);
        let miss = (position - ray.origin).reject_from(ray.direction).length();
        assert!(miss < 1.5 + 0.25 * body_size, "{creature} of size {body_size} is drawn {miss} away");
    }
}

#[test]
fn the_edges_look_the_same_with_and_without_the_pass_for_bodies() {
    let gpu = gpu();
    let camera = Camera { centre: Vec3::splat(-15.0), yaw: 1.0, pitch: 0.3, distance: 30.0, aspect: 1.0 };
    // The boid is out of sight, so its size decides only which pass draws the edges.
    let [bare, alone, among_bodies] = ["view.edges=false", "view.size=0.01", "view.size=2"].map(|keys| {
        let mut boids = placed(&gpu, &format!("count=1 half_width=15 {keys}"), |_| Vec3::splat(15.0));
        let mut viewport = Viewport::new(&gpu, SIZE, camera).unwrap();
        draw(&mut boids, &mut viewport);
        crate::capture::read_picture(&gpu, viewport.picture().texture()).unwrap().pixels
    });
    let gap = |other: &[[u8; 4]]| alone.iter().zip(other).map(|(a, b)| u32::from(a[2].abs_diff(b[2]))).sum::<u32>();
    assert!(gap(&bare) > 10_000 && gap(&among_bodies) < gap(&bare) / 10, "{} of {}", gap(&among_bodies), gap(&bare));
}

#[test]
fn bodies_drawn_in_portions_are_those_drawn_at_once() {
    // The portions end in the middle of bodies, and take more than one workgroup to cut.
    let [at_once, in_portions] = [None, Some(3 * 31)].map(|vertices| {
        let gpu = gpu().with_pass_vertices(vertices);
        let mut playback = Playback::new(&gpu, scene("count=101 half_width=30 view.size=6")).unwrap();
        let mut viewport = Viewport::new(&gpu, SIZE, playback.opening_camera()).unwrap();
        screenshot(&gpu, &mut playback, &mut viewport, 0.0).unwrap().pixels
    });
    assert!(at_once.iter().filter(|pixel| pixel[0] > pixel[2]).count() > 500, "the bodies are orange");
    assert!(at_once == in_portions);
}

#[test]
fn each_colouring_gives_its_own_picture_and_drawing_changes_nothing() {
    let gpu = portable_gpu();
    let mut playback = Playback::new(&gpu, scene("count=2000 half_width=30 predators.count=1")).unwrap();
    playback.advance(20).unwrap();
    let before = playback.field("position").unwrap();
    let mut viewport = Viewport::new(&gpu, SIZE, playback.opening_camera()).unwrap();
    let mut pictures = Vec::new();
    for colour in params::Colour::CHOICES {
        playback.set("view.colour", colour.name).unwrap();
        assert_eq!(playback.simulation().legend().is_none(), colour.name == "natural");
        playback.draw(&mut viewport, 0.0, None).unwrap();
        let picture = crate::capture::read_picture(&gpu, viewport.picture().texture()).unwrap();
        assert!(!pictures.contains(&picture), "{}", colour.name);
        pictures.push(picture);
    }
    assert_ne!(pictures.pop(), screenshot(&gpu, &mut playback, &mut viewport, 0.0).ok(), "a screenshot has the legend");
    assert_eq!(playback.field("position").unwrap(), before);
}
