//! The lift of the ground over a rectangle that slips in an elastic half-space.
//!
//! Okada (1985), "Surface deformation due to shear and tensile faults in a half-space", Bull. Seism.
//! Soc. Am. 75, 1135-1154. The symbols are the paper's.

use glam::DVec2;

/// mu / (lambda + mu), for a Poisson's ratio of a quarter.
const RIGIDITY_SHARE: f64 = 0.5;
/// From this many of its diagonals away, a rectangle is taken as a point, which is ten times as quick to work out.
const FAR: f64 = 8.0;

/// A fault from 0 to `length` along x, whose bottom edge is `bottom` below the x axis and which rises towards y.
pub(super) struct Plane {
    pub(super) length: f64,
    pub(super) width: f64,
    pub(super) bottom: f64,
    pub(super) sin: f64,
    pub(super) cos: f64,
}

impl Plane {
    /// The lift for unit slip along the strike, and up the dip.
    pub(super) fn lift(&self, x: f64, y: f64) -> DVec2 {
        let is_far = x * x + y * y > FAR * FAR * (self.length * self.length + self.width * self.width);
        if is_far { self.lift_of_point(x, y) } else { self.lift_of_rectangle(x, y) }
    }

    fn lift_of_point(&self, x: f64, y: f64) -> DVec2 {
        let Self { length, width, bottom, sin, cos } = *self;
        let (x, y, d) = (x - 0.5 * length, y - 0.5 * width * cos, bottom - 0.5 * width * sin);
        let (p, q, r) = (y * cos + d * sin, y * sin - d * cos, (x * x + y * y + d * d).sqrt());
        let (near, far) = (3.0 * d * q / (r * r * r * r * r), x * (2.0 * r + d) / (r * r * r * (r + d) * (r + d)));
        let (i4, i5) = (-y * far, 1.0 / (r * (r + d)) - x * far);
        DVec2::new(near * x + RIGIDITY_SHARE * i4 * sin, near * p - RIGIDITY_SHARE * i5 * sin * cos)
            * (-length * width / std::f64::consts::TAU)
    }

    fn lift_of_rectangle(&self, x: f64, y: f64) -> DVec2 {
        let Self { length, width, bottom, sin, cos } = *self;
        let (p, q) = (y * cos + bottom * sin, y * sin - bottom * cos);
        let corner = |xi: f64, eta: f64| {
            let (big_x, d_tilde) = (xi.hypot(q), eta * sin - q * cos);
            let r = big_x.hypot(eta);
            // The paper sets each angle to zero where its divisor vanishes.
            let angle = |over: f64, under: f64| if under == 0.0 { 0.0 } else { (over / under).atan() };
            let (i4, i5_cos) = if cos < 1e-6 {
                (-q / (r + d_tilde), 0.0)
            } else {
                let i5_angle = angle(eta * (big_x + q * cos) + big_x * (r + big_x) * sin, xi * (r + big_x) * cos);
                (((r + d_tilde).ln() - sin * (r + eta).ln()) / cos, 2.0 * i5_angle)
            };
            DVec2::new(
                d_tilde * q / (r * (r + eta)) + q * sin / (r + eta) + RIGIDITY_SHARE * i4 * sin,
                d_tilde * q / (r * (r + xi)) + sin * angle(xi * eta, q * r) - RIGIDITY_SHARE * i5_cos * sin,
            )
        };
        -(corner(x, p) - corner(x, p - width) - corner(x - length, p) + corner(x - length, p - width))
            / std::f64::consts::TAU
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lift_has_the_check_values_of_okadas_table_2() {
        let plane = |dip: f64| {
            let (sin, cos) = dip.to_radians().sin_cos();
            Plane { length: 3.0, width: 2.0, bottom: 4.0, sin, cos }
        };
        let case_2 = plane(70.0).lift(2.0, 3.0);
        assert!((case_2.x + 2.747e-3).abs() < 5e-7 && (case_2.y + 3.564e-2).abs() < 5e-6, "{case_2}");
        assert!(plane(90.0).lift(0.0, 0.0).length() < 1e-12, "case 3");
        assert!(
            plane(90.0).lift(2.0, 3.0).abs_diff_eq(plane(89.999).lift(2.0, 3.0), 1e-5),
            "the upright form is the limit"
        );
    }

    #[test]
    fn a_far_rectangle_lifts_as_a_point_does() {
        let (sin, cos) = 25f64.to_radians().sin_cos();
        let plane = Plane { length: 3.0, width: 2.0, bottom: 2.0, sin, cos };
        let ring = (0..24).map(|k| FAR * 13f64.sqrt() * DVec2::from_angle(0.2618 * f64::from(k)));
        let largest = ring.clone().map(|at| plane.lift_of_rectangle(at.x, at.y).length()).fold(0.0, f64::max);
        for at in ring {
            let error = plane.lift_of_point(at.x, at.y) - plane.lift_of_rectangle(at.x, at.y);
            assert!(error.length() < 0.01 * largest, "{at}: {error} of {largest}");
        }
    }
}
