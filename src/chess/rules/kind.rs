//! Kinds of piece, and the one definition of the standard six.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock};

use super::error::RulesError;
use super::strategy::Strategy;
use crate::types::{Direction, Letter};

/// A kind of piece: its name in messages, its letter in FEN and SAN, its movement and its worth.
#[derive(Clone, Debug, PartialEq)]
pub struct PieceKind {
    /// What messages call it.
    pub name: String,
    /// Its letter in FEN and SAN.
    pub letter: Letter,
    /// How it moves.
    pub strategy: Strategy,
    /// Its worth in pawns: finite, and never negative zero, so that equal kinds hash alike.
    pub value: f64,
}

/// The standard pawn. These are constants so that the generator's shifts compile to immediates.
pub mod pawn {
    use super::Direction;

    pub const STEP: Direction = Direction::NORTH;
    pub const ATTACKS: [Direction; 2] = [Direction::NORTHWEST, Direction::NORTHEAST];
    pub const START_RANK: u8 = 2;
}

static STANDARD: LazyLock<[Arc<PieceKind>; 6]> = LazyLock::new(|| {
    let around = [Direction::ORTHOGONAL, Direction::DIAGONAL].concat();
    let pawn = Strategy::pawn(&[pawn::STEP], &pawn::ATTACKS, Some(pawn::START_RANK.into()));
    [
        ("pawn", Letter::PAWN, pawn.expect("the start rank is on the board"), 1.0),
        ("knight", Letter::KNIGHT, Strategy::leaper(&Direction::KNIGHT), 3.0),
        ("bishop", Letter::BISHOP, Strategy::unlimited(&Direction::DIAGONAL), 3.0),
        ("rook", Letter::ROOK, Strategy::unlimited(&Direction::ORTHOGONAL), 5.0),
        ("queen", Letter::QUEEN, Strategy::unlimited(&around), 9.0),
        ("king", Letter::KING, Strategy::leaper(&around), 0.0),
    ]
    .map(|(name, letter, strategy, value)| {
        Arc::new(PieceKind { name: name.into(), letter, strategy, value })
    })
});

impl PieceKind {
    /// A kind of piece.
    ///
    /// # Errors
    /// If the name is blank, `letter` is not one letter from a to z, or the value is not finite.
    pub fn new(
        name: &str,
        letter: &str,
        strategy: Strategy,
        value: f64,
    ) -> Result<Self, RulesError> {
        let letter = Letter::parse(letter).ok_or_else(|| RulesError::Letter(letter.into()))?;
        if name.trim().is_empty() {
            return Err(RulesError::EmptyName);
        }
        if !value.is_finite() {
            return Err(RulesError::Value(value));
        }
        Ok(Self { name: name.into(), letter, strategy, value: value + 0.0 })
    }

    /// Pawn, knight, bishop, rook, queen and king.
    pub fn standard() -> &'static [Arc<Self>; 6] {
        &STANDARD
    }
}

impl Eq for PieceKind {}

impl Hash for PieceKind {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.name, self.letter, &self.strategy, self.value.to_bits()).hash(state);
    }
}
