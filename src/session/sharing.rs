//! Getting charts and saved files out of the window: copying, saving, and showing a folder.

use std::path::PathBuf;

use super::workspace::Workspace;
use crate::Result;
use crate::bench::chart::Chart;
use crate::capture::Figure;
use crate::formats::png::Picture;
use crate::platform::folders::free_path;
use crate::platform::{file_manager, files};

#[derive(Clone)]
pub(crate) enum Share {
    CopyChart(Figure),
    /// Saves a chart in the pictures folder, as PNG.
    SaveChart(Figure),
    SaveChartAsSvg(Figure),
    /// Saves the rows of the chart with this title in the documents folder, as CSV.
    SaveData(String, Vec<Vec<String>>),
    CopyLabChart,
    OpenFolder(PathBuf),
}

impl Workspace {
    /// Files are named after `scene`. A failure is only told, and never pauses the scene.
    pub(super) fn share(&mut self, share: Share, scene: &str) {
        if let Err(error) = self.try_to_share(share, scene) {
            self.messages.warn(&error);
        }
    }

    fn try_to_share(&mut self, share: Share, scene: &str) -> Result<()> {
        let path_for = |library, title: &str, extension| free_path(library, &format!("{scene} {title}"), extension);
        let (what, path) = match share {
            Share::CopyChart(figure) => return figure.picture().map(|picture| self.copy_chart(picture)),
            Share::CopyLabChart => {
                let picture = Chart::new(&self.sweeps.shown(), &self.sweeps.look).on_white()?;
                self.copy_chart(picture);
                return Ok(());
            }
            Share::OpenFolder(folder) => return file_manager::open(&folder),
            Share::SaveChart(figure) => {
                let (picture, path) = (figure.picture()?, path_for(&self.folders.pictures, &figure.title, "png")?);
                files::write(&path, |out| picture.encode(out))?;
                ("chart", path)
            }
            Share::SaveChartAsSvg(figure) => {
                let path = path_for(&self.folders.pictures, &figure.title, "svg")?;
                files::write_text(&path, &figure.svg())?;
                ("chart", path)
            }
            Share::SaveData(title, mut rows) => {
                // Without a byte order mark, Excel misreads units such as m³. The first heading is never the user's.
                rows.iter_mut().flatten().take(1).for_each(|heading| heading.insert(0, '\u{feff}'));
                let path = path_for(&self.folders.documents, &title, "csv")?;
                files::write_csv(&path, rows)?;
                ("data", path)
            }
        };
        self.messages.tell_saved(format!("Saved the {what} as {}", path.display()), &path);
        Ok(())
    }

    fn copy_chart(&mut self, picture: Picture) {
        self.captures.copied = Some(picture);
        self.messages.tell("Copied the chart".to_owned());
    }
}
