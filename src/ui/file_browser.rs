//! Shoal's own file dialog, for a desktop that has none.

use std::path::{Path, PathBuf};

use egui::text::{CCursor, CCursorRange};
use egui::{Atom, Button, Context, Id, Key, Label, Modal, RichText, ScrollArea, TextEdit, Ui, vec2};

use super::{shortcuts, theme};
use crate::platform::dialogs::Wanted;
use crate::platform::{files, folders};

const ROW_HEIGHT: f32 = 22.0;
/// The height of all that lies above and below the list.
const SURROUND_HEIGHT: f32 = 230.0;

struct Entry {
    path: PathBuf,
    name: String,
    is_folder: bool,
}

pub(super) struct Browser {
    title: &'static str,
    wanted: Wanted,
    folder: PathBuf,
    /// What is in the folder, once it has been read.
    entries: Option<Vec<Entry>>,
    /// A name in the folder, or a whole path.
    typed: String,
    /// The files that were clicked since anything was typed.
    selected: Vec<PathBuf>,
    /// A file that exists, which the user has been asked about replacing.
    to_replace: Option<PathBuf>,
    problem: Option<String>,
    /// Whether the field for the name is to take the keyboard, with its text selected.
    wants_focus: bool,
    /// Whether the last click in the list was on a folder.
    has_opened_a_folder: bool,
}

impl Browser {
    pub(super) fn new(title: &'static str, wanted: Wanted, folder: PathBuf) -> Self {
        let typed = if let Wanted::NewFile(name) = &wanted { name.clone() } else { String::new() };
        Self {
            title,
            wanted,
            folder,
            entries: None,
            typed,
            selected: Vec::new(),
            to_replace: None,
            problem: None,
            wants_focus: true,
            has_opened_a_folder: false,
        }
    }

    /// Once the user has answered, gives the files that they chose: none if they cancelled.
    pub(super) fn show(&mut self, context: &Context) -> Option<Vec<PathBuf>> {
        let room = context.content_rect().size() - vec2(60.0, SURROUND_HEIGHT);
        let modal = Modal::new(Id::unique("files")).show(context, |ui| {
            ui.set_width(room.x.clamp(200.0, 620.0));
            ui.heading(self.title);
            ui.horizontal(|ui| self.show_places(ui));
            ui.separator();
            let is_double_clicked = self.show_entries(ui, room.y.clamp(2.0 * ROW_HEIGHT, 380.0));
            ui.separator();
            let is_entered = ui.horizontal(|ui| self.show_name(ui)).inner;
            // The line is always there, so that the buttons stay in place.
            match (&self.problem, &self.wanted) {
                (None, Wanted::OneOrMoreFiles) => {
                    ui.weak(format!("Hold {} to choose several tiles of a terrain.", shortcuts::command_key(context)))
                }
                (problem, _) => ui.colored_label(theme::warning(ui), problem.as_deref().unwrap_or_default()),
            };
            ui.horizontal(|ui| {
                let verb = match self.wanted {
                    Wanted::NewFile(_) if self.to_replace.is_some() => "Replace",
                    Wanted::NewFile(_) => "Save",
                    _ => "Open",
                };
                let is_clicked = ui.add(Button::new(verb).selected(true)).clicked();
                if ui.button("Cancel").clicked() {
                    return Some(Vec::new());
                }
                (is_clicked || is_entered || is_double_clicked).then(|| self.accept()).flatten()
            })
            .inner
        });
        if modal.should_close() { Some(Vec::new()) } else { modal.inner }
    }

    fn show_places(&mut self, ui: &mut Ui) {
        let above = self.folder.parent().map(Path::to_owned);
        for (label, folder) in [("Up", above), ("Home", folders::home())] {
            let button = ui.add_enabled(folder.is_some(), Button::new(label));
            if let Some(folder) = folder.filter(|_| button.clicked()) {
                self.go_to(folder);
            }
        }
        ui.add(Label::new(RichText::new(self.folder.to_string_lossy()).weak()).truncate());
    }

    /// Says whether a file was double-clicked.
    fn show_entries(&mut self, ui: &mut Ui, height: f32) -> bool {
        let entries = self.entries.take().unwrap_or_else(|| self.read_folder());
        let mut clicked = None;
        let list = ScrollArea::vertical()
            .id_salt(&self.folder)
            .auto_shrink(false)
            .max_height(height)
            .min_scrolled_height(height);
        list.show_rows(ui, ROW_HEIGHT, entries.len(), |ui, rows| {
            for entry in &entries[rows] {
                let text = match entry.is_folder {
                    true => RichText::new(format!("{}/", entry.name)).color(theme::accent(ui)),
                    false => RichText::new(&entry.name),
                };
                let row = Button::selectable(self.selected.contains(&entry.path), (text, Atom::grow())).truncate();
                let response =
                    ui.push_id(&entry.path, |ui| ui.add(row.min_size(vec2(ui.available_width(), ROW_HEIGHT)))).inner;
                if response.clicked() {
                    clicked = Some((entry, response.double_clicked()));
                }
            }
        });
        // A folder opens at the first click, so the second of a pair lands on whatever has taken its place.
        let clicked = clicked.filter(|&(_, is_double)| !(std::mem::take(&mut self.has_opened_a_folder) && is_double));
        let is_double_clicked = clicked.is_some_and(|(_, is_double)| is_double);
        match clicked {
            Some((entry, _)) if entry.is_folder => {
                self.go_to(entry.path.clone());
                self.has_opened_a_folder = true;
                return false;
            }
            Some((entry, is_double)) if !(is_double && self.selected.contains(&entry.path)) => {
                self.select(entry, ui.input(|input| input.modifiers.command || input.modifiers.shift));
            }
            _ => {}
        }
        self.entries = Some(entries);
        is_double_clicked
    }

