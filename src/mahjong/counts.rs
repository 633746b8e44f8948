//! How many tiles there are of each kind.

use std::fmt;
use std::ops::{Index, IndexMut};

use super::error::TileError;
use super::tile::{KINDS, Kind, Suit};

const ONES: u64 = u64::MAX / 255;

#[inline(always)]
fn sum_bytes(word: u64) -> u8 {
    (word.wrapping_mul(ONES) >> 56) as u8
}

/// Counts as words, to work on eight at a time. Byte loops this short compile poorly.
#[inline(always)]
fn words(counts: &[u8; KINDS]) -> [u64; 4] {
    let word = |at: usize| u64::from_le_bytes(*counts[at..].first_chunk().unwrap_or(&[0; 8]));
    [word(0), word(8), word(16), word(19) >> 40]
}

/// The sum of counts that are each at most 4.
#[inline(always)]
pub(super) fn total(counts: &[u8; KINDS]) -> usize {
    let [a, b, c, d] = words(counts);
    sum_bytes(a + b + c + d).into()
}

/// How many copies there are of each kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(align(8))] // Whole words move without stalling the loads that follow.
pub struct Counts(pub [u8; KINDS]);

impl Counts {
    /// Counts tiles, refusing a fifth copy.
    #[inline]
    pub fn of(kinds: impl IntoIterator<Item = Kind>) -> Result<Self, TileError> {
        let mut counts = Self::default();
        kinds.into_iter().try_for_each(|kind| counts.add(kind, 1))?;
        Ok(counts)
    }

    /// Adds copies of a kind, or refuses a fifth and changes nothing.
    #[inline]
    pub fn add(&mut self, kind: Kind, copies: u8) -> Result<(), TileError> {
        match self[kind].saturating_add(copies) {
            sum @ 0..=4 => self[kind] = sum,
            _ => return Err(TileError::FifthCopy(kind)),
        }
        Ok(())
    }

    /// The first kind that has more than four copies.
    #[inline(always)]
    pub fn excess(&self) -> Option<Kind> {
        // Adding 123 sets the top bit of a count of 5 or more, unless that is set already.
        let [a, b, c, d] = words(&self.0).map(|word| word | word.wrapping_add(123 * ONES));
        if (a | b | c | d) & (128 * ONES) == 0 {
            return None;
        }
        Kind::all().find(|&kind| self[kind] > 4)
    }

    /// The number of tiles.
    #[inline]
    pub fn total(&self) -> usize {
        total(&self.0)
    }

    /// The nine counts of one suit.
    #[inline(always)]
    pub(crate) fn of_suit(&self, suit: Suit) -> &[u8; 9] {
        &self.0.as_chunks().0[suit as usize]
    }

    /// The number of tiles of one suit.
    #[inline]
    pub fn in_suit(&self, suit: Suit) -> u8 {
        let [low @ .., top] = *self.of_suit(suit);
        sum_bytes(u64::from_le_bytes(low)) + top
    }

    /// Each kind that is present, once.
    pub fn kinds(self) -> impl Iterator<Item = Kind> + Clone {
        Kind::among(self.present())
    }

    /// Each copy, in order.
    pub fn copies(self) -> impl Iterator<Item = Kind> {
        Kind::all().flat_map(move |kind| std::iter::repeat_n(kind, self[kind].into()))
    }

    /// A bit for each kind that is present.
    #[inline]
    pub(super) fn present(&self) -> u32 {
        // Counts are below 8. The product gathers the low bit of each byte into the top byte.
        let gather = |word: u64| {
            ((word | word >> 1 | word >> 2) & ONES).wrapping_mul(0x0102_0408_1020_4080) >> 56
        };
        let [a, b, c, d] = words(&self.0).map(gather);
        (a | b << 8 | c << 16 | d << 24) as u32
    }

    pub(crate) fn with(mut self, kind: Kind) -> Self {
        self[kind] += 1;
        self
    }

    pub(super) fn plus(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|kind| self.0[kind] + other.0[kind]))
    }

    /// No count goes below 0.
    pub(super) fn minus(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|kind| self.0[kind].saturating_sub(other.0[kind])))
    }

    pub(crate) fn without(mut self, kind: Kind, copies: u8) -> Self {
        self[kind] -= copies;
        self
    }
}

impl Index<Kind> for Counts {
    type Output = u8;

    #[inline]
    fn index(&self, kind: Kind) -> &u8 {
        &self.0[kind.index()]
    }
}

impl IndexMut<Kind> for Counts {
    #[inline]
    fn index_mut(&mut self, kind: Kind) -> &mut u8 {
        &mut self.0[kind.index()]
    }
}

/// The short form, such as `123s55m`.
impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for suit in Suit::ALL.into_iter().filter(|&suit| self.in_suit(suit) > 0) {
            for kind in self.copies().filter(|kind| kind.suit() == suit) {
                write!(f, "{}", kind.number())?;
            }
            write!(f, "{}", suit.letter())?;
        }
        Ok(())
    }
}
