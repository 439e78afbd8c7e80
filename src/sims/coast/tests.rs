//! Each stage against the twin, the formulas against worked values, and tools on a running coast.

use std::f64::consts::TAU;
use std::path::Path;

use glam::{DVec2, UVec2, Vec2, Vec3, uvec2};

use super::load::Start;
use super::reference::{Twin, wavenumber};
use super::uniforms::{Now, Sand, SeaState, Settings, Waves, fall_speed};
use super::{Coast, Simulation};
use crate::formats::file;
use crate::formats::npy::Array;
use crate::gpu::testing::{Mirrored, portable_gpu};
use crate::gpu::{Commands, Gpu, Source};
use crate::playback::Playback;
use crate::render::{Ray, Viewport};
use crate::scene::Scene;
use crate::sims::shallow::instruments::Reading;

/// Of the largest value in each field, after a few steps.
const TOLERANCE: f64 = 3e-4;
const SIZES: [UVec2; 5] = [uvec2(37, 19), uvec2(67, 1), uvec2(1, 9), uvec2(1, 1), uvec2(2, 3)];

/// A rough beach with a scarp and an island, on patchy sand. Its cells are 2 m by 3 m.
fn beach(folder: &Path, size: UVec2, keys: &str) -> Scene {
    let grid = |name: &str, value: &dyn Fn(f32, f32) -> f32| {
        let values = (0..size.y).flat_map(|y| (0..size.x).map(move |x| value(x as f32, y as f32).to_string() + " "));
        file::write_text(&folder.join(name), &values.collect::<String>()).unwrap();
    };
    grid("bed.dep", &|x, y| {
        let (inland, island) = (x / size.x as f32, (-0.2 * ((x - 12.0).powi(2) + (y - 8.0).powi(2))).exp());
        -3.1 + 3.3 * inland + 0.3 * (0.5 * x + 0.7 * y).sin() + 3.0 * island + if inland > 0.8 { 2.3 } else { 0.0 }
    });
    grid("sand.dep", &|x, y| (0.004 * (0.4 * x - 0.9 * y).sin() + 0.002).max(0.0) + if y > 9.0 { 5.0 } else { 0.0 });
    file::write_text(&folder.join("tide.txt"), "0 0 0\n20 0.1 -0.1").unwrap();
    file::write_text(&folder.join("table.txt"), "1.2 6 255 3.3 8 6 1\n1.8 9 280 2 30 500 1").unwrap();
    file::write_text(&folder.join("record.txt"), "0 0.02 900\n0.3 -0.05 2500\n0.7 0.04 400").unwrap();
    let text = format!(
        "simulation = 'coast'\nblock_size = '16x4'\ntide.file = 'tide.txt'
        terrain = {{ file = 'bed.dep', points = {size}, spacing = [2, 3] }}
        waves = {{ direction = 20, period = 6, directions = 7, record_length = 90, taper = 0.4, at_start = true, file = 'table.txt' }}
        sand = {{ thickness = 'sand.dep', acceleration = 12, cliffs = false }}"
    );
    let mut scene = Scene::parse(&text, folder).unwrap();
    for (key, value) in keys.split_whitespace().filter_map(|pair| pair.split_once('=')) {
        scene.set(key, &value.replace("./", &format!("{}/", folder.display()))).unwrap();
    }
    scene
}

fn start(gpu: &Gpu, scene: &Scene) -> Coast {
    Coast::start(gpu, scene, Start::new(gpu, scene).unwrap()).unwrap()
}

fn take_steps(coast: &mut Coast, steps: u32) -> Now {
    let gpu = coast.world.gpu.clone();
    let mut commands = Commands::new(&gpu);
    (0..steps).for_each(|_| _ = coast.step(&mut commands).unwrap());
    commands.submit();
    gpu.read(coast.model.exposed()[0], 1).unwrap()[0]
}

fn components(coast: &Coast) -> Vec<[f32; 4]> {
    let most = coast.setup.sea.states.iter().map(|state| state.count).max().unwrap();
    coast.world.gpu.read(coast.model.exposed()[1], most.max(1)).unwrap()
}

