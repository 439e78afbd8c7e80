//! Translates every variant of every shader for Metal and DirectX, and looks for what their compilers are known to
//! refuse or get wrong. None of this needs a device.
//!
//! Where `SHOAL_PIPELINES` names a folder, the translations are also written there, for `scripts/test --platforms` to
//! give to the real compilers.

pub(crate) mod catalogue;
mod faults;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use wgpu::naga::back::{hlsl, msl};
use wgpu::naga::proc::BoundsCheckPolicies;
use wgpu::naga::proc::BoundsCheckPolicy::Restrict;

use self::catalogue::Stage;
use crate::gpu::{ShaderLibrary, Source};

/// A stage in the languages of Metal and DirectX, and the faults that were found in it.
struct Translation {
    msl: String,
    hlsl: String,
    /// naga renames an entry point whose name is reserved in HLSL.
    hlsl_entry: String,
    faults: Vec<String>,
}

fn translate(stage: &Stage) -> Translation {
    let place = format!("{:?}, {}", stage.shader.source, stage.entry);
    let (module, info) = stage.shader.specialised(stage.kind, &stage.entry).expect(&place);
    let entry_point = Some((stage.kind, stage.entry.clone()));

    // wgpu clamps every index.
    let (index, buffer, image_load) = (Restrict, Restrict, Restrict);
    let bounds_check_policies = BoundsCheckPolicies { index, buffer, image_load, ..Default::default() };
    let options = msl::Options {
        lang_version: (2, 1),
        bounds_check_policies,
        zero_initialize_workgroup_memory: false,
        ..Default::default()
    };
    let pipeline = msl::PipelineOptions { entry_point: entry_point.clone(), ..Default::default() };
    let (msl, written) = msl::write_string(&module, &info, &options, &pipeline).expect(&place);
    assert!(written.entry_point_names.iter().all(Result::is_ok), "MSL: {place}");

    let options = hlsl::Options {
        shader_model: hlsl::ShaderModel::V6_2,
        zero_initialize_workgroup_memory: false,
        ..Default::default()
    };
    let (pipeline, mut hlsl) = (hlsl::PipelineOptions { entry_point }, String::new());
    let mut written = hlsl::Writer::new(&mut hlsl, &options, &pipeline).write(&module, &info, None).expect(&place);
    let hlsl_entry = written.entry_point_names.remove(0).expect(&place);

    let faults = [
        faults::packed_bitcasts(&msl),
        faults::plain_workgroup_values(&module),
        faults::falling_smoothsteps(&stage.shader.text),
        faults::workgroup_counts(&module),
        faults::indexed_component_stores(&module, &info),
    ];
    Translation { msl, hlsl, hlsl_entry, faults: faults.concat() }
}

/// Writes a stage in all three languages, and returns its line of the index.
fn export(folder: &Path, name: &str, stage: &Stage, translation: &Translation) -> serde_json::Value {
    std::fs::write(folder.join(format!("{name}.metal")), &translation.msl).unwrap();
    let kind = format!("{:?}", stage.kind).to_lowercase();
    std::fs::write(folder.join(format!("{name}.{}.{kind}.hlsl", translation.hlsl_entry)), &translation.hlsl).unwrap();
    let constants: BTreeMap<_, _> = stage.shader.source.constants().into_iter().collect();
    serde_json::json!({ "name": name, "kind": kind, "entry": stage.entry, "constants": constants, "code": stage.shader.text })
}

