//! Pawn structure.

use chess::{Bitboard, Color, Direction, Letter, Position, Rules};

use crate::meaning::Meaningless;

/// The strengths and weaknesses of one side's pawns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PawnStructure {
    /// Those with no enemy pawn ahead, on their own file or the next.
    pub passed: Bitboard,
    /// Those with no friendly pawn on the next files.
    pub isolated: Bitboard,
    /// All those that share a file.
    pub doubled: Bitboard,
    /// Those whose neighbours are all ahead, and whose next square an enemy pawn attacks.
    pub backward: Bitboard,
    /// The number of groups of adjacent files that have pawns.
    pub islands: u32,
}

/// The structure of the pawns of `color`. It is inlined, so a caller pays only for what it reads.
#[inline(always)]
pub fn pawn_structure(
    rules: &Rules,
    position: &Position,
    color: Color,
) -> Result<PawnStructure, Meaningless> {
    if !rules.is_usual(Letter::PAWN) {
        return Err(Meaningless::UnusualPawns);
    }
    let upright = |set: Bitboard| if color.is_white() { set } else { Bitboard(set.0.swap_bytes()) };
    let ours = upright(position.pawns(color));
    let theirs = upright(position.pawns(!color));
    let files = ours | above(ours) | below(ours);
    let isolated = ours & !beside(files);
    let supportable = beside(ours | above(ours));
    let stopped = Bitboard(beside(theirs).0 >> 16);
    Ok(PawnStructure {
        passed: upright(ours & !below(theirs | beside(theirs))),
        isolated: upright(isolated),
        doubled: upright(ours & (above(ours) | below(ours))),
        backward: upright(ours & stopped & !supportable & !isolated),
        islands: (files & !files.shift(Direction::EAST) & Bitboard::rank(0)).len(),
    })
}

#[inline]
fn above(set: Bitboard) -> Bitboard {
    Bitboard([8, 16, 32].into_iter().fold(set.0 << 8, |all, step| all | all << step))
}

#[inline]
fn below(set: Bitboard) -> Bitboard {
    Bitboard([8, 16, 32].into_iter().fold(set.0 >> 8, |all, step| all | all >> step))
}

#[inline]
fn beside(set: Bitboard) -> Bitboard {
    set.shift(Direction::EAST) | set.shift(Direction::WEST)
}
