//! A parameter, declared once. Sliders, scene files, `--set`, `--sweep` and `shoal keys` all read this.

use std::ops::RangeInclusive;
use std::path::Path;

use super::{Choice, Choices, Settings, Value};
use crate::Result;
use crate::error::{Error, bad_input};
use crate::platform::files;
use crate::words::{grouped, in_words};

#[derive(Debug)]
pub(crate) struct Param {
    pub(crate) key: &'static str,
    pub(crate) kind: Kind,
    pub(crate) default: Value,
    /// For a key in a table that is unset as a whole: the value that it takes once any key of that table is set.
    pub(crate) default_once_chosen: Value,
    pub(crate) label: &'static str,
    /// The help text, which is one sentence.
    pub(crate) help: &'static str,
    pub(crate) unit: &'static str,
    /// The heading under which the window shows its control. A parameter with no group has no control.
    pub(crate) group: Option<&'static str>,
    pub(crate) applies: Applies,
    /// The range that its slider covers. Typed values may go beyond it.
    pub(crate) slider: Option<Slider>,
    /// Whether the parameter has any effect, given the other settings.
    pub(crate) shown: fn(&Settings) -> bool,
    /// A word and another key. Whenever this key has that word, the other key must have it too, so the control sets
    /// both.
    pub(crate) twin: Option<(&'static str, &'static str)>,
    /// Values as they are typed, each with the words that stand for it in a chart.
    pub(crate) value_names: &'static [(&'static str, &'static str)],
}

#[derive(Debug)]
pub(crate) enum Kind {
    Switch,
    Whole(RangeInclusive<u32>),
    Number(RangeInclusive<f64>),
    Pair(RangeInclusive<f64>),
    Triple(RangeInclusive<f64>),
    /// Cells along three axes.
    Extent(RangeInclusive<u32>),
    /// One pair or more.
    Points(RangeInclusive<f64>),
    NumberOrFile(RangeInclusive<f64>),
    Choice(&'static [Choice]),
    Text,
    File,
    /// One file, or a list of them.
    Files,
}

#[derive(Clone, Debug)]
pub(crate) struct Slider {
    pub(crate) range: RangeInclusive<f64>,
    pub(crate) logarithmic: bool,
}

/// What a change does to a running simulation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Applies {
    Live,
    /// Kernels or buffers are rebuilt, and the state is kept.
    Rebuild,
    Restart,
}

impl Param {
    fn new(key: &'static str, kind: Kind, default: Value) -> Self {
        Self {
            key,
            kind,
            default,
            default_once_chosen: Value::Unset,
            label: key,
            help: "",
            unit: "",
            group: None,
            applies: Applies::Live,
            slider: None,
            shown: |_| true,
            twin: None,
            value_names: &[],
        }
    }

    pub(crate) fn switch(key: &'static str, default: bool) -> Self {
        Self::new(key, Kind::Switch, Value::Switch(default))
    }

    pub(crate) fn whole(key: &'static str, default: impl Into<Option<u32>>, range: RangeInclusive<u32>) -> Self {
        Self::new(key, Kind::Whole(range), default.into().map_or(Value::Unset, Value::Whole))
    }

    /// With a default of `None` the key is optional.
    pub(crate) fn number(key: &'static str, default: impl Into<Option<f64>>, range: RangeInclusive<f64>) -> Self {
        Self::new(key, Kind::Number(range), default.into().map_or(Value::Unset, Value::Number))
    }

    pub(crate) fn pair(key: &'static str, range: RangeInclusive<f64>) -> Self {
        Self::new(key, Kind::Pair(range), Value::Unset)
    }

    pub(crate) fn triple(key: &'static str, default: Option<[f64; 3]>, range: RangeInclusive<f64>) -> Self {
        Self::new(key, Kind::Triple(range), default.map_or(Value::Unset, Value::Triple))
    }

    pub(crate) fn extent(key: &'static str, range: RangeInclusive<u32>) -> Self {
        Self::new(key, Kind::Extent(range), Value::Unset)
    }

    pub(crate) fn points(key: &'static str, range: RangeInclusive<f64>) -> Self {
        Self::new(key, Kind::Points(range), Value::Unset)
    }

