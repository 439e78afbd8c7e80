//! Shader files: includes, overrides, and what naga can tell about the result.
//!
//! `#include "path"` pastes a file once. `#include $slot` pastes the file that the [`Source`] chose
//! for that slot, which is how a kernel gets its variants. `#unroll N` writes out the loop below it:
//! wgpu adds a guard to every loop, which keeps drivers from unrolling it and so from keeping small
//! arrays in registers. An edited file that has the line `#replaces NAME in "path"` is pasted after the file at that
//! path, whose own function NAME becomes `original_NAME`.

use std::borrow::Cow;
use std::sync::atomic::Ordering;

use wgpu::naga;

use super::compile_error::Complaint;
use super::{CompileError, Gpu, ShaderLibrary};
use crate::error::failure;
use crate::{Error, Result};

/// A shader file with its variants and overrides chosen.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Source {
    path: &'static str,
    variants: Vec<(&'static str, &'static str)>,
    overrides: Vec<(&'static str, u32)>,
    keeps_uniforms: bool,
    /// The name and the text of a file that is not under `shaders/`.
    own_file: Option<(&'static str, &'static str)>,
}

impl Source {
    /// `path` is relative to `shaders/`.
    pub(crate) fn new(path: &'static str) -> Self {
        Self { path, variants: Vec::new(), overrides: Vec::new(), keeps_uniforms: false, own_file: None }
    }

    /// A shader whose text is given directly, for a simulation that keeps its shader in its own folder.
    #[allow(dead_code, reason = "the built-in simulations keep theirs under shaders/")]
    pub(crate) fn with_text(name: &'static str, text: &'static str) -> Self {
        Self { own_file: Some((name, text)), ..Self::new(name) }
    }

    /// The path of the shader's main file.
    pub(crate) fn path(&self) -> &'static str {
        self.path
    }

    /// Fills `#include $slot` with the file at `path`.
    pub(crate) fn variant(mut self, slot: &'static str, path: &'static str) -> Self {
        self.variants.push((slot, path));
        self
    }

    /// Makes `path` the main file, and puts the previous main file into its `$slot`. The variants already chosen stay.
    pub(crate) fn filling(self, path: &'static str, slot: &'static str) -> Self {
        let inner = self.path;
        Self { path, ..self }.variant(slot, inner)
    }

    /// Sets a WGSL `override`.
    pub(crate) fn set(mut self, name: &'static str, value: impl Into<u32>) -> Self {
        self.overrides.push((name, value.into()));
        self
    }

    /// Exempts this shader from having its uniforms read as storage on Mesa's software driver (see `quirks.rs`). Use it
    /// for a step's main kernel, where speed matters, once that kernel is known not to make the driver leak.
    pub(crate) fn keeping_uniforms(self) -> Self {
        Self { keeps_uniforms: true, ..self }
    }

    pub(crate) fn constants(&self) -> Vec<(&'static str, f64)> {
        self.overrides.iter().map(|&(name, value)| (name, f64::from(value))).collect()
    }

    fn read<'a>(&self, library: &'a ShaderLibrary, path: &str) -> Result<&'a str> {
        match self.own_file {
            Some((name, text)) if name == path => Ok(text),
            _ => library.text(path),
        }
    }

    /// The path and the text of each file that goes into this shader, starting with its main file.
    pub(crate) fn files(&self, library: &ShaderLibrary) -> Result<Vec<(String, Cow<'static, str>)>> {
        let paths = self.expand(library)?.files;
        paths.into_iter().map(|path| self.read(library, &path).map(|text| (path, text.to_owned().into()))).collect()
    }

    /// Carries out every `#include` and `#unroll`.
    pub(crate) fn expand(&self, library: &ShaderLibrary) -> Result<Expansion> {
        let mut expansion = Expansion::default();
        self.paste(library, self.path, &mut expansion)?;
        Ok(expansion)
    }

    fn paste(&self, library: &ShaderLibrary, path: &str, expansion: &mut Expansion) -> Result<()> {
        if expansion.files.iter().any(|earlier| earlier == path) {
            return Ok(());
        }
        let file = expansion.files.len();
        expansion.files.push(path.to_owned());
        let text = self.read(library, path)?;
        let refuse = |line: usize, message: String, expansion: &Expansion| {
            library.report(CompileError::new(path, line, text, message), expansion.files.iter().map(String::as_str))
        };
        let replacements = replacements_in(library, path);
        let lines = (1..).zip(text.lines().map(|line| with_replaced_function_renamed(line, &replacements))).collect();
        let misplaced = "`#unroll N` must stand above `for (var k = 0u; k < LIMIT; k++) {`, and N must be at most 255";
        for (number, line) in unrolled(lines).map_err(|line| refuse(line, misplaced.to_owned(), expansion))? {
            let Some(target) = include_target(&line) else {
                expansion.add_line(if line.starts_with(REPLACES) { "" } else { &line }, (file, number));
                continue;
            };
            let included = match target.strip_prefix('$') {
                None => target.trim_matches('"'),
                Some(slot) => {
                    let chosen = self.variants.iter().find(|(name, _)| *name == slot);
                    chosen.ok_or_else(|| refuse(number, format!("no file was chosen for {target}"), expansion))?.1
                }
            };
            self.read(library, included).map_err(|missing| refuse(number, missing.to_string(), expansion))?;
            self.paste(library, included, expansion)?;
        }
        replacements.iter().try_for_each(|(_, edited)| self.paste(library, edited, expansion))
    }
}

