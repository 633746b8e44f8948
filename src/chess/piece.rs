//! Kinds of piece, and the one definition of the standard six.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::num::NonZeroU8;
use std::sync::{Arc, LazyLock};

use super::{Color, Direction, RulesError, Strategy};

/// The letter of a kind, from a to z. What it moves like is for the rules to say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Letter(NonZeroU8);

impl Letter {
    pub const PAWN: Self = Self::from_ascii(b'p').unwrap();
    pub const KNIGHT: Self = Self::from_ascii(b'n').unwrap();
    pub const BISHOP: Self = Self::from_ascii(b'b').unwrap();
    pub const ROOK: Self = Self::from_ascii(b'r').unwrap();
    pub const QUEEN: Self = Self::from_ascii(b'q').unwrap();
    pub const KING: Self = Self::from_ascii(b'k').unwrap();
    /// In the order of [`PieceKind::standard`].
    pub const STANDARD: [Self; 6] =
        [Self::PAWN, Self::KNIGHT, Self::BISHOP, Self::ROOK, Self::QUEEN, Self::KING];

    /// Takes either case.
    #[inline(always)]
    pub const fn from_ascii(byte: u8) -> Option<Self> {
        match NonZeroU8::new(byte | 32) {
            Some(lower) if byte.is_ascii_alphabetic() => Some(Self(lower)),
            _ => None,
        }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let &[byte] = text.as_bytes() else { return None };
        Self::from_ascii(byte)
    }

    /// 1 for a, 26 for z: an index into tables of 32.
    #[inline(always)]
    pub const fn index(self) -> usize {
        (self.0.get() & 31) as usize
    }

    #[inline(always)]
    pub const fn lower(self) -> u8 {
        self.0.get()
    }

    #[inline(always)]
    pub const fn upper(self) -> u8 {
        self.0.get() & !32
    }

    #[inline(always)]
    pub const fn of(self, color: Color) -> Piece {
        match NonZeroU8::new(if color.is_white() { self.upper() } else { self.lower() }) {
            Some(symbol) => Piece(symbol),
            None => Piece(self.0),
        }
    }
}

impl fmt::Display for Letter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        char::from(self.lower()).fmt(f)
    }
}

/// A letter and a colour, stored as the FEN symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece(NonZeroU8);

impl Piece {
    #[inline(always)]
    pub const fn from_symbol(symbol: u8) -> Option<Self> {
        match NonZeroU8::new(symbol) {
            Some(letter) if symbol.is_ascii_alphabetic() => Some(Self(letter)),
            _ => None,
        }
    }

    /// From a byte that is known to be a symbol, or zero.
    #[inline(always)]
    pub(super) fn stored(symbol: u8) -> Option<Self> {
        NonZeroU8::new(symbol).map(Self)
    }

    #[inline(always)]
    pub const fn symbol(self) -> u8 {
        self.0.get()
    }

    #[inline(always)]
    pub fn letter(self) -> Letter {
        Letter(self.0 | 32)
    }

    #[inline(always)]
    pub const fn color(self) -> Color {
        Color::from_white(self.0.get() & 32 == 0)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct PieceKind {
    pub name: String,
    pub letter: Letter,
    pub strategy: Strategy,
    /// Finite, and never negative zero, so that equal kinds hash alike.
    pub value: f64,
}

/// The standard pawn. These are constants so that the generator's shifts compile to immediates.
pub(super) mod pawn {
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