    pub(crate) fn number_or_file(key: &'static str, range: RangeInclusive<f64>) -> Self {
        Self::new(key, Kind::NumberOrFile(range), Value::Unset)
    }

    /// Lets a number's key name a file in place of the number.
    pub(crate) fn or_file(self) -> Self {
        let kind = if let Kind::Number(range) = self.kind { Kind::NumberOrFile(range) } else { self.kind };
        Self { kind, ..self }
    }

    pub(crate) fn choice<C: Choices>(key: &'static str, default: C) -> Self {
        Self::new(key, Kind::Choice(C::CHOICES), Value::Choice(default.name()))
    }

    /// Offers only the first `count` choices.
    pub(crate) fn first_choices(self, count: usize) -> Self {
        let kind = if let Kind::Choice(choices) = self.kind { Kind::Choice(&choices[..count]) } else { self.kind };
        Self { kind, ..self }
    }

    pub(crate) fn text(key: &'static str) -> Self {
        Self::new(key, Kind::Text, Value::Unset)
    }

    pub(crate) fn file(key: &'static str) -> Self {
        Self::new(key, Kind::File, Value::Unset)
    }

    pub(crate) fn files(key: &'static str) -> Self {
        Self::new(key, Kind::Files, Value::Unset)
    }

    pub(crate) fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    /// Gives the parameter a name in the window, without giving it a control.
    pub(crate) fn label(self, label: &'static str) -> Self {
        Self { label, ..self }
    }

    /// Gives the parameter a control in the window.
    pub(crate) fn control(self, group: &'static str, label: &'static str) -> Self {
        Self { group: Some(group), label, ..self }
    }

    pub(crate) fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    pub(crate) fn rebuilds(self) -> Self {
        Self { applies: Applies::Rebuild, ..self }
    }

    pub(crate) fn restarts(self) -> Self {
        Self { applies: Applies::Restart, ..self }
    }

    pub(crate) fn slider(self, range: RangeInclusive<f64>) -> Self {
        Self { slider: Some(Slider { range, logarithmic: false }), ..self }
    }

    pub(crate) fn log_slider(self, range: RangeInclusive<f64>) -> Self {
        Self { slider: Some(Slider { range, logarithmic: true }), ..self }
    }

    pub(crate) fn shown(self, shown: fn(&Settings) -> bool) -> Self {
        Self { shown, ..self }
    }

    /// Leaves the key unset until its table is chosen in place of a word. Its default applies from then on.
    pub(crate) fn unset_until_chosen(self) -> Self {
        Self { default_once_chosen: self.default.clone(), default: Value::Unset, ..self }
    }

    pub(crate) fn twinned(self, word: &'static str, other_key: &'static str) -> Self {
        Self { twin: Some((word, other_key)), ..self }
    }

    /// Gives some values names that say more in a chart than the value would, such as "27 cells".
    pub(crate) fn naming(self, value_names: &'static [(&'static str, &'static str)]) -> Self {
        Self { value_names, ..self }
    }

    /// What people call the parameter: its label, or else its key in words.
    pub(crate) fn title(&self) -> String {
        if self.label == self.key { in_words(self.key) } else { self.label.to_owned() }
    }

    /// The unit as it is printed, such as m²/s for `m2/s`, in a simulation with these units of length and of time.
    pub(crate) fn printed_unit(&self, [length, time]: [&str; 2]) -> String {
        match self.unit {
            "degrees" => "°".to_owned(),
            "times" => "×".to_owned(),
            "length" => length.to_owned(),
            "time" => time.to_owned(),
            "length/time" if length.is_empty() => String::new(),
            "length/time" => format!("{length}/{time}"),
            unit => unit.replace("^(1/2)", "¹⁄²").replace("^(1/3)", "¹⁄³").replace('2', "²").replace('3', "³"),
        }
    }

