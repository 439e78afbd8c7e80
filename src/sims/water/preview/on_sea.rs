//! A rising sea, a tsunami and storm waves, each fitted to a terrain.

use std::collections::VecDeque;

use glam::DVec2;

use super::drainage::Drainage;
use super::scenario::{GRAVITY, Plan, gauge, two_digits};
use super::site::{Site, range};
use crate::formats::terrain::EARTH_RADIUS;
use crate::sims::shallow::solver::method::SIDE_NAMES;
use crate::sims::shallow::solver::waves::Medium;
use crate::words::{distance, rounded};

/// The sea rises by no more than this many metres, which is about what all of the world's ice would add.
const GREATEST_RISE: f64 = 60.0;
/// The rise is chosen to flood this share of the land, and must flood at least a fiftieth as much.
const FLOODED_SHARE: f64 = 0.15;
/// A tsunami needs a sea that covers this share of the model, and that is this many cells from any land somewhere.
const LEAST_SEA: f64 = 0.05;
const LEAST_CELLS_OFFSHORE: f64 = 3.0;
/// The width of the fault of a great earthquake, in metres.
const WIDEST_FAULT: f64 = 100_000.0;
/// The periods of a storm's waves in seconds, from the usual to the longest.
const STORM_PERIODS: [f64; 4] = [10.0, 12.0, 14.0, 16.0];
/// The cells in a wavelength at each size of a storm, and the most cells that its smallest size may have.
const STORM_SIZES: [(&str, f64); 3] = [("low", 16.0), ("medium", 24.0), ("high", 40.0)];
const MOST_STORM_CELLS: f64 = 250_000.0;

/// Says why there is no sea, for a site that has none.
fn no_sea(site: &Site) -> String {
    let [lowest, _] = range(site.land().map(|cell| site.terrain.heights[cell]));
    let is_at_level = |&cell: &usize| site.height(cell) == site.level();
    if site.land().filter(is_at_level).count() as f64 > LEAST_SEA * site.grid.cells() as f64 {
        "This file gives the sea's surface and not its bed, so waves have no water to travel in. Open a grid that has depths, such as GEBCO or ETOPO.".to_owned()
    } else {
        format!(
            "There is too little sea here: the land starts at {} m. For a lake, set initial.level to the height of its surface.",
            rounded(lowest)
        )
    }
}

pub(super) fn rising_sea(site: &Site) -> Result<Plan, String> {
    let edge = site.sides().concat().into_iter().filter(|&cell| !site.is_outside(cell));
    let drainage = Drainage::towards(site, edge);
    // How far the sea must rise to flood each cell of the land.
    let mut rises: Vec<f64> = site.land().map(|cell| drainage.spill_level[cell] - site.level()).collect();
    rises.retain(|&rise| rise > 0.0);
    rises.sort_by(f64::total_cmp);
    let rise_to_flood = |share: f64| rises.get((share * rises.len() as f64) as usize).copied();
    let Some((least, wanted)) = rise_to_flood(FLOODED_SHARE / 50.0).zip(rise_to_flood(FLOODED_SHARE)) else {
        return Err("There is no land here above the sea for it to flood. Widen the crop.".to_owned());
    };
    if least >= GREATEST_RISE {
        return Err(format!(
            "The sea cannot reach this land, even if it rises by {GREATEST_RISE} m. Choose a terrain that has a low coast."
        ));
    }
    let rise = two_digits((1.1 * wanted).min(GREATEST_RISE));
    // The flood should keep up with the rise. A deep sea has short time steps, which limit how long that may take.
    let crossing = |depth: f64| site.length() / (GRAVITY * depth).sqrt();
    let rise_time = two_digits((3.0 * crossing(rise)).min(12.0 * crossing(site.deepest() + rise)));

    let flooded = site.land().filter(|&cell| drainage.spill_level[cell] < site.level() + 0.5 * rise);
    let middle = 0.5 * site.grid.extent();
    let watched = flooded.min_by(|&a, &b| site.place(a).distance(middle).total_cmp(&site.place(b).distance(middle)));
    let gauge = watched.map(|cell| gauge(site, "Shore", cell, "depth")).unwrap_or_default();
    Ok(Plan {
        description: format!(
            "The sea rises steadily by {rise} m, far faster than a real one. See which land it takes first."
        ),
        duration: 1.5 * rise_time,
        watching_time: 30.0,
        controls: "boundary.sea_rise view.show view.exaggeration".to_owned(),
        keys: format!("rain = 0\nboundary.sea_rise = {rise}\nboundary.sea_rise_time = {rise_time}\n{gauge}"),
        ..Plan::default()
    })
}

