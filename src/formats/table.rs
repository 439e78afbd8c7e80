//! Tables of numbers in text, as scripts, spreadsheets and people write them.

use crate::Result;
use crate::error::bad_input;

/// A rectangle of numbers.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Table {
    /// Every line above the numbers that has a cell for each column. Some may be titles, and some may give units.
    pub(crate) heading_rows: Vec<Vec<String>>,
    pub(crate) columns: usize,
    /// Row by row.
    pub(crate) values: Vec<f64>,
}

impl Table {
    /// The heading over each column, if the file has a row of them.
    pub(crate) fn headings(&self) -> Option<&[String]> {
        self.heading_rows.first().map(Vec::as_slice)
    }

    /// The heading of each column, joined with any unit on a line below it. The headings start at the first row that
    /// passes a test, or else they are the last row. They are empty if the file has none.
    pub(super) fn headings_from(&self, is_first: impl Fn(&[String]) -> bool) -> Vec<String> {
        let rows = &self.heading_rows;
        let own_rows = &rows[rows.iter().position(|row| is_first(row)).unwrap_or(rows.len().saturating_sub(1))..];
        let of_column = |column: usize| own_rows.iter().map(|row| row[column].as_str()).collect::<Vec<_>>().join(" ");
        (0..self.columns).map(of_column).collect()
    }
}

/// What a cell that is empty, or says `NaN` or `NA`, means.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Nan {
    IsDamage,
    IsAGap,
}

#[derive(Clone, Copy, PartialEq)]
enum Separator {
    Comma,
    Semicolon,
    Tab,
    Spaces,
}

const LINES_TO_EXAMINE: usize = 200;

/// If two separators fit equally well, the earlier in this list wins. So `1,5;2,5` has two cells, and so has `1, 2`.
const SEPARATORS: [Separator; 4] = [Separator::Semicolon, Separator::Tab, Separator::Comma, Separator::Spaces];

impl Separator {
    fn split_whole(self, line: &str) -> Vec<&str> {
        match self {
            Self::Spaces => line.split_whitespace().collect(),
            Self::Comma => split_outside_quotes(line, ','),
            Self::Semicolon => split_outside_quotes(line, ';'),
            Self::Tab => split_outside_quotes(line, '\t'),
        }
    }

    /// A line's cells, without the empty ones that spreadsheets leave at the end.
    fn split(self, line: &str) -> Vec<&str> {
        let mut cells = self.split_whole(line);
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        cells
    }

    /// A line's cells as the headings of `width` columns. Where spaces separate the columns, a heading may have
    /// spaces of its own, as in `Time (h)  Water level (cm)`.
    fn headings(self, line: &str, width: usize) -> Option<Vec<String>> {
        let cells: Vec<String> = self.split(line).into_iter().map(str::to_owned).collect();
        if self != Self::Spaces {
            return (cells.len() == width).then_some(cells);
        }
        let joined = |belong_together: &dyn Fn(&str, &str) -> bool| {
            cells.chunk_by(|word, next| belong_together(word, next)).map(|words| words.join(" ")).collect()
        };
        let is_unit = |word: &str| word.starts_with(['(', '[']);
        let is_date_time =
            |word: &str, next: &str| word.eq_ignore_ascii_case("date") && next.eq_ignore_ascii_case("time");
        let readings: [Vec<String>; 5] = [
            joined(&|_, next| is_unit(next)),
            cells.clone(),
            line.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).map(str::to_owned).collect(),
            joined(&|word, next| is_unit(next) || is_date_time(word, next)),
            line.trim().split_inclusive([')', ']']).map(|cell| cell.trim().to_owned()).collect(),
        ];
        readings.into_iter().find(|headings| headings.len() == width)
    }

    /// How many more of the line's cells are numbers than are not.
    fn likeness_to_a_row(self, line: &str) -> isize {
        self.split(line).into_iter().map(|cell| if number(cell).is_some() { 1 } else { -1 }).sum()
    }
}

