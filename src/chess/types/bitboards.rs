//! Where the pieces stand, as the generator sees them.

use std::ops::BitOr;

use super::bitboard::Bitboard;
use super::color::Color;
use super::square::Square;

/// What the generator needs to know of a piece. It never asks what the piece is called: a queen is
/// `Diagonal` and `Orthogonal`, and so is any other kind that moves like one.
#[derive(Clone, Copy)]
pub enum Power {
    /// Promotes, and takes en passant.
    Pawn,
    /// Must not be left in check. It steps as a king does, unless it is also `Exotic`.
    Royal,
    Jumps,
    Diagonal,
    Orthogonal,
    /// Moves by tables of its own. It can also be `Pawn` or `Royal`, but none of the other three.
    Exotic,
}

const POWER_COUNT: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Powers(u8);

impl Powers {
    pub const NONE: Self = Self(0);

    pub const fn of(power: Power) -> Self {
        Self(1 << power as u8)
    }

    #[inline]
    pub const fn has(self, power: Power) -> bool {
        self.0 >> power as u8 & 1 == 1
    }

    #[inline]
    fn masks(self) -> &'static [Bitboard; POWER_COUNT] {
        &MASKS[usize::from(self.0) % MASKS.len()]
    }
}

/// For each set of powers: all squares for each power that it has, and none for the others.
static MASKS: [[Bitboard; POWER_COUNT]; 1 << POWER_COUNT] = {
    let mut masks = [[Bitboard::EMPTY; POWER_COUNT]; _];
    let mut index = 0;
    while index < POWER_COUNT << POWER_COUNT {
        let powers = index / POWER_COUNT;
        let power = index % POWER_COUNT;
        masks[powers][power] = Bitboard(if powers >> power & 1 == 1 { !0 } else { 0 });
        index += 1;
    }
    masks
};

impl BitOr for Powers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl FromIterator<Power> for Powers {
    fn from_iter<I: IntoIterator<Item = Power>>(powers: I) -> Self {
        powers.into_iter().map(Self::of).fold(Self::NONE, Self::bitor)
    }
}

/// The bitboards of 64 squares of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Bitboards {
    /// Each colour's, and then each power's. Together they make two vectors.
    pieces: [Bitboard; 2 + POWER_COUNT],
    /// The rooks that may still castle.
    pub castling: Bitboard,
    /// The square that a pawn has just passed over, if any. Where the double step has several
    /// directions, that does not tell which pawn it was, so the pawn's square is here too.
    pub en_passant: Bitboard,
}

impl Bitboards {
    pub const EMPTY: Self = Self {
        pieces: [Bitboard::EMPTY; _],
        castling: Bitboard::EMPTY,
        en_passant: Bitboard::EMPTY,
    };

    #[inline]
    pub fn side(&self, color: Color) -> Bitboard {
        self.pieces[color as usize]
    }

    #[inline]
    pub fn occupied(&self) -> Bitboard {
        self.pieces[0] | self.pieces[1]
    }

    #[inline]
    pub fn with(&self, power: Power) -> Bitboard {
        self.pieces[2 + power as usize]
    }

    /// The royal pieces of one side.
    #[inline]
    pub fn kings(&self, color: Color) -> Bitboard {
        self.with(Power::Royal) & self.side(color)
    }

    /// Adds a piece on squares that are empty.
    #[inline(always)]
    pub fn put(&mut self, squares: Bitboard, color: Color, powers: Powers) {
        self.pieces[color as usize] |= squares;
        for (set, &mask) in self.pieces[2..].iter_mut().zip(powers.masks()) {
            *set |= squares & mask;
        }
    }

    /// Takes the piece on `from` to `to`, in place of any piece there.
    #[inline(always)]
    pub fn carry(&mut self, from: Square, to: Square) {
        let others = !(from.bit() | to.bit());
        let carried = |set: Bitboard| {
            set & others | Bitboard((set.0 >> (from.index() % 64) & 1) << (to.index() % 64))
        };
        for set in &mut self.pieces {
            *set = carried(*set);
        }
    }

    /// Makes the pieces on some squares White's, and the others Black's.
    #[inline(always)]
    pub fn set_white(&mut self, squares: Bitboard) {
        let occupied = self.occupied();
        self.pieces[Color::White as usize] = occupied & squares;
        self.pieces[Color::Black as usize] = occupied & !squares;
    }

    /// Adds on `to`, which is empty, the piece that `other` has on `from`.
    #[inline(always)]
    pub fn put_from(&mut self, to: Bitboard, other: &Self, from: Bitboard) {
        for (set, &source) in self.pieces.iter_mut().zip(&other.pieces) {
            *set |= to.when((source & from).any());
        }
    }

    #[inline(always)]
    pub fn clear(&mut self, squares: Bitboard) {
        for set in &mut self.pieces {
            *set &= !squares;
        }
    }
}
