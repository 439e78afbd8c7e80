//! The plain f64 twin of one step. Every boid looks at every other, in the order of the textbook.

use std::f64::consts::{PI, TAU};

use glam::{DVec3, dvec3, uvec3};

use super::Setup;
use super::params::{Edges, Params};
use super::uniforms::{Boid, Surroundings, axes};
use crate::random::random;

/// A distance this near to a threshold can fall either way in f32.
const DOUBT: f64 = 5e-5;

/// One boid after a step.
#[derive(Debug)]
pub(super) struct Outcome {
    pub(super) position: DVec3,
    pub(super) velocity: DVec3,
    pub(super) neighbours: u32,
    /// Whether f32 could decide differently, because a neighbour lay exactly at a radius or the boid lay exactly on a
    /// face.
    pub(super) doubtful: bool,
}

pub(super) fn step(setup: &Setup, surroundings: &Surroundings, boids: &[Boid], index: usize) -> Outcome {
    let params = &setup.params;
    let half_width = f64::from(params.half_width);
    let (position, velocity) = (boids[index].position.as_dvec3(), boids[index].velocity.as_dvec3());
    let (neighbours, mut doubtful) = neighbours(params, boids, index);
    let [cohesion, separation, alignment] = steering(params, &neighbours);
    let steered = velocity + cohesion + separation + alignment;

    let steered = (steered + outside_forces(setup, surroundings, position)) * axes(params).as_dvec3();
    let velocity = limited(params, steered, random(uvec3(boids[index].id, params.seed, surroundings.step)));
    let mut position = position + params.dt * velocity;
    for (centre, radius) in balls(setup) {
        if position.distance(centre) < radius {
            position = centre + radius * (position - centre).normalize();
        }
    }
    let near_face = position.abs().to_array().map(|coordinate| (coordinate - half_width).abs() < DOUBT);
    doubtful |= (0..3).any(|axis| near_face[axis] && velocity[axis] != 0.0);
    let (position, velocity) = meet_faces(params, position, velocity);
    Outcome { position, velocity, neighbours: neighbours.len() as u32, doubtful }
}

/// Another boid, as one boid sees it.
pub(super) struct Other {
    id: u32,
    pub(super) offset: DVec3,
    velocity: DVec3,
    is_in_view: bool,
    /// Whether f32 could put it on the other side of the edge of the view, or in another periodic image.
    is_doubtful: bool,
}

/// The radii of cohesion, separation and alignment. Of the nearest neighbours, only separation leaves any out.
fn radii(params: &Params) -> [f64; 3] {
    match params.nearest() {
        None => [params.cohesion_radius, params.separation_radius, params.alignment_radius].map(f64::from),
        Some(_) => [f64::INFINITY, params.separation_radius.into(), f64::INFINITY],
    }
}

/// The boids that one boid attends to, and whether f32 could decide differently.
pub(super) fn neighbours(params: &Params, boids: &[Boid], index: usize) -> (Vec<Other>, bool) {
    let half_width = f64::from(params.half_width);
    let (position, velocity) = (boids[index].position.as_dvec3(), boids[index].velocity.as_dvec3());
    let half_view = f64::from(params.field_of_view).to_radians() / 2.0;
    let radii = radii(params);
    let sight = radii.into_iter().fold(0.0, f64::max);

    let mut others = Vec::new();
    for (_, other) in boids.iter().enumerate().filter(|(other, _)| *other != index) {
        let mut offset = other.position.as_dvec3() - position;
        if params.edges == Edges::Wrap {
            offset -= 2.0 * half_width * (offset / (2.0 * half_width)).round();
        }
        let distance = offset.length();
        if distance > sight + DOUBT {
            continue;
        }
        let mut is_doubtful = radii.iter().any(|&radius| radius > 0.0 && (distance - radius).abs() < DOUBT);
        is_doubtful |= params.edges == Edges::Wrap && offset.abs().max_element() > half_width - DOUBT;
        let mut is_in_view = distance < sight;
        if half_view < PI && velocity != DVec3::ZERO && distance > 0.0 {
            let angle = offset.angle_between(velocity);
            is_doubtful |= (angle - half_view).abs() * distance < DOUBT;
            is_in_view &= angle <= half_view;
        }
        others.push(Other { id: other.id, offset, velocity: other.velocity.as_dvec3(), is_in_view, is_doubtful });
    }
    if let Some(nearest) = params.nearest() {
        return nearest_neighbours(others, nearest as usize);
    }
    let doubtful = others.iter().any(|other| other.is_doubtful);
    others.retain(|other| other.is_in_view);
    (others, doubtful)
}

