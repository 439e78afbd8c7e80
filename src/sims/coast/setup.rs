//! What a coast's keys decide while it runs: the sea, the tides and the water solver's method.

use std::sync::Arc;

use super::params::{Flank, LandSide, Params};
use super::sea::{Sea, Shoreline};
use crate::Result;
use crate::error::bad_input;
use crate::formats::series;
use crate::platform::Disk;
use crate::sims::shallow::solver::method::{
    Coupling, Integrator, KernelChoice, Method, Scheme, Series, Side, block, constant, value_at,
};
use crate::sims::shallow::solver::passes::TILE;

/// All that the keys decide while a coast runs.
pub(super) struct Setup {
    pub(super) params: Params,
    pub(super) shoreline: Shoreline,
    pub(super) sea: Arc<Sea>,
    pub(super) tides: Arc<Tides>,
    pub(super) method: Method,
}

/// The levels as the tide's file has them.
pub(super) struct Tides {
    pub(super) sea: Series,
    pub(super) bay: Series,
    pub(super) notices: Vec<String>,
}

pub(super) fn tides(params: &Params) -> Result<Tides> {
    let Some(path) = &params.tide.file else {
        return Ok(Tides { sea: constant(0.0), bay: constant(0.0), notices: Vec::new() });
    };
    let (sea, bay) = (series::read(&Disk, path, None)?, series::read(&Disk, path, params.tide.bay_column)?);
    Ok(Tides { sea: sea.rows, bay: bay.rows, notices: sea.notices })
}

pub(super) fn method(params: &Params, shoreline: &Shoreline, tides: &Tides) -> Result<Method> {
    let flow = &params.flow;
    if (flow.left == Flank::Periodic) != (flow.right == Flank::Periodic) {
        return Err(bad_input!("boundary.left and boundary.right are periodic together or not at all"));
    }
    let tide = |series: &Series| {
        Side::Tide(series.iter().map(|[time, level]| [time * params.file_scale(), level + params.tide.level]).collect())
    };
    let mut sides = std::array::from_fn(|_| Side::Wall);
    sides[shoreline.side] = tide(&tides.sea);
    if flow.land == LandSide::Bay {
        sides[shoreline.side ^ 1] = tide(&tides.bay);
    }
    for (side, flank) in shoreline.flanks().into_iter().zip([flow.left, flow.right]) {
        sides[side] = match flank {
            Flank::Open => Side::Uniform,
            Flank::Wall => Side::Wall,
            Flank::Periodic => Side::Periodic,
        };
    }
    Ok(Method {
        scheme: Scheme::Kp07,
        integrator: Integrator::Rk2,
        kernel: KernelChoice::Tiled,
        block: Some(flow.block_size.as_deref().map_or(Ok(TILE.min(shoreline.grid)), block)?),
        courant: flow.courant,
        is_dispersive: false,
        gravity: flow.gravity,
        // The solver applies no friction, because the coast applies its own after each step.
        manning: 0.0,
        rain: constant(0.0),
        sides,
        zone_width: None,
        hull: Default::default(),
        coupling: Some(Coupling { time_scale: params.time_scale() }),
    })
}

impl Setup {
    /// The same coast with other keys. Only files whose keys changed are read again.
    pub(super) fn with(&self, params: Params) -> Result<Self> {
        let (before, shoreline) = (&self.params, self.shoreline);
        let of_sea =
            |params: &Params| (params.waves.clone(), params.flow.gravity, params.flow.density, params.file_scale());
        let sea = if of_sea(before) == of_sea(&params) {
            Arc::clone(&self.sea)
        } else {
            Arc::new(Sea::new(&params, &shoreline, Some((&before.waves, &self.sea)))?)
        };
        let same_file = (&before.tide.file, before.tide.bay_column) == (&params.tide.file, params.tide.bay_column);
        let tides = if same_file { Arc::clone(&self.tides) } else { Arc::new(tides(&params)?) };
        Ok(Self { method: method(&params, &shoreline, &tides)?, params, shoreline, sea, tides })
    }

    /// The sea's level at a time of the clock.
    pub(super) fn tide_at(&self, time: f64) -> f64 {
        value_at(&self.tides.sea, time / self.params.file_scale()) + self.params.tide.level
    }

    pub(super) fn dune_foot(&self) -> f32 {
        self.params.sand.dune_foot.unwrap_or(self.shoreline.tide)
    }
}
