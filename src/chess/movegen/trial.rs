//! The generator's way with what masks cannot express: a hopper aimed at the king, a pin by a rider or a
//! lame leaper, several kings, explosions, a ban on checks, and every wide game. Each move that might be
//! unsafe is judged.

use super::dispatch::baseline;
use super::sink::Sink;
use crate::position::{CheckInfo, Kernel, Perspective, Set, Step};
use crate::rules::{Rules, pawn};
use crate::types::{Bitboard, Bitboards, Color, Letter, Mailbox, Play, PlayKind, Power, Square};
use crate::variant::UncertainMoves;

impl<K: Kernel> Perspective<'_, K> {
    /// The legal moves that end `within` some squares, but for castling, drops, and en passant, which
    /// `takers` can play.
    #[cfg_attr(not(quick_build), inline(always))]
    pub(super) fn generate_by_trial(
        &self,
        check_info: CheckInfo<K::Word>,
        uncertain_moves: UncertainMoves<K::Word>,
        (takers, within): (Set<K>, Set<K>),
        sink: &mut impl Sink,
    ) {
        let in_check = Bitboard::FULL.when(check_info.checkers.any());
        let uncertain_pieces =
            uncertain_moves.from | check_info.shields | self.kings(self.us) | in_check;
        let uncertain_squares = uncertain_moves.to | check_info.shields;
        let mut pieces = self.ours();
        if K::WIDE && uncertain_moves.aimed_at.is_empty() && within == Bitboard::FULL {
            pieces ^= self.push_pawns(pieces & !uncertain_pieces, uncertain_squares, sink);
        }
        let pawns = self.with(Power::Pawn);
        let mut promoters: Set<K> = Bitboard::EMPTY;
        for from in pieces {
            let mut targets = self.destinations(from) & within;
            if (targets & (self.promotion_zone() | self.passed())).any() && pawns.contains(from) {
                promoters |= from.bit();
                targets &= !(self.must_promote(from) | self.passed().when(takers.contains(from)));
            }
            let mut uncertain =
                if uncertain_pieces.contains(from) { targets } else { uncertain_squares };
            for king in uncertain_moves.aimed_at {
                uncertain |= self.movement(from).sources(king);
            }
            for to in targets & uncertain {
                let step = Step::plain(from, to, self.piece(from));
                targets ^= to.bit().when(self.judge_safety(step).is_err());
            }
            match K::WIDE {
                true => sink.wide_piece(from, targets.wide()),
                false => sink.piece(from, targets.narrow()),
            }
        }
        for from in promoters {
            let view = self.on_baseline();
            let taken = self.passed().when(takers.contains(from));
            for to in self.destinations(from) & within & self.promotion_zone() & !taken {
                for &letter in self.kernel.rules().promotions_of(self.us) {
                    let step = Step::plain(from, to, letter.of(self.us));
                    if self.has_room_for(letter) && view.judge_rare_step(step).is_ok() {
                        sink.play(Play { from, to, kind: PlayKind::Promotion(letter) });
                    }
                }
            }
        }
    }

    /// Moves at once those of some pieces that are standard pawns with nothing to take, and no promotion
    /// or `uncertain` square in reach. Returns them.
    #[inline(always)]
    fn push_pawns(&self, pieces: Set<K>, uncertain: Set<K>, sink: &mut impl Sink) -> Set<K> {
        let (us, rules) = (self.us, self.kernel.rules());
        let mut pawns = (pieces & self.usual(Power::Pawn)).wide();
        // Several kinds of pawn may differ in their double steps.
        if pawns.is_empty() || rules.laws.pawns.iter().nth(1).is_some() {
            return Bitboard::EMPTY;
        }
        let before = (uncertain | self.promotion_zone()).wide().advanced(!us);
        pawns &= !(before | before.advanced(!us));
        for from in pawns {
            if (self.kernel.tables().pawn_attacks[us as usize][from] & self.theirs()).any() {
                pawns ^= from.set();
            }
        }
        let empty = rules.squares & !self.occupied().wide();
        let single = pawns.advanced(us) & empty;
        let started = single & rules.pawn_starts[us as usize].advanced(us);
        sink.wide_pawns(pawn::STEP.seen_by(us), 1, single);
        sink.wide_pawns(pawn::STEP.seen_by(us), 2, started.advanced(us) & empty);
        pawns.cast()
    }

    /// The ways in which the piece on `king` can castle.
    #[inline(always)]
    pub(super) fn castle_by_trial(&self, king: Square, sink: &mut impl Sink) {
        for rook in self.castling() & self.ours() {
            let castle = self.kernel.rules().homes[self.us as usize].castle_from(king, rook);
            let is_open = (self.kernel.tables().between(king, rook) & self.occupied()).is_empty();
            if is_open && self.on_baseline().judge_castle(castle).is_ok() {
                sink.play(castle.play());
            }
        }
    }

    /// Those of some empty squares on which a drop of this kind is safe.
    #[cold]
    pub(super) fn drops_by_trial(&self, letter: Letter, squares: Set<K>) -> Set<K> {
        let view = self.on_baseline();
        let is_safe = |&to: &_| view.judge_rare_step(Step::drop(to, letter.of(self.us))).is_ok();
        squares.into_iter().filter(is_safe).collect()
    }
}

/// For the standard kernel, which meets such a board only if it was not validated. The bitboards
/// go by value, so that the common path can keep them in registers.
#[cold]
#[inline(never)]
pub fn list_by_trial(rules: &Rules, boards: Bitboards, mailbox: &Mailbox, us: Color) -> Vec<Play> {
    let kernel = baseline::<u64>(rules);
    let view = Perspective { kernel, boards: &boards, beyond: &Bitboards::EMPTY, mailbox, us };
    let mut plays = Vec::new();
    let sink = &mut |play| plays.push(play);
    let unlimited = (Bitboard::EMPTY, Bitboard::FULL);
    view.generate_by_trial(view.check_info(), UncertainMoves::default(), unlimited, sink);
    if let Some(king) = view.kings(us).single() {
        view.castle_by_trial(king, sink);
    }
    plays
}
