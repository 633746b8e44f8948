//! Questions about attacks, asked of a hypothetical occupancy so that nothing has to be moved.

use super::engine::Engine;
use super::layout::{Layout, Mailbox, Trait, en_passant_victim};
use super::movement::Movement;
use super::piece::pawn;
use super::{Bitboard, Color, Letter, MoveType, Play, PlayKind, Square};

/// A position as the hot code sees it.
#[derive(Clone, Copy)]
pub struct Scene<'a, E> {
    pub engine: E,
    pub layout: &'a Layout,
    pub mailbox: &'a Mailbox,
    /// The side whose moves are in question.
    pub us: Color,
}

/// The squares that standard pawns of `color` attack.
#[inline(always)]
pub fn pawn_attacks(pawns: Bitboard, color: Color) -> Bitboard {
    let [left, right] = pawn::ATTACKS;
    pawns.shift(left.seen_by(color)) | pawns.shift(right.seen_by(color))
}

impl<E: Engine> Scene<'_, E> {
    #[inline(always)]
    pub fn ours(&self) -> Bitboard {
        self.layout.side(self.us)
    }

    #[inline(always)]
    pub fn theirs(&self) -> Bitboard {
        self.layout.side(!self.us)
    }

    #[inline(always)]
    pub fn last_rank(&self) -> Bitboard {
        Bitboard::rank(self.us.rank(7))
    }

    /// The tables of the piece on a square that is known to be occupied.
    #[inline(always)]
    pub fn movement(&self, square: Square) -> &Movement {
        self.engine.rules().movement(self.mailbox.get(square).unwrap_or(Letter::PAWN.of(self.us)))
    }

    /// Their pieces that would attack `square` if the occupied squares were `occupied`.
    #[inline(always)]
    pub fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        let (engine, layout, tables) = (self.engine, self.layout, self.engine.tables());
        // The standard movements are symmetric, so they can be looked up from the target.
        let mut attackers = tables.pawn_attacks[self.us as usize][square.index()]
            & layout.usual::<E>(Trait::Pawn)
            | tables.king[square.index()] & layout.usual::<E>(Trait::King)
            | tables.knight[square.index()] & layout.with(Trait::Jumps)
            | engine.diagonal(square, occupied) & layout.with(Trait::Diagonal)
            | engine.orthogonal(square, occupied) & layout.with(Trait::Orthogonal);
        for from in layout.exotic::<E>() & self.theirs() {
            let hits =
                self.movement(from).reaches(engine, from, square, MoveType::Attack, occupied);
            attackers |= from.bit().when(hits);
        }
        attackers & self.theirs()
    }

    /// Their pieces that would attack our king if the piece on `from` stood on `to` and `taken`
    /// were empty. An unvalidated board may have any number of kings, and all of them count.
    #[inline(always)]
    pub fn checkers_if(&self, from: Bitboard, to: Bitboard, taken: Bitboard) -> Bitboard {
        let occupied = self.layout.occupied() & !(from | taken) | to;
        let kings = self.layout.kings(self.us);
        let mut checkers = Bitboard::EMPTY;
        for king in kings & !(from | to) | to.when((kings & from).any()) {
            checkers |= self.attackers(king, occupied);
        }
        checkers & !(to | taken)
    }

    #[inline(always)]
    pub fn checkers(&self) -> Bitboard {
        self.checkers_if(Bitboard::EMPTY, Bitboard::EMPTY, Bitboard::EMPTY)
    }

    /// The pieces that would give check after a play other than castling.
    #[inline(always)]
    pub fn checkers_after(&self, play: Play) -> Bitboard {
        let taken = match play.kind {
            PlayKind::EnPassant => en_passant_victim(self.engine.rules(), self.us, play.to).bit(),
            _ => Bitboard::EMPTY,
        };
        self.checkers_if(play.from.bit(), play.to.bit(), taken)
    }

    /// Where our piece on `from` can go, checks aside: its plain targets, then en passant.
    /// A pawn that could both step and capture onto the passed square captures, if it may.
    #[inline(always)]
    pub fn targets(&self, from: Square) -> (Bitboard, Bitboard) {
        let occupied = self.layout.occupied();
        let (moves, attacks) = self.movement(from).targets(self.engine, from, occupied);
        let mut passed =
            (attacks & self.layout.en_passant).when(self.layout.with(Trait::Pawn).contains(from));
        for to in (moves & passed).when(E::EXOTIC) {
            passed = passed
                .when(self.checkers_after(Play { from, to, kind: PlayKind::EnPassant }).is_empty());
        }
        (moves & !(occupied | passed) | attacks & self.theirs(), passed)
    }

    /// Our pawns that can legally take en passant.
    #[inline(always)]
    pub fn en_passant_takers(&self) -> Bitboard {
        let (passed, pawns) = (self.layout.en_passant, self.layout.with(Trait::Pawn) & self.ours());
        let exotic = (pawns & self.layout.exotic::<E>()).when(passed.any());
        let candidates = if exotic.any() { exotic } else { pawns & pawn_attacks(passed, !self.us) };
        let mut takers = Bitboard::EMPTY;
        for from in candidates {
            std::hint::cold_path();
            for to in if exotic.any() { self.targets(from).1 } else { passed } {
                let play = Play { from, to, kind: PlayKind::EnPassant };
                takers |= from.bit().when(self.checkers_after(play).is_empty());
            }
        }
        takers
    }
}
