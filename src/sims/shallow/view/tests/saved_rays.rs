//! The two ways in which the landscape saves rays: keeping tiles, and casting fewer rays at smooth water.

use super::*;
use crate::playback::Playback;
use crate::scene::Scene;
use crate::scene::Value;
use crate::sims::shallow::edits::SHAPE;

/// More than 32 tiles wide, so that a row of tiles takes two words, and not a whole number of tiles.
const WIDE: [u32; 2] = [277, 141];

fn with_four_rays() -> Gpu {
    portable_gpu().posing_as(wgpu::DeviceType::DiscreteGpu)
}

fn picture_of(playback: &mut Playback, viewport: &mut Viewport) -> Picture {
    playback.draw(viewport, 0.0, None).unwrap();
    crate::capture::read_picture(&portable_gpu(), viewport.picture().texture()).unwrap()
}

fn differing_pixels(one: &Picture, other: &Picture) -> usize {
    one.pixels.iter().zip(&other.pixels).filter(|(one, other)| one != other).count()
}

/// Two runs that are treated alike. The first keeps its tiles, and the second is made to cast every picture in full.
struct Pair {
    runs: [Playback; 2],
    viewport: Viewport,
    last: Option<Picture>,
}

impl Pair {
    fn open(gpu: &Gpu, name: &str, resolution: &str) -> Self {
        let mut scene = Scene::open(name).unwrap();
        scene.set("terrain.resolution", resolution).unwrap();
        let runs = [(); 2].map(|()| Playback::new(gpu, scene.clone()).unwrap());
        let viewport = Viewport::new(gpu, WIDE, runs[0].opening_camera()).unwrap();
        let mut pair = Self { runs, viewport, last: None };
        pair.assert_alike("the start");
        pair
    }

    /// Also asserts that the picture is not the last one, so that there was something to get wrong.
    fn assert_alike(&mut self, after: &str) {
        let [keeping, afresh] = &mut self.runs;
        // A picture of another size leaves nothing to keep.
        picture_of(afresh, &mut Viewport::new(&portable_gpu(), [1, 1], self.viewport.camera).unwrap());
        // Side by side, two runs may also take turns at one viewport like this.
        let [expected, kept] = [afresh, keeping].map(|run| picture_of(run, &mut self.viewport));
        assert_eq!(differing_pixels(&kept, &expected), 0, "after {after}");
        assert!(self.last.replace(kept) != Some(expected), "{after} changed nothing");
    }

    fn check(&mut self, change: &str, make: impl Fn(&mut Playback) -> crate::Result<()>) {
        for run in &mut self.runs {
            make(run).and_then(|()| run.finish()).unwrap();
        }
        self.assert_alike(change);
    }
}

