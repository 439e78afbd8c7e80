//! A shader's errors, each at the file and the line that a person wrote, and not at a line of the expanded text.

use std::path::Path;

use regex_lite::Regex;
use wgpu::naga;

use super::built_in_shader;

/// A line of a shader file. Lines count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub(crate) file: String,
    pub(crate) line: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CompileError {
    pub(crate) place: Place,
    pub(crate) message: String,
    /// The text of the line.
    code: String,
}

/// What naga has found wrong with a text.
pub(super) struct Complaint {
    pub(super) message: String,
    /// The lines of the text that it concerns, the most telling first.
    pub(super) lines: Vec<usize>,
}

impl Complaint {
    pub(super) fn of_parsing(error: &naga::front::wgsl::ParseError, text: &str) -> Self {
        let message = error.message();
        let labels =
            error.labels().map(|(_, label)| label).filter(|label| label.len() > 25 && !message.contains(label));
        let message = [message].into_iter().chain(labels).chain(error.notes()).collect::<Vec<_>>().join(". ");
        let starts = error.labels().filter_map(|(span, _)| Some(span.to_range()?.start));
        // naga points at the token that it found. A semicolon or a brace is missing from the code before that token.
        let is_unfinished = message.starts_with("expected `;`");
        let line = |start: usize| {
            let before = &text[..start];
            if is_unfinished || start >= text.trim_end().len() { last_line_of_code(before) } else { line_after(before) }
        };
        let lines = starts.map(line).collect();
        Self { message, lines }
    }

    pub(super) fn of_validation(error: &naga::WithSpan<naga::valid::ValidationError>, text: &str) -> Self {
        let first: &dyn std::error::Error = error.as_inner();
        let causes: Vec<String> =
            std::iter::successors(Some(first), |error| error.source()).map(|e| e.to_string()).collect();
        // The outer causes only say which function and which expression is invalid, and the line says that better.
        let telling = causes.iter().skip_while(|cause| cause.ends_with(" is invalid")).map(String::as_str);
        let message = Some(telling.collect::<Vec<_>>().join(": ")).filter(|message| !message.is_empty());
        let starts = error.spans().filter_map(|(span, _)| Some(span.to_range()?.start));
        let mut lines: Vec<usize> = starts.map(|start| line_after(&text[..start])).collect();
        lines.reverse();
        Self { message: without_handles(&message.unwrap_or_else(|| causes.join(": "))), lines }
    }
}

/// Leaves out naga's own numbers for expressions and types, such as `[6]`, which mean nothing to the reader.
fn without_handles(message: &str) -> String {
    Regex::new(r" \[\d+\]").map_or_else(|_| message.to_owned(), |handle| handle.replace_all(message, "").into_owned())
}

/// The number of the line on which a text goes on after `start`.
fn line_after(start: &str) -> usize {
    1 + start.matches('\n').count()
}

/// The number of the last line that is neither blank nor a comment.
fn last_line_of_code(text: &str) -> usize {
    let has_code = |line: &str| !line.trim().is_empty() && !line.trim().starts_with("//");
    (1..).zip(text.lines()).filter(|(_, line)| has_code(line)).last().map_or(1, |(number, _)| number)
}

impl CompileError {
    /// `text` is that of the whole file.
    pub(super) fn new(file: &str, line: usize, text: &str, message: impl Into<String>) -> Self {
        let code = text.lines().nth(line.saturating_sub(1)).unwrap_or_default().trim().to_owned();
        Self { place: Place { file: file.to_owned(), line }, message: message.into(), code }
    }

    /// The first syntax error in one file. It needs none of the files that this one includes.
    pub(super) fn in_syntax(file: &str, text: &str) -> Option<Self> {
        let is_directive = |line: &str| line.trim_start().starts_with('#') || line.starts_with("enable ");
        let code: Vec<&str> = text.lines().map(|line| if is_directive(line) { "" } else { line }).collect();
        let code = code.join("\n");
        let error = naga::front::wgsl::parse_str(&code).err()?;
        // Any other error may only mean that a name is defined in another file.
        let Complaint { message, lines } = Complaint::of_parsing(&error, &code);
        let line = lines.first().copied().unwrap_or_else(|| last_line_of_code(&code));
        (message.starts_with("expected ") && message.contains(", found ")).then(|| Self::new(file, line, text, message))
    }

