//! A checked value for each of a list of parameters.

use std::path::{Path, PathBuf};

use super::Input;
use super::{FromValue, Param, Value};
use crate::Result;
use crate::error::bad_input;
use crate::words::nearest;

#[derive(Clone, Debug)]
pub(crate) struct Settings(Vec<(&'static Param, Value)>);

impl Settings {
    /// If a key is declared twice, the first declaration wins. So a simulation can override a shared declaration.
    pub(crate) fn defaults(declared: impl IntoIterator<Item = &'static Param>) -> Self {
        let mut seen = std::collections::HashSet::new();
        let distinct = declared.into_iter().filter(|param| seen.insert(param.key));
        Self(distinct.map(|param| (param, param.default.clone())).collect())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&'static Param, &Value)> {
        self.0.iter().map(|(param, value)| (*param, value))
    }

    fn position(&self, key: &str) -> Result<usize> {
        self.0.iter().position(|(param, _)| param.key.eq_ignore_ascii_case(key)).ok_or_else(|| {
            let keys = || self.0.iter().map(|(param, _)| param.key);
            let inside: Vec<&str> = keys().filter(|full| is_inside(full, key)).collect();
            let misplaced = key.rsplit_once('.').and_then(|(_, last)| keys().find(|top| *top == last));
            if !inside.is_empty() {
                bad_input!("{key} is a table. Set one of its keys: {}", inside.join(", "))
            } else if let Some(top) = misplaced {
                bad_input!("there is no key \"{key}\". Did you mean \"{top}\"? In a file, keys at the top level come before any table")
            } else {
                bad_input!("there is no key \"{key}\". Did you mean \"{}\"?", nearest(key, keys()).unwrap_or_default())
            }
        })
    }

    pub(crate) fn get(&self, key: &str) -> Result<(&'static Param, &Value)> {
        let (param, value) = &self.0[self.position(key)?];
        Ok((param, value))
    }

    /// Sets a key from text. A relative file name starts from `folder`.
    pub(crate) fn set(&mut self, key: &str, typed: &str, folder: &Path) -> Result<()> {
        let index = self.position(key)?;
        let value = self.0[index].0.parse(typed, folder)?;
        self.store(index, value);
        Ok(())
    }

    /// Sets a key to a value, which must be of the key's kind and within its range.
    pub(crate) fn set_value(&mut self, key: &str, value: Value) -> Result<()> {
        let index = self.position(key)?;
        self.0[index].0.check(&value)?;
        self.store(index, value);
        Ok(())
    }

    pub(crate) fn take_input(&mut self, key: &str, input: Input) -> Result<()> {
        match input {
            Input::Typed(text) => self.set(key, &text, Path::new(".")),
            Input::Chosen(value) => self.set_value(key, value),
        }
    }

    /// Stores a checked value, and resets the keys that are alternatives to its key.
    fn store(&mut self, index: usize, value: Value) {
        let key = self.0[index].0.key;
        let Some((head, chosen)) = self.alternative_of(key) else {
            self.0[index].1 = value;
            return;
        };
        let is_set = value != Value::Unset;
        self.0[index].1 = value;
        for (other, value) in self.0.iter_mut().filter(|(other, _)| other.key == head || is_inside(other.key, head)) {
            if chosen != head && is_inside(other.key, chosen) {
                if is_set && *value == Value::Unset {
                    *value = other.default_once_chosen.clone();
                }
            } else if other.key != key {
                *value = other.default.clone();
            }
        }
    }

    /// A key that has keys inside it takes either a word, or one of those keys, or one table of them. Examples are
    /// `west = "open"`, `west = { level = 2 }` and `west = { waves = { height = 1, period = 8 } }`. For a key of such a
    /// family, this gives the outer key and the alternative that the key belongs to.
    pub(super) fn alternative_of(&self, key: &'static str) -> Option<(&'static str, &'static str)> {
        let keys = || self.0.iter().map(|(param, _)| param.key);
        let head =
            keys().find(|&head| is_inside(key, head) || (head == key && keys().any(|inner| is_inside(inner, head))))?;
        let end = key.match_indices('.').map(|(at, _)| at).find(|&at| at > head.len());
        Some((head, &key[..end.unwrap_or(key.len())]))
    }

    /// The inner keys that can be set in place of this key's word, with their values.
    pub(crate) fn alternatives<'a>(&'a self, key: &'a str) -> impl Iterator<Item = (&'static Param, &'a Value)> {
        self.iter().filter(move |(inner, _)| is_inside(inner.key, key))
    }

    pub(super) fn reset(&mut self, key: &str) -> Result<()> {
        let index = self.position(key)?;
        self.0[index].1 = self.0[index].0.default.clone();
        Ok(())
    }

    pub(super) fn files_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.0.iter_mut().flat_map(|(_, value)| value.files_mut())
    }

    pub(super) fn name_files_from(&mut self, folder: &Path) {
        for path in self.files_mut() {
            if let Ok(within) = path.strip_prefix(folder) {
                // The leading dot stops a file whose name looks like a number from being parsed as a number.
                *path = Path::new(".").join(within);
            }
        }
    }

    /// The typed value of a declared parameter, for `params!`.
    pub(crate) fn field<T: FromValue>(&self, declared: Option<&'static Param>) -> T {
        let found = self.0.iter().find(|(param, _)| declared.is_some_and(|declared| param.key == declared.key));
        found.and_then(|(_, value)| T::from_value(value)).expect("a field's type suits its declaration")
    }

    /// The parameters whose values differ in `other`, which has the same declarations.
    pub(crate) fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'static Param> {
        self.iter().zip(other.iter()).filter(|((_, ours), (_, theirs))| ours != theirs).map(|((param, _), _)| param)
    }

    /// Every key that is set and not `left_out`, with dotted keys as nested tables.
    pub(super) fn to_toml(&self, left_out: &[&str]) -> toml::Table {
        fn insert(table: &mut toml::Table, key: &str, value: toml::Value) {
            let Some((outer, rest)) = key.split_once('.') else {
                table.insert(key.to_owned(), value);
                return;
            };
            if let toml::Value::Table(inner) = table.entry(outer).or_insert_with(|| toml::Table::new().into()) {
                insert(inner, rest, value);
            }
        }
        let mut table = toml::Table::new();
        for (key, value) in self.iter().filter_map(|(param, value)| Some((param.key, value.to_toml()?))) {
            let replaced = self.alternatives(key).any(|(_, value)| *value != Value::Unset);
            if !replaced && !left_out.contains(&key) {
                insert(&mut table, key, value);
            }
        }
        table
    }
}

fn is_inside(key: &str, table: &str) -> bool {
    key.strip_prefix(table).is_some_and(|rest| rest.starts_with('.'))
}

impl PartialEq for Settings {
    fn eq(&self, other: &Self) -> bool {
        self.iter().map(|(param, value)| (param.key, value)).eq(other.iter().map(|(param, value)| (param.key, value)))
    }
}
