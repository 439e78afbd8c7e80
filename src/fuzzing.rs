//! Every kind of file, damaged at random and opened as the program would open it. Each must give a result or
//! a message, and promptly.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::{Duration, Instant};

use crate::bench::Results;
use crate::bench::chart::{Chart, Look};
use crate::formats::npy::Array;
use crate::formats::png::Picture;
use crate::formats::terrain::{self, Options, Terrain};
use crate::formats::{snapshot, stl};
use crate::gpu::Gpu;
use crate::gpu::testing::{Dice, gpu, setting};
use crate::lesson::Lesson;
use crate::platform::Disk;
use crate::playback::{Loaded, Playback};
use crate::{Result, Scene};

const EXTREMES: [&str; 16] =
    ["0", "-1", "1", "2", "0.5", "1e-30", "1e30", "-1e308", "nan", "inf", "65536", "4294967296", "1,5", "", "x", "[]"];

/// A part of the valley that most of the downloads hold.
const DOWNLOAD_CROP: [[f64; 2]; 2] = [[500_130.0, 5_099_770.0], [500_250.0, 5_099_900.0]];

/// A file to damage, and the file that is then opened.
struct Sample {
    name: &'static str,
    bytes: Vec<u8>,
    opened: &'static str,
}

fn encoded(encode: impl FnOnce(&mut dyn std::io::Write) -> std::io::Result<()>) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode(&mut bytes).unwrap();
    bytes
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)).unwrap()
}

/// Terrains that are only read, and not run, so that many rounds are cheap. Their names start with `download`.
fn downloads() -> Vec<Sample> {
    let stored = [
        ("download-4.nc", "gebco.nc"),
        ("download-classic.nc", "etopo3.nc"),
        ("download-packed.nc", "packed.nc"),
        ("download-flat.nc", "gmt_flat.nc"),
        ("download-zstd.tif", "planar_zstd.tif"),
        ("download-alpha.tif", "alpha.tif"),
        ("download-sparse.tif", "sparse.tif"),
        ("download.zip", "quarters.zip"),
        ("download-6.grd", "surfer6.grd"),
        ("download-7.grd", "surfer7.grd"),
    ];
    let srtm: Vec<u8> = (0..49i16).flat_map(i16::to_be_bytes).collect();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut gzip, &srtm).unwrap();
    let (path, options) = (Path::new("a").to_owned(), Options { crop: Some(DOWNLOAD_CROP), ..Options::default() });
    let files = BTreeMap::from([(path.clone(), fixture("terrain/surfer.grd"))]);
    let excerpt = terrain::excerpts(&files, &[path], &options, 0).unwrap().into_values().next().unwrap();
    let points: String =
        (0..20).map(|point| format!("{}.{point} {}.3 {point}\n", point * point % 23, point * 7 % 19)).collect();
    let made = [
        ("download-N46E010.hgt", srtm),
        ("download-N46E011.hgt.gz", gzip.finish().unwrap()),
        ("download-excerpt", excerpt),
        ("download.xyz", points.into()),
        ("download.txt", b"1 2 3 4 5 6 7 8\n2 3 4 5 6 7 8 9\n3 4 5 6 7 8 9 1\n".into()),
        ("download.grd", b"DSAA\n3 2\n0 2\n0 1\n1 6\n1 2 3\n4 5 6\n".into()),
        (
            "download.asc",
            b"north: 2\nsouth: 0\neast: 3\nwest: 0\nrows: 2\ncols: 3\nmultiplier: 2\n1 * 3\n4 5 6\n".into(),
        ),
    ];
    let stored = stored.map(|(name, file)| (name, fixture(&format!("terrain/{file}"))));
    stored.into_iter().chain(made).map(|(name, bytes)| Sample { name, bytes, opened: name }).collect()
}

/// Reads a terrain cropped, whole and as an overview. One of the three is enough.
fn read_download(path: &Path) -> Result<()> {
    let read = |crop| terrain::read_files(&Disk, &[path.to_owned()], &Options { crop, ..Options::default() });
    let overview = terrain::overview(&Disk, &[path.to_owned()], &Options::default(), 7);
    read(Some(DOWNLOAD_CROP)).or(read(None)).map(drop).or(overview.map(drop))
}

