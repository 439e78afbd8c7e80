//! Rain and a river, each fitted to a terrain.

use super::drainage::Drainage;
use super::scenario::{Plan, gauge, two_digits};
use super::site::Site;
use crate::words::distance;

/// Land that is less than this share of the model is too little for anything to be seen on it.
const LEAST_LAND: f64 = 0.02;
/// Manning's n, as `bare-terrain.toml` sets it.
const ROUGHNESS: f64 = 0.04;
/// A river starts where this share of the land drains through one cell.
const HEADWATER: f64 = 0.005;
/// No river in flood is wider than this many metres.
const WIDEST_RIVER: f64 = 4000.0;
/// The fewest cells that a river runs through.
const SHORTEST_RIVER: usize = 8;

fn check_for_land(site: &Site) -> Result<(), String> {
    match 1.0 - site.share_of_sea() < LEAST_LAND {
        true => Err("There is almost no land here. Widen the crop, or set initial.level lower.".to_owned()),
        false => Ok(()),
    }
}

pub(super) fn rain(site: &Site) -> Result<Plan, String> {
    check_for_land(site)?;
    Ok(Plan {
        description:
            "Heavy rain, 100 mm an hour, falls on all of the land. Watch it gather into streams and fill the hollows."
                .to_owned(),
        // The time that a kinematic wave needs to cross a slope grows with this power of the slope's length.
        duration: 1800.0 * (site.length() / 1000.0).powf(0.6),
        watching_time: 30.0,
        controls: "rain manning view.show view.exaggeration".to_owned(),
        ..Plan::default()
    })
}

pub(super) fn river(site: &Site) -> Result<Plan, String> {
    check_for_land(site)?;
    if site.cell_length() > WIDEST_RIVER {
        return Err(format!(
            "Each cell would be {} across, which is wider than a river. Crop a smaller area, or open a finer grid.",
            distance(site.cell_length())
        ));
    }
    let is_outlet =
        |&cell: &usize| site.neighbours(cell).count() < 4 || site.neighbours(cell).any(|next| !site.is_land(next));
    let land = site.land().count();
    let drainage = Drainage::towards(site, site.land().filter(is_outlet).chain(site.sea()));
    let mut course = drainage.main_stream((HEADWATER * land as f64) as u32);
    course.retain(|&cell| site.is_land(cell));
    let fall = course.first().zip(course.last()).map_or(0.0, |(&top, &foot)| site.height(top) - site.height(foot));
    if course.len() < SHORTEST_RIVER || fall <= 0.0 {
        return Err(
            "There is no valley here that is long enough for a river. Widen the crop, or choose rain.".to_owned()
        );
    }

    // The greatest floods on record grow with about this power of the area that they drain, in square kilometres.
    let cell_area = site.grid.cell.element_product();
    let discharge = two_digits(40.0 * (land as f64 * cell_area / 1e6).powf(0.65));
    // Manning's formula, for a stream that is three cells wide.
    let (distance, per_metre) = (course.len() as f64 * cell_area.sqrt(), discharge / (3.0 * site.cell_length()));
    let speed = per_metre / (per_metre * ROUGHNESS / (fall / distance).sqrt()).powf(0.6);
    let hollows: f64 =
        course.iter().map(|&cell| 3.0 * cell_area * (drainage.spill_level[cell] - site.height(cell))).sum();
    let travel_time = distance / speed;

    let ([x, y], radius) = (site.coordinates(course[0]), two_digits(1.5 * site.cell_length()));
    let spring =
        format!("[[shape]]\nform = \"circle\"\ncentre = [{x}, {y}]\nradius = {radius}\ninflow = {discharge}\n");
    Ok(Plan {
        description: format!(
            "A flood of {discharge} m³/s runs down the main valley, from a spring near its head. Select the spring to move it or to change its flow."
        ),
        duration: 1.5 * (travel_time + (hollows / discharge).min(3.0 * travel_time)),
        watching_time: 30.0,
        controls: "manning view.show view.exaggeration build".to_owned(),
        keys: format!("rain = 0\n{spring}{}", gauge(site, "River", course[course.len() / 2], "depth")),
        line: course.iter().map(|&cell| site.coordinates(cell)).collect(),
        ..Plan::default()
    })
}
