//! The check passes, covers every solver kernel, and reports what does not agree.

use std::collections::BTreeSet;

use super::*;
use crate::gpu::ShaderLibrary;
use crate::gpu::testing::{gpu, own_gpu};
use crate::platform::files;
use crate::shader_tests::catalogue;
use crate::sims::twin::Comparison;

/// The solvers' files that only read results out, or that only the picture uses.
const WITHOUT_A_TWIN: [&str; 4] = [
    "sims/shallow/assess_damage.wgsl",
    "sims/shallow/house.wgsl",
    "sims/shallow/read_cells.wgsl",
    "sims/coast/shore.wgsl",
];

/// Every file of a kernel, and its entry point. Overrides are left out.
fn identity(source: &crate::gpu::Source, entry: &str) -> (Vec<String>, String) {
    (source.files(&ShaderLibrary::default()).unwrap().into_iter().map(|(path, _)| path).collect(), entry.to_owned())
}

fn report_of(check: &Check, gpu: &Gpu) -> Option<Report> {
    check.run(gpu, &|| ());
    check.report(gpu)
}

/// Runs a simulation's check, which must use every variant of every kernel that has a file in `folder`.
fn assert_passes_and_covers(simulation: &str, folder: &str, is_left_out: fn(&[String]) -> bool) {
    // Only the lattice has cases that need more than WebGPU's defaults.
    let gpu = own_gpu(simulation != "lattice");
    let check = Check::new(&[simulation.to_owned()]).unwrap();
    let report = report_of(&check, &gpu).unwrap();
    assert!(report.has_passed() && report.json()["not_run"] == serde_json::json!([]), "{report}");

    let run: BTreeSet<_> = gpu.compiled_kernels().iter().map(|(source, entry)| identity(source, entry)).collect();
    let stages = catalogue::sources().into_iter().flat_map(|source| catalogue::stages(&source));
    let is_in_solver = |files: &[String]| {
        files.iter().any(|file| file.starts_with(folder))
            && !files.iter().any(|file| file.contains("/view/") || file.starts_with("course/"))
            && !is_left_out(files)
    };
    let wanted: BTreeSet<_> = stages
        .map(|stage| identity(&stage.shader.source, &stage.entry))
        .filter(|(files, _)| is_in_solver(files))
        .collect();
    let missed: Vec<_> = wanted.difference(&run).collect();
    assert!(wanted.len() > 5 && missed.is_empty(), "the check never runs {missed:#?}");

    // An edit to any other file of the solver is run by a comparison with the twin, and so can pass.
    let compared = check.compared.files(&gpu.shaders);
    let paths = crate::gpu::embedded_shaders().into_iter().map(|(path, _)| path);
    let own =
        paths.filter(|path| path.starts_with(folder) && sims::simulations_using(path).first() == Some(&simulation));
    let unreached: Vec<_> = own.filter(|path| !compared.contains(*path) && !WITHOUT_A_TWIN.contains(path)).collect();
    assert!(unreached.is_empty(), "no comparison runs {unreached:#?}");
}

fn has(files: &[String], ending: &str) -> bool {
    files.iter().any(|file| file.ends_with(ending))
}

#[test]
fn the_boids_pass_with_every_kernel() {
    // The naive search sorts nothing, so it never counts ranks.
    assert_passes_and_covers("boids", "sims/boids/", |files| {
        has(files, "naive.wgsl") && has(files, "rank_counted.wgsl")
    });
}

#[test]
fn the_water_passes_with_every_kernel() {
    // Only the coast drives water. The gauges' kernel copies cells, and solves nothing.
    assert_passes_and_covers("water", "sims/shallow/", |files| {
        files.iter().any(|file| file.starts_with("sims/coast/"))
            || has(files, "driven.wgsl")
            || has(files, "read_cells.wgsl")
    });
}

#[test]
fn the_coast_passes_with_every_kernel() {
    assert_passes_and_covers("coast", "sims/coast/", |files| has(files, "read_cells.wgsl"));
}

#[test]
fn the_lattice_passes_with_every_kernel() {
    assert_passes_and_covers("lattice", "sims/lattice/", |_| false);
}

#[test]
fn a_picture_with_a_part_missing_or_in_other_colours_differs() {
    for (simulation, _) in TWINS {
        let right = picture::draw(&gpu(), simulation).unwrap();
        if std::env::var_os("SHOAL_RENEW_PICTURES").is_some() {
            let path = format!("{}/assets/check/{simulation}.png", env!("CARGO_MANIFEST_DIR"));
            files::write(path.as_ref(), |out| right.encode(out)).unwrap();
        }
        let (mut holed, mut tinted) = (right.clone(), right.clone());
        let brightest = holed.pixels.iter_mut().max_by_key(|pixel| pixel[1]).unwrap();
        *brightest = [0, 0, 0, 255];
        tinted.pixels.iter_mut().for_each(|pixel| pixel[0] = pixel[0].saturating_add(3));
        for wrong in [holed, tinted] {
            assert!(!picture::compare(&wrong, &right).iter().all(Comparison::agrees), "{simulation}");
        }
    }
}

#[test]
fn the_pictures_are_the_same_by_the_ways_round_opengls_limits() {
    let mut as_opengl = gpu();
    as_opengl.info = wgpu::AdapterInfo { backend: wgpu::Backend::Gl, ..(*as_opengl.info).clone() }.into();
    for simulation in ["boids", "water", "lattice"] {
        crate::sims::twin::assert_agree((picture::case(simulation).run)(&as_opengl), simulation);
    }
}

#[test]
fn the_report_names_each_pass_that_differs_and_each_case_that_could_not_run() {
    let depth = |error| move |_: &Gpu| Ok(vec![Comparison::new("flow", "depth", 1e-5, [error])]);
    let check = Check::of(vec![
        ("water", Case::new("calm", depth(1e-6))),
        ("water", Case::new("stormy", depth(3e-3))),
        ("water", Case::new("choppy", depth(2e-5))),
        ("coast", Case::new("refused", |_| Err(Error::Failure("the driver refused a shader".into())))),
        ("coast", Case::new("broken", |_| panic!("an index was out of range"))),
        ("lattice", Case { needs: wgpu::Features::all(), ..Case::new("halves", depth(1.0)) }),
    ]);
    let report = report_of(&check, &gpu()).unwrap();
    let (text, json) = (report.to_string(), report.json());
    assert!(!report.has_passed() && check.progress() == (6, 6));
    assert!(
        report.verdict().ends_with("water, pass \"flow\", is off by 3.0e-3 in depth; coast could not run"),
        "{text}"
    );
    for part in ["differs in 2 of 3 cases", "3.0e-3: stormy", "refused a shader", "out of range", "Not run: 1 of"] {
        assert!(text.contains(part), "{part} is not in {text}");
    }
    assert_eq!((&json["passed"], &json["comparisons"][0]["error"]), (&false.into(), &3e-3.into()));
}

#[test]
fn a_cancelled_check_gives_no_report_and_an_unknown_simulation_is_refused() {
    let check = Check::new(&[]).unwrap();
    check.cancel();
    assert!(report_of(&check, &gpu()).is_none());
    for (name, cure) in [("watr", "Choose one of"), ("heat", "no CPU twin")] {
        assert!(matches!(Check::new(&[name.to_owned()]), Err(Error::Input(message)) if message.contains(cure)));
    }
}
