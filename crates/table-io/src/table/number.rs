//! Numbers as people write them: `1.234,5`, `$1,200`, `(3.5)`, `12 %`.

use std::cmp::Ordering;

use super::missing::is_missing;
use super::record::{Record, Typed};
use crate::error::CellFault;
use crate::options::{Decimal, Separator};

/// `Ł` is how a Windows `£` arrives if no accent shows that the file is not Central European.
const SYMBOLS: [&str; 17] =
    ["$", "€", "£", "Ł", "¥", "￥", "₹", "₩", "₽", "₺", "₪", "₫", "₱", "฿", "R$", "US$", "%"];
const MINUS: [char; 3] = ['-', '−', '–'];
/// Marks that group thousands whatever the decimal mark.
const SPACERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// Reads the numbers of one column, which has one decimal mark throughout.
#[derive(Debug, Clone, Copy)]
pub(crate) struct NumberReader {
    mark: Option<Decimal>,
    /// The mark to assume when a number such as `1.234` comes before any that settles it.
    usual: Option<Decimal>,
}

impl NumberReader {
    /// Takes the `stated` mark, or else the one that most of `sample` needs. Failing both, it
    /// leans to the mark that the file's other columns have `agreed` on.
    pub(super) fn new<'a>(
        sample: impl Iterator<Item = &'a str> + Clone,
        separator: Separator,
        stated: Option<Decimal>,
        agreed: Option<Decimal>,
    ) -> Self {
        let mark = stated.or_else(|| needed_mark(sample.clone()));
        // Three decimals on every number are ordinary. Beside 987, though, 1.234 may be thousands.
        let mut numbers = sample.clone().filter(|cell| is_number(cell));
        let point_is_usual = match separator {
            Separator::Comma => true,
            Separator::Semicolon => false,
            _ => numbers.all(|cell| cell.contains('.')),
        };
        Self { mark, usual: agreed.or(point_is_usual.then_some(Decimal::Point)) }
    }

    /// The decimal mark, if one was stated or any number so far depended on it.
    pub(crate) fn mark(&self) -> Option<Decimal> {
        self.mark
    }

    /// The finite number in a cell of `row`, or NaN if it is missing.
    #[inline(always)]
    pub(crate) fn read_in<'a>(
        &mut self,
        row: impl Record<'a>,
        column: usize,
    ) -> Result<f64, CellFault> {
        match row.typed(column) {
            Some(Typed::Number(number)) if !number.is_infinite() => Ok(number),
            _ => self.read(&row.text(column)),
        }
    }

    /// The same for a cell's text.
    #[inline(always)]
    pub(crate) fn read(&mut self, cell: &str) -> Result<f64, CellFault> {
        // Most cells need no more than the standard parsers, and the integer one is the faster.
        let plain = match self.mark {
            Some(Decimal::Point) => cell.parse().ok().filter(|number: &f64| number.is_finite()),
            Some(Decimal::Comma) => parse_plain_comma(cell),
            None => cell.parse().ok().map(|whole: i64| whole as f64),
        };
        plain.map_or_else(|| self.read_unusual(cell), Ok)
    }

    fn read_unusual(&mut self, cell: &str) -> Result<f64, CellFault> {
        if is_missing(cell) {
            return Ok(f64::NAN);
        }
        let number = self.read_formatted(cell)?;
        if number.is_infinite() { Err(CellFault::Infinite) } else { Ok(number) }
    }

    fn read_formatted(&mut self, cell: &str) -> Result<f64, CellFault> {
        let mark = match self.mark {
            Some(mark) => mark,
            None => match (parse(cell, Decimal::Point), parse(cell, Decimal::Comma)) {
                (None, None) => return Err(CellFault::NotANumber),
                (Some(_), None) => Decimal::Point,
                (None, Some(_)) => Decimal::Comma,
                (Some(one), Some(other)) if one == other || one.is_nan() => return Ok(one),
                (Some(_), Some(_)) => self.usual.ok_or(CellFault::AmbiguousDecimal)?,
            },
        };
        self.mark = Some(mark);
        parse(cell, mark).ok_or_else(|| {
            if is_number(cell) { CellFault::OtherDecimal(mark) } else { CellFault::NotANumber }
        })
    }
}

/// A short, finite number whose only mark is a decimal comma, read without allocating.
fn parse_plain_comma(cell: &str) -> Option<f64> {
    let mut buffer = [0; 32];
    let pointed = buffer.get_mut(..cell.len()).filter(|_| !cell.contains('.'))?;
    for (to, from) in pointed.iter_mut().zip(cell.bytes()) {
        *to = if from == b',' { b'.' } else { from };
    }
    str::from_utf8(pointed).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}

