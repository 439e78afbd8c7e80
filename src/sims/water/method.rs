//! From a scene's keys and series to the method that the solver takes.

use super::params::{IntegratorChoice, Params, PlainSide, SchemeChoice, SideKeys};
use super::wave_keys;
use crate::Result;
use crate::error::bad_input;
use crate::scene::Settings;
use crate::sims::shallow::solver::boat::Hull;
use crate::sims::shallow::solver::method::{
    Integrator, KernelChoice, Method, SIDE_NAMES, Scheme, Side, block, constant, load_series,
};

/// Makes the method for these keys, on a grid that is `width` by `height` metres. `earlier` keeps the files from being
/// read again whenever a slider moves. If the files are read, their warnings replace `notices`.
pub(super) fn read(
    params: &Params,
    settings: &Settings,
    [width, height]: [f64; 2],
    earlier: Option<(&Params, &Method)>,
    notices: &mut Vec<String>,
) -> Result<Method> {
    let mut sides = match earlier {
        Some((before, method)) if before.sides() == params.sides() => method.sides.clone(),
        _ => {
            notices.clear();
            let [west, east, south, north] = params.sides();
            let mut read = |keys, length| side(keys, length, params.sea_level(), notices);
            [read(west, height)?, read(east, height)?, read(south, width)?, read(north, width)?]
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
        manning: params.manning,
        rain: (params.rain / 3.6e6) as f32,
        sides,
        zone_width: params.zone_width,
        hull: Hull { length: params.boat_length, draught: params.boat_draught, speed: params.boat_speed },
        coupling: None,
    };
    Ok(if params.dispersion { fit_for_dispersion(method) } else { method })
}

/// The pressures need KP07's marching kernel. With longer steps, short waves would travel too slowly.
fn fit_for_dispersion(method: Method) -> Method {
    Method {
        scheme: Scheme::Kp07,
        integrator: Integrator::Rk2,
        kernel: KernelChoice::Marching,
        block: method.block.filter(|_| method.kernel == KernelChoice::Marching),
        courant: method.courant.min(Scheme::Kp07.safe_courant()),
        ..method
    }
}

/// A warning if the scene names a numerical method that dispersion has had to replace.
pub(super) fn replaced_keys(params: &Params) -> Option<String> {
    let most = Scheme::Kp07.safe_courant();
    let replaced = [
        ("scheme", !matches!(params.scheme, SchemeChoice::Auto | SchemeChoice::Kp07)),
        ("integrator", !matches!(params.integrator, IntegratorChoice::Auto | IntegratorChoice::Rk2)),
        ("kernel", params.kernel == KernelChoice::Tiled),
        ("block_size", params.block_size.is_some() && params.kernel != KernelChoice::Marching),
        ("courant", params.courant.is_some_and(|courant| courant > most)),
    ];
    let keys: Vec<&str> = replaced.into_iter().filter_map(|(key, is_replaced)| is_replaced.then_some(key)).collect();
    (params.dispersion && !keys.is_empty()).then(|| {
        format!(
            "Dispersion runs kp07 with rk2 on the marching kernel, at a Courant number of at most {most}. It does not use the scene's {}.",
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
    sea_level: f64,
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
        (.., PlainSide::Sea) => Side::Tide(constant(sea_level)),
    })
}