/// For each cell of the sea, about the nearest cell of its shore, islets aside. A sea that has no shore gives none.
fn nearest_shore(site: &Site) -> Vec<Option<usize>> {
    let is_mainland = site.mainland();
    let is_shore = |&cell: &usize| site.neighbours(cell).any(|next| is_mainland[next]);
    let (mut nearest, mut front): (_, VecDeque<usize>) =
        (vec![None; site.grid.cells()], site.sea().filter(is_shore).collect());
    front.iter().for_each(|&cell| nearest[cell] = Some(cell));
    while let Some(cell) = front.pop_front() {
        for next in site.neighbours(cell).filter(|&next| site.is_sea[next]) {
            let distance = |shore: Option<usize>| {
                shore.map_or(f64::INFINITY, |shore| site.place(next).distance_squared(site.place(shore)))
            };
            if distance(nearest[cell]) < distance(nearest[next]) {
                nearest[next] = nearest[cell];
                front.push_back(next);
            }
        }
    }
    nearest
}

pub(super) fn tsunami(site: &Site) -> Result<Plan, String> {
    let (nearest, extent) = (nearest_shore(site), site.grid.extent());
    let to_shore = |cell: usize| nearest[cell].map(|shore| site.place(shore) - site.place(cell));
    let offshore = |cell: usize| to_shore(cell).map_or(site.length(), DVec2::length);
    // The fault goes where there is room for it, and deep water, which in an ocean is often a trench. It may lie closer to the edge than to the land.
    let room = |cell: usize| {
        let to_edge = site.place(cell).min(extent - site.place(cell));
        offshore(cell).min(2.0 * if site.grid.size.y == 1 { to_edge.x } else { to_edge.min_element() })
    };
    let enough_room = (2.0 * WIDEST_FAULT).max(10.0 * site.cell_length());
    let merit = |cell: usize| room(cell).min(enough_room) * site.depth(cell).powf(0.25);
    let source = site.sea().max_by(|&a, &b| merit(a).total_cmp(&merit(b)));
    let source = source.filter(|_| site.share_of_sea() >= LEAST_SEA).ok_or_else(|| no_sea(site))?;
    if room(source) < LEAST_CELLS_OFFSHORE * site.cell_length() {
        return Err("The sea here is too narrow for a tsunami to travel. Crop the terrain to a part with open water."
            .to_owned());
    }

    // The fault lies along the coast and dips towards it, as where one plate sinks under another.
    let landward = to_shore(source).map_or(DVec2::X, DVec2::normalize);
    let width = two_digits((0.6 * room(source)).min(WIDEST_FAULT.max(5.0 * site.cell_length())));
    let (along, fault_length) = (landward.perp(), two_digits(3.0 * width));
    let strike = along.x.atan2(along.y).to_degrees().round();
    let top = site.place(source) - 0.4 * width * landward;
    let [x, y] = site.grid.anywhere(top);
    let (slip, depth) = (two_digits((0.7 * site.depth(source)).min(20.0)), two_digits(0.12 * width));
    let fault = format!(
        "[[fault]]\nx = {x}\ny = {y}\nlength = {fault_length}\nwidth = {width}\ndepth = {depth}\nstrike = {strike}\ndip = 25\nslip = {slip}\n"
    );
    let corner = |(sideways, down): (f64, f64)| {
        site.grid.anywhere(top + sideways * fault_length * along + down * width * landward)
    };

    let depths: Vec<f64> = site.sea().map(|cell| site.depth(cell)).collect();
    let speed = depths.iter().map(|depth| (GRAVITY * depth).sqrt()).sum::<f64>() / depths.len() as f64;
    // A gauge that stands a little way out is wet at every size of the scene.
    let is_near_shore = |&cell: &usize| (1.5..3.0).contains(&(offshore(cell) / site.cell_length()));
    let from_source = |cell: usize| site.place(cell).distance(site.place(source));
    let coast = site.sea().filter(is_near_shore).min_by(|&a, &b| from_source(a).total_cmp(&from_source(b)));
    let gauge = coast.map(|cell| gauge(site, "Coast", cell, "level")).unwrap_or_default();
    // In the landscape, a wave that is tiny beside the sea's depth or its width cannot be seen. A globe
    // shows it anyway.
    let is_too_low = slip < 0.1 * site.depth(source) || slip < 3e-4 * site.length();
    let DVec2 { x: towards_x, y: towards_y } = site.place(source).lerp(0.5 * extent, 0.4).round();
    let view = match (site.terrain.is_on_sphere, is_too_low) {
        // Only a very wide grid reaches round to where the globe would hide the fault.
        (true, _) if site.length() > EARTH_RADIUS => format!("camera.map = [{towards_x}, {towards_y}, 1]\n"),
        (false, true) => "view.show = \"level\"\n".to_owned(),
        _ => String::new(),
    };
    Ok(Plan {
        description: format!(
            "A made-up fault, {} long, slips by {slip} m and heaves up the sea bed. Watch the wave slow down and grow as it nears the land.",
            distance(fault_length)
        ),
        duration: (3.0 * offshore(source)).clamp(0.5 * site.length(), site.length()) / speed * 1.5,
        watching_time: 25.0,
        controls: "view.show manning view.exaggeration build".to_owned(),
        keys: format!("rain = 0\nmanning = 0.025\ncourant = 0.45\n{view}{fault}{gauge}"),
        line: [(-0.5, 0.0), (0.5, 0.0), (0.5, 0.9), (-0.5, 0.9), (-0.5, 0.0)].map(corner).into(),
        facing: Some(landward),
        ..Plan::default()
    })
}

