//! Pawn structure.

use chess::{Bitboard, Color, Direction, Position, Rules, SquareSet, Word};

use crate::meaning::Meaningless;

/// The strengths and weaknesses of one side's pawns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PawnStructure {
    /// Those with no enemy pawn ahead, on their own file or the next.
    pub passed: SquareSet,
    /// Those with no friendly pawn on the next files.
    pub isolated: SquareSet,
    /// All those that share a file.
    pub doubled: SquareSet,
    /// Those whose neighbours are all ahead, and whose next square an enemy pawn attacks.
    pub backward: SquareSet,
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
    if !rules.has_usual_pawns() || rules.laws().pawns.is_empty() {
        return Err(Meaningless::UnusualPawns);
    }
    let [ours, theirs] = [position.pawns(color), position.pawns(!color)];
    Ok(match rules.size().is_narrow() {
        true => structure(ours.narrow(), theirs.narrow(), color),
        false => structure(ours, theirs, color),
    })
}

#[inline(always)]
fn structure<W: Word>(ours: Bitboard<W>, theirs: Bitboard<W>, color: Color) -> PawnStructure {
    let back = Direction::SOUTH.seen_by(color);
    let in_file = ahead(ours, color) | ahead(ours, !color);
    let files = ours | in_file;
    let isolated = ours & !beside(files);
    let supportable = beside(ours | ahead(ours, color));
    let stopped = beside(theirs).shift(back).shift(back);
    PawnStructure {
        passed: (ours & !ahead(theirs | beside(theirs), !color)).wide(),
        isolated: isolated.wide(),
        doubled: (ours & in_file).wide(),
        backward: (ours & stopped & !supportable & !isolated).wide(),
        islands: (files & !files.shift(Direction::EAST) & Bitboard::rank(0)).len(),
    }
}

/// The squares in front of any of a set, as `color` sees them.
#[inline(always)]
fn ahead<W: Word>(set: Bitboard<W>, color: Color) -> Bitboard<W> {
    if W::IS_WIDE {
        return set.union_of(|square| square.ray(Direction::NORTH.seen_by(color)).collect());
    }
    let shift = |set: u64, by: u32| if color.is_white() { set << by } else { set >> by };
    let first = shift(set.narrow().0, 8);
    Bitboard([8, 16, 32].into_iter().fold(first, |all, by| all | shift(all, by))).cast()
}

#[inline(always)]
fn beside<W: Word>(set: Bitboard<W>) -> Bitboard<W> {
    set.shift(Direction::EAST) | set.shift(Direction::WEST)
}
