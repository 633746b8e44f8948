//! Letters and pieces.

use std::fmt;
use std::num::NonZeroU8;

use super::color::Color;

/// The letter of a kind, from a to z. What it moves like is for the rules to say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Letter(NonZeroU8);

impl Letter {
    /// `p`, the kind that promotes.
    pub const PAWN: Self = Self::from_ascii(b'p').unwrap();
    /// `n`, the knight in standard chess.
    pub const KNIGHT: Self = Self::from_ascii(b'n').unwrap();
    /// `b`, the bishop in standard chess.
    pub const BISHOP: Self = Self::from_ascii(b'b').unwrap();
    /// `r`, the kind that castles with the king.
    pub const ROOK: Self = Self::from_ascii(b'r').unwrap();
    /// `q`, the queen in standard chess.
    pub const QUEEN: Self = Self::from_ascii(b'q').unwrap();
    /// `k`, the royal kind in games that have one.
    pub const KING: Self = Self::from_ascii(b'k').unwrap();
    /// The six of standard chess, in the order PNBRQK.
    pub const STANDARD: [Self; 6] =
        [Self::PAWN, Self::KNIGHT, Self::BISHOP, Self::ROOK, Self::QUEEN, Self::KING];

    /// Reads an ASCII letter, in either case.
    #[inline]
    pub const fn from_ascii(byte: u8) -> Option<Self> {
        match NonZeroU8::new(byte | 32) {
            Some(lower) if byte.is_ascii_alphabetic() => Some(Self(lower)),
            _ => None,
        }
    }

    /// Reads text of exactly one letter, in either case.
    pub fn parse(text: &str) -> Option<Self> {
        let &[byte] = text.as_bytes() else { return None };
        Self::from_ascii(byte)
    }

    /// 1 for a, 26 for z: an index into tables of 32.
    #[inline]
    pub const fn index(self) -> usize {
        (self.0.get() & 31) as usize
    }

    /// In lower case, as ASCII.
    #[inline]
    pub const fn lower(self) -> u8 {
        self.0.get()
    }

    /// In upper case, as ASCII.
    #[inline]
    pub const fn upper(self) -> u8 {
        self.0.get() & !32
    }

    /// One side's piece of this kind.
    #[inline]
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
    /// Reads a FEN symbol: upper case is White's, and lower case Black's.
    #[inline]
    pub const fn from_symbol(symbol: u8) -> Option<Self> {
        match NonZeroU8::new(symbol) {
            Some(letter) if symbol.is_ascii_alphabetic() => Some(Self(letter)),
            _ => None,
        }
    }

    /// From a byte that is known to be a symbol, or zero.
    #[inline]
    pub(super) fn stored(symbol: u8) -> Option<Self> {
        NonZeroU8::new(symbol).map(Self)
    }

    /// The FEN symbol, as ASCII.
    #[inline]
    pub const fn symbol(self) -> u8 {
        self.0.get()
    }

    /// An index into tables of 64.
    #[inline]
    pub(crate) const fn index(self) -> usize {
        (self.0.get() & 63) as usize
    }

    /// The letter of its kind.
    #[inline]
    pub fn letter(self) -> Letter {
        Letter(self.0 | 32)
    }

    /// The side that it belongs to.
    #[inline]
    pub const fn color(self) -> Color {
        Color::from_white(self.0.get() & 32 == 0)
    }
}

/// A set of letters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Letters(u32);

impl Letters {
    /// No letter.
    pub const NONE: Self = Self(0);
    /// Every piece, whatever its kind. It differs from the set of all the kinds where pieces are
    /// counted, since they are then counted together.
    pub const ANY: Self = Self(!0);

    /// The set of one letter.
    pub const fn of(letter: Letter) -> Self {
        Self(1 << letter.index())
    }

    /// The set of the ASCII letters in `text`.
    pub const fn new(text: &[u8]) -> Self {
        match text {
            [first, rest @ ..] => Self(1 << (*first & 31) | Self::new(rest).0),
            [] => Self::NONE,
        }
    }

    /// Whether it has this letter.
    #[inline]
    pub const fn has(self, letter: Letter) -> bool {
        self.0 >> letter.index() & 1 == 1
    }

    /// Whether it has no letter.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The letters, by the alphabet.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Letter> {
        let rest = |&left: &u32| Some(left & left.wrapping_sub(1));
        let lowest = std::iter::successors(Some(self.0 & 0x7FF_FFFE), rest);
        lowest.map_while(|left| Letter::from_ascii(b'`' + left.trailing_zeros() as u8))
    }

    /// The letters that `other` lacks. [`Self::ANY`] stays as it is.
    pub fn without(self, other: Self) -> Self {
        if self == Self::ANY { self } else { Self(self.0 & !other.0) }
    }
}

impl FromIterator<Letter> for Letters {
    fn from_iter<I: IntoIterator<Item = Letter>>(letters: I) -> Self {
        Self(letters.into_iter().fold(0, |set, letter| set | Self::of(letter).0))
    }
}

impl fmt::Display for Letters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::ANY => f.write_str("*"),
            _ => self.iter().try_for_each(|letter| letter.fmt(f)),
        }
    }
}