/// The `nearest` nearest boids in view, and whether f32 could decide differently. An exact tie is not in doubt: it goes
/// to the lower id.
fn nearest_neighbours(mut others: Vec<Other>, nearest: usize) -> (Vec<Other>, bool) {
    let mut in_view: Vec<f64> =
        others.iter().filter(|other| other.is_in_view).map(|other| other.offset.length()).collect();
    let farthest = if in_view.len() < nearest {
        f64::INFINITY
    } else {
        *in_view.select_nth_unstable_by(nearest - 1, f64::total_cmp).1
    };
    others.retain(|other| other.offset.length() < farthest + DOUBT);
    let mut doubtful = others.iter().any(|other| other.is_doubtful);
    others.retain(|other| other.is_in_view);
    let is_nearly_tied = |other: &Other| other.offset.length() != farthest && other.offset.length() > farthest - DOUBT;
    doubtful |= others.len() > nearest && others.iter().any(is_nearly_tied);
    others.sort_by(|one, other| one.offset.length().total_cmp(&other.offset.length()).then(one.id.cmp(&other.id)));
    others.truncate(nearest);
    (others, doubtful)
}

/// What cohesion, separation and alignment add to the velocity of a boid that has these neighbours.
pub(super) fn steering(params: &Params, neighbours: &[Other]) -> [DVec3; 3] {
    let radii = radii(params);
    let terms = |rule: usize, term: fn(&Other) -> DVec3| -> Vec<DVec3> {
        neighbours.iter().filter(|other| other.offset.length() < radii[rule]).map(term).collect()
    };
    let sum = |terms: &[DVec3]| terms.iter().sum::<DVec3>();
    let mean = |terms: &[DVec3]| sum(terms) / terms.len().max(1) as f64;
    [
        f64::from(params.cohesion_weight) * mean(&terms(0, |other| other.offset)),
        f64::from(params.separation_weight) * sum(&terms(1, |other| -other.offset)),
        f64::from(params.alignment_weight) * mean(&terms(2, |other| other.velocity)),
    ]
}

fn balls(setup: &Setup) -> impl Iterator<Item = (DVec3, f64)> {
    setup
        .obstacles
        .iter()
        .map(|ball| ((glam::vec3(ball.x, ball.y, ball.z) * axes(&setup.params)).as_dvec3(), ball.radius.into()))
}

/// The steering that does not come from neighbours. It is zero in the classic model.
fn outside_forces(setup: &Setup, surroundings: &Surroundings, position: DVec3) -> DVec3 {
    let params = &setup.params;
    let half_width = f64::from(params.half_width);
    let bend = |radius: f64| params.dt * f64::from(params.max_speed).powi(2) / radius;
    let repel = |away: DVec3, inner: f64, outer: f64| {
        away.normalize_or_zero() * ((outer - away.length()) / (outer - inner)).clamp(0.0, 1.0)
    };

    let squash = dvec3(1.0, 1.0, params.roost_flatness.into());
    let roost =
        f64::from(params.roost_wander) * surroundings.roost_phases.as_dvec3().map(f64::sin) * axes(params).as_dvec3();
    let to_roost = roost - position / half_width * squash;
    let mut force = bend(half_width) * f64::from(params.roost_pull) * to_roost.length() * to_roost;

    let [x, y, z] =
        (TAU / f64::from(params.gust_size) * position / half_width + surroundings.gust_phases.as_dvec3()).to_array();
    force += bend(half_width)
        * f64::from(params.gust_strength)
        * dvec3(z.sin() + y.cos(), x.sin() + z.cos(), y.sin() + x.cos());

    if params.edges == Edges::Turn {
        let margin = 0.2 * half_width;
        force -= 4.0
            * bend(margin)
            * position
                .map(|coordinate| coordinate.signum() * (coordinate.abs() - half_width + margin).max(0.0) / margin);
    }
    for (centre, radius) in balls(setup) {
        force += 4.0 * bend(0.6 * radius) * repel(position - centre, radius, 1.6 * radius);
    }
    for predator in &surroundings.predators[..params.predators as usize] {
        force += f64::from(params.predator_weight)
            * repel(position - predator.position.as_dvec3(), 0.0, params.predator_radius.into());
    }
    if let Some(lure) = setup.lure {
        let (away, radius) = (position - lure.point.as_dvec3(), f64::from(lure.radius));
        force +=
            bend(radius) * f64::from(lure.fright) * repel(away.reject_from(lure.direction.as_dvec3()), 0.0, radius);
        force -= bend(radius) * f64::from(lure.attraction) * away / away.length().max(radius);
    }
    force
}

