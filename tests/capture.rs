//! `shoal run --video`, with its files read back by ffprobe and ffmpeg.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "tests use files and threads")]

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

const SHOAL: &str = env!("CARGO_BIN_EXE_shoal");
const FLOCK: &str = "run classic --set count=300 --set half_width=12";
const POND: &str = "run pond --set terrain.resolution=32";

fn command(folder: &Path, program: &str, arguments: &str) -> Command {
    let mut command = Command::new(program);
    // Without this variable Mesa prints a warning of its own.
    command.current_dir(folder).env("XDG_RUNTIME_DIR", folder).args(arguments.split_whitespace());
    command
}

/// What a program prints, given that it succeeds without a warning.
fn printed(folder: &Path, program: &str, arguments: &str) -> Vec<u8> {
    let output = command(folder, program, arguments).output().expect(program);
    let warnings = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && warnings.is_empty(), "{program} {arguments}: {warnings}");
    output.stdout
}

fn probe(folder: &Path, name: &str) -> Value {
    let arguments = format!("-v warning -count_frames -show_streams -show_format -show_packets -of json {name}");
    serde_json::from_slice(&printed(folder, "ffprobe", &arguments)).unwrap()
}

fn number(text: &Value) -> f64 {
    text.as_str().unwrap().parse().unwrap()
}

/// Every frame's RGB, cropped to a size.
fn decode(folder: &Path, name: &str, [width, height]: [u32; 2]) -> Vec<u8> {
    let filters = format!("scale=flags=accurate_rnd+full_chroma_int,format=rgb24,crop={width}:{height}:0:0");
    printed(folder, "ffmpeg", &format!("-v warning -i {name} -vf {filters},setpts=N/TB -r 1 -f rawvideo -"))
}

fn assert_failed(output: &Output, status: i32, expected: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(status) && message.contains(expected), "{expected}: {message}");
}

/// Films a sunset as `name` and as PNG frames, and returns what ffprobe makes of the first.
fn film_and_compare(folder: &Path, name: &str, size: [u32; 2]) -> Value {
    let run = format!("run boids --set count=2000 --steps 13 --frames 14 --fps 6 --size {}x{}", size[0], size[1]);
    printed(folder, SHOAL, &format!("{run} --video {name}"));
    printed(folder, SHOAL, &format!("{run} --video exact/"));
    let (video, exact) = (decode(folder, name, size), decode(folder, "exact/%05d.png", size));
    assert_eq!([video.len(), exact.len()], [14 * 3 * (size[0] * size[1]) as usize; 2]);
    for channel in 0..3 {
        let errors = || video.iter().zip(&exact).skip(channel).step_by(3).map(|(&a, &b)| f64::from(a) - f64::from(b));
        let count = errors().count() as f64;
        let (bias, spread) = (errors().sum::<f64>() / count, (errors().map(|e| e * e).sum::<f64>() / count).sqrt());
        assert!(bias.abs() < 2.0 && spread < 4.5, "{name}, channel {channel}: off by {bias}, with {spread} RMS");
    }
    let probed = probe(folder, name);
    assert_eq!(number(&probed["streams"][0]["nb_read_frames"]), 14.0);
    probed
}

#[cfg(feature = "mp4")]
#[test]
fn an_mp4_has_its_frames_duration_colours_and_an_index_at_even_and_odd_sizes() {
    for (size, padded) in [([128, 72], [128, 72]), ([101, 67], [102, 68])] {
        let folder = tempfile::tempdir().unwrap();
        let probed = film_and_compare(folder.path(), "films/a.mp4", size);
        let stream = &probed["streams"][0];
        assert!(stream["width"] == padded[0] && stream["height"] == padded[1], "{stream}");
        assert!(stream["codec_name"] == "h264" && stream["pix_fmt"] == "yuv420p" && stream["avg_frame_rate"] == "6/1");
        assert!(stream["color_space"] == "smpte170m" && stream["color_range"] == "tv", "{stream}");
        assert!((number(&probed["format"]["duration"]) - 14.0 / 6.0).abs() < 1e-3);

        // Only a file that is not in fragments lists all its frames in its index.
        let file = std::fs::File::open(folder.path().join("films/a.mp4")).unwrap();
        let mut index = mp4::read_mp4(file).unwrap();
        let video_header = index.moov.traks[0].mdia.minf.vmhd.as_ref().unwrap();
        assert_eq!((index.moov.mvhd.next_track_id, video_header.flags), (2, 1));
        assert!(!index.is_fragmented() && number(&stream["nb_frames"]) == 14.0);
        let keys: Vec<_> = (0..14).filter(|frame| index.read_sample(1, frame + 1).unwrap().unwrap().is_sync).collect();
        assert_eq!(keys, [0, 6, 12]);
    }
}

