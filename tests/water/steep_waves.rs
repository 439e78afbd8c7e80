//! Dispersive waves that are too high for linear theory: solitary waves, dam breaks and bores.

use super::*;

/// Serre's solitary wave on water 1 m deep.
fn solitary(height: f64, from_crest: f64) -> f64 {
    height / (from_crest * (0.75 * height / (1.0 + height)).sqrt()).cosh().powi(2)
}

fn crest_of(places: &[f64], surface: &[f64]) -> f64 {
    let top = greatest(surface.iter().copied());
    let peak = || places.iter().zip(surface).map(|(x, level)| (x, (level - 0.5 * top).max(0.0)));
    peak().map(|(x, weight)| x * weight).sum::<f64>() / peak().map(|(_, weight)| weight).sum::<f64>()
}

#[test]
fn a_solitary_wave_keeps_its_height_and_its_shape_over_a_hundred_depths() {
    let (height, cells, length) = (0.2, 520, 130.0);
    let keys = format!("dispersion = true\ninitial.solitary_west = {height}");
    let mut water = flume(&keys, length, &vec![-1.0; cells], &vec![1.0; cells]);
    let places = centres(cells, length);
    let first_crest = crest_of(&places, &levels(&water));
    water.advance_to(100.0 / (G * (1.0 + height)).sqrt()).unwrap();
    let surface = levels(&water);
    let exact: Vec<f64> = places.iter().map(|x| solitary(height, x - first_crest - 100.0)).collect();
    let curve = |values: &[f64]| places.iter().copied().zip(values.iter().copied()).skip(340).collect();
    let curves = [("Shoal", Style::Computed, curve(&surface)), ("Serre's solution", Style::Reference, curve(&exact))];
    plot("solitary_wave", ["x (depths)", "Level (depths)"], &curves);
    let top = greatest(surface.iter().copied());
    assert_under(&format!("solitary wave, height of {top:.4}"), (top - height).abs(), 0.01);
    assert_under("solitary wave, error of shape", relative_rms_error(&surface, &exact), 0.06);
}

#[test]
#[ignore = "slow without a GPU: scripts/test --slow"]
fn a_step_reflects_most_of_a_solitary_wave() {
    let (height, cells, length) = (0.05, 1200, 120.0);
    let bed: Vec<f64> = centres(cells, length).iter().map(|&x| if x < 80.0 { -1.0 } else { -0.05 }).collect();
    let depth: Vec<f64> = bed.iter().map(|bed| -bed).collect();
    let mut water = flume(&format!("dispersion = true\ninitial.solitary_west = {height}"), length, &bed, &depth);
    water.advance_to(95.0 / G.sqrt()).unwrap();
    let share = greatest(levels(&water).into_iter().take(750)) / height;
    assert_under(&format!("solitary wave at a step, {share:.3} reflected"), (share - 0.7).abs(), 0.05);
}

fn dispersive_dam_break(downstream: f64, cells: usize, length: f64, time: f64) -> Vec<f64> {
    let depth: Vec<f64> =
        centres(cells, length).iter().map(|&x| if x < 0.5 * length { 1.0 } else { downstream }).collect();
    let mut water = flume("dispersion = true", length, &vec![0.0; cells], &depth);
    water.advance_to(time).unwrap();
    field(&water, "depth")
}

#[test]
fn a_dam_break_on_dry_land_stays_near_ritters_solution() {
    let celerity = G.sqrt();
    let ritter = |x: &f64| (2.0 * celerity - ((x - 10.0) / 1.2).clamp(-celerity, 2.0 * celerity)).powi(2) / (9.0 * G);
    let exact: Vec<f64> = centres(400, 20.0).iter().map(ritter).collect();
    let found = dispersive_dam_break(0.0, 400, 20.0, 1.2);
    assert_under("dispersive dam break", compare("dispersive_dam_break", 20.0, &[0.0; 400], &found, &exact), 0.03);
}

#[test]
fn a_weak_bore_is_undular_and_a_stronger_one_breaks() {
    let [weak, strong] = [0.6, 0.5].map(|downstream| dispersive_dam_break(downstream, 600, 60.0, 8.0));
    let curve = |depth: &[f64]| centres(600, 60.0).into_iter().zip(depth.iter().copied()).skip(380).collect();
    plot(
        "bores",
        ["x (m)", "Depth (m)"],
        &[("Into 0.6 m", Style::Computed, curve(&weak)), ("Into 0.5 m", Style::Computed, curve(&strong))],
    );
    // Stoker's solution has a level of 0.7866 m behind the first bore, and of 0.7269 m behind the second.
    let overshoot =
        |depth: &[f64], level: f64, ahead: f64| (greatest(depth[400..].iter().copied()) - level) / (level - ahead);
    let (undular, broken) = (overshoot(&weak, 0.7866, 0.6), overshoot(&strong, 0.7269, 0.5));
    println!("first crest above the level behind, as a share of the jump: {undular:.2} and {broken:.2}");
    assert!(undular > 0.5 && broken < 0.15, "{undular}, {broken}");
}