const REPLACES: &str = "#replaces ";

/// The `"path"` or the `$slot` of a line that is an `#include`.
pub(super) fn include_target(line: &str) -> Option<&str> {
    line.trim_start().strip_prefix("#include ")?.split("//").next().map(str::trim)
}

/// The name of each function in the file at `path` that an edited file replaces, with the path of that edited file.
fn replacements_in<'a>(library: &'a ShaderLibrary, path: &str) -> Vec<(&'a str, &'a str)> {
    let lines = library.edited().iter().flat_map(|(edited, text)| text.lines().map(move |line| (edited, line)));
    let replacement = |(edited, line): (&'a String, &'a str)| {
        let (function, file) = line.strip_prefix(REPLACES)?.split_once(" in ")?;
        (file.trim().trim_matches('"') == path).then_some((function.trim(), edited.as_str()))
    };
    lines.filter_map(replacement).collect()
}

fn with_replaced_function_renamed(line: &str, replacements: &[(&str, &str)]) -> String {
    let defined = line.strip_prefix("fn ").and_then(|rest| rest.split_once('('));
    match defined.filter(|(name, _)| replacements.iter().any(|(replaced, _)| replaced == name)) {
        Some((name, rest)) => format!("fn original_{name}({rest}"),
        None => line.to_owned(),
    }
}

/// A shader as plain WGSL, with a record of where each line came from.
#[derive(Default)]
pub(crate) struct Expansion {
    pub(crate) text: String,
    /// The paths of the files that went into the text, in the order that they were first included.
    files: Vec<String>,
    /// For each line of the text, the index of its file in `files` and its line number in that file.
    origins: Vec<(usize, usize)>,
}

impl Expansion {
    fn add_line(&mut self, line: &str, origin: (usize, usize)) {
        // WGSL requires `enable` directives to come before everything else.
        if line.starts_with("enable ") {
            self.text.insert_str(0, &format!("{line}\n"));
            self.origins.insert(0, origin);
        } else {
            self.text.extend([line, "\n"]);
            self.origins.push(origin);
        }
    }

    /// The file and the line number that a line of the expanded text came from. Lines count from 1, as in naga.
    fn origin_of(&self, line: usize) -> Option<(&str, usize)> {
        let &(file, number) = self.origins.get(line.checked_sub(1)?)?;
        Some((&self.files[file], number))
    }

