//! Makes a scene of another program's case. No keyword is passed over in silence: each is taken, is
//! known to change only that program's output, or is named in a notice or a refusal.

#[cfg(test)]
mod tests;
mod xbeach;
mod xbgpu;

use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::formats::coast::keywords::{Keyword, Keywords};
use crate::formats::coast::named_file;
use crate::formats::text;
use crate::platform::{Disk, files};
use crate::scene::{Scene, Value};

/// A file is recognised as a case by the keywords in this many bytes at its start.
const BYTES_TO_JUDGE_BY: usize = 1 << 18;
/// The seconds of flow that are shown in a second of real time.
const PACE: f64 = 15.0;
const SAMPLES: f64 = 2000.0;

/// A feature that Shoal lacks: its keywords, the values at which they ask for nothing, and what to say of any other
/// value.
type Lack = (&'static str, &'static str, &'static str);

/// The scene of a file, if it is an XBeach or an XBGPU case.
pub(super) fn case(path: &Path, bytes: &[u8]) -> Option<Result<Scene>> {
    let start = Keywords::parse(&text(&bytes[..bytes.len().min(BYTES_TO_JUDGE_BY)]));
    let is_xbgpu = start.has_any("wavebndfile wavebndtype slbndfile bathy endtime");
    if start.has_any("simulation") || !(is_xbgpu || start.has_any("depfile wbctype instat tstop nx")) {
        return None;
    }
    let translate = || {
        let keywords = Keywords::parse(&files::read_text(path)?);
        let keywords = if is_xbgpu { keywords.with_the_last_winning() } else { keywords };
        let mut case = Case::new(&keywords, path)?;
        let translated = if is_xbgpu { xbgpu::translate(&mut case) } else { xbeach::translate(&mut case) };
        // A keyword that lacks its equals sign may be the cause of another error, so it is reported first.
        keywords.check_equals_signs().and(translated)?;
        case.finish()
    };
    Some(translate().map_err(|error| error.at(path.display())))
}

struct Case<'a> {
    keywords: &'a Keywords,
    folder: &'a Path,
    scene: Scene,
}

impl<'a> Case<'a> {
    fn new(keywords: &'a Keywords, path: &'a Path) -> Result<Self> {
        let mut scene = Scene::parse(include_str!("../../../../assets/bare-case.toml"), Path::new("."))?;
        // Every case's file has the same name, so the folder's name is the title.
        let whole = files::absolute(path).unwrap_or_default();
        scene.set("title", &whole.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy())?;
        Ok(Self { keywords, folder: path.parent().unwrap_or(path), scene })
    }

    fn set(&mut self, key: &str, value: impl Display) -> Result<()> {
        self.scene.set(key, &value.to_string())
    }

    /// Sets a key to the value that a keyword translates to. If the value is refused, the error names the keyword.
    fn set_for(&mut self, keyword: &Keyword, key: &str, value: impl Display) -> Result<()> {
        self.set(key, value).map_err(|error| keyword.refusal(&format!("cannot be used: {error}")))
    }

    fn set_pair(&mut self, key: &str, pair: [f64; 2]) -> Result<()> {
        self.set(key, Value::Pair(pair))
    }

    fn number_or(&self, names: &str, default: f64) -> Result<f64> {
        Ok(self.keywords.number(names)?.unwrap_or(default))
    }

    /// Copies the number of each keyword to the key that it is paired with.
    fn copy(&mut self, pairs: &[(&str, &str)]) -> Result<()> {
        for (names, key) in pairs {
            if let Some(keyword) = self.keywords.get(names) {
                self.set_for(keyword, key, keyword.number()?)?;
            }
        }
        Ok(())
    }

    /// What a keyword's value stands for, among choices that each list their spellings.
    fn choice<T: Copy>(&self, names: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let Some(keyword) = self.keywords.get(names) else { return Ok(None) };
        let found = choices.iter().find(|(spellings, _)| keyword.is_any(spellings));
        found.map(|&(_, choice)| Some(choice)).ok_or_else(|| {
            let names: Vec<&str> = choices.iter().filter_map(|(spellings, _)| spellings.split(' ').next()).collect();
            keyword.refusal(&format!("is not supported. Choose one of: {}", names.join(", ")))
        })
    }

    fn choose(&mut self, names: &str, key: &str, choices: &[(&str, &str)]) -> Result<()> {
        self.choice(names, choices)?.map_or(Ok(()), |word| self.set(key, word))
    }

    fn file(&self, names: &str) -> Option<PathBuf> {
        self.keywords.get(names).map(|keyword| named_file(&Disk, self.folder, &keyword.value))
    }

    fn notice(&mut self, notice: impl Into<String>) {
        self.scene.notices.push(notice.into());
    }

    /// The keywords of the case that ask for something in `lacks`, each with its message.
    fn asking(&self, lacks: &'static [Lack]) -> Vec<(&'a Keyword, &'static str)> {
        let each = lacks.iter().flat_map(|&(names, idle, say)| names.split(' ').map(move |name| (name, idle, say)));
        let asks = |(name, idle, say)| Some((self.keywords.get(name).filter(|keyword| !keyword.is_any(idle))?, say));
        each.filter_map(asks).collect()
    }

    /// Refuses a case that asks for any of these features, without which the result would mislead.
    fn refuse(&self, lacks: &'static [Lack]) -> Result<()> {
        let refusal = |(keyword, lack): &(&Keyword, &str)| {
            Err(keyword
                .refusal(&format!("asks for {lack}, which Shoal lacks. Remove the line to run the case without")))
        };
        self.asking(lacks).first().map_or(Ok(()), refusal)
    }

    /// Adds one warning for each of these features that the case asks for.
    fn warn(&mut self, lacks: &'static [Lack]) {
        for same in self.asking(lacks).chunk_by(|a, b| a.1 == b.1) {
            let keywords: Vec<String> = same.iter().map(|(keyword, _)| keyword.to_string()).collect();
            self.notice(format!("Not followed: {}. {}", keywords.join(", "), same[0].1));
        }
    }

    /// Accepts keywords that change nothing here, nor in the other program's physics.
    fn pass_over(&self, names: &str) {
        self.keywords.get(names);
    }

    /// Sets the run's length by the clock, and a pace to suit.
    fn set_times(&mut self, duration: Option<f64>, time_scale: f64) -> Result<()> {
        self.set("pace", PACE * time_scale)?;
        if let Some(duration) = duration.filter(|&duration| duration > 0.0) {
            self.set("duration", duration)?;
            self.set("series_interval", 10f64.powf((duration / SAMPLES).log10().round()))?;
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Scene> {
        let twice: Vec<String> =
            self.keywords.overruled().map(|(loser, winner)| format!("{winner}, not {}", loser.value)).collect();
        if !twice.is_empty() {
            self.notice(format!("Given twice, and read as the case's own program does: {}.", twice.join("; ")));
        }
        let unknown: Vec<String> = self.keywords.unasked().iter().map(ToString::to_string).collect();
        if !unknown.is_empty() {
            self.notice(format!("Unknown or not supported, and so not followed: {}.", unknown.join(", ")));
        }
        Ok(self.scene)
    }
}