/// The mark under which more of `cells` are numbers.
pub(super) fn needed_mark<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> Option<Decimal> {
    let readable = |mark| cells.clone().filter_map(|cell| parse(cell, mark)).count();
    match readable(Decimal::Point).cmp(&readable(Decimal::Comma)) {
        Ordering::Greater => Some(Decimal::Point),
        Ordering::Less => Some(Decimal::Comma),
        Ordering::Equal => None,
    }
}

/// Whether `cell` is a number under either decimal mark.
pub(super) fn is_number(cell: &str) -> bool {
    parse(cell, Decimal::Point).or_else(|| parse(cell, Decimal::Comma)).is_some()
}

fn parse(cell: &str, mark: Decimal) -> Option<f64> {
    // The symbol may stand on either side of the sign: -$5, $-5, $(5).
    let (sign, unsigned) = split_sign(strip_symbol(cell));
    let digits = strip_symbol(unsigned);
    if digits.starts_with(['+', '-']) {
        return None;
    }
    let (point, grouper) = match mark {
        Decimal::Point => ('.', ','),
        Decimal::Comma => (',', '.'),
    };
    let (whole, fraction) = digits.split_once(point).unzip();
    let whole = whole.unwrap_or(digits);
    let mut plain = ungroup(whole, grouper)?;
    if let Some(fraction) = fraction {
        plain.push('.');
        plain.push_str(fraction);
    }
    plain.parse::<f64>().ok().map(|size| sign * size)
}

fn strip_symbol(cell: &str) -> &str {
    if cell.starts_with(|c: char| c.is_ascii_digit())
        && cell.ends_with(|c: char| c.is_ascii_digit())
    {
        return cell;
    }
    let strip = |symbol: &&str| cell.strip_prefix(symbol).or_else(|| cell.strip_suffix(symbol));
    SYMBOLS.iter().find_map(strip).map_or(cell, str::trim)
}

fn split_sign(cell: &str) -> (f64, &str) {
    let bracketed = || cell.strip_prefix('(')?.strip_suffix(')');
    match cell.strip_prefix(MINUS).or_else(|| cell.strip_suffix(MINUS)).or_else(bracketed) {
        Some(size) => (-1.0, size.trim()),
        None => (1.0, cell.strip_prefix('+').unwrap_or(cell)),
    }
}

/// `whole` without its thousands marks, if they stand where such marks do: before each three
/// digits, or as in India's 12,34,567.
fn ungroup(whole: &str, grouper: char) -> Option<String> {
    let is_mark = |c: char| c == grouper || SPACERS.contains(&c);
    let Some((front, last)) = whole.rsplit_once(is_mark) else { return Some(whole.to_owned()) };
    let mut groups = front.split(is_mark);
    let first = groups.next()?;
    let is_grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && groups.all(|group| group.len() == 3 || (group.len() == 2 && grouper == ','))
        && last.len() == 3;
    let digits = whole.replace(is_mark, "");
    (is_grouped && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(digits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_has_its_value_under_each_mark() {
        let cases = [
            ("1,234.5", Some(1234.5), None),
            ("1.234,5", None, Some(1234.5)),
            ("1.234", Some(1.234), Some(1234.0)),
            ("0.234", Some(0.234), None),
            ("1\u{a0}234,5", None, Some(1234.5)),
            ("1'234'567", Some(1_234_567.0), Some(1_234_567.0)),
            ("12,34,567", Some(1_234_567.0), None),
            ("1,5E-3", None, Some(0.0015)),
            ("-$1,200.50", Some(-1200.5), None),
            ("$(3.5)", Some(-3.5), None),
            ("3,5 €", None, Some(3.5)),
            ("−12.5%", Some(-12.5), None),
            ("3.5-", Some(-3.5), None),
        ];
        for (cell, point, comma) in cases {
            let read = (parse(cell, Decimal::Point), parse(cell, Decimal::Comma));
            assert_eq!(read, (point, comma), "{cell}");
        }
    }

    #[test]
    fn near_misses_are_not_numbers() {
        for cell in ["1,2,3", "12 34", "31.01.2024", "2024-03", "--5", "5 kg", "$", "1.2e", "<5"] {
            assert!(!is_number(cell), "{cell}");
        }
    }
}
