//! The lattice against exact solutions and published tables: the table of `docs/validation.md`.
//! Each test prints its figure, which `--nocapture` shows, and leaves its plots in `target/tmp/validation`.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "tests use files and threads")]

mod validation;

use std::f64::consts::{PI, TAU};

use shoal::{Playback, Scene};
use validation::{GPU, Style, assert_under, data, field, plot};

fn start(keys: &str) -> Playback {
    let text = format!("simulation = 'lattice'\n{}", keys.replace("; ", "\n"));
    Playback::new(&GPU, Scene::parse(&text, ".".as_ref()).unwrap()).unwrap()
}

fn built_in(name: &str, keys: &[(&str, &str)]) -> Playback {
    let mut scene = Scene::open(name).unwrap();
    keys.iter().for_each(|(key, value)| scene.set(key, value).unwrap());
    Playback::new(&GPU, scene).unwrap()
}

fn measured(flow: &mut Playback, key: &str) -> f64 {
    flow.measurements().unwrap().into_iter().find(|(name, _)| name == key).expect(key).1
}

/// A column of a table in the reference data.
fn column(file: &str, name: &str) -> Vec<f64> {
    let mut table = csv::Reader::from_path(data(&format!("lattice/{file}.csv"))).unwrap();
    let index = table.headers().unwrap().iter().position(|heading| heading == name).expect(name);
    table.records().map(|row| row.unwrap()[index].parse().unwrap()).collect()
}

#[test]
fn a_taylor_green_vortex_decays_at_the_exact_rate_to_second_order() {
    let errors = [8u32, 16, 32].map(|side| {
        let mut vortex = start(&format!("size = [{side}, {side}, 1]; viscosity = 0.05; initial = 'taylor-green'"));
        let steps = side * side / 4;
        let [early, late] =
            [(); 2].map(|()| vortex.advance(steps.into()).map(|()| measured(&mut vortex, "rms_speed")).unwrap());
        ((early / late).ln() / f64::from(steps) / (2.0 * 0.05 * (TAU / f64::from(side)).powi(2)) - 1.0).abs()
    });
    assert_under("Taylor-Green on 32 cells, error of the rate", errors[2], 0.01);
    let orders = [0, 1].map(|coarse| (errors[coarse] / errors[coarse + 1]).log2());
    println!("Taylor-Green, orders: {orders:.2?} (at least 1.8)");
    assert!(orders.iter().all(|&order| order > 1.8), "{errors:?}");
}

/// Steady flow under a pressure gradient equal to the viscosity, with places from 0 to 1.
fn exact_speed(y: f64, z: Option<f64>) -> f64 {
    let term = |z: f64, order: f64| {
        4.0 / (order * PI).powi(3) * (order * PI * y).sin() * (order * PI * (z - 0.5)).cosh()
            / (0.5 * order * PI).cosh()
    };
    0.5 * y * (1.0 - y) - z.map_or(0.0, |z| (1..60).step_by(2).map(|order| term(z, order.into())).sum())
}

#[test]
fn a_channel_and_a_duct_have_their_exact_profiles_however_they_are_driven() {
    const SIDE: usize = 19;
    let (length, viscosity, mean) = (2 * SIDE + 1, 0.3, 2e-4);
    for (name, depth, mean_of_exact) in [("channel", 1, 1.0 / 12.0), ("duct", SIDE, 0.0351443)] {
        let (gradient, flux) = (viscosity * mean / mean_of_exact / (SIDE * SIDE) as f64, mean * (SIDE * depth) as f64);
        let walls = if depth == 1 {
            "south = 'wall'; north = 'wall'"
        } else {
            "south = 'wall'; north = 'wall'; bottom = 'wall'; top = 'wall'"
        };
        for (drive, keys) in [
            ("force", format!("force = [{gradient}, 0, 0]; [boundary]")),
            ("pressure", format!("[boundary]; east = 'outlet'; west.pressure = {}", gradient * (length - 1) as f64)),
            ("velocity", format!("inflow_profile = 'parabolic'; [boundary]; east = 'outlet'; west.velocity = {mean}")),
            ("flux", format!("[boundary]; east = 'outlet'; west.flux = {flux}")),
        ] {
            let mut flow =
                start(&format!("size = [{length}, {SIDE}, {depth}]; viscosity = {viscosity}; {keys}; {walls}"));
            flow.advance(2000).unwrap();
            let (velocity, density) = (field(&flow, "velocity"), field(&flow, "density"));
            let section = || (0..SIDE * depth).map(|row| (row, row * length + length / 2));
            let share = |cell: usize| (cell as f64 + 0.5) / SIDE as f64;
            let exact = |row: usize| {
                mean / mean_of_exact * exact_speed(share(row % SIDE), (depth > 1).then(|| share(row / SIDE)))
            };
            let error = section().map(|(row, cell)| (velocity[3 * cell] - exact(row)).abs()).fold(0.0, f64::max);
            assert_under(&format!("{name} by {drive}, error of the profile"), error / exact(SIDE * depth / 2), 0.01);
            if drive == "flux" {
                let delivered: f64 = section().map(|(_, cell)| density[cell] * velocity[3 * cell]).sum();
                assert_under(&format!("{name}, error of the flux"), (delivered / flux - 1.0).abs(), 0.005);
            }
            if drive == "force" || drive == "pressure" {
                let permeability = measured(&mut flow, "permeability") / (mean_of_exact * (SIDE * SIDE) as f64);
                assert_under(
                    &format!("{name} by {drive}, error of the permeability"),
                    (permeability - 1.0).abs(),
                    0.01,
                );
            }
        }
    }
}