fn assert_matches_twin(size: UVec2, keys: &str) {
    let (gpu, folder) = (portable_gpu(), tempfile::tempdir().unwrap());
    let scene = beach(folder.path(), size, keys);
    let (mut coast, loaded) = (start(&gpu, &scene), Start::new(&gpu, &scene).unwrap());
    let mut twin = Twin::new(&loaded);
    for _ in 0..12 {
        let now = take_steps(&mut coast, 1);
        twin.step(now.dt.into(), &components(&coast));
    }
    let cells = size.element_product();
    let ([_, water, _], (waves, sand, suspended)) =
        (coast.world.solver.read().unwrap(), coast.model.read(cells).unwrap());
    let [_, _, spectra, _, _, travel, _] = coast.model.exposed();
    let slots = cells + size.max_element() + 1;
    let spectra = gpu.read::<Vec2>(spectra, slots * twin.spectra.len() as u32).unwrap();
    let spectra = spectra.chunks(slots as usize).flat_map(|plane| &plane[..cells as usize]);
    let check = |name: &str, found: &mut dyn Iterator<Item = f32>, expected: Vec<f64>| {
        let largest = expected.iter().fold(1e-9, |largest, value| value.abs().max(largest));
        for (index, (found, expected)) in found.zip(expected).enumerate() {
            let error = (f64::from(found) - expected).abs() / largest;
            assert!(error <= TOLERANCE, "{name} {index} on {size} with {keys}: {found} for {expected}, of {largest}");
        }
    };
    let (bins, of_waves) =
        (twin.spectra.concat(), |part: fn(&super::reference::Waves) -> f64| twin.waves.iter().map(part).collect());
    check("bin", &mut spectra.clone().map(|bin| bin.x), bins.iter().map(|bin| bin.x).collect());
    check("roller's bin", &mut spectra.map(|bin| bin.y), bins.iter().map(|bin| bin.y).collect());
    check("energy", &mut waves.iter().map(|waves| waves.energy), of_waves(|waves| waves.energy));
    check(
        "angle",
        &mut waves.iter().map(|waves| waves.angle * waves.energy),
        of_waves(|waves| waves.angle * waves.energy),
    );
    check("loss", &mut waves.iter().map(|waves| waves.loss), of_waves(|waves| waves.loss));
    check("crests", &mut gpu.read::<f32>(travel, cells).unwrap().into_iter(), twin.travel.clone());
    let planes =
        |parts: &[usize]| parts.iter().flat_map(|&part| twin.flow.water.iter().map(move |water| water[part])).collect();
    check("depth", &mut water.iter().copied(), planes(&[0]));
    check("discharge", &mut water[cells as usize..].iter().copied(), planes(&[1, 2]));
    check("suspended sand", &mut suspended.into_iter(), twin.suspended.clone());
    check("bed", &mut sand.iter().map(|sand| sand.change.element_sum()), twin.change.clone());
}

#[test]
fn every_stage_matches_the_twin_at_awkward_sizes() {
    for size in SIZES {
        assert_matches_twin(size, "boundary.sea=west");
    }
}

#[test]
fn every_rule_side_and_kind_of_sea_matches_the_twin() {
    for keys in [
        // Slumping moves far more than the flow does, and would hide its errors.
        "sand.slumps=false waves.friction=0.3 flow.friction=manning boundary.left=wall boundary.land=bay tide.bay_column=3",
        "sand.slumps=false sand.d50=0.0007 flow.smagorinsky=false flow.viscosity=50 waves.kind=steady boundary.right=wall",
        "waves.kind=table sand.formula=soulsby sand.slumps=false sand.start=4 breaking.rule=roelvink1 breaking.limit=0.4",
        "waves.kind=record waves.file=./record.txt waves.long=recorded waves.directions=1 breaking.roller=false breaking.rule=baldock",
        "boundary.sea=north boundary.left=periodic boundary.right=periodic waves.sector=[-180,180] block_size=7x5",
    ] {
        assert_matches_twin(SIZES[0], keys);
    }
}

