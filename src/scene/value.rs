//! The value of a key, and its conversion to and from typed fields.

use std::fmt;
use std::path::PathBuf;

/// A value that has been checked against its [`Param`](super::Param).
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    /// An optional key that was left out.
    Unset,
    Switch(bool),
    Whole(u32),
    Number(f64),
    Pair([f64; 2]),
    Triple([f64; 3]),
    Extent([u32; 3]),
    Points(Vec<[f64; 2]>),
    Choice(&'static str),
    Text(String),
    File(PathBuf),
    /// Two files or more.
    Files(Vec<PathBuf>),
}

/// What a user has given for a key. It has not been checked yet.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Input {
    /// Text, which is parsed as `--set` would parse it.
    Typed(String),
    /// The value of a control such as a slider.
    Chosen(Value),
}

impl From<&str> for Input {
    fn from(text: &str) -> Self {
        Self::Typed(text.to_owned())
    }
}

impl Value {
    /// The shortest decimal that reads back as this f32, so that a scene file has 0.1 and not 0.10000000149.
    pub(crate) fn from_f32(number: f32) -> Self {
        Self::Number(number.to_string().parse().unwrap_or(number.into()))
    }

    pub(crate) fn to_toml(&self) -> Option<toml::Value> {
        Some(match self {
            Self::Unset => return None,
            Self::Switch(on) => (*on).into(),
            Self::Whole(whole) => (*whole).into(),
            Self::Number(number) => (*number).into(),
            Self::Pair(pair) => pair.to_vec().into(),
            Self::Triple(triple) => triple.to_vec().into(),
            Self::Extent(sides) => sides.to_vec().into(),
            Self::Points(points) => points.iter().map(|point| point.to_vec()).collect::<Vec<_>>().into(),
            Self::Files(paths) => {
                paths.iter().filter_map(|path| Self::File(path.clone()).to_toml()).collect::<Vec<_>>().into()
            }
            // A relative path is written with slashes, which every system accepts. An absolute path is of no use on
            // another system, so it stays as it is.
            Self::File(path) if path.is_relative() => self.to_string().replace(std::path::MAIN_SEPARATOR, "/").into(),
            Self::Choice(_) | Self::Text(_) | Self::File(_) => self.to_string().into(),
        })
    }

    /// The files that the value names.
    pub(crate) fn files(&self) -> &[PathBuf] {
        match self {
            Self::File(path) => std::slice::from_ref(path),
            Self::Files(paths) => paths,
            _ => &[],
        }
    }

    pub(super) fn files_mut(&mut self) -> &mut [PathBuf] {
        match self {
            Self::File(path) => std::slice::from_mut(path),
            Self::Files(paths) => paths,
            _ => &mut [],
        }
    }

    /// The names of its files without their folders.
    pub(crate) fn file_names(&self) -> String {
        let names = self.files().iter().map(|path| path.file_name().unwrap_or_default().to_string_lossy());
        names.collect::<Vec<_>>().join(", ")
    }

    pub(crate) fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Whole(whole) => Some(whole.into()),
            Self::Number(number) => Some(number),
            _ => None,
        }
    }
}

/// Writes the value as `--set` takes it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unset => Ok(()),
            Self::Switch(on) => on.fmt(f),
            Self::Whole(whole) => whole.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Pair([first, second]) => write!(f, "[{first}, {second}]"),
            Self::Triple([x, y, z]) => write!(f, "[{x}, {y}, {z}]"),
            Self::Extent([x, y, z]) => write!(f, "[{x}, {y}, {z}]"),
            Self::Points(points) => {
                write!(
                    f,
                    "[{}]",
                    points.iter().map(|&point| Self::Pair(point).to_string()).collect::<Vec<_>>().join(", ")
                )
            }
            Self::Choice(name) => name.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::File(path) => path.display().fmt(f),
            Self::Files(_) => self.to_toml().map_or(Ok(()), |list| list.fmt(f)),
        }
    }
}

/// The type of a field in a `params!` struct.
pub(crate) trait FromValue: Sized {
    /// `None` if the declaration's kind does not suit the field's type.
    fn from_value(value: &Value) -> Option<Self>;
}

macro_rules! from_value {
    ($($type:ty: $pattern:pat => $field:expr,)*) => {$(
        impl FromValue for $type {
            fn from_value(value: &Value) -> Option<Self> {
                if let $pattern = value { Some($field) } else { None }
            }
        }
    )*};
}

from_value! {
    bool: Value::Switch(on) => *on,
    u32: Value::Whole(whole) => *whole,
    f64: Value::Number(number) => *number,
    f32: Value::Number(number) => *number as f32,
    [f64; 2]: Value::Pair(pair) => *pair,
    [f64; 3]: Value::Triple(triple) => *triple,
    [u32; 3]: Value::Extent(sides) => *sides,
    Vec<[f64; 2]>: Value::Points(points) => points.clone(),
    String: Value::Text(text) => text.clone(),
    PathBuf: Value::File(path) => path.clone(),
    Vec<PathBuf>: value @ (Value::File(_) | Value::Files(_)) => value.files().to_vec(),
}

/// A constant, or a file that holds a series or a grid.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum NumberOrFile {
    Number(f64),
    File(PathBuf),
}

impl NumberOrFile {
    pub(crate) fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }
}

impl FromValue for NumberOrFile {
    fn from_value(value: &Value) -> Option<Self> {
        f64::from_value(value).map(Self::Number).or_else(|| PathBuf::from_value(value).map(Self::File))
    }
}

impl<T: FromValue> FromValue for Option<T> {
    fn from_value(value: &Value) -> Option<Self> {
        if *value == Value::Unset { Some(None) } else { T::from_value(value).map(Some) }
    }
}

/// One of the words that a key accepts.
#[derive(Debug, PartialEq)]
pub(crate) struct Choice {
    pub(crate) name: &'static str,
    pub(crate) label: &'static str,
}

/// An enum declared with `choices!`.
pub(crate) trait Choices: Copy {
    const CHOICES: &[Choice];
    fn name(self) -> &'static str;
}

/// Declares an enum with each variant's word in scene files and its label in the window.
macro_rules! choices {
    ($(#[$meta:meta])* $vis:vis enum $enum:ident { $($(#[$doc:meta])* $variant:ident = ($name:literal, $label:literal),)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $vis enum $enum { $($(#[$doc])* $variant,)* }

        impl $crate::scene::Choices for $enum {
            const CHOICES: &[$crate::scene::Choice] = &[$($crate::scene::Choice { name: $name, label: $label },)*];

            fn name(self) -> &'static str {
                Self::CHOICES[self as usize].name
            }
        }

        impl $crate::scene::FromValue for $enum {
            fn from_value(value: &$crate::scene::Value) -> Option<Self> {
                match value {
                    $($crate::scene::Value::Choice($name) => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}
pub(crate) use choices;