    /// Reports a complaint about this text at its own file and line. A line that the user has edited is preferred.
    fn report(&self, source: &Source, library: &ShaderLibrary, Complaint { message, lines }: Complaint) -> Error {
        let places: Vec<_> = lines.into_iter().filter_map(|line| self.origin_of(line)).collect();
        let Some(&(file, line)) = places.iter().find(|(file, _)| library.is_edited(file)).or(places.first()) else {
            return library.blame(source, failure!("{} does not compile: {message}", source.path));
        };
        let error = CompileError::new(file, line, source.read(library, file).unwrap_or_default(), message);
        library.report(error, self.files.iter().map(String::as_str))
    }
}

/// A line's number in its file, and its text.
type NumberedLine = (usize, String);

/// Writes out each `for (var k = 0u; k < LIMIT; k++) {` loop that follows an `#unroll`. The loop ends at the next
/// closing brace with the same indent. The lines that replace the loop's header take the number of the `#unroll`. The
/// error is the number of an `#unroll` that stands above anything else.
fn unrolled(lines: Vec<NumberedLine>) -> Result<Vec<NumberedLine>, usize> {
    let (mut out, mut lines) = (Vec::new(), lines.into_iter());
    while let Some((number, line)) = lines.next() {
        let Some((indent, times)) = line.split_once("#unroll ").filter(|(indent, _)| indent.trim().is_empty()) else {
            out.push((number, line));
            continue;
        };
        let (_, header) = lines.next().unwrap_or_default();
        let header: Vec<&str> = header.split([' ', ';']).filter(|word| !word.is_empty()).collect();
        let (["for", "(var", counter, "=", "0u", _, "<", limit @ .., _, "{"], Ok(times)) =
            (&header[..], times.trim().parse::<u8>())
        else {
            return Err(number);
        };
        let end = format!("{indent}}}");
        let body = unrolled(lines.by_ref().take_while(|(_, line)| *line != end).collect())?;
        out.push((number, format!("{indent}const_assert {} == {times}u;", limit.join(" "))));
        for iteration in 0..times {
            out.push((number, format!("{indent}{{ const {counter} = {iteration}u;")));
            out.extend(body.iter().cloned());
            out.push((number, end.clone()));
        }
    }
    Ok(out)
}

/// A shader that naga has parsed and validated. Parsing needs no device.
pub(crate) struct Parsed {
    pub(crate) source: Source,
    /// The whole WGSL text.
    pub(crate) text: String,
    pub(crate) ir: naga::Module,
    info: naga::valid::ModuleInfo,
}

/// The workgroup size and the bytes of workgroup memory that a compute entry point needs once its overrides are set.
pub(super) struct WorkgroupNeeds {
    pub(super) size: [u32; 3],
    pub(super) memory: u32,
}

impl Parsed {
    /// Parses a shader for a test that has no device.
    #[cfg(test)]
    pub(crate) fn new(source: &Source) -> Result<Self> {
        Self::from_library(&ShaderLibrary::default(), source)
    }