fn check_cavity(reynolds: u32, side: usize, steps: u64) {
    let mut cavity = built_in("cavity", &[("reynolds", &reynolds.to_string()), ("size", &format!("{side}x{side}"))]);
    cavity.advance(steps).unwrap();
    let (velocity, mut curves) = (field(&cavity, "velocity"), Vec::new());
    for (part, name, place, strides) in [(0, "u", "y", [side, 1]), (1, "v", "x", [1, side])] {
        let at = |cell: usize| {
            [side / 2 - 1, side / 2].map(|middle| velocity[3 * (cell * strides[0] + middle * strides[1]) + part])
        };
        let ours: Vec<(f64, f64)> =
            (0..side).map(|cell| ((cell as f64 + 0.5) / side as f64, at(cell).iter().sum::<f64>() / 0.2)).collect();
        let table =
            [place, &format!("{name}_re{reynolds}")].map(|heading| column(&format!("ghia1982_{name}"), heading));
        let theirs: Vec<(f64, f64)> =
            table[0].iter().copied().zip(table[1].iter().copied()).filter(|(place, _)| place.fract() > 0.0).collect();
        let error = |&(place, speed): &(f64, f64)| {
            let cell = place * side as f64 - 0.5;
            (ours[cell as usize].1 * (1.0 - cell.fract()) + ours[cell as usize + 1].1 * cell.fract() - speed).abs()
        };
        assert_under(
            &format!("cavity at Re {reynolds}, error of {name}"),
            theirs.iter().map(error).fold(0.0, f64::max),
            0.02,
        );
        curves.push((if part == 0 { "u against y" } else { "v against x" }, Style::Computed, ours));
        curves.push((if part == 0 { "" } else { "Ghia et al." }, Style::Published, theirs));
    }
    plot(&format!("cavity_at_Re_{reynolds}"), ["Place along the centre line", "Speed over the lid's"], &curves);
}

#[test]
#[cfg_attr(not(shoal_data), ignore = "needs the reference data: set SHOAL_DATA")]
fn a_slow_cavity_has_the_published_centre_lines() {
    check_cavity(100, 48, 8000);
}

#[test]
#[ignore = "slow without a GPU, and needs the reference data: scripts/test --slow"]
fn a_fast_cavity_has_the_published_centre_lines() {
    check_cavity(1000, 256, 250_000);
}

#[test]
#[ignore = "slow without a GPU: scripts/test --slow"]
fn a_cylinder_in_a_channel_has_the_published_drag_and_strouhal_number() {
    let mut steady = built_in("cylinder", &[("quality", "medium"), ("reynolds", "20"), ("inflow", "0.025")]);
    steady.advance(150_000).unwrap();
    let drag = measured(&mut steady, "drag");
    assert_under(&format!("cylinder at Re 20, drag of {drag:.3} against 5.58"), (drag / 5.5795 - 1.0).abs(), 0.03);

    let (mut shedding, mut lifts) = (built_in("cylinder", &[("quality", "medium")]), Vec::new());
    shedding.advance(50_000).unwrap();
    for _ in 0..300 {
        shedding.advance(80).unwrap();
        lifts.push((shedding.time() * 0.05 / 40.0, measured(&mut shedding, "lift")));
    }
    plot("cylinder_at_Re_100", ["Time (diameters passed)", "Lift coefficient"], &[("Shoal", Style::Computed, lifts)]);
    let strouhal = measured(&mut shedding, "strouhal");
    assert_under(
        &format!("cylinder at Re 100, Strouhal number of {strouhal:.4} against 0.3"),
        (strouhal - 0.3).abs(),
        0.01,
    );
}

