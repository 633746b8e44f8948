//! The generator's way with what masks cannot express: a rider, hopper or lame leaper aimed at the
//! king, several kings, explosions, and a ban on checks. Each move that might be unsafe is judged.

use super::dispatch::baseline;
use super::sink::Sink;
use crate::position::{Kernel, Perspective, Step};
use crate::rules::Rules;
use crate::types::{Bitboard, Bitboards, Castle, Color, Letter, Mailbox, Play, PlayKind, Power};
use crate::variant::Doubts;

impl<K: Kernel> Perspective<'_, K> {
    /// All legal moves but en passant, which `takers` can play, and drops.
    #[inline(always)]
    pub(super) fn generate_by_trial(&self, doubts: Doubts, takers: Bitboard, sink: &mut impl Sink) {
        let (kings, exposure) = (self.boards.kings(self.us), self.exposure());
        let in_check = Bitboard::FULL.when(exposure.checkers.any());
        let doubtful_pieces = doubts.from | exposure.shields | kings | in_check;
        for from in self.ours() {
            let mut targets = self.destinations(from) & !self.passed().when(takers.contains(from));
            let step = |to, piece| Step { from: from.bit(), to, passer: Bitboard::EMPTY, piece };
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
            let doubtful = Bitboard::FULL.when(doubtful_pieces.contains(from))
                | doubts.to
                | exposure.shields
                | doubts.aimed_at.union_of(|king| self.movement(from).sources(king));
            for to in targets & doubtful {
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
        let (none, piece) = (Bitboard::EMPTY, Letter::PAWN.of(self.us));
        let safe = |&to: &_| {
            self.on_baseline().judge_rare_step(Step { from: none, to, passer: none, piece }).is_ok()
        };
        (self.kernel.squares() & !self.boards.occupied()).into_iter().filter(safe).collect()
    }
}

/// For the standard kernel, which meets such a board only if it was not validated. The bitboards
/// go by value, so that the common path can keep them in registers.
#[cold]
#[inline(never)]
pub fn list_by_trial(rules: &Rules, boards: Bitboards, mailbox: &Mailbox, us: Color) -> Vec<Play> {
    let (view, mut plays) =
        (Perspective { kernel: baseline(rules), boards: &boards, mailbox, us }, Vec::new());
    view.generate_by_trial(Doubts::default(), Bitboard::EMPTY, &mut |play| plays.push(play));
    plays
}