    /// Describes the values that the parameter accepts.
    pub(crate) fn accepts(&self) -> String {
        let brief = |number: f64| {
            if number != 0.0 && !(1e-3..1e6).contains(&number.abs()) {
                format!("{number:e}")
            } else {
                number.to_string()
            }
        };
        match &self.kind {
            Kind::Switch => "true or false".into(),
            Kind::Whole(range) => {
                format!("a whole number from {} to {}", grouped(*range.start()), grouped(*range.end()))
            }
            Kind::Number(range) => format!("a number from {} to {}", brief(*range.start()), brief(*range.end())),
            Kind::Pair(range) => {
                format!("two numbers from {} to {}, as [a, b]", brief(*range.start()), brief(*range.end()))
            }
            Kind::Triple(range) => {
                format!("three numbers from {} to {}, as [x, y, z]", brief(*range.start()), brief(*range.end()))
            }
            Kind::Extent(range) => format!(
                "three whole numbers from {} to {}, as [nx, ny, nz]",
                grouped(*range.start()),
                grouped(*range.end())
            ),
            Kind::Points(_) => "pairs of numbers, as [[x, y], [x, y]]".into(),
            Kind::NumberOrFile(range) => {
                format!("a number from {} to {}, or a file name", brief(*range.start()), brief(*range.end()))
            }
            Kind::Choice(choices) => choices.iter().map(|choice| choice.name).collect::<Vec<_>>().join(" | "),
            Kind::Text => "text".into(),
            Kind::File => "a file name".into(),
            Kind::Files => "a file name, or a list of them".into(),
        }
    }

    /// Checks a value as it was typed. A relative file name starts from `folder`.
    pub(crate) fn parse(&self, typed: &str, folder: &Path) -> Result<Value> {
        let word = typed.trim().trim_matches(['"', '\'']);
        let number = || word.replace('_', "").parse::<f64>().ok();
        // The path is made absolute, so that a scene that is written to another folder still finds the file.
        let path = |name: &str| files::absolute(files::named_from(folder, name)).ok();
        let file = || path(word).map(Value::File);
        let value = match &self.kind {
            Kind::Text if !typed.is_empty() => Some(Value::Text(typed.to_owned())),
            _ if word.is_empty() => Some(Value::Unset).filter(|unset| *unset == self.default),
            Kind::Text => None,
            Kind::Switch => match word.to_lowercase().as_str() {
                "true" | "on" | "yes" | "1" => Some(Value::Switch(true)),
                "false" | "off" | "no" | "0" => Some(Value::Switch(false)),
                _ => None,
            },
            Kind::Whole(range) => {
                let within = f64::from(*range.start())..=f64::from(*range.end());
                number()
                    .filter(|number| number.fract() == 0.0 && within.contains(number))
                    .map(|number| Value::Whole(number as u32))
            }
            Kind::NumberOrFile(_) if word.replace(',', ".").parse::<f64>().is_err() => file(),
            Kind::Number(range) | Kind::NumberOrFile(range) => {
                number().filter(|number| range.contains(number)).map(Value::Number)
            }
            Kind::Pair(range) => numbers(word, range).map(Value::Pair),
            Kind::Triple(range) => numbers(word, range).map(Value::Triple),
            Kind::Extent(range) => {
                let (listed, within) =
                    (word.replace(['x', 'X', '×'], ","), f64::from(*range.start())..=f64::from(*range.end()));
                let sides = numbers(&listed, &within).or_else(|| numbers(&listed, &within).map(|[x, y]| [x, y, 1.0]));
                sides
                    .filter(|sides| sides.iter().all(|side| side.fract() == 0.0))
                    .map(|sides| Value::Extent(sides.map(|side| side as u32)))
            }
            Kind::Points(range) => {
                let pair = |pair: &toml::Value| pair.clone().try_into::<Vec<f64>>().ok()?.try_into().ok();
                let list = word.parse::<toml::Value>().ok();
                let points: Option<Vec<[f64; 2]>> = list.and_then(|list| list.as_array()?.iter().map(pair).collect());
                points
                    .filter(|points| {
                        !points.is_empty() && points.as_flattened().iter().all(|number| range.contains(number))
                    })
                    .map(Value::Points)
            }
            Kind::Choice(choices) => choices
                .iter()
                .find(|choice| choice.name.eq_ignore_ascii_case(word))
                .map(|choice| Value::Choice(choice.name)),
            Kind::Files if word.starts_with('[') && word.ends_with(']') => {
                let paths =
                    names(word).and_then(|names| names.iter().map(|name| path(name)).collect::<Option<Vec<_>>>());
                paths.and_then(
                    |mut paths| if paths.len() > 1 { Some(Value::Files(paths)) } else { paths.pop().map(Value::File) },
                )
            }
            Kind::File | Kind::Files => file(),
        };
        value.ok_or_else(|| self.refusal(word))
    }

