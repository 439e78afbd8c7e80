//! Keeps the chart in a sweep's folder the same as the chart on the screen.

use std::collections::VecDeque;
use std::path::PathBuf;

use crate::Result;
use crate::bench::chart::{Chart, Look};
use crate::bench::{Results, write_chart};
use crate::platform::{Task, files};

struct Order {
    folder: PathBuf,
    results: Vec<Results>,
    look: Look,
}

/// A worker writes one chart at a time, since drawing a PNG can take longer than a frame.
#[derive(Default)]
pub(super) struct ChartSaver {
    waiting: VecDeque<Order>,
    worker: Option<Task<Result<()>>>,
}

impl ChartSaver {
    pub(super) fn save(&mut self, folder: PathBuf, results: Vec<Results>, look: Look) {
        self.waiting.retain(|earlier| earlier.folder != folder);
        self.waiting.push_back(Order { folder, results, look });
    }

    pub(super) fn is_busy(&self) -> bool {
        self.worker.is_some() || !self.waiting.is_empty()
    }

    /// Starts the next chart if the worker is free. An error is that of the last chart.
    pub(super) fn advance(&mut self) -> Result<()> {
        let outcome = self.worker.as_mut().and_then(Task::try_take);
        if outcome.is_some() || self.worker.is_none() {
            self.worker = self.waiting.pop_front().map(|Order { folder, results, look }| {
                // The user may have moved the folder, and it should not come back with only a chart in it.
                Task::spawn(move || match files::is_folder(&folder) {
                    true => write_chart(&Chart::new(&Vec::from_iter(&results), &look), &folder),
                    false => Ok(()),
                })
            });
        }
        outcome.map_or(Ok(()), Result::flatten)
    }
}
