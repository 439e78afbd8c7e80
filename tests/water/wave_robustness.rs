//! Dispersive water where it has no waves to carry, or where the bed is as rough as it can be.

use super::*;

#[test]
fn a_dispersive_lake_with_islands_stays_at_rest_at_any_height() {
    for height in [0.0, 1000.0] {
        let bed: Vec<f64> = rough_bed(23, 15).iter().map(|bed| bed + height).collect();
        let keys = format!("dispersion = true\nterrain.cell_size = 0.4\ninitial.level = {}", height + 0.5);
        let mut lake = start(&keys, 23, &[("terrain.file", &bed)]);
        lake.advance(1000).unwrap();
        let [depth, east, north] = ["depth", "discharge_x", "discharge_y"].map(|name| field(&lake, name));
        assert!(depth.contains(&0.0));
        let speeds =
            (0..depth.len()).filter(|&cell| depth[cell] > 0.01).map(|cell| east[cell].hypot(north[cell]) / depth[cell]);
        assert_under(&format!("dispersive lake at {height} m, fastest current"), greatest(speeds), 1e-3);
    }
}

#[test]
#[ignore = "slow without a GPU: scripts/test --slow"]
fn a_hump_on_rough_beds_keeps_its_volume_and_gains_no_energy() {
    let (columns, rows) = (48, 36);
    let place = |index: usize| ((index % columns) as f64, (index / columns) as f64);
    let of_places =
        |height: fn(f64, f64) -> f64| (0..columns * rows).map(place).map(|(x, y)| height(x, y)).collect::<Vec<f64>>();
    let beds = [
        ("a rough bed", rough_bed(columns, rows).iter().map(|bed| 0.4 * bed - 1.0).collect()),
        ("a rough bed with islands", rough_bed(columns, rows).iter().map(|bed| bed - 0.7).collect()),
        ("walls", of_places(|x, y| if (x % 12.0 == 9.0 && y % 9.0 > 2.0) || x + y == 60.0 { 2.0 } else { -1.0 })),
        ("a cliff", of_places(|x, y| if x + 0.3 * y > 30.0 { -0.05 } else { -2.0 })),
    ];
    for (name, bed) in beds {
        let hump = of_places(|x, y| 0.5 * (-((x - 15.0).powi(2) + (y - 17.0).powi(2)) / 25.0).exp());
        let depth: Vec<f64> = hump.iter().zip(&bed).map(|(hump, bed)| (hump - bed).max(0.0)).collect();
        let keys = "dispersion = true\nmanning = 0.02\nterrain.cell_size = 0.2";
        let mut water = start(keys, columns, &[("terrain.file", &bed), ("initial.depth", &depth)]);
        let mut totals = Vec::new();
        while water.steps() < 10_000 {
            if water.steps() % 60 < 3 {
                let measured = water.measurements().unwrap();
                totals.push([measured[0].1, measured[1].1]);
            }
            let before = water.time();
            water.advance(2).unwrap();
            water.advance_to(water.time() + 0.2 * (water.time() - before)).unwrap();
        }
        let [volume, energy] = totals[0];
        assert_under(
            &format!("{name}, change of volume"),
            greatest(totals.iter().map(|now| (now[0] / volume - 1.0).abs())),
            1e-5,
        );
        assert_under(
            &format!("{name}, gain of energy"),
            greatest(totals[1..].iter().map(|now| now[1] / energy - 1.0)),
            0.0,
        );
    }
}
