//! Storms, and grids of roughness and infiltration, in a run that is changed and saved.

use super::{portable_gpu, start};
use crate::playback::Playback;
use crate::scene::Scene;

pub(super) fn budget<const N: usize>(water: &mut Playback, keys: [&str; N]) -> [f64; N] {
    water.measurements().unwrap();
    let (_, budget) = water.simulation().facts().into_iter().find(|(name, _)| *name == "budget").unwrap();
    keys.map(|key| budget[key].as_f64().unwrap())
}

fn grid(values: &str) -> String {
    format!("ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1200\n{values}")
}

#[test]
fn a_storm_on_a_valley_is_all_accounted_for_and_a_snapshot_carries_its_files() {
    let (gpu, folder) = (portable_gpu(), tempfile::tempdir().unwrap());
    let files =
        [("storm.csv", "time,rain\n20,90\n95,30\n200,0".into()), ("n.asc", grid("0.1 0.03")), ("f.asc", grid("5 50"))];
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let text =
        "simulation = 'water'\nrain = 'storm.csv'\nmanning = 'n.asc'\ninfiltration = 'f.asc'\ninitial.level = -99
        terrain = { land = 'valley', extent = [2400, 1200], resolution = 38 }\nboundary.east = 'open'";
    let mut water = Playback::new(&gpu, Scene::parse(text, folder.path()).unwrap()).unwrap();
    water.advance_to(150.0).unwrap();
    let snapshot = tempfile::Builder::new().suffix(".shoal").tempfile().unwrap();
    water.save_snapshot(&snapshot).unwrap();
    water.advance_to(400.0).unwrap();
    let [rain, soaked, unexplained] = budget(&mut water, ["rain", "infiltration", "unexplained"]);
    let fallen = 2400.0 * 1200.0 * (75.0 * 90.0 + 105.0 * 30.0) / 3.6e6;
    assert!((rain / fallen - 1.0).abs() < 1e-5 && (-0.9 * rain..-0.3 * rain).contains(&soaked), "{rain}, {soaked}");
    assert!(unexplained.abs() < 1e-5 * rain, "{unexplained} of {rain}");

    drop(folder);
    let mut again = Playback::new(&gpu, Scene::open(snapshot.path()).unwrap()).unwrap();
    again.advance_to(400.0).unwrap();
    assert_eq!(again.field("depth").unwrap().values, water.field("depth").unwrap().values);
    assert_eq!(budget(&mut again, ["infiltration"]), [soaked]);
}

#[test]
fn a_grid_of_roughness_can_come_and_go_while_the_water_flows() {
    let (gpu, folder) = (portable_gpu(), tempfile::tempdir().unwrap());
    let file = |name: &str, values: &str| {
        std::fs::write(folder.path().join(name), grid(values)).unwrap();
        folder.path().join(name).to_string_lossy().into_owned()
    };
    let energy_with = |settings: &[&str]| {
        let keys = "terrain = { land = 'valley', extent = [2400, 1200], resolution = 24 }\nmanning = 0.01";
        let mut water = start(&gpu, keys);
        settings.iter().for_each(|manning| water.set("manning", manning).unwrap());
        water.advance(30).unwrap();
        water.measurements().unwrap()[1].1
    };
    let (rough, [slow, fast]) = (file("wood.asc", "0.2 0.2"), ["0.2", "0.02"].map(|manning| energy_with(&[manning])));
    assert!((slow / fast - 1.0).abs() > 1e-3);
    assert!((energy_with(&[&rough]) / slow - 1.0).abs() < 1e-5);
    assert!((energy_with(&[&rough, "0.02"]) / fast - 1.0).abs() < 1e-5);

    let mut water = start(&gpu, "terrain = { extent = [2400, 1200], resolution = 8 }");
    let message = water.set("manning", &file("classes.asc", "10 80")).unwrap_err().to_string();
    assert!(message.contains("classes.asc") && message.contains("class of land cover"), "{message}");
    water.advance(1).unwrap();
}
