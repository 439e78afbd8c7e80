//! Numbers and suggestions as messages and labels show them, and sizes as people type them.

/// `1234567` as "1,234,567".
pub(crate) fn grouped(number: impl Into<u64>) -> String {
    indicatif::HumanCount(number.into()).to_string()
}

/// Three significant digits, or every digit before the point.
pub(crate) fn rounded(number: f64) -> String {
    let size = number.abs();
    if size == 0.0 || !size.is_finite() {
        format!("{number}")
    } else if !(1e-4..1e12).contains(&size) {
        format!("{number:.2e}")
    } else if size >= 999.5 {
        let sign = if number < 0.0 { "-" } else { "" };
        format!("{sign}{}", grouped(size.round() as u64))
    } else {
        let decimals = (2.0 - size.log10().floor()) as usize;
        format!("{number:.decimals$}")
    }
}

/// Such as "92.8 m" or "60.0 km".
pub(crate) fn distance(metres: f64) -> String {
    if metres < 999.5 { format!("{} m", rounded(metres)) } else { format!("{} km", rounded(metres / 1000.0)) }
}

/// A typed value, with its thousands grouped if it is a whole number.
pub(crate) fn number_or_word(value: &str) -> String {
    value.parse::<u64>().map_or_else(|_| value.to_owned(), grouped)
}

/// Words for a name such as `cell_width`, where nothing better has been declared.
pub(crate) fn in_words(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter == '_' || letter == '.' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Each item once, in the order of first appearance.
pub(crate) fn distinct<T: Clone + Eq + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = std::collections::HashSet::new();
    items.filter(|item| seen.insert(item.clone())).collect()
}

/// Such as "64 x 32 x 32", or "64 x 32" if it is flat.
pub(crate) fn extent([x, y, z]: [u32; 3]) -> String {
    if z == 1 { format!("{x} x {y}") } else { format!("{x} x {y} x {z}") }
}

/// The two sides of a size such as "1920x1080", if both are within `range`.
pub(crate) fn width_by_height(text: &str, range: std::ops::RangeInclusive<u32>) -> Option<[u32; 2]> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| range.contains(side));
    let (width, height) = text.split_once(['x', 'X', '×'])?;
    Some([side(width)?, side(height)?])
}

/// The name that a mistyped `word` most likely meant.
pub(crate) fn nearest<'a>(word: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let likeness = |name: &str| strsim::jaro_winkler(&word, name) + strsim::normalized_damerau_levenshtein(&word, name);
    names.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_three_digits() {
        let shown = [0.0, 0.012345, 1.0, 99.44, -123_456.7, 1e-7].map(rounded);
        assert_eq!(shown, ["0", "0.0123", "1.00", "99.4", "-123,457", "1.00e-7"]);
    }

    #[test]
    fn a_long_distance_is_in_kilometres() {
        assert_eq!([92.84, 999.4, 1250.0, 8.1e6].map(distance), ["92.8 m", "999 m", "1.25 km", "8,100 km"]);
    }
}