/// Adds the noise, and keeps the speed within its limits.
fn limited(params: &Params, velocity: DVec3, dice: DVec3) -> DVec3 {
    let bearing = TAU * dice.z - PI;
    let heading = velocity.normalize_or(dvec3(bearing.cos(), bearing.sin(), 0.0));
    let side = if heading.z.abs() > 0.999 { DVec3::X } else { DVec3::Z }.cross(heading).normalize();
    let widest = f64::from(params.noise) * PI;
    // Equal areas of the sphere's cap have equal ranges of the cosine.
    let (angle, spin) = if params.flat {
        (widest * (2.0 * dice.x - 1.0), 0.0)
    } else {
        ((1.0 - dice.x * (1.0 - widest.cos())).acos(), TAU * dice.y - PI)
    };
    let turned = angle.cos() * heading + angle.sin() * (spin.cos() * side + spin.sin() * heading.cross(side));
    turned * velocity.length().max(params.min_speed.into()).min(params.max_speed.into())
}

fn meet_faces(params: &Params, mut position: DVec3, mut velocity: DVec3) -> (DVec3, DVec3) {
    let half_width = f64::from(params.half_width);
    for axis in 0..3 {
        let (coordinate, side) = (position[axis], position[axis].signum());
        if coordinate.abs() > half_width {
            match params.edges {
                Edges::Teleport => position[axis] = -side * half_width,
                Edges::Wrap => position[axis] = (coordinate + half_width).rem_euclid(2.0 * half_width) - half_width,
                Edges::Turn => (position[axis], velocity[axis]) = (side * half_width, -side * velocity[axis].abs()),
            }
        }
    }
    (position, velocity)
}

/// Where a predator is after a step, and its velocity, given where it last saw its quarry.
pub(super) fn chase(params: &Params, position: DVec3, velocity: DVec3, sighting: DVec3) -> (DVec3, DVec3) {
    let speed = f64::from(params.predator_speed * params.max_speed);
    let steering =
        params.dt * speed * speed / f64::from(params.predator_radius) * (sighting - position).normalize_or_zero();
    let velocity = speed * ((velocity + steering) * axes(params).as_dvec3()).normalize_or_zero();
    (position + params.dt * velocity, velocity)
}

/// How far the phases of the roost and of the gusts turn in a step.
pub(super) fn phase_changes(params: &Params) -> [DVec3; 2] {
    let progress = params.dt * f64::from(params.max_speed / params.half_width);
    [dvec3(0.53, 0.37, 0.71), dvec3(0.61, -0.83, 0.47)].map(|rates| progress * rates)
}

/// Where a boid starts in the classic start, which fills the cube.
pub(super) fn first_position(params: &Params, id: u32) -> DVec3 {
    f64::from(params.half_width) * (2.0 * random(uvec3(id, params.seed, 0xffff_fff0)) - 1.0)
}

/// Polarization and milling.
pub(super) fn order(boids: &[Boid]) -> [f64; 2] {
    let mean = |term: &dyn Fn(&Boid) -> DVec3| boids.iter().map(term).sum::<DVec3>() / boids.len() as f64;
    let centre = mean(&|boid| boid.position.as_dvec3());
    let spin = |boid: &Boid| (boid.position.as_dvec3() - centre).cross(boid.velocity.as_dvec3()).normalize_or_zero();
    [mean(&|boid| boid.velocity.as_dvec3().normalize_or_zero()).length(), mean(&spin).length()]
}
