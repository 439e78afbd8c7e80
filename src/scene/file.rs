//! Scene files: TOML, with errors that name their line.

use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Edit, FromValue, Kind, Quality, Scene, Schema, Settings, Size};
use crate::Result;
use crate::error::{Error, bad_input};
use crate::formats::toml_text::{line_at, syntax_error};
use crate::platform::files;
use crate::words::nearest;

/// The format version that this release writes. Every earlier version can be read too.
const FORMAT: i64 = 1;

type Node<'a> = Spanned<DeValue<'a>>;

struct Reader<'a> {
    text: &'a str,
    folder: &'a Path,
    /// Whether errors give line numbers. They do only if the user wrote the text.
    names_lines: bool,
}

impl Scene {
    /// Reads a scene file's text. File names in it start from `folder`.
    pub(crate) fn from_toml(text: &str, folder: &Path, schemas: &[&'static Schema]) -> Result<Self> {
        let reader = Reader { text, folder, names_lines: true };
        let root = DeTable::parse(text).map_err(|error| syntax_error(reader.text, &error, "scene"))?.into_inner();
        let find =
            |name: &str| root.iter().find(|(key, _)| key.get_ref().eq_ignore_ascii_case(name)).map(|(_, node)| node);
        find("format").map_or(Ok(()), |node| reader.check_format(node))?;
        let mut scene = Self::defaults(reader.schema(find("simulation"), schemas)?);
        scene.take_keys(&reader, &root).map(|()| scene)
    }

    /// The scene that opens a data file: `text` is a scene of the schema's simulation, and its `key` is set to `path`.
    pub(crate) fn around_file(schema: &'static Schema, path: &Path, key: &str, text: &str) -> Result<Self> {
        let mut scene = Self::from_toml(text, Path::new("."), &[schema])?;
        scene.set(key, &path.to_string_lossy())?;
        Ok(scene)
    }

    /// Sets the keys, and adds the edits, that are in a table from another file such as a lesson.
    pub(crate) fn amend(&mut self, keys: &toml::Table, folder: &Path) -> Result<()> {
        let reader = Reader { text: &keys.to_string(), folder, names_lines: false };
        let root = DeTable::parse(reader.text).map_err(|error| syntax_error(reader.text, &error, "scene"))?;
        self.take_keys(&reader, root.get_ref())
    }

    fn take_keys(&mut self, reader: &Reader<'_>, root: &DeTable<'_>) -> Result<()> {
        let mut plain = Vec::new();
        for (key, node) in root {
            let key = key.get_ref().to_lowercase();
            let edit_kind = self.schema.edits.iter().find(|kind| kind.name == key);
            match (key.as_str(), edit_kind, node.get_ref()) {
                ("format" | "simulation", ..) => {}
                ("sizes", _, DeValue::Table(sizes)) => self.sizes = reader.sizes(sizes, &self.settings)?,
                (_, Some(kind), DeValue::Array(edits)) => {
                    for edit in edits.iter() {
                        let mut settings = Settings::defaults((kind.params)());
                        reader.assign(&mut settings, "", edit).map_err(|error| error.at(format_args!("[[{key}]]")))?;
                        self.edits.push(Edit { kind: kind.name, settings });
                    }
                }
                (_, Some(_), _) => {
                    return Err(reader.at(node, bad_input!("there can be many of {key}, so head each with [[{key}]]")));
                }
                (_, None, DeValue::Array(items)) if items.iter().any(|item| item.get_ref().is_table()) => {
                    let kinds: Vec<String> =
                        self.schema.edits.iter().map(|kind| format!("[[{}]]", kind.name)).collect();
                    return Err(
                        reader.at(node, bad_input!("there is no [[{key}]]. This simulation has {}", kinds.join(", ")))
                    );
                }
                _ => plain.push((key, node)),
            }
        }
        for (key, node) in plain {
            self.states_its_size |= key == "quality";
            reader.assign(&mut self.settings, &key, node)?;
            // A key that the file sets itself overrides the same key in every size.
            reader.leaves(&key, node, &mut |key, _| {
                self.sizes.iter_mut().for_each(|size| size.keys.retain(|(sized, _)| !sized.eq_ignore_ascii_case(key)));
                Ok(())
            })?;
        }
        self.apply_size()
    }

    /// The scene's text, for a file at this path.
    pub(crate) fn to_toml_at(&self, path: &Path) -> String {
        let (mut scene, whole) = (self.clone(), files::absolute(path).unwrap_or_default());
        let all_settings = scene.edits.iter_mut().map(|edit| &mut edit.settings).chain([&mut scene.settings]);
        all_settings.for_each(|settings| settings.name_files_from(whole.parent().unwrap_or(&whole)));
        scene.to_toml()
    }

    /// Every file that its keys and its edits name.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        let all_settings = self.edits.iter().map(|edit| &edit.settings).chain([&self.settings]);
        all_settings.flat_map(Settings::iter).flat_map(|(_, value)| value.files()).map(|path| path.as_path())
    }

    /// A file that the scene names, or that one of its sizes would have it name.
    pub(crate) fn first_file_of_any_size(&self) -> Result<Option<PathBuf>> {
        let mut named: Vec<PathBuf> = self.files().map(Path::to_owned).collect();
        for (key, typed) in self.sizes.iter().flat_map(|size| &size.keys) {
            named.extend_from_slice(self.settings.get(key)?.0.parse(typed, Path::new("."))?.files());
        }
        Ok(named.into_iter().next())
    }