#[test]
#[ignore = "slow without a GPU, and needs the reference data: scripts/test --slow"]
fn cubic_arrays_of_spheres_have_the_published_permeability() {
    let [radii, published] =
        ["radius_over_cell", "permeability_over_cell_squared"].map(|name| column("zick_homsy_simple_cubic", name));
    for (radius, published) in radii.into_iter().zip(published) {
        let mut array = start(&format!(
            "viscosity = 0.5; force = [1e-7, 0, 0]; geometry = {{ body = 'sphere', scale = {} }}",
            2.0 * radius
        ));
        // Twelve times as long as the flow takes to start.
        array.advance(1000 + (12.0 * published * 4096.0 / 0.5) as u64).unwrap();
        let error = measured(&mut array, "permeability") / (published * 4096.0) - 1.0;
        assert_under(&format!("spheres of radius {radius}, error of the permeability"), error.abs(), 0.04);
    }
}

#[test]
fn with_two_rates_the_permeability_does_not_depend_on_the_viscosity() {
    let permeability = |keys: &str| {
        let mut pack = start(&format!(
            "size = [24, 20, 1]; force = [1e-6, 0, 0]; geometry = {{ body = 'pack', scale = 0.3, porosity = 0.7 }}; {keys}"
        ));
        pack.advance(1500).unwrap();
        measured(&mut pack, "permeability")
    };
    let change = |collision: &str| {
        let [thin, thick] =
            [0.1, 0.5].map(|viscosity| permeability(&format!("collision = '{collision}'; viscosity = {viscosity}")));
        (thick / thin - 1.0).abs()
    };
    assert_under("permeability at five times the viscosity, change", change("trt"), 1e-3);
    assert!(change("bgk") > 0.05);
}

/// In creeping flow the drag is in proportion to the viscosity, so the drag coefficient times the Reynolds number is
/// the same for every thick fluid.
#[test]
fn a_thick_fluid_creeps_past_a_cylinder_with_the_drag_of_stokes_flow() {
    let drag_times_reynolds = |fluid: &str, reynolds: f64| {
        let mut flow = start(&format!(
            "size = [48, 24, 1]; {fluid}; geometry = {{ body = 'cylinder', scale = 0.25, along = 0.4 }}; \
             boundary = {{ west = 'inlet', east = 'outlet', south = 'wall', north = 'wall' }}"
        ));
        flow.advance(3000).unwrap();
        measured(&mut flow, "drag") * reynolds
    };
    let stokes = drag_times_reynolds("viscosity = 0.2; inflow = 0.001", 0.03);
    for (fluid, reynolds) in [("viscosity = 2", 0.24), ("viscosity = 100", 0.0048), ("reynolds = 0.1", 0.1)] {
        let error = (drag_times_reynolds(fluid, reynolds) / stokes - 1.0).abs();
        assert_under(&format!("a cylinder with {fluid}, error of the drag"), error, 0.05);
    }
}

#[test]
fn a_fast_inflow_between_walls_is_stable_at_a_low_reynolds_number() {
    let mut flow = start(
        "size = [96, 32, 1]; viscosity = 0.1; inflow = 0.15; geometry = { body = 'cylinder', scale = 0.25, along = 0.25 }; \
         boundary = { west = 'inlet', east = 'outlet', south = 'wall', north = 'wall' }",
    );
    flow.advance(500).unwrap();
    assert!(measured(&mut flow, "drag") > 0.0);
}

/// At the speed that they ask for, the density at the inlet would be about 1.5 and 4 times that at the outlet.
#[test]
fn a_long_narrow_channel_has_the_same_speed_from_end_to_end() {
    for (length, height, fluid) in [(200, 8, "viscosity = 0.05"), (200, 4, "viscosity = 0.06; inflow = 0.12")] {
        let mut flow = start(&format!(
            "size = [{length}, {height}, 1]; {fluid}; \
             boundary = {{ west = 'inlet', east = 'outlet', south = 'wall', north = 'wall' }}"
        ));
        flow.advance(5000).unwrap();
        let velocity = field(&flow, "velocity");
        let speed_at = |column: usize| velocity[3 * (height / 2 * length + column)];
        let change = (speed_at(length - 10) / speed_at(10) - 1.0).abs();
        assert_under(&format!("a channel of {length} by {height} cells, change of speed along it"), change, 0.03);
    }
}