    /// Says whether Enter was pressed in the field.
    fn show_name(&mut self, ui: &mut Ui) -> bool {
        let label = ui.label("Name");
        let field =
            TextEdit::singleline(&mut self.typed).hint_text("A name, or a whole path").desired_width(f32::INFINITY);
        let mut field = field.show(ui);
        let response = field.response.response.labelled_by(label.id);
        if response.changed() {
            self.selected.clear();
            self.forget_the_problem();
        }
        // A new dialog spends its first frame unseen, finding its size, and cannot take the keyboard then.
        if !ui.is_sizing_pass() && std::mem::take(&mut self.wants_focus) {
            response.request_focus();
            field
                .state
                .cursor
                .set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(self.typed.chars().count()))));
            field.state.store(ui.ctx(), response.id);
        }
        response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
    }

    /// Folders come first. Hidden files are left out, but their names can be typed.
    fn read_folder(&mut self) -> Vec<Entry> {
        let listing = files::list(&self.folder)
            .inspect_err(|cause| self.problem = Some(format!("This folder cannot be read: {cause}. Choose another.")));
        let entry = |path: PathBuf| Entry {
            name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            is_folder: files::is_folder(&path),
            path,
        };
        let is_shown = |entry: &Entry| {
            let suits =
                if let Wanted::Files(ending) = self.wanted { files::has_ending(&entry.path, ending) } else { true };
            !entry.name.starts_with('.') && (entry.is_folder || suits)
        };
        let mut entries: Vec<Entry> = listing.into_iter().flatten().map(entry).filter(is_shown).collect();
        entries.sort_by_cached_key(|entry| (!entry.is_folder, entry.name.to_lowercase()));
        entries
    }

    fn forget_the_problem(&mut self) {
        self.problem = None;
        self.to_replace = None;
    }

    fn go_to(&mut self, folder: PathBuf) {
        self.folder = files::resolved(&folder).unwrap_or(folder);
        self.entries = None;
        self.selected.clear();
        self.forget_the_problem();
        self.wants_focus = true;
    }

    /// `is_adding` says whether a key is held that adds a file to those already selected.
    fn select(&mut self, entry: &Entry, is_adding: bool) {
        self.forget_the_problem();
        if matches!((&self.wanted, is_adding), (Wanted::Files(_), _) | (Wanted::OneOrMoreFiles, true)) {
            self.typed.clear();
            match self.selected.iter().position(|path| *path == entry.path) {
                Some(index) => _ = self.selected.remove(index),
                None => self.selected.push(entry.path.clone()),
            }
        } else {
            self.typed.clone_from(&entry.name);
            self.selected = vec![entry.path.clone()];
            self.wants_focus = true;
        }
    }

    fn typed_path(&self) -> PathBuf {
        let typed = Path::new(self.typed.trim());
        match (typed.strip_prefix("~"), folders::home()) {
            (Ok(within), Some(home)) => home.join(within),
            _ => self.folder.join(typed),
        }
    }

    /// Gives the files, unless the name is that of a folder to go into, or the user must be told something first.
    fn accept(&mut self) -> Option<Vec<PathBuf>> {
        self.wants_focus = true;
        let mut path = self.selected.first().cloned().unwrap_or_else(|| self.typed_path());
        if files::is_folder(&path) {
            self.typed = if let Wanted::NewFile(name) = &self.wanted { name.clone() } else { String::new() };
            self.go_to(path);
            return None;
        }
        let problem = match &self.wanted {
            Wanted::OneOrMoreFiles | Wanted::Files(_) if !self.selected.is_empty() => {
                return Some(self.selected.clone());
            }
            Wanted::File | Wanted::OneOrMoreFiles | Wanted::Files(_) if files::exists(&path) => {
                return Some(vec![path]);
            }
            Wanted::File | Wanted::OneOrMoreFiles | Wanted::Files(_) => {
                format!("There is no file {}. Check the name.", path.display())
            }
            Wanted::NewFile(suggested) => {
                if path.extension().is_none() {
                    path.set_extension(Path::new(suggested).extension().unwrap_or_default());
                }
                match files::check_writable(&path) {
                    Err(error) => error.to_string(),
                    Ok(()) if !files::exists(&path) || self.to_replace.as_ref() == Some(&path) => {
                        return Some(vec![path]);
                    }
                    Ok(()) => {
                        let name = self.to_replace.insert(path).file_name().unwrap_or_default().display();
                        format!("{name} already exists. Replace it, or type another name.")
                    }
                }
            }
        };
        self.problem = Some(problem);
        None
    }
}
