use nalgebra::{Matrix2, Vector2};
use num_complex::Complex64;

/// The two basis states, of nature's event and of the machine's action alike.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// A rise, 0 in the paper's tables.
    Up = 0,
    /// A fall, 1 in the paper's tables.
    Down = 1,
}

impl Direction {
    /// The direction of a move. A move of zero, or a missing one, has none.
    #[inline(always)]
    pub fn of(change: f64) -> Option<Self> {
        if change > 0.0 { Some(Self::Up) } else { (change < 0.0).then_some(Self::Down) }
    }

    /// +1 for up and −1 for down (eq. 10b, 11b).
    #[inline(always)]
    pub fn sign(self) -> f64 {
        match self {
            Self::Up => 1.0,
            Self::Down => -1.0,
        }
    }
}

/// A superposition of up and down (eq. 4, 5).
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct State(Vector2<Complex64>);

impl State {
    /// The state with real amplitudes that is measured as up with this chance.
    pub fn with_chance_up(chance: f64) -> Self {
        Self(Vector2::new(chance, 1.0 - chance).map(|p| p.sqrt().into()))
    }

    /// Nature's state (eq. 4): its chances are the frequencies of the two directions among `moves`.
    /// It is absent if no move has a direction.
    pub fn of_moves(moves: &[f64]) -> Option<Self> {
        let count = |way| moves.iter().filter(|&&m| Direction::of(m) == Some(way)).count() as f64;
        let (up, down) = (count(Direction::Up), count(Direction::Down));
        (up + down > 0.0).then(|| Self::with_chance_up(up / (up + down)))
    }

    /// The outer product `|ψ⟩⟨ψ|` (eq. 6, 7).
    pub fn density(self) -> Density {
        Density(self.0 * self.0.adjoint())
    }
}

/// A density operator before measurement, with its interference terms.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Density(Matrix2<Complex64>);

impl Density {
    /// The matrix itself.
    pub fn matrix(self) -> Matrix2<Complex64> {
        self.0
    }

    /// Measures it, which removes the interference terms (eq. 8, 9).
    pub fn project(self) -> Mixture {
        Mixture(self.0.diagonal().map(|chance| chance.re))
    }
}

/// A measured density operator. It is diagonal, so only the two chances are kept.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Mixture(Vector2<f64>);

impl Mixture {
    /// The mixture that is up with this chance.
    #[inline(always)]
    pub fn with_chance_up(chance: f64) -> Self {
        Self(Vector2::new(chance, 1.0 - chance))
    }

    /// The mixture that is sure of `direction`.
    pub fn certain(direction: Direction) -> Self {
        Self::with_chance_up(if direction == Direction::Up { 1.0 } else { 0.0 })
    }

    /// The chance of `direction`.
    #[inline(always)]
    pub fn chance(self, direction: Direction) -> f64 {
        match direction {
            Direction::Up => self.0.x,
            Direction::Down => self.0.y,
        }
    }
}

/// The joint system of event and action, `ρ'_event ⊗ ρ'_operation` (eq. 14), kept as its factors.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Joint {
    event: Mixture,
    action: Mixture,
}

impl Joint {
    /// The tensor product of the two.
    #[inline(always)]
    pub fn new(event: Mixture, action: Mixture) -> Self {
        Self { event, action }
    }

    /// The diagonal entry for this pair of outcomes.
    #[inline(always)]
    pub fn chance(self, event: Direction, action: Direction) -> f64 {
        self.event.chance(event) * self.action.chance(action)
    }

    /// What the action earns on a move of this distance, negative for a wrong guess (eq. 15).
    #[inline(always)]
    pub fn reward(self, event: Direction, action: Direction, distance: f64) -> f64 {
        event.sign() * action.sign() * self.chance(event, action) * distance
    }
}