/// Pictures and outlines that are read for a terrain, which is not run. Their names start with `overlay`.
fn overlays() -> Vec<Sample> {
    let stored = [
        ("overlay.jpg", "plain.jpg", "overlay.jpg"),
        ("overlay.jgw", "plain.jgw", "overlay.jpg"),
        ("overlay-swiss.png", "swiss.png", "overlay-swiss.png"),
        ("overlay-swiss.wld", "swiss.wld", "overlay-swiss.png"),
        ("overlay-swiss.prj", "swiss.prj", "overlay-swiss.png"),
        ("overlay-degrees.tif", "degrees_alpha.tif", "overlay-degrees.tif"),
        ("overlay-jpeg.tif", "europe_jpeg_mask.tif", "overlay-jpeg.tif"),
        ("overlay-palette.tif", "palette_point.tif", "overlay-palette.tif"),
        ("overlay-planar.tif", "spelt_out_planar.tif", "overlay-planar.tif"),
        ("overlay.geojson", "houses.geojson", "overlay.geojson"),
    ];
    stored.map(|(name, file, opened)| Sample { name, bytes: fixture(&format!("town/{file}")), opened }).into()
}

fn read_overlay(gpu: &Gpu, path: &Path) -> Result<()> {
    let mut scene = Scene::open(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/terrain/alpha.tif"))?;
    let key = if path.ends_with("overlay.geojson") { "terrain.buildings" } else { "terrain.image" };
    scene.set(key, &path.to_string_lossy())?;
    Loaded::new(gpu, scene).map(drop)
}

fn samples() -> Vec<Sample> {
    let heights: Vec<f32> = (0..24u8).map(|cell| f32::from(cell % 7) - 2.0).collect();
    let array = |shape: &[usize]| encoded(|out| Array { shape: shape.to_vec(), values: heights.clone() }.encode(out));
    let terrain = Terrain::from_heights([6, 4], [2.0; 2], heights.clone());
    let picture = Picture { size: [6, 4], pixels: (0..24).map(|cell| [10 * cell; 4]).collect() };
    let corners = [glam::Vec3::ZERO, glam::Vec3::X, glam::Vec3::Y, glam::Vec3::Z];
    let mesh = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]].map(|face| face.map(|corner| corners[corner]));

    let alone = [
        ("bed.npy", array(&[4, 6])),
        ("rock.npy", array(&[2, 3, 4])),
        ("bed.tif", encoded(|out| terrain.encode_geotiff(&heights, out))),
        ("bed.png", encoded(|out| picture.encode(out))),
        ("scan_4x3x2.raw", (0..24u16).flat_map(|cell| (cell % 3 * 900).to_le_bytes()).collect()),
        ("rock_4x3x2.raw", (0..24).map(|cell| cell % 3).collect()),
        (
            "bed.asc",
            b"ncols 3\nnrows 2\nxllcorner 5\nyllcorner 60\ncellsize 2\nNODATA_value -9\n1 2 3\n4 -9 6\n".into(),
        ),
        ("bed.csv", b"x,y,z\n0,0,1\n2,0,2\n4,0,3\n0,2,4\n2,2,5\n4,2,6\n".into()),
    ];
    let stored = [
        "lesson-format-1.toml",
        "results-format-1.json",
        "school-format-1.shoal",
        "tsunami-format-1.shoal",
        "drift-format-1.shoal",
        "lattice-format-1.shoal",
    ];
    // Written out, a scene has every key.
    let scenes = [
        ("school.toml", "count=50"),
        ("slits.toml", "terrain.resolution=40"),
        ("tsunami.toml", "terrain.resolution=20"),
        ("drift.toml", "terrain.resolution=24"),
        ("wing.toml", "size=24x12"),
        ("rock.toml", "size=9x8x8"),
    ];
    let scenes = scenes.map(|(name, key)| {
        let mut scene = Scene::open(name.trim_end_matches(".toml")).unwrap();
        scene.set_all(key.split_once('=')).unwrap();
        (name, scene.to_toml().into_bytes())
    });
    let (binary, ascii) = (stl::tests::binary(&mesh), stl::tests::ascii(&mesh));
    let named: [(_, &[u8], _); 23] = [
        ("mesh.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1/1 2/2 4/3\nf 1 4 3\nf -3 -2 -1\n", "obj.toml"),
        ("obj.toml", b"simulation = 'lattice'\nsize = [12, 8, 8]\ngeometry.file = 'mesh.obj'", "obj.toml"),
        ("mesh.stl", &binary, "mesh.toml"),
        ("mesh.toml", b"simulation = 'lattice'\nsize = [12, 8, 8]\ngeometry = { file = 'mesh.stl', scale = 0.5, angle = 10 }", "mesh.toml"),
        ("text.stl", ascii.as_bytes(), "text.toml"),
        ("text.toml", b"simulation = 'lattice'\nsize = [12, 8, 8]\ngeometry.file = 'text.stl'", "text.toml"),
        ("flock.csv", b"x,y,z,vx,vy,vz\n1,2,3,0.5,0,0\n-4,5,6,0,0.5,0\n", "flock.toml"),
        ("flock.toml", b"simulation = 'boids'\ninitial = 'flock.csv'", "flock.toml"),
        ("wave.txt", b"time level\n0 1.0\n2 1.5\n4 1.0\n", "wave.toml"),
        ("storm.csv", b"Time (min),Rain (mm/h)\n0,40\n5,10\n10,0\n", "storm.toml"),
        ("cover.asc", b"ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 50\n0.03 0.1\n0.05 0.02\n", "storm.toml"),
        ("slips.csv", b"x,y,depth (m),length (m),width (m),strike,dip,slip\n40,50,20,30,10,0,20,1\n", "storm.toml"),
        ("storm.toml", b"simulation = 'water'\nterrain.resolution = 8\nrain = 'storm.csv'\nmanning = 'cover.asc'\ninfiltration = 5\nfault = [{ patches = 'slips.csv' }]", "storm.toml"),
        ("wave.toml", b"simulation = 'water'\nterrain.resolution = 8\nboundary.west.wave = 'wave.txt'", "wave.toml"),
        ("params.txt", b"nx = 2\nny = 1\ndx = 5\ndy = 5\ndepfile = bed.dep\nposdwn = -1\nwbctype = parametric\nbcfile = sea.txt\ntideloc = 1\nzs0file = tide.txt\nthetamin = -60\nthetamax = 60\ndtheta = 20\nmorfac = 2\nrt = 100\ntstop = 10", "params.txt"),
        ("bed.dep", b"-5 -2 1\n-5 -2.5 1\n", "params.txt"),
        ("sea.txt", b"Hm0 = 1\nTp = 8\nmainang = 270\ns = 10\ngammajsp = 3.3\nfnyq = 0.3\n", "params.txt"),
        ("tide.txt", b"0 0\n100 0.5\n", "params.txt"),
        ("table.txt", b"nx = 2\nny = 1\nvardx = 1\nxfile = x.grd\nyfile = y.grd\ndepfile = bed.dep\nposdwn = -1\nwbctype = jonstable\nbcfile = seas.txt\ntstop = 10", "table.txt"),
        ("x.grd", b"0 8 12\n0 8 12\n", "table.txt"),
        ("y.grd", b"0 0 0\n5 5 5\n", "table.txt"),
        ("seas.txt", b"1 8 270 3.3 10 100 1\n1.5 9 260 3.3 10 100 1\n", "table.txt"),
        ("record.txt", b"0 0 100\n1 0.1 200\n2 0 150\n", "record.txt"),
    ];
    let alone = alone.into_iter().chain(scenes).chain(stored.map(|name| (name, fixture(name))));
    let alone = alone.map(|(name, bytes)| Sample { name, bytes, opened: name });
    alone.chain(named.map(|(name, bytes, opened)| Sample { name, bytes: bytes.into(), opened })).collect()
}

