//! The part of a world that differs between calm water and a coast.

/// What a simulation adds to the water.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Shore {
    /// Tells the view and the instruments of waves and sand, as `view/calm.wgsl` does.
    pub(crate) shader: &'static str,
    /// The keys of its own measurements, which no gauge may take.
    pub(crate) measures: &'static [&'static str],
}

impl Shore {
    pub(crate) const CALM: Self = Self { shader: "sims/shallow/view/calm.wgsl", measures: &[] };
}