#[test]
fn the_sand_formulas_give_their_worked_values() {
    let (gpu, folder) = (portable_gpu(), tempfile::tempdir().unwrap());
    assert!((fall_speed(2e-4, 9.81 * (2650.0 / 1025.0 - 1.0)) - 0.0239).abs() < 5e-5);
    for (formula, expected) in [("soulsby", [2.196e-4, 3.805e-5]), ("van-thiel", [6.303e-5, 5.166e-6])] {
        let keys = format!("sand.formula={formula} sand.thickness=9 tide.level=-1.1 flow.friction=drag flow.drag=0");
        let coast = start(&gpu, &beach(folder.path(), UVec2::ONE, &(keys + " boundary.sea=west")));
        let [now, _, _, waves, stirred, _, speeds] = coast.model.exposed();
        // Still water 2 m deep, under waves that move it at 0.6 m/s, and whose roller makes an undertow of 0.5 m/s.
        let k = wavenumber(8.0, 2.0, 9.81);
        let (crest, height) = (TAU / (8.0 * k), 0.6 * 2f64.sqrt() * 8.0 * (2.0 * k).sinh() / (0.5 * TAU));
        let energy = 9.81 * height * height / 8.0;
        let roller = 0.5 * (0.5 * crest * 2.0 - energy);
        gpu.write(waves, &Waves { energy: energy as f32, roller: roller as f32, ..Waves::default() });
        gpu.write(speeds, &Vec2::splat(crest as f32));
        // So long a step that the suspended sand reaches its equilibrium.
        gpu.write(now, &Now { dt: 1e6, period: 8.0, ..Now::default() });
        gpu.write(coast.model.sand(), &Sand { first_thickness: 1e9, ..Sand::default() });
        let mut commands = Commands::new(&gpu);
        coast.model.stir(&mut commands);
        commands.submit();
        let [.., suspended, bed_load, _, depth] = gpu.read::<[f32; 8]>(stirred, 1).unwrap()[0];
        for (found, expected) in [suspended / depth, bed_load / depth].into_iter().zip(expected) {
            assert!((found / expected - 1.0).abs() < 5e-4, "{formula}: {found} for {expected}");
        }
    }
}

#[test]
fn groups_have_their_spectrums_height_period_and_directions() {
    let (gpu, folder) = (portable_gpu(), tempfile::tempdir().unwrap());
    let keys =
        "boundary.sea=west waves.record_length=20000 waves.height=2 waves.period=10 waves.enhancement=1 waves.spread=6";
    let mut coast = start(&gpu, &beach(folder.path(), SIZES[4], &format!("{keys} waves.highest_frequency=2")));
    take_steps(&mut coast, 1);
    let (state, depth) = (coast.setup.sea.states[0], f64::from(coast.setup.shoreline.tide - coast.setup.shoreline.bed));
    let waves: Vec<[f64; 4]> = components(&coast).into_iter().map(|wave| wave.map(f64::from)).collect();
    let variance: f64 = waves.iter().map(|wave| 0.5 * wave[0] * wave[0]).sum();
    assert!((4.0 * variance.sqrt() - 2.0).abs() < 1e-4, "{variance}");
    // Pierson and Moskowitz's spectrum has 0.857 of its peak period as its energy period.
    assert!((state.period - 8.572).abs() < 2e-3, "{}", state.period);
    let mean = |value: &dyn Fn(f64, &[f64; 4]) -> f64| {
        (state.first..).zip(&waves).map(|(harmonic, wave)| value(harmonic.into(), wave)).sum::<f64>()
            / waves.len() as f64
    };
    // Over a spread of cos^(2s)(angle / 2), the mean cosine is s / (s + 1).
    let sine = mean(&|harmonic, wave| TAU * wave[2] / wavenumber(20000.0 / harmonic, depth, 9.81));
    assert!((sine - 20f64.to_radians().sin() * 6.0 / 7.0).abs() < 0.01, "{sine}");
    assert!(mean(&|_, wave| (TAU * wave[1]).cos()).abs() < 0.02, "the phases are even");
    let shares = coast.setup.sea.fan.middles().zip(&coast.setup.sea.shares);
    let way: DVec2 = shares.map(|(angle, &share)| f64::from(share) * DVec2::from_angle(angle)).sum();
    assert!((way.to_angle().to_degrees() - 20.0).abs() < 1.0 && (way.length() - 6.0 / 7.0).abs() < 0.01, "{way}");
}

