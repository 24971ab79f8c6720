//! Text to gate tree by the shunting-yard method, which yields postfix order without recursion.

use std::str::FromStr;

use quantum_ops::Gate;

use super::{GateNode, GateTree, MAX_NODES};

/// Why some text is not a gate tree. Places count characters from 1.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ParseError {
    /// Something else stands where a gate or an opening bracket must.
    #[error("character {0} is {1:?}, but a gate (H X Y Z S D T I) or '(' must come there")]
    ExpectedGate(usize, char),
    /// Something else stands where an operation must.
    #[error("character {0} is {1:?}, but '+', '*', '∨' or '|' must come there")]
    ExpectedOperation(usize, char),
    /// The text ends where a gate must follow.
    #[error("the tree ends where a gate (H X Y Z S D T I) must follow")]
    Unfinished,
    /// A bracket has no partner.
    #[error("the bracket at character {0} has no partner; add one or remove it")]
    Unmatched(usize),
    /// The tree has too many nodes or nested brackets.
    #[error(
        "the tree passes the limit of {MAX_NODES} nodes or nested brackets at character {0}; use a smaller one"
    )]
    TooLarge(usize),
}

/// What waits for its right-hand side.
enum Pending {
    Bracket { place: usize },
    Operation(GateNode),
}

#[derive(Default)]
struct Parser {
    output: Vec<GateNode>,
    pending: Vec<Pending>,
    after_operand: bool,
    nodes: usize,
    depth: usize,
}

/// `*` binds tighter than `+`, and `+` tighter than `∨`, which may be typed as `|`.
impl FromStr for GateTree {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut parser = Parser::default();
        for (place, symbol) in (1..).zip(text.chars()).filter(|(_, c)| !c.is_whitespace()) {
            if parser.after_operand {
                parser.operation(place, symbol)?;
            } else {
                parser.operand(place, symbol)?;
            }
            if parser.nodes.max(parser.depth) > MAX_NODES {
                return Err(ParseError::TooLarge(place));
            }
        }
        parser.finish()
    }
}

impl Parser {
    fn operand(&mut self, place: usize, symbol: char) -> Result<(), ParseError> {
        if symbol == '(' {
            self.pending.push(Pending::Bracket { place });
            self.depth += 1;
        } else {
            let gate = Gate::from_symbol(symbol).ok_or(ParseError::ExpectedGate(place, symbol))?;
            self.output.push(GateNode::Gate(gate));
            self.nodes += 1;
            self.after_operand = true;
        }
        Ok(())
    }

    fn operation(&mut self, place: usize, symbol: char) -> Result<(), ParseError> {
        let node = match symbol {
            '+' => GateNode::Sum,
            '*' => GateNode::Product,
            '∨' | '⋁' | '|' => GateNode::Choice,
            ')' => {
                self.complete(0);
                self.pending.pop().ok_or(ParseError::Unmatched(place))?;
                self.depth -= 1;
                return Ok(());
            }
            _ => return Err(ParseError::ExpectedOperation(place, symbol)),
        };
        self.complete(precedence(node));
        self.pending.push(Pending::Operation(node));
        self.nodes += 1;
        self.after_operand = false;
        Ok(())
    }

    /// Emits the operations since the last open bracket that bind at least this tightly.
    fn complete(&mut self, tightness: u8) {
        while let Some(&Pending::Operation(node)) = self.pending.last()
            && precedence(node) >= tightness
        {
            self.output.push(node);
            self.pending.pop();
        }
    }

    fn finish(mut self) -> Result<GateTree, ParseError> {
        self.complete(0);
        match self.pending.last() {
            Some(&Pending::Bracket { place }) if self.after_operand => {
                Err(ParseError::Unmatched(place))
            }
            _ => GateTree::from_postfix(self.output)
                .filter(|_| self.after_operand)
                .ok_or(ParseError::Unfinished),
        }
    }
}

fn precedence(node: GateNode) -> u8 {
    match node {
        GateNode::Product => 2,
        GateNode::Sum => 1,
        _ => 0,
    }
}
