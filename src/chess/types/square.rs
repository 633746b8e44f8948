//! Squares.

use std::fmt;

use super::ascii::Ascii;
use super::direction::Direction;

/// A square of the largest board, from a1 to l10, which has one index on a board of any size.
///
/// Files a to h come first, by rank: a1 is 0, h8 is 63 and h10 is 79. Files i to l follow in the
/// same way, from i1, which is 80, to l10, which is 119.
///
/// ```
/// use chess::{Direction, Square};
///
/// let e4 = Square::parse(b"e4").unwrap();
/// assert_eq!((e4.file(), e4.rank(), e4.index()), (4, 3, 28));
/// assert_eq!(e4.step(Direction::NORTHWEST), Square::parse(b"d5"));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

/// The characters of each square's name, the first in the low byte.
static NAMES: [u32; 128] = {
    let mut names = [0; 128];
    let mut index = 0;
    while index < Square::COUNT {
        let square = Square(index);
        let file = b'a' + square.file();
        names[index as usize] = u32::from_le_bytes(match square.rank() {
            9 => [file, b'1', b'0', 0],
            rank => [file, b'1' + rank, 0, 0],
        });
        index += 1;
    }
    names
};

impl Square {
    /// The files of the largest board.
    pub const FILES: u8 = 12;
    /// The ranks of the largest board.
    pub const RANKS: u8 = 10;
    /// The squares of the largest board.
    pub const COUNT: u8 = Self::FILES * Self::RANKS;
    /// The index of i1.
    pub(crate) const RIGHT: u8 = 8 * Self::RANKS;

    /// The square of an index below [`Self::COUNT`].
    #[inline]
    pub const fn new(index: u8) -> Self {
        Self(index)
    }

    /// The square on a file and a rank of the largest board, each counted from 0.
    #[inline]
    pub const fn at(file: u8, rank: u8) -> Self {
        Self(if file < 8 { rank * 8 + file } else { Self::RIGHT + rank * 4 + (file - 8) })
    }

    /// Reads a lower-case file letter and a rank digit, from a1 to h8.
    #[inline]
    pub const fn from_ascii(file: u8, rank: u8) -> Option<Self> {
        let file = file.wrapping_sub(b'a');
        let rank = rank.wrapping_sub(b'1');
        if file | rank < 8 { Some(Self(rank * 8 + file)) } else { None }
    }

    /// Reads a name such as `e4` or `l10`, in either case.
    pub fn parse(name: &[u8]) -> Option<Self> {
        Self::split_first(name).filter(|(_, rest)| rest.is_empty()).map(|(square, _)| square)
    }

    /// The square whose name begins `text`, and what follows it.
    #[inline]
    pub(crate) fn split_first(text: &[u8]) -> Option<(Self, &[u8])> {
        let (file, rank, rest) = match *text {
            [file, b'1', b'0', ref rest @ ..] => (file, 9, rest),
            [file, digit @ b'1'..=b'9', ref rest @ ..] => (file, digit - b'1', rest),
            _ => return None,
        };
        let file = file.to_ascii_lowercase().wrapping_sub(b'a');
        (file < Self::FILES).then(|| (Self::at(file, rank), rest))
    }

    /// From 0 for a1 to 119 for l10.
    #[inline]
    pub const fn index(self) -> usize {
        // The mask is redundant, but lets the compiler drop the bounds checks of table look-ups.
        (self.0 & 127) as usize
    }

    /// Whether it is one of the 64 from a1 to h8.
    #[inline]
    pub const fn is_narrow(self) -> bool {
        self.0 < 64
    }

    /// 0 for the a-file.
    #[inline]
    pub const fn file(self) -> u8 {
        if self.0 < Self::RIGHT { self.0 & 7 } else { 8 + (self.0 & 3) }
    }

    /// 0 for the first rank.
    #[inline]
    pub const fn rank(self) -> u8 {
        if self.0 < Self::RIGHT { self.0 >> 3 } else { (self.0 - Self::RIGHT) >> 2 }
    }

    /// The characters of its name, the first in the low byte, and their number.
    #[inline]
    pub(crate) fn spelling(self) -> (u64, usize) {
        let name = NAMES[self.index()];
        (name.into(), 2 + usize::from(name > 0xFFFF))
    }

    /// Its name, built without allocating.
    #[inline]
    pub fn name(self) -> Ascii<8> {
        let (name, length) = self.spelling();
        Ascii::new(name.to_le_bytes(), length)
    }

    /// One step away, if that is on the largest board.
    #[inline]
    pub const fn step(self, step: Direction) -> Option<Self> {
        let file = self.file().wrapping_add_signed(step.files());
        let rank = self.rank().wrapping_add_signed(step.ranks());
        if file < Self::FILES && rank < Self::RANKS { Some(Self::at(file, rank)) } else { None }
    }

    /// The square from which `step` leads here. The caller knows that both are from a1 to h8.
    #[inline]
    pub const fn before(self, step: Direction) -> Self {
        Self(self.0.wrapping_add_signed(-step.offset()) & 63)
    }

    /// The squares reached by repeating `step`, up to the edge of the largest board.
    pub fn ray(self, step: Direction) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors(self.step(step), move |square| square.step(step))
    }

    /// The shortest step whose repetition leads to `other`.
    pub fn direction_to(self, other: Self) -> Option<Direction> {
        let files = other.file() as i8 - self.file() as i8;
        let ranks = other.rank() as i8 - self.rank() as i8;
        let divisor = (1..Self::FILES as i8).rev().find(|n| files % n == 0 && ranks % n == 0)?;
        Direction::new((files / divisor).into(), (ranks / divisor).into())
    }

    /// The number of king steps to `other`.
    pub fn distance_to(self, other: Self) -> u8 {
        self.file().abs_diff(other.file()).max(self.rank().abs_diff(other.rank()))
    }

    /// Its image on a board of so many ranks. A square off that board stays off it.
    pub fn mirrored(self, ranks: u8) -> Self {
        Self::at(self.file(), (ranks - 1).checked_sub(self.rank()).unwrap_or(self.rank()))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name().as_str())
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