#[test]
fn a_gif_loops_with_its_frames_colours_and_an_exact_duration() {
    let folder = tempfile::tempdir().unwrap();
    let probed = film_and_compare(folder.path(), "a.GIF", [101, 67]);
    assert!(probed["streams"][0]["width"] == 101 && probed["streams"][0]["height"] == 67);
    let delays = probed["packets"].as_array().unwrap().iter().map(|packet| packet["duration"].as_u64().unwrap());
    assert_eq!(delays.sum::<u64>(), 233);
    let file = std::fs::File::open(folder.path().join("a.GIF")).unwrap();
    assert_eq!(gif::Decoder::new(file).unwrap().repeat(), gif::Repeat::Infinite);
}

#[test]
fn frames_run_from_the_start_to_the_end_with_the_legend_and_by_default_at_the_scenes_pace() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, size) = (folder.path(), [251, 91]);
    let run = format!("{POND} --set view.show=depth --set courant=0.2 --set pace=0.5 --size 251x91");
    printed(folder, SHOAL, &format!("{run} --steps 0 --screenshot start.png --video one/"));
    // At half a second a second, this is four intervals.
    printed(folder, SHOAL, &format!("{run} --until 0.2 --fps 10 --screenshot end.png --video all/"));
    let [start, end, one, all] =
        ["start.png", "end.png", "one/%05d.png", "all/%05d.png"].map(|name| decode(folder, name, size));
    let frames: Vec<_> = all.chunks(start.len()).collect();
    assert!(one == start && frames.len() == 5 && frames[0] == start && frames[4] == end);
    assert!(frames.windows(2).all(|pair| pair[0] != pair[1]));

    let shorter = command(folder, SHOAL, &format!("{run} --steps 1 --frames 2 --video all")).output().unwrap();
    assert!(shorter.status.success() && contents(&folder.join("all")).len() == 2);
    std::fs::write(folder.join("all/00002.png"), "another program's").unwrap();
    let again = command(folder, SHOAL, &format!("{run} --steps 1 --frames 2 --video all")).output().unwrap();
    assert_failed(&again, 0, "00002.png was there before");
}

/// Every file under a folder, by name.
fn contents(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let read = |path: &Path| vec![(path.file_name().unwrap().display().to_string(), std::fs::read(path).unwrap())];
    paths.iter().flat_map(|path| if path.is_dir() { contents(path) } else { read(path) }).collect()
}

