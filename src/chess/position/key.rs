//! Position keys, version 1. Users store them, so no value here may change.

use super::make::Takeback;
use crate::rules::Rules;
use crate::types::{Bitboard, Color, Piece, Play, PlayKind, Position, Square, Word};
use base::rng::mix;

/// The number for a feature: a FEN symbol, or one of the constants below, on a square.
#[inline]
const fn feature(symbol: u8, square: usize) -> u64 {
    // The squares beyond h8 come after those of all 256 symbols.
    let number = (square / 64 * 256 + symbol as usize) * 64 + square % 64;
    mix(0x9E37_79B9_7F4A_7C15u64.wrapping_mul(number as u64))
}

const CASTLING_ROOK: u8 = 1;
const EN_PASSANT: u8 = 2;
const BLACK_TO_MOVE: u64 = feature(3, 0);
const PROMOTED: u8 = 4;
/// Black's, and then White's. The number of checks stands for the square.
const CHECKS: [u8; 2] = [5, 6];
/// Added to the symbol of a piece in a pocket.
const POCKETED: u8 = 128;

#[inline]
fn each<W: Word>(symbol: u8, squares: Bitboard<W>) -> u64 {
    squares.into_iter().fold(0, |key, square| key ^ feature(symbol, square.index()))
}

#[inline]
fn standing(piece: Option<Piece>, square: Square) -> u64 {
    let symbol = piece.map_or(0, Piece::symbol);
    feature(symbol, square.index()) & u64::from(symbol != 0).wrapping_neg()
}

/// The number for so many of a piece in a pocket.
#[inline]
fn held(piece: Piece, count: u8) -> u64 {
    if count == 0 { 0 } else { mix(feature(POCKETED + piece.symbol(), 0) ^ u64::from(count)) }
}

impl Position {
    /// A Zobrist key: equal for positions that repeat.
    pub fn key(&self) -> u64 {
        self.key_from(&Self::EMPTY, 0)
    }

    /// The key, given that of any `other` position. The more alike they are, the quicker.
    ///
    /// ```
    /// let rules = chess::Rules::standard();
    /// let start = rules.start();
    /// let next = start.after(rules, start.legal_plays(rules)[0]);
    /// assert_eq!(next.key_from(&start, start.key()), next.key());
    /// ```
    pub fn key_from(&self, other: &Self, key: u64) -> u64 {
        let used = |position: &Self| position.beyond.occupied() | position.beyond.en_passant;
        match (used(self) | used(other)).is_empty() {
            true => self.key_within::<u64>(other, key),
            false => self.key_within::<u128>(other, key),
        }
    }

    /// The key, given the position `before` the play that led here, and its key. For most plays this is
    /// quicker than [`Self::key_from`].
    ///
    /// ```
    /// for rules in chess::Rules::built_in() {
    ///     let mut before = rules.start();
    ///     for ply in 0..200 {
    ///         let plays = before.legal_plays(rules);
    ///         let Some(&play) = plays.get(ply * 7 % plays.len().max(1)) else { break };
    ///         let next = before.after(rules, play);
    ///         assert_eq!(next.key_after(rules, &before, play, before.key()), next.key());
    ///         before = next;
    ///     }
    /// }
    /// ```
    #[inline]
    pub fn key_after(&self, rules: &Rules, before: &Self, play: Play, mut key: u64) -> u64 {
        let taken = before.piece_at(play.to);
        let arrived = self.piece_at(play.to);
        let is_simple = !rules.laws.explosions
            && self.checks == before.checks
            && self.promoted() == before.promoted()
            && (taken.is_none() || before.promoted().is_empty());
        let pocketed = match play.kind {
            PlayKind::Plain if is_simple => {
                key ^= standing(arrived, play.from) ^ standing(taken, play.to);
                taken.filter(|_| rules.laws.drops).map(|piece| piece.letter().of(before.turn))
            }
            PlayKind::Drop(_) if is_simple => arrived,
            _ => return self.key_from(before, key),
        };
        if let Some(piece) = pocketed {
            key ^=
                held(piece, self.pockets.count(piece)) ^ held(piece, before.pockets.count(piece));
        }
        key ^ standing(arrived, play.to)
            ^ self.rights_key_from(before.castling(), before.en_passant_marks())
            ^ BLACK_TO_MOVE
    }

    /// The same as [`Self::key_from`], where neither has anything beyond the word's squares.
    #[inline]
    fn key_within<W: Word>(&self, other: &Self, mut key: u64) -> u64 {
        let changed = self.mailbox.differences::<W>(&other.mailbox);
        for position in [self, other] {
            for square in changed & position.occupied().cast() {
                key ^= standing(position.piece_at(square), square);
            }
        }
        if (&self.pockets, self.checks) != (&other.pockets, other.checks) {
            key ^= self.variant_key() ^ other.variant_key();
        }
        key ^ self.rights_key_from::<W>(other.castling().cast(), other.en_passant_marks().cast())
            ^ if self.turn == other.turn { 0 } else { BLACK_TO_MOVE }
    }

    /// What a plain play, just made, has changed in the key.
    #[inline]
    pub(crate) fn key_change(&self, rules: &Rules, play: Play, kept: &Takeback) -> u64 {
        let moved = self.piece_at(play.to);
        standing(moved, play.from)
            ^ standing(moved, play.to)
            ^ standing(kept.captured, play.to)
            ^ self.rights_key_from(kept.castling(rules), kept.en_passant(rules))
            ^ BLACK_TO_MOVE
    }

    #[inline]
    fn rights_key_from<W: Word>(&self, castling: Bitboard<W>, en_passant: Bitboard<W>) -> u64 {
        each(CASTLING_ROOK, self.castling().cast() ^ castling)
            ^ each(EN_PASSANT, self.en_passant_marks().cast() ^ en_passant)
    }

    /// Zero in a game without pockets or counted checks.
    #[cold]
    fn variant_key(&self) -> u64 {
        let mut key = each(PROMOTED, self.promoted());
        for color in Color::ALL {
            for (letter, count) in self.pocket(color) {
                key ^= held(letter.of(color), count);
            }
            if let checks @ 1.. = self.checks_given(color) {
                key ^= feature(CHECKS[color as usize], checks.into());
            }
        }
        key
    }

    /// How many times this position has stood, now included, given its `key` and those of the
    /// `earlier` positions, the latest first.
    #[inline]
    pub fn occurrences(
        &self,
        rules: &Rules,
        key: u64,
        earlier: impl Iterator<Item = u64>,
    ) -> usize {
        1 + earlier.take(self.repeatable_plies(rules)).filter(|&other| other == key).count()
    }

    /// How many plies back this position can have stood.
    #[inline]
    pub fn repeatable_plies(&self, rules: &Rules) -> usize {
        // No position from before a capture or a pawn move can recur, unless pieces are dropped or
        // pawns can go back. A count takes the place of the clock.
        let one_way = rules.has_usual_pawns() && !rules.has_pockets() && self.count_limit == 0;
        if one_way { self.halfmove_clock as usize } else { usize::MAX }
    }
}
