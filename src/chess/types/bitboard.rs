//! Sets of squares.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use super::color::Color;
use super::direction::Direction;
use super::square::Square;
use super::word::Word;

/// One bit for each square, by default of those from a1 to h8. Iterates in the order of the indices.
///
/// ```
/// use chess::{Square, SquareSet};
///
/// let crossing = SquareSet::file(8) & SquareSet::rank(9);
/// assert_eq!(crossing.single(), Square::parse(b"i10"));
/// assert!(crossing.narrow().is_empty());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bitboard<W = u64>(pub W);

/// Squares of a board of any size.
pub type SquareSet = Bitboard<u128>;

/// The squares of each file, and those of each rank.
const LINES: [[u128; 16]; 2] = {
    let mut lines = [[0; 16]; 2];
    let mut index = 0;
    while index < Square::COUNT {
        let square = Square::new(index);
        lines[0][square.file() as usize] |= 1 << index;
        lines[1][square.rank() as usize] |= 1 << index;
        index += 1;
    }
    lines
};

impl<W: Word> Bitboard<W> {
    /// No square.
    pub const EMPTY: Self = Self(W::ZERO);
    /// Every bit. A [`SquareSet`] has eight that are no squares, so this is only a mask.
    pub const FULL: Self = Self(W::MAX);

    /// The squares of the shade of a1.
    #[inline]
    pub fn dark() -> Self {
        Self(W::truncate(0xA5_A5A5_A5A5_AA55_AA55_AA55_AA55_AA55))
    }

    /// The squares of a rank of its board, counted from 0.
    #[inline]
    pub fn rank(rank: u8) -> Self {
        Self(W::truncate(match W::IS_WIDE {
            true => LINES[1][usize::from(rank % 16)],
            false => (0xFFu64 << (8 * rank)).into(),
        }))
    }

    /// The squares of a file of its board, counted from 0.
    #[inline]
    pub fn file(file: u8) -> Self {
        Self(W::truncate(match W::IS_WIDE {
            true => LINES[0][usize::from(file % 16)],
            false => (0x0101_0101_0101_0101u64 << file).into(),
        }))
    }

    /// The set from its squares up to h8 and the rest, of which a narrow one takes none.
    #[inline(always)]
    pub(crate) fn join(low: Bitboard, high: Bitboard) -> Self {
        Self(W::truncate(u128::from(high.0) << 64 | u128::from(low.0)))
    }

    /// The parts that [`Self::join`] takes.
    #[inline(always)]
    pub(crate) fn halves(self) -> [Bitboard; 2] {
        [self.narrow(), Bitboard((self.0.extend() >> 64) as u64)]
    }

    /// Those of the squares that another word holds.
    #[inline(always)]
    pub fn cast<V: Word>(self) -> Bitboard<V> {
        Bitboard(V::truncate(self.0.extend()))
    }

    /// Those of the squares that are from a1 to h8.
    #[inline(always)]
    pub fn narrow(self) -> Bitboard {
        self.cast()
    }

    /// The same squares.
    #[inline(always)]
    pub fn wide(self) -> SquareSet {
        self.cast()
    }

    /// The set if `keep`, or else nothing, without a branch.
    #[inline(always)]
    pub fn when(self, keep: bool) -> Self {
        let mask = Bitboard(u64::from(keep).wrapping_neg());
        self & Self::join(mask, mask)
    }

