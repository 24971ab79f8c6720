//! Text to rule.

use winnow::ascii::{Caseless, digit1, multispace0};
use winnow::combinator::{alt, delimited, opt, preceded, repeat, separated, terminated};
use winnow::token::{one_of, take_while};
use winnow::{Parser, Result};

use super::{Input, without_zeros};
use crate::{Form, Perceptron, Rule};

/// Why some text is not a rule.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ParseError {
    /// The text does not follow the grammar.
    #[error(
        "the rule cannot be read from byte {0} on; write it as in `(a > 0 OR b <= -3) AND 2*a - b > 1`"
    )]
    Syntax(usize),
    /// A name is not among the inputs.
    #[error("{0:?} is not one of the inputs")]
    UnknownInput(String),
    /// It is constant, or passes a limit on weights or perceptrons.
    #[error("the rule is constant or too large; use fewer perceptrons or rounder coefficients")]
    OutOfRange,
}

/// Digits and a power of ten.
type Decimal = (i64, i32);

/// One comparison, as written.
struct Comparison<'a> {
    terms: Vec<(Decimal, &'a str)>,
    relation: &'a str,
    bound: Decimal,
}

impl Rule {
    /// Reads comparisons joined by `AND` and `OR`, with brackets round any clause of a CNF that
    /// stands beside another. Text that fits both forms is read as a CNF.
    pub fn parse(text: &str, inputs: &[Input]) -> Result<Self, ParseError> {
        let (form, clauses) = match (cnf.parse(text), dnf.parse(text)) {
            (Ok(clauses), _) => (Form::Cnf, clauses),
            (_, Ok(clauses)) => (Form::Dnf, clauses),
            (Err(a), Err(b)) => return Err(ParseError::Syntax(a.offset().max(b.offset()))),
        };
        let clause = |clause: Vec<Comparison>| clause.iter().map(|c| c.resolve(inputs)).collect();
        let clauses = clauses.into_iter().map(clause).collect::<Result<_, _>>()?;
        Self::new(form, clauses).ok_or(ParseError::OutOfRange)
    }
}

impl Comparison<'_> {
    fn resolve(&self, inputs: &[Input]) -> Result<Perceptron, ParseError> {
        let mut terms = Vec::new();
        for &((digits, exponent), name) in &self.terms {
            let input = inputs.iter().position(|input| input.name == name);
            let input = input.ok_or_else(|| ParseError::UnknownInput(name.into()))?;
            terms.push((input, (digits, exponent + inputs[input].exponent)));
        }
        self.in_integers(&terms, inputs.len()).ok_or(ParseError::OutOfRange)
    }

    fn in_integers(&self, terms: &[(usize, Decimal)], inputs: usize) -> Option<Perceptron> {
        let numbers = terms.iter().map(|term| term.1).chain([self.bound]);
        let unit = numbers.filter(|number| number.0 != 0).map(|number| number.1).min()?;
        let whole = |(digits, exponent): Decimal| match digits {
            0 => Some(0),
            _ => digits.checked_mul(10_i64.checked_pow((exponent - unit) as u32)?),
        };
        let mut weights = vec![0_i64; inputs];
        for &(input, coefficient) in terms {
            weights[input] = weights[input].checked_add(whole(coefficient)?)?;
        }
        let or_equal = i64::from(matches!(self.relation, ">=" | "<"));
        let above = Perceptron::new(&weights, whole(self.bound)?.checked_sub(or_equal)?)?;
        Some(if self.relation.starts_with('<') { above.negation() } else { above })
    }
}

type Written<'a> = Vec<Vec<Comparison<'a>>>;

fn cnf<'a>(text: &mut &'a str) -> Result<Written<'a>> {
    let any_of =
        |text: &mut &'a str| separated(1.., comparison, token(Caseless("OR"))).parse_next(text);
    let clause = alt((delimited(token('('), any_of, token(')')), comparison.map(|c| vec![c])));
    let several =
        terminated(separated(1.., clause, token(Caseless("AND"))), winnow::combinator::eof);
    alt((several, any_of.map(|clause| vec![clause]))).parse_next(text)
}

fn dnf<'a>(text: &mut &'a str) -> Result<Written<'a>> {
    let all_of =
        |text: &mut &'a str| separated(1.., comparison, token(Caseless("AND"))).parse_next(text);
    let clause = alt((delimited(token('('), all_of, token(')')), all_of));
    separated(1.., clause, token(Caseless("OR"))).parse_next(text)
}

fn comparison<'a>(text: &mut &'a str) -> Result<Comparison<'a>> {
    let first = (opt(sign).map(|sign| sign.unwrap_or(1)), term).parse_next(text)?;
    let rest: Vec<_> = repeat(0.., (sign, term)).parse_next(text)?;
    let signed =
        |(sign, ((digits, exponent), name)): (i64, (Decimal, _))| ((sign * digits, exponent), name);
    let terms = [first].into_iter().chain(rest).map(signed).collect();
    let relation = token(alt((">=", "<=", ">", "<"))).parse_next(text)?;
    let (sign, (digits, exponent)) = (opt(sign), token(number)).parse_next(text)?;
    Ok(Comparison { terms, relation, bound: (sign.unwrap_or(1) * digits, exponent) })
}

fn term<'a>(text: &mut &'a str) -> Result<(Decimal, &'a str)> {
    let coefficient = opt(terminated(token(number), '*')).map(|number| number.unwrap_or((1, 0)));
    (coefficient, token(take_while(1.., |c: char| c.is_alphanumeric() || c == '_')))
        .parse_next(text)
}

fn sign(text: &mut &str) -> Result<i64> {
    token(alt(('+'.value(1), '-'.value(-1)))).parse_next(text)
}

fn number(text: &mut &str) -> Result<Decimal> {
    let power =
        preceded(one_of(['e', 'E']), (opt(one_of(['+', '-'])), digit1).take().parse_to::<i16>());
    let exact = |(whole, fraction, power): (&str, Option<&str>, Option<i16>)| {
        let fraction = fraction.unwrap_or("");
        let exponent =
            i32::from(power.unwrap_or(0)) - i32::from(u8::try_from(fraction.len()).ok()?);
        let (digits, exponent) =
            without_zeros(format!("{whole}{fraction}").parse().ok()?, exponent);
        Some((i64::try_from(digits).ok()?, exponent))
    };
    (digit1, opt(preceded('.', digit1)), opt(power)).verify_map(exact).parse_next(text)
}

fn token<'a, T>(
    parser: impl Parser<&'a str, T, winnow::error::ContextError>,
) -> impl Parser<&'a str, T, winnow::error::ContextError> {
    delimited(multispace0, parser, multispace0)
}
