//! What is drawn, and where.

mod saved_rays;

use std::path::Path;

use glam::{Vec2, Vec3, uvec2, vec2};

use super::*;
use crate::formats::png::Picture;
use crate::gpu::testing::{Mirrored, portable_gpu};
use crate::render::Camera;
use crate::scene::{Choices, Settings};
use crate::sims::shallow::solver::averages::Averages;
use crate::sims::shallow::solver::boat::Boat;

const SIZE: [u32; 2] = [243, 161];

fn params(keys: &str) -> ViewParams {
    let mut settings = Settings::defaults(ViewParams::declared());
    for (key, value) in keys.split_whitespace().filter_map(|pair| pair.split_once('=')) {
        settings.set(&format!("view.{key}"), value, Path::new(".")).unwrap();
    }
    ViewParams::read(&settings)
}

struct Basin {
    gpu: Gpu,
    domain: Domain,
    relief: Relief,
    buffers: [wgpu::Buffer; 6],
    landscape: Landscape,
}

impl Basin {
    /// Water 2 m deep runs east at 3 m/s over the south-west quarter of a plateau. It came after 5 s.
    fn flooded_corner(gpu: &Gpu, size: UVec2, extent: Vec2) -> Self {
        let domain = Domain::new(size, extent / size.as_vec2(), 9.81);
        let plane = |wet: f32, dry: f32| -> Vec<f32> {
            let is_wet = |index: u32| 2 * (index % size.x) < size.x && 2 * (index / size.x) < size.y;
            (0..domain.cells).map(|index| if is_wet(index) { wet } else { dry }).collect()
        };
        let water: Vec<_> = plane(2.0, 0.0).into_iter().map(|depth| [depth, 3.0 * depth, 0.0, 0.0]).collect();
        let buffers = [
            gpu.uniform("domain", &domain),
            gpu.storage_from("ground", &plane(1000.0, 1002.5)),
            gpu.storage_from("state", &water),
            gpu.storage_from("peaks", &[plane(3.0, 0.0), plane(5.0, -1.0)].concat()),
            gpu.storage_from("averages", &[Averages { twice: [2.0, 0.3, 0.4, 0.02], ..Averages::default() }]),
            gpu.storage::<Boat>("no boat and no foam", 1),
        ];
        let relief =
            Relief { lowest: 1000.0, highest: 1002.5, deepest: 2.0, surface: [1002.0; 2], ..Relief::default() };
        Self {
            gpu: gpu.clone(),
            domain,
            relief,
            buffers: buffers.map(Result::unwrap),
            landscape: Landscape::new(gpu, Shore::CALM, None).unwrap(),
        }
    }

    fn viewport(&self, params: &ViewParams, size: [u32; 2]) -> Viewport {
        let bounds = bounds(&self.domain, &self.relief, params);
        let (yaw, pitch) = if bounds.flat { (90f32, 90f32) } else { (65.0, 50.0) };
        let distance = Camera::distance_to_fit(bounds.radius);
        let camera =
            Camera { centre: bounds.centre, yaw: yaw.to_radians(), pitch: pitch.to_radians(), distance, aspect: 1.0 };
        Viewport::new(&self.gpu, size, camera).unwrap()
    }

    fn draw(&mut self, viewport: &mut Viewport, params: &ViewParams) -> Picture {
        let [domain, ground, state, peaks, averages, zeros] = &self.buffers;
        let water =
            Bindings::default().with("domain", domain).with("ground", ground).with("state", state).with("peaks", peaks);
        let water = water.with("averages", averages).with("boat", zeros).with("foam", zeros);
        let mut commands = Commands::new(&self.gpu);
        let none = Buildings::of(&self.gpu, &Default::default(), Shore::CALM).unwrap();
        self.landscape.draw(&mut commands, viewport, water, &none, &self.domain, &self.relief, params, 10.0).unwrap();
        commands.submit();
        crate::capture::read_picture(&self.gpu, viewport.picture().texture()).unwrap()
    }