fn fields_of(coast: &Coast) -> Vec<Array> {
    coast.fields().unwrap().into_iter().map(|(_, field)| field).collect()
}

#[test]
fn steps_past_the_stop_change_nothing_and_the_block_shape_does_not_matter() {
    let (gpu, folder) = (portable_gpu(), tempfile::tempdir().unwrap());
    let scene = beach(folder.path(), SIZES[0], "boundary.sea=west");
    let [mut once, mut paused] = [0, 1].map(|_| start(&gpu, &scene));
    for (coast, idle_steps) in [(&mut once, 0), (&mut paused, 3)] {
        coast.world.solver.clock.stop_at(&gpu, 5.0);
        while take_steps(coast, 1).dt > 0.0 {}
        let stopped = fields_of(coast);
        take_steps(coast, idle_steps);
        assert!(fields_of(coast) == stopped);
        coast.world.solver.clock.stop_at(&gpu, 1e6);
    }
    paused.apply(&beach(folder.path(), SIZES[0], "boundary.sea=west block_size=7x5")).unwrap();
    assert_eq!(take_steps(&mut once, 6).time, take_steps(&mut paused, 6).time);
    for (one, other) in fields_of(&once).into_iter().zip(fields_of(&paused)) {
        assert!(one.values.iter().zip(other.values).all(|(a, b)| (a - b).abs() <= 1e-4 * a.abs().max(1.0)));
    }
}

fn stroke(coast: &mut Playback, tool: &str, path: &[[f32; 2]]) {
    let ray = |&[x, y]: &[f32; 2]| Ray {
        origin: Vec3::new(x, y, 150.0),
        direction: Vec3::new(1e-4, 1e-4, -1.0),
        focus: 150.0,
    };
    for tool in path.iter().map(|place| Some((tool, ray(place)))).chain([None]) {
        let mut edits = coast.scene().edits.clone();
        coast.simulation.use_tool(tool, &mut edits).unwrap();
        coast
            .change(|scene| {
                scene.edits = edits;
                Ok(())
            })
            .unwrap();
    }
}

#[test]
fn tools_build_on_a_bed_that_has_moved_and_the_budget_still_closes() {
    let (gpu, folder) = (portable_gpu(), tempfile::tempdir().unwrap());
    let mut coast = Playback::new(&gpu, beach(folder.path(), SIZES[0], "boundary.sea=west sand.thickness=3")).unwrap();
    let at = |coast: &Playback, field: &str, [x, y]: [usize; 2]| coast.field(field).unwrap().values[y * 37 + x];
    coast.advance(40).unwrap();
    let (before, open_sea) = (coast.field("bed").unwrap(), at(&coast, "wave_height", [23, 14]));
    stroke(&mut coast, "Stone", &[[21.0, 40.0]]);
    assert!(coast.field("bed").unwrap() == before, "a splash leaves the bed as the waves made it");

    stroke(&mut coast, "Breakwater", &[[41.0, 32.0], [41.0, 55.0]]);
    stroke(&mut coast, "Sand", &[[31.0, 7.5]]);
    stroke(&mut coast, "Groyne", &[[70.0, 19.5], [45.0, 19.5]]);
    stroke(&mut coast, "Roughen", &[[10.0, 10.0]]);
    let (crest, heap) = (at(&coast, "bed", [20, 14]), at(&coast, "bed", [15, 2]));
    assert!(
        crest > 1.4 && at(&coast, "bed", [24, 6]) == crest && heap > before.values[2 * 37 + 15] + 0.5,
        "{crest}, {heap}"
    );
    coast.advance(150).unwrap();
    assert_eq!(at(&coast, "bed", [20, 14]), crest, "rock stays");
    assert!(at(&coast, "bed", [15, 2]) < heap - 0.01, "a heap of sand does not");
    assert!(at(&coast, "wave_height", [23, 14]) < 0.5 * open_sea, "a breakwater shelters");
    coast.measurements().unwrap();
    let (_, budget) = coast.simulation.facts().pop().unwrap();
    let line = |key: &str| budget[key].as_f64().unwrap();
    assert!(line("edits") != 0.0 && line("unexplained").abs() < 1e-5 * line("eroded"), "{budget}");

    let saved = Scene::parse(&coast.scene().to_toml(), folder.path()).unwrap();
    assert_eq!(at(&Playback::new(&gpu, saved).unwrap(), "bed", [20, 14]), crest);
    coast
        .change(|scene| {
            scene.edits.clear();
            Ok(())
        })
        .unwrap();
    assert!(at(&coast, "bed", [20, 14]) < 0.0, "undoing takes the breakwater away");
}

