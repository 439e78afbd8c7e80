//! Marking a class. Each answer runs in a process of its own, so one that hangs or crashes costs only its own mark.

use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::Options;
use super::grade::{Grade, Status, find_answer};
use crate::Result;
use crate::cli::{say, tell};
use crate::error::{bad_input, failure};
use crate::gpu::{Gpu, GpuOptions};
use crate::platform::files;
use crate::sims::Exercise;

const COLUMNS: [&str; 6] = ["student", "exercise", "status", "ms", "ms_to_beat", "details"];
const POLL_INTERVAL: Duration = Duration::from_millis(20);

pub(super) fn mark(class: &Path, chosen: &[&'static Exercise], options: &Options, gpu: &GpuOptions) -> Result<()> {
    let students = students_in(class)?;
    if !files::has_ending(&options.out, "csv") {
        return Err(bad_input!(
            "--out writes a CSV file. Give a name that ends in .csv, not {}",
            options.out.display()
        ));
    }
    files::check_writable(&options.out)?;
    // A fault of the adapter must not be taken for that of every student.
    tell(format_args!("Marking {} students on {}", students.len(), Gpu::with_own_shaders(gpu)?.name()));

    let mut rows = vec![COLUMNS.map(str::to_owned).to_vec()];
    for student in &students {
        let name = student.file_name().unwrap_or_default().to_string_lossy();
        let (mut passed, mut others) = (0, String::new());
        for exercise in chosen {
            let Grade { exercise, status, details, ms, ms_to_beat, .. } = grade_apart(student, exercise, options, gpu)?;
            match status {
                Status::Passed => passed += 1,
                Status::NotAttempted => {}
                _ => others += &format!("; {exercise} {}", status.name()),
            }
            let [ms, ms_to_beat] =
                [ms, ms_to_beat].map(|time| time.map(|time| format!("{time:.5}")).unwrap_or_default());
            rows.push(vec![name.to_string(), exercise, status.name(), ms, ms_to_beat, details]);
        }
        // The table is written after each student, so that an interrupted marking keeps what it has.
        files::write_csv(&options.out, rows.clone())?;
        say(format_args!("{name}: {passed} of {} passed{others}", chosen.len()))?;
    }
    say(format_args!("The marks are in {}", options.out.display()))
}

/// The folders in `class`, in the order of their names.
fn students_in(class: &Path) -> Result<Vec<PathBuf>> {
    let mut entries =
        files::list(class).map_err(|cause| bad_input!("cannot read the folder {}: {cause}", class.display()))?;
    let is_hidden = |name: &str| name.starts_with('.') || name == "__MACOSX";
    entries.retain(|entry| !is_hidden(&entry.file_name().unwrap_or_default().to_string_lossy()));
    entries.sort();
    let (students, loose): (Vec<_>, Vec<_>) = entries.into_iter().partition(|entry| files::is_folder(entry));
    for file in loose.iter().filter(|file| !files::has_ending(file, "csv")) {
        tell(format_args!(
            "warning: {} is not marked. Unpack it, or move it, into a folder for its student",
            file.display()
        ));
    }
    if students.is_empty() {
        return Err(bad_input!("{} has no folder in it. Give each student a folder there", class.display()));
    }
    Ok(students)
}

/// Has another `shoal` judge one answer.
fn grade_apart(student: &Path, exercise: &Exercise, options: &Options, gpu: &GpuOptions) -> Result<Grade> {
    if find_answer(student, exercise) == Ok(None) {
        return Ok(Grade::new(exercise, Status::NotAttempted, ""));
    }
    let cannot_start = |cause| failure!("cannot start another shoal to mark an answer: {cause}");
    let mut command = Command::new(std::env::current_exe().map_err(cannot_start)?);
    // A folder's name may start with a hyphen.
    command.args(["course", "--json", "--only", exercise.name, "--check"]).arg(Path::new(".").join(student));
    command.args(options.time.then_some("--time")).args(gpu.portable.then_some("--portable"));
    command.args(gpu.adapter.iter().flat_map(|name| ["--adapter", name]));
    let limit = Duration::try_from_secs_f64(options.limit).unwrap_or(Duration::MAX);
    let Some([results, errors]) = output_within(command, limit).map_err(cannot_start)? else {
        let details = format!("It was stopped after {} s. It may have a loop that never ends.", options.limit);
        return Ok(Grade::new(exercise, Status::TimedOut, details));
    };
    Ok(match serde_json::from_str::<[Grade; 1]>(&results) {
        Ok([grade]) => grade,
        Err(_) => Grade::new(exercise, Status::Crashed, errors.trim()),
    })
}

/// What a command writes to standard output and to standard error, or `None` if it had to be killed.
fn output_within(mut command: Command, limit: Duration) -> std::io::Result<Option<[String; 2]>> {
    // A pipe that fills up would stop the command, but a file cannot.
    let (results, errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
    let mut child = command.stdin(Stdio::null()).stdout(results.try_clone()?).stderr(errors.try_clone()?).spawn()?;
    let began = Instant::now();
    while child.try_wait()?.is_none() {
        if began.elapsed() > limit {
            child.kill()?;
            child.wait()?;
            return Ok(None);
        }
        std::thread::sleep(POLL_INTERVAL);
    }
    let written = |mut file: std::fs::File| {
        let mut bytes = Vec::new();
        file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map(|_| String::from_utf8_lossy(&bytes).into_owned())
    };
    Ok(Some([written(results)?, written(errors)?]))
}
