//! Tables of numbers in text, as scripts, spreadsheets and people write them.

use crate::Result;
use crate::error::bad_input;

/// A rectangle of numbers.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Table {
    /// The heading over each column, if the file has a row of them.
    pub(crate) headings: Option<Vec<String>>,
    pub(crate) columns: usize,
    /// Row by row.
    pub(crate) values: Vec<f64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Separator {
    Comma,
    Semicolon,
    Tab,
    Spaces,
}

/// In the order that they are tried: `1,5;2,5` has two cells, and so has `1, 2`.
const SEPARATORS: [Separator; 4] = [Separator::Semicolon, Separator::Tab, Separator::Comma, Separator::Spaces];

impl Separator {
    /// A line's cells, without the empty ones that spreadsheets leave at the end.
    fn split(self, line: &str) -> Vec<&str> {
        let mut cells: Vec<&str> = match self {
            Self::Spaces => line.split_whitespace().collect(),
            Self::Comma => split_outside_quotes(line, ','),
            Self::Semicolon => split_outside_quotes(line, ';'),
            Self::Tab => split_outside_quotes(line, '\t'),
        };
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        cells
    }

    /// The line's cells, if it is a row of two or more numbers.
    fn numbers(self, line: &str) -> Option<Vec<&str>> {
        Some(self.split(line)).filter(|cells| cells.len() > 1 && cells.iter().all(|cell| number(cell).is_some()))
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
fn number(cell: &str) -> Option<f64> {
    cell.parse().or_else(|_| cell.replace(',', ".").replace('\u{2212}', "-").parse()).ok()
}

/// Reads the numbers, passing over titles above them, blank lines and `#` comments.
pub(crate) fn parse(text: &str) -> Result<Table> {
    let text = text.replace("\r\n", "\n");
    let is_blank =
        |line: &str| line.chars().all(|character| character.is_whitespace() || ",;\"\u{1a}".contains(character));
    let lines: Vec<(usize, &str)> = (1..).zip(text.split(['\n', '\r'])).filter(|(_, line)| !is_blank(line)).collect();

    let first_row = lines.iter().enumerate().find_map(|(index, (_, line))| {
        SEPARATORS.into_iter().find_map(|separator| Some((index, separator, separator.numbers(line)?.len())))
    });
    let Some((first, separator, columns)) = first_row else {
        return Err(bad_input!(
            "no row of numbers was found. Give one row a line, with commas, semicolons, tabs or spaces between its numbers"
        ));
    };

    // A line above the rows that is mostly numbers is a damaged row, and must not pass for a title.
    let is_row =
        |line: &str| 2 * separator.split(line).into_iter().filter_map(number).count() > columns && !is_comment(line);
    let first = lines[..first].iter().position(|(_, line)| is_row(line)).unwrap_or(first);
    let mut above =
        lines[..first].iter().map(|(_, line)| separator.split(line.trim_start_matches('#').trim_start_matches(' ')));
    let headings =
        above.find(|cells| cells.len() == columns).map(|cells| cells.into_iter().map(str::to_owned).collect());

    let mut values = Vec::new();
    let (mut saw_point, mut saw_comma) = (false, false);
    for &(line_number, line) in lines[first..].iter().filter(|(_, line)| !is_comment(line)) {
        let cells = separator.split(line);
        for (column, cell) in (1..).zip(&cells) {
            let value = number(cell).filter(|value| value.is_finite());
            values.push(value.ok_or_else(|| {
                bad_input!(
                    "line {line_number}, column {column}: \"{cell}\" is not a number. Correct it, or delete the line"
                )
            })?);
            (saw_point, saw_comma) = (saw_point || cell.contains('.'), saw_comma || cell.contains(','));
            if saw_point && saw_comma {
                return Err(bad_input!(
                    "line {line_number}, column {column}: at \"{cell}\" the file has used both points and commas in numbers, so one may mark thousands. Use one decimal mark and no thousands separators"
                ));
            }
        }
        if cells.len() != columns {
            return Err(bad_input!(
                "line {line_number} has {} numbers, and other rows have {columns}. Complete the row, or delete it",
                cells.len()
            ));
        }
    }
    Ok(Table { headings, columns, values })
}

fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('#')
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
        let files: [&[u8]; 8] = [
            b"a,b,c\n1.5,-2,3\n4,5,0.006",
            b"\xef\xbb\xbfa, b, c\r\n1.5, -2, 3\r\n\r\n4, 5, 6E-3\r\n",
            b"My flock, 2026;;\n;;\na;b;c\n1,5;-2;3\n4;5;0,006\n;;\n",
            b"sep=;\ra;b;c;\r1.5;-2;+3;\r4;5;.006;\r",
            b"\"a\",\"b\",\"c\"\n\"1,5\",\"-2\",\"3\"\n\"4\",\"5\",\"0,006\"\n",
            b"# a b c\n  1.5  -2  3\n# second\n  4  5  6e-03\n",
            "a,b,c\nm,m,m\n1.5,\u{2212}2,3\n4,5,0.006\n".as_bytes(),
            &utf16,
        ];
        let headings = Some(["a", "b", "c"].map(String::from).to_vec());
        let expected = Table { headings, columns: 3, values: vec![1.5, -2.0, 3.0, 4.0, 5.0, 0.006] };
        for file in files {
            assert_eq!(parse(&text(file)).as_ref(), Ok(&expected), "{}", text(file));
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