fn split_outside_quotes(line: &str, separator: char) -> Vec<&str> {
    let mut quoted = false;
    let splits = |character| {
        quoted ^= character == '"';
        character == separator && !quoted
    };
    line.split(splits).map(|cell| cell.trim().trim_matches('"').trim()).collect()
}

/// A number with a decimal point or a decimal comma, and either minus sign.
pub(super) fn number(cell: &str) -> Option<f64> {
    cell.parse().or_else(|_| cell.replace(',', ".").replace('\u{2212}', "-").parse()).ok()
}

/// Reads the numbers, passing over titles above them, blank lines, `#` comments and columns of words.
pub(crate) fn parse(text: &str) -> Result<Table> {
    Ok(parse_with_lines(text, Nan::IsDamage)?.0)
}

/// As [`parse`], with the line that each row came from, for messages about what the numbers mean.
pub(super) fn parse_with_lines(text: &str, nan: Nan) -> Result<(Table, Vec<usize>)> {
    let text = text.replace("\r\n", "\n");
    let is_blank =
        |line: &str| line.chars().all(|character| character.is_whitespace() || ",;\"\u{1a}".contains(character));
    let lines: Vec<(usize, &str)> = (1..).zip(text.split(['\n', '\r'])).filter(|(_, line)| !is_blank(line)).collect();
    let uncommented = || lines.iter().copied().filter(|(_, line)| !is_comment(line));

    let best_line = |separator: Separator| {
        uncommented().take(LINES_TO_EXAMINE).map(|(_, line)| separator.likeness_to_a_row(line)).max()
    };
    let separator =
        SEPARATORS.into_iter().rev().max_by_key(|&separator| best_line(separator)).unwrap_or(Separator::Comma);
    let widest = uncommented()
        .take(LINES_TO_EXAMINE)
        .map(|(_, line)| separator.split(line).into_iter().filter_map(number).count())
        .max();
    // A damaged first row is still mostly numbers, so it is not mistaken for a title.
    let is_row = |line: &str| {
        2 * separator.split(line).into_iter().filter_map(number).count() > widest.unwrap_or(0).max(1)
            || is_half_a_pair(separator, line)
    };
    let Some((first, first_line)) = uncommented().find(|(_, line)| is_row(line)) else {
        return Err(bad_input!(
            "no row of numbers was found. Give one row a line, with commas, semicolons, tabs or spaces between its numbers, and no thousands separators"
        ));
    };
    // Between a pair of headings and the rows, a line that ends in a number is a damaged row, not a title.
    let lines_above: Vec<(usize, Vec<&str>)> = uncommented()
        .take_while(|(line_number, _)| *line_number < first)
        .map(|(at, line)| (at, separator.split(line)))
        .collect();
    let ends_in_a_number = |cells: &[&str]| match cells {
        [_, last] => Some(number(last).is_some()),
        _ => None,
    };
    let first = match &lines_above[..] {
        [.., (_, headings), (at, cells)]
            if ends_in_a_number(headings) == Some(false)
                && ends_in_a_number(cells) == Some(true)
                && separator.split(first_line).len() == 2 =>
        {
            *at
        }
        _ => first,
    };
    // A line just above the rows is also a damaged row if it starts with a number and has as many cells as they have.
    let is_damaged_row = |line: &str| {
        let cells = separator.split_whole(line);
        cells.len() == separator.split_whole(first_line).len() && cells.first().copied().and_then(number).is_some()
    };
    let just_above = lines.iter().rev().skip_while(|(at, _)| *at >= first);
    let first = just_above.take_while(|(_, line)| is_damaged_row(line)).last().map_or(first, |(at, _)| *at);
    let rows = || {
        uncommented().skip_while(move |(line_number, _)| *line_number < first).map(|(line_number, line)| match nan {
            Nan::IsAGap => (line_number, separator.split_whole(line)),
            Nan::IsDamage => (line_number, separator.split(line)),
        })
    };
    // The first row may end in empty cells, where later rows have numbers.
    let numbers_reach = |(_, cells): (usize, Vec<&str>)| {
        cells.iter().rposition(|cell| number(cell).is_some()).map_or(0, |last| last + 1)
    };
    let width = match (separator.split(first_line).len(), separator.split_whole(first_line).len()) {
        (filled, whole) if nan == Nan::IsAGap && whole > filled => {
            rows().map(numbers_reach).fold(filled, usize::max).min(whole)
        }
        (filled, _) => filled,
    };
    let has_numbers = |&column: &usize| {
        rows().any(|(_, cells)| {
            cells.get(column).is_some_and(|cell| {
                cell.contains(|character: char| character.is_ascii_digit()) && !cell.starts_with(char::is_alphabetic)
            })
        })
    };
    let kept: Vec<usize> = (0..width).filter(has_numbers).collect();

    let above = lines
        .iter()
        .take_while(|(line_number, _)| *line_number < first)
        .filter_map(|(_, line)| separator.headings(line.trim_start_matches('#').trim_start_matches(' '), width));
    let heading_rows: Vec<Vec<String>> =
        above.map(|cells| kept.iter().map(|&column| cells[column].clone()).collect()).collect();

    let (mut values, mut row_lines) = (Vec::new(), Vec::new());
    let (mut saw_point, mut saw_comma) = (false, false);
    for (line_number, cells) in rows() {
        row_lines.push(line_number);
        for (column, cell) in kept.iter().filter_map(|&column| Some((column + 1, cells.get(column)?))) {
            let value = if is_missing(cell) { Some(f64::NAN) } else { number(cell) };
            let value = value.filter(|value| value.is_finite() || (value.is_nan() && nan == Nan::IsAGap));
            values.push(value.ok_or_else(|| {
                let has_thousands = cell.chars().all(|sign| sign.is_ascii_digit() || "-.,; '".contains(sign))
                    && cell.split(['.', ',', ';', ' ', '\'']).any(|digits| digits.len() == 3);
                let cure = if has_thousands {
                    "Save the file without thousands separators"
                } else {
                    "Correct it, or delete the line"
                };
                bad_input!("line {line_number}, column {column}: \"{cell}\" is not a number. {cure}")
            })?);
            saw_point |= cell.contains('.');
            saw_comma |= cell.contains(',');
            if saw_point && saw_comma {
                return Err(bad_input!(
                    "line {line_number}, column {column}: at \"{cell}\" the file has used both points and commas in numbers, so one may mark thousands. Use one decimal mark and no thousands separators"
                ));
            }
        }
        if kept.last().is_none_or(|&last| cells.len() <= last)
            || cells.iter().skip(width).any(|cell| number(cell).is_some())
        {
            return Err(bad_input!(
                "line {line_number} has {} numbers, and line {first} has {}. Make the rows the same length",
                cells.iter().filter_map(|cell| number(cell)).count(),
                kept.len()
            ));
        }
    }
    Ok((Table { heading_rows, columns: kept.len(), values }, row_lines))
}