#[test]
fn every_variant_of_every_shader_is_fit_for_metal_and_directx() {
    let folder = std::env::var_os("SHOAL_PIPELINES");
    let (mut faults, mut index) = (BTreeSet::new(), Vec::new());
    for stage in catalogue::sources().iter().flat_map(catalogue::stages) {
        let (translation, path) = (translate(&stage), stage.shader.source.path());
        faults.extend(translation.faults.iter().map(|fault| format!("{path}, {}: {fault}", stage.entry)));
        if let Some(folder) = &folder {
            let name = format!("{}-{}", path.trim_end_matches(".wgsl").replace('/', "-"), index.len());
            index.push(export(folder.as_ref(), &name, &stage, &translation));
        }
    }
    if let Some(folder) = &folder {
        let script = format!("const STAGES = {};\n", serde_json::Value::from(index));
        std::fs::write(Path::new(folder).join("stages.js"), script).unwrap();
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_catalogue_leaves_no_shader_file_out() {
    let sources = catalogue::sources();
    let used: BTreeSet<String> = sources
        .iter()
        .flat_map(|source| source.files(&ShaderLibrary::default()).unwrap())
        .map(|(path, _)| path)
        .collect();
    // The course's flux goes into a shader only once it is edited, and has the next test to itself.
    let is_flux = |path: &str| path.starts_with("course/") && path.ends_with("flux.wgsl");
    let is_left_out = |path: &&str| !used.contains(*path) && !is_flux(path);
    let left_out: Vec<_> =
        crate::gpu::embedded_shaders().into_iter().map(|(path, _)| path).filter(is_left_out).collect();
    assert!(sources.len() > 100, "only {} variants were found", sources.len());
    assert!(left_out.is_empty(), "no shader includes {left_out:?}. If they fill a slot, add them to SLOTS");
}

#[test]
fn the_courses_flux_is_fit_for_metal_and_directx() {
    let exercise = crate::sims::exercises().find(|exercise| exercise.name == "water-flux").unwrap();
    let library =
        ShaderLibrary::with_edits(None, [(exercise.files.skeleton.into(), exercise.model_answer().into())].into());
    let source = catalogue::sources().into_iter().find(|source| source.path() == "sims/shallow/tiled.wgsl").unwrap();
    for stage in catalogue::stages_in(&library, &source) {
        assert!(stage.shader.text.contains("fn hll_flux") && translate(&stage).faults.is_empty());
    }
}

fn faults_in(wgsl: &'static str) -> String {
    let stages = catalogue::stages(&Source::with_text("example.wgsl", wgsl));
    stages.iter().flat_map(|stage| translate(stage).faults).collect()
}

#[test]
fn a_bitcast_of_a_packed_member_is_found() {
    let faults = faults_in(
        "struct Boid { position: vec3f, id: u32 }
        @group(0) @binding(0) var<storage, read_write> out: vec3u;
        fn pack(boid: Boid) -> vec3u { return bitcast<vec3u>(boid.position); }
        @compute @workgroup_size(1) fn main() { out = pack(Boid(vec3f(out), 1u)); }",
    );
    assert!(faults.contains("packed member boid.position"), "{faults}");
}

#[test]
fn a_plain_workgroup_value_and_a_falling_smoothstep_are_found() {
    let faults = faults_in(
        "var<workgroup> flag: f32;
        @compute @workgroup_size(1) fn main() { flag = smoothstep(0.1, 0.2, flag) + smoothstep(0.9, 0.3, flag); }",
    );
    assert!(faults.contains("read flag before") && faults.contains("0.9 down") && !faults.contains("0.1"), "{faults}");
}

#[test]
fn a_use_of_num_workgroups_is_found() {
    let faults = faults_in(
        "struct Thread { @builtin(num_workgroups) groups: vec3u }
        @group(0) @binding(0) var<storage, read_write> out: u32;
        @compute @workgroup_size(1) fn main(thread: Thread) { out = thread.groups.x; }",
    );
    assert!(faults.contains("num_workgroups"), "{faults}");
}

#[test]
fn a_store_to_an_indexed_component_is_found_unless_it_is_in_a_storage_buffer() {
    let faults = faults_in(
        "@group(0) @binding(0) var<storage, read_write> out: vec4u;
        fn in_buffer() { out[out.x] = 1u; }
        fn in_registers() { var sums = array(out, out); if out.y > 0u { sums[1][out.x] = 1u; } out = sums[1]; }
        @compute @workgroup_size(1) fn main() { in_buffer(); in_registers(); }",
    );
    assert!(faults.contains("in_registers") && !faults.contains("in_buffer"), "{faults}");
}
