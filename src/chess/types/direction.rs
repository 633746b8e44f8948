//! Steps between squares.

use super::color::Color;

/// A step that is not zero and fits on the board, seen from White's seat.
///
/// ```
/// use chess::Direction;
///
/// let camel = Direction::new(1, 3).unwrap();
/// assert_eq!(camel.symmetric().len(), 8);
/// assert_eq!(Direction::NORTH.symmetric(), Direction::ORTHOGONAL);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Direction {
    files: i8,
    ranks: i8,
}

impl Direction {
    /// One rank forward.
    pub const NORTH: Self = Self::of(0, 1);
    /// One square forward and to the right.
    pub const NORTHEAST: Self = Self::of(1, 1);
    /// One file to the right.
    pub const EAST: Self = Self::of(1, 0);
    /// One square back and to the right.
    pub const SOUTHEAST: Self = Self::of(1, -1);
    /// One rank back.
    pub const SOUTH: Self = Self::of(0, -1);
    /// One square back and to the left.
    pub const SOUTHWEST: Self = Self::of(-1, -1);
    /// One file to the left.
    pub const WEST: Self = Self::of(-1, 0);
    /// One square forward and to the left.
    pub const NORTHWEST: Self = Self::of(-1, 1);
    /// The rook's steps.
    pub const ORTHOGONAL: [Self; 4] = [Self::NORTH, Self::EAST, Self::SOUTH, Self::WEST];
    /// The bishop's steps.
    pub const DIAGONAL: [Self; 4] =
        [Self::NORTHEAST, Self::SOUTHEAST, Self::SOUTHWEST, Self::NORTHWEST];
    /// The knight's leaps.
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

    pub(crate) const fn of(files: i8, ranks: i8) -> Self {
        Self { files, ranks }
    }

    /// `None` if both parts are 0, or either is beyond 11 squares.
    pub fn new(files: i128, ranks: i128) -> Option<Self> {
        let fits = (-11..=11).contains(&files) && (-11..=11).contains(&ranks);
        (fits && (files, ranks) != (0, 0)).then_some(Self::of(files as i8, ranks as i8))
    }

    /// The files that it goes to the right.
    #[inline]
    pub const fn files(self) -> i8 {
        self.files
    }

    /// The ranks that it goes forward.
    #[inline]
    pub const fn ranks(self) -> i8 {
        self.ranks
    }

    /// What the step adds to a square's index, from a1 to h8.
    #[inline]
    pub const fn offset(self) -> i8 {
        self.ranks * 8 + self.files
    }

    /// The step back.
    #[inline]
    pub const fn reversed(self) -> Self {
        Self::of(-self.files, -self.ranks)
    }

    /// The step as `color` takes it: turned half a circle for Black.
    #[inline]
    pub const fn seen_by(self, color: Color) -> Self {
        if color.is_white() { self } else { self.reversed() }
    }

    /// The number of king steps that it spans.
    pub fn length(self) -> u8 {
        self.files.unsigned_abs().max(self.ranks.unsigned_abs())
    }

    /// The step in its four or eight orientations, clockwise from the north.
    pub fn symmetric(self) -> Vec<Self> {
        let long = self.length() as i8;
        let short = self.files.abs().min(self.ranks.abs());
        let mut quarter = vec![Self::of(short, long)];
        if short != 0 && short != long {
            quarter.push(Self::of(long, short));
        }
        let turned = |step: &Self| Self::of(step.ranks, -step.files);
        std::iter::successors(Some(quarter), |steps| Some(steps.iter().map(turned).collect()))
            .take(4)
            .flatten()
            .collect()
    }
}
