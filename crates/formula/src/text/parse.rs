//! Text to formula, in Python's syntax.

use std::cell::RefCell;

use winnow::ascii::{float, multispace0};
use winnow::combinator::{alt, cut_err, delimited, opt, peek, preceded, repeat, terminated};
use winnow::token::{one_of, take_till, take_while};
use winnow::{ModalResult, Parser};

use super::Names;
use crate::{Formula, Function, Op};

/// The longest formula, in characters.
const MAX_LENGTH: usize = 2000;
/// The deepest nesting of brackets, signs and powers.
const MAX_DEPTH: usize = 64;

/// Why some text is not a formula.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ParseError {
    /// The text does not follow the grammar.
    #[error(
        "it cannot be read at character {place} ({found}); close every bracket and write every \
         operator, as in b1*(1 - exp(-b2*x))"
    )]
    Syntax {
        /// Counted from 1.
        place: usize,
        /// What stands there.
        found: String,
    },
    /// A name stands before a bracket, but is not a function.
    #[error(
        "{0} is not a function; use sqrt, exp, log, sin, cos, tan, tanh, asin, acos, atan or abs, \
         or write {0}*(…) for a product"
    )]
    UnknownFunction(String),
    /// A name in backticks is not a column.
    #[error("no column of numbers is named `{0}`")]
    UnknownColumn(String),
    /// It passes a limit.
    #[error(
        "it is longer than {MAX_LENGTH} characters or nested over {MAX_DEPTH} deep; shorten it"
    )]
    TooLarge,
}

/// A formula whose constants are all 1.
#[derive(Debug, Clone, PartialEq)]
pub struct Parsed {
    /// The formula.
    pub formula: Formula,
    /// The name of each constant, by slot.
    pub constants: Vec<String>,
}

impl Formula {
    /// Reads a formula. A column is given by its identifier or its name, in backticks if need be.
    /// Any other name but `pi` is a constant. `^` may stand for `**`.
    pub fn parse(text: &str, names: &Names) -> Result<Parsed, ParseError> {
        if text.chars().nth(MAX_LENGTH).is_some() {
            return Err(ParseError::TooLarge);
        }
        let grammar = Grammar { names, constants: RefCell::default(), fault: RefCell::default() };
        let parsed = terminated(|input: &mut &str| grammar.sum(input, 0), multispace0).parse(text);
        match (grammar.fault.into_inner(), parsed) {
            (Some(fault), _) => Err(fault),
            (_, Ok(formula)) => Ok(Parsed { formula, constants: grammar.constants.into_inner() }),
            (_, Err(error)) => {
                let rest = text[error.offset()..].trim_start();
                let found = rest.chars().next().map_or("the end".into(), |c| format!("{c:?}"));
                let place = text.chars().count() - rest.chars().count() + 1;
                Err(ParseError::Syntax { place, found })
            }
        }
    }
}

struct Grammar<'a> {
    names: &'a Names,
    constants: RefCell<Vec<String>>,
    /// The first fault that is not one of syntax.
    fault: RefCell<Option<ParseError>>,
}

fn symbol<'i>(symbols: [char; 2]) -> impl FnMut(&mut &'i str) -> ModalResult<char> {
    move |input| preceded(multispace0, one_of(symbols)).parse_next(input)
}

