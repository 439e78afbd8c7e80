//! Results as tables for people to read. Each starts with a row of headings.

use super::chart::Look;
use super::results::{Results, Row};
use crate::words::{grouped, in_words, rounded};

/// Why some points have no measurements.
pub(crate) const WHY_UNMEASURED: &str = "A point that was cut short has no measurements. It ended at another step than \
    the rest, so they could not be compared.";

impl Results {
    fn swept_headings(&self) -> Vec<String> {
        let labels = self.labels();
        self.keys.iter().map(|key| labels.heading(key)).collect()
    }

    /// The swept values of each row, in words.
    fn swept_cells(&self) -> impl Iterator<Item = (&Row, Vec<String>)> {
        let labels = self.labels();
        let cells =
            move |row: &Row| self.keys.iter().zip(&row.values).map(|(key, value)| labels.value(key, value)).collect();
        self.rows.iter().map(move |row| (row, cells(row)))
    }

    /// The table that goes with a chart.
    pub(crate) fn table_for(&self, look: &Look) -> Vec<Vec<String>> {
        if look.is_of_passes() { self.pass_table(|_| true) } else { self.table() }
    }

    /// A row for each point. A skipped row ends with its reason.
    pub(super) fn table(&self) -> Vec<Vec<String>> {
        let measures = self.measures();
        let mut heading = self.swept_headings();
        heading.extend(["ms a step", "Steps a second", "Spread", "Workgroups"].map(str::to_owned));
        heading.extend(measures.iter().map(|key| self.measure_label(key)));
        heading.extend(["Steps", "Repeats"].into_iter().filter(|_| self.method.fit).map(str::to_owned));
        let row = |(row, mut cells): (&Row, Vec<String>)| {
            match &row.outcome {
                Err(reason) => cells.push(reason.clone()),
                Ok(timing) => {
                    cells.extend([timing.ms_per_step, 1e3 / timing.ms_per_step].map(rounded));
                    cells.push(format!("{:.1}%", timing.spread()));
                    cells.push(timing.workgroups.map(grouped).unwrap_or_default());
                    cells.extend(measures.iter().map(|key| timing.measurement(key).map(rounded).unwrap_or_default()));
                    cells.extend(timing.fitted.into_iter().flat_map(|(steps, repeats)| [steps, repeats]).map(grouped));
                }
            }
            cells
        };
        std::iter::once(heading).chain(self.swept_cells().map(row)).collect()
    }

    /// A row for each pass of the chosen points, with its time, its bytes and its bandwidth.
    pub(super) fn pass_table(&self, is_chosen: impl Fn(&Row) -> bool) -> Vec<Vec<String>> {
        let mut table = vec![self.swept_headings()];
        table[0].extend(["Pass", "ms", "Least bytes", "GB/s", "Share of a copy"].map(str::to_owned));
        for (row, swept) in self.swept_cells().filter(|(row, _)| is_chosen(row)) {
            let Ok(timing) = &row.outcome else { continue };
            for (pass, time) in &timing.passes.0 {
                let figures = timing.bandwidth(pass).map(|reached| {
                    let share = self.copy_bandwidth.map(|copy| reached.share_of(copy));
                    [reached.moved(), rounded(reached.gigabytes_per_second), share.unwrap_or_default()]
                });
                table.push([&swept[..], &[in_words(pass), rounded(*time)], &figures.unwrap_or_default()].concat());
            }
        }
        table
    }
}
