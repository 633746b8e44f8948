//! Colours, squares and the steps between them.

use std::fmt;
use std::ops::Not;

use super::Bitboard;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    Black = 0,
    White = 1,
}

impl Color {
    pub const ALL: [Self; 2] = [Self::White, Self::Black];

    #[inline(always)]
    pub const fn from_white(white: bool) -> Self {
        if white { Self::White } else { Self::Black }
    }

    #[inline(always)]
    pub const fn is_white(self) -> bool {
        matches!(self, Self::White)
    }

    /// The rank that this side counts as number `rank`, from 0.
    #[inline(always)]
    pub const fn rank(self, rank: u8) -> u8 {
        if self.is_white() { rank } else { 7 - rank }
    }

    pub const fn lower_name(self) -> &'static str {
        if self.is_white() { "white" } else { "black" }
    }
}

impl Not for Color {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::from_white(!self.is_white())
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_white() { "White" } else { "Black" })
    }
}

/// a1 is 0, b1 is 1 and h8 is 63.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// The square of the low six bits of `index`.
    #[inline(always)]
    pub const fn new(index: u8) -> Self {
        Self(index & 63)
    }

    #[inline(always)]
    pub const fn at(file: u8, rank: u8) -> Self {
        Self::new(rank * 8 + file)
    }

    /// Reads a lower-case file letter and a rank digit.
    #[inline(always)]
    pub const fn from_ascii(file: u8, rank: u8) -> Option<Self> {
        let (file, rank) = (file.wrapping_sub(b'a'), rank.wrapping_sub(b'1'));
        if file | rank < 8 { Some(Self::at(file, rank)) } else { None }
    }

    /// Reads a name such as `e4`, in either case.
    pub fn parse(name: &[u8]) -> Option<Self> {
        let &[file, rank] = name else { return None };
        Self::from_ascii(file.to_ascii_lowercase(), rank)
    }

    pub fn all() -> impl DoubleEndedIterator<Item = Self> {
        (0..64).map(Self)
    }

    /// The mask is redundant, but lets the compiler drop the bounds checks of table look-ups.
    #[inline(always)]
    pub const fn index(self) -> usize {
        (self.0 & 63) as usize
    }

    #[inline(always)]
    pub const fn file(self) -> u8 {
        self.0 & 7
    }

    #[inline(always)]
    pub const fn rank(self) -> u8 {
        (self.0 >> 3) & 7
    }

    #[inline(always)]
    pub const fn bit(self) -> Bitboard {
        Bitboard(1 << self.index())
    }

    #[inline(always)]
    pub const fn ascii(self) -> [u8; 2] {
        [b'a' + self.file(), b'1' + self.rank()]
    }

    /// One step away, if that is on the board.
    #[inline(always)]
    pub const fn step(self, step: Direction) -> Option<Self> {
        let file = self.file().wrapping_add_signed(step.files);
        let rank = self.rank().wrapping_add_signed(step.ranks);
        if file | rank < 8 { Some(Self::at(file, rank)) } else { None }
    }

    /// The square from which `step` leads here. The caller knows that there is one.
    #[inline(always)]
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

/// A step that is not zero and fits on the board, seen from White's seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Direction {
    files: i8,
    ranks: i8,
}

impl Direction {
    pub const NORTH: Self = Self::of(0, 1);
    pub const NORTHEAST: Self = Self::of(1, 1);
    pub const EAST: Self = Self::of(1, 0);
    pub const SOUTHEAST: Self = Self::of(1, -1);
    pub const SOUTH: Self = Self::of(0, -1);
    pub const SOUTHWEST: Self = Self::of(-1, -1);
    pub const WEST: Self = Self::of(-1, 0);
    pub const NORTHWEST: Self = Self::of(-1, 1);
    pub const ORTHOGONAL: [Self; 4] = [Self::NORTH, Self::EAST, Self::SOUTH, Self::WEST];
    pub const DIAGONAL: [Self; 4] =
        [Self::NORTHEAST, Self::SOUTHEAST, Self::SOUTHWEST, Self::NORTHWEST];
    pub const KNIGHT: [Self; 8] = [
        Self::of(1, 2),
        Self::of(2, 1),
        Self::of(2, -1),
        Self::of(1, -2),
        Self::of(-1, -2),
        Self::of(-2, -1),
        Self::of(-2, 1),
        Self::of(-1, 2),
    ];

    const fn of(files: i8, ranks: i8) -> Self {
        Self { files, ranks }
    }

    pub fn new(files: i128, ranks: i128) -> Option<Self> {
        let fits = (-7..=7).contains(&files) && (-7..=7).contains(&ranks);
        (fits && (files, ranks) != (0, 0)).then_some(Self::of(files as i8, ranks as i8))
    }

    #[inline(always)]
    pub const fn files(self) -> i8 {
        self.files
    }

    #[inline(always)]
    pub const fn ranks(self) -> i8 {
        self.ranks
    }

    /// What the step adds to a square's index.
    #[inline(always)]
    pub const fn offset(self) -> i8 {
        self.ranks * 8 + self.files
    }

    #[inline(always)]
    pub const fn reversed(self) -> Self {
        Self::of(-self.files, -self.ranks)
    }

    /// The step as `color` takes it: turned half a circle for Black.
    #[inline(always)]
    pub const fn seen_by(self, color: Color) -> Self {
        if color.is_white() { self } else { self.reversed() }
    }

    /// Whether the step leads to a neighbouring square.
    pub const fn is_adjacent(self) -> bool {
        self.files.abs() <= 1 && self.ranks.abs() <= 1
    }
}