    pub(crate) fn from_library(library: &ShaderLibrary, source: &Source) -> Result<Self> {
        let expansion = source.expand(library)?;
        let (text, report) = (&expansion.text, |complaint| expansion.report(source, library, complaint));
        let ir = naga::front::wgsl::parse_str(text).map_err(|error| report(Complaint::of_parsing(&error, text)))?;
        let info = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::all())
            .validate(&ir)
            .map_err(|error| report(Complaint::of_validation(&error, text)))?;
        Ok(Self { source: source.clone(), text: expansion.text, ir, info })
    }

    /// Has `make` compile a pipeline from the shader. If the driver refuses it, the error names the shader's file.
    pub(crate) fn compile<T>(&self, gpu: &Gpu, make: impl FnOnce(&wgpu::ShaderModule) -> T) -> Result<T> {
        // Error scopes belong to one thread, so another thread's error is never reported as this shader's.
        let validated = || gpu.catching(wgpu::ErrorFilter::Validation, || make(&self.module(gpu)));
        let ((pipeline, invalid), refused) = gpu.catching(wgpu::ErrorFilter::Internal, validated);
        gpu.pipelines_compiled.fetch_add(1, Ordering::Relaxed);
        gpu.check()?;
        match refused.or(invalid) {
            Some(error) => {
                let refusal = failure!("the graphics driver cannot compile {}:\n{error}", self.source.path());
                Err(gpu.shaders.blame(&self.source, refusal))
            }
            None => Ok(pipeline),
        }
    }

    fn module(&self, gpu: &Gpu) -> wgpu::ShaderModule {
        gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(self.source.path),
            source: wgpu::ShaderSource::Wgsl(gpu.text_for_driver(self.source.keeps_uniforms, &self.text)),
        })
    }

    /// The name and number of every binding that these entry points use.
    pub(crate) fn bindings(&self, entries: &[&str]) -> Vec<(String, u32)> {
        let uses = |handle: naga::Handle<naga::GlobalVariable>| {
            let mut points = self.ir.entry_points.iter().enumerate();
            points.any(|(index, point)| {
                entries.contains(&point.name.as_str()) && !self.info.get_entry_point(index)[handle].is_empty()
            })
        };
        let globals = self.ir.global_variables.iter().filter(|&(handle, _)| uses(handle));
        globals.filter_map(|(_, global)| Some((global.name.clone()?, global.binding.as_ref()?.binding))).collect()
    }

    /// One entry point alone, with its overrides replaced by their values.
    pub(crate) fn specialised(
        &self,
        stage: naga::ShaderStage,
        entry: &str,
    ) -> Result<(Cow<'_, naga::Module>, Cow<'_, naga::valid::ModuleInfo>)> {
        let constants = self.source.constants().into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        naga::back::pipeline_constants::process_overrides(&self.ir, &self.info, Some((stage, entry)), &constants)
            .map_err(|cause| failure!("{}: {entry}: {cause}", self.source.path))
    }

    pub(super) fn workgroup_needs(&self, entry: &str) -> Result<WorkgroupNeeds> {
        let (ir, info) = self.specialised(naga::ShaderStage::Compute, entry)?;
        let index = ir.entry_points.iter().position(|point| point.name == entry);
        let index = index.ok_or_else(|| failure!("{} has no entry point {entry}", self.source.path))?;
        let shared = ir.global_variables.iter().filter(|&(handle, global)| {
            global.space == naga::AddressSpace::WorkGroup && !info.get_entry_point(index)[handle].is_empty()
        });
        Ok(WorkgroupNeeds {
            size: ir.entry_points[index].workgroup_size,
            memory: shared.map(|(_, global)| ir.types[global.ty].inner.size(ir.to_ctx()).next_multiple_of(16)).sum(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_expanded_line_knows_its_file_and_line() {
        let main = "first\n#include \"part.wgsl\"\n#unroll 2\nfor (var k = 0u; k < N; k++) {\n    body\n}\nlast";
        let files = [("main.wgsl", main), ("part.wgsl", "included\nenable f16;")];
        let library = ShaderLibrary::with_edits(None, files.map(|(path, text)| (path.into(), text.into())).into());
        let expansion = Source::new("main.wgsl").expand(&library).unwrap();
        let origins = |wanted: &str| -> Vec<_> {
            let lines = (1..).zip(expansion.text.lines()).filter(|(_, line)| line.trim() == wanted);
            lines.map(|(number, _)| expansion.origin_of(number).unwrap()).collect()
        };
        assert!(expansion.text.starts_with("enable f16;\n"));
        assert_eq!(origins("enable f16;"), [("part.wgsl", 2)]);
        assert_eq!(origins("first"), [("main.wgsl", 1)]);
        assert_eq!(origins("included"), [("part.wgsl", 1)]);
        assert_eq!(origins("body"), [("main.wgsl", 5); 2]);
        assert_eq!(origins("last"), [("main.wgsl", 7)]);
    }
}
