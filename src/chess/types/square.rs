//! Squares.

use std::fmt;

use super::direction::Direction;

/// a1 is 0, b1 is 1 and h8 is 63, on a board of any size.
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

impl Square {
    /// The square of the low six bits of `index`.
    #[inline]
    pub const fn new(index: u8) -> Self {
        Self(index & 63)
    }

    /// The square on a file and a rank, each from 0 to 7.
    #[inline]
    pub const fn at(file: u8, rank: u8) -> Self {
        Self::new(rank * 8 + file)
    }

    /// Reads a lower-case file letter and a rank digit.
    #[inline]
    pub const fn from_ascii(file: u8, rank: u8) -> Option<Self> {
        let file = file.wrapping_sub(b'a');
        let rank = rank.wrapping_sub(b'1');
        if file | rank < 8 { Some(Self::at(file, rank)) } else { None }
    }

    /// Reads a name such as `e4`, in either case.
    pub fn parse(name: &[u8]) -> Option<Self> {
        let &[file, rank] = name else { return None };
        Self::from_ascii(file.to_ascii_lowercase(), rank)
    }

    /// The 64 squares, from a1 upward.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> {
        (0..64).map(Self)
    }

    /// From 0 for a1 to 63 for h8.
    #[inline]
    pub const fn index(self) -> usize {
        // The mask is redundant, but lets the compiler drop the bounds checks of table look-ups.
        (self.0 & 63) as usize
    }

    /// 0 for the a-file, to 7.
    #[inline]
    pub const fn file(self) -> u8 {
        self.0 & 7
    }

    /// 0 for the first rank, to 7.
    #[inline]
    pub const fn rank(self) -> u8 {
        (self.0 >> 3) & 7
    }

    /// The two characters of its name.
    #[inline]
    pub const fn ascii(self) -> [u8; 2] {
        [b'a' + self.file(), b'1' + self.rank()]
    }

    /// One step away, if that is on the board.
    #[inline]
    pub const fn step(self, step: Direction) -> Option<Self> {
        let file = self.file().wrapping_add_signed(step.files());
        let rank = self.rank().wrapping_add_signed(step.ranks());
        if file | rank < 8 { Some(Self::at(file, rank)) } else { None }
    }

    /// The square from which `step` leads here. The caller knows that there is one.
    #[inline]
    pub const fn before(self, step: Direction) -> Self {
        Self::new(self.0.wrapping_add_signed(-step.offset()))
    }

    /// The squares reached by repeating `step`, up to the edge.
    pub fn ray(self, step: Direction) -> impl Iterator<Item = Self> {
        std::iter::successors(self.step(step), move |square| square.step(step))
    }

    /// The shortest step whose repetition leads to `other`.
    pub fn direction_to(self, other: Self) -> Option<Direction> {
        let files = other.file() as i8 - self.file() as i8;
        let ranks = other.rank() as i8 - self.rank() as i8;
        let divisor = (1..=7).rev().find(|n| files % n == 0 && ranks % n == 0)?;
        Direction::new((files / divisor).into(), (ranks / divisor).into())
    }

    /// The number of king steps to `other`.
    pub fn distance_to(self, other: Self) -> u8 {
        self.file().abs_diff(other.file()).max(self.rank().abs_diff(other.rank()))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [file, rank] = self.ascii().map(char::from);
        write!(f, "{file}{rank}")
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
