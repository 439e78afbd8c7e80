//! Numbers, units and labels as the panels write them.

use crate::scene::Param;
use crate::sims::Entry;
pub(super) use crate::words::in_words;
use crate::words::{grouped, rounded};

/// A parameter's unit as it is printed, such as m²/s for `m2/s`. A model that has no units of its own gives none.
pub(super) fn unit_of(param: &Param, entry: &Entry) -> String {
    param.printed_unit(entry.units)
}

/// What follows a number to give its unit: a space and the unit, or a sign such as ° alone.
pub(super) fn suffix(unit: &str) -> String {
    if ["", "°", "×"].contains(&unit) { unit.to_owned() } else { format!(" {unit}") }
}

/// Three significant digits, with a power of ten if the number is very large or very small.
pub(super) fn figure(number: f64) -> String {
    if number == 0.0 || !number.is_finite() || (1e-3..1e6).contains(&number.abs()) {
        return rounded(number);
    }
    let scientific = format!("{number:.2e}");
    let (digits, power) = scientific.split_once('e').unwrap_or_default();
    let raised =
        |sign: char| sign.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize)).unwrap_or('⁻');
    format!("{digits}×10{}", power.chars().map(raised).collect::<String>())
}

/// Such as "2.70 m".
pub(super) fn quantity(number: f64, unit: &str) -> String {
    figure(number) + &suffix(unit)
}

/// A simulated time, such as "18.1 s" or "1,200 steps".
pub(super) fn time(time: f64, entry: &Entry) -> String {
    let [_, unit] = entry.units;
    let number = if unit == "steps" || time >= 1000.0 { grouped(time.round() as u64) } else { format!("{time:.1}") };
    number + &suffix(unit)
}

pub(super) fn label_of(param: &Param) -> String {
    param.title()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_have_three_digits_and_their_unit() {
        let shown = [(2.7, "m"), (7_686_235.0, "m³"), (-5.16e12, "J"), (3.2e-5, ""), (45.0, "°"), (0.0, "m")];
        let shown = shown.map(|(number, unit)| quantity(number, unit));
        assert_eq!(shown, ["2.70 m", "7.69×10⁶ m³", "-5.16×10¹² J", "3.20×10⁻⁵", "45.0°", "0 m"]);
    }

    #[test]
    fn units_are_printed_and_names_become_words() {
        let unit = |unit, simulation| {
            unit_of(&Param::number("a", 0.0, 0.0..=1.0).unit(unit), crate::sims::entry(simulation).unwrap())
        };
        let units = [("m2/s", "water"), ("s/m^(1/3)", "water"), ("length/time", "water"), ("length/time", "boids")];
        assert_eq!(units.map(|(declared, simulation)| unit(declared, simulation)), ["m²/s", "s/m¹⁄³", "m/s", ""]);
        assert_eq!(in_words("cell_width"), "Cell width");
    }
}
