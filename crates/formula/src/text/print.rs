//! Formula to text.

use super::Names;
use crate::{Formula, Function, Op};

/// A notation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// For reading, over the columns' own names. [`Formula::parse`] reads it back.
    Text,
    /// A Python expression over the identifiers.
    Python,
    /// For LaTeX's maths mode.
    Latex,
}

/// How tightly a piece of text holds together, loosest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Sum,
    Product,
    Power,
    Atom,
}

struct Piece(String, Binding);

impl Formula {
    /// The formula in `style`. `constant` writes a constant, given its slot and value, as a name or
    /// as a Rust float.
    pub fn print(
        &self,
        style: Style,
        names: &Names,
        constant: impl Fn(usize, f64) -> String,
    ) -> String {
        let piece = self.0.fold(|&op, operands: &[Piece]| match (op, operands) {
            (Op::Variable(column), _) => Piece(style.name(names, column.into()), Binding::Atom),
            (Op::Number(value), _) => style.literal(shortest(value)),
            (Op::Pi, _) => style.atom("pi", "\\pi"),
            (Op::Constant { slot, value }, _) => style.literal(constant(slot.into(), value)),
            (Op::Negate, [a]) => {
                Piece(format!("-{}", style.after(a, Binding::Product)), Binding::Product)
            }
            (Op::Call(function), [a]) => style.call(function, &a.0),
            (_, [a, b]) => style.binary(op, a, b),
            _ => unreachable!("a tree gives each node as many operands as it takes"),
        });
        piece.0
    }

    /// The formula with its constants written out in full.
    pub fn print_exact(&self, style: Style, names: &Names) -> String {
        self.print(style, names, |_, value| format!("{value:?}"))
    }
}

impl Style {
    /// The name of a column.
    pub fn name(self, names: &Names, column: usize) -> String {
        let name = &names.columns[column];
        let is_word = name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        match self {
            Self::Text if is_word && name != "pi" => name.clone(),
            Self::Text if !name.contains(|c: char| c == '`' || c.is_control()) => {
                format!("`{name}`")
            }
            Self::Text | Self::Python => names.identifiers[column].clone(),
            Self::Latex if name.len() == 1 && is_word => name.clone(),
            Self::Latex => format!("\\text{{{}}}", name.chars().map(escape).collect::<String>()),
        }
    }

    fn atom(self, plain: &str, latex: &str) -> Piece {
        Piece(if self == Self::Latex { latex } else { plain }.into(), Binding::Atom)
    }

    fn literal(self, text: String) -> Piece {
        let is_number = text.parse::<f64>().is_ok();
        match text.split_once('e') {
            Some((digits, exponent)) if is_number && self == Self::Latex => {
                Piece(format!("{digits} \\times 10^{{{exponent}}}"), Binding::Product)
            }
            _ if text.starts_with('-') => Piece(text, Binding::Product),
            _ => Piece(text, Binding::Atom),
        }
    }

    /// The piece, in brackets if it binds less tightly than `least`.
    fn within(self, Piece(text, binding): &Piece, least: Binding) -> String {
        match self {
            _ if *binding >= least => text.clone(),
            Self::Latex => format!("\\left({text}\\right)"),
            _ => format!("({text})"),
        }
    }

    /// The same after an operator, where a minus sign needs brackets too.
    fn after(self, piece: &Piece, least: Binding) -> String {
        self.within(piece, if piece.0.starts_with('-') { Binding::Atom } else { least })
    }

    fn call(self, function: Function, argument: &str) -> Piece {
        let name = function.name();
        let command = match function {
            Function::Log => "ln".into(),
            Function::Asin | Function::Acos | Function::Atan => format!("arc{}", &name[1..]),
            _ => name.to_owned(),
        };
        let latex = match function {
            Function::Sqrt => format!("\\sqrt{{{argument}}}"),
            Function::Abs => format!("\\left|{argument}\\right|"),
            _ => format!("\\{command}\\left({argument}\\right)"),
        };
        self.atom(&format!("{name}({argument})"), &latex)
    }

    fn binary(self, op: Op, a: &Piece, b: &Piece) -> Piece {
        use Binding::{Atom, Power, Product, Sum};
        let (first, is_latex) = (self.within(a, Product), self == Self::Latex);
        let (text, binding) = match op {
            Op::Add => match b.0.strip_prefix('-') {
                Some(size) => (format!("{} - {size}", a.0), Sum),
                None => (format!("{} + {}", a.0, b.0), Sum),
            },
            Op::Subtract => (format!("{} - {}", a.0, self.after(b, Product)), Sum),
            Op::Multiply if is_latex => {
                let second = self.after(b, Product);
                let is_digit = second.starts_with(|c: char| c.is_ascii_digit());
                (format!("{first}{}{second}", if is_digit { " \\cdot " } else { " \\, " }), Product)
            }
            Op::Multiply => (format!("{first}*{}", self.after(b, Product)), Product),
            Op::Divide if is_latex => match a.0.strip_prefix('-').filter(|_| a.1 > Sum) {
                Some(size) => (format!("-\\frac{{{size}}}{{{}}}", b.0), Product),
                None => (format!("\\frac{{{}}}{{{}}}", a.0, b.0), Product),
            },
            Op::Divide => (format!("{first}/{}", self.after(b, Power)), Product),
            _ if is_latex => (format!("{{{}}}^{{{}}}", self.within(a, Atom), b.0), Power),
            _ => {
                let operator = if self == Self::Python { "**" } else { "^" };
                (format!("{}{operator}{}", self.within(a, Atom), self.after(b, Atom)), Power)
            }
        };
        Piece(text, binding)
    }
}

/// A fixed number in its fewest digits, with a whole one written as an integer.
fn shortest(value: f64) -> String {
    let text = format!("{value:?}");
    text.strip_suffix(".0").unwrap_or(&text).into()
}

/// A character as LaTeX text.
fn escape(c: char) -> String {
    match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        _ if c.is_control() => " ".into(),
        _ => c.into(),
    }
}
