//! `shoal list`, `shoal keys` and `shoal info`.

use indicatif::HumanBytes;
use serde_json::{Value, json};

use super::say;
use crate::Result;
use crate::gpu::{self, Gpu, GpuOptions};
use crate::scene::{self, Applies, Param, Scene};
use crate::sims::{self, REGISTRY};

pub(super) fn list(as_json: bool) -> Result<()> {
    let scenes = sims::built_in_scenes()?;
    let title = |scene: &Scene| scene.common().title.unwrap_or_default();
    if as_json {
        let entries = scenes
            .iter()
            .map(|(name, scene)| json!({ "name": name, "simulation": scene.simulation(), "title": title(scene) }));
        return say(format_args!("{:#}", entries.collect::<Value>()));
    }
    scenes.iter().try_for_each(|(name, scene)| say(format_args!("{name:<16}{:<9}{}", scene.simulation(), title(scene))))
}

pub(super) fn keys(simulation: &str) -> Result<()> {
    let schema = &sims::entry(simulation)?.schema;
    Scene::defaults(schema).settings.iter().try_for_each(|(param, _)| say(key_entry(param)))?;
    for kind in schema.edits {
        say(format_args!("In a scene file, any number of [[{}]] tables, each with:\n", kind.name))?;
        (kind.params)().iter().try_for_each(|param| say(key_entry(param)))?;
    }
    Ok(())
}

fn key_entry(param: &Param) -> String {
    let default = if param.default == scene::Value::Unset { "not set".to_owned() } else { param.default.to_string() };
    let unit = if param.unit.is_empty() { String::new() } else { format!(" ({})", param.unit) };
    let applies = if param.applies == Applies::Restart { " Changing it restarts the scene." } else { "" };
    format!("{}{unit}\n    {}; default: {default}\n    {}{applies}\n", param.key, param.accepts(), param.help)
}

pub(super) fn info(options: &GpuOptions) -> Result<()> {
    let gpu = Gpu::new(options)?;
    say("Adapters:")?;
    for adapter in pollster::block_on(gpu::instance(None, None).enumerate_adapters(wgpu::Backends::all())) {
        let info = adapter.get_info();
        let remark = match gpu::unusable_because(&adapter) {
            Some(why) => format!(": of no use, since {why}"),
            None if info == *gpu.info => ": in use".to_owned(),
            None => String::new(),
        };
        say(format_args!(
            "  {} ({:?}; {} {}){remark}",
            gpu::full_name(&info),
            info.device_type,
            info.driver,
            info.driver_info
        ))?;
    }
    let limits = &gpu.limits;
    say(format_args!("\nLimits of {}{}:", gpu.name(), if options.portable { ", with --portable" } else { "" }))?;
    say(format_args!("  storage binding      {}", HumanBytes(gpu.largest_binding())))?;
    say(format_args!("  workgroup threads    {}", gpu.largest_workgroup()))?;
    say(format_args!("  workgroup memory     {}", HumanBytes(limits.max_compute_workgroup_storage_size.into())))?;
    say(format_args!("  picture side         {}", limits.max_texture_dimension_2d))?;
    say(format_args!(
        "  timestamps           {}",
        if gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) { "yes" } else { "no" }
    ))?;
    say("\nLargest sizes within those limits, if there is the memory for them:")?;
    REGISTRY
        .iter()
        .try_for_each(|entry| say(format_args!("  {:<9}{}", entry.schema.simulation, (entry.capacity)(&gpu))))
}