    /// Checks that a value is of this key's kind and within its range, as [`Self::parse`] does for text.
    pub(super) fn check(&self, value: &Value) -> Result<()> {
        let all_within = |numbers: &[f64], range: &RangeInclusive<f64>| numbers.iter().all(|n| range.contains(n));
        let is_accepted = match (&self.kind, value) {
            (_, Value::Unset) => self.default == Value::Unset,
            (Kind::Switch, Value::Switch(_)) | (Kind::File | Kind::Files | Kind::NumberOrFile(_), Value::File(_)) => {
                true
            }
            (Kind::Files, Value::Files(paths)) => paths.len() > 1,
            (Kind::Text, Value::Text(text)) => !text.is_empty(),
            (Kind::Whole(range), Value::Whole(whole)) => range.contains(whole),
            (Kind::Number(range) | Kind::NumberOrFile(range), Value::Number(number)) => range.contains(number),
            (Kind::Pair(range), Value::Pair(pair)) => all_within(pair, range),
            (Kind::Triple(range), Value::Triple(triple)) => all_within(triple, range),
            (Kind::Extent(range), Value::Extent(lengths)) => lengths.iter().all(|length| range.contains(length)),
            (Kind::Points(range), Value::Points(points)) => {
                !points.is_empty() && all_within(points.as_flattened(), range)
            }
            (Kind::Choice(choices), Value::Choice(name)) => choices.iter().any(|choice| choice.name == *name),
            _ => false,
        };
        if is_accepted { Ok(()) } else { Err(self.refusal(&value.to_string())) }
    }

    pub(super) fn refusal(&self, typed: &str) -> Error {
        let numeric = matches!(self.kind, Kind::Whole(_) | Kind::Number(_) | Kind::NumberOrFile(_));
        let hint = if numeric && typed.contains(',') { ", written with a decimal point and no commas" } else { "" };
        bad_input!("{} cannot be \"{typed}\". It takes {}{hint}", self.key, self.accepts())
    }
}

/// Parses a list of names in brackets. A shell takes the quotes off them, so they need none.
fn names(list: &str) -> Option<Vec<String>> {
    let names: Vec<String> = match list.parse::<toml::Value>() {
        Ok(list) => list.try_into().ok()?,
        Err(_) => {
            let names = list[1..list.len() - 1].split(',');
            names.map(|name| name.trim().trim_matches(['"', '\'']).to_owned()).collect()
        }
    };
    names.iter().all(|name| !name.is_empty()).then_some(names)
}

/// Parses `N` numbers separated by commas, with or without brackets.
fn numbers<const N: usize>(list: &str, range: &RangeInclusive<f64>) -> Option<[f64; N]> {
    let number = |part: &str| part.trim().replace('_', "").parse().ok().filter(|number| range.contains(number));
    list.trim_matches(['[', ']'])
        .trim_end()
        .split_terminator(',')
        .map(number)
        .collect::<Option<Vec<f64>>>()?
        .try_into()
        .ok()
}

/// Declares a struct of typed fields together with the [`Param`] of each.
macro_rules! params {
    ($(#[$meta:meta])* $vis:vis struct $name:ident { $($field:ident: $type:ty = $param:expr,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        $vis struct $name { $(pub(crate) $field: $type,)* }

        impl $name {
            pub(crate) fn declared() -> &'static [$crate::scene::Param] {
                static DECLARED: std::sync::LazyLock<Vec<$crate::scene::Param>> = std::sync::LazyLock::new(|| vec![$($param,)*]);
                &DECLARED
            }

            /// `settings` must have been made from a list that holds [`Self::declared`].
            pub(crate) fn read(settings: &$crate::scene::Settings) -> Self {
                let mut declared = Self::declared().iter();
                Self { $($field: settings.field(declared.next()),)* }
            }
        }
    };
}
pub(crate) use params;
