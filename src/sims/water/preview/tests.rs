//! Each scenario is run on a made terrain, to see that what it promises happens.

use std::path::PathBuf;

use super::*;
use crate::gpu::testing::portable_gpu;
use crate::platform::Disk;
use crate::playback::Playback;

const SIZE: [usize; 2] = [48, 32];

/// A terrain file whose heights are a function of the shares of the way east and north.
struct Made {
    scene: Scene,
    _folder: tempfile::TempDir,
}

impl Made {
    fn new(cell: f64, height: impl Fn(f64, f64) -> f64) -> Self {
        let ([nx, ny], folder) = (SIZE, tempfile::tempdir().unwrap());
        let mut text = format!("ncols {nx}\nnrows {ny}\nxllcorner 500000\nyllcorner 5000000\ncellsize {cell}\n");
        for y in (0..ny).rev() {
            text.extend((0..nx).map(|x| format!("{} ", height(x as f64 / nx as f64, y as f64 / ny as f64))));
            text.push('\n');
        }
        let path: PathBuf = folder.path().join("land.asc");
        files::write_text(&path, &text).unwrap();
        Self { scene: scene_round_terrain(&path).unwrap(), _folder: folder }
    }

    /// A sea 12 m deep in the north, and a valley that runs down to it from the south.
    fn coast() -> Self {
        Self::new(10.0, |x, y| (30.0 * (0.45 - y)).max(-12.0) + 12.0 * (x - 0.5).abs() * (0.5 - y).max(0.0))
    }

    fn survey(&self) -> Survey {
        Survey::of(&Disk, &self.scene).unwrap()
    }

    fn reason_against(&self, happening: Happening) -> String {
        self.survey().scenario(happening).err().expect("it does not suit the terrain").to_owned()
    }

    /// Runs a scenario for this share of its duration.
    fn run(&self, happening: Happening, share: f64) -> Playback {
        let scene = self.survey().scenario(happening).unwrap().scene.clone();
        let duration = scene.common().duration.unwrap();
        let mut run = Playback::new(&portable_gpu(), scene).unwrap();
        run.advance_to(share * duration).unwrap();
        run
    }
}

/// The bed of each cell that has been under more than this depth of water.
fn flooded_beds(run: &Playback, depth: f32) -> Vec<f32> {
    let [bed, greatest] = ["bed", "max_depth"].map(|name| run.field(name).unwrap().values);
    bed.into_iter().zip(greatest).filter(|&(_, greatest)| greatest > depth).map(|(bed, _)| bed).collect()
}

fn gauge(run: &mut Playback, name: &str) -> f64 {
    run.measurements().unwrap().into_iter().find(|(own, _)| own == name).unwrap().1
}

#[test]
#[ignore = "slow without a GPU: scripts/test --slow"]
fn rain_gathers_in_the_valley() {
    let run = Made::coast().run(Happening::Rain, 0.3);
    let row = &run.field("depth").unwrap().values[8 * SIZE[0]..9 * SIZE[0]];
    assert!(row[24] > 2.0 * row[4] && row[4] > 0.0, "{row:?}");
}

#[test]
fn a_river_runs_down_the_valley_past_its_gauge() {
    let mut run = Made::new(10.0, |x, y| 100.0 - 10.0 * y + 60.0 * (x - 0.5).abs()).run(Happening::River, 1.0);
    assert!(gauge(&mut run, "River") > 0.1);
    let depths = run.field("depth").unwrap().values;
    assert!((8..32).all(|row| depths[row * SIZE[0] + 24] > 0.05 && depths[row * SIZE[0] + 4] < 1e-3));
}

#[test]
fn a_rising_sea_ends_at_its_new_level_and_is_half_way_there_at_half_time() {
    let coast = Made::coast();
    let params = Params::read(&coast.survey().scenario(Happening::RisingSea).unwrap().scene.settings);
    let mut run = coast.run(Happening::RisingSea, 0.0);
    for (share_of_time, share_of_rise) in [(0.5, 0.5), (2.0, 1.0)] {
        run.advance_to(share_of_time * params.sea_rise_time).unwrap();
        let [depth, bed] = ["depth", "bed"].map(|name| run.field(name).unwrap().values[24 * SIZE[0] + 24]);
        let risen = f64::from(depth + bed) / params.sea_rise;
        assert!((risen - share_of_rise).abs() < 0.08, "{risen} of {} m", params.sea_rise);
    }
    assert!(gauge(&mut run, "Shore") > 0.4 * params.sea_rise);
}