#[test]
fn a_bay_behind_a_barrier_starts_at_its_own_level() {
    let folder = tempfile::tempdir().unwrap();
    let scene = beach(folder.path(), uvec2(4, 2), "boundary.sea=east boundary.land=bay tide.bay_column=3");
    file::write_text(&folder.path().join("bed.dep"), "-2 5 -1 -3\n-2 0 -1 -3").unwrap();
    file::write_text(&folder.path().join("tide.txt"), "0 2 -1").unwrap();
    assert_eq!(
        Start::new(&portable_gpu(), &scene).unwrap().plan.basin.depth(),
        [1.0, 0.0, 3.0, 5.0, 4.0, 2.0, 3.0, 5.0]
    );
}

#[test]
fn a_refused_change_leaves_the_coast_running() {
    let (gpu, folder) = (portable_gpu(), tempfile::tempdir().unwrap());
    let mut coast = Playback::new(&gpu, beach(folder.path(), SIZES[0], "boundary.sea=west")).unwrap();
    for (key, value, cause) in [
        ("block_size", "64x64", "block_size"),
        ("boundary.left", "periodic", "together"),
        ("tide.bay_column", "4", "no column 4"),
        ("waves.highest_frequency", "0.1", "waves.highest_frequency"),
        ("waves.long", "recorded", "only recorded"),
        ("waves.sector", "[40, -40]", "smaller angle"),
        ("terrain.points", "[40, 19]", "19 rows of 40"),
    ] {
        let message = coast.set(key, value).unwrap_err().to_string();
        assert!(message.contains(cause), "{key}: {message}");
    }
    coast.advance(3).unwrap();
    coast.set("tide.level", "-9").unwrap();
    assert!(coast.simulation.notices().concat().contains("Raise tide.level"));
}

#[test]
fn structs_match_their_shaders() {
    let source = Source::new("sims/coast/sea.wgsl").set("SEA", 0u32);
    for check in [
        Settings::assert_matches,
        Now::assert_matches,
        Waves::assert_matches,
        Sand::assert_matches,
        SeaState::assert_matches,
    ] {
        check(&source);
    }
    Reading::assert_matches(&Source::new("sims/shallow/read_cells.wgsl").variant("shore", super::SHORE.shader));
}

/// Steady waves at 30 degrees on the straight beach, in cells of 8 m.
fn slanting_sea() -> Scene {
    let waves = "waves = { kind = 'steady', height = 2, direction = 30, directions = 7, power = 50, taper = 0, at_start = true }";
    let rest =
        "block_size = '16x4'\nterrain.resolution = 72\nsand.acceleration = 50\ncamera = { yaw = 90, pitch = 90 }";
    Scene::parse(&format!("simulation = 'coast'\n{waves}\n{rest}\nview.labels = false"), Path::new(".")).unwrap()
}