    /// Whether it has no square.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == W::ZERO
    }

    /// Whether it has at least one square.
    #[inline(always)]
    pub fn any(self) -> bool {
        self.0 != W::ZERO
    }

    /// Whether it has at least two squares.
    #[inline(always)]
    pub fn several(self) -> bool {
        self.0 & self.0.wrapping_sub(W::ONE) != W::ZERO
    }

    /// The number of squares.
    #[inline(always)]
    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// Whether it has this square, which must be one that its word holds.
    #[inline(always)]
    pub fn contains(self, square: Square) -> bool {
        let [low, high] = self.halves();
        let half = if W::IS_WIDE && !square.is_narrow() { high } else { low };
        (half & square.bit()).any()
    }

    /// The square of the lowest index.
    #[inline(always)]
    pub fn first(self) -> Option<Square> {
        self.any().then(|| Square::new(self.0.trailing_zeros() as u8))
    }

    /// The square of the highest index.
    #[inline(always)]
    pub fn last(self) -> Option<Square> {
        if self.is_empty() { None } else { Some(Square::new(self.0.ilog2() as u8)) }
    }

    /// The only square, if there is exactly one.
    #[inline(always)]
    pub fn single(self) -> Option<Square> {
        if self.several() { None } else { self.first() }
    }

    /// Everything that `each` gives for any of the squares.
    #[inline]
    pub fn union_of(self, each: impl Fn(Square) -> Self) -> Self {
        self.into_iter().fold(Self::EMPTY, |all, square| all | each(square))
    }

    /// Every square moved by one step. Those that leave its board are gone. A wide set is moved
    /// square by square.
    #[inline(always)]
    pub fn shift(self, step: Direction) -> Self {
        if W::IS_WIDE {
            return self.into_iter().filter_map(|square| square.step(step)).collect();
        }
        let files = step.files();
        let staying = if files >= 0 { 0xFFu8 >> files } else { 0xFFu8 << -files };
        let kept = self.narrow().0 & (u64::from(staying) * 0x0101_0101_0101_0101);
        let offset = step.offset();
        Bitboard(if offset >= 0 { kept << offset } else { kept >> -offset }).cast()
    }
}

impl SquareSet {
    /// Every square moved one rank towards the far side from `color`.
    #[inline(always)]
    pub fn advanced(self, color: Color) -> Self {
        const LEFT: u128 = (1 << Square::RIGHT) - 1;
        const RIGHT: u128 = ((1 << Square::COUNT) - 1) ^ LEFT;
        let (left, right) = (self.0 & LEFT, self.0 & RIGHT);
        Self(match color {
            Color::White => left << 8 & LEFT | right << 4 & RIGHT,
            Color::Black => left >> 8 | right >> 4 & RIGHT,
        })
    }
}

impl Square {
    /// The set of this square alone, which must be one that the word holds.
    #[inline(always)]
    pub fn bit<W: Word>(self) -> Bitboard<W> {
        Bitboard(W::bit(self.index()))
    }

    /// The set of this square alone.
    #[inline(always)]
    pub fn set(self) -> SquareSet {
        self.bit()
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $assign_trait:ident $assign_method:ident;)*) => {$(
        impl<W: Word> $trait for Bitboard<W> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl<W: Word> $assign_trait for Bitboard<W> {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                self.0 = self.0.$method(other.0);
            }
        }
    )*};
}

operators! {
    BitAnd bitand BitAndAssign bitand_assign;
    BitOr bitor BitOrAssign bitor_assign;
    BitXor bitxor BitXorAssign bitxor_assign;
}

impl<W: Word> Not for Bitboard<W> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

pub struct Squares<W>(Bitboard<W>);

impl<W: Word> Iterator for Squares<W> {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        let square = self.0.first()?;
        self.0 &= Bitboard(self.0.0.wrapping_sub(W::ONE));
        Some(square)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len() as usize, Some(self.0.len() as usize))
    }
}

impl<W: Word> ExactSizeIterator for Squares<W> {}

impl<W: Word> IntoIterator for Bitboard<W> {
    type Item = Square;
    type IntoIter = Squares<W>;

    #[inline(always)]
    fn into_iter(self) -> Squares<W> {
        Squares(self)
    }
}

impl<W: Word> FromIterator<Square> for Bitboard<W> {
    /// Leaves out the squares that the word does not hold.
    #[inline]
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().fold(Self::EMPTY, |set, square| set | square.set().cast())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_and_shades_agree_with_the_squares() {
        for square in (0..Square::COUNT).map(Square::new) {
            let (file, rank) = (square.file(), square.rank());
            assert_eq!((SquareSet::file(file) & SquareSet::rank(rank)).single(), Some(square));
            assert_eq!(SquareSet::dark().contains(square), (file + rank) % 2 == 0);
            assert_eq!(Square::parse(square.name().as_bytes()), Some(Square::at(file, rank)));
        }
    }
}
