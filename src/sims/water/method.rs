//! From a scene's keys and series to the method that the solver takes.

use super::params::{IntegratorChoice, Params, PlainSide, SchemeChoice, SideKeys};
use super::wave_keys;
use crate::Result;
use crate::error::bad_input;
use crate::formats::rain::{self, MM_AN_HOUR};
use crate::platform::Disk;
use crate::scene::{NumberOrFile, Settings};
use crate::sims::shallow::solver::boat::Hull;
use crate::sims::shallow::solver::method::{
    Integrator, KernelChoice, Method, SIDE_NAMES, Scheme, Series, Side, block, constant, load_series,
};
use crate::sims::shallow::terrain::grid::Grid;

/// Makes the method for these keys. `earlier` keeps the files from being read again whenever a slider moves. If the
/// files are read, their warnings replace `notices`.
pub(super) fn read(
    params: &Params,
    settings: &Settings,
    grid: &Grid,
    earlier: Option<(&Params, &Method)>,
    notices: &mut Vec<String>,
) -> Result<Method> {
    let has_same_files = |before: &Params| {
        let is_steady = |params: &Params| params.rain.number().is_some();
        before.sides() == params.sides()
            && before.sea() == params.sea()
            && (before.rain == params.rain || (is_steady(before) && is_steady(params)))
    };
    let earlier = earlier.filter(|(before, _)| has_same_files(before)).map(|(_, method)| method);
    let mut sides = match earlier {
        Some(method) => method.sides.clone(),
        None => {
            notices.clear();
            let (keys, lengths) = (params.sides(), grid.side_lengths());
            let mut read = |number: usize| side(keys[number], lengths[number], params.sea(), notices);
            [read(0)?, read(1)?, read(2)?, read(3)?]
        }
    };
    let rain = match (&params.rain, earlier) {
        (NumberOrFile::Number(rate), _) => constant(rate * MM_AN_HOUR),
        (NumberOrFile::File(_), Some(method)) => method.rain.clone(),
        (NumberOrFile::File(path), None) => {
            let storm = rain::read(&Disk, path)?;
            notices.extend(storm.notices);
            storm.rates
        }
    };
    for (number, side) in sides.iter_mut().enumerate() {
        match wave_keys::read(settings, number) {
            Some(waves) => *side = Side::Waves(waves),
            // Its keys are now those of a plain wall, as they were while it made waves.
            None if side.waves().is_some() => *side = Side::Wall,
            None => {}
        }
    }
    if let Some(lone) = (0..4).find(|&index| sides[index] == Side::Periodic && sides[index ^ 1] != Side::Periodic) {
        return Err(bad_input!(
            "boundary.{} is periodic, so boundary.{} must be periodic too",
            SIDE_NAMES[lone],
            SIDE_NAMES[lone ^ 1]
        ));
    }
    let is_on_sphere = grid.sphere.is_some();
    if is_on_sphere && sides[2] == Side::Periodic {
        return Err(bad_input!(
            "on a sphere, the south and north sides cannot be periodic. Make them open, or set terrain.earth = flat"
        ));
    }
    if is_on_sphere && params.dispersion {
        return Err(bad_input!(
            "dispersion does not run on a sphere. Set terrain.earth = flat, or turn dispersion off"
        ));
    }
    let scheme = scheme(params);
    let method = Method {
        scheme,
        integrator: match params.integrator {
            IntegratorChoice::Euler => Integrator::Euler,
            IntegratorChoice::Auto | IntegratorChoice::Rk2 => Integrator::Rk2,
            IntegratorChoice::Rk3 => Integrator::Rk3,
        },
        kernel: params.kernel,
        block: params.block_size.as_deref().map(block).transpose()?,
        courant: params.courant.unwrap_or(scheme.safe_courant()),
        is_dispersive: params.dispersion,
        gravity: params.gravity,
        manning: params.manning.number().unwrap_or_default() as f32,
        rain,
        sides,
        zone_width: params.zone_width,
        hull: Hull { length: params.boat_length, draught: params.boat_draught, speed: params.boat_speed },
        coupling: None,
    };
    Ok(if params.dispersion || is_on_sphere { with_smooth_faces(method) } else { method })
}

/// Dispersion and the sphere need the smooth faces of KP07's marching kernel. With longer steps, short waves would travel
/// too slowly.
fn with_smooth_faces(method: Method) -> Method {
    Method {
        scheme: Scheme::Kp07,
        integrator: Integrator::Rk2,
        kernel: KernelChoice::Marching,
        block: method.block.filter(|_| method.kernel == KernelChoice::Marching),
        courant: method.courant.min(Scheme::Kp07.safe_courant()),
        ..method
    }
}

/// A warning if the scene names a numerical method that dispersion or the sphere has had to replace.
pub(super) fn replaced_keys(params: &Params, grid: &Grid) -> Option<String> {
    let most = Scheme::Kp07.safe_courant();
    let replaced = [
        ("scheme", !matches!(params.scheme, SchemeChoice::Auto | SchemeChoice::Kp07)),
        ("integrator", !matches!(params.integrator, IntegratorChoice::Auto | IntegratorChoice::Rk2)),
        ("kernel", params.kernel == KernelChoice::Tiled),
        ("block_size", params.block_size.is_some() && params.kernel != KernelChoice::Marching),
        ("courant", params.courant.is_some_and(|courant| courant > most)),
    ];
    let keys: Vec<&str> = replaced.into_iter().filter_map(|(key, is_replaced)| is_replaced.then_some(key)).collect();
    let cause = if grid.sphere.is_some() { Some("The sphere") } else { params.dispersion.then_some("Dispersion") };
    cause.filter(|_| !keys.is_empty()).map(|cause| {
        format!(
            "{cause} runs kp07 with rk2 on the marching kernel, at a Courant number of at most {most}. It does not use the scene's {}.",
            keys.join(" or ")
        )
    })
}

fn scheme(params: &Params) -> Scheme {
    let has_tiles =
        params.kernel == KernelChoice::Tiled || (params.kernel == KernelChoice::Auto && params.block_size.is_some());
    match params.scheme {
        SchemeChoice::Auto if has_tiles || params.integrator != IntegratorChoice::Auto => Scheme::Kp07,
        SchemeChoice::Auto | SchemeChoice::Hancock => Scheme::Hancock,
        SchemeChoice::Kp07 => Scheme::Kp07,
        SchemeChoice::Split => Scheme::Split,
        SchemeChoice::Hll => Scheme::Hll,
        SchemeChoice::LaxFriedrichs => Scheme::LaxFriedrichs,
    }
}

fn side(
    (plain, [level, discharge, wave]): SideKeys<'_>,
    length: f64,
    sea: Series,
    notices: &mut Vec<String>,
) -> Result<Side> {
    Ok(match (level, discharge, wave, plain) {
        (Some(level), ..) => Side::Level(load_series(level, length, notices)?),
        (_, Some(discharge), ..) => Side::Discharge(load_series(discharge, length, notices)?),
        (_, _, Some(wave), _) => Side::Wave(load_series(wave, length, notices)?),
        (.., PlainSide::Wall) => Side::Wall,
        (.., PlainSide::Absorb) => Side::Absorb,
        (.., PlainSide::Open) => Side::Open,
        (.., PlainSide::Periodic) => Side::Periodic,
        (.., PlainSide::Sea) => Side::Tide(sea),
    })
}