impl Grammar<'_> {
    /// Notes a fault, and gives a stand-in so that parsing can end.
    fn refuse(&self, fault: ParseError) -> Formula {
        self.fault.borrow_mut().get_or_insert(fault);
        Formula::leaf(Op::Pi)
    }

    fn sum(&self, input: &mut &str, depth: usize) -> ModalResult<Formula> {
        let product =
            |input: &mut &str| chain(input, ['*', '/'], |input| self.signed(input, depth));
        chain(input, ['+', '-'], product)
    }

    /// A sign binds less tightly than a power on its right: −x² is −(x²).
    fn signed(&self, input: &mut &str, depth: usize) -> ModalResult<Formula> {
        if depth > MAX_DEPTH {
            return Ok(self.refuse(ParseError::TooLarge));
        }
        let deeper = |input: &mut &str| self.signed(input, depth + 1);
        if let Some(sign) = opt(symbol(['+', '-'])).parse_next(input)? {
            return deeper(input).map(|operand| if sign == '-' { -operand } else { operand });
        }
        let exponent = |input: &mut &str| {
            preceded((multispace0, alt(("**", "^"))), cut_err(deeper)).parse_next(input)
        };
        if let Some(exponent) = opt(preceded((multispace0, 'e'), exponent)).parse_next(input)? {
            return Ok(self.power_of_e(exponent));
        }
        let base = self.atom(input, depth)?;
        Ok(opt(exponent).parse_next(input)?.into_iter().fold(base, Formula::power))
    }

    /// `e^x` is the exponential, but `e^2` may be a charge squared.
    fn power_of_e(&self, exponent: Formula) -> Formula {
        match self.column("e") {
            Some(column) => column.power(exponent),
            None if exponent.variables().next().is_some() => exponent.call(Function::Exp),
            None => self.constant("e").power(exponent),
        }
    }

    fn atom(&self, input: &mut &str, depth: usize) -> ModalResult<Formula> {
        let bracket = |input: &mut &str| {
            let inside = |input: &mut &str| self.sum(input, depth + 1);
            preceded((multispace0, '('), cut_err(terminated(inside, (multispace0, ')'))))
                .parse_next(input)
        };
        let number = preceded(peek(one_of(('0'..='9', '.'))), float::<_, f64, _>);
        let number = number.verify(|value| value.is_finite());
        let name = take_while(1.., |c: char| c.is_alphanumeric() || c == '_');
        let name = name.verify(|name: &str| !name.starts_with(|c: char| c.is_numeric()));
        let atom = alt((
            bracket,
            number.map(|value| Formula::leaf(Op::Number(value))),
            delimited('`', take_till(0.., '`'), '`').map(|name: &str| {
                self.column(name)
                    .unwrap_or_else(|| self.refuse(ParseError::UnknownColumn(name.into())))
            }),
            (name, opt(bracket)).map(|(name, argument)| match argument {
                Some(argument) => self.call(name, argument),
                None => self.column(name).unwrap_or_else(|| self.constant(name)),
            }),
        ));
        preceded(multispace0, atom).parse_next(input)
    }

    fn call(&self, name: &str, argument: Formula) -> Formula {
        let name = match name {
            "ln" => "log",
            "log10" => {
                return argument.call(Function::Log)
                    / Formula::leaf(Op::Number(10.0)).call(Function::Log);
            }
            _ => name,
        };
        match Function::ALL.into_iter().find(|function| function.name() == name) {
            Some(function) => argument.call(function),
            None => self.refuse(ParseError::UnknownFunction(name.into())),
        }
    }

    fn column(&self, name: &str) -> Option<Formula> {
        let Names { columns, identifiers } = self.names;
        let place =
            [columns, identifiers].iter().find_map(|all| all.iter().position(|n| n == name));
        place.map(|place| Formula::leaf(Op::Variable(place as u16)))
    }

    fn constant(&self, name: &str) -> Formula {
        if name == "pi" {
            return Formula::leaf(Op::Pi);
        }
        let mut constants = self.constants.borrow_mut();
        let slot = constants.iter().position(|known| known == name).unwrap_or_else(|| {
            constants.push(name.into());
            constants.len() - 1
        });
        Formula::leaf(Op::Constant { slot: slot as u16, value: 1.0 })
    }
}

/// Operands joined from the left by either of two operators.
fn chain(
    input: &mut &str,
    operators: [char; 2],
    operand: impl Fn(&mut &str) -> ModalResult<Formula> + Copy,
) -> ModalResult<Formula> {
    let first = operand(input)?;
    let rest: Vec<_> = repeat(0.., (symbol(operators), cut_err(operand))).parse_next(input)?;
    Ok(rest.into_iter().fold(first, |left, (operator, right)| match operator {
        '+' => left + right,
        '-' => left - right,
        '*' => left * right,
        _ => left / right,
    }))
}