#[test]
fn a_tsunami_starts_at_sea_and_runs_up_the_land() {
    let coast = Made::coast();
    let highest_flooded = |run: &Playback| flooded_beds(run, 0.05).into_iter().fold(f32::MIN, f32::max);
    let [at_first, at_last] = [0.0, 1.0].map(|share| highest_flooded(&coast.run(Happening::Tsunami, share)));
    assert!(at_first < 0.5 && at_last > 1.5, "{at_first} {at_last}");
}

#[test]
#[ignore = "slow without a GPU: scripts/test --slow"]
fn storm_waves_come_from_the_open_side_on_cells_that_carry_them() {
    let run = Made::coast().run(Happening::StormWaves, 0.1);
    let notices = run.simulation().notices();
    assert!(!notices.iter().any(|notice| notice.contains("The waves")), "{notices:?}");
    let asked = run.scene().settings.get("boundary.north.waves.height").unwrap().1.as_number().unwrap();
    let [bed, greatest] = ["bed", "max_depth"].map(|name| run.field(name).unwrap().values);
    let at_sea = bed.iter().zip(greatest).filter(|&(&bed, _)| bed < -3.0);
    let crest = at_sea.map(|(bed, greatest)| f64::from(bed + greatest)).fold(0.0, f64::max);
    assert!(asked >= 1.0 && crest > 0.25 * asked, "{crest} of {asked} m");
}

#[test]
fn what_does_not_suit_a_terrain_says_why() {
    let mut hills = Made::new(10.0, |x, y| 300.0 + 40.0 * x + 60.0 * (y - 0.5).abs());
    assert!(hills.reason_against(Happening::RisingSea).contains("cannot reach this land"));
    assert!(hills.reason_against(Happening::StormWaves).contains("the land starts at 300 m"));
    assert!(hills.reason_against(Happening::Tsunami).contains("For a lake"));
    hills.scene.set("initial.level", "335").unwrap();
    assert!(hills.survey().scenario(Happening::Tsunami).is_ok());

    let ocean = Made::new(10_000.0, |_, _| -4000.0);
    assert_eq!(ocean.survey().likeliest, Happening::Tsunami);
    let continent = Made::new(10_000.0, |x, y| 900.0 * (y + (x - 0.5).abs()));
    assert!(continent.reason_against(Happening::River).contains("wider than a river"));
    assert!(ocean.reason_against(Happening::Rain).contains("no land"));
    assert!(ocean.reason_against(Happening::StormWaves).contains("Crop it to about"));

    let without_depths = Made::new(10.0, |x, _| (30.0 * (x - 0.5)).max(0.0));
    assert!(without_depths.reason_against(Happening::Tsunami).contains("not its bed"));
    assert!(without_depths.survey().scenario(Happening::RisingSea).is_ok());
    assert!(Made::new(10.0, |_, _| 5.0).reason_against(Happening::River).contains("no valley"));
}

#[test]
fn a_hollow_is_filled_only_if_it_is_too_deep_to_be_dry_land() {
    for (floor, level) in [(-80.0, ""), (-2000.0, "0")] {
        let survey = Made::new(100.0, |x, y| if (x - 0.5).hypot(y - 0.5) < 0.2 { floor } else { 50.0 }).survey();
        let scene = &survey.scenario(Happening::Rain).unwrap().scene;
        assert_eq!(scene.settings.get("initial.level").unwrap().1.to_string(), level);
        assert!(survey.assumptions.iter().any(|sentence| sentence.contains("below 0 m")), "{:?}", survey.assumptions);
    }
}

#[test]
fn the_map_has_north_at_the_top_and_the_sea_in_blue() {
    let Picture { size, pixels } = Made::coast().survey().picture;
    let is_blue = |[red, green, blue, _]: [u8; 4]| blue > red.max(green);
    assert_eq!(2 * size[0], 3 * size[1]);
    assert!(is_blue(pixels[0]) && !is_blue(pixels[pixels.len() - 1]));
}

#[test]
fn the_smallest_terrains_have_a_survey() {
    let folder = tempfile::tempdir().unwrap();
    for (nx, ny, heights) in [(1, 1, "3"), (1, 1, "-3"), (9, 1, "-4 -3 -2 -1 0 1 2 3 4"), (1, 3, "-1\n-9999\n1")] {
        let path = folder.path().join("tiny.asc");
        let text = format!("ncols {nx}\nnrows {ny}\nxllcorner 0\nyllcorner 0\ncellsize 2\n{heights}\n");
        files::write_text(&path, &text).unwrap();
        let survey = Survey::of(&Disk, &scene_round_terrain(&path).unwrap()).unwrap();
        assert_eq!(survey.extent, [2.0 * f64::from(nx), 2.0 * f64::from(ny)]);
        assert!(Happening::ALL.iter().all(|&any| !survey.scenario(any).is_err_and(|why| why.contains("extreme"))));
    }
}