fn damage(bytes: &mut Vec<u8>, dice: &mut Dice) {
    let at = dice.below(bytes.len() + 1);
    let run = |at: usize, belongs: fn(&u8) -> bool| {
        let start = bytes[..at].iter().rposition(|byte| !belongs(byte)).map_or(0, |before| before + 1);
        start..at + bytes[at..].iter().take_while(|byte| belongs(byte)).count()
    };
    let digit = bytes[at..].iter().position(u8::is_ascii_digit).map_or(at, |on| at + on);
    let (number, line) = (run(digit, |byte| b"0123456789.-".contains(byte)), run(at, |&byte| byte != b'\n'));
    let (span, new) = match dice.below(10) {
        0..=4 => (number, dice.pick(&EXTREMES).as_bytes().to_vec()),
        5 => (line, Vec::new()),
        6 => (line.start..line.start, [&bytes[line], b"\n"].concat()),
        7 => (at..bytes.len(), Vec::new()),
        8 => (at..bytes.len().min(at + 1), vec![dice.below(256) as u8]),
        _ => (at..bytes.len().min(at + 4), dice.pick(&[0, u32::MAX, 1 << 31, 0x7f80_0000]).to_le_bytes().into()),
    };
    bytes.splice(span, new);
}

/// A snapshot's checksum finds any damage to its bytes, so its heading is damaged before it is packed.
fn damaged(sample: &Sample, dice: &mut Dice) -> Vec<u8> {
    let unpacked = snapshot::decode(&sample.bytes[..]).ok();
    let mut bytes = unpacked.as_ref().map_or(sample.bytes.clone(), |(heading, _)| serde_json::to_vec(heading).unwrap());
    (0..=dice.below(3)).for_each(|_| damage(&mut bytes, dice));
    match unpacked.zip(serde_json::from_slice::<snapshot::Heading>(&bytes).ok()) {
        Some(((_, parts), heading)) => {
            encoded(|out| snapshot::encode(&heading, |part| Ok(parts[part % parts.len()].clone()), out))
        }
        None => bytes,
    }
}

