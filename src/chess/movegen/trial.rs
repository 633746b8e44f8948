//! The generator's way with what masks cannot express: a rider, hopper or lame leaper aimed at the
//! king, several kings, explosions, and a ban on checks. Each move that might be unsafe is judged.

use super::dispatch::baseline;
use super::sink::Sink;
use crate::position::{Kernel, Perspective, Step};
use crate::rules::Rules;
use crate::types::{Bitboard, Bitboards, Castle, Color, Letter, Mailbox, Play, PlayKind, Power};
use crate::variant::UncertainMoves;

impl<K: Kernel> Perspective<'_, K> {
    /// All legal moves but en passant, which `takers` can play, and drops.
    #[inline(always)]
    pub(super) fn generate_by_trial(
        &self,
        uncertain_moves: UncertainMoves,
        takers: Bitboard,
        sink: &mut impl Sink,
    ) {
        let kings = self.boards.kings(self.us);
        let check_info = self.check_info();
        let in_check = Bitboard::FULL.when(check_info.checkers.any());
        let uncertain_pieces = uncertain_moves.from | check_info.shields | kings | in_check;
        for from in self.ours() {
            let mut targets = self.destinations(from) & !self.passed().when(takers.contains(from));
            let step = |to, piece| Step { from: from.bit(), to, ep_pawn: Bitboard::EMPTY, piece };
            for to in
                (targets & self.last_rank()).when(self.boards.with(Power::Pawn).contains(from))
            {
                targets ^= to.bit();
                for &letter in self.kernel.rules().promotions() {
                    if self.on_baseline().judge_rare_step(step(to, letter.of(self.us))).is_ok() {
                        sink.play(Play { from, to, kind: PlayKind::Promotion(letter) });
                    }
                }
            }
            let uncertain = Bitboard::FULL.when(uncertain_pieces.contains(from))
                | uncertain_moves.to
                | check_info.shields
                | uncertain_moves.aimed_at.union_of(|king| self.movement(from).sources(king));
            for to in targets & uncertain {
                targets ^= to.bit().when(self.judge_safety(step(to, self.piece(from))).is_err());
            }
            sink.piece(from, targets);
        }
        let Some(king) = kings.single() else { return };
        for rook in self.boards.castling & self.kernel.orthogonal(king, self.boards.occupied()) {
            let castle = Castle { king, rook };
            if self.ours().contains(rook) && self.on_baseline().judge_castle(castle).is_ok() {
                sink.play(castle.play());
            }
        }
    }

    /// The empty squares on which a drop leaves the king safe.
    #[cold]
    pub(super) fn drop_squares_by_trial(&self) -> Bitboard {
        let none = Bitboard::EMPTY;
        let piece = Letter::PAWN.of(self.us);
        let safe = |&to: &_| {
            self.on_baseline()
                .judge_rare_step(Step { from: none, to, ep_pawn: none, piece })
                .is_ok()
        };
        (self.kernel.squares() & !self.boards.occupied()).into_iter().filter(safe).collect()
    }
}

/// For the standard kernel, which meets such a board only if it was not validated. The bitboards
/// go by value, so that the common path can keep them in registers.
#[cold]
#[inline(never)]
pub fn list_by_trial(rules: &Rules, boards: Bitboards, mailbox: &Mailbox, us: Color) -> Vec<Play> {
    let view = Perspective { kernel: baseline(rules), boards: &boards, mailbox, us };
    let mut plays = Vec::new();
    let sink = &mut |play| plays.push(play);
    view.generate_by_trial(UncertainMoves::default(), Bitboard::EMPTY, sink);
    plays
}