    /// An error that has no line of its own, placed at the first line of an edited file that differs from the original.
    pub(super) fn at_change(file: &str, text: &str, cause: &str) -> Self {
        let original = built_in_shader(file).unwrap_or_default();
        let same = original.lines().zip(text.lines()).take_while(|(was, is)| was.trim_end() == is.trim_end()).count();
        let line = (same + 1).min(text.lines().count()).max(1);
        Self::new(file, line, text, format!("with the changes from this line on, {cause}"))
    }

    /// Moves an error that showed in a built-in file to the edited file that must have caused it.
    pub(super) fn blamed_on_change(self, file: &str, text: &str) -> Self {
        let Self { place, message, code } = self;
        Self::at_change(
            file,
            text,
            &format!("line {} of {} does not compile: {message}, in `{code}`", place.line, place.file),
        )
    }

    /// The message for a terminal, which starts with `FILE:LINE`.
    pub(crate) fn in_folder(&self, folder: Option<&Path>) -> String {
        let Self { place: Place { file, line }, message, code } = self;
        let file = folder.unwrap_or(Path::new("")).join(file);
        format!("{}:{line}: {message}\n{line:>6} | {code}", file.display())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Error;
    use crate::gpu::testing::seeded;
    use crate::gpu::{Parsed, ShaderLibrary, Source, embedded_shaders};

    const RULES: &str = "sims/boids/rules.wgsl";

    fn search() -> Source {
        Source::new("sims/boids/search/grid_search.wgsl")
            .variant("model", "sims/boids/model/classic.wgsl")
            .variant("rank", "sims/boids/sort/rank_none.wgsl")
            .variant("storage", "sims/boids/search/coherent.wgsl")
            .variant("walk", "sims/boids/search/walk_nine_rows.wgsl")
    }

    #[test]
    fn each_kind_of_mistake_is_reported_at_the_line_that_was_edited() {
        let original = built_in_shader(RULES).unwrap();
        for (right, wrong, words) in [
            ("separation -= offset;", "separation -= offset", "expected `;`"),
            ("dot(offset, offset)", "dot(offset, ofset)", "ofset"),
            ("neighbours += 1.0", "neighbours += 1u", ""),
            ("rank_in_cell(boid.position)", "boid.position", ""),
            ("fn finish(", "fn end(", "grid_search.wgsl"),
            ("#include $rank", "#include \"rank.wgsl\"", "no shader rank.wgsl"),
            ("#include $rank", "#include $rnak", "$rnak"),
            ("    var boid = before;", "    #unroll 3", "#unroll"),
        ] {
            let library = ShaderLibrary::with_change(RULES, right, wrong);
            let line = line_after(&original[..original.find(right).unwrap()]);
            let Err(Error::Input(message)) = Parsed::from_library(&library, &search()) else { panic!("{wrong}") };
            assert!(message.starts_with(&format!("{RULES}:{line}: ")) && message.contains(words), "{message}");
            assert_eq!(library.first_error().unwrap().place, Place { file: RULES.into(), line });
        }
    }

    #[test]
    fn a_syntax_error_is_found_in_a_file_alone_and_no_built_in_file_has_one() {
        for (path, text) in embedded_shaders() {
            assert_eq!(CompileError::in_syntax(path, text), None);
        }
        let line_of = |text| CompileError::in_syntax("a.wgsl", text).map(|error| error.place.line);
        assert_eq!(line_of("#include $b\nfn a() {\n    let c = 1\n\n    // More.\n    b(c);\n}"), Some(3));
        assert_eq!(line_of("fn a() {\n    b();\n\n"), Some(2));
    }

    proptest! {
        #![proptest_config(seeded(48))]
        #[test]
        fn any_damage_to_a_file_is_reported_within_that_file(at in 0.0..1.0, cut in 0..40_usize, put in "[ -~é\n]{0,6}") {
            let mut text = built_in_shader(RULES).unwrap().to_owned();
            let start = (at * text.len() as f64) as usize;
            text.replace_range(start..text.len().min(start + cut), &put);
            let library = ShaderLibrary::with_edits(None, [(RULES.into(), text.clone())].into());
            if library.check_syntax().and_then(|()| Parsed::from_library(&library, &search())).is_err() {
                let Place { file, line } = &library.first_error().unwrap().place;
                prop_assert!(file == RULES && (1..=text.lines().count()).contains(line), "{file}:{line}");
            }
        }
    }
}
