//! A condition that makes a category likelier, though perhaps never the likeliest.

use numerics::bits::{self, Bits};

use super::expr::Literal;

/// How many entities there are of some kind, and how many of them are in a category.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rate {
    /// Those in the category.
    pub members: usize,
    /// All of them.
    pub entities: usize,
}

impl Rate {
    /// Among the entities in `within`.
    pub(super) fn of(members: &Bits, within: &Bits) -> Self {
        Self { members: bits::count(&bits::both(members, within)), entities: bits::count(within) }
    }

    /// The members' share.
    pub fn share(self) -> f64 {
        self.members as f64 / self.entities as f64
    }

    /// The log-likelihood of who is a member, if each is one with the chance that fits best.
    fn log_likelihood(self) -> f64 {
        let term = |count: usize| match count {
            0 => 0.0,
            _ => count as f64 * libm::log(count as f64 / self.entities as f64),
        };
        term(self.members) + term(self.entities - self.members)
    }
}

/// A condition that raises a category's rate by more than the search for it accounts for.
pub(super) struct RiskRule {
    pub(super) label: u32,
    pub(super) condition: Literal,
    /// Above zero.
    pub(super) evidence: f64,
}

/// The nats by which a rate `inside` a condition and another outside it fit better than the one rate
/// of `all`, less those that it takes to name a condition of this `size` from so many `literals`.
pub(super) fn evidence(inside: Rate, all: Rate, size: usize, literals: usize) -> f64 {
    let outside =
        Rate { members: all.members - inside.members, entities: all.entities - inside.entities };
    let gain = inside.log_likelihood() + outside.log_likelihood() - all.log_likelihood();
    // A test has two nodes and a conjunction one. Each node after the first test costs a nat more,
    // so that a second test must pass at about the 5% level.
    let tests = (size + 1) as f64 / 3.0;
    gain - tests * libm::log(literals as f64) - size.saturating_sub(2) as f64
}

#[test]
fn evidence_is_half_the_g_statistic_less_the_cost_of_the_condition() {
    // G = 2·(30·ln(30/20) + 70·ln(70/80) + 10·ln(10/20) + 90·ln(90/80)) = 12.9715
    let (inside, all) = (Rate { members: 30, entities: 100 }, Rate { members: 40, entities: 200 });
    assert!((evidence(inside, all, 2, 1) - 12.9715 / 2.0).abs() < 1e-4);
    assert!((evidence(inside, all, 5, 10) - (12.9715 / 2.0 - 4.60517 - 3.0)).abs() < 1e-4);
}