    /// The colours drawn in the middles of the south-west and north-east quarters.
    fn wet_and_dry(&mut self, params: &ViewParams) -> [[u8; 4]; 2] {
        let mut viewport = self.viewport(params, SIZE);
        let picture = self.draw(&mut viewport, params);
        let (frame, size) = (Frame::new(&self.domain, &self.relief, params), UVec2::from(SIZE).as_vec2());
        [0.25, 0.75].map(|share| {
            let place: Vec3 = (share * frame.extent).extend(0.0);
            let miss = |index: u32| {
                let ray = viewport.camera.ray(uvec2(index % SIZE[0], index / SIZE[0]).as_vec2() + 0.5, size);
                (place - ray.origin).reject_from(ray.direction).length().to_bits()
            };
            picture.pixels[(0..SIZE[0] * SIZE[1]).min_by_key(|&index| miss(index)).unwrap() as usize]
        })
    }
}

fn awkward_basins() -> impl Iterator<Item = Basin> {
    [
        (uvec2(37, 23), vec2(74.0, 69.0)),
        (uvec2(400, 1), vec2(200.0, 0.5)),
        (uvec2(1, 1), vec2(50.0, 50.0)),
        (uvec2(5, 4099), vec2(6e4, 1e5)),
    ]
    .into_iter()
    .map(|(size, extent)| Basin::flooded_corner(&portable_gpu(), size, extent))
}

#[test]
fn structs_match_their_shaders() {
    Look::assert_matches(&Source::new("sims/shallow/view/look.wgsl"));
    Domain::assert_matches(&Source::new("sims/shallow/domain.wgsl"));
    survey::Summary::assert_matches(&Source::new("sims/shallow/view/changes.wgsl"));
}

#[test]
fn every_map_gives_water_the_colour_that_its_legend_does_and_leaves_land_grey() {
    // The peaks stand in for the hazard too.
    let values = [2.0, 1002.0, 3.0, 3.0 / (9.81f32 * 2.0).sqrt(), 0.0, 3.0, 5.0, 3.0, 0.25, 0.4];
    for mut basin in awkward_basins() {
        for (show, value) in Show::CHOICES[1..Show::OF_WATER].iter().zip(values) {
            for range in ["", "fixed_range=on low=-1 high=7"] {
                let params = params(&format!("show={} contours=off {range}", show.name));
                let [wet, dry] = basin.wet_and_dry(&params);
                let legend = basin.landscape.legend().unwrap();
                let [low, high] = [0, 2].map(|end| legend.labels[end].parse::<f32>().unwrap());
                let stop = (255.0 * ((value - low) / (high - low)).clamp(0.0, 1.0)).round() as usize;
                let [red, green, blue, _] = legend.palette.stops::<256>()[stop];
                let expected = egui::Color32::from(egui::Rgba::from_rgb(red, green, blue)).to_array();
                let place =
                    format!("{} {range} on {}: {wet:?} for {expected:?}, {dry:?}", show.name, basin.domain.size);
                assert!(wet.iter().zip(expected).all(|(drawn, expected)| drawn.abs_diff(expected) <= 6), "{place}");
                assert!(basin.domain.cells == 1 || (dry[0].abs_diff(dry[2]) < 16 && dry[0] > 60), "{place}");
            }
        }
    }
}

#[test]
fn the_landscape_has_blue_water_and_green_land_where_they_are() {
    for mut basin in awkward_basins() {
        let params = params("exaggeration=0.2");
        let [wet, dry] = basin.wet_and_dry(&params).map(|pixel| pixel.map(i32::from));
        let place = format!("{}: {wet:?}, {dry:?}", basin.domain.size);
        assert!(wet[2] > wet[0] + 30 && wet[0] < 130, "{place}");
        assert!(basin.domain.cells == 1 || dry[1] > dry[2] + 15, "{place}");
        assert_eq!(basin.landscape.legend(), None);
    }
}

#[test]
fn a_landscape_cast_in_bands_is_the_one_cast_at_once() {
    let params = params("exaggeration=0.2");
    let [at_once, in_bands] = [1 << 40, 100 * 64 * OPERATIONS_PER_RAY].map(|submission_work| {
        let mut basin =
            Basin::flooded_corner(&Gpu::with_budgets(None, submission_work), uvec2(37, 23), vec2(74.0, 69.0));
        basin.draw(&mut basin.viewport(&params, SIZE), &params)
    });
    assert!(at_once == in_bands);
}