fn open(gpu: &Gpu, path: &Path) -> Result<()> {
    let name = path.file_name().unwrap().to_str().unwrap();
    if name.starts_with("lesson") {
        Lesson::open(path).map(drop)
    } else if name.starts_with("download") {
        read_download(path)
    } else if name.starts_with("overlay") {
        read_overlay(gpu, path)
    } else if name.starts_with("results") {
        Chart::new(&[&Results::read(path)?], &Look::default()).write(&path.with_extension("svg"))
    } else if name.starts_with("record") {
        crate::formats::coast::waves::decode_record(&std::fs::read(path).unwrap()).map(drop)
    } else if name.ends_with(".shoal") {
        let mut playback = Playback::new(gpu, Scene::open(path)?)?;
        playback.advance(1).and_then(|()| playback.measurements()).map(|_| drop(playback.simulation().charts()))
    } else {
        Loaded::new(gpu, Scene::open(path)?).map(drop)
    }
}

fn fuzz(samples: &[Sample], seed: u64, mut goes_on: impl FnMut(u32) -> bool) {
    let (folder, mut dice) = (tempfile::tempdir().unwrap(), Dice::new(seed));
    // So that a size which damage has made large is refused, rather than built.
    let gpu = gpu().with_largest_binding(12 << 20);
    let write = |sample: &Sample, bytes: &[u8]| std::fs::write(folder.path().join(sample.name), bytes).unwrap();
    samples.iter().for_each(|sample| write(sample, &sample.bytes));
    samples.iter().for_each(|sample| open(&gpu, &folder.path().join(sample.opened)).expect(sample.name));

    let (mut opened, mut faults) = ([0; 2], Vec::new());
    for round in (0..).take_while(|&round| goes_on(round)) {
        for sample in samples {
            let (bytes, began) = (damaged(sample, &mut dice), Instant::now());
            write(sample, &bytes);
            let outcome = catch_unwind(AssertUnwindSafe(|| open(&gpu, &folder.path().join(sample.opened))));
            match outcome {
                Ok(outcome)
                    if !outcome.as_ref().is_err_and(|error| error.to_string().contains("reported an error")) =>
                {
                    opened[usize::from(outcome.is_err())] += 1
                }
                _ => {
                    let kept = std::env::temp_dir().join(format!("shoal-{seed}-{round}-{}", sample.name));
                    faults.push(std::fs::write(&kept, &bytes).map(|()| kept).unwrap());
                }
            }
            if began.elapsed() > Duration::from_secs(5) {
                println!("{} took {:?} in round {round}", sample.name, began.elapsed());
            }
            write(sample, &sample.bytes);
        }
    }
    println!("{} damaged files opened, and {} were refused", opened[0], opened[1]);
    assert!(faults.is_empty(), "these gave a panic or a GPU error: {faults:#?}");
    assert!(opened.iter().all(|&count| count > 0));
}

#[test]
fn damaged_files_of_every_kind_give_a_result_or_a_message() {
    fuzz(&samples(), 1, |round| round < 12);
}

#[test]
fn damaged_downloads_give_a_terrain_or_a_message() {
    fuzz(&downloads(), 1, |round| u64::from(round) < setting("SHOAL_ROUNDS", 40));
}

#[test]
fn damaged_pictures_and_outlines_give_a_result_or_a_message() {
    fuzz(&overlays(), 1, |round| u64::from(round) < setting("SHOAL_ROUNDS", 15));
}

#[test]
#[ignore = "takes SHOAL_MINUTES minutes: scripts/test --slow"]
fn damaged_files_for_minutes() {
    let began = Instant::now();
    let samples: Vec<Sample> = samples().into_iter().chain(downloads()).chain(overlays()).collect();
    fuzz(&samples, setting("SHOAL_SEED", 2), |_| began.elapsed().as_secs() < 60 * setting("SHOAL_MINUTES", 2));
}