fn add_circle(playback: &mut Playback, keys: [(&'static str, &str); 3]) -> crate::Result<()> {
    let mut edit = SHAPE.with([("form", Value::Choice("circle"))])?;
    keys.into_iter().try_for_each(|(key, typed)| edit.settings.take_input(key, typed.into()))?;
    playback.change(|scene| {
        scene.edits.push(edit);
        Ok(())
    })
}

#[test]
fn a_landscape_that_keeps_its_tiles_is_the_one_cast_in_full() {
    for gpu in [portable_gpu().posing_as(wgpu::DeviceType::Cpu), with_four_rays()] {
        let mut pair = Pair::open(&gpu, "water", "75");
        let start = pair.runs.each_mut().map(|run| run.snapshot().unwrap());
        for _ in 0..3 {
            pair.check("a flood over dry land", |run| run.advance(25));
        }
        // The tower casts a long shadow, and the pit cuts into the block's side.
        pair.check("a tower", |run| add_circle(run, [("centre", "1700,500"), ("radius", "60"), ("raise", "400")]));
        pair.check("a pit", |run| add_circle(run, [("centre", "1900,20"), ("radius", "90"), ("raise", "-60")]));
        pair.check("a wood", |run| add_circle(run, [("centre", "1900,900"), ("radius", "150"), ("manning", "0.2")]));
        for (run, start) in pair.runs.iter_mut().zip(&start) {
            run.restore(start).unwrap();
        }
        pair.assert_alike("a rewind");
        pair.check("stretching", |run| run.set("view.exaggeration", "2"));
        pair.check("a map", |run| run.set("view.show", "depth").and_then(|()| run.advance(30)));
        pair.check("going back from the map", |run| run.set("view.show", "landscape"));

        pair.viewport.camera.yaw += 0.01;
        pair.assert_alike("turning");
        pair.viewport.is_plain = true;
        pair.check("dropping the effects", |run| run.advance(5));
        pair.viewport.is_plain = false;
        pair.viewport.resize([130, 259]).unwrap();
        pair.assert_alike("resizing");
        let mut capture = Viewport::new(&gpu, [130, 259], pair.runs[0].opening_camera()).unwrap();
        picture_of(&mut pair.runs[0], &mut capture);
        pair.check("a capture with another camera", |run| run.advance(5));
    }
}

#[test]
fn tiles_are_kept_rightly_from_low_over_the_water_and_from_under_the_block() {
    let mut pair = Pair::open(&with_four_rays(), "tsunami", "45");
    let opening = pair.viewport.camera;
    for (pitch, distance) in [(0.15, 400.0), (1.5, 150.0), (-0.6, 3000.0)] {
        pair.viewport.camera = Camera { pitch, distance, ..opening };
        pair.assert_alike("moving the camera");
        pair.check(&format!("waves, seen at a pitch of {pitch}"), |run| run.advance(12));
    }
}

#[test]
fn a_coast_that_keeps_its_tiles_shows_its_sand_moving() {
    let mut pair = Pair::open(&portable_gpu(), "coast", "33");
    let bed = pair.runs[0].field("bed").unwrap();
    for _ in 0..3 {
        pair.check("a storm", |run| run.advance(60));
    }
    assert_ne!(pair.runs[0].field("bed").unwrap(), bed);
    pair.check("the tide's fall", |run| run.set("tide.level", "0").and_then(|()| run.advance(40)));
}

#[test]
fn a_still_camera_casts_again_only_the_tiles_near_water() {
    let mut basin = Basin::flooded_corner(&portable_gpu(), uvec2(101, 83), vec2(74.0, 69.0));
    let params = params("exaggeration=1");
    let mut viewport = basin.viewport(&params, WIDE);
    let mut stale_share = |basin: &mut Basin| {
        basin.draw(&mut viewport, &params);
        let canvas = basin.landscape.canvas.as_ref().unwrap();
        let words = basin.gpu.read::<u32>(&canvas.stale_tiles, Canvas::words(canvas.size)).unwrap();
        words.iter().map(|word| word.count_ones()).sum::<u32>() as f32 / canvas.tiles() as f32
    };
    stale_share(&mut basin);
    let flooded = stale_share(&mut basin);
    assert!(flooded > 0.03 && flooded < 0.15, "{flooded}");
    basin.gpu.upload(&basin.buffers[2], &vec![[0f32; 4]; 101 * 83]).unwrap();
    assert!(stale_share(&mut basin) >= flooded, "the tiles that the water has left");
    assert_eq!(stale_share(&mut basin), 0.0);
}

#[test]
fn smooth_water_with_one_ray_looks_as_it_does_with_four() {
    let params = params("exaggeration=1");
    let [sparing, full] = [true, false].map(|spares_rays| {
        let mut basin = Basin::flooded_corner(&with_four_rays(), uvec2(37, 23), vec2(74.0, 69.0));
        basin.landscape.cast = basin.landscape.cast.clone().set("SPARES_RAYS", spares_rays);
        let mut viewport = basin.viewport(&params, WIDE);
        viewport.camera.centre *= 0.7;
        viewport.camera.distance *= 0.15;
        basin.draw(&mut viewport, &params)
    });
    let gap = |(one, other): (&[u8; 4], &[u8; 4])| (0..3).map(|channel| one[channel].abs_diff(other[channel])).max();
    let gaps: Vec<u8> = sparing.pixels.iter().zip(&full.pixels).filter_map(gap).collect();
    let [spared, visible] = [0, 8].map(|levels| gaps.iter().filter(|&&gap| gap > levels).count());
    // One ray can miss a glint or a sliver of shore that is narrower than a pixel.
    assert!(spared > gaps.len() / 10 && visible < gaps.len() / 500, "{spared} pixels differ, {visible} visibly");
}