    /// The scene as a file, with every key resolved.
    pub fn to_toml(&self) -> String {
        self.to_toml_without(&[])
    }

    pub(super) fn to_toml_without(&self, left_out: &[&str]) -> String {
        let mut root = toml::Table::new();
        root.insert("format".into(), FORMAT.into());
        root.insert("simulation".into(), self.simulation().into());
        root.extend(self.settings.to_toml(left_out));
        for kind in self.schema.edits {
            let edits: Vec<toml::Table> = kind.among(&self.edits).map(|settings| settings.to_toml(&[])).collect();
            if !edits.is_empty() {
                root.insert(kind.name.into(), edits.into());
            }
        }
        root.to_string()
    }
}

impl Reader<'_> {
    fn at(&self, node: &Node<'_>, error: Error) -> Error {
        if self.names_lines { error.at(format_args!("line {}", line_at(self.text, node.span().start))) } else { error }
    }

    /// Converts a single TOML value to the text that `--set` would be given.
    fn typed(&self, node: &Node<'_>) -> Option<String> {
        match node.get_ref() {
            DeValue::String(text) => Some(text.to_string()),
            DeValue::Integer(whole) => {
                i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(|whole| whole.to_string())
            }
            DeValue::Float(number) => Some(number.as_str().to_owned()),
            DeValue::Boolean(on) => Some(on.to_string()),
            DeValue::Datetime(_) | DeValue::Array(_) | DeValue::Table(_) => None,
        }
    }

    fn check_format(&self, node: &Node<'_>) -> Result<()> {
        let refusal = match self.typed(node).and_then(|typed| typed.parse::<f64>().ok()) {
            Some(format) if format > FORMAT as f64 => bad_input!(
                "this scene has format {format}, from a newer Shoal; this one reads up to format {FORMAT}. Update Shoal"
            ),
            Some(format) if format >= 1.0 => return Ok(()),
            _ => bad_input!("format is the file's version. Write format = {FORMAT}"),
        };
        Err(self.at(node, refusal))
    }

    fn schema(&self, node: Option<&Node<'_>>, schemas: &[&'static Schema]) -> Result<&'static Schema> {
        let names = || schemas.iter().map(|schema| schema.simulation);
        let all = names().collect::<Vec<_>>().join(" | ");
        let node = node.ok_or_else(|| {
            bad_input!(
                "the scene does not say what to simulate. Add simulation = \"NAME\" above any table, with one of: {all}"
            )
        })?;
        let name = self.typed(node).unwrap_or_default();
        let schema = schemas.iter().find(|schema| schema.simulation.eq_ignore_ascii_case(name.trim()));
        schema.copied().ok_or_else(|| {
            let likely = nearest(&name, names()).unwrap_or_default();
            self.at(node, bad_input!("simulation cannot be \"{name}\". Did you mean \"{likely}\"? It takes {all}"))
        })
    }

    /// Sets `key`, or every key inside it if it is a table.
    fn assign(&self, settings: &mut Settings, key: &str, node: &Node<'_>) -> Result<()> {
        let mut chosen = Vec::new();
        self.leaves(key, node, &mut |key, leaf| {
            let param = settings.get(key)?.0;
            if let Some((head, alternative)) = settings.alternative_of(param.key) {
                if chosen.iter().any(|&(earlier_head, earlier)| earlier_head == head && earlier != alternative) {
                    return Err(bad_input!("{head} can be only one thing. Keep one of its keys"));
                }
                chosen.push((head, alternative));
            }
            let written = &self.text[leaf.span()];
            let typed = self.typed(leaf).or_else(|| {
                matches!(param.kind, Kind::Pair(_) | Kind::Triple(_) | Kind::Extent(_) | Kind::Points(_) | Kind::Files)
                    .then(|| written.to_owned())
            });
            settings.set(key, &typed.ok_or_else(|| param.refusal(written))?, self.folder)
        })
    }

    fn leaves(&self, key: &str, node: &Node<'_>, visit: &mut dyn FnMut(&str, &Node<'_>) -> Result<()>) -> Result<()> {
        let DeValue::Table(table) = node.get_ref() else {
            return visit(key, node).map_err(|error| self.at(node, error));
        };
        let dot = if key.is_empty() { "" } else { "." };
        table.iter().try_for_each(|(inner, node)| self.leaves(&format!("{key}{dot}{}", inner.get_ref()), node, visit))
    }

    fn sizes(&self, tables: &DeTable<'_>, declared: &Settings) -> Result<Vec<Size>> {
        let mut sizes = Vec::new();
        for (name, node) in tables {
            let mut settings = declared.clone();
            let chosen =
                settings.get("quality")?.0.parse(name.get_ref(), self.folder).map_err(|error| self.at(node, error))?;
            self.assign(&mut settings, "", node)?;
            let mut keys = Vec::new();
            self.leaves("", node, &mut |key, _| {
                settings.get(key).map(|(param, value)| keys.push((param.key, value.to_string())))
            })?;
            sizes.extend(Quality::from_value(&chosen).map(|quality| Size { quality, keys }));
        }
        sizes.sort_by_key(|size| size.quality as usize);
        Ok(sizes)
    }
}