/// Whether a cell is empty, or has one of the words that R, spreadsheets and databases write for a missing value.
fn is_missing(cell: &str) -> bool {
    ["", "NA", "N/A", "#N/A", "NULL"].iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// One number and one other cell, starting with the number: a damaged row of a two-column table.
fn is_half_a_pair(separator: Separator, line: &str) -> bool {
    separator != Separator::Spaces
        && matches!(separator.split_whole(line)[..], [first, second] if number(first).is_some() && !second.is_empty())
}

/// A spreadsheet's error values also start with `#`. They are damaged cells and not comments.
fn is_comment(line: &str) -> bool {
    const ERRORS: [&str; 7] = ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];
    let line = line.trim_start();
    line.starts_with('#') && !ERRORS.iter().any(|error| line.starts_with(error))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::formats::text;
    use crate::gpu::testing::seeded;

    #[test]
    fn every_way_of_saving_gives_the_same_table() {
        let utf16: Vec<u8> =
            "\u{feff}a\tb\tc\r\n1.5\t-2\t3\r\n4\t5\t0.006\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let files: [&[u8]; 9] = [
            b"a,b,c\n1.5,-2,3\n4,5,0.006",
            b"\xef\xbb\xbfa, b, c\r\n1.5, -2, 3\r\n\r\n4, 5, 6E-3\r\n",
            b"My flock, 2026;;\n;;\na;b;c\n1,5;-2;3\n4;5;0,006\n;;\n",
            b"sep=;\ra;b;c;\r1.5;-2;+3;\r4;5;.006;\r",
            b"\"a\",\"b\",\"c\"\n\"1,5\",\"-2\",\"3\"\n\"4\",\"5\",\"0,006\"\n",
            b"# a b c\n  1.5  -2  3\n# second\n  4  5  6e-03\n",
            "a,b,c\nm,m,m\n1.5,\u{2212}2,3\n4,5,0.006\n".as_bytes(),
            &utf16,
            b"Flock 12 5\nname,a,b,c\nbird 1,1.5,-2,3\nbird 2,4,5,0.006\n",
        ];
        for file in files {
            let table = parse(&text(file)).unwrap();
            assert_eq!(table.headings(), Some(&["a", "b", "c"].map(String::from)[..]), "{}", text(file));
            assert_eq!((table.columns, table.values), (3, vec![1.5, -2.0, 3.0, 4.0, 5.0, 0.006]), "{}", text(file));
        }
    }

    #[test]
    fn a_missing_value_is_a_gap_even_at_the_end_of_the_first_row() {
        for missing in ["", "NaN", "NA", "n/a", "#N/A", "null"] {
            let file = format!("x,y,z\n1,2,{missing}\n3,4,{missing}\n5,6,7\n");
            let (table, _) = parse_with_lines(&file, Nan::IsAGap).unwrap();
            assert_eq!(format!("{:?}", table.values), "[1.0, 2.0, NaN, 3.0, 4.0, NaN, 5.0, 6.0, 7.0]", "{missing}");
            assert_eq!(table.headings().unwrap(), ["x", "y", "z"]);
        }
    }

    #[test]
    fn damage_is_reported_with_its_line() {
        for (file, cause) in [
            ("1,2,3\n\n4,x,6\n", "line 3, column 2: \"x\""),
            ("1,2,O\n4,5,6\n", "line 1, column 3: \"O\""),
            ("1,2,3\n4,,6\n", "line 2, column 2"),
            ("1,2,3\n4,nan,6\n", "line 2, column 2"),
            ("1,2,3\r\n4,5\r\n", "line 2 has 2 numbers"),
            ("1.5;2\n1,234;2\n", "thousands"),
            ("#DIV/0!,2,3\n4,5,6\n", "line 1, column 1: \"#DIV/0!\""),
            ("1,2,(3)\n4,5,(6)\n", "line 1, column 3"),
            ("t,h\nn/a,2\n4,5\n", "line 2, column 1: \"n/a\""),
            ("a,b,c\n1,x,y\n4,5,6\n", "line 2, column 2: \"x\""),
            ("1;2;3\n4;5.100.000;6\n", "without thousands separators"),
            ("only words\n", "no row of numbers"),
        ] {
            let message = parse(file).unwrap_err().to_string();
            assert!(message.contains(cause), "{file:?}: {message}");
        }
    }

    proptest! {
        #![proptest_config(seeded(256))]
        #[test]
        fn written_numbers_come_back(rows in prop::collection::vec([-1e6..1e6f64, -1.0..1.0, -1e-9..1e-9], 1..9), separator in "[,;\t ]") {
            let file: Vec<String> = rows.iter().map(|row| row.map(|value| value.to_string()).join(&separator)).collect();
            prop_assert_eq!(parse(&file.join("\n")).unwrap().values, rows.concat());
        }

        #[test]
        fn any_text_gives_a_rectangle_or_an_error(file in "[0-9,;.\" \t\r\n#eé-]{0,60}") {
            if let Ok(table) = parse(&file) {
                prop_assert!(!table.values.is_empty() && table.values.len() % table.columns == 0);
            }
        }
    }
}