#[test]
fn recording_changes_no_result() {
    for run in [
        format!("{FLOCK} --until 4.1 --every 1.5"),
        format!("{POND} --until 0.5 --every 0.13"),
        format!("{POND} --steps 45 --every 0.07"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        printed(folder, SHOAL, &format!("{run} --out plain"));
        printed(folder, SHOAL, &format!("{run} --out filmed --video a.gif --frames 8 --size 32x32 --orbit -90"));
        let (plain, filmed) = (contents(&folder.join("plain")), contents(&folder.join("filmed")));
        assert!(plain.len() > 10 && plain.len() == filmed.len(), "{run}");
        plain.iter().zip(&filmed).for_each(|(plain, filmed)| assert!(plain == filmed, "{run}: {}", plain.0));
        assert_eq!(number(&probe(folder, "a.gif")["streams"][0]["nb_read_frames"]), 8.0);
    }
}

#[test]
fn a_video_ends_when_the_flow_converges_unless_its_frames_are_given() {
    let folder = tempfile::tempdir().unwrap();
    let frames = |more: &str| {
        let run = "run channel --set size=2x6x1 --set converge=1e-2 --steps 1500 --size 32x16 --video flow.gif";
        printed(folder.path(), SHOAL, &format!("{run}{more}"));
        number(&probe(folder.path(), "flow.gif")["streams"][0]["nb_read_frames"])
    };
    assert!(frames("") < 20.0 && frames(" --frames 20") == 20.0);
}

#[test]
fn bad_input_is_refused_before_the_run_and_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("file"), "").unwrap();
    for (arguments, expected) in [
        ("--video a.avi", ".mp4 or .gif"),
        ("--video a.mp4 --size 4096x16", "to 3840x2160"),
        ("--video a.mp4 --size 15x100", "from 16x16"),
        ("--video a/ --size 99999x10", "does not fit"),
        ("--video a.gif --size 64x64 --fps 60", "from 1 to 50"),
        ("--video a/ --size 64x64 --fps 0", "from 1 to 240"),
        ("--video a.gif --frames 0", "--frames"),
        ("--video a.gif --orbit inf", "degrees"),
        ("--frames 10", "--video"),
        ("--video file/a.gif --size 64x64", "cannot make the folder"),
        ("--video a/ --size 64x64 --out file/b", "cannot make the folder"),
        #[cfg(target_os = "linux")]
        ("--video /proc/a.gif --size 64x64", "cannot write /proc/a.gif"),
        #[cfg(not(feature = "mp4"))]
        ("--video a.mp4 --size 64x64", "the feature mp4"),
    ] {
        let output = command(folder.path(), SHOAL, &format!("{FLOCK} --steps 900000000 {arguments}")).output();
        assert_failed(&output.unwrap(), 2, expected);
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1, "{arguments}");
    }
}

#[cfg(all(target_os = "linux", feature = "mp4"))]
#[test]
fn a_disk_that_fills_ends_the_run_with_a_message_and_keeps_the_old_file() {
    for name in ["a.mp4", "a.gif"] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(name), "old").unwrap();
        let script = format!(
            "trap '' XFSZ; ulimit -f 16; exec \"$0\" {FLOCK} --steps 9000000 --fps 5 --size 96x96 --video {name}"
        );
        let mut shell = command(folder.path(), "sh", "-c");
        assert_failed(&shell.args([&script, SHOAL]).output().unwrap(), 1, "the disk has room");
        assert_eq!(contents(folder.path()), [(name.to_owned(), b"old".to_vec())]);
    }
}

#[cfg(all(target_os = "linux", feature = "mp4"))]
#[test]
#[ignore = "slow"]
fn memory_stays_flat_over_five_thousand_frames() {
    for name in ["a.mp4", "a.gif"] {
        let folder = tempfile::tempdir().unwrap();
        let arguments = format!("{FLOCK} --steps 4999 --frames 5000 --orbit 3600 --size 320x180 --video {name}");
        let mut child = command(folder.path(), SHOAL, &arguments).stdout(std::process::Stdio::null()).spawn().unwrap();
        let resident = |id: u32| {
            let status = std::fs::read_to_string(format!("/proc/{id}/status")).ok()?;
            status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse::<f64>().ok()
        };
        let mut megabytes = Vec::new();
        while child.try_wait().unwrap().is_none() {
            megabytes.extend(resident(child.id()).map(|kilobytes| kilobytes / 1024.0));
            std::thread::sleep(std::time::Duration::from_millis(50));
        }
        assert_eq!(number(&probe(folder.path(), name)["streams"][0]["nb_read_frames"]), 5000.0);
        let peak = |quarter: &[f64]| quarter.iter().copied().fold(0.0, f64::max);
        let peaks: Vec<_> = megabytes.chunks(megabytes.len().div_ceil(4)).map(peak).collect();
        let written = std::fs::metadata(folder.path().join(name)).unwrap().len() >> 20;
        println!("{name}: {written} MiB written; at most {peaks:.1?} MiB resident in each quarter of the run");
        assert!(peaks[3] < peaks[1] + 4.0);
    }
}
