//! `cargo bench --bench drawing`: a step and a picture of 1920 x 1080, with the camera still, timed by `shoal bench`.
//! Words after `--` choose workloads by name. The targets are for an NVIDIA H100.

mod table;

const RUNS: u32 = 3;

/// The keys of ten million boids at this zoom. They fix the look and the camera, so that the workload stays the same
/// when the scene's own change.
macro_rules! ten_million {
    ($zoom:literal) => {
        concat!(
            "count=10000000 half_width=464 sort=counting view.size=2.6 view.lit=false ",
            "camera.yaw=60 camera.pitch=20 camera.zoom=",
            $zoom
        )
    };
}

/// Each workload, after the scene that it changes.
const WORKLOADS: [(&str, table::Workload); 4] = [
    ("classic", ("ten million, drawn", 2.4, 1000, ten_million!("1"))),
    ("classic", ("close up, drawn", 5.5, 1000, ten_million!("3.2"))),
    ("water", ("dam break, drawn", 0.55, 1000, "quality=high")),
    ("tsunami", ("tsunami, drawn", 0.55, 1000, "quality=high")),
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    table::print_with_scenes(&WORKLOADS, RUNS)
}
