//! The words that people read in place of keys and their values. Files for scripts keep the keys.

use std::path::Path;

use super::Conditions;
use crate::scene::{Kind, Param, Scene, Value};
use crate::words::{extent, in_words, number_or_word};

pub(crate) struct Labels {
    params: Vec<&'static Param>,
    /// The simulation's units of length and of time.
    units: [&'static str; 2],
}

impl Labels {
    /// Results may come from a simulation or have a key that this program lacks. Such keys are only put into words.
    pub(super) fn of(simulation: &str) -> Self {
        let entry = crate::sims::entry(simulation).ok();
        let mut params: Vec<&Param> = Conditions::declared().iter().collect();
        if let Some(entry) = entry {
            params.extend(Scene::defaults(&entry.schema).settings.iter().map(|(param, _)| param));
        }
        Self { params, units: entry.map_or(["", ""], |entry| entry.units) }
    }

    fn param(&self, key: &str) -> Option<&'static Param> {
        self.params.iter().copied().find(|param| param.key == key)
    }

    fn parsed(&self, key: &str, value: &str) -> Option<Value> {
        self.param(key)?.parse(value, Path::new(".")).ok()
    }

    fn unit(&self, key: &str) -> String {
        self.param(key).map(|param| param.printed_unit(self.units)).unwrap_or_default()
    }

    fn special_name(&self, key: &str, value: &str) -> Option<&'static str> {
        self.param(key)?.value_names.iter().find(|(named, _)| *named == value).map(|&(_, name)| name)
    }

    /// Such as "Block size". A label that several keys share would not say which is meant, so it is not used.
    pub(crate) fn title(&self, key: &str) -> String {
        let is_unique = |param: &&Param| self.params.iter().all(|other| other.key == key || other.label != param.label);
        self.param(key).filter(is_unique).map_or_else(|| in_words(key), Param::title)
    }

    /// The title of an axis or of a column, such as "Block size (threads)".
    pub(super) fn heading(&self, key: &str) -> String {
        with_unit(&self.title(key), &self.unit(key))
    }

    /// A value that stands under its key's heading, such as "Coherent grid" or "1,000".
    pub(super) fn value(&self, key: &str, value: &str) -> String {
        match (self.special_name(key, value), self.parsed(key, value), self.param(key).map(|param| &param.kind)) {
            (Some(name), Some(Value::Whole(_) | Value::Number(_)), _) => format!("{value} ({name})"),
            (Some(name), ..) => name.to_owned(),
            (_, Some(Value::Switch(is_on)), _) => if is_on { "On" } else { "Off" }.to_owned(),
            (_, Some(Value::Extent(sides)), _) => extent(sides),
            (_, Some(files @ (Value::File(_) | Value::Files(_))), _) => files.file_names(),
            (_, _, Some(Kind::Choice(choices))) => {
                choices.iter().find(|choice| choice.name == value).map_or(value, |choice| choice.label).to_owned()
            }
            _ => number_or_word(value),
        }
    }

    /// A value that stands alone, such as "27 cells" or "Block size: 128 threads".
    pub(super) fn setting(&self, key: &str, value: &str) -> String {
        let in_full = || format!("{}: {} {}", self.title(key), self.value(key, value), self.unit(key));
        self.special_name(key, value).map_or_else(|| in_full().trim_end().to_owned(), str::to_owned)
    }

    /// The same for one of the `swept` keys. The label of a choice, such as "Naive", is clear enough by itself unless
    /// another choice is swept too.
    pub(super) fn swept_setting(&self, key: &str, value: &str, swept: &[&String]) -> String {
        let is_choice = |key: &str| self.param(key).is_some_and(|param| matches!(param.kind, Kind::Choice(_)));
        if is_choice(key) && swept.iter().all(|other| *other == key || !is_choice(other)) {
            self.value(key, value)
        } else {
            self.setting(key, value)
        }
    }

    /// Where a value lies along an axis, if it is a number or the size of a lattice.
    pub(super) fn magnitude(&self, key: &str, value: &str) -> Option<f64> {
        match self.parsed(key, value) {
            Some(Value::Extent(sides)) => Some(sides.map(f64::from).iter().product()),
            _ => value.parse().ok().filter(|number: &f64| number.abs() < 1e100),
        }
    }
}

/// Such as "Volume (m³)", or the title alone if there is no unit.
pub(super) fn with_unit(title: &str, unit: &str) -> String {
    if unit.is_empty() { title.to_owned() } else { format!("{title} ({unit})") }
}