#[test]
fn crests_run_across_the_computed_direction_and_surf_is_white_where_waves_break() {
    let gpu = portable_gpu();
    let mut coast = start(&gpu, &slanting_sea());
    take_steps(&mut coast, 300);
    let (waves, travel) =
        (coast.model.read(48 * 72).unwrap().0, gpu.read::<f32>(coast.model.exposed()[5], 48 * 72).unwrap());
    for cell in (3..33).map(|column| 40 * 48 + column) {
        let across = Vec2::new(travel[cell + 1] - travel[cell - 1], travel[cell + 48] - travel[cell - 48]).to_angle();
        assert!(
            (across - waves[cell].angle).to_degrees().abs() < 3.0,
            "cell {cell}: {across} for {}",
            waves[cell].angle
        );
    }

    let mut coast = Playback::new(&gpu, slanting_sea()).unwrap();
    coast.advance(60).unwrap();
    let mut viewport = Viewport::new(&gpu, [200, 200], coast.opening_camera()).unwrap();
    // The colours down the middle of the picture, at each x in metres.
    let mut strips = |coast: &mut Playback, xs: [f32; 3]| {
        coast.draw(&mut viewport, 0.0, None).unwrap();
        let picture = crate::capture::read_picture(&gpu, viewport.picture().texture()).unwrap();
        let under = |column: usize| viewport.camera.ray(Vec2::new(column as f32 + 0.5, 100.0), Vec2::splat(200.0));
        let x_at = |column: usize| under(column).at(-under(column).origin.z / under(column).direction.z).x;
        let columns = xs.map(|x| (0..200).find(|&column| x_at(column) > x).unwrap());
        columns.map(|column| (70..130).map(|row| picture.pixels[200 * row + column]).collect::<Vec<_>>())
    };
    let [sea, surf, beach] = strips(&mut coast, [60.0, 262.0, 315.0]);
    let white = |strip: &[[u8; 4]]| strip.iter().filter(|pixel| pixel[..3].iter().all(|&part| part > 170)).count();
    assert!(white(&sea) == 0 && white(&surf) > 6, "{} and {}", white(&sea), white(&surf));
    assert!(beach.iter().all(|[red, green, blue, _]| red > green && *green > blue + 15), "{beach:?}");

    for (show, field, title) in [
        ("waves", "wave_height", "Wave height"),
        ("suspended", "suspended_sand", "Suspended"),
        ("bed_change", "bed_change", "Erosion"),
    ] {
        let (values, columns) = (coast.field(field).unwrap().values, [8, 28, 33]);
        let [low, high] =
            [f32::min, f32::max].map(|pick| values[36 * 48..][..34].iter().copied().reduce(pick).unwrap());
        for (key, value) in [
            ("show", show),
            ("contours", "off"),
            ("arrows", "off"),
            ("fixed_range", "on"),
            ("low", &low.to_string()),
            ("high", &high.to_string()),
        ] {
            coast.set(&format!("view.{key}"), value).unwrap();
        }
        let found = strips(&mut coast, columns.map(|column| 8.0 * column as f32 + 2.0));
        let legend = coast.simulation.legend().unwrap();
        assert!(legend.title.starts_with(title));
        for (strip, column) in found.iter().zip(columns) {
            let stops = legend
                .palette
                .stops::<64>()
                .map(|[r, g, b, _]| egui::Color32::from(egui::Rgba::from_rgb(r, g, b)).to_array());
            let distance = |stop: usize, pixel: &[u8; 4]| {
                stops[stop].iter().zip(pixel).map(|(a, b)| u32::from(a.abs_diff(*b))).sum::<u32>()
            };
            let mut shown: Vec<usize> =
                strip.iter().map(|pixel| (0..64).min_by_key(|&stop| distance(stop, pixel)).unwrap()).collect();
            shown.sort_unstable();
            let expected = 63.0 * (values[36 * 48 + column] - low) / (high - low);
            assert!(
                (shown[30] as f32 - expected).abs() < 9.0,
                "{show}, column {column}: stop {} for {expected}",
                shown[30]
            );
        }
    }
}

/// For the test that every shader translates.
pub(crate) fn compile_every_shader(gpu: &Gpu) {
    let folder = tempfile::tempdir().unwrap();
    let mut coast = Playback::new(gpu, beach(folder.path(), SIZES[4], "boundary.sea=west")).unwrap();
    stroke(&mut coast, "Rock", &[[1.0, 1.0]]);
    for show in ["landscape", "waves"] {
        coast.set("view.show", show).unwrap();
        coast.draw(&mut Viewport::new(gpu, [16, 16], coast.opening_camera()).unwrap(), 0.0, None).unwrap();
    }
}