#[test]
fn arrows_stay_on_the_water_and_contours_count_the_height() {
    let mut basin = Basin::flooded_corner(&portable_gpu(), uvec2(37, 23), vec2(74.0, 69.0));
    let ramp: Vec<f32> = (0..37 * 23).map(|index| 1000.1 + 2.4 * (index % 37) as f32 / 36.0).collect();
    basin.gpu.upload(&basin.buffers[1], &ramp).unwrap();
    let [plain, arrows, contours] = ["contours=off", "contours=off arrows=on", "contours=on"].map(|keys| {
        let params = params(&format!("show=speed {keys}"));
        basin.draw(&mut basin.viewport(&params, SIZE), &params)
    });
    let dry_row = |picture: &Picture| picture.pixels.chunks(SIZE[0] as usize).nth(40).unwrap().to_vec();
    assert!(plain != arrows && dry_row(&plain) == dry_row(&arrows));
    let marked: Vec<bool> =
        dry_row(&plain).iter().zip(dry_row(&contours)).map(|(plain, lined)| *plain != lined).collect();
    assert_eq!(marked.windows(2).filter(|pair| pair == &[false, true]).count(), 12, "one line for each 0.2 m");
}

#[test]
fn caustics_are_even_under_still_water_and_follow_snells_law_under_waves() {
    const COLUMNS: usize = 151;
    let (gpu, size, depth) = (portable_gpu(), uvec2(COLUMNS as u32, 31), 2.0);
    let mut basin = Basin::flooded_corner(&gpu, size, 0.1 * size.as_vec2());
    gpu.upload(&basin.buffers[1], &vec![1000f32; size.element_product() as usize]).unwrap();
    let params = params("surface=computed");
    for amplitude in [0.0, 0.06] {
        let wavenumber = std::f32::consts::TAU / 4.0;
        let elevation = |x: f32| amplitude * (wavenumber * x).cos();
        let cell = |index: u32| [depth + elevation(0.1 * (index % size.x) as f32 + 0.05), 0.0, 0.0, 0.0];
        gpu.upload(&basin.buffers[2], &(0..size.element_product()).map(cell).collect::<Vec<_>>()).unwrap();
        basin.draw(&mut basin.viewport(&params, [16, 16]), &params);

        let sideways = |slope: f32| {
            // The slope is steepened as `optical_normal` does.
            let normal = Vec3::new(-4.4 * slope / (1.0 + 0.6 * 4.4 * slope.abs()), 0.0, 1.0).normalize();
            let bent = Vec3::new(0.74, 0.34, -0.5803).refract(normal, 0.75);
            bent.x / -bent.z
        };
        let mut expected = [0.0; COLUMNS];
        for x in (0..1000 * COLUMNS).map(|ray| 0.0001 * (ray as f32 + 0.5)) {
            let slope = -amplitude * wavenumber * (wavenumber * x).sin();
            let lands = x + (depth + elevation(x)) * (sideways(slope) - sideways(0.0));
            expected[((10.0 * lands) as usize).min(COLUMNS - 1)] += 0.001;
        }
        let caustics = basin.landscape.caustics.as_ref().unwrap();
        let fineness = (caustics.size.x / size.x) as usize;
        let landed = gpu.read::<u32>(&caustics.landed, caustics.size.element_product()).unwrap();
        let row = landed.chunks(caustics.size.x as usize).nth(15 * fineness).unwrap();
        // Four rays leave a pattern in single texels, which `collect` blurs. So the light is compared after that blur.
        let found: Vec<f32> = row
            .chunks(fineness)
            .map(|texels| texels.iter().sum::<u32>() as f32 / (4 * 4096 * fineness) as f32)
            .collect();
        for column in 15..COLUMNS - 15 {
            let [found, expected] =
                [&found[..], &expected[..]].map(|light| light[column - 1] + 2.0 * light[column] + light[column + 1]);
            assert!((found / expected - 1.0f32).abs() < 0.06, "{found} for {expected} at {column}");
        }
        assert_eq!(expected.iter().skip(15).take(100).any(|&light| light > 1.5), amplitude > 0.0);
    }
}