pub(super) fn storm_waves(site: &Site) -> Result<Plan, String> {
    if site.share_of_sea() < LEAST_SEA {
        return Err(no_sea(site));
    }
    // The share of each side that is under water, and the mean depth there.
    let sides = site.sides().map(|cells| {
        let wet = cells.iter().filter(|&&cell| site.is_sea[cell]).count() as f64;
        (wet / cells.len() as f64, cells.iter().map(|&cell| site.depth(cell)).sum::<f64>() / wet.max(1.0))
    });
    let openness = |side: usize| sides[side].0.powi(2) * sides[side].1;
    let is_open = |&side: &usize| sides[side].0 >= 0.5 && site.terrain.size[side / 2] > 2;
    let side = (0..4).filter(is_open).max_by(|&a, &b| openness(a).total_cmp(&openness(b))).ok_or(
        "Storm waves come in from one side, and no side of this terrain is mostly sea. Crop it so that one side lies in open water.",
    )?;

    let (extent, depth) = (site.grid.extent(), sides[side].1);
    let medium = Medium { gravity: GRAVITY, depth, is_dispersive: true };
    let fitting = medium.period(extent[side / 2] / 6.0);
    // Resampling keeps the shape of the cells, so their longer side decides.
    let cells_for = |period: f64, in_a_wave: f64| {
        site.grid.size.as_dvec2() * site.cell_length() * in_a_wave / medium.wavelength(period)
    };
    let is_affordable = |&period: &f64| cells_for(period, STORM_SIZES[0].1).element_product() <= MOST_STORM_CELLS;
    let longest = medium.wavelength(STORM_PERIODS[3]);
    let period = STORM_PERIODS.into_iter().map(|period| two_digits(period.min(fitting))).find(is_affordable).ok_or_else(|| {
        format!(
            "Storm waves are at most {} long here, which is too short to follow across so large an area. Crop it to about {} by {1} or less, at the coast.",
            distance(two_digits(longest)),
            distance(two_digits(0.8 * MOST_STORM_CELLS.sqrt() * longest / STORM_SIZES[0].1))
        )
    })?;
    let wavelength = medium.wavelength(period);
    if site.deepest() > 2.0 * wavelength {
        return Err(format!(
            "The sea here is up to {} deep, which is too deep for waves {} long to be computed well. Crop it to the shallow water near the coast.",
            distance(site.deepest()),
            distance(wavelength)
        ));
    }

    let (name, height) = (SIDE_NAMES[side], two_digits((0.25 * depth).min(0.03 * wavelength).min(5.0)));
    // The waves run along two walls, which keep their crests straight, and leave through the far side.
    let boundary = |other: usize| match other {
        _ if other == side => {
            format!("boundary.{name}.waves = {{ spectrum = \"jonswap\", height = {height}, period = {period} }}\n")
        }
        _ if other == side ^ 1 => String::new(),
        _ => format!("boundary.{} = \"wall\"\n", SIDE_NAMES[other]),
    };
    let boundaries: String = (0..4).map(boundary).collect();
    let inward = [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y][side];
    let middle = 0.5 * extent - 0.49 * extent * inward;
    let duration = (2.5 * extent[side / 2] / medium.celerity(wavelength)).max(15.0 * period);
    Ok(Plan {
        description: format!(
            "Waves {height} m high, with a period of {period} s, roll in from the {name}. Watch them bend, steepen and break where the water is shallow."
        ),
        duration,
        watching_time: (2.0 * duration / period).min(90.0),
        controls: format!("boundary.{name}.waves.height boundary.{name}.waves.period view.show view.exaggeration"),
        keys: format!("rain = 0\nmanning = 0.02\ndispersion = true\n{boundaries}"),
        sizes: STORM_SIZES
            .map(|(name, in_a_wave)| (name, cells_for(period, in_a_wave).max_element().ceil() as u32))
            .into(),
        line: [-0.5, 0.5].map(|share| site.grid.anywhere(middle + share * extent * inward.perp())).into(),
        facing: Some(inward),
    })
}
