//! Between the flat tree and the normal form.

use std::f64::consts::PI;

use super::{Base, Factor, Number, Sum, Term};
use crate::{Formula, Function, Op, Simple};

impl Formula {
    /// The formula, simplified. A constant that it uses twice becomes two.
    pub fn normal_form(&self) -> Sum {
        let group = |sum: &Sum, power: Number| Factor { base: Base::Group(sum.clone()), power };
        let product =
            |a: &Sum, b: Factor| Term::new(Number::ONE, [group(a, Number::ONE), b]).into();
        let call = |function, sum: Sum| Base::Call(function, sum).to(1.0);
        let minus = |sum: &Sum| sum.clone().times(Number::fixed(-1.0));
        let sum = self.0.fold(|&op, operands: &[Sum]| match (op, operands) {
            (Op::Variable(column), _) => Base::Variable(column.into()).to(1.0).into(),
            (Op::Number(value), _) => Number::fixed(value).into(),
            (Op::Pi, _) => Number::fixed(PI).into(),
            (Op::Constant { value, .. }, _) => Number::free(value).into(),
            (Op::Add, [a, b]) => Sum([&a.0[..], &b.0].concat()),
            (Op::Subtract, [a, b]) => Sum([a.0.clone(), minus(b).0].concat()),
            (Op::Multiply, [a, b]) => product(a, group(b, Number::ONE)),
            (Op::Divide, [a, b]) => product(a, group(b, Number::fixed(-1.0))),
            (Op::Power, [a, b]) => match b.clone().simplified().as_number() {
                Some(power) => group(a, power).into(),
                None => call(Function::Exp, product(b, call(Function::Log, a.clone()))).into(),
            },
            (Op::Negate, [a]) => minus(a),
            (Op::Call(function), [a]) => call(function, a.clone()).into(),
            _ => unreachable!("a tree gives each node as many operands as it takes"),
        });
        sum.simplified()
    }
}

impl Sum {
    /// The sum as people write it, with a fraction bar, roots and plain fractions.
    pub fn formula(&self) -> Formula {
        Writer::default().sum(self)
    }
}

/// Hands out slots in the order of [`Sum::for_each_number`].
#[derive(Default)]
struct Writer {
    slots: u16,
}

/// What stands above and below a fraction bar.
#[derive(Default)]
struct Fraction {
    above: Vec<Formula>,
    below: Vec<Formula>,
}

fn number(value: f64) -> Formula {
    Formula::leaf(Op::Number(value))
}

fn product(factors: Vec<Formula>) -> Option<Formula> {
    factors.into_iter().reduce(|a, b| a * b)
}

impl Fraction {
    /// The size of a fixed number.
    fn of(value: f64) -> Self {
        let Some(Simple { numerator, denominator, pi }) = Simple::of(value) else {
            return Self { above: vec![number(value.abs())], below: Vec::new() };
        };
        let side = |integer: u32, has_pi: bool| {
            let integer = (integer > 1).then(|| number(integer.into()));
            integer.into_iter().chain(has_pi.then(|| Formula::leaf(Op::Pi))).collect()
        };
        Self { above: side(numerator, pi > 0), below: side(denominator, pi < 0) }
    }

    fn side(&mut self, is_below: bool) -> &mut Vec<Formula> {
        if is_below { &mut self.below } else { &mut self.above }
    }

    fn formula(self, is_negative: bool) -> Formula {
        let above = product(self.above).unwrap_or_else(|| number(1.0));
        let above = if is_negative { -above } else { above };
        product(self.below).into_iter().fold(above, |above, below| above / below)
    }
}

impl Writer {
    fn constant(&mut self, value: f64) -> Formula {
        self.slots += 1;
        Formula::leaf(Op::Constant { slot: self.slots - 1, value })
    }

    fn sum(&mut self, sum: &Sum) -> Formula {
        let is_negative = |term: &Term| term.coefficient.value < 0.0;
        let mut terms: Vec<_> =
            sum.0.iter().map(|term| (is_negative(term), self.term(term))).collect();
        terms.sort_by_key(|&(is_negative, _)| is_negative);
        terms.into_iter().map(|(_, term)| term).reduce(|a, b| a + b).unwrap_or_else(|| number(0.0))
    }

    fn term(&mut self, Term { factors, coefficient }: &Term) -> Formula {
        let mut fraction = match coefficient.free {
            true => Fraction { above: vec![self.constant(coefficient.value)], below: Vec::new() },
            false => Fraction::of(coefficient.value),
        };
        // Factors share one root, as in √(l/g). It goes below the bar if they all do.
        let is_root_below = !factors.iter().any(|factor| factor.power.is(0.5));
        let mut radicand = None::<Fraction>;
        for Factor { base, power } in factors {
            let (base, is_below) = (self.base(base), !power.free && power.value < 0.0);
            let raised = match power.value.abs() {
                _ if power.free => base.power(self.constant(power.value)),
                0.5 => {
                    radicand.get_or_insert_default().side(is_below && !is_root_below).push(base);
                    continue;
                }
                1.0 => base,
                size if (size * 100.0).fract() == 0.0 => base.power(number(size)),
                size => base.power(Fraction::of(size).formula(false)),
            };
            fraction.side(is_below).push(raised);
        }
        let root = radicand.map(|radicand| radicand.formula(false).call(Function::Sqrt));
        fraction.side(is_root_below).extend(root);
        fraction.formula(!coefficient.free && coefficient.value < 0.0)
    }

    fn base(&mut self, base: &Base) -> Formula {
        match base {
            Base::Variable(column) => Formula::leaf(Op::Variable(*column as u16)),
            Base::Group(sum) => self.sum(sum),
            Base::Call(Function::Exp, Sum(terms)) if let [term] = &terms[..] => self.exp(term),
            Base::Call(function, sum) => self.sum(sum).call(*function),
        }
    }

    /// exp(b × log a) is written as a power of a, where that leaves the slots in order.
    fn exp(&mut self, term: &Term) -> Formula {
        if let Some((Factor { base: Base::Call(Function::Log, base), power }, rest)) =
            term.factors.split_last()
            && power.is(1.0)
        {
            let exponent = self.term(&Term::new(term.coefficient, rest.to_vec()));
            return self.sum(base).power(exponent);
        }
        self.term(term).call(Function::Exp)
    }
}
